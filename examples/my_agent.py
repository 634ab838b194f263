"""Q-learning, as the textbook gives it.

python main.py cliff --learner examples/my_agent.py
python main.py grade examples/my_agent.py cliff --as q
"""


class Agent:
    def __init__(self, settings):
        self.settings = settings  # states, actions, learning_rate, discount_rate, epsilon, initial_value, and random
        self.q = [[settings.initial_value] * settings.actions for _ in range(settings.states)]

    def q_values(self, state):
        """The return that it expects from each action. In a grid, they are left, down, right and up."""
        return self.q[state]

    def choose(self, state):
        random = self.settings.random
        if random.random() < self.settings.epsilon:
            return random.randrange(self.settings.actions)
        best = max(self.q[state])
        return random.choice([action for action, value in enumerate(self.q[state]) if value == best])

    def learn(self, state, action, reward, next_state, done):
        """For SARSA, put a parameter next_action before done."""
        ahead = 0.0 if done else max(self.q[next_state])
        target = reward + self.settings.discount_rate * ahead
        self.q[state][action] += self.settings.learning_rate * (target - self.q[state][action])
