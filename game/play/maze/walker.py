"""One trial of a grid, with the player choosing the moves."""

import numpy as np

from ...render.maze.moves import Move
from ...sim.level import MazeLevel
from ...sim.maze.new_grid import new_grid
from ...sim.maze.run import MazeRun
from ...sim.settings import MazeSettings


def bare(level: MazeLevel, seed: int) -> MazeLevel:
    """The level's rules alone, with the learner that they choose and its defaults."""
    keys = [key for key in level.settings.model_fields_set if MazeSettings.is_rule(key)]
    if not level.has_ends:
        keys.append("step_limit")
    return MazeLevel(MazeSettings(seed=seed, **{key: getattr(level.settings, key) for key in keys}), level.maze)


def first_trial(level: MazeLevel) -> tuple[int, float]:
    """The steps and the return of a robot that knows nothing yet."""
    robot = MazeRun(bare(level, seed=0))
    robot.advance(robot.level.step_limit, last_trial=1)
    return int(robot.score.last_length), float(robot.state.scoreboard.latest_returns(1).sum())


class Walker:
    def __init__(self, level: MazeLevel, seed: int) -> None:
        self.level = bare(level, seed)
        self.grid = new_grid(self.level)
        self.path, self.earned = [level.maze.start], 0.0
        self.move: Move | None = None  # the last
        self.has_ended = self.grid.starts_at_goal
        self.visits = np.zeros(level.shape)
        self.visits[level.maze.start] = 1

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def is_over(self) -> bool:
        return self.has_ended or self.steps >= self.level.step_limit

    def step(self, action: int) -> None:
        """In a plain maze the robot feels the walls without bumping into them, and so does the player."""
        maze, here = self.level.maze, self.path[-1]
        if self.is_over or (self.level.is_plain and not maze.is_open(here, action)):
            return
        with np.errstate(over="ignore"):  # the dice overflow on purpose
            _, reward, self.has_ended = self.grid.step(maze.state_of(here), action)
        self.move = Move.of(self.level, self.grid, here, action)._replace(reward=float(reward))
        self.path.append(self.move.end)
        self.earned += float(reward)
        for cell in {self.move.landing, self.move.end}:
            self.visits[cell] += 1
