"""Random numbers (SplitMix64). A stream of them is one 64-bit number in an array, so it is saved like any state."""

import math

import numpy as np

from .hints import index
from .kernels import kernel
from .state import Array

_GOLDEN, _MIX_1, _MIX_2 = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


def new_streams(generator: np.random.Generator, count: int = 1) -> Array:
    return generator.integers(2**64, size=count, dtype=np.uint64)


@kernel
def draw(rng: Array, stream: int = 0) -> int:
    """The next 53 random bits."""
    rng[stream] += _GOLDEN
    return _mix(rng[stream])


@kernel
def _mix(bits: np.uint64) -> int:
    bits = (bits ^ bits >> np.uint64(30)) * _MIX_1
    bits = (bits ^ bits >> np.uint64(27)) * _MIX_2
    return int(np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)))


@kernel
def uniform(rng: Array, stream: int = 0) -> float:
    """The next number, from 0 up to but not including 1."""
    return float(draw(rng, stream)) * 2.0**-53


@kernel
def fill(numbers: Array, rng: Array, stream: int = 0) -> None:
    """With the next so many from `uniform`. The processor can work out several at once."""
    rng[stream] = foresee(numbers, rng[stream])


@kernel
def foresee(numbers: Array, position: np.uint64) -> np.uint64:
    """`fill`, from a place in a stream, which does not move. Returns where it would be afterwards."""
    for place in range(numbers.size):
        position += _GOLDEN
        numbers.flat[place] = float(_mix(position)) * 2.0**-53
    return position


@kernel
def is_under(drawn: int, chance: float) -> bool:
    """Whether the `uniform` that these bits make is less than `chance`. In whole numbers, the answer comes sooner."""
    return drawn < math.ceil(chance * 2.0**53)


@kernel
def happens(chance: float, rng: Array, stream: int = 0) -> bool:
    """True, with this chance."""
    return is_under(draw(rng, stream), chance)


@kernel
def coin_flips(coins: int, rng: Array, stream: int = 0) -> int:
    """`below(2**coins, rng)`, but sooner."""
    return draw(rng, stream) >> (53 - coins)


@kernel
def below(count: int, rng: Array, stream: int = 0) -> int:
    """The next whole number, from 0 to `count` − 1."""
    return index(uniform(rng, stream) * count)


@kernel
def new_stream(rng: Array) -> np.uint64:
    """The start of another stream."""
    return np.uint64(uniform(rng) * 2.0**53)


@kernel
def normal(rng: Array, stream: int = 0) -> float:
    """The next number from a bell curve with mean 0 and standard deviation 1."""
    return normal_from(uniform(rng, stream), uniform(rng, stream))


@kernel
def normal_from(first: float, second: float) -> float:
    """Such a number, made from two that are uniform (Box and Muller)."""
    return math.sqrt(-2 * math.log(1 - first)) * math.cos(2 * math.pi * second)


@kernel
def weighted(odds: Array, rng: Array, stream: int = 0) -> int:
    """One of several choices, each in proportion to its odds: a dart thrown at strips that wide."""
    total = 0.0
    for choice in range(len(odds)):
        total += odds[choice]
    dart = uniform(rng, stream) * total
    edge, strips_passed = 0.0, 0
    for choice in range(len(odds) - 1):
        edge += odds[choice]
        strips_passed += edge <= dart
    return index(strips_passed)
