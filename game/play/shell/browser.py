"""Runs the screen of levels, with tabs for the campaign's map, the sandboxes, the player's own levels and kept runs."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, lru_cache, partial
from pathlib import Path

import pygame
from pygame import FRect

from ...errors import InputError
from ...lab.campaign.measures import MOST_STARS
from ...levels import catalogue
from ...levels.catalogue import Chapter
from ...levels.formats.legend import UnknownSymbols
from ...levels.loading import open_level
from ...levels.opened import Choices
from ...levels.remembered_legends import with_remembered_legend
from ...levels.saves import about_save
from ...render import level_browser
from ...render.campaign.scores import describe_measures
from ...render.level_browser import PICTURE_SIZE, Card, Preview, draw_browser_frame, draw_cards
from ...render.toolkit.actions import Call
from ...render.toolkit.layout import GAP, cut
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, Pager, counted, date_text
from ..campaign.progress import Progress, solutions_folder
from ..common.popups import Dialog
from .kept_runs import KeptRun
from .keyboard import ARROWS, is_enter

QUICK_BYTES, QUICK_CELLS = 100_000, 200_000  # a larger level would hold up the list, so it gets no picture
DETAIL_HEIGHT, ACROSS = 112, 6
CAMPAIGN, EXERCISES, CHAPTERS = "Campaign", "Exercises", "Chapters"
SANDBOXES, YOURS, KEPT = "Sandboxes", "Yours", "Kept runs"
ADVICE = {
    SANDBOXES: "These have no goal: every panel, the editor and races are yours to play with.",
    YOURS: "Drop any maze file, world file or save on the window to open it, or a folder to make it a chapter.",
    KEPT: "Newer runs push these out. To keep one for good, bring it back and save it.",
}
NOTHING = {YOURS: "The levels and runs that you save appear here.", KEPT: "Long runs that you leave appear here."}


def describe_save(path: Path) -> str:
    """Return a sentence on what a save holds and when it was made."""
    try:
        about = about_save(path)
    except InputError as error:
        return f"It cannot be opened: {error}."
    step = "" if about.steps is None else f", at step {about.steps:,}"
    return f"{about.title or 'A run'}{step}. Saved on {date_text(about.when)}."


def preview_of(path: Path, picture_size: int = 0) -> Preview:
    """Read a level's title, description and picture, unless this version of its file has been read before."""
    legend = tuple(with_remembered_legend(path, Choices()).legend.items())
    return _read_preview(path, picture_size, legend, catalogue.version_of(path))


@lru_cache(maxsize=1024)
def _read_preview(path: Path, size: int, legend: tuple[tuple[str, str], ...], _version: object) -> Preview:
    if path.suffix == catalogue.SAVE_SUFFIX:
        return Preview(path.stem, describe_save(path))
    try:
        if path.stat().st_size > QUICK_BYTES:
            return Preview(path.stem, "A large level.")
        opened = open_level(path, Choices(legend=dict(legend)))
    except UnknownSymbols:
        return Preview(path.stem, "Open it to say what its symbols stand for.")
    except (InputError, OSError) as error:
        return Preview(path.stem, str(error).removeprefix(f"{path}: "))
    level, challenge = opened.level, opened.level.settings.challenge
    has_picture = size and math.prod(level.shape) <= QUICK_CELLS and not (challenge and challenge.walk)
    return Preview(opened.title, opened.brief, challenge, level_browser.thumbnail(level, size) if has_picture else None)


class MapPage:
    """A page of chapters shows every level with its stars, and below them the one that is chosen."""

    def __init__(self, chapters: Sequence[Chapter], progress: Progress, open_file: Callable[[Path], object]) -> None:
        self.chapters, self.progress, self.open_file = chapters, progress, open_file
        self.levels = [path for chapter in chapters for path in chapter.levels]
        self.previews = {path: preview_of(path) for path in self.levels}
        self.stars = {path: progress.stars(path) for path in self.levels}
        self.chosen = next((path for path in self.levels if not self.stars[path]), self.levels[0])
        self._rows = [(chapter, chapter.levels) for chapter in chapters]  # drawing wraps the long ones
        self._mouse: object = None

    @property
    def _chosen_row(self) -> int:
        return next(number for number, (_, levels) in enumerate(self._rows) if self.chosen in levels)

    def choose(self, path: Path) -> None:
        self.chosen = path

    def move(self, right: int, down: int) -> None:
        if right:
            self.chosen = self.levels[(self.levels.index(self.chosen) + right) % len(self.levels)]
        else:
            here, there = (self._rows[(self._chosen_row + rows) % len(self._rows)][1] for rows in (0, down))
            self.chosen = there[min(here.index(self.chosen), len(there) - 1)]

    def draw(self, pen: Pen, room: FRect, extra: Sequence[Button]) -> None:
        """Draw the rows around the chosen level. The `extra` buttons go beside the one that plays."""
        detail = cut(room, DETAIL_HEIGHT if room.h > 620 else DETAIL_HEIGHT - 20)
        most_rows, most_across = level_browser.map_capacity(room)
        across = min(most_across, ACROSS)
        self._rows = [
            (chapter, chapter.levels[first : first + across])
            for chapter in self.chapters
            for first in range(0, len(chapter.levels), across)
        ]
        per_page = min(len(self._rows), most_rows)
        page, pages = self._chosen_row // per_page, math.ceil(len(self._rows) / per_page)
        pitch = min((room.h + GAP) / per_page, level_browser.MOST_ROW_HEIGHT + GAP)
        has_moved, self._mouse = self._mouse not in (None, pen.mouse), pen.mouse
        for place, (chapter, paths) in enumerate(self._rows[page * per_page :][:per_page]):
            cards = {path: Card(self.previews[path], Call(self.open_file, path), self.stars[path]) for path in paths}
            rect = FRect(room.x, room.y + place * pitch, room.w, pitch - GAP)
            hovered = level_browser.draw_chapter(pen, rect, chapter, cards, self.chosen, across)
            if hovered and has_moved:
                self.chosen = hovered
        _, next_levels = self._rows[(page + 1) % pages * per_page]
        turn = Button(f"Page {page + 1} of {pages}  ›", Call(self.choose, next_levels[0]))
        self._draw_details(pen, detail, [turn, *extra] if pages > 1 else extra)

    def _draw_details(self, pen: Pen, rect: FRect, extra: Sequence[Button]) -> None:
        preview, tries = self.previews[self.chosen], self.progress.tries(self.chosen)
        play = Button("Continue" if tries else "Play", Call(self.open_file, self.chosen), True, "Enter")
        record = "Won before there were stars." if self.stars[self.chosen] else ""
        if preview.challenge and (best := self.progress.best(self.chosen, preview.challenge)):
            record = f"{len(tries)} {'try' if len(tries) == 1 else 'tries'}. "
            record += f"Best: {counted(best.stars, 'star')}, {', '.join(describe_measures(best.measures)[:2])}."
        heading = f"{self.progress.number_of(self.chosen)}  {preview.title}"
        level_browser.draw_details(pen, rect, heading, record, preview.brief, [*extra, play])


class Browser(Dialog):
    COVERS_ALL = True

    def __init__(
        self,
        progress: Progress,
        current: Path | None,
        kept: Sequence[KeptRun],
        open_file: Callable[[Path], object],
        bring_back: Callable[[KeptRun], object],
        say: Callable[[str], object],
    ) -> None:
        """Read every chapter's levels, which may be slow. The browser opens at `current`, if that is in a chapter."""
        self.progress, self.open_file, self.bring_back, self.say = progress, open_file, bring_back, say
        self.lists: dict[str, Sequence[Path | KeptRun]] = {SANDBOXES: catalogue.sandboxes()}
        self.lists |= {YOURS: catalogue.own_levels(), KEPT: kept}
        self.tab, self.pager, self._preview_of = CAMPAIGN, Pager(), cache(preview_of)
        progress.read_chapters()
        self._make_maps()
        for tab, page in self.maps.items():
            if current and current.resolve() in page.levels:
                self.tab, page.chosen = tab, current.resolve()

    def _make_maps(self) -> None:
        by_tab = {
            CAMPAIGN: [chapter for chapter in self.progress.chapters if chapter.number and not chapter.is_exercises],
            EXERCISES: [chapter for chapter in self.progress.chapters if chapter.is_exercises],
            CHAPTERS: [chapter for chapter in self.progress.chapters if not chapter.number],
        }
        self.maps = {tab: MapPage(some, self.progress, self.open_file) for tab, some in by_tab.items() if some}

    def show_tab(self, tab: str) -> None:
        self.tab, self.pager = tab, Pager()

    def forget(self, chapter: Chapter) -> None:
        self.progress.forget_chapter(chapter)
        self._make_maps()
        self.tab = self.tab if self.tab in self.maps else CAMPAIGN

    def copy_solutions_folder(self) -> None:
        pygame.scrap.put_text(str(solutions_folder()))
        self.say(f"Your best solutions are files in {solutions_folder()}. That path is now on the clipboard.")

    def handle(self, event: pygame.Event) -> bool:
        page = self.maps.get(self.tab)
        if page and is_enter(event):
            self.open_file(page.chosen)
        elif page and event.type == pygame.KEYDOWN and event.key in ARROWS:
            page.move(*ARROWS[event.key])
        else:
            return False
        return True

    def draw(self, pen: Pen) -> None:
        tabs = [Button(tab, Call(self.show_tab, tab), tab == self.tab) for tab in (*self.maps, *self.lists)]
        if page := self.maps.get(self.tab):
            scored = sum(preview.challenge is not None for preview in page.previews.values())
            room = draw_browser_frame(pen, tabs, f"{sum(page.stars.values())} of {MOST_STARS * scored}")
            page.draw(pen, room, self._buttons_for(page))
        else:
            card_of = partial(self._card, picture_size=round(PICTURE_SIZE * pen.scale))
            notes = ADVICE[self.tab], NOTHING.get(self.tab, "")
            draw_cards(pen, draw_browser_frame(pen, tabs, ""), self.lists[self.tab], card_of, self.pager, notes)

    def _buttons_for(self, page: MapPage) -> list[Button]:
        buttons = []
        if (chapter := catalogue.chapter_with(page.chosen, page.chapters)) and not chapter.number:
            buttons.append(Button("Take off the list", Call(self.forget, chapter), tip="Its files and stars stay"))
        if any(page.stars.values()):
            buttons.append(Button("Hand in", Call(self.copy_solutions_folder), tip="Where your best solutions are"))
        return buttons

    def _card(self, item: Path | KeptRun, picture_size: int) -> Card:
        if isinstance(item, Path):
            return Card(self._preview_of(item, picture_size), Call(self.open_file, item), self.progress.stars(item))
        when = date_text(datetime.fromtimestamp(item.when))
        brief = f"{counted(item.steps, 'step')} with {item.learner}.\nLeft on {when}."
        return Card(Preview(item.title, brief), Call(self.bring_back, item), 0)
