"""The mouse: clicks, slider drags, panning and editing strokes."""

import pygame
from pygame import Vector2

from ...render.toolkit.actions import Action, Board, Slide
from ...render.toolkit.pen import Hit, Pen
from ...render.toolkit.widgets import share_along
from ..common.scene import AnyScene

CLICK_SLACK = 5  # layout units that the mouse may slip in a click


class Pointer:
    def __init__(self) -> None:
        self.at: Vector2 | None = None  # in pixels
        self.pixels_per_point = 1.0  # 2 on many high-density screens
        self.held: Hit | None = None
        self._button = 0
        self._pan_from, self._has_panned = Vector2(), False

    def hit(self, pen: Pen) -> Hit | None:
        """What was drawn on top, under the mouse."""
        if self.at is None:
            return None
        point = self.at / pen.scale
        return next((hit for hit in reversed(pen.hits) if hit.rect.collidepoint(point)), None)

    def handle(self, event: pygame.Event, pen: Pen, scene: AnyScene) -> Action | None:
        """`pen` drew the frame that the player sees. Drags are carried out here; a click gives its action."""
        if event.type == pygame.WINDOWLEAVE and not self.held:
            self.at = None
        elif event.type == pygame.MOUSEWHEEL and self.at is not None:
            if (hit := self.hit(pen)) and isinstance(hit.action, Board):
                scene.zoom(1.2 ** max(-5, min(5, event.y)), (self.at.x, self.at.y))
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.at = Vector2(event.pos) * self.pixels_per_point
            return self._move_or_click(event, self.at, pen, scene)
        return None

    def _move_or_click(self, event: pygame.Event, at: Vector2, pen: Pen, scene: AnyScene) -> Action | None:
        pressed = event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT and not self.held
        released = event.type == pygame.MOUSEBUTTONUP and event.button == self._button
        if pressed:
            self.held, self._button = self.hit(pen), event.button
            self._pan_from, self._has_panned = at, False
        held, is_left = self.held, self._button == pygame.BUTTON_LEFT
        if not held or not (pressed or released or event.type == pygame.MOUSEMOTION):
            return None
        if released:
            self.held = None

        match held.action:
            case Board(side) if side < len(scene.views):
                if scene.is_editing and is_left:
                    scene.stroke(scene.views[side], (at.x, at.y))
                elif pressed and is_left:  # on the press, as a critter will not wait
                    scene.click(scene.views[side], (at.x, at.y), pen.scale)
                elif self._has_panned or at.distance_to(self._pan_from) > CLICK_SLACK * pen.scale:
                    scene.pan((at.x - self._pan_from.x, at.y - self._pan_from.y))
                    self._pan_from, self._has_panned = at, True
                if released:
                    scene.end_drag()
            case Slide(move=move) if is_left:
                move(share_along(held.rect, at.x / pen.scale), released)
            case action if pressed and is_left:
                return action
        return None
