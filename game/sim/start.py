"""From a level to a run of it."""

from typing import Any

from .critters.run import WorldRun
from .level import Level, MazeLevel
from .maze.run import MazeRun
from .simulation import LearnerFactory, Simulation


def start(level: Level, own_learner: LearnerFactory | None = None) -> Simulation[Any]:
    return MazeRun(level, own_learner) if isinstance(level, MazeLevel) else WorldRun(level, own_learner)
