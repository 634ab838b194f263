"""Draws how a try is scored: its progress to the goal, its stars, its graph, and the list of all tries."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pygame import FRect

from ...lab.campaign.measures import MOST_STARS
from ...sim.challenge import Bound, Challenge
from ...sim.goal_measures import is_known_beforehand, measure
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, NoAction
from ..toolkit.charts import Axes, Series
from ..toolkit.pen import Pen, Point

Measures = Mapping[str, float | None]


def draw_stars(pen: Pen, centre: Point, earned: int, size: float) -> None:
    for star in range(MOST_STARS):
        colour = theme.ACCENT if star < earned else theme.CONTROL_LIT
        pen.icon("star", (centre[0] + (star - 1) * size * 1.08, centre[1]), size, colour)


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


class Seeds(NamedTuple):
    title: str
    meet_goal: tuple[bool | None, ...]  # None until a seed has been measured
    shown: int
    show: Callable[[int], object]


class Score(NamedTuple):
    measured: Measures  # a measure is left out until it is known
    status: str
    share_done: float
    seeds: Seeds | None = None
    has_won: bool | None = None  # None until the try has been judged


def _limit(bound: Bound) -> str:
    return widgets.signed(f"{bound.value:,.10g}")


def draw_progress(pen: Pen, rect: FRect, challenge: Challenge, score: Score) -> None:
    """Draw a bar for the goal's first bound. A goal with no bounds gets a bar for the time."""
    words, share, colour = score.status, score.share_done, theme.ACCENT
    if challenge.bounds:
        bound = challenge.bounds[0]
        value, label = score.measured.get(bound.key), measure(bound.key).label
        colour, number = theme.GOOD if score.has_won else theme.ACCENT, figure(value, [bound])
        if value is None:
            share = 0
        elif bound.value > 0:
            share = value / bound.value
        elif bound.is_met_by(value):  # a bound of 0 or less can be met before anything has happened
            share = 1 if score.has_won else score.share_done
        else:  # the bar cannot start at 0, so it fills as the value closes in on the bound
            scale = abs(bound.value) or 1
            share = scale / (scale + abs(value - bound.value))
        words = f"{label}: {number}, {'goal' if bound.is_least else 'limit'} {_limit(bound)}"
        if value is None:
            words = f"{label}: at {'least' if bound.is_least else 'most'} {_limit(bound)}"
    bar = FRect(rect.x, rect.centery - 16, rect.w, 13)
    pen.box(bar, theme.CONTROL, 7)
    if share > 0:
        pen.box(FRect(bar.topleft, (max(bar.h, bar.w * min(1, share)), bar.h)), colour, 7)
    widgets.line_or_two(pen, FRect(rect.x, bar.bottom + 3, rect.w, 30), words, 13, theme.MUTED)


ROW, STAR_TEXT = 18, 12.5


def _star_rows(challenge: Challenge, score: Score) -> list[tuple[str, str, bool | None]]:
    """List what each star asks for, the try's value so far, and whether that is enough."""
    rows = [("Reach the goal" if challenge.stars else "Reach the goal, for all three", "", score.has_won)]
    for bound in (*challenge.bounds[1:], *challenge.star_bounds):
        value, is_known = score.measured.get(bound.key), bound.key in score.measured
        text = f"{measure(bound.key).label}: at {'least' if bound.is_least else 'most'} {_limit(bound)}"
        if len(rows) < len(challenge.bounds):
            text = f"and {text[0].lower()}{text[1:]}"
        if is_known and value is None and bound.key == "greedy_value":
            text += ". There is no value while a route never ends"
        is_met = bound.is_met_by(value) if is_known else None
        rows.append((text, figure(value, [bound]) if is_known else "", is_met))
    return rows


def stars_height(pen: Pen, width: float, challenge: Challenge, score: Score) -> float:
    lines = [len(pen.lines(text, width - 120, STAR_TEXT)) for text, _, _ in _star_rows(challenge, score)]
    return 18 + ROW * sum(lines) + 5 * len(lines) + (28 if score.seeds else 0)


def draw_star_limits(pen: Pen, rect: FRect, challenge: Challenge, score: Score) -> None:
    """Draw what each star asks for. A tick or a cross says whether the try has it, once it has been judged."""
    inside = widgets.card(pen, rect)
    for text, value, is_met in _star_rows(challenge, score):
        y = inside.y + ROW / 2 + 2
        if not text.startswith("and "):
            pen.icon("star", (inside.x + 8, y), 17, theme.ACCENT if is_met and score.has_won else theme.FAINT)
        _draw_check(pen, (inside.right - 7, y), None if score.has_won is None else is_met)
        pen.text(value, (inside.right - 20, y), STAR_TEXT, anchor="midright", face="bold")
        height = pen.paragraph(text, FRect(inside.x + 22, inside.y + 2, rect.w - 120, 4 * ROW), STAR_TEXT)
        widgets.cut_top(inside, height + 5)
    if seeds := score.seeds:
        y, left = inside.y + 15, inside.right + 3 - 20 * len(seeds.meet_goal)
        pen.text(seeds.title, (inside.x, y), STAR_TEXT, theme.MUTED, width=left - inside.x)
        for number, meets_goal in enumerate(seeds.meet_goal):
            box = FRect(left + 20 * number, y - 10, 20, 20)
            pen.hot(box, Call(seeds.show, number), "Each has other luck, and their mean counts. Click one to watch it.")
            _draw_check(pen, box.center, None if score.has_won is None else meets_goal)
            if number == seeds.shown:
                pen.fill(FRect(box.x + 3, box.bottom, 14, 2), theme.TEXT)


def _draw_check(pen: Pen, centre: Point, is_met: bool | None) -> None:
    if is_met is None:
        pen.dot(centre, 7, theme.FAINT, ring=1.5)
    else:
        pen.icon("tick" if is_met else "cross", centre, 15, theme.GOOD if is_met else theme.BAD)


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
    star = next((bound.value for bound in challenge.star_bounds if bound.key == key), None)
    marks = [value for value in (goal, star) if value is not None]
    values = np.concatenate([marks, *(line.y[np.isfinite(line.y)] for line in lines)])
    reach = 3 * max(map(abs, marks), default=0) or np.inf  # a run that goes far astray leaves the graph
    low, high = max(values.min(initial=0), -reach), min(values.max(initial=0), reach)
    axes = Axes(pen, inside, (0, length), (low, high + 0.08 * (high - low)))
    for line in lines:
        axes.line(line)
    if star is not None:
        y = axes.horizontal(star, theme.mix(theme.CARD, theme.ACCENT, 0.7), 2)
        pen.icon("star", (axes.plot.right - 6, y), 12, theme.ACCENT)
    if goal is not None:
        axes.level(goal, theme.GOOD, "goal", 4, below=star is None or star > goal, has_ground=True)


def _series(curve: Curve, key: str, colour: theme.Colour) -> Series:
    values = np.array([measured.get(key) for _, measured in curve], float)
    return Series(key, colour, np.array([at for at, _ in curve], float), values)


TRIES_HEIGHT, TRY_WIDTH = 84, 46


def draw_tries(
    pen: Pen, rect: FRect, tries: Sequence[tuple[int, Measures]], best: int, restore: Callable[[int], object] | None
) -> None:
    """Draw the latest tries and the best, each with its stars. They count from 1, and a click calls `restore`."""
    inside = widgets.card(pen, rect, "Your tries")
    numbers = list(range(1, len(tries) + 1))[-int((inside.w + 4) // TRY_WIDTH) :]
    for place, number in enumerate([min(best, numbers[0]), *numbers[1:]]):
        box, (stars, measures) = FRect(inside.x + place * TRY_WIDTH, inside.y - 2, TRY_WIDTH - 4, 36), tries[number - 1]
        tip = f"Try {number}{', your best' if number == best else ''}: {', '.join(describe_measures(measures))}."
        action = Call(restore, number) if restore else NoAction.TIP
        is_hovered = pen.hot(box, action, f"{tip} Click to bring it back." if restore else tip)
        pen.box(box, theme.CONTROL if is_hovered else theme.WELL, 7)
        pen.text(str(number), (box.centerx, box.y + 11), 12, theme.ACCENT if number == best else theme.TEXT, "center")
        draw_stars(pen, (box.centerx, box.bottom - 10), stars, 11)
