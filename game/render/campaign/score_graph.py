"""The score so far, over this try and the last one, against the goal."""

from collections.abc import Mapping, Sequence

import numpy as np
from pygame import FRect

from ...sim.challenge import Challenge
from ...sim.goal_measures import is_known_beforehand, measure
from ..toolkit import theme, widgets
from ..toolkit.charts import Axes, Series
from ..toolkit.pen import Pen
from .figures import draw_star_line

Curve = Sequence[tuple[int, Mapping[str, float | None]]]  # what was measured at each trial or step


def graphed(challenge: Challenge) -> list[str]:
    """The measures that change as a run goes on, with the goal's first."""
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
