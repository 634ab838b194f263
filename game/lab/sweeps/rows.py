"""One run of a sweep as a row of text, and those rows as CSV."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable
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
    """The names of the numbers and learning curves that a level's runs report."""

    names: list[str]
    curve_columns: dict[str, str]  # for each measure that has a learning curve; the first is the usual one
    curve_axes: dict[str, str]  # each curve's horizontal axis: trial or step

    @classmethod
    def of(cls, sweep: Sweep) -> "Measures":
        run = start(sweep.level)
        return cls(list(_figures(run.summary())), _curve_columns(run.CURVES), run.CURVES)

    def with_a_curve(self, measure: str) -> str:
        """Return `measure` if it has a learning curve, or else the usual measure that has one."""
        return measure if measure in self.curve_columns else next(iter(self.curve_columns))


def run_case(sweep: Sweep, case: Case, keep_going: Callable[[], bool]) -> Row:
    """Do one run, and return its cells. A run that fails gives a row that says why."""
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
    """Flatten a summary: a table becomes `table.key` cells. Lists are left out, and `status` replaces `diverged`."""
    figures: dict[str, Any] = {}
    for name, value in summary.items():
        if isinstance(value, dict):
            figures |= {f"{name}.{key}": item for key, item in value.items()}
        elif not isinstance(value, list) and name != "diverged":
            figures[name] = value
    return figures


def cell_text(value: object) -> str:
    """Return a value as a cell on one line, escaped so that a spreadsheet never runs it as a formula."""
    text = "" if value is None else " ".join(str(value).split())
    is_number = re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?", text)
    return "'" + text if text.startswith(("=", "+", "-", "@")) and not is_number else text


def number_in(cell: str) -> float:
    """Parse a cell as a number, or raise ValueError. True is 1, False is 0, and an empty cell is NaN."""
    return float({"True": "1", "False": "0", "": "nan"}.get(cell, cell))


def _curve_columns(measures: dict[str, str]) -> dict[str, str]:
    usual, *others = measures
    return {usual: "curve"} | {measure: f"curve_{measure}" for measure in others}


def _curve_text(times: Array, values: Array) -> str:
    """Write a learning curve as `time:value` points. A long curve is averaged in equal parts."""
    parts = np.array_split(np.column_stack([times, values]), CURVE_POINTS)
    return " ".join("{:.12g}:{:.5g}".format(*part.mean(axis=0)) for part in parts if len(part)) or _NO_POINTS


def curve_in(cell: str) -> Array:
    """Parse a cell as a learning curve, a row of times above a row of values, or raise ValueError."""
    points = [] if cell == _NO_POINTS else [point.split(":") for point in cell.split(" ")]
    return np.array(points, float).reshape(len(points), 2).T


_ALWAYS_THERE = {"seed", "status", "setup"}
_LOWER_CASE = {"status", "setup", "version", "case"}
_LINES_BEFORE_HEADER = 100
# What spreadsheets in several languages, and R, write for these.
_WORDS = {
    **dict.fromkeys(("true", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "истина"), "True"),
    **dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar", "ложь"), "False"),
    **dict.fromkeys(("na", "n/a", "#n/a", "nan", "null"), ""),
}


class Table(NamedTuple):
    columns: list[str]
    rows: list[Row]
    has_other_text: bool  # such as a title, or cells with no heading of their own


def read_table(text: str, known_columns: Iterable[str]) -> Table:
    """Parse a sweep's CSV, which a spreadsheet or pandas may have saved again.

    The known columns get back the sweep's own spelling. Any others are the user's, and stay as they are.
    """
    lines, known = text.split("\n"), set(known_columns)
    for top, delimiter in itertools.product(range(min(len(lines), _LINES_BEFORE_HEADER)), ",;\t|"):
        if {_plain_heading(name) for name in lines[top].split(delimiter)} >= _ALWAYS_THERE:
            break
    else:
        raise InputError("it is not a sweep's CSV")
    try:
        header, *records = csv.reader(io.StringIO("\n".join(lines[top:])), delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(f"it cannot be read as a CSV ({error})") from None
    if records and not text.endswith("\n") and len(records[-1]) < len(header):
        records.pop()  # the sweep was killed while writing it

    names = [_plain_heading(name) if _plain_heading(name) in known else name.strip() for name in header]
    places = {name: names.index(name) for name in names if not re.fullmatch(r"(Unnamed: [\d.]+)?", name)}
    cells = [{place: cell.strip() for place, cell in enumerate(record) if cell.strip()} for record in records]
    rows = [{name: each.get(place, "") for name, place in places.items()} for each in cells]
    # Before the first heading, there are only the row numbers that pandas adds.
    unnamed = set().union(*cells) - {*places.values(), *range(min(places.values()))}
    has_title = any(line.strip(f"{delimiter} ") for line in lines[:top])

    # Seconds always have a fraction, so they show which mark this file uses for it.
    decimal_mark = "," if any(re.fullmatch(r"\d*,[\deE+-]+", row.get("seconds", "")) for row in rows) else "."
    for row, name in itertools.product(rows, known & places.keys()):
        row[name] = row[name].lower() if name in _LOWER_CASE else _plain_cell(row[name], decimal_mark)
    return Table(list(places), [row for row in rows if any(row.values())], has_title or bool(unnamed))


def _plain_heading(name: str) -> str:
    return name.strip(' "').lower().replace(" ", "_")


def _plain_cell(cell: str, decimal_mark: str) -> str:
    if cell.lower() in _WORDS:
        return _WORDS[cell.lower()]
    thousands_marks = "[. ']" if decimal_mark == "," else "[, ']"
    grouped = rf"[1-9]\d{{0,2}}({thousands_marks}\d{{3}})+"
    if re.fullmatch(rf"[-−]?({grouped}|\d*)([{decimal_mark}]\d+)?([eE][-+]?\d+)?", cell):
        return re.sub(thousands_marks, "", cell).replace(decimal_mark, ".").replace("−", "-")
    return cell


def csv_text(columns: list[str], rows: Iterable[Row], with_header: bool) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n", extrasaction="ignore")
    if with_header:
        writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
