"""Whole commands: sweeps, starting up, and memory."""

import os
import subprocess
import sys

from benchmarks.bench import GAME, Bench, find_a_display, game, head, output_of, row, seconds


def sweep(bench: Bench) -> None:
    head("`sweep`, whole command", "1 job, s", "2 jobs, s", "Ratio")
    for name, *options in (
        ("60 runs of 200,000 steps", "--seeds", 60, "--steps", 200_000),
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
    _peak_megabytes("safe", "--frames", 1)  # so that nothing below has to compile
    small, large = (_peak_megabytes("run", bench.world(count), "--steps", 20) for count in (16, 100_000))
    row("`run`, 16 critters", f"{small:.0f}")
    row(
        "`run`, 100,000 critters",
        f"{large:.0f}: {(large - small) / (100_000 * 24 * 7 * 8 / 2**20):.2f}× the weights more",
    )
    for frames in (600, 2400):
        peak = _peak_megabytes("safe", "--speed", "max", "--frames", frames)
        row(f"The window at top speed, {frames // 60} s", f"{peak:.0f}")
