"""What surrounds every scene: the top bar, the hint bar, the settings, the timeline, notices and tips."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from game.render.toolkit import theme, widgets
from game.render.toolkit.pen import LINE_SPACING, Action, Pen
from game.render.toolkit.widgets import Button, Slider

TOP_BAR, HINT_BAR, SETTINGS_HEIGHT = 56, 44, 112


class TopBar(NamedTuple):
    title: str
    subtitle: str
    paused: bool | None  # None where nothing runs
    speed: float  # the knob's place, from 0 to 1
    read_out: tuple[str, str]


class Hint(NamedTuple):
    key: str
    label: str
    action: Action
    lit: bool = False
    tip: str = ""


class Notice(NamedTuple):
    title: str
    text: str = ""
    buttons: tuple[Button, ...] = ()
    colour: theme.Colour = theme.ACCENT


def draw_top_bar(pen: Pen, rect: FRect, bar: TopBar) -> None:
    pen.fill(rect, theme.CARD)
    y = rect.centery
    left = widgets.buttons(pen, (16, y), [Button("Levels", ("command", "levels"), tip="L")]) + 16
    right = rect.right if bar.paused is None else _draw_controls(pen, rect, bar)
    title = pen.text(bar.title, (left, y), 19, face="bold", width=right - left - 16)
    subtitle = pen.text(bar.subtitle, (title.right + 16, y + 1), 14, theme.MUTED, width=right - title.right - 32)
    pen.hot(title.union(subtitle).inflate(0, 16), ("command", "brief"), bar.subtitle)


def _draw_controls(pen: Pen, rect: FRect, bar: TopBar) -> float:
    """Returns where they start."""
    y, speed = rect.centery, FRect(rect.right - 284, rect.centery - 13, 146, 26)
    pen.text(bar.read_out[0], (rect.right - 16, y - 9), 12.5, anchor="midright", width=120)
    pen.text(bar.read_out[1], (rect.right - 16, y + 9), 12.5, theme.MUTED, "midright", width=120)
    widgets.track(pen, speed, bar.speed, ("speed",), "Speed: the keys − and +")
    keys = {"back": "The comma key", "step": "The full stop key", "reset": "R"}
    steps = [Button(name.title(), ("command", name), tip=key) for name, key in keys.items()]
    left = widgets.buttons(pen, (speed.x - 14, y), steps, leftwards=True) - 76
    pause = Button("Play" if bar.paused else "Pause", ("command", "pause"), True, "Space")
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


def draw_settings(pen: Pen, rect: FRect, sliders: Sequence[Slider], controls: Sequence[Button]) -> None:
    inside = widgets.card(pen, rect)
    hovered = widgets.sliders(pen, inside, sliders)
    foot = FRect(inside.x, inside.bottom - 40, inside.w, 40)
    if hovered:
        effect = "Changing it restarts the run." if hovered.restarts else "It takes effect at once."
        pen.paragraph(f"{hovered.meaning} {effect}", foot.move(0, 3), 12.5, theme.MUTED)
        return
    y = foot.centery + 4
    left = widgets.buttons(pen, (foot.right, y), controls, 26, 12.5, leftwards=True)
    if any(slider.restarts for slider in sliders):
        pen.icon("restart", (foot.x + 6, y), 12, theme.MUTED)
        pen.text("restarts the run", (foot.x + 17, y), 12.5, theme.MUTED, width=left - foot.x - 22)
    else:
        pen.text("These take effect at once." * bool(sliders), (foot.x, y), 12.5, theme.MUTED, width=left - foot.x - 6)


def draw_timeline(
    pen: Pen, rect: FRect, span: tuple[int, int], step: int, changes: Sequence[int], offer: Button | None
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
    widgets.track(pen, rail, share, ("seek",), "Drag to any earlier step. Blue marks are your changes.")
    count = f"{step:,}" if step < 1e10 else widgets.brief(step)
    pen.text(f"step {count}", (rect.right - 16, rect.centery), 12.5, theme.MUTED, "midright")


def notice_height(pen: Pen, notice: Notice, width: float) -> float:
    return 54 + 42 * bool(notice.buttons) + len(pen.lines(notice.text, width - 32, 13.5)) * 13.5 * LINE_SPACING


def draw_notice_card(pen: Pen, rect: FRect, notice: Notice, close: Action | None = None) -> None:
    inside = widgets.card(pen, rect)
    pen.text(notice.title, (inside.x, inside.y + 12), 15, notice.colour, face="bold", width=inside.w - 30)
    if close:
        widgets.button(pen, FRect(inside.right - 24, inside.y, 24, 24), Button("×", close, tip="Close"))
    pen.paragraph(
        notice.text, FRect(inside.x, inside.y + 29, inside.w, inside.h - 32 - 42 * bool(notice.buttons)), 13.5
    )
    widgets.buttons(pen, (inside.right, inside.bottom - 17), notice.buttons, 30, 13.5, leftwards=True)


def draw_notice(pen: Pen, room: FRect, notice: Notice, anchor: str = "center", close: Action | None = None) -> None:
    """Over other things, at the middle or bottom of `room`."""
    width = min(540, room.w - 24)
    rect = FRect(0, 0, width, min(room.h - 16, notice_height(pen, notice, width)))
    setattr(rect, anchor, getattr(room.inflate(0, -20), anchor))
    cover(pen, rect, notice.colour)
    draw_notice_card(pen, rect, notice, close)


def draw_banner(pen: Pen, rect: FRect, text: str, buttons: Sequence[Button]) -> None:
    cover(pen, rect, theme.ACCENT)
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
    pen.hot(rect, ("covered",))
    pen.box(rect.inflate(2, 2), edge, 12)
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
