"""One step in a task: sampled from its table, or taken by a Gymnasium environment's own `step`."""

import copy
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ...errors import InputError
from ..engine.callbacks import Method, Proxy, ask
from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.rng import new_streams, normal, uniform
from ..engine.state import Note, Record, Scratch, record
from ..level import TaskLevel
from ..maze.environment import Environment, Outcome
from ..settings.common import HUGE
from .task import Source


class TaskEnvironment(Environment):
    note: Note  # the last step

    @staticmethod
    def common_fields(level: TaskLevel) -> dict[str, Any]:
        note = record(state=int, action=int, reward=float, next_state=int, done=bool, truncated=bool)
        rng = new_streams(np.random.default_rng([level.settings.seed, 1]))
        return {"rng": rng, "starts_at_goal": False, "note": note}


class TableEnvironment(TaskEnvironment):
    outcomes: Scratch
    first_rows: Scratch  # see `Task.first_rows`
    actions: int
    starts: Scratch  # the states that a trial may begin in
    start_totals: Scratch  # the running total of their probabilities

    @classmethod
    def of(cls, level: TaskLevel) -> Self:
        task, starts = level.task, np.flatnonzero(level.start_chances)
        return cls(
            **cls.common_fields(level),
            outcomes=task.table,
            first_rows=task.first_rows,
            actions=len(task.actions),
            starts=starts,
            start_totals=level.start_chances[starts].cumsum(),
        )

    @kernel
    def reset(self) -> int:
        """Sample the first state, by binary search."""
        low, count = 0, len(self.starts)
        sample = uniform(self.rng) if count > 1 else 0.0
        while count > 1:
            half = count // 2
            low += half if self.start_totals[index(low + half - 1)] <= sample else 0
            count -= half
        return index(self.starts[index(low)])

    @kernel
    def step(self, state: int, action: int) -> Outcome:
        pair = index(state * self.actions + action)
        row, last_row = index(self.first_rows[pair]), self.first_rows[pair + 1] - 1
        if row < last_row:
            sample = uniform(self.rng)
            while row < last_row and sample >= self.outcomes[row]["chance"]:
                sample -= self.outcomes[row]["chance"]
                row += 1
        outcome = self.outcomes[index(row)]
        next_state, reward, done = index(outcome["next_state"]), float(outcome["reward"]), bool(outcome["done"])
        if outcome["noise"] > 0:
            reward += outcome["noise"] * normal(self.rng)
        note = self.note
        note.state, note.action, note.reward, note.next_state, note.done = state, action, reward, next_state, done
        return next_state, reward, done


class GymnasiumProxy(TaskEnvironment, Proxy):
    """Calls out from the compiled loop to a `Driver`."""

    step_method: Method
    reset_method: Method

    @kernel
    def reset(self) -> int:
        self.note.truncated = False
        return index(ask(self.reset_method))

    @kernel
    def step(self, state: int, action: int) -> Outcome:
        next_state = index(ask(self.step_method, action))
        self.note.state, self.note.action, self.note.next_state = state, action, next_state
        return next_state, float(self.note.reward), bool(self.note.done)

    @kernel
    def is_truncated(self) -> bool:
        return bool(self.note.truncated)


class Driver:
    """Steps one Gymnasium environment, and checks its answers, since compiled code checks nothing."""

    def __init__(self, source: Source, seed: int) -> None:
        self.source, self.environment = source, source.new_environment()
        self.seed: int | None = seed  # for the first reset alone
        self._methods: list[Callable[..., int]] = []  # the compiled loop has only their addresses

    def proxy(self, fields: dict[str, Any]) -> GymnasiumProxy:
        """Return the proxy that calls this driver. `fields` are those of any `TaskEnvironment`."""
        note: Record = fields["note"]
        environment, state_of = self.environment, self.source.state_of
        first_action = int(environment.action_space.start)

        def step(action: int) -> int:
            try:
                observation, reward, note["done"], note["truncated"], _ = environment.step(first_action + action)
                if not abs(reward) <= HUGE:
                    raise ValueError(f"a reward must be a number of at most {HUGE:g}, not {reward!r}")
                note["reward"] = reward
                return state_of(observation)
            except Exception as error:
                raise InputError(f"{self.source.name} failed in step(): {error!r}") from error

        def reset() -> int:
            seed, self.seed = self.seed, None
            try:
                return state_of(environment.reset(seed=seed)[0])
            except Exception as error:
                raise InputError(f"{self.source.name} failed in reset(): {error!r}") from error

        self._methods = [step, reset]
        shared = {name: fields[name] for name in TaskEnvironment.TYPES}
        return GymnasiumProxy(**shared, step_method=id(step), reset_method=id(reset))

    def __deepcopy__(self, _memo: object) -> Self:
        if not self.source.copies_exactly:
            raise InputError(f"a copy of {self.source.name} takes different steps from the original")
        twin = copy.copy(self)
        twin.environment = copy.deepcopy(self.environment)
        return twin
