"""The level browser."""

import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from game.errors import InputError
from game.levels import catalogue
from game.levels.loading import open_level
from game.play.shell.help import frame
from game.play.shell.kept_runs import KeptRun
from game.render.thumbnails import thumbnail
from game.render.toolkit import theme, widgets
from game.render.toolkit.pen import Pen
from game.render.toolkit.widgets import Button

CARD_HEIGHT, GAP = 128, 10
QUICK_BYTES, QUICK_CELLS = 100_000, 200_000  # a larger level would hold up the list, so it gets no picture


class Preview(NamedTuple):
    title: str
    brief: str
    has_goal: bool = False
    picture: pygame.Surface | None = None


@lru_cache(maxsize=128)
def _preview(path: Path, size: int, _version: object) -> Preview:
    if path.suffix == catalogue.SAVE_SUFFIX:
        return Preview(path.stem, "A saved run. It goes on from where it stopped.")
    try:
        if path.stat().st_size > QUICK_BYTES:
            return Preview(path.stem, "A large level.")
        opened = open_level(path)
    except (InputError, OSError) as error:
        return Preview(path.stem, str(error).removeprefix(f"{path}: "))
    level, settings = opened.level, opened.level.settings
    rows, columns = level.shape
    is_secret = settings.challenge and settings.challenge.walk
    picture = thumbnail(level, size) if rows * columns <= QUICK_CELLS and not is_secret else None
    return Preview(opened.title, opened.brief, settings.challenge is not None, picture)


class Browser:
    def __init__(self, shelf: str, won: set[str], kept: Sequence[KeptRun] = ()) -> None:
        self.kept = kept
        self.shelves, self.shelf, self.won, self.page = catalogue.shelves(), shelf, won, 0
        self.previews: dict[tuple[Path, int], Preview] = {}

    def draw(self, pen: Pen) -> None:
        inside = frame(pen, (1180, 664), "Levels")
        tabs = [Button(name, ("shelf", name), name == self.shelf) for name in [*self.shelves, "Kept runs"]]
        widgets.buttons(pen, (inside.x + 84, inside.y - 28), tabs, 28, 13.5)
        others = [
            Button("New maze…", ("command", "generate"), tip="M"),
            Button("Open a file…", ("command", "browse"), tip="O"),
        ]
        widgets.buttons(pen, (inside.right - 40, inside.y - 28), others, 28, 13.5, leftwards=True)

        paths: Sequence[Path | KeptRun] = self.shelves.get(self.shelf, self.kept)
        across = 3 if inside.w > 1000 else 2
        per_page = across * int((inside.h - 30) // (CARD_HEIGHT + GAP))
        pages = max(1, -(-len(paths) // per_page))
        self.page %= pages
        width, has_loaded = (inside.w - GAP * (across - 1)) / across, False
        for place, path in enumerate(paths[self.page * per_page :][:per_page]):
            row, column = divmod(place, across)
            rect = FRect(inside.x + column * (width + GAP), inside.y + row * (CARD_HEIGHT + GAP), width, CARD_HEIGHT)
            if isinstance(path, KeptRun):
                when = time.strftime("%d %B at %H:%M", time.localtime(path.when))
                self._draw_card(pen, rect, path, Preview(path.title, f"Left at step {path.steps:,}, on {when}."))
                continue
            key = path, round((CARD_HEIGHT - 20) * pen.scale)
            if key not in self.previews and not has_loaded:  # one a frame keeps the window alive
                self.previews[key], has_loaded = _preview(*key, catalogue.version_of(path)), True
            self._draw_card(pen, rect, path, self.previews.get(key, Preview(path.stem, "")))

        y, left = inside.bottom - 8, inside.right
        if pages > 1:
            pager = [Button("‹", ("turn", -1)), Button(f"Page {self.page + 1} of {pages}  ›", ("turn", 1))]
            left = widgets.buttons(pen, (inside.right, y), pager, 28, 13.5, leftwards=True)
        advice = "Drop any maze file, world file or save on the window to open it."
        pen.text(advice, (inside.x, y), 13, theme.MUTED, width=left - inside.x - 10)
        if not paths:
            pen.text("The levels and runs that you save appear here.", inside.center, 15, theme.MUTED, "center")

    def _draw_card(self, pen: Pen, rect: FRect, path: Path | KeptRun, preview: Preview) -> None:
        hovered = pen.hot(rect, ("open" if isinstance(path, Path) else "bring_back", path))
        pen.box(rect, theme.CONTROL if hovered else theme.WELL, 10)
        picture = FRect(rect.x + 10, rect.y + 10, rect.h - 20, rect.h - 20)
        if preview.picture:
            pen.stamp(preview.picture, picture.center)
        else:
            pen.icon("flag", picture.center, 56)
        words = FRect(picture.right + 12, rect.y + 34, rect.right - picture.right - 22, rect.h - 38)
        pen.text(preview.title, (words.x, rect.y + 20), 15, face="bold", width=words.w - 26)
        pen.paragraph(preview.brief, words, 12.5, theme.MUTED)
        badge = rect.right - 20, rect.y + 20
        if isinstance(path, Path) and catalogue.progress_key(path) in self.won:
            pen.icon("tick", badge, 18, theme.GOOD)
        elif preview.has_goal:
            pen.dot(badge, 8, theme.FAINT, ring=1.5)

    def on_shelf(self, shelf: str) -> None:
        self.shelf, self.page = shelf, 0

    def on_turn(self, pages: int) -> None:
        self.page += pages
