"""The game's own picture, without a display."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pygame

from game.errors import InputError
from game.levels.files import check_writable
from game.play.critters.scene import WorldScene
from game.play.maze.scene import MazeScene
from game.play.shell.app import App
from game.play.shell.shortcuts import overlay_names
from game.render.toolkit import export

FRAMES_PER_SECOND = {".png": 1, ".gif": 20, ".mp4": 30}
FOREVER = 1e9


def check_can_record(path: Path) -> None:
    if path.suffix.lower() not in FRAMES_PER_SECOND:
        raise InputError(f"cannot record to {path}: end its name with .png, .gif or .mp4")
    check_writable(path)
    if path.suffix.lower() == ".mp4":
        export.find_ffmpeg()


def compose(app: App, overlays: Sequence[str] | None, critter: int | None, zoom: float = 1) -> None:
    """Choose what the picture shows. `overlays` of None keeps the game's own."""
    scene = app.desk.scenes[app.desk.kind] = getattr(app.scene, "behind", app.scene)
    app.stage.notice, scene.session.clock.paused, scene.camera.zoom = None, False, zoom
    if critter is not None:
        if not isinstance(scene, WorldScene) or critter >= len(scene.run.world.bodies):
            raise InputError(f"there is no critter {critter} in this level: they are numbered from 0")
        scene.on_choose(critter)
    if overlays is not None:
        known = overlay_names(scene.KIND)
        if unknown := set(overlays) - {*known, "none"}:
            raise InputError(f"a {scene.KIND} has no overlay {min(unknown)!r}: use none, or some of {','.join(known)}")
        scene.overlays = [] if critter is None else ["network"]
        for name in overlays:
            if name != "none" and name not in scene.overlays:
                scene.toggle(name)
    if critter is not None and zoom > 1 and "follow" not in scene.overlays:
        scene.overlays.append("follow")


def frames(app: App, size: tuple[int, int], count: int, seconds_each: float) -> Iterator[pygame.Surface]:
    """Time is the film's, not the clock's, so a recording is the same on any machine."""
    surface, scene = pygame.Surface(size, 0, 32), app.scene
    app.draw(surface)  # lays the scene out
    while isinstance(scene, MazeScene) and scene.shows("study") and not (scene.study and scene.study.is_done):
        scene.update(0, 1)
    for number in range(count):
        app.update(seconds_each if number else 0, FOREVER)
        app.page.forget()
        app.draw(surface)
        yield surface


def write(path: Path, size: tuple[int, int], pictures: Iterator[pygame.Surface]) -> None:
    suffix = path.suffix.lower()
    if suffix == ".png":
        export.write_png(path, next(pictures))
    elif suffix == ".gif":
        export.write_gif(path, size, pictures, FRAMES_PER_SECOND[suffix])
    else:
        export.write_mp4(path, size, pictures, FRAMES_PER_SECOND[suffix])
