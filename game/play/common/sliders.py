"""Sliders for settings, made from the settings' own declarations."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...render.toolkit.actions import Slide
from ...render.toolkit.widgets import Slider, signed
from ...sim.level import Level, MazeLevel

LABELS = {"k": "hash k", "discount_rate": "discount", "exploitation_rate": "exploitation"}


def stops(level: Level, original: Level, key: str) -> list[Any]:
    """The values that a slider stops at. The level's own is always one of them."""
    settings = level.settings
    values: Any = settings.about(key).slider
    if key == "seed":
        values = range(20)
    elif key == "k":
        assert isinstance(level, MazeLevel)
        width = level.maze.columns
        values = {*range(1, 21), *(width * eighths // 8 or 1 for eighths in range(1, 11)), max(1, width - 1)}
        values = values | set(range(21, min(width, 32) + 6))
    numbers = sorted({*values, current(level, key), current(original, key)} - {None})
    return [*numbers, None] if key == "capacity" else numbers


def current(level: Level, key: str) -> Any:
    if key in ("k", "step_limit") and isinstance(level, MazeLevel):
        return getattr(level, key)
    return getattr(level.settings, key) if key in ("learner", "capacity") else level.settings.value(key)


def label(key: str) -> str:
    return LABELS.get(key, key.replace("_", " "))


def spelled(value: float | None) -> str:
    if value is None:
        return "grows"
    return signed(f"{value:,.10g}" if abs(value) >= 1 else f"{value:.4g}")


def slider(level: Level, original: Level, key: str, value: Any, drag: Callable[[str, float, bool], object]) -> Slider:
    """With its knob at `value`, which may be a choice that is not yet made."""
    values = stops(level, original, key)
    about = level.settings.about(key)
    return Slider(
        label=label(key),
        value=spelled(value),
        share=values.index(value) / max(1, len(values) - 1),
        action=Slide(key, partial(drag, key)),
        meaning=about.meaning,
        stops=len(values),
        restarts=not about.live,
        changed=value != current(original, key),
    )


def value_at(level: Level, original: Level, key: str, share: float) -> Any:
    values = stops(level, original, key)
    return values[round(share * (len(values) - 1))]
