"""Opens a file in the window: lets the player pick it, asks about its symbols if need be, and says how it was read."""

import operator
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pygame

from ...errors import InputError
from ...levels import catalogue, critter_file
from ...levels.catalogue import LEVEL_SUFFIXES, SAVE_SUFFIX
from ...levels.formats.legend import ROLES, Legend, Reading, UnknownSymbols
from ...levels.loading import open_level
from ...levels.opened import Choices, Opened, describe_ends
from ...levels.remembered_legends import open_remembering, remember
from ...levels.saves import about_save
from ...render.dialogs import Entry, FileList, Symbols, draw_file_picker, draw_files, draw_legend_dialog
from ...render.toolkit.actions import Call
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, Pager, date_text
from ...sim.level import MazeLevel
from ..common.popups import Dialog, Popups
from ..common.session import LaunchOptions
from ..common.worker import Worker
from .keyboard import after_typing, is_enter, is_for_a_field

MOST_RINGS = 8  # a symbol this rare gets a ring on each cell, since its cells may be too small to see


class FileOpening:
    def __init__(self, popups: Popups, worker: Worker, start: Callable[[str, LaunchOptions, Opened], object]) -> None:
        self.popups, self.worker, self.start = popups, worker, start
        self._swapped: tuple[Choices, Choices] | None = None  # before the last swap, and after it

    def open(self, path: Path, options: LaunchOptions) -> None:
        label = "Opening the level" if catalogue.is_bundled(path) else f"Opening {path.name}"
        self.read(label, path, options, partial(self.start, label))

    def read(
        self, label: str, path: Path, options: LaunchOptions, then: Callable[[LaunchOptions, Opened], object]
    ) -> None:
        """Read the file in the background and pass it to `then`, or else ask about its unknown symbols."""

        def work() -> Callable[[], object]:
            try:
                opened, choices = open_remembering(path, options.choices)
            except UnknownSymbols as question:
                return partial(self.ask, path, options, question.reading)
            return partial(then, options._replace(choices=choices), opened)

        self.worker.do(label, work, operator.call)  # what `work` returns is called on the window's thread

    def ask(self, path: Path, options: LaunchOptions, reading: Reading) -> None:
        self.popups.dialog = LegendDialog(path.name, reading, partial(self._try_legend, path, options))

    def _try_legend(self, path: Path, options: LaunchOptions, legend: Legend) -> None:
        """Open the file with a legend. If that makes no maze, the dialog stays open and says why."""
        label, dialog = f"Opening {path.name}", self.popups.dialog
        options = options._replace(choices=replace(self._unswapped(options.choices), legend=legend))

        def work() -> Opened | InputError:
            try:
                return open_level(path, options.choices)
            except InputError as error:
                return error

        def finish(found: Opened | InputError) -> None:
            if isinstance(found, Opened):
                self.popups.dialog = None
                if remark := remember(path, legend):
                    self.popups.say(remark)
                self.start(label, options, found)
            elif isinstance(found, UnknownSymbols):  # the file has changed meanwhile
                self.ask(path, options, found.reading)
            elif isinstance(dialog, LegendDialog):
                dialog.problem = f"That makes no maze: {str(found).removeprefix(f'{path}: ')}"

        self.worker.do(label, work, finish)

    def _unswapped(self, choices: Choices) -> Choices:
        return self._swapped[0] if self._swapped and self._swapped[1] is choices else choices

    def _swap(self, path: Path, options: LaunchOptions, level: MazeLevel) -> None:
        """Swap the start with the first goal. Swapping again brings all the goals back."""
        choices = self._unswapped(options.choices)
        if choices is options.choices:
            row, column = level.maze.goal_cells[0].tolist()
            choices = replace(choices, start=(row, column), goals=[level.maze.start])
            self._swapped = options.choices, choices
        self.open(path, options._replace(choices=choices))

    def notice(self, opened: Opened, options: LaunchOptions) -> Notice | None:
        """Return the notice on how a file was read. A bundled level, a save or a challenge shows only notes."""
        level, path = opened.level, opened.path
        is_own_file = path and not (catalogue.is_bundled(path) or opened.saved_run or level.settings.challenge)
        if not (path and is_own_file and isinstance(level, MazeLevel)):
            return Notice(opened.title, "\n".join(opened.notes)) if opened.notes else None
        buttons = []
        if opened.reading:
            buttons.append(Button("Change symbols…", Call(self.ask, path, options, opened.reading)))
        if level.maze.goals.any():
            buttons.append(Button("Swap start and goal", Call(self._swap, path, options, level)))
        ends = f"{describe_ends(level).capitalize()} (row, column)."
        return Notice(opened.title, "\n".join([ends, *opened.notes]), tuple(buttons))


class LegendDialog(Dialog):
    """Lets the player choose what each symbol of a maze file stands for."""

    def __init__(self, name: str, reading: Reading, use: Callable[[Legend], object]) -> None:
        grid, self.use = reading.grid, use
        self.roles, self.asked = dict(reading.roles), sorted(reading.unknown)
        places = {}
        for symbol in self.asked + sorted(set(reading.having(*ROLES)) & set(grid.counts)):
            is_rare = grid.counts[symbol] <= MOST_RINGS
            places[symbol] = np.argwhere(grid.where([symbol])).tolist() if is_rare else [[*grid.first_place(symbol)]]
        self.symbols, self.pager, self.problem = Symbols(name, grid, places, self.roles), Pager(), ""

    @property
    def undecided(self) -> list[str]:
        return [symbol for symbol in self.asked if symbol not in self.roles]

    def choose(self, symbol: str, role: str) -> None:
        self.roles[symbol], self.problem = role, ""

    def accept(self) -> None:
        if self.undecided:
            self.problem = f"First choose a role for {' and '.join(self.undecided)}."
        else:
            self.use({symbol: self.roles[symbol] for symbol in self.symbols.places})

    def handle(self, event: pygame.Event) -> bool:
        if is_enter(event):
            self.accept()
        return is_enter(event)

    def draw(self, pen: Pen) -> None:
        go = Button("Open", Call(self.accept), not self.undecided, "Enter")
        draw_legend_dialog(pen, self.symbols, self.pager, self.choose, go, self.problem)


WHEEL_ROWS, LONGEST_PATH = 3, 4096


def list_folder(folder: str) -> FileList:
    """List a folder's subfolders and then its levels, without the hidden ones."""
    try:
        paths = {name: os.path.join(folder, name) for name in os.listdir(folder) if not name.startswith(".")}
    except OSError as error:
        return FileList(folder, [], f"This folder cannot be read: {error.strerror}.")
    names = sorted(paths, key=str.casefold)
    suffixes = (*LEVEL_SUFFIXES, critter_file.SUFFIX)
    levels = [name for name in names if name.lower().endswith(suffixes) and os.path.isfile(paths[name])]
    entries = [Entry(name, True) for name in names if os.path.isdir(paths[name])]
    return FileList(folder, entries + [Entry(name, False) for name in levels], "There are no levels here.")


def _date_of_save(path: str) -> str:
    with suppress(InputError):
        if path.lower().endswith(SAVE_SUFFIX):
            return date_text(about_save(Path(path)).when)
    return ""


class FilePicker(Dialog):
    """Lets the player choose a level's file. Typed text narrows the list, or is a path of its own."""

    def __init__(self, folder: str, worker: Worker, open_file: Callable[[Path], None]) -> None:
        self.folder, self.worker, self.open_file = folder, worker, open_file
        self.typed, self.problem = "", ""
        self.listing = self.shown = FileList("", [], "")  # the whole folder, and the entries that match the typing
        self.rows = 1  # that fit in view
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

    def _show(self, listing: FileList) -> None:
        wanted = os.path.basename(self.path).casefold()
        matches = [entry for entry in listing.entries if wanted in entry.name.casefold()]
        if_empty = "No level or folder here has that in its name." if listing.entries else listing.if_empty
        self.listing, self.shown = listing, FileList(listing.folder, matches, if_empty)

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
        if self.shown.selected is not None or (self.shown.entries and not os.path.exists(self.path)):
            self.choose(os.path.join(self.listing.folder, self.shown.entries[self.shown.selected or 0].name))
        else:
            self.choose(self.path)

    def handle(self, event: pygame.Event) -> bool:
        self._has_seen_key |= event.type in (pygame.KEYDOWN, pygame.KEYUP)
        if event.type == pygame.MOUSEWHEEL:
            self._scroll_to(self.shown.top - event.y * WHEEL_ROWS)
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
        files, count = self.shown, len(self.shown.entries)
        rows_up = {pygame.K_UP: 1, pygame.K_PAGEUP: self.rows, pygame.K_HOME: count}.get(event.key, 0)
        rows_down = {pygame.K_DOWN: 1, pygame.K_PAGEDOWN: self.rows, pygame.K_END: count}.get(event.key, 0)
        if count and (rows_up or rows_down):
            here = -1 if files.selected is None else files.selected
            files.selected = min(max(here + rows_down - rows_up, 0), count - 1)
            self._scroll_to(min(max(files.top, files.selected - self.rows + 1), files.selected))
        elif is_enter(event):
            self.accept()
        elif event.key == pygame.K_LEFT and not self.typed:
            self.go_up()

    def _scroll_to(self, top: int) -> None:
        self.shown.top = max(0, min(top, len(self.shown.entries) - self.rows))

    def draw(self, pen: Pen) -> None:
        places = [Button("Up", Call(self.go_up), tip="Left arrow"), Button("Home", Call(self.choose, str(Path.home())))]
        tip = "This folder's levels, in the order of their names"
        chapter = Button("Open as a chapter", Call(self.open_file, Path(self.shown.folder)), tip=tip)
        room = draw_file_picker(pen, self.shown.folder, self.typed, self.problem, places, chapter, Call(self.accept))
        self.rows = draw_files(pen, room, self.shown, self.choose, self._date_of)
