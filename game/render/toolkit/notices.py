"""What is drawn over other things: notices, dialogs' frames, passing messages and tips."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from . import theme, widgets
from .actions import Action, Command, NoAction
from .pen import LINE_SPACING, Pen
from .widgets import Button


class Notice(NamedTuple):
    title: str
    text: str = ""
    buttons: tuple[Button, ...] = ()
    colour: theme.Colour = theme.ACCENT

    @property
    def buttons_height(self) -> float:
        return 42 if self.buttons else 0


def dialog_frame(pen: Pen, size: tuple[float, float], title: str) -> FRect:
    """A titled card in the middle of the window. Returns the room inside."""
    rect = FRect(0, 0, min(size[0], pen.area.w - 32), min(size[1], pen.area.h - 32))
    rect.center = pen.area.center
    cover(pen, rect)
    pen.text(title, (rect.x + 24, rect.y + 32), 19, face="bold")
    widgets.button(pen, FRect(rect.right - 50, rect.y + 18, 28, 28), Button("×", Command.CLOSE, tip="Esc"))
    return FRect(rect.x + 24, rect.y + 60, rect.w - 48, rect.h - 80)


def notice_height(pen: Pen, notice: Notice, width: float) -> float:
    return 54 + notice.buttons_height + len(pen.lines(notice.text, width - 32, 13.5)) * 13.5 * LINE_SPACING


def draw_notice_card(pen: Pen, rect: FRect, notice: Notice, close: Action | None = None) -> None:
    inside = widgets.card(pen, rect)
    pen.text(notice.title, (inside.x, inside.y + 12), 15, notice.colour, face="bold", width=inside.w - 30)
    if close:
        widgets.button(pen, FRect(inside.right - 24, inside.y, 24, 24), Button("×", close, tip="Close"))
    pen.paragraph(notice.text, FRect(inside.x, inside.y + 29, inside.w, inside.h - 32 - notice.buttons_height), 13.5)
    widgets.buttons(pen, (inside.right, inside.bottom - 17), notice.buttons, 30, 13.5, leftwards=True)


def draw_notice(pen: Pen, room: FRect, notice: Notice, at_bottom: bool = False, close: Action | None = None) -> None:
    """Over other things, at the middle or bottom of `room`."""
    width = min(540, room.w - 24)
    rect = FRect(0, 0, width, min(room.h - 16, notice_height(pen, notice, width)))
    rect.center = room.center
    if at_bottom:
        rect.bottom = room.bottom - 10
    cover(pen, rect, notice.colour)
    draw_notice_card(pen, rect, notice, close)


def draw_banner(pen: Pen, rect: FRect, text: str, buttons: Sequence[Button]) -> None:
    _edged_card(pen, rect, theme.ACCENT)
    width = widgets.buttons(pen, (rect.right - 8, rect.centery), buttons, 26, 12.5, leftwards=True) - rect.x - 24
    height = min(2, len(pen.lines(text, width, 13))) * 13 * LINE_SPACING
    pen.paragraph(text, FRect(rect.x + 14, rect.centery - height / 2, width, height), 13)


def draw_toast(pen: Pen, room: FRect, text: str, at_top: bool) -> None:
    lines = pen.lines(text, min(620, room.w - 60), 13.5)[:4]
    rect = FRect(0, 0, max(pen.measure(line, 13.5) for line in lines) + 32, len(lines) * 19 + 16)
    rect.midbottom = room.centerx, room.y + rect.h + 46 if at_top else room.bottom - 6
    cover(pen, rect)
    for number, line in enumerate(lines):
        pen.text(line, (rect.centerx, rect.y + 17.5 + 19 * number), 13.5, anchor="center")


def cover(pen: Pen, rect: FRect, edge: theme.Colour = theme.CONTROL_LIT) -> None:
    """A card over other things, which it hides from the mouse too."""
    pen.written = [written for written in pen.written if not written.rect.colliderect(rect)]
    pen.hot(rect, NoAction.COVER)
    _edged_card(pen, rect, edge)


def _edged_card(pen: Pen, rect: FRect, edge: theme.Colour) -> None:
    thickness = max(1, round(pen.scale))  # in whole pixels, or a small window would round one side away
    pen.box(pen.units([*pen.pixels(rect).inflate(2 * thickness, 2 * thickness)]), edge, 12)
    pen.box(rect, theme.CARD, 11)


def draw_tip(pen: Pen, text: str) -> None:
    assert pen.mouse
    lines = pen.lines(text, 420, 12.5)[:12]
    rect = FRect(0, 0, max(pen.measure(line, 12.5) for line in lines) + 18, len(lines) * 18 + 10)
    rect.topleft = pen.mouse[0] + 14, pen.mouse[1] + 20
    if rect.bottom > pen.area.bottom - 4:
        rect.bottom = pen.mouse[1] - 12
    rect.clamp_ip(pen.area.inflate(-8, -8))
    pen.box(rect, theme.CONTROL_LIT, 6)
    for number, line in enumerate(lines):
        pen.text(line, (rect.x + 9, rect.y + 14 + 18 * number), 12.5)
