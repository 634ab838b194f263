"""The classic critter: Q-learning with one weight from each input to each action.

An input is 1 for the texture that a cell has and 0 for the others. So `x` lists just the textures that the
critter senses, and the dot product with the inputs is a sum of one row of weights for each touched cell.
"""

from typing import ClassVar

import numpy as np

from ..critters.brains import NONE, Brains, ForwardPass, TeamSetup, as_chances
from ..critters.things import ACTIONS
from ..engine.kernels import kernel
from ..engine.rng import weighted
from ..engine.state import Array, Weights
from ..engine.vectors import Vector, exp, vector, zeros
from ..learner import Fields


class Linear(Brains):
    TITLE = "Linear"
    SUMMARY = "One weight from each input to each action, trained by Q-learning."
    RANK = 1
    IS_THREAD_SAFE = True
    EQUATIONS = {
        "target = {reward} + {γ} × {max Q} = {target}": "reward + γ × max Q",
        "error  = {target} − {old Q} = {error}": "target − its old Q",
        "change = {η} × {error} = {change}": "η × error",
    }
    OTHER_SETTINGS: ClassVar[tuple[str, ...]] = ("initial_weight", "wiring")

    learning_rate: float = 0.05  # η
    discount_rate: float = 0.8  # γ
    exploitation_rate: float = 0.01  # E
    weights: Weights  # (critters, touch_cells, textures, actions)

    @classmethod
    def new_memory(cls, setup: TeamSetup) -> Fields:
        return super().new_memory(setup) | cls.new_network(setup)

    @classmethod
    def new_network(cls, setup: TeamSetup) -> Fields:
        shape, most = (setup.critters, setup["touch_cells"], setup["textures"], ACTIONS), setup["initial_weight"]
        weights = setup.generator.uniform(-most, most, shape) if most else np.zeros(shape)
        weights += setup["wired_weights"]
        return {"weights": weights}

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        """Choose an action for what the critter senses, `x`, and then learn from the step before."""
        q = self.activate(critter, x)
        u = self.decide(critter, q)
        if self.last_u[critter] != NONE:
            self.learn(critter, self.last_x[critter], self.last_u[critter], reward, q.max())
        return u

    @kernel
    def activate(self, critter: int, x: Array) -> Vector:
        """Q(x, u) = Σ x[i] × weight[i, u], for every action u at once."""
        q = zeros()
        for cell in range(len(x)):
            q += vector(self.weights[critter, cell, x[cell]])
        return q

    @kernel
    def decide(self, critter: int, q: Vector) -> int:
        odds = self.softmax(critter, q)
        self.note_choice(critter, q, odds)
        return weighted(odds, self.rng, critter)

    @kernel
    def softmax(self, critter: int, q: Vector) -> Vector:
        """P(u) ∝ exp(E × age × Q(x, u)). Subtracting the largest Q keeps the proportions, and cannot overflow."""
        return exp(self.exploitation_rate * self.age[critter] * (q - q.max()))

    @kernel
    def learn(self, critter: int, last_x: Array, last_u: int, reward: float, best_q: float) -> None:
        """Move Q(last_x, last_u) towards the reward, plus the best that can be done from here."""
        gamma = self.discount_rate
        target = reward + gamma * best_q
        old_q = self.activate(critter, last_x)[last_u]
        error = target - old_q
        eta = self.step_size(critter, last_u)
        self.update_weights(critter, last_x, last_u, eta * error)
        self.age[critter] += 1

        self.check_for_divergence(critter, best_q)
        self.check_for_divergence(critter, old_q)
        self.note_numbers(critter, (reward, gamma, best_q, target, old_q, error, eta, eta * error))

    @kernel
    def step_size(self, critter: int, u: int) -> float:
        """η. Here it is always the same; `replay` and `deep` vary it."""
        return self.learning_rate

    @kernel
    def update_weights(self, critter: int, x: Array, u: int, change: float) -> None:
        """weight[i, u] += η × error × x[i], where `change` is η × error. The other actions have no error."""
        for cell in range(len(x)):
            self.weights[critter, cell, x[cell], u] += change

    def forward_pass(self, critter: int, x: Array) -> ForwardPass:
        q = self.activate(critter, x)
        return ForwardPass(x, None, q, as_chances(self.softmax(critter, q)))
