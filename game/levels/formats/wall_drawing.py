"""Mazes drawn with lines: the classic format, `+--+`, `o---o`, `|_` and box-drawing characters."""

import itertools
import re
import sys
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...sim.limits import MAX_UNKNOWN_SYMBOLS
from ...sim.maze.layout import DOWN, LEFT, RIGHT, UP, Maze
from .parsed_maze import ParsedMaze
from .symbol_grid import Grid, Line, cells_where, characters, check_size, dedent, numbered_lines

WIDEST_CELL = 8  # characters, unless every post is drawn
# An arrow's meaning is ARROW + its direction.
BLANK, ACROSS, UPRIGHT, POST, UNKNOWN, START, GOAL, BOTH, ARROW = range(9)
_ACROSS, _UPRIGHT = "-=–—─━═", "|│┃║"
_BOX = "".join(map(chr, range(0x2500, 0x2580)))
_POSTS = "+oO.·" + "".join(c for c in _BOX if c not in _ACROSS + _UPRIGHT)
_ARROWS = {"⇦←<": ARROW + LEFT, "⇩↓v": ARROW + DOWN, "⇨→>": ARROW + RIGHT, "⇧↑^": ARROW + UP}
_MARKS = {"*S": START, "GE": GOAL, "@": BOTH, **_ARROWS}
_MEANINGS = {" ": BLANK, _ACROSS: ACROSS, _UPRIGHT: UPRIGHT, _POSTS: POST, **_MARKS}
_BORDER = re.compile(f"[\\s{re.escape(_ACROSS + _UPRIGHT + _POSTS + ''.join(_MARKS))}]+", re.IGNORECASE)
HAS_ACROSS, HAS_UPRIGHT = (re.compile(f"[{re.escape(symbols)}]") for symbols in (_ACROSS, _UPRIGHT))

# The border's four sides, by the direction that leads in.
_EDGES: dict[int, Any] = {DOWN: np.s_[0, :], RIGHT: np.s_[:, 0], LEFT: np.s_[:, -1], UP: np.s_[-1, :]}
_BOX_LINE = re.compile(f"[ {_BOX}]*")
_UNDERSCORES = re.compile(r"[ .\t]*+_[ ._]*+")
_UNDERSCORE_ROW = re.compile(r"[ ._\tSGE*]*+\|[ ._|SGE*]*+", re.IGNORECASE)
# The words in a box-drawing character's Unicode name that mean it has an arm in each direction.
_ARM_NAMES = " LEFT|HORIZONTAL", " DOWN|VERTICAL", " RIGHT|HORIZONTAL", r" UP\b|VERTICAL"


def find(lines: list[Line]) -> list[Line]:
    """Return the drawing's lines, from its top border to its bottom one, or [] if there is no drawing."""
    filled = [line for line in lines if line.text.strip()]
    uprights = [i for i, line in enumerate(filled) if HAS_UPRIGHT.search(line.text)]
    across = [i for i, line in enumerate(filled) if HAS_ACROSS.search(line.text) or line.text.count("+") > 1]
    borders = [i for i in across if _BORDER.fullmatch(filled[i].text)]
    inside = [i for i in uprights if borders and borders[0] < i < borders[-1]]
    # A rule under a title is no border, but a row may have lost both its uprights to gaps.
    ends = [i for i in borders if filled[i].text.strip()[0] in _POSTS]
    if inside:
        ends += max(i for i in borders if i < inside[0]), min(i for i in borders if i > inside[-1])
    if len(set(ends)) < 2:
        return []
    top, bottom = min(ends), max(ends)
    for i in (top - 1, bottom + 1):
        if i in uprights and _BORDER.fullmatch(filled[i].text):
            raise InputError(f"line {filled[i].number} is outside the maze: its top or bottom border is damaged")
    whole = lines[lines.index(filled[top]) : lines.index(filled[bottom]) + 1]
    if len(whole) % 2 and all(line.text.strip() and not HAS_ACROSS.search(line.text) for line in whole[1::2]):
        return whole  # any blank lines are where there are no walls, and no posts either
    drawing: list[Line] = []
    for line in filled[top : bottom + 1]:
        if len(drawing) % 2 and line.number > drawing[-1].number + 1 and HAS_ACROSS.search(line.text):
            drawing.append(Line(line.number - 1, ""))  # a row with no wall in it at all
        drawing.append(line)
    return drawing


def read(lines: list[Line]) -> ParsedMaze:
    """Read a drawing in which lines of walls and lines of cells alternate."""
    lines = dedent(lines)
    width = max(len(line.text.rstrip()) for line in lines)
    check_size(len(lines) // 2, width // WIDEST_CELL)
    kinds = _classify(codes := characters(lines, width, " "), _MEANINGS)
    if (kinds == UNKNOWN).any():
        unknown = " ".join(map(chr, np.unique(codes[kinds == UNKNOWN])[:MAX_UNKNOWN_SYMBOLS]))
        advice = f"is not a wall, a start (* or S) or a goal (G). In --legend, give start, goal or floor to: {unknown}"
        raise _character_error(lines, kinds == UNKNOWN, advice)
    if (misplaced := (kinds == ACROSS) & (np.arange(len(lines)) % 2 == 1)[:, None]).any():
        raise _character_error(lines, misplaced, "is in a row of cells: lines of walls and of cells must alternate")
    if len(lines) % 2 == 0:
        raise InputError(f"lines {lines[0].number} to {lines[-1].number} must alternate walls and cells")

    step, notes = _cell_width(lines, kinds)
    rows, columns = len(lines) // 2, width // step
    check_size(rows, columns)
    # Shrink to two characters a cell. The highest meaning in a stretch is its wall or its mark.
    small = np.zeros((len(lines), 2 * columns + 1), np.uint8)
    small[:, ::2], small[:, 1::2] = kinds[:, ::step], _between_posts(kinds, step).max(axis=2)
    sides, floors, cells = small[1::2, ::2], small[::2, 1::2], small[1::2, 1::2]
    starts, goals = (cells == START) | (cells >= BOTH), (cells == GOAL) | (cells == BOTH)  # an arrow is a start too
    parsed = ParsedMaze(sides[:, 1:-1] == BLANK, floors[1:-1] == BLANK, starts, goals, notes=notes)
    parsed.drawing = [line.text.rstrip() for line in lines]
    for inward, edge in _EDGES.items():
        border = (floors if inward in (DOWN, UP) else sides)[edge]
        enters = (border == START) | (border == ARROW + inward)
        parsed.starts[edge] |= enters
        parsed.goals[edge] |= (border >= START) & ~enters
        gaps = np.zeros_like(parsed.goals)
        gaps[edge] = border == BLANK
        parsed.gaps += cells_where(gaps)
    return parsed


def _classify(codes: NDArray[np.uint32], meanings: dict[str, int]) -> NDArray[np.uint8]:
    """Look up each character's meaning, in either letter case."""
    table = np.full(sys.maxunicode + 1, UNKNOWN, np.uint8)
    for symbols, meaning in meanings.items():
        table[[ord(symbol) for symbol in symbols + symbols.swapcase()]] = meaning
    return table[codes]


def _character_error(lines: list[Line], bad: Grid, advice: str) -> InputError:
    """Return an error that points at the first bad character."""
    row, column = cells_where(bad, limit=1)[0]
    symbol = lines[row].text[column : column + 1] or " "
    return InputError(f"line {lines[row].number}: {symbol!r}, character {column + 1} of the drawing, {advice}")


def _between_posts(kinds: NDArray[np.uint8], step: int) -> NDArray[np.uint8]:
    """Return the characters between each post and the next, with the shape (lines, columns, step − 1)."""
    return kinds[:, :-1].reshape(len(kinds), -1, step)[:, :, 1:]


def _cell_width(lines: list[Line], kinds: NDArray[np.uint8]) -> tuple[int, list[str]]:
    """Return the characters to a cell, and a note if that is unclear. Posts, walls and marks must all line up."""
    is_upright = (kinds == UPRIGHT) | (kinds == POST)
    span = kinds.shape[1] - 1
    spacing = int(np.gcd.reduce([span, *np.flatnonzero(is_upright.any(axis=0))]))
    steps = [step for step in sorted({*range(2, WIDEST_CELL + 1), spacing} - {0, 1}) if span and spacing % step == 0]
    fitting = [step for step in steps if not _misplaced(kinds, step).any()]
    if not fitting:
        if span != (border := len(lines[0].text.rstrip()) - 1):
            long = max(lines, key=lambda line: len(line.text.rstrip()))
            raise InputError(f"line {long.number} is {span - border} wider than the top border: line them up")
        if tried := [_misplaced(kinds, step) for step in range(2, WIDEST_CELL + 1) if span and span % step == 0]:
            raise _character_error(lines, min(tried, key=np.count_nonzero), "does not line up with the cells")
        raise InputError(f"line {lines[0].number}: a border of {span + 1} characters holds no whole cells")
    if spacing in fitting and (kinds[::2, ::spacing] == POST).all():
        return spacing, []
    inner_walls = int(is_upright[:, 1:-1].any(axis=0).sum())
    marks = np.flatnonzero((kinds[1::2, 1:-1] >= START).any(axis=0)) + 1
    centred = [step for step in fitting if (abs(marks % step - step / 2) < 1).all()]
    step = max(centred) if centred and inner_walls else fitting[0]
    doubt = f"With so few walls and posts, a cell's width is unclear: assumed {step} characters."
    return step, [doubt] * (len(fitting) > 1 and inner_walls < 3)


def _misplaced(kinds: NDArray[np.uint8], step: int) -> Grid:
    """Return a mask of the characters that would be out of line if cells were `step` wide."""
    bad = (kinds == UPRIGHT) | (kinds == POST)
    bad[:, ::step] = False
    marks = kinds >= START
    bad[1:-1, step:-1:step] |= marks[1:-1, step:-1:step]
    bad[2:-1:2] |= marks[2:-1:2]
    walls = _between_posts(kinds[::2], step) == ACROSS
    bad[::2, 1::step] |= walls.any(axis=2) & ~walls.all(axis=2)
    bad[1::2, 1::step] |= np.count_nonzero(_between_posts(kinds[1::2], step), axis=2) > 1
    return bad


def read_underscores(lines: list[Line]) -> tuple[ParsedMaze, list[Line]] | None:
    """Read a drawing in which `_` is the wall under a cell and `|` the wall beside it, and also return its lines.

    It has R + 1 lines of 2C + 1 characters. Return None if there is no such drawing.
    """
    filled = [line for line in lines if line.text.strip()]
    for top, first in itertools.pairwise(filled):
        if _UNDERSCORES.fullmatch(top.text) and _UNDERSCORE_ROW.fullmatch(first.text):
            break
    else:
        return None
    below = filled[filled.index(first) :]
    rows = list(itertools.takewhile(lambda row: "|" in row.text or _UNDERSCORES.fullmatch(row.text), below))
    indent = min(len(row.text) - len(row.text.lstrip()) for row in rows)
    width = max(len(row.text.rstrip()) for row in rows) - indent | 1  # always odd
    check_size(len(rows), width // 2)
    used = [Line(number, text[indent:]) for number, text in [top, *rows]]
    if len(top.text.strip()) >= width - 2 and not used[0].text.startswith("  "):
        used[0] = Line(top.number, top.text.strip().center(width))  # a paste often drops the first line's spaces
    kinds = _classify(characters(used, width, " "), {" .": BLANK, "_": ACROSS, "|": UPRIGHT})
    if (bad := (kinds == UNKNOWN) | (kinds == UPRIGHT) & (np.arange(width) % 2 == 1)).any():
        advice = "does not fit a drawing of _ and |, which has two characters to a cell and no marks"
        raise _character_error(used, bad, advice)
    return _from_walls(kinds[:, 1::2] == ACROSS, kinds[1:, ::2] == UPRIGHT), used


def read_compact(lines: list[Line]) -> ParsedMaze | None:
    """Read R + 1 lines of box characters, where each character is a post and its arms are the walls.

    Return None unless every arm meets another, and the lines do not alternate as those of a usual drawing do.
    """
    lines = dedent([line for line in lines if line.text.strip()])
    if not all(_BOX_LINE.fullmatch(line.text) for line in lines):
        return None
    if len(lines) % 2 and all(set(line.text) <= {" ", *_UPRIGHT} for line in lines[1::2]):
        return None
    width = max(len(line.text.rstrip()) for line in lines)
    check_size(len(lines) - 1, width // WIDEST_CELL)
    codes = characters(lines, width, " ")
    arms = ([ord(each) for each in _BOX if re.search(names, unicodedata.name(each))] for names in _ARM_NAMES)
    left, down, right, up = (np.isin(codes, symbols) for symbols in arms)
    if (right != np.roll(left, -1, axis=1)).any() or (down != np.roll(up, -1, axis=0)).any():
        return None
    step = int(np.gcd.reduce([width - 1, *np.flatnonzero((up | down | (left != right)).any(axis=0))]))
    parsed = _from_walls(right[:, :-1:step], down[:-1, ::step])
    parsed.notes.append(f"Read as a compact box drawing, with one line to a row and a cell width of {step}.")
    return parsed


def _from_walls(below: Grid, beside: Grid) -> ParsedMaze:
    """Read walls by way of their classic drawing, so that gaps in the border mean the same in every format."""
    return read(numbered_lines(_classic_characters(below, beside).tobytes().decode())[:-1])


def _classic_characters(below: Grid, beside: Grid) -> NDArray[np.uint8]:
    """Return the characters of a classic drawing. The masks of walls include the border."""
    page = np.full((2 * len(beside) + 1, 2 * below.shape[1] + 2), ord(" "), np.uint8)
    page[::2, :-1:2], page[:, -1] = ord("+"), ord("\n")
    page[::2, 1:-1:2][below] = ord("-")
    page[1::2, :-1:2][beside] = ord("|")
    return page


def draw(maze: Maze) -> str:
    """Draw a maze in the classic format, with every post."""
    below = ~np.pad(maze.open_towards(DOWN), ((1, 0), (0, 0)))
    page = _classic_characters(below, beside=~np.pad(maze.open_towards(RIGHT), ((0, 0), (1, 0))))
    cells = page[1::2, 1:-1:2]
    cells[maze.goals] = ord("G")
    cells[maze.start] = ord("@" if maze.goals[maze.start] else "*")
    return page.tobytes().decode()


def is_classic(drawing: str) -> bool:
    """Return whether a valid drawing uses only the symbols that `draw` uses, at two characters to a cell."""
    if not drawing.strip() or not set(drawing) <= set("+-|*G@ \t\n"):
        return False
    maze = read(find(numbered_lines(drawing)))
    return len(drawing.strip().split("\n")[0].rstrip()) == 2 * maze.goals.shape[1] + 1
