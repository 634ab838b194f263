"""Instances of a user's class that play as machine code, and come back to Python whenever somebody looks at them."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Self

import numba
import numpy as np

from ....sim.engine.callbacks import Method, tell
from ....sim.engine.state import Array
from .. import steps
from ..agent import wants_next_action
from ..learner_file import LearnerError, LearnerFile
from ..looking import look
from ..users_objects import LARGE_MAZE, Question, Step, UsersObjects
from .boxing import Held
from .entries import SURVEY_ARGUMENTS
from .kinds import INT
from .plans import failed_line
from .program import Program, program_for

_SURVEY_KINDS = numba.types.UniTuple(INT, 2), *SURVEY_ARGUMENTS
_survey = numba.njit(lambda method, states, ways, columns, found: tell(method, states, ways, columns, found))


class CompiledObjects(UsersObjects):
    def __init__(self, file: LearnerFile, name: str) -> None:
        super().__init__(file, name)
        self._source, self._name = file, name
        self._program: Program | None = None
        self._held: dict[int, Held] = {}  # the instances that are in machine code
        self._up_to_date: set[int] = set()  # and those of them that have not played since Python last saw them
        self._is_playing = False
        self._compiled_questions: set[Question] = set()

    def _steps_used(self) -> list[Step]:
        if self._name != "Agent":
            return [steps.think] if self._name == "Brain" else [steps.walk, steps.predict]
        agent = self.instances[0]
        learn = steps.learn_with_next_action if wants_next_action(self.file.path, agent.learn) else steps.learn
        return [steps.choose, learn, *([steps.begin_trial] if getattr(agent, "begin_trial", None) else [])]

    def _compile(self) -> Program:
        try:
            return program_for(self._source, self._name, self.instances[0], self.settings[0], self._steps_used())
        except LearnerError:
            raise
        except Exception as error:  # a user's objects may do anything at all when they are looked at
            why = f"this learner cannot be compiled ({type(error).__name__}: {str(error)[:200]}): run it without"
            raise self._source.at_line(0, f"--compile: {why}") from None

    def make(self, number: int, settings: SimpleNamespace) -> None:
        self._held.pop(number, None)
        super().make(number, settings)
        if self._program and not self._program.has_constants_of(self.instances[number]):
            raise LearnerError(
                f"{self.file.path}: --compile: __init__ changes a variable of the file or the class, "
                "which compiled code takes to be constant: keep it on self"
            )

    def instance(self, number: int = 0, to_change: bool = False) -> Any:
        if number in self._held and (self._is_playing or number not in self._up_to_date):
            self._held[number].bring_back()
            self._up_to_date.add(number)
        if to_change:
            self._held.pop(number, None)
        return self.instances[number]

    def can_be_asked_directly(self, question: Question, states: int) -> bool:
        """Bringing a large table back for every frame would take too long, so its question is compiled too."""
        reading = self.reading(question)
        if not reading.is_harmless or states < LARGE_MAZE or look.is_measuring:
            return reading.is_harmless
        if not reading.growing and self._program and self._program.survey(question.method):
            self._compiled_questions.add(question)
        return question in self._compiled_questions

    def answers(self, question: Question, states: Array, ways: Array, columns: int) -> Array:
        if not (self._program and self._held and question in self._compiled_questions):
            return super().answers(question, states, ways, columns)
        method, found = (
            (self._program.survey(question.method), self._held[0].address),
            np.zeros((len(states), question.width)),
        )
        _survey.compile(_SURVEY_KINDS)  # before the watchdog is looking
        self._call(_survey, method, states.astype(np.int64), ways.astype(np.int64), columns, found)
        return found

    def method(self, step: Step, number: int = 0) -> Method:
        if self._program is None:
            self._program = self._compile()
        if number not in self._held:
            try:
                self._held[number] = Held(self.instances[number], self._program.kind)
            except (TypeError, OverflowError) as error:
                raise LearnerError(f"{self.file.path}: an attribute has changed its kind: {error}") from None
        return self._program.addresses[step], self._held[number].address

    def _call(self, machine_code: Callable[..., Any], *args: Any) -> Any:
        failed_line.value = 0
        return self.file.call(machine_code, *args, failed_line=failed_line)

    def supervise(self, loop: Callable[..., Any], *args: Any) -> Any:
        self._is_playing = True
        try:
            return self._call(loop, *args)
        finally:
            self._is_playing, self._up_to_date = False, set()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        for number in range(len(self.instances)):
            self.instance(number)
        twin = super().__deepcopy__(memo)
        twin._held, twin._up_to_date = {}, set()
        return twin
