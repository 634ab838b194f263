"""The card of live sliders."""

from typing import Any

from pygame import FRect

from game.lab.starting import has_effect
from game.play.common import sliders
from game.play.common.session import Session
from game.render.toolkit.bars import draw_settings
from game.render.toolkit.pen import Pen
from game.render.toolkit.widgets import Button

PER_PAGE = 3


class SettingsCard:
    def __init__(self, session: Session, keys: tuple[str, ...]) -> None:
        self.session, self._keys, self.page = session, keys, 0
        self.pending: dict[str, Any] = {}  # a slider that restarts the run does so only when it is let go

    @property
    def keys(self) -> list[str]:
        session = self.session
        keys = session.challenge.allow if session.challenge else self._keys
        return [key for key in keys if has_effect(session.run.level, key, bool(session.extras.own_learner))]

    @property
    def look(self) -> object:
        return self.page, tuple(self.pending.items()), self.session.run.level.settings, self.session.has_lost, self.keys

    def draw(self, pen: Pen, rect: FRect) -> None:
        level, keys = self.session.run.level, self.keys
        pages = max(1, -(-len(keys) // PER_PAGE))
        first = self.page % pages * PER_PAGE
        shown = [
            sliders.slider(level, self.session.design, key, "slide", self.pending.get(key, ...))
            for key in keys[first : first + PER_PAGE]
        ]
        shown = [slider._replace(restarts=slider.restarts or self.session.has_lost) for slider in shown]
        controls = [Button("Level's values", ("restore",), tip="Put every setting back")] * bool(self.session.tweaks())
        controls += [Button(f"More settings  {self.page % pages + 1}/{pages}", ("more",))] * (pages > 1)
        draw_settings(pen, rect, shown, controls)

    def on_more(self) -> None:
        self.page += 1

    def on_slide(self, key: str, share: float, released: bool) -> tuple[Any, ...] | None:
        level = self.session.run.level
        value = sliders.value_at(level, self.session.design, key, share)
        waits = not (released or level.settings.about(key).live or key == "k")
        self.pending = {key: value} if waits else {}
        return None if waits or value == sliders.current(level, key) else ("set", key, value)
