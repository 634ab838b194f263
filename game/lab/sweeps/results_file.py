"""A sweep's rows, and their CSV file. Rows are added as they finish, and a rerun continues from them."""

import itertools
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ...errors import InputError
from ...levels.files import blaming, new_file, replacing, to_text, write_text
from ...levels.validation import with_settings
from ...sim.level import MazeLevel
from .plan import Case, Sweep, short_hash
from .rows import DIVERGED, FAILED, OK, Measures, Row, Table, cell_text, csv_text, curve_in, number_in, read_table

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
        self.columns: list[str] = []
        self._add_columns([*sweep.keys, *measures.names, "digest", "seconds", "status", "note", *curves])

    def read(self, level_may_differ: bool = False) -> None:
        """Load the file's rows, or raise an InputError if they belong to another experiment.

        `level_may_differ` accepts another version's rows whatever their setup, since its levels may have differed.
        """
        if not (self.path and self.path.exists() and (text := to_text(self.path.read_bytes())).strip()):
            return
        table = read_table(text, self.columns)
        is_format_1 = not {"version", "case"} & set(table.columns)
        runs = [row for row in table.rows if re.fullmatch("s[0-9a-f]{10}", row["setup"])]
        self.has_old_rows = any(row.get("version") != self.version for row in runs)
        if is_format_1 and _varied_in_format_1(table, self.sweep) == set(self.sweep.vary):
            runs = [_from_format_1(row, self.sweep) for row in runs]
        setups = {row["setup"] for row in runs}
        if setups - {self.setup} and not (level_may_differ and self.has_old_rows and len(setups) == 1):
            raise InputError("it holds the results of another level, length, learner or set of varied settings")
        # Where a run was tried again, the later row counts.
        whole = [row for row in runs if re.fullmatch("c[0-9a-f]{16}", row.get("case", ""))]
        self.rows = {row["case"]: row for row in whole}
        self.has_other_text = table.has_other_text or len(whole) < len(table.rows)
        self._add_columns(table.columns)

    def drop_old_rows(self) -> None:
        self.rows = {name: row for name, row in self.rows.items() if row.get("version") == self.version}

    def keep_a_copy(self) -> Path:
        """Copy the file to an unused name beside it, and return that name."""
        assert self.path is not None
        with new_file(self.path.parent, f"{self.path.stem}-old", self.path.suffix) as copy, replacing(copy) as draft:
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
        return all(_can_read(row, columns, curve_in) for _, row in self.found() if row["status"] == OK)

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
            with blaming(self.path), self.path.open("a", encoding="utf-8", newline="") as file:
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

    def _add_columns(self, names: list[str]) -> None:
        inner = [name for name in dict.fromkeys(self.columns + names) if name not in _LAST_COLUMNS]
        self.columns = [*inner, *_LAST_COLUMNS]

    def _is_finished(self, row: Row | None) -> bool:
        """Return whether the row's run ended, and every cell that the sweep needs can still be read."""
        if row is None or row["status"] not in (OK, DIVERGED):
            return False
        numbers = [name for name in [*self.measures.names, "seconds"] if name not in self.sweep.vary]
        curves = self.measures.curve_columns.values() if self.sweep.curves else ()
        return _can_read(row, numbers, number_in) and _can_read(row, curves, curve_in)


def _can_read(row: Row, columns: Iterable[str], read: Callable[[str], object]) -> bool:
    try:
        for column in columns:
            read(row[column])
    except (KeyError, ValueError):
        return False
    return True


def _varied_in_format_1(table: Table, sweep: Sweep) -> set[str]:
    """Return the varied keys of a CSV from Critter Lab 0.1, whose `setup` hash left them out."""
    settings = type(sweep.level.settings).model_fields.keys() - {"seed"}
    keys = {column for column in table.columns if column.split(".")[0] in settings}
    # Every run also reports these three. One that was varied stands at the front.
    return keys - {"rows", "columns", "capacity"} | set(itertools.takewhile(keys.__contains__, table.columns))


def _from_format_1(row: Row, sweep: Sweep) -> Row:
    """Add the columns that Critter Lab 0.1 did not write."""
    case = tuple(row[key] or "none" for key in sweep.keys)  # pandas empties a cell that says None
    row = row | {"version": "0.1", "case": sweep.case_id(case)}
    if row["setup"] == short_hash("s", sweep.in_common()):
        row["setup"] = sweep.setup()
    try:
        level = with_settings(sweep.level, dict(zip(sweep.keys, case, strict=True)))
        if isinstance(level, MazeLevel):
            row.pop("curve", None)  # it showed a cut trial as a short one
            # A trial exactly as long as the limit may have arrived on its last step, but the row does not say.
            if row["last_trial_steps"]:
                row["reached"] = str(number_in(row["last_trial_steps"]) < level.step_limit or row["proved"] == "True")
        elif row["mean_reward"]:
            earned = number_in(row["mean_reward"]) * number_in(row["critter_steps"])
            row["reward_per_starter"] = str(earned / (number_in(row["started"]) * number_in(row["steps"])))
    except (InputError, KeyError, ValueError):
        row["status"] = FAILED
    return row


@contextmanager
def sole_writer(path: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Lock a CSV. Sweeps on one file take turns, and each continues from the rows of the one before."""
    real_path = path.resolve()
    lock_path = real_path.with_name(f".{real_path.name[:200]}.lock")
    lock = FileLock(lock_path)
    with blaming(f"cannot write {path}"):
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
