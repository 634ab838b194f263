"""The maze's side panels: this step, steps per trial, and the k study."""

from collections.abc import Callable, Sequence

import numpy as np
from pygame import FRect

from ...lab.k_study import KStudy
from ...sim.engine.history import HIGH, LOW
from ...sim.maze.exercise import KS
from ...sim.maze.layout import DIRECTION_NAMES
from ...sim.maze.learner import NO_ACTION
from ...sim.maze.run import MazeRun
from ...sim.maze.scoreboard import CUT, LENGTH
from ..toolkit import theme
from ..toolkit.actions import Call
from ..toolkit.charts import Axes, Series
from ..toolkit.equations import draw_equation
from ..toolkit.pen import Pen
from ..toolkit.widgets import brief, card, figure

Racer = tuple[str, theme.Colour, MazeRun]


def draw_step(pen: Pen, rect: FRect, run: MazeRun) -> None:
    path = run.trail(2)
    if len(path) < 2 or run.learner.note.action == NO_ACTION:
        inside = card(pen, rect, "This step")
        pen.paragraph(
            "Each step, the robot looks at its open neighbours, picks one, and learns.", inside, 13, theme.MUTED
        )
        return
    inside = card(pen, rect, "This step", f"from s = {path[0]} to t = {path[1]}")
    options, choice, width = run.learner.note.options, run.learner.note.action, (inside.w - 18) / 4
    for direction, name in enumerate(DIRECTION_NAMES):
        chip = FRect(inside.x + direction * (width + 6), inside.y, width, 26)
        is_open = run.now.safe_maze.is_open(path[0], direction) or not run.learner.COUNTS_STEPS
        is_chosen = direction == choice
        pen.box(chip, theme.ACCENT if is_chosen else theme.WELL, 6)
        label = pen.text(name, (chip.x + 8, chip.centery), 12, theme.INK if is_chosen else theme.MUTED)
        colour = theme.INK if is_chosen else theme.TEXT if is_open else theme.FAINT
        value = figure(options[direction], 2 if abs(options[direction]) < 100 else 0)
        at, room = (chip.right - 7, chip.centery), width - label.w - 16
        pen.text(value if is_open or is_chosen else "wall", at, 12.5, colour, "midright", "mono", room)

    for equation in run.learner.equations()[:1]:
        draw_equation(pen, FRect(inside.x, inside.y + 34, inside.w, 44), equation)
    pen.text(run.learner.reason(), (inside.x, inside.y + 92), 12.5, theme.MUTED, width=inside.w)


def draw_trials(pen: Pen, rect: FRect, racers: Sequence[Racer]) -> None:
    first = racers[0][2]
    limit, aside = first.level.step_limit, "log scale"
    if first.trials and len(racers) == 1:
        aside = f"last: {first.score.last_length:,}{'' if first.score.reached else ', called off'}   {aside}"
    inside = card(pen, rect, "Steps to goal, per trial", aside)
    lines, cuts = [], []
    for name, colour, run in racers:
        history = run.state.scoreboard.history
        band = (history.series(LENGTH, LOW), history.series(LENGTH, HIGH)) if history.stride > 1 else None
        lines.append(Series(name, colour, *run.learning_curve(), band))
        is_cut = history.series(CUT) > 0
        cuts.append((history.edges()[1:][is_cut], history.series(LENGTH, HIGH)[is_cut]))
    shortest = first.answers.shortest
    shown = [np.ravel(line.band or line.y) for line in lines] + [steps for _, steps in cuts]
    lengths = np.concatenate([[shortest or 10], *shown])
    span = np.nanmin(lengths), np.nanmax(lengths)
    axes = Axes(pen, inside, (0, max(run.trials for *_, run in racers)), span, log=True)
    if shortest:
        axes.level(shortest, theme.GOOD, f"shortest: {shortest:,}", below=limit >= shortest)
    if any(len(x) for x, _ in cuts):
        axes.level(limit, theme.BAD, f"called off at {limit:,}", dash=3, below=limit < (shortest or 0))
    for line, (trials, steps) in zip(lines, cuts, strict=True):
        axes.line(line)
        for place in set(zip(axes.x(trials).round().tolist(), axes.y(steps).round().tolist(), strict=True)):
            pen.dot(place, 2, theme.BAD)  # a trial that never arrived is no part of the line
    for row, (_, colour, run) in enumerate(racers):
        if run.proved:
            trial = int(run.proof.trial)
            axes.moment(trial, theme.GOOD if len(racers) == 1 else colour, f"proved in trial {trial:,}", row)
    if not any(run.trials for *_, run in racers):
        pen.text("The first trial is under way.", (axes.plot.centerx, axes.plot.y + 12), 12, theme.FAINT, "center")
    axes.read_out([_trial_read_out(line, point) for line in lines if (point := axes.hovered(line)) is not None])


def _trial_read_out(line: Series, point: int) -> str:
    name = f"{line.name}, " if line.name else ""
    if np.isnan(line.y[point]):
        return f"{name}{'near ' if line.band else ''}trial {line.x[point]:,}: called off before it arrived"
    if line.band is None:
        return f"{name}trial {line.x[point]:,}: {line.y[point]:,.0f} steps"
    first, (low, high) = line.x[point - 1] + 1 if point else 1, (side[point] for side in line.band)
    return f"{name}trials {first:,} to {line.x[point]:,}: {low:,.0f} to {high:,.0f} steps, mean {line.y[point]:,.1f}"


def draw_k_study(pen: Pen, rect: FRect, study: KStudy, present_k: int, try_k: Callable[[int], object]) -> None:
    inside = card(pen, rect, "k study", "the built-in td, 1,000 trials each" if study.is_done else "running…")
    width, height = inside.w / len(KS), (inside.h - 18) / 2
    for row, (label, colour) in enumerate(
        (("steps in the last trial (log scale)", theme.LINE), ("slots used", theme.GOOD))
    ):
        top = inside.y + row * height
        pen.text(label, (inside.x, top + 5), 11.5, colour)
        most = max((result[row] for result in study.results.values()), default=1) or 1
        for place, result in enumerate(study.results.values()):
            share = np.log1p(result[row]) / np.log1p(most) if row == 0 else result[row] / most
            bar = FRect(inside.x + place * width + 2, 0, width - 4, max(1, (height - 34) * share))
            bar.bottom = top + height - 5
            pen.box(bar, theme.SHARED if KS[place] < study.maze.columns else colour, 2)
            text = brief(result[row]) if result[row] < 1000 or result[row] >= 1e4 else f"{result[row] / 1000:.0f}k"
            pen.text(text, (bar.centerx, bar.top - 7), min(10, width / 2.2), theme.MUTED, "center")
    for place, k in enumerate(KS):
        column = FRect(inside.x + place * width, inside.y, width, inside.h)
        tip = "k = {}: {:,} steps in the last trial, {:,} slots used".format(k, *study.results.get(k, (0, 0)))
        if k < study.maze.columns:
            tip += "\nBelow the maze's width: cells share keys."
        tip += "\nClick to try it."
        is_lit = pen.hot(column, Call(try_k, k), tip if k in study.results else "") or k == present_k
        pen.text(str(k), (column.centerx, inside.bottom - 7), 11.5, theme.ACCENT if is_lit else theme.MUTED, "center")
