"""From a file's drawing or grid, and its settings, to a maze level."""

import re
from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..sim.level import MazeLevel
from ..sim.maze.cells import GridError
from ..sim.maze.layout import Maze
from ..sim.settings import MazeSettings
from .formats import word_grid
from .formats.detection import read_sketch
from .formats.sketch import Sketch
from .opened import Choices, Opened
from .validation import fold_key, line_of, validate

IDLE_LEGEND = "The legend has no effect, since this is not a grid of symbols."
Drawing = tuple[str, int]  # its text, and the line of the file on which that begins


def from_sketch(sketch: Sketch, choices: Choices) -> Opened:
    """A bare maze file."""
    settings = validate(MazeSettings, sketch.settings, choices.settings)
    level = MazeLevel(settings, sketch.finish(choices.start, list(choices.goals)))
    return _opened(level, sketch, choices)


def from_toml(table: Mapping[str, Any], text: str, choices: Choices) -> Opened:
    """A `maze` drawing, a `grid` of words, or both: then the drawing adds walls between the grid's cells."""
    table = dict(table)
    drawing, grid = _take(table, "maze", text, 0), _take(table, "grid", text, 0)
    later_grids = _take_later_grids(table, text, grids_above=int(grid is not None))
    walls = read_sketch(*drawing, choices) if drawing else None
    settings = validate(MazeSettings, table, choices.settings, text, walls.settings if walls else {})

    defined = {*settings.cells, *(kind.then for kind in settings.cells.values() if kind.then)}
    sketch = word_grid.read(*grid, defined).within(walls) if grid else walls
    assert sketch is not None
    maze = sketch.finish(choices.start, list(choices.goals))
    later_mazes: list[Maze] = []
    for later_grid in later_grids:
        later_mazes.append(_later_maze(word_grid.read(*later_grid, defined), later_grid[1], maze, choices))
    try:
        level = MazeLevel(settings, maze, tuple(later_mazes))
    except GridError as error:
        at_fault = [grid, *later_grids][error.stage]
        if error.word and at_fault:
            raise InputError(f"line {word_grid.line_of_word(*at_fault, error.word)}: {error}") from None
        is_chosen = any((key.lower(),) == error.key[:1] for key in choices.settings)  # not by the file
        raise InputError(("" if is_chosen else line_of(error.key, text)) + str(error)) from None
    if walls and walls is not sketch:
        sketch.has_used_legend = walls.has_used_legend
    return _opened(level, sketch, choices, text)


def _opened(level: MazeLevel, sketch: Sketch, choices: Choices, toml: str = "") -> Opened:
    if choices.legend and not sketch.has_used_legend:
        sketch.notes.append(IDLE_LEGEND)
    elif choices.legend and level.settings.challenge:
        raise InputError("a legend cannot change a level that has a challenge: draw it with #, ., S and G")
    return Opened(level, notes=sketch.notes, toml=toml, drawing=sketch.drawing, reading=sketch.reading)


def _later_maze(sketch: Sketch, first_line: int, first: Maze, choices: Choices) -> Maze:
    """One that marks no start keeps the first grid's."""
    if sketch.goals.shape != first.exits.shape:
        sizes = "{} × {} cells, but the first has {} × {}".format(*sketch.goals.shape, *first.exits.shape)
        raise InputError(f"line {first_line}: this grid has {sizes}: make them the same size")
    try:
        return sketch.finish(choices.start or (None if sketch.starts.any() else first.start), list(choices.goals))
    except InputError as error:
        raise InputError(f"line {first_line}: {error}") from None


def _take(table: dict[str, Any], name: str, text: str, skip: int) -> Drawing | None:
    """Remove a drawing from a table. `skip` is how many keys of the same name come before it in the file."""
    keys = [key for key in table if fold_key(key) == name]
    if not keys:
        return None
    openings = list(
        re.finditer(rf"^[ \t]*{name}[ \t]*=(?:[ \t]*(?:'''|\"\"\")\n)?", text, re.MULTILINE | re.IGNORECASE)
    )
    line = text.count("\n", 0, openings[skip].end() if skip < len(openings) else 0) + 1
    if not isinstance(drawing := table.pop(keys[0]), str):
        raise InputError(f"line {line}: {name} must be a drawing between ''' and '''")
    return drawing, line


def _take_later_grids(table: dict[str, Any], text: str, grids_above: int) -> list[Drawing]:
    changes: Any = next((value for key, value in table.items() if fold_key(key) == "changes"), [])
    if not (isinstance(changes, list) and all(isinstance(change, dict) for change in changes)):
        raise InputError(f"{line_of(('changes',), text)}write [[changes]], with two pairs of brackets")
    grids = []
    for number, change in enumerate(changes):
        if not (grid := _take(change, "grid", text, grids_above + number)):
            raise InputError(f"{line_of(('changes', number), text)}each of the [[changes]] needs a step and a grid")
        grids.append(grid)
    return grids
