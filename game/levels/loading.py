"""Find a level by its path or name, and read it. Reading a level or a save never runs code."""

import difflib
import os
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import folders
from ..errors import InputError
from ..sim.level import WorldLevel
from ..sim.limits import MAX_SETTINGS_CHARACTERS
from ..sim.settings import WorldSettings
from . import maze_levels
from .files import blaming, read_limited, to_text
from .formats import wall_list
from .formats.detection import read_sketch
from .opened import Choices, Opened
from .saves import SAVE_MAGIC, load_run
from .validation import fold_key, validate, with_live_settings

InlineMap = Sequence[Any] | NDArray[Any]
_SETTING_LINE = re.compile(r'^[ \t]*+(?:"?[A-Za-z][\w. -]*+"?[ \t]*+=|\[\[?\w+\]\]?[ \t]*+$)', re.MULTILINE)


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
    if not isinstance(name, str | os.PathLike):
        rows = (row if isinstance(row, str) else " ".join(np.asarray(row).astype(str)) for row in name)
        name = "\n".join(rows) + "\n"
    if isinstance(name, str) and "\n" in name:
        with blaming("the map"):
            return read_level(name.encode(), choices)
    path = find_level(name)
    with blaming(name), path.open("rb") as file:
        if file.peek(len(SAVE_MAGIC)).startswith(SAVE_MAGIC):
            opened = _resume(path, choices)
        else:
            opened = read_level(read_limited(file), choices, is_toml=path.suffix.lower() == ".toml")
    opened.path = path
    return opened


def read_level(data: bytes, choices: Choices, is_toml: bool = False) -> Opened:
    if sketch := wall_list.read_binary(data):
        return maze_levels.from_sketch(sketch, choices)
    text = to_text(data)
    if not text.strip() or not (is_toml or _SETTING_LINE.search(text, 0, 100_000)):
        return maze_levels.from_sketch(read_sketch(text), choices)
    try:
        table = _parse_toml(text)
    except InputError as problem:
        if is_toml or re.search(r"^\s*(maze|grid|terrain)\s*=", text, re.MULTILINE | re.IGNORECASE):
            raise
        try:
            sketch = read_sketch(text)  # a maze under a title such as "size = 5"
        except InputError:
            raise problem from None
        return maze_levels.from_sketch(sketch, choices)

    if not (is_toml or table.keys() & {"maze", "grid", "terrain"}) and re.search("^[ \t]*###", text, re.MULTILINE):
        with suppress(InputError):  # to TOML, a grid of # under a title such as "seed = 42" is all comments
            if (sketch := read_sketch(text)).goals.shape[0] > 2:
                return maze_levels.from_sketch(sketch, choices)
    if not table:
        raise InputError("it has only comments: set at least one key, such as title")
    if {"maze", "grid"} & set(map(fold_key, table)):
        return maze_levels.from_toml(table, text, choices)
    if choices.start or choices.goals:
        raise InputError("--start and --goal are for mazes, and this is a world")
    return Opened(WorldLevel(validate(WorldSettings, table, choices.settings, text)), toml=text)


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
    if choices.start or choices.goals:
        raise InputError("the start and goals of a saved run are fixed: start from its level instead")
    run.change(with_live_settings(run.level, choices.settings))
    return Opened(run.level, saved_run=run)
