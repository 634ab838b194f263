"""Runs the screen of levels, with tabs for the campaign, the sandboxes, the player's own levels and kept runs."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import pygame

from ...lab.campaign.measures import MOST_STARS
from ...levels import catalogue
from ...levels.catalogue import Chapter
from ...render.level_browser import PICTURE_SIZE, Card, Preview, draw_browser_frame, draw_cards
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, Pager, counted, date_text
from ..campaign.progress import Progress, solutions_folder
from ..common.popups import Dialog
from .kept_runs import KeptRun
from .keyboard import is_enter
from .map_page import MapPage
from .previews import Previews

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
        """The browser opens at the `current` level, if that is in a chapter."""
        self.progress, self.open_file, self.bring_back, self.say = progress, open_file, bring_back, say
        self.cards: dict[str, Sequence[Path | KeptRun]] = {
            SANDBOXES: catalogue.sandboxes(),
            YOURS: catalogue.own_levels(),
            KEPT: kept,
        }
        self.tab, self.pager, self.previews = CAMPAIGN, Pager(), Previews()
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
        self.tab, self.pager = tab, Pager()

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
        elif is_enter(event):
            page.open_chosen()
        else:
            return False
        return True

    def draw(self, pen: Pen) -> None:
        self.previews.begin_frame()
        tabs = [Button(tab, Call(self.show_tab, tab), tab == self.tab) for tab in (*self.maps, *self.cards)]
        if page := self.maps.get(self.tab):
            scored = sum(self.previews.of(path).challenge is not None for path in page.levels)
            room = draw_browser_frame(pen, tabs, f"{sum(page.stars.values())} of {MOST_STARS * scored}")
            page.draw(pen, room, self.previews, self._buttons_for(page))
        else:
            card_of = partial(self._card, picture_size=round(PICTURE_SIZE * pen.scale))
            notes = ADVICE[self.tab], NOTHING.get(self.tab, "")
            draw_cards(pen, draw_browser_frame(pen, tabs, ""), self.cards[self.tab], card_of, self.pager, notes)

    def _buttons_for(self, page: MapPage) -> list[Button]:
        buttons = []
        if (chapter := catalogue.chapter_with(page.chosen, page.chapters)) and not chapter.number:
            buttons.append(Button("Take off the list", Call(self.forget, chapter), tip="Its files and stars stay"))
        if any(page.stars.values()):
            buttons.append(Button("Hand in", Call(self.copy_solutions_folder), tip="Where your best solutions are"))
        return buttons

    def _card(self, item: Path | KeptRun, picture_size: int) -> Card:
        if isinstance(item, Path):
            return self.previews.of(item, picture_size), Call(self.open_file, item), self.progress.stars(item)
        when = date_text(datetime.fromtimestamp(item.when))
        brief = f"{counted(item.steps, 'step')} with {item.learner}.\nLeft on {when}."
        return Preview(item.title, brief), Call(self.bring_back, item), 0
