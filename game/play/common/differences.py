"""What sets one side of a race apart from the other."""

from ...lab.campaign.level_settings import value_of
from ...lab.starting import has_effect
from ...sim.level import Level
from . import sliders
from .learner_list import title_of


def differs(level: Level, other: Level, key: str, has_own_learner: bool) -> bool:
    """A setting that only this side reads counts if it is not at its learner's default."""
    settings = level.settings
    if not has_effect(level, key, has_own_learner):
        return False
    if has_effect(other, key, has_own_learner):
        return bool(value_of(level, key) != value_of(other, key))
    default = settings.LEARNERS[settings.learner].defaults().get(key)
    return getattr(settings, key) not in (None, default)


def differences(level: Level, other: Level, has_own_learner: bool) -> list[str]:
    """This side's learner if that differs, and then each setting that does, with its value."""
    parts = [] if has_own_learner or level.settings.learner == other.settings.learner else [title_of(level)]
    for key in level.settings.adjustable():
        if key != "learner" and differs(level, other, key, has_own_learner):
            parts.append(f"{sliders.label(key)} {sliders.spelled(value_of(level, key))}")
    return parts
