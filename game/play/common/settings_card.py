"""The card of sliders for the run's settings."""

import math
from typing import Any

from pygame import FRect

from ...lab.starting import has_effect
from ...render.toolkit.actions import Call
from ...render.toolkit.bars import draw_settings
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from . import sliders
from .controls import Controls

PER_PAGE = 3


class SettingsCard:
    def __init__(self, controls: Controls, keys: tuple[str, ...]) -> None:
        self.controls, self.session, self._keys, self.page = controls, controls.session, keys, 0
        self.pending: dict[str, Any] = {}  # a slider that restarts the run does so only when it is let go

    @property
    def keys(self) -> list[str]:
        session = self.session
        keys = session.challenge.allow if session.challenge else self._keys
        return [key for key in keys if has_effect(session.level, key, bool(session.options.own_learner))]

    @property
    def look(self) -> object:
        """All that the card shows depends on."""
        session = self.session
        return (
            self.page,
            dict(self.pending),
            session.level.settings,
            session.design.settings,
            session.has_lost,
            self.keys,
        )

    def draw(self, pen: Pen, rect: FRect) -> None:
        session, keys = self.session, self.keys
        pages = max(1, math.ceil(len(keys) / PER_PAGE))
        page = self.page % pages
        shown = []
        for key in keys[page * PER_PAGE : (page + 1) * PER_PAGE]:
            value = self.pending.get(key, sliders.current(session.level, key))
            slider = sliders.slider(session.level, session.design, key, value, self.drag)
            shown.append(slider._replace(restarts=slider.restarts or session.has_lost))
        buttons = []
        if session.tweaks():
            buttons.append(Button("Level's values", Call(self.restore), tip="Put every setting back"))
        if pages > 1:
            buttons.append(Button(f"More settings  {page + 1}/{pages}", Call(self.turn_page)))
        draw_settings(pen, rect, shown, buttons)

    def turn_page(self) -> None:
        self.page += 1

    def drag(self, key: str, share: float, released: bool) -> None:
        level = self.session.level
        value = sliders.value_at(level, self.session.design, key, share)
        waits = not (released or level.settings.about(key).live or key == "k")
        self.pending = {key: value} if waits else {}
        if not waits and value != sliders.current(level, key):
            self.set(key, value)

    def set(self, key: str, value: object) -> None:
        if key not in self.keys:
            self.controls.popups.say(f"{key} cannot be changed in this level.")
        elif self.session.level.settings.about(key).live and not self.session.has_lost:
            self.session.tweak({key: value})
        else:
            self.controls.restart(self.session.tweaks() | {key: value})

    def restore(self) -> None:
        own, tweaks = self.session.design.settings, self.session.tweaks()
        if all(own.about(key).live for key in tweaks):
            self.session.tweak({key: getattr(own, key) for key in tweaks})
        else:
            self.controls.restart({})
