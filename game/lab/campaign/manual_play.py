"""Tries in which the player takes the learner's place: a walk through a grid, or a critter's life."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...levels.validation import with_settings
from ...sim.critters.controlled import Controlled
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTIONS, ATE, BUMPED, POISONED
from ...sim.level import Level, MazeLevel, TaskLevel, WorldLevel
from ...sim.maze.generate import generate
from ...sim.maze.layout import open_ways
from ..walker import Walker, robots_trials
from .level_settings import challenge_of
from .measures import Measured, Verdict, verdict_on
from .solution import Solution

CELLS_TO_TRY = 60_000  # in all the new mazes that are drawn for one try. Each counts 100 more, for its set-up


class TryByHand(ABC):
    ACTIONS: int
    moves: list[int]

    def __init__(self, level: Level, seed: int) -> None:
        self.challenge, self.seed = challenge_of(level), seed

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @abstractmethod
    def step(self, action: int) -> bool:
        """Take an action, and return whether it could be taken."""

    @abstractmethod
    def measured(self) -> Measured: ...

    def verdict(self) -> Verdict:
        return verdict_on(self.challenge, self.measured())

    def solution(self) -> Solution:
        return Solution(seed=self.seed, moves="".join(map(str, self.moves)))


class Walk(TryByHand):
    """The player walks through a grid."""

    ACTIONS = 4

    def __init__(self, level: MazeLevel, seed: int) -> None:
        super().__init__(level, seed)
        trials = self.challenge.trials or 1
        self.walker = Walker(_with_new_maze(level, seed, trials) if self.challenge.new_maze else level, seed, trials)
        self.moves = self.walker.moves

    @property
    def is_over(self) -> bool:
        return self.walker.is_over or self.walker.steps == self.challenge.steps

    def step(self, action: int) -> bool:
        return not self.is_over and self.walker.step(action)

    def measured(self) -> Measured:
        walker = self.walker
        return {
            "steps": walker.steps,
            "last_trial_steps": len(walker.path) - 1,
            "finished": walker.finished,
            "mean_return": walker.earned / max(1, len(walker.lengths) + (not walker.is_between_trials)),
            "total_reward": walker.earned,
            "reached": bool(walker.has_ended),
        }

    def verdict(self) -> Verdict:
        walker = self.walker
        if self.challenge.bounds or (walker.finished == walker.trials and walker.is_ahead):
            return super().verdict()
        behind = f"You took {walker.steps:,} steps, and the robot {walker.robots_steps:,}."
        return verdict_on(self.challenge, self.measured(), behind)


def _with_new_maze(level: MazeLevel, seed: int, trials: int) -> MazeLevel:
    """Generate a maze whose path is as long as the drawn one's, and in which the robot is not lucky."""
    drawn, (rows, columns) = level.maze, level.shape
    spare_passages = int(open_ways(drawn.exits).sum()) // 2 - (rows * columns - 1)
    loops = spare_passages / max(1, (rows - 1) * (columns - 1))
    candidates = []
    for maze_seed in np.random.default_rng(seed).integers(2**63, size=1 + CELLS_TO_TRY // (rows * columns + 100)):
        maze = replace(generate(rows, columns, int(maze_seed), loops), start=drawn.start, goals=drawn.goals)
        new, shortest = level.with_maze(maze), maze.shortest or 0
        miss = abs(shortest - (drawn.shortest or 0))
        if miss == 0 and robots_trials(new, trials)[0] >= 3 * trials * shortest:
            return new
        candidates.append((miss, new))
    return min(candidates, key=lambda candidate: candidate[0])[1]


class CritterLife(TryByHand):
    """The player steers the first critter. Any others of its group walk straight ahead."""

    ACTIONS = ACTIONS

    def __init__(self, level: WorldLevel, seed: int) -> None:
        super().__init__(level, seed)
        if not level.settings.critter_count or level.settings.life:
            raise InputError("to be walked, a world needs a critter, and cannot have [life]")
        self.run = WorldRun(with_settings(level, {"seed": seed}), Controlled.create)
        self.run.warm_up()
        self.body = self.run.world.bodies[0]
        self.moves = []
        self.outcomes: list[int] = []

    @property
    def is_over(self) -> bool:
        return len(self.moves) == self.challenge.steps or not self.body["alive"]

    def step(self, action: int) -> bool:
        if self.is_over:
            return False
        steered = self.run.state.brains[0]
        assert isinstance(steered, Controlled)
        steered.actions[0] = action
        self.run.advance(1)
        self.moves.append(action)
        self.outcomes.append(int(self.body["outcome"]))
        return True

    def measured(self) -> Measured:
        return {
            "meals": self.outcomes.count(ATE),
            "mistakes": self.outcomes.count(BUMPED) + self.outcomes.count(POISONED),
            "total_reward": float(self.body["earned"]),
        }

    def verdict(self) -> Verdict:
        return verdict_on(self.challenge, self.measured(), "" if self.body["alive"] else "You ran out of energy.")


def replay_by_hand(level: Level, solution: Solution) -> Verdict:
    assert not isinstance(level, TaskLevel)
    attempt = Walk(level, solution.seed) if isinstance(level, MazeLevel) else CritterLife(level, solution.seed)
    for number, action in enumerate(map(int, solution.moves), 1):
        if action >= attempt.ACTIONS or not attempt.step(action):
            raise InputError(f"move {number:,} of the solution, {action}, cannot be made in this level")
    if not attempt.is_over:
        return verdict_on(attempt.challenge, attempt.measured(), "The moves stop before the end.")
    return attempt.verdict()
