"""Zooms and pans over a grid, and converts between grid and screen coordinates."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from pygame import Rect

from .pen import Point

CRISP = 7  # from this many pixels up, a cell is a whole number of them
GLIDE_RATE = 4  # a glide's distance shrinks by a factor of e so many times a second
CLOSEST = 1 / 3  # of the view, for one cell


def ease(phase: float) -> float:
    """Map a time from 0 to 1 onto a motion that starts and ends gently."""
    return phase * phase * (3 - 2 * phase)


class View(NamedTuple):
    """A view says where a grid lies on the screen, in pixels. `port` is the rectangle that shows it."""

    port: tuple[int, int, int, int]
    left: int
    top: int
    cell_width: float
    cell_height: float

    def to_screen(self, x: float, y: float) -> Point:
        return self.left + x * self.cell_width, self.top + y * self.cell_height

    def to_grid(self, point: Point) -> Point:
        return (point[0] - self.left) / self.cell_width, (point[1] - self.top) / self.cell_height

    def visible(self, shape: tuple[int, ...], margin: int = 0) -> tuple[slice, slice]:
        """Return the rows and columns in view. Where cells are smaller than pixels, the slices skip some."""
        port = Rect(self.port)
        (x0, y0), (x1, y1) = self.to_grid(port.topleft), self.to_grid(port.bottomright)
        stride = math.ceil(1 / self.cell_width - 1e-9)

        def span(first: float, last: float, size: int) -> slice:
            start = min(size - 1, max(0, math.floor(first) - margin)) // stride * stride
            return slice(start, max(start + 1, min(size, math.ceil(last) + margin)), stride)

        return span(y0, y1, shape[0]), span(x0, x1, shape[1])

    def area_of(self, rows: slice, columns: slice) -> Rect:
        left, top = map(round, self.to_screen(columns.start, rows.start))
        right, bottom = map(round, self.to_screen(columns.stop, rows.stop))
        return Rect(left, top, max(1, right - left), max(1, bottom - top))


@dataclass
class Camera:
    width: float  # of the grid, in cells
    height: float
    aspect: float = 1.0  # a row's height over a column's width
    zoom: float = 1.0  # 1 shows the whole grid
    centre: Point = (0.0, 0.0)
    is_steered: bool = False  # the player has panned or zoomed, so it follows nobody
    may_leave_grid: bool = False  # until it is steered

    def view(self, port: Rect) -> View:
        """Return the view through `port`, after limiting the zoom and the centre so that the grid stays in it."""
        whole = min(port.w / (self.width + 0.16), port.h / ((self.height + 0.16) * self.aspect))
        whole = max(1e-3, min(whole, min(port.size) * CLOSEST))
        self.zoom = max(1.0, min(self.zoom, min(port.size) * CLOSEST / whole))
        across, down = whole * self.zoom, whole * self.zoom * self.aspect
        if across >= CRISP:
            across, down = int(across), int(down)

        def clamped(centre: float, size: float, room: float) -> float:
            if self.may_leave_grid and not self.is_steered:
                return centre
            reach = room / 2 - 0.08
            return size / 2 if size <= 2 * reach else min(max(centre, reach), size - reach)

        self.centre = x, y = (
            clamped(self.centre[0], self.width, port.w / across),
            clamped(self.centre[1], self.height, port.h / down),
        )
        left, top = round(port.centerx - x * across), round(port.centery - y * down)
        return View((port.x, port.y, port.w, port.h), left, top, across, down)

    def pan(self, view: View, pixels: Point) -> None:
        self.is_steered = True
        self.centre = (self.centre[0] - pixels[0] / view.cell_width, self.centre[1] - pixels[1] / view.cell_height)

    def zoom_at(self, view: View, point: Point, factor: float) -> None:
        """Zoom so that the place under `point` stays under it."""
        port, (x, y) = Rect(view.port), view.to_grid(point)
        self.zoom, self.is_steered = self.zoom * factor, True
        closer = self.view(port)
        self.centre = (
            x - (point[0] - port.centerx) / closer.cell_width,
            y - (point[1] - port.centery) / closer.cell_height,
        )

    def glide(self, view: View, target: Point, cell_width: float, seconds: float) -> None:
        """Move smoothly towards a point of the grid, and towards the zoom at which a cell is so many pixels wide."""
        share, (x, y) = 1 - math.exp(-GLIDE_RATE * seconds), target
        self.centre = self.centre[0] + (x - self.centre[0]) * share, self.centre[1] + (y - self.centre[1]) * share
        if abs(cell_width - view.cell_width) > 2:
            self.zoom *= (cell_width / view.cell_width) ** share
