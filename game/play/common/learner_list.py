"""Choosing a learner from a list, with a line about each."""

import math
from collections.abc import Callable

from pygame import FRect

from ...errors import InputError
from ...levels.validation import with_settings
from ...render.toolkit import notices, theme
from ...render.toolkit.actions import Call, NoAction
from ...render.toolkit.pen import LINE_SPACING, Pen
from ...sim.level import Level
from .popups import Dialog

ROW_HEIGHT, TITLE_WIDTH, DIALOG_WIDTH = 44, 148, 1000


def title_of(level: Level) -> str:
    return level.settings.LEARNERS[level.settings.learner].TITLE


def _why_not(level: Level, name: str) -> str:
    try:
        with_settings(level, {"learner": name})
    except InputError as error:
        return str(error)
    return ""


class LearnerList:
    def __init__(self, level: Level, choose: Callable[[str], object]) -> None:
        self.learners, self.choose = level.settings.LEARNERS, choose
        self.refusals = {name: _why_not(level, name) for name in self.learners}
        self.rows = math.ceil(len(self.learners) / 2)

    @property
    def height(self) -> float:
        return self.rows * ROW_HEIGHT

    def draw(self, pen: Pen, rect: FRect, chosen: str) -> None:
        """In two columns."""
        width, pitch = (rect.w - 8) / 2, rect.h / self.rows
        for number, name in enumerate(self.learners):
            column, row = divmod(number, self.rows)
            place = FRect(rect.x + column * (width + 8), rect.y + row * pitch, width, pitch - 4)
            self._draw_entry(pen, place, name, name == chosen)

    def _draw_entry(self, pen: Pen, rect: FRect, name: str, is_chosen: bool) -> None:
        learner, refusal = self.learners[name], self.refusals[name]
        if refusal:
            pen.hot(rect, NoAction.TIP, f"{learner.SUMMARY}\n{refusal}.")
            pen.outline(rect, theme.WELL, 8, 1)
        else:
            is_hovered = pen.hot(rect, Call(self.choose, name))
            pen.box(rect, theme.CONTROL if is_hovered or is_chosen else theme.WELL)
        if is_chosen:
            pen.outline(rect, theme.ACCENT, 8)
        colour = theme.FAINT if refusal else theme.ACCENT if is_chosen else theme.TEXT
        pen.text(learner.TITLE, (rect.x + 10, rect.centery), 13, colour, face="bold", width=TITLE_WIDTH - 12)
        line, room = refusal.partition(":")[0] + "." if refusal else learner.SUMMARY, rect.w - TITLE_WIDTH - 8
        height = min(2, len(pen.lines(line, room, 12))) * 12 * LINE_SPACING
        place = FRect(rect.x + TITLE_WIDTH, rect.centery - height / 2, room, height)
        pen.paragraph(line, place, 12, theme.FAINT if refusal else theme.MUTED)


class LearnerDialog(Dialog):
    def __init__(self, level: Level, choose: Callable[[str], object]) -> None:
        self.chosen, self.list = level.settings.learner, LearnerList(level, choose)

    def draw(self, pen: Pen) -> None:
        inside = notices.dialog_frame(pen, (DIALOG_WIDTH, self.list.height + 112), "Choose a learner")
        self.list.draw(pen, FRect(inside.topleft, (inside.w, inside.h - 32)), self.chosen)
        note = "The run starts again with it. To compare two learners, race them with X."
        pen.text(note, (inside.x, inside.bottom - 10), 13, theme.MUTED, width=inside.w)
