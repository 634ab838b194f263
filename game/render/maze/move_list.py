"""The moves of a walk, newest first, each with what came of it."""

from collections.abc import Reversible

from pygame import FRect

from ...sim.maze.layout import DIRECTION_NAMES
from ..toolkit import theme, widgets
from ..toolkit.pen import Pen
from .marks import ANGLES
from .moves import Move
from .terrain import colour_of

ROW = 24


def draw_moves(pen: Pen, rect: FRect, moves: Reversible[tuple[int, Move]]) -> None:
    inside = widgets.card(pen, rect, "Your moves", "reward")
    shown = list(reversed(moves))[: int(inside.h // ROW)]
    if not shown:
        pen.text("None yet.", (inside.x, inside.y + ROW / 2), 13.5, theme.MUTED)
    for row, (step, move) in enumerate(shown):
        y, colour = inside.y + (row + 0.5) * ROW, theme.MUTED if row else theme.TEXT
        pen.text(f"{step:,}", (inside.x + 40, y), 13, theme.FAINT, "midright")
        pen.icon("arrow", (inside.x + 60, y), 13, colour, ANGLES[move.aimed])
        pen.text(", ".join([DIRECTION_NAMES[move.aimed], *move.events()]), (inside.x + 76, y), 13.5, colour)
        pen.text(widgets.reward_text(move.reward), (inside.right, y), 13.5, colour_of(move.reward), "midright")
