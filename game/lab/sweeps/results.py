"""A sweep's runs as rows of text, and their CSV file. Rows are added as they finish, and a rerun continues them."""

import csv
import io
import itertools
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout

from ...errors import InputError
from ...levels.files import atomic_write, new_file, prefix_errors, to_text, write_text
from ...levels.validation import with_settings
from ...sim.engine.state import Array
from ...sim.level import MazeLevel
from ...sim.simulation import Summary
from ...sim.start import start
from ..runs import Finish, play_out
from .plan import Case, Sweep, short_hash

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
        return cls(list(_flatten(run.summary())), _curve_columns(sweep.curves_of(run)), run.CURVES)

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
        fields = _flatten(summary) | {"status": OK, "note": run.halt}
        if run.halt:
            fields["status"] = DIVERGED if summary.get("diverged") else FAILED
        if sweep.curves:
            for measure, column in _curve_columns(sweep.curves_of(run)).items():
                fields[column] = _curve_text(*run.learning_curve(measure))
    except (InputError, MemoryError) as error:
        fields = {"status": FAILED, "note": str(error) or "out of memory"}
    return {column: cell_text(value) for column, value in fields.items()}


def _flatten(summary: Summary) -> dict[str, Any]:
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


def parse_number(cell: str) -> float:
    """Parse a cell as a number, or raise ValueError. True is 1, False is 0, and an empty cell is NaN."""
    return float({"True": "1", "False": "0", "": "nan"}.get(cell, cell))


def _curve_columns(measures: dict[str, str]) -> dict[str, str]:
    usual, *others = measures
    return {usual: "curve"} | {measure: f"curve_{measure}" for measure in others}


def _curve_text(times: Array, values: Array) -> str:
    """Write a learning curve as `time:value` points. A long curve is averaged in equal parts."""
    parts = np.array_split(np.column_stack([times, values]), CURVE_POINTS)
    return " ".join("{:.12g}:{:.5g}".format(*part.mean(axis=0)) for part in parts if len(part)) or _NO_POINTS


def parse_curve(cell: str) -> Array:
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


def _read_csv(text: str, known: set[str]) -> tuple[list[str], list[Row], bool]:
    """Parse a sweep's CSV, which a spreadsheet or pandas may have saved again.

    Return its columns, its rows, and whether it has other text, such as a title or cells with no heading.
    The known columns get back the sweep's own spelling. Any others are the user's, and stay as they are.
    """
    lines = text.split("\n")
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
    return list(places), [row for row in rows if any(row.values())], has_title or bool(unnamed)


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


# `case` ends every row, so a row that has the whole of it was written to its end.
_LAST_COLUMNS = ("setup", "version", "case")


class ResultsFile:
    """The rows of a sweep. With no `path`, they are kept only in memory."""

    def __init__(self, path: Path | None, sweep: Sweep, measures: Measures) -> None:
        self.path, self.sweep, self.measures, self.version = path, sweep, measures, sweep.version()
        self.setup = sweep.setup()
        self.cases = {sweep.case_id(case): case for case in sweep.cases()}
        self.rows: dict[str, Row] = {}  # by case id. The file may hold more cases than this sweep asks for.
        self.has_other_text = False  # the file holds something that rewriting it would drop
        self.has_old_rows = False  # from another version of the code

        curves = measures.curve_columns.values() if sweep.curves else ()
        self.columns = _in_order([*sweep.keys, *measures.names, "digest", "seconds", "status", "note", *curves])

    def read(self, level_may_differ: bool = False) -> None:
        """Load the file's rows, or raise an InputError if they belong to another experiment.

        `level_may_differ` accepts another version's rows whatever their setup, since its levels may have differed.
        """
        if not (self.path and self.path.exists() and (text := to_text(self.path.read_bytes())).strip()):
            return
        columns, rows, has_other_text = _read_csv(text, set(self.columns))
        is_format_1 = not {"version", "case"} & set(columns)
        runs = [row for row in rows if re.fullmatch("s[0-9a-f]{10}", row["setup"])]
        self.has_old_rows = any(row.get("version") != self.version for row in runs)
        if is_format_1 and _varied_in_format_1(columns, self.sweep) == set(self.sweep.vary):
            runs = [_from_format_1(row, self.sweep) for row in runs]
        setups = {row["setup"] for row in runs}
        if setups - {self.setup} and not (level_may_differ and self.has_old_rows and len(setups) == 1):
            raise InputError("it holds the results of another level, length, learner or set of varied settings")
        # Where a run was tried again, the later row counts.
        whole = [row for row in runs if re.fullmatch("c[0-9a-f]{16}", row.get("case", ""))]
        self.rows = {row["case"]: row for row in whole}
        self.has_other_text = has_other_text or len(whole) < len(rows)
        self.columns = _in_order(self.columns + columns)

    def drop_old_rows(self) -> None:
        self.rows = {name: row for name, row in self.rows.items() if row.get("version") == self.version}

    def keep_a_copy(self) -> Path:
        """Copy the file to an unused name beside it, and return that name."""
        assert self.path is not None
        with new_file(self.path.parent, f"{self.path.stem}-old", self.path.suffix) as copy, atomic_write(copy) as draft:
            shutil.copyfile(self.path, draft)
        return copy

    def missing(self) -> list[Case]:
        """Return the cases still to run. A failed run is tried again, but a run that diverged would do so again."""
        return [case for name, case in self.cases.items() if not self._is_finished(self.rows.get(name))]

    def found(self) -> list[tuple[Case, Row]]:
        """Return each of this sweep's cases that has a row, with that row, in order."""
        return [(case, self.rows[name]) for name, case in self.cases.items() if name in self.rows]

    def has_curves(self, measures: list[str]) -> bool:
        columns = [self.measures.curve_columns[measure] for measure in measures]
        return all(_can_read(row, columns, parse_curve) for _, row in self.found() if row["status"] == OK)

    @contextmanager
    def adding(self) -> Iterator[None]:
        """Get the file ready for more rows, and put it in order afterwards."""
        self._rewrite()
        try:
            yield
        finally:
            self._rewrite()

    def add(self, case: Case, fields: Row) -> None:
        name = self.sweep.case_id(case)
        # A run that is done again keeps what the user wrote beside it.
        row = self.rows.get(name, {}) | dict.fromkeys(self.measures.names, "") | fields | self._settings_cells(case)
        self.rows[name] = row | {"setup": self.setup, "version": self.version, "case": name}
        if self.path:
            with prefix_errors(self.path), self.path.open("a", encoding="utf-8", newline="") as file:
                file.write(csv_text(self.columns, [self.rows[name]], with_header=False))

    def _rewrite(self) -> None:
        """Write the whole file in the order of the cases, so that it does not depend on which run finished first."""
        if self.path:
            others = [row for name, row in self.rows.items() if name not in self.cases]
            ours = [row | self._settings_cells(case) for case, row in self.found()]
            text = csv_text(self.columns, others + ours, with_header=True)
            # Excel needs a byte order mark to read UTF-8. Plain ASCII gets none, since it would confuse scripts.
            write_text(self.path, text if text.isascii() else "\ufeff" + text)

    def _settings_cells(self, case: Case) -> Row:
        return {key: cell_text(value) for key, value in zip(self.sweep.keys, case, strict=True)}

    def _is_finished(self, row: Row | None) -> bool:
        """Return whether the row's run ended, and every cell that the sweep needs can still be read."""
        if row is None or row["status"] not in (OK, DIVERGED):
            return False
        numbers = [name for name in [*self.measures.names, "seconds"] if name not in self.sweep.vary]
        curves = self.measures.curve_columns.values() if self.sweep.curves else ()
        return _can_read(row, numbers, parse_number) and _can_read(row, curves, parse_curve)


def _in_order(columns: list[str]) -> list[str]:
    return [*(name for name in dict.fromkeys(columns) if name not in _LAST_COLUMNS), *_LAST_COLUMNS]


def _can_read(row: Row, columns: Iterable[str], read: Callable[[str], object]) -> bool:
    try:
        for column in columns:
            read(row[column])
    except (KeyError, ValueError):
        return False
    return True


def _varied_in_format_1(columns: list[str], sweep: Sweep) -> set[str]:
    """Return the varied keys of a CSV from Critter Lab 0.1, whose `setup` hash left them out."""
    settings = type(sweep.level.settings).model_fields.keys() - {"seed"}
    keys = {column for column in columns if column.split(".")[0] in settings}
    # Every run also reports these three. One that was varied stands at the front.
    return keys - {"rows", "columns", "capacity"} | set(itertools.takewhile(keys.__contains__, columns))


def _from_format_1(row: Row, sweep: Sweep) -> Row:
    """Add the columns that Critter Lab 0.1 did not write."""
    case = tuple(row[key] or "none" for key in sweep.keys)  # pandas empties a cell that says None
    row = row | {"version": "0.1", "case": sweep.case_id(case)}
    if row["setup"] == short_hash("s", sweep.shared_inputs()):
        row["setup"] = sweep.setup()
    try:
        level = with_settings(sweep.level, dict(zip(sweep.keys, case, strict=True)))
        if isinstance(level, MazeLevel):
            row.pop("curve", None)  # it showed a cut trial as a short one
            # A trial exactly as long as the limit may have arrived on its last step, but the row does not say.
            if row["last_trial_steps"]:
                row["reached"] = str(
                    parse_number(row["last_trial_steps"]) < level.step_limit or row["proved"] == "True"
                )
        elif row["mean_reward"]:
            earned = parse_number(row["mean_reward"]) * parse_number(row["critter_steps"])
            row["reward_per_starter"] = str(earned / (parse_number(row["started"]) * parse_number(row["steps"])))
    except (InputError, KeyError, ValueError):
        row["status"] = FAILED
    return row


@contextmanager
def lock_file(path: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Lock a CSV. Sweeps on one file take turns, and each continues from the rows of the one before."""
    real_path = path.resolve()
    lock_path = real_path.with_name(f".{real_path.name[:200]}.lock")
    lock = FileLock(lock_path)
    with prefix_errors(f"cannot write {path}"):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            say(f"Waiting for another sweep that is writing {path}.")
            lock.acquire()
    try:
        yield
    finally:
        with suppress(OSError):  # Windows refuses, and filelock removes it there
            lock_path.unlink()
        lock.release()
