"""Write a level as an ordinary level file."""

from typing import Any

import tomlkit
from tomlkit.items import Table

from ..sim.level import Level, MazeLevel
from ..sim.maze.layout import Maze
from .formats import wall_drawing, word_grid


def is_bare_maze(level: Level) -> bool:
    """Whether a drawing alone says all that there is to say."""
    has_settings = level.settings.model_dump(exclude_unset=True, exclude_none=True)
    return isinstance(level, MazeLevel) and not has_settings and not needs_words(level.maze)


def needs_words(maze: Maze) -> bool:
    """A drawing of walls cannot show them, and is given a goal if it has none."""
    return len(maze.vocabulary) > 1 or not maze.goals.any()


def _drawings(level: MazeLevel, was_grid: bool) -> dict[str, str]:
    maze, drawings = level.maze, {}
    if not ((was_grid or needs_words(maze)) and word_grid.can_show(maze)):
        drawings["maze"] = wall_drawing.draw(maze)
    if needs_words(maze) or not drawings:
        drawings["grid"] = word_grid.draw(maze)
    return drawings


def level_text(level: Level, original_toml: str = "") -> str:
    """A bare drawing if the level has no settings. Otherwise TOML, with the original's comments kept."""
    values = level.settings.model_dump(exclude_unset=True, exclude_none=True, mode="json")
    document = tomlkit.parse(original_toml)
    if isinstance(level, MazeLevel):
        if is_bare_maze(level):
            return wall_drawing.draw(level.maze)
        values |= _drawings(level, was_grid="grid" in document)
        if stages := list(zip(level.settings.changes, level.later_mazes, strict=True)):
            values["changes"] = [change_table(change.step, maze) for change, maze in stages]
    for key in [key for key in document if key not in values]:
        del document[key]
    for key, value in values.items():
        if document.get(key) != value:
            document[key] = toml_value(key, value)
    return tomlkit.dumps(document)


def toml_value(key: str, value: Any) -> Any:
    """A drawing goes between triple quotes, so that it looks like what it is."""
    return tomlkit.value(f"'''\n{value}'''") if key in ("maze", "grid", "terrain") else value


def change_table(step: int, maze: Maze) -> Table:
    table = tomlkit.table()
    table.update(step=step, grid=toml_value("grid", word_grid.draw(maze)))
    return table
