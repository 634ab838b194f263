"""The NumPy functions that learners call in every step, as compiled code. Any other goes back to Python.

Wherever rounding could differ, these run NumPy's own inner loops, so that the result is the same to the last bit.
"""

import ctypes
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from . import kinds
from .boxing import python_function
from .by_example import by_example
from .kinds import FLOAT, NONE, Kind, is_array, is_number, is_row, is_whole
from .plans import Operation, Plan, native, routine, unchanged, whole
from .python_functions import numbas_own
from .sequences import item
from .stand_ins import instead_of


class _Ufunc(ctypes.Structure):
    """The start of `PyUFuncObject`, in NumPy's C interface."""

    _fields_ = (
        ("head", ctypes.c_byte * object.__basicsize__),
        ("counts", ctypes.c_int * 4),
        ("functions", ctypes.POINTER(ctypes.c_size_t)),
        ("data", ctypes.POINTER(ctypes.c_size_t)),
    )


def _inner_loop(ufunc: np.ufunc) -> Operation:
    """For floats. It is given a tuple of arrays, one of sizes and one of strides."""
    fields, place = _Ufunc.from_address(id(ufunc)), ufunc.types.index("d" * ufunc.nin + "->d")
    address, data = fields.functions[place], fields.data[place] if fields.data else 0

    def plan(arrays: Kind, *_: Kind) -> Plan:
        def emit(context: Any, builder: Any, values: Any, sizes: Any, strides: Any) -> None:
            parts = zip(arrays, cgutils.unpack_tuple(builder, values), strict=True)
            starts = cgutils.pack_array(
                builder, [context.make_array(kind)(context, builder, value).data for kind, value in parts]
            )
            tables = [
                builder.bitcast(cgutils.alloca_once_value(builder, each), cgutils.voidptr_t)
                for each in (starts, sizes, strides)
            ]
            kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] * 3 + [whole(0).type])
            builder.call(builder.inttoptr(whole(address), kind.as_pointer()), [*tables, whole(data)])

        return Plan(NONE, emit)

    return Operation(plan)


def is_floats(kind: Kind) -> bool:
    return is_row(kind) and kind.dtype == FLOAT


def _is_matrix(kind: Kind) -> bool:
    return is_array(kind) and kind.ndim == 2 and kind.dtype == FLOAT


def _is_shape(kind: Kind) -> bool:
    return is_whole(kind) or (kinds.is_tuple(kind) and all(map(is_whole, kind)))


def _is_dtype(kind: Kind) -> bool:
    return isinstance(kind, types.NumberClass)


def _is_float_type(kind: Kind) -> bool:
    return _is_dtype(kind) and kind.dtype == FLOAT


@routine
def _filled(items: Any, dtype: Any) -> Any:
    array = np.empty(len(items), dtype)
    for place, each in enumerate(items):
        array[place] = each
    return array


def _array_from(items: Kind) -> Plan:
    fill = _filled.plan(items, types.NumberClass(items.dtype))
    return Plan(
        fill.result, lambda context, builder, value: fill.emit(context, builder, value, context.get_dummy_value())
    )


new_array = Operation(_array_from)
as_array = Operation(lambda kind: unchanged(kind) if is_array(kind) else _array_from(kind))
instead_of(np.asarray, given=(is_row,))(as_array)
instead_of(np.array, np.copy, "array.copy", given=(is_row,))(new_array)
instead_of(np.array, given=(is_row, _is_float_type))(lambda items, dtype: _filled(items, dtype))
instead_of(np.asarray, given=(is_floats, _is_float_type))(lambda items, dtype: as_array(items))
instead_of(np.zeros, given=(_is_shape,))(lambda shape: np.zeros(shape))
instead_of(np.arange, given=(is_whole,))(lambda count, /: np.arange(count))
instead_of(np.ones, given=(_is_shape,))(lambda shape: np.ones(shape))
instead_of(np.zeros, given=(_is_shape, _is_dtype))(lambda shape, dtype: np.zeros(shape, dtype))
instead_of(np.full, given=(_is_shape, is_number))(lambda shape, fill_value: np.full(shape, fill_value))
instead_of("array.fill", given=(is_array, is_number))(lambda array, value: array.fill(value))
instead_of(np.abs, given=(is_number,))(lambda number: abs(number))
instead_of(np.zeros_like, given=(is_array,))(lambda array: np.zeros(array.shape, array.dtype))
for _exact in (np.abs, np.sqrt, np.isnan, np.isfinite, np.sign):
    numbas_own(_exact, (lambda kind: kind == FLOAT or (is_array(kind) and kind.dtype == FLOAT),))
numbas_own(np.sqrt, (lambda kind: kind == kinds.INT,))
for _either in (np.maximum, np.minimum):
    numbas_own(_either, (is_number, is_number), (is_array, is_number), (is_number, is_array))


@instead_of("array.tolist", given=(is_row,))
def _to_list(array: Any) -> Any:
    items = [array.dtype.type(0)] * len(array)
    for place in range(len(array)):
        items[place] = array[place]
    return items


@instead_of(np.clip, given=(is_number, is_number, is_number))
def _clip(a: Any, a_min: Any, a_max: Any) -> Any:
    return np.minimum(np.maximum(a, a_min), a_max)


def _add_extreme(name: str, is_better: Any) -> None:
    @instead_of(getattr(np, f"arg{name}"), f"array.arg{name}", given=(is_row,))
    @routine
    def place_of(items: Any) -> Any:
        """A NaN beats any number."""
        if len(items) == 0:
            raise ValueError("there is no max or min of an empty array")
        best, best_value = 0, item(items, 0)
        for place, value in enumerate(items):
            if value != value:
                return place
            if is_better(value, best_value):
                best, best_value = place, value
        return best

    originals = getattr(np, name), getattr(np, f"a{name}"), f"array.{name}"
    instead_of(*originals, given=(is_row,))(lambda items: item(items, place_of(items)))


_add_extreme("max", operator.gt)
_add_extreme("min", operator.lt)


@instead_of(np.flatnonzero, given=(is_row,))
@routine
def _places_of_true(items: Any) -> Any:
    places, count = np.empty(len(items), np.int64), 0
    for place, each in enumerate(items):
        places[count] = place
        count += each != 0
    return places[:count]


instead_of(np.where, np.nonzero, "array.nonzero", given=(is_row,))(lambda items: (_places_of_true(items),))
_add = _inner_loop(np.add)


@instead_of(np.sum, "array.sum", given=(is_floats,))
@routine
def _sum(items: Any) -> Any:
    array, total = as_array(items), np.zeros(1)
    _add((total, array, total), (len(array),), (0, array.strides[0], 0))
    return total[0]


_sum_in_python = python_function(np.sum, FLOAT[:])


@instead_of(np.sum, "array.sum", given=(_is_matrix, lambda kind: kind == kinds.INT))
def _sum_along(a: Any, axis: int) -> Any:
    """NumPy adds whole rows one after another. Along any other way, it adds in pairs."""
    if not (axis == 0 and a.flags.c_contiguous and a.shape[1] > 1):
        return _sum_in_python(a, axis)
    totals = np.zeros(a.shape[1])
    for row in range(len(a)):
        for column in range(len(totals)):
            totals[column] += a[row, column]
    return totals


@instead_of(np.mean, "array.mean", given=(is_floats,))
def _mean(items: Any) -> Any:
    return _sum(items) / len(items) if len(items) else np.nan


@instead_of(np.cumsum, "array.cumsum", given=(is_floats,))
@routine
def running_totals(items: Any) -> Any:
    totals = new_array(items)
    for place in range(1, len(totals)):
        totals[place] += totals[place - 1]
    return totals


@instead_of(np.outer, given=(is_floats, is_floats))
def _outer(a: Any, b: Any) -> Any:
    products = np.empty((len(a), len(b)))
    for row in range(len(a)):
        for column in range(len(b)):
            products[row, column] = a[row] * b[column]
    return products


def _add_curve(ufunc: np.ufunc) -> None:
    loop = _inner_loop(ufunc)

    @instead_of(ufunc, given=(is_floats,))
    @routine
    def of_row(items: Any) -> Any:
        array, results = as_array(items), np.empty(len(items))
        loop((array, results), (len(array),), (array.strides[0], results.strides[0]))
        return results

    instead_of(ufunc, given=(is_number,))(lambda number: of_row((float(number),))[0])


for _curve in (np.exp, np.log, np.tanh):
    _add_curve(_curve)

_matmul = _inner_loop(np.matmul)


def _row_by_row(a: Any, b: Any) -> Any:
    result = np.empty(1)
    _matmul((a, b, result), (1, 1, len(a), 1), (0, 0, 0, 0, a.strides[0], b.strides[0], 0, 0, 0))
    return result[0]


def _matrix_by_row(a: Any, b: Any) -> Any:
    result = np.empty(len(a))
    _matmul((a, b, result), (1, len(a), len(b), 1), (0, 0, 0, a.strides[0], a.strides[1], b.strides[0], 0, 8, 0))
    return result


def _row_by_matrix(a: Any, b: Any) -> Any:
    result = np.empty(b.shape[1])
    _matmul((a, b, result), (1, 1, len(a), b.shape[1]), (0, 0, 0, 0, a.strides[0], b.strides[0], b.strides[1], 0, 8))
    return result


_PRODUCTS = {(1, 1): routine(_row_by_row), (2, 1): routine(_matrix_by_row), (1, 2): routine(_row_by_matrix)}


def _add_product(original: Any, *others: Any) -> None:
    """`dot` and `@` agree on arrays that lie in order in memory. On others, `dot` has its own ways."""
    any_order = original is np.matmul

    def plan(left: Kind, right: Kind) -> Plan:
        product = _PRODUCTS.get((getattr(left, "ndim", 1), getattr(right, "ndim", 1)))
        if product is None:
            return by_example(original, {}, left, right)
        in_python = python_function(original, FLOAT if is_row(left) and is_row(right) else FLOAT[:])

        def multiply(one: Any, other: Any) -> Any:
            a, b = as_array(one), as_array(other)
            if a.shape[-1] == len(b) and (any_order or (a.flags.c_contiguous and b.flags.c_contiguous)):
                return product(a, b)
            return in_python(a, b)

        return native(multiply, left, right)

    is_factor = lambda kind: is_floats(kind) or _is_matrix(kind)  # noqa: E731
    instead_of(original, *others, given=(is_factor, is_factor))(Operation(plan))


_add_product(np.matmul, operator.matmul)
_add_product(np.dot, "array.dot")
