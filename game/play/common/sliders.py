"""Sliders for settings, made from the settings' own declarations."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...lab.campaign.level_settings import about, stops, value_of
from ...render.toolkit.actions import Slide
from ...render.toolkit.widgets import Slider, signed
from ...sim.level import Level

LABELS = {
    "k": "hash k",
    "discount_rate": "discount",
    "exploitation_rate": "exploitation",
    "predators.eat_critter": "a catch pays",
}


def label(key: str) -> str:
    return LABELS.get(key, key.rpartition(".")[2].replace("_", " "))


def spelled(value: float | str | None) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return "grows"
    return signed(f"{value:,.10g}" if abs(value) >= 1 else f"{value:.4g}")


def slider(level: Level, original: Level, key: str, value: Any, drag: Callable[[str, float, bool], object]) -> Slider:
    """With its knob at `value`, which may be a choice that is not yet made."""
    values = stops(level, original, key)
    declared = about(level, key)
    return Slider(
        label=label(key),
        value=spelled(value),
        share=values.index(value) / max(1, len(values) - 1),
        action=Slide(key, partial(drag, key)),
        meaning=declared.meaning,
        stops=len(values),
        restarts=not declared.live,
        changed=value != value_of(original, key),
    )


def value_at(level: Level, original: Level, key: str, share: float) -> Any:
    values = stops(level, original, key)
    return values[round(share * (len(values) - 1))]
