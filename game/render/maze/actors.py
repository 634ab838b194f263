"""What moves over the maze from frame to frame: the robot, its trail, flags and highlights."""

import itertools
from collections.abc import Sequence

import numpy as np
import pygame
from pygame import Vector2

from ...sim.maze.layout import Cell, Maze
from ..toolkit import art, theme
from ..toolkit.camera import View, ease
from .board import cell_rect

TRAIL_LENGTH = 48
MOST_FLAGS = 400


def _centre(view: View, cell: Cell) -> Vector2:
    return Vector2(view.to_screen(cell[1] + 0.5, cell[0] + 0.5))


def draw_flags(surface: pygame.Surface, view: View, maze: Maze, scale: float) -> None:
    size = round(max(view.cell_width * 0.72, 20 * scale))
    flag, goals = art.sprite("flag", size), maze.goal_cells
    for goal in goals[:: 1 + len(goals) // MOST_FLAGS].tolist():
        art.stamp(surface, flag, _centre(view, goal))
    ring = round(max(view.cell_width * 0.44, 12 * scale))
    art.stamp(surface, art.rounded(ring, ring, ring / 2, theme.TEXT, max(1.5, ring / 24)), _centre(view, maze.start))


def draw_robot(
    surface: pygame.Surface, view: View, path: Sequence[Cell], phase: float, trail: bool, scale: float
) -> None:
    """`path` ends with the cell that the robot is gliding to, and `phase` says how far it has got."""
    points = [_centre(view, cell) for cell in path[-TRAIL_LENGTH if view.cell_width > 8 else 0 :]]
    headings = [Vector2(1, 0).angle_to(b - a) for a, b in itertools.pairwise(points[-3:])] or [-90.0]
    turn = (headings[-1] - headings[0] + 180) % 360 - 180
    angle = headings[0] + turn * ease(min(1, phase * 2.5))
    if len(points) > 1:
        points[-1] = points[-2].lerp(points[-1], (phase + ease(phase)) / 2)
    if trail:
        _trail(surface, points, max(2, round(view.cell_width / 20)))
    size = round(max(view.cell_width * 0.62, 18 * scale))
    art.stamp(surface, art.sprite("robot", size, angle=round(angle / 6) * 6 % 360), points[-1])


def _trail(surface: pygame.Surface, points: list[Vector2], width: int) -> None:
    for age, (a, b) in enumerate(itertools.pairwise(reversed(points))):
        stroke = pygame.Surface((round(abs(a.x - b.x)) + width, round(abs(a.y - b.y)) + width), pygame.SRCALPHA)
        stroke.fill((*theme.ACCENT, round(225 * (1 - age / max(TRAIL_LENGTH, len(points))) ** 2)))
        surface.blit(stroke, (min(a.x, b.x) - width // 2, min(a.y, b.y) - width // 2))


def highlight(surface: pygame.Surface, view: View, cell: Cell, colour: theme.Colour, scale: float) -> None:
    size = max(cell_rect(view, cell).w, round(9 * scale))
    art.stamp(surface, art.rounded(size, size, size / 8, colour, 2.5 * scale), _centre(view, cell))


def cells_with_key(maze: Maze, k: int, key: int) -> list[Cell]:
    rows = np.arange(maze.rows)
    columns = key - 1 - k * rows
    cells = np.stack([rows, columns], axis=1)[(columns >= 0) & (columns < maze.columns)].tolist()
    return [(row, column) for row, column in cells if not maze.solid[row, column]]


def draw_ties(surface: pygame.Surface, view: View, cells: list[Cell], scale: float) -> None:
    """Cells that share one key, and so one prediction."""
    if len(cells) > 1:
        for a, b in itertools.pairwise(cells):
            pygame.draw.aaline(surface, theme.SHARED, _centre(view, a), _centre(view, b), max(1, round(2 * scale)))
        for cell in cells:
            highlight(surface, view, cell, theme.SHARED, scale)
