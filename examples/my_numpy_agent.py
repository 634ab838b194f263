"""The same Q-learning as my_agent.py, with NumPy's arrays and random numbers.

python main.py run cliff --learner examples/my_numpy_agent.py --trials 300
"""

import numpy as np


class Agent:
    def __init__(self, settings):
        self.settings = settings
        self.q = np.full((settings.states, settings.actions), float(settings.initial_value))

    def q_values(self, state):
        return self.q[state]

    def choose(self, state):
        rng, q = self.settings.rng, self.q[state]
        if rng.random() < self.settings.epsilon:
            return rng.integers(self.settings.actions)
        return rng.choice(np.flatnonzero(q == q.max()))

    def learn(self, state, action, reward, next_state, done):
        ahead = 0.0 if done else self.q[next_state].max()
        target = reward + self.settings.discount_rate * ahead
        self.q[state, action] += self.settings.learning_rate * (target - self.q[state, action])
