"""Machine instructions for the calls in `callbacks.py`. An exception passes through the loop to its caller."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from .callbacks import ask, ask_number, tell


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


def _lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    python, result = context.get_python_api(builder), signature.return_type
    objects = [_as_object(context, builder, *each) for each in zip(signature.args[1:], args[1:], strict=True)]
    returned = python.call_function_objargs(builder.inttoptr(args[0], python.pyobj), objects)
    for each in objects:
        python.decref(each)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, returned)):
        context.call_conv.return_exc(builder)
    readers = {types.float64: python.float_as_double, types.int64: python.long_as_longlong}
    answer = readers[result](returned) if result in readers else context.get_dummy_value()
    python.decref(returned)
    return answer


def _define(function: Any, result: Any) -> None:
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, _: Any) -> Any:
            return result(types.int64, *map(_as_passed, args[1:]))

    infer_global(function)(Template)
    lower_builtin(function, types.VarArg(types.Any))(_lower)


_define(ask, types.int64)
_define(ask_number, types.float64)
_define(tell, types.void)
