"""Write a level in one of the game's own two formats: a classic wall drawing, or TOML."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import tomlkit

from ..errors import InputError
from ..sim.level import Level, MazeLevel, TaskLevel
from ..sim.maze.layout import Maze
from .files import to_text
from .formats import wall_drawing, word_grid
from .formats.symbol_grid import numbered_lines
from .loading import read_level, without_drawings
from .opened import Choices
from .validation import fold_key

Values = dict[str, Any]  # the keys and values of a TOML table


def is_bare_maze(level: Level) -> bool:
    """Return whether a wall drawing alone can hold the whole level."""
    has_settings = level.settings.model_dump(exclude_unset=True, exclude_none=True)
    return isinstance(level, MazeLevel) and not has_settings and not _needs_words(level.maze)


def level_text(level: Level, original_toml: str = "") -> str:
    """Return the level as a wall drawing if that can hold it, or else as TOML with the original's comments."""
    if isinstance(level, MazeLevel) and is_bare_maze(level):
        return wall_drawing.draw(level.maze)
    document = tomlkit.parse(original_toml)
    written = {fold_key(key): value for key, value in document.unwrap().items()}
    _update(document, written, _values(level, prefers_grid="grid" in written))
    return tomlkit.dumps(document)


def _needs_words(maze: Maze) -> bool:
    """A wall drawing cannot show special cells, and reading it adds a goal if it has none."""
    return len(maze.vocabulary) > 1 or not maze.goals.any()


def _values(level: Level, prefers_grid: bool) -> Values:
    """Return the settings and drawings that the level's file needs."""
    values = level.settings.model_dump(exclude_unset=True, exclude_none=True, mode="json")
    if isinstance(level, TaskLevel):  # an environment has no text, so it is named
        return values | {"transitions": level.task.text or repr(level.task.source)}
    if not isinstance(level, MazeLevel):
        return values
    maze = level.maze
    if not ((prefers_grid or _needs_words(maze)) and word_grid.can_show(maze)):
        values["maze"] = wall_drawing.draw(maze)
    if _needs_words(maze) or "maze" not in values:
        values["grid"] = word_grid.draw(maze)
    for change, later_maze in zip(values.get("changes", ()), level.later_mazes, strict=True):
        change["grid"] = word_grid.draw(later_maze)
    return values


def _update(table: Any, old: Values, new: Values) -> None:
    """Change only the keys of a TOML table whose values differ between `old` and `new`, so that comments stay."""
    spellings = {fold_key(key): key for key in table} if isinstance(table, tomlkit.TOMLDocument) else {}
    for key in old | new:
        name = spellings.get(key, key)
        written, before, after = table.get(name), old.get(key), new.get(key)
        if before == after:
            continue
        if after is None:
            table.pop(name, None)
        elif isinstance(written, dict) and isinstance(after, dict):
            _update(written, before or {}, after)
        elif key == "changes" and written and before and len(before) == len(after):
            for tables in zip(written, before, after, strict=False):
                _update(*tables)
        elif key == "grid" and written and before:
            table[name] = _toml_value(key, word_grid.with_edits(written, before, after))
        else:
            table[name] = _toml_value(key, after)


def _toml_value(key: str, value: Any) -> Any:
    """Put each drawing between triple quotes, so that it keeps its shape in the file."""
    if key == "changes":
        return [{name: _toml_value(name, item) for name, item in change.items()} for change in value]
    if key == "transitions":
        return tomlkit.string(value, multiline=True)
    return tomlkit.value(f"'''\n{value}'''") if key in ("maze", "grid", "terrain") else value


class Overwrite(NamedTuple):
    """The new contents of an edited level's file."""

    data: bytes
    choices: Choices  # the command line's choices that no edit has replaced


def with_edits(data: bytes, is_toml: bool, choices: Choices, before: Level, after: Level) -> Overwrite | None:
    """Apply a player's edits to the file `data`, which was read with `choices` as the level `before`.

    The command line's choices are not written into the file. The result is read back before it is trusted.
    Return None if the file has another format, has changed meanwhile, or would lose a comment or an edit.
    """
    remaining = _choices_not_edited(choices, before, after)
    with suppress(InputError):
        if read_level(data, choices, is_toml).level != before:
            return None
        stored = read_level(data, Choices(), is_toml)
        old, new = (_with_stored_ends(level, stored.level, remaining) for level in (before, after))
        text = _edited_toml(stored.toml, old, new) if stored.toml else _edited_drawing(to_text(data), new)
        edited = (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode()
        read_level(edited, Choices(), is_toml)  # it must still open without the command line's help
        if read_level(edited, remaining, is_toml).level == after:
            return Overwrite(edited, remaining)
    return None


def _edited_settings(before: Level, after: Level) -> set[str]:
    return {key for key, value in after.settings if value != getattr(before.settings, key)}


def _choices_not_edited(choices: Choices, before: Level, after: Level) -> Choices:
    edited = _edited_settings(before, after)
    settings = {key: value for key, value in choices.settings.items() if fold_key(key) not in edited}
    start, goals = choices.start, choices.goals
    if isinstance(before, MazeLevel) and isinstance(after, MazeLevel):
        start = start if before.maze.start == after.maze.start else None
        goals = goals if np.array_equal(before.maze.goals, after.maze.goals) else ()
    return Choices(settings, start, goals, choices.legend)


def _with_stored_ends(level: Level, stored: Level, choices: Choices) -> Level:
    """Put the file's own start and goals back where `choices` override them."""
    if not (isinstance(level, MazeLevel) and isinstance(stored, MazeLevel)):
        return level
    start = stored.maze.start if choices.start else level.maze.start
    goals = stored.maze.goals if choices.goals else level.maze.goals
    return replace(level, maze=replace(level.maze, start=start, goals=goals))


def _edited_toml(text: str, before: Level, after: Level) -> str:
    document = tomlkit.parse(text)
    written = {fold_key(key): value for key, value in document.unwrap().items()}
    old, new = (_values(level, prefers_grid="grid" in written) for level in (before, after))
    if "maze" in written and old.get("maze") != new.get("maze") and not wall_drawing.is_classic(written["maze"]):
        raise InputError("the maze is not a classic drawing")
    keys = _edited_settings(before, after) | {"maze", "grid", "changes"}
    _update(document, *({key: values[key] for key in values if key in keys} for values in (old, new)))
    edited = tomlkit.dumps(document)
    if _comments(text) - _comments(edited):
        raise InputError("a comment would be lost")
    return edited


def _comments(toml: str) -> Counter[str]:
    return Counter(re.findall("#.*", without_drawings(toml)))


def _edited_drawing(text: str, level: Level) -> str:
    """Draw the maze afresh in place of the old drawing. The notes above and below it stay."""
    drawing, lines = wall_drawing.find(numbered_lines(text)), text.split("\n")
    if not (isinstance(level, MazeLevel) and wall_drawing.is_classic("\n".join(line.text for line in drawing))):
        raise InputError("the maze is not a classic drawing")
    lines[drawing[0].number - 1 : drawing[-1].number] = wall_drawing.draw(level.maze).splitlines()
    return "\n".join(lines)
