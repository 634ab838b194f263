"""A user's class, compiled. It is kept for the next run of the same code."""

import dis
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType, SimpleNamespace
from typing import Any

from numba.core.compiler_lock import global_compiler_lock

from .. import steps
from ..learner_file import LearnerError, LearnerFile
from . import entries
from .calls import Calls
from .kinds import Kind, Object
from .layout import Layout, attributes_of
from .outside import fingerprint
from .plans import Refusal, compile_function
from .rehearsal import rehearse

MOST_ATTEMPTS, MOST_KEPT = 12, 32
Step = Callable[..., Any]
_programs: list["Program"] = []


class Program:
    def __init__(
        self, file: LearnerFile, name: str, instance: Any, settings: SimpleNamespace, used: list[Step]
    ) -> None:
        self.identity, self.globals = _identity(file, instance, used), _globals_of(instance)
        self._surveys: dict[str, int | None] = {}
        self.learner = fingerprint(type(instance))
        layout = rehearse(file, name, settings, used)
        layout.note_shared(type(instance))
        root = layout.kind_of(instance)
        for _ in range(MOST_ATTEMPTS):
            self.calls, self.kind = Calls(file, layout), layout.settled(root)
            if not isinstance(self.kind, Object):
                raise LearnerError(f"{file.path}: --compile needs a plain class, and this is {self.kind.name}")
            refusals = self._attempt(used)
            is_wider = [wish.grant(layout) for wish in self.calls.wishes] if refusals else []
            if not any(is_wider):
                break
        self.refusal = refusals[0] if refusals else self._stale_default(instance)

    def _attempt(self, used: list[Step]) -> list[Refusal]:
        """Every step is tried, since one may show what kind an attribute needs for another."""
        self.addresses: dict[Step, int] = {}
        refusals = []
        for step in used:
            try:
                self.addresses[step] = self._compile(
                    entries.walk if step is steps.walk else step, entries.ARGUMENTS[step]
                )
            except Refusal as refusal:
                refusals.append(refusal)
        return refusals

    def _compile(self, entry: Step, arguments: tuple[Kind, ...]) -> int:
        """Returns the address of its machine code."""
        function = self.calls.translation(entry, is_entry=True)
        self.calls.translated(function, self.kind, *arguments)
        code = compile_function(function, (self.kind, *arguments))
        return code.library.get_pointer_to_function(code.fndesc.llvm_func_name)

    def survey(self, method: str) -> int | None:
        """The code that puts an onlooker's question. It is compiled when first wanted; None if it cannot be."""
        if method not in self._surveys:
            self._surveys[method] = None
            with global_compiler_lock, suppress(Refusal):
                self._surveys[method] = self._compile(entries.SURVEYS[method], entries.SURVEY_ARGUMENTS)
        return self._surveys[method]

    def _stale_default(self, instance: Any) -> Refusal | None:
        """Python calls a defaultdict's default, and sees the object only as it was when it was last brought back."""
        for value in attributes_of(instance).values():
            factory = getattr(value, "default_factory", None)
            code = getattr(factory, "__code__", None)
            changed = (
                {each.argval for each in dis.get_instructions(code) if each.opname == "STORE_ATTR"} if code else set()
            )
            if code and (stale := changed | self.calls.assigned & _names_in(code)):
                why = f"this default uses {min(stale)}, which changes: use a plain dict, and fill in new keys yourself"
                return Refusal(why, code.co_firstlineno)
        return None

    def suits(self, identity: object, instance: Any) -> bool:
        """The file may have been loaded again since, or a notebook's constants changed."""
        return identity == self.identity and self.has_constants_of(instance)

    def has_constants_of(self, instance: Any) -> bool:
        return fingerprint(type(instance)) == self.learner and all(
            fingerprint((_globals_of(instance) if names is self.globals else names).get(name)) == before
            for names, name, before in self.calls.readings
        )


def _names_in(code: Any) -> set[str]:
    return set(code.co_names).union(*(_names_in(inner) for inner in code.co_consts if hasattr(inner, "co_names")))


def _globals_of(instance: Any) -> dict[str, Any]:
    learn = type(instance).learn
    return learn.__globals__ if isinstance(learn, FunctionType) else {}


def _identity(file: LearnerFile, instance: Any, used: list[Step]) -> object:
    layout = Layout()
    layout.most_items = 10
    layout.kind_of(instance)
    classes = {label: fingerprint(cls) for label, cls in layout.classes.items()}
    return file.path, file.source, used, layout.attributes, classes


@global_compiler_lock  # type: ignore[untyped-decorator]
def program_for(file: LearnerFile, name: str, instance: Any, settings: SimpleNamespace, used: list[Step]) -> Program:
    identity = _identity(file, instance, used)
    found = next((program for program in _programs if program.suits(identity, instance)), None)
    if found is None:
        found = Program(file, name, instance, settings, used)
        if not (found.refusal and file.given_class):  # a notebook may mend it without touching the class
            _programs[:] = [found, *_programs[: MOST_KEPT - 1]]
    if found.refusal:
        raise file.at_line(found.refusal.line, f"--compile: {found.refusal.why}")
    return found
