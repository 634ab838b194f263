"""Tell a maze's format from its content, since `.maz` and `.map` each mean two things."""

from ...errors import InputError
from ...sim.limits import MAX_SIDE
from . import block_grid, wall_drawing, wall_list
from .sketch import Line, Sketch

_MOST_LINES = 16 * MAX_SIDE  # room for the tallest drawing, double spaced, with text around it


def read_sketch(text: str, first_line: int = 1) -> Sketch:
    """`first_line` is where the text begins in its file."""
    if not text.strip():
        raise InputError("there is nothing in it")
    if sketch := wall_list.read_text(text):
        return sketch
    if (count := text.count("\n")) > _MOST_LINES:
        raise InputError(f"it has {count:,} lines, far more than a maze at the limit of {MAX_SIDE:,} rows")
    lines = [Line(number, line) for number, line in enumerate(text.split("\n"), first_line)]
    grid = block_grid.find(lines)
    used = wall_drawing.find(lines)
    if used and not (grid and len(grid[1]) > len(used)):
        sketch = wall_drawing.read(used)
    elif grid:
        sketch, used = block_grid.read(*grid), grid[1]
    else:
        raise InputError("there is no maze in it: expected walls drawn with - and |, a grid of #, or a wall list")
    skipped = [line for line in lines if line.text.strip() and not used[0].number <= line.number <= used[-1].number]
    if skipped and not (grid and used is grid[1] and grid[0] is block_grid.MOVING_AI):
        sketch.notes.append(f"Read lines {used[0].number} to {used[-1].number} as the maze, and skipped the rest.")
    return sketch
