"""Draws a match in the arena. Each side has a shape as well as a colour."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect, Surface, Vector2

from ...sim.critters.match import CRITTERS_A_SIDE, STEPS, Heat
from ..critters import hex_board
from ..toolkit import art, theme, widgets
from ..toolkit.camera import View
from ..toolkit.pen import Pen

# For each side, the distances of its badge's corners from the centre: a star, a triangle, a disc and a diamond.
SHAPES = ((1, 0.48) * 5, (1,) * 3, (0.75,) * 24, (1, 0.7) * 2)
ROW_HEIGHT, FULL_BAR = 58, 650  # few critters earn more points in a heat
GHOST_STEPS = 20
FILM_SIZE, FILM_RATE = (800, 420), 20


class Side(NamedTuple):
    name: str
    about: str
    points: float
    margin: float | None = None  # of a mean over many heats


def _badge(heat: Heat, side: int, size: int) -> Surface:
    middle, turn = Vector2(size / 2), 360 / len(SHAPES[side])
    corners = [middle + Vector2(0, -0.46 * size * reach).rotate(turn * n) for n, reach in enumerate(SHAPES[side])]
    fill = art.css(theme.mix(theme.TEAMS[heat.teams[side].colour], theme.TEXT, 0.35))
    paint = f'fill="{fill}" stroke="{art.css(theme.INK)}" stroke-width="{size / 12}" stroke-linejoin="round"'
    return hex_board.polygon(corners, paint, size, size)


def draw_critters(pen: Pen, view: View, heat: Heat, phase: float) -> None:
    hex_board.draw_life(pen.surface, view, heat.world, heat.teams, phase, GHOST_STEPS)
    badges = [_badge(heat, side, max(8, round(view.cell_width * 0.66))) for side in range(len(heat.policies))]
    for animal in np.flatnonzero(heat.world.bodies["alive"]).tolist():
        x, y = hex_board.position_of(view, heat.world, animal, phase)
        art.stamp(pen.surface, badges[animal // CRITTERS_A_SIDE], (x, y - view.cell_width * 0.5))


def standings_height(sides: Sequence[Side]) -> float:
    return 50 + ROW_HEIGHT * len(sides)


def draw_standings(pen: Pen, rect: FRect, title: str, heat: Heat, sides: Sequence[Side]) -> None:
    inside = widgets.card(pen, rect, title)
    for number, side in enumerate(sides):
        row, colour = widgets.cut_top(inside, ROW_HEIGHT), theme.TEAMS[heat.teams[number].colour]
        pen.stamp(_badge(heat, number, round(36 * pen.scale)), (row.x + 16, row.y + 25))
        row = FRect(row.x + 42, row.y, row.w - 42, row.h)
        points = widgets.brief(side.points) + ("" if side.margin is None else f" ± {side.margin:.0f}")
        right = pen.text(points, (row.right, row.y + 12), 15, anchor="midright", face="bold").x
        pen.text(side.name, (row.x, row.y + 12), 15, face="bold", width=right - row.x - 8)
        pen.box(bar := FRect(row.x, row.y + 24, row.w, 8), theme.CONTROL, 4)
        pen.box(FRect(bar.topleft, (bar.w * min(1, side.points / FULL_BAR), bar.h)), colour, 4)
        pen.text(side.about, (row.x, row.y + 43), 12.5, theme.MUTED, width=row.w)


def in_heat(sides: Sequence[Side], heat: Heat) -> list[Side]:
    """Return the sides with the points that they have so far in one heat."""
    return [Side(side.name, side.about, points) for side, points in zip(sides, heat.points().tolist(), strict=True)]


def film(heat: Heat, result_title: str, results: Sequence[Side]) -> Iterator[Surface]:
    """Play a new heat to its end, with a frame for each step, and then show the results for three seconds."""
    ground, (width, height) = Surface(FILM_SIZE, 0, 32), FILM_SIZE
    view = hex_board.world_camera(*heat.level.shape).view(pygame.Rect(0, 0, width - 280, height))
    ground.fill(theme.BACKGROUND)
    hex_board.draw_ground(ground, view, heat.world, heat.teams)
    for frame in range(STEPS + 3 * FILM_RATE):
        heat.advance(int(frame < STEPS))
        draw_critters(pen := Pen(ground.copy()), view, heat, 1)
        title, sides = ("Points in this heat", in_heat(results, heat)) if frame < STEPS else (result_title, results)
        draw_standings(pen, FRect(width - 276, 8, 268, height - 16), title, heat, sides)
        yield pen.surface
