"""Cheaper reference counts.

numba counts the references to each list and array in a way that is safe between threads, and for a learner that can
take nine tenths of the time. This code always holds Python's lock, so plain adding will do.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

_COUNTER = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t])


def count_plainly(module: Any) -> None:
    """Its own definitions take the place of numba's, in the module and in all the code that is linked into it."""
    for name, change in (("NRT_incref", 1), ("NRT_decref", -1)):
        function = cgutils.get_or_insert_function(module, _COUNTER, name)
        function.linkage = "linkonce_odr"
        function.attributes.add("alwaysinline")
        builder, (memory,) = ir.IRBuilder(function.append_basic_block()), function.args
        with builder.if_then(cgutils.is_not_null(builder, memory)):
            place = builder.bitcast(memory, cgutils.intp_t.as_pointer())  # the count comes first
            count = builder.add(builder.load(place), cgutils.intp_t(change))
            builder.store(count, place)
            if change < 0:
                with cgutils.if_unlikely(builder, cgutils.is_null(builder, count)):
                    builder.call(cgutils.get_or_insert_function(module, _COUNTER, "NRT_MemInfo_call_dtor"), [memory])
        builder.ret_void()
