"""Micromouse wall lists: binary `.maz`, and lines of `x y N E S W`. Both count y upwards."""

import io
import math
import re
from contextlib import suppress

import numpy as np

from ...errors import InputError
from .parsed_maze import ParsedMaze
from .symbol_grid import Grid, check_size

_ENTRY = r"[ \t]*+[0-9]{1,9}+(?:[ \t]++[0-9]{1,9}+)(?:[ \t]++[01]){4}[ \t]*+$"
_ENTRY_LINE = re.compile(f"^{_ENTRY}", re.MULTILINE)
_OTHER_LINE = re.compile(f"^(?!{_ENTRY})[ \\t]*+\\S.*", re.MULTILINE)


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
    rows = [words for line in text[:100_000].split("\n") if _could_be_a_row(words := line.split())]
    places = [entry.split()[:2] for entry in _ENTRY_LINE.findall(text, 0, 100_000)]
    past_one = [place for place in places if not {*place} <= {"0", "1"}]
    is_counting = len({tuple(place) for place in past_one}) > 2 or any(len("".join(place)) > 2 for place in past_one)
    if is_counting and 2 * len(places) > len(rows):
        return _read_entries(text, first)
    with suppress(InputError):  # the smallest lists must be flawless
        if not (parsed := _read_entries(text, first)).notes and parsed.goals.size == len(rows):
            return parsed
    return None


def _could_be_a_row(words: list[str]) -> bool:
    return len(words) == 6 and all(len(word) <= 2 for word in words) and any(map(str.isdigit, words))


def _read_entries(text: str, first: re.Match[str]) -> ParsedMaze:
    other = _OTHER_LINE.search(text, first.start())
    if other and (_ENTRY_LINE.search(text, other.end()) or re.fullmatch(r"[\d\s-]+", other[0])):
        number = text.count("\n", 0, other.start()) + 1
        raise InputError(f"line {number} is not `x y N E S W`, with each wall 0 or 1: {other[0][:40]!r}")
    entries = np.loadtxt(io.StringIO(text[first.start() : other.start() if other else None]), np.int32, ndmin=2)
    columns, rows = (entries[:, :2].max(axis=0) + 1).tolist()
    check_size(rows, columns)
    x, y = entries[:, 0], entries[:, 1]
    listed = np.bincount(x * rows + y, minlength=rows * columns)
    if (wrong := np.flatnonzero(listed != 1)).size:
        place, times = divmod(int(wrong[0]), rows), listed[wrong[0]]
        raise InputError(f"x = {place[0]}, y = {place[1]} is listed {times} times: give each cell one line")
    walls = np.zeros((4, rows, columns), np.bool_)
    walls[:, rows - 1 - y, x] = entries[:, 2:].T
    return _parsed(*walls)


def _has_border(north: Grid, east: Grid, south: Grid, west: Grid) -> bool:
    return bool(north[0].all() and east[:, -1].all() and south[-1].all() and west[:, 0].all())


def _parsed(north: Grid, east: Grid, south: Grid, west: Grid) -> ParsedMaze:
    unmarked = np.zeros(north.shape, np.bool_)
    parsed = ParsedMaze(~(east[:, :-1] | west[:, 1:]), ~(south[:-1] | north[1:]), unmarked, unmarked)
    if not _has_border(north, east, south, west):
        parsed.notes.append("The border has gaps, which were closed. Is the list cut short?")
    if one_sided := np.count_nonzero(east[:, :-1] != west[:, 1:]) + np.count_nonzero(south[:-1] != north[1:]):
        parsed.notes.append(f"{one_sided} walls are listed from one side only, and were taken for walls.")
    return parsed
