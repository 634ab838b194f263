"""What surrounds every scene: the top bar, the hint bar, the settings and the rewind bar."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from . import theme, widgets
from .actions import Action, Command, NoAction, Overlay, Slide
from .pen import Pen
from .widgets import Button, Slider

TOP_BAR, HINT_BAR, SETTINGS_HEIGHT = 56, 44, 112


class RunControls(NamedTuple):
    paused: bool
    speed: float  # the knob's place, from 0 to 1
    slide: Slide


class TopBar(NamedTuple):
    title: str
    subtitle: str
    controls: RunControls | None = None  # None where nothing runs
    read_out: tuple[str, str] = ("", "")


class Hint(NamedTuple):
    key: str
    label: str
    action: Action
    lit: bool = False
    tip: str = ""


def draw_top_bar(pen: Pen, rect: FRect, bar: TopBar) -> None:
    pen.fill(rect, theme.CARD)
    y = rect.centery
    left = widgets.buttons(pen, (16, y), [Button("Levels", Command.LEVELS, tip="L")]) + 16
    right = _draw_controls(pen, rect, bar.controls, bar.read_out) if bar.controls else rect.right
    title = pen.text(bar.title, (left, y), 19, face="bold", width=right - left - 16)
    subtitle = pen.text(bar.subtitle, (title.right + 16, y + 1), 14, theme.MUTED, width=right - title.right - 32)
    pen.hot(title.union(subtitle).inflate(0, 16), Overlay.BRIEF if bar.controls else NoAction.TIP, bar.subtitle)


def _draw_controls(pen: Pen, rect: FRect, controls: RunControls, read_out: tuple[str, str]) -> float:
    """Returns where they start."""
    y, speed = rect.centery, FRect(rect.right - 284, rect.centery - 13, 146, 26)
    pen.text(read_out[0], (rect.right - 16, y - 9), 12.5, anchor="midright", width=120)
    pen.text(read_out[1], (rect.right - 16, y + 9), 12.5, theme.MUTED, "midright", width=120)
    widgets.track(pen, speed, controls.speed, controls.slide, "Speed: the keys − and +")
    steps = [
        Button("Back", Command.BACK, tip="The comma key"),
        Button("Step", Command.STEP, tip="The full stop key"),
        Button("Reset", Command.RESET, tip="R"),
    ]
    left = widgets.buttons(pen, (speed.x - 14, y), steps, leftwards=True) - 76
    pause = Button("Play" if controls.paused else "Pause", Command.PAUSE, True, "Space")
    widgets.button(pen, FRect(left, y - 16, 70, 32), pause)
    return left


def draw_hint_bar(pen: Pen, rect: FRect, hints: Sequence[Hint]) -> None:
    """As many as fit, in order; the last two always do."""

    def width(hint: Hint) -> float:
        return widgets.cap_width(pen, hint.key) + pen.measure(hint.label, 13) + 21

    shown = list(hints)
    while len(shown) > 2 and sum(map(width, shown)) > rect.w - 18:
        del shown[-3]
    x = rect.x + 16
    for hint in shown:
        hovered = pen.hot(FRect(x, rect.y + 6, width(hint) - 10, rect.h - 12), hint.action, hint.tip)
        cap = widgets.key_cap(pen, (x, rect.centery), hint.key, hint.lit, hovered)
        pen.text(hint.label, (cap.right + 6, rect.centery), 13, theme.TEXT if hovered else theme.MUTED)
        x += width(hint)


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
    if note:
        pen.text(note, (foot.x, y), 12.5, theme.MUTED, width=left - foot.x - 6)
    elif any(slider.restarts for slider in sliders):
        pen.icon("restart", (foot.x + 6, y), 12, theme.MUTED)
        pen.text("restarts the run", (foot.x + 17, y), 12.5, theme.MUTED, width=left - foot.x - 22)
    elif sliders:
        pen.text("These act at once.", (foot.x, y), 12.5, theme.MUTED, width=left - foot.x - 6)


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
