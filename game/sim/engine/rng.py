"""A random number generator (SplitMix64) that kernels can use.

An `rng` is an array with one 64-bit number for each stream of random numbers, so it is saved like any other state.
"""

import math

import numpy as np

from .hints import index
from .kernels import kernel
from .portable import cos_of_turns, log
from .state import Array

_INCREMENT, _MIX_1, _MIX_2 = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


def new_streams(generator: np.random.Generator, count: int = 1) -> Array:
    return generator.integers(2**64, size=count, dtype=np.uint64)


@kernel
def new_stream(rng: Array) -> np.uint64:
    """Return the seed of another stream."""
    return np.uint64(random_bits(rng))


@kernel
def random_bits(rng: Array, stream: int = 0) -> int:
    """Return the next 53 random bits."""
    rng[stream] += _INCREMENT
    return _mix(rng[stream])


@kernel
def _mix(bits: np.uint64) -> int:
    bits = (bits ^ bits >> np.uint64(30)) * _MIX_1
    bits = (bits ^ bits >> np.uint64(27)) * _MIX_2
    return int(np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)))


@kernel
def uniform(rng: Array, stream: int = 0) -> float:
    """Return the next number, from 0 up to but not including 1."""
    return float(random_bits(rng, stream)) * 2.0**-53


@kernel
def peek(rng: Array, stream: int, skipped: int) -> float:
    """Return what `uniform` will return after so many other numbers. The stream does not move."""
    return float(_mix(rng[stream] + np.uint64(skipped + 1) * _INCREMENT)) * 2.0**-53


@kernel
def is_under(bits: int, chance: float) -> bool:
    """Return whether `random_bits`, as a number from 0 to 1, is less than `chance`. Whole numbers compare faster."""
    return bits < math.ceil(chance * 2.0**53)


@kernel
def happens(chance: float, rng: Array, stream: int = 0) -> bool:
    """Return True with this probability."""
    return is_under(random_bits(rng, stream), chance)


@kernel
def below(count: int, rng: Array, stream: int = 0) -> int:
    """Return a random whole number from 0 to `count` − 1."""
    return index(uniform(rng, stream) * count)


@kernel
def normal(rng: Array, stream: int = 0) -> float:
    """Return a sample from the normal distribution with mean 0 and standard deviation 1."""
    return normal_from(uniform(rng, stream), uniform(rng, stream))


@kernel
def normal_from(first: float, second: float) -> float:
    """Turn two uniform samples into a normal one (the Box-Muller transform)."""
    return math.sqrt(-2 * log(1 - first)) * cos_of_turns(second)


@kernel
def weighted(odds: Array, rng: Array, stream: int = 0) -> int:
    """Return a random index into `odds`. The probability of each index is in proportion to its number."""
    total = 0.0
    for choice in range(len(odds)):
        total += odds[choice]
    sample = uniform(rng, stream) * total
    cumulative, chosen = 0.0, 0
    for choice in range(len(odds) - 1):
        cumulative += odds[choice]
        chosen += cumulative <= sample
    return index(chosen)
