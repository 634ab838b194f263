"""A page of chapters: every level with its stars, and below them the one that is chosen."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from pygame import FRect

from ...levels.catalogue import Chapter
from ...render.campaign import level_map
from ...render.campaign.scores import figure
from ...render.toolkit.actions import Call
from ...render.toolkit.layout import GAP, cut
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, counted
from ...sim.goal_measures import measure
from ..campaign.progress import Progress
from .previews import Previews

DETAIL_HEIGHT, LEAST_ACROSS = 112, 7


class Row(NamedTuple):
    chapter: Chapter
    levels: Sequence[Path]


class MapPage:
    def __init__(self, chapters: Sequence[Chapter], progress: Progress, open_file: Callable[[Path], object]) -> None:
        self.chapters, self.progress, self.open_file = chapters, progress, open_file
        self.levels = [path for chapter in chapters for path in chapter.levels]
        self.stars = {path: progress.stars(path) for path in self.levels}
        self.chosen = next((path for path in self.levels if not self.stars[path]), self.levels[0])
        self.pages = 1
        self._rows: list[Row] = []
        self._rows_a_page = 1
        self._mouse: object = None

    def _row_of(self, path: Path) -> int:
        return next((number for number, row in enumerate(self._rows) if path in row.levels), 0)

    @property
    def page(self) -> int:
        return self._row_of(self.chosen) // self._rows_a_page

    def turn(self, pages: int) -> None:
        self.chosen = self._rows[(self.page + pages) % self.pages * self._rows_a_page].levels[0]

    def move(self, right: int, down: int) -> None:
        if right:
            self.chosen = self.levels[(self.levels.index(self.chosen) + right) % len(self.levels)]
        elif self._rows:
            row = self._row_of(self.chosen)
            place, levels = self._rows[row].levels.index(self.chosen), self._rows[(row + down) % len(self._rows)].levels
            self.chosen = levels[min(place, len(levels) - 1)]

    def open_chosen(self) -> None:
        self.open_file(self.chosen)

    def draw(self, pen: Pen, room: FRect, previews: Previews, extra: Sequence[Button]) -> None:
        """Draw the page. The `extra` buttons go beside the one that plays."""
        detail = cut(room, DETAIL_HEIGHT if room.h > 620 else DETAIL_HEIGHT - 20)
        fitting = int((room.w - level_map.heading_width(room.w) - 24) // level_map.LEAST_PITCH)
        across = min(fitting, max(LEAST_ACROSS, *(min(len(chapter.levels), 10) for chapter in self.chapters)))
        self._rows = [
            Row(chapter, chapter.levels[first : first + across])
            for chapter in self.chapters
            for first in range(0, len(chapter.levels), across)
        ]
        self._rows_a_page = min(len(self._rows), max(1, int((room.h + GAP) // (level_map.LEAST_ROW_HEIGHT + GAP))))
        self.pages = math.ceil(len(self._rows) / self._rows_a_page)
        pitch = min((room.h + GAP) / self._rows_a_page, level_map.MOST_ROW_HEIGHT + GAP)
        has_moved, self._mouse = self._mouse not in (None, pen.mouse), pen.mouse
        for place, row in enumerate(self._rows[self.page * self._rows_a_page :][: self._rows_a_page]):
            levels = [self._on_map(row.chapter, path, previews) for path in row.levels]
            rect = FRect(room.x, room.y + place * pitch, room.w, pitch - GAP)
            hovered = level_map.draw_chapter(pen, rect, row.chapter, levels, across)
            if hovered is not None and has_moved:
                self.chosen = row.levels[hovered]
        level_map.draw_details(pen, detail, *self._details(previews, extra))

    def _on_map(self, chapter: Chapter, path: Path, previews: Previews) -> level_map.MapLevel:
        preview = previews.of(path)
        tag, stars = (preview.challenge.tag, self.stars[path]) if preview.challenge else ("watch", None)
        number, action = chapter.number_of(path), Call(self.open_file, path)
        return level_map.MapLevel(number, preview.title, tag, stars, path == self.chosen, action)

    def _details(self, previews: Previews, extra: Sequence[Button]) -> tuple[str, str, str, list[Button]]:
        """Describe the chosen level: its heading, the player's record, its brief, and the buttons."""
        preview, tries = previews.of(self.chosen), self.progress.tries(self.chosen)
        buttons = [*extra, Button("Continue" if tries else "Play", Call(self.open_chosen), True, "Enter")]
        if self.pages > 1:
            buttons.insert(0, Button(f"Page {self.page + 1} of {self.pages}  ›", Call(self.turn, 1)))
        record = "Won before there were stars." if self.stars[self.chosen] else ""
        if preview.challenge and (best := self.progress.best(self.chosen, preview.challenge)):
            figures = [f"{measure(key).label.lower()} {figure(value)}" for key, value in best.measures.items()][:2]
            record = f"{len(tries)} {'try' if len(tries) == 1 else 'tries'}. "
            record += f"Best: {counted(best.stars, 'star')}, {', '.join(figures)}."
        return f"{self.progress.number_of(self.chosen)}  {preview.title}", record, preview.brief, buttons
