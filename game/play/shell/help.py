"""The help: every key that does something in the present scene."""

from collections.abc import Callable, Container

from pygame import FRect

from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call, Command, Overlay
from ...render.toolkit.pen import LINE_SPACING, Pen
from ..common.popups import Dialog
from .shortcuts import SECTIONS, Shortcut

STORY = (
    "The robot keeps numbers for each cell, its guess at the steps or the rewards to come, and corrects them as it "
    "goes. Each critter has a small neural network that turns what it feels into a value for each action. "
    "Hover over anything to read it. Drag to pan, and click a line below to do it."
)


class Help(Dialog):
    def __init__(self, possible: Container[Command | Overlay], choose: Callable[[Command | Overlay], None]) -> None:
        self.possible, self.choose = possible, choose

    def draw(self, pen: Pen) -> None:
        inside = notices.dialog_frame(pen, (1120, 566), "Critter Lab")
        top = inside.y + pen.paragraph(STORY, FRect(inside.topleft, (inside.w, 64)), 14, theme.MUTED) + 22
        shown = {title: [each for each in keys if each.action in self.possible] for title, keys in SECTIONS.items()}
        needs = {title: _width_of(pen, shortcuts) for title, shortcuts in shown.items() if shortcuts}
        x = inside.x
        for title, need in needs.items():
            width = inside.w * need / sum(needs.values())
            self._draw_section(pen, FRect(x, top, width, 0), title, shown[title])
            x += width

    def _draw_section(self, pen: Pen, column: FRect, title: str, shortcuts: list[Shortcut]) -> None:
        pen.text(title, column.topleft, 14, theme.ACCENT, face="bold")
        caps = max(widgets.cap_width(pen, shortcut.cap) for shortcut in shortcuts)
        room = column.w - caps - 14
        for row, shortcut in enumerate(shortcuts, 1):
            y = column.y + row * 30
            hovered = pen.hot(FRect(column.x, y - 14, column.w - 8, 28), Call(self.choose, shortcut.action))
            widgets.key_cap(pen, (column.x, y), shortcut.cap, hovered=hovered)
            size = 13 if pen.measure(shortcut.help, 13) <= room else 11
            height = len(pen.lines(shortcut.help, room, size)) * size * LINE_SPACING
            place = FRect(column.x + caps + 8, y - height / 2, room, height)
            pen.paragraph(shortcut.help, place, size, theme.ACCENT if hovered else theme.TEXT)


def _width_of(pen: Pen, shortcuts: list[Shortcut]) -> float:
    caps = max(widgets.cap_width(pen, shortcut.cap) for shortcut in shortcuts)
    return caps + max(pen.measure(shortcut.help, 13) for shortcut in shortcuts) + 14
