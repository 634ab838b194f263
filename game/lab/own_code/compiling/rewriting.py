"""What every part of rewriting a user's function needs: chiefly, how to make a call to an operation."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NoReturn, Protocol

from .converting import solidly
from .kinds import Blank, Kind
from .outside import NOTHING, Outside
from .plans import Operation, Plan, Refusal
from .site import Site

ADVICE: dict[type, str] = {
    ast.Try: "try cannot be compiled: test first, as in `if key in table`",
    ast.With: "with cannot be compiled: open files only in __init__, or print what you would write",
    ast.Match: "match cannot be compiled: use if and elif",
    ast.Global: "a global variable cannot change in compiled code: keep it on self",
    ast.Nonlocal: "a variable of an outer function cannot change in compiled code: keep it on self",
    ast.FunctionDef: "a function inside a function cannot be compiled: make it a method",
    ast.Lambda: "a lambda can be compiled only as a key=, or for map, filter or a defaultdict: make it a method",
    ast.Starred: "* cannot be compiled here: name each part, or loop over them",
    ast.NamedExpr: ":= cannot be compiled: assign on a line of its own",
    ast.Yield: "yield cannot be compiled: return a list",
}


class Done(ast.expr):
    """Code that has been rewritten already, or needs no rewriting."""

    def __init__(self, code: Any, source: ast.expr | None = None) -> None:
        self.code, self.source = code, source  # what it was, if that tells where its value came from


def variable(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def freshness(node: ast.expr) -> int:
    """How many layers of list or dict are surely new: see `can_hold`."""
    match node:
        case ast.List(elts=parts) | ast.Dict(values=parts):
            return 1 + min(map(freshness, parts), default=0)
        case ast.ListComp(elt=part) | ast.DictComp(value=part):
            return 1 + freshness(part)
        case ast.Tuple(elts=parts):
            return min(map(freshness, parts), default=0)
        case ast.BinOp() | ast.Set() | ast.Call(func=ast.Name(id="list" | "dict" | "set" | "defaultdict" | "Counter")):
            return 1
        case ast.Call(func=ast.Attribute(attr="defaultdict" | "Counter")):
            return 1
    return freshness(node.source) if isinstance(node, Done) and node.source else 0


def written_out(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
        case ast.BinOp(op=ast.Pow(), left=ast.Constant(value=int() as base), right=ast.UnaryOp(op=ast.USub())):
            exponent = written_out(node.right)
            return NOTHING if exponent is NOTHING or not base else base**exponent
    return NOTHING


class Planner(Protocol):
    """It says how each call in the rewritten code is compiled. `calls.Calls` is the one that does."""

    def translated(self, function: Callable[..., Any], *given: Kind) -> Plan: ...

    def constant(self, value: Any, name: str) -> Plan: ...

    def function(self, function: Any, name: str, site: Site, *given: Kind) -> Plan: ...

    def method(self, name: str, after: str | None, site: Site, *given: Kind) -> Plan: ...

    def attribute(self, site: Site, name: str, owner: Kind) -> Plan: ...

    def set_attribute(self, site: Site, name: str, owner: Kind, value: Kind) -> Plan: ...


class Rewriter:
    def __init__(self, calls: Planner, outside: Outside, site: Site, variables: set[str]) -> None:
        self.calls, self.outside, self.site, self.variables = calls, outside, site, variables
        self.unsure: set[str] = set()  # the variables that may be read before they are set
        self.namespace: dict[str, Any] = {}  # the new function's globals
        self.line = 0  # 0 in a file that is not the user's own, so that the line that called it is blamed

    def lift(self, parameters: list[str], body: list[ast.stmt]) -> Callable[..., Any]:
        """A new function, which has this one's place in the user's file."""
        raise NotImplementedError

    def rewrite(self, node: ast.expr) -> ast.expr:
        raise NotImplementedError

    def refuse(self, why: str) -> NoReturn:
        raise Refusal(why, self.line)

    def spare_name(self) -> str:
        self.variables.add(name := f"_spare_{len(self.variables)}")
        return name

    def named(self, thing: Any) -> ast.expr:
        self.namespace[name := f"_named_{len(self.namespace)}"] = thing
        return variable(name)

    def operation(self, planner: Callable[..., Plan], *args: ast.expr, what: str = "this") -> ast.expr:
        return ast.Call(self.named(Operation(planner, self.line, what)), [self.rewrite(arg) for arg in args], [])

    def site_for(self, *args: ast.expr) -> Site:
        inside = list(ast.walk(getattr(args[0], "source", None) or args[0])) if args else []
        names = [each.id for each in inside if isinstance(each, ast.Name)]
        names += [self.outside.mangled(each.attr) for each in inside if isinstance(each, ast.Attribute)]
        constants = {place: value for place, arg in enumerate(args) if (value := written_out(arg)) is not NOTHING}
        return replace(self.site, names=frozenset(names), fresh=tuple(map(freshness, args)), constants=constants)

    def at_site(self, planner: Callable[..., Plan], *args: ast.expr, first: Any = NOTHING) -> ast.expr:
        """The planner is given the site, perhaps one more thing, and the kinds. None will not do as the first."""
        planner = partial(planner, self.site_for(*args), *([] if first is NOTHING else [first]))
        return self.operation(solidly(planner, 1), *args)

    def blank(self, kind: Blank) -> ast.expr:
        return self.operation(lambda: Plan(kind, lambda *_: None))
