"""The end of a try: its stars land one by one, above what each of them asked."""

import math
from typing import NamedTuple

from pygame import FRect, Vector2

from ...lab.campaign.measures import MOST_STARS, Verdict
from ...sim.challenge import Bound, Challenge
from ...sim.goal_measures import measure
from ..toolkit import theme, widgets
from ..toolkit.actions import Command
from ..toolkit.pen import LINE_SPACING, Pen
from ..toolkit.widgets import Button
from .scores import figure, limit

TOP, ROW, FOOT, SIZE, MARGIN = 116, 25, 54, 13.5, 22
STAR_SECONDS, SPARK_SECONDS, SPARKS = 0.35, 0.7, 10
LAST_SECONDS = 2  # by when all has settled
TITLES = ("Not this time", "Goal reached", "Two stars", "Perfect")


class Result(NamedTuple):
    verdict: Verdict
    text: str  # why it lost, a hint, or the lesson
    is_new_best: bool
    buttons: tuple[Button, ...]


def result_height(pen: Pen, width: float, challenge: Challenge, result: Result) -> float:
    lines = len(pen.lines(result.text, width - 2 * MARGIN, SIZE))
    return TOP + ROW * len(_checks(challenge, result.verdict)) + 12 + lines * SIZE * LINE_SPACING + FOOT


def draw_result(pen: Pen, rect: FRect, challenge: Challenge, result: Result, seconds: float) -> None:
    """`seconds` is how long it has been showing."""
    verdict, inside = result.verdict, rect.inflate(-2 * MARGIN, 0)
    widgets.card(pen, rect)
    pen.outline(rect, theme.ACCENT if verdict.won else theme.CONTROL_LIT, 10, 1.5)
    widgets.button(pen, FRect(rect.right - 38, rect.y + 12, 26, 26), Button("×", Command.CLOSE, tip="Esc"))
    spare = max(0, rect.h - result_height(pen, rect.w, challenge, result))
    top = rect.y + spare * 0.3
    for star in range(MOST_STARS):
        centre = Vector2(rect.centerx + (star - 1) * 60, top + (42 if star == 1 else 49))
        pen.icon("star", (centre.x, centre.y), 52, theme.CONTROL)
        if star < verdict.stars:
            _draw_landing(pen, centre, seconds - STAR_SECONDS * (star + 0.3))
    title = f"{TITLES[verdict.stars]}{': a new best' if result.is_new_best else ''}"
    pen.text(title, (rect.centerx, top + 96), 19, theme.ACCENT if verdict.won else theme.BAD, "center", "bold")
    y = top + TOP + spare * 0.1
    for label, asked, is_met in _checks(challenge, verdict):
        _draw_check(pen, FRect(inside.x, y, inside.w, ROW), label, asked, is_met, verdict)
        y += ROW
    y += 8 + spare * 0.1
    pen.paragraph(result.text, FRect(inside.x, y, inside.w, rect.bottom - FOOT + 4 - y), SIZE)
    widgets.buttons(pen, (inside.right, rect.bottom - 30), result.buttons, 32, 14, leftwards=True)


def _draw_landing(pen: Pen, centre: Vector2, seconds: float) -> None:
    """A star swells past its size and settles, throwing off sparks."""
    if seconds <= 0:
        return
    share = min(1, seconds / STAR_SECONDS)
    pen.icon("star", (centre.x, centre.y), round(26 * (share + 0.55 * math.sin(math.pi * share))) * 2 + 2, theme.ACCENT)
    if 0 < (flown := (seconds - STAR_SECONDS / 2) / SPARK_SECONDS) < 1:
        for spark in range(SPARKS):
            at = centre + Vector2(26 + 30 * math.sqrt(flown), 0).rotate(360 * spark / SPARKS + centre.x)
            pen.dot((at.x, at.y), 3.5 * (1 - flown), theme.ACCENT_LIT if spark % 2 else theme.GOOD)


def _checks(challenge: Challenge, verdict: Verdict) -> list[tuple[str, Bound | None, bool]]:
    """All that was asked: its name, its bound if it has one, and whether it is met."""
    checks: list[tuple[str, Bound | None, bool]] = []
    if challenge.prove or not challenge.bounds:
        checks.append(("Goal: prove the path" if challenge.prove else "Goal: beat the robot", None, verdict.won))
    for bound in challenge.bounds:
        checks.append(
            (f"Goal: {measure(bound.key).label.lower()}", bound, bound.is_met_by(verdict.measures[bound.key]))
        )
    for bound in challenge.star_bounds:
        checks.append((measure(bound.key).label, bound, bound.is_met_by(verdict.measures[bound.key])))
    return checks


def _draw_check(pen: Pen, row: FRect, label: str, asked: Bound | None, is_met: bool, verdict: Verdict) -> None:
    if is_met:
        pen.icon("tick", (row.x + 8, row.centery), 15, theme.GOOD if verdict.won else theme.FAINT)
    else:
        pen.dot((row.x + 8, row.centery), 7.5, theme.FAINT, ring=1.5)
    left = row.right
    if asked:
        left = pen.text(limit(asked), row.midright, 12.5, theme.MUTED, "midright").x
        value = figure(verdict.measures[asked.key], [asked])
        left = pen.text(value, (min(left, row.right - 60) - 12, row.centery), 15, anchor="midright", face="bold").x
    pen.text(label, (row.x + 24, row.centery), SIZE, width=left - row.x - 28)
