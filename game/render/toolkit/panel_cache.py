"""Keeps the screen between frames, so that a panel is drawn again only when what it shows has changed."""

from time import perf_counter
from typing import NamedTuple

import pygame
from pygame import FRect

from .layout import Drawing
from .pen import Pen
from .theme import BACKGROUND

LONGEST_WAIT = 0.25  # seconds for which a slow panel may lag behind the run


class _Drawn(NamedTuple):
    look: object
    moment: object
    pen: Pen
    ended: float
    took: float


class PanelCache:
    def __init__(self, is_clear: bool = False) -> None:
        """Make a cache. One that `is_clear` is transparent around its cards, so that they can lie over a board."""
        self._flags = pygame.SRCALPHA if is_clear else 0
        self._background = (*BACKGROUND, 0 if is_clear else 255)
        self.surface = pygame.Surface((1, 1), 0, 32)
        self.pen = Pen(self.surface)
        self._drawn: dict[str, _Drawn] = {}
        self._layout: object = None
        self._delay = 0.0

    def begin(self, screen: Pen, layout: object, delay: float) -> None:
        """Start a frame. A new `layout` wipes the cache.

        A panel that is behind the run waits `delay` times as long as it took to draw.
        """
        layout = layout, screen.surface.get_size(), screen.scale
        if layout != self._layout:
            self.surface = pygame.Surface(screen.surface.get_size(), self._flags, 32)
            self.surface.fill(self._background)
            self._drawn, self._layout = {}, layout
        self.pen, self._delay = screen, delay

    def panel(self, name: str, rect: FRect, draw: Drawing, look: object, moment: object, hovers: bool = True) -> None:
        """Draw a panel if it is out of date.

        `look` is whatever the player controls: a change of it, or of the mouse, shows at once. `moment` is the state of
        the run: a change of it may wait for a later frame, so that slow panels leave time for the simulation.
        """
        mouse = self.pen.mouse if hovers and self.pen.is_over(rect) else None
        look, drawn, began = (look, mouse), self._drawn.get(name), perf_counter()
        has_waited = drawn and began - drawn.ended >= min(LONGEST_WAIT, drawn.took * self._delay)
        if drawn is None or drawn.look != look or (drawn.moment != moment and has_waited):
            pen = Pen(self.surface, self.pen.scale, mouse)
            with pen.clipped(rect):
                self.surface.fill(self._background)
                draw(pen, rect)
            ended = perf_counter()
            drawn = self._drawn[name] = _Drawn(look, moment, pen, ended, ended - began)
        self.pen.hits += drawn.pen.hits
        self.pen.written += drawn.pen.written
        self.pen.cards += drawn.pen.cards

    def forget(self) -> None:
        """Draw every panel afresh in the next frame."""
        self._drawn = {}

    def show(self, rect: FRect | None = None) -> None:
        """Copy a part of the cache to the screen, or else all of it."""
        place = self.pen.pixels(rect or self.pen.area)
        self.pen.surface.blit(self.surface, place, place)
