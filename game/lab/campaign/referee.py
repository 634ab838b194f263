"""Run a solution on each of its seeds, and judge it at exactly the deadline."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError
from ...levels.catalogue import Chapter, named_level, portable_name
from ...levels.loading import open_level
from ...levels.opened import Choices, Opened
from ...levels.validation import with_settings
from ...sim.challenge import Challenge
from ...sim.level import Level
from ...sim.maze.trial_run import TrialRun
from ...sim.simulation import Simulation
from ..own_code.global_state import restore_globals
from ..own_code.learners import OwnLearner
from ..runs import SLICE_SECONDS, Finish, Pacer
from ..starting import begin
from . import measures
from .level_settings import challenge_of
from .manual_play import replay_by_hand
from .measures import Measured, Verdict, verdict_on
from .solution import Solution, built, check_could_be_played, read_solution


class Sample(NamedTuple):
    """The measures at one point on the way to the deadline: of each seed, and of all together."""

    at: int  # in trials or steps, as the deadline is
    seeds: list[Measured]
    together: Measured


def deadline(challenge: Challenge, at: int | None = None) -> Finish:
    """Return the point at which a challenge is judged, or an earlier point `at` so many trials or steps."""
    if challenge.trials:
        return Finish(trials=challenge.trials if at is None else at, proof=challenge.prove)
    return Finish(steps=challenge.steps if at is None else at, proof=challenge.prove)


def progress_of(challenge: Challenge, run: Simulation[Any]) -> int:
    """Return how far a run has gone, in the unit of the deadline: trials or steps."""
    return run.trials if isinstance(run, TrialRun) and challenge.trials else run.steps


def solution_from(opened: Opened, choices: Choices, has_own_learner: bool = False, brains: object = None) -> Solution:
    """Turn the command line's changes into a solution. Refuse a run that cannot count towards the goal."""
    challenge_of(opened.level)
    if opened.saved_run:
        raise InputError("a goal counts only in a fresh run, and this is a save")
    if brains:
        raise InputError("a goal counts only for critters that start untrained")
    if choices.start or choices.goals:
        raise InputError("a goal counts only with the level's own start and flag")
    given = Solution(settings=dict(choices.settings)).settings
    return Solution(settings={key: value for key, value in given.items() if not (has_own_learner and key == "learner")})


def with_seed(level: Level, number: int) -> Level:
    """Return the level with one of the seeds that are judged: its own, and those that follow."""
    return with_settings(level, {"seed": (level.settings.seed + number) % 2**63}) if number else level


class Referee:
    """A referee runs a solution on every seed, a little at a time, and then gives the verdict."""

    def __init__(
        self, level: Level, solution: Solution, own_learner: OwnLearner | None = None, samples: int = 1
    ) -> None:
        """Start the runs, which may compile the learner. `samples` are densest early, and end at the deadline."""
        self.challenge, changed = challenge_of(level), built(level, solution)
        self._known = measures.of_solution(level, changed, solution)
        self.runs = [begin(Opened(with_seed(changed, n)), own_learner) for n in range(self.challenge.seeds)]
        self.runs[0].warm_up()
        length = self.challenge.length
        self._checkpoints = sorted({max(1, round(length * (n / samples) ** 1.5)) for n in range(1, samples + 1)})
        at_start = self._measure(self.runs[0])
        self.samples = [Sample(0, [at_start] * len(self.runs), at_start)]
        self._taken: list[Measured] = []  # of the runs that have got to the next checkpoint
        self._pacer = Pacer()
        self.verdict: Verdict | None = None

    def _measure(self, run: Simulation[Any]) -> Measured:
        measured = measures.of_run(run) | self._known
        return {key: measured[key] for key in (*self.challenge.measured, *measures.FLAGS) if key in measured}

    @property
    def share_done(self) -> float:
        if self.verdict:
            return 1
        run, before = self.runs[len(self._taken)], self.samples[-1].at
        ahead = len(self._taken) * (self._checkpoints[0] - before) + max(0, progress_of(self.challenge, run) - before)
        return (before + ahead / len(self.runs)) / self.challenge.length

    def work(self, seconds: float) -> None:
        if not self.verdict:
            self._pacer.spend(seconds, self._advance)

    def finish(self, keep_going: Callable[[], bool] = lambda: True) -> Verdict | None:
        """Run to the verdict. Return None if `keep_going`, which is called about ten times a second, is false."""
        try:
            while not self.verdict and keep_going():
                self.work(SLICE_SECONDS)
        finally:
            restore_globals()
        return self.verdict

    def _advance(self, steps: int) -> bool:
        run = self.runs[len(self._taken)]
        checkpoint = deadline(self.challenge, self._checkpoints[0])
        if not (checkpoint.is_reached(run) or run.halt) and checkpoint.advance(run, steps):
            return True
        self._taken.append(self._measure(run))
        if len(self._taken) == len(self.runs):
            self.samples.append(Sample(self._checkpoints.pop(0), self._taken, measures.together(self._taken)))
            self._taken = []
            if all(deadline(self.challenge).is_reached(run) or run.halt for run in self.runs):
                halt = next(filter(None, (run.halt for run in self.runs)), "")
                self.verdict = verdict_on(self.challenge, self.samples[-1].together, halt)
        return not self.verdict


def judge(level: Level, solution: Solution) -> Verdict:
    if challenge_of(level).walk:
        return replay_by_hand(built(level, solution), solution)
    verdict = Referee(level, solution).finish()
    assert verdict
    return verdict


def judge_file(path: Path, chapters: Sequence[Chapter], cache: dict[tuple[Path, str], Verdict]) -> tuple[str, Verdict]:
    """Return a solution file's level and verdict. A file that cannot be replayed earns no stars, with the reason.

    Many students find the same answer, so verdicts are kept in `cache`.
    """
    if path.is_dir():
        return "", Verdict(0, "No solution was handed in.", {})
    name = path.stem
    try:
        solution = read_solution(path)
        name = solution.level or name
        try:
            file = named_level(name, chapters)
        except InputError as error:
            raise InputError(f"{error}: give the folder of your own levels with --chapter") from None
        name, key = portable_name(file), (file, solution.model_dump_json())
        if key not in cache:
            level = open_level(file).level
            check_could_be_played(level, solution)
            cache[key] = judge(level, solution)
        return name, cache[key]
    except InputError as error:
        return name, Verdict(0, f"It cannot be replayed: {str(error).removeprefix(f'{path}: ')}", {})
