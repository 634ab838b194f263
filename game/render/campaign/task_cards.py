"""The cards that say what a level asks, and how a try ended."""

import math
from typing import NamedTuple

from pygame import FRect, Vector2

from ...lab.campaign.measures import MOST_STARS, Verdict
from ...sim.challenge import Bound, Challenge
from ...sim.goal_measures import measure
from ..toolkit import notices, theme, widgets
from ..toolkit.actions import Command, NoAction
from ..toolkit.pen import LINE_SPACING, Pen
from ..toolkit.widgets import Button
from .scores import figure, limit

SIZE, INDENT, HEADING = 13, 50, 48


class Task(NamedTuple):
    text: str  # the brief, or a hint in its place
    is_hint: bool
    buttons: tuple[Button, ...]


def _rows(challenge: Challenge, task: Task) -> list[tuple[str, str, theme.Colour]]:
    goal = challenge.describe()
    mean = f", as the mean of {challenge.seeds} runs" if challenge.seeds > 1 and not challenge.walk else ""
    rows = [
        ("Hint" if task.is_hint else "", task.text, theme.LINE),
        ("Goal", f"{goal[0].upper()}{goal[1:]}{mean}.", theme.GOOD),
    ]
    if challenge.stars:
        first, second = (bound.describe() for bound in challenge.star_bounds)
        text = f"One for the goal, one for {first}, and one for {second}"
        is_partly_hidden = any(bound.is_hidden for bound in challenge.star_bounds)
        rows.append(("Stars", f"{text}. Win once to see the number." if is_partly_hidden else f"{text}.", theme.ACCENT))
    return rows


def task_height(pen: Pen, width: float, challenge: Challenge, task: Task) -> float:
    inside = width - 2 * widgets.PAD
    rows = _rows(challenge, task)
    lines = sum(len(pen.lines(text, inside - (INDENT if label else 0), SIZE)) for label, text, _ in rows)
    return HEADING + lines * SIZE * LINE_SPACING + 3 * len(rows)


def draw_task(pen: Pen, rect: FRect, challenge: Challenge, task: Task) -> None:
    inside = widgets.card(pen, rect, "Your task")
    widgets.buttons(pen, (inside.right, inside.y - 19), task.buttons, 24, 12.5, leftwards=True)
    rows, y = _rows(challenge, task), inside.y - 1
    for place, (label, text, colour) in enumerate(rows):
        x = inside.x + (INDENT if label else 0)
        later_rows = (len(rows) - 1 - place) * (SIZE * LINE_SPACING + 3)
        room = FRect(x, y, inside.right - x, inside.bottom + 4 - y - later_rows)
        pen.text(label, (inside.x, y + SIZE * LINE_SPACING / 2), SIZE, colour, face="bold")
        height = pen.paragraph(text, room, SIZE)
        if height < len(pen.lines(text, room.w, SIZE)) * SIZE * LINE_SPACING - 1:
            pen.hot(FRect(room.topleft, (room.w, height)), NoAction.TIP, text)
        y += height + 3


TOP, ROW, FOOT, RESULT_SIZE, MARGIN = 116, 25, 54, 13.5, 22
STAR_SECONDS, SPARK_SECONDS, SPARKS = 0.35, 0.7, 10
LAST_SECONDS = 2  # by when all has settled
TITLES = ("Not this time", "Goal reached", "Two stars", "Perfect")


class Result(NamedTuple):
    verdict: Verdict
    text: str  # why the try lost, a hint, or the lesson
    is_new_best: bool
    buttons: tuple[Button, ...]


def result_height(pen: Pen, width: float, challenge: Challenge, result: Result) -> float:
    lines = len(pen.lines(result.text, width - 2 * MARGIN, RESULT_SIZE))
    return TOP + ROW * len(_checks(challenge, result.verdict)) + 12 + lines * RESULT_SIZE * LINE_SPACING + FOOT


def draw_result(pen: Pen, rect: FRect, challenge: Challenge, result: Result, seconds: float) -> None:
    """Draw the result of a try, as it looks `seconds` after it appeared. Its stars land one by one."""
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
    pen.paragraph(result.text, FRect(inside.x, y, inside.w, rect.bottom - FOOT + 4 - y), RESULT_SIZE)
    widgets.buttons(pen, (inside.right, rect.bottom - 30), result.buttons, 32, 14, leftwards=True)


def draw_result_over(pen: Pen, area: FRect, challenge: Challenge, result: Result, seconds: float) -> None:
    """Draw the result on top of whatever is in `area`."""
    rect = FRect(area.topleft, (area.w, max(area.h, result_height(pen, area.w, challenge, result))))
    notices.cover(pen, rect)
    draw_result(pen, rect, challenge, result, seconds)


def _draw_landing(pen: Pen, centre: Vector2, seconds: float) -> None:
    """Draw a star that swells past its size and settles, throwing off sparks."""
    if seconds <= 0:
        return
    share = min(1, seconds / STAR_SECONDS)
    pen.icon("star", (centre.x, centre.y), round(26 * (share + 0.55 * math.sin(math.pi * share))) * 2 + 2, theme.ACCENT)
    if 0 < (flown := (seconds - STAR_SECONDS / 2) / SPARK_SECONDS) < 1:
        for spark in range(SPARKS):
            at = centre + Vector2(26 + 30 * math.sqrt(flown), 0).rotate(360 * spark / SPARKS + centre.x)
            pen.dot((at.x, at.y), 3.5 * (1 - flown), theme.ACCENT_LIT if spark % 2 else theme.GOOD)


def _checks(challenge: Challenge, verdict: Verdict) -> list[tuple[str, Bound | None, bool]]:
    """List each requirement: its name, its bound if it has one, and whether it is met."""
    checks: list[tuple[str, Bound | None, bool]] = []
    if challenge.prove or not challenge.bounds:
        checks.append(("Goal: prove the path" if challenge.prove else "Goal: beat the robot", None, verdict.won))
    for number, bound in enumerate(challenge.bounds + challenge.star_bounds):
        label = measure(bound.key).label
        label = f"Goal: {label.lower()}" if number < len(challenge.bounds) else label
        checks.append((label, bound, bound.is_met_by(verdict.measures[bound.key])))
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
    pen.text(label, (row.x + 24, row.centery), RESULT_SIZE, width=left - row.x - 28)
