"""Mazes with a character for each cell: `#` grids, Pac-Man layouts, FrozenLake and MovingAI maps."""

import itertools
import re
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...sim.maze.layout import Cell
from .sketch import Grid, Line, Sketch, characters, check_size, classify, complaint, dedent

FLOOR, START, GOAL, WALL, UNKNOWN = range(5)


class Dialect(NamedTuple):
    name: str
    wall: str
    floor: str
    start: str
    goal: str

    def fits(self, text: str) -> bool:
        symbols = self.wall + self.floor + self.start + self.goal + " "
        return not text.strip().strip(symbols + symbols.swapcase())

    def could_end_a_grid(self, text: str, neighbour: str) -> bool:
        """A title such as "Test", or an ellipsis, can be spelled with a grid's own symbols."""
        if self.wall.isalpha():
            return True
        if re.search("[A-Za-z]{3}", text):
            return False
        has_mark = self.wall != "%" and bool(set(text.upper()) & set(self.start + self.goal))
        return has_mark or bool(set(text) & set(self.wall)) or len(text.rstrip()) == len(neighbour.rstrip())

    def is_solid(self, text: str) -> bool:
        return not text.strip().strip(self.wall)


HASHES = Dialect("a # grid", "#█", " .", "SA^", "GEBT")
PAC_MAN = Dialect("a Pac-Man layout", "%", " oG1234", "P", ".")
FROZEN_LAKE = Dialect("a FrozenLake map", "H", "F", "S", "G")
MOVING_AI = Dialect("a MovingAI map", "@OTW", ".GS", "", "")
# A FrozenLake map means what it does in Gymnasium.
LAKE_SETTINGS = {
    "step_reward": 0, "goal_reward": 1, "slip": 2 / 3, "discount_rate": 0.99,
    "cells": {"H": {"reward": 0, "then": "end"}},
}  # fmt: skip


def find(lines: list[Line]) -> tuple[Dialect, list[Line]] | None:
    """The dialect with the most lines to its name, and the grid's lines."""
    filled = [line for line in lines if line.text.strip()]
    if body := _moving_ai_body(filled):
        return MOVING_AI, body
    options = []
    for dialect in (HASHES, PAC_MAN, FROZEN_LAKE):
        rows = [i for i, line in enumerate(filled) if dialect.fits(line.text)]
        proof = re.compile("[FHfh]" if dialect is FROZEN_LAKE else f"[{dialect.wall}]")
        if any(proof.search(filled[i].text) for i in rows):
            options.append((len(rows), dialect, rows[0], rows[-1]))
    if not options:
        return None
    _, dialect, first, last = max(options)
    while first < last and not dialect.could_end_a_grid(filled[first].text, filled[first + 1].text):
        first += 1
    while first < last and not dialect.could_end_a_grid(filled[last].text, filled[last - 1].text):
        last -= 1

    def is_mistyped_row(i: int) -> bool:
        text = filled[i].text.strip().upper() if 0 <= i < len(filled) else ""
        sure = dialect.wall + (dialect.floor if dialect is FROZEN_LAKE else "")
        return 2 * sum(map(text.count, sure)) >= max(len(text), 4)

    first, last = first - is_mistyped_row(first - 1), last + is_mistyped_row(last + 1)
    grid = filled[first : last + 1]
    breaks = [(above, below) for above, below in itertools.pairwise(grid) if below.number > above.number + 1]
    for above, below in breaks if len(breaks) < len(grid) - 1 else ():  # unless it is double spaced
        if dialect.is_solid(above.text) and dialect.is_solid(below.text):
            raise InputError(f"line {below.number} seems to begin a second maze: keep one to a file")
    # A line of spaces is a row of floor if it is as long as the rows on both sides.
    by_number = {line.number: line.text for line in grid}
    for line in lines:
        near = [by_number.get(line.number + offset, "") for offset in (-1, 1)]
        is_spaces = " " in dialect.floor and line.text.isspace() and all(len(text) == len(line.text) for text in near)
        if is_spaces:
            grid.append(line)
    return dialect, sorted(grid)


def _moving_ai_body(lines: list[Line]) -> list[Line]:
    size = {}
    for i, line in enumerate(lines[:100]):
        if match := re.fullmatch(r"(height|width)\s+([0-9]{1,9})", line.text.strip().lower()):
            size[match[1]] = int(match[2])
        elif len(size) == 2 and line.text.strip().lower() == "map":
            height, width = size["height"], size["width"]
            check_size(height, width)
            body, after = lines[i + 1 : i + 1 + height], lines[i + 1 + height : i + 2 + height]
            if not body or len(body) < height or any(MOVING_AI.fits(extra.text) for extra in after):
                raise InputError(f"line {line.number}: the map does not have the {height} rows that its height says")
            for row in body:
                if len(row.text.strip()) != width:
                    raise InputError(f"line {row.number} has {len(row.text.strip())} cells, but the width is {width}")
            return body
    return []


def read(dialect: Dialect, lines: list[Line]) -> Sketch:
    indented, lines = lines, dedent(lines)
    is_spaced = any(len(line.text.rstrip()) > 4 for line in lines) and not any(text[1::2].strip() for _, text in lines)
    if is_spaced:
        indented = lines = [Line(number, text[::2]) for number, text in lines]
    if dialect is not HASHES:
        lines = [Line(number, text.rstrip() or text) for number, text in lines]
    width = max(len(line.text.rstrip()) for line in lines)
    check_size(len(lines), width)
    meanings = {dialect.wall: WALL, dialect.floor: FLOOR, dialect.start: START, dialect.goal: GOAL}
    kinds = classify(characters(lines, width, dialect.wall[0]), meanings, UNKNOWN)
    if (kinds == UNKNOWN).any():
        raise complaint(lines, kinds == UNKNOWN, f"is not one of {''.join(meanings)!r}, which {dialect.name} uses")
    if kinds.size < 2:
        raise InputError(f"line {lines[0].number}: one character is not a maze")
    floor = kinds != WALL
    sketch = Sketch.of_blocks(floor, kinds == START, kinds == GOAL)
    if dialect is FROZEN_LAKE:
        sketch = Sketch.of_blocks(np.ones_like(floor), kinds == START, kinds == GOAL)
        sketch.words, sketch.vocabulary, sketch.settings = (~floor).astype(int), [".", "H"], LAKE_SETTINGS
    if is_spaced:
        sketch.notes.append("Every second character is a space, so those were taken for spacing, not floor.")
    if dialect is not MOVING_AI:
        sketch.gaps = _gaps(floor)
    if dialect is HASHES:
        if indented != lines and (kinds[:, 0] == FLOOR).any():
            sketch.notes.append("The spaces that begin every row were taken for indentation, not floor.")
        if sum(len(line.text) > width for line in lines) > 1 and (kinds[:, -1] == FLOOR).any():
            sketch.notes.append(f"Spaces after character {width} were not taken for floor.")
    return sketch


def _gaps(floor: Grid) -> list[Cell]:
    """The first cell of each run of floor around the border, if the border is mostly wall."""
    rows, columns = floor.shape
    ring = [(0, column) for column in range(columns)] + [(row, columns - 1) for row in range(1, rows)]
    ring += [(rows - 1, column) for column in range(columns)][::-1] + [(row, 0) for row in range(rows)][::-1]
    ring = list(dict.fromkeys(ring))
    is_open = floor[tuple(np.transpose(ring))]
    if 2 * is_open.sum() > len(ring):
        return []
    return sorted(ring[i] for i in np.flatnonzero(is_open & ~np.roll(is_open, 1)))
