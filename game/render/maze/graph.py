"""Draws the graph of each trial's steps or return: for one run, the sides of a race, or the mean of many seeds."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from ...sim.engine.history import HIGH, LOW
from ...sim.maze.run import MazeRun
from ...sim.maze.scoreboard import CUT, LENGTH, RETURN
from ..toolkit import theme, widgets
from ..toolkit.charts import Axes, Series, thinned
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, amount

MOST_POINTS = 50  # of a noisy line. Neighbouring trials are averaged, down to so many


class Measure(Enum):
    """A measure is what the graph plots. The values are the scoreboard's channels."""

    STEPS = LENGTH
    REWARD = RETURN


class Curve(NamedTuple):
    line: Series  # of the trials that ended
    cut_trials: Any  # those that were cut short, which are no part of the line
    cut_values: Any
    best: float | None = None  # the best possible, where that is known and comparable
    proved_in: int | None = None


class Graph(NamedTuple):
    title: str
    measure: Measure
    curves: Sequence[Curve]
    aside: str = ""
    buttons: Sequence[Button] = ()
    footnote: str = ""  # such as a race's result
    band_name: str = ""  # what the band is, unless it is the extremes of merged trials
    step_limit: int = 0
    best_name: str = ""
    empty: str = "The first trial is under way."


def curve_of(run: MazeRun, measure: Measure, name: str, colour: theme.Colour) -> Curve:
    history, channel = run.state.scoreboard.history, measure.value
    edges, totals, is_cut = history.edges(), history.series(channel), history.series(CUT) > 0
    if measure is Measure.STEPS:
        band = (history.series(LENGTH, LOW), history.series(LENGTH, HIGH)) if history.stride > 1 else None
        line = Series(name, colour, *run.learning_curve(), band)
        proved_in = int(run.proof.trial) if run.proved else None
        return Curve(line, edges[1:][is_cut], history.series(LENGTH, HIGH)[is_cut], proved_in=proved_in)
    counts = np.diff(edges)
    ends, sums, ended = thinned(edges, MOST_POINTS, np.where(is_cut, 0, totals), np.where(is_cut, 0, counts))
    line = Series(name, colour, ends[1:], sums / np.where(ended > 0, ended, np.nan))
    return Curve(line, edges[1:][is_cut], (totals / counts)[is_cut])


def draw_graph(pen: Pen, rect: FRect, graph: Graph) -> None:
    inside, is_steps = _draw_frame(pen, rect, graph), graph.measure is Measure.STEPS
    curves = graph.curves
    last = max(int(np.max(np.concatenate([each.line.x, each.cut_trials]), initial=0)) for each in curves)
    axes = Axes(pen, inside, (0, last), _span(graph), log=is_steps)
    for line in (curve.line for curve in curves):  # every band goes under every line
        if line.band:
            axes.area(line.x, *line.band, theme.mix(theme.CARD, line.colour, 0.36))
    for line in (curve.line for curve in curves):
        axes.line(line._replace(band=None))
        _point_below(axes, line.x, line.y, line.colour)
    for curve in curves:
        colour, is_shown = theme.BAD if len(curves) == 1 else curve.line.colour, curve.cut_values >= axes.y_range[0]
        places = np.stack([axes.x(curve.cut_trials), axes.y(curve.cut_values)], axis=1)[is_shown].round()
        for x, y in np.unique(places, axis=0).tolist():
            pen.dot((x, y), 2.6, colour, ring=1.1)
        _point_below(axes, curve.cut_trials, curve.cut_values, colour)
    if is_steps and len(curves) == 1 and len(curves[0].cut_trials) and graph.step_limit:
        is_lower = graph.step_limit < (curves[0].best or 0)
        axes.level(graph.step_limit, theme.BAD, f"cut short at {graph.step_limit:,}", dash=3, below=is_lower)
    _draw_best(axes, graph)
    for row, curve in enumerate(curves):
        if curve.proved_in is not None:
            colour = theme.GOOD if len(curves) == 1 else curve.line.colour
            axes.moment(curve.proved_in, colour, f"proved in trial {curve.proved_in:,}", row)
    if not last:
        plot = axes.plot
        is_top_taken = any(curve.best is not None and axes.y(curve.best) < plot.centery for curve in curves)
        at = plot.centerx, plot.bottom - 10 if is_top_taken else plot.y + 10
        pen.text(graph.empty, at, 12, theme.FAINT, "center", width=plot.w)
    points = [(curve.line, axes.hovered(curve.line)) for curve in curves]
    axes.read_out([_read_out(graph, line, point) for line, point in points if point is not None])


def _point_below(axes: Axes, trials: Any, values: Any, colour: theme.Colour) -> None:
    """Draw an arrow at the bottom for each value that is too low to show."""
    for x in set(axes.x(trials[values < axes.y_range[0]]).round().tolist()):
        axes.pen.icon("arrow", (x, axes.plot.bottom), 9, colour, 90)


def _draw_frame(pen: Pen, rect: FRect, graph: Graph) -> FRect:
    """Draw the card, its heading and its footer, and return the room left for the axes."""
    inside = widgets.card(pen, rect, graph.title, graph.aside)
    if graph.footnote:
        pen.paragraph(graph.footnote, widgets.cut_bottom(inside, 38).move(0, 4), 12.5)
    if graph.buttons:
        x, y = widgets.cut_bottom(inside, 26).move(0, 2).midleft
        right = widgets.buttons(pen, (inside.right, y), graph.buttons, 22, 12, leftwards=True) - 8
        if any(len(curve.cut_trials) for curve in graph.curves):
            pen.dot((x + 4, y), 3.2, theme.BAD if len(graph.curves) == 1 else theme.MUTED, ring=1.2)
            x = pen.text("cut short", (x + 12, y), 12, theme.MUTED).right + 12
        if graph.band_name:
            pen.text(f"band: {graph.band_name}", (x, y), 12, theme.MUTED, width=right - x)
    return inside


def _span(graph: Graph) -> tuple[float, float]:
    """Return the range of the y axis. It leaves out a few very low returns, so that the rest can be told apart."""
    ends = [curve.best for curve in graph.curves if curve.best is not None]
    for curve in graph.curves:
        line = curve.line
        values = np.concatenate([np.ravel(line.y if line.band is None else line.band), curve.cut_values])
        if len(values := values[np.isfinite(values)]):
            lowest, usual, highest = values.min(), np.quantile(values, 0.08), values.max()
            is_trimmed = graph.measure is Measure.REWARD and usual - lowest > highest - usual > 0
            ends += [float(usual if is_trimmed else lowest), float(highest)]
    if graph.measure is Measure.STEPS:
        return max(1, min(ends, default=10)), max(1, max(ends, default=10))
    low, high = min(ends, default=0), max(ends, default=1)
    margin = (high - low) * 0.1 or abs(high) or 1
    return (low if low == 0 else low - margin), high + margin


def _draw_best(axes: Axes, graph: Graph) -> None:
    bests = {curve.best: curve.line.colour for curve in graph.curves if curve.best is not None}
    is_steps = graph.measure is Measure.STEPS
    for number, (best, colour) in enumerate(bests.items()):
        label = f"{graph.best_name}: {f'{best:,.0f}' if is_steps else amount(best)}"
        if len(bests) == 1:
            is_below = is_steps and not 0 < graph.step_limit < best
            axes.level(best, theme.GOOD, label, 0 if is_steps else 4, is_below, has_ground=True)
        else:  # each side has its own, and their labels go to opposite ends
            y, plot = float(axes.y(best)), axes.plot
            axes.pen.rule((plot.x, y), (plot.right, y), colour, 4)
            at, anchor = ((plot.right - 5, y - 9), "midright") if number else ((plot.x + 5, y - 9), "midleft")
            axes.pen.text(label, at, 11.5, colour, anchor)


def _read_out(graph: Graph, line: Series, point: int) -> str:
    first, last = line.x[point - 1] + 1 if point else 1, line.x[point]
    which = f"{line.name}, " if line.name else ""
    which += f"trial {last:,}" if first == last else f"trials {first:,} to {last:,}"
    if np.isnan(line.y[point]):
        return f"{which}: {'cut short' if first == last else 'not all of them arrived'}"
    value = f"return {amount(line.y[point])}"
    if graph.measure is Measure.STEPS:
        value = "1 step" if line.y[point] == 1 else f"{amount(line.y[point])} steps"
    if line.band is None:
        return f"{which}: {value}{'' if first == last else ' on average'}"
    low, high = (amount(side[point]) for side in line.band)
    return f"{which}: {value} on average; {graph.band_name or 'from'} {low} to {high}"
