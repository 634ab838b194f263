"""Python's own functions, and those of `math`, as compiled code."""

import heapq
import math
import operator
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from . import kinds
from .boxing import python_function
from .kinds import FLOAT, INT, Kind, is_anything, is_list, is_number, is_row, is_sequence, is_whole
from .plans import Operation, Plan, Refusal, builtin, native, routine, unchanged
from .sequences import as_list, indexable, item, iterable, size
from .stand_ins import instead_of


def numbas_own(function: Any, *arguments: tuple[Any, ...]) -> None:
    """It does what Python's does, for any of these sets of arguments."""
    for given in arguments:
        instead_of(function, given=given)(Operation(partial(builtin, function)))


def _is_single(kind: Kind) -> bool:
    return is_number(kind) or kinds.is_array(kind)


numbas_own(range, (is_whole,), (is_whole,) * 2, (is_whole,) * 3)
numbas_own(slice, (is_anything,) * 3)
numbas_own(float, (is_number,))
numbas_own(abs, (_is_single,))
numbas_own(divmod, (is_number, is_number))
for _test in (math.isnan, math.isinf, math.isfinite, math.fabs):
    numbas_own(_test, (is_number,))
instead_of(len, given=(is_anything,))(size)
instead_of(list, given=(is_anything,))(as_list)
instead_of(tuple, given=(kinds.is_tuple,))(Operation(unchanged))
instead_of(int, round, math.floor, math.ceil, given=(is_whole,))(lambda number: number + 0)
instead_of(reversed, given=(is_anything,))(lambda items: as_list(items)[::-1])
numbas_own(heapq.heappop, (is_list,))


def _looping_over(function: Any, count: int, *given: Kind) -> Plan:
    """For `zip` and `enumerate`, whose first `count` arguments are looped over. No function can return what they do."""
    firsts = [iterable.plan(kind) for kind in given[:count]]
    plan = builtin(function, *(first.result for first in firsts), *given[count:])

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        made = [first.emit(context, builder, value) for first, value in zip(firsts, values, strict=False)]
        result = plan.emit(context, builder, *made, *values[count:])
        for first, value in zip(firsts, made, strict=True):
            context.nrt.decref(builder, first.result, value)
        return result

    return Plan(plan.result, emit)


def _check_lengths(a: Any, b: Any, strict: bool) -> None:
    if strict and len(a) != len(b):
        raise ValueError("zip() was given sequences of different lengths")


@instead_of(zip, given=(is_sequence, is_sequence, lambda kind: kind == kinds.BOOL))
@Operation
def _strict_zip(a: Kind, b: Kind, strict: Kind) -> Plan:
    check, pairs = native(_check_lengths, a, b, strict), _looping_over(zip, 2, a, b)

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        check.emit(context, builder, *values)
        return pairs.emit(context, builder, *values[:2])

    return Plan(pairs.result, emit)


instead_of(enumerate, given=(is_anything,))(Operation(lambda items: _looping_over(enumerate, 1, items)))
instead_of(enumerate, given=(is_anything, is_whole))(
    Operation(lambda items, start: _looping_over(enumerate, 1, items, start))
)
for _count in (2, 3, 4):
    instead_of(zip, given=(is_anything,) * _count)(Operation(partial(_looping_over, zip, _count)))


def _whole_by(rounding: Callable[[float], int]) -> Callable[[float], int]:
    """Python has the error for a float that is no number, and `pack` for one that is too large."""
    in_python = python_function(rounding, INT)
    return lambda number: rounding(number) if abs(number) < 2.0**62 else in_python(number)


for _rounding in (int, round, math.floor, math.ceil):
    instead_of(_rounding, given=(is_number,))(_whole_by(_rounding))


def c_function(name: str) -> Operation:
    """The C library's, which Python calls too. Hidden from the optimiser, whose short cuts may round otherwise."""

    def emit(context: Any, builder: Any, *numbers: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * len(numbers))
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        function.attributes.add("nobuiltin")
        return builder.call(function, numbers)

    return Operation(lambda *_: Plan(FLOAT, emit))


def _checked(function: Callable[[float], float]) -> Callable[[float], float]:
    """Where C's answer is no number, Python's may be an error."""
    in_python = python_function(function, FLOAT)

    def call(number: float) -> float:
        result = function(float(number))
        return result if math.isfinite(result) else in_python(number)

    return call


for _function in (math.exp, math.log, math.sqrt, math.tanh, math.sin, math.cos):
    instead_of(_function, given=(is_number,))(_checked(_function))


def _place_of_best(is_better: Callable[[Any, Any], bool]) -> Operation:
    def place_of_best(items: Any) -> Any:
        if len(items) == 0:
            raise ValueError("there is no max or min of nothing")
        best = 0
        for place in range(1, len(items)):
            if is_better(item(items, place), item(items, best)):
                best = place
        return best

    return routine(place_of_best)


PLACE_OF = {max: _place_of_best(operator.gt), min: _place_of_best(operator.lt)}


def _add_extreme(extreme: Any, is_better: Callable[[Any, Any], bool]) -> None:
    place_of = PLACE_OF[extreme]

    @instead_of(extreme, given=(is_anything,))
    def of_items(items: Any) -> Any:
        listed = indexable(items)
        return item(listed, place_of(listed))

    instead_of(extreme, given=(is_anything, is_anything))(lambda a, b, /: b if is_better(b, a) else a)


_add_extreme(max, operator.gt)
_add_extreme(min, operator.lt)


_order_in_python = python_function(
    lambda keys, reverse: sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse), types.List(INT)
)


@routine
def sorted_by(items: Any, keys: Any, reverse: bool) -> Any:
    return [item(items, place) for place in _order_in_python(keys, reverse)]


def _add_plainly(total: Any, lost: float, more: Any) -> Any:
    return total + more, lost


def _add_carefully(total: Any, lost: float, more: Any) -> Any:
    """From Python 3.12 on, `sum` keeps count of what rounding has lost."""
    new = total + more
    return new, lost + ((total - new) + more if abs(total) >= abs(more) else (more - new) + total)


def _adding(total: Kind, lost: Kind, more: Kind) -> Plan:
    return native(_add_carefully if more == FLOAT and sys.version_info >= (3, 12) else _add_plainly, total, lost, more)


def _with_lost(total: float, lost: float) -> float:
    return total + lost if lost and math.isfinite(lost) else total


add_up = Operation(_adding)
finish_sum = Operation(lambda total, lost: native(_with_lost if total == FLOAT else _without_lost, total, lost))


def _without_lost(total: Any, lost: float) -> Any:
    return total


@instead_of(sum, given=(kinds.is_array,))
def _sum_of_array(numbers: Any) -> Any:
    total = 0
    for number in numbers:
        total += number
    return total


@instead_of(sum, given=(is_anything,))
def _sum(numbers: Any) -> Any:
    total, lost = 0, 0.0
    for number in iterable(numbers):
        total, lost = add_up(total, lost, number)
    return finish_sum(total, lost)


@instead_of(any, given=(is_row,))
def _any(items: Any) -> Any:
    for each in items:  # noqa: SIM110
        if each:
            return True
    return False


@instead_of(all, given=(is_row,))
def _all(items: Any) -> Any:
    for each in items:  # noqa: SIM110
        if not each:
            return False
    return True


@instead_of(tuple, given=(is_anything,))
@Operation
def _tuple_of(kind: Kind) -> Plan:
    raise Refusal("a tuple's length must show in the code: write (x[0], x[1]), or turn a long one into one number")
