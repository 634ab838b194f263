"""The maze exercise's text modes, for a maze on standard input: 1,000 trials, with a table of 300 slots."""

import argparse
import shutil
import sys
import time
from collections.abc import Iterator

import numpy as np
from rich.console import Console
from rich.control import Control

from ..errors import InputError
from ..lab.k_study import KS, STEP_LIMIT, TRIALS
from ..levels.files import prefix_errors, read_limited
from ..levels.formats.wall_drawing import draw
from ..levels.loading import read_level
from ..sim.level import MazeLevel
from ..sim.limits import MAX_K
from ..sim.maze.run import MazeRun
from ..sim.settings import MazeSettings
from . import options
from .progress import compiling

CAPACITY = 300
PIPE_WIDTH, FRAME_SECONDS = 240, 0.08


def _mode(text: str) -> str:
    if text not in ("1", "2"):
        raise argparse.ArgumentTypeError(f"the mode is 1 or 2. A maze goes on standard input: classic < {text}")
    return text


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "mode", nargs="?", type=_mode, metavar="1|2",
        help="none: the learned predictions for each k; 1: the robot's every step; 2: a graph of steps per trial",
    )  # fmt: skip
    parser.add_argument("--k", type=options.whole(1, MAX_K), help="default: 5 to 20 for tables, and otherwise 5")
    parser.add_argument("--learner", metavar="NAME|FILE.py", help="a built-in learner, or your own (default: td)")
    options.add_ends(parser)


def execute(args: argparse.Namespace) -> int:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("classic reads a maze from standard input: try  classic < mazes/cs200.maze")
    with prefix_errors("standard input"):
        opened = read_level(read_limited(sys.stdin.buffer), options.choices_from(args))
        if not isinstance(opened.level, MazeLevel):
            raise InputError("that is a world, and classic needs a maze")
    for note in opened.notes:
        options.remark(note)
    if not opened.level.is_plain:
        options.remark("classic takes this as a plain maze: pits and cliffs are walls, and nothing slips or pays.")
    if opened.level.safe_maze.shortest is None:
        options.remark("No goal can be reached from the start.")

    run = _start(args, opened.level, args.k or KS[0])
    if args.k and not run.table:
        options.remark("--k has no effect here: this learner does not use the game's hash table.")
    if args.mode is None:
        _print_table(run)
        for k in KS[1:] if run.table and not args.k else ():
            _print_table(_start(args, opened.level, k))
    elif args.mode == "1":
        _print_frames(run, None if args.start or args.goal else opened.drawing)
    else:
        _print_graph(run)
    return 0


def _start(args: argparse.Namespace, level: MazeLevel, k: int) -> MazeRun:
    """Start a run on the level's walls, with the exercise's settings."""
    own_learner = options.own_learner_from(args)
    learner = level.settings.learner if args.learner and not own_learner else "td"
    level = MazeLevel(MazeSettings(learner=learner, k=k, capacity=CAPACITY, step_limit=STEP_LIMIT), level.safe_maze)
    with compiling():
        run = MazeRun(own_learner.fit(level) if own_learner else level, own_learner)
        run.warm_up()
    return run


def _advance(run: MazeRun, steps: int, last_trial: int) -> None:
    run.advance(steps, last_trial)
    if run.table and run.learner.why_halted():
        raise InputError(
            f"with k = {run.level.k}, the hash table is full: the exercise fixes it at {CAPACITY} slots, and the "
            "robot has met more cells than that. Use a smaller maze, or `run`, whose table grows"
        )
    if run.halt:
        raise InputError(run.halt)


def _print_table(run: MazeRun) -> None:
    _advance(run, TRIALS * STEP_LIMIT, TRIALS)
    steps_to_goal = run.values() if run.learner.COUNTS_STEPS else 0 - run.values()
    if run.halt:  # a user's learner may fail while its values are read
        raise InputError(run.halt)
    heading = f"steps last trial = {run.score.last_length}"
    print(f"k = {run.level.k} {heading} Table spaces used = {run.table.used}" if run.table else heading)
    for row in np.nan_to_num(steps_to_goal).tolist():
        print("".join(f" {pred:6.1f}" for pred in row))


def _print_graph(run: MazeRun) -> None:
    lengths = []
    for trial in range(TRIALS):
        _advance(run, STEP_LIMIT, trial + 1)
        lengths.append(int(run.score.last_length))
    width = shutil.get_terminal_size().columns - 1 if sys.stdout.isatty() else PIPE_WIDTH
    columns_per_step = min(4, (width - 3) / max(*lengths, 1))
    for trial, length in enumerate(lengths):
        print(f"{trial:3d}" + "*".rjust(int(length * columns_per_step)))


def _cells_walked(run: MazeRun) -> Iterator[tuple[int, tuple[int, int]]]:
    """Run every trial, and yield its number with each cell that the robot stands on."""
    for trial in range(TRIALS):
        yield trial, run.maze.start
        while run.is_sweeping:
            _advance(run, 1, trial + 1)
        while run.trials == trial:
            before = run.steps
            _advance(run, 200, trial + 1)  # within what the trail remembers
            trail = run.trail()
            yield from ((trial, cell) for cell in trail[len(trail) - (run.steps - before) :])


def _print_frames(run: MazeRun, drawing: list[str] | None) -> None:
    lines = [line.translate(str.maketrans("*Ss@", "   G")) for line in drawing or draw(run.maze).splitlines()]
    cell_width = max(map(len, lines)) // run.maze.columns if run.maze.columns > 1 else len(lines[0]) - 1
    terminal, is_animated = Console(), sys.stdout.isatty()
    if is_animated:
        terminal.clear()
    for trial, (row, column) in _cells_walked(run):
        y, x = 2 * row + 1, column * cell_width + cell_width // 2
        frame = "\n".join([*lines[:y], lines[y][:x].ljust(x) + "*" + lines[y][x + 1 :], *lines[y + 1 :]])
        if is_animated:
            terminal.control(Control.home())
            print("\n".join(line.ljust(len(lines[0])) for line in frame.split("\n")))
            print(f"Trial {trial}. Ctrl-C stops.", flush=True)
            time.sleep(FRAME_SECONDS)
        else:
            print(frame)
