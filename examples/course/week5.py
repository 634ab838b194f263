"""Week 5: Q-learning with linear function approximation (Sutton and Barto, sections 9.5.4 and 10.1).

With size = 1, each cell has one feature of its own, so a right answer behaves exactly like a table.
To check your work:  python main.py grade examples/course/week5.py field --as q
"""

from collections import defaultdict


class Agent:
    SETTINGS = {"size": 1}  # the side of a tile, in cells, and also the number of tilings

    def __init__(self, settings):
        self.settings = settings
        # For each feature, a list with one weight for each action. A new feature's weights are 0.
        self.weights = defaultdict(lambda: [0.0] * settings.actions)

    def features(self, state):
        """Return the features that are 1 in this state: its tile in each tiling. All other features are 0."""
        row, column = divmod(state, self.settings.columns)
        size = self.settings.size
        return [(tiling, (row + tiling) // size, (column + tiling) // size) for tiling in range(size)]

    def step_size(self):
        """Share α among the features. Otherwise Q would move `size` times too far, and diverge."""
        return self.settings.learning_rate / self.settings.size

    def q_values(self, state):
        # TODO: return a list with Q for each action. Q is the sum of the weights of the state's features.
        return [0.0] * self.settings.actions

    def choose(self, state):
        """Choose ε-greedily. A tie is broken at random."""
        random, q = self.settings.random, self.q_values(state)
        if random.random() < self.settings.epsilon:
            return random.randrange(self.settings.actions)
        return random.choice([action for action, value in enumerate(q) if value == max(q)])

    def learn(self, state, action, reward, next_state, done):
        # TODO: find Q-learning's TD error, with γ from self.settings.discount_rate.
        # Then, for each of the state's features, add self.step_size() × error to its weight for the action.
        pass
