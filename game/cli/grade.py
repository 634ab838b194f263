"""Compare learners with a built-in one, and report the first step that differs. This runs the files' code."""

import argparse
import math
import os
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from ..errors import InputError
from . import FAILED, options
from .progress import stop_signals

if TYPE_CHECKING:
    from ..lab.grading.assignment import Assignment
    from ..lab.grading.grades import Grade
    from ..sim.level import Level

STEPS = 2000


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 86_400:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0 and up to 86,400")
    return seconds


def add_as(parser: argparse.ArgumentParser) -> None:
    learners = "td, q, sarsa, expected_sarsa, monte_carlo, linear, value_iteration or policy_iteration"
    parser.add_argument("--as", dest="graded_as", metavar="LEARNER", help=f"grade against {learners}")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a learner like those in examples/, or a folder of them")
    add("level", metavar="LEVEL", help="a maze, a grid or a task; or a world, for a Brain")
    add_as(parser)
    add("--steps", type=options.whole(1), default=STEPS, metavar="N", help="how many steps to check (default: 2,000)")
    add("--out", type=Path, metavar="FILE.csv", help="write a row for each student")
    add("--gradescope", type=Path, metavar="FILE.json", help="write Gradescope's results.json")
    add("--overwrite", action="store_true", help="replace a file that holds something other than these grades")
    add("--timeout", type=_seconds, default=30, metavar="SECONDS", help="processor time for a file (default: 30)")
    add(
        "--jobs",
        type=options.whole(1, 1024),
        default=0,
        metavar="N",
        help="files to grade at once (default: one a core)",
    )
    options.add_choices(parser, learner=False)


def assignment_from(args: argparse.Namespace, level: "Level", steps: int) -> "Assignment":
    from ..lab.grading.assignment import Assignment
    from ..levels.validation import fold_key

    set_to = next((fold_key(value) for key, value in reversed(args.set or ()) if fold_key(key) == "learner"), None)
    if set_to and args.graded_as and set_to != fold_key(args.graded_as):
        raise InputError(f"--as {args.graded_as} and --set learner={set_to} disagree: keep only --as")
    return Assignment(level, args.graded_as or set_to, steps)


def execute(args: argparse.Namespace) -> int:
    from ..lab.grading.batch import grade_all
    from ..lab.grading.gradebook import check_can_replace, files_in, write_gradebook
    from ..lab.grading.grades import points_for, write_gradescope
    from ..lab.starting import idle_settings
    from ..levels.loading import open_level

    choices = options.choices_from(args)
    opened = open_level(args.level, choices)
    assignment, files = assignment_from(args, opened.level, args.steps), files_in(args.paths)
    others = {key: value for key, value in choices.settings.items() if key.lower() != "learner"}
    for note in opened.notes + idle_settings(opened.level, others, has_own_learner=True):
        options.remark(f"{args.level}: {note}")
    if args.out and args.gradescope and args.out.resolve() == args.gradescope.resolve():
        raise InputError("--out and --gradescope name the same file: give each its own")
    columns = ["student", "file", "agrees", "score", *points_for(assignment.learner), "as", "why"]
    headers = ",".join(columns) + "\n", ",".join(columns[1:]) + "\n"  # version 0.3 wrote no student column
    for path, beginnings in ((args.out, headers), (args.gradescope, ('{\n  "score"',))):
        if path:
            check_can_replace(path, beginnings, args.overwrite)

    grades, best = [], dict[str, "Grade"]()
    with stop_signals():
        for grade in grade_all(assignment, files, args.timeout, args.jobs):
            grades.append(grade)
            best[grade.student] = max(best.get(grade.student, grade), grade, key=lambda each: each.score)
            if args.json:
                options.print_json(grade.fields())
            else:
                print(options.printable(_describe(args, grade, is_alone=len(files) == 1)), flush=True)
    if args.out:
        write_gradebook(args.out, columns, [grade.fields() | grade.points for grade in best.values()])
    if args.gradescope:
        write_gradescope(args.gradescope, grades)
    if len(grades) > 1 and not args.json:
        agreeing, mean = sum(each.agrees for each in best.values()), fmean(each.score for each in best.values())
        print(f"{agreeing:,} of {len(best):,} students agree, with a mean of {mean:.0%}. Grade one file for details.")
    return 0 if all(grade.agrees for grade in grades) else FAILED


def _describe(args: argparse.Namespace, grade: "Grade", is_alone: bool) -> str:
    if not is_alone:
        return f"{grade.score:4.0%}  {grade.file}  {grade.in_brief}"
    text = repr(grade)
    if grade.difference and grade.difference.step:
        text += f"\nTo see that step in the window:\n  {_window_command(args, grade)}"
    return text


def _window_command(args: argparse.Namespace, grade: "Grade") -> str:
    """Return the command that opens the window at the first step that differs."""
    words = ["python", sys.argv[0]] if sys.argv[0].endswith("main.py") else ["critterlab"]
    words += [args.level, "--learner", grade.file, "--as", str(grade.learner)]
    pairs = [("--set", f"{key}={value}") for key, value in args.set or ()]
    pairs += [("--start", "{},{}".format(*args.start))] if args.start else []
    pairs += [("--goal", "{},{}".format(*goal)) for goal in args.goal or ()]
    pairs += [("--legend", f"{symbol}={role}") for symbol, role in options.choices_from(args).legend.items()]
    pairs += [("--seed", str(args.seed))] if args.seed is not None else []
    words += [word for pair in pairs for word in pair]
    words += ["--first-difference"] if args.steps == STEPS else ["--first-difference", str(args.steps)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
