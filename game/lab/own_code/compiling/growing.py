"""Lists that start empty and grow, as a comprehension's does. Most are dropped at once, so their memory is reused."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.listobj import ListInstance
from numba.extending import lower_cast

from . import kinds
from .converting import convert
from .kinds import Blank, Kind
from .plans import Operation, Plan, kept, routine, whole

FIRST_ROOM = 8


@lower_cast(Blank, types.List)  # type: ignore[untyped-decorator]
def _empty_list(context: Any, builder: Any, _: Kind, kind: Kind, _value: Any) -> Any:
    """This place in the code keeps the last list that it made, and empties it if nothing else has it any more."""
    shape = context.get_value_type(kind)
    latest = ir.GlobalVariable(builder.module, shape, builder.module.get_unique_name("latest_list"))
    latest.linkage, latest.initializer = "internal", shape(None)
    memory = builder.extract_value(builder.load(latest), 0)
    is_spare = cgutils.alloca_once_value(builder, cgutils.false_bit)
    with builder.if_then(cgutils.is_not_null(builder, memory)):
        references = builder.load(builder.bitcast(memory, cgutils.intp_t.as_pointer()))
        builder.store(builder.icmp_signed("==", references, references.type(1)), is_spare)
    with builder.if_else(builder.load(is_spare)) as (if_spare, if_not):
        with if_spare:
            items = ListInstance(context, builder, kind, builder.load(latest))
            with cgutils.for_range(builder, items.size) as loop:
                items.clear_value(loop.index)
            items.size = whole(0)
        with if_not:
            context.nrt.decref(builder, kind, builder.load(latest))
            builder.store(shape(None), latest)  # in case there is no memory for another
            builder.store(ListInstance.allocate(context, builder, kind, whole(FIRST_ROOM)).value, latest)
    return builder.load(latest)


def appending(holder: Kind, given: Kind) -> Plan:
    """Returns the list. numba's own `append` would first give back the room that a short list is not using."""
    item = kinds.join(holder.dtype, given) if kinds.is_list(holder) and holder.dtype != given else given
    kind = types.List(item)

    def emit(context: Any, builder: Any, value: Any, new: Any) -> Any:
        items = ListInstance(context, builder, kind, context.cast(builder, value, holder, kind))
        size = items.size
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", size, items._payload.allocated)):
            items.resize(builder.add(builder.add(size, size), whole(1)))
        items.size = builder.add(size, whole(1))
        items.inititem(size, convert(context, builder, new, given, item), incref=False)
        return kept(context, builder, kind, items.value)

    return Plan(kind, emit)


appended = Operation(appending)
no_items = Operation(lambda: Plan(Blank(kinds.LIST), lambda *_: None))


@routine
def pop_at(items: Any, place: int) -> Any:
    """numba's own ways of closing a gap leave a stray reference behind, which is later freed twice."""
    popped = items[place]
    for later in range(place % len(items) + 1, len(items)):
        items[later - 1] = items[later]
    items.pop()
    return popped


@routine
def refill(items: Any, new: Any) -> None:
    while len(items):
        items.pop()
    for each in new:
        items.append(each)
