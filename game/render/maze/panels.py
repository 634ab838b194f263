"""The maze's side panels: this step, steps per trial, and the k study."""

from collections.abc import Callable, Sequence

import numpy as np
from pygame import FRect

from game.lab.k_study import KStudy
from game.render.toolkit import theme
from game.render.toolkit.actions import Call
from game.render.toolkit.charts import Axes, Series
from game.render.toolkit.pen import Pen
from game.render.toolkit.widgets import brief, card, figure
from game.sim.history import HIGH, LOW
from game.sim.maze.exercise import KS
from game.sim.maze.layout import DIRECTION_NAMES
from game.sim.maze.run import MazeRun
from game.sim.simulation import curve

Racer = tuple[str, theme.Colour, MazeRun]


def draw_step(pen: Pen, rect: FRect, run: MazeRun) -> None:
    path = run.trail(2)
    if len(path) < 2 or not run.has_note:
        inside = card(pen, rect, "This step")
        pen.paragraph(
            "Each step, the robot looks at its open neighbours, picks one, and learns.", inside, 13, theme.MUTED
        )
        return
    inside = card(pen, rect, "This step", f"from s = {path[0]} to t = {path[1]}")
    note, choice, width = run.robot.note[0], run.last_direction, (inside.w - 18) / 4
    for direction, name in enumerate(DIRECTION_NAMES):
        chip = FRect(inside.x + direction * (width + 6), inside.y, width, 26)
        is_open, is_chosen = run.maze.is_open(path[0], direction), direction == choice
        pen.box(chip, theme.ACCENT if is_chosen else theme.WELL, 6)
        label = pen.text(name, (chip.x + 8, chip.centery), 12, theme.INK if is_chosen else theme.MUTED)
        colour = theme.INK if is_chosen else theme.TEXT if is_open else theme.FAINT
        value = figure(note.seen[direction], 2 if abs(note.seen[direction]) < 100 else 0)
        at, room = (chip.right - 7, chip.centery), width - label.w - 16
        pen.text(value if is_open or is_chosen else "wall", at, 12.5, colour, "midright", "mono", room)

    terms, reason = _equation(run, [figure(note[name]) for name in ("after", "before", "ahead")])
    widths = [max(map(len, term)) for term in terms]
    size = min(14.5, inside.w / (sum(widths) * 0.625))
    for row, colour in enumerate((theme.MUTED, theme.ACCENT)):
        line = "".join(term[row].rjust(width) for term, width in zip(terms, widths, strict=True))
        pen.text(line, (inside.x, inside.y + 45 + 22 * row), size, colour, face="mono")
    pen.text(reason, (inside.x, inside.y + 92), 12.5, theme.MUTED, width=inside.w)


def _equation(run: MazeRun, numbers: list[str]) -> tuple[list[tuple[str, str]], str]:
    """The update, as terms in symbols and in numbers; and why the robot went that way."""
    (after, before, ahead), note, learner = numbers, run.robot.note[0], run.level.settings.learner
    rate, rest = f"{note.rate:.3g}", f"{1 - note.rate:.3g}"
    terms: list[str | tuple[str, str]]
    reason = "It takes the lowest prediction; the first wins a tie."
    if run.own_learner:
        terms = [("Pred(s) was", before), ", is now ", ("Pred(s)", after), "; ", ("Pred(t)", ahead)]
        reason = "Your own learner chose this move and made this update."
    elif learner == "q":
        terms = [("Q(s,a)", after), " = ", ("Q", before), " + ", ("α", rate), " × (−1 + ", ("max Q(t)", ahead)]
        terms += [" − ", ("Q", before), ")"]
        reason = "It explored: this move was a random one." if note.explored else "It took the move with the highest Q."
    elif learner == "planner":
        terms = [("Pred(s)", after), " = 1 + ", ("Pred(t)", ahead)]
        if swept := run.robot.plan[0].swept:  # type: ignore[attr-defined]
            reason = f"Nothing new was next to it, so it first swept {swept:,} cells."
    else:
        terms = [("Pred(s)", after), " = ", ("α", rate), " × (1 + ", ("Pred(t)", ahead), ") + ", ("(1−α)", rest)]
        terms += [" × ", ("Pred(s)", before)]
    return [(term, term) if isinstance(term, str) else term for term in terms], reason


def draw_trials(pen: Pen, rect: FRect, racers: Sequence[Racer]) -> None:
    first = racers[0][2]
    limit, last = first.level.step_limit, first.score.last_length
    latest = ""
    if first.trials and len(racers) == 1:
        was_cut = last >= limit and not first.ended_at_goal
        latest = f"last: {last:,}, called off   " if was_cut else f"last: {last:,}   "
    inside = card(pen, rect, "Steps to goal, per trial", latest + "log scale")
    lines = []
    for name, colour, run in racers:
        history = run.state.course.lengths
        band = (history.series(0, LOW), history.series(0, HIGH)) if history.stride > 1 else None
        lines.append(Series(name, colour, *curve(history, history.series(0)), band))
    shortest = first.maze.shortest
    lengths = np.concatenate([[shortest or 10], *(np.ravel(line.band or line.y) for line in lines)])
    axes = Axes(pen, inside, (0, max(run.trials for *_, run in racers)), (lengths.min(), lengths.max()), log=True)
    if shortest:
        axes.level(shortest, theme.GOOD, f"shortest: {shortest:,}", below=limit >= shortest)
    if lengths.max() >= limit != shortest:
        axes.level(limit, theme.BAD, f"called off at {limit:,}", dash=3, below=limit < (shortest or 0))
    for line in lines:
        axes.line(line)
    for row, (_, colour, run) in enumerate(racers):
        if run.proved:
            trial = int(run.score.proved_trial)
            axes.moment(trial, theme.GOOD if len(racers) == 1 else colour, f"proved in trial {trial:,}", row)
    if not any(run.trials for *_, run in racers):
        pen.text("The first trial is under way.", (axes.plot.centerx, axes.plot.y + 12), 12, theme.FAINT, "center")
    axes.read_out([_trial_read_out(line, point) for line in lines if (point := axes.hovered(line)) is not None])


def _trial_read_out(line: Series, point: int) -> str:
    name = f"{line.name}, " if line.name else ""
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
