"""Put a player's edits into the level's own file, leaving all else in it byte for byte as it was.

The result is read back before it is trusted. Where it is not the edited level, the file cannot hold the edits.
"""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import tomlkit
from tomlkit.items import Item

from ..errors import InputError
from ..sim.critters.terrain import drawn_rows
from ..sim.level import Level, MazeLevel
from ..sim.maze.layout import Maze
from .files import to_text
from .formats import word_grid
from .formats.detection import read_sketch
from .formats.symbol_grid import Grid, Line
from .loading import read_level
from .opened import Choices
from .redrawing import redraw_maze, redraw_terrain
from .rewording import put_cells, put_changes, reword
from .validation import fold_key
from .writing import needs_words, toml_value

BOM = "\ufeff"


class Overwrite(NamedTuple):
    data: bytes
    choices: Choices  # those from the command line that no edit has replaced


def with_edits(data: bytes, is_toml: bool, choices: Choices, before: Level, after: Level) -> Overwrite | None:
    """`data` was read with `choices` as `before`. None if it no longer reads so, or cannot hold the edits."""
    changes = _changed_settings(before, after)
    start, goals = choices.start, choices.goals
    if isinstance(before, MazeLevel) and isinstance(after, MazeLevel):
        start = start if before.maze.start == after.maze.start else None
        goals = goals if np.array_equal(before.maze.goals, after.maze.goals) else ()
    settings = {key: value for key, value in choices.settings.items() if fold_key(key) not in changes}
    remaining = Choices(settings, start, goals, choices.legend)

    with suppress(InputError):
        opened = read_level(data, choices, is_toml)
        if opened.level != before or (changes and not opened.toml):
            return None
        stood_alone = _reads(data, is_toml)
        for text in _attempts(to_text(data), bool(opened.toml), before, after, remaining):
            with suppress(InputError):
                edited = _stored_like(data, _with_settings(text, changes, before, after) if changes else text)
                is_right = _is_same(read_level(edited, remaining, is_toml).level, after)
                if is_right and (_reads(edited, is_toml) or not stood_alone):
                    return Overwrite(edited, remaining)
    return None


def _is_same(one: Level, other: Level) -> bool:
    """Two drawings of terrain may be spaced differently."""
    if isinstance(one, MazeLevel) or isinstance(other, MazeLevel):
        return one == other
    settings = [level.settings.model_dump(exclude={"terrain"}) for level in (one, other)]
    return settings[0] == settings[1] and drawn_rows(one.settings.terrain) == drawn_rows(other.settings.terrain)


def _reads(data: bytes, is_toml: bool) -> bool:
    """Whether it is a level with no help from the command line."""
    try:
        read_level(data, Choices(), is_toml)
    except InputError:
        return False
    return True


def _changed_settings(before: Level, after: Level) -> dict[str, Any]:
    """None for one that is no longer set. A learner that the level chose for itself is not a setting of the file's."""
    old, new = before.settings.model_dump(mode="json"), after.settings.model_dump(mode="json")
    given = after.settings.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    changed = [key for key in new if new[key] != old.get(key) and (key in given or key != "learner")]
    return {key: given.get(key) for key in changed}


def _attempts(text: str, is_toml: bool, before: Level, after: Level, choices: Choices) -> Iterator[str]:
    """The text with its maze and its grids redrawn, the least changed first."""
    if not (isinstance(before, MazeLevel) and isinstance(after, MazeLevel)):
        yield text
        return
    walls = _drawing_in(text, "maze") if is_toml else _numbered(text, 1)
    grids = _drawings_in(text, "grid") if is_toml else []
    has_grid = len(grids) > len(before.later_mazes)  # besides those of the changes
    later = dict(zip((change.step for change in after.settings.changes), after.later_mazes, strict=True))
    pairs = [(before.maze, after.maze)] if has_grid else []
    for change, maze in zip(before.settings.changes, before.later_mazes, strict=True):
        pairs.append((maze, later.get(change.step, maze)))
    # A start or goal that the file leaves unmarked may be assumed elsewhere after the edit. It is then marked.
    for marks_all in (False, True):
        file = text.split("\n")
        if walls and before.maze != after.maze and has_grid:
            _redraw_beside_grid(file, walls, before.maze, after.maze, choices)
        elif walls and before.maze != after.maze:
            _redraw(file, walls, before.maze, after.maze, choices, marks_all)
        for lines, (old, new) in zip(grids, pairs, strict=False):
            reword(file, lines, old, new, marks_all and not (choices.start or choices.goals))
        if is_toml and not has_grid and needs_words(after.maze):
            yield _with_settings("\n".join(file), {"grid": word_grid.draw(after.maze)}, before, after)
        else:
            yield "\n".join(file)


def _redraw(file: list[str], lines: list[Line], before: Maze, after: Maze, choices: Choices, marks_all: bool) -> None:
    """It marks the start and the goals if they have moved; or, with `marks_all`, unless `choices` place them."""
    sketch = read_sketch("\n".join(line.text for line in lines), choices=Choices(legend=choices.legend))
    marks_start = not choices.start if marks_all else before.start != after.start
    marks_goals = not choices.goals if marks_all else not np.array_equal(before.goals, after.goals)
    starts = _start_of(after) if marks_start else sketch.starts
    redraw_maze(file, lines, sketch, after, starts, after.goals if marks_goals else sketch.goals)


def _redraw_beside_grid(file: list[str], lines: list[Line], before: Maze, after: Maze, choices: Choices) -> None:
    """The grid has the blocks and the new marks. The drawing takes the walls that changed, and loses old marks."""
    sketch = read_sketch("\n".join(line.text for line in lines), choices=Choices(legend=choices.legend))
    drawn = Maze.from_passages(sketch.across, sketch.down, after.start, after.goals)
    changed = before.exits ^ after.exits
    maze = replace(drawn, exits=(drawn.exits & ~changed | after.exits & changed).astype(np.uint8))
    starts = _start_of(after) if sketch.starts.any() and before.start != after.start else sketch.starts
    redraw_maze(file, lines, sketch, maze, starts, sketch.goals & after.goals)


def _start_of(maze: Maze) -> Grid:
    starts = np.zeros_like(maze.goals)
    starts[maze.start] = True
    return starts


def _numbered(text: str, first: int) -> list[Line]:
    return [Line(number, line) for number, line in enumerate(text.split("\n"), first)]


def _drawing_in(toml: str, key: str) -> list[Line]:
    """None if it is not written between triple quotes."""
    return next(iter(_drawings_in(toml, key)), [])


def _drawings_in(toml: str, key: str) -> list[list[Line]]:
    """The lines between the triple quotes of each key of that name."""
    pattern = rf"""^[ \t]*"?{key}"?[ \t]*=[ \t]*('''|\"\"\")[ \t]*\n(.*?)\1"""
    matches = re.finditer(pattern, toml, re.MULTILINE | re.IGNORECASE | re.DOTALL)
    return [_numbered(match[2], toml.count("\n", 0, match.start(2)) + 1) for match in matches]


def _with_settings(toml: str, changes: dict[str, Any], before: Level, after: Level) -> str:
    changes, drawing = dict(changes), _drawing_in(toml, "terrain")
    if changes.get("terrain") and any(line.text.strip() for line in drawing):
        file = toml.split("\n")
        redraw_terrain(file, drawing, changes.pop("terrain"))
        toml = "\n".join(file)
    document = tomlkit.parse(toml)
    spellings = {fold_key(key): key for key in document}
    for key, value in changes.items():
        if key == "cells":
            put_cells(document, value or {})
        elif key == "changes" and isinstance(before, MazeLevel) and isinstance(after, MazeLevel):
            put_changes(document, before, after)
        elif value is not None:
            document[spellings.get(key, key)] = toml_value(key, value)
        elif key in spellings:
            item = document.item(spellings[key])
            if not isinstance(item, Item) or item.trivia.comment:
                raise InputError(f"removing {key} would remove its comment")
            del document[spellings[key]]
    return tomlkit.dumps(document)


def _stored_like(original: bytes, text: str) -> bytes:
    """The text in the original's encoding and line ends. Lines that have not changed keep their very bytes."""
    plain = to_text(original)
    stored, encoding = _decoded(original, plain)
    parts = re.split(r"(\r\r\n|\r\n|\r|\n)", stored.removeprefix(BOM))
    usual_end = Counter(parts[1::2] or ["\n"]).most_common(1)[0][0]
    old_lines, old_ends = parts[::2], [*parts[1::2], usual_end]

    lines = text.split("\n")
    ends = [usual_end] * len(lines)
    for old, new, count in difflib.SequenceMatcher(None, plain.split("\n"), lines).get_matching_blocks():
        lines[new : new + count], ends[new : new + count] = old_lines[old : old + count], old_ends[old : old + count]
    ends[-1] = ""
    start = BOM if stored.startswith(BOM) else ""
    return (start + "".join(line + end for line, end in zip(lines, ends, strict=True))).encode(encoding)


def _decoded(data: bytes, plain: str) -> tuple[str, str]:
    """The text with nothing tidied, and the encoding in which it was read as `plain`."""
    for encoding in ("utf-8", "cp1252", "utf-16-le", "utf-16-be"):
        with suppress(UnicodeError, InputError):
            if to_text((stored := data.decode(encoding)).encode()) == plain:
                return stored, encoding
    raise InputError("its encoding is not known")
