"""Open a save.

Nothing in one is trusted. Its level is checked like any other, a fresh run of that level says what shape every
array must have, and the state is checked before compiled code sees it.
"""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...sim.critters.run import WorldRun
from ...sim.engine.state import Role, arrays_of
from ...sim.level import Level, MazeLevel, WorldLevel
from ...sim.limits import MAX_CAPACITY, MAX_SIDE
from ...sim.maze.layout import DOWN, RIGHT, Maze
from ...sim.maze.run import MazeRun
from ...sim.settings import MazeSettings, WorldSettings
from ...sim.simulation import Simulation
from . import format_1
from .archive import HEADER, fill, fits, read_array, read_bytes
from .defaults import settings_under

VERSION = 2
SAVE_MAGIC = b"PK\x03\x04"
Header = dict[str, Any]


class AboutSave(NamedTuple):
    title: str  # of its level, or ""
    steps: int | None  # an older save does not say
    when: datetime


def load_run(path: Path) -> Simulation[Any]:
    with _opened(path) as (archive, header):
        level = _read_level(archive, header)
        run: MazeRun | WorldRun = _empty_maze_run(level, header) if isinstance(level, MazeLevel) else WorldRun(level)
        if header["version"] == 1:
            format_1.fill_run(archive, header, run)
        else:
            for name, array in run.arrays().items():
                fill(archive, name, array)
            for name, note in arrays_of(run.state, [Role.NOTE]).items():
                if fits(archive, name, note):
                    fill(archive, name, note)
        if isinstance(run, MazeRun) and run.level.later_mazes:
            run.use_grid_of_stage()
    if not run.is_consistent():
        raise InputError("the save is damaged: its state could not have come from its level")
    return run


def saved_level(path: Path) -> Level:
    with _opened(path) as (archive, header):
        return _read_level(archive, header)


def about_save(path: Path) -> AboutSave:
    """It reads only the header, so it is quick. The date is the zip's own, which copying the file does not change."""
    with _opened(path) as (archive, header):
        title, steps = header["settings"].get("title") or "", header.get("steps")
        when = datetime(*archive.getinfo(HEADER).date_time)
        return AboutSave(str(title), None if steps is None else int(steps), when)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Header]]:
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(read_bytes(archive, HEADER))
            if header["version"] not in range(1, VERSION + 1):
                found = header["version"]
                raise InputError(f"the save has format {found!r}, and this game reads up to {VERSION}: update the game")
            yield archive, header
    except InputError:
        raise
    except Exception as error:  # zip, zlib, JSON and NumPy's header parser each fail in ways of their own
        raise InputError(f"the save is cut short or damaged, or is some other zip file ({error})") from None


def _read_level(archive: zipfile.ZipFile, header: Header) -> Level:
    if header["version"] == 1:
        defaults, mazes = format_1.DEFAULTS, format_1.read_mazes(archive, header)
        header["settings"] = format_1.updated_settings(header["settings"])
    else:
        defaults = header["defaults"]
        mazes = [_read_maze(archive, f"mazes.{number}", about) for number, about in enumerate(header.get("mazes", []))]
    if not mazes:
        return WorldLevel(settings_under(defaults, WorldSettings, header["settings"]))
    return MazeLevel(settings_under(defaults, MazeSettings, header["settings"]), mazes[0], tuple(mazes[1:]))


def _read_maze(archive: zipfile.ZipFile, name: str, about: Header) -> Maze:
    rows, columns = shape = tuple(about["shape"])
    row, column = map(int, about["start"])
    if not (0 <= row < rows <= MAX_SIDE and 0 <= column < columns <= MAX_SIDE):
        raise ValueError("its maze's size or start is impossible")
    exits, goals, words = (read_array(archive, f"{name}.{part}", shape) for part in ("exits", "goals", "words"))
    across, down = exits[:, :-1] & 1 << RIGHT != 0, exits[:-1] & 1 << DOWN != 0
    maze = Maze.from_passages(across, down, (row, column), goals.view(np.uint8) != 0)
    return maze.with_words(words, [str(word) for word in about["vocabulary"]])


def _empty_maze_run(level: MazeLevel, header: Header) -> MazeRun:
    room = header["slots" if header["version"] == 1 else "room"]
    if not (isinstance(room, int) and 0 <= room <= MAX_CAPACITY):
        raise ValueError("the size of its learner's memory is impossible")
    return MazeRun(level, room=room)
