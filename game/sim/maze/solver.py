"""Dynamic programming. A solver is given the grid's model, and sweeps over every state before the robot moves.

Each sweep counts as one step of the run. Once the values have settled, the robot walks by the policy found.
"""

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array, Record, Weights, record, within
from ..learner import Fields
from .grid import Grid, Outcome
from .learner import ACTIONS, GridSetup, MazeLearner
from .model import Model

NOT_YET = 1e300  # far from any value


class Solver(MazeLearner):
    v: Weights  # (states,)
    q: Array  # (states, actions): the Bellman sums of the latest sweep
    actions: Array  # (states,): the best by those
    earlier_v: Array  # from sweep 1, 2, 4, 8 and so on: values that come back to these are going round in a circle
    progress: Record

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {
            "v": np.zeros(setup.states),
            "q": np.zeros((setup.states, ACTIONS)),
            "actions": np.zeros(setup.states, np.uint8),
            "earlier_v": np.full(setup.states, NOT_YET),
            "progress": record(sweeps=int, largest_change=float, is_finished=bool, is_circling=bool),
        }

    def sweep(self, model: Model) -> None:
        raise NotImplementedError

    def weights_of_actions(self, state: int, q: Array) -> Array:
        """How much of each action's Bellman sum, `q`, the next sweep will put into a state's value."""
        raise NotImplementedError

    def set_values(self, model: Model, q: Array, new_values: Array) -> bool:
        """Take on the results of a sweep. Returns whether the values have settled."""
        new_values = np.where(model.stands, new_values, 0)
        change = abs(new_values - self.v)
        self.v[:], self.q[:], self.actions[:] = new_values, q, q.argmax(axis=1)
        self.progress.sweeps += 1
        self.progress.largest_change = change.max()
        has_settled = bool((change <= tolerance(new_values)).all())
        has_come_back = (abs(new_values - self.earlier_v) <= tolerance(new_values)).all()
        self.progress.is_circling = model.discount_rate == 1 and has_come_back and change.max() > 1e-6
        if int(self.progress.sweeps).bit_count() == 1:
            self.earlier_v[:] = new_values
        return has_settled

    def trouble(self) -> str | None:
        if not self.progress.is_circling:
            return None
        return (
            "The values swing to and fro, and will never settle: with no discount, a loop here gains just what it "
            "costs. Set discount_rate a little below 1. `solve` gives the exact values."
        )

    def finish(self, model: Model) -> None:
        """Of equally good actions, keep one that leads to an end: with no discount, a wall can be as good as any."""
        from .reachability import nearer_an_end  # scipy is slow to load, and levels are read without it

        self.actions[:] = nearer_an_end(model, best_actions(self.q))
        self.progress.is_finished = True

    def model_changed(self, model: Model) -> None:
        self.progress.is_finished = self.progress.is_circling = False
        self.earlier_v[:] = NOT_YET
        if model.discount_rate == 1 and not model.rewards.all():
            self.v[:] = 0  # a loop that pays nothing would keep any old value for ever

    @kernel
    def take_step(self, grid: Grid, state: int) -> Outcome:
        action = int(self.actions[state])
        self.note.action = action
        for each in range(ACTIONS):
            self.note.options[each] = self.q[state, each]
        return grid.step(state, action)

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
        return super().is_consistent() and within(self.actions, 0, ACTIONS - 1)


def tolerance(values: Array) -> Array:
    """Smaller differences than this are not told apart."""
    return 1e-9 * abs(values) + 1e-250


def best_actions(q: Array) -> Array:
    """For each state, whether each action is one of the best."""
    best = q.max(axis=-1, keepdims=True)
    return q >= best - tolerance(best)
