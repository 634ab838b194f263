"""Trials of a grid, with the player choosing the moves."""

import numpy as np

from ..sim.level import MazeLevel
from ..sim.maze.layout import Cell
from ..sim.maze.new_grid import new_grid
from ..sim.maze.run import MazeRun
from ..sim.settings import MazeSettings


def bare(level: MazeLevel, seed: int) -> MazeLevel:
    """Return the level's rules alone, with the default learner and its default settings."""
    keys = [key for key in level.settings.model_fields_set if level.settings.is_rule(key)]
    if not level.has_ends:
        keys.append("step_limit")
    return MazeLevel(MazeSettings(seed=seed, **{key: getattr(level.settings, key) for key in keys}), level.maze)


def robots_trials(level: MazeLevel, trials: int) -> tuple[int, float]:
    """Return the steps and the reward, in all, of a robot that starts by knowing nothing."""
    robot = MazeRun(bare(level, seed=0))
    robot.advance(robot.level.step_limit * trials, last_trial=trials)
    return robot.steps, robot.state.scoreboard.total_reward


class Walker:
    def __init__(self, level: MazeLevel, seed: int, trials: int = 1) -> None:
        self.level, self.trials = bare(level, seed), trials
        self.grid = new_grid(self.level)
        self.robots_steps, self.robots_reward = robots_trials(level, trials)
        self.moves: list[int] = []
        self.earned, self.last_reward = 0.0, 0.0
        self.lengths: list[int] = []  # of the trials that are over
        self.finished = 0  # those of them that were not cut short
        self.path: list[Cell] = [level.maze.start]  # of the latest trial
        self.has_ended = self.grid.starts_at_goal
        self.visits = np.zeros(level.shape)
        self.visits[level.maze.start] = 1
        if self.has_ended:
            self.lengths, self.finished = [0] * trials, trials

    @property
    def steps(self) -> int:
        return len(self.moves)

    @property
    def is_between_trials(self) -> bool:
        return self.has_ended or len(self.path) > self.level.step_limit

    @property
    def is_over(self) -> bool:
        return len(self.lengths) == self.trials

    @property
    def is_ahead(self) -> bool:
        """Whether the player has earned more than the robot, or has earned the same in fewer steps."""
        if self.earned == self.robots_reward:
            return (self.level.is_plain or self.earned > 0) and self.steps < self.robots_steps
        return self.earned > self.robots_reward

    def begin_next_trial(self) -> None:
        if self.is_between_trials and not self.is_over:
            self.path, self.has_ended = [self.level.maze.start], False

    def step(self, action: int) -> bool:
        """Try an action, and return whether it was taken. In a plain maze the player, like the robot, cannot bump."""
        self.begin_next_trial()
        maze, here = self.level.maze, self.path[-1]
        if self.is_over or (self.level.is_plain and not maze.is_open(here, action)):
            return False
        with np.errstate(over="ignore"):  # the random number generator overflows on purpose
            state, reward, self.has_ended = self.grid.step(maze.state_of(here), action)
        self.moves.append(action)
        self.path.append(maze.cell_of(state))
        self.last_reward = float(reward)
        self.earned += self.last_reward
        self.visits[self.path[-1]] += 1
        if self.is_between_trials:
            self.lengths.append(len(self.path) - 1)
            self.finished += bool(self.has_ended)
        return True
