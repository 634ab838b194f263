"""The window: its frames, and how long it takes to skip to a level's result."""

import gc
import math
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import pygame

from benchmarks.bench import Bench, head, row
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.play.campaign.watched_level import WatchedLevel
from game.play.common.session import LaunchOptions
from game.play.shell.app import App
from game.play.shell.window import FrameLoop, open_window, play
from game.render.toolkit.actions import Command

SIZE, FRAMES = (1440, 900), 240


def _app(level: str | Path, speed: float | None = None, **settings: Any) -> App:
    choices = Choices(settings)
    return App(open_level(level, choices), LaunchOptions(choices), speed)


def _views(bench: Bench) -> Iterator[tuple[str, App]]:
    app = _app("cs200")
    app.welcome_if_new()
    yield "The first screen", app
    for level in ("edge", "numb", "boom_and_bust", "tournament"):
        app = _app(level)
        for command in (Command.PAUSE, Command.FASTER, Command.FASTER):
            app.perform(command)
        yield f"The level `{level}`, at 4 × the pace", app
    for level in ("cs200", "safe", "gym:Taxi-v4"):
        yield f"`{level}` at top speed", _app(level, math.inf)
    yield "A 512 × 512 maze at top speed", _app(bench.maze(512, 0.1), math.inf)
    yield "10,000 critters at top speed", _app(bench.world(10_000), math.inf)


def seconds_to_skip(window: pygame.Window, app: App) -> float:
    """Skip as soon as the level has opened, before any of its seeds has been judged."""
    scene, loop, began = app.scene, FrameLoop(window, app), perf_counter()
    assert isinstance(scene, WatchedLevel)
    app.perform(Command.JUMP)
    while not scene.card.message:
        loop.play_one()
        loop.rest()
    return perf_counter() - began


def frames(bench: Bench) -> None:
    window = open_window(SIZE, may_be_unseen=True)
    head("1440 × 900", "Frames a second", "99th percentile, ms")
    for name, app in _views(bench):
        gc.freeze()  # as the game does, once it has started
        shown = play(window, app, FRAMES)
        gc.unfreeze()
        row(name, f"{shown['frames'] / shown['seconds']:.0f}", f"{shown['frame_ms_p99']:.0f}")

    print()
    head("Skip to the result", "Seconds")
    for level in ("edge", "numb", "mutants"):
        row(f"`{level}`", f"{seconds_to_skip(window, _app(level)):.1f}")
    row("`hidden`, with `deep`", f"{seconds_to_skip(window, _app('hidden', learner='deep')):.1f}")
    window.destroy()
