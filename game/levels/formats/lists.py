"""Mazes given as NumPy arrays, as Python lists, or as lists pasted from a program. Pasted code is never run."""

import io
import re
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...sim.limits import MAX_SIDE
from .symbol_grid import Line, SymbolGrid, as_text, check_size

NPY_MAGIC = np.lib.format.MAGIC_PREFIX


def load_npy(data: bytes) -> NDArray[Any]:
    """Load a `.npy` file, unless it holds pickled objects, which could run code."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers from Python 2
            array = np.load(io.BytesIO(data), allow_pickle=False)
        if array.dtype.kind == "U":  # NumPy does not check that its characters exist
            array.tobytes().decode("utf-32-be" if array.dtype.byteorder == ">" else "utf-32-le")
    except (ValueError, TypeError, SyntaxError, OverflowError, MemoryError, tokenize.TokenError) as error:
        if "allow_pickle" in str(error):
            raise InputError("the array holds Python objects, which could run code: save it as int or str") from None
        raise InputError("this is a damaged .npy file, or it is cut short: save it again with np.save") from None
    return array


def read_rows(rows: object) -> SymbolGrid | list[Line]:
    """Return the rows as a grid, or as lines if each row is one string."""
    if not isinstance(rows, Sequence) and hasattr(rows, "__array__"):
        array = np.asarray(rows)
        if array.ndim != 2 and not (array.ndim == 1 and array.dtype.kind in "OSU"):
            raise InputError(f"the array has the shape {array.shape}, but a maze has two dimensions: rows and columns")
        if array.dtype.kind not in "biufOSU":
            raise InputError(f"the array holds {array.dtype}, but a maze's cells are numbers or letters")
        check_size(array.shape[0], array.shape[-1])
        if array.ndim == 2 and array.size and not array.dtype.hasobject:
            return SymbolGrid.of_array(array)
        rows = array.tolist()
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


_STRING = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_LIST = rf"""[\[({{](?:[^\[\](){{}}"':]++|{_STRING})*+[\])}}]"""  # one with no list inside it
_GAP = r"(?:[\s,;+]++|list|b|\*\s*+\d++)*+"  # between two rows
# The last choice in each pattern steps over a string, so that nothing inside it is taken for code.
_COMMENT = re.compile(rf"""(?:#(?![,\]])|//).*+|((?:[^#/"']++|{_STRING})++)""")
_LISTS = rf"(?=(?P<bracket>.)){_LIST}(?:{_GAP}(?=(?P=bracket)){_LIST})++"
_STRINGS = rf"{_STRING}(?:{_GAP}{_STRING})++"
_ROWS = re.compile(rf"(?P<lists>{_LISTS})|(?P<strings>[\[({{]{_GAP}{_STRINGS}{_GAP}[\])}}]|{_STRINGS})|{_STRING}")
_MORE_ROWS = re.compile(rf"""{_GAP}[\[({{"']|,[^\])}}]{{0,80}}[\[({{]""")
_ONE_STRING = re.compile(rf"""\s*+(?!""|''){_STRING}[\s,]*+""")
_ABRIDGED = re.compile(r"\[\[.{0,80} \.\.\.,? ")
_MAX_PIECES = 32 * MAX_SIDE


class Literal(NamedTuple):
    """A list of rows in the source code of Python, JSON, C or Java."""

    rows: list[Line]  # what is between each row's brackets or quotes
    are_strings: bool
    is_broken: bool = False  # more rows stand beside these, but a bracket or a quote cuts them off

    @property
    def size(self) -> int:
        return sum(len(row.text) for row in self.rows)

    @property
    def is_wide(self) -> bool:
        """Whether it looks like a grid. Pairs are usually coordinates, and strings of many lengths are names."""
        return (
            len({len(row.text) for row in self.rows}) == 1
            if self.are_strings
            else len(split_row(self.rows[0].text)) > 2
        )


def find_literal(text: str, first_line: int) -> Literal | None:
    """Return the largest list of rows in the text, if there is one."""
    if _ABRIDGED.search(text, 0, 10_000):
        raise InputError("NumPy left cells out where it printed `...`: save the array with np.save instead")
    found = sorted(_literals(_COMMENT.sub(r"\1", text), first_line), key=lambda each: each.size)
    grids = [each for each in found if each.are_strings or each.is_wide]
    if found and not grids and text.lstrip().startswith("{") and ":" in text:
        raise InputError("its lists hold pairs of coordinates: write each row of the maze as a list")
    found = grids or found
    if len(found) > 1 and 4 * found[-2].size > found[-1].size and found[-2].is_wide:
        first, second = sorted(each.rows[0].number for each in found[-2:])
        raise InputError(f"there is one list of rows at line {first} and another at line {second}: keep one")
    if grids and grids[-1].is_broken:
        raise InputError(f"the list at line {grids[-1].rows[0].number} is broken: check its brackets and quotes")
    return found[-1] if found else None


def _literals(code: str, line: int) -> Iterator[Literal]:
    """Yield each series of lists, or of strings, with only commas between them."""
    position, quotes = 0, code.count('"') or code.count("'")
    for series in islice(_ROWS.finditer(code), _MAX_PIECES):
        if not series.lastgroup:
            continue
        rows = []
        for row in islice(
            re.compile(_LIST if series["lists"] else _STRING).finditer(code, *series.span()), _MAX_PIECES
        ):
            line, position = line + code.count("\n", position, row.start()), row.start()
            rows.append(Line(line, row[0][1:-1].removesuffix("\\n")))
        before = code[max(0, series.start() - 80) : series.start()].removesuffix("list").rstrip()
        is_broken = before.endswith((",", "'", '"')) or bool(_MORE_ROWS.match(code, series.end()))
        if series["strings"]:
            # Without brackets, strings side by side are the cells of a CSV file, and a stray quote is a broken row.
            is_whole = series["strings"][0] in "[({" or (rows[0].number < rows[1].number and 2 * len(rows) == quotes)
            if (is_whole or (len(rows) > 2 and "[" in code)) and all(len(row.text) > 1 for row in rows):
                yield Literal(rows, True, not is_whole)
        elif all(_ONE_STRING.fullmatch(row.text) for row in rows):  # as in [list("S."), list(".G")]
            yield Literal([Line(number, text.strip(", \t\n")[1:-1]) for number, text in rows], True, is_broken)
        elif any(len(split_row(row.text)) > 1 for row in rows[:3]):
            yield Literal(rows, False, is_broken)


def split_row(row: str) -> list[str]:
    """Split a list's text at its commas. NumPy prints none, only spaces."""
    return row.strip().removesuffix(",").split(",") if "," in row else re.findall(rf"{_STRING}|\S+", row)
