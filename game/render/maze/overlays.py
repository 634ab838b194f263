"""What a run's robot knows, as colours, arrows and a legend for the board."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from ...sim.maze.learner import NO_ACTION
from ...sim.maze.run import MazeRun
from ..toolkit import theme, widgets
from ..toolkit.actions import Overlay
from ..toolkit.camera import View
from ..toolkit.pen import Pen
from .board import ARROWS, Shading, draw_board

SHADINGS = (Overlay.VALUES, Overlay.VISITS, Overlay.ERROR)


class Legend(NamedTuple):
    label: str
    ramp: Any
    low: float
    high: float


def _round_up(value: float) -> float:
    """A scale's end, which moves seldom enough for colours to be compared from step to step."""
    if not value > 1:
        return 1
    power = 10 ** math.floor(math.log10(value))
    return next(size * power for size in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if size * power >= value - 1e-9)


def value_range(run: MazeRun) -> tuple[float, float]:
    """The ends of the colour scale, from a sample of the whole maze, so that panning does not move them."""
    stride = slice(None, None, max(1, max(run.maze.exits.shape) // 64))
    values = np.append(run.values((stride, stride)), run.value_at(run.maze.start) or 0)
    lowest, highest = np.nanmin(values), np.nanmax(values)
    return -_round_up(-lowest) if lowest < 0 else 0, _round_up(highest) if highest > 0 or lowest >= 0 else 0


def _shade(run: MazeRun, window: tuple[slice, slice], kind: Overlay) -> tuple[Shading, Legend]:
    if kind is Overlay.VISITS:
        counts = run.visits(window).astype(np.float32)
        counts[counts == 0] = np.nan
        most = max(10, _round_up(np.fmax.reduce(counts, axis=None, initial=0)))
        shading = Shading(counts, np.log(counts) / math.log(most), theme.VISITS_RAMP, 0)
        return shading, Legend("visits (log scale)", shading.ramp, 1, most)
    values, counts_steps = run.values(window), run.learner.COUNTS_STEPS
    if kind is Overlay.ERROR:
        distances = run.now.safe_maze.distances[window]
        truth = np.where(distances >= 0, distances, np.nan) if counts_steps else run.answers.values[window]
        errors = np.where(np.isfinite(truth), values - truth, np.nan)
        most = _round_up(np.fmax.reduce(abs(errors), axis=None, initial=0))
        shading = Shading(errors, abs(errors) / most, theme.ERROR_RAMP)
        label = "prediction − true distance" if counts_steps else "value − optimal value"
        return shading, Legend(f"{label}, in size", shading.ramp, 0, most)
    low, high = value_range(run)
    ramp = theme.STEPS_RAMP if counts_steps else theme.STEPS_RAMP[::-1]  # light is good
    shading = Shading(values, (values - low) / (high - low), ramp)
    if values.size < 2500 and (q := run.q_values(window)) is not None:
        wedges = np.where(np.isnan(values)[..., None], np.nan, q)
        shading = shading._replace(wedges=wedges, wedge_shares=(wedges - low) / (high - low))
        return shading, Legend("Q of each move", ramp, low, high)
    return shading, Legend("predicted steps to goal" if counts_steps else "value", ramp, low, high)


def policy(run: MazeRun, window: tuple[slice, slice]) -> Any:
    """The way that the robot would go from each cell that it has learned about, or −1."""
    return np.where(np.isnan(run.values(window)), NO_ACTION, run.policy(window))


def draw_knowledge(pen: Pen, view: View, run: MazeRun, overlays: Sequence[Overlay], legend_at: FRect | None) -> None:
    window = view.visible(run.maze.exits.shape)
    kind = next((name for name in SHADINGS if name in overlays), None)
    shading, legend = _shade(run, window, kind) if kind else (None, None)
    arrows = policy(run, window) if Overlay.ARROWS in overlays and view.cell_width >= ARROWS * pen.scale else None
    highlight = run.highlight(window) if kind is Overlay.VALUES and not run.proved else None
    glow = None if highlight is None else highlight > 0.1
    with pen.clipped(pen.units(view.port)):
        draw_board(pen.surface, view, run.maze, shading, arrows, pen.scale, glow)
    if legend and legend_at:
        _legend(pen, legend_at, legend, "" if glow is None else run.learner.HIGHLIGHT)


def _legend(pen: Pen, rect: FRect, legend: Legend, glow: str) -> None:
    entries = [(theme.WELL, "never visited")]
    if glow:
        entries.append(((190, 205, 205), glow))
    ends, y = [widgets.brief(end, 1).removesuffix(".0") for end in (legend.low, legend.high)], rect.centery
    words = [legend.label, *ends, *(label for _, label in entries)]
    taken = sum(pen.measure(word, 12) for word in words) + 40 + 27 * len(entries)
    bar = max(30, min(240, rect.w - taken))
    x = pen.text(legend.label, (max(rect.x, rect.centerx - (taken + bar) / 2), y), 12, theme.MUTED).right
    x = pen.text(ends[0], (x + 10, y), 12, theme.MUTED).right + 6
    widgets.colour_bar(pen, FRect(x, y - 4, bar, 9), legend.ramp)
    x = pen.text(ends[1], (x + bar + 6, y), 12, theme.MUTED).right + 18
    for colour, label in entries:
        if x + pen.measure(label, 12) + 15 <= rect.right:
            x = widgets.swatch(pen, (x, y), colour, label)
