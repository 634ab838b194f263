"""Find a level by its path or name, and read it. Reading a level or a save never runs code."""

import difflib
import io
import os
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from .. import folders
from ..errors import InputError
from ..sim.level import WorldLevel
from ..sim.limits import MAX_SETTINGS_CHARACTERS
from ..sim.settings import MazeSettings, WorldSettings
from . import maze_levels
from .files import blaming, read_limited, to_text
from .formats.characters import NoMaze
from .formats.detection import read_binary, read_rows, read_sketch
from .formats.sketch import Sketch
from .opened import Choices, Opened
from .saves import SAVE_MAGIC, load_run
from .validation import fold_key, validate, with_live_settings

InlineMap = Sequence[Any] | NDArray[Any]
_SETTING_LINE = re.compile(r'^[ \t]*+(?:"?[A-Za-z][\w. -]*+"?[ \t]*+=|\[\[?\w+\]\]?[ \t]*+$)', re.MULTILINE)
_DRAWING_SETTING = re.compile(r"""^[ \t]*+"?(?:maze|grid|terrain)"?[ \t]*+=[ \t]*+["']""", re.MULTILINE | re.IGNORECASE)
_LIST_SETTING = re.compile(
    r"^[ \t]*+(?:(?:maze|grid|level|map) *+= *+\[|\w++ *+= *+[\w.]*array\()", re.MULTILINE | re.IGNORECASE
)


def bundled() -> dict[str, Path]:
    paths = [*folders.MAZES.glob("*.maze"), *folders.MAZES.glob("*.toml"), *folders.WORLDS.glob("*.toml")]
    return {path.stem: path for path in sorted(paths)}


def find_level(name: str | Path) -> Path:
    """A file that exists beats a bundled level of the same name."""
    path, known = Path(name), bundled()
    with blaming(name):
        if path.exists() and not path.is_dir():
            return path
        for stem, candidate in known.items():
            if path.as_posix().lower() in (stem, candidate.name, f"{candidate.parent.name}/{candidate.name}"):
                return candidate
        if path.is_dir():
            raise InputError("that is a folder: name a level file in it")
        close = difflib.get_close_matches(path.stem, known, n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"the bundled levels are {', '.join(known)}"
        raise InputError(f"no such file or level: {hint}")


def open_level(name: str | Path | InlineMap, choices: Choices | None = None) -> Opened:
    """In place of a name, it takes the map itself: its rows, a 2-D array, or text of several lines."""
    choices = choices or Choices()
    if isinstance(name, os.PathLike) or (isinstance(name, str) and "\n" not in name):
        return _open_file(name, choices)
    with blaming("the map"):
        if isinstance(name, str):
            return read_level(read_limited(io.BytesIO(name.encode(errors="replace"))), choices)
        return maze_levels.from_sketch(read_rows(name, choices), choices)


def _open_file(name: str | Path, choices: Choices) -> Opened:
    path = find_level(name)
    with blaming(name), path.open("rb") as file:
        if file.peek(len(SAVE_MAGIC)).startswith(SAVE_MAGIC):
            opened = _resume(path, choices)
        else:
            opened = read_level(read_limited(file), choices, is_toml=path.suffix.lower() == ".toml")
    opened.path = path
    return opened


def read_level(data: bytes, choices: Choices, is_toml: bool = False) -> Opened:
    if sketch := read_binary(data, choices):
        return maze_levels.from_sketch(sketch, choices)
    text = to_text(data)
    if sketch := _bare_maze(text, choices, is_toml):
        return maze_levels.from_sketch(sketch, choices)
    if not (table := _parse_toml(text)):
        raise InputError("it has only comments: set at least one key, such as title")
    if {"maze", "grid"} & set(map(fold_key, table)):
        return maze_levels.from_toml(table, text, choices)
    if choices.start or choices.goals:
        raise InputError("--start and --goal are for mazes, and this is a world")
    level = WorldLevel(validate(WorldSettings, table, choices.settings, text))
    return Opened(level, notes=[maze_levels.IDLE_LEGEND] if choices.legend else [], toml=text)


def _bare_maze(text: str, choices: Choices, is_toml: bool) -> Sketch | None:
    """None if the text is settings. A line such as `size = 5` or `maze = [` may also stand above a bare maze."""
    if text.strip() and (is_toml or _DRAWING_SETTING.search(text)):
        return None
    if not _SETTING_LINE.search(text, 0, 100_000):
        return read_sketch(text, choices=choices)
    keys = _keys_in(text)
    if keys & {"maze", "grid"} and keys & MazeSettings.model_fields.keys():
        return None  # its settings must not be skipped as if they were a title
    is_a_world = bool(keys) and keys <= WorldSettings.model_fields.keys()
    try:
        sketch = read_sketch(text, choices=choices)
    except InputError as error:
        if isinstance(error, NoMaze) and _LIST_SETTING.search(text):
            raise InputError("it begins a list, but no rows follow: write them as [[0, 1, 0], [0, 0, 0]]") from None
        if isinstance(error, NoMaze) or is_a_world:
            return None
        raise
    return None if is_a_world and len(sketch.goals) < 3 else sketch  # a comment's rule of # is no maze


def _keys_in(text: str) -> set[str]:
    """None if it is not TOML."""
    try:
        return set(map(fold_key, _parse_toml(text)))
    except InputError:
        return set()


def _parse_toml(text: str) -> dict[str, Any]:
    # The parser is slow on a great many keys, and slower still on one key with a great many dots.
    settings = re.sub(r"'''.*?'''|\"\"\".*?\"\"\"", "", text, count=100, flags=re.DOTALL)
    if len(settings) > MAX_SETTINGS_CHARACTERS or re.search(r"(?:\. *+[\w\"'-][\w\"' -]{0,40}+){50}", settings):
        raise InputError(
            f"the limit is {MAX_SETTINGS_CHARACTERS:,} characters of settings and 50 dots in a key. Is a ''' unclosed?"
        )
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        if not place:
            raise InputError(f"this is not valid TOML: {error}. Is a quote or bracket left open?") from None
        line = text.split("\n")[int(place[1]) - 1].strip()
        raise InputError(
            f"line {place[1]}: cannot read {line[:60]!r} ({str(error)[: place.start()]}). Write key = value, with "
            'text in straight "quotes", 0.5 for a half, true or false in small letters, and # before a comment'
        ) from None


def _resume(path: Path, choices: Choices) -> Opened:
    run = load_run(path)
    if choices.start or choices.goals or choices.legend:
        raise InputError("the cells, start and goals of a saved run are fixed: start from its level instead")
    run.change(with_live_settings(run.level, choices.settings))
    return Opened(run.level, saved_run=run)
