"""Write a level as an ordinary level file."""

from pathlib import Path
from typing import Any

import tomlkit

from game.levels import wall_drawing
from game.levels.files import replacing
from game.sim.level import Level, MazeLevel


def is_bare_maze(level: Level) -> bool:
    """Whether a drawing alone says all that there is to say."""
    return isinstance(level, MazeLevel) and not level.settings.model_dump(exclude_unset=True, exclude_none=True)


def level_text(level: Level, original_toml: str = "") -> str:
    """A bare drawing if the level has no settings. Otherwise TOML, with the original's comments kept."""
    values = level.settings.model_dump(exclude_unset=True, exclude_none=True, mode="json")
    if isinstance(level, MazeLevel):
        if is_bare_maze(level):
            return wall_drawing.draw(level.maze)
        values["maze"] = wall_drawing.draw(level.maze)
    document = tomlkit.parse(original_toml)
    for key in [key for key in document if key not in values]:
        del document[key]
    for key, value in values.items():
        if document.get(key) != value:
            document[key] = toml_value(key, value)
    return tomlkit.dumps(document)


def toml_value(key: str, value: Any) -> Any:
    """A drawing goes between triple quotes, so that it looks like what it is."""
    return tomlkit.value(f"'''\n{value}'''") if key in ("maze", "terrain") else value


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
