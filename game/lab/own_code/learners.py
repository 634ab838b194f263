"""A user's code, as a factory of learners for runs."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from ...levels.validation import SomeLevel, fold_key, with_added_learners, with_settings
from ...sim.learner import Learner, Setup
from ...sim.level import MazeLevel
from ...sim.maze.learner import GridSetup
from ...sim.registry import MAZE_LEARNERS
from .brains import OwnBrains
from .calls import LearnerError
from .compiled_file import compiled_class, is_copy_of_built_in
from .learner_file import LearnerFile
from .maze_learners import OwnAgent, OwnRobot
from .users_objects import UsersObjects


def names_a_file(learner: str) -> bool:
    return learner.lower().endswith(".py")


def is_users(learner: object) -> bool:
    """Return whether this is a class or a file, and not the name of a built-in learner."""
    return not isinstance(learner, str) or names_a_file(learner)


class OwnLearner(LearnerFile):
    """Makes the robot, the agent or a team's brains that a run asks for."""

    def __call__(self, setup: Setup) -> Any:
        if self.is_compiled:
            return setup.settings.learner_class.create(setup)
        if not isinstance(setup, GridSetup):
            return OwnBrains.around(UsersObjects(self, "Brain", setup["seed"]), setup)
        kind = self.kind_in_place_of(setup["learner"])
        return (OwnRobot if kind == "Robot" else OwnAgent).around(UsersObjects(self, kind, setup["seed"]), setup)

    def kind_in_place_of(self, maze_learner: str) -> str:
        """Return "Robot" or "Agent". A file may have both kinds of class."""
        if self.is_compiled:
            raise LearnerError(f"{self.path}: this is a copy of a built-in learner, and only a plain class can do this")
        if MAZE_LEARNERS[maze_learner].COUNTS_STEPS:
            return self.first_kind("Robot", "Agent")
        return self.first_kind("Agent", "Robot")

    def fit(self, level: SomeLevel, in_place_of: str | None = None) -> SomeLevel:
        """Return the level with this learner playing, or with the built-in one whose defaults and sliders it takes."""
        if self.is_compiled:
            return self._added_to(level)
        if not isinstance(level, MazeLevel):
            return level
        if self.kind_in_place_of(in_place_of or level.settings.learner) == "Agent":
            return with_settings(level, {"learner": "q"})
        level.check_steps_can_be_counted("a Robot")
        return with_settings(level, {"learner": "td"})

    # A copy of a built-in learner's file joins the level's list of learners, with its own settings.

    @cached_property
    def is_compiled(self) -> bool:
        return not self.given_class and self.call(is_copy_of_built_in, self.source)

    @property
    def name(self) -> str:
        return fold_key(Path(self.path).name)

    @property
    def learner_class(self) -> type[Learner]:
        return compiled_class(self)

    def _added_to(self, level: SomeLevel) -> SomeLevel:
        settings = level.settings
        if not issubclass(self.learner_class, settings.FAMILY):
            raise LearnerError(f"{self.path}: this learner cannot play in a {settings.KIND}")
        # The player may have chosen another learner from the window's list.
        has_chosen = self.name in settings.LEARNERS and "learner" in settings.model_fields_set
        level = with_added_learners(level, [self])
        if has_chosen:
            return level
        changes: dict[str, str | None] = {"learner": self.name}
        for number, group in enumerate(getattr(settings, "groups", ())):  # it plays only the first group
            changes[f"groups.{number}.learner"] = (group.learner or settings.learner) if number else None
        return with_settings(level, changes)


def compiled_among(learners: Iterable[object]) -> list[OwnLearner]:
    """Return those of the named learners that are copies of built-in files."""
    files = [OwnLearner.read(each) for each in learners if isinstance(each, str | Path) and names_a_file(str(each))]
    return [file for file in files if file.is_compiled]
