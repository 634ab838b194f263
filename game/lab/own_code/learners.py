"""A user's code, as a factory of learners for runs."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from ...levels.validation import SomeLevel, fold_key, with_added_learners, with_settings
from ...sim.learner import Learner, Setup
from ...sim.level import MazeLevel, WorldLevel
from ...sim.maze.learner import GridSetup
from ...sim.registry import MAZE_LEARNERS
from ...sim.settings.common import Addition, OwnSettings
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
        if self.own_settings.defaults or level.settings.OWN:
            level = with_added_learners(level, [self.own_settings._replace(is_playing=True)])
        if isinstance(level, WorldLevel):
            return level
        if self.kind_in_place_of(in_place_of or level.settings.learner) == "Agent":
            return with_settings(level, {"learner": "q"})
        if not isinstance(level, MazeLevel):
            raise LearnerError(
                f"{self.path}: a Robot needs a maze. A task needs a class Agent: see examples/my_agent.py"
            )
        level.check_steps_can_be_counted("a Robot")
        return with_settings(level, {"learner": "td"})

    @cached_property
    def own_settings(self) -> OwnSettings:
        """The settings that a plain class declares, under the keys that --set knows them by."""
        return OwnSettings(
            self.path, tuple((fold_key(key), default) for key, default in self.declared_settings().items())
        )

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


def additions_for(learners: Iterable[object]) -> list[Addition]:
    """Return what users' learners add to a level's settings. The names of built-in ones add nothing."""
    files = [
        each if isinstance(each, OwnLearner) else OwnLearner.of(cast(Any, each))
        for each in learners
        if each and is_users(each)
    ]
    return [
        file if file.is_compiled else file.own_settings
        for file in files
        if file.is_compiled or file.own_settings.defaults
    ]
