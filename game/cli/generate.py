"""Print a new maze in the classic format."""

import argparse

from ..errors import InputError
from ..levels.formats.wall_drawing import draw
from ..sim.limits import MAX_SIDE
from ..sim.maze.generate import generate
from . import options


def configure(parser: argparse.ArgumentParser) -> None:
    side = options.whole(1, MAX_SIDE)
    parser.add_argument("--rows", type=side, default=10, metavar="R", help="its height (default: 10)")
    parser.add_argument("--columns", type=side, default=10, metavar="C", help="its width (default: 10)")
    parser.add_argument(
        "--seed", type=options.whole(0, 2**63 - 1), default=0, metavar="N", help="the seed; each one gives another maze"
    )
    parser.add_argument(
        "--loops", type=float, nargs="?", default=0.0, const=0.1, metavar="SHARE",
        help="remove this share of the walls, 0.1 if none is given; without it, there is one path",
    )  # fmt: skip


def execute(args: argparse.Namespace) -> int:
    if not 0 <= args.loops <= 1:
        raise InputError(f"--loops must be from 0 to 1, not {args.loops}")
    print(draw(generate(args.rows, args.columns, args.seed, args.loops)), end="")
    return 0
