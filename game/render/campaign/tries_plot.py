"""Every try as a dot, on the two measures that earn stars."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from pygame import FRect

from ...sim.challenge import Bound, Challenge
from ...sim.goal_measures import is_known_beforehand, measure
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, NoAction
from ..toolkit.charts import Axes
from ..toolkit.pen import Pen
from .figures import draw_star_line, draw_stars, figure

LEAST_HEIGHT, MOST_DOTS, RADIUS, LEAST_WHOLE_SPAN = 138, 30, 9, 5
FARTHEST = 4  # times a bound's size. A try beyond that stays at the edge, so that it does not squash the rest
COLOURS = (theme.CONTROL_LIT, (58, 140, 106), theme.GOOD, theme.ACCENT)  # by stars


class Dot(NamedTuple):
    number: int
    stars: int
    measures: Mapping[str, float | None]
    is_best: bool


class Tries(NamedTuple):
    dots: tuple[Dot, ...]
    restore: Callable[[int], object] | None  # is told the number of a try that is clicked
    now: Mapping[str, float | None] | None = None  # the try that is being set up or watched


def draw_tries_card(pen: Pen, rect: FRect, challenge: Challenge, tries: Tries) -> None:
    up, across = _keys(challenge)
    caption = f"{measure(up).label.lower()}, by {measure(across).label.lower() if across else 'try'}"
    _draw_plot(pen, widgets.card(pen, rect, "Your tries", caption), challenge, tries)


def _keys(challenge: Challenge) -> tuple[str, str | None]:
    """With no stars to earn, tries go from left to right."""
    return challenge.measured[0], challenge.measured[1] if challenge.stars else None


def _draw_plot(pen: Pen, rect: FRect, challenge: Challenge, tries: Tries) -> None:
    up, across = _keys(challenge)
    latest = tries.dots[-MOST_DOTS:]
    dots = [*(dot for dot in tries.dots[:-MOST_DOTS] if dot.is_best), *latest]
    xs = [dot.measures.get(across) if across else dot.number for dot in dots]
    ys = [dot.measures.get(up) for dot in dots]
    bounds, now = challenge.bounds + challenge.star_bounds, tries.now or {}
    now_x, now_y = now.get(across or ""), now.get(up)
    planned_x = now_x if across and is_known_beforehand(across) else None  # one that moves would shake the axis
    x_range = _span([*xs, planned_x], [bound for bound in bounds if bound.key == across])
    axes = Axes(pen, rect, x_range, _span(ys, [bound for bound in bounds if bound.key == up]), least_span=0)
    plot = axes.plot
    starred = {bound.key: bound for bound in challenge.star_bounds if not bound.is_hidden}
    if across in starred and up in starred:
        _draw_corner(pen, axes, starred[across], starred[up])
    elif up in starred:
        draw_star_line(pen, axes, starred[up].value)
    for bound in challenge.bounds:
        if bound.key == up:
            y = float(axes.y(bound.value))
            pen.rule((plot.x, y), (plot.right, y), theme.GOOD, 4)
        elif bound.key == across:
            x = float(axes.x(bound.value))
            pen.rule((x, plot.y), (x, plot.bottom), theme.GOOD, 4)

    if now_x is not None and x_range[0] <= now_x <= x_range[1]:
        x = float(axes.x(now_x))
        if now_y is not None and axes.y_range[0] <= now_y <= axes.y_range[1]:
            pen.dot((x, float(axes.y(now_y))), RADIUS - 1, theme.ACCENT, ring=1.8)
        elif planned_x is not None:
            pen.rule((x, plot.y), (x, plot.bottom), theme.ACCENT, 2)

    covered: list[FRect] = []
    placed = []
    for dot, x_value, y_value in reversed(list(zip(dots, xs, ys, strict=True))):  # the latest is on top
        place = FRect(0, 0, 2 * RADIUS, 2 * RADIUS)
        place.centerx = float(axes.x(_worst(bounds, across, x_range) if x_value is None else x_value))
        place.centery = float(axes.y(_worst(bounds, up, axes.y_range) if y_value is None else y_value))
        place.clamp_ip(plot.inflate(4, 8))
        placed.append((dot, place, place.collidelist(covered) < 0))
        covered.append(place)
    for dot, place, is_clear in reversed(placed):
        _draw_dot(pen, place, dot, is_clear, dot is latest[-1], tries.restore)


def _worst(bounds: list[Bound], key: str | None, span: tuple[float, float]) -> float:
    """Where a try goes that has no such measure."""
    return span[0] if any(bound.key == key and bound.is_least for bound in bounds) else span[1]


def _span(values: Sequence[float | None], bounds: list[Bound]) -> tuple[float, float]:
    """Room for the bounds, some way past them, and the tries."""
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
    """Where three stars are."""
    plot, x, y = axes.plot, float(axes.x(across.value)), float(axes.y(up.value))
    left, right = (x, plot.right) if across.is_least else (plot.x, x)
    top, bottom = (plot.y, y) if up.is_least else (y, plot.bottom)
    corner = FRect(left, top, right - left, bottom - top)
    pen.fill(corner, theme.mix(theme.CARD, theme.ACCENT, 0.16))
    badge = FRect(0, 0, 40, 14)
    badge.center = corner.right - 22 if across.is_least else corner.x + 22, top + 8 if up.is_least else bottom - 8
    draw_stars(pen, badge.center, 3, 11)


def _draw_dot(
    pen: Pen, place: FRect, dot: Dot, is_clear: bool, is_latest: bool, restore: Callable[[int], object] | None
) -> None:
    figures = ", ".join(f"{measure(key).label.lower()} {figure(value)}" for key, value in dot.measures.items())
    tip = f"Try {dot.number}{', your best' if dot.is_best else ''}: {widgets.counted(dot.stars, 'star')}, {figures}."
    if restore:
        pen.hot(place, Call(restore, dot.number), f"{tip} Click to bring it back.")
    else:
        pen.hot(place, NoAction.TIP, tip)
    pen.dot(place.center, RADIUS + 1, theme.CARD)
    pen.dot(place.center, RADIUS, COLOURS[dot.stars])
    if is_latest:
        pen.dot(place.center, RADIUS + 2.5, theme.TEXT, ring=1.5)
    if is_clear and dot.number < 100:
        pen.text(str(dot.number), place.center, 11, theme.INK if dot.stars > 1 else theme.TEXT, "center", "bold")
