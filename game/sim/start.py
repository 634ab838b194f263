"""From a level to a run of it."""

from typing import Any

from .critters.run import WorldRun
from .level import Level, MazeLevel, TaskLevel, WorldLevel
from .maze.run import MazeRun
from .simulation import LearnerFactory, Simulation
from .tasks.run import TaskRun

RUNS: dict[type[Level], Any] = {MazeLevel: MazeRun, TaskLevel: TaskRun, WorldLevel: WorldRun}


def start(level: Level, own_learner: LearnerFactory | None = None) -> Simulation[Any]:
    return RUNS[type(level)](level, own_learner)
