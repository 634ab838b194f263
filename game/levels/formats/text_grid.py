"""Split a grid's rows into cells: one character each, or words between separators."""

import csv
import re

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from .characters import Line, check_size, dedent
from .grid_lines import CELL, SAMPLE
from .symbol_grid import SPACE, SPARE_LINES, Source, SymbolGrid, bare

_ONE_NUMBER = re.compile(r"\s*-?\d{1,2}\s*")


def read(rows: list[Line], may_be_indented: bool = True) -> SymbolGrid:
    check_size(len(rows), 0, SPARE_LINES)
    if sum(bool(_ONE_NUMBER.fullmatch(text)) for _, text in rows) > max(20, 0.8 * len(rows)):
        raise InputError("it has one number to a line, so its rows cannot be told apart: give each row a line")
    for separator in "\t;,":
        if _is_separator(separator, rows):
            return _table(rows, separator)
    flush = dedent(rows) if may_be_indented else rows
    has_words = _has_words(rows)
    if _has_spacer(flush) and not (has_words and _are_widely_spaced(rows)):
        grid = _characters(flush, step=2)
        if SPACE in grid.symbols:
            grid.notes.append("Every second character is a space, so those were taken for spacing, not floor.")
        return grid
    if has_words:
        grid = SymbolGrid.of_words((f"line {number}", text.rstrip(" ;").split()) for number, text in rows)
        grid.source = Source(rows, " ")
        return grid
    grid = _characters(flush, step=1)
    floor, width = grid.where([SPACE, "."]), grid.cells.shape[1]
    if flush != rows and floor[:, 0].any():
        grid.notes.append("The spaces that begin every row were taken for indentation, not floor.")
    if sum(len(line.text) > width for line in flush) > 1 and floor[:, -1].any():
        grid.notes.append(f"Spaces after character {width} were not taken for floor.")
    return grid


def _is_separator(separator: str, rows: list[Line]) -> bool:
    """A comma may also be a symbol, as in ##,,#. Then the pieces between the commas are no cells."""
    samples = [text.strip(" ")[:SAMPLE] for _, text in rows]
    if separator == "\t" and not any("\t" in sample.strip() for sample in samples):
        return False  # it is indentation
    if 2 * sum(separator in sample.rstrip(";") for sample in samples) <= len(rows):
        return False
    pieces = [bare(piece) for sample in samples[:50] for piece in sample.split(separator)]
    odd = [piece for piece in pieces if len(piece) > 1 and not any(map(str.isalnum, piece))]
    return 10 * len(odd) <= len(pieces)


def _has_spacer(rows: list[Line]) -> bool:
    between = set().union(*(text.rstrip()[1::2] for _, text in rows))
    return between in ({" "}, {"|"}, {":"}) and any(len(text.rstrip()) > 4 for _, text in rows)


def _are_widely_spaced(rows: list[Line]) -> bool:
    return all("  " in text.strip() for _, text in rows) and len({len(text.split()) for _, text in rows}) == 1


def _has_words(rows: list[Line]) -> bool:
    """Spaces part the cells if something else is there to be floor."""
    lines = [text[:SAMPLE].split()[: -1 if len(text) > SAMPLE else None] for _, text in rows]
    words = {word.rstrip(";") for line in lines for word in line}
    has_floor = any(word in ("0", ".", "_") or len(set(word)) > 1 for word in words)
    return has_floor and all(len(line) > 1 for line in lines) and all(map(CELL.fullmatch, words))


def _characters(rows: list[Line], step: int) -> SymbolGrid:
    lines = [Line(number, text[::step]) for number, text in rows]
    if any("%" in text for _, text in lines):  # in Pac-Man, spaces after the last wall do not count
        lines = [Line(number, text.rstrip() or text) for number, text in lines]
    longest = max(lines, key=lambda line: len(line.text.rstrip()))
    width = len(longest.text.rstrip())
    grid = SymbolGrid.of_characters(lines, width)
    short = next((line for line in lines if len(line.text.rstrip()) < width), None)
    if short and {"0", "1"} <= set(grid.symbols):  # a drawing may be ragged, but a table of digits has lost a cell
        raise InputError(
            f"line {short.number} has {len(short.text.rstrip())} cells, but line {longest.number} has {width}: "
            "give every row as many"
        )
    grid.source = Source(rows, step=step)
    return grid


def _table(rows: list[Line], separator: str) -> SymbolGrid:
    """As a spreadsheet saves it: there may be empty rows and columns, headings and row numbers."""
    padding = separator + " ;"
    if len({text.rstrip(" ;").count(separator) for _, text in rows}) > 1 or separator == ";":
        trimmed = [Line(number, text.rstrip(padding)) for number, text in rows if text.strip(padding)]
        if len({text.count(separator) for _, text in trimmed}) == 1:  # only the separators at the ends differ
            rows = trimmed
    grid = SymbolGrid.of_words((f"line {number}", _split(text, separator)) for number, text in rows)
    blank, notes = grid.where([SPACE]), []
    used_rows, used_columns = np.count_nonzero(~blank, axis=1) > 0, np.flatnonzero(~blank.all(axis=0))
    if not used_columns.size:
        raise InputError("there is nothing in it but separators")
    left, right = int(used_columns[0]), int(used_columns[-1]) + 1
    top = int(used_rows.argmax())
    if _are_labels(grid, grid.cells[top, left:right]) and used_rows.sum() > 2:
        used_rows[top] = False
        notes.append(f"Line {rows[top].number} was taken for headings.")
    if _are_labels(grid, grid.cells[used_rows, left]) and right - left > 2:
        left += 1
        notes.append("The first column was taken for row numbers.")
    if blank[used_rows, left:right].any():  # blank cells are part of the maze, so an empty row within it is too
        first, last = np.flatnonzero(used_rows)[[0, -1]]
        used_rows[first:last] = True
        if (left, right) != (0, blank.shape[1]):
            notes.append("The empty columns at the side were not taken for floor.")
    if not used_rows.all() or (left, right) != (0, blank.shape[1]):
        grid = grid.part(used_rows, slice(left, right))
    grid.source = Source([row for row, used in zip(rows, used_rows, strict=True) if used], separator, first_column=left)
    grid.notes = notes
    return grid


def _split(text: str, separator: str) -> list[str]:
    text = text if separator == ";" else text.rstrip(";")
    if '"' not in text:
        return text.split(separator)
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"a quoted cell cannot be read: {error}") from None


def _are_labels(grid: SymbolGrid, places: NDArray[np.int32]) -> bool:
    """Whether a row or column counts 0, 1, 2, 3 or A, B, C, D, or has names that occur nowhere else."""
    labels = [grid.symbols[place] for place in places.tolist()]
    labels = labels[1:] if labels[0] == SPACE else labels  # the corner
    if len(labels) < 3 or len(set(labels)) < len(labels):
        return False
    counting = ([str(first + step) for step in range(len(labels))] for first in (0, 1))
    is_counting = len(labels) > 3 and (labels in counting or "".join(labels[:4]).upper() == "ABCD")
    return is_counting or all(len(label) > 1 and label[0].isalpha() and grid.counts[label] == 1 for label in labels)
