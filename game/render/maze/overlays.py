"""The maze's overlays, and how they show what the robot has learned: as colours, arrows and a legend.

To add an overlay, add it to `MAZE_OVERLAYS`, with a function to `shade` the floor or to `draw` on the board. The first
returns a `Shading`, or a sentence that says why there is none.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pygame
from pygame import FRect

from ...lab.walker import Walker
from ...sim.maze.cells import NOWHERE
from ...sim.maze.layout import Cell
from ...sim.maze.learner import NO_ACTION
from ...sim.maze.run import MazeRun
from ...sim.maze.solver import Solver
from ...sim.maze.trial_run import WHOLE, Window
from ..toolkit import theme, widgets
from ..toolkit.actions import BRIEF, SETTINGS, Overlay
from ..toolkit.camera import View
from ..toolkit.pen import Pen
from .marks import cell_rect
from .terrain import ARROWS, Readings, Shading, draw_board, draw_coming_change

Runs = Sequence[MazeRun]
MOST_DETAILED = 2500  # cells, for wedges and the route
FINEST_SCALE = 1e-6


def _round_up(value: float, least: float = 1) -> float:
    """Round up the end of a colour scale, so that it seldom moves and colours can be compared between steps."""
    if not value > least:
        return least
    power = 10.0 ** math.floor(math.log10(min(value, 1e300)))
    return next((size * power for size in (1, 1.5, 2, 3, 4, 5, 6, 8) if size * power >= value * (1 - 1e-9)), 10 * power)


def _comparable(run: MazeRun, rivals: Runs) -> list[MazeRun]:
    """List the runs whose values have the same units as this run's. In a plain maze, a step is a reward of −1."""
    are_plain = all(each.now.is_plain for each in (run, *rivals))
    return [each for each in (run, *rivals) if are_plain or each.learner.COUNTS_STEPS == run.learner.COUNTS_STEPS]


def _span_of(run: MazeRun) -> tuple[float, float]:
    """Return the lowest and highest value to colour. The exact ones, once known, keep the scale still during a run."""
    settings, counts_steps = run.level.settings, run.learner.COUNTS_STEPS
    if (
        "value_span" in vars(run.answers)
        and any(span := run.answers.value_span)
        and (run.now.is_plain or not counts_steps)
    ):
        first = settings.value("initial_value") if settings.uses("initial_value") else 0
        return (0, -span[0]) if counts_steps else (min(span[0], first), max(span[1], first))
    # Sample the whole maze, and not the view, so that panning does not change the colours.
    stride = slice(None, None, max(1, max(run.level.shape) // 64))
    values = np.append(run.values((stride, stride)), [run.value_at(run.maze.start) or 0, 0])
    return np.nanmin(values), np.nanmax(values)


def value_range(run: MazeRun, rivals: Runs = ()) -> tuple[float, float]:
    """Return the ends of the colour scale, which the sides of a race share."""
    runs, counts_steps = _comparable(run, rivals), run.learner.COUNTS_STEPS
    ends = [end * (1 if counts_steps == each.learner.COUNTS_STEPS else -1) for each in runs for end in _span_of(each)]
    lowest, highest = min(ends), max(ends)
    least = 1 if any(each.learner.COUNTS_STEPS for each in runs) else FINEST_SCALE
    if lowest == highest:
        return (0, 1) if counts_steps or run.now.settings.step_reward >= 0 else (-1, 0)
    return -_round_up(-lowest, least) if lowest < 0 else 0, _round_up(highest, least) if highest > 0 else 0


def _decimals(run: MazeRun, largest: float) -> int:
    return 1 if run.learner.COUNTS_STEPS or largest > 4 else 2


def _shade_visits(run: MazeRun, window: Window, rivals: Runs) -> Shading:
    counts = run.visits(window).astype(np.float32)
    counts[counts == 0] = np.nan
    most = _round_up(max(each.visits(window).max() for each in (run, *rivals)), 10)
    return Shading("visits (log scale)", (1, most), theme.VISITS_RAMP, counts, np.log(counts) / math.log(most), 0)


def _errors(run: MazeRun, window: Window) -> Any:
    if run.learner.COUNTS_STEPS:
        distances = run.now.safe_maze.distances[window]
        truth = np.where(distances >= 0, distances, np.nan)
    else:
        truth = run.answers.values[window]
    return np.where(np.isfinite(truth), run.values(window) - truth, np.nan)


def _shade_errors(run: MazeRun, window: Window, rivals: Runs) -> Shading | str:
    if not run.learner.COUNTS_STEPS and np.isinf(run.answers.values[run.maze.start]):
        return "The optimal values are unbounded, so there is no error to show."
    errors = [_errors(each, window) for each in _comparable(run, rivals)]
    largest = max(np.fmax.reduce(abs(each), axis=None, initial=0) for each in errors)
    most = _round_up(largest, 1 if run.learner.COUNTS_STEPS else 0.01)
    shown = errors[0].round(8)  # what is left beyond that is the arithmetic's own error
    label = "prediction − true distance" if run.learner.COUNTS_STEPS else "value − optimal value"
    return Shading(f"{label}, in size", (0, most), theme.ERROR_RAMP, shown, abs(shown) / most, _decimals(run, most))


def shows_wedges(run: MazeRun) -> bool:
    """Say whether each cell is drawn as four Q-values. A solver computes Q too, but it keeps only V."""
    return not isinstance(run.learner, Solver) and run.q_values((slice(1), slice(1))) is not None


def _shade_values(run: MazeRun, window: Window, rivals: Runs) -> Shading:
    values, counts_steps = run.values(window), run.learner.COUNTS_STEPS
    low, high = value_range(run, rivals)
    ramp = theme.STEPS_RAMP if counts_steps else theme.STEPS_RAMP[::-1]  # light is good
    label, wedges = "predicted steps to goal" if counts_steps else "value", None
    if values.size < MOST_DETAILED and shows_wedges(run) and (q := run.q_values(window)) is not None:
        label, wedges = "Q of each move", np.where(np.isnan(values)[..., None], np.nan, q)
    shares, decimals = (values - low) / (high - low), _decimals(run, max(-low, high))
    return Shading(label, (low, high), ramp, values, shares, decimals, wedges)


def policy(run: MazeRun, window: Window) -> Any:
    """Return the greedy action of each cell, or −1 where the robot has no preference yet."""
    has_no_choice = np.isnan(run.values(window))
    if any(kind.on_leaving for kind in run.now.kinds.values()):  # every action leaves such a cell in the same way
        has_no_choice |= run.now.cells_where(lambda kind: kind.on_leaving)[window]
    if (q := run.q_values(window)) is not None:
        has_no_choice |= q.max(axis=-1) == q.min(axis=-1)
    return np.where(has_no_choice, NO_ACTION, run.policy(window))


def route(run: MazeRun) -> list[Cell]:
    """List the cells of the greedy route. It is empty unless the route ends a trial, with no loop, jump or chance."""
    if run.learner.COUNTS_STEPS or run.grid.slip or run.maze.exits.size >= MOST_DETAILED:
        return []
    (cells, ends), arrows = run.greedy_route(), policy(run, WHOLE)
    has_a_jump = any(run.now.cells_where(lambda kind: kind.destination != NOWHERE)[tuple(np.transpose(cells))])
    return cells if ends and not has_a_jump and all(arrows[cell] != NO_ACTION for cell in cells[:-1]) else []


VALUES = Overlay("values", "v", "The learner's values", "values", in_campaign=True, shade=_shade_values)
POLICY = Overlay("arrows", "a", "The way it would go", "arrows", in_campaign=True)
TRAIL = Overlay("trail", "t", "Where it has just been", "trail", in_campaign=True)
GRAPH = Overlay("graph", "g", "Steps or return per trial", "graph")
TABLE = Overlay("table", "h", "The hash table", "hash table", applies=lambda run: run.table is not None)
EQUATION = Overlay("equation", "s", "This step's update", "this step")
VISITS = Overlay("visits", "c", "Visit counts", "visits", in_campaign=True, shade=_shade_visits)
ERROR = Overlay("error", "d", "Error against the exact values", "error", shade=_shade_errors)
STUDY = Overlay("study", "k", "The k study", "k study", applies=lambda run: run.learner.COUNTS_STEPS)
MAZE_OVERLAYS = (VALUES, POLICY, TRAIL, GRAPH, TABLE, EQUATION, VISITS, ERROR, STUDY, BRIEF, SETTINGS)
# This stands in for ERROR until the level is solved, which may take seconds.
SOLVING = Overlay("solving", "", "", shade=lambda *_: "Working out the exact values…")


def draw_knowledge(
    pen: Pen,
    view: View,
    run: MazeRun,
    overlays: Sequence[Overlay],
    legend_at: FRect | None,
    rivals: Runs = (),
    has_numbers: bool = True,
) -> None:
    """Draw the maze with these overlays, and their legend."""
    window = view.visible(run.level.shape)
    kind = next((overlay for overlay in overlays if overlay.shade), None)
    shaded = kind.shade(run, window, rivals) if kind and kind.shade else ""
    shading, label = (None, shaded) if isinstance(shaded, str) else (shaded, shaded.label)
    readings = Readings(shading, glow=run.highlight(window) if kind is VALUES and not run.proved else None)
    if shading and not has_numbers:
        readings = readings._replace(shading=shading._replace(wedges=None), glow=None, has_numbers=False)
    if POLICY in overlays and view.cell_width >= ARROWS * pen.scale:
        if (chances := run.chances(window)) is not None:
            chances = np.where(run.has_learned(window)[..., None], chances, np.nan)
        readings = readings._replace(arrows=policy(run, window), chances=chances, route=route(run))
    with pen.clipped(pen.units(view.port)):
        draw_board(pen.surface, view, run.now, readings, pen.scale)
        if run.stage < len(run.level.later_mazes):
            draw_coming_change(pen.surface, view, run.maze, run.level.later_mazes[run.stage])
        for overlay in overlays:
            if overlay.draw:
                overlay.draw(pen, view, run)
    if legend_at and shading and kind is VALUES and not has_numbers:
        at = legend_at.centerx - 170, legend_at.centery
        widgets.colour_scale(pen, at, "The robot thinks that a cell is:  bad", theme.STEPS_RAMP[::-1], "good", 120)
    elif legend_at:
        _draw_legend(pen, legend_at, label, shading, _entries(run, readings))


def _entries(run: MazeRun, readings: Readings) -> list[tuple[theme.Colour, str]]:
    """List what the other colours on the board mean. A narrow legend drops the last ones."""
    settings, coming = run.level.settings, run.level.settings.changes[run.stage :]
    entries = [
        (coming, theme.CHANGE, f"changes at step {coming[0].step:,}" if coming else ""),
        (readings.glow is not None, theme.SHARED, run.learner.HIGHLIGHT),
        (readings.chances is not None, theme.TEXT, "arrows: each move's chance"),
        (settings.slip, theme.ICE, f"ice: {settings.slip:.0%} slip"),
        (any(settings.wind), theme.WIND, "wind"),
        (readings.route, theme.TEXT, "its greedy route"),
        (readings.shading and not (settings.slip or isinstance(run.learner, Solver)), theme.WELL, "never visited"),
    ]
    return [(colour, label) for is_shown, colour, label in entries if is_shown]


def _draw_legend(pen: Pen, rect: FRect, label: str, shading: Shading | None, entries: list[Any]) -> None:
    ends, y = [widgets.amount(end) for end in shading.ends] if shading else [], rect.centery

    def width() -> float:
        words = [label, *ends, *(meaning for _, meaning in entries)]
        return sum(pen.measure(word, 12) for word in words) + 40 + 27 * len(entries)

    while entries and width() + (60 if shading else 0) > rect.w + 12:
        entries.pop()
    bar = max(30, min(240, rect.w - width())) if shading else 0
    left = max(rect.x, rect.centerx - (width() + bar) / 2)
    room = rect.w - bar - sum(pen.measure(end, 12) + 11 for end in ends)
    x = pen.text(label, (left, y), 12, theme.MUTED, width=room).right
    x = 18 + (widgets.colour_scale(pen, (x + 10, y), ends[0], shading.ramp, ends[1], bar) if shading else x)
    for colour, meaning in entries:
        x = widgets.swatch(pen, (x, y), colour, meaning)


def draw_walked_maze(pen: Pen, view: View, walker: Walker, has_fog: bool) -> None:
    """Draw the maze, shaded by the walker's visits. Fog hides the cells that have had none."""
    window = view.visible(walker.level.shape)
    visits = np.where(walker.visits[window] > 0, walker.visits[window], np.nan)
    shading = Shading("", (1, 7), theme.VISITS_RAMP, visits * np.nan, (visits - 1) / 6)
    with pen.clipped(pen.units(view.port)):
        draw_board(pen.surface, view, walker.level, Readings(shading), pen.scale)
        if not has_fog:
            return
        fog, corner = pygame.Surface(view.port[2:], pygame.SRCALPHA), (-view.port[0], -view.port[1])
        fog.fill(theme.CARD)
        fog.fill(theme.BACKGROUND, view.area_of(*window).move(corner).clip(fog.get_rect()))
        margin = max(2, round(view.cell_width * 0.075)) + 1
        for row, column in (np.argwhere(visits > 0) * window[0].step + (window[0].start, window[1].start)).tolist():
            seen = cell_rect(view, (row, column)).inflate(margin, margin)
            fog.fill((0, 0, 0, 0), seen.move(corner).clip(fog.get_rect()))
        pen.surface.blit(fog, view.port)
