"""The pen draws in layout units and scales them to pixels, so that a window of any size is sharp."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import FRect, Rect, Vector2

from . import art
from .actions import Action
from .theme import TEXT, Colour

Point = tuple[float, float]
LINE_SPACING = 1.42


class Hit(NamedTuple):
    """A hit is a place that can be clicked or that has a tooltip."""

    rect: FRect
    action: Action
    tip: str = ""
    room: FRect | None = None  # the panel or board that it is on, which its tip should stay on


class Written(NamedTuple):
    """Records one line of text that was drawn. Tests read the screen through these."""

    rect: FRect
    text: str
    is_cut: bool = False  # by an ellipsis, or by the edge of its panel


class Pen:
    def __init__(self, surface: pygame.Surface, scale: float = 1, mouse: Point | None = None) -> None:
        self.surface, self.scale, self.mouse = surface, scale, mouse
        self.hits: list[Hit] = []  # what can be clicked, topmost last
        self.written: list[Written] = []
        self.cards: list[FRect] = []

    @property
    def area(self) -> FRect:
        return FRect(0, 0, self.surface.get_width() / self.scale, self.surface.get_height() / self.scale)

    def pixels(self, rect: FRect) -> Rect:
        left, top = round(rect.left * self.scale), round(rect.top * self.scale)
        return Rect(left, top, round(rect.right * self.scale) - left, round(rect.bottom * self.scale) - top)

    def units(self, pixels: Sequence[float]) -> FRect:
        return FRect([length / self.scale for length in pixels])

    def is_over(self, rect: FRect) -> bool:
        return self.mouse is not None and rect.collidepoint(self.mouse)

    def hot(self, rect: FRect, action: Action, tip: str = "") -> bool:
        """Make a place clickable. Returns whether the mouse is on it."""
        self.hits.append(Hit(rect, action, tip, self.units([*self.surface.get_clip()]) if tip else None))
        return self.is_over(rect)

    @contextmanager
    def clipped(self, rect: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(self.pixels(rect).clip(before))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def fill(self, rect: FRect, colour: Colour) -> None:
        self.surface.fill(colour, self.pixels(rect).clip(self.surface.get_clip()))

    def box(self, rect: FRect, colour: Colour, radius: float = 8) -> None:
        place, corner = self.pixels(rect), round(radius * self.scale)
        if place.w <= 0 or place.h <= 0:
            return
        corner = min(corner, place.w // 2, place.h // 2)
        # A box is four quarter circles and plain fills, because blending a large image is slow.
        disc = art.circle(2 * corner, colour)
        for right in (0, 1):
            for low in (0, 1):
                spot = place.left + right * (place.w - corner), place.top + low * (place.h - corner)
                self.surface.blit(disc, spot, (right * corner, low * corner, corner, corner))
        self.surface.fill(colour, place.inflate(0, -2 * corner))
        for top in (place.top, place.bottom - corner):
            self.surface.fill(colour, (place.left + corner, top, place.w - 2 * corner, corner))

    def outline(self, rect: FRect, colour: Colour, radius: float = 3, width: float = 1.5) -> None:
        place = self.pixels(rect)
        self.surface.blit(art.rounded(*place.size, radius * self.scale, colour, width * self.scale), place)

    def dot(self, centre: Point | Vector2, radius: float, colour: Colour, ring: float = 0) -> None:
        self.stamp(art.circle(max(2, round(2 * radius * self.scale)), colour, ring * self.scale), centre)

    def icon(self, name: str, centre: Point | Vector2, size: float, colour: Colour = TEXT, angle: int = 0) -> None:
        self.stamp(art.sprite(name, round(size * self.scale), colour, angle), centre)

    def stamp(self, image: pygame.Surface, centre: Point | Vector2) -> None:
        x, y = centre[0] * self.scale, centre[1] * self.scale
        self.surface.blit(image, (round(x - image.width / 2), round(y - image.height / 2)))

    def rule(self, start: Point, end: Point, colour: Colour, dash: float = 0) -> None:
        """Draw a thin horizontal or vertical line."""
        thin = max(1, round(self.scale)) / self.scale
        line = FRect(start, (max(end[0] - start[0], thin), max(end[1] - start[1], thin)))
        if not dash:
            self.fill(line, colour)
            return
        for offset in np.arange(0, max(line.size), 2 * dash).tolist():
            part = (line.x + offset, line.y, dash, thin) if line.w > line.h else (line.x, line.y + offset, thin, dash)
            self.fill(line.clip(part), colour)

    def curve(self, points: Sequence[Point] | Any, colour: Colour, width: float = 1.5) -> None:
        if len(points) < 2:
            return
        path = np.asarray(points) * self.scale
        if len(path) == 2:  # pygame's aalines reads a third point even then, from memory that may hold anything
            path = np.linspace(path[0], path[1], 3)
        passes = max(1, round(width * self.scale))
        for offset in (np.arange(passes) - (passes - 1) / 2).tolist():
            for shift in {(offset * 0.7, 0.0), (0.0, offset * 0.7)}:
                pygame.draw.aalines(self.surface, colour, False, (path + shift).tolist())

    def measure(self, text: str, size: float = 14, face: str = "regular") -> float:
        return art.lettering(art.plain(text), face, round(size * self.scale), TEXT).get_width() / self.scale

    def text(
        self,
        text: str,
        at: Point,
        size: float = 14,
        colour: Colour = TEXT,
        anchor: str = "midleft",
        face: str = "regular",
        width: float | None = None,
    ) -> FRect:
        """Draw one line of text, cut to `width` with an ellipsis. Returns where it is."""
        pixels, whole = round(size * self.scale), art.plain(text)
        text = whole if width is None else art.shortened(whole, face, pixels, int(width * self.scale))
        image = art.lettering(text, face, pixels, colour)
        place = image.get_rect(**{anchor: (round(at[0] * self.scale), round(at[1] * self.scale))})
        self.surface.blit(image, place)
        rect = FRect(place.x / self.scale, place.centery / self.scale - size / 2, place.w / self.scale, size)
        if whole:
            is_inside = self.surface.get_clip().contains(place.inflate(0, pixels - place.h))
            self.written.append(Written(rect, text, is_cut=text != whole or not is_inside))
        return rect

    def lines(self, text: str, width: float, size: float = 14) -> tuple[str, ...]:
        return art.wrapped(text, "regular", round(size * self.scale), int(width * self.scale))

    def paragraph(self, text: str, rect: FRect, size: float = 14, colour: Colour = TEXT) -> float:
        """Draw as many wrapped lines as fit in `rect`. Returns their height."""
        lines, pitch = self.lines(text, rect.w, size), size * LINE_SPACING
        room = max(1, int(rect.h / pitch + 0.1))
        shown = [*lines[: room - 1], " ".join(lines[room - 1 :])] if len(lines) > room else lines
        for number, line in enumerate(shown):
            self.text(line, (rect.x, rect.y + (number + 0.5) * pitch), size, colour, width=rect.w + 1)
        return len(shown) * pitch
