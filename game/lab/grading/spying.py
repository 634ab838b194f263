"""Let a student's learner play a case, just as it would in the window, while a spy takes notes."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from ...sim.critters.run import WorldRun
from ...sim.level import Level
from ...sim.start import start
from ..own_code.calls import LearnerError
from ..own_code.dice import put_dice_back
from ..own_code.learners import OwnLearner
from ..own_code.users_objects import UsersObjects
from .marks import Case, Difference

Entry = TypeVar("Entry")


def users_objects(run: Any) -> UsersObjects:
    learner: Any = run.state.brains[0] if isinstance(run, WorldRun) else run.learner
    return learner.user


class Spy(ABC, Generic[Entry]):
    """Takes the place of the student's object, and passes each call on. Each kind also knows how to judge its notes."""

    KIND: ClassVar[str]  # Robot, Agent or Brain

    def __init__(self, case: Case, user: UsersObjects) -> None:
        self.case, self.file, self.student = case, user.file, user.instances[0]
        self.entries: list[Entry] = []  # one for each update
        self.error: str | None = None  # what cut the case short

    @classmethod
    def watch(cls, learner: OwnLearner, case: Case) -> Self:
        """The file is loaded afresh, so that a global table does not carry over from another case."""
        run = start(case.level, replace(learner))
        user = users_objects(run)
        user.has_plain_loop = True
        spy = user.instances[0] = cls(case, user)
        try:
            run.advance(case.steps)
            spy.finish()
        except LearnerError as error:
            spy.error = str(error)
        finally:
            put_dice_back()
        return spy

    def finish(self) -> None:
        """Take a last look."""

    def has_learned(self) -> bool:
        return bool(self.entries)

    @classmethod
    @abstractmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        """The level that was asked for comes first."""

    @classmethod
    def easier_cases(cls, asked: Case) -> Iterator[Case]:
        """The same level made easier, in case the run that was asked for calls for no update."""
        return iter(())

    @abstractmethod
    def check_start(self) -> Difference | None: ...

    @abstractmethod
    def check_updates(self, learner: str, spies: list[Self]) -> tuple[int, Difference | None]:
        """How many agree with that learner's, and the first that does not. A mistake must explain every case."""

    @classmethod
    @abstractmethod
    def check_choices(cls, learner: OwnLearner, spies: list[Self]) -> Difference | None: ...
