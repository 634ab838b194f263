"""Looking things up in a level: its challenge, and a setting by its dotted key."""

from typing import Any

from ...errors import InputError
from ...sim.challenge import Challenge
from ...sim.level import Level, MazeLevel
from ...sim.schema import Setting, Table


def challenge_of(level: Level) -> Challenge:
    if not level.settings.challenge:
        raise InputError("this level has no goal")
    return level.settings.challenge


def value_of(level: Level, key: str) -> Any:
    """Of a setting with a dotted key. One that is unset has the value that the run will use."""
    if isinstance(level, MazeLevel) and key in ("k", "step_limit"):
        return getattr(level, key)
    table, name = _place_of(level, key)
    return level.settings.value(key) if table is level.settings and key != "capacity" else getattr(table, name)


def about(level: Level, key: str) -> Setting:
    table, name = _place_of(level, key)
    return table.about(name)


def _place_of(level: Level, key: str) -> tuple[Table, str]:
    """The table that holds a setting such as `groups.0.critters`, and its name there."""
    *path, name = key.split(".")
    table: Any = level.settings
    for part in path:
        inside = dict(enumerate(table)) if isinstance(table, tuple) else dict(table or {})
        table = inside.get(int(part) if isinstance(table, tuple) and part.isdecimal() else part)
        table = table if isinstance(table, Table | dict | tuple) else None
    if not (isinstance(table, Table) and name in type(table).model_fields):
        raise InputError(f"the challenge allows {key}, but this level has no such setting")
    return table, name
