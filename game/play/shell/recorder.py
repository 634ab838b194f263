"""Records the game's screen as a picture or a film, without a display."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pygame

from ...errors import InputError
from ...levels.files import check_writable
from ...render.critters.world_overlays import FOLLOW, NETWORK
from ...render.toolkit import export
from .app import App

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
    board = app.workspace.scene.board
    app.popups.notice, board.session.clock.paused, board.camera.zoom = None, False, zoom
    if critter is not None:
        board.open_critter(critter)
    if overlays is not None:
        known = {overlay.name: overlay for overlay in board.overlays.available}
        if unknown := set(overlays) - {*known, "none"}:
            raise InputError(f"a {board.NAME} has no overlay {min(unknown)!r}: use none, or some of {','.join(known)}")
        board.overlays.on = [] if critter is None else [NETWORK]
        for name in overlays:
            if name != "none" and name not in board.overlays.on:
                board.toggle(known[name])
    if critter is not None and zoom > 1:
        board.overlays.bring_forward(FOLLOW)


def frames(app: App, size: tuple[int, int], count: int, seconds_each: float) -> Iterator[pygame.Surface]:
    """Draw a film's frames. Time is the film's, not the clock's, so a recording is the same on any machine."""
    surface, board = pygame.Surface(size, 0, 32), app.workspace.scene.board
    app.draw(surface)  # lays the scene out
    while board.is_calculating:
        board.update(0, 1)
    for number in range(count):
        app.update(seconds_each if number else 0, FOREVER)
        app.screen.forget()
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
