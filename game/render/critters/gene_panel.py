"""Each gene's spread over time, and how well newborns feed."""

from typing import Any

import numpy as np
from pygame import FRect

from ...sim.critters.census import HIGH, LOW, MEDIAN, appetite
from ...sim.critters.life import GENES, NEWBORN_STEPS
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTIONS
from ..toolkit import theme, widgets
from ..toolkit.actions import NoAction
from ..toolkit.charts import Axes, Series
from ..toolkit.pen import Pen
from .colouring import SYMBOLS, spelled

TITLES = {"learning_rate": "learning", "discount_rate": "discount", "exploitation_rate": "exploitation"}
APPETITE_POINTS = 40
LEAST_CHARTS_HEIGHT = 190


def draw_genes(pen: Pen, rect: FRect, run: WorldRun) -> None:
    rows, settings = run.measures.censuses(), run.level.settings
    generation = rows[-1]["generation"]
    inside = widgets.card(pen, rect, "Genes", "none alive" if np.isnan(generation) else f"generation {generation:,.0f}")
    story = f"{settings.brief} Press J to jump."
    if len(pen.lines(story, inside.w, 13)) * 18.5 + 8 <= inside.h - LEAST_CHARTS_HEIGHT:
        used = pen.paragraph(story, inside, 13, theme.MUTED) + 8
        inside = FRect(inside.x, inside.y + used, inside.w, inside.h - used)
    width, height = (inside.w - 20) / 2, (inside.h - 4) / 2
    places = [FRect(inside.x + n % 2 * (width + 20), inside.y + n // 2 * (height + 4), width, height) for n in range(4)]
    for gene, place in zip(GENES, places, strict=False):
        draw_gene(pen, place, gene, [("", theme.LINE, rows)])
    _draw_appetite(pen, places[3], rows)


def draw_gene(pen: Pen, rect: FRect, gene: str, censuses: list[tuple[str, theme.Colour, Any]]) -> None:
    """The median. For one run, also the band that holds four critters in five."""
    is_alone = len(censuses) == 1
    latest = censuses[0][2][gene][-1, MEDIAN]
    value = spelled(gene, latest) if is_alone and not np.isnan(latest) else ""
    plot = _heading(pen, rect, f"{SYMBOLS[gene]}, {TITLES[gene]}", value)
    top = max(np.nan_to_num(rows[gene][:, HIGH if is_alone else MEDIAN]).max() for _, _, rows in censuses)
    span = 0, max(rows["step"][-1] for _, _, rows in censuses)
    axes, readings = Axes(pen, plot, span, (0, 1 if gene == "discount_rate" else top)), []
    for name, colour, rows in censuses:
        living = rows[~np.isnan(rows["generation"])]
        steps, spread = living["step"], living[gene]
        series = Series(name, colour, steps, spread[:, MEDIAN], (spread[:, LOW], spread[:, HIGH]) if is_alone else None)
        axes.line(series)
        if (point := axes.hovered(series)) is not None:
            low, median, high = (spelled(gene, each) for each in spread[point])
            when = f"{name}, step" if name else "Step"
            readings.append(f"{when} {steps[point]:,}: median {median}, and four in five from {low} to {high}")
    axes.read_out(readings)


def _draw_appetite(pen: Pen, rect: FRect, rows: Any) -> None:
    rows = rows[np.unique(np.linspace(0, len(rows) - 1, APPETITE_POINTS).round().astype(int))]
    series = Series("", theme.GOOD, rows["step"][1:], 100 * appetite(rows[:-1], rows[1:]))
    known = series.y[~np.isnan(series.y)]
    plot = _heading(pen, rect, "Newborns eat", f"{known[-1]:.0f}%" if len(known) else "")
    axes = Axes(pen, plot, (0, rows["step"][-1]), (0, 100))
    axes.level(100 / ACTIONS, theme.FAINT, "", dash=3)
    axes.line(series)
    meaning = (
        f"How often a critter in its first {NEWBORN_STEPS} steps moves onto food in front of it.\n"
        "The dashes are pure chance."
    )
    pen.hot(rect, NoAction.TIP, meaning)


def _heading(pen: Pen, rect: FRect, title: str, value: str) -> FRect:
    """Returns the room under it."""
    left = pen.text(value, (rect.right, rect.y + 8), 13, theme.ACCENT, "midright").x
    pen.text(title, (rect.x, rect.y + 8), 13, face="bold", width=left - rect.x - 4)
    return FRect(rect.x, rect.y + 18, rect.w, rect.h - 18)
