"""Inputs to time, and ways to run and report."""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

from game.lab.own_code.learners import OwnLearner
from game.lab.starting import begin
from game.levels.formats.wall_drawing import draw
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.sim.maze.generate import generate

ROOT = Path(__file__).resolve().parent.parent
GAME = sys.executable, str(ROOT / "main.py")


@dataclass
class Bench:
    folder: Path

    def __post_init__(self) -> None:
        os.environ["CRITTERLAB_DATA"] = str(self.folder / "data")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # a player's second start has its bytecode

    def maze(self, side: int, loops: float = 0, seed: int = 2027) -> Path:
        path = self.folder / f"maze-{side}-{loops}-{seed}.maze"
        if not path.exists():
            path.write_text(draw(generate(side, side, seed, loops)))
        return path

    def world(self, critters: int) -> Path:
        """The yardstick's densities, and so much energy that nobody dies."""
        side = math.ceil(math.sqrt(30 * critters))
        rows, path = side + side % 2, self.folder / f"world-{critters}.toml"
        counts = {"critters": critters, "plants": rows * side // 8, "rocks": rows * side // 20}
        settings = {"rows": rows, "columns": side, "start_energy": 1e9, "max_energy": 1e9, **counts}
        path.write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))
        return path

    def cliff(self, rows: int, columns: int, slip: float) -> Path:
        """The yardstick's: the bottom row is the start, the cliff and the goal. No trial is cut short."""
        path, lines = self.folder / f"cliff-{rows}-{columns}.toml", ["." * columns] * (rows - 1)
        grid = "\n".join(" ".join(line) for line in [*lines, "S" + "C" * (columns - 2) + "G"])
        cliff = '[cells.C]\nreward = -100\nthen = "S"'
        path.write_text(f"slip = {slip}\nstep_limit = {10**9}\ngrid = '''\n{grid}\n'''\n{cliff}\n")
        return path

    def yardstick(self, name: str, *arguments: object) -> dict[str, Any]:
        if not (program := self.folder / name).exists():
            if not shutil.which("cc"):
                raise SystemExit("The yardsticks need a C compiler, `cc`. Install one, or choose sections with --only.")
            rounding = ["-ffp-contract=off"] if name == "maze_td" else []  # so that it takes the game's very steps
            source = ROOT / "benchmarks" / "yardsticks" / f"{name}.c"
            output_of("cc", "-O3", "-march=native", *rounding, source, "-o", program, "-lm")
        # Where no trial has ended, C prints a mean return of -inf, which JSON does not have.
        return json.loads(output_of(program, *arguments).replace("-inf", "null"))


def output_of(*command: object, **variables: str) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=ROOT, env=os.environ | variables)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def game(*arguments: object) -> dict[str, Any]:
    return json.loads(output_of(*GAME, *arguments, "--json").splitlines()[-1])


def ready_run(level: str | Path, threads: int = 1, file: Path | None = None, **settings: Any) -> Any:
    """Start a run, with the learner in `file` if there is one, and compile what it needs."""
    run = begin(open_level(level, Choices(settings)), OwnLearner.read(file) if file else None)
    run.threads = threads
    run.warm_up()
    return run


def nanoseconds_a_step(run: Any, steps: int) -> float:
    took = seconds(run.advance, steps, clock=process_time)
    return float(took / run.steps * 1e9)


def seconds(
    work: Callable[..., object], *arguments: object, tries: int = 1, clock: Callable[[], float] = perf_counter
) -> float:
    """The quickest of so many tries."""

    def once() -> float:
        began = clock()
        work(*arguments)
        return clock() - began

    return min(once() for _ in range(tries))


def in_turns(*timings: Callable[[], float], rounds: int = 3) -> list[float]:
    """The median of each, so that a passing disturbance falls on all of them or on none."""
    results = [[timing() for timing in timings] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*results, strict=True)]


def find_a_display() -> None:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
        print("No display: frames are drawn, but not sent to one.\n")


def head(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
