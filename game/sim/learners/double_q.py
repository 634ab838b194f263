"""Double Q-learning (Sutton and Barto, section 6.7).

The highest of several noisy estimates is too high, on average. So this keeps two tables: one picks the best next
move, and the other says what the value of that move is.
"""

import numpy as np

from ..engine.kernels import kernel
from ..engine.rng import happens
from ..engine.state import Array, Scratch, Weights
from ..learner import Fields
from ..maze.agent import QAgent
from ..maze.learner import GridSetup
from ..maze.policies import epsilon_greedy, greedy


class DoubleQ(QAgent):
    TITLE = "Double Q-learning"
    SUMMARY = "Keeps two tables that check each other, to avoid maximisation bias."
    RANK = 6
    EQUATIONS = {
        "{A(s,a)} += {α} × ({r} + {γ} × {B(s′, best by A)} − {A(s,a)})": (
            "A coin decides which of the two tables is A, and learns. B is the other."
        ),
    }

    second_q: Weights
    mean_q: Scratch  # of the two tables, for one state

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        memory = super().new_memory(setup)
        return memory | {"second_q": memory["q"].copy(), "mean_q": np.zeros(setup.actions)}

    @kernel
    def check_shapes(self) -> None:
        if not self.q.shape[1] == self.second_q.shape[1] == len(self.mean_q) == self.action_count():
            raise ValueError("each table must have a column for each action")

    @kernel
    def choose(self, state: int) -> int:
        for action in range(self.action_count()):
            self.mean_q[action] = self.shown_for(state, action)
        return epsilon_greedy(self.mean_q, self.epsilon, self.rng)

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        alpha, gamma = self.learning_rate, self.discount_rate
        is_first_learning = happens(0.5, self.rng)
        learning, judging = (self.q, self.second_q) if is_first_learning else (self.second_q, self.q)
        old_q = learning[state, action]
        next_q = 0.0 if done else judging[next_state, greedy(learning[next_state], self.rng)]
        learning[state, action] += alpha * (reward + gamma * next_q - old_q)
        self.note_numbers((old_q, alpha, reward, gamma, next_q))

    @kernel
    def shown_for(self, state: int, action: int) -> float:
        return (self.q[state, action] + self.second_q[state, action]) / 2

    def q_values(self, states: Array) -> Array:
        return (self.q[states] + self.second_q[states]) / 2
