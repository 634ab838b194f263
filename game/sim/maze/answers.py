"""A level's exact answers, each worked out when it is first asked for. No learner sees them.

The modules that need scipy are imported late, because a plain maze can do without them.
"""

from collections import deque
from dataclasses import replace
from functools import cached_property, reduce
from typing import Self

import numpy as np

from ..engine.state import Array
from ..level import MazeLevel
from .grid import DOWNWARDS, RIGHTWARDS, Grid
from .layout import UNREACHABLE, open_ways
from .learner import NO_ACTION
from .model import Model
from .new_grid import new_grid


class Answers:
    def __init__(self, level: MazeLevel) -> None:
        self.level, self.grid = level, new_grid(level)
        self._latest_value: tuple[Array, float | None] | None = None

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    @cached_property
    def model(self) -> Model:
        return Model.of(self.grid, self.level.can_stand, self.level.settings.discount_rate)

    @cached_property
    def bounded_model(self) -> Model:
        """The model for dynamic programming, without the cells whose values would never settle."""
        return replace(self.model, stands=np.isfinite(self.values).ravel())

    @cached_property
    def _optimum(self) -> tuple[Array, Array]:
        from .optimal import optimal

        return optimal(self.model)

    @cached_property
    def values(self) -> Array:
        """(rows, columns): the optimal values. NaN where the robot never stands, and infinite where unbounded."""
        if self.level.is_plain:
            distances = self.level.maze.distances
            values = np.where(distances == UNREACHABLE, -np.inf, -distances)
        else:
            values = self._optimum[0].reshape(self.level.shape)
        return np.where(self.level.can_stand, values + 0.0, np.nan)

    @cached_property
    def policy(self) -> Array:
        """(rows, columns): an optimal action, or NO_ACTION where there is no finite value."""
        maze = self.level.maze
        if self.level.is_plain:
            offsets = zip(DOWNWARDS, RIGHTWARDS, strict=True)
            beside = np.stack([np.roll(maze.distances, (-down, -right), (0, 1)) for down, right in offsets], axis=-1)
            actions = (open_ways(maze.exits) & (beside < maze.distances[..., None])).argmax(axis=-1)
        else:
            actions = self._optimum[1].reshape(self.level.shape)
        return np.where(np.isfinite(self.values), actions, NO_ACTION)

    def after_sweeps(self, sweeps: int) -> tuple[Array, Array]:
        """Return the values after so many synchronous sweeps from zero, and the best actions by those."""
        model, stands = self.model, self.level.can_stand
        values = np.zeros(stands.size)
        for _ in range(sweeps):
            best = reduce(np.maximum, model.action_values(values).T)  # several times as quick as max(axis=1)
            values, before = np.where(model.stands, best, 0), values
            if np.array_equal(values, before):
                break
        actions = model.action_values(values).argmax(axis=1).reshape(stands.shape)
        return np.where(stands, values.reshape(stands.shape), np.nan), np.where(stands, actions, NO_ACTION)

    @property
    def best_value(self) -> float | None:
        """The optimal value of the start, or None if it is unbounded."""
        value = 0.0 if self.grid.starts_at_goal else float(self.values[self.level.maze.start])
        return value if np.isfinite(value) else None

    def value_of(self, policy: Array) -> float | None:
        """Return the value at the start of taking these actions. None if there is none."""
        if self.grid.starts_at_goal:
            return 0.0
        if self.grid.slip:
            from .optimal import value_at_start

            latest = self._latest_value  # a policy seldom changes from one step to the next
            if latest is None or not np.array_equal(latest[0], policy):
                latest = self._latest_value = policy.copy(), value_at_start(self.model, policy.ravel())
            return latest[1]
        return value_of_path(self.grid, policy.ravel(), self.level.settings.discount_rate)

    def surely_ends(self, policy: Array) -> bool:
        """Return whether a trial that follows a policy is certain to end, given time."""
        from .reachability import can_reach, may_end, only, possible, reached_from_start

        model = self.model
        ways = possible(model, only(policy.ravel()))
        can_end = can_reach(model, ways, may_end(model, ways))
        return self.grid.starts_at_goal or bool(can_end[reached_from_start(model, ways)].all())

    @cached_property
    def shortest(self) -> int | None:
        """The fewest steps to a goal or an exit that pays, with no slip, and clear of pits and cliffs."""
        safe = self.level.safe_maze
        if not self.level.has_detours or safe.goals[safe.start]:
            return safe.shortest
        from .reachability import steps_to

        model, is_goal = self.model, safe.goals.ravel()
        ways = np.repeat(model.stands[:, None], 4, axis=1)
        pays_on_leaving = self.level.cells_where(lambda kind: kind.on_leaving).ravel()
        counts = model.ends | pays_on_leaving[model.next_states]  # being sent to a goal does not
        arrives = (ways & is_goal[model.next_states] & counts).any(axis=1)
        steps = steps_to(model, ways, arrives)[model.start] + 1
        return int(steps) if np.isfinite(steps) else None

    @cached_property
    def why_unbounded(self) -> str | None:
        """An explanation, if the robot can reach a cell whose value is not finite."""
        from .reachability import reached_from_start

        if not np.isinf(self.values).any():
            return None
        model = self.model
        reached = reached_from_start(model, np.repeat(model.stands[:, None], 4, axis=1))
        values = np.where(reached.reshape(self.level.shape), self.values, 0)
        if np.isposinf(values).any():
            return (
                "The values are unbounded: the robot can go round a loop that pays, for ever. "
                "Set discount_rate below 1, or make the loop cost something."
            )
        if not np.isneginf(values).any():
            return None
        start = self.level.maze.start
        row, column = start if np.isneginf(values[start]) else np.argwhere(np.isneginf(values))[0]
        return (
            f"The value at {row},{column} is unbounded: from there, no policy is sure to end a trial, and the costs "
            "add up for ever. Set discount_rate below 1, or open a way to an exit."
        )


_latest: deque[Answers] = deque(maxlen=2)


def answers_for(level: MazeLevel) -> Answers:
    """Return a level's answers. The runs of a sweep or a race have the same rules, and so share them."""
    for answers in list(_latest):
        if answers.level.has_rules_of(level):
            return answers
    _latest.append(answers := Answers(level))
    return answers


def value_of_path(grid: Grid, actions: Array, discount_rate: float) -> float | None:
    """Return a policy's value in a grid with no slip, by following it once. It is None if it is unbounded."""
    state, total, discount = grid.start, 0.0, 1.0
    rewards: list[float] = []
    first_visits: dict[int, int] = {}
    while state not in first_visits:
        first_visits[state] = len(rewards)
        state, reward, done = grid.move(state, int(actions[state]))
        rewards.append(float(reward))
        total += discount * rewards[-1]
        discount *= discount_rate
        if done:
            return total
    loop = rewards[first_visits[state] :]
    if not any(loop):
        return total
    if discount_rate == 1:
        return None
    one_lap = sum(reward * discount_rate**step for step, reward in enumerate(loop))
    return total + discount * one_lap / (1 - discount_rate ** len(loop))
