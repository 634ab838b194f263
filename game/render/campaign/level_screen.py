"""Draws what frames a scored level: its heading, its timeline, its messages, and what the character says."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame
from pygame import FRect, Vector2

from ...lab.campaign.measures import MOST_STARS
from ...lab.campaign.moments import Moment
from ...sim.challenge import Challenge
from ..toolkit import theme, widgets
from ..toolkit.actions import BRIEF, Call, Command, Slide
from ..toolkit.pen import LINE_SPACING, Pen, Point
from ..toolkit.widgets import Button
from .scores import Score, draw_progress

HEADING_HEIGHT, TIMELINE_HEIGHT, BUTTONS_HEIGHT = 70, 56, 104


def draw_heading(pen: Pen, rect: FRect, title: str, challenge: Challenge, score: Score, has_sound: bool) -> None:
    inside = widgets.card(pen, rect)
    inside.x = widgets.buttons(pen, inside.midleft, [Button("‹ Map", Command.LEVELS, tip="L")], 34) + 16
    sound = Button("   ", Command.MUTE, tip="Sound on or off: Q", icon="sound" if has_sound else "muted")
    row = [sound, Button("?", Command.HELP, tip="All the keys: F1")]
    right = widgets.buttons(pen, (rect.right - 14, rect.centery), row, 32, leftwards=True) - 18
    bar = FRect(right - min(230, rect.w * 0.22), rect.y, min(230, rect.w * 0.22), rect.h)
    draw_progress(pen, bar, challenge, score)
    width = bar.x - 20 - inside.x
    is_long = len(pen.lines(challenge.sentence, width, 15)) > 1
    pen.text(title, (inside.x, rect.y + (16 if is_long else 22)), 15 if is_long else 19, face="bold", width=width)
    words = FRect(inside.x, rect.y + (27 if is_long else 36), width, 38 if is_long else 22)
    size = 15 if not is_long else 13 if len(pen.lines(challenge.sentence, width, 13)) <= 2 else 11
    pen.paragraph(challenge.sentence, words, size, theme.TEXT)
    pen.hot(words, BRIEF, "The whole story: B")


def draw_buttons(pen: Pen, rect: FRect, row: Sequence[Button], main: Button) -> None:
    inside = widgets.card(pen, rect)
    x, spare = inside.x, (inside.w - widgets.row_width(pen, row, 28, 12.5)) / len(row)
    for button in row:
        width = widgets.row_width(pen, [button], 28, 12.5) + spare
        widgets.button(pen, FRect(x, inside.y + 2, width, 28), button, 12.5)
        x += width + 28 * widgets.BUTTON_GAP
    widgets.button(pen, FRect(inside.x, inside.bottom - 46, inside.w, 44), main, 19)


def note_height(pen: Pen, width: float, text: str) -> float:
    return 50 + len(pen.lines(text, width - 2 * widgets.PAD, 13.5)) * 13.5 * LINE_SPACING


def draw_note(pen: Pen, rect: FRect, title: str, text: str) -> None:
    pen.paragraph(text, widgets.card(pen, rect, title), 13.5, theme.MUTED if title != "Hint" else theme.TEXT)


# The timeline.

STRETCH = 2.5  # a run is shown slowly at first, so its first steps get more of the timeline
MARK_ICON = 20


def share_of(step: int, total: int, stretch: float = STRETCH) -> float:
    return float(min(1, step / max(1, total)) ** (1 / stretch))


class Timeline(NamedTuple):
    step: int
    total: int
    status: str
    is_playing: bool
    moments: Sequence[Moment]
    slide: Slide
    replay: Callable[[Moment], object]
    stretch: float = STRETCH


def draw_timeline(pen: Pen, rect: FRect, timeline: Timeline) -> None:
    inside, icon = widgets.card(pen, rect), "pause" if timeline.is_playing else "play"
    controls = [
        Button("   ", Command.PAUSE, tip="Play or pause: Space", icon=icon),
        Button("‹", Command.BACK, tip="One step back: the comma key"),
        Button("›", Command.STEP, tip="One step on: the full stop key"),
    ]
    left = widgets.buttons(pen, inside.midleft, controls, 32) + 8
    right = widgets.buttons(pen, inside.midright, [Button("Skip ›", Command.JUMP, tip="J")], 32, leftwards=True) - 8
    rail, y = FRect(left, rect.bottom - 27, right - left, 22), rect.y + 18
    widgets.track(pen, rail, share_of(timeline.step, timeline.total, timeline.stretch), timeline.slide, stops=41)
    end = pen.text(timeline.status, (rail.right - widgets.KNOB, y), 12, theme.MUTED, "midright").x - 6
    marks = [rail.x + widgets.KNOB + (rail.w - 16) * share_of(each.step, timeline.total) for each in timeline.moments]
    for number, moment in enumerate(timeline.moments):
        pen.fill(FRect(marks[number] - 1, rail.centery - 6, 2, 12), theme.TEXT)
        left = min(max(left, marks[number] - MARK_ICON / 2), end - (len(marks) - number) * MARK_ICON)
        limit = min([end - (len(marks) - number - 1) * MARK_ICON, *(mark + 40 for mark in marks[number + 1 :])])
        width = MARK_ICON + pen.measure(moment.label, 12) + 10
        box = FRect(left, y - 11, width if left + width <= limit else MARK_ICON, 22)
        is_hovered = pen.hot(
            box, Call(timeline.replay, moment), f"Step {moment.step:,}: {moment.label}. Click to replay."
        )
        pen.icon(moment.icon, (box.x + MARK_ICON / 2, y), MARK_ICON - 2, theme.ACCENT)
        if box.w > MARK_ICON:
            pen.text(moment.label, (box.x + MARK_ICON + 3, y), 12, theme.TEXT if is_hovered else theme.MUTED)
        left = box.right


PAPER, BUBBLE_WIDTH = (251, 246, 234), 320


def draw_remark(pen: Pen, room: FRect, speaker: Point, clearance: float, remark: str, detail: str) -> None:
    """Draw a speech bubble `clearance` above the speaker, or below it if there is no room."""
    lines = pen.lines(detail, BUBBLE_WIDTH, 14)
    width = max(pen.measure(remark, 17, "bold"), *(pen.measure(line, 14) for line in lines)) + 36
    rect = FRect(0, 0, width, 44 + 20 * len(lines)).move_to(midbottom=(speaker[0], speaker[1] - clearance - 16))
    is_above = rect.y >= room.y
    if not is_above:
        rect.y = speaker[1] + clearance + 16
    rect.clamp_ip(room)
    x, y = min(max(speaker[0], rect.x + 28), rect.right - 28), rect.bottom - 1 if is_above else rect.y + 1
    tail = (x - 12, y), (x + 12, y), (x + max(-24, min(24, speaker[0] - x)), y + (17 if is_above else -17))
    pygame.draw.polygon(pen.surface, PAPER, [Vector2(corner) * pen.scale for corner in tail])
    pen.written = [written for written in pen.written if not written.rect.colliderect(rect)]
    pen.box(rect, PAPER, 16)
    pen.text(remark, (rect.centerx, rect.y + 22), 17, theme.INK, "center", "bold")
    for number, line in enumerate(lines):
        pen.text(line, (rect.centerx, rect.y + 45 + 20 * number), 14, theme.CONTROL, "center")


# The card in the middle.

MESSAGE_WIDTH, MARGIN, STARS_HEIGHT, ANSWER_HEIGHT = 540, 28, 78, 50
STAR_SECONDS, SPARK_SECONDS, SPARKS = 0.35, 0.7, 10
LAST_SECONDS = 2  # by when all has settled


class Message(NamedTuple):
    """A level's brief, a question, a try's result or a chapter's ending."""

    title: str
    text: str
    buttons: tuple[Button, ...]
    stars: int | None = None
    answers: tuple[Button, ...] = ()


def _text_size(text: str) -> float:
    return 15 if len(text) < 600 else 13


def message_height(pen: Pen, width: float, message: Message) -> float:
    size = _text_size(message.text)
    text = len(pen.lines(message.text, width - 2 * MARGIN, size)) * size * LINE_SPACING
    rest = STARS_HEIGHT * (message.stars is not None) + ANSWER_HEIGHT * len(message.answers)
    return 84 + text + rest + (54 if message.buttons else 0)


def draw_message(pen: Pen, rect: FRect, message: Message, seconds: float) -> None:
    """Draw a message as it looks `seconds` after it appeared. Its stars land one by one."""
    widgets.card(pen, rect)
    pen.outline(rect, theme.ACCENT if message.stars else theme.FAINT, 10, 2)
    room = rect.inflate(-2 * MARGIN, -32)
    if message.stars is not None:
        top = widgets.cut_top(room, STARS_HEIGHT).y
        for star in range(MOST_STARS):
            centre = Vector2(rect.centerx + (star - 1) * 64, top + (34 if star == 1 else 42))
            pen.icon("star", centre, 52, theme.CONTROL)
            if star < message.stars:
                _draw_landing(pen, centre, seconds - STAR_SECONDS * (star + 0.3))
    pen.text(message.title, widgets.cut_top(room, 44).move(0, -3).center, 22, theme.TEXT, "center", "bold", room.w - 30)
    foot = widgets.cut_bottom(room, 54 if message.buttons else ANSWER_HEIGHT * len(message.answers))
    pen.paragraph(message.text, room, _text_size(message.text))
    for number, answer in enumerate(message.answers):
        box = FRect(foot.x, foot.y + number * ANSWER_HEIGHT + 4, foot.w, ANSWER_HEIGHT - 6)
        widgets.button(pen, box, answer._replace(label=""))
        widgets.line_or_two(pen, box.inflate(-28, 0), answer.label, 14.5)
    left = rect.centerx - widgets.row_width(pen, message.buttons, 38, 15) / 2
    widgets.buttons(pen, (left, foot.centery + 5), message.buttons, 38, 15)
    widgets.button(pen, FRect(rect.right - 38, rect.y + 12, 26, 26), Button("×", Command.CLOSE, tip="Esc"))


def _draw_landing(pen: Pen, centre: Vector2, seconds: float) -> None:
    """Draw a star that swells past its size and settles, throwing off sparks."""
    if seconds <= 0:
        return
    share = min(1, seconds / STAR_SECONDS)
    pen.icon("star", centre, round(26 * (share + 0.55 * math.sin(math.pi * share))) * 2 + 2, theme.ACCENT)
    if 0 < (flown := (seconds - STAR_SECONDS / 2) / SPARK_SECONDS) < 1:
        for spark in range(SPARKS):
            at = centre + Vector2(26 + 30 * math.sqrt(flown), 0).rotate(360 * spark / SPARKS + centre.x)
            pen.dot(at, 3.5 * (1 - flown), theme.ACCENT_LIT if spark % 2 else theme.GOOD)
