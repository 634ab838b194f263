"""The mouse: clicks, slider drags, panning and editing strokes."""

from typing import TYPE_CHECKING

import pygame
from pygame import Vector2

from game.render.toolkit.pen import Action, Hit, Pen
from game.render.toolkit.widgets import share_along

if TYPE_CHECKING:
    from game.play.common.scene import Scene

CLICK_SLACK = 5  # layout units that the mouse may slip in a click


class Pointer:
    def __init__(self) -> None:
        self.at: Vector2 | None = None  # in pixels
        self.pixels_per_point = 1.0  # 2 on many high-density screens
        self.held: Hit | None = None
        self._button, self._pressed_at, self._has_panned = 0, Vector2(), False

    def hit(self, pen: Pen) -> Hit | None:
        """What was drawn on top, under the mouse."""
        point = self.at is not None and self.at / pen.scale
        return next((hit for hit in reversed(pen.hits) if point is not False and hit.rect.collidepoint(point)), None)

    def handle(self, event: pygame.Event, pen: Pen, scene: "Scene") -> Action | None:
        """`pen` drew the frame that the player sees."""
        before = self.at
        if hasattr(event, "pos"):
            self.at = Vector2(event.pos) * self.pixels_per_point
        if event.type == pygame.WINDOWLEAVE and not self.held:
            self.at = None
        if self.at is None:
            return None
        point = self.at.x, self.at.y
        if event.type == pygame.MOUSEWHEEL and (hit := self.hit(pen)) and hit.action[0] == "board":
            scene.zoom(1.2 ** max(-5, min(5, event.y)), point)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT and not self.held:
            self.held, self._button, self._pressed_at, self._has_panned = (self.hit(pen), event.button, self.at, False)
        elif event.type != pygame.MOUSEMOTION and not (
            event.type == pygame.MOUSEBUTTONUP and event.button == self._button
        ):
            return None
        if not (held := self.held):
            return None

        released, is_left = event.type == pygame.MOUSEBUTTONUP, self._button == pygame.BUTTON_LEFT
        if released:
            self.held = None
        name, *arguments = held.action
        if name == "board" and arguments[0] < len(scene.views):
            view = scene.views[arguments[0]]
            if scene.editor.is_open and is_left:
                scene.editor.stroke(view, point)
            elif self._has_panned or self.at.distance_to(self._pressed_at) > CLICK_SLACK * pen.scale:
                moved = self.at - (before if self._has_panned and before is not None else self._pressed_at)
                self._has_panned = True
                scene.pan((moved.x, moved.y))
            elif event.type == pygame.MOUSEBUTTONDOWN and is_left:  # on the press: a critter will not wait
                scene.click(view, point, pen.scale)
            if released:
                scene.editor.end_stroke()
        elif name == "drag" and is_left:
            return (*arguments, share_along(held.rect, point[0] / pen.scale), released)
        elif event.type == pygame.MOUSEBUTTONDOWN and is_left:
            return held.action
        return None
