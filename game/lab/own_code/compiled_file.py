"""Load an edited copy of a built-in learner's file, so that it is compiled like the original.

Machine code has no traceback, and cannot be interrupted. So two things are added to each of the file's kernels: every
statement first stores its line number, and every loop counts its iterations.
"""

import ast
import hashlib
import sys
from collections.abc import Callable
from functools import cache, wraps
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from ...sim import learners
from ...sim.engine.callbacks import CompileError, UsersKernels
from ...sim.engine.state import Scratch
from ...sim.learner import Fields, Learner
from ...sim.registry import CRITTER_LEARNERS, MAZE_LEARNERS
from .calls import LearnerError

if TYPE_CHECKING:
    from .learner_file import LearnerFile

MOST_ITERATIONS = 10**8  # in one call of a kernel
LINE, ITERATIONS = range(2)  # the places in a learner's `position`


def is_copy_of_built_in(source: str) -> bool:
    """Return whether a file imports from the game as the files in sim/learners/ do."""
    imports = [node for node in ast.parse(source).body if isinstance(node, ast.ImportFrom)]
    return any(node.level == 2 or (node.level and node.module in MAZE_LEARNERS | CRITTER_LEARNERS) for node in imports)


@cache
def compiled_class(file: "LearnerFile") -> type[Learner]:
    """Run the file, and return its learner. The result is cached, so that the same text is compiled only once."""
    module = module_from_spec(ModuleSpec(f"{learners.__name__}.copy", None))  # this makes its relative imports work
    module.__name__ = name = f"own_learner_{hashlib.sha256(file.source.encode()).hexdigest()[:16]}"
    sys.modules[name] = module
    vars(module)["_explaining_errors"] = lambda function: _explaining_errors(file, function)
    tree = ast.parse(file.source, file.path)
    _instrument(file, tree.body, is_in_learner=False)
    file.execute(compile(ast.fix_missing_locations(tree), file.path, "exec"), module)
    found = [each for each in vars(module).values() if isinstance(each, type) and each.__module__ == name]
    found = [each for each in found if issubclass(each, Learner)]
    if not found:
        raise LearnerError(f"{file.path}: it defines no learner. Start from a copy of a file in sim/learners/")
    users_class: Any = found[-1]

    class Checked(users_class, UsersKernels):  # type: ignore[misc]
        __module__, __qualname__ = name, "Checked"
        # An edited copy often keeps its original's title, and a race must tell the two apart.
        is_titled = users_class.TITLE not in {each.TITLE for each in (MAZE_LEARNERS | CRITTER_LEARNERS).values()}
        TITLE = users_class.TITLE if is_titled else f"Your {users_class.TITLE}"

        position: Scratch

        @classmethod
        def new_memory(cls, setup: Any) -> Fields:
            memory = super().new_memory(setup) | {"position": np.zeros(2, np.int64)}
            arrays = {name for name, kind in cls.TYPES.items() if kind not in (int, float)}
            if odd := arrays ^ memory.keys():
                raise LearnerError(
                    f"{file.path}: {min(odd)} must be both declared in the class, as in `{min(odd)}: Array`, and "
                    "returned by new_memory(). A setting is declared as an int or a float, with a default"
                )
            return dict(memory)

        def explain(self, error: Exception) -> Exception:
            if isinstance(error, CompileError):
                return file.at_line(error.line, f"this cannot be compiled: {error}")
            line = int(self.position[LINE])
            return file.at_line(line, f"{type(error).__name__}: {error}") if line else error

    vars(module)["Checked"] = Checked  # so that its machine code can be cached on disk
    return Checked


def _explaining_errors(file: "LearnerFile", function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap one of the file's plain Python functions, so that an error in it names its line."""

    @wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        return file.call(lambda: function(*args, **named))

    return call


def _instrument(file: "LearnerFile", body: list[ast.stmt], is_in_learner: bool) -> None:
    for node in body:
        if isinstance(node, ast.ClassDef):
            _instrument(file, node.body, not {"Struct", "NamedTuple"} & set(map(ast.unparse, node.bases)))
        elif isinstance(node, ast.FunctionDef):
            if not {"kernel", "compiled"} & set(map(ast.unparse, node.decorator_list)):
                node.decorator_list.append(ast.Name("_explaining_errors", ast.Load()))
            elif is_in_learner and node.args.args:
                _check_assignments(file, node)
                position = f"{node.args.args[0].arg}.position"
                count = f"{position}[{ITERATIONS}]"  # it also counts the loops of the methods that this one calls
                node.body = _code(f"_began = {count}", node) + _with_checks(node.body, count, f"{position}[{LINE}]")
            else:
                node.body = _code("_began = _iterations = 0", node) + _with_checks(node.body, "_iterations", "_line")


def _check_assignments(file: "LearnerFile", method: ast.FunctionDef) -> None:
    for node in ast.walk(method):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
            advice = f"Keep a number that changes in an array, as in `self.{node.attr}[0] += 1`"
            raise file.at_line(node.lineno, f"a kernel cannot assign to self.{node.attr}. {advice}")


def _with_checks(body: list[ast.stmt], count: str, line: str) -> list[ast.stmt]:
    checked = []
    for node in body:
        if isinstance(node, ast.If | ast.For | ast.While):
            node.body, node.orelse = _with_checks(node.body, count, line), _with_checks(node.orelse, count, line)
        if isinstance(node, ast.For | ast.While):
            stop = f"{line} = {node.lineno}; raise RuntimeError('this seems to loop for ever, so it was stopped')"
            node.body[:0] = _code(f"{count} += 1\nif {count} - _began > {MOST_ITERATIONS}: {stop}", node)
        checked += [*_code(f"{line} = {node.lineno}", node), node]
    return checked


def _code(text: str, beside: ast.stmt) -> list[ast.stmt]:
    """Parse some statements, and give them the line number of another."""
    return ast.increment_lineno(ast.parse(text), beside.lineno - 1).body
