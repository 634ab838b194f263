"""A user's file, as something that makes learners."""

from typing import Any

from ...sim.learner import Setup
from ...sim.maze.learner import GridSetup
from .brains import OwnBrains
from .learner_file import LearnerFile
from .robot import OwnRobot


class OwnLearner(LearnerFile):
    """Makes the robot, or a team's brains, that a run asks for."""

    def __call__(self, setup: Setup) -> Any:
        kind = OwnRobot if isinstance(setup, GridSetup) else OwnBrains
        return kind.around(self, setup)
