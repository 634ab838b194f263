"""Machine instructions for the calls in `callbacks.py`. An exception passes through the loop to its caller."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .callbacks import PYTHON, ask, ask_number, tell


def call_python(context: Any, builder: Any, address: Any, objects: list[Any]) -> Any:
    """It takes over the references to `objects`, and returns a new one."""
    python = context.get_python_api(builder)
    answer = python.call_function_objargs(builder.inttoptr(address, python.pyobj), objects)
    for each in objects:
        python.decref(each)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
        context.call_conv.return_exc(builder)
    return answer


def _as_passed(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


def _as_object(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    python = context.get_python_api(builder)
    if isinstance(kind, types.Array):  # a whole one, which came from Python
        array = context.make_array(kind)(context, builder, value).parent
        python.incref(array)
        return array
    makers = {
        types.int64: python.long_from_longlong,
        types.float64: python.float_from_double,
        types.boolean: python.bool_from_bool,
    }
    return makers[kind](value)


def _call_machine_code(context: Any, builder: Any, code: Any, result: Any, kinds: list[Any], values: list[Any]) -> Any:
    calls = context.call_conv
    function = builder.inttoptr(code, calls.get_function_type(result, kinds).as_pointer())
    status, answer = calls.call_function(builder, function, result, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        calls.return_status_propagate(builder, status)
    return answer


def _lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    result, kinds, values = signature.return_type, signature.args[1:], args[1:]
    code, target = cgutils.unpack_tuple(builder, args[0])
    answer = cgutils.alloca_once(builder, context.get_value_type(result), zfill=True)
    with builder.if_else(builder.icmp_signed("==", code, code.type(PYTHON))) as (in_python, in_machine_code):
        with in_python:
            python = context.get_python_api(builder)
            objects = [_as_object(context, builder, *each) for each in zip(kinds, values, strict=True)]
            returned = call_python(context, builder, target, objects)
            if result is not types.void:
                read = python.float_as_double if result is types.float64 else python.long_as_longlong
                builder.store(read(returned), answer)
            python.decref(returned)
        with in_machine_code:
            kinds, values = [types.voidptr, *kinds], [builder.inttoptr(target, cgutils.voidptr_t), *values]
            builder.store(_call_machine_code(context, builder, code, result, kinds, values), answer)
    return builder.load(answer)


def _define(function: Any, result: Any) -> None:
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, _: Any) -> Any:
            return result(types.UniTuple(types.int64, 2), *map(_as_passed, args[1:]))

    infer_global(function)(Template)
    lower_builtin(function, types.VarArg(types.Any))(_lower)


_define(ask, types.int64)
_define(ask_number, types.float64)
_define(tell, types.void)
