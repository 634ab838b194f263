"""Find a level by its path or name, and read it. Reading a level or a save never runs code."""

import difflib
import io
import os
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from .. import folders
from ..errors import InputError
from ..sim.level import MazeLevel, TaskLevel, WorldLevel
from ..sim.limits import MAX_SETTINGS_CHARACTERS
from ..sim.maze.cells import GridError
from ..sim.maze.layout import Maze
from ..sim.settings import MazeSettings, TaskSettings, WorldSettings
from ..sim.tasks.task import Task
from . import gym_tasks
from .files import prefix_errors, read_limited, to_text
from .formats import transitions, word_grid
from .formats.detection import parse_binary, parse_rows, parse_text
from .formats.parsed_maze import ParsedMaze
from .formats.symbol_grid import NoMazeError
from .opened import Choices, Opened
from .saves import SAVE_MAGIC, load_run
from .validation import fold_key, line_of, validate, with_live_settings

InlineMap = Sequence[Any] | NDArray[Any]
Drawing = tuple[str, int]  # its text, and the line of the file on which that begins
UNUSED_LEGEND = "The legend has no effect, since this is not a grid of symbols."
_SETTING_LINE = re.compile(r'(?m)^[ \t]*+(?:"?[A-Za-z][\w. -]*+"?[ \t]*+=|\[\[?\w+\]\]?[ \t]*+$)')
_DRAWING_SETTING = re.compile(r"""(?im)^[ \t]*+"?(?:maze|grid|terrain|transitions)"?[ \t]*+=[ \t]*+["']""")
_LIST_SETTING = re.compile(r"(?im)^[ \t]*+(?:(?:maze|grid|level|map) *+= *+\[|\w++ *+= *+[\w.]*array\()")


def bundled() -> dict[str, Path]:
    """Return the levels that come with the game, by name."""
    paths = [*folders.MAZES.glob("*.maze"), *folders.MAZES.glob("*.toml"), *folders.WORLDS.glob("*.toml")]
    return {path.stem: path for path in sorted(paths)}


def find_level(name: str | Path) -> Path:
    """Return the path of a file or a bundled level. An existing file beats a bundled level of the same name."""
    path, known = Path(name), bundled()
    with prefix_errors(name):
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
    """Open a level or a save by its path or name, or a Gymnasium environment or its gym:ID.

    A map itself also works: rows, a 2-D array, or multi-line text.
    """
    choices = choices or Choices()
    if gym_tasks.is_gym_id(name):
        with prefix_errors(name):
            return _task_level(gym_tasks.task_named(str(name)[len(gym_tasks.PREFIX) :]), {}, "", choices)
    if gym_tasks.is_environment(name):
        with prefix_errors("the environment"):
            return _task_level(gym_tasks.task_of(name), {}, "", choices)
    if not (isinstance(name, os.PathLike) or (isinstance(name, str) and "\n" not in name)):
        with prefix_errors("the map"):
            if isinstance(name, str):
                return read_level(read_limited(io.BytesIO(name.encode(errors="replace"))), choices)
            return _maze_level(parse_rows(name, choices), {}, "", choices)
    path = find_level(name)
    with prefix_errors(name), path.open("rb") as file:
        if path.suffix.lower() == ".critter":
            raise InputError("that is a critter's brain, not a level: open it in the window, or rank it with `arena`")
        if file.peek(len(SAVE_MAGIC)).startswith(SAVE_MAGIC):
            return _resume(path, choices)
        return replace(read_level(read_limited(file), choices, path.suffix.lower() == ".toml"), path=path)


def read_level(data: bytes, choices: Choices, is_toml: bool = False) -> Opened:
    """Read a level from the contents of its file, in any format."""
    if walls := parse_binary(data, choices) or _bare_maze(text := to_text(data), choices, is_toml):
        return _maze_level(walls, {}, "", choices)
    if not (table := _parse_toml(text)):
        raise InputError("it has only comments: set at least one key, such as title")
    if lines := _take(table, "transitions", text, 0):
        return _task_level(transitions.read(*lines), table, text, choices)
    if {"maze", "grid"} & set(map(fold_key, table)):
        drawing = _take(table, "maze", text, 0)
        return _maze_level(parse_text(drawing[0], choices, drawing[1]) if drawing else None, table, text, choices)
    if choices.start or choices.goals:
        raise InputError("--start and --goal are for mazes, and this is a world")
    level = WorldLevel(validate(WorldSettings.with_learners(choices.learners), table, choices.settings, text))
    return Opened(level, notes=[UNUSED_LEGEND] if choices.legend else [], toml=text)


def _bare_maze(text: str, choices: Choices, is_toml: bool) -> ParsedMaze | None:
    """Read the text as a maze with no settings, or return None if it is TOML.

    A line such as `size = 5` or `maze = [` may also stand above a bare maze.
    """
    if text.strip() and (is_toml or _DRAWING_SETTING.search(text)):
        return None
    if not _SETTING_LINE.search(text, 0, 100_000):
        return parse_text(text, choices)
    keys: set[str] = set()
    with suppress(InputError):
        keys = set(map(fold_key, _parse_toml(text)))
    if keys & {"maze", "grid"} and keys & MazeSettings.model_fields.keys():
        return None  # its settings must not be skipped as if they were a title
    is_a_world = bool(keys) and keys <= WorldSettings.model_fields.keys()
    try:
        parsed = parse_text(text, choices)
    except InputError as error:
        if isinstance(error, NoMazeError) and _LIST_SETTING.search(text):
            raise InputError("it begins a list, but no rows follow: write them as [[0, 1, 0], [0, 0, 0]]") from None
        if isinstance(error, NoMazeError) or is_a_world:
            return None
        raise
    return None if is_a_world and len(parsed.goals) < 3 else parsed  # a comment's rule of # is no maze


def without_drawings(toml: str) -> str:
    """Return TOML text without its triple-quoted strings."""
    return re.sub(r"'''.*?'''|\"\"\".*?\"\"\"", "", toml, count=100, flags=re.DOTALL)


def _parse_toml(text: str) -> dict[str, Any]:
    # The parser is slow on a great many keys, and slower still on one key with a great many dots.
    settings = without_drawings(text)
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
    return Opened(run.level, path, saved_run=run)


def _task_level(task: Task, table: dict[str, Any], text: str, choices: Choices) -> Opened:
    if choices.start or choices.goals:
        raise InputError("--start and --goal are for mazes. A task's start is a setting, as in --set start=NAME")
    level = TaskLevel(validate(TaskSettings.with_learners(choices.learners), table, choices.settings, text), task)
    return Opened(level, notes=[UNUSED_LEGEND] if choices.legend else [], toml=text)


def _maze_level(walls: ParsedMaze | None, table: dict[str, Any], text: str, choices: Choices) -> Opened:
    """Make a level from a maze's walls, the `grid` of words in its TOML table, or both.

    With both, the drawing adds walls between the grid's cells. A bare maze file has an empty `table` and `text`.
    """
    grid = _take(table, "grid", text, 0)
    later_grids = _take_later_grids(table, text, grids_above=int(grid is not None))
    model = MazeSettings.with_learners(choices.learners)
    settings = validate(model, table, choices.settings, text, walls.settings if walls else {})
    defined = {*settings.cells, *(kind.then for kind in settings.cells.values() if kind.then)}
    parsed = word_grid.read(*grid, defined).within(walls) if grid else walls
    assert parsed is not None
    maze = parsed.finish(choices.start, choices.goals)
    later_mazes = tuple(_later_maze(word_grid.read(*each, defined), each[1], maze, choices) for each in later_grids)
    try:
        level = MazeLevel(settings, maze, later_mazes)
    except GridError as error:
        at_fault = [grid, *later_grids][error.stage]
        if error.word and at_fault:
            raise InputError(f"line {word_grid.line_of_word(*at_fault, error.word)}: {error}") from None
        is_chosen = any((key.lower(),) == error.key[:1] for key in choices.settings)  # not by the file
        raise InputError(("" if is_chosen else line_of(error.key, text)) + str(error)) from None
    if choices.legend and not (walls and walls.has_used_legend):
        parsed.notes.append(UNUSED_LEGEND)
    elif choices.legend and level.settings.challenge:
        raise InputError("a legend cannot change a level that has a challenge: draw it with #, ., S and G")
    return Opened(level, notes=parsed.notes, toml=text, drawing=parsed.drawing, reading=parsed.reading)


def _later_maze(parsed: ParsedMaze, first_line: int, first: Maze, choices: Choices) -> Maze:
    """Finish the grid of one of the [[changes]]. If it marks no start, it keeps the first grid's."""
    with prefix_errors(f"line {first_line}"):
        if parsed.goals.shape != first.exits.shape:
            sizes = "{} × {} cells, but the first has {} × {}".format(*parsed.goals.shape, *first.exits.shape)
            raise InputError(f"this grid has {sizes}: make them the same size")
        return parsed.finish(choices.start or (None if parsed.starts.any() else first.start), choices.goals)


def _take(table: dict[str, Any], name: str, text: str, skip: int) -> Drawing | None:
    """Remove a drawing from a table, and return it. `skip` keys of the same name come before it in the file."""
    keys = [key for key in table if fold_key(key) == name]
    if not keys:
        return None
    opening = rf"^[ \t]*{name}[ \t]*=(?:[ \t]*(?:'''|\"\"\")\n)?"
    openings = list(re.finditer(opening, text, re.MULTILINE | re.IGNORECASE))
    line = text.count("\n", 0, openings[skip].end() if skip < len(openings) else 0) + 1
    if not isinstance(drawing := table.pop(keys[0]), str):
        raise InputError(f"line {line}: {name} must be text between ''' and '''")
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
