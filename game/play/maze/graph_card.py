"""The graph of a grid or a task: steps or returns, of one run or of many seeds, and who is winning a race."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
from pygame import FRect

from ...lab.runs import Pacer
from ...render.maze.graph import MOST_POINTS, Curve, Graph, Measure, curve_of
from ...render.maze.overlays import GRAPH
from ...render.toolkit.actions import Call
from ...render.toolkit.bars import SIDE_COLOURS
from ...render.toolkit.charts import Series
from ...render.toolkit.layout import Draw, Panel
from ...render.toolkit.pen import Pen
from ...render.toolkit.theme import Colour
from ...render.toolkit.widgets import Button, amount
from ...sim.engine.state import Array
from ...sim.level import MazeLevel
from ...sim.maze.run import MazeRun
from ...sim.maze.scoreboard import CUT, LENGTH
from ...sim.maze.trial_run import AnyTrialRun
from ...sim.start import start
from ..common.worker import Worker
from .trial_session import TrialSession, is_solved, is_waiting, next_wait

SEEDS = 30
RECENT, FEWEST = 100, 3  # a race is judged on at most, and at least, this many trials
LENGTHS = (50, 100, 200, 500, 1000)  # in trials. Up to the last, a run's history has every trial by itself


def margin(samples: Array) -> Array:
    """Return half the width of the 95% interval for the mean of the rows, by Student's t."""
    from scipy import special  # slow to load

    count = len(samples)
    return special.stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(count)


class SeedStudy:
    """Runs each level with seeds 0, 1, 2 and so on, a little in each frame. A seed counts once all have had it."""

    def __init__(self, levels: Sequence[Any], trials: int) -> None:
        self.levels, self.trials = levels, trials
        self.problem: str | None = None
        self._results: list[Array] = []  # (channels, trials) for each seed and level in turn
        self.run: AnyTrialRun | None = None

    @property
    def seeds(self) -> int:
        return len(self._results) // len(self.levels)

    @property
    def is_done(self) -> bool:
        return self.seeds == SEEDS or self.problem is not None

    def advance(self, steps: int) -> bool:
        """Take up to `steps` steps. Return False once there is nothing more to do for now."""
        if self.run is None:
            level = self.levels[len(self._results) % len(self.levels)]
            self.run = cast(
                AnyTrialRun, start(replace(level, settings=level.settings.model_copy(update={"seed": self.seeds})))
            )
        run = self.run
        if is_waiting(run):
            return False
        run.advance(min(steps, next_wait(run) - run.steps), last_trial=self.trials)
        if run.trials == self.trials:
            history = run.state.scoreboard.history
            self._results.append(np.array([history.series(channel) for channel in range(3)]))
            self.run = None
        elif not is_waiting(run):
            self.problem = run.halt
        return not self.is_done

    def results(self, side: int, channel: int) -> Array:
        """Return one measure of one side, as an array of (seeds, trials)."""
        own = self._results[side : self.seeds * len(self.levels) : len(self.levels)]
        return np.array([result[channel] for result in own]).reshape(-1, self.trials)

    def curve(self, side: int, measure: Measure, name: str, colour: Colour) -> Curve:
        """Make the curve of the mean and its interval. A point is marked if any of its trials was cut short."""
        if self.seeds < 2:
            nothing = np.zeros(0)
            return Curve(Series(name, colour, nothing, nothing), nothing, nothing)
        group = max(1, self.trials // MOST_POINTS)
        samples = self.results(side, measure.value).reshape(self.seeds, -1, group).mean(axis=2)
        is_cut = self.results(side, CUT).reshape(self.seeds, -1, group).any(axis=(0, 2))
        trials, mean, half = np.arange(group, self.trials + 1, group), samples.mean(axis=0), margin(samples)
        # One wild seed can stretch the interval past anything that happened, such as to below 0 steps.
        low, high = np.clip([mean - half, mean + half], samples.min(axis=0), samples.max(axis=0))
        line = Series(name, colour, trials, np.where(is_cut & (measure is Measure.STEPS), np.nan, mean), (low, high))
        return Curve(line, trials[is_cut], mean[is_cut])


def result_of_runs(runs: Sequence[AnyTrialRun], names: list[str], measure: Measure) -> str:
    """Say who is winning: by the first proof of the shortest path if both can prove, or else by recent trials."""
    proofs = sorted((int(run.proof.step), side) for side, run in enumerate(runs) if run.proved)
    if proofs and all(run.proved or not run.why_no_proof() for run in runs):
        (step, side), *later = proofs
        if later and later[0][0] == step:
            return f"A tie: both proved the shortest path by step {step:,}."
        other = f"{names[1 - side]} took until step {later[0][0]:,}" if later else "the other has not yet"
        return f"Winner: {names[side]}. It proved the shortest path by step {step:,}; {other}."
    count = min(RECENT, *(run.trials for run in runs))
    if count < FEWEST:
        return f"No result yet: each side needs {FEWEST} trials."
    means, cuts = zip(*(_latest(run, measure, count) for run in runs), strict=True)
    return _sentence(names, means, measure, f"in recent trials of this one run{_if_cut(any(cuts))}", is_clear=True)


def _latest(run: AnyTrialRun, measure: Measure, count: int) -> tuple[float, bool]:
    """Return the mean of about the last `count` trials, and whether any was cut short.

    The trial under way counts once it is longer than those were, or a robot that is stuck would keep its old lead.
    """
    history = run.state.scoreboard.history
    edges = history.edges()
    first = int(np.searchsorted(edges, run.trials - count, "right")) - 1
    total, trials = history.series(measure.value)[first:].sum(), run.trials - edges[first]
    if run.score.length > history.series(LENGTH)[first:].sum() / trials:
        total += run.score.length if measure is Measure.STEPS else run.score.earned
        trials += 1
    return float(total / trials), bool(history.series(CUT)[first:].any())


def result_of_seeds(study: SeedStudy, names: list[str], measure: Measure) -> str:
    """Say who is winning over all trials, so that learning sooner counts. Runs with the same seed are paired."""
    if study.seeds < FEWEST:
        return "No result yet."
    ours, theirs = (study.results(side, measure.value).mean(axis=1) for side in (0, 1))
    is_clear = bool(abs((ours - theirs).mean()) > margin(ours - theirs))
    has_cuts = any(study.results(side, CUT).any() for side in (0, 1))
    over = f"over {study.trials:,} trials and {study.seeds} seeds{_if_cut(has_cuts)}"
    return _sentence(names, (ours.mean(), theirs.mean()), measure, over, is_clear)


def _if_cut(has_cuts: bool) -> str:
    return ", some cut short" if has_cuts else ""


def _sentence(names: list[str], means: Sequence[float], measure: Measure, over: str, is_clear: bool) -> str:
    side = int(np.argmin(means) if measure is Measure.STEPS else np.argmax(means))
    best, other = amount(means[side]), amount(means[1 - side])
    verdict = f"Ahead: {names[side]}" if is_clear and best != other else "Too close to call"
    figures = f"{best} steps a trial" if measure is Measure.STEPS else f"a mean return of {best}"
    return f"{verdict}, with {figures} against {other}, {over}."


def best_possible(run: AnyTrialRun, measure: Measure) -> float | None:
    """Return the best that a trial can do. It is None under discounting, since the graph's returns have none."""
    if not is_solved(run):
        return None
    if measure is Measure.STEPS:
        return run.answers.shortest or None if isinstance(run, MazeRun) else None
    return run.answers.best_value if run.level.has_model and run.now.settings.discount_rate == 1 else None


class GraphCard:
    """The graph's panel: which measure it shows, and the study of many seeds."""

    def __init__(self, session: TrialSession[AnyTrialRun], worker: Worker) -> None:
        self.session, self.worker = session, worker
        self.study: SeedStudy | None = None
        self.shows_seeds = False
        self.chosen: Measure | None = None
        self._pacer = Pacer()

    @property
    def measure(self) -> Measure:
        """The player's choice. Or else the return, unless it is minus the steps or the same for every arrival."""
        level = self.session.run.now
        only_the_goal_pays = (
            isinstance(level, MazeLevel) and level.settings.step_reward == 0 and level.has_ends and not level.kinds
        )
        return self.chosen or (Measure.STEPS if level.is_plain or only_the_goal_pays else Measure.RETURN)

    @property
    def is_simple(self) -> bool:
        """Whether there is only one line to show: that of a robot which counts steps in a plain maze."""
        run = self.session.run
        return run.learner.COUNTS_STEPS and run.now.is_plain and not self.session.rival

    @property
    def has_seeds(self) -> bool:
        """Whether many seeds are offered. A user's own learner may print, or use the global random generator."""
        return not (self.is_simple or self.session.run.own_learner)

    def panel(self, names: list[str]) -> Panel:
        study = self.study and (self.study, self.study.seeds, self.study.problem)
        look = self.measure, study, [is_solved(run) for run in self.session.runs]
        height = 150 if self.is_simple else 230 if self.session.rival else 180
        return Panel(GRAPH, height, 1.2, Draw(self._draw, names), look, True, Button("Graph", GRAPH))

    def toggle_seeds(self) -> None:
        self.shows_seeds = not self.shows_seeds
        self.worker.do("Getting the seeds ready", lambda: margin(np.eye(2)))  # which loads SciPy

    def update(self, budget: float) -> float:
        """Work on the seeds for some of a frame's time, and return the time that is left."""
        runs = self.session.runs
        if not (self.shows_seeds and self.has_seeds):
            self.study = None
            return budget
        study, levels = self.study, [run.level for run in runs]
        trials = next((length for length in LENGTHS if all(run.trials <= length for run in runs)), LENGTHS[-1])
        # While the run goes on, a study is finished before a longer one takes its place.
        if study is None or study.levels != levels or (study.is_done and study.trials < trials):
            study = self.study = SeedStudy(levels, trials)
        if study.is_done:
            return budget
        self._pacer.spend(budget / 2, study.advance)
        return budget / 2

    def _draw(self, pen: Pen, rect: FRect, names: list[str]) -> None:
        runs, study, result = self.session.runs, self.study, ""
        if self.session.rival:
            by = Measure.RETURN if runs[0].now.has_other_ends else self.measure
            result = result_of_seeds(study, names, by) if study else result_of_runs(runs, names, by)
        seeds = "" if not study else f"{study.seeds}" if study.is_done else f"{study.seeds} of {SEEDS}"
        curves = [self._curve(side, name) for side, name in enumerate(names)]
        problem = study.problem if study else None
        shared = self.session.shared_trials if self.session.rival and not study else 0
        Graph(runs, self.measure, curves, seeds, problem, shared).draw(pen, rect, self._buttons(), result)

    def _curve(self, side: int, name: str) -> Curve:
        run, measure, study, colour = self.session.runs[side], self.measure, self.study, SIDE_COLOURS[side]
        curve = study.curve(side, measure, name, colour) if study else curve_of(run, measure, name, colour)
        return curve._replace(best=best_possible(run, measure))

    def _buttons(self) -> list[Button]:
        if self.is_simple:
            return []
        row = [Button(each.name.title(), Call(setattr, self, "chosen", each), each is self.measure) for each in Measure]
        if self.has_seeds:
            tip = f"One run is noise. Show the mean of {SEEDS} runs from the start, with the present settings."
            row.append(Button("Many seeds", Call(self.toggle_seeds), self.study is not None, tip))
        return row
