"""Q-learning with tile coding (Sutton and Barto, section 9.5.4).

A tiling cuts the grid into square tiles, and each tiling is shifted a little from the one before. A cell lies in one
tile of each tiling, and Q is the sum of those tiles' weights. Nearby cells share tiles, so one update moves them all.
"""

from typing import Any

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array, Note, Scratch, Weights, record, within
from ..learner import Fields
from ..maze.agent import ActionValueAgent
from ..maze.learner import GridSetup
from ..maze.policies import epsilon_greedy, highest
from ..schema import setting


class Tiles(ActionValueAgent):
    TITLE = "Tile coding"
    SUMMARY = "Q-learning in which nearby cells share weights, so what it learns in one cell spreads to the others."
    RANK = 9
    NEEDS_GRID = True
    EQUATIONS = {
        "{Q(s,a)} += {α} × ({r} + {γ} × {max Q(s′)} − {Q(s,a)})": "Nearby cells get part of the change too.",
    }
    HIGHLIGHT = "share of the last update"

    tile_size: int = setting(4, "The side of a tile, in cells.", 1, 2048, slider=(1, 2, 3, 4, 5, 6, 8, 12, 16))
    tilings: int = setting(4, "How many shifted tilings cover the grid.", 1, 16, slider=(1, 2, 3, 4, 6, 8))

    weights: Weights  # (tiles, actions)
    tiles_of: Scratch  # (states, tilings): the tiles that each cell lies in
    state_q: Scratch  # Q for each action, in one state
    updated: Note  # the state of the last update

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        size, tilings = setup["tile_size"], setup["tilings"]
        down, across = (side // size + 2 for side in (setup.states // setup.columns, setup.columns))
        rows, columns = np.divmod(np.arange(setup.states, dtype=np.int32)[:, None], setup.columns)
        tiling = np.arange(tilings, dtype=np.int32)
        # Columns shift three times as far as rows. Equal shifts would generalise mostly along one diagonal.
        tile_row, tile_column = (
            (rows + tiling * size // tilings) // size,
            (columns + 3 * tiling * size // tilings % size) // size,
        )
        return super().new_memory(setup) | {
            "weights": np.full((tilings * down * across, setup.actions), setup["initial_value"] / tilings),
            "tiles_of": ((tiling * down + tile_row) * across + tile_column).view(np.uint32),
            "state_q": np.zeros(setup.actions),
            "updated": record(state=int),
        }

    @kernel
    def check_shapes(self) -> None:
        if not self.weights.shape[1] == len(self.state_q) == self.action_count():
            raise ValueError("each table must have a column for each action")

    @kernel
    def find_q(self, state: int) -> None:
        for action in range(self.action_count()):
            self.state_q[action] = self.shown_for(state, action)

    @kernel
    def shown_for(self, state: int, action: int) -> float:
        """Return Q: the sum of the weights of the state's tiles."""
        q = 0.0
        for tiling in range(self.tilings):
            q += self.weights[self.tiles_of[state, tiling], action]
        return q

    @kernel
    def choose(self, state: int) -> int:
        self.find_q(state)
        return epsilon_greedy(self.state_q, self.epsilon, self.rng)

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        alpha, gamma = self.learning_rate, self.discount_rate
        old_q = self.shown_for(state, action)
        self.find_q(next_state)
        best_next = 0.0 if done else highest(self.state_q)
        change = alpha * (reward + gamma * best_next - old_q)
        for tiling in range(self.tilings):
            self.weights[self.tiles_of[state, tiling], action] += change / self.tilings
        self.updated.state = state
        self.note_numbers((old_q, alpha, reward, gamma, best_next))

    def q_values(self, states: Array) -> Any:
        return sum(self.weights[self.tiles_of[states, tiling]] for tiling in range(self.tilings))

    def has_generalised_to(self, states: Array) -> Any:
        return (self.weights[self.tiles_of[states]] != self.initial_value / self.tilings).any(axis=(-2, -1))

    def highlight(self, states: Array) -> Array:
        return (self.tiles_of[states] == self.tiles_of[self.updated.state]).mean(axis=-1) * (self.note.action >= 0)

    def why_halted(self) -> str | None:
        if within(self.note.numbers, -1e100, 1e100):
            return None
        return (
            "The values have diverged, which Q-learning with shared weights can do. Lower learning_rate or tile_size."
        )

    def is_consistent(self) -> bool:
        return super().is_consistent() and within(self.updated.state, 0, len(self.tiles_of) - 1)
