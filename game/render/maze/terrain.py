"""Draws the grid: its floor, walls, special cells, ice and wind. The further out the view is, the less is drawn."""

from typing import Any

import numpy as np
import pygame
from pygame import Surface

from ...sim.level import MazeLevel
from ...sim.maze.layout import DOWN, LEFT, RIGHT, UP, Maze
from ...sim.maze.run import Window
from ..toolkit import art, theme
from ..toolkit.camera import CRISP, View
from .cell_types import Jump, type_of, types_in
from .marks import Tiles, centre_of, dotted_arc
from .readings import Readings, draw_readings, draw_wedges

# The least size of a cell, in pixels, at which each is drawn.
THIN_WALLS, DETAILS, REWARDS = 2.5, 15, 26
MOST_ARCS, MOST_GUSTS = 60, 3
BLANK = Readings()


def draw_board(surface: Surface, view: View, level: MazeLevel, readings: Readings = BLANK, scale: float = 1) -> None:
    """Draw the level, with a learner's numbers in its cells if `readings` are given."""
    maze, tiles = level.maze, Tiles(surface, view, view.visible(level.shape), scale)
    is_far = view.cell_width < DETAILS
    pixels = _floor(level, tiles.window, readings, is_far)
    if is_far:
        _draw_from_far(tiles, pixels, maze.exits[tiles.window])
        _draw_landmarks(tiles, level)
        return
    art.paint_pixels(surface, pixels, tiles.area)
    # Without thin walls, nothing else would show where one cell ends and the next begins.
    floor = ~maze.solid[tiles.window]
    has_thin_walls = (floor[:, :-1] & floor[:, 1:] & (maze.exits[tiles.window][:, :-1] & (1 << RIGHT) == 0)).any()
    if not has_thin_walls:
        _draw_grid_lines(tiles)
    draw_wedges(tiles, readings)
    _draw_ice_and_wind(tiles, level)
    _draw_special_cells(tiles, level)
    _draw_walls(tiles, maze, max(2, round(tiles.size * (0.075 if has_thin_walls else 0.03))))
    _draw_landmarks(tiles, level)
    draw_readings(tiles, readings, pixels)


def _floor(level: MazeLevel, window: Window, readings: Readings, is_far: bool) -> Any:
    """Return each visible cell's colour, as a packed pixel."""
    maze, shading, slip = level.maze, readings.shading, level.settings.slip
    bare = theme.mix(theme.WELL, theme.ICE, min(1, 0.25 + slip)) if slip else theme.WELL
    if shading is None:
        pixels = np.full(maze.exits[window].shape, art.packed(bare))
    else:
        palette = art.packed([*shading.ramp, bare])  # the last is for NaN
        pixels = palette.take(np.fmin(np.clip(shading.shares, 0, 1) * 255, 256).astype(np.int16))
    if readings.glow is not None:
        lit = readings.glow > 0
        colours = pixels[lit, None] >> np.array([16, 8, 0], np.uint32) & 255
        pixels[lit] = art.packed(colours + (240.0 - colours) * readings.glow[lit, None] / 2)
    if grounds := {each.word: each.ground(is_far) for each in types_in(level)}:
        # Close up, a cell where the robot can stand keeps the colour of its value.
        special = level.cells_where(lambda rule: is_far or not rule.can_be_stood_on)[window]
        palette = art.packed([grounds.get(word) or bare for word in maze.vocabulary])
        pixels[special] = palette[maze.words[window][special]]
    pixels[maze.solid[window]] = art.packed(theme.BLOCK)
    return pixels


def _draw_from_far(tiles: Tiles, pixels: Any, exits: Any) -> None:
    """Draw the floor with walls one pixel thick. With no room even for those, a wall darkens the cell above it."""
    (rows, columns), area = exits.shape, tiles.area
    if tiles.view.cell_width < THIN_WALLS:
        darker = pixels - (pixels >> 2 & 0x3F3F3F)
        art.paint_pixels(tiles.surface, np.where(exits & (1 << DOWN), pixels, darker), area)
        return
    # Odd rows and columns are cells, and even ones are the walls between them.
    wall = theme.mix(theme.WELL, theme.WALL, min(1, 0.3 + area.w / columns / 20))
    doubled = np.full((2 * rows + 1, 2 * columns + 1), art.packed(wall))
    doubled[1::2, 1::2] = pixels
    np.copyto(doubled[1::2, :-1:2], pixels, where=exits & (1 << LEFT) != 0)
    np.copyto(doubled[:-1:2, 1::2], pixels, where=exits & (1 << UP) != 0)

    def spread(cells: int, length: int) -> Any:
        cell = np.arange(length) * cells // length
        return np.append(2 * cell + (np.diff(cell, prepend=-1) == 0), 2 * cells)

    image = doubled.take(spread(columns, area.w), axis=1).take(spread(rows, area.h), axis=0)
    art.paint_pixels(tiles.surface, image, pygame.Rect(area.topleft, image.shape[::-1]))


def _draw_grid_lines(tiles: Tiles) -> None:
    area, size = tiles.area, tiles.size
    for x in range(area.left + size, area.right, size):
        pygame.draw.line(tiles.surface, theme.CARD, (x, area.top), (x, area.bottom - 1))
    for y in range(area.top + size, area.bottom, size):
        pygame.draw.line(tiles.surface, theme.CARD, (area.left, y), (area.right - 1, y))


def _draw_walls(tiles: Tiles, maze: Maze, thickness: int) -> None:
    """Draw a round-ended stroke for each wall, except between two solid cells."""
    exits, solid = maze.exits[tiles.window], np.pad(maze.solid[tiles.window], 1, mode="edge")
    across = np.vstack([exits & (1 << UP) == 0, exits[-1:] & (1 << DOWN) == 0]) & ~(solid[:-1] & solid[1:])[:, 1:-1]
    upright = np.hstack([exits & (1 << LEFT) == 0, exits[:, -1:] & (1 << RIGHT) == 0])
    upright &= ~(solid[:, :-1] & solid[:, 1:])[1:-1]
    length = tiles.size + thickness
    for walls, shape in ((across, (length, thickness)), (upright, (thickness, length))):
        tiles.stamp(art.rounded(*shape, thickness / 2, theme.WALL), walls, -(thickness // 2))


def _draw_ice_and_wind(tiles: Tiles, level: MazeLevel) -> None:
    """Draw glints on ice, and in a windy column one gust for each cell that the wind pushes."""
    size = tiles.size
    if slip := level.settings.slip:
        glints = art.sprite("ice", size, opacity=round(min(0.8, 0.3 + slip * 0.6), 1))
        tiles.stamp(glints, level.can_stand[tiles.window])
    wind = np.array(level.settings.wind)[tiles.window[1]]
    for strength in set(wind.tolist()) - {0}:
        cells = (wind == strength) & ~level.maze.solid[tiles.window]
        paint = f'fill="{art.css(theme.WIND)}" opacity="{min(0.24, 0.09 * abs(strength))}"'
        tiles.stamp(art.vector(f'<rect width="{size}" height="{size}" {paint}/>', size, size), cells)
        gust = art.sprite("wind", round(size * 0.4), theme.WIND, 0 if strength > 0 else 180, 0.9)
        for number in range(min(abs(strength), MOST_GUSTS)):
            tiles.stamp(gust, cells, (round(size * (0.67 - 0.15 * number)), round(size * 0.04)))


def _draw_special_cells(tiles: Tiles, level: MazeLevel) -> None:
    maze = level.maze
    words = np.where(maze.goals[tiles.window], 0, maze.words[tiles.window])
    for number in np.unique(words).tolist():
        if rule := level.kinds.get(word := maze.vocabulary[number]):
            cell_type, cells = type_of(word, rule, maze), words == number
            cell_type.draw(tiles, cells)
            if tiles.size >= REWARDS * tiles.scale and (rule.reward or cell_type.SHOWS_ZERO):
                cell_type.draw_reward(tiles, cells)


def _draw_landmarks(tiles: Tiles, level: MazeLevel) -> None:
    """Draw the start, and an arc from each jump to where it leads. These show however far out the view is."""
    surface, view, maze, size = tiles.surface, tiles.view, level.maze, max(8, tiles.size)
    jumps = [each for each in types_in(level) if isinstance(each, Jump)][:MOST_ARCS]
    for jump in jumps:
        end = centre_of(view, maze.cell_of(jump.rule.destination))
        art.stamp(surface, art.sprite("landing", size, jump.colour()), end)
        for cell in np.argwhere(maze.where(jump.word))[: MOST_ARCS // len(jumps)].tolist():
            dotted_arc(surface, centre_of(view, cell), end, max(3, size // 18), jump.colour(), clear=size * 0.3)
    ring = round(max(view.cell_width * 0.44, 12 * tiles.scale))
    art.stamp(surface, art.circle(ring, theme.TEXT, max(1.5, ring / 24)), centre_of(view, maze.start))


def draw_coming_change(surface: Surface, view: View, now: Maze, later: Maze) -> None:
    """Draw a dashed frame around each cell that is going to change."""
    if view.cell_width >= CRISP:
        window = view.visible(now.exits.shape)
        words = [np.array(maze.vocabulary)[maze.words[window]] for maze in (now, later)]
        differs = (now.solid != later.solid)[window] | (now.goals != later.goals)[window] | (words[0] != words[1])
        Tiles(surface, view, window).stamp(art.sprite("change", int(view.cell_width), theme.CHANGE), differs)
