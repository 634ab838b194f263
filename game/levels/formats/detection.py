"""Choose the reader for a maze by the file's content, since `.maz` and `.map` each name two formats."""

import re
from contextlib import suppress

from ...errors import InputError
from ...sim.limits import MAX_SIDE
from ..opened import Choices
from . import lists, picture, text_grid, wall_drawing, wall_list
from .legend import FLOOR, GOAL, START, WALL, check_legend, legend_option
from .parsed_maze import ParsedMaze, parse_grid
from .symbol_grid import Line, NoMazeError, SymbolGrid, numbered_lines

_MAX_LINES = 16 * MAX_SIDE  # room for the tallest drawing, double spaced, with text around it


def parse_binary(data: bytes, choices: Choices) -> ParsedMaze | None:
    """Read a NumPy array, a picture or a binary wall list. Return None for anything else, such as text."""
    if data.startswith(lists.NPY_MAGIC):
        return parse_rows(lists.load_npy(data), choices)
    return parse_grid(picture.read(data), choices) if picture.MAGIC.match(data) else wall_list.read_binary(data)


def parse_rows(rows: object, choices: Choices) -> ParsedMaze:
    """Read an array, or a list of strings or of lists."""
    return _in_rows(lists.read_rows(rows), choices)


def parse_text(text: str, choices: Choices, first_line: int = 1) -> ParsedMaze:
    """Try each text format, from the most exactly defined to the least. The text begins at `first_line` of its file."""
    if not text.strip():
        raise InputError("there is nothing in it")
    if parsed := wall_list.read_pyamaze(text) or wall_list.read_text(text) or _in_code(text, first_line, choices):
        return parsed
    if (count := text.count("\n")) > _MAX_LINES:
        raise InputError(f"it has {count:,} lines, far more than a maze at the limit of {MAX_SIDE:,} rows")
    lines = numbered_lines(text, first_line)
    if grid := text_grid.read_moving_ai(lines):
        return parse_grid(grid, choices)
    if drawn := _drawing(lines, choices):
        parsed, used = drawn
    elif used := text_grid.find_rows(lines):
        text_grid.refuse_list_of_cells(lines, used)
        notes = text_grid.notes_on_breaks(used)
        parsed = _grid(used, choices, may_be_indented=True)
        parsed.notes += notes
    else:
        raise NoMazeError("there is no maze in it: expected a grid of symbols, a drawing of walls, or a wall list")
    first, last = used[0].number, used[-1].number
    if any(text.strip(" \t,;") and not first <= number <= last for number, text in lines):
        parsed.notes.append(f"Read lines {first} to {last} as the maze, and skipped the rest.")
    return parsed


def _in_code(text: str, first_line: int, choices: Choices) -> ParsedMaze | None:
    """Read a pasted list, unless it only stands beside a larger maze, as a start and a goal might."""
    if not (code := lists.find_literal(text, first_line)):
        return None
    rows = _rows_outside(numbered_lines("\n".join(text.split("\n")[:_MAX_LINES]), first_line), code.rows)
    if len(rows) > 2 and sum(len(row.text) for row in rows) > code.size:
        return None
    parsed = _in_rows(code.rows if code.are_strings else SymbolGrid.of_lines(code.rows, lists.split_row), choices)
    if len(re.findall(r"\w[\"']? *[=:]", text)) > 1:
        parsed.notes.append(f"Read the list at line {code.rows[0].number} as the maze, and skipped the rest.")
    return parsed


def _rows_outside(lines: list[Line], used: list[Line]) -> list[Line]:
    """Return the rows of any grid that stands above or below the lines in `used`."""
    last = used[-1].number + used[-1].text.count("\n")
    with suppress(NoMazeError):
        return text_grid.find_rows([line for line in lines if not used[0].number <= line.number <= last])
    return []


def _in_rows(rows: SymbolGrid | list[Line], choices: Choices) -> ParsedMaze:
    """Read the rows of a list: a grid of cells, or strings that are each a line of the maze."""
    if isinstance(rows, SymbolGrid):
        return parse_grid(rows, choices)
    if not any(row.text.strip() for row in rows):
        raise InputError("there is nothing in it")
    drawn = _drawing([Line(rows[0].number + place, row.text) for place, row in enumerate(rows)], choices)
    return drawn[0] if drawn else _grid([row for row in rows if row.text], choices, may_be_indented=False)


def _grid(rows: list[Line], choices: Choices, may_be_indented: bool) -> ParsedMaze:
    grid = text_grid.split_cells(rows, may_be_indented)
    if {"-", "|"} <= set(grid.symbols) - check_legend(choices.legend).keys():
        raise InputError(
            f"lines {rows[0].number} to {rows[-1].number} seem to be walls drawn with - and |, but the top or bottom "
            'border is missing or damaged. If each character is a cell, add --legend="-=wall,|=wall"'
        )
    return parse_grid(grid, choices)


def _drawing(lines: list[Line], choices: Choices) -> tuple[ParsedMaze, list[Line]] | None:
    """Read a wall drawing, and also return its lines. A grid's symbols may include +, - and ., but not |."""
    legend = check_legend(choices.legend)
    if WALL in map(legend.get, "+-|"):
        return None
    if underscores := wall_drawing.read_underscores(lines):
        return underscores
    marks = {START: "S", GOAL: "G", FLOOR: " "}
    renamed = {ord(symbol): marks[role] for symbol, role in legend.items() if len(symbol) == 1 and role in marks}
    used = wall_drawing.find([Line(number, text.translate(renamed)) for number, text in lines] if renamed else lines)
    has_uprights = any(wall_drawing.HAS_UPRIGHT.search(text) for _, text in used)
    has_lines = has_uprights or any(wall_drawing.HAS_ACROSS.search(text) for _, text in used)
    if not has_lines or len(_rows_outside(lines, used)) > len(used):
        return None  # a frame round a title is smaller than the maze
    try:
        parsed = wall_drawing.read_compact(used) or wall_drawing.read(used)
    except InputError:
        if has_uprights:
            raise
        return None
    if any(chr(code) in line.text for code in renamed for line in lines):
        parsed.notes.append(f"Read with {legend_option(legend)}")
        parsed.has_used_legend = True
    return parsed, used
