"""Provides the positions and small shapes that the grid's drawing code shares."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from pygame import Rect, Surface, Vector2

from ...sim.maze.layout import Cell, Maze
from ...sim.maze.trial_run import Window
from ..toolkit import art
from ..toolkit.camera import View
from ..toolkit.theme import CARD, INK, TEXT, Colour

ANGLES = (180, 90, 0, 270)  # by direction
MOST_DOTS = 150


class Tiles(NamedTuple):
    """Draws on the cells that are in view. Its arrays have an entry for each cell of `window`."""

    surface: Surface
    view: View
    window: Window
    scale: float = 1  # of the text

    @property
    def size(self) -> int:
        return int(self.view.cell_width)

    @property
    def area(self) -> Rect:
        return self.view.area_of(*self.window)

    def corners(self, cells: Any) -> Any:
        """Return the top left pixel of each cell that is marked in `cells`."""
        return np.argwhere(cells)[:, ::-1] * self.size + self.area.topleft

    def stamp(self, image: Surface, cells: Any, offset: Any = (0, 0)) -> None:
        """Draw an image in each marked cell, `offset` pixels from its top left."""
        self.surface.fblits([(image, corner) for corner in (self.corners(cells) + offset).tolist()])

    def point(self, row: float, column: float) -> Vector2:
        return self.area.topleft + Vector2(column, row) * self.size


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
def tag(text: str, pixels: int, colour: Colour = TEXT, face: str = "bold", background: Colour = CARD) -> Surface:
    """Render text on a rounded background, so that it can be read over anything."""
    words, height = art.lettering(text, face, pixels, colour), round(pixels * 1.45)
    image = art.rounded(words.get_width() + round(pixels * 0.6), height, height / 2, background).copy()
    art.stamp(image, words, image.get_rect().center)
    return image


def along_arc(start: Vector2, end: Vector2, share: float) -> Vector2:
    """Return the point `share` of the way along the curve that a jump follows."""
    bulge = (end - start).rotate(-90 if end.x >= start.x else 90) * 0.55
    return start.lerp(end, share) + bulge * share * (1 - share)


def dotted_arc(surface: Surface, start: Vector2, end: Vector2, width: int, colour: Colour, clear: float = 0) -> None:
    """Draw a jump's curve as dots. With `clear`, it stops that far from both ends and has an arrowhead."""
    count = min(MOST_DOTS, int(start.distance_to(end) / width / 2.4) + 2)
    points = [along_arc(start, end, number / count) for number in range(count + 1)]
    points = [point for point in points if min(point.distance_to(start), point.distance_to(end)) >= clear]
    for point in points:
        art.stamp(surface, art.rounded(width + 2, width + 2, width, INK), point)
        art.stamp(surface, art.rounded(width, width, width, colour), point)
    if clear and points:
        angle = round(Vector2(1, 0).angle_to(end - points[-1]))
        art.stamp(surface, art.sprite("arrow", width * 4, colour, angle), points[-1])
