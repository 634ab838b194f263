"""Policy iteration (Sutton and Barto, section 4.3), starting from the random policy.

It evaluates its policy, sweep after sweep, until the values settle. Then it improves the policy, to the best
actions by those values, and evaluates again. When an improvement changes nothing, the policy is the best.
"""

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array, Record, record
from ..learner import Fields
from ..maze.learner import GridSetup, over_actions
from ..maze.model import Model
from ..maze.solver import Solver, best_actions
from ..schema import setting


class PolicyIteration(Solver):
    TITLE = "Policy iteration"
    SUMMARY = "Is given the MDP. It evaluates its policy, improves it, and repeats."
    RANK = 11
    EQUATIONS = {"V(s) = Σ π(a) × Σ p × (r + γ × V(s′))": ""}

    evaluation_sweeps: int = setting(
        1000, "The most sweeps that it spends on one policy before improving it.", 1, 10**9,
        live=True, slider=(1, 2, 3, 5, 10, 20, 50, 100, 1000),
    )  # fmt: skip
    pi: Array  # π, (states, actions): the chance that its policy gives each action
    rounds: Record

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {
            "pi": np.full((setup.states, setup.actions), 1 / setup.actions),
            "rounds": record(improvements=int, sweeps=int),  # the sweeps are those of the present policy
        }

    def sweep(self, model: Model) -> None:
        has_settled = self.update_values(model)
        self.rounds.sweeps += 1
        if has_settled or self.rounds.sweeps >= self.evaluation_sweeps:
            has_changed = self.improve(model)
            if has_settled and not has_changed and not self.idle_where_that_is_better(model):
                self.finish(model)

    @kernel
    def new_value(self, state: int) -> float:
        value = 0.0
        for action in range(self.action_count()):
            value += self.pi[state, action] * self.q[state, action]
        return value

    def improve(self, model: Model) -> bool:
        """Wherever the policy takes an action that is not one of the best, share its chance among those that are."""
        best = best_actions(self.q)
        is_wrong = over_actions(np.logical_or, (self.pi > 0) & ~best) & model.stands
        self.pi[is_wrong] = best[is_wrong] / best[is_wrong].sum(axis=1, keepdims=True)
        self.rounds.sweeps = 0
        self.rounds.improvements += is_wrong.any()
        return bool(is_wrong.any())

    def idle_where_that_is_better(self, model: Model) -> bool:
        """Switch to a loop that pays nothing, where that beats a way out that costs. With γ = 1 they only tie."""
        from ..maze.reachability import free_loops  # scipy is slow to load, and levels are read without it

        if model.discount_rate < 1:
            return False
        idling = free_loops(model, model.stands & (self.v < 0))
        can_idle = idling.any(axis=1)
        self.pi[can_idle] = idling[can_idle] / idling[can_idle].sum(axis=1, keepdims=True)
        self.v[can_idle] = 0
        return bool(can_idle.any())

    def model_changed(self, model: Model) -> None:
        super().model_changed(model)
        if model.discount_rate == 1:
            self.pi[:] = 1 / self.action_count()  # the old policy may never end now, and so have no values

    def weights_of_actions(self, state: int, q: Array) -> Array:
        return self.pi[state]

    def chances(self, states: Array) -> Array | None:
        return None if self.progress.is_finished else self.pi[states]

    def reason(self) -> str:
        if self.progress.is_finished or not self.progress.sweeps:
            return super().reason()
        policy = f"policy {self.rounds.improvements + 1}" if self.rounds.improvements else "the random policy"
        return f"Evaluating {policy}. {super().reason()}" if self.rounds.sweeps else f"It has improved to {policy}."
