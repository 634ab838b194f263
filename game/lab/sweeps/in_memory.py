"""Sweeps for the Python API, whose learners may be classes and whose results are objects in place of files."""

import io
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...levels.opened import Opened
from ...levels.validation import fold_key
from ..own_code.learners import OwnLearner, is_users
from . import plots
from .outcomes import Outcome, choose_measure, outcomes
from .plan import Case, Sweep, check_settings
from .results import Measures, Row, run_case
from .workers import local_workers, run_cases


@dataclass(frozen=True)
class SweepResult:
    """The rows and means of a finished sweep."""

    measure: str
    rows: list[dict[str, Any]]  # one for each run, with the columns of the command's CSV
    means: list[dict[str, Any]]  # one for each combination, with the fields of `sweep --json`
    _title: str
    _sweep: Sweep
    _outcomes: list[Outcome]
    _measures: Measures

    def plot(self, curves: bool = False) -> Any:
        """Return a matplotlib figure of the means, or of the learning curves."""
        if not curves:
            return plots.outcome_figure(self._title, self._sweep, self._outcomes, self.measure)
        measure = self._measures.with_a_curve(self.measure)
        return plots.curve_figure(self._title, self._sweep, self._outcomes, measure, self._measures)

    def _repr_png_(self) -> bytes:
        """Return the learning curves as a PNG, which a notebook displays."""
        picture = io.BytesIO()
        self.plot(curves=True).savefig(picture, format="png", dpi=90)
        return picture.getvalue()

    def __repr__(self) -> str:
        return "\n".join(map(str, self.means))


def run_sweep(
    opened: Opened,
    vary: Mapping[str, Iterable[Any]],
    seeds: int,
    trials: int | None,
    steps: int | None,
    measure: str | None,
    own_learner: OwnLearner | None,
    fixed: Mapping[str, Any],
) -> SweepResult:
    """Run a sweep on this machine, and return its results."""
    if seeds < 1 or (trials is not None and steps is not None):
        raise InputError("a sweep needs at least one seed, and either trials or steps, not both")
    texts, varied = _as_text(vary)
    sweep = Sweep(opened.level, texts, seeds, trials, steps, own_learner, True, varied, measure)
    check_settings(sweep, fixed)
    measures = Measures.of(sweep)
    measure = choose_measure(sweep, measures, measure)
    found = _run(sweep)
    summaries = outcomes(sweep, found, measure)
    rows = [dict(zip(sweep.keys, case, strict=True)) | row for case, row in found]
    hidden = measures.curve_columns.values()
    typed = [{column: _typed(column, cell) for column, cell in row.items() if column not in hidden} for row in rows]
    means = [each.fields(sweep, measure) for each in summaries]
    means = [mean | {key: _typed(key, mean[key]) for key in texts} for mean in means]
    return SweepResult(measure, typed, means, opened.title, sweep, summaries, measures)


def _as_text(vary: Mapping[str, Iterable[Any]]) -> tuple[dict[str, list[str]], dict[str, OwnLearner]]:
    """Return the values as the command line would give them, and the user's learners among them."""
    texts: dict[str, list[str]] = {}
    varied: dict[str, OwnLearner] = {}
    for key, values in vary.items():
        listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
        if not listed:
            raise InputError(f"vary needs a list of values for {key}, not {values!r}")
        names = []
        for value in listed:
            if fold_key(key) == "learner" and is_users(value):
                learner = OwnLearner.of(value)
                if varied.setdefault(learner.path, learner) != learner:
                    raise InputError(f"two of the learners are called {learner.path}: rename one")
                value = learner.path
            names.append(str(value))
        texts[fold_key(key)] = list(dict.fromkeys(names))
    return texts, varied


def _run(sweep: Sweep) -> list[tuple[Case, Row]]:
    cases = sweep.cases()
    if sweep.has_own_learner:  # another process could not see a notebook's class
        return [(case, run_case(sweep, case, lambda: True)) for case in cases]
    with local_workers(sweep) as workers:
        rows = dict(run_cases(sweep, cases, workers))
    return [(case, rows[case]) for case in cases]


def _typed(column: str, cell: str) -> Any:
    """Convert a cell's text to None, a bool or a number where it spells one. A digest stays text."""
    if cell in ("", "True", "False"):
        return {"": None, "True": True, "False": False}[cell]
    for kind in () if column == "digest" else (int, float):
        with suppress(ValueError):
            return kind(cell)
    return cell
