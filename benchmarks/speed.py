"""The speed targets."""

import os
import statistics
import subprocess
import sys
from typing import Any

from benchmarks.bench import GAME, ROOT, Bench, find_a_display, game, head, output_of, row, seconds
from game.api import load

ROUNDS = 3


def _side_by_side(name: str, work: str, ours: Any, theirs: Any) -> None:
    """The two take turns, and the median round counts."""
    rates = [[run and run[work] / run["seconds"] / 1e6 for run in (ours(), theirs())] for _ in range(ROUNDS)]
    mine = statistics.median(rate for rate, _ in rates)
    if rates[0][1] is None:
        row(name, f"{mine:.1f}", "", "")
    else:
        plain_c, ratio = statistics.median(c for _, c in rates), statistics.median(a / c for a, c in rates)
        row(name, f"{mine:.1f}", f"{plain_c:.1f}", f"{ratio:.2f}×")


def robot(bench: Bench) -> None:
    head("Maze", "`td`, M steps/s", "C", "Ratio")
    mazes = {"cs200, 5 × 5": ROOT / "mazes/cs200.maze"}
    for side in (16, 64, 128, 512):
        mazes |= {f"{side} × {side}{', with loops' * bool(loops)}": bench.maze(side, loops) for loops in (0, 0.1)}
    for name, path in mazes.items():
        command = "run", path, "--set", "step_limit=10000"
        trials = game(*command, "--steps", 300_000_000)["trials"]
        _side_by_side(
            name,
            "steps",
            lambda command=command, trials=trials: game(*command, "--trials", trials),
            lambda path=path, trials=trials: bench.yardstick("maze_td", path, trials),
        )


def robot_profile(bench: Bench) -> None:
    """The same code on the same table: all that differs is whether the processor can guess the next move."""
    head("128 × 128, with loops", "ns a step")
    run = load(bench.maze(128, 0.1))
    exploring = run.advance()
    row("Until the proof: no two trials alike", f"{exploring['seconds'] / exploring['steps'] * 1e9:.1f}")
    run.advance(exploring["steps"])
    row("Long after it: one path, over and over", f"{run.advance(200_000_000)['seconds'] / 0.2:.1f}")


def critters(bench: Bench) -> None:
    head("Critters", "`linear`, M critter steps/s", "C", "Ratio")
    for count in (16, 1000, 10_000, 100_000):
        path, steps = bench.world(count), 24_000_000 // count
        _side_by_side(
            f"{count:,}",
            "critter_steps",
            lambda path=path, steps=steps: game("run", path, "--steps", steps),
            lambda count=count, steps=steps: bench.yardstick("critters_q", count, steps),
        )


def sweep(bench: Bench) -> None:
    head("`sweep`, whole command", "1 job, s", "2 jobs, s", "Ratio")
    for name, *options in (
        ("120 runs of 200,000 steps", "--seeds", 120, "--steps", 200_000),
        ("1,500 runs of 10,000 steps", "--seeds", 1500),
        ("16 runs of a Python learner", "--seeds", 16, "--steps", 1000, "--learner", "examples/my_brain.py"),
    ):
        one, two = (seconds(game, "sweep", "safe", *options, "--jobs", jobs) for jobs in (1, 2))
        row(name, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}×")


def start(bench: Bench) -> None:
    find_a_display()
    head("Whole command", "Seconds", "Over the imports")
    imports = seconds(output_of, sys.executable, "-c", "import numba, pygame", tries=5)
    row("`import numba, pygame`", f"{imports:.2f}", "")
    for command in ("--help", "check cs200", "run cs200", "cs200 --frames 1", "safe --frames 1"):
        took = seconds(output_of, *GAME, *command.split(), tries=5)
        row(f"`{command}`", f"{took:.2f}", f"{took / imports:.2f}×")
    for level in ("cs200", "safe"):
        cold = os.environ | {"CRITTERLAB_CACHE": str(bench.folder / f"cold-{level}")}
        took = seconds(
            lambda level=level, cold=cold: subprocess.run([*GAME, level, "--frames", "1"], env=cold, check=True)
        )
        row(f"`{level} --frames 1`, the first time", f"{took:.1f}", "")


def _peak_megabytes(*arguments: object) -> float:
    """From a small parent, since a child's peak starts at its parent's size."""
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(output_of(sys.executable, "-c", probe, *GAME, *arguments)) / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def memory(bench: Bench) -> None:
    if sys.platform == "win32":
        print("Not measured on Windows.")
        return
    find_a_display()
    head("Peak memory", "MB")
    small, large = (_peak_megabytes("run", bench.world(count), "--steps", 20) for count in (16, 100_000))
    row("`run`, 16 critters", f"{small:.0f}")
    row(
        "`run`, 100,000 critters",
        f"{large:.0f}: {(large - small) / (100_000 * 24 * 7 * 8 / 2**20):.2f}× the weights more",
    )
    for frames in (3600, 10_800):
        peak = _peak_megabytes("safe", "--speed", "max", "--frames", frames)
        row(f"The window at top speed, {frames // 60} s", f"{peak:.0f}")
