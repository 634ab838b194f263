"""Week 2: first-visit Monte Carlo, with a constant step size (Sutton and Barto, sections 5.1 and 6.1).

To check your work:  python main.py grade examples/course/week2.py random_walk --as monte_carlo
"""


class Agent:
    def __init__(self, settings):
        self.settings = settings
        self.q = [[settings.initial_value] * settings.actions for _ in range(settings.states)]
        self.episode = []  # the (state, action, reward) of each step so far

    def q_values(self, state):
        return self.q[state]

    def choose(self, state):
        """Choose ε-greedily. A tie is broken at random."""
        random, q = self.settings.random, self.q_values(state)
        if random.random() < self.settings.epsilon:
            return random.randrange(self.settings.actions)
        return random.choice([action for action, value in enumerate(q) if value == max(q)])

    def begin_trial(self):
        self.episode = []

    def learn(self, state, action, reward, next_state, done):
        self.episode.append((state, action, reward))
        # TODO: when the episode is done, find the return G that followed the first visit to each state and action.
        # Move that Q towards G. Read α from self.settings.learning_rate, and γ from self.settings.discount_rate.
