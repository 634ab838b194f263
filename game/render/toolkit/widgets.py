"""Draws cards, buttons, sliders, text fields and equations, and formats numbers for the screen."""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

import numpy as np
from pygame import FRect

from ...sim.learner import Equation, Term
from . import art, theme
from .actions import Action, Call, Slide
from .pen import LINE_SPACING, Pen, Point
from .theme import Colour

T = TypeVar("T")
PAD = 16
KNOB = 8
BUTTON_GAP = 0.2  # of a button's height


class Button(NamedTuple):
    label: str
    action: Action
    lit: bool = False
    tip: str = ""
    icon: str = ""  # drawn in place of the label


class Slider(NamedTuple):
    label: str
    value: str
    share: float  # where the knob is, from 0 to 1
    action: Slide
    meaning: str = ""
    restarts: bool = False
    changed: bool = False  # from the level's own value
    stops: int = 0


def card(pen: Pen, rect: FRect, title: str = "", aside: str = "") -> FRect:
    """Draw a card with an optional heading, and return the room inside it."""
    pen.box(rect, theme.CARD, 10)
    pen.cards.append(rect)
    inside = rect.inflate(-2 * PAD, -20)
    if not title:
        return inside
    heading = pen.text(title, (inside.x, inside.y + 12), 15, face="bold", width=inside.w)
    pen.text(aside, (inside.right, inside.y + 12), 12.5, theme.MUTED, "midright", width=inside.w - heading.w - 14)
    cut_top(inside, 30)
    return inside


def cut_top(room: FRect, height: float) -> FRect:
    """Take a strip off the top of `room`, which shrinks, and return the strip."""
    strip = FRect(room.topleft, (room.w, height))
    room.update(strip.bottomleft, (room.w, room.h - height))
    return strip


def cut_bottom(room: FRect, height: float) -> FRect:
    """Take a strip off the bottom of `room`, which shrinks, and return the strip."""
    room.h -= height
    return FRect(room.bottomleft, (room.w, height))


def button(pen: Pen, rect: FRect, what: Button, size: float = 14) -> None:
    hovered = pen.hot(rect, what.action, what.tip)
    plain, bright = (theme.ACCENT, theme.ACCENT_LIT) if what.lit else (theme.CONTROL, theme.CONTROL_LIT)
    pen.box(rect, bright if hovered else plain, min(8, rect.h / 3.5))
    ink = theme.INK if what.lit else theme.TEXT
    if what.icon:
        pen.icon(what.icon, rect.center, rect.h * 0.55, ink)
    else:
        pen.text(what.label, rect.center, size, ink, "center", "bold" if size > 16 else "regular", rect.w - 6)


def buttons(
    pen: Pen, at: Point, row: Sequence[Button], height: float = 32, size: float = 14, leftwards: bool = False
) -> float:
    """Draw a row of buttons that starts at `at`, or ends there if `leftwards`. Returns the x of its other end."""
    whole = row_width(pen, row, height, size)
    x = first = at[0] - whole if leftwards else at[0]
    for each in row:
        width = row_width(pen, [each], height, size)
        button(pen, FRect(x, at[1] - height / 2, width, height), each, size)
        x += width + height * BUTTON_GAP
    return first if leftwards else first + whole


def row_width(pen: Pen, row: Sequence[Button], height: float = 32, size: float = 14) -> float:
    return sum(pen.measure(each.label, size) + height * 0.75 for each in row) + height * BUTTON_GAP * (len(row) - 1)


class Pager:
    """Remembers which page of a long list is open."""

    def __init__(self) -> None:
        self.page = 0

    def turn(self, pages: int) -> None:
        self.page += pages

    def draw(self, pen: Pen, at: Point, items: Sequence[T], per_page: int) -> Sequence[T]:
        """Draw buttons that end at `at`, if there are several pages. Returns the items of the open page."""
        pages = max(1, math.ceil(len(items) / per_page))
        page = self.page % pages
        if pages > 1:
            row = [Button("‹", Call(self.turn, -1)), Button(f"Page {page + 1} of {pages}  ›", Call(self.turn, 1))]
            buttons(pen, at, row, 28, 13.5, leftwards=True)
        return items[page * per_page :][:per_page]


def stepped_slider(name: str, stops: Sequence[float], values: dict[str, float]) -> Slider:
    """Make a slider that sets `values[name]` to one of `stops`."""

    def move(share: float, _released: bool) -> None:
        values[name] = stops[round(share * (len(stops) - 1))]

    share = stops.index(values[name]) / (len(stops) - 1)
    return Slider(name, f"{values[name]:g}", share, Slide(name, move), stops=len(stops))


def track(pen: Pen, rect: FRect, share: float, action: Slide, tip: str = "", stops: int = 0) -> None:
    """Draw a slider's rail, with its knob `share` of the way along."""
    hovered = pen.hot(rect, action._replace(share=share, step=1 / (stops - 1) if stops > 1 else 1 / 15), tip)
    rail = FRect(rect.x + KNOB, rect.centery - 2, rect.w - 2 * KNOB, 4)
    pen.box(rail, theme.CONTROL, 2)
    pen.box(FRect(rail.topleft, (rail.w * share, 4)), theme.ACCENT, 2)
    for notch in np.linspace(0, 1, stops if stops <= 6 else 0).tolist():
        pen.dot((rail.x + rail.w * notch, rail.centery), 4, theme.ACCENT if notch < share else theme.CONTROL_LIT)
    pen.dot((rail.x + rail.w * share, rail.centery), KNOB if hovered else KNOB - 1, theme.TEXT)


def share_along(rect: FRect, x: float) -> float:
    return min(1.0, max(0.0, (x - rect.x - KNOB) / (rect.w - 2 * KNOB)))


def sliders(pen: Pen, rect: FRect, row: Sequence[Slider], across: int = 3) -> Slider | None:
    """Draw sliders in rows 48 units apart, and return the one under the mouse."""
    columns = [row[first::across] for first in range(across)]
    needs = [max([60, *(pen.measure(each.label, 12.5) for each in column)]) for column in columns]
    spare, hovered = (rect.w - 18 * (across - 1) - sum(needs)) / across, None
    for number, each in enumerate(row):
        line, column = divmod(number, across)
        width = needs[column] + spare
        place = FRect(rect.x + sum(needs[:column]) + column * (spare + 18), rect.y + line * 48, width, 44)
        colour = theme.ACCENT if each.changed else theme.TEXT
        most = max(width / 2, width - pen.measure(each.label, 12.5) - 24)
        value = pen.text(each.value, (place.right, place.y + 10), 12.5, colour, "midright", width=most)
        room = width - value.w - (19 if each.restarts else 5)
        label = pen.text(each.label, (place.x, place.y + 10), 12.5, theme.MUTED, width=room)
        if each.restarts:
            pen.icon("restart", (label.right + 8, place.y + 10.5), 11, theme.MUTED)
        track(pen, FRect(place.x - 7, place.y + 19, width + 14, 24), each.share, each.action, stops=each.stops)
        hovered = each if pen.is_over(place) else hovered
    return hovered


def line_or_two(pen: Pen, rect: FRect, text: str, size: float, colour: Colour = theme.TEXT) -> None:
    """Draw text centred vertically in `rect`: on one line if it fits, and otherwise on two smaller ones."""
    two_lines(pen, rect, text, size - 1 if len(pen.lines(text, rect.w, size)) > 1 else size, colour)


def two_lines(pen: Pen, rect: FRect, text: str, size: float, colour: Colour) -> None:
    """Draw at most two lines of text, centred vertically in `rect`."""
    height = min(2, len(pen.lines(text, rect.w, size))) * size * LINE_SPACING
    pen.paragraph(text, FRect(rect.x, rect.centery - height / 2, rect.w, height), size, colour)


def text_field(pen: Pen, rect: FRect, text: str, placeholder: str, is_selected: bool = False) -> None:
    pen.box(rect, theme.WELL)
    shown, x, y = ending(pen, text, rect.w - 24), rect.x + 10, rect.centery
    if is_selected:
        pen.box(FRect(x - 2, y - 11, pen.measure(shown) + 4, 22), theme.mix(theme.WELL, theme.LINE, 0.4), 3)
    end = pen.text(shown, (x, y)).right
    pen.fill(FRect(end + 1, y - 9, 2, 18), theme.ACCENT)
    if not text:
        pen.text(placeholder, (end + 8, y), 14, theme.FAINT, width=rect.w - 30)


def ending(pen: Pen, text: str, width: float) -> str:
    """Return as much of the end of the text as fits. That is where typing happens, and where a path says most."""
    shown = text[-150:]
    while shown and pen.measure(f"…{shown}") > width:
        shown = shown[4:]
    return text if shown == text else f"…{shown}"


def key_cap(pen: Pen, at: Point, name: str, lit: bool = False, hovered: bool = False) -> FRect:
    rect = FRect(at[0], at[1] - 11, cap_width(pen, name), 22)
    pen.box(rect, theme.ACCENT if lit else theme.CONTROL_LIT if hovered else theme.CONTROL, 5)
    pen.text(name, rect.center, 12, theme.INK if lit else theme.TEXT, "center", "bold")
    return rect


def cap_width(pen: Pen, name: str) -> float:
    return max(22, pen.measure(name, 12, "bold") + 13)


def colour_bar(pen: Pen, rect: FRect, ramp: Any) -> None:
    art.paint_pixels(pen.surface, art.packed(ramp)[None], pen.pixels(rect))


def colour_scale(pen: Pen, at: Point, low: str, ramp: Any, high: str, width: float) -> float:
    """Draw a colour bar between the labels of its two ends, and return the x where it all ends."""
    x = pen.text(low, at, 11.5, theme.MUTED).right + 5
    colour_bar(pen, FRect(x, at[1] - 4, width, 8), ramp)
    return pen.text(high, (x + width + 5, at[1]), 11.5, theme.MUTED).right


def swatch(pen: Pen, at: Point, colour: Colour, label: str, size: float = 12) -> float:
    """Draw one entry of a legend, and return the x where the next can start."""
    pen.box(FRect(at[0], at[1] - 5, 10, 10), colour, 2)
    return pen.text(label, (at[0] + 15, at[1]), size, theme.MUTED).right + 12


def brief(value: float, decimals: int = 0) -> str:
    """Format a number in a few characters, such as 12.3k."""
    if abs(value) < 9999.5:
        return signed(f"{round(value, decimals) + 0:,.{decimals}f}")
    rounded = float(f"{value:.3g}")
    for size, letter in ((1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")):
        if abs(rounded) < 1000 * size:
            return signed(f"{rounded / size:g}{letter}")
    return signed(f"{value:.0e}")


def figure(value: float, decimals: int = 2) -> str:
    """Format a number with a fixed count of decimals, unless it is huge."""
    return signed(f"{round(value, decimals) + 0:.{decimals}f}" if abs(value) < 1e6 else f"{value:.3g}")


def precise(value: float, decimals: int = 2) -> str:
    """Format a number like `figure`, but keep two digits of a small one, so that it never looks like 0."""
    return slight(value, 2) if 0 < abs(value) < min(0.1, 10 ** (1 - decimals)) else figure(value, decimals)


def slight(value: float, digits: int) -> str:
    """Format a number near 0 to so many significant digits."""
    text = f"{value:.{digits}g}" if abs(value) >= 0.001 or not value else f"{value:.{digits - 1}e}"
    return signed(text.replace("e-0", "e-"))


def amount(value: float) -> str:
    """Format a number for a sentence: about three digits, with no trailing zeros."""
    if abs(value) >= 100:
        return brief(value)
    return slight(value + 0.0, 3 if abs(value) >= 0.001 else 1)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def date_text(when: datetime) -> str:
    return f"{when.day} {when:%B %Y at %H:%M}"


def speed_text(steps_a_second: float) -> str:
    if steps_a_second == math.inf:
        return "top speed"
    number = brief(steps_a_second, 1 if steps_a_second < 0.95 else 0)
    return "1 step/s" if number == "1" else f"{number} steps/s"


def reward_text(reward: float) -> str:
    return f"+{amount(reward)}" if reward > 0 else amount(reward)


def signed(text: str) -> str:
    """Replace hyphens with true minus signs."""
    return text.replace("-", "−")


_SETTINGS = ("α", "β", "γ", "η", "ε", "λ", "κ", "(1−α)")  # shown as they were set
_CHARACTER_WIDTH = 0.625  # of the size of the fixed-width font


def number_of(term: Term) -> str:
    if term.value is None:
        return term.text
    if term.text in _SETTINGS:
        return signed(f"{term.value:.3g}")
    return figure(term.value, 3 if term.text == "change" else 2)


def _shown(term: Term, before: str) -> str:
    """Format a term so that a small number keeps its digits, and a subtracted negative one gets brackets."""
    if term.value is None or term.text in _SETTINGS:
        return number_of(term)
    number = precise(term.value)
    return f"({number})" if term.value < 0 and before.endswith("− ") else number


def draw_equation(pen: Pen, rect: FRect, equation: Equation) -> None:
    """Draw a learner's equation in symbols, with the numbers of its last step under them."""
    symbols = [term.text for term in equation.terms]
    numbers = [_shown(term, before) for term, before in zip(equation.terms, ["", *symbols], strict=False)]
    widths = [max(len(symbol), len(number)) for symbol, number in zip(symbols, numbers, strict=True)]
    for row, (texts, colour) in enumerate(((symbols, theme.MUTED), (numbers, theme.ACCENT))):
        line = "".join(text.rjust(width) for text, width in zip(texts, widths, strict=True))
        draw_formula(pen, FRect(rect.x, rect.y + row * rect.h / 2, rect.w, rect.h / 2), line, colour)


def draw_formula(pen: Pen, rect: FRect, line: str, colour: theme.Colour, size: float = 14.5) -> None:
    """Draw one line in the fixed-width font, shrunk to fit. That font has an apostrophe but no prime."""
    size = min(size, rect.w / (len(line) * _CHARACTER_WIDTH))
    pen.text(line.replace("′", "'"), rect.midleft, size, colour, face="mono")
