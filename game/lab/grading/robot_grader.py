"""Grade a `Robot` against `td`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from ...levels.validation import with_settings
from ...sim.level import Level, MazeLevel
from ...sim.maze.generate import generate
from ...sim.maze.layout import DIRECTION_NAMES, Cell, neighbour
from ...sim.settings import MazeSettings
from ..own_code.learners import OwnLearner
from ..own_code.users_objects import UsersObjects
from .grades import Case, Difference, is_close
from .recording import TableSpy
from .update_rules import Formula, Move, OneStep, Rule, Table

TD = OneStep(
    ahead=lambda move, _: move.before[move.next_state],
    formula=Formula(
        "{alpha} × (1 + {ahead}) + {rest} × {old}", lambda n: n.alpha * (1 + n.ahead) + (1 - n.alpha) * n.old
    ),
)
_SWAPPED = Formula(
    "{rest} × (1 + {ahead}) + {alpha} × {old}", lambda n: (1 - n.alpha) * (1 + n.ahead) + n.alpha * n.old
)
_MISTAKEN_FORMULAS = {
    "a missing +1: the step itself counts": Formula(
        "{alpha} × {ahead} + {rest} × {old}", lambda n: n.alpha * n.ahead + (1 - n.alpha) * n.old
    ),
    "the wrong state: the target uses the next cell": Formula(
        "{alpha} × (1 + {old}) + {rest} × {old}", lambda n: n.alpha * (1 + n.old) + (1 - n.alpha) * n.old
    ),
    "the wrong state: blend with this cell's own prediction": Formula(
        "{alpha} × (1 + {ahead}) + {rest} × {ahead}", lambda n: n.alpha * (1 + n.ahead) + (1 - n.alpha) * n.ahead
    ),
    "missing brackets: α multiplies the 1 too": Formula(
        "1 + {alpha} × {ahead} + {rest} × {old}", lambda n: 1 + n.alpha * n.ahead + (1 - n.alpha) * n.old
    ),
    "no learning rate: blend the new estimate with the old one": Formula("1 + {ahead}", lambda n: 1 + n.ahead),
}


class RobotSpy(TableSpy):
    KIND = "Robot"

    def __init__(self, case: Case, user: UsersObjects) -> None:
        super().__init__(case, user)
        self._seen = Table()  # its neighbours' predictions as it chose, in order
        self.choices: list[Table] = []

    @classmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        seed = level.settings.seed

        def other(rows: int, columns: int, alpha: float, steps: int) -> Case:
            settings = MazeSettings(learner="td", learning_rate=alpha, seed=seed)
            name = f"a maze of {rows} × {columns} with learning_rate {alpha}"
            return Case(name, MazeLevel(settings, generate(rows, columns, seed, 0.3)), steps, columns > 100)

        asked = Case("", with_settings(level, {"k": None, "capacity": None}), steps)
        return [
            asked,
            other(4, 7, 0.35, 600),
            other(3, 40, 0.8, 200),
            other(40, 3, 0.6, 200),
            other(12, 12, 0.45, 200),  # its start, (11, 0), has the same digits as (1, 10)
            other(3, 300, 1, 200),
        ]

    def state_at(self, cell: Cell) -> Cell:
        return cell

    def entry_name(self, state: Cell, action: int) -> str:
        return f"Pred{state}"

    def read(self, states: Iterable[Cell]) -> Table:
        return {cell: [self.file.number(self.student.prediction, cell)] for cell in states}

    def prediction(self, cell: Cell) -> float:
        return self.file.number(self.student.prediction, cell)

    def choose(self, here: Cell, neighbours: list[Cell]) -> Cell:
        self._seen = self.read(neighbours)
        return self.student.choose(here, neighbours)

    def learn(self, here: Cell, there: Cell) -> None:
        before = self._seen | self.read([here])
        self.student.learn(here, there)
        self.entries.append(Move(here, 0, 1, there, False, before, self.read(before)))
        self.choices.append(self._seen)

    def right_rule(self, learner: str) -> Rule:
        return TD

    def mistakes(self, learner: str) -> dict[str, Rule]:
        alpha = self.rates.alpha
        formulas = {f"swapped {alpha:g} and {1 - alpha:g}: α weighs the new estimate": _SWAPPED} | _MISTAKEN_FORMULAS
        return {name: replace(TD, formula=formula) for name, formula in formulas.items()}

    @classmethod
    def check_choices(cls, learner: OwnLearner, spies: list[Self]) -> Difference | None:
        for spy in spies:
            for step, (move, seen) in enumerate(zip(spy.entries, spy.choices, strict=True), 1):
                preds = {cell: pred for cell, (pred,) in seen.items()}
                best = min(preds, key=preds.__getitem__)
                if move.next_state == best:
                    continue
                if preds[move.next_state] == preds[best]:
                    mistake = "tie order: of left, down, right and up, the first lowest wins"
                elif is_close(preds[move.next_state], preds[best]):
                    continue  # only rounding parts them
                else:
                    mistake = "a mistake in the choice: take the neighbour with the lowest prediction"
                names = {neighbour(move.state, way): name for way, name in enumerate(DIRECTION_NAMES)}
                listed = ", ".join(f"{name} {preds[cell]:.7g}" for cell, name in names.items() if cell in preds)
                expected = f"from {move.state}, with {listed}: go {names[best]}"
                return Difference(expected, f"go {names[move.next_state]}", mistake, spy.case, step)
        return None
