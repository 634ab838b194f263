"""Draws the dialogs: help, choosing a learner, starting a race, waiting, and those about files."""

import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect

from ..levels.formats.legend import CLIFF, EXIT, FLOOR, GOAL, PIT, ROLES, START, WALL
from ..levels.formats.symbol_grid import DARK, MISSING, SPACE, SymbolGrid
from .toolkit import art, notices, theme, widgets
from .toolkit.actions import Action, Call, KeyAction, NoAction
from .toolkit.pen import Pen, Point
from .toolkit.widgets import Button, Slider

COMPILING = "Each kind of learner and world is compiled for this computer the first time that it plays."
HELP_TEXT = (
    "The robot keeps numbers for each cell, its guess at the steps or the rewards to come, and corrects them as it "
    "goes. Each critter has a small neural network that turns what it feels into a value for each action. "
    "Hover over anything to read it. Drag to pan, and click a line below to do it."
)
RACE_TEXT = "The run forks here, with the same state and random numbers. What should the copy do differently?"
DIALOG_WIDTH, ROW_HEIGHT, TITLE_WIDTH = 1000, 44, 148
SLIDERS_ACROSS, SLIDER_ROWS = 5, 2


def draw_waiting(pen: Pen, label: str, seconds: float, behind: pygame.Surface | None = None) -> None:
    pen.surface.fill(theme.BACKGROUND)
    if behind:
        pen.surface.blit(behind, (0, 0))
    card = notices.centred_card(pen, 620, 190)
    heading = 0 if math.cos(2 * seconds) > 0 else 180
    pen.icon("robot", (card.centerx + 60 * math.sin(2 * seconds), card.y + 58), 60, angle=heading)
    pen.text(f"{label}…", (card.centerx, card.y + 116), 18, anchor="center", face="bold", width=card.w - 40)
    if seconds > 0.7 and not label.startswith("Saving"):
        pen.text(COMPILING, (card.centerx, card.y + 150), 13, theme.MUTED, "center")


def draw_help(pen: Pen, actions: Sequence[KeyAction], choose: Callable[[KeyAction], object]) -> None:
    """Draw a column of keys for each section of the sorted actions. A click on a line chooses its action."""
    inside = notices.dialog_frame(pen, (1120, 566), "Critter Lab")
    top = inside.y + pen.paragraph(HELP_TEXT, FRect(inside.topleft, (inside.w, 64)), 14, theme.MUTED) + 22
    columns = {title: list(column) for title, column in groupby(actions, lambda each: each.shortcut.section)}
    caps, needs = {}, {}
    for title, column in columns.items():
        caps[title] = max(widgets.cap_width(pen, each.shortcut.cap) for each in column)
        needs[title] = caps[title] + max(pen.measure(each.shortcut.help, 13) for each in column) + 14
    x = inside.x
    for title, need in needs.items():
        width = inside.w * need / sum(needs.values())
        pen.text(title, (x, top), 14, theme.ACCENT, face="bold")
        for row, action in enumerate(columns[title], 1):
            y, shortcut, room = top + row * 30, action.shortcut, width - caps[title] - 14
            hovered = pen.hot(FRect(x, y - 14, width - 8, 28), Call(choose, action))
            widgets.key_cap(pen, (x, y), shortcut.cap, hovered=hovered)
            size = 13 if pen.measure(shortcut.help, 13) <= room else 11
            place = FRect(x + caps[title] + 8, y, room, 0)
            widgets.two_lines(pen, place, shortcut.help, size, theme.ACCENT if hovered else theme.TEXT)
        x += width


class LearnerChoice(NamedTuple):
    title: str
    summary: str
    refusal: str  # why it cannot play the level, if it cannot
    action: Action


def draw_learner_dialog(pen: Pen, choices: Sequence[LearnerChoice], chosen: str) -> None:
    height = math.ceil(len(choices) / 2) * ROW_HEIGHT + 112
    inside = notices.dialog_frame(pen, (DIALOG_WIDTH, height), "Choose a learner")
    _draw_learners(pen, FRect(inside.topleft, (inside.w, inside.h - 32)), choices, chosen)
    note = "The run starts again with it. To compare two learners, race them with X."
    pen.text(note, (inside.x, inside.bottom - 10), 13, theme.MUTED, width=inside.w)


def draw_race_dialog(
    pen: Pen, choices: Sequence[LearnerChoice], chosen: str, sliders: Sequence[Slider], start: Action, problem: str
) -> None:
    sliders_height = 48 * max(SLIDER_ROWS, math.ceil(len(sliders) / SLIDERS_ACROSS))
    height = 176 + sliders_height + math.ceil(len(choices) / 2) * ROW_HEIGHT
    inside = notices.dialog_frame(pen, (DIALOG_WIDTH, height), "Race")
    pen.text(RACE_TEXT, (inside.x, inside.y + 8), 14, theme.MUTED, width=inside.w)
    rails = FRect(inside.x, inside.bottom - 54 - sliders_height, inside.w, sliders_height)
    _draw_learners(pen, FRect(inside.x, inside.y + 30, inside.w, rails.y - inside.y - 42), choices, chosen)
    hovered = widgets.sliders(pen, rails, sliders, SLIDERS_ACROSS)
    go = Button("Start the race", start, True)
    right = widgets.buttons(pen, (inside.right, inside.bottom - 16), [go], leftwards=True)
    note = hovered.meaning if hovered else "A copy with a different kind of memory starts with it empty."
    place = FRect(inside.x, inside.bottom - 36, right - inside.x - 16, 40)
    pen.paragraph(problem or note, place, 13, theme.BAD if problem else theme.MUTED)


def _draw_learners(pen: Pen, rect: FRect, choices: Sequence[LearnerChoice], chosen: str) -> None:
    """Draw the learners in two columns, and mark the one whose title is `chosen`."""
    rows, width = math.ceil(len(choices) / 2), (rect.w - 8) / 2
    for number, (title, summary, refusal, action) in enumerate(choices):
        (column, row), pitch = divmod(number, rows), rect.h / rows
        box = FRect(rect.x + column * (width + 8), rect.y + row * pitch, width, pitch - 4)
        if refusal:
            pen.hot(box, NoAction.TIP, f"{summary}\n{refusal}.")
            pen.outline(box, theme.WELL, 8, 1)
        else:
            pen.box(box, theme.CONTROL if pen.hot(box, action) or title == chosen else theme.WELL)
        if title == chosen:
            pen.outline(box, theme.ACCENT, 8)
        colour = theme.FAINT if refusal else theme.ACCENT if title == chosen else theme.TEXT
        pen.text(title, (box.x + 10, box.centery), 13, colour, face="bold", width=TITLE_WIDTH - 12)
        line = refusal.partition(":")[0] + "." if refusal else summary
        place = FRect(box.x + TITLE_WIDTH, box.y, box.w - TITLE_WIDTH - 8, box.h)
        widgets.two_lines(pen, place, line, 12, theme.FAINT if refusal else theme.MUTED)


FILE_ROW = 28
SYMBOL_ROW, SYMBOLS_WIDTH, ROLE_WIDTH = 46, 470, 50
LARGEST_CELL, LEAST_LETTERED_CELL, MOST_LETTERS = 56, 15, 1200
ROLE_STYLES = {
    WALL: (theme.BLOCK, "The robot cannot enter it"),
    FLOOR: (theme.BACKGROUND, "The robot walks over it"),
    START: (theme.LINE, "Each trial begins here"),
    GOAL: (theme.GOOD, "Reaching it ends the trial"),
    PIT: (theme.BAD, "It ends the trial, at a heavy cost"),
    CLIFF: (theme.SHARED, "It sends the robot back to the start, at a heavy cost"),
    EXIT: (theme.WALL, ""),
}
UNDECIDED = (theme.ACCENT, (255, 232, 170), (196, 128, 48))  # for symbols with no role yet, to tell them apart


def draw_save_dialog(pen: Pen, about: str, name: str, is_selected: bool, problem: str, row: Sequence[Button]) -> None:
    inside = notices.dialog_frame(pen, (600, 226), "Save this run")
    pen.text(about, (inside.x, inside.y + 8), 14, theme.MUTED, width=inside.w)
    widgets.text_field(pen, FRect(inside.x, inside.y + 30, inside.w, 36), name, "A name", is_selected)
    advice = problem or "It will be listed with your levels, under Yours."
    pen.text(advice, (inside.x, inside.y + 84), 13, theme.BAD if problem else theme.MUTED, width=inside.w)
    widgets.buttons(pen, (inside.right, inside.bottom - 16), row, leftwards=True)


class Entry(NamedTuple):
    name: str
    is_folder: bool


@dataclass
class FileList:
    """Holds the entries of a folder that the file picker lists, and its place among them."""

    folder: str
    entries: list[Entry]
    if_empty: str
    selected: int | None = None
    top: int = 0  # the first entry in view


def draw_file_picker(
    pen: Pen, folder: str, typed: str, problem: str, places: Sequence[Button], chapter: Button, accept: Action
) -> FRect:
    """Draw the picker, and return the room for its list of files."""
    inside = notices.dialog_frame(pen, (760, 580), "Open a level or a save")
    left = widgets.buttons(pen, (inside.x, inside.y + 12), places, 28, 13.5) + 12
    right = widgets.buttons(pen, (inside.right, inside.y + 12), [chapter], 28, 13.5, leftwards=True) - 12
    pen.text(widgets.ending(pen, folder, right - left), (left, inside.y + 12), 14, theme.MUTED)
    right = widgets.buttons(pen, (inside.right, inside.bottom - 42), [Button("Open", accept, True)], leftwards=True)
    field = FRect(inside.x, inside.bottom - 58, right - inside.x - 8, 32)
    widgets.text_field(pen, field, typed, "Type part of a name, or type or paste a path")
    advice = problem or "A level with an unusual ending is not listed, but opens if you type its name."
    pen.text(advice, (inside.x, inside.bottom - 6), 12.5, theme.BAD if problem else theme.MUTED, width=inside.w)
    return FRect(inside.x, inside.y + 36, inside.w, inside.h - 106)


def draw_files(
    pen: Pen, rect: FRect, files: FileList, choose: Callable[[str], object], date_of: Callable[[str], str]
) -> int:
    """Draw the files in view, and return how many rows fit. `choose` and `date_of` are given an entry's path."""
    pen.box(rect, theme.WELL)
    fitting, total = max(1, int((rect.h - 8) // FILE_ROW)), len(files.entries)
    for number, (name, is_folder) in enumerate(files.entries[files.top : files.top + fitting]):
        row = FRect(rect.x + 4, rect.y + 4 + number * FILE_ROW, rect.w - 20, FILE_ROW)
        path, is_selected = os.path.join(files.folder, name), files.top + number == files.selected
        if pen.hot(row, Call(choose, path)) or is_selected:
            pen.box(row, theme.CONTROL_LIT if is_selected else theme.CONTROL, 6)
        if is_folder:
            pen.box(FRect(row.x + 9, row.centery - 7, 8, 6), theme.LINE, 2)
            pen.box(FRect(row.x + 9, row.centery - 5, 17, 12), theme.LINE, 2)
        else:
            pen.icon("flag", (row.x + 18, row.centery), 20)
        date = pen.text(date_of(path), (row.right - 8, row.centery), 12.5, theme.MUTED, "midright")
        pen.text(name, (row.x + 36, row.centery), width=date.x - row.x - 44)
    if total > fitting:
        thumb = FRect(rect.right - 11, rect.y + 4, 6, max(20, (rect.h - 8) * fitting / total))
        pen.box(thumb.move(0, (rect.h - 8 - thumb.h) * min(1, files.top / (total - fitting))), theme.FAINT, 3)
    if not total:
        pen.text(files.if_empty, rect.center, 14, theme.MUTED, "center", width=rect.w - 20)
    return fitting


class Symbols(NamedTuple):
    """Holds the symbols of a maze file, and the roles that the player has given them so far."""

    file_name: str
    grid: SymbolGrid
    places: Mapping[str, list[list[int]]]  # for each symbol to list: all its cells if it is rare, or else its first
    roles: dict[str, str]

    def colour(self, symbol: str) -> theme.Colour:
        if symbol in self.roles:
            return ROLE_STYLES[self.roles[symbol]][0]
        if re.fullmatch("#[0-9a-f]{6}", symbol):  # a picture's own colour
            red, green, blue = bytes.fromhex(symbol[1:])
            return red, green, blue
        return UNDECIDED[list(self.places).index(symbol) % len(UNDECIDED)]


def draw_legend_dialog(
    pen: Pen, symbols: Symbols, pager: widgets.Pager, choose: Callable[[str, str], object], go: Button, problem: str
) -> None:
    """Draw the file's grid, and beside it a row for each symbol with a button for each role."""
    inside = notices.dialog_frame(pen, (1080, 600), "What do the symbols stand for?")
    about = "{:,} × {:,} cells in {}".format(*symbols.grid.cells.shape, symbols.file_name)
    pen.text(about, (inside.x, inside.y + 2), 13, theme.MUTED, width=inside.w)
    body, hovered = FRect(inside.x, inside.y + 22, inside.w, inside.h - 68), None
    per_page = max(1, int((body.h - (0 if len(symbols.places) * SYMBOL_ROW <= body.h else 30)) // SYMBOL_ROW))
    for number, symbol in enumerate(pager.draw(pen, (body.right, body.bottom - 14), list(symbols.places), per_page)):
        row = FRect(body.right - SYMBOLS_WIDTH, body.y + number * SYMBOL_ROW, SYMBOLS_WIDTH, SYMBOL_ROW - 4)
        _draw_symbol(pen, row, symbols, symbol, choose)
        hovered = symbol if pen.is_over(row) else hovered
    _draw_symbol_grid(pen, FRect(body.topleft, (body.w - SYMBOLS_WIDTH - 16, body.h)), symbols, hovered)

    foot = widgets.cut_bottom(inside, 28)
    foot.w = widgets.buttons(pen, foot.midright, [go], leftwards=True) - foot.x - 12
    advice = "Click a role for each symbol. Your choice is remembered for this file."
    widgets.line_or_two(pen, foot, problem or advice, 13, theme.BAD if problem else theme.MUTED)


def _draw_symbol(pen: Pen, rect: FRect, symbols: Symbols, symbol: str, choose: Callable[[str, str], object]) -> None:
    pen.box(rect, theme.WELL)
    if symbol not in symbols.roles:
        pen.outline(rect, theme.ACCENT, 8)
    pen.box(FRect(rect.x + 7, rect.centery - 14, 28, 28), symbols.colour(symbol), 5)
    x, left = rect.x + 43, rect.right - 4 - len(ROLES) * (ROLE_WIDTH + 3)
    (row, column), count = symbols.places[symbol][0], symbols.grid.counts[symbol]
    pen.text(symbol, (x, rect.y + 13), 15, face="bold", width=left - x - 4)
    where = f"1 cell, at {row},{column}" if count == 1 else f"{count:,} cells"
    pen.text(where, (x, rect.y + 30), 12, theme.MUTED, width=left - x - 4)
    pen.hot(FRect(rect.x, rect.y, left - rect.x, rect.h), NoAction.TIP, f"First in row {row}, column {column}")
    for place, role in enumerate(ROLES):
        button = Button(role, Call(choose, symbol, role), symbols.roles.get(symbol) == role, ROLE_STYLES[role][1])
        widgets.button(pen, FRect(left + place * (ROLE_WIDTH + 3), rect.centery - 14, ROLE_WIDTH, 28), button, 13)


def _draw_symbol_grid(pen: Pen, room: FRect, symbols: Symbols, hovered: str | None) -> None:
    """Draw a coloured square for each cell. Large squares get their symbol, and among small ones a rare one a ring."""
    pen.box(room, theme.WELL)
    grid, (rows, columns) = symbols.grid, symbols.grid.cells.shape
    cell = min((room.w - 20) / columns, (room.h - 20) / rows, LARGEST_CELL)
    rect = FRect(0, 0, cell * columns, cell * rows).move_to(center=room.center)
    area = pen.pixels(rect)
    area.size = max(1, area.w), max(1, area.h)
    colours = [theme.mix(symbols.colour(each), theme.TEXT, 0.3 if each == hovered else 0) for each in grid.symbols]
    ys, xs = np.arange(area.h) * rows // area.h, np.arange(area.w) * columns // area.w
    art.paint_pixels(pen.surface, art.packed(colours)[grid.cells[np.ix_(ys, xs)]], area)

    def centre(row: int, column: int) -> Point:
        return rect.x + (column + 0.5) * cell, rect.y + (row + 0.5) * cell

    if cell < LEAST_LETTERED_CELL:
        for symbol, places in symbols.places.items():
            for place in places if len(places) == grid.counts[symbol] else ():
                pen.dot(centre(*place), 10, theme.TEXT if symbol == hovered else symbols.colour(symbol), ring=2)
    elif grid.cells.size <= MOST_LETTERS:
        for index, number in np.ndenumerate(grid.cells):
            if (symbol := grid.symbols[number]) not in (SPACE, MISSING, DARK) and len(symbol) <= 4:
                ink = theme.MUTED if symbols.roles.get(symbol) in (WALL, FLOOR) else theme.INK
                pen.text(symbol, centre(*index), cell * 0.55, ink, "center", width=cell)
