"""The classic robot: temporal-difference learning of one number for each cell.

That number is Pred, the predicted steps to the goal. The robot knows a cell by its key in a hash table.
"""

from math import inf

from ..engine.kernels import kernel
from ..engine.state import Array
from ..maze.hash_table import HashTable
from ..maze.robot import TableRobot


class Td(TableRobot):
    TITLE = "Classic maze robot"
    SUMMARY = "Learns the steps to the goal from each cell by TD updates, and goes to the lowest neighbour."
    RANK = 1
    EQUATIONS = {"{new Pred(s)} = {α} × (1 + {Pred(t)}) + {(1−α)} × {Pred(s)}": ""}

    learning_rate: float = 0.1  # α

    @kernel
    def step(self, state: int, ways: int) -> int:
        here = self.table.key(state)
        direction, pred_next = decide(self.table, here, ways, self.note.options)
        self.learn(here, pred_next)
        return direction

    @kernel
    def learn(self, here: int, pred_next: float) -> None:
        """Pred(here) = α × (1 + Pred(next)) + (1 − α) × Pred(here)"""
        alpha = self.learning_rate
        slot = self.table.claim(here)
        pred_here = self.table.values[slot]
        new_pred = alpha * (1 + pred_next) + (1 - alpha) * pred_here
        self.table.values[slot] = new_pred
        self.note_numbers((new_pred, alpha, pred_next, 1 - alpha, pred_here))

    def reason(self) -> str:
        return "It takes the lowest prediction; the first wins a tie."


@kernel
def decide(table: HashTable, here: int, ways: int, shown: Array) -> tuple[int, float]:
    """Sense each open neighbour, and take the one with the lowest Pred. Returns its direction and its Pred.

    The robot looks left, down, right and up, and the first wins a tie. What it finds is also put in `shown`.
    """
    choice, lowest = 0, inf
    for direction in range(4):
        is_open = ways >> direction & 1
        if is_open:
            pred = table.get(table.key_beside(here, direction))
            shown[direction] = pred
            if pred < lowest:
                choice, lowest = direction, pred
    return choice, lowest
