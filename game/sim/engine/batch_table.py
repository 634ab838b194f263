"""What compiled code sees of a `Batch`: the address of a table, which holds its structs one after another."""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.extending import NativeValue, lower_builtin, models, register_model, type_callable, unbox

from .kernels import kind_of
from .state import Array, Struct

_WORD, _WORD_BYTES = ir.IntType(64), 8


class BatchType(types.Type):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"batch({item})")

    @property
    def key(self) -> Any:
        return self.item


_layouts: dict[Any, tuple[BatchType, int]] = {}  # for each kind of struct, with its size in bytes
register_model(BatchType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _WORD.as_pointer()))


def new_table(sample: Struct, length: int) -> tuple[BatchType, Array, int]:
    """Return the numba type of a batch, the memory for its table, and the address of that memory."""
    kind = kind_of(sample)
    if kind not in _layouts:
        item, context = numba.typeof(sample), cpu_target.target_context
        _layouts[kind] = BatchType(item), context.get_abi_sizeof(context.get_value_type(item))
    batch_type, item_bytes = _layouts[kind]
    table = np.zeros(1 + length * item_bytes // _WORD_BYTES, np.int64)
    return batch_type, table, table.ctypes.data


@unbox(BatchType)  # type: ignore[untyped-decorator]
def _unbox(_: Any, batch: Any, unboxing: Any) -> Any:
    python = unboxing.pyapi
    address = python.object_getattr_string(batch, "address")
    table = unboxing.builder.bitcast(python.long_as_voidptr(address), _WORD.as_pointer())
    python.decref(address)
    return NativeValue(table)


def _item_at(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    items = builder.bitcast(args[0], context.get_value_type(signature.args[0].item).as_pointer())
    return builder.gep(items, [context.cast(builder, args[1], signature.args[1], types.int64)])


def _is_item(batch: Any, place: Any) -> bool:
    return isinstance(batch, BatchType) and isinstance(place, types.Integer)


def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.load(_item_at(context, builder, signature, args))


def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _item_at(context, builder, signature, args))
    return context.get_dummy_value()


type_callable(operator.getitem)(lambda _: lambda batch, place: batch.item if _is_item(batch, place) else None)
lower_builtin(operator.getitem, BatchType, types.Integer)(_load)
type_callable(operator.setitem)(lambda _: lambda batch, place, item: types.void if _is_item(batch, place) else None)
lower_builtin(operator.setitem, BatchType, types.Integer, types.BaseNamedTuple)(_store)
