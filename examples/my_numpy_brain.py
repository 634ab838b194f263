"""The same brain as my_brain.py, with NumPy's arrays and random number generator.

python main.py run safe --learner examples/my_numpy_brain.py --steps 200
"""

import numpy as np


class Brain:
    def __init__(self, settings):
        self.settings = settings
        self.weights = np.zeros((settings.actions, settings.inputs))
        self.age = 0

    def q_values(self, x):
        return self.weights @ np.array(x)

    def decide(self, x):
        q = self.q_values(x)
        odds = np.exp(self.settings.exploitation_rate * self.age * (q - q.max()))
        return self.settings.rng.choice(len(q), p=odds / odds.sum())

    def learn(self, last_x, last_u, reward, x):
        target = reward + self.settings.discount_rate * self.q_values(x).max()
        error = target - self.q_values(last_x)[last_u]
        self.weights[last_u] += self.settings.learning_rate * error * np.array(last_x)
        self.age += 1
