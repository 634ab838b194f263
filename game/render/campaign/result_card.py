"""The end of a try: its stars land one by one, beside its measures and its place among the other tries."""

import math
from typing import NamedTuple

from pygame import FRect, Vector2

from ...lab.campaign.verdict import MOST_STARS, Verdict
from ...sim.challenge import Challenge
from ...sim.goal_measures import measure
from ..toolkit import notices, theme, widgets
from ..toolkit.actions import Command
from ..toolkit.pen import LINE_SPACING, Pen
from ..toolkit.widgets import Button
from .figures import figure, limit
from .tries_plot import Tries, axes_caption, draw_tries

WIDTH, TOP, ROW, FOOT, SIZE = 660, 212, 25, 58, 13.5
STAR_SECONDS, SPARK_SECONDS, SPARKS = 0.35, 0.7, 10
TITLES = ("Not this time", "Goal reached", "Well done", "Perfect")


class Result(NamedTuple):
    verdict: Verdict
    text: str  # the lesson, or why it lost; and a hint
    is_new_best: bool
    buttons: tuple[Button, ...]


def draw_result(pen: Pen, room: FRect, challenge: Challenge, result: Result, tries: Tries, seconds: float) -> None:
    """`seconds` is how long it has been showing."""
    verdict, width = result.verdict, min(WIDTH, room.w - 16)
    text_height = len(pen.lines(result.text, width - 48, SIZE)) * SIZE * LINE_SPACING
    card = FRect(0, 0, width, min(room.h - 8, TOP + 12 + text_height + FOOT))
    card.center = room.center
    notices.cover(pen, card, theme.ACCENT if verdict.won else theme.CONTROL_LIT)
    inside = card.inflate(-48, -24)
    score = FRect(inside.topleft, (inside.w * 0.5 - 16, TOP))
    for star in range(MOST_STARS):
        centre = Vector2(score.centerx + (star - 1) * 58, score.y + (36 if star == 1 else 43))
        pen.icon("star", (centre.x, centre.y), 50, theme.CONTROL)
        if star < verdict.stars:
            _draw_landing(pen, centre, seconds - STAR_SECONDS * (star + 0.3))
    title = f"{TITLES[verdict.stars]}{': a new best' if result.is_new_best else ''}"
    pen.text(title, (score.centerx, score.y + 94), 19, theme.ACCENT if verdict.won else theme.BAD, "center", "bold")
    _draw_checks(pen, FRect(score.x, score.y + 118, score.w, 3 * ROW), challenge, verdict)

    plot = FRect(inside.centerx + 8, inside.y + 28, inside.w / 2 - 8, TOP - 44)
    caption = axes_caption(challenge)
    pen.text(caption[0].upper() + caption[1:], (plot.x, inside.y + 12), 12, theme.MUTED, width=plot.w - 24)
    draw_tries(pen, plot, challenge, tries)
    widgets.button(pen, FRect(card.right - 36, card.y + 10, 26, 26), Button("×", Command.CLOSE, tip="Esc"))
    pen.paragraph(result.text, FRect(inside.x, inside.y + TOP - 4, inside.w, card.h - TOP - FOOT - 6), SIZE)
    widgets.buttons(pen, (inside.right, inside.bottom - 19), result.buttons, 32, 14, leftwards=True)


def _draw_landing(pen: Pen, centre: Vector2, seconds: float) -> None:
    """A star swells past its size and settles, throwing off sparks."""
    if seconds <= 0:
        return
    share = min(1, seconds / STAR_SECONDS)
    pen.icon("star", (centre.x, centre.y), round(25 * (share + 0.55 * math.sin(math.pi * share))) * 2 + 2, theme.ACCENT)
    if 0 < (flown := (seconds - STAR_SECONDS / 2) / SPARK_SECONDS) < 1:
        for spark in range(SPARKS):
            at = centre + Vector2(26 + 30 * math.sqrt(flown), 0).rotate(360 * spark / SPARKS + centre.x)
            pen.dot((at.x, at.y), 3.5 * (1 - flown), theme.ACCENT_LIT if spark % 2 else theme.GOOD)


def _draw_checks(pen: Pen, rect: FRect, challenge: Challenge, verdict: Verdict) -> None:
    """A row for each star: what it asked, and what this try had."""
    goal = challenge.bounds[0] if len(challenge.bounds) == 1 and not challenge.prove else None
    rows = [("Goal", goal, verdict.won)]
    for bound in challenge.star_bounds:
        rows.append((measure(bound.key).label, bound, bound.is_met_by(verdict.measures[bound.key])))
    for row, (label, asked, is_met) in enumerate(rows):
        y = rect.y + (row + 0.5) * ROW
        if is_met:
            pen.icon("tick", (rect.x + 8, y), 15, theme.GOOD if verdict.won else theme.FAINT)
        else:
            pen.dot((rect.x + 8, y), 7.5, theme.FAINT, ring=1.5)
        left = rect.right
        if asked:
            left = pen.text(limit(asked), (rect.right, y), 12, theme.MUTED, "midright").x
            value = figure(verdict.measures[asked.key], [asked])
            left = pen.text(value, (min(left, rect.right - 50) - 10, y), 14, anchor="midright", face="bold").x
        pen.text(label, (rect.x + 23, y), 13, width=left - rect.x - 27)
