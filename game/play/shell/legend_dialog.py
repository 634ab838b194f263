"""Show a grid as a picture, and let the player choose what each of its symbols stands for."""

import math
import re
from collections.abc import Callable

import numpy as np
import pygame
from pygame import FRect

from ...levels.formats.legend import CLIFF, EXIT, FLOOR, GOAL, PIT, ROLES, START, WALL, Legend, Reading
from ...levels.formats.symbol_grid import DARK, MISSING, SPACE
from ...render.toolkit import art, notices, theme, widgets
from ...render.toolkit.actions import Call, NoAction
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..common.popups import Dialog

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
