"""Draws what lies over a scene: notices, dialog frames and tooltips."""

from typing import NamedTuple

from pygame import FRect

from . import theme, widgets
from .actions import Action, Command, NoAction
from .pen import LINE_SPACING, Pen
from .widgets import Button

LEAST_TIP_ROOM = 220, 130


class Notice(NamedTuple):
    title: str
    text: str = ""
    buttons: tuple[Button, ...] = ()
    colour: theme.Colour = theme.ACCENT


def dialog_frame(pen: Pen, size: tuple[float, float], title: str) -> FRect:
    """Draw a titled card in the middle of the window, and return the room inside it."""
    rect = centred_card(pen, *size)
    pen.text(title, (rect.x + 24, rect.y + 32), 19, face="bold")
    widgets.button(pen, FRect(rect.right - 50, rect.y + 18, 28, 28), Button("×", Command.CLOSE, tip="Esc"))
    return FRect(rect.x + 24, rect.y + 60, rect.w - 48, rect.h - 80)


def notice_height(pen: Pen, notice: Notice, width: float) -> float:
    return (96 if notice.buttons else 54) + len(pen.lines(notice.text, width - 32, 13.5)) * 13.5 * LINE_SPACING


def draw_notice_card(pen: Pen, rect: FRect, notice: Notice, close: Action | None = None) -> None:
    inside = widgets.card(pen, rect)
    pen.text(notice.title, (inside.x, inside.y + 12), 15, notice.colour, face="bold", width=inside.w - 30)
    if close:
        widgets.button(pen, FRect(inside.right - 24, inside.y, 24, 24), Button("×", close, tip="Close"))
    words = FRect(inside.x, inside.y + 29, inside.w, inside.h - (74 if notice.buttons else 32))
    pen.paragraph(notice.text, words, 13.5)
    widgets.buttons(pen, (inside.right, inside.bottom - 17), notice.buttons, 30, 13.5, leftwards=True)


def notice_place(pen: Pen, room: FRect, notice: Notice) -> FRect:
    """Return a notice's place along the bottom of `room`, leaving one unit for its border."""
    height = min(room.h * 0.6, notice_height(pen, notice, room.w - 2))
    return FRect(room.x + 1, room.bottom - height - 1, room.w - 2, height)


def draw_notice(pen: Pen, room: FRect, notice: Notice, close: Action) -> None:
    """Draw a notice over other things, along the bottom of `room`."""
    cover(pen, rect := notice_place(pen, room, notice), notice.colour)
    draw_notice_card(pen, rect, notice, close)


def draw_question(pen: Pen, notice: Notice) -> None:
    """Draw a notice in the middle of the window."""
    draw_notice_card(pen, centred_card(pen, 540, notice_height(pen, notice, 540), notice.colour), notice)


def centred_card(pen: Pen, width: float, height: float, edge: theme.Colour = theme.CONTROL_LIT) -> FRect:
    """Draw an empty card over the middle of the window, and return its place."""
    rect = FRect(0, 0, min(width, pen.area.w - 32), min(height, pen.area.h - 32)).move_to(center=pen.area.center)
    cover(pen, rect, edge)
    return rect


def cover(pen: Pen, rect: FRect, edge: theme.Colour = theme.CONTROL_LIT) -> None:
    """Draw a card over other things, and hide them from the mouse too."""
    pen.written = [written for written in pen.written if not written.rect.colliderect(rect)]
    pen.cards = [card for card in pen.cards if not card.colliderect(rect)]
    pen.hot(rect, NoAction.COVER)
    thickness = max(1, round(pen.scale))  # in whole pixels, or a small window would round one side away
    pen.box(pen.units([*pen.pixels(rect).inflate(2 * thickness, 2 * thickness)]), edge, 12)
    pen.box(rect, theme.CARD, 11)
    pen.cards.append(rect)


def draw_tip(pen: Pen, text: str, room: FRect | None = None) -> None:
    """Draw a tooltip by the mouse. It stays within `room` if it can, so that it hides no other panel."""
    assert pen.mouse
    if room is None or room.w < LEAST_TIP_ROOM[0] or room.h < LEAST_TIP_ROOM[1]:
        room = pen.area
    lines = pen.lines(text, min(420, room.w - 26), 12.5)[:12]
    rect = FRect(0, 0, max(pen.measure(line, 12.5) for line in lines) + 18, len(lines) * 18 + 10)
    rect.topleft = pen.mouse[0] + 14, pen.mouse[1] + 20
    if rect.bottom > room.bottom - 4:
        rect.bottom = pen.mouse[1] - 12
    rect.x = min(rect.x, room.right - 4 - rect.w)
    rect.clamp_ip(pen.area.inflate(-8, -8))
    pen.box(rect, theme.CONTROL_LIT, 6)
    for number, line in enumerate(lines):
        pen.text(line, (rect.x + 9, rect.y + 14 + 18 * number), 12.5)
