"""Small shapes that the board and the robot share: places, tags and arcs."""

from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Vector2

from ...sim.maze.layout import Cell, Maze
from ..toolkit import art, theme
from ..toolkit.camera import View

ANGLES = (180, 90, 0, 270)  # by direction
MOST_DOTS = 150


def cell_rect(view: View, cell: Cell) -> Rect:
    return view.area_of(slice(cell[0], cell[0] + 1), slice(cell[1], cell[1] + 1))


def centre_of(view: View, cell: Sequence[int]) -> Vector2:
    return Vector2(view.to_screen(cell[1] + 0.5, cell[0] + 0.5))


def cell_at(view: View, maze: Maze, point: tuple[float, float]) -> Cell | None:
    x, y = view.to_grid(point)
    return (int(y), int(x)) if 0 <= x < maze.columns and 0 <= y < maze.rows else None


def towards(direction: int) -> Vector2:
    return Vector2(1, 0).rotate(ANGLES[direction])


@lru_cache(maxsize=1024)
def tag(
    text: str, pixels: int, colour: theme.Colour = theme.TEXT, face: str = "bold", ground: theme.Colour = theme.CARD
) -> pygame.Surface:
    """Words on a ground of their own, which can be read over anything."""
    words, height = art.lettering(text, face, pixels, colour), round(pixels * 1.45)
    image = art.rounded(words.get_width() + round(pixels * 0.6), height, height / 2, ground).copy()
    art.stamp(image, words, image.get_rect().center)
    return image


def along_arc(start: Vector2, end: Vector2, share: float) -> Vector2:
    """A point of the curve that a jump follows."""
    bulge = (end - start).rotate(-90 if end.x >= start.x else 90) * 0.55
    return start.lerp(end, share) + bulge * share * (1 - share)


def dotted_arc(
    surface: pygame.Surface, start: Vector2, end: Vector2, width: int, colour: theme.Colour, clear: float = 0
) -> None:
    """If it keeps `clear` of its two ends, it has an arrowhead."""
    count = min(MOST_DOTS, int(start.distance_to(end) / width / 2.4) + 2)
    points = [along_arc(start, end, number / count) for number in range(count + 1)]
    points = [point for point in points if min(point.distance_to(start), point.distance_to(end)) >= clear]
    for point in points:
        art.stamp(surface, art.rounded(width + 2, width + 2, width, theme.INK), point)
        art.stamp(surface, art.rounded(width, width, width, colour), point)
    if clear and points:
        angle = round(Vector2(1, 0).angle_to(end - points[-1]))
        art.stamp(surface, art.sprite("arrow", width * 4, colour, angle), points[-1])
