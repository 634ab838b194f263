"""Choose the reader for a maze by the file's content, since `.maz` and `.map` each name two formats."""

from contextlib import suppress

from ...errors import InputError
from ...sim.limits import MAX_SIDE
from ..opened import Choices
from . import lists, picture, text_grid, wall_drawing, wall_list
from .legend import FLOOR, GOAL, START, WALL, Legend, check_legend, legend_option
from .parsed_maze import ParsedMaze, parse_grid
from .symbol_grid import Line, NoMazeError, SymbolGrid, numbered_lines

_MAX_LINES = 16 * MAX_SIDE  # room for the tallest drawing, double spaced, with text around it


def parse_binary(data: bytes, choices: Choices) -> ParsedMaze | None:
    """Read a NumPy array, a picture or a binary wall list. Return None for anything else, such as text."""
    if data.startswith(lists.NPY_MAGIC):
        return parse_rows(lists.load_npy(data), choices)
    if picture.MAGIC.match(data):
        return _parsed(picture.read(data), choices)
    return wall_list.read_binary(data)


def parse_rows(rows: object, choices: Choices) -> ParsedMaze:
    """Read an array, or a list of strings or of lists."""
    found = lists.read_rows(rows)
    return _parsed(_in_strings(found, check_legend(choices.legend)) if isinstance(found, list) else found, choices)


def parse_text(text: str, choices: Choices, first_line: int = 1) -> ParsedMaze:
    """Read a maze in any text format. `first_line` is where the text begins in its file."""
    return _parsed(_find_maze(text, first_line, check_legend(choices.legend)), choices)


def _parsed(found: ParsedMaze | SymbolGrid, choices: Choices) -> ParsedMaze:
    return found if isinstance(found, ParsedMaze) else parse_grid(found, choices)


def _find_maze(text: str, first_line: int, legend: Legend) -> ParsedMaze | SymbolGrid:
    """Try each text format in turn, from the most exactly defined to the least."""
    if not text.strip():
        raise InputError("there is nothing in it")
    if parsed := wall_list.read_pyamaze(text) or wall_list.read_text(text):
        return parsed
    if (code := lists.find_literal(text, first_line)) and (found := _in_code(code, text, first_line, legend)):
        return found
    if (count := text.count("\n")) > _MAX_LINES:
        raise InputError(f"it has {count:,} lines, far more than a maze at the limit of {MAX_SIDE:,} rows")
    lines = numbered_lines(text, first_line)
    if grid := text_grid.read_moving_ai(lines):
        return grid
    if drawn := _drawing(lines, legend):
        found, used = drawn
    elif used := text_grid.find_rows(lines):
        text_grid.refuse_list_of_cells(lines, used)
        remarks = text_grid.remarks_on_breaks(used)
        found = _grid(used, legend, may_be_indented=True)
        found.notes += remarks
    else:
        raise NoMazeError("there is no maze in it: expected a grid of symbols, a drawing of walls, or a wall list")
    first, last = used[0].number, used[-1].number
    if any(text.strip(" \t,;") and not first <= number <= last for number, text in lines):
        found.notes.append(f"Read lines {first} to {last} as the maze, and skipped the rest.")
    return found


def _in_code(code: lists.Literal, text: str, first_line: int, legend: Legend) -> ParsedMaze | SymbolGrid | None:
    """Read a pasted list. Return None if it only stands beside a larger maze, as a start and a goal might."""
    first, last = code.rows[0].number, code.last_line
    above = text.split("\n", first - first_line)[:-1]
    below = text.split("\n", last - first_line + 1)[last - first_line + 1 :]
    around = "\n".join(above + below).split("\n")[:_MAX_LINES]
    with suppress(NoMazeError):
        rows = text_grid.find_rows([Line(*each) for each in enumerate(around)])
        if len(rows) > 2 and sum(len(row.text) for row in rows) > code.size:
            return None
    found = _in_strings(code.rows, legend) if code.are_strings else lists.read_literal(code)
    if sum(line.count("=") + line.count(":") for line in [*around, *text.split("\n", 1)[: first == first_line]]) > 1:
        found.notes.append(f"Read the list at line {first} as the maze, and skipped the rest.")
    return found


def _in_strings(rows: list[Line], legend: Legend) -> ParsedMaze | SymbolGrid:
    """Read a list of strings, each of which is a line of the maze."""
    if not any(row.text.strip() for row in rows):
        raise InputError("there is nothing in it")
    drawn = _drawing([Line(rows[0].number + place, row.text) for place, row in enumerate(rows)], legend)
    return drawn[0] if drawn else _grid([row for row in rows if row.text], legend, may_be_indented=False)


def _grid(rows: list[Line], legend: Legend, may_be_indented: bool) -> SymbolGrid:
    grid = text_grid.split_cells(rows, may_be_indented)
    if {"-", "|"} <= set(grid.symbols) - legend.keys():
        raise InputError(
            f"lines {rows[0].number} to {rows[-1].number} seem to be walls drawn with - and |, but the top or bottom "
            'border is missing or damaged. If each character is a cell, add --legend="-=wall,|=wall"'
        )
    return grid


def _drawing(lines: list[Line], legend: Legend) -> tuple[ParsedMaze, list[Line]] | None:
    """Read a wall drawing, and also return its lines. A grid's symbols may include +, - and ., but not |."""
    if WALL in map(legend.get, "+-|"):
        return None
    if underscores := wall_drawing.read_underscores(lines):
        return underscores
    marks = {START: "S", GOAL: "G", FLOOR: " "}
    renamed = {ord(symbol): marks[role] for symbol, role in legend.items() if len(symbol) == 1 and role in marks}
    used = wall_drawing.find([Line(number, text.translate(renamed)) for number, text in lines] if renamed else lines)
    if not wall_drawing.has_lines(used):
        return None
    outside = [line for line in lines if not used[0].number <= line.number <= used[-1].number]
    with suppress(NoMazeError):
        if len(text_grid.find_rows(outside)) > len(used):  # it is a frame round a title
            return None
    try:
        parsed = wall_drawing.read_compact(used) or wall_drawing.read(used)
    except InputError:
        if wall_drawing.has_uprights(used):
            raise
        return None
    if any(chr(code) in line.text for code in renamed for line in lines):
        parsed.notes.append(f"Read with {legend_option(legend)}")
        parsed.has_used_legend = True
    return parsed, used
