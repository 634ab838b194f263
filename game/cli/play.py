"""Watch reinforcement learning happen. F1 in the window lists the keys."""

import argparse
import math
import re

from ..errors import InputError, require_pygame_ce
from . import grade, options


def _speed(text: str) -> float:
    return math.inf if text.lower() == "max" else options.whole(1)(text)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{3,4})[x×]([0-9]{3,4})", text.lower())
    if not match or not (320 <= int(match[1]) <= 7680 and 200 <= int(match[2]) <= 4320):
        raise argparse.ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT, from 320x200 to 7680x4320")
    return int(match[1]), int(match[2])


def add_view(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--speed", type=_speed, metavar="N|max", help="how many steps to take each second")
    add("--size", type=_size, metavar="WxH", help="the size of the picture, in pixels")
    add(
        "--overlays",
        type=lambda text: text.lower().split(","),
        metavar="A,B",
        help="show only these overlays, or `none`",
    )
    add("--critter", type=options.whole(0), metavar="N", help="open this critter's network")
    add("--zoom", type=options.whole(1, 10_000), default=1, metavar="N", help="magnify the level N times")
    options.add_choices(parser, brains=True)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", nargs="?", metavar="LEVEL", help=f"{options.LEVEL_HELP}; or a folder of levels")
    parser.add_argument("--frames", type=options.whole(1), metavar="N", help="quit after N frames")
    parser.add_argument(
        "--first-difference", type=options.whole(1), nargs="?", const=grade.STEPS, metavar="STEPS",
        help="grade --learner FILE.py, and open at the first step that differs",
    )  # fmt: skip
    grade.add_as(parser)
    add_view(parser)


def execute(args: argparse.Namespace) -> int:
    if args.graded_as and not args.first_difference:
        raise InputError("--as goes with --first-difference. To choose who plays, use --learner")
    require_pygame_ce()
    from .launch import launch  # it is slow to import, and --help does not need it

    configure(parser := argparse.ArgumentParser())
    changed = {name for name, default in vars(parser.parse_args([])).items() if getattr(args, name) != default}
    return launch(args, is_plain_start=changed <= {"size", "frames", "json"})
