"""Shows settings to the player: sliders made from their declarations, the list of learners, and the sandbox's card."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import FRect

from ...errors import InputError
from ...lab.campaign.level_settings import about, stops, value_of
from ...lab.starting import has_effect
from ...levels.validation import with_settings
from ...render.dialogs import LearnerChoice, draw_learner_dialog
from ...render.toolkit.actions import SETTINGS, Call, Slide
from ...render.toolkit.bars import SETTINGS_HEIGHT, draw_settings
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, Slider, signed
from ...sim.level import Level
from .board import AnyRunBoard
from .popups import FixedDialog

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


ACROSS, ROW_HEIGHT = 3, 48


class SettingsCard:
    """The sandbox's card with the run's learner and its sliders."""

    def __init__(self, board: AnyRunBoard, keys: tuple[str, ...]) -> None:
        self.board, self.session, self._keys, self.page = board, board.session, keys, 0
        self.pending: dict[str, Any] = {}  # a slider that restarts the run does so only when it is released

    @property
    def keys(self) -> list[str]:
        """The settings that the player may change. In a race, both sides must share them, and take them at once."""
        levels, is_own = [run.level for run in self.session.runs], self.session.has_own_learner
        keys = [key for key in self._keys if any(has_effect(level, key, is_own) for level in levels)]
        if not self.session.rival:
            return keys
        ours, theirs = levels
        live = [key for key in keys if ours.settings.about(key).live]
        return [key for key in live if not (differs(ours, theirs, key, is_own) and differs(theirs, ours, key, is_own))]

    def _levels_for(self, key: str) -> tuple[Level, Level]:
        """Return the level of the first side that reads a setting, and the level to compare it with."""
        level = next((run.level for run in self.session.runs if run.level.settings.uses(key)), self.session.level)
        return level, level if self.session.rival else self.session.design

    def panel(self) -> Panel:
        session, is_editing = self.session, self.board.is_editing
        settings = [session.design.settings, *(run.level.settings for run in session.runs)]
        look = self.page, is_editing, dict(self.pending), settings, self.keys
        tab, is_pinned = Button("Sliders", SETTINGS), not (is_editing or session.rival)
        return Panel(SETTINGS, SETTINGS_HEIGHT, 0, self._draw, look, tab=tab, is_pinned=is_pinned)

    def _draw(self, pen: Pen, rect: FRect) -> None:
        session, elsewhere = self.session, self.board.EDITOR_SLIDERS if self.board.is_editing else ()
        keys = [key for key in self.keys if key not in ("learner", *elsewhere)]
        per_page = ACROSS * (1 + int(max(0, rect.h - SETTINGS_HEIGHT) // ROW_HEIGHT))
        pages = max(1, math.ceil(len(keys) / per_page))
        page, shown, buttons = self.page % pages, [], []
        for key in keys[page * per_page : (page + 1) * per_page]:
            level, original = self._levels_for(key)
            shown.append(slider(level, original, key, self.pending.get(key, value_of(level, key)), self.drag))
        if "learner" in self.keys:
            title = learner_of(session.level).TITLE
            buttons.append(Button(f"Learner: {title}", Call(self.open_learners), tip="Choose the learner"))
        if session.tweaks() and not session.rival:
            buttons.append(Button("Level's values", Call(self.restore), tip="Put every setting back"))
        if pages > 1:
            buttons.append(Button(f"More  {page + 1}/{pages}", Call(self.turn_page), tip="More settings"))
        draw_settings(pen, rect, shown, buttons, "Both sides take these at once." if session.rival else "")

    def open_learners(self) -> None:
        level = self.session.level
        choices, chosen = learner_choices(level, self._choose_learner), learner_of(level).TITLE
        self.board.popups.dialog = FixedDialog(partial(draw_learner_dialog, choices=choices, chosen=chosen))

    def _choose_learner(self, name: str) -> None:
        self.board.popups.dialog = None
        if name != self.session.level.settings.learner:
            self.set("learner", name)

    def turn_page(self) -> None:
        self.page += 1

    def drag(self, key: str, share: float, released: bool) -> None:
        level, original = self._levels_for(key)
        value = value_at(level, original, key, share)
        waits = not (released or level.settings.about(key).live or key == "k")
        self.pending = {key: value} if waits else {}
        if not waits and value != value_of(level, key):
            self.set(key, value)

    def set(self, key: str, value: object) -> None:
        if key not in self.keys:
            self.board.popups.say(f"{key} cannot be changed in this level.")
        elif self.session.level.settings.about(key).live:
            self.session.tweak({key: value})
        else:
            self.board.restart(self.session.tweaks() | {key: value})

    def restore(self) -> None:
        own, tweaks = self.session.design.settings, self.session.tweaks()
        if all(own.about(key).live for key in tweaks):
            self.session.tweak({key: getattr(own, key) for key in tweaks})
        else:
            self.board.restart({})
