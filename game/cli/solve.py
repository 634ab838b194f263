"""Print the optimal value and action of every cell of a maze or grid."""

import argparse
import math

import numpy as np

from ..errors import InputError
from ..sim.engine.state import Array
from ..sim.level import MazeLevel
from ..sim.maze.answers import Answers
from . import FAILED, options
from .progress import compiling

ARROWS = "←↓→↑"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", metavar="LEVEL", help="a maze or grid file, or a bundled level such as cliff")
    parser.add_argument("--sweeps", type=options.whole(0), metavar="N", help="stop after N sweeps of value iteration")
    options.add_choices(parser, learner=False)


def execute(args: argparse.Namespace) -> int:
    opened = options.open_from(args, with_learner=False)
    if not isinstance(opened.level, MazeLevel):
        raise InputError(f"{args.level} is a world, and only a maze or a grid has exact answers")
    level = opened.level.stages[opened.level.stage_at(opened.saved_run.steps if opened.saved_run else 0)]
    if opened.level.later_mazes:
        when = "in the save" if opened.saved_run else "at first"
        options.remark(f"{args.level} changes in mid-run. These are the answers for the grid as it is {when}.")
    answers, why_halted, ends = Answers(level), None, None
    with compiling():
        if args.sweeps is None:
            values, policy, why_halted = answers.values, answers.policy, answers.why_unbounded
            ends = None if answers.best_value is None else answers.surely_ends(policy)
        else:
            values, policy = answers.after_sweeps(args.sweeps)

    if args.json:
        rows = [[value if math.isfinite(value) else None for value in row] for row in values.tolist()]
        actions = [[action if action >= 0 else None for action in row] for row in policy.tolist()]
        options.print_json({"values": rows, "policy": actions, "unbounded": bool(why_halted), "ends": ends})
    else:
        heading = "The optimal values" if args.sweeps is None else f"The values after sweep {args.sweeps:,}"
        print(options.printable(f"{opened.title}. {heading}, with γ = {level.settings.discount_rate:g}:"))
        _print_tables(level, values, policy)
    if why_halted:
        options.remark(why_halted)
    elif ends is False:
        options.remark("Under the best policy, a trial may never end: only step_limit cuts it short.")
    return FAILED if why_halted else 0


def _print_tables(level: MazeLevel, values: Array, policy: Array) -> None:
    finite = values[np.isfinite(values)]
    decimals = 0 if (finite == finite.round()).all() else 4
    numbers = [[f"{round(value, decimals) + 0:.{decimals}f}" for value in row] for row in values.tolist()]
    templates = np.where(level.maze.solid, "#", "·")
    _print_aligned(np.where(np.isnan(values), templates, numbers))
    print("\nThe best action by those values:")
    _print_aligned(np.where(policy < 0, templates, np.array(list(ARROWS))[policy]))


def _print_aligned(cells: Array) -> None:
    width = max(map(len, cells.flat))
    print("\n".join("  ".join(cell.rjust(width) for cell in row) for row in cells.tolist()))
