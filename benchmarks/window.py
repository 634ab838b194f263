"""The window: its frames, how much of the simulation's speed it leaves, and what it costs when nobody is looking."""

import gc
import math
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import pygame

from benchmarks.bench import Bench, find_a_display, head, row
from game.api import load
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.play.common.session import LaunchOptions
from game.play.critters.world_board import Tab, WorldBoard
from game.play.maze.maze_board import MazeBoard
from game.play.shell.app import App
from game.play.shell.recorder import compose
from game.play.shell.window import FrameLoop, open_window, play
from game.render.toolkit.actions import Command

SIZE, FRAMES = (1440, 900), 400
SETTLING_SECONDS, IDLE_SECONDS = 1.5, 3


def _app(level: str | Path, speed: float | None = math.inf, **settings: Any) -> App:
    choices = Choices(settings)
    app = App(open_level(level, choices), LaunchOptions(choices), speed)
    app.worker.threaded = False  # so that compiling is over before the frames are timed
    return app


def _sandboxes(bench: Bench) -> Iterator[tuple[str, str | Path, App]]:
    for level in ("cs200", "safe"):
        yield level, level, _app(level)
    every_maze = [name for name in MazeBoard.OVERLAYS if name not in ("visits", "error")]
    every_world = [name for name in WorldBoard.OVERLAYS if name != "follow"]
    for name, path, overlays in (
        ("512 × 512", bench.maze(512, 0.1), every_maze),
        ("10,000 critters", bench.world(10_000), every_world),
    ):
        for zoom in (1, 12):
            app = _app(path)
            compose(app, overlays, None, zoom)
            yield f"{name}, every overlay, zoom {zoom}", path, app


def _race(level: str | Path, rival: str) -> App:
    app = _app(level)
    app.workspace.scene.race.start({"learner": rival})
    return app


def _critter(tab: Tab, **settings: Any) -> App:
    app = _app("safe", start_energy=1e9, max_energy=1e9, **settings)  # so that it lives to the last frame
    assert isinstance(app.scene.board, WorldBoard)
    app.scene.board.open_critter(0)
    app.scene.board.card.show(tab)
    return app


def _views(bench: Bench) -> Iterator[tuple[str, App]]:
    app = _app("cs200", speed=None)
    app.welcome_if_new()
    yield "The first screen", app
    for level in ("edge", "numb"):
        app = _app(level, speed=None)
        for command in (Command.PAUSE, Command.FASTER, Command.FASTER):
            app.perform(command)
        yield f"`{level}` with five seeds, at 4 × the pace, to its result", app
    yield "A critter's senses", _critter(Tab.SENSES)
    yield "The weights of `deep`", _critter(Tab.WEIGHTS, learner="deep")
    yield "A race on `safe`", _race("safe", "replay")
    yield "A race of 10,000 critters", _race(bench.world(10_000), "random")
    app = _race("cliff", "sarsa")
    assert isinstance(app.scene.board, MazeBoard)
    app.scene.board.graph.toggle_seeds()
    yield "A race on `cliff`, with many seeds", app


def _time_frames(window: pygame.Window, name: str, app: App, level: str | Path | None = None) -> None:
    app.update(0, 0)
    app.worker.threaded = True
    gc.freeze()  # as the game does, once it has started
    shown, share = play(window, app, FRAMES), ""
    gc.unfreeze()
    if level:
        share = f"{load(level).advance(shown['steps'])['seconds'] / shown['seconds']:.0%}"
    row(name, f"{shown['frames'] / shown['seconds']:.1f}", f"{shown['frame_ms_p99']:.1f}", share)


def _share_of_a_core(loop: FrameLoop) -> str:
    for seconds in (SETTLING_SECONDS, IDLE_SECONDS):
        began, used = perf_counter(), process_time()
        while perf_counter() - began < seconds:
            loop.play_one()
            loop.rest()
    return f"{(process_time() - used) / (perf_counter() - began):.1%}"


def window(bench: Bench) -> None:
    find_a_display()
    shown = open_window(SIZE, may_be_unseen=True)
    head("1440 × 900", "Frames/s", "99th percentile, ms", "Share of `run`'s speed")
    for name, level, app in _sandboxes(bench):
        _time_frames(shown, name, app, level)
    for name, app in _views(bench):
        _time_frames(shown, name, app)

    print()
    head("Left alone", "Share of a core")
    app = _app("cliff", speed=None)
    app.perform(Command.PAUSE)
    row("`cliff`, paused", _share_of_a_core(FrameLoop(shown, app)))
    loop = FrameLoop(shown, _app("safe", speed=None))
    shown.hide()  # which it takes as being minimised, and needs no window manager
    row("`safe`, running and minimised", _share_of_a_core(loop))
    shown.destroy()
