"""Arithmetic and comparisons in compiled code, with Python's results or else an error."""

import math
import operator
from typing import Any

from numba import types
from numba.core import cgutils

from . import kinds
from .boxing import in_python, python_function
from .by_example import by_example
from .converting import can_hold, converting, solidly
from .kinds import BOOL, FLOAT, INT, NONE, Blank, Kind, is_array, is_list, is_number, is_row, is_table, is_whole
from .numpy_functions import as_array
from .plans import Operation, Plan, Refusal, builtin, kept, native, raise_if, routine, unchanged
from .python_functions import c_function
from .sequences import list_method, size
from .site import Site
from .stand_ins import STAND_INS, instead_of

TOO_LARGE = "with --compile, an int must fit in 64 bits: use % to keep it small, or a float"
_MAY_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_IN_PLACE = {operator.add: operator.iadd, operator.sub: operator.isub, operator.mul: operator.imul}
_IN_PLACE[operator.truediv] = operator.itruediv


def _checked(instruction: str) -> Plan:
    def emit(context: Any, builder: Any, left: Any, right: Any) -> Any:
        result, has_overflowed = cgutils.unpack_tuple(
            builder, getattr(builder, f"{instruction}_with_overflow")(left, right)
        )
        raise_if(context, builder, has_overflowed, OverflowError, TOO_LARGE)
        return result

    return Plan(INT, emit)


_times, _c_pow, _pow_in_python = Operation(lambda *_: _checked("smul")), c_function("pow"), python_function(pow, FLOAT)


def _whole_power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("with --compile, an int to a negative power must be written as a float, such as 2.0 ** n")
    result = 1
    for _ in range(exponent if abs(base) > 1 else min(exponent, 2 + exponent % 2)):
        result = _times(result, base)
    return result


def _float_power(base: float, exponent: float) -> float:
    result = _c_pow(float(base), float(exponent))
    return result if math.isfinite(result) else _pow_in_python(base, exponent)


_power_of = routine(_whole_power)


def _shift_left(number: int, places: int) -> int:
    return _times(number, _power_of(2, places))


def _shift_right(number: int, places: int) -> int:
    if places < 0:
        raise ValueError("negative shift count")
    return number >> min(places, 63)


def _of_numbers(sign: Any, left: Kind, right: Kind) -> Plan:
    if sign in _MAY_OVERFLOW and is_whole(left) and is_whole(right):
        if left == right == BOOL and sign is operator.add:
            raise Refusal("True + True is 2 in Python, but True in NumPy: write int(a) + int(b)")
        return converting(_checked(_MAY_OVERFLOW[sign]), [left, right], [INT, INT])
    if sign is operator.pow:
        return native(_whole_power if is_whole(left) and is_whole(right) else _float_power, left, right)
    if sign in (operator.lshift, operator.rshift) and is_whole(left) and is_whole(right):
        return native(_shift_left if sign is operator.lshift else _shift_right, left, right)
    return builtin(sign, left, right)


def _of_arrays(site: Site, sign: Any, left: Kind, right: Kind) -> Plan:
    for stand_in in STAND_INS.get(sign, ()):
        if stand_in.order((left, right), ()):
            return stand_in.plan(left, right)
    if sign is operator.pow and site.constants.get(1) == 2 and left.dtype == FLOAT:
        return native(lambda array, _: array * array, left, right)
    if sign in (operator.pow, operator.matmul, operator.lshift, operator.rshift, operator.floordiv, operator.mod):
        return by_example(sign, {}, left, right)
    if is_number(left) or is_number(right) or (is_array(left) and is_array(right)):
        return builtin(sign, left, right)
    return (
        native(lambda a, b: sign(as_array(a), as_array(b)), left, right)
        if is_row(right if is_array(left) else left)
        else by_example(sign, {}, left, right)
    )


def _of_solids(site: Site, sign: Any, left: Kind, right: Kind) -> Plan:
    if is_number(left) and is_number(right):
        return _of_numbers(sign, left, right)
    if is_array(left) or is_array(right):
        return _of_arrays(site, sign, left, right)
    if sign is operator.mul and is_list(left if is_whole(right) else right) and (is_whole(left) or is_whole(right)):
        return builtin(sign, left, right)
    if sign is operator.add and is_list(left) and is_list(right):
        if can_hold(left, right, fresh=1):
            return converting(builtin(sign, left, left), [left, right], [left, left])
        return by_example(sign, {}, left, right)
    if (kinds.is_tuple(left) and kinds.is_tuple(right)) or (left == right == kinds.TEXT and sign is not operator.mod):
        return builtin(sign, left, right)
    if is_list(left) and isinstance(right, Blank) and sign in (operator.eq, operator.ne):
        return native(lambda items, _: sign(len(items), 0), left, right)
    if (is_list(left) and kinds.is_tuple(right)) or (kinds.is_tuple(left) and is_list(right)):
        raise Refusal("a list of the file's or the class's counts as a tuple here: write list(...) around it")
    return by_example(sign, site.constants, left, right)


_equal = Operation(
    lambda left, right: _of_numbers(operator.eq, left, right) if is_number(left) else builtin(operator.eq, left, right)
)
present = Operation(solidly(unchanged))


def _equal_or_none(left: Any, right: Any) -> Any:
    if left is None or right is None:
        return left is None and right is None
    return _equal(present(left), present(right))


_equal_maybe = routine(_equal_or_none)


def binary(site: Site, sign: Any, left: Kind, right: Kind) -> Plan:
    if sign in (operator.eq, operator.ne) and any(isinstance(each, types.Optional) for each in (left, right)):
        return native(lambda a, b: sign(_equal_maybe(a, b), True), left, right)
    return solidly(lambda *given: _of_solids(site, sign, *given))(left, right)


def _update_array(sign: Any, array: Kind, other: Kind) -> Plan:
    """numba would check neither the shapes nor whether the two overlap."""
    if not array.mutable:
        raise Refusal("this changes an array that belongs to the file or the class: make it in __init__, on self")
    in_place = _IN_PLACE.get(sign) or getattr(operator, f"i{sign.__name__.rstrip('_')}")
    slowly = python_function(in_place)
    is_usual = sign in _IN_PLACE and array.dtype == FLOAT
    if is_usual and is_number(other):
        return builtin(in_place, array, other)

    def quickly(target: Any, more: Any) -> Any:
        if target.shape == more.shape:
            in_place(target, more.copy())
        else:
            slowly(target, more)
        return target

    if is_usual and is_array(other) and other.ndim == array.ndim:
        return native(quickly, array, other)
    return native(lambda target, more: (slowly(target, more), target)[1], array, other)


def update(site: Site, sign: Any, left: Kind, right: Kind) -> Plan:
    """`left += right`, which changes a list or an array in place."""
    if is_array(left):
        return solidly(lambda *given: _update_array(sign, *given))(left, right)
    if is_list(left) and sign is operator.add:
        extend = list_method(site, "extend", left, right)

        def emit(context: Any, builder: Any, items: Any, more: Any) -> Any:
            extend.emit(context, builder, items, more)
            return kept(context, builder, left, items)

        return Plan(left, emit)
    if is_list(left) or is_table(left):
        raise Refusal("this cannot be compiled in place: write it out with a loop")
    return binary(site, sign, left, right)


def unary(sign: Any, kind: Kind) -> Plan:
    if sign is operator.invert and kind == BOOL:
        raise Refusal("~True is -2 in Python, but False in NumPy: write not")
    return builtin(sign, kind)


def _truth(kind: Kind) -> Plan:
    if isinstance(kind, types.Optional):
        return native(lambda maybe: maybe is not None and truth(present(maybe)), kind)
    if isinstance(kind, kinds.Object | kinds.Dice) or kind == NONE:
        return Plan(BOOL, lambda context, *_: context.get_constant(BOOL, kind != NONE))
    if is_table(kind) or kinds.is_range(kind):
        return native(lambda holder: size(holder) > 0, kind)
    return in_python(bool, BOOL, kind) if is_array(kind) else builtin(bool, kind)


truth = Operation(_truth)
instead_of(bool, given=(kinds.is_anything,))(truth)
instead_of(pow, given=(is_number, is_number))(Operation(lambda *given: _of_numbers(operator.pow, *given)))
