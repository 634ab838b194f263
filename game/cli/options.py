"""The options that several commands share, the level and the learner that they name, and safe printing."""

import argparse
import json
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..errors import InputError

if TYPE_CHECKING:  # these are slow to import, and --help does not need them
    from ..lab.own_code.learners import OwnLearner
    from ..levels.opened import Choices, Opened

LEVEL_HELP = "a level file, a save, a bundled level such as cs200 or safe, or a task such as gym:Taxi-v4"


def whole(low: int, high: int = 10**15) -> Callable[[str], int]:
    """Return a parser for a whole number from `low` to `high`."""

    def parse(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if not (digits.isdecimal() and low <= int(digits) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low:,} to {high:,}")
        return int(digits)

    return parse


def _cell(text: str) -> tuple[int, int]:
    row, _, column = (part.strip() for part in text.partition(","))
    if not (row.isdecimal() and column.isdecimal()):
        raise argparse.ArgumentTypeError(f"{text!r} is not ROW,COLUMN, such as 4,0")
    return int(row), int(column)


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as learning_rate=0.2")
    return key, value.strip()


def _legend(text: str) -> dict[str, str]:
    from ..levels.formats.legend import parse

    try:
        return parse(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_ends(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--start", type=_cell, metavar="ROW,COLUMN", help="a maze's start, from 0 at the top left")
    parser.add_argument(
        "--goal", type=_cell, metavar="ROW,COLUMN", action="append", help="a maze's goal; give it again for more goals"
    )
    parser.add_argument(
        "--legend", type=_legend, metavar="X=wall,O=floor", action="append",
        help="what a grid's symbols stand for: wall, floor, start, goal, pit or cliff",
    )  # fmt: skip


def add_choices(parser: argparse.ArgumentParser, learner: bool = True, brains: bool = False) -> None:
    add = parser.add_argument
    if brains:
        add("--brains", metavar="SAVE", help="start the critters with the networks trained in a save")
    add("--seed", type=whole(0, 2**63 - 1), metavar="N", help="the seed of the random number generators")
    add(
        "--set", type=_assignment, metavar="KEY=VALUE", action="append", help="change a setting; give it again for more"
    )
    add_ends(parser)
    if learner:
        add("--learner", metavar="NAME|FILE.py", help="the name of a built-in learner, or a file of your own")
    add("--json", action="store_true", help="print the results as JSON, one object on each line")


def add_length(parser: argparse.ArgumentParser, verb: str = "run exactly") -> Any:
    """Add --trials and --steps, and return their group, of which only one option can be given."""
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--trials", "--episodes", type=whole(0), metavar="N", help=f"{verb} N trials (episodes)")
    length.add_argument("--steps", type=whole(0), metavar="N", help=f"{verb} N steps")
    return length


def names_a_file(args: argparse.Namespace) -> bool:
    return (vars(args).get("learner") or "").lower().endswith(".py")


def choices_from(args: argparse.Namespace) -> "Choices":
    from ..lab.own_code.learners import additions_for
    from ..levels.opened import Choices

    given = vars(args)
    settings: dict[str, Any] = dict(given.get("set") or ())
    if given.get("seed") is not None:
        settings["seed"] = args.seed
    if given.get("learner") is not None:
        # The user's own learner takes the defaults of the one that would play if none were named.
        settings["learner"] = None if names_a_file(args) else args.learner
    legend = {symbol: role for part in args.legend or () for symbol, role in part.items()}
    return Choices(
        settings, args.start, args.goal or (), legend, additions_for(map(partial(_read_once, args), _files_named(args)))
    )


def _files_named(args: argparse.Namespace) -> list[str]:
    """Return the files after --learner, and in --vary learner=."""
    varied = [text.partition("=")[2] for text in vars(args).get("vary") or () if text.lower().startswith("learner")]
    names = [vars(args).get("learner") or "", *",".join(varied).split(",")]
    return [name.strip() for name in names if name.strip().lower().endswith(".py")]


def _read_once(args: argparse.Namespace, path: str) -> "OwnLearner":
    """Return the same object each time, so that the file's top level is not run again and again."""
    from ..lab.own_code.learners import OwnLearner

    files = vars(args).setdefault("learner_files", {})
    if path not in files:
        files[path] = OwnLearner.read(path)
    return files[path]


def own_learner_from(args: argparse.Namespace) -> "OwnLearner | None":
    return _read_once(args, args.learner) if names_a_file(args) else None


def open_from(args: argparse.Namespace, with_learner: bool = True) -> "Opened":
    """Open the level that the options name, and print the remarks on it."""
    from ..levels.loading import open_level

    return remark_on(args, open_level(args.level, choices_from(args)), with_learner)


def remark_on(args: argparse.Namespace, opened: "Opened", with_learner: bool = True) -> "Opened":
    """Print what was assumed about a level, and which of the given settings will do nothing. Return the level."""
    from ..lab.starting import idle_settings

    if "vary" not in args:  # a sweep refuses the settings that none of its runs reads
        choices = choices_from(args)
        file = own_learner_from(args) if choices.learners else None
        level = file.fit(opened.level) if file else opened.level
        opened.notes += idle_settings(level, choices.settings, names_a_file(args), with_learner)
    for note in opened.notes:
        remark(f"{args.level}: {note}")
    return opened


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr)


def printable(text: str) -> str:
    """Escape control characters, so that a file's text cannot send commands to the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields), flush=True)
