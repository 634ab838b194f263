"""Expected SARSA (Sutton and Barto, section 6.6): SARSA, with the luck of the next choice averaged away."""

from ..engine.kernels import kernel
from ..maze.agent import QAgent
from ..maze.policies import epsilon_greedy, highest


class ExpectedSarsa(QAgent):
    TITLE = "Expected SARSA"
    SUMMARY = "Like SARSA, but its target averages over the next actions."
    RANK = 5
    EQUATIONS = {
        "{Q(s,a)} += {α} × ({r} + {γ} × {Σ π Q(s′)} − {Q(s,a)})": "Each next action counts by its probability, π.",
    }

    @kernel
    def choose(self, state: int) -> int:
        return epsilon_greedy(self.q[state], self.epsilon, self.rng)

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        alpha, gamma = self.learning_rate, self.discount_rate
        old_q = self.q[state, action]
        expected_next = 0.0 if done else self.expected_q(next_state)
        self.q[state, action] += alpha * (reward + gamma * expected_next - old_q)
        self.note_numbers((old_q, alpha, reward, gamma, expected_next))

    @kernel
    def expected_q(self, state: int) -> float:
        """Return the expected Q of an ε-greedy choice: the mean with probability ε, and otherwise the highest."""
        q, total = self.q[state], 0.0
        for action in range(len(q)):
            total += q[action]
        return self.epsilon * (total / len(q)) + (1 - self.epsilon) * highest(q)
