"""The definition of a task: its states and actions, and a table of outcomes or an environment that takes its steps."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np

from ...errors import InputError
from ..engine.state import Array
from ..limits import MAX_ACTIONS, MAX_MODEL_SIZE, MAX_Q_VALUES, MAX_STATES
from ..maze.model import Model, Transition

# One row of a task's table. `noise` is the standard deviation of the reward.
OUTCOME = np.dtype(
    [
        *((name, np.uint32) for name in ("state", "action", "next_state")),
        ("done", np.bool_),
        *((name, np.float64) for name in ("chance", "reward", "noise")),
    ],
    align=True,
)


class Source(Protocol):
    """The Gymnasium environment that a task came from."""

    @property
    def name(self) -> str: ...

    @property
    def gym_id(self) -> str | None: ...

    @property
    def copies_exactly(self) -> bool: ...

    def new_environment(self) -> Any: ...

    def state_of(self, observation: Any) -> int: ...

    def picture(self, state: int, action: int, environment: Any = None) -> Array | None: ...


def check_size(states: int, actions: int) -> None:
    if states > MAX_STATES or actions > MAX_ACTIONS or states * actions > MAX_Q_VALUES:
        raise InputError(
            f"it has {states:,} states and {actions:,} actions, but a task can have at most {MAX_STATES:,} states, "
            f"{MAX_ACTIONS} actions, and {MAX_Q_VALUES:,} pairs of them"
        )


@dataclass(frozen=True, eq=False)
class Task:
    states: tuple[str, ...]  # their names
    actions: tuple[str, ...]
    outcomes: Array | None  # in order of state and action. None if only the environment knows them
    start_chances: Array | None = None  # for each state. None if the level's settings name the start
    time_limit: int | None = None
    source: Source | None = None
    text: str = ""  # the table, as a level file holds it

    def __post_init__(self) -> None:
        check_size(len(self.states), len(self.actions))
        if self.outcomes is None:
            return
        rows, shape = self.outcomes, (len(self.states), len(self.actions))
        if self.most_ways * shape[0] * shape[1] > MAX_MODEL_SIZE:
            raise InputError(
                f"states × actions × the most outcomes of one state is over the limit of {MAX_MODEL_SIZE:,}"
            )
        totals = np.bincount(self._pairs, rows["chance"], shape[0] * shape[1]).reshape(shape)
        for state, action in np.argwhere(~(abs(totals - 1) <= 1e-6) & self.is_not_terminal[:, None])[:1]:
            place = f"the state {self.states[state]!r}"
            if not totals[state, action]:
                raise InputError(
                    f"{place} has no line for the action {self.actions[action]!r}: every state needs every action"
                )
            raise InputError(
                f"in {place}, the probabilities of {self.actions[action]!r} add up to {totals[state, action]:.7g}, "
                "not 1. A third can be written as 1/3"
            )

    @property
    def is_from_gymnasium(self) -> bool:
        return self.start_chances is not None or self.outcomes is None

    @property
    def table(self) -> Array:
        if self.outcomes is None:
            raise InputError(
                "this task has no table of transitions, P, that agrees with its steps, so it cannot be solved exactly"
            )
        return self.outcomes

    @property
    def _pairs(self) -> Array:
        return self.table["state"].astype(np.int64) * len(self.actions) + self.table["action"]

    @cached_property
    def first_rows(self) -> Array:
        """For each state and action in turn, its first row in the table. One more number marks the table's end."""
        return np.searchsorted(self._pairs, np.arange(len(self.states) * len(self.actions) + 1))

    @cached_property
    def is_not_terminal(self) -> Array:
        if self.outcomes is None:
            return np.ones(len(self.states), np.bool_)
        return np.bincount(self.outcomes["state"], minlength=len(self.states)) > 0

    @property
    def most_ways(self) -> int:
        return int(np.bincount(self.table["state"]).max())

    def transitions(self, state: int) -> dict[int, list[Transition]]:
        """Return the outcomes of each action in a state."""
        fields, first = ["chance", "next_state", "reward", "done"], self.first_rows[state * len(self.actions) :]
        return {
            action: [Transition(*row) for row in self.table[first[action] : first[action + 1]][fields].tolist()]
            for action in range(len(self.actions))
        }

    def model(self, start_chances: Array, discount_rate: float) -> Model:
        rows, shape = self.table, (len(self.states), self.most_ways)
        way = np.arange(len(rows)) - self.first_rows[rows["state"].astype(np.int64) * len(self.actions)]
        next_states, rewards, ends = np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape, np.bool_)
        for table, field in ((next_states, "next_state"), (rewards, "reward"), (ends, "done")):
            table[rows["state"], way] = rows[field]
        chances = np.zeros((shape[0], len(self.actions), shape[1]))
        chances[rows["state"], rows["action"], way] = rows["chance"]
        starts = np.flatnonzero(start_chances)
        return Model(
            next_states,
            rewards,
            ends,
            chances,
            self.is_not_terminal,
            starts,
            start_chances[starts],
            float(discount_rate),
        )

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Task) or self.outcomes is None or other.outcomes is None:
            return self is other
        has_same_names = (self.states, self.actions, self.time_limit) == (other.states, other.actions, other.time_limit)
        has_same_starts = np.array_equal(self.start_chances, other.start_chances)  # type: ignore[arg-type]
        return has_same_names and has_same_starts and np.array_equal(self.outcomes, other.outcomes)

    def __deepcopy__(self, _memo: object) -> Self:
        return self
