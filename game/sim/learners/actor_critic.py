"""One-step actor-critic (Sutton and Barto, section 13.5).

The critic learns V, the value of each state. The actor learns a preference for each action, and chooses by the
softmax of those. When a step turns out better than the critic expected, the actor prefers that action more.
The book also scales the actor's step by γ for each step into the trial; as is usual in practice, this does not.
"""

from math import exp

import numpy as np

from ..engine.kernels import kernel
from ..engine.rng import weighted
from ..engine.state import Array, Scratch, Weights
from ..learner import Fields
from ..maze.agent import Agent
from ..maze.learner import GridSetup
from ..maze.policies import highest
from ..schema import setting


class ActorCritic(Agent):
    TITLE = "Actor-critic"
    SUMMARY = "Learns the probability of each action directly, from a critic's TD errors."
    RANK = 9
    EQUATIONS = {
        "{δ} = {r} + {γ} × {V(s′)} − {V(s)}": "",
        "V(s) += {α} × {δ};  h(s,a) += {β} × {δ} × (1 − {π})": "The other moves' preferences, h, go the other way.",
    }

    learning_rate: float = 0.5  # α, the critic's
    actor_rate: float = setting(
        0.1, "β: how far each error moves the actor's preferences.", 0, 100,
        live=True, slider=(0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5),
    )  # fmt: skip
    initial_value: float = 0
    v: Weights  # (states,)
    preferences: Weights  # (states, actions)
    pi: Scratch  # π: the chance of each action, in the state that it is choosing for

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {
            "v": np.full(setup.states, float(setup["initial_value"])),
            "preferences": np.zeros((setup.states, setup.actions)),
            "pi": np.zeros(setup.actions),
        }

    @kernel
    def check_shapes(self) -> None:
        if not self.preferences.shape[1] == len(self.pi) == self.action_count():
            raise ValueError("each table must have a column for each action")

    @kernel
    def choose(self, state: int) -> int:
        softmax(self.preferences[state], self.pi)
        return weighted(self.pi, self.rng)

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        """Update the critic and the actor. `choose` has just worked out π for the same state."""
        alpha, beta, gamma = self.learning_rate, self.actor_rate, self.discount_rate
        old_v = self.v[state]
        next_v = 0.0 if done else self.v[next_state]
        td_error = reward + gamma * next_v - old_v
        self.v[state] += alpha * td_error
        for each in range(len(self.pi)):
            gradient = 1 - self.pi[each] if each == action else -self.pi[each]  # of ln π(action)
            self.preferences[state, each] += beta * td_error * gradient
        self.note_numbers((td_error, reward, gamma, next_v, old_v, alpha, beta, self.pi[action]))

    @kernel
    def shown_for(self, state: int, action: int) -> float:
        return self.pi[action]

    def values(self, states: Array) -> Array:
        return self.v[states]

    def policy(self, states: Array, ways: Array) -> Array:
        return self.preferences[states].argmax(axis=-1)

    def chances(self, states: Array) -> Array:
        from scipy import special  # slow to load, and only the window needs it

        return special.softmax(self.preferences[states], axis=-1)

    def reason(self) -> str:
        return f"It chose at random. This action had a probability of {self.note.options[self.note.action]:.0%}."


@kernel
def softmax(preferences: Array, chances: Array) -> None:
    """Fill in `chances`, in proportion to exp(preference). Subtracting the highest keeps that from overflowing."""
    top, total = highest(preferences), 0.0
    for action in range(len(chances)):
        chances[action] = exp(preferences[action] - top)
        total += chances[action]
    for action in range(len(chances)):
        chances[action] /= total
