"""A user's code, as something that makes learners."""

from typing import Any

from ...levels.validation import SomeLevel, with_settings
from ...sim.learner import Setup
from ...sim.level import MazeLevel
from ...sim.maze.learner import GridSetup
from ...sim.registry import MAZE_LEARNERS
from .agent import OwnAgent
from .brains import OwnBrains
from .learner_file import LearnerFile
from .robot import OwnRobot
from .users_objects import UsersObjects


def names_a_file(learner: str) -> bool:
    return learner.lower().endswith(".py")


def is_users(learner: object) -> bool:
    """As against the name of a built-in learner."""
    return not isinstance(learner, str) or names_a_file(learner)


class OwnLearner(LearnerFile):
    """Makes the robot, the agent or a team's brains that a run asks for."""

    def __call__(self, setup: Setup) -> Any:
        file = self.seeded(setup["seed"])
        if not isinstance(setup, GridSetup):
            return OwnBrains.around(UsersObjects(file, "Brain"), setup)
        kind = self.kind_in_place_of(setup["learner"])
        return (OwnRobot if kind == "Robot" else OwnAgent).around(UsersObjects(file, kind), setup)

    def kind_in_place_of(self, maze_learner: str) -> str:
        """A file may have both kinds."""
        if MAZE_LEARNERS[maze_learner].COUNTS_STEPS:
            return self.first_kind("Robot", "Agent")
        return self.first_kind("Agent", "Robot")

    def fit(self, level: SomeLevel, in_place_of: str | None = None) -> SomeLevel:
        """The level, naming the built-in learner whose defaults and sliders this one takes."""
        if not isinstance(level, MazeLevel):
            return level
        if self.kind_in_place_of(in_place_of or level.settings.learner) == "Agent":
            return with_settings(level, {"learner": "q"})
        level.check_steps_can_be_counted("a Robot")
        return with_settings(level, {"learner": "td"})
