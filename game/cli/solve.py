"""Print the optimal value and action of every state of a maze, a grid or a task."""

import argparse
from typing import Any

import numpy as np

from ..errors import InputError
from ..levels.files import prefix_errors
from ..sim.engine.state import Array
from ..sim.level import MazeLevel, TaskLevel, WorldLevel
from ..sim.maze.answers import answers_for
from . import FAILED, options
from .progress import compiling

ARROWS = "←↓→↑"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", metavar="LEVEL", help="a level file, a bundled level such as cliff, or gym:ID")
    parser.add_argument("--sweeps", type=options.whole(0), metavar="N", help="stop after N sweeps of value iteration")
    options.add_choices(parser, learner=False)


def execute(args: argparse.Namespace) -> int:
    opened = options.open_from(args, with_learner=False)
    level = opened.level
    if isinstance(level, WorldLevel):
        raise InputError(f"{args.level} is a world, and only a maze, a grid or a task has exact answers")
    if isinstance(level, MazeLevel) and level.later_mazes:
        level = level.stages[level.stage_at(opened.saved_run.steps if opened.saved_run else 0)]
        when = "in the save" if opened.saved_run else "at first"
        options.remark(f"{args.level} changes in mid-run. These are the answers for the grid as it is {when}.")
    answers, why_halted, ends = answers_for(level), None, None
    with compiling(), prefix_errors(args.level):
        if args.sweeps is None:
            values, policy, why_halted = answers.values, answers.policy, answers.why_unbounded
            ends = None if answers.best_value is None else answers.surely_ends(policy)
        else:
            values, policy = answers.after_sweeps(args.sweeps)

    names = {}
    if isinstance(level, TaskLevel):
        values, names = (
            np.where(level.can_stand, values, 0),
            {"states": level.task.states, "actions": level.task.actions},
        )
    if args.json:
        tables = {"values": _listed(values, np.isfinite(values)), "policy": _listed(policy, policy >= 0)}
        options.print_json(names | tables | {"unbounded": bool(why_halted), "ends": ends})
    else:
        heading = "The optimal values" if args.sweeps is None else f"The values after sweep {args.sweeps:,}"
        print(options.printable(f"{opened.title}. {heading}, with γ = {level.settings.discount_rate:g}:"))
        if isinstance(level, TaskLevel):
            _print_states(level, values, policy)
        else:
            _print_tables(level, values, policy)
    if why_halted:
        options.remark(why_halted)
    elif ends is False:
        options.remark("Under the best policy, a trial may never end: only step_limit cuts it short.")
    return FAILED if why_halted else 0


def _listed(array: Array, is_known: Array) -> Any:
    return np.where(is_known, array.astype(object), None).tolist()  # type: ignore[call-overload]


def _numbers(values: Array) -> Array:
    finite = values[np.isfinite(values)]
    decimals = 0 if (finite == finite.round()).all() else 4
    return np.reshape([f"{round(value, decimals) + 0:.{decimals}f}" for value in values.ravel().tolist()], values.shape)


def _print_states(level: TaskLevel, values: Array, policy: Array) -> None:
    states = list(map(options.printable, ("state", *level.task.states)))
    actions = np.where(level.can_stand, np.array([*level.task.actions, "none"])[policy], "(terminal)")
    width = max(map(len, states))
    for state, value, action in zip(states, ["value", *_numbers(values)], ["best action", *actions], strict=True):
        print(f"{state:<{width}}  {value:>12}  {options.printable(action)}")


def _print_tables(level: MazeLevel, values: Array, policy: Array) -> None:
    templates = np.where(level.maze.solid, "#", "·")
    _print_aligned(np.where(np.isnan(values), templates, _numbers(values)))
    print("\nThe best action by those values:")
    has_no_choice = (policy < 0) | level.cells_where(lambda kind: kind.on_leaving)  # any action leaves it
    _print_aligned(np.where(has_no_choice, templates, np.array(list(ARROWS))[policy]))


def _print_aligned(cells: Array) -> None:
    width = max(map(len, cells.flat))
    print("\n".join("  ".join(cell.rjust(width) for cell in row) for row in cells.tolist()))
