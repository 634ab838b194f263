"""A level's exact answers, each worked out when it is first asked for. No learner sees them.

The modules that need scipy are imported late, because a plain maze can do without them.
"""

from collections import deque
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

import numpy as np

from ..engine.state import Array
from ..level import MazeLevel, TaskLevel
from .grid import DOWNWARDS, RIGHTWARDS, Grid
from .layout import UNREACHABLE, open_ways
from .learner import NO_ACTION, over_actions
from .model import Model
from .new_grid import new_grid

QUICKLY_SOLVED = 10_000  # states that are solved in a fraction of a second
MOST_SOLVED_STATES = 2**16  # a summary leaves out the exact values of a larger level, which take seconds
SomeLevel = TypeVar("SomeLevel", MazeLevel, TaskLevel)


class Answers(Generic[SomeLevel]):
    """The answers that follow from a model. Each array has the level's shape."""

    level: SomeLevel

    def __init__(self, level: SomeLevel) -> None:
        self.level = level
        self._latest_value: tuple[Array, float | None] | None = None

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    @cached_property
    def model(self) -> Model:
        raise NotImplementedError

    @property
    def is_quick(self) -> bool:
        """Whether the optimal values can be worked out without a wait."""
        return self.level.is_plain or self.level.can_stand.size <= MOST_SOLVED_STATES

    @cached_property
    def bounded_model(self) -> Model:
        """The model for dynamic programming, without the states whose values would never settle."""
        return replace(self.model, stands=np.isfinite(self.values).ravel())

    @cached_property
    def _optimum(self) -> tuple[Array, Array]:
        from .optimal import optimal

        values, actions = optimal(self.model)
        return values.reshape(self.level.shape), actions.reshape(self.level.shape)

    @cached_property
    def values(self) -> Array:
        """The optimal values. NaN where no step is ever taken, and infinite where unbounded."""
        return np.where(self.level.can_stand, self._optimum[0] + 0.0, np.nan)

    @cached_property
    def policy(self) -> Array:
        """An optimal action, or NO_ACTION where there is no finite value."""
        return np.where(np.isfinite(self.values), self._optimum[1], NO_ACTION)

    @cached_property
    def value_span(self) -> tuple[float, float]:
        """The lowest and the highest of the finite optimal values, and of 0."""
        finite = self.values[np.isfinite(self.values)]
        return float(finite.min(initial=0)), float(finite.max(initial=0))

    def after_sweeps(self, sweeps: int) -> tuple[Array, Array]:
        """Return the values after so many synchronous sweeps from zero, and the best actions by those."""
        model, stands = self.model, self.level.can_stand
        values = np.zeros(stands.size)
        for _ in range(sweeps):
            best = over_actions(np.maximum, model.action_values(values))
            values, before = np.where(model.stands, best, 0), values
            if np.array_equal(values, before):
                break
        actions = model.action_values(values).argmax(axis=1).reshape(stands.shape)
        return np.where(stands, values.reshape(stands.shape), np.nan), np.where(stands, actions, NO_ACTION)

    @property
    def best_value(self) -> float | None:
        """The optimal value at the start of a trial, or None if it is unbounded."""
        values = self.values.ravel()[self.model.starts]
        return float(values @ self.model.start_chances) if np.isfinite(values).all() else None

    def value_of(self, policy: Array) -> float | None:
        """Return the value at the start of taking these actions, or None if it is unbounded."""
        from .optimal import value_at_start

        latest = self._latest_value  # a policy seldom changes from one step to the next
        if latest is None or not np.array_equal(latest[0], policy):
            latest = self._latest_value = policy.copy(), value_at_start(self.model, policy.ravel())
        return latest[1]

    @cached_property
    def learnable(self) -> Array:
        """The states that count in `error_of`."""
        return np.isfinite(self.values)

    def error_of(self, values: Array) -> float | None:
        """Return the root mean square difference between these values and the optimal ones."""
        errors = (values - self.values)[self.learnable]
        is_known = errors.size and self.best_value is not None and abs(errors).max() < 1e100
        return float(np.sqrt(np.mean(errors**2))) if is_known else None

    def surely_ends(self, policy: Array) -> bool:
        """Return whether a trial that follows a policy is certain to end, given time."""
        from .reachability import can_reach, may_end, only, possible, reached_from_start

        model = self.model
        ways = possible(model, only(model, policy.ravel()))
        can_end = can_reach(model, ways, may_end(model, ways)) | ~model.stands
        return bool(can_end[reached_from_start(model, ways)].all())

    @property
    def reachable(self) -> Array:
        """The states that some trial can reach before it ends."""
        from .reachability import possible, reached_from_start

        return reached_from_start(self.model, possible(self.model, self.model.every_action)).reshape(self.level.shape)

    @cached_property
    def why_unbounded(self) -> str | None:
        """An explanation, if a trial can reach a state whose value is not finite."""
        if not np.isinf(self.values).any():
            return None
        values = np.where(self.reachable, self.values, 0).ravel()
        if np.isposinf(values).any():
            return (
                "The values are unbounded: the agent can go round a loop that pays, for ever. "
                "Set discount_rate below 1, or make the loop cost something."
            )
        if not np.isneginf(values).any():
            return None
        state = next(state for state in (*self.model.starts, values.argmin()) if np.isneginf(values[state]))
        return (
            f"The value at {self.level.name_of(int(state))} is unbounded: from there, no policy is sure to end a "
            "trial, and the costs add up for ever. Set discount_rate below 1, or open a way to an exit."
        )


class GridAnswers(Answers[MazeLevel]):
    """A plain maze needs only a breadth-first search, and a policy in a grid with no slip need only be followed."""

    def __init__(self, level: MazeLevel) -> None:
        super().__init__(level)
        self.grid = new_grid(level)

    @cached_property
    def model(self) -> Model:
        return Model.of(self.grid, self.level.can_stand, self.level.settings.discount_rate)

    @cached_property
    def values(self) -> Array:
        if not self.level.is_plain:
            return super().values
        distances = self.level.maze.distances
        return np.where(self.level.can_stand, np.where(distances == UNREACHABLE, -np.inf, -distances), np.nan)

    @cached_property
    def policy(self) -> Array:
        if not self.level.is_plain:
            return super().policy
        maze, offsets = self.level.maze, zip(DOWNWARDS, RIGHTWARDS, strict=True)
        beside = np.stack([np.roll(maze.distances, (-down, -right), (0, 1)) for down, right in offsets], axis=-1)
        actions = (open_ways(maze.exits) & (beside < maze.distances[..., None])).argmax(axis=-1)
        return np.where(np.isfinite(self.values), actions, NO_ACTION)

    @property
    def best_value(self) -> float | None:
        value = 0.0 if self.grid.starts_at_goal else float(self.values[self.level.maze.start])
        return value if np.isfinite(value) else None

    def value_of(self, policy: Array) -> float | None:
        if self.grid.starts_at_goal:
            return 0.0
        if self.grid.slip:
            return super().value_of(policy)
        return value_of_path(self.grid, policy.ravel(), self.level.settings.discount_rate)

    @cached_property
    def shortest(self) -> int | None:
        """The fewest steps to a goal or an exit that pays, with no slip, and clear of pits and cliffs."""
        safe = self.level.safe_maze
        if not self.level.has_detours or safe.goals[safe.start]:
            return safe.shortest
        from .reachability import steps_to

        model, is_goal = self.model, safe.goals.ravel()
        ways = model.every_action
        pays_on_leaving = self.level.cells_where(lambda kind: kind.on_leaving).ravel()
        counts = model.ends | pays_on_leaving[model.next_states]  # being sent to a goal does not
        arrives: Any = (ways & is_goal[model.next_states] & counts).any(axis=1)
        steps = steps_to(model, ways, arrives)[self.grid.start] + 1
        return int(steps) if np.isfinite(steps) else None


class TaskAnswers(Answers[TaskLevel]):
    @cached_property
    def model(self) -> Model:
        return self.level.task.model(self.level.start_chances, self.level.settings.discount_rate)

    @cached_property
    def learnable(self) -> Array:
        """Gymnasium's tables also list states that never occur, such as the cells of a cliff."""
        return super().learnable & self.reachable if self.level.task.is_from_gymnasium else super().learnable


_latest: deque[Any] = deque(maxlen=2)


def answers_for(level: MazeLevel | TaskLevel) -> Any:
    """Return a level's answers. The runs of a sweep or a race have the same rules, and so share them."""
    answers: Any
    for answers in list(_latest):
        if answers.level.settings.KIND == level.settings.KIND and answers.level.has_rules_of(level):
            return answers
    _latest.append(answers := GridAnswers(level) if isinstance(level, MazeLevel) else TaskAnswers(level))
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
