"""Summarise a sweep's rows for each combination of settings.

A combination has a mean only if every one of its runs counts. Leaving out the bad runs would bias the mean.
"""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import scipy  # it loads each of its parts on first use

from ...errors import InputError
from ...sim.level import WorldLevel
from .plan import Case, Sweep
from .results import DIVERGED, OK, Measures, Row, parse_number

NO_ARRIVAL, GAVE_UP, NO_PROOF, NO_VALUE = "did not arrive", "gave up a trial", "found no proof", "had no value"
# A robot that gives up takes few steps and fills few slots. Only these measures mean the same without an arrival.
_NEED_NO_ARRIVAL = (
    *("reached", "cut_trials", "proved", "mean_return", "total_reward"),
    *("rows", "columns", "shortest", "greedy_value", "best_value", "value_error", "states", "actions", "seconds"),
)
# These add up over all trials. In a run to the proof they are its cost; in any other, a cut trial makes them too low.
_TOTALS = ("steps", "trials")


class Estimate(NamedTuple):
    mean: float
    margin: float  # half of the 95% confidence interval; NaN with fewer than two runs


class Outcome(NamedTuple):
    """The runs of one combination of settings, and their means."""

    values: tuple[str, ...]  # of the varied settings
    rows: list[Row]
    problems: Counter[str]  # why runs do not count, and how many
    estimates: dict[str, Estimate]  # for the measure and its companions; NaN if there are problems

    @property
    def failed(self) -> int:
        return sum(row["status"] != OK for row in self.rows)

    @property
    def why_no_mean(self) -> str:
        return ", ".join(f"{count:,} of {len(self.rows):,} {problem}" for problem, count in self.problems.items())

    def fields(self, sweep: Sweep, measure: str) -> dict[str, Any]:
        """Return the object that `sweep --json` prints for this combination."""
        mean, margin = self.estimates[measure]
        figures = {"mean": mean, "margin": margin}
        figures |= {name: each.mean for name, each in self.estimates.items() if name != measure}
        return (
            dict(zip(sweep.vary, self.values, strict=True))
            | {"runs": len(self.rows) - self.failed, "failed": self.failed, "measure": measure}
            | {name: None if math.isnan(figure) else figure for name, figure in figures.items()}
            | {"why_no_mean": self.why_no_mean or None}
        )


def choose_measure(sweep: Sweep, measures: Measures, asked: str | None) -> str:
    """Return the measure that was asked for, once checked, or else the default for the level."""
    if asked is None:
        if isinstance(sweep.level, WorldLevel):
            return "alive"
        if not sweep.level.is_plain:
            return "mean_return" if sweep.level.has_ends else "greedy_value"
        return "steps" if sweep.runs_to_proof else "last_trial_steps"
    known = [name for name in [*measures.names, "seconds"] if name not in sweep.vary]
    if asked not in known:
        raise InputError(f"--measure {asked}: use one of {', '.join(known)}")
    return asked


def shown_with(measure: str) -> list[str]:
    """Return the measure and those shown beside it. A mean over the living rises when the worst critters die."""
    return [measure, "reward_per_starter", "alive"] if measure == "mean_reward" else [measure]


def label_of(measure: str) -> str:
    return "mean_reward while alive" if measure == "mean_reward" else measure


def any_proved(rows: list[Row]) -> bool:
    return any(row.get("proved") == "True" for row in rows)


def outcomes(sweep: Sweep, found: list[tuple[Case, Row]], measure: str) -> list[Outcome]:
    """Group the rows by combination, decide which runs count, and estimate each mean."""
    groups: dict[tuple[str, ...], list[Row]] = {}
    for case, row in found:
        groups.setdefault(case[:-1], []).append(row)
    # If no run could prove anything, all ran for the same number of trials, and can be compared.
    needs_proof = sweep.runs_to_proof and measure in _TOTALS and any_proved([row for _, row in found])
    fixed_total = "trials" if sweep.steps is None else "steps"  # the same in every run
    needs_every_arrival = measure in _TOTALS and measure != fixed_total and not needs_proof
    needs_arrival = not isinstance(sweep.level, WorldLevel) and measure not in _NEED_NO_ARRIVAL
    if measure == "total_reward" and sweep.steps is None:  # in so many trials, giving up saves the cost of steps
        needs_every_arrival = not isinstance(sweep.level, WorldLevel) and sweep.level.has_ends
    if measure == "mean_return":  # earlier versions left the trials that were cut short out of this mean
        needs_every_arrival = bool({row.get("version") for _, row in found} - {None, sweep.version()})

    def problem_with(row: Row) -> str | None:
        if row["status"] != OK:
            return "diverged" if row["status"] == DIVERGED else "failed"
        if needs_arrival and row.get("reached") != "True":
            return NO_ARRIVAL
        if needs_proof and row.get("proved") != "True":
            return NO_PROOF
        if needs_every_arrival and _value(row, "cut_trials") > 0:
            return GAVE_UP
        return NO_VALUE if math.isnan(_value(row, measure)) else None

    summaries = []
    for values, rows in groups.items():
        problems = Counter(problem for row in rows if (problem := problem_with(row)))
        counted = [] if problems else rows
        estimates = {name: estimate([_value(row, name) for row in counted]) for name in shown_with(measure)}
        summaries.append(Outcome(values, rows, problems, estimates))
    return summaries


def _value(row: Row, measure: str) -> float:
    try:
        return parse_number(row.get(measure, ""))
    except ValueError:
        return math.nan


def estimate(samples: list[float]) -> Estimate:
    """Return the mean of the samples and the margin of its 95% confidence interval."""
    if len(samples) < 2:
        return Estimate(samples[0] if samples else math.nan, math.nan)
    t = scipy.special.stdtrit(len(samples) - 1, 0.975)  # Student's t, for a two-sided interval
    return Estimate(float(np.mean(samples)), float(t * np.std(samples, ddof=1) / math.sqrt(len(samples))))
