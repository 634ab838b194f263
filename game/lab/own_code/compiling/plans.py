"""An `Operation` is a function for compiled code that decides what to do once it knows the kinds of its arguments."""

import ctypes
import itertools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils, errors
from numba.core.registry import cpu_target
from numba.core.typing.templates import Signature
from numba.extending import lower_builtin, models, register_model

from .kinds import INT, Kind, describe

failed_line = ctypes.c_int64()  # the user's line from which an exception is on its way out, or 0
_OPTIONS = {"_nrt": True, "error_model": "python", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_numbers = itertools.count()


class Plan(NamedTuple):
    result: Kind
    emit: Callable[..., Any]  # is given numba's context, a builder and the arguments. It returns a new reference


class Refusal(errors.TypingError):
    """Why something cannot be compiled. numba keeps only an error's text, so that has all that is needed."""

    def __init__(self, why: str, line: int = 0) -> None:
        self.why, self.line = why, line
        super().__init__(f"⟦{line} {why}⟧")

    @classmethod
    def within(cls, error: Exception, otherwise: str, line: int) -> "Refusal":
        found = re.search(r"⟦(\d+) (.*?)⟧", str(error), re.DOTALL)
        return cls(found[2], int(found[1]) or line) if found else cls(otherwise, line)


class Operation:
    def __init__(self, planner: Callable[..., Plan], line: int = 0, what: str = "this") -> None:
        self.planner, self.line, self.what = planner, line, what
        self.named_like: Callable[..., Any] = planner  # it has the names that keywords may use
        self._plans: dict[tuple[Kind, ...], Plan | Refusal] = {}
        self._numba_type_ = _OperationType(self)

    def plan(self, *kinds: Kind) -> Plan:
        if kinds not in self._plans:
            try:
                self._plans[kinds] = self.planner(*kinds)
            except Exception as error:
                given = " and ".join(map(describe, kinds)) or "nothing"
                why = f"{self.what} cannot be compiled for {given}: write it out with a loop over single numbers"
                self._plans[kinds] = Refusal.within(error, why, self.line)
        plan = self._plans[kinds]
        if isinstance(plan, Refusal):
            raise Refusal(plan.why, plan.line)
        return plan

    def __call__(self, *args: Any) -> Any:
        raise NotImplementedError("only compiled code calls an operation")


class _PlannedCall(Signature):  # type: ignore[misc]
    plan: Plan
    line: int


class _OperationType(types.Callable, types.Dummy):  # type: ignore[misc]
    def __init__(self, operation: Operation) -> None:
        self.operation = operation
        super().__init__(f"operation {next(_numbers)}")

    def get_call_type(self, context: Any, args: Any, keywords: Any) -> Any:
        kinds = tuple(map(plain, args))
        plan = self.operation.plan(*kinds)
        call = _PlannedCall(plan.result, kinds, None)
        call.plan, call.line = plan, self.operation.line
        return call

    def get_call_signatures(self) -> Any:
        return [], True

    def get_impl_key(self, signature: Any) -> Any:
        return Operation


register_model(_OperationType)(models.OpaqueModel)


@lower_builtin(Operation, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _lower(context: Any, builder: Any, call: _PlannedCall, values: Any) -> Any:
    """Every way out of an operation but its end is an exception. So its line costs nothing until one is raised."""
    blocks, first = builder.function.blocks, len(builder.function.blocks)
    result = call.plan.emit(context, builder, *values)
    for block in blocks[first:] if call.line else ():
        if isinstance(block.terminator, ir.Ret):
            with builder.goto_block(block):
                noted = pointer_to(builder, failed_line)
                inner = builder.load(noted)
                builder.store(builder.select(cgutils.is_null(builder, inner), inner.type(call.line), inner), noted)
    return context.get_dummy_value() if result is None else result


def plain(kind: Kind) -> Kind:
    """numba gives a constant a kind of its own."""
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types([plain(part) for part in kind], getattr(kind, "instance_class", None))
    return types.unliteral(kind)


def whole(number: int) -> Any:
    return ir.IntType(64)(number)


def pointer_to(builder: Any, number: ctypes.c_int64) -> Any:
    return builder.inttoptr(whole(ctypes.addressof(number)), ir.IntType(64).as_pointer())


def kept(context: Any, builder: Any, kind: Kind, value: Any) -> Any:
    """A new reference."""
    context.nrt.incref(builder, kind, value)
    return value


def unchanged(kind: Kind) -> Plan:
    return Plan(kind, lambda context, builder, value: kept(context, builder, kind, value))


def raise_if(context: Any, builder: Any, condition: Any, error: type[Exception], text: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, error, (text,))


def compile_function(function: Any, kinds: tuple[Kind, ...]) -> Any:
    if not hasattr(function, "dispatcher"):
        function.dispatcher = numba.njit(function, boundscheck=True, forceinline=True, **_OPTIONS)
    function.dispatcher.compile(kinds)
    return function.dispatcher.overloads[kinds]


def native(function: Callable[..., Any], *kinds: Kind) -> Plan:
    """Call a function that numba compiles."""
    code = compile_function(function, kinds)
    returned = code.signature.return_type

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        context.add_linking_libs([code.library])
        result = context.call_internal(builder, code.fndesc, code.signature, values)
        return context.cast(builder, result, returned, plain(returned))

    return Plan(plain(returned), emit)


def routine(function: Callable[..., Any]) -> Operation:
    """A function that other compiled functions can call."""
    operation = Operation(lambda *kinds: native(function, *kinds))
    operation.named_like = function
    return operation


def builtin(function: Any, *kinds: Kind) -> Plan:
    """Call something that numba knows already."""
    typing = cpu_target.typing_context
    typing.refresh()
    known = typing.resolve_value_type(function)
    signature = typing.resolve_function_type(known, kinds, {})
    if signature is None:
        raise TypeError(function, kinds)

    def emit(context: Any, builder: Any, *values: Any) -> Any:
        cast = [context.cast(builder, *each) for each in zip(values, kinds, signature.args, strict=True)]
        result = context.get_function(known, signature)(builder, cast)
        return context.cast(builder, result, signature.return_type, kind) if is_narrow else result

    is_narrow = isinstance(signature.return_type, types.Integer)  # such as an item of an array of int32
    kind = INT if is_narrow else signature.return_type
    return Plan(kind, emit)
