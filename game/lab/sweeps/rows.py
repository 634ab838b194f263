"""One run of a sweep as a row of text. Its measures are whatever numbers the run's summary has."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...sim.engine.state import Array
from ...sim.simulation import Summary
from ...sim.start import start
from ..runs import Finish, play_out
from .plan import Case, Sweep

CURVE_POINTS = 100
OK, DIVERGED, FAILED = "ok", "diverged", "failed"
Row = dict[str, str]
_NO_POINTS = "none"


class Measures(NamedTuple):
    """What the runs of a level can tell."""

    names: list[str]
    curve_columns: dict[str, str]  # for each measure that has a learning curve; the first is the usual one
    curve_axes: dict[str, str]  # what each of those goes by: trial or step

    @classmethod
    def of(cls, sweep: Sweep) -> "Measures":
        run = start(sweep.level)
        return cls(list(_figures(run.summary())), _curve_columns(run.CURVES), run.CURVES)

    def with_a_curve(self, measure: str) -> str:
        """That measure if it has a learning curve, or else the usual one."""
        return measure if measure in self.curve_columns else next(iter(self.curve_columns))


def run_case(sweep: Sweep, case: Case, keep_going: Callable[[], bool]) -> Row:
    chosen = dict(zip(sweep.keys, case, strict=True))
    try:
        run = start(*sweep.level_and_learner(chosen))
        run.threads = 1  # the other cores have runs of their own
        summary = play_out(run, Finish.after(run, sweep.trials, sweep.steps), keep_going)
        fields = _figures(summary) | {"status": OK, "note": run.halt}
        if run.halt:
            fields["status"] = DIVERGED if summary.get("diverged") else FAILED
        if sweep.curves:
            for measure, column in _curve_columns(run.CURVES).items():
                fields[column] = _curve_text(*run.learning_curve(measure))
    except (InputError, MemoryError) as error:
        fields = {"status": FAILED, "note": str(error) or "out of memory"}
    return {column: cell_text(value) for column, value in fields.items()}


def _figures(summary: Summary) -> dict[str, Any]:
    """One to a cell: a table is spread out as `table.key`, and a list is left out. `status` tells of divergence."""
    figures: dict[str, Any] = {}
    for name, value in summary.items():
        if isinstance(value, dict):
            figures |= {f"{name}.{key}": item for key, item in value.items()}
        elif not isinstance(value, list) and name != "diverged":
            figures[name] = value
    return figures


def cell_text(value: object) -> str:
    """Text stays text: a spreadsheet would run a cell that starts like a formula."""
    text = "" if value is None else " ".join(str(value).split())
    is_number = re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?", text)
    return "'" + text if text.startswith(("=", "+", "-", "@")) and not is_number else text


def number_in(cell: str) -> float:
    """True is 1, and an empty cell is NaN. Anything else that is no number raises ValueError."""
    return float({"True": "1", "False": "0", "": "nan"}.get(cell, cell))


def _curve_columns(measures: dict[str, str]) -> dict[str, str]:
    usual, *others = measures
    return {usual: "curve"} | {measure: f"curve_{measure}" for measure in others}


def _curve_text(times: Array, values: Array) -> str:
    if not len(times):
        return _NO_POINTS
    points = min(CURVE_POINTS, len(times))
    sizes = np.full(points, len(times) // points)
    sizes[: len(times) % points] += 1
    mean_times, mean_values = (np.add.reduceat(each, sizes.cumsum() - sizes) / sizes for each in (times, values))
    return " ".join(map("{:.12g}:{:.5g}".format, mean_times.tolist(), mean_values.tolist()))


def curve_in(cell: str) -> Array:
    """A row of times and a row of values. Anything that is no curve raises ValueError."""
    points = [] if cell == _NO_POINTS else [point.split(":") for point in cell.split(" ")]
    return np.array(points, float).reshape(len(points), 2).T
