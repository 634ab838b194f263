"""The usual rolls of Python's and NumPy's dice, as compiled code. Each uses up the very bits that the original does."""

import math
import random
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import leading_zeros

from .boxing import python_function
from .kinds import FLOAT, INT, Kind, is_anything, is_list, is_number, is_row, is_sequence, is_whole
from .numpy_functions import is_floats, running_totals
from .plans import Operation, Plan, routine, whole
from .sequences import item
from .stand_ins import instead_of

_TWISTER_SIZE, _MOST_32 = 624, 2**32 - 1
_NEXT_32, _NEXT_DOUBLE = 2, 3  # places in NumPy's `bitgen_t`, which starts with the state
_SUM_TOLERANCE = math.sqrt(np.finfo(float).eps)


def _from_numpy(place: int, result: Kind) -> Plan:
    def emit(context: Any, builder: Any, dice: Any) -> Any:
        fields = builder.inttoptr(builder.extract_value(dice, 1), cgutils.voidptr_t.as_pointer())
        kind = ir.FunctionType(context.get_value_type(result), [cgutils.voidptr_t])
        function = builder.bitcast(builder.load(builder.gep(fields, [whole(place)])), kind.as_pointer())
        return builder.call(function, [builder.load(fields)])

    return Plan(result, emit)


@Operation
def _twister(dice: Kind) -> Plan:
    """A `random.Random` holds the place of its next number, and then the numbers."""
    kind = types.CPointer(types.uint32)
    return Plan(
        kind,
        lambda context, builder, dice: builder.inttoptr(builder.extract_value(dice, 1), context.get_value_type(kind)),
    )


_bits_in_python = python_function(lambda dice: dice.getrandbits(32), INT)


@routine
def _next_of_twister(dice: Any) -> Any:
    state = _twister(dice)
    place = np.int64(state[0])
    if place >= _TWISTER_SIZE:  # they are used up, and Python makes more
        return _bits_in_python(dice)
    state[0] = place + 1
    bits = np.int64(state[place + 1])
    bits ^= bits >> 11
    bits ^= bits << 7 & 0x9D2C5680
    bits ^= bits << 15 & 0xEFC60000
    return bits ^ bits >> 18


@routine
def _fraction_of_twister(dice: Any) -> Any:
    high = _next_of_twister(dice) >> 5
    return (high * 2**26 + (_next_of_twister(dice) >> 6)) * 2.0**-53


_next_32 = Operation(lambda dice: _from_numpy(_NEXT_32, types.uint32))
_fraction = Operation(
    lambda dice: _fraction_of_twister.plan(dice) if dice.name == "Random" else _from_numpy(_NEXT_DOUBLE, FLOAT)
)


@routine
def _bit_length(number: int) -> Any:
    return 64 - leading_zeros(number)


@routine
def _below_by_top_bits(dice: Any, count: int) -> Any:
    while True:
        number = _next_of_twister(dice) >> (32 - _bit_length(count))
        if number < count:
            return number


@routine
def _below_by_low_bits(dice: Any, count: int) -> Any:
    while count > 1:
        number = np.int64(_next_32(dice)) & (1 << _bit_length(count - 1)) - 1
        if number < count:
            return number
    return 0


@routine
def _below_by_scaling(dice: Any, count: int) -> Any:
    """Lemire's method."""
    while count > 1:
        product = np.uint64(_next_32(dice)) * np.uint64(count)
        rest = np.int64(product) & _MOST_32
        if rest >= count or rest >= 2**32 % count:
            return np.int64(product >> np.uint64(32))
    return 0


def _roll_in_python(dice: Any, count: int) -> Any:
    if isinstance(dice, random.Random):
        return dice.randrange(count)
    return dice.integers(count) if isinstance(dice, np.random.Generator) else dice.randint(count)


_WAYS = {"Random": _below_by_top_bits, "RandomState": _below_by_low_bits, "Generator": _below_by_scaling}
_below_in_32_bits = Operation(lambda dice, count: _WAYS[dice.name].plan(dice, count))
_below_in_python = python_function(_roll_in_python, INT)
_ONE, _TWO = (is_anything, is_whole), (is_anything, is_whole, is_whole)
_NUMPYS = "Generator.choice", "RandomState.choice"


@instead_of("Random.randrange", "Generator.integers", "RandomState.randint", *_NUMPYS, given=_ONE)
@routine
def _below(dice: Any, count: int) -> Any:
    return _below_in_32_bits(dice, count) if 0 < count <= _MOST_32 else _below_in_python(dice, count)


_FRACTIONS = "Random.random", "Generator.random", "RandomState.random", "RandomState.rand", "RandomState.random_sample"
instead_of(*_FRACTIONS, "Generator.uniform", "RandomState.uniform", given=(is_anything,))(_fraction)
instead_of("Random.randint", given=_TWO)(lambda dice, a, b: a + _below(dice, b - a + 1))


@instead_of("Random.randrange", "Generator.integers", "RandomState.randint", given=_TWO)
def _between(dice: Any, low: int, high: int) -> Any:
    return low + _below(dice, high - low)


@instead_of("Random.uniform", "RandomState.uniform", given=(is_anything, is_number, is_number))
def _uniform(dice: Any, low: float, high: float) -> Any:
    return low + (high - low) * _fraction(dice)


@instead_of("Generator.uniform", given=(is_anything, is_number, is_number))
def _uniform_in_order(dice: Any, low: float, high: float) -> Any:
    if high < low:
        raise ValueError("high is below low")
    return low + (high - low) * _fraction(dice)


@instead_of(*_FRACTIONS[1:], given=_ONE)
def _fractions(dice: Any, size: int) -> Any:
    numbers = np.empty(size)
    for place in range(size):
        numbers[place] = _fraction(dice)
    return numbers


@instead_of("Random.choice", given=(is_anything, is_sequence))
@instead_of(*_NUMPYS, given=(is_anything, is_row))
def _choice(dice: Any, items: Any) -> Any:
    if len(items) == 0:
        raise IndexError("there is nothing to choose from")
    return item(items, _below(dice, len(items)))


@instead_of("Random.shuffle", given=(is_anything, is_list))
def _shuffle(dice: Any, items: Any) -> None:
    for place in range(len(items) - 1, 0, -1):
        other = _below(dice, place + 1)
        items[place], items[other] = items[other], items[place]


_order_in_python = python_function(lambda dice, count: dice.permutation(count), INT[:])


@instead_of("Generator.shuffle", "RandomState.shuffle", given=(is_anything, is_list))
def _shuffle_as_numpy(dice: Any, items: Any) -> None:
    before = items.copy()
    for place, other in enumerate(_order_in_python(dice, len(items))):
        items[place] = before[other]


@routine
def _by_chances(dice: Any, a: int, p: Any) -> Any:
    if len(p) != a or a == 0:
        raise ValueError("there must be one chance in p for each choice")
    totals = running_totals(p)
    for chance in p:
        if not (chance >= 0 and abs(totals[-1] - 1) <= _SUM_TOLERANCE):
            raise ValueError("the chances in p must be 0 or more, and add up to 1")
    dart, place = _fraction(dice), 0
    while totals[place] / totals[-1] <= dart:
        place += 1
    return place


instead_of(*_NUMPYS, given=(is_anything, is_whole, is_floats))(lambda dice, a, p: _by_chances(dice, a, p))
instead_of(*_NUMPYS, given=(is_anything, is_row, is_floats))(lambda dice, a, p: item(a, _by_chances(dice, len(a), p)))


@routine
def _by_weights(dice: Any, population: Any, weights: Any) -> Any:
    if len(weights) != len(population) or len(weights) == 0:
        raise ValueError("there must be one weight for each choice")
    totals = running_totals(weights)
    if not 0 < totals[-1] < math.inf:
        raise ValueError("the weights must add up to a finite number above 0")
    dart, low, high = _fraction(dice) * totals[-1], 0, len(totals) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if dart < totals[middle] else (middle + 1, high)
    return item(population, low)


@instead_of("Random.choices", given=(is_anything, is_sequence, is_floats))
def _one_choice(dice: Any, population: Any, weights: Any) -> Any:
    return [_by_weights(dice, population, weights)]


@instead_of("Random.choices", given=(is_anything, is_sequence, is_floats, is_whole))
def _choices(dice: Any, population: Any, weights: Any, k: int) -> Any:
    return [_by_weights(dice, population, weights) for _ in range(k)]


_sample_in_python = python_function(lambda dice, count, k: np.array(dice.sample(range(count), k), int), INT[:])


@instead_of("Random.sample", given=(is_anything, is_sequence, is_whole))
def _sample(dice: Any, population: Any, k: int) -> Any:
    return [item(population, place) for place in _sample_in_python(dice, len(population), k)]
