"""Choose a level's file. What is typed narrows the list, or is a path of its own."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from ...errors import InputError
from ...levels.catalogue import LEVEL_SUFFIXES, SAVE_SUFFIX
from ...levels.saves import about_save
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..common.popups import Dialog
from ..common.worker import Worker
from .keyboard import after_typing, is_for_a_field
from .saving import date_text

ROW_HEIGHT, WHEEL_ROWS, LONGEST_PATH = 28, 3, 4096


class Entry(NamedTuple):
    name: str
    is_folder: bool


class Listing(NamedTuple):
    folder: str
    entries: list[Entry]
    trouble: str = ""


def list_folder(folder: str) -> Listing:
    """Its folders and then its levels, without the hidden ones."""
    entries = []
    try:
        with os.scandir(folder) as found:
            for each in found:
                with suppress(OSError):  # such as a link that leads round in a circle
                    is_level = each.name.lower().endswith(LEVEL_SUFFIXES) and each.is_file()
                    if not each.name.startswith(".") and (is_level or each.is_dir()):
                        entries.append(Entry(each.name, is_folder=not is_level))
    except OSError as error:
        return Listing(folder, [], f"This folder cannot be read: {error.strerror}.")
    return Listing(folder, sorted(entries, key=lambda entry: (not entry.is_folder, entry.name.casefold())))


class FilePicker(Dialog):
    def __init__(self, folder: str, worker: Worker, open_file: Callable[[Path], None]) -> None:
        self.folder, self.worker, self.open_file = folder, worker, open_file
        self.typed, self.problem = "", ""
        self.listing = Listing("", [])
        self.shown: list[Entry] = []
        self.selected: int | None = None
        self.top, self.rows = 0, 1  # the first row in view, and how many fit
        self._dates: dict[Path, str] = {}
        self._has_seen_key = False  # the key that opened the picker sends its letter afterwards
        self._type("")

    @property
    def path(self) -> str:
        """What is typed, taken from the present folder unless it is a whole path. Copied paths come in quotes."""
        return os.path.join(self.folder, os.path.expanduser(self.typed.strip("\"'")))

    def _type(self, text: str) -> None:
        self.typed, self.problem = text[:LONGEST_PATH], ""
        folder = os.path.abspath(os.path.dirname(self.path))
        if folder == self.listing.folder:
            self._show(self.listing)
        else:
            self.worker.do("Reading the folder", lambda: list_folder(folder), self._show)

    def _show(self, listing: Listing) -> None:
        wanted = os.path.basename(self.path).casefold()
        self.listing, self.top, self.selected = listing, 0, None
        self.shown = [entry for entry in listing.entries if wanted in entry.name.casefold()]

    def choose(self, path: str) -> None:
        """Go into a folder, or open a file."""
        if os.path.isdir(path):
            self.folder = os.path.abspath(path)
            self._type("")
        elif os.path.exists(path):
            self.folder = os.path.dirname(os.path.abspath(path))
            self.open_file(Path(path))
        else:
            self.problem = "There is no such file or folder."

    def go_up(self) -> None:
        self.choose(os.path.dirname(self.listing.folder))

    def accept(self) -> None:
        """The selected row; or else the very path that is typed; or else the first row that it fits."""
        if self.selected is not None or (self.shown and not os.path.exists(self.path)):
            self.choose(os.path.join(self.listing.folder, self.shown[self.selected or 0].name))
        else:
            self.choose(self.path)

    def handle(self, event: pygame.Event) -> bool:
        self._has_seen_key |= event.type in (pygame.KEYDOWN, pygame.KEYUP)
        if event.type == pygame.MOUSEWHEEL:
            self._scroll_to(self.top - event.y * WHEEL_ROWS)
        elif not (is_for_a_field(event) and self._has_seen_key):
            return False
        elif (typed := after_typing(self.typed, event)) is None:
            self._press(event)
        else:
            added = typed[len(self.typed) :]
            is_a_pasted_path = event.type == pygame.KEYDOWN and os.path.isabs(added.strip("\"'"))
            self._type(added if is_a_pasted_path else typed)
        return True

    def _press(self, event: pygame.Event) -> None:
        moves = {
            pygame.K_UP: -1,
            pygame.K_DOWN: 1,
            pygame.K_PAGEUP: -self.rows,
            pygame.K_PAGEDOWN: self.rows,
            pygame.K_HOME: -len(self.shown),
            pygame.K_END: len(self.shown),
        }
        if event.key in moves and self.shown:
            here = -1 if self.selected is None else self.selected
            self.selected = min(max(here + moves[event.key], 0), len(self.shown) - 1)
            self._scroll_to(min(max(self.top, self.selected - self.rows + 1), self.selected))
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.accept()
        elif event.key == pygame.K_LEFT and not self.typed:
            self.go_up()

    def _scroll_to(self, top: int) -> None:
        self.top = max(0, min(top, len(self.shown) - self.rows))

    def draw(self, pen: Pen) -> None:
        inside = notices.dialog_frame(pen, (760, 580), "Open a level or a save")
        places = [Button("Up", Call(self.go_up), tip="Left arrow"), Button("Home", Call(self.choose, str(Path.home())))]
        left = widgets.buttons(pen, (inside.x, inside.y + 12), places, 28, 13.5) + 12
        as_chapter = Call(self.open_file, Path(self.listing.folder))
        chapter = Button("Open as a chapter", as_chapter, tip="This folder's levels, in the order of their names")
        end = widgets.buttons(pen, (inside.right, inside.y + 12), [chapter], 28, 13.5, leftwards=True) - 12
        pen.text(widgets.ending(pen, self.listing.folder, end - left), (left, inside.y + 12), 14, theme.MUTED)
        self._draw_list(pen, FRect(inside.x, inside.y + 36, inside.w, inside.h - 106))

        y = inside.bottom - 42
        right = widgets.buttons(pen, (inside.right, y), [Button("Open", Call(self.accept), True)], leftwards=True)
        field = FRect(inside.x, y - 16, right - inside.x - 8, 32)
        widgets.text_field(pen, field, self.typed, "Type part of a name, or type or paste a path")
        advice = self.problem or "A level with an unusual ending is not listed, but opens if you type its name."
        colour = theme.BAD if self.problem else theme.MUTED
        pen.text(advice, (inside.x, inside.bottom - 6), 12.5, colour, width=inside.w)

    def _date_of(self, entry: Entry) -> str:
        """A save's, read when it first comes into view."""
        path = Path(self.listing.folder, entry.name)
        if path not in self._dates:
            self._dates[path] = ""
            if path.suffix.lower() == SAVE_SUFFIX:
                with suppress(InputError):
                    self._dates[path] = date_text(about_save(path).when)
        return self._dates[path]

    def _draw_list(self, pen: Pen, rect: FRect) -> None:
        pen.box(rect, theme.WELL)
        self.rows = max(1, int((rect.h - 8) // ROW_HEIGHT))
        for number, entry in enumerate(self.shown[self.top : self.top + self.rows], self.top):
            row = FRect(rect.x + 4, rect.y + 4 + (number - self.top) * ROW_HEIGHT, rect.w - 20, ROW_HEIGHT)
            hovered = pen.hot(row, Call(self.choose, os.path.join(self.listing.folder, entry.name)))
            if hovered or number == self.selected:
                pen.box(row, theme.CONTROL_LIT if number == self.selected else theme.CONTROL, 6)
            if entry.is_folder:
                pen.box(FRect(row.x + 9, row.centery - 7, 8, 6), theme.LINE, 2)
                pen.box(FRect(row.x + 9, row.centery - 5, 17, 12), theme.LINE, 2)
            else:
                pen.icon("flag", (row.x + 18, row.centery), 20)
            date = pen.text(self._date_of(entry), (row.right - 8, row.centery), 12.5, theme.MUTED, "midright")
            pen.text(entry.name, (row.x + 36, row.centery), width=date.x - row.x - 44)
        if len(self.shown) > self.rows:
            thumb = FRect(rect.right - 11, 0, 6, max(20, (rect.h - 8) * self.rows / len(self.shown)))
            thumb.y = rect.y + 4 + (rect.h - 8 - thumb.h) * min(1, self.top / (len(self.shown) - self.rows))
            pen.box(thumb, theme.FAINT, 3)
        if not self.shown:
            nothing = (
                "No level or folder here has that in its name." if self.listing.entries else "There are no levels here."
            )
            pen.text(self.listing.trouble or nothing, rect.center, 14, theme.MUTED, "center", width=rect.w - 20)
