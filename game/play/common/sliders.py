"""Settings as the player sees them: sliders made from their declarations, the list of learners, and differences."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...errors import InputError
from ...lab.campaign.level_settings import about, stops, value_of
from ...lab.starting import has_effect
from ...levels.validation import with_settings
from ...render.toolkit.actions import Call, Slide
from ...render.toolkit.dialogs import LearnerChoice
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
    """Make a setting's slider, with its knob at `value`. That differs from the level's value during a drag."""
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


def learner_of(level: Level) -> Any:
    """Return the class of the level's learner."""
    return level.settings.learner_class


def learner_choices(level: Level, choose: Callable[[str], object]) -> list[LearnerChoice]:
    choices = []
    for name, learner in level.settings.LEARNERS.items():
        try:
            with_settings(level, {"learner": name})
            refusal = ""
        except InputError as error:
            refusal = str(error)
        choices.append(LearnerChoice(learner.TITLE, learner.SUMMARY, refusal, Call(choose, name)))
    return choices


def differs(level: Level, other: Level, key: str, has_own_learner: bool) -> bool:
    """Say whether a setting sets `level` apart. One that `other` does not read counts unless it has its default."""
    if not has_effect(level, key, has_own_learner):
        return False
    if has_effect(other, key, has_own_learner):
        return bool(value_of(level, key) != value_of(other, key))
    return getattr(level.settings, key) not in (None, learner_of(level).defaults().get(key))


def differences(level: Level, other: Level, has_own_learner: bool) -> list[str]:
    """List what sets one side of a race apart: its learner, and then each setting with its value."""
    parts = [] if level.settings.learner == other.settings.learner else [learner_of(level).TITLE]
    for key in level.settings.adjustable():
        if key != "learner" and differs(level, other, key, has_own_learner):
            parts.append(f"{label(key)} {spelled(value_of(level, key))}")
    return parts
