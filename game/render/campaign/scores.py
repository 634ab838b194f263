"""Draws the cards of a scored level: the score, the graph of a try, the plot of all tries, the task and the result."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect, Vector2

from ...lab.campaign.measures import MOST_STARS, Verdict
from ...sim.challenge import Bound, Challenge
from ...sim.goal_measures import is_known_beforehand, measure
from ..toolkit import notices, theme, widgets
from ..toolkit.actions import Call, Command, NoAction
from ..toolkit.charts import Axes, Series
from ..toolkit.pen import LINE_SPACING, Pen, Point
from ..toolkit.widgets import Button

Measures = Mapping[str, float | None]


def draw_stars(pen: Pen, centre: Point, earned: int, size: float) -> None:
    for star in range(MOST_STARS):
        colour = theme.ACCENT if star < earned else theme.CONTROL_LIT
        pen.icon("star", (centre[0] + (star - 1) * size * 1.08, centre[1]), size, colour)


def draw_star_line(pen: Pen, axes: Axes, value: float) -> None:
    y = axes.horizontal(value, theme.mix(theme.CARD, theme.ACCENT, 0.7), 2)
    pen.icon("star", (axes.plot.right - 6, y), 12, theme.ACCENT)


def figure(value: float | None, bounds: list[Bound] | None = None) -> str:
    """Format a measure. It gets more digits if rounding would carry it over one of its bounds."""
    if value is None:
        return "–"
    if abs(value) >= 1e6 or 0 < abs(value) < 0.01:
        return widgets.amount(value)
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    while decimals < 5 and any(b.is_met_by(value) != b.is_met_by(round(value, decimals)) for b in bounds or ()):
        decimals += 1
    return widgets.signed(f"{round(value, decimals) + 0:,.10g}")


def describe_measures(measures: Measures) -> list[str]:
    return [f"{measure(key).label.lower()} {figure(value)}" for key, value in measures.items()]


def limit(bound: Bound) -> str:
    value = "?" if bound.is_hidden else widgets.signed(f"{bound.value:,.10g}")
    return f"{'≥' if bound.is_least else '≤'} {value}"


STRIP_HEIGHT = 74
NUMBER_WIDTH, LEAST_BAR, STARS_WIDTH, DOT_PITCH, GAP = 52, 112, 72, 19, 20


class Seeds(NamedTuple):
    title: str
    meet_goal: tuple[bool | None, ...]  # None until a seed has been measured
    shown: int
    show: Callable[[int], object]


class Score(NamedTuple):
    measured: Measures
    status: str
    share_done: float
    is_final: bool
    seeds: Seeds | None = None


def draw_score(pen: Pen, rect: FRect, challenge: Challenge, score: Score, best_stars: int) -> None:
    """Draw the strip above the board. If it is narrow, it leaves out the stars, and then the seeds."""
    inside = widgets.card(pen, rect)
    left, right = inside.x, inside.right
    seeds_width = max(DOT_PITCH * len(score.seeds.meet_goal), pen.measure(score.seeds.title, 12)) if score.seeds else 0
    for place, key in enumerate(challenge.measured[:3]):
        if place < 2 or right - left > LEAST_BAR + 150:
            left = _draw_measure(pen, FRect(left, inside.y, 0, inside.h), challenge, key, score.measured.get(key)) + GAP
    if right - left > LEAST_BAR + seeds_width + STARS_WIDTH + 2 * GAP:
        draw_stars(pen, (right - STARS_WIDTH / 2, inside.centery), best_stars, 22)
        pen.hot(FRect(right - STARS_WIDTH, inside.y, STARS_WIDTH, inside.h), NoAction.TIP, "Your best so far")
        right -= STARS_WIDTH + GAP
    if score.seeds and right - left > LEAST_BAR + seeds_width + GAP:
        right -= seeds_width
        _draw_seeds(pen, FRect(right, inside.y, seeds_width, inside.h), score.seeds)
        right -= GAP
    status = score.status
    for part in (", ", " of "):  # its ends are left off until it fits
        if pen.measure(status, 12) > right - left:
            status = status.partition(part)[0]
    pen.text(status, (left, inside.y + 11), 12, theme.MUTED, width=right - left)
    bar = FRect(left, inside.y + 33, right - left, 10)
    pen.box(bar, theme.CONTROL, 5)
    if score.share_done:
        pen.box(FRect(bar.topleft, (max(bar.h, bar.w * min(1, score.share_done)), bar.h)), theme.ACCENT, 5)


def _draw_measure(pen: Pen, place: FRect, challenge: Challenge, key: str, value: float | None) -> float:
    """Draw a measure beside its bounds, and return its right edge."""
    goals = [bound for bound in challenge.bounds if bound.key == key]
    stars = [bound for bound in challenge.star_bounds if bound.key == key]
    label = pen.text(measure(key).label, (place.x, place.y + 11), 12, theme.MUTED)
    meets_all = all(bound.is_met_by(value) for bound in goals + stars) and bool(goals + stars)
    number = figure(value, goals + stars)
    written = pen.text(number, (place.x, place.y + 38), 23, theme.GOOD if meets_all else theme.TEXT, face="bold")
    x = place.x + max(NUMBER_WIDTH, written.w + 8)
    right, rows = label.right, [*goals[:1], *stars]
    for row, bound in enumerate(rows):
        y = place.y + 38 + 15 * (row - (len(rows) - 1) / 2)
        colour = theme.GOOD if bound.is_met_by(value) else theme.MUTED
        if row < len(rows) - len(stars):
            end = pen.text(f"goal {limit(bound)}", (x, y), 12, colour).right
        else:
            pen.icon("star", (x + 6, y), 12, theme.ACCENT if bound.is_met_by(value) else theme.FAINT)
            end = pen.text(limit(bound), (x + 16, y), 12, colour).right
        right = max(right, end)
    return max(right, written.right)


def _draw_seeds(pen: Pen, place: FRect, seeds: Seeds) -> None:
    pen.text(seeds.title, (place.x, place.y + 11), 12, theme.MUTED)
    for number, meets_goal in enumerate(seeds.meet_goal):
        centre = place.x + 8 + DOT_PITCH * number, place.y + 38
        tip = "Each has other random numbers, and their mean counts. Green meets the goal. Click one to watch it."
        pen.hot(FRect(centre[0] - 9, centre[1] - 11, DOT_PITCH, 22), Call(seeds.show, number), tip)
        pen.dot(centre, 6, theme.FAINT if meets_goal is None else theme.GOOD if meets_goal else theme.BAD)
        if number == seeds.shown:
            pen.dot(centre, 9, theme.TEXT, ring=1.5)


Curve = Sequence[tuple[int, Measures]]  # what was measured at each trial or step


def graphed(challenge: Challenge) -> list[str]:
    """List the measures that change as a run goes on, with the goal's first."""
    keys = dict.fromkeys([*(bound.key for bound in challenge.bounds), *challenge.measured])
    return [key for key in keys if not is_known_beforehand(key)] or list(keys)


def draw_score_graph(
    pen: Pen, rect: FRect, challenge: Challenge, key: str, length: int, now: Curve, before: Curve
) -> None:
    unit = "trial" if challenge.trials and not challenge.walk else "step"
    title, aside = measure(key).label, "this try, and the last"
    if not before or pen.measure(title, 15, "bold") + pen.measure(aside, 12.5) > rect.w - 50:
        aside = f"by {unit}"
    inside = widgets.card(pen, rect, title, aside)
    lines = [_series(before, key, theme.FAINT), _series(now, key, theme.LINE)]
    goal = next((bound.value for bound in challenge.bounds if bound.key == key), None)
    star = next((bound.value for bound in challenge.star_bounds if bound.key == key and not bound.is_hidden), None)
    marks = [value for value in (goal, star) if value is not None]
    values = np.concatenate([marks, *(line.y[np.isfinite(line.y)] for line in lines)])
    reach = 3 * max(map(abs, marks), default=0) or np.inf  # a run that goes far astray leaves the graph
    low, high = max(values.min(initial=0), -reach), min(values.max(initial=0), reach)
    axes = Axes(pen, inside, (0, length), (low, high + 0.08 * (high - low)))
    for line in lines:
        axes.line(line)
    if star is not None:
        draw_star_line(pen, axes, star)
    if goal is not None:
        axes.level(goal, theme.GOOD, "goal", 4, below=star is None or star > goal, has_ground=True)


def _series(curve: Curve, key: str, colour: theme.Colour) -> Series:
    values = np.array([measured.get(key) for _, measured in curve], float)
    return Series(key, colour, np.array([at for at, _ in curve], float), values)


TRIES_HEIGHT, MOST_DOTS, RADIUS, LEAST_WHOLE_SPAN = 138, 30, 9, 5
FARTHEST = 4  # times a bound's size. A try beyond that stays at the edge, so that it does not squash the rest
COLOURS = (theme.CONTROL_LIT, (58, 140, 106), theme.GOOD, theme.ACCENT)  # by stars


class Dot(NamedTuple):
    number: int
    stars: int
    measures: Measures
    is_best: bool


def draw_tries(
    pen: Pen,
    card: FRect,
    challenge: Challenge,
    tries: list[Dot],
    now: Measures,
    restore: Callable[[int], object] | None,
) -> None:
    """Plot each try by the two measures that earn stars, or else from left to right. `now` is the try under way."""
    up, across = challenge.measured[0], challenge.measured[1] if challenge.stars else None
    caption = f"{measure(up).label.lower()}, by {measure(across).label.lower() if across else 'try'}"
    rect = widgets.card(pen, card, "Your tries", caption)
    dots = [dot for dot in tries[:-MOST_DOTS] if dot.is_best] + tries[-MOST_DOTS:]
    xs = [dot.measures.get(across) if across else dot.number for dot in dots]
    ys = [dot.measures.get(up) for dot in dots]
    bounds = challenge.bounds + challenge.star_bounds
    now_x, now_y = now.get(across or ""), now.get(up)
    planned_x = now_x if across and is_known_beforehand(across) else None  # one that moves would shake the axis
    x_range = _span([*xs, planned_x], [bound for bound in bounds if bound.key == across])
    axes = Axes(pen, rect, x_range, _span(ys, [bound for bound in bounds if bound.key == up]), least_span=0)
    starred = {bound.key: bound for bound in challenge.star_bounds if not bound.is_hidden}
    if across in starred and up in starred:
        _draw_corner(pen, axes, starred[across], starred[up])
    elif up in starred:
        draw_star_line(pen, axes, starred[up].value)
    for bound in challenge.bounds:
        if bound.key == up:
            axes.horizontal(bound.value, theme.GOOD, 4)
        elif bound.key == across:
            axes.vertical(bound.value, theme.GOOD, 4)

    if now_x is not None and x_range[0] <= now_x <= x_range[1]:
        if now_y is not None and axes.y_range[0] <= now_y <= axes.y_range[1]:
            pen.dot((float(axes.x(now_x)), float(axes.y(now_y))), RADIUS - 1, theme.ACCENT, ring=1.8)
        elif planned_x is not None:
            axes.vertical(now_x, theme.ACCENT, 2)

    places = []
    for x_value, y_value in zip(xs, ys, strict=True):
        x = float(axes.x(_worst(bounds, across, x_range) if x_value is None else x_value))
        y = float(axes.y(_worst(bounds, up, axes.y_range) if y_value is None else y_value))
        places.append(FRect(x - RADIUS, y - RADIUS, 2 * RADIUS, 2 * RADIUS).clamp(axes.plot.inflate(4, 8)))
    for number, dot in enumerate(dots):
        _draw_dot(pen, places[number], dot, places[number + 1 :], restore)


def _worst(bounds: list[Bound], key: str | None, span: tuple[float, float]) -> float:
    """Return the bad end of an axis, for a try that lacks its measure."""
    return span[0] if any(bound.key == key and bound.is_least for bound in bounds) else span[1]


def _span(values: Sequence[float | None], bounds: list[Bound]) -> tuple[float, float]:
    """Choose an axis's range, to hold the bounds and the tries with a margin."""
    marks = [bound.value for bound in bounds if not bound.is_hidden]
    known = [value for value in values if value is not None]
    size = max(map(abs, marks), default=0) or (max(map(abs, known), default=0) or 1) / FARTHEST
    if marks:
        known = [min(max(value, min(marks) - FARTHEST * size), max(marks) + FARTHEST * size) for value in known]
    low, high = min([*marks, *known], default=0), max([*marks, *known], default=1)
    margin = (high - low) * 0.18 or size * 0.5
    low, high = max(low - margin, 0) if low >= 0 else low - margin, high + margin
    are_whole = all(value == round(value) for value in [*marks, *known])
    if are_whole and high - low < LEAST_WHOLE_SPAN:  # so that no tick falls between two counts
        low = max(low - 2, 0) if low >= 0 else low - 2
        high = max(high, low + LEAST_WHOLE_SPAN)
    return low, high


def _draw_corner(pen: Pen, axes: Axes, across: Bound, up: Bound) -> None:
    """Shade the corner of the plot that earns three stars."""
    plot, x, y = axes.plot, float(axes.x(across.value)), float(axes.y(up.value))
    left, right = (x, plot.right) if across.is_least else (plot.x, x)
    top, bottom = (plot.y, y) if up.is_least else (y, plot.bottom)
    corner = FRect(left, top, right - left, bottom - top)
    pen.fill(corner, theme.mix(theme.CARD, theme.ACCENT, 0.16))
    centre = corner.right - 22 if across.is_least else corner.x + 22, top + 8 if up.is_least else bottom - 8
    draw_stars(pen, centre, 3, 11)


def _draw_dot(pen: Pen, place: FRect, dot: Dot, later: list[FRect], restore: Callable[[int], object] | None) -> None:
    """Draw one try. It shows its number unless the place of a `later` try covers it."""
    figures = ", ".join(describe_measures(dot.measures))
    tip = f"Try {dot.number}{', your best' if dot.is_best else ''}: {widgets.counted(dot.stars, 'star')}, {figures}."
    if restore:
        pen.hot(place, Call(restore, dot.number), f"{tip} Click to bring it back.")
    else:
        pen.hot(place, NoAction.TIP, tip)
    pen.dot(place.center, RADIUS + 1, theme.CARD)
    pen.dot(place.center, RADIUS, COLOURS[dot.stars])
    if not later:
        pen.dot(place.center, RADIUS + 2.5, theme.TEXT, ring=1.5)
    if place.collidelist(later) < 0 and dot.number < 100:
        pen.text(str(dot.number), place.center, 11, theme.INK if dot.stars > 1 else theme.TEXT, "center", "bold")


SIZE, INDENT, HEADING = 13, 50, 48


def _rows(challenge: Challenge, label: str, text: str) -> list[tuple[str, str, theme.Colour]]:
    """List the task's rows, each with a label and its colour. The first is `text`: the brief, or a hint."""
    goal = challenge.describe()
    mean = f", as the mean of {challenge.seeds} runs" if challenge.seeds > 1 and not challenge.walk else ""
    rows = [(label, text, theme.LINE), ("Goal", f"{goal[0].upper()}{goal[1:]}{mean}.", theme.GOOD)]
    if challenge.stars:
        first, second = (bound.describe() for bound in challenge.star_bounds)
        text = f"One for the goal, one for {first}, and one for {second}"
        is_partly_hidden = any(bound.is_hidden for bound in challenge.star_bounds)
        rows.append(("Stars", f"{text}. Win once to see the number." if is_partly_hidden else f"{text}.", theme.ACCENT))
    return rows


def task_height(pen: Pen, width: float, challenge: Challenge, first_label: str, first_text: str) -> float:
    inside, rows = width - 2 * widgets.PAD, _rows(challenge, first_label, first_text)
    lines = sum(len(pen.lines(text, inside - (INDENT if label else 0), SIZE)) for label, text, _ in rows)
    return HEADING + lines * SIZE * LINE_SPACING + 3 * len(rows)


def draw_task(
    pen: Pen, rect: FRect, challenge: Challenge, first_label: str, first_text: str, row: list[Button]
) -> None:
    inside = widgets.card(pen, rect, "Your task")
    widgets.buttons(pen, (inside.right, inside.y - 19), row, 24, 12.5, leftwards=True)
    rows, y = _rows(challenge, first_label, first_text), inside.y - 1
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
        pen.icon("star", centre, 52, theme.CONTROL)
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
    pen.icon("star", centre, round(26 * (share + 0.55 * math.sin(math.pi * share))) * 2 + 2, theme.ACCENT)
    if 0 < (flown := (seconds - STAR_SECONDS / 2) / SPARK_SECONDS) < 1:
        for spark in range(SPARKS):
            at = centre + Vector2(26 + 30 * math.sqrt(flown), 0).rotate(360 * spark / SPARKS + centre.x)
            pen.dot(at, 3.5 * (1 - flown), theme.ACCENT_LIT if spark % 2 else theme.GOOD)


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
