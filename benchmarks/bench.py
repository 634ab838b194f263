"""Inputs to time, and ways to run and report."""

import json
import math
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

from game.levels.formats.wall_drawing import draw
from game.sim.maze.generate import generate

ROOT = Path(__file__).resolve().parent.parent
GAME = sys.executable, str(ROOT / "main.py")


@dataclass
class Bench:
    folder: Path
    yardsticks: Path | None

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

    def yardstick(self, name: str, *arguments: object) -> dict[str, Any] | None:
        if not self.yardsticks:
            return None
        if not (program := self.folder / name).exists():
            output_of("cc", "-O3", "-march=native", self.yardsticks / f"{name}.c", "-o", program, "-lm")
        return json.loads(output_of(program, *arguments))


def output_of(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=ROOT)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def game(*arguments: object) -> dict[str, Any]:
    return json.loads(output_of(*GAME, *arguments, "--json").splitlines()[-1])


def seconds(work: Callable[..., object], *arguments: object, tries: int = 1) -> float:
    """The quickest of so many tries."""

    def once() -> float:
        began = perf_counter()
        work(*arguments)
        return perf_counter() - began

    return min(once() for _ in range(tries))


def find_a_display() -> None:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
        print("No display: frames are drawn, but not sent to one.\n")


def head(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
