"""The maze itself: its floor and walls, with all that lies on them. The further out the view, the less is drawn."""

from typing import Any

import numpy as np
import pygame
from pygame import Rect

from ...sim.level import MazeLevel
from ...sim.maze.layout import DOWN, LEFT, RIGHT, UP, Maze
from ...sim.maze.run import Window
from ..toolkit import art, theme
from ..toolkit.camera import View
from . import terrain
from .marks import centre_of
from .readings import Readings, draw_readings, draw_wedges

# The least size of a cell, in pixels, at which each is drawn.
WALLS, SMOOTH_WALLS = 2.5, 15


def draw_board(
    surface: pygame.Surface, view: View, level: MazeLevel, readings: Readings | None = None, scale: float = 1
) -> None:
    maze, readings = level.maze, readings or Readings()
    window, size = view.visible(level.shape), view.cell_width
    pixels = _floor(level, window, readings, is_far=size < SMOOTH_WALLS)
    area = view.area_of(*window)
    if size >= SMOOTH_WALLS:
        surface.blit(pygame.transform.scale(art.picture(pixels), area.size), area)
    elif size >= WALLS:
        surface.blit(art.picture(_with_thin_walls(pixels, maze.exits[window], area)), area)
    else:
        # Too far out for walls: those below and to the right of a cell only darken it, for texture.
        closed = maze.exits[window] & (1 << DOWN) == 0
        pixels = np.where(closed, pixels - (pixels >> 2 & 0x3F3F3F), pixels)
        surface.blit(pygame.transform.scale(art.picture(pixels), area.size), area)
    if size < SMOOTH_WALLS:
        _draw_landmarks(surface, view, level, scale)
        return

    if _is_open_ground(maze, window):
        _rule_cells(surface, area, int(size))
    draw_wedges(surface, area, int(size), readings)
    terrain.draw_weather(surface, view, level, window)
    terrain.draw_cells(surface, view, level, window, scale)
    surface.fblits(_walls(maze, window, view))
    _draw_landmarks(surface, view, level, scale)
    draw_readings(surface, view, area, readings, pixels, scale)


def _draw_landmarks(surface: pygame.Surface, view: View, level: MazeLevel, scale: float) -> None:
    """The jumps and the start, which show however far out the view is."""
    terrain.draw_jumps(surface, view, level)
    size = round(max(view.cell_width * 0.44, 12 * scale))
    ring = art.rounded(size, size, size / 2, theme.TEXT, max(1.5, size / 24))
    art.stamp(surface, ring, centre_of(view, level.maze.start))


def _floor(level: MazeLevel, window: Window, readings: Readings, is_far: bool) -> Any:
    maze, shading, bare = level.maze, readings.shading, terrain.floor_colour(level)
    if shading is None:
        pixels = np.full(maze.exits[window].shape, art.packed(bare))
    else:
        palette = art.packed([*shading.ramp, bare])
        pixels = palette.take(np.fmin(np.clip(shading.shares, 0, 1) * 255, 256).astype(np.int16))
    if readings.glow is not None:
        lit = readings.glow > 0
        colours = pixels[lit, None] >> np.array([16, 8, 0], np.uint32) & 255
        pixels[lit] = art.packed(colours + (240.0 - colours) * readings.glow[lit, None] / 2)
    terrain.colour_cells(pixels, level, window, is_far)
    pixels[maze.solid[window]] = art.packed(theme.BLOCK)
    return pixels


def _is_open_ground(maze: Maze, window: Window) -> bool:
    """Whether no thin walls show where one cell ends and the next begins."""
    floor = ~maze.solid[window]
    return not (floor[:, :-1] & floor[:, 1:] & (maze.exits[window][:, :-1] & (1 << RIGHT) == 0)).any()


def _rule_cells(surface: pygame.Surface, area: Rect, size: int) -> None:
    for x in range(area.left + size, area.right, size):
        pygame.draw.line(surface, theme.CARD, (x, area.top), (x, area.bottom - 1))
    for y in range(area.top + size, area.bottom, size):
        pygame.draw.line(surface, theme.CARD, (area.left, y), (area.right - 1, y))


def _with_thin_walls(pixels: Any, exits: Any, area: Rect) -> Any:
    """Each cell's first row and column of pixels are its walls."""
    rows, columns = exits.shape
    dim = theme.mix(theme.WELL, theme.WALL, min(1, 0.3 + area.w / columns / 20))
    doubled = np.full((2 * rows + 1, 2 * columns + 1), art.packed(dim))
    doubled[1::2, 1::2] = pixels
    np.copyto(doubled[1::2, :-1:2], pixels, where=exits & (1 << LEFT) != 0)
    np.copyto(doubled[:-1:2, 1::2], pixels, where=exits & (1 << UP) != 0)

    def spread(cells: int, length: int) -> Any:
        cell = np.arange(length) * cells // length
        return np.append(2 * cell + (np.diff(cell, prepend=-1) == 0), 2 * cells)

    return doubled.take(spread(columns, area.w), axis=1).take(spread(rows, area.h), axis=0)


def _walls(maze: Maze, window: Window, view: View) -> list[Any]:
    """A round-ended stroke for each wall, except between two solid cells."""
    size = int(view.cell_width)
    thickness = max(2, round(size * (0.03 if _is_open_ground(maze, window) else 0.075)))
    exits, solid, blits = maze.exits[window], np.pad(maze.solid[window], 1, mode="edge"), []
    level = np.vstack([exits & (1 << UP) == 0, exits[-1:] & (1 << DOWN) == 0]) & ~(solid[:-1] & solid[1:])[:, 1:-1]
    upright = np.hstack([exits & (1 << LEFT) == 0, exits[:, -1:] & (1 << RIGHT) == 0])
    upright &= ~(solid[:, :-1] & solid[:, 1:])[1:-1]
    corner = np.array(view.area_of(*window).topleft) - thickness // 2
    for walls, shape in ((level, (size + thickness, thickness)), (upright, (thickness, size + thickness))):
        stroke = art.rounded(*shape, thickness / 2, theme.WALL)
        blits += [(stroke, place) for place in (np.argwhere(walls)[:, ::-1] * size + corner).tolist()]
    return blits
