"""Everything else that users call, at a usual size and at ten times that."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.bench import GAME, Bench, game, head, output_of, row, seconds
from game.api import load
from game.lab.timeline import Timeline
from game.levels.formats.wall_drawing import draw
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.sim.level import MazeLevel
from game.sim.maze.answers import GridAnswers
from game.sim.maze.generate import generate
from game.sim.maze.layout import DOWN, LEFT, RIGHT, UP
from game.sim.start import start

SIDES, GRID_SIDES, CRITTERS = (200, 632), (100, 316), (1000, 10_000)


def _write(bench: Bench, side: int, kind: str) -> Path:
    maze, path = generate(side, side, 11, 0.05), bench.folder / f"{kind}-{side}.txt"
    if kind == "wall list":
        rows, columns = np.indices(maze.exits.shape)
        walls = [~maze.open_towards(direction) for direction in (UP, RIGHT, DOWN, LEFT)]
        np.savetxt(path, np.stack([columns, side - 1 - rows, *walls], axis=-1).reshape(-1, 6), "%d")
    else:
        letters = {"drawing": ("", ""), "box drawing": ("+-|", "┼─│"), "block grid": ("+-|*", "###S")}[kind]
        path.write_text(draw(maze).translate(str.maketrans(*letters)), encoding="utf-8")
    return path


def _read(bench: Bench, kind: str, side: int) -> float:
    return seconds(open_level, _write(bench, side, kind), tries=2)


def _save(bench: Bench, count: int, loading: bool) -> float:
    run, path = load(bench.world(count)), bench.folder / f"run-{count}.critterlab"
    run.advance(50)
    saving = seconds(run.save, path, tries=2)
    return seconds(load, path, tries=2) if loading else saving


def _grid(bench: Bench, side: int, kind: str) -> Path:
    """Slippery ground, a tenth of it walls or holes."""
    is_blocked = np.random.default_rng(side).random((side, side)) < 0.1
    is_blocked[:2, :2] = is_blocked[-2:, -2:] = False
    cells = np.where(is_blocked, "H", "F") if kind == "lake" else np.where(is_blocked, "#", ".")
    cells[0, 0], cells[-1, -1] = "S", "G"
    path = bench.folder / f"{kind}-{side}.txt"
    path.write_text("\n".join(map("".join, cells.tolist())))
    return path


def _solve(bench: Bench, kind: str, settings: dict[str, float], side: int) -> float:
    level = open_level(_grid(bench, side, kind), Choices(settings)).level
    assert isinstance(level, MazeLevel)
    return seconds(lambda: GridAnswers(level).values, tries=2)


def _transitions(bench: Bench, side: int) -> float:
    from game.envs.maze import MazeEnv

    return seconds(getattr, MazeEnv(_grid(bench, side, "lake")), "P")


def _sweep(bench: Bench, seeds: int) -> float:
    """The first call does the runs and plots them; a second finds them done, and only plots."""
    files = "--out", bench.folder / f"runs-{seeds}.csv", "--plot", bench.folder / f"runs-{seeds}.png"
    return seconds(game, "sweep", "cliff", "--trials", 100, "--seeds", seeds, "--curves", *files)


def _step_back(bench: Bench, count: int) -> float:
    timeline = Timeline(start(open_level(bench.world(count)).level))
    for _ in range(5):
        timeline.advance(20)
        timeline.checkpoint()
    return seconds(timeline.seek, timeline.run.steps - 1)


def _browse(bench: Bench, count: int) -> float:
    """Every frame until the first page has its pictures."""
    levels = bench.folder / "data/levels"
    levels.mkdir(parents=True, exist_ok=True)
    for seed in range(count):
        (levels / f"{seed}.maze").write_text(draw(generate(20, 20, seed)))
    script = """
import time, pygame
from game.play.campaign.progress import Profile, Progress
from game.play.shell.browser import YOURS, Browser
from game.render.toolkit.pen import Pen
began, surface = time.perf_counter(), pygame.Surface((1440, 900))
browser = Browser(Progress(Profile()), None, [], print, print, print)
browser.show_tab(YOURS)
for _ in range(15): browser.draw(Pen(surface))
print(time.perf_counter() - began)"""
    return float(output_of(sys.executable, "-c", script).split()[-1])


def everything_else(bench: Bench) -> None:
    def learn(level: object, learner: str, *length: object) -> float:
        return game("run", level, "--learner", learner, *length)["seconds"]

    def record(suffix: str, length: int) -> float:
        return seconds(
            game, "record", "safe", "--out", bench.folder / f"film{suffix}", "--seconds", length, "--size", "960x600"
        )

    cells, crowd = "40,000 cells", "1,000 critters"
    jobs: list[tuple[str, tuple[int, int], Callable[[Any], float]]] = [
        *(
            (f"Read a {kind}, {cells}", SIDES, partial(_read, bench, kind))
            for kind in ("drawing", "box drawing", "block grid", "wall list")
        ),
        (f"`check`, {cells}", SIDES, lambda side: seconds(game, "check", bench.maze(side))),
        (
            f"`generate`, {cells}",
            SIDES,
            lambda side: seconds(output_of, *GAME, "generate", "--rows", side, "--columns", side),
        ),
        ("`solve` a slippery field, 10,000 cells", GRID_SIDES, partial(_solve, bench, "field", {"slip": 0.2})),
        ("`solve` a lake with γ = 1, 10,000 cells", GRID_SIDES, partial(_solve, bench, "lake", {"discount_rate": 1})),
        ("`env.P`, 10,000 cells", GRID_SIDES, partial(_transitions, bench)),
        ("`sweep` and plot, 200 runs", (200, 2000), partial(_sweep, bench)),
        ("The same again, from its CSV", (200, 2000), partial(_sweep, bench)),
        (f"`planner` to the proof, {cells}", SIDES, lambda side: learn(bench.maze(side, 0.05), "planner")),
        ("`q`, 10M steps", (10**7, 10**8), lambda steps: learn(bench.maze(64), "q", "--steps", steps)),
        *(
            (
                f"`{name}`, 100 steps, {crowd}",
                CRITTERS,
                partial(lambda name, count: learn(bench.world(count), name, "--steps", 100), name),
            )
            for name in ("replay", "deep", "random")
        ),
        (
            "A Python robot, 10,000 steps",
            (10**4, 10**5),
            lambda steps: learn("wide", "examples/my_robot.py", "--steps", steps),
        ),
        (
            "A Python brain, 100 steps, 16 critters",
            (16, 160),
            lambda count: learn(bench.world(count), "examples/my_brain.py", "--steps", 100),
        ),
        (f"Save, {crowd}", CRITTERS, partial(_save, bench, loading=False)),
        (f"Load, {crowd}", CRITTERS, partial(_save, bench, loading=True)),
        (f"Step back, {crowd}", CRITTERS, partial(_step_back, bench)),
        ("`record` a GIF, 2 s", (2, 20), partial(record, ".gif")),
        ("`record` an MP4, 2 s", (2, 20), partial(record, ".mp4")),
        ("The level browser, 30 levels", (30, 300), partial(_browse, bench)),
    ]
    head("Job", "ms", "Ten times the size, ms", "Growth")
    for name, sizes, job in jobs:
        usual, large = map(job, sizes)
        row(name, f"{usual * 1000:,.0f}", f"{large * 1000:,.0f}", f"{large / usual:.1f}×")
