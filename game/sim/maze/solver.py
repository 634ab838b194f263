"""Dynamic programming. A solver is given the model, and sweeps over every state before the robot moves.

Each sweep counts as one step of the run. Once the values have settled, the robot walks by the policy found.
"""

from typing import Any

import numpy as np

from ..engine.kernels import compiled, kernel
from ..engine.state import Array, Record, Weights, record, within
from ..learner import Fields
from .environment import Environment, Outcome
from .learner import GridSetup, MazeLearner, over_actions
from .model import STATES_AT_ONCE, Model
from .policies import action_with, highest

NOT_YET = 1e300  # far from any value


class Solver(MazeLearner):
    NEEDS_MODEL = True

    v: Weights  # (states,)
    q: Array  # (states, actions): the Bellman sums of the latest sweep
    actions: Array  # (states,): the best by those
    earlier_v: Array  # from sweep 1, 2, 4, 8 and so on: values that come back to these are going round in a circle
    progress: Record

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {
            "v": np.zeros(setup.states),
            "q": np.zeros((setup.states, setup.actions)),
            "actions": np.zeros(setup.states, np.uint8),
            "earlier_v": np.full(setup.states, NOT_YET),
            "progress": record(sweeps=int, largest_change=float, is_finished=bool, is_circling=bool),
        }

    @kernel
    def check_shapes(self) -> None:
        if self.q.shape[1] != self.action_count():
            raise ValueError("q must have a column for each action")

    def sweep(self, model: Model) -> None:
        raise NotImplementedError

    def weights_of_actions(self, state: int, q: Array) -> Array:
        """Return how much of each action's Bellman sum, `q`, the next sweep will put into a state's value."""
        raise NotImplementedError

    def new_value(self, state: int) -> float:
        """Return a state's new value, from its Bellman sums in `q`."""
        raise NotImplementedError

    def update_values(self, model: Model) -> bool:
        """Work out every Bellman sum from the old values, and then the new values. Returns whether they are settled."""
        for first in range(0, len(self.q), STATES_AT_ONCE):  # a piece at a time stays in the processor's cache
            some = slice(first, first + STATES_AT_ONCE)
            self.q[some] = model.action_values(self.v, some)
        change, has_settled, has_come_back = take_new_values(self, model.stands)
        self.progress.sweeps += 1
        self.progress.largest_change = change
        self.progress.is_circling = model.discount_rate == 1 and has_come_back and change > 1e-6
        if int(self.progress.sweeps).bit_count() == 1:
            self.earlier_v[:] = self.v
        return has_settled

    def warm_up(self) -> None:
        """Compile, or load from disk, what a sweep needs."""
        take_new_values(self, np.zeros(0, np.bool_))

    def why_halted(self) -> str | None:
        if not self.progress.is_circling:
            return None
        return (
            "The values swing to and fro, and will never settle: with no discount, a loop here gains just what it "
            "costs. Set discount_rate a little below 1. `solve` gives the exact values."
        )

    def finish(self, model: Model) -> None:
        """Fix the policy.

        Of equally good actions it keeps one that leads to an end, since with γ = 1 a bump can tie.
        """
        from .reachability import nearer_an_end  # scipy is slow to load, and levels are read without it

        self.actions[:] = nearer_an_end(model, best_actions(self.q))
        self.progress.is_finished = True

    def model_changed(self, model: Model) -> None:
        self.progress.is_finished = self.progress.is_circling = False
        self.earlier_v[:] = NOT_YET
        if model.discount_rate == 1 and not model.rewards.all():
            self.v[:] = 0  # a loop that pays nothing would keep any old value for ever

    @kernel
    def take_step(self, env: Environment, state: int) -> Outcome:
        action = int(self.actions[state])
        self.note.action = action
        for each in range(self.action_count()):
            self.note.options[each] = self.q[state, each]
        return env.step(state, action)

    def values(self, states: Array) -> Array:
        return self.v[states]

    def q_values(self, states: Array) -> Array:
        return self.q[states]

    def policy(self, states: Array, ways: Array) -> Array:
        return self.actions[states].astype(np.int64)

    def reason(self) -> str:
        sweeps, change = self.progress.sweeps, self.progress.largest_change
        if self.progress.is_finished:
            return f"The values settled in sweep {sweeps:,}. The robot now follows the best policy."
        return f"Sweep {sweeps:,} changed no value by more than {change:.3g}." if sweeps else "Every value starts at 0."

    def is_consistent(self) -> bool:
        return super().is_consistent() and within(self.actions, 0, self.action_count() - 1)


@compiled
def take_new_values(solver: Solver, stands: Array) -> tuple[float, bool, bool]:
    """Update every value. Returns the largest change, whether none changed, and whether all match `earlier_v`."""
    solver.check_shapes()
    largest_change, has_settled, has_come_back = 0.0, True, True
    for state in range(len(stands)):
        value = solver.new_value(state) if stands[state] else 0.0
        change = abs(value - solver.v[state])
        largest_change = max(largest_change, change)
        has_settled &= change <= tolerance(value)
        has_come_back &= abs(value - solver.earlier_v[state]) <= tolerance(value)
        solver.v[state] = value
        solver.actions[state] = action_with(highest(solver.q[state]), solver.q[state], 0)
    return largest_change, has_settled, has_come_back


@kernel
def tolerance(values: Any) -> Any:
    """Smaller differences than this are not told apart."""
    return 1e-9 * abs(values) + 1e-250


def best_actions(q: Array) -> Array:
    """Return, for each state, whether each action is one of the best."""
    best = over_actions(np.maximum, q)[:, None]
    return q >= best - tolerance(best)
