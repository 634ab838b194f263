"""SARSA, and SARSA(λ) with replacing traces (Sutton and Barto, sections 6.4 and 12.7).

It learns the values of what it really does, exploring included. With λ above 0, each error is also passed back
to the moves before, by a trace that fades by γλ a step. Only the traces that have not faded away are kept, in a
list, so that a step does not take longer in a larger grid.
"""

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array, records, within
from ..learner import Fields
from ..maze.agent import QAgent, step_with_next_action
from ..maze.environment import Environment, Outcome
from ..maze.learner import NO_ACTION, GridSetup, marked
from ..maze.policies import epsilon_greedy
from ..schema import setting

FAINTEST = 1e-12


class Sarsa(QAgent):
    TITLE = "SARSA"
    SUMMARY = "On-policy TD: learns the values of the policy that it follows, exploring included."
    RANK = 4
    EQUATIONS = {
        "{Q(s,a)} += {α} × ({r} + {γ} × {Q(s′,a′)} − {Q(s,a)})": "The target uses the real next action.",
    }
    HIGHLIGHT = "trace"

    trace_decay: float = setting(
        0, "λ: the decay of the eligibility traces, which pass each error back to earlier steps.", 0, 1,
        live=True, slider=(0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1),
    )  # fmt: skip
    next_action: Array  # one number
    traces: Array  # records of state, action and strength
    traces_used: Array  # one number

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {
            "next_action": np.array([NO_ACTION]),
            "traces": records(setup.states * setup.actions, strength=float, state=np.uint32, action=np.uint32),
            "traces_used": np.array([0]),
        }

    @kernel
    def take_step(self, env: Environment, state: int) -> Outcome:
        return step_with_next_action(self, env, state)

    @kernel
    def begin_trial(self) -> None:
        self.next_action[0] = NO_ACTION
        self.traces_used[0] = 0

    @kernel
    def choose(self, state: int) -> int:
        return epsilon_greedy(self.q[state], self.epsilon, self.rng)

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, next_action: int, done: bool) -> None:
        alpha, gamma = self.learning_rate, self.discount_rate
        old_q = self.q[state, action]
        next_q = 0.0 if done else self.q[next_state, next_action]
        td_error = reward + gamma * next_q - old_q
        self.q[state, action] += alpha * td_error
        self.pass_back(alpha * td_error, state, action)
        self.note_numbers((old_q, alpha, reward, gamma, next_q))

    @kernel
    def pass_back(self, change: float, state: int, action: int) -> None:
        """Q += α × error × trace, for the earlier moves. Then every trace fades, this move's from 1."""
        fade, kept = self.discount_rate * self.trace_decay, 0
        for place in range(self.traces_used[0]):
            trace = self.traces[place]
            is_replaced = trace.state == state and trace.action == action
            if not is_replaced:
                self.q[trace.state, trace.action] += change * trace.strength
                kept = self.keep_trace(kept, trace.state, trace.action, trace.strength * fade)
        self.traces_used[0] = self.keep_trace(kept, state, action, fade)

    @kernel
    def keep_trace(self, kept: int, state: int, action: int, strength: float) -> int:
        """Put a trace after those kept so far, unless it has faded away. Returns how many are kept now."""
        if strength < FAINTEST:
            return kept
        trace = self.traces[kept]
        trace.state, trace.action, trace.strength = state, action, strength
        return kept + 1

    def highlight(self, states: Array) -> Array | None:
        traces = self.traces[: self.traces_used[0]]
        return marked(states, traces["state"], traces["strength"]) if self.trace_decay else None

    def why_halted(self) -> str | None:
        if within(self.note.numbers, -1e100, 1e100):
            return None
        return "The values have diverged: traces let one error change many of them. Lower learning_rate or trace_decay."

    def is_consistent(self) -> bool:
        traces = self.traces[: self.traces_used[0]]
        moves = traces["state"].astype(np.int64) * self.action_count() + traces["action"]
        return (
            super().is_consistent()
            and within(self.next_action, NO_ACTION, self.action_count() - 1)
            and within(self.traces_used, 0, len(self.traces))
            and within(traces["state"], 0, len(self.q) - 1)
            and within(traces["action"], 0, self.action_count() - 1)
            and len(np.unique(moves)) == len(moves)
        )
