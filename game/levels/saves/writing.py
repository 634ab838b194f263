"""Write a save, and never over other work."""

import json
import zipfile
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...sim.engine.state import SAVED, Role, arrays_of
from ...sim.level import Level, MazeLevel
from ...sim.maze.run import MazeRun
from ...sim.simulation import Simulation
from ..files import check_writable, replacing
from .archive import HEADER, write_array
from .defaults import defaults_of
from .reading import SAVE_MAGIC, VERSION, saved_level


class OtherSave(InputError):
    """The file is the save of some other level."""


def check_is_savable(run: Simulation[Any]) -> None:
    if run.own_learner:
        raise InputError("a run with your own learner cannot be saved, because opening a save never runs code")


def check_can_save(run: Simulation[Any], path: Path, overwrite: bool = False) -> None:
    """`overwrite` allows replacing the save of another level, but no other kind of file."""
    check_is_savable(run)
    check_writable(path)
    if not path.is_file() or _is_empty_or_cut_short(path):
        return
    if not _is_save(path):
        raise InputError(f"{path} exists and is not a save: choose another name")
    if not (overwrite or _is_save_of(run.level, path)):
        raise OtherSave(f"{path} is the save of another level, or of other settings")


def _is_empty_or_cut_short(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SAVE_MAGIC)) in (SAVE_MAGIC, b"") and not zipfile.is_zipfile(path)


def _is_save(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return HEADER in archive.namelist()


def _is_save_of(level: Level, path: Path) -> bool:
    def essence(level: Level) -> object:
        mazes = (level.maze, level.later_mazes) if isinstance(level, MazeLevel) else ()
        return level.settings.model_dump(exclude={"title", "brief", "challenge"}), mazes

    try:
        return essence(saved_level(path)) == essence(level)
    except InputError:  # it may be from a newer version
        return False


def save_run(run: Simulation[Any], path: Path, overwrite: bool = False) -> None:
    check_can_save(run, path, overwrite)
    if not run.is_consistent():
        raise InputError("this run cannot be saved: its numbers have blown up, so the save would not open")
    settings, arrays = run.level.settings, arrays_of(run.state, (*SAVED, Role.NOTE))
    header = {
        "version": VERSION,
        "steps": int(run.steps),  # for lists of saves
        "settings": settings.model_dump(exclude_unset=True, mode="json"),
        "defaults": defaults_of(settings),
    }
    if isinstance(run, MazeRun):
        mazes = run.level.maze, *run.level.later_mazes
        header["room"] = run.learner.room
        header["mazes"] = [
            {"shape": maze.exits.shape, "start": [int(n) for n in maze.start], "vocabulary": maze.vocabulary}
            for maze in mazes
        ]
        for number, maze in enumerate(mazes):
            parts = {"exits": maze.exits, "goals": maze.goals, "words": maze.words}
            arrays |= {f"mazes.{number}.{name}": part.copy(order="C") for name, part in parts.items()}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(HEADER, json.dumps(header))
        for name, array in arrays.items():
            write_array(archive, name, array)
