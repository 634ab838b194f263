"""Which settings of a challenge get a slider, and the values that a slider stops at."""

from typing import Any

from ...sim.challenge import BUILT_BY_HAND
from ...sim.level import Level, MazeLevel
from .keys import challenge_of, value_of


def slider_keys(level: Level) -> list[str]:
    """Where the player picks the cells, there is no slider for how many."""
    allowed = challenge_of(level).allow
    left_out = [*BUILT_BY_HAND, "touch_cells"] if "felt_cells" in allowed else BUILT_BY_HAND
    return [key for key in allowed if key not in left_out]


def stops(level: Level, original: Level, key: str) -> list[Any]:
    """In a challenge, the level's own choices if it gives any. The present and the first value are always stops."""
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
