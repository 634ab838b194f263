"""Draws the words, the graph and the two buttons of the very first screen."""

from itertools import pairwise

import numpy as np
from pygame import FRect

from ..sim.maze.run import MazeRun
from .toolkit import theme, widgets
from .toolkit.actions import Action, Command
from .toolkit.bars import TEXT_SIZE
from .toolkit.charts import Axes
from .toolkit.pen import LINE_SPACING, Pen

SENTENCE = (
    "With no map, this robot starts by guessing 0, and learns by trial and error how many steps each cell is from "
    "the flag."
)
SENTENCE_SIZE, TITLE_HEIGHT, CHOICES_HEIGHT = 20, 72, 84
FEWEST_BARS = 20  # that the graph has room for


def greeting_height(pen: Pen, width: float) -> float:
    lines = pen.lines(SENTENCE, width - 2 * widgets.PAD, SENTENCE_SIZE)
    return TITLE_HEIGHT + len(lines) * SENTENCE_SIZE * LINE_SPACING + 14


def draw_greeting(pen: Pen, rect: FRect) -> None:
    inside, y = rect.inflate(-2 * widgets.PAD, 0), rect.y + 30
    pen.icon("critter", (inside.x + 24, y), 56, theme.TEAMS["coral"])
    pen.text("Critter Lab", (inside.x + 62, y), 38, face="bold")
    widgets.buttons(pen, (rect.right, y), [TEXT_SIZE], leftwards=True)
    pen.paragraph(SENTENCE, FRect(inside.x, inside.y + TITLE_HEIGHT, inside.w, inside.h - TITLE_HEIGHT), SENTENCE_SIZE)


def draw_progress(pen: Pen, rect: FRect, run: MazeRun) -> None:
    """Draw a bar for each trial, green if it took the shortest way. The last bar is the trial under way."""
    trials, steps = run.learning_curve()
    trials, steps = np.append(trials, run.trials + 1), np.append(steps, run.score.length)
    shortest = run.maze.shortest or 1
    colours = [theme.GOOD if length == shortest else theme.LINE for length in steps[:-1]] + [theme.ACCENT]
    inside = widgets.card(pen, rect, "Steps to the flag, in each trial", f"trial {run.trials + 1:,}")
    plot = FRect(inside.x, inside.y + 4, inside.w, inside.h - 30)
    axes = Axes(pen, plot, (0, max(FEWEST_BARS, trials[-1])), (0, max(steps.max(), 6 * shortest)))
    edges, tops = axes.x(np.append(0, trials)).tolist(), axes.y(steps).tolist()
    for (left, right), top, colour in zip(pairwise(edges), tops, colours, strict=True):
        gap = (right - left) / 5 if right - left > 5 else 0
        pen.fill(FRect(left + gap, top, right - left - gap, axes.plot.bottom - top), colour)
    y = inside.bottom - 9
    widgets.swatch(pen, (inside.x, y), theme.GOOD, f"the shortest way: {shortest} steps", 13)
    if run.proved:
        pen.text(f"Learned in {run.proof.trial:,} trials", (inside.right, y), 14, theme.GOOD, "midright", "bold")


def draw_choices(pen: Pen, rect: FRect, explore: Action) -> None:
    width = (rect.w - 12) / 2
    campaign = widgets.Button("Play the campaign", Command.LEVELS, lit=True)
    _draw_choice(pen, FRect(rect.x, rect.y, width, rect.h), campaign, "puzzles, with stars to win")
    sandbox = widgets.Button("Explore", explore)
    _draw_choice(pen, FRect(rect.right - width, rect.y, width, rect.h), sandbox, "with every panel and slider")


def _draw_choice(pen: Pen, rect: FRect, button: widgets.Button, line: str) -> None:
    widgets.button(pen, rect, button._replace(label=""))
    strong, weak = (theme.INK, theme.INK) if button.lit else (theme.TEXT, theme.MUTED)
    pen.text(button.label, (rect.centerx, rect.centery - 11), 19, strong, "center", "bold")
    pen.text(line, (rect.centerx, rect.centery + 15), 13.5, weak, "center")
