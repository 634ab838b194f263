"""The same level under many seeds, a little in each frame. One run is noise, and their mean is not."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...render.maze.graph import MOST_POINTS, Curve, Measure
from ...render.toolkit.charts import Series
from ...render.toolkit.theme import Colour
from ...sim.engine.state import Array
from ...sim.level import MazeLevel
from ...sim.maze.run import MazeRun
from ...sim.maze.scoreboard import CUT
from . import exact

SEEDS = 30
LENGTHS = (50, 100, 200, 500, 1000)  # in trials. Up to the last, a run's history has every trial by itself


def length_for(trials: int) -> int:
    """Enough trials to cover a run that has had so many."""
    return next((length for length in LENGTHS if length >= trials), LENGTHS[-1])


def margin(samples: Array) -> Array:
    """Half the width of the 95% interval for the mean of the rows, by Student's t."""
    from scipy import special  # slow to load

    count = len(samples)
    return special.stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(count)


class SeedStudy:
    """Each level is run from its start with seeds 0, 1, 2 and so on. A seed counts once every level has had it."""

    def __init__(self, levels: Sequence[MazeLevel], trials: int) -> None:
        self.levels, self.trials = levels, trials
        self.problem: str | None = None
        self._results: list[Array] = []  # (channels, trials) for each seed and level in turn
        self._run: MazeRun | None = None

    @property
    def seeds(self) -> int:
        return len(self._results) // len(self.levels)

    @property
    def is_done(self) -> bool:
        return self.seeds == SEEDS or self.problem is not None

    @property
    def waiting_runs(self) -> list[MazeRun]:
        """Those that cannot go on until they are solved."""
        return [self._run] if self._run and exact.is_waiting(self._run) else []

    def advance(self, steps: int) -> bool:
        """False once there is nothing more to do for now."""
        if self._run is None:
            level = self.levels[len(self._results) % len(self.levels)]
            self._run = MazeRun(replace(level, settings=level.settings.model_copy(update={"seed": self.seeds})))
        run = self._run
        if exact.is_waiting(run):
            return False
        run.advance(min(steps, exact.next_wait(run) - run.steps), last_trial=self.trials)
        if run.trials == self.trials:
            history = run.state.scoreboard.history
            self._results.append(np.array([history.series(channel) for channel in range(3)]))
            self._run = None
        elif not exact.is_waiting(run):
            self.problem = run.halt
        return not self.is_done

    def results(self, side: int, channel: int) -> Array:
        """(seeds, trials)"""
        own = self._results[side : self.seeds * len(self.levels) : len(self.levels)]
        return np.array([result[channel] for result in own]).reshape(-1, self.trials)

    def curve(self, side: int, measure: Measure, name: str, colour: Colour) -> Curve:
        """The mean and its interval. A point that has a cut trial in it, under any seed, is marked as cut."""
        if self.seeds < 2:
            nothing = np.zeros(0)
            return Curve(Series(name, colour, nothing, nothing), nothing, nothing)
        group = max(1, self.trials // MOST_POINTS)
        samples = self.results(side, measure.value).reshape(self.seeds, -1, group).mean(axis=2)
        is_cut = self.results(side, CUT).reshape(self.seeds, -1, group).any(axis=(0, 2))
        trials, mean, half = np.arange(group, self.trials + 1, group), samples.mean(axis=0), margin(samples)
        # One wild seed can stretch the interval past anything that happened, such as to below 0 steps.
        low, high = np.clip([mean - half, mean + half], samples.min(axis=0), samples.max(axis=0))
        line = Series(name, colour, trials, np.where(is_cut, np.nan, mean), (low, high))
        return Curve(line, trials[is_cut], mean[is_cut])
