"""The sliders of a scored level."""

import math
from typing import Any

from pygame import FRect

from ...lab.campaign.level_settings import about, slider_keys, value_of
from ...lab.starting import has_effect
from ...render.toolkit import theme, widgets
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen
from ...sim.critters.things import texture_names
from ...sim.level import Level
from ..common import sliders
from .draft import Draft

ROW_HEIGHT, FOOT = 48, 46


class Dials:
    def __init__(self, draft: Draft, has_own_learner: bool) -> None:
        self.draft, self.has_own_learner = draft, has_own_learner
        self.pending: dict[str, Any] = {}  # a slider takes effect when it is let go
        self.all_keys = slider_keys(draft.level)
        self.across = min(len(self.all_keys), 2 if len(self.all_keys) <= 4 else 3)

    @property
    def keys(self) -> list[str]:
        """Those that the present learner reads."""
        return [key for key in self.all_keys if has_effect(self.draft.built, key, self.has_own_learner)]

    def panel(self) -> Panel | None:
        """It has room for every slider, so that it stays still when another learner brings its own."""
        if not self.all_keys:
            return None
        height = 10 + ROW_HEIGHT * math.ceil(len(self.all_keys) / self.across) + FOOT
        return Panel("dials", height, 0, self.draw, (self.draft.solution, dict(self.pending)), follows_run=False)

    def draw(self, pen: Pen, rect: FRect) -> None:
        inside, level, original = widgets.card(pen, rect), self.draft.built, self.draft.level
        row = []
        for key in self.keys:
            value = self.pending.get(key, value_of(level, key))
            slider = sliders.slider(level, original, key, value, self.drag)
            if key == "learner":
                slider = slider._replace(value=level.settings.LEARNERS[value].TITLE)
            row.append(slider._replace(restarts=False, meaning=_meaning(level, key, value)))
        hovered = widgets.sliders(pen, inside, row, self.across)
        foot = FRect(inside.x, rect.bottom - FOOT + 2, inside.w, 38)
        right = widgets.buttons(pen, (foot.right, foot.centery), self.draft.reset_buttons(), 24, 12, leftwards=True)
        foot.w = right - foot.x - 10
        meaning = (hovered or row[0]).meaning if hovered or len(row) == 1 else "Point at a slider to see what it means."
        foot.y += 8 if len(pen.lines(meaning, foot.w, 12.5)) == 1 else 0
        pen.paragraph(meaning, foot, 12.5, theme.MUTED)

    def drag(self, key: str, share: float, released: bool) -> None:
        value = sliders.value_at(self.draft.built, self.draft.level, key, share)
        self.pending = {} if released else {key: value}
        if released:
            self.draft.set(key, value)


def _meaning(level: Level, key: str, value: Any) -> str:
    """For a player, who does not need what the reference says about files."""
    if key == "learner":
        return level.settings.LEARNERS[value].SUMMARY.partition(". ")[0].removesuffix(".") + "."
    if key == "textures":
        return f"It tells apart {', '.join(texture_names(value))}. All else feels like one of those."
    return about(level, key).meaning.partition(" Unset")[0].replace("`", "")
