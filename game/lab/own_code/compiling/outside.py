"""A user's function's source, and the things outside it that it names: modules, constants and other functions."""

import ast
import builtins
import linecache
import random
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ..learner_file import LearnerFile
from .layout import is_users
from .plans import Refusal
from .scopes import names_read_by

NOTHING: Any = object()
Reading = tuple[dict[str, Any], str, Any]  # some globals, a name in them, and the fingerprint that it had


def fingerprint(thing: Any, depth: int = 0) -> Any:
    """Equal for two things if code that was compiled with one is right for the other."""
    if depth > 6:
        return None
    if isinstance(thing, FunctionType):
        cells = []
        for name, cell in zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True):
            with suppress(ValueError):
                cells += [] if name == "__class__" else [cell.cell_contents]
        return thing.__code__, fingerprint([thing.__defaults__, thing.__kwdefaults__, cells], depth + 1)
    if isinstance(thing, property | staticmethod):
        return fingerprint(thing.fget if isinstance(thing, property) else thing.__func__, depth + 1)
    if isinstance(thing, type) and is_users(thing):
        members = [vars(each) for each in thing.__mro__ if is_users(each)]
        return fingerprint(
            [{name: value for name, value in each.items() if not name.startswith(("__", "_abc"))} for each in members],
            depth + 1,
        )
    if isinstance(thing, list | tuple | dict):
        parts = thing.items() if isinstance(thing, dict) else thing
        return [fingerprint(part, depth) for part in parts]
    if isinstance(thing, np.ndarray):
        return thing.dtype, thing.shape, thing.tobytes()
    if isinstance(thing, random.Random | np.random.Generator | np.random.RandomState):
        return id(thing)
    return fingerprint(vars(thing), depth + 1) if isinstance(thing, SimpleNamespace) else repr(thing)


class Outside:
    def __init__(self, function: FunctionType, file: LearnerFile, readings: list[Reading]) -> None:
        self.function, self.readings, code = function, readings, function.__code__
        self.is_own = code.co_filename in file.own_files()
        self.first_parameter = code.co_varnames[0] if code.co_argcount else ""
        self.class_name = code.co_qualname.rpartition(".")[0]
        self.nearer: dict[str, Any] = {}  # than its globals
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                self.nearer[name] = cell.cell_contents
        is_in_file = code.co_filename == file.path and not file.given_class
        source = file.source if is_in_file else "".join(linecache.getlines(code.co_filename))
        self.definition = self._find_definition(source)

    def _find_definition(self, source: str) -> ast.FunctionDef:
        code = self.function.__code__
        found: list[Any] = []
        with suppress(SyntaxError):
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
                    first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
                    found += [node] if first_line == code.co_firstlineno else []
                elif isinstance(node, ast.Lambda) and code.co_name == "<lambda>" and node.lineno == code.co_firstlineno:
                    found.append(ast.FunctionDef("lambda", node.args, [ast.Return(node.body)], []))
        if len(found) != 1:
            raise Refusal(f"the source of {code.co_name} cannot be found: write it with def, in a file or a notebook")
        return found[0]

    def line_of(self, node: Any) -> int:
        return node.lineno if self.is_own else 0

    def mangled(self, name: str) -> str:
        """Python renames `self.__secret`."""
        is_private = name.startswith("__") and not name.endswith("__") and self.class_name
        return f"_{self.class_name.rpartition('.')[2].lstrip('_')}{name}" if is_private else name

    def find(self, node: ast.expr, variables: set[str]) -> Any:
        """What a name such as `np.max` or `RATES["alpha"]` stands for. NOTHING if only the running code can tell."""
        match node:
            case ast.Name(id=name) if name not in variables:
                if name in self.function.__globals__ and name not in self.nearer:
                    self.readings.append(
                        (self.function.__globals__, name, fingerprint(self.function.__globals__[name]))
                    )
                for names in (self.nearer, self.function.__globals__, vars(builtins)):
                    if name in names:
                        return names[name]
                raise Refusal(f"NameError: name {name!r} is not defined", self.line_of(node))
            case ast.Attribute(value=inner, attr=name):
                owner = self.find(inner, variables)
                if isinstance(owner, ModuleType | type | SimpleNamespace):
                    if not hasattr(owner, name):
                        raise Refusal(f"AttributeError: there is no {ast.unparse(node)}", self.line_of(node))
                    return getattr(owner, name)
            case ast.Subscript(value=inner, slice=ast.Constant(value=key)):
                owner = self.find(inner, variables)
                if type(owner) is dict and key in owner:
                    return owner[key]
        return NOTHING

    def factory(self, node: ast.expr, variables: set[str], line: int) -> Callable[[], Any]:
        """What a new defaultdict calls. Python will call it, so it cannot use the function's own variables."""
        if names_read_by(node) & variables:
            raise Refusal(
                "this defaultdict's default uses a variable: make it once in __init__, and clear() it here", line
            )
        for name in names_read_by(node):
            self.find(ast.copy_location(ast.Name(name), node), variables)
        return eval(
            compile(ast.Expression(node), self.function.__code__.co_filename, "eval"),
            self.function.__globals__ | self.nearer,
        )

    def carry_out(self, statement: ast.stmt) -> set[str]:
        """An import. Returns the names that it sets."""
        found: dict[str, Any] = {}
        exec(compile(ast.Module([statement], []), "<import>", "exec"), dict(self.function.__globals__), found)
        self.nearer |= found
        return set(found)
