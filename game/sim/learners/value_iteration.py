"""Value iteration (Sutton and Barto, section 4.4), with synchronous sweeps from zero."""

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array
from ..maze.model import Model
from ..maze.policies import highest
from ..maze.solver import Solver


class ValueIteration(Solver):
    TITLE = "Value iteration"
    SUMMARY = "Is given the MDP. Each sweep sets every state to the value of its best action."
    RANK = 10
    EQUATIONS = {"V(s) = max over a of Σ p × (r + γ × V(s′))": ""}

    def sweep(self, model: Model) -> None:
        has_settled = self.update_values(model)
        if has_settled:
            self.finish(model)

    @kernel
    def new_value(self, state: int) -> float:
        return highest(self.q[state])

    def weights_of_actions(self, state: int, q: Array) -> Array:
        return np.eye(len(q))[q.argmax()]
