"""Stars, and a measure's number, as every card of the campaign shows them."""

from ...lab.campaign.measures import MOST_STARS
from ...sim.challenge import Bound
from ..toolkit import theme, widgets
from ..toolkit.charts import Axes
from ..toolkit.pen import Pen, Point


def draw_stars(pen: Pen, centre: Point, earned: int, size: float) -> None:
    for star in range(MOST_STARS):
        colour = theme.ACCENT if star < earned else theme.CONTROL_LIT
        pen.icon("star", (centre[0] + (star - 1) * size * 1.08, centre[1]), size, colour)


def draw_star_line(pen: Pen, axes: Axes, value: float) -> None:
    y = float(axes.y(value))
    pen.rule((axes.plot.x, y), (axes.plot.right, y), theme.mix(theme.CARD, theme.ACCENT, 0.7), 2)
    pen.icon("star", (axes.plot.right - 6, y), 12, theme.ACCENT)


def figure(value: float | None, bounds: list[Bound] | None = None) -> str:
    """With more digits if rounding would carry it over one of its bounds."""
    if value is None:
        return "–"
    if abs(value) >= 1e6 or 0 < abs(value) < 0.01:
        return widgets.amount(value)
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    while decimals < 5 and any(b.is_met_by(value) != b.is_met_by(round(value, decimals)) for b in bounds or ()):
        decimals += 1
    return widgets.signed(f"{round(value, decimals) + 0:,.10g}")


def limit(bound: Bound) -> str:
    value = "?" if bound.is_hidden else widgets.signed(f"{bound.value:,.10g}")
    return f"{'≥' if bound.is_least else '≤'} {value}"
