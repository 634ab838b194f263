"""Draws the graph of each trial's steps or return: for one run, the sides of a race, or the mean of many seeds."""

from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from ...sim.engine.history import HIGH, LOW
from ...sim.maze.scoreboard import CUT, LENGTH, RETURN
from ...sim.maze.trial_run import AnyTrialRun
from ..toolkit import theme, widgets
from ..toolkit.charts import Axes, Series, thinned
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, amount

MOST_POINTS = 50  # of a noisy line. Neighbouring trials are averaged, down to so many


class Measure(Enum):
    """A measure is what the graph plots. The values are the scoreboard's channels."""

    STEPS = LENGTH
    RETURN = RETURN


class Curve(NamedTuple):
    """A curve holds the results of one side, trial by trial."""

    line: Series  # of the trials that ended
    cut_trials: Any  # those that were cut short, which count in a return, but have no length
    cut_values: Any
    best: float | None = None  # the best possible, where that is known and comparable


def curve_of(run: AnyTrialRun, measure: Measure, name: str, colour: theme.Colour) -> Curve:
    history, channel = run.state.scoreboard.history, measure.value
    edges, totals, is_cut = history.edges(), history.series(channel), history.series(CUT) > 0
    if measure is Measure.STEPS:
        band = (history.series(LENGTH, LOW), history.series(LENGTH, HIGH)) if history.stride > 1 else None
        line = Series(name, colour, *run.learning_curve("last_trial_steps"), band)
        return Curve(line, edges[1:][is_cut], history.series(LENGTH, HIGH)[is_cut])
    counts = np.diff(edges)
    ends, sums, trials = thinned(edges, MOST_POINTS, totals, counts)
    line = Series(name, colour, ends[1:], sums / trials)
    return Curve(line, edges[1:][is_cut], (totals / counts)[is_cut])


class Graph:
    """A graph has a curve for each run. With `seeds`, which counts them in words, each curve is a mean over seeds."""

    def __init__(
        self,
        runs: list[AnyTrialRun],
        measure: Measure,
        curves: list[Curve],
        seeds: str,
        problem: str | None,
        shared: int = 0,
    ):
        self.runs, self.curves, self.seeds, self.problem = runs, curves, seeds, problem
        self.is_steps, self.is_alone = measure is Measure.STEPS, len(runs) == 1
        self.shared = shared  # the trials before a race began, which belong to neither side
        self.step_limit = 0 if seeds else runs[0].level.step_limit

    def draw(self, pen: Pen, rect: FRect, buttons: list[Button], result: str) -> None:
        """Draw the whole card. The `result` of a race goes at its foot."""
        title = "Steps in each trial" if self.runs[0].now.has_other_ends else "Steps to goal, per trial"
        inside = widgets.card(pen, rect, title if self.is_steps else "Return of each trial", self._aside())
        if result:
            pen.paragraph(result, widgets.cut_bottom(inside, 38).move(0, 4), 12.5)
        if buttons:
            x, y = widgets.cut_bottom(inside, 26).move(0, 2).midleft
            right = widgets.buttons(pen, (inside.right, y), buttons, 22, 12, leftwards=True) - 8
            if any(len(curve.cut_trials) for curve in self.curves):
                pen.dot((x + 4, y), 3.2, theme.BAD if self.is_alone else theme.MUTED, ring=1.2)
                x = pen.text("cut short", (x + 12, y), 12, theme.MUTED).right + 12
            pen.text("band: 95% interval" if self.seeds else "", (x, y), 12, theme.MUTED, width=right - x)
        self._draw_plot(pen, inside)

    def _aside(self) -> str:
        if self.seeds:
            return f"mean of {self.seeds} fresh runs"
        run, parts = self.runs[0], ["log scale"] if self.is_steps else []
        if run.trials and self.is_alone:
            last = f"{run.score.last_length:,}" if self.is_steps else amount(run.state.scoreboard.latest_returns(1)[0])
            parts.insert(0, f"last: {last}" if run.score.reached else "last: cut short")
        return "   ".join(parts)

    def _draw_plot(self, pen: Pen, rect: FRect) -> None:
        curves, lines = self.curves, [curve.line for curve in self.curves]
        last = max(int(np.max(np.concatenate([each.line.x, each.cut_trials]), initial=0)) for each in curves)
        axes = Axes(pen, rect, (0, last), self._span(), log=self.is_steps)
        for line in lines:  # every band goes under every line
            if line.band:
                axes.area(line.x, *line.band, theme.mix(theme.CARD, line.colour, 0.36))
        for line in lines:
            count = int(np.searchsorted(line.x, self.shared, "right"))
            own = slice(max(0, count - 1), None)
            axes.line(Series(line.name, line.colour, line.x[own], line.y[own]))
            axes.line(Series("", theme.MUTED, line.x[:count], line.y[:count]))
            _point_below(axes, line.x, line.y, line.colour)
        for curve in curves:
            _draw_cut_trials(axes, curve, theme.BAD if self.is_alone else curve.line.colour)
        if self.is_steps and self.is_alone and len(curves[0].cut_trials) and (limit := self.step_limit):
            axes.level(limit, theme.BAD, f"cut short at {limit:,}", dash=3, below=limit < (curves[0].best or 0))
        self._draw_best(axes)
        for row, (run, line) in enumerate(zip(self.runs, lines, strict=True)):
            if run.proved and self.is_steps and not self.seeds:
                trial = int(run.proof.trial)
                axes.moment(trial, theme.GOOD if self.is_alone else line.colour, f"proved in trial {trial:,}", row)
        if not last:
            self._say_why_empty(pen, axes)
        axes.read_out([self._read_out(line, point) for line in lines if (point := axes.hovered(line)) is not None])

    def _say_why_empty(self, pen: Pen, axes: Axes) -> None:
        text = "The first trial is under way."
        if self.seeds:
            text = self.problem or "Running the level again, with other seeds."
        elif self.runs[0].is_sweeping:
            text = "Trials begin once the values have settled."
        plot = axes.plot
        is_top_taken = any(curve.best is not None and axes.y(curve.best) < plot.centery for curve in self.curves)
        at = plot.centerx, plot.bottom - 10 if is_top_taken else plot.y + 10
        pen.text(text, at, 12, theme.FAINT, "center", width=plot.w)

    def _span(self) -> tuple[float, float]:
        """Return the range of the y axis. It leaves out a few very low returns, so that the rest can be told apart."""
        ends = [curve.best for curve in self.curves if curve.best is not None]
        for curve in self.curves:
            values = np.concatenate([np.ravel(curve.line.band or curve.line.y), curve.cut_values])
            if len(values := values[np.isfinite(values)]):
                lowest, usual, highest = values.min(), np.quantile(values, 0.08), values.max()
                is_trimmed = not self.is_steps and usual - lowest > highest - usual > 0
                ends += [float(usual if is_trimmed else lowest), float(highest)]
        if self.is_steps:
            return max(1, min(ends, default=10)), max(1, max(ends, default=10))
        low, high = min(ends, default=0), max(ends, default=1)
        margin = (high - low) * 0.1 or abs(high) or 1
        return (low if low == 0 else low - margin), high + margin

    def _draw_best(self, axes: Axes) -> None:
        """Draw the best line. With chance a lucky trial can beat it, and an earlier grid had another best."""
        has_chance = any(run.now.has_chance for run in self.runs)
        name = "shortest" if self.is_steps else "best on average" if has_chance else "best possible"
        bests = {curve.best: curve.line.colour for curve in self.curves if curve.best is not None}
        for number, (best, colour) in enumerate(bests.items()):
            label = f"{name}{' now' if self.runs[0].stage else ''}: {f'{best:,.0f}' if self.is_steps else amount(best)}"
            if len(bests) == 1:
                is_below = self.is_steps and not 0 < self.step_limit < best
                axes.level(best, theme.GOOD, label, 0 if self.is_steps else 4, is_below, has_ground=True)
            else:  # each side has its own, and their labels go to opposite ends
                x, anchor = (axes.plot.right - 5, "midright") if number else (axes.plot.x + 5, "midleft")
                axes.pen.text(label, (x, axes.horizontal(best, colour, dash=4) - 9), 11.5, colour, anchor)

    def _read_out(self, line: Series, point: int) -> str:
        first, last, value = line.x[point - 1] + 1 if point else 1, line.x[point], line.y[point]
        which = f"{line.name}, " if line.name else ""
        which += f"trial {last:,}" if first == last else f"trials {first:,} to {last:,}"
        if np.isnan(value):
            return f"{which}: {'cut short' if first == last else 'not all of them arrived'}"
        score = f"{amount(value)} step{'' if value == 1 else 's'}" if self.is_steps else f"return {amount(value)}"
        if line.band is None:
            return f"{which}: {score}{'' if first == last else ' on average'}"
        low, high = (amount(side[point]) for side in line.band)
        return f"{which}: {score} on average; {'95% interval' if self.seeds else 'from'} {low} to {high}"


def _draw_cut_trials(axes: Axes, curve: Curve, colour: theme.Colour) -> None:
    trials, values = curve.cut_trials, curve.cut_values
    places = np.stack([axes.x(trials), axes.y(values)], axis=1)[values >= axes.y_range[0]].round()
    for x, y in np.unique(places, axis=0).tolist():
        axes.pen.dot((x, y), 2.6, colour, ring=1.1)
    _point_below(axes, trials, values, colour)


def _point_below(axes: Axes, trials: Any, values: Any, colour: theme.Colour) -> None:
    """Draw an arrow at the bottom for each value that is too low to show."""
    for x in set(axes.x(trials[values < axes.y_range[0]]).round().tolist()):
        axes.pen.icon("arrow", (x, axes.plot.bottom), 9, colour, 90)
