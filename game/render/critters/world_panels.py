"""Draws a world's panels: its graphs over time, the roster of its critters, and the spread of their genes."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from pygame import FRect

from ...sim.critters.event_log import NOBODY, name_of
from ...sim.critters.life import GENES, NEWBORN_STEPS
from ...sim.critters.measures import HIGH, LOW, MEDIAN, appetite
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, ACTIONS, CRITTER, PREDATOR
from ...sim.critters.world import ALIVE, CHOSE, REWARD
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, NoAction
from ..toolkit.charts import Axes, Series, Span, thinned
from ..toolkit.pen import Pen, Point
from .biography import end_of
from .hex_board import SPRITES, SYMBOLS, format_gene

# A name, a colour, a run, and which of its teams: None for all of its critters.
Line = tuple[str, theme.Colour, WorldRun, int | None]
# A critter's name, and its step, energy and total reward at times since it was chosen.
EnergyLog = tuple[str, Sequence[tuple[int, float, float]]]
ACTION_GROUPS = {"move": [0], "right": [1, 2], "round": [3], "left": [4, 5], "rest": [6]}
POINTS, APPETITE_POINTS = 96, 40
LEAST_TILE, LEAST_CHARTS_HEIGHT = 56, 190  # the heights of a place in the roster, and of the genes' charts


def _alive(name: str, colour: theme.Colour, run: WorldRun, team: int | None) -> Series:
    edges, totals = thinned(run.world.history.edges(), 2 * POINTS, run.measures.totals(ALIVE, team))
    started = run.level.settings.critter_count if team is None else run.teams[team].count
    return Series(name, colour, edges, np.append(started, totals / np.diff(edges)))


def _reward(name: str, colour: theme.Colour, run: WorldRun, team: int | None) -> Series:
    totals = run.measures.totals(REWARD, team), run.measures.critter_steps(team)
    edges, rewards, steps = thinned(run.world.history.edges(), POINTS, *totals)
    return Series(name, colour, edges[1:][steps > 0], rewards[steps > 0] / steps[steps > 0])


def _axes(pen: Pen, rect: FRect, title: str, x_range: Span, y_range: Span, latest: str = "") -> Axes:
    """Draw a chart's title, its latest value and its axes."""
    left = pen.text(latest, (rect.right, rect.y + 8), 13, theme.ACCENT, "midright").x
    title = title if pen.measure(title, 13, "bold") <= rect.w else title.replace(" per step", "")
    pen.text(title, (rect.x, rect.y + 8), 13, face="bold", width=left - rect.x - 4 if latest else rect.w + 14)
    return Axes(pen, FRect(rect.x, rect.y + 20, rect.w, rect.h - 20), x_range, y_range)


def _chart(pen: Pen, rect: FRect, title: str, lines: Sequence[Series], x_range: Any, also: float = 0) -> Axes:
    values = np.concatenate([[0, also], *(line.y for line in lines)])
    axes = _axes(pen, rect, title, x_range, (values.min(), values.max()))
    for line in lines:
        axes.line(line)
    hovered = [(line, point) for line in lines if (point := axes.hovered(line)) is not None]
    axes.read_out([f"{line.name}, step {line.x[i]:,.0f}: {widgets.figure(line.y[i])}" for line, i in hovered])
    return axes


def draw_graphs(
    pen: Pen, rect: FRect, lines: list[Line], baseline: WorldRun | None, energy_log: EnergyLog | None, gene: str | None
) -> None:
    """Draw the charts under the world.

    `baseline` is the same world with critters that act at random. `energy_log` is the chosen critter's. With `gene`, a
    chart compares the runs' values of that gene.
    """
    inside, span = widgets.card(pen, rect), (0, max(run.steps for _, _, run, _ in lines))
    runs = list(dict.fromkeys(run for _, _, run, _ in lines))
    count = 2 + len(runs) + bool(energy_log) + bool(gene)
    pitch = (inside.w + 22) / count
    left, middle, *right = (FRect(inside.x + n * pitch, inside.y, pitch - 22, inside.h - 18) for n in range(count))
    if gene:
        draw_gene(pen, right.pop(0), gene, [(name, colour, run.measures.censuses()) for name, colour, run, _ in lines])
    alive, rewards = [_alive(*line) for line in lines], [_reward(*line) for line in lines]
    legend = [line[:2] for line in lines]
    if energy_log:
        name, (steps, energy, earned) = energy_log[0], np.array(energy_log[1]).T
        marks = np.unique(np.searchsorted(steps, np.arange(steps[0], steps[-1], max(20, np.ptp(steps) / 24))))
        rewards.append(Series(name, theme.GOOD, steps[marks][1:], np.diff(earned[marks]) / np.diff(steps[marks])))
        _chart(pen, right.pop(0), f"Energy of {name}", [Series(name, theme.GOOD, steps, energy)], steps[[0, -1]])
        legend.append((name, theme.GOOD))
    random_reward = baseline.summary()["mean_reward"] if baseline else None
    if baseline:
        _, _, x, y, _ = _alive("random", theme.FAINT, baseline, None)
        alive.insert(0, Series("random", theme.FAINT, x[x <= span[1]], y[x <= span[1]]))
        legend.append(("acting at random", theme.FAINT))
    # Breeding predators are so few that their swings show only when their number is scaled up.
    title = "Critters alive"
    if len(runs) == 1 and runs[0].life and runs[0].teams[-1].kind == PREDATOR:
        predators = alive.pop()
        factor = max(1, round(max(line.y.max() for line in alive) / max(1, predators.y.max())))
        alive.append(predators._replace(name=f"predators × {factor}", y=predators.y * factor))
        title, left, middle = f"Critters alive, and predators × {factor}", left.union(middle), right.pop(0)
    _chart(pen, left, title, alive, span)
    axes = _chart(pen, middle, "Reward per step", rewards, span, random_reward or 0)
    if random_reward is not None:
        axes.horizontal(random_reward, theme.FAINT, dash=3)
    for place, run, side in zip(right, runs, (", left", ", right"), strict=False):
        _action_mix(pen, place, run, span, f"Action mix{side}" if len(runs) > 1 else "Action mix")

    x, y = inside.x, inside.bottom - 5
    actions_at = _action_key(pen, (inside.right, y)) if right else inside.right
    for name, colour in legend:
        if x + pen.measure(name, 11.5) + 20 < actions_at:
            x = widgets.swatch(pen, (x, y), colour, name, 11.5)


def _action_key(pen: Pen, end: Point) -> float:
    """Draw the key to the action mix, ending at `end`, and return the x where it starts."""
    x, y = end
    for name, actions in reversed(ACTION_GROUPS.items()):
        x = pen.text(name, (x, y), 11.5, theme.MUTED, "midright").x - 4
        for action in reversed(actions):
            x -= 11
            pen.box(FRect(x, y - 5, 10, 10), theme.ACTIONS[action], 2)
            pen.hot(FRect(x, y - 7, 11, 14), NoAction.TIP, ACTION_NAMES[action])
        x -= 9
    return x


def _action_mix(pen: Pen, rect: FRect, run: WorldRun, span: Any, title: str) -> None:
    axes = _axes(pen, rect, f"{title}, %", span, (0, 100))
    chosen = [run.measures.totals(CHOSE + action) for action in range(ACTIONS)]
    edges, *counts = thinned(run.world.history.edges(), POINTS / 2, *chosen)
    shares = 100 * np.array(counts) / np.maximum(1, np.sum(counts, axis=0))
    tops = np.pad(shares.cumsum(axis=0), ((1, 0), (1, 0)))
    for action, colour in enumerate(theme.ACTIONS):
        axes.area(edges, tops[action], tops[action + 1], colour)
    if (point := axes.hovered(Series("", theme.TEXT, edges[1:], shares[0]))) is not None:
        axes.read_out([f"{name}: {share:.0f}%" for name, share in zip(ACTION_NAMES, shares[:, point], strict=True)])


def critters_alive(run: WorldRun) -> int:
    return sum(run.measures.alive(t) for t, team in enumerate(run.teams) if team.kind == CRITTER)


def draw_roster(pen: Pen, rect: FRect, run: WorldRun, choose: Callable[[int], object]) -> None:
    bodies, settings = run.world.bodies, run.level.settings
    numbers = run.world.log.identities["number"]
    used = np.flatnonzero(numbers != NOBODY)
    count = f"{critters_alive(run):,} of {settings.critter_count:,} alive"
    if predators := int(bodies["alive"].sum()) - critters_alive(run):
        count += f", and {widgets.counted(predators, 'predator')}"
    inside = widgets.card(pen, rect, "Critters", count)
    text = f"{settings.brief} Click a critter, here or in the world, to open its network."
    top = inside.y + pen.paragraph(text, FRect(inside.topleft, (inside.w, 120)), 13.5, theme.MUTED) + 12
    across = 4 if len(used) <= min(24, 4 * int((inside.bottom - top + 8.1) / LEAST_TILE)) else 6
    width = (inside.w + 8) / across
    height = max(LEAST_TILE, min(width, (inside.bottom - top + 8) / max(1, math.ceil(len(used) / across))))
    room = across * int((inside.bottom - top + 8.1) / height)
    shown = used if len(used) <= room else np.flatnonzero(bodies["alive"])
    if len(shown) > room > 0:
        last = inside.right - (width - 8) / 2, top + (room // across - 0.5) * height - 4
        pen.text(f"+{widgets.brief(len(shown) - room + 1)}", last, 13, theme.MUTED, "center")
    shown = shown if len(shown) <= room else shown[: max(0, room - 1)]
    for place, animal in enumerate(shown.tolist()):
        body, (team, _, _) = bodies[animal], run.locate(animal)
        tile = FRect(inside.x + place % across * width, top + place // across * height, width - 8, height - 8)
        name = name_of(numbers[animal])
        fate = f"energy {body.energy:,.0f}" if body.alive else f"{end_of(body.cause)} at step {body.died_at:,}"
        tip = f"{name}, number {numbers[animal]} ({team.name}): {widgets.counted(body.meals, 'meal')}, {fate}"
        hovered = pen.hot(tile, Call(choose, animal), tip)
        pen.box(tile, theme.CONTROL if hovered else theme.WELL, 8)
        pen.text(name, (tile.centerx, tile.y + 10), 11.5, theme.MUTED, "center", width=tile.w - 4)
        centre, size = (tile.centerx, tile.centery + 3), min(tile.w * 0.52, tile.h - 28)
        if not body.alive:
            pen.icon("ghost", centre, size * 0.7)
            continue
        pen.icon(SPRITES[team.kind], centre, size, theme.TEAMS[team.colour], 90)
        bar = FRect(tile.x + 10, tile.bottom - 11, tile.w - 20, 4)
        most = (settings if team.kind == CRITTER else settings.predators).max_energy
        pen.box(bar, theme.CARD, 2)
        pen.box(FRect(bar.topleft, (max(2, bar.w * body.energy / most), 4)), theme.GOOD, 2)


def draw_genes(pen: Pen, rect: FRect, run: WorldRun) -> None:
    rows, settings = run.measures.censuses(), run.level.settings
    generation = rows[-1]["generation"]
    inside = widgets.card(pen, rect, "Genes", "none alive" if np.isnan(generation) else f"generation {generation:,.0f}")
    text = f"{settings.brief} Press J to jump."
    if len(pen.lines(text, inside.w, 13)) * 18.5 + 8 <= inside.h - LEAST_CHARTS_HEIGHT:
        widgets.cut_top(inside, pen.paragraph(text, inside, 13, theme.MUTED) + 8)
    width, height = (inside.w - 20) / 2, (inside.h - 4) / 2
    places = [FRect(inside.x + n % 2 * (width + 20), inside.y + n // 2 * (height + 4), width, height) for n in range(4)]
    for gene, place in zip(GENES, places, strict=False):
        draw_gene(pen, place, gene, [("", theme.LINE, rows)])
    _draw_appetite(pen, places[3], rows)


def draw_gene(pen: Pen, rect: FRect, gene: str, censuses: list[tuple[str, theme.Colour, Any]]) -> None:
    """Chart a gene's median over time. For a single run, a band also shows the middle four fifths."""
    is_alone = len(censuses) == 1
    latest = censuses[0][2][gene][-1, MEDIAN]
    value = format_gene(gene, latest) if is_alone and not np.isnan(latest) else ""
    top = max(np.nan_to_num(rows[gene][:, HIGH if is_alone else MEDIAN]).max() for _, _, rows in censuses)
    span = 0, max(rows["step"][-1] for _, _, rows in censuses)
    title, readings = f"{SYMBOLS[gene]}, {gene.removesuffix('_rate')}", []
    axes = _axes(pen, rect, title, span, (0, 1 if gene == "discount_rate" else top), value)
    for name, colour, rows in censuses:
        living = rows[~np.isnan(rows["generation"])]
        steps, spread = living["step"], living[gene]
        series = Series(name, colour, steps, spread[:, MEDIAN], (spread[:, LOW], spread[:, HIGH]) if is_alone else None)
        axes.line(series)
        if (point := axes.hovered(series)) is not None:
            low, median, high = (format_gene(gene, each) for each in spread[point])
            when = f"{name}, step" if name else "Step"
            readings.append(f"{when} {steps[point]:,}: median {median}, and four in five from {low} to {high}")
    axes.read_out(readings)


def _draw_appetite(pen: Pen, rect: FRect, rows: Any) -> None:
    rows = rows[np.unique(np.linspace(0, len(rows) - 1, APPETITE_POINTS).round().astype(int))]
    series = Series("", theme.GOOD, rows["step"][1:], 100 * appetite(rows[:-1], rows[1:]))
    known = series.y[~np.isnan(series.y)]
    axes = _axes(pen, rect, "Newborns eat", (0, rows["step"][-1]), (0, 100), f"{known[-1]:.0f}%" if len(known) else "")
    axes.horizontal(100 / ACTIONS, theme.FAINT, dash=3)
    axes.line(series)
    meaning = f"How often a critter in its first {NEWBORN_STEPS} steps moves onto food in front of it."
    pen.hot(rect, NoAction.TIP, f"{meaning}\nThe dashes are pure chance.")
