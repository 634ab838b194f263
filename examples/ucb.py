"""Q-learning that explores by upper confidence bounds (Sutton and Barto, section 2.7).

This is a copy of game/sim/learners/q.py, edited. Such a copy is compiled, so it runs as fast as a built-in learner:

python main.py cliff --learner examples/ucb.py
"""

from math import inf, log, sqrt

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array, Scratch
from ..maze.agent import QAgent
from ..maze.policies import greedy, highest
from ..schema import setting


class UCB(QAgent):
    TITLE = "UCB"
    SUMMARY = "Q-learning that prefers the actions that it has seldom tried."
    EQUATIONS = {
        "{Q(s,a)} += {α} × ({r} + {γ} × {max Q(s′)} − {Q(s,a)})": "It chooses by Q + c × √(ln N(s) / N(s,a)).",
    }
    UNUSED_SETTINGS = ("epsilon",)

    confidence: float = setting(2.0, "c: how much it explores.", 0, 1000, live=True, slider=(0, 0.5, 1, 2, 5, 10, 50))
    tries: Array  # N(s, a)
    bounds: Scratch  # the upper confidence bound of each action, in the state that it is choosing for

    @classmethod
    def new_memory(cls, setup):
        memory = super().new_memory(setup)
        return memory | {"tries": np.zeros(memory["q"].shape), "bounds": np.zeros(memory["q"].shape[1])}

    @kernel
    def choose(self, state):
        visits = self.tries[state].sum()
        for action in range(len(self.bounds)):
            tries = self.tries[state, action]
            self.bounds[action] = self.q[state, action] + self.confidence * sqrt(log(visits) / tries) if tries else inf
        return greedy(self.bounds, self.rng)

    @kernel
    def learn(self, state, action, reward, next_state, done):
        alpha, gamma = self.learning_rate, self.discount_rate
        self.tries[state, action] += 1
        old_q = self.q[state, action]
        best_next = 0.0 if done else highest(self.q[next_state])
        self.q[state, action] += alpha * (reward + gamma * best_next - old_q)
        self.note_numbers((old_q, alpha, reward, gamma, best_next))

    def reason(self):
        return "It took the action with the highest upper confidence bound."
