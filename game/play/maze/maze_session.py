"""A maze being played: the edits to it, and its exact solution, which is computed on another thread."""

from typing import Any
from weakref import WeakSet

from ...lab.runs import Finish
from ...sim.level import Level, MazeLevel
from ...sim.maze.answers import GridAnswers
from ...sim.maze.run import MazeRun
from ...sim.maze.solver import Solver
from ...sim.maze.trial_run import FOREVER
from ...sim.simulation import Simulation
from ..common.session import Session
from .painting import Edit, back_to, mazes_of

_solved: WeakSet[GridAnswers] = WeakSet()  # they remember their results, so asking these takes no time


def is_solved(run: MazeRun) -> bool:
    return run.answers in _solved


def is_waiting(run: MazeRun) -> bool:
    """Say whether a solver must wait for the exact solution, which tells it the cells whose values never settle."""
    return run.is_sweeping and not is_solved(run)


def next_wait(run: MazeRun) -> int:
    """Return the step at which a solver is given a new grid, and so must wait again."""
    coming = run.level.settings.changes[run.stage :]
    return coming[0].step if coming and isinstance(run.learner, Solver) else FOREVER


def solve(answers: GridAnswers) -> None:
    _ = answers.level.safe_maze.distances, answers.shortest, answers.values
    if not answers.level.is_plain:
        _ = answers.why_unbounded
    _solved.add(answers)


class MazeSession(Session[MazeRun]):
    design: MazeLevel

    def _adopt(self, run: Simulation[Any]) -> None:
        super()._adopt(run)
        self._edited_at: dict[str, int] = {}  # for each setting that the editor has changed, the latest step it did

    @property
    def is_proved(self) -> bool:
        return self.run.proved

    def edit(self, edit: Edit) -> None:
        """Change the level itself, and the run along with it."""
        design, level = edit.applied_to(self.design), edit.applied_to(self.run.level)
        if design != self.design or level != self.run.level:
            self.checked(level)
            self.change_run(level)
            self._edited_at |= dict.fromkeys(edit.settings, self.run.steps)
            self.redesign(design)

    def checked(self, level: Level) -> Level:
        assert isinstance(level, MazeLevel)
        if self.run.own_learner and self.run.learner.COUNTS_STEPS:
            level.check_steps_can_be_counted("a Robot")
        return level

    def _rewound_keys(self) -> list[str]:
        return [key for key, step in self._edited_at.items() if step > self.run.steps]

    def tweaks(self) -> dict[str, Any]:
        """Return the sliders' changes, without edits that have been rewound or a learner that the level chose."""
        ignored = self._rewound_keys()
        if "learner" not in self.run.level.settings.model_fields_set:
            ignored.append("learner")
        return {key: value for key, value in super().tweaks().items() if key not in ignored}

    def _restore_edits(self) -> None:
        run, keys = self.run, self._rewound_keys()
        if keys or mazes_of(run.level) != mazes_of(self.design):
            run.change(back_to(self.design, keys).applied_to(run.level))
            self._edited_at |= dict.fromkeys(keys, run.steps)
            self.note_change()

    # A solver stands still while its level is being solved.

    @property
    def is_waiting(self) -> bool:
        return any(map(is_waiting, self.runs))

    @property
    def halt(self) -> str | None:
        return None if self.is_waiting else super().halt

    def _jump(self, steps: int) -> bool:
        return not self.is_waiting and super()._jump(steps)

    def _advance(self, steps: int, finish: Finish) -> bool:
        if self.is_waiting:
            return False
        stop = min(map(next_wait, self.runs))
        is_going = super()._advance(steps, finish.or_sooner(Finish(steps=stop)))
        return is_going or (self.run.steps == stop and not finish.is_reached(self.run))
