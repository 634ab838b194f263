"""What a run's robot knows, as colours, arrows and a legend for the board."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from game.render.maze.board import ARROWS, Shading, draw_board
from game.render.toolkit import theme, widgets
from game.render.toolkit.actions import Overlay
from game.render.toolkit.camera import View
from game.render.toolkit.pen import Pen
from game.sim.maze.layout import COLUMN_STEP, ROW_STEP, open_ways
from game.sim.maze.run import MazeRun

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


def top_prediction(run: MazeRun) -> float:
    """The end of the colour scale, from a sample of the whole maze, so that panning does not move it."""
    stride = slice(None, None, max(1, max(run.maze.exits.shape) // 64))
    return _round_up(
        max(
            np.fmax.reduce(run.predictions(stride, stride), axis=None, initial=0),
            run.prediction_at(run.maze.start) or 0,
        )
    )


def _shade(run: MazeRun, window: tuple[slice, slice], kind: Overlay) -> tuple[Shading, Legend]:
    if kind is Overlay.VISITS:
        counts = run.state.course.visits[window].astype(np.float32)
        counts[counts == 0] = np.nan
        most = max(10, _round_up(np.fmax.reduce(counts, axis=None, initial=0)))
        shading = Shading(counts, np.log(counts) / math.log(most), theme.VISITS_RAMP, 0)
        return shading, Legend("visits (log scale)", shading.ramp, 1, most)
    values = run.predictions(*window)
    if kind is Overlay.ERROR:
        distances = run.maze.distances[window]
        errors = np.where(distances >= 0, values - distances, np.nan)
        most = _round_up(np.fmax.reduce(abs(errors), axis=None, initial=0))
        shading = Shading(errors, abs(errors) / most, theme.ERROR_RAMP)
        return shading, Legend("prediction − true distance, in size", shading.ramp, 0, most)
    most = top_prediction(run)
    shading = Shading(values, values * (1 / most), theme.STEPS_RAMP)
    if values.size < 2500 and (wedges := run.ask_robot("move_predictions", *window)) is not None:
        return shading._replace(wedges=wedges, wedge_shares=wedges / most), Legend(
            "Q of each move", shading.ramp, 0, -most
        )
    return shading, Legend("predicted steps to goal", shading.ramp, 0, most)


def policy(run: MazeRun, window: tuple[slice, slice]) -> Any:
    """The way that the robot would go from each cell that it remembers, or −1."""
    rows, columns = window
    options = run.ask_robot("move_predictions", *window)
    if options is None:
        wider = (slice(max(0, rows.start - 1), rows.stop + 1), slice(max(0, columns.start - 1), columns.stop + 1))
        around = np.pad(run.predictions(*wider), 1)
        top, left = 1 + (rows.start > 0), 1 + (columns.start > 0)
        height, width = run.maze.exits[window].shape

        def shifted(down: int, right: int) -> Any:
            return around[top + down : top + down + height, left + right : left + right + width]

        options = np.nan_to_num(np.stack(list(map(shifted, ROW_STEP, COLUMN_STEP)), axis=-1))
        options[~open_ways(run.maze.exits[window]) | np.isnan(shifted(0, 0))[..., None]] = np.nan
    has_choice = ~np.isnan(options).all(axis=-1) & ~run.maze.goals[window]
    return np.where(has_choice, np.nan_to_num(options, nan=np.inf).argmin(axis=-1), -1)


def draw_knowledge(pen: Pen, view: View, run: MazeRun, overlays: Sequence[Overlay], legend_at: FRect | None) -> None:
    window = view.visible(run.maze.exits.shape)
    kind = next((name for name in SHADINGS if name in overlays), None)
    shading, legend = _shade(run, window, kind) if kind else (None, None)
    arrows = policy(run, window) if Overlay.ARROWS in overlays and view.cell_width >= ARROWS * pen.scale else None
    glow = run.ask_robot("just_swept", *window) if kind is Overlay.VALUES and not run.proved else None
    with pen.clipped(pen.units(view.port)):
        draw_board(pen.surface, view, run.maze, shading, arrows, pen.scale, glow)
    if legend and legend_at:
        _legend(pen, legend_at, legend, glow is not None)


def _legend(pen: Pen, rect: FRect, legend: Legend, has_glow: bool) -> None:
    entries = [(theme.WELL, "never visited")]
    if has_glow:
        entries.append(((190, 205, 205), "last sweep"))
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
