"""A teacher's report as a file. It replaces an earlier one, but nothing else."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import InputError
from ..levels.files import blaming, check_writable, write_text
from .sweeps.results import cell_text, csv_text


def check_can_replace(path: Path, beginning: str, overwrite: bool) -> None:
    """Return a class list, or grades with a column added, does not have the report's own `beginning`."""
    check_writable(path)
    with blaming(path):
        held = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    if held and not (overwrite or held.startswith(beginning)):
        raise InputError(f"{path} holds something other than grades: choose another name, or add --overwrite")


def write_report(path: Path, columns: list[str], rows: Iterable[Mapping[str, object]]) -> None:
    cells = [{column: _cell(row.get(column)) for column in columns} for row in rows]
    write_text(path, csv_text(columns, cells, with_header=True))


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    return cell_text("".join(character if character.isprintable() else " " for character in text))
