"""Mazes stored as a list of each cell's four walls: micromouse's binary `.maz` and `x y N E S W`, and pyamaze's CSV."""

import io
import math
import re
from contextlib import nullcontext, suppress

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from .parsed_maze import ParsedMaze
from .symbol_grid import Grid, check_size

Numbers = NDArray[np.int32]
_ENTRY = r"[ \t]*+[0-9]{1,9}+(?:[ \t]++[0-9]{1,9}+)(?:[ \t]++[01]){4}[ \t]*+$"
_ENTRY_LINE = re.compile(f"^{_ENTRY}", re.MULTILINE)
_SIX_CELLS = re.compile(r"^[ \t]*+(?:\S{1,2}[ \t]++){5}\S{1,2}[ \t]*+$", re.MULTILINE)
_OTHER_LINE = re.compile(f"^(?!{_ENTRY})[ \\t]*+\\S.*", re.MULTILINE)

_PYAMAZE_HEADER = re.compile(r"^[^\w\n]*+cell" + r"[^\w\n]++([EWNS])" * 4 + r"[^\w\n]*+$", re.MULTILINE | re.IGNORECASE)


def read_binary(data: bytes) -> ParsedMaze | None:
    """Read a binary `.maz`: a byte for each cell of a square, by columns, with walls N = 1, E = 2, S = 4, W = 8."""
    if len(data) not in (16**2, 32**2):
        return None
    side = math.isqrt(len(data))
    cells = np.frombuffer(data, np.uint8).reshape(side, side).T[::-1]
    north, east, south, west = (cells & bit != 0 for bit in (1, 2, 4, 8))
    # Some tools keep flags in the high bits. Text is told from that by a border and walls that agree.
    closed = _has_border(north, east, south, west)
    plain = cells.max() < 16 and bool(data.strip(b"\0\t\n\r"))
    return _parsed(north, east, south, west) if plain or (closed and (north[1:] == south[:-1]).all()) else None


def read_text(text: str) -> ParsedMaze | None:
    """Read lines of `x y N E S W`. A grid of digits may be six wide too, but a wall list counts up through x and y."""
    if not (first := _ENTRY_LINE.search(text, 0, 100_000)):
        return None
    rows = [row for row in _SIX_CELLS.findall(text, 0, 100_000) if re.search(r"\d", row)]
    places = [entry.split()[:2] for entry in _ENTRY_LINE.findall(text, 0, 100_000)]
    past_one = [place for place in places if not {*place} <= {"0", "1"}]
    is_counting = len({tuple(place) for place in past_one}) > 2 or any(len("".join(place)) > 2 for place in past_one)
    is_a_list = is_counting and 2 * len(places) > len(rows)
    with nullcontext() if is_a_list else suppress(InputError):
        x, y, *walls = _entries(text, first.start(), "x y N E S W").T
        parsed = _parsed(*_by_cell(y, x, walls, "x = {1}, y = {0}")[:, ::-1])  # y counts upwards
        if is_a_list or (not parsed.notes and parsed.goals.size == len(rows)):  # the smallest lists must be flawless
            return parsed
    return None


def read_pyamaze(text: str) -> ParsedMaze | None:
    """Read pyamaze's CSV: a header, and then "(row, column)", counted from 1, and E, W, N and S, where 1 is open."""
    if not (header := _PYAMAZE_HEADER.search(text, 0, 100_000)) or {*"".join(header.groups()).upper()} != {*"NESW"}:
        return None
    numbers = text.translate(str.maketrans('"(),;|', " " * 6))
    rows, columns, *is_open = _entries(numbers, header.end(), '"(row, column)",E,W,N,S').T
    sides = dict(zip(map(str.upper, header.groups()), is_open, strict=True))
    parsed = _parsed(*~_by_cell(rows, columns, [sides[side] for side in "NESW"], "({}, {})", first=1))
    parsed.starts[-1, -1] = parsed.goals[0, 0] = True
    parsed.notes.append("Read as pyamaze's CSV, which starts at the bottom right and ends at the top left.")
    return parsed


def _entries(text: str, begin: int, form: str) -> Numbers:
    """Return the six numbers of each line from `begin`. Other text may follow the list, but not interrupt it."""
    other = _OTHER_LINE.search(text, begin)
    entries = text[begin : other.start() if other else None].strip()
    if other and (not entries or _ENTRY_LINE.search(text, other.end()) or re.fullmatch(r"[\d\s-]+", other[0])):
        number = text.count("\n", 0, other.start()) + 1
        raise InputError(f"line {number} is not `{form}`, with each wall 0 or 1: {other[0][:40]!r}")
    if not entries:
        raise InputError(f"it lists no cells: write a line of `{form}` for each")
    return np.loadtxt(io.StringIO(entries), np.int32, ndmin=2)


def _by_cell(rows: Numbers, columns: Numbers, sides: list[Numbers], cell_name: str, first: int = 0) -> Grid:
    """Arrange the four sides' flags as (4, rows, columns). Rows and columns count from `first`."""
    if min(rows.min(), columns.min()) < first:
        raise InputError(f"it has a row or column 0, but this format counts from {first}")
    height, width = int(rows.max()) + 1 - first, int(columns.max()) + 1 - first
    check_size(height, width)
    cells = (rows - first) * width + columns - first
    listed = np.bincount(cells, minlength=height * width)
    if (wrong := np.flatnonzero(listed != 1)).size:
        cell = cell_name.format(*np.add(divmod(wrong[0], width), first))
        raise InputError(f"{cell} is listed {listed[wrong[0]]} times: give each cell one line")
    return np.array(sides, np.bool_)[:, np.argsort(cells)].reshape(4, height, width)


def _has_border(north: Grid, east: Grid, south: Grid, west: Grid) -> bool:
    return bool(north[0].all() and east[:, -1].all() and south[-1].all() and west[:, 0].all())


def _parsed(north: Grid, east: Grid, south: Grid, west: Grid) -> ParsedMaze:
    unmarked = np.zeros(north.shape, np.bool_)
    parsed = ParsedMaze(~(east[:, :-1] | west[:, 1:]), ~(south[:-1] | north[1:]), unmarked, unmarked.copy())
    if not _has_border(north, east, south, west):
        parsed.notes.append("The border has gaps, which were closed. Is the list cut short?")
    if one_sided := np.count_nonzero(east[:, :-1] != west[:, 1:]) + np.count_nonzero(south[:-1] != north[1:]):
        parsed.notes.append(f"{one_sided} walls are listed from one side only, and were taken for walls.")
    return parsed
