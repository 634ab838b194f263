"""The card with the run's learner and its sliders."""

import math
from typing import Any

from pygame import FRect

from ...lab.campaign.level_settings import value_of
from ...lab.starting import has_effect
from ...render.toolkit.actions import Call, Overlay
from ...render.toolkit.bars import SETTINGS_HEIGHT, draw_settings
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.level import Level
from . import sliders
from .controls import Controls
from .differences import differs
from .learner_list import LearnerDialog, title_of

ACROSS, ROW_HEIGHT = 3, 48


class SettingsCard:
    def __init__(self, controls: Controls, keys: tuple[str, ...]) -> None:
        self.controls, self.session, self._keys, self.page = controls, controls.session, keys, 0
        self.pending: dict[str, Any] = {}  # a slider that restarts the run does so only when it is let go
        self.shown_elsewhere: tuple[str, ...] = ()  # the editor has sliders of its own

    @property
    def keys(self) -> list[str]:
        """Those that the player may change. In a race, only what both sides have alike and can take at once."""
        session, levels = self.session, [run.level for run in self.session.runs]
        is_own = bool(session.options.own_learner)
        keys = [key for key in self._keys if any(has_effect(level, key, is_own) for level in levels)]
        if not session.rival:
            return keys
        ours, theirs = levels
        live = [key for key in keys if ours.settings.about(key).live]
        return [key for key in live if not (differs(ours, theirs, key, is_own) and differs(theirs, ours, key, is_own))]

    def _level_for(self, key: str) -> Level:
        """That of the first side to read a setting."""
        return next((run.level for run in self.session.runs if run.level.settings.uses(key)), self.session.level)

    @property
    def look(self) -> object:
        """All that the card shows depends on."""
        session = self.session
        return (
            self.page,
            self.shown_elsewhere,
            dict(self.pending),
            [run.level.settings for run in session.runs],
            session.design.settings,
            self.keys,
        )

    def panel(self, is_pinned: bool) -> Panel:
        return Panel(Overlay.SETTINGS, SETTINGS_HEIGHT, 0, self.draw, self.look, False, "Sliders", is_pinned)

    def draw(self, pen: Pen, rect: FRect) -> None:
        session, keys = self.session, [key for key in self.keys if key not in ("learner", *self.shown_elsewhere)]
        per_page = ACROSS * (1 + int(max(0, rect.h - SETTINGS_HEIGHT) // ROW_HEIGHT))
        pages = max(1, math.ceil(len(keys) / per_page))
        page = self.page % pages
        shown = []
        for key in keys[page * per_page : (page + 1) * per_page]:
            level = self._level_for(key)
            value = self.pending.get(key, value_of(level, key))
            shown.append(sliders.slider(level, level if session.rival else session.design, key, value, self.drag))
        buttons = []
        if "learner" in self.keys:
            buttons.append(
                Button(f"Learner: {title_of(session.level)}", Call(self.open_learners), tip="Choose the learner")
            )
        if session.tweaks() and not session.rival:
            buttons.append(Button("Level's values", Call(self.restore), tip="Put every setting back"))
        if pages > 1:
            buttons.append(Button(f"More  {page + 1}/{pages}", Call(self.turn_page), tip="More settings"))
        draw_settings(pen, rect, shown, buttons, "Both sides take these at once." if session.rival else "")

    def open_learners(self) -> None:
        self.controls.popups.dialog = LearnerDialog(self.session.level, self._choose_learner)

    def _choose_learner(self, name: str) -> None:
        self.controls.popups.dialog = None
        if name != self.session.level.settings.learner:
            self.set("learner", name)

    def turn_page(self) -> None:
        self.page += 1

    def drag(self, key: str, share: float, released: bool) -> None:
        level = self._level_for(key)
        value = sliders.value_at(level, level if self.session.rival else self.session.design, key, share)
        waits = not (released or level.settings.about(key).live or key == "k")
        self.pending = {key: value} if waits else {}
        if not waits and value != value_of(level, key):
            self.set(key, value)

    def set(self, key: str, value: object) -> None:
        if key not in self.keys:
            self.controls.popups.say(f"{key} cannot be changed in this level.")
        elif self.session.level.settings.about(key).live:
            self.session.tweak({key: value})
        else:
            self.controls.restart(self.session.tweaks() | {key: value})

    def restore(self) -> None:
        own, tweaks = self.session.design.settings, self.session.tweaks()
        if all(own.about(key).live for key in tweaks):
            self.session.tweak({key: getattr(own, key) for key in tweaks})
        else:
            self.controls.restart({})
