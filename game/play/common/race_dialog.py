"""The dialog that asks what a race's copy should do differently."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from pygame import FRect

from ...errors import InputError
from ...lab.campaign.level_settings import value_of
from ...lab.starting import has_effect
from ...levels.validation import with_settings
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from . import sliders
from .learner_list import DIALOG_WIDTH, LearnerList
from .popups import Dialog
from .session import AnySession

ACROSS, SLIDER_ROWS = 5, 2
STORY = "The run forks here, with the same state and the same dice. What should the copy do differently?"


class RaceDialog(Dialog):
    def __init__(self, session: AnySession, keys: Sequence[str], start: Callable[[dict[str, Any]], object]) -> None:
        self.session, self.keys, self.start = session, keys, start
        self.level = self.rival = session.level
        self.has_own_learner = bool(session.options.own_learner)
        self.changes: dict[str, Any] = {}
        self.problem = ""
        self.list = LearnerList(self.level, self.choose)

    def draw(self, pen: Pen) -> None:
        keys = [key for key in self.keys if has_effect(self.rival, key, self.has_own_learner)]
        has_list = has_effect(self.level, "learner", self.has_own_learner)
        sliders_height = 48 * max(SLIDER_ROWS, math.ceil(len(keys) / ACROSS))
        height = 176 + sliders_height + (self.list.height if has_list else 0)
        inside = notices.dialog_frame(pen, (DIALOG_WIDTH, height), "Race")
        pen.text(STORY, (inside.x, inside.y + 8), 14, theme.MUTED, width=inside.w)
        rails = FRect(inside.x, inside.bottom - 54 - sliders_height, inside.w, sliders_height)
        if has_list:
            room = FRect(inside.x, inside.y + 30, inside.w, rails.y - inside.y - 42)
            self.list.draw(pen, room, self.rival.settings.learner)
        row = [sliders.slider(self.rival, self.level, key, value_of(self.rival, key), self.drag) for key in keys]
        hovered = widgets.sliders(pen, rails, [slider._replace(restarts=False) for slider in row], ACROSS)
        go = widgets.Button("Start the race", Call(self.start, dict(self.changes)), True)
        right = widgets.buttons(pen, (inside.right, inside.bottom - 16), [go], leftwards=True)
        note = hovered.meaning if hovered else "A copy with a different kind of memory starts with it empty."
        place = FRect(inside.x, inside.bottom - 36, right - inside.x - 16, 40)
        pen.paragraph(self.problem or note, place, 13, theme.BAD if self.problem else theme.MUTED)

    def choose(self, learner: str) -> None:
        self._change("learner", learner)

    def drag(self, key: str, share: float, _released: bool) -> None:
        self._change(key, sliders.value_at(self.rival, self.level, key, share))

    def _change(self, key: str, value: object) -> None:
        changes = self.changes | {key: value}
        # Another learner has other defaults, so with one even an unchanged value must be passed on.
        if value == value_of(self.level, key) and key != "learner" and "learner" not in changes:
            del changes[key]
        try:
            self.rival, self.changes, self.problem = (
                self.session.checked(with_settings(self.level, changes)),
                changes,
                "",
            )
        except InputError as error:
            self.problem = str(error)
