"""The mouse: clicks, slider drags, panning and editing strokes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pygame
from pygame import FRect, Vector2

from ...errors import InputError
from ...render.toolkit import bars, notices
from ...render.toolkit.actions import Action, Board, Call, NoAction, Overlay, Slide
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Hit, Pen
from ...render.toolkit.widgets import Button, share_along
from ..common.popups import Popups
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


LEAST_HINTS_WIDTH = 240


class Footer(NamedTuple):
    """The hints along the bottom. A tip or a toast takes their place, so that it covers nothing."""

    hints: Sequence[bars.Hint]
    message: str = ""
    buttons: Sequence[Button] = ()


class Screen:
    def __init__(self, popups: Popups, pointer: Pointer) -> None:
        self.popups, self.pointer, self.cache = popups, pointer, PanelCache()
        self.pen = self.cache.pen  # the one that drew the last frame

    def draw(self, surface: pygame.Surface, scale: float, scene: AnyScene, footer: Callable[[], Footer]) -> None:
        """The footer is asked for once the scene is laid out, as it shows which panels found room."""
        at, top, dialog = self.pointer.at, self.pointer.held or self.pointer.hit(self.pen), self.popups.dialog
        mouse = None if at is None else (at.x / scale, at.y / scale)
        is_covered = dialog or (top and top.action is NoAction.COVER)
        pen = Pen(surface, scale, None if is_covered else mouse)
        try:
            if not self.popups.covers_all:
                self._draw_scene(pen, scene, footer)
        except InputError as error:  # a user's own learner failed while it was being looked at
            scene.session.failure, scene.overlays = str(error), [Overlay.SETTINGS]
            self.cache = PanelCache()
            self._draw_scene(pen, scene, footer)
        pen.mouse = None if dialog else mouse
        if notice := self.popups.notice:
            notices.draw_notice(pen, scene.board, notice, at_bottom=True, close=Call(self.popups.close_notice))
        if dialog:
            pen.hits, pen.written, pen.cards, pen.mouse = [], [], [], mouse
            if not dialog.COVERS_ALL:
                surface.fill((110, 110, 110), special_flags=pygame.BLEND_RGB_MULT)
            dialog.draw(pen)
            if dialog.COVERS_ALL and self.popups.toast:
                self._draw_toast_over(pen)
        self.pen = pen
        if (hit := self.pointer.hit(pen)) and hit.tip and not self.pointer.held:
            notices.draw_tip(Pen(surface, scale, mouse), hit.tip, hit.room)

    def _draw_toast_over(self, pen: Pen) -> None:
        """Where there is no footer to hold it."""
        banner = FRect(15, pen.area.h - bars.HINT_BAR, pen.area.w - 30, bars.HINT_BAR - 8)
        banner.w = min(banner.w, notices.banner_width(pen, self.popups.toast, ()))
        notices.cover(pen, banner)
        notices.draw_banner(pen, banner, self.popups.toast, ())
        self.popups.is_toast_seen = True

    def _draw_scene(self, pen: Pen, scene: AnyScene, footer: Callable[[], Footer]) -> None:
        area, cache, bar = pen.area, self.cache, scene.top_bar()
        top = FRect(0, 0, area.w, bars.top_bar_height(pen, bar) if bar else 0)
        bottom = FRect(0, area.h - bars.HINT_BAR, area.w, bars.HINT_BAR)
        margin, above = (14, top.h + 12) if bar else (bottom.h, bottom.h)
        scene.draw(cache, pen, FRect(margin, above, area.w - 2 * margin, bottom.y - above))
        if bar:
            look = bar._replace(read_out=("", ""))
            cache.panel("top", top, partial(bars.draw_top_bar, bar=bar), look, bar.read_out)
        foot = footer() if bar else Footer(())
        if self.popups.toast:
            foot, self.popups.is_toast_seen = Footer(foot.hints, self.popups.toast), True
        cache.panel("footer", bottom, partial(_draw_footer, footer=foot), foot)
        cache.show()
        scene.draw_over(pen)


def _draw_footer(pen: Pen, rect: FRect, footer: Footer) -> None:
    if footer.message:
        width = notices.banner_width(pen, footer.message, footer.buttons)
        leaves_room = width <= rect.w - LEAST_HINTS_WIDTH
        banner = FRect(rect.x + 15, rect.y + 4, width if leaves_room else rect.w - 30, rect.h - 8)
        notices.draw_banner(pen, banner, footer.message, footer.buttons)
        if not leaves_room:
            return
        rect = FRect(banner.right, rect.y, rect.right - banner.right, rect.h)
    bars.draw_hint_bar(pen, rect, footer.hints)
