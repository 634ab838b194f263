"""The maze itself: floor, walls, numbers and arrows. The further out the view, the less of it is drawn."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import Rect

from ...sim.maze.layout import DOWN, LEFT, RIGHT, UP, Maze
from ..toolkit import art, theme
from ..toolkit.camera import View
from ..toolkit.widgets import brief

# The least size of a cell, in pixels, at which each is drawn. Numbers and arrows grow with the text size.
WALLS, SMOOTH_WALLS, ARROWS, NUMBERS, WEDGE_NUMBERS = 2.5, 15, 17, 33, 76
ANGLES = (180, 90, 0, 270)  # by direction


class Shading(NamedTuple):
    """What the visible cells show. NaN is a cell never visited."""

    values: Any  # (rows, columns)
    shares: Any  # each value's place on the ramp, from 0 to 1
    ramp: Any
    decimals: int = 1
    wedges: Any = None  # (rows, columns, 4): a value for each direction, shown in place of the cell's one
    wedge_shares: Any = None


def cell_rect(view: View, cell: tuple[int, int]) -> Rect:
    return view.area_of(slice(cell[0], cell[0] + 1), slice(cell[1], cell[1] + 1))


def cell_at(view: View, maze: Maze, point: tuple[float, float]) -> tuple[int, int] | None:
    x, y = view.to_grid(point)
    return (int(y), int(x)) if 0 <= x < maze.columns and 0 <= y < maze.rows else None


def draw_board(
    surface: pygame.Surface,
    view: View,
    maze: Maze,
    shading: Shading | None = None,
    arrows: Any = None,
    scale: float = 1,
    glow: Any = None,
) -> None:
    """`arrows` has a direction, or −1, for each visible cell. `glow` marks cells to light up."""
    window, size = view.visible(maze.exits.shape), view.cell_width
    pixels = _floor(maze, window, shading, glow)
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
        return

    has_wedges = shading is not None and shading.wedges is not None
    if shading and has_wedges:
        _wedges(surface, area, int(size), shading, scale)
    surface.fblits(_walls(maze, (window[0].start, window[0].stop), (window[1].start, window[1].stop), view))
    is_light = _is_light(pixels >> 16 & 255, pixels >> 8 & 255)
    has_numbers = shading is not None and not has_wedges and size >= NUMBERS * scale
    if shading and has_numbers:
        _numbers(surface, area, int(size), shading, is_light, scale)
    if arrows is not None and size >= ARROWS * scale:
        _arrows(surface, area, int(size), arrows, is_light & (not has_wedges), has_numbers)


def _is_light(red: Any, green: Any) -> Any:
    """Whether dark ink reads better on a colour."""
    return red * 0.3 + green * 0.6 > 122


def _floor(maze: Maze, window: tuple[slice, slice], shading: Shading | None, glow: Any) -> Any:
    if shading is None:
        pixels = np.full(maze.exits[window].shape, art.packed(theme.WELL))
    else:
        palette = art.packed([*shading.ramp, theme.WELL])
        pixels = palette.take(np.fmin(np.clip(shading.shares, 0, 1) * 255, 256).astype(np.int16))
    if glow is not None:
        pixels[glow] = (pixels[glow] >> 1 & 0x7F7F7F) + 0x787878
    pixels[maze.solid[window]] = art.packed(theme.BLOCK)
    return pixels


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


def _walls(maze: Maze, rows: tuple[int, int], columns: tuple[int, int], view: View) -> list[Any]:
    """A round-ended stroke for each wall, except between two solid cells."""
    window, size = (slice(*rows), slice(*columns)), int(view.cell_width)
    thickness = max(2, round(size * 0.075))
    exits, solid, blits = maze.exits[window], np.pad(maze.solid[window], 1, mode="edge"), []
    level = np.vstack([exits & (1 << UP) == 0, exits[-1:] & (1 << DOWN) == 0]) & ~(solid[:-1] & solid[1:])[:, 1:-1]
    upright = np.hstack([exits & (1 << LEFT) == 0, exits[:, -1:] & (1 << RIGHT) == 0])
    upright &= ~(solid[:, :-1] & solid[:, 1:])[1:-1]
    corner = np.array(view.area_of(*window).topleft) - thickness // 2
    for walls, shape in ((level, (size + thickness, thickness)), (upright, (thickness, size + thickness))):
        stroke = art.rounded(*shape, thickness / 2, theme.WALL)
        blits += [(stroke, place) for place in (np.argwhere(walls)[:, ::-1] * size + corner).tolist()]
    return blits


def _numbers(surface: pygame.Surface, area: Rect, size: int, shading: Shading, is_light: Any, scale: float) -> None:
    pixels, blits = round(min(size * 0.28, 6.5 * scale + size * 0.1)), []
    for row, column in np.argwhere(~np.isnan(shading.values)).tolist():
        value = shading.values[row, column]
        label = brief(value, shading.decimals if abs(value) < 99.95 else 0).replace(",", "")
        image = art.lettering(label, "mono", pixels, theme.INK if is_light[row, column] else theme.TEXT)
        corner = area.x + column * size, area.y + row * size
        blits.append((image, (corner[0] + size * 0.09, corner[1] + size * 0.06)))
    surface.fblits(blits)


def _arrows(surface: pygame.Surface, area: Rect, size: int, arrows: Any, is_light: Any, low: bool) -> None:
    side = round(size * 0.24) if size > 40 else round(size * 0.42)
    images = [art.sprite("arrow", side, colour, angle, 0.6) for colour in (theme.TEXT, theme.INK) for angle in ANGLES]
    cells = np.argwhere(arrows >= 0)
    corners = (
        cells[:, ::-1] * size
        + area.topleft
        + np.array([size - side, size * (1.2 if low and size < 60 else 1) - side]) // 2
    )
    kinds = (arrows + 4 * is_light)[arrows >= 0].tolist()
    surface.fblits([(images[kind], corner) for kind, corner in zip(kinds, corners.tolist(), strict=True)])


@lru_cache(maxsize=512)
def _wedge(size: int, direction: int, colour: theme.Colour) -> pygame.Surface:
    middle = size / 2
    shape = f'<path d="M{middle + 0.7} {middle}L{size} {size - 0.7}V0.7z" fill="{art.css(colour)}"'
    return art.vector(f'{shape} transform="rotate({ANGLES[direction]} {middle} {middle})"/>', size, size)


def _wedges(surface: pygame.Surface, area: Rect, size: int, shading: Shading, scale: float) -> None:
    if size < NUMBERS * 0.75:
        return
    known = ~np.isnan(shading.wedges)
    colours = theme.shades((shading.wedge_shares[known] * 31).round() / 31, shading.ramp).tolist()
    for row, column in np.argwhere(known.any(axis=2)).tolist():
        surface.fill(theme.CARD, Rect(area.x + column * size, area.y + row * size, size, size).clip(surface.get_clip()))
    for (row, column, direction), colour in zip(np.argwhere(known).tolist(), colours, strict=True):
        corner = pygame.Vector2(area.x + column * size, area.y + row * size)
        surface.blit(_wedge(size, direction, tuple(colour)), corner)
        if size >= WEDGE_NUMBERS * scale:
            value = shading.wedges[row, column, direction]
            ink = theme.INK if _is_light(*colour[:2]) else theme.TEXT
            image = art.lettering(brief(value, int(abs(value) < 9.95)), "mono", round(5 * scale + size * 0.07), ink)
            centre = corner + pygame.Vector2(size / 2) + pygame.Vector2(size * 0.3, 0).rotate(ANGLES[direction])
            art.stamp(surface, image, centre)
