"""Q-learning (Sutton and Barto, section 6.5). It learns the values of the best policy, whatever it does itself."""

from ..engine.kernels import kernel
from ..maze.agent import QAgent
from ..maze.policies import epsilon_greedy, highest


class QLearning(QAgent):
    TITLE = "Q-learning"
    SUMMARY = "Off-policy TD: learns the optimal values, even while it explores."
    RANK = 3
    EQUATIONS = {
        "{Q(s,a)} += {α} × ({r} + {γ} × {max Q(s′)} − {Q(s,a)})": "The target uses the best next action.",
    }

    @kernel
    def choose(self, state: int) -> int:
        return epsilon_greedy(self.q[state], self.epsilon, self.rng)

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        alpha, gamma = self.learning_rate, self.discount_rate
        old_q = self.q[state, action]
        best_next = 0.0 if done else highest(self.q[next_state])
        self.q[state, action] += alpha * (reward + gamma * best_next - old_q)
        self.note_numbers((old_q, alpha, reward, gamma, best_next))
