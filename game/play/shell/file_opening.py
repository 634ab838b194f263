"""Open a file in the window: ask about its symbols if need be, and then say how it was read."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pygame
from pygame import FRect

from ...errors import InputError
from ...levels import catalogue
from ...levels.formats.legend import CLIFF, EXIT, FLOOR, GOAL, PIT, ROLES, START, WALL, Legend, Reading, UnknownSymbols
from ...levels.formats.symbol_grid import DARK, MISSING, SPACE
from ...levels.loading import open_level
from ...levels.opened import Choices, Opened, describe_ends
from ...levels.remembered_legends import open_remembering, remember
from ...render.toolkit import art, notices, theme, widgets
from ...render.toolkit.actions import Call, NoAction
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.level import MazeLevel
from ..common.popups import Dialog, Popups
from ..common.session import LaunchOptions
from ..common.worker import Worker

Start = Callable[[str, LaunchOptions, Opened], object]


class FileOpening:
    def __init__(self, popups: Popups, worker: Worker, start: Start) -> None:
        self.popups, self.worker, self.start = popups, worker, start
        self._swapped: tuple[Choices, Choices] | None = None  # before the last swap, and after it

    def open(self, path: Path) -> None:
        self.popups.dialog = None
        self._reopen(path, LaunchOptions())

    def _reopen(self, path: Path, options: LaunchOptions) -> None:
        label = "Opening the level" if catalogue.is_bundled(path) else f"Opening {path.name}"
        self.read(label, path, options, partial(self.start, label))

    def read(
        self, label: str, path: Path, options: LaunchOptions, then: Callable[[LaunchOptions, Opened], object]
    ) -> None:
        """If the file has unknown symbols, the player is asked about them instead."""

        def work() -> tuple[Opened, Choices] | Reading:
            try:
                return open_remembering(path, options.choices)
            except UnknownSymbols as question:
                return question.reading

        def finish(found: tuple[Opened, Choices] | Reading) -> None:
            if isinstance(found, Reading):
                self.ask(path, options, found)
            else:
                opened, choices = found
                then(options._replace(choices=choices), opened)

        self.worker.do(label, work, finish)

    def ask(self, path: Path, options: LaunchOptions, reading: Reading) -> None:
        self.popups.dialog = LegendDialog(path.name, reading, partial(self._try_legend, path, options))

    def _try_legend(self, path: Path, options: LaunchOptions, legend: Legend) -> None:
        """One that makes no maze, such as with two starts, leaves the dialog open to be corrected."""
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
        """Of several goals, the first becomes the start. Swapping again brings all of them back."""
        choices = self._unswapped(options.choices)
        if choices is options.choices:
            row, column = level.maze.goal_cells[0].tolist()
            choices = replace(choices, start=(row, column), goals=[level.maze.start])
            self._swapped = options.choices, choices
        self._reopen(path, options._replace(choices=choices))

    def notice(self, opened: Opened, options: LaunchOptions) -> Notice | None:
        """A bundled level, a save and a challenge need no word on how they were read."""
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


COLOURS = {
    WALL: theme.BLOCK, FLOOR: theme.BACKGROUND, START: theme.LINE, GOAL: theme.GOOD,
    PIT: theme.BAD, CLIFF: theme.SHARED, EXIT: theme.WALL,
}  # fmt: skip
# For the symbols that have no role yet, so that two of them can be told apart.
UNDECIDED = (theme.ACCENT, (255, 232, 170), (196, 128, 48))
MEANINGS = {
    WALL: "The robot cannot enter it",
    FLOOR: "The robot walks over it",
    START: "Each trial begins here",
    GOAL: "Reaching it ends the trial",
    PIT: "It ends the trial, at a heavy cost",
    CLIFF: "It sends the robot back to the start, at a heavy cost",
}
ROW_HEIGHT, LIST_WIDTH, BUTTON_WIDTH = 46, 470, 50
LARGEST_CELL, LEAST_LETTERED_CELL, MOST_LETTERS = 56, 15, 1200
MOST_RINGS = 8  # a symbol as rare as this is ringed, since its cells may be too small to see


class LegendDialog(Dialog):
    def __init__(self, name: str, reading: Reading, use: Callable[[Legend], object]) -> None:
        self.name, self.grid, self.use = name, reading.grid, use
        self.roles, self.asked = dict(reading.roles), sorted(reading.unknown)
        self.symbols = self.asked + sorted(symbol for symbol in reading.having(*ROLES) if symbol in self.grid.counts)
        self.places = {symbol: self._first_places(symbol) for symbol in self.symbols}
        self.page, self.problem = 0, ""
        self._picture: tuple[object, pygame.Surface] | None = None  # and what it depends on

    def _first_places(self, symbol: str) -> list[list[int]]:
        if self.grid.counts[symbol] > MOST_RINGS:
            return [list(self.grid.first_place(symbol))]
        return np.argwhere(self.grid.where([symbol])).tolist()

    @property
    def undecided(self) -> list[str]:
        return [symbol for symbol in self.asked if symbol not in self.roles]

    def choose(self, symbol: str, role: str) -> None:
        self.roles[symbol], self.problem = role, ""

    def turn(self, pages: int) -> None:
        self.page += pages

    def accept(self) -> None:
        if self.undecided:
            self.problem = f"First choose a role for {' and '.join(self.undecided)}."
        else:
            self.use({symbol: self.roles[symbol] for symbol in self.symbols})

    def handle(self, event: pygame.Event) -> bool:
        is_enter = event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
        if is_enter:
            self.accept()
        return is_enter

    def _colour(self, symbol: str) -> theme.Colour:
        if symbol in self.roles:
            return COLOURS[self.roles[symbol]]
        if re.fullmatch("#[0-9a-f]{6}", symbol):  # a picture's own colour
            red, green, blue = bytes.fromhex(symbol[1:])
            return red, green, blue
        return UNDECIDED[self.asked.index(symbol) % len(UNDECIDED)]

    def draw(self, pen: Pen) -> None:
        inside = notices.dialog_frame(pen, (1080, 600), "What do the symbols stand for?")
        rows, columns = self.grid.cells.shape
        about = f"{rows:,} × {columns:,} cells in {self.name}"
        pen.text(about, (inside.x, inside.y + 2), 13, theme.MUTED, width=inside.w)
        body = FRect(inside.x, inside.y + 22, inside.w, inside.h - 68)
        pointed_at = self._draw_list(pen, FRect(body.right - LIST_WIDTH, body.y, LIST_WIDTH, body.h))
        self._draw_grid(pen, FRect(body.x, body.y, body.w - LIST_WIDTH - 16, body.h), pointed_at)

        y = inside.bottom - 14
        go = Button("Open", Call(self.accept), not self.undecided, "Enter")
        width = widgets.buttons(pen, (inside.right, y), [go], leftwards=True) - inside.x - 12
        advice = self.problem or "Click a role for each symbol. Your choice is remembered for this file."
        height = min(2, len(pen.lines(advice, width, 13))) * 19
        pen.paragraph(
            advice, FRect(inside.x, y - height / 2, width, height), 13, theme.BAD if self.problem else theme.MUTED
        )

    def _draw_list(self, pen: Pen, rect: FRect) -> str | None:
        """Returns the symbol under the mouse."""
        fits_all = len(self.symbols) * ROW_HEIGHT <= rect.h
        per_page = max(1, int((rect.h - (0 if fits_all else 30)) // ROW_HEIGHT))
        pages = max(1, math.ceil(len(self.symbols) / per_page))
        self.page %= pages
        if pages > 1:
            pager = [
                Button("‹", Call(self.turn, -1)),
                Button(f"Page {self.page + 1} of {pages}  ›", Call(self.turn, 1)),
            ]
            widgets.buttons(pen, (rect.right, rect.bottom - 14), pager, 26, 13, leftwards=True)
        pointed_at = None
        for place, symbol in enumerate(self.symbols[self.page * per_page :][:per_page]):
            row = FRect(rect.x, rect.y + place * ROW_HEIGHT, rect.w, ROW_HEIGHT - 4)
            self._draw_row(pen, row, symbol)
            if pen.is_over(row):
                pointed_at = symbol
        return pointed_at

    def _draw_row(self, pen: Pen, rect: FRect, symbol: str) -> None:
        pen.box(rect, theme.WELL)
        if symbol not in self.roles:
            pen.outline(rect, theme.ACCENT, 8)
        swatch = FRect(rect.x + 7, rect.centery - 14, 28, 28)
        pen.box(swatch, self._colour(symbol), 5)
        left = rect.right - 4 - len(ROLES) * (BUTTON_WIDTH + 3)
        (row, column), count, x = self.places[symbol][0], self.grid.counts[symbol], swatch.right + 8
        pen.text(symbol, (x, rect.y + 13), 15, face="bold", width=left - x - 4)
        where = f"1 cell, at {row},{column}" if count == 1 else f"{count:,} cells"
        pen.text(where, (x, rect.y + 30), 12, theme.MUTED, width=left - x - 4)
        pen.hot(FRect(rect.x, rect.y, left - rect.x, rect.h), NoAction.TIP, f"First in row {row}, column {column}")
        for place, role in enumerate(ROLES):
            button = Button(role, Call(self.choose, symbol, role), self.roles.get(symbol) == role, MEANINGS[role])
            widgets.button(
                pen, FRect(left + place * (BUTTON_WIDTH + 3), rect.centery - 14, BUTTON_WIDTH, 28), button, 13
            )

    def _draw_grid(self, pen: Pen, room: FRect, pointed_at: str | None) -> None:
        pen.box(room, theme.WELL)
        rows, columns = self.grid.cells.shape
        cell = min((room.w - 20) / columns, (room.h - 20) / rows, LARGEST_CELL)
        rect = FRect(0, 0, cell * columns, cell * rows)
        rect.center = room.center
        place = pen.pixels(rect)
        key = place.size, pointed_at, dict(self.roles)
        if not self._picture or self._picture[0] != key:
            self._picture = key, self._paint((max(1, place.w), max(1, place.h)), pen.scale, pointed_at)
        pen.surface.blit(self._picture[1], place)
        if cell < LEAST_LETTERED_CELL:
            for symbol in self.symbols:
                if self.grid.counts[symbol] <= MOST_RINGS:
                    for row, column in self.places[symbol]:
                        centre = rect.x + (column + 0.5) * cell, rect.y + (row + 0.5) * cell
                        pen.dot(centre, 10, theme.TEXT if symbol == pointed_at else self._colour(symbol), ring=2)

    def _paint(self, size: tuple[int, int], scale: float, pointed_at: str | None) -> pygame.Surface:
        cells, symbols = self.grid.cells, self.grid.symbols
        colours = [theme.mix(self._colour(each), theme.TEXT, 0.3 if each == pointed_at else 0) for each in symbols]
        rows, columns = cells.shape
        ys, xs = np.arange(size[1]) * rows // size[1], np.arange(size[0]) * columns // size[0]
        pen = Pen(art.picture(art.packed(colours)[cells[np.ix_(ys, xs)]]), scale)
        cell = pen.area.w / columns
        if cell >= LEAST_LETTERED_CELL and cells.size <= MOST_LETTERS:
            for (row, column), place in np.ndenumerate(cells):
                if (symbol := symbols[place]) not in (SPACE, MISSING, DARK) and len(symbol) <= 4:
                    ink = theme.MUTED if self.roles.get(symbol) in (WALL, FLOOR) else theme.INK
                    pen.text(
                        symbol, ((column + 0.5) * cell, (row + 0.5) * cell), cell * 0.55, ink, "center", width=cell
                    )
        return pen.surface
