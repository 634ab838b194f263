"""From a level to a run of it."""

from typing import Any

from game.sim.critters.run import WorldRun
from game.sim.level import Level, MazeLevel
from game.sim.maze.run import MazeRun
from game.sim.simulation import LearnerFactory, Simulation


def start(level: Level, own_learner: LearnerFactory | None = None) -> Simulation[Any]:
    return MazeRun(level, own_learner) if isinstance(level, MazeLevel) else WorldRun(level, own_learner)
