"""Machine code hears neither Ctrl-C nor the watchdog. So a call that loops for long gives Python regular turns."""

import ctypes
from typing import Any

from numba.core import cgutils

from ..watchdog import note_long_call
from .boxing import in_python
from .counting import count_plainly
from .kinds import BOOL, NONE, Kind
from .plans import Plan, pointer_to, whole

ROUNDS_BETWEEN_TURNS = 2**16
_rounds = ctypes.c_int64()  # of any loop, since the present call began


def begin_call() -> Plan:
    def emit(_: Any, builder: Any) -> None:
        count_plainly(builder.module)
        builder.store(whole(0), pointer_to(builder, _rounds))

    return Plan(NONE, emit)


def go_round(*_: Kind) -> Plan:
    def emit(context: Any, builder: Any) -> None:
        rounds = builder.add(builder.load(pointer_to(builder, _rounds)), whole(1))
        builder.store(rounds, pointer_to(builder, _rounds))
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.urem(rounds, whole(ROUNDS_BETWEEN_TURNS)))):
            is_first_turn = builder.icmp_signed("==", rounds, whole(ROUNDS_BETWEEN_TURNS))
            in_python(note_long_call, NONE, BOOL).emit(context, builder, is_first_turn)

    return Plan(NONE, emit)
