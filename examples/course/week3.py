"""Week 3: SARSA (Sutton and Barto, section 6.4).

To check your work:  python main.py grade examples/course/week3.py gym:Taxi-v4 --as sarsa
"""


class Agent:
    def __init__(self, settings):
        self.settings = settings
        self.q = [[settings.initial_value] * settings.actions for _ in range(settings.states)]

    def q_values(self, state):
        return self.q[state]

    def choose(self, state):
        # TODO: with probability self.settings.epsilon, return a random action from 0 to self.settings.actions - 1.
        # Otherwise, return an action with the highest Q. self.settings.random works like Python's random module.
        return 0

    def learn(self, state, action, reward, next_state, next_action, done):
        # TODO: the SARSA update. Read α from self.settings.learning_rate, and γ from self.settings.discount_rate.
        pass
