"""Q-learning with one hidden layer of leaky ReLU units, trained by back-propagation.

It decides, remembers and works out its error as `replay` does. Only the network differs.
"""

import numpy as np

from ..critters.brains import ForwardPass, TeamSetup
from ..critters.things import ACTIONS, EMPTY, USUAL_CELLS
from ..engine.kernels import kernel
from ..engine.state import Array, Note, Scratch, Weights
from ..engine.vectors import BLOCK, Vector, add_row, block, larger, put_block, vector
from ..learner import Fields
from ..schema import setting
from .replay import Replay

LEAK = 0.1  # a unit's slope below 0, so that none is ever past learning
BIAS = -1  # the last row of each layer


class Deep(Replay):
    TITLE = "Deep"
    SUMMARY = "Q-learning with a hidden layer, which can learn rules that no sum of inputs can."
    RANK = 3
    OTHER_SETTINGS = ("initial_weight",)
    IS_THREAD_SAFE = True

    learning_rate: float = 0.03
    exploitation_rate: float = 0.005
    settling_age: int = 1000
    hidden_units: int = setting(16, "Units in the hidden layer.", 1, 64, slider=(1, 2, 4, 8, 12, 16, 24, 32))
    weights: Weights  # (critters, inputs + 1, hidden units)
    output_weights: Weights  # (critters, hidden units + 1, actions)
    hidden: Scratch  # the hidden units' activity in the latest forward pass
    hidden_changes: Scratch  # in an update, what is added to the weights into each of them
    noted_hidden: Note  # (critters, hidden units): their activity for what each critter last felt

    @classmethod
    def new_network(cls, setup: TeamSetup) -> Fields:
        critters, units, inputs = setup.critters, setup["hidden_units"], setup["touch_cells"] * setup["textures"]
        most = setup["initial_weight"]
        # Hidden units that started alike would stay alike, so their weights are random whatever is set.
        most_hidden = most or (6 / setup["touch_cells"]) ** 0.5
        weights = setup.generator.uniform(-most_hidden, most_hidden, (critters, inputs + 1, units))
        if not most:
            # Most cells are empty. With no weight from those, the first meals stand out and are learned in time.
            weights[:, EMPTY : inputs : setup["textures"]] = weights[:, BIAS] = 0
        return {
            "weights": weights,
            "output_weights": setup.generator.uniform(-most, most, (critters, units + 1, ACTIONS)),
            "hidden": np.zeros(units),
            "hidden_changes": np.zeros(units),
            "noted_hidden": np.zeros((critters, units)),
        }

    @kernel
    def activate(self, critter: int, x: Array) -> Vector:
        """h[j] = ReLU(bias[j] + Σ x[i] × weight[i, j]);  Q(x, u) = bias[u] + Σ h[j] × weight[j, u]"""
        weights, output_weights = self.weights[critter], self.output_weights[critter]
        for first in range(0, self.hidden_units, BLOCK):
            total = block(weights[BIAS], first)
            for cell in range(len(x)):
                total += block(weights[self.active_input(cell, x)], first)
            put_block(self.hidden, first, larger(total, LEAK * total))
        q = vector(output_weights[BIAS])
        for unit in range(self.hidden_units):
            q += self.hidden[unit] * vector(output_weights[unit])
        return q

    @kernel
    def clip_step_size(self, eta: float, critter: int, u: int) -> float:
        """Limit η so that an update cannot overshoot. It moves Q by about η × error × Σ (∂Q / ∂weight)².

        Replay would repeat an overshoot until the weights diverged. Without replay, η is not limited.
        It follows the forward pass on the same `x`.
        """
        if self.replays == 0:
            return eta
        active_inputs, squared_gradient = self.last_x.shape[1] + 1, 1.0
        for unit in range(self.hidden_units):
            onward = self.output_weights[critter, unit, u] * (1.0 if self.hidden[unit] > 0 else LEAK)
            squared_gradient += self.hidden[unit] * self.hidden[unit] + active_inputs * onward * onward
        return min(eta, 1 / squared_gradient)

    @kernel
    def update_weights(self, critter: int, x: Array, u: int, change: float) -> None:
        """weight += η × error × ∂Q(x, u) / ∂weight. It follows the forward pass on the same `x`."""
        weights, output_weights = self.weights[critter], self.output_weights[critter]
        output_weights[BIAS, u] += change
        for unit in range(self.hidden_units):
            slope = 1.0 if self.hidden[unit] > 0 else LEAK
            self.hidden_changes[unit] = change * output_weights[unit, u] * slope
            output_weights[unit, u] += change * self.hidden[unit]
        add_row(weights[BIAS], self.hidden_changes)
        for cell in range(len(x)):
            add_row(weights[self.active_input(cell, x)], self.hidden_changes)

    @kernel
    def has_usual_sizes(self) -> bool:
        has_usual_inputs = self.last_x.shape[1] == self.batch_states.shape[2] == USUAL_CELLS
        has_usual_units = self.hidden_units == self.weights.shape[2] == len(self.hidden) == BLOCK
        return has_usual_inputs and has_usual_units and self.output_weights.shape[2] == ACTIONS

    # For the window.

    note_q_and_odds = Replay.note_choice  # compiled code has no super()

    @kernel
    def note_choice(self, critter: int, q: Vector, odds: Vector) -> None:
        self.note_q_and_odds(critter, q, odds)
        for unit in range(self.hidden_units):
            self.noted_hidden[critter, unit] = self.hidden[unit]

    def last_forward_pass(self, critter: int) -> ForwardPass:
        return super().last_forward_pass(critter)._replace(hidden=self.noted_hidden[critter])

    def forward_pass(self, critter: int, x: Array) -> ForwardPass:
        forward = super().forward_pass(critter, x)
        return forward._replace(hidden=self.hidden.copy())
