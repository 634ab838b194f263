"""Tell a maze's format from its content, since `.maz` and `.map` each mean two things."""

from contextlib import suppress

from ...errors import InputError
from ...sim.limits import MAX_SIDE
from ..opened import Choices
from . import lists, picture, text_grid, wall_drawing, wall_list
from .legend import FLOOR, GOAL, START, WALL, Legend, as_option, checked, interpret
from .parsed_maze import Sketch, sketch_of
from .symbol_grid import Line, NoMaze, SymbolGrid, numbered_lines

_MOST_LINES = 16 * MAX_SIDE  # room for the tallest drawing, double spaced, with text around it
_NO_CHOICES = Choices()


def read_binary(data: bytes, choices: Choices) -> Sketch | None:
    """None if it is none of the formats that are not text."""
    if data.startswith(lists.NPY_MAGIC):
        return read_rows(lists.load_npy(data), choices)
    if picture.MAGIC.match(data):
        return _sketch(picture.read(data), choices)
    return wall_list.read_binary(data)


def read_rows(rows: object, choices: Choices) -> Sketch:
    """An array, or a list of strings or of lists."""
    found = lists.read_rows(rows)
    if isinstance(found, list):
        return _sketch(_in_strings([Line(*each) for each in enumerate(found, 1)], checked(choices.legend)), choices)
    return _sketch(found, choices)


def read_sketch(text: str, first_line: int = 1, choices: Choices = _NO_CHOICES) -> Sketch:
    """`first_line` is where the text begins in its file."""
    return _sketch(find_maze(text, first_line, checked(choices.legend)), choices)


def _sketch(found: Sketch | SymbolGrid, choices: Choices) -> Sketch:
    if isinstance(found, Sketch):
        return found
    return sketch_of(interpret(found, checked(choices.legend), choices.start, choices.goals))


def find_maze(text: str, first_line: int, legend: Legend) -> Sketch | SymbolGrid:
    if not text.strip():
        raise InputError("there is nothing in it")
    if sketch := wall_list.read_text(text):
        return sketch
    if (code := lists.find_literal(text, first_line)) and (found := _in_code(code, text, first_line, legend)):
        return found
    if (count := text.count("\n")) > _MOST_LINES:
        raise InputError(f"it has {count:,} lines, far more than a maze at the limit of {MAX_SIDE:,} rows")
    lines = numbered_lines(text, first_line)
    if grid := text_grid.read_moving_ai(lines):
        return grid
    if drawn := _drawing(lines, legend):
        found, used = drawn
    elif used := text_grid.find_rows(lines):
        remarks = text_grid.remarks_on_breaks(used)
        found = _grid(used, legend, may_be_indented=True)
        found.notes += remarks
    else:
        raise NoMaze("there is no maze in it: expected a grid of symbols, walls drawn with - and |, or a wall list")
    if any(text.strip(" \t,;") and not used[0].number <= number <= used[-1].number for number, text in lines):
        found.notes.append(_skipped(used[0].number, used[-1].number))
    return found


def _skipped(first: int, last: int) -> str:
    return f"Read lines {first} to {last} as the maze, and skipped the rest."


def _in_code(code: lists.Literal, text: str, first_line: int, legend: Legend) -> Sketch | SymbolGrid | None:
    """None if the lists only stand beside a larger maze, as its start and goal might."""
    first, last = code.rows[0].number, code.last_line
    above = text.split("\n", first - first_line)[:-1]
    below = text.split("\n", last - first_line + 1)[last - first_line + 1 :]
    around = "\n".join(above + below).split("\n")[:_MOST_LINES]
    with suppress(NoMaze):
        rows = text_grid.find_rows([Line(*each) for each in enumerate(around)])
        if len(rows) > 2 and sum(len(row.text) for row in rows) > code.size:
            return None
    found = _in_strings(code.rows, legend) if code.are_strings else lists.read_literal(code)
    if sum(line.count("=") + line.count(":") for line in [*around, *text.split("\n", 1)[: first == first_line]]) > 1:
        found.notes.append(f"Read the list at line {first} as the maze, and skipped the rest.")
    return found


def _in_strings(rows: list[Line], legend: Legend) -> Sketch | SymbolGrid:
    """Every one of them is part of the maze."""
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


def _drawing(lines: list[Line], legend: Legend) -> tuple[Sketch, list[Line]] | None:
    """A drawing of walls, and its lines. A grid's symbols may be +, - and . too, but a grid has no |."""
    if WALL in map(legend.get, "+-|"):
        return None
    marks = {START: "S", GOAL: "G", FLOOR: " "}
    renamed = {ord(symbol): marks[role] for symbol, role in legend.items() if len(symbol) == 1 and role in marks}
    used = wall_drawing.find([Line(number, text.translate(renamed)) for number, text in lines] if renamed else lines)
    if not wall_drawing.has_lines(used):
        return None
    outside = [line for line in lines if not used[0].number <= line.number <= used[-1].number]
    with suppress(NoMaze):
        if len(text_grid.find_rows(outside)) > len(used):  # it is a frame round a title
            return None
    try:
        sketch = wall_drawing.read(used)
    except InputError:
        if wall_drawing.has_uprights(used):
            raise
        return None
    if any(chr(code) in line.text for code in renamed for line in lines):
        sketch.notes.append(f"Read with {as_option(legend)}")
        sketch.has_used_legend = True
    return sketch, used
