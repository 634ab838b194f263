"""Mazes given as NumPy arrays, as Python lists, or as lists pasted from a program. Pasted code is never run."""

import io
import math
import re
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ...errors import InputError
from ...sim.limits import MAX_SIDE
from .symbol_grid import QUOTES, Line, SymbolGrid, as_text, check_size

NPY_MAGIC = npy.MAGIC_PREFIX


def load_npy(data: bytes) -> NDArray[Any]:
    """Load a `.npy` file. Its header is checked first, so that no pickle is opened and nothing large is allocated."""
    file = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers from Python 2
            read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
            shape, _, kind = read_header(file)
            if kind.hasobject:
                raise InputError("the array holds Python objects, which could run code: save it with dtype=int or str")
            _check_array(shape, kind)
            if math.prod(shape) * kind.itemsize > len(data) - file.tell():
                raise InputError("the array is cut short: save it again")
            array = np.load(io.BytesIO(data), allow_pickle=False)
            if kind.kind == "U":
                array.tobytes().decode("utf-32-be" if kind.byteorder == ">" else "utf-32-le")  # NumPy trusts it
            return array
    except (ValueError, TypeError, SyntaxError, OverflowError, tokenize.TokenError):
        raise InputError("this is a damaged .npy file: save it again with np.save") from None


def _check_array(shape: tuple[int, ...], kind: np.dtype[Any]) -> None:
    is_rows_of_text = len(shape) == 1 and kind.kind in "SU"
    if len(shape) != 2 and not is_rows_of_text:
        raise InputError(f"the array has the shape {shape}, but a maze has two dimensions: rows and columns")
    if kind.kind not in "biufSU":
        raise InputError(f"the array holds {kind}, but a maze's cells are numbers or letters")
    if min(shape) < 1:
        raise InputError("there is nothing in it")
    check_size(shape[0], shape[-1])


def read_rows(rows: object) -> SymbolGrid | list[Line]:
    """Return the rows as a grid, or as lines if each row is one string."""
    if not isinstance(rows, Sequence) and hasattr(rows, "__array__"):
        array = np.asarray(rows)
        if array.dtype.hasobject or array.ndim == 1:
            rows = array.tolist()
        else:
            _check_array(array.shape, array.dtype)
            return SymbolGrid.of_array(array)
    if not isinstance(rows, Sequence) or isinstance(rows, str | bytes):
        raise InputError(f"a level is a name, a path, a list of rows or an array, not {type(rows).__name__}")
    if not rows:
        raise InputError("there is nothing in it")
    if all(isinstance(row, str | bytes) for row in rows):
        return [Line(number, as_text(row).rstrip("\r\n")) for number, row in enumerate(rows, 1)]
    return SymbolGrid.of_words((f"row {number}", _cells_of_row(number, row)) for number, row in enumerate(rows))


def _cells_of_row(number: int, row: object) -> list[str]:
    if not isinstance(row, Sequence | np.ndarray) or getattr(row, "ndim", 1) != 1:
        raise InputError(f"row {number} is {str(row)[:40]}, but each row must be a string or a list of cells")
    check_size(0, len(row))
    return list(as_text(row)) if isinstance(row, str | bytes) else [as_text(cell) for cell in row]


_STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
_COMMENT = r"(?:#(?![,\]])|//)[^\n]*+"
_INNERMOST_LIST = rf"""[\[({{](?P<list>(?:[^\[\](){{}}"'#/]++|{_STRING}|{_COMMENT}|[#/])*+)[\])}}]"""
_KEY = rf"(?:{_STRING})\s*+:"
_PIECE = re.compile(rf"{_INNERMOST_LIST}|{_KEY}|(?P<string>{_STRING})|{_COMMENT}")
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|{_COMMENT}")
_BETWEEN_ROWS = re.compile(rf"(?:[\s,;+]++|{_COMMENT}|list|b|\*\s*+\d++)*+")
_LONG_STRING = re.compile(r"""\s*+b?(?:"[^"\n]{2,}+"|'[^'\n]{2,}+')""")
_ABRIDGED = re.compile(r"\[\[.{0,80} \.\.\.,? ")
_MAX_PIECES = 32 * MAX_SIDE


class Literal(NamedTuple):
    """A list of rows in the source code of Python, JSON, C or Java."""

    rows: list[Line]  # what is between each row's brackets or quotes
    are_strings: bool
    last_line: int

    @property
    def is_grid(self) -> bool:
        return len(self.rows) > 1 and (self.are_strings or any(len(_cells(row.text)) > 1 for row in self.rows[:3]))

    @property
    def is_pairs(self) -> bool:
        return not self.are_strings and len(_cells(self.rows[0].text)) == 2

    @property
    def size(self) -> int:
        return sum(len(row.text) for row in self.rows)


def find_literal(text: str, first_line: int) -> Literal | None:
    """Return the largest list of rows in the text, if there is one."""
    if not any(sign in text for sign in "[({" + QUOTES):
        return None
    if "[[" in text and _ABRIDGED.search(text, 0, 10_000):
        raise InputError("NumPy left cells out where it printed `...`: save the array with np.save instead")
    found = sorted((each for each in _literals(text, first_line) if each.is_grid), key=lambda each: each.size)
    grids = [each for each in found if not each.is_pairs]
    if found and not grids and re.match(rf"\s*+\{{\s*+{_KEY}", text) and len(found[-1].rows) > 2:
        raise InputError(
            "its lists hold pairs of coordinates, and none is a grid: write each row of the maze as a list"
        )
    found = grids or found
    if len(found) > 1 and 4 * found[-2].size > found[-1].size and _is_wide(found[-2]):
        first, second = sorted(each.rows[0].number for each in found[-2:])
        raise InputError(f"there is one list of rows at line {first} and another at line {second}: keep one")
    return found[-1] if found else None


def _is_wide(literal: Literal) -> bool:
    """Return whether a list looks like a grid. Pairs are usually coordinates, and strings of many lengths are names."""
    if literal.are_strings:
        return len({len(row.text) for row in literal.rows}) == 1
    return len(_cells(literal.rows[0].text)) > 2


def _literals(text: str, line: int) -> Iterator[Literal]:
    """Yield each run of lists, or of strings, with nothing but commas and comments between them."""
    run, start, end = Literal([], False, line), 0, 0
    for count, match in enumerate(_PIECE.finditer(text)):
        if count > _MAX_PIECES:
            return
        if not match.lastgroup:
            continue
        line += text.count("\n", start, match.start())
        rows, are_strings = _rows_in(match, line)
        is_next_row = are_strings == run.are_strings and _BETWEEN_ROWS.fullmatch(text, end, match.start())
        if match["string"] and is_next_row and run.rows and line == run.last_line:
            return  # strings side by side with no brackets round them are the cells of a CSV file
        if not (is_next_row and rows):
            yield run
            run = Literal([], are_strings, line)
        run.rows.extend(rows)
        run = run._replace(last_line=line + match[0].count("\n"))
        start, end = match.span()
    yield run


def _rows_in(match: re.Match[str], line: int) -> tuple[list[Line], bool]:
    """Return the rows in a string or a list, and whether they are strings."""
    if match["string"]:
        return [Line(line, match[0][1:-1].removesuffix("\\n"))] if len(match[0]) > 3 else [], True
    inside = match["list"]
    if "\n" in inside and ("#" in inside or "//" in inside):
        inside = _STRING_OR_COMMENT.sub(lambda piece: piece[1] or "", inside)
    if _LONG_STRING.match(inside) and (strings := _strings(inside, line)):
        return strings, True
    is_table = match[0][0] == "{" and ":" in _STRING_OR_COMMENT.sub("", inside)
    return [] if is_table else [Line(line, inside)], False


def _strings(inside: str, line: int) -> list[Line]:
    """Return a list's strings as rows.

    Return [] if they are the cells of one row, such as "wall", or a table's keys.
    """
    rows: list[Line] = []
    position = 0
    for string in re.finditer(_STRING, inside):
        if not _BETWEEN_ROWS.fullmatch(inside, position, string.start()) or len(rows) > 2 * MAX_SIDE + 1:
            return []
        line += inside.count("\n", position, string.start())
        rows.append(Line(line, string[0][1:-1].removesuffix("\\n")))
        position = string.end()
    are_cells = any(
        len(text) < 2 or re.fullmatch(r"(?i)wall|floor|empty|[-+]\d[\d.]*|\d\.\d+", text) for _, text in rows
    )
    return rows if not are_cells and _BETWEEN_ROWS.fullmatch(inside, position) else []


def _cells(row: str) -> list[str]:
    if "," in row:
        return row.strip().removesuffix(",").split(",")
    return re.findall(rf"{_STRING}|\S+", row) if "'" in row or '"' in row else row.split()  # as NumPy prints it


def read_literal(literal: Literal) -> SymbolGrid:
    """Make a grid from a literal whose rows are lists."""
    rows = enumerate(literal.rows)
    grid = SymbolGrid.of_words((f"row {row} (line {line.number})", _cells(line.text)) for row, line in rows)
    grid.line_numbers = [line.number for line in literal.rows]
    return grid
