"""The options that several commands share, and what they ask for."""

import argparse
import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..errors import InputError

if TYPE_CHECKING:
    from ..lab.own_code.learners import OwnLearner
    from ..levels.opened import Choices, Opened
    from ..sim.simulation import Simulation

LEVEL_HELP = "a maze file, a world file, a save, or a bundled level such as cs200 or safe"


def whole(low: int, high: int = 10**15) -> Callable[[str], int]:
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
    parser.add_argument("--goal", type=_cell, metavar="ROW,COLUMN", action="append", help="its goal; repeatable")
    parser.add_argument(
        "--legend", type=_legend, metavar="X=wall,O=floor", action="append",
        help="what a grid's symbols stand for: wall, floor, start, goal, pit or cliff; repeatable",
    )  # fmt: skip


def add_choices(parser: argparse.ArgumentParser, learner: bool = True) -> None:
    parser.add_argument("--seed", type=whole(0, 2**63 - 1), metavar="N", help="fixes every random choice")
    parser.add_argument(
        "--set", type=_assignment, metavar="KEY=VALUE", action="append", help="change a setting; repeatable"
    )
    add_ends(parser)
    if learner:
        parser.add_argument("--learner", metavar="NAME|FILE.py", help="a built-in learner, or your own")
    parser.add_argument("--json", action="store_true", help="print one JSON object to a line")


def add_length(parser: argparse.ArgumentParser, verb: str = "run exactly") -> Any:
    """Returns the group, of which only one can be given."""
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--trials", type=whole(0), metavar="N", help=f"{verb} N trials of a maze")
    length.add_argument("--steps", type=whole(0), metavar="N", help=f"{verb} N steps")
    return length


def add_brains(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--brains", metavar="SAVE", help="start the critters with the networks trained in a save")


def names_a_file(args: argparse.Namespace) -> bool:
    return (vars(args).get("learner") or "").lower().endswith(".py")


def choices_from(args: argparse.Namespace) -> "Choices":
    from ..lab.own_code.learners import compiled_among
    from ..levels.opened import Choices

    given = vars(args)
    settings: dict[str, Any] = dict(given.get("set") or ())
    if given.get("seed") is not None:
        settings["seed"] = args.seed
    if given.get("learner") is not None:
        # Your own learner takes the defaults of the one that would play if none were named.
        settings["learner"] = None if names_a_file(args) else args.learner
    legend = {symbol: role for part in args.legend or () for symbol, role in part.items()}
    return Choices(settings, args.start, args.goal or (), legend, compiled_among(_files_named(args)))


def _files_named(args: argparse.Namespace) -> list[str]:
    """Return the files after --learner, and in --vary learner=."""
    varied = [text.partition("=")[2] for text in vars(args).get("vary") or () if text.lower().startswith("learner")]
    names = [vars(args).get("learner") or "", *",".join(varied).split(",")]
    return [name.strip() for name in names if name.strip().lower().endswith(".py")]


def own_learner_from(args: argparse.Namespace) -> "OwnLearner | None":
    if not names_a_file(args):
        return None
    from ..lab.own_code.learners import OwnLearner

    return OwnLearner.read(args.learner)


def open_from(args: argparse.Namespace, own_learner: bool = False, with_learner: bool = True) -> "Opened":
    """The level that the options name. It remarks on what was assumed, and on settings that will do nothing."""
    from ..lab.starting import idle_settings
    from ..levels.loading import open_level

    choices = choices_from(args)
    opened = _open_for_window(args) if "frames" in args else open_level(args.level, choices)
    if opened.stands_in_for:
        return opened
    if "vary" not in args:  # a sweep refuses those that none of its runs reads
        file = own_learner_from(args) if choices.learners else None
        level = file.fit(opened.level) if file else opened.level
        opened.notes += idle_settings(level, choices.settings, own_learner or names_a_file(args), with_learner)
    for note in opened.notes:
        remark(f"{args.level}: {note}")
    return opened


def _open_for_window(args: argparse.Namespace) -> "Opened":
    """The window remembers legends, and can ask for one. It shows the first level behind its question."""
    from ..levels.formats.legend import UnknownSymbols
    from ..levels.loading import bundled, find_level, open_level
    from ..levels.opened import UnclearFile
    from ..levels.remembered_legends import open_remembering

    path = find_level(args.level)
    try:
        opened, choices = open_remembering(path, choices_from(args))
        args.legend = [choices.legend]  # for when the file is read again
    except UnknownSymbols as question:
        remark(str(question))
        opened = open_level(bundled()["cs200"])
        opened.stands_in_for = UnclearFile(path, question.reading)
    return opened


def start_from(args: argparse.Namespace, opened: "Opened") -> "Simulation[Any]":
    from ..lab.starting import begin

    return begin(opened, own_learner_from(args), args.brains)


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr)


def printable(text: str) -> str:
    """A file's text must not reach the terminal as control codes."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(fields), flush=True)
