"""A grid or a task being played. Its exact solution is computed on another thread, and a solver waits for that."""

from typing import Any, TypeVar
from weakref import WeakSet

from ...lab.runs import Finish
from ...sim.maze.answers import Answers, GridAnswers
from ...sim.maze.solver import Solver
from ...sim.maze.trial_run import FOREVER, AnyTrialRun
from ..common.session import Session

SomeTrialRun = TypeVar("SomeTrialRun", bound=AnyTrialRun, covariant=True)
_solved: WeakSet[Answers[Any]] = WeakSet()  # they remember their results, so asking these takes no time


def is_solved(run: AnyTrialRun) -> bool:
    return run.answers in _solved


def is_waiting(run: AnyTrialRun) -> bool:
    """Say whether a solver must wait for the exact solution, which tells it the states whose values never settle."""
    return run.is_sweeping and not is_solved(run)


def next_wait(run: AnyTrialRun) -> int:
    """Return the step at which a solver is given a new grid, and so must wait again."""
    return run.next_change if isinstance(run.learner, Solver) else FOREVER


def solve(answers: Answers[Any]) -> None:
    if isinstance(answers, GridAnswers):
        _ = answers.level.safe_maze.distances, answers.shortest, answers.value_span
    if not answers.level.is_plain and answers.level.has_model:
        _ = answers.why_unbounded
    _solved.add(answers)


class TrialSession(Session[SomeTrialRun]):
    shared_trials = 0  # those that both sides of a race took as one run

    def start_race(self, settings: dict[str, Any]) -> None:
        super().start_race(settings)
        self.shared_trials = self.run.trials

    def _restore_edits(self) -> None:
        """Do nothing, since only a grid can be edited."""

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
