"""Draws the grid: its floor, walls and special cells, and a learner's numbers in them. Further out, less is drawn."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import Surface, Vector2

from ...sim.level import MazeLevel
from ...sim.maze.layout import DOWN, LEFT, RIGHT, UP, Cell, Maze
from ...sim.maze.trial_run import Window
from ..toolkit import art, theme
from ..toolkit.camera import CRISP, View
from ..toolkit.widgets import brief, slight
from .cell_types import Jump, type_of, types_in
from .marks import ANGLES, Tiles, centre_of, dotted_arc, tag, towards

# The least size of a cell, in pixels, at which each is drawn. Numbers and arrows grow with the text size.
ARROWS, WEDGES, NUMBERS, WEDGE_NUMBERS = 17, 25, 33, 120
THIN_WALLS, DETAILS, REWARDS = 2.5, 15, 26
MOST_ARCS, MOST_GUSTS = 60, 3
INKS = theme.TEXT, theme.INK


class Shading(NamedTuple):
    """Holds a value for each visible cell, and its colour. NaN marks a cell that was never visited."""

    label: str  # in the legend
    ends: tuple[float, float]  # of the legend's colour bar
    ramp: Any
    values: Any  # (rows, columns)
    shares: Any  # each value's place on the ramp, from 0 to 1
    decimals: int = 1
    wedges: Any = None  # (rows, columns, 4): a value for each direction, shown in place of the cell's one


class Readings(NamedTuple):
    """Holds everything that the visible cells show of what the learner knows."""

    shading: Shading | None = None
    arrows: Any = None  # a direction for each cell, or −1
    chances: Any = None  # (rows, columns, 4), or NaN: shown in place of the arrows
    glow: Any = None  # from 0 to 1: how much to light each cell up
    route: Sequence[Cell] = ()  # where the arrows lead from the start
    has_numbers: bool = True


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
        pixels[lit] = art.packed(colours + (np.array(theme.SHARED, float) - colours) * readings.glow[lit, None] * 0.8)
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
    for width, colour in ((thickness + 2, theme.INK), (thickness, theme.WALL)):  # the dark edge shows on a light floor
        for walls, shape in ((across, (tiles.size + width, width)), (upright, (width, tiles.size + width))):
            tiles.stamp(art.rounded(*shape, width / 2, colour), walls, -(width // 2))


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
    words = np.where(level.maze.goals[tiles.window], 0, level.maze.words[tiles.window])
    for number in np.unique(words).tolist():
        if rule := level.kinds.get(word := level.maze.vocabulary[number]):
            cell_type, cells = type_of(word, rule, level.maze), words == number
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


# A learner's numbers.


def beside_wedge_numbers(view: View, scale: float) -> Vector2:
    """Return how far from the centres of cells with wedges a line must run, to miss their numbers."""
    size = view.cell_width
    if size < NUMBERS * scale:
        return Vector2()
    return Vector2(-0.15, 0.15) * size if size >= WEDGE_NUMBERS * scale else Vector2(-0.37, 0.28) * size


def _label(value: float, decimals: int, room: int, pixels: int) -> tuple[str, int]:
    """Format a value for a place that holds `room` characters of this size. Return the text and its size.

    Decimals are dropped only while the number stays within a twentieth of the truth. After that, the text shrinks.
    """
    places = [each for each in range(decimals, -1, -1) if abs(round(value, each) - value) <= abs(value) / 20]
    labels = [brief(value, each).replace(",", "") for each in places] or [slight(value, 2 if abs(value) >= 0.1 else 1)]
    label = next((label for label in labels if len(label) <= room), labels[-1])
    return label, round(pixels * min(1, (room + 0.5) / len(label)))


@lru_cache(maxsize=512)
def _wedge(size: int, direction: int, colour: theme.Colour) -> pygame.Surface:
    middle = size / 2
    shape = f'<path d="M{middle + 0.7} {middle}L{size - 0.5} {size - 1.2}V1.2z" fill="{art.css(colour)}"'
    return art.vector(f'{shape} transform="rotate({ANGLES[direction]} {middle} {middle})"/>', size, size)


def _wedge_colours(shading: Shading) -> Any:
    low, high = shading.ends
    return theme.shades(((shading.wedges - low) / (high - low) * 31).round() / 31, shading.ramp)


def draw_wedges(tiles: Tiles, readings: Readings) -> None:
    shading, surface, size = readings.shading, tiles.surface, tiles.size
    if not shading or shading.wedges is None or size < WEDGES:
        return
    visited = ~np.isnan(shading.values)
    tiles.stamp(art.rounded(size, size, 0, theme.CARD), visited)
    for corner, colours in zip(tiles.corners(visited).tolist(), _wedge_colours(shading)[visited].tolist(), strict=True):
        surface.fblits([(_wedge(size, way, tuple(colour)), corner) for way, colour in enumerate(colours)])
    if readings.glow is not None:
        strengths = readings.glow.astype(float).round(1)
        for strength in set(strengths[visited].tolist()) - {0}:
            tiles.stamp(_halo(size, strength), visited & (strengths == strength))


def _halo(size: int, strength: float) -> pygame.Surface:
    edge, pink = max(2, size / 24), art.css(theme.SHARED)
    box = f'x="{edge}" y="{edge}" width="{size - 2 * edge}" height="{size - 2 * edge}" rx="{edge * 2}"'
    paint = f'fill="{pink}" fill-opacity="{strength * 0.3}" stroke="{pink}" stroke-opacity="{strength}"'
    return art.vector(f'<rect {box} {paint} stroke-width="{edge}"/>', size, size)


def draw_readings(tiles: Tiles, readings: Readings, floor: Any) -> None:
    """Draw the route, the numbers and the arrows. `floor` has each cell's colour, as a packed pixel."""
    size, scale, shading = tiles.size, tiles.scale, readings.shading
    is_light = _is_light(floor >> 16 & 255, floor >> 8 & 255)
    side, offsets = round(size * (0.24 if size > 40 else 0.42)), [Vector2()] * 4  # of the arrows
    if not (shading and readings.has_numbers) or size < NUMBERS * scale:
        _draw_route(tiles, readings.route, Vector2())
    elif shading.wedges is None or size < WEDGES:
        _draw_route(tiles, readings.route, Vector2(0.38, 0.28) * size)
        _draw_numbers(tiles, shading, is_light)
        offsets = [Vector2(0, size * 0.1 if size < 60 else 0)] * 4
    elif size >= WEDGE_NUMBERS * scale:
        _draw_route(tiles, readings.route, beside_wedge_numbers(tiles.view, scale))
        _draw_wedge_numbers(tiles, shading)
        side = round(size * 0.18)
    else:
        _draw_route(tiles, readings.route, beside_wedge_numbers(tiles.view, scale))
        _draw_best_values(tiles, shading)
        side, offsets = round(size * 0.22), [towards(way) * size * (0.33 if way % 2 else 0.41) for way in range(4)]
    if readings.chances is not None:
        _draw_chances(tiles, readings.chances, is_light)
    elif readings.arrows is not None:
        for way, light in np.ndindex(4, 2):
            arrow, cells = art.sprite("arrow", side, INKS[light], ANGLES[way], 0.7), readings.arrows == way
            tiles.stamp(arrow, cells & (is_light == light), offsets[way] + Vector2((size - side) // 2))


def _is_light(red: Any, green: Any) -> Any:
    """Return 1 for a colour on which dark text reads better, and otherwise 0: an index into `INKS`."""
    return (red * 0.3 + green * 0.6 > 122) * 1


def _draw_route(tiles: Tiles, route: Sequence[Cell], offset: Vector2) -> None:
    """Draw the route with dashes, so that it does not look like a wall."""
    width = max(2, round(tiles.size / 40))
    for start, end in pairwise(centre_of(tiles.view, cell) + offset for cell in route):
        count = max(2, round(start.distance_to(end) / (6 * width)))
        for number in range(count):
            dash = start.lerp(end, (number + 0.2) / count), start.lerp(end, (number + 0.8) / count)
            pygame.draw.aaline(tiles.surface, theme.CARD, *dash, width + 2)
            pygame.draw.aaline(tiles.surface, theme.TEXT, *dash, width)


def _draw_numbers(tiles: Tiles, shading: Shading, is_light: Any) -> None:
    """Write each cell's value at its top left."""
    pixels = round(min(tiles.size * 0.28, 6.5 * tiles.scale + tiles.size * 0.1))
    room = int(tiles.size * 0.86 / (pixels * 0.6))
    for row, column in np.argwhere(~np.isnan(shading.values)).tolist():
        value = shading.values[row, column]
        label, size = _label(value, shading.decimals if abs(value) < 99.95 else 0, room, pixels)
        image = art.lettering(label, "mono", size, INKS[is_light[row, column]])
        tiles.surface.blit(image, tiles.point(row + 0.06, column + 0.09))


def _draw_best_values(tiles: Tiles, shading: Shading) -> None:
    """Write the value of each cell's best action, between its four wedges."""
    pixels = round(min(tiles.size * 0.23, 6.5 * tiles.scale + tiles.size * 0.085))
    room = max(3, int(tiles.size * 0.52 / (pixels * 0.6)))  # characters, between the arrows at its sides
    for row, column in np.argwhere(~np.isnan(shading.values)).tolist():
        image = tag(*_label(shading.values[row, column], shading.decimals, room, pixels), face="mono")
        art.stamp(tiles.surface, image, tiles.point(row + 0.5, column + 0.5))


def _draw_wedge_numbers(tiles: Tiles, shading: Shading) -> None:
    colours, pixels = _wedge_colours(shading).tolist(), round(5 * tiles.scale + tiles.size * 0.05)
    for row, column, way in np.argwhere(~np.isnan(shading.wedges)).tolist():
        label, colour = (
            _label(shading.wedges[row, column, way], shading.decimals, 5, pixels),
            tuple(colours[row][column][way]),
        )
        image = tag(*label, INKS[_is_light(*colour[:2])], "mono", colour)
        art.stamp(tiles.surface, image, tiles.point(row + 0.5, column + 0.5) + towards(way) * tiles.size * 0.31)


def _draw_chances(tiles: Tiles, chances: Any, is_light: Any) -> None:
    """Draw an arrow for every action, with an area in proportion to its probability."""
    sides = (np.sqrt(np.nan_to_num(chances)) * tiles.size * 0.36).round().astype(int)
    for row, column, way in np.argwhere(sides > 2).tolist():
        side, centre = int(sides[row, column, way]), tiles.point(row + 0.58, column + 0.5)
        image = art.sprite("arrow", side, INKS[is_light[row, column]], ANGLES[way], 0.8)
        art.stamp(tiles.surface, image, centre + towards(way) * (tiles.size * 0.06 + side * 0.4))
