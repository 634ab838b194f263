"""Lets the player choose a level's file. Typed text narrows the list, or is a path of its own."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pygame

from ...errors import InputError
from ...levels.catalogue import LEVEL_SUFFIXES, SAVE_SUFFIX
from ...levels.saves import about_save
from ...render.file_dialogs import Entry, FileList, draw_file_picker
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, date_text
from ..common.popups import Dialog
from ..common.worker import Worker
from .keyboard import after_typing, is_enter, is_for_a_field

WHEEL_ROWS, LONGEST_PATH = 3, 4096


class Listing(NamedTuple):
    folder: str
    entries: list[Entry]
    error: str = ""


def list_folder(folder: str) -> Listing:
    """List a folder's subfolders and then its levels, without the hidden ones."""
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


def _date_of_save(path: str) -> str:
    with suppress(InputError):
        if path.lower().endswith(SAVE_SUFFIX):
            return date_text(about_save(Path(path)).when)
    return ""


class FilePicker(Dialog):
    def __init__(self, folder: str, worker: Worker, open_file: Callable[[Path], None]) -> None:
        self.folder, self.worker, self.open_file = folder, worker, open_file
        self.typed, self.problem = "", ""
        self.listing = Listing("", [])
        self.shown: list[Entry] = []
        self.selected: int | None = None
        self.top, self.rows = 0, 1  # the first row in view, and how many fit
        self._date_of = cache(_date_of_save)
        self._has_seen_key = False  # the key that opened the picker sends its letter afterwards
        self._type("")

    @property
    def path(self) -> str:
        """The typed path, relative to the present folder. Quotes are removed, as copied paths have them."""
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
        """Choose the selected row, or else the exact path that is typed, or else the first row that matches."""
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
        elif is_enter(event):
            self.accept()
        elif event.key == pygame.K_LEFT and not self.typed:
            self.go_up()

    def _scroll_to(self, top: int) -> None:
        self.top = max(0, min(top, len(self.shown) - self.rows))

    def draw(self, pen: Pen) -> None:
        folder, entries, error = self.listing
        if_empty = "No level or folder here has that in its name." if entries else "There are no levels here."
        files = FileList(folder, self.shown, self.top, self.selected, error or if_empty, self.choose, self._date_of)
        places = [Button("Up", Call(self.go_up), tip="Left arrow"), Button("Home", Call(self.choose, str(Path.home())))]
        tip = "This folder's levels, in the order of their names"
        chapter = Button("Open as a chapter", Call(self.open_file, Path(folder)), tip=tip)
        self.rows = draw_file_picker(pen, files, self.typed, self.problem, places, chapter, Call(self.accept))
