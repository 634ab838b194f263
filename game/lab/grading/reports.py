"""Grades as files: a CSV for a spreadsheet, and results.json for Gradescope."""

import json
from pathlib import Path

from ...errors import InputError
from ...levels.files import write_text
from ..reports import check_can_replace, write_report
from .marks import POINTS, TITLES, Grade

COLUMNS = ["file", "agrees", "score", *POINTS, "as", "why"]


def check_can_write(csv_path: Path | None, json_path: Path | None, overwrite: bool) -> None:
    """Earlier grades may be replaced."""
    if csv_path and json_path and csv_path.resolve() == json_path.resolve():
        raise InputError("--out and --gradescope name the same file: give each its own")
    for path, beginning in ((csv_path, ",".join(COLUMNS) + "\n"), (json_path, '{\n  "score"')):
        if path:
            check_can_replace(path, beginning, overwrite)


def write_csv(path: Path, grades: list[Grade]) -> None:
    write_report(path, COLUMNS, [grade.fields() | grade.points for grade in grades])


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
