"""Save and load a whole run. A save is a zip of a JSON header and NumPy arrays, with no pickle.

Nothing in a save is trusted. Its level is checked like any other, a fresh run of that level says what shape every array
must have, and the state is checked before compiled code sees it.
"""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..sim.critters.run import WorldRun
from ..sim.engine.state import SAVED, Role, arrays_of
from ..sim.level import Level, MazeLevel, TaskLevel, WorldLevel
from ..sim.limits import MAX_CAPACITY, MAX_SIDE
from ..sim.maze.layout import DOWN, RIGHT, Maze
from ..sim.maze.run import MazeRun
from ..sim.maze.trial_run import TrialRun
from ..sim.schema import Table
from ..sim.settings import Group, MazeSettings, Settings, TaskSettings, WorldSettings
from ..sim.simulation import Simulation
from ..sim.start import RUNS
from ..sim.tasks.run import TaskRun
from . import save_format_1
from .files import atomic_write, check_writable, new_file
from .save_archive import HEADER, copy_fields, fill, fits, read_array, read_bytes, write_array
from .saved_task import read_task, write_task
from .validation import AnySettings, validate

VERSION = 3
# The fields that have been renamed since format 2: the name now, and the name then.
FORMAT_2_NAMES = {"log": "chronicle", "identities": "stories", "death_log": "graves", "divergence": "alarm"}
SAVE_MAGIC = b"PK\x03\x04"
Header = dict[str, Any]
Defaults = dict[str, dict[str, Any]]  # by the name of a table, or of a learner


class AboutSave(NamedTuple):
    title: str  # of its level, or ""
    steps: int | None  # an older save does not say
    when: datetime


def load_run(path: Path) -> Simulation[Any]:
    """Open a save of any format up to the current one."""
    with _opened(path) as (archive, header):
        level = _read_level(archive, header)
        run = WorldRun(level) if isinstance(level, WorldLevel) else _empty_trial_run(level, header)
        if header["version"] == 1:
            save_format_1.fill_run(archive, header, run)
        else:
            _fill_run(archive, header["version"], run)
        if isinstance(run, MazeRun) and run.level.later_mazes:
            run.use_grid_of_stage()
    if not run.is_consistent():
        raise InputError("the save is damaged: its state could not have come from its level")
    return run


def _fill_run(archive: zipfile.ZipFile, version: int, run: Simulation[Any]) -> None:
    """Load the arrays of format 2 or later into a fresh run. A note is optional."""
    notes = arrays_of(run.state, [Role.NOTE])
    for name, array in (run.arrays() | notes).items():
        stored = ".".join(FORMAT_2_NAMES.get(part, part) for part in name.split(".")) if version == 2 else name
        if version == 2 and name == "scoreboard.score":  # it had one more field
            copy_fields(read_array(archive, stored, ()), array)
        elif name not in notes or fits(archive, stored, array):
            fill(archive, stored, array)


def about_save(path: Path) -> AboutSave:
    """Describe a save quickly, from its header alone. The date is the zip's own, so copying does not change it."""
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
        defaults, mazes = save_format_1.DEFAULTS, save_format_1.read_mazes(archive, header)
        header["settings"] = save_format_1.updated_settings(header["settings"])
    else:
        defaults = header["defaults"]
        mazes = [_read_maze(archive, f"mazes.{number}", about) for number, about in enumerate(header.get("mazes", []))]
    if "task" in header:
        return TaskLevel(_settings_with(defaults, TaskSettings, header["settings"]), read_task(archive, header["task"]))
    if not mazes:
        return WorldLevel(_settings_with(defaults, WorldSettings, header["settings"]))
    return MazeLevel(_settings_with(defaults, MazeSettings, header["settings"]), mazes[0], tuple(mazes[1:]))


def _read_maze(archive: zipfile.ZipFile, name: str, about: Header) -> Maze:
    rows, columns = shape = tuple(about["shape"])
    row, column = map(int, about["start"])
    if not (0 <= row < rows <= MAX_SIDE and 0 <= column < columns <= MAX_SIDE):
        raise ValueError("its maze's size or start is impossible")
    exits, goals, words = (read_array(archive, f"{name}.{part}", shape) for part in ("exits", "goals", "words"))
    across, down = exits[:, :-1] & 1 << RIGHT != 0, exits[:-1] & 1 << DOWN != 0
    maze = Maze.from_passages(across, down, (row, column), goals.view(np.uint8) != 0)
    return maze.with_words(words, [str(word) for word in about["vocabulary"]])


def _empty_trial_run(level: Level, header: Header) -> Any:
    room = header["slots" if header["version"] == 1 else "room"]
    if not (isinstance(room, int) and 0 <= room <= MAX_CAPACITY):
        raise ValueError("the size of its learner's memory is impossible")
    return RUNS[type(level)](level, room=room)


class OtherSave(InputError):
    """The file is a save that only `overwrite` may replace: of another level, or of a run that went further."""


def check_is_savable(run: Simulation[Any]) -> None:
    if run.own_learner:
        raise InputError("a run with your own learner cannot be saved, because opening a save never runs code")
    if isinstance(run, TaskRun) and run.driver:
        raise InputError("this run cannot be saved, because its state is inside the Gymnasium environment")


def check_can_save(
    run: Simulation[Any],
    path: Path,
    overwrite: bool = False,
    is_own: bool = False,
    steps: int | None = None,
    trials: int | None = None,
) -> None:
    """Raise an InputError if saving the run to `path` would fail or lose work.

    `overwrite` allows replacing any save, but no other kind of file. `is_own` says that the run came from `path` or
    was saved there, so its settings may have changed since. `steps` and `trials` say where the run will end, if known.
    """
    check_is_savable(run)
    check_writable(path)
    if not path.is_file():
        return
    with path.open("rb") as file:
        if file.read(len(SAVE_MAGIC)) in (SAVE_MAGIC, b"") and not zipfile.is_zipfile(file):
            return  # it is empty or cut short, so there is nothing to lose
        if not (zipfile.is_zipfile(file) and HEADER in zipfile.ZipFile(file).namelist()):
            raise InputError(f"{path} exists and is not a save: choose another name")
    if overwrite:
        return
    if not (is_own or _is_save_of(run.level, path)):
        raise OtherSave(f"{path} is the save of another level, or of other settings")
    saved_steps = about_save(path).steps or load_run(path).steps
    is_shorter = steps is not None and steps < saved_steps
    if trials is not None and isinstance(saved := load_run(path), TrialRun):
        is_shorter |= trials < saved.trials
    # Repeating a run exactly loses nothing.
    is_different = not is_own and steps == run.steps == saved_steps and load_run(path).digest() != run.digest()
    if is_shorter or is_different:
        raise OtherSave(f"{path} holds a run of {saved_steps:,} steps, and this run goes no further")


def _is_save_of(level: Level, path: Path) -> bool:
    def rules(level: Level) -> object:
        mazes = (level.maze, level.later_mazes) if isinstance(level, MazeLevel) else ()
        task = level.task if isinstance(level, TaskLevel) else None
        return level.settings.model_dump(exclude={"title", "brief", "challenge"}), mazes, task

    with suppress(InputError), _opened(path) as (archive, header):  # it may be from a newer version
        return rules(_read_level(archive, header)) == rules(level)
    return False


def save_run(run: Simulation[Any], path: Path, overwrite: bool = False, is_own: bool = False) -> None:
    """Write a run to `path`. The old file stays whole until the new one is complete."""
    check_can_save(run, path, overwrite, is_own, run.steps)
    if not run.is_consistent():
        raise InputError("this run cannot be saved: its numbers have blown up, so the save would not open")
    settings, arrays = run.level.settings, arrays_of(run.state, (*SAVED, Role.NOTE))
    header = {
        "version": VERSION,
        "steps": int(run.steps),  # for lists of saves
        "settings": settings.model_dump(exclude_unset=True, mode="json"),
        "defaults": _defaults_of(settings),
    }
    if isinstance(run, TrialRun):
        header["room"] = run.learner.room
    if isinstance(run, MazeRun):
        mazes = run.level.maze, *run.level.later_mazes
        header["mazes"] = [
            {"shape": maze.exits.shape, "start": [int(n) for n in maze.start], "vocabulary": maze.vocabulary}
            for maze in mazes
        ]
        for number, maze in enumerate(mazes):
            parts = {"exits": maze.exits, "goals": maze.goals, "words": maze.words}
            arrays |= {f"mazes.{number}.{name}": part.copy(order="C") for name, part in parts.items()}
    with atomic_write(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if isinstance(run, TaskRun):
            header["task"] = write_task(archive, run.level.task)
        archive.writestr(HEADER, json.dumps(header))
        for name, array in arrays.items():
            write_array(archive, name, array)


def save_finished_run(run: Simulation[Any], path: Path, overwrite: bool, is_own: bool) -> str:
    """Save a run to `path`, or beside it if that file cannot be replaced after all. Return a message saying where."""
    try:
        save_run(run, path, overwrite, is_own)
    except InputError as error:
        with new_file(path.parent, path.stem, path.suffix) as other:
            save_run(run, other)
        return f"{error}. Saved to {other} instead."
    return f"Saved to {path}."


def _defaults_of(settings: Settings) -> Defaults:
    """Return today's defaults. A save stores them, so that it continues unchanged after a default has changed."""
    tables = {table: _table_defaults(type(each)) for table, _, each in _tables(settings, {})}
    return tables | {name: learner.defaults() for name, learner in settings.LEARNERS.items()}


def _settings_with(old_defaults: Defaults, model: type[AnySettings], stored: dict[str, Any]) -> AnySettings:
    """Return the stored settings, with the old default filled in wherever today's default is different."""
    for table, given, today in _tables(validate(model, stored, {}), stored):
        for key, default in _table_defaults(type(today)).items():
            if key not in given and (old := old_defaults.get(table, {}).get(key, default)) != default:
                given[key] = old
    settings = validate(model, stored, {})
    for learner, given, overrides in _learners(settings, stored):
        for key, default in settings.LEARNERS[learner].defaults().items():
            place = given if key in overrides else stored
            is_inherited = stored.get(key) is not None and given is not stored.get("predators")
            old = old_defaults.get(learner, {}).get(key, default)
            if place.get(key) is None and not is_inherited and old != default:
                place[key] = old
    return validate(model, stored, {})


def _table_defaults(table: type[Table]) -> dict[str, Any]:
    defaults = {key: field.default for key, field in table.model_fields.items()}
    return {key: default for key, default in defaults.items() if isinstance(default, int | float | str)}


def _tables(settings: Settings, stored: dict[str, Any]) -> list[tuple[str, dict[str, Any], Table]]:
    """List each table of a level's settings: its name, its stored values, and its validated form."""
    tables: list[tuple[str, dict[str, Any], Table]] = [(settings.KIND, stored, settings)]
    for name in type(settings).model_fields:
        value = getattr(settings, name)
        if isinstance(value, Table):
            tables.append((name, stored.setdefault(name, {}), value))
        elif isinstance(value, tuple | dict):
            for place, item in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(item, Table):
                    tables.append((name, stored[name][place] if name in stored else {}, item))
    return tables


def _learners(settings: Settings, stored: dict[str, Any]) -> list[tuple[str, dict[str, Any], set[str]]]:
    """List each learner in use: its name, its own stored table, and the keys that this table can hold."""
    if not isinstance(settings, WorldSettings):
        return [(settings.learner, stored, set())]
    rates = {"learning_rate", "discount_rate", "exploitation_rate"}
    groups = zip(settings.groups, stored.get("groups", []), strict=True)
    learners = [(group.learner or settings.learner, given, Group.LEARNING) for group, given in groups]
    learners = learners or [(settings.learner, stored, set())]
    if settings.predators.have_slots:
        learners.append(("linear", stored["predators"], rates))
    return learners
