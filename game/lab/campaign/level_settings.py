"""Look up a level's challenge, its settings by their dotted keys, and the values that each slider offers."""

from typing import Any

from ...errors import InputError
from ...sim.challenge import BUILT_BY_HAND, Challenge
from ...sim.level import Level, MazeLevel
from ...sim.schema import Setting, Table


def challenge_of(level: Level) -> Challenge:
    if not level.settings.challenge:
        raise InputError("this level has no goal")
    return level.settings.challenge


def value_of(level: Level, key: str) -> Any:
    """Return the value of a setting. For an unset one, this is the value that the run will use."""
    if key in ("k", "step_limit") and hasattr(level, key):
        return getattr(level, key)
    table, name = _place_of(level, key)
    return level.settings.value(key) if table is level.settings and key != "capacity" else getattr(table, name)


def about(level: Level, key: str) -> Setting:
    table, name = _place_of(level, key)
    return table.about(name)


def _place_of(level: Level, key: str) -> tuple[Table, str]:
    """Find the table that holds a setting such as `groups.0.critters`, and its name there."""
    *path, name = key.split(".")
    table: Any = level.settings
    for part in path:
        inside = dict(enumerate(table)) if isinstance(table, tuple) else dict(table or {})
        table = inside.get(int(part) if isinstance(table, tuple) and part.isdecimal() else part)
        table = table if isinstance(table, Table | dict | tuple) else None
    if not (isinstance(table, Table) and name in type(table).model_fields):
        raise InputError(f"the challenge allows {key}, but this level has no such setting")
    return table, name


def slider_keys(level: Level) -> list[str]:
    """List the settings that get a slider. Where the player picks the cells, their number gets none."""
    allowed = challenge_of(level).allow
    left_out = [*BUILT_BY_HAND, "touch_cells"] if "felt_cells" in allowed else BUILT_BY_HAND
    return [key for key in allowed if key not in left_out]


def stops(level: Level, original: Level, key: str) -> list[Any]:
    """List a slider's values: the challenge's choices or the usual ones, with the present and the original value."""
    challenge = level.settings.challenge
    values = (challenge and challenge.choices.get(key)) or usual_stops(level, key)
    values = list(dict.fromkeys([*values, value_of(original, key), value_of(level, key)]))
    if any(isinstance(value, str) for value in values):
        return values
    numbers = sorted(value for value in values if value is not None)
    return [*numbers, None] if None in values else numbers


def usual_stops(level: Level, key: str) -> list[Any]:
    if key == "learner":
        return list(level.settings.LEARNERS)
    if key == "seed":
        return list(range(20))
    if key == "k":
        assert isinstance(level, MazeLevel)
        width = level.maze.columns
        eighths = [max(1, width * count // 8) for count in range(1, 11)]
        return [*range(1, max(21, min(width, 32) + 6)), *eighths, max(1, width - 1)]
    declared = level.settings.about(key).slider
    return [*declared, None] if key == "capacity" else list(declared)
