"""Grades as files: a CSV for a spreadsheet, and results.json for Gradescope."""

import json
from pathlib import Path

from ...errors import InputError
from ...levels.files import blaming, check_writable
from ...levels.writing import write_text
from ..sweeps.rows import cell_text
from ..sweeps.spreadsheet import csv_text
from .marks import POINTS, TITLES, Grade

COLUMNS = ["file", "agrees", "score", *POINTS, "as", "why"]


def check_can_write(csv_path: Path | None, json_path: Path | None, overwrite: bool) -> None:
    """Earlier grades may be replaced. Anything else, such as a class list or grades with a column added, may not."""
    if csv_path and json_path and csv_path.resolve() == json_path.resolve():
        raise InputError("--out and --gradescope name the same file: give each its own")
    for path, beginning in ((csv_path, ",".join(COLUMNS) + "\n"), (json_path, '{\n  "score"')):
        if path:
            check_writable(path)
            with blaming(path):
                held = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
            if held and not (overwrite or held.startswith(beginning)):
                raise InputError(f"{path} holds something other than grades: choose another name, or add --overwrite")


def write_csv(path: Path, grades: list[Grade]) -> None:
    rows = [{column: _cell(value) for column, value in (grade.fields() | grade.points).items()} for grade in grades]
    write_text(path, csv_text(COLUMNS, rows, with_header=True))


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    return cell_text("".join(character if character.isprintable() else " " for character in text))


def write_gradescope(path: Path, grades: list[Grade]) -> None:
    """One test for each part of each file. Everything is marked as plain text, so that none of it is taken for HTML."""
    tests = [
        {
            "name": f"{Path(grade.file).name}: {TITLES[part]}",
            "score": grade.points[part],
            "max_score": points,
            "status": "failed" if part in grade.faults else "passed",
            "output": grade.faults.get(part, ""),
            "visibility": "visible",
        }
        for grade in grades
        for part, points in POINTS.items()
    ]
    results = {
        "score": sum(sum(grade.points.values()) for grade in grades),
        "output": "\n".join(f"{grade.file} scores {grade.score:.0%}." for grade in grades),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }
    write_text(path, json.dumps(results, indent=2) + "\n")
