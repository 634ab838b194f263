"""The level browser."""

import math
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from ...errors import InputError
from ...levels import catalogue
from ...levels.formats.legend import UnknownSymbols
from ...levels.loading import open_level
from ...levels.opened import Choices
from ...levels.remembered_legends import with_remembered_legend
from ...render.thumbnails import thumbnail
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call, Command
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..common.popups import Dialog
from .kept_runs import KeptRun

CARD_HEIGHT, GAP = 128, 10
KEPT_TAB = "Kept runs"
QUICK_BYTES, QUICK_CELLS = 100_000, 200_000  # a larger level would hold up the list, so it gets no picture


class Preview(NamedTuple):
    title: str
    brief: str
    has_goal: bool = False
    picture: pygame.Surface | None = None
    is_won: bool = False


@lru_cache(maxsize=128)
def _preview(path: Path, size: int, legend: tuple[tuple[str, str], ...], _version: object) -> Preview:
    if path.suffix == catalogue.SAVE_SUFFIX:
        return Preview(path.stem, "A saved run. It goes on from where it stopped.")
    try:
        if path.stat().st_size > QUICK_BYTES:
            return Preview(path.stem, "A large level.")
        opened = open_level(path, Choices(legend=dict(legend)))
    except UnknownSymbols:
        return Preview(path.stem, "Open it to say what its symbols stand for.")
    except (InputError, OSError) as error:
        return Preview(path.stem, str(error).removeprefix(f"{path}: "))
    level, settings = opened.level, opened.level.settings
    rows, columns = level.shape
    is_secret = settings.challenge and settings.challenge.walk
    picture = thumbnail(level, size) if rows * columns <= QUICK_CELLS and not is_secret else None
    return Preview(opened.title, opened.brief, settings.challenge is not None, picture)


class Browser(Dialog):
    def __init__(
        self,
        tab: str,
        won: set[str],
        kept: Sequence[KeptRun],
        open_file: Callable[[Path], object],
        bring_back: Callable[[KeptRun], object],
    ) -> None:
        self.tabs: dict[str, Sequence[Path | KeptRun]] = {**catalogue.levels_by_tab(), KEPT_TAB: kept}
        self.tab, self.page, self.won = tab, 0, won
        self.open_file, self.bring_back = open_file, bring_back
        self.previews: dict[tuple[Path, int], Preview] = {}
        self._may_load = True

    def show_tab(self, tab: str) -> None:
        self.tab, self.page = tab, 0

    def turn(self, pages: int) -> None:
        self.page += pages

    def draw(self, pen: Pen) -> None:
        inside = notices.dialog_frame(pen, (1180, 664), "Levels")
        tabs = [Button(name, Call(self.show_tab, name), name == self.tab) for name in self.tabs]
        widgets.buttons(pen, (inside.x + 84, inside.y - 28), tabs, 28, 13.5)
        others = [Button("New maze…", Command.NEW_MAZE, tip="M"), Button("Open a file…", Command.OPEN_FILE, tip="O")]
        widgets.buttons(pen, (inside.right - 40, inside.y - 28), others, 28, 13.5, leftwards=True)

        items, across = self.tabs[self.tab], 3 if inside.w > 1000 else 2
        per_page = across * int((inside.h - 30) // (CARD_HEIGHT + GAP))
        pages = max(1, math.ceil(len(items) / per_page))
        self.page %= pages
        width, self._may_load = (inside.w - GAP * (across - 1)) / across, True
        for place, item in enumerate(items[self.page * per_page :][:per_page]):
            row, column = divmod(place, across)
            rect = FRect(inside.x + column * (width + GAP), inside.y + row * (CARD_HEIGHT + GAP), width, CARD_HEIGHT)
            if isinstance(item, KeptRun):
                when = time.strftime("%d %B at %H:%M", time.localtime(item.when))
                preview = Preview(item.title, f"{item.steps:,} steps with {item.learner}.\nLeft on {when}.")
                self._draw_card(pen, rect, preview, Call(self.bring_back, item))
            else:
                self._draw_card(pen, rect, self._preview_of(item, pen), Call(self.open_file, item))

        y, left = inside.bottom - 8, inside.right
        if pages > 1:
            pager = [
                Button("‹", Call(self.turn, -1)),
                Button(f"Page {self.page + 1} of {pages}  ›", Call(self.turn, 1)),
            ]
            left = widgets.buttons(pen, (inside.right, y), pager, 28, 13.5, leftwards=True)
        advice = "Drop any maze file, world file or save on the window to open it."
        nothing = "The levels and runs that you save appear here."
        if self.tab == KEPT_TAB:
            advice = "Newer runs push these out. To keep one for good, bring it back and press Ctrl+S."
            nothing = "Long runs that you leave appear here."
        pen.text(advice, (inside.x, y), 13, theme.MUTED, width=left - inside.x - 10)
        if not items:
            pen.text(nothing, inside.center, 15, theme.MUTED, "center")

    def _preview_of(self, path: Path, pen: Pen) -> Preview:
        key = path, round((CARD_HEIGHT - 20) * pen.scale)
        if key not in self.previews and self._may_load:  # one a frame keeps the window alive
            legend = tuple(with_remembered_legend(path, Choices()).legend.items())
            self.previews[key], self._may_load = _preview(*key, legend, catalogue.version_of(path)), False
        preview = self.previews.get(key, Preview(path.stem, ""))
        return preview._replace(is_won=catalogue.progress_key(path) in self.won)

    def _draw_card(self, pen: Pen, rect: FRect, preview: Preview, action: Call) -> None:
        hovered = pen.hot(rect, action)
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
        if preview.is_won:
            pen.icon("tick", badge, 18, theme.GOOD)
        elif preview.has_goal:
            pen.dot(badge, 8, theme.FAINT, ring=1.5)
