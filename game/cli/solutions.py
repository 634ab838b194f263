"""Replay every solution in some files or folders, and list the stars that each one earns."""

import argparse
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import FAILED, options
from .progress import progress_bar
from .run_challenge import describe_verdict, verdict_fields

COLUMNS = ["student", "level", "stars", "why", "file"]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a solution, or a folder with any number of them inside")
    add("--chapter", type=Path, action="append", metavar="FOLDER", help="your own levels; repeatable")
    add("--out", type=Path, metavar="FILE.csv", help="write a row for each solution")
    add("--overwrite", action="store_true", help="replace a file that holds something else")
    add("--json", action="store_true", help="print one JSON object to a line")


def execute(args: argparse.Namespace) -> int:
    from ..lab.campaign.referee import Checker, find_solutions
    from ..lab.reports import check_can_replace, write_report
    from ..levels.catalogue import read_chapter

    if args.out:
        check_can_replace(args.out, ",".join(COLUMNS) + "\n", args.overwrite)
    checker = Checker([read_chapter(folder) for folder in args.chapter or ()])
    found = find_solutions(args.paths, leave_out=args.chapter or ())
    if not found:
        raise InputError(f"there is no solution, a .toml file, in {', '.join(map(str, args.paths))}")
    rows: list[dict[str, Any]] = []
    with progress_bar() as show:
        for student, path in found:
            show(len(rows) / len(found), options.printable(path.name))
            level, verdict = checker.check(path)
            row = {"student": student, "level": level, "file": str(path), "why": verdict.reason}
            rows.append(row | verdict_fields(verdict))
            if args.json:
                options.print_json(rows[-1])
            else:
                print(options.printable(f"{path}: {describe_verdict(verdict) if verdict.measures else verdict.reason}"))
    if not args.json:
        _print_totals(rows)
    if args.out:
        write_report(args.out, COLUMNS, rows)
    return 0 if all(row["won"] for row in rows) else FAILED


def _print_totals(rows: list[dict[str, Any]]) -> None:
    """A level counts once for each student, at its best."""
    best: dict[str, dict[str, int]] = {}
    for row in rows:
        levels = best.setdefault(row["student"], {})
        levels[row["level"]] = max(levels.get(row["level"], 0), row["stars"])
    print()
    for student, levels in best.items():
        won = sum(stars > 0 for stars in levels.values())
        print(options.printable(f"{student}: levels won {won}, stars {sum(levels.values())}"))
