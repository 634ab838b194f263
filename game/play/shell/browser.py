"""The screen of levels: the campaign's map, the sandboxes, and what is the player's own."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

import pygame
from pygame import FRect

from ...lab.campaign.measures import MOST_STARS
from ...levels import catalogue
from ...levels.catalogue import Chapter
from ...render.campaign.scores import draw_stars
from ...render.toolkit import bars, theme, widgets
from ...render.toolkit.actions import Call, Command
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, counted
from ..campaign.progress import Progress, solutions_folder
from ..common.popups import Dialog
from .kept_runs import KeptRun
from .map_page import MapPage
from .previews import Preview, Previews
from .saving import date_text

CARD_HEIGHT, LEAST_CARD_WIDTH, GAP = 140, 430, 10
CAMPAIGN, CHAPTERS, SANDBOXES, YOURS, KEPT = "Campaign", "Chapters", "Sandboxes", "Yours", "Kept runs"
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
ADVICE = {
    SANDBOXES: "These have no goal: every panel, the editor and races are yours to play with.",
    YOURS: "Drop any maze file, world file or save on the window to open it, or a folder to make it a chapter.",
    KEPT: "Newer runs push these out. To keep one for good, bring it back and save it.",
}
NOTHING = {YOURS: "The levels and runs that you save appear here.", KEPT: "Long runs that you leave appear here."}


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
        """It opens at the `current` level, if that is in a chapter."""
        self.progress, self.open_file, self.bring_back, self.say = progress, open_file, bring_back, say
        self.cards: dict[str, Sequence[Path | KeptRun]] = {
            SANDBOXES: catalogue.sandboxes(),
            YOURS: catalogue.own_levels(),
            KEPT: kept,
        }
        self.tab, self.page, self.previews = CAMPAIGN, 0, Previews()
        self._read_maps()
        if current:
            self.choose(current.resolve())

    def _read_maps(self) -> None:
        self.progress.read_chapters_again()
        chapters = self.progress.chapters
        by_tab = {
            CAMPAIGN: [chapter for chapter in chapters if chapter.number],
            CHAPTERS: [chapter for chapter in chapters if not chapter.number],
        }
        self.maps = {tab: MapPage(some, self.progress, self.open_file) for tab, some in by_tab.items() if some}

    def choose(self, path: Path) -> None:
        for tab, page in self.maps.items():
            if path in page.levels:
                self.tab, page.chosen = tab, path

    def show_tab(self, tab: str) -> None:
        self.tab, self.page = tab, 0

    def turn(self, pages: int) -> None:
        self.page += pages

    def forget(self, chapter: Chapter) -> None:
        self.progress.forget_chapter(chapter)
        self._read_maps()
        self.tab = self.tab if self.tab in self.maps else CAMPAIGN

    def copy_solutions_folder(self) -> None:
        pygame.scrap.put_text(str(solutions_folder()))
        self.say(f"Your best solutions are files in {solutions_folder()}. That path is now on the clipboard.")

    def handle(self, event: pygame.Event) -> bool:
        page = self.maps.get(self.tab)
        if not page or event.type != pygame.KEYDOWN:
            return False
        if event.key in ARROWS:
            page.move(*ARROWS[event.key])
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            page.open_chosen()
        else:
            return False
        return True

    def draw(self, pen: Pen) -> None:
        self.previews.begin_frame()
        pen.fill(pen.area, theme.BACKGROUND)
        self._draw_top(pen, FRect(0, 0, pen.area.w, bars.TOP_BAR))
        room = FRect(14, bars.TOP_BAR + 12, pen.area.w - 28, pen.area.h - bars.TOP_BAR - 26)
        if page := self.maps.get(self.tab):
            page.draw(pen, room, self.previews, self._buttons_for(page))
        else:
            self._draw_cards(pen, room)

    def _buttons_for(self, page: MapPage) -> list[Button]:
        buttons = []
        if (chapter := catalogue.chapter_with(page.chosen, page.chapters)) and not chapter.number:
            buttons.append(Button("Take off the list", Call(self.forget, chapter), tip="Its files and stars stay"))
        if any(page.stars.values()):
            buttons.append(Button("Hand in", Call(self.copy_solutions_folder), tip="Where your best solutions are"))
        return buttons

    def _draw_top(self, pen: Pen, bar: FRect) -> None:
        pen.fill(bar, theme.CARD)
        y, tabs = bar.centery, [*self.maps, *self.cards]
        others = [
            Button("New maze…", Command.NEW_MAZE, tip="M"),
            Button("Open…", Command.OPEN_FILE, tip="A file, or a folder of levels as a chapter: O"),
            Button("×", Command.CLOSE, tip="Esc"),
        ]
        right = widgets.buttons(pen, (bar.right - 16, y), others, leftwards=True)
        if page := self.maps.get(self.tab):
            scored = sum(self.previews.of(path).challenge is not None for path in page.levels)
            count = f"{sum(page.stars.values())} of {MOST_STARS * scored}"
            pen.icon("star", (pen.text(count, (right - 20, y), 15, anchor="midright").x - 15, y), 21, theme.ACCENT)
        pen.icon("critter", (32, y), 32, theme.TEAMS["coral"])
        left = pen.text("Critter Lab", (58, y), 19, face="bold").right + 28 if bar.w > 1050 else 62
        widgets.buttons(pen, (left, y), [Button(tab, Call(self.show_tab, tab), tab == self.tab) for tab in tabs])

    def _draw_cards(self, pen: Pen, room: FRect) -> None:
        items, across = self.cards[self.tab], max(1, int((room.w + GAP) // (LEAST_CARD_WIDTH + GAP)))
        per_page = across * int((room.h - 30) // (CARD_HEIGHT + GAP))
        pages = max(1, math.ceil(len(items) / per_page))
        self.page %= pages
        width = (room.w - GAP * (across - 1)) / across
        for place, item in enumerate(items[self.page * per_page :][:per_page]):
            row, column = divmod(place, across)
            rect = FRect(room.x + column * (width + GAP), room.y + row * (CARD_HEIGHT + GAP), width, CARD_HEIGHT)
            if isinstance(item, KeptRun):
                when = date_text(datetime.fromtimestamp(item.when))
                preview = Preview(item.title, f"{counted(item.steps, 'step')} with {item.learner}.\nLeft on {when}.")
                _draw_card(pen, rect, preview, Call(self.bring_back, item), 0)
            else:
                preview = self.previews.of(item, round((CARD_HEIGHT - 20) * pen.scale))
                _draw_card(pen, rect, preview, Call(self.open_file, item), self.progress.stars(item))

        y, left = room.bottom - 14, room.right
        if pages > 1:
            pager = [
                Button("‹", Call(self.turn, -1)),
                Button(f"Page {self.page + 1} of {pages}  ›", Call(self.turn, 1)),
            ]
            left = widgets.buttons(pen, (room.right, y), pager, 28, 13.5, leftwards=True)
        pen.text(ADVICE[self.tab], (room.x + 4, y), 13, theme.MUTED, width=left - room.x - 14)
        if not items:
            pen.text(NOTHING[self.tab], room.center, 15, theme.MUTED, "center")


def _draw_card(pen: Pen, rect: FRect, preview: Preview, action: Call, stars: int) -> None:
    pen.box(rect, theme.WELL if pen.hot(rect, action) else theme.CARD, 10)
    picture = FRect(rect.x + 10, rect.y + 10, rect.h - 20, rect.h - 20)
    if preview.picture:
        pen.stamp(preview.picture, picture.center)
    else:
        pen.icon("flag", picture.center, 56)
    words = FRect(picture.right + 14, rect.y + 36, rect.right - picture.right - 26, rect.h - 42)
    pen.text(preview.title, (words.x, rect.y + 22), 15, face="bold", width=words.w - (58 if preview.challenge else 0))
    pen.paragraph(preview.brief, words, 12.5, theme.MUTED)
    if preview.challenge:
        draw_stars(pen, (rect.right - 36, rect.y + 22), stars, 15)
