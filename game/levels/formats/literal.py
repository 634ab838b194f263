"""Grids pasted from a program: lists of lists or of strings, in Python, JSON, C or Java. None of it is ever run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError
from ...sim.limits import MAX_SIDE
from .characters import Line
from .symbol_grid import QUOTES, Source, SymbolGrid

_STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
_COMMENT = r"(?:#(?![,\]])|//)[^\n]*+"
_INNERMOST_LIST = rf"""[\[({{](?P<list>(?:[^\[\](){{}}"'#/]++|{_STRING}|{_COMMENT}|[#/])*+)[\])}}]"""
_PIECE = re.compile(rf"{_INNERMOST_LIST}|(?P<string>{_STRING})|{_COMMENT}")
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|{_COMMENT}")
_BETWEEN_ROWS = re.compile(rf"(?:[\s,;+]++|{_COMMENT}|list|b|\*\s*+\d++)*+")
_LONG_STRING = re.compile(r"""\s*+b?(?:"[^"\n]{2,}+"|'[^'\n]{2,}+')""")
_ABRIDGED = re.compile(r"\[\[.{0,80} \.\.\.,? ")
_MOST_PIECES = 32 * MAX_SIDE


class Literal(NamedTuple):
    rows: list[Line]  # what is between each row's brackets or quotes
    are_strings: bool
    last_line: int

    @property
    def is_grid(self) -> bool:
        return len(self.rows) > 1 and (self.are_strings or any(len(_cells(row.text)) > 1 for row in self.rows[:3]))

    @property
    def size(self) -> int:
        return sum(len(row.text) for row in self.rows)


def find(text: str, first_line: int) -> Literal | None:
    """The largest list of rows in the text."""
    if not any(sign in text for sign in "[({" + QUOTES):
        return None
    if "[[" in text and _ABRIDGED.search(text, 0, 10_000):
        raise InputError("NumPy left cells out where it printed `...`: save the array with np.save instead")
    found = sorted((each for each in _literals(text, first_line) if each.is_grid), key=lambda each: each.size)
    if len(found) > 1 and 4 * found[-2].size > found[-1].size and _is_wide(found[-2]):
        first, second = sorted(each.rows[0].number for each in found[-2:])
        raise InputError(f"there is one list of rows at line {first} and another at line {second}: keep one")
    return found[-1] if found else None


def _is_wide(literal: Literal) -> bool:
    """A list of pairs holds places, and strings of many lengths are names."""
    if literal.are_strings:
        return len({len(row.text) for row in literal.rows}) == 1
    return len(_cells(literal.rows[0].text)) > 2


def _literals(text: str, line: int) -> Iterator[Literal]:
    """Each run of lists, or of strings, with nothing but commas and comments between."""
    run, start, end = Literal([], False, line), 0, 0
    for count, match in enumerate(_PIECE.finditer(text)):
        if count > _MOST_PIECES:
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
    """The rows in a string or a list, and whether they are strings."""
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
    """None if they are the cells of one row, such as "wall", "floor", or the keys and values of a table."""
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


def read(literal: Literal) -> SymbolGrid:
    """One whose rows are lists."""
    rows = enumerate(literal.rows)
    grid = SymbolGrid.of_words((f"row {row} (line {line.number})", _cells(line.text)) for row, line in rows)
    grid.source = Source(literal.rows, "," if "," in literal.rows[0].text else " ", is_code=True)
    return grid
