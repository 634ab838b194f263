"""Draws what surrounds a board: the top bar, the footer, the settings, the rewind bar and the strips above a board."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from . import notices, theme, widgets
from .actions import BRIEF, Action, Command, KeyAction, NoAction, Slide
from .pen import LINE_SPACING, Pen
from .widgets import Button, Slider

TOP_BAR, HINT_BAR, SETTINGS_HEIGHT = 56, 44, 112
SPEED_WIDTH, PAUSE_WIDTH = 196, 70
SUBTITLE, MOST_SUBTITLE_ROWS = 14, 2
MOST_MESSAGE_LINES = 5
Hint = tuple[KeyAction, str, bool]  # a key's action, its label, and whether it is lit
SIDE_COLOURS = theme.LINE, theme.ACCENT  # of the two sides of a race

LEVELS = Button("Levels", Command.LEVELS, tip="L")
SAVE = Button("Save", Command.SAVE_AS, tip="Save under a name. Ctrl+S saves at once")
TEXT_SIZE = Button("Aa", Command.TEXT_SIZE, tip="Larger text, for a projector: U")
STEP_BUTTONS = (
    Button("Back", Command.BACK, tip="The comma key"),
    Button("Step", Command.STEP, tip="The full stop key"),
    Button("Reset", Command.RESET, tip="R"),
)


class TopBar(NamedTuple):
    title: str
    subtitle: str
    speed: Slider | None = None  # None where nothing runs, and so there are no controls
    is_paused: bool = False
    read_out: tuple[str, str] = ("", "")  # the speed, and how far the run has got
    is_edited: bool = False


def top_bar_height(pen: Pen, bar: TopBar) -> float:
    """Measure the top bar. A subtitle that does not fit beside the title gets rows of its own."""
    _, beside = _places_of_words(pen, bar)
    if len(pen.lines(bar.subtitle, beside.w, SUBTITLE - 1)) <= 2:
        return TOP_BAR
    rows = min(MOST_SUBTITLE_ROWS, len(pen.lines(bar.subtitle.replace("\n", " "), pen.area.w - 32, SUBTITLE)))
    return TOP_BAR + rows * SUBTITLE * LINE_SPACING + 4


def draw_top_bar(pen: Pen, rect: FRect, bar: TopBar) -> None:
    pen.fill(rect, theme.CARD)
    y = TOP_BAR / 2
    widgets.buttons(pen, (16, y), [LEVELS])
    left = widgets.buttons(pen, (rect.right - 16, y), _window_buttons(bar), leftwards=True)
    if bar.speed:
        _draw_controls(pen, left - 16, bar, bar.speed)
    title, subtitle = _places_of_words(pen, bar)
    pen.text(bar.title, (title.x, y - 5 if bar.is_edited else y), 19, face="bold", width=title.w + 2)
    if bar.is_edited:
        pen.text("edited", (title.x, y + 15), 11.5, theme.ACCENT)
    if rect.h > TOP_BAR:
        subtitle = FRect(16, TOP_BAR - 4, rect.w - 32, rect.h - TOP_BAR)
        pen.paragraph(bar.subtitle.replace("\n", " "), subtitle, SUBTITLE, theme.MUTED)
    else:
        widgets.line_or_two(pen, subtitle.move(0, 1), bar.subtitle, SUBTITLE, theme.MUTED)
    if bar.speed:
        pen.hot(title, BRIEF)
        pen.hot(subtitle, BRIEF)


def _window_buttons(bar: TopBar) -> list[Button]:
    return [SAVE, TEXT_SIZE] if bar.speed else [TEXT_SIZE]


def _places_of_words(pen: Pen, bar: TopBar) -> tuple[FRect, FRect]:
    """Return the title's place, and the room beside it."""
    left = 32 + widgets.row_width(pen, [LEVELS])
    right = pen.area.w - 32 - widgets.row_width(pen, _window_buttons(bar))
    if bar.speed:
        right -= SPEED_WIDTH + widgets.row_width(pen, STEP_BUTTONS) + PAUSE_WIDTH + 36
    title = FRect(left, 8, min(max(40, pen.measure(bar.title, 19, "bold")), right - left), TOP_BAR - 16)
    return title, FRect(title.right + 16, 8, max(1, right - title.right - 16), TOP_BAR - 16)


def _draw_controls(pen: Pen, right: float, bar: TopBar, slider: Slider) -> None:
    y, left = TOP_BAR / 2, right - SPEED_WIDTH
    speed = pen.text(bar.read_out[0], (left, y - 11), 12.5)
    pen.text(bar.read_out[1], (right, y - 11), 12.5, theme.MUTED, "midright", width=right - speed.right - 6)
    rail = FRect(left - 7, y - 2, SPEED_WIDTH + 14, 24)
    widgets.track(pen, rail, slider.share, slider.action, "Speed: the keys − and +")
    left = widgets.buttons(pen, (left - 14, y), STEP_BUTTONS, leftwards=True) - PAUSE_WIDTH - 6
    pause = Button("Play" if bar.is_paused else "Pause", Command.PAUSE, True, "Space")
    widgets.button(pen, FRect(left, y - 16, PAUSE_WIDTH, 32), pause)


def draw_message(pen: Pen, room: FRect, text: str, buttons: Sequence[Button] = ()) -> None:
    """Draw a message in the middle of the bottom of `room`."""
    row = widgets.row_width(pen, buttons, 26, 12.5) + 12 if buttons else 0
    width = min(room.w - 30, pen.measure(text, 13.5) + row + 32)
    lines = min(MOST_MESSAGE_LINES, len(pen.lines(text, width - row - 28, 13.5)))
    rect = FRect(room.centerx - width / 2, 0, width, lines * 13.5 * LINE_SPACING + 16)
    rect.bottom = room.bottom - 2
    notices.cover(pen, rect, theme.ACCENT)
    widgets.buttons(pen, (rect.right - 8, rect.centery), buttons, 26, 12.5, leftwards=True)
    pen.paragraph(text, FRect(rect.x + 14, rect.y + 8, width - row - 28, rect.h - 16), 13.5)


def draw_hints(pen: Pen, rect: FRect, hints: Sequence[Hint]) -> None:
    """Draw as many hints as fit, in order. The last two are always drawn."""
    widths = [widgets.cap_width(pen, action.shortcut.cap) + pen.measure(label, 13) + 21 for action, label, _ in hints]
    shown, x = list(hints), rect.x + 16
    while len(shown) > 2 and sum(widths) > rect.w - 18:
        del shown[-3], widths[-3]
    for (action, label, is_lit), width in zip(shown, widths, strict=True):
        hovered = pen.hot(FRect(x, rect.y + 6, width - 10, rect.h - 12), action)
        cap = widgets.key_cap(pen, (x, rect.centery), action.shortcut.cap, is_lit, hovered)
        pen.text(label, (cap.right + 6, rect.centery), 13, theme.TEXT if hovered else theme.MUTED)
        x += width


def draw_settings(pen: Pen, rect: FRect, sliders: Sequence[Slider], controls: Sequence[Button], note: str = "") -> None:
    inside = widgets.card(pen, rect)
    hovered = widgets.sliders(pen, inside, sliders)
    foot = FRect(inside.x, inside.bottom - 40, inside.w, 40)
    if hovered:
        effect = "Changing it restarts the run." if hovered.restarts else "It takes effect at once."
        pen.paragraph(f"{hovered.meaning} {effect}", foot.move(0, 3), 12.5, theme.MUTED)
        return
    y = foot.centery + 4
    left = widgets.buttons(pen, (foot.right, y), controls, 26, 12.5, leftwards=True)
    if left - foot.x < 120:
        return
    if not note and any(slider.restarts for slider in sliders):
        pen.icon("restart", (foot.x + 6, y), 12, theme.MUTED)
        pen.text("restarts the run", (foot.x + 17, y), 12.5, theme.MUTED, width=left - foot.x - 22)
    elif note or sliders:
        pen.text(note or "These act at once.", (foot.x, y), 12.5, theme.MUTED, width=left - foot.x - 6)


def draw_tabs(pen: Pen, rect: FRect, tabs: Sequence[Button]) -> None:
    """Draw a tab for each panel that is switched on, but that a small window has no room for."""
    label = pen.text("Also on:", (rect.x + 4, rect.centery), 12.5, theme.MUTED)
    widgets.buttons(pen, (label.right + 10, rect.centery), tabs, rect.h, 12.5)


def draw_rewind_bar(
    pen: Pen, rect: FRect, span: tuple[int, int], step: int, changes: Sequence[int], slide: Slide, offer: Button | None
) -> None:
    if offer:
        width = min(pen.measure(offer.label, 12.5) + 24, rect.w * 0.4)
        widgets.button(pen, FRect(rect.right - width, rect.y, width, rect.h), offer, 12.5)
        rect = FRect(rect.x, rect.y, rect.w - width - 8, rect.h)
    first, length = span[0], max(1, span[1] - span[0])
    pen.box(rect, theme.CARD, 10)
    label = pen.text("Rewind", (rect.x + 16, rect.centery), 12.5, theme.MUTED)
    rail = FRect(label.right + 8, rect.y + 2, rect.right - label.right - 140, rect.h - 4)
    for change in changes:
        pen.fill(FRect(rail.x + 7 + (rail.w - 16) * (change - first) / length, rail.centery - 7, 2, 14), theme.LINE)
    share = (step - first) / length if span[1] > first else 1
    widgets.track(pen, rail, share, slide, "Drag to any earlier step. Blue marks are your changes.")
    count = f"{step:,}" if step < 1e10 else widgets.brief(step)
    pen.text(f"step {count}", (rect.right - 16, rect.centery), 12.5, theme.MUTED, "midright")


def draw_editor_buttons(pen: Pen, strip: FRect, has_unsaved_edits: bool) -> FRect:
    """Draw the buttons that every editor has, at the right of a strip. Return the room that is left."""
    row = [
        Button("Undo", Command.UNDO, tip="Ctrl+Z"),
        Button("Save level", Command.SAVE, has_unsaved_edits, "Ctrl+S"),
        Button("Done", Command.EDIT, tip="E"),
    ]
    right = widgets.buttons(pen, strip.midright, row, 26, 12.5, leftwards=True) - 10
    return FRect(strip.topleft, (right - strip.x, strip.h))


def draw_race_heading(
    pen: Pen, strip: FRect, side: int, differences: Sequence[str], summary: str, status: str, keep: Action
) -> None:
    """Name a side of a race by its first difference. Below come the others, or else its learner's `summary`."""
    name, *others = differences
    label = f"Keep {name}" if pen.measure(f"Keep {name}", 12.5) < strip.w / 4 else "Keep this one"
    y, button = strip.y + 9, Button(label, keep, tip="End the race, and go on with this side")
    right = widgets.buttons(pen, (strip.right, y), [button], 22, 12.5, leftwards=True) - 10
    if pen.measure(name, 15, "bold") + pen.measure(status, 12.5) < right - strip.x - 28:
        right = pen.text(status, (right, y), 12.5, theme.MUTED, "midright").x - 12
    pen.dot((strip.x + 5, y), 5, SIDE_COLOURS[side])
    heading = pen.text(name, (strip.x + 16, y), 15, SIDE_COLOURS[side], face="bold", width=right - strip.x - 16)
    at, width, detail = (strip.x + 16, y + 20), strip.w - 16, ", ".join(others)
    if detail:
        pen.hot(pen.text(detail, at, 12, width=width), NoAction.TIP, detail)
    elif summary:
        pen.hot(heading, NoAction.TIP, summary)
        if pen.measure(summary, 12) <= width:
            pen.text(summary, at, 12, theme.MUTED)
