"""Grade a `Robot` against `td`."""

from collections.abc import Iterable
from typing import Self

from ...levels.validation import with_settings
from ...sim.level import Level, MazeLevel
from ...sim.maze.generate import generate
from ...sim.maze.layout import DIRECTION_NAMES, Cell, neighbour
from ...sim.settings import MazeSettings
from ..own_code.learners import OwnLearner
from .grader import TableGrader, is_close
from .grades import Case, Difference
from .update_rules import Rule, Table, Transition

_WRONG_FORMULAS = {
    "swapped {:g} and {:g}: α weighs the new estimate": "(1 - alpha) * (1 + future) + alpha * old",
    "a missing +1: the step itself counts": "alpha * future + (1 - alpha) * old",
    "the wrong state: the target uses the next cell": "alpha * (1 + old) + (1 - alpha) * old",
    "the wrong state: blend with this cell's own prediction": "alpha * (1 + future) + (1 - alpha) * future",
    "missing brackets: α multiplies the 1 too": "1 + alpha * future + (1 - alpha) * old",
}


class RobotGrader(TableGrader):
    KIND, RULES = "Robot", {"td": Rule("alpha * (1 + future) + (1 - alpha) * old")}
    _neighbours: Table  # their predictions at the last choice, in the order that the robot was given them

    @classmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        cases, seed = [Case("", with_settings(level, {"k": None, "capacity": None}), steps)], level.settings.seed
        for rows, columns, alpha, length in (
            (4, 7, 0.35, 600),
            (3, 40, 0.8, 200),
            (40, 3, 0.6, 200),
            (12, 12, 0.45, 200),  # its start, (11, 0), has the same digits as (1, 10)
            (3, 300, 1, 200),
        ):
            maze = MazeLevel(MazeSettings(learner="td", seed=seed), generate(rows, columns, seed, 0.3))
            case = Case.with_settings(f"a maze of {rows} × {columns}", maze, {"learning_rate": alpha}, length)
            cases.append(case._replace(may_fail=columns > 100))
        return cases

    def key_of(self, state: int) -> Cell:
        return divmod(state, self.case.level.shape[-1])

    def entry_name(self, state: Cell, action: int) -> str:
        return f"Pred{state}"

    def mistakes(self, learner: str) -> dict[str, Rule]:
        alpha = self.rates.alpha
        return {name.format(alpha, 1 - alpha): Rule(formula) for name, formula in _WRONG_FORMULAS.items()}

    def read(self, states: Iterable[Cell]) -> Table:
        return {cell: [self.prediction(cell)] for cell in states}

    def prediction(self, cell: Cell) -> float:
        return self.file.number(self.student.prediction, cell)

    def choose(self, here: Cell, neighbours: list[Cell]) -> Cell:
        self._neighbours = self.read(neighbours)
        return self.student.choose(here, neighbours)

    def learn(self, here: Cell, there: Cell) -> None:
        before = self._neighbours | self.read([here])
        self.student.learn(here, there)
        self.transitions.append(Transition(here, 0, 1, there, False, before, self.read(before)))

    def options(self, transition: Transition) -> Iterable[float]:
        return _predictions(transition).values()

    @classmethod
    def check_choices(cls, learner: OwnLearner, graders: list[Self]) -> Difference | None:
        for grader in graders:
            for step, each in enumerate(grader.transitions, 1):
                preds, taken = _predictions(each), each.next_state
                best = min(preds, key=preds.__getitem__)
                if not is_close(preds[taken], preds[best]):
                    mistake = "a mistake in the choice: take the neighbour with the lowest prediction"
                elif taken != best and preds[taken] == preds[best]:
                    mistake = "tie order: of left, down, right and up, the first lowest wins"
                else:  # it took the best, or one that differs only by rounding
                    continue
                names = {neighbour(each.state, way): name for way, name in enumerate(DIRECTION_NAMES)}
                listed = ", ".join(f"{names[cell]} {pred:.7g}" for cell, pred in preds.items())
                expected = f"from {each.state}, with {listed}: go {names[best]}"
                return Difference(expected, f"go {names[taken]}", mistake, grader.case, step)
        return None


def _predictions(transition: Transition) -> dict[Cell, float]:
    """Return the prediction of each neighbour that the robot chose between."""
    return {cell: pred for cell, (pred,) in transition.before.items() if cell != transition.state}
