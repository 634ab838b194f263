"""A sweep's rows, and their CSV file. Rows are added as they finish, and a rerun goes on from them."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ...errors import InputError
from ...levels.files import blaming, new_file, replacing, to_text, write_text
from . import format_1
from .plan import Case, Sweep
from .rows import DIVERGED, OK, Measures, Row, cell_text, csv_text, curve_in, number_in, read_table

# `case` ends every row, so a row that has the whole of it was written to its end.
_LAST_COLUMNS = ("setup", "version", "case")


class Results:
    def __init__(self, path: Path | None, sweep: Sweep, measures: Measures, version: str) -> None:
        self.path, self.sweep, self.measures, self.version = path, sweep, measures, version
        self.setup = sweep.setup()
        self.cases = {sweep.case_id(case): case for case in sweep.cases()}
        self.rows: dict[str, Row] = {}  # by case id. The file may hold more cases than this sweep asks for.
        self.has_other_text = False  # the file holds something that rewriting it would drop

        curves = measures.curve_columns.values() if sweep.curves else ()
        self.columns: list[str] = []
        self._add_columns([*sweep.keys, *measures.names, "digest", "seconds", "status", "note", *curves])

    def read(self) -> None:
        """Take in the file's rows. An InputError means that it is not this experiment's, and changes nothing."""
        if not (self.path and self.path.exists()):
            return
        text = to_text(self.path.read_bytes())
        if not text.strip():
            return
        table = read_table(text, self.columns)
        if format_1.is_format_1(table):
            table = format_1.migrated(table, self.sweep)
        runs = [row for row in table.rows if re.fullmatch("s[0-9a-f]{10}", row["setup"])]
        if any(row["setup"] != self.setup for row in runs):
            raise InputError("it holds the results of another level, length, learner or set of varied settings")
        # Where a run was tried again, the later row counts.
        whole = [row for row in runs if re.fullmatch("c[0-9a-f]{16}", row.get("case", ""))]
        self.rows = {row["case"]: row for row in whole}
        self.has_other_text = table.has_other_text or len(whole) < len(table.rows)
        self._add_columns(table.columns)

    def drop_other_versions(self) -> bool:
        """Returns whether there were any."""
        count = len(self.rows)
        self.rows = {name: row for name, row in self.rows.items() if row.get("version") == self.version}
        return len(self.rows) < count

    def keep_a_copy(self) -> Path:
        """Under a new name beside the file."""
        assert self.path is not None
        with new_file(self.path.parent, f"{self.path.stem}-old", self.path.suffix) as copy, replacing(copy) as draft:
            shutil.copyfile(self.path, draft)
        return copy

    def missing(self) -> list[Case]:
        """The runs still to do. A failure may have been bad luck, but a run that diverged would do so again."""
        return [case for name, case in self.cases.items() if not self._is_finished(self.rows.get(name))]

    def found(self) -> list[tuple[Case, Row]]:
        """This sweep's own cases that have a row, in their order."""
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
        """In the order of the cases, so that the file does not show who finished first."""
        if self.path:
            others = [row for name, row in self.rows.items() if name not in self.cases]
            ours = [row | self._settings_cells(case) for case, row in self.found()]
            write_text(self.path, csv_text(self.columns, others + ours, with_header=True))

    def _settings_cells(self, case: Case) -> Row:
        return {key: cell_text(value) for key, value in zip(self.sweep.keys, case, strict=True)}

    def _add_columns(self, names: list[str]) -> None:
        inner = [name for name in dict.fromkeys(self.columns + names) if name not in _LAST_COLUMNS]
        self.columns = [*inner, *_LAST_COLUMNS]

    def _is_finished(self, row: Row | None) -> bool:
        """A row that has lost a cell that we need is not."""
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


@contextmanager
def sole_writer(path: Path, say: Callable[[str], None]) -> Iterator[None]:
    """Sweeps on one file take turns, and each goes on from the rows of the one before."""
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
