"""Replay every solution in some files or folders, and list the stars that each one earns."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from . import FAILED, options
from .progress import progress_bar

COLUMNS = ["student", "level", "stars", "why", "file"]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a solution, or a folder with any number of them inside")
    add("--chapter", type=Path, action="append", default=[], metavar="FOLDER", help="your own levels; repeatable")
    add("--out", type=Path, metavar="FILE.csv", help="write a row for each student and level")
    add("--overwrite", action="store_true", help="replace a file that holds something else")
    add("--json", action="store_true", help="print one JSON object to a line")


def execute(args: argparse.Namespace) -> int:
    from ..lab.campaign.referee import judge_file
    from ..lab.grading.gradebook import check_can_replace, original_of, write_gradebook
    from ..levels.catalogue import read_chapter

    if args.out:
        check_can_replace(args.out, (",".join(COLUMNS) + "\n",), args.overwrite)
    chapters, found = [read_chapter(folder) for folder in args.chapter], _find(args.paths, args.chapter)
    best: dict[tuple[str, str, str], dict[str, Any]] = {}
    verdicts: dict[Any, Any] = {}
    all_won = True
    with progress_bar() as show:
        for number, (student, path, is_loose) in enumerate(found):
            show(number / len(found), options.printable(path.name))
            level, verdict = judge_file(path, chapters, verdicts)
            row = {"student": student, "level": level, "file": str(path), "why": verdict.reason}
            row |= verdict_fields(verdict)
            # Files outside a student's folder may be different students', so only their copies share a row.
            key = student, level, original_of(path).stem.casefold() if is_loose else ""
            best[key] = max(best.get(key, row), row, key=lambda each: each["stars"])
            all_won &= verdict.won
            if args.json:
                options.print_json(row)
            else:
                print(options.printable(f"{path}: {describe_verdict(verdict) if verdict.measures else verdict.reason}"))
    if args.out:
        write_gradebook(args.out, COLUMNS, best.values())
    if not args.json:
        _print_totals(list(best.values()))
    return 0 if all_won else FAILED


def _find(paths: list[Path], chapters: list[Path]) -> list[tuple[str, Path, bool]]:
    """List each solution's student, its file, and whether the file is outside any student's folder."""
    from ..lab.grading.gradebook import find_files

    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]}: there is no such file or folder")
    found, levels = [], {folder.resolve() for folder in chapters}
    for owner, files in find_files(paths, ".toml").items():
        folder = owner if owner.is_dir() else owner.parent
        student = folder.parent.name if folder.name == "solutions" else folder.name  # the game's own folder
        found += [(student, file, owner != folder) for file in files or [owner] if file.resolve().parent not in levels]
    if not found:
        raise InputError(f"there is no solution, a .toml file, in {', '.join(map(str, paths))}")
    return found


def _print_totals(rows: list[dict[str, Any]]) -> None:
    """Print each student's total, in which a level counts once, at its best."""
    print()
    for student in dict.fromkeys(row["student"] for row in rows):
        own = sorted((row["stars"], row["level"]) for row in rows if row["student"] == student)
        best = {level: stars for stars, level in own if stars}
        print(options.printable(f"{student}: levels won {len(best)}, stars {sum(best.values())}"))


if TYPE_CHECKING:
    from ..lab.campaign.measures import Verdict
    from ..lab.campaign.solution import Solution
    from ..levels.opened import Opened


# `run --challenge` replays one solution, and shares the functions from here on.


def open_with_solution(args: argparse.Namespace) -> "tuple[Opened, Solution]":
    """Open the level unchanged, and read the solution. Options such as `--set` are added to the solution."""
    from ..lab.campaign.referee import solution_from
    from ..lab.campaign.solution import Solution, built, check_could_be_played, read_solution
    from ..lab.starting import idle_settings

    filed = read_solution(args.solution) if args.solution else Solution()
    args.level = args.level or _level_of(filed, args)
    has_own_learner = options.names_a_file(args)
    unchanged = {"set": None, "seed": None, "learner": args.learner if has_own_learner else None}
    opened = options.open_from(argparse.Namespace(**vars(args) | unchanged))
    try:
        if filed.level and filed.level.casefold().rpartition("/")[2] != opened.name.casefold():
            raise InputError(f"{args.solution} is a solution to {filed.level}")
        given = solution_from(opened, options.choices_from(args), has_own_learner, args.brains).settings
        check_could_be_played(opened.level, filed)
        solution = filed.but(settings=filed.settings | given)
        changed = built(opened.level, solution)
        if changed.settings.challenge and changed.settings.challenge.walk and not args.solution:
            raise InputError("it is played by hand, in the window. Give --solution to replay a try")
    except InputError as error:
        raise InputError(f"--challenge cannot judge this run of {args.level}: {error}") from None
    for note in idle_settings(changed, given, has_own_learner):
        options.remark(f"{args.level}: {note}")
    return opened, solution


def _level_of(solution: "Solution", args: argparse.Namespace) -> str:
    from ..levels.catalogue import named_level

    try:
        return str(named_level(solution.level))
    except InputError:
        about = f"is a solution to {solution.level}, which is not bundled" if solution.level else "names no level"
        raise InputError(f"{args.solution} {about}: give the level's file too") from None


def verdict_fields(verdict: "Verdict") -> dict[str, Any]:
    return {"won": verdict.won, "stars": verdict.stars, "measures": verdict.measures}


def describe_verdict(verdict: "Verdict") -> str:
    from ..sim.goal_measures import measure, rounded

    if not verdict.won:
        return f"The goal is missed. {verdict.reason}"
    figures = [measure(key).counting(rounded(value)) for key, value in verdict.measures.items() if value is not None]
    return f"The goal is reached. {verdict.stars} of 3 stars, with {' and '.join(figures)}."
