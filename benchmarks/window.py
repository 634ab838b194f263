"""The window: its frames, and how much of the simulation's speed it leaves."""

from typing import Any

from benchmarks.bench import Bench, find_a_display, game, head, row
from game.play.critters.scene import WorldScene
from game.play.maze.scene import MazeScene


def window(bench: Bench) -> None:
    find_a_display()
    head("1440 × 900, `--speed max`", "Frames/s", "99th percentile, ms", "Share of `run`'s speed")
    every_maze = ",".join(name for name in MazeScene.EVERY_OVERLAY if name not in ("visits", "error"))
    every_world = ",".join(WorldScene.OVERLAYS)
    cases: list[tuple[Any, ...]] = [("cs200", "cs200"), ("safe", "safe")]
    for zoom in (1, 3, 8, 12, 30):
        cases.append(
            (f"512 × 512, every overlay, zoom {zoom}", bench.maze(512, 0.1), "--overlays", every_maze, "--zoom", zoom)
        )
    for zoom in (1, 4, 11, 30):
        overlays = every_world if zoom > 1 else every_world.replace("follow,", "")
        cases.append(
            (
                f"10,000 critters, every overlay, zoom {zoom}",
                bench.world(10_000),
                "--overlays",
                overlays,
                "--zoom",
                zoom,
            )
        )
    for name, level, *options in cases:
        shown = game(level, "--speed", "max", "--frames", 600, "--size", "1440x900", *options)
        plain = game("run", level, "--steps", shown["steps"])
        share = plain["seconds"] / shown["seconds"]
        row(name, f"{shown['frames'] / shown['seconds']:.1f}", f"{shown['frame_ms_p99']:.1f}", f"{share:.0%}")
