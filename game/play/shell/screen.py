"""One frame of the window, and the mouse that acts on what the frame drew."""

from collections.abc import Callable, Sequence

import pygame
from pygame import FRect, Vector2

from ...render.toolkit import bars, notices
from ...render.toolkit.actions import Action, Call, NoAction, OnBoard, Slide
from ...render.toolkit.layout import Draw, cut
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Hit, Pen
from ...render.toolkit.widgets import Button, share_along
from ..common.popups import Popups
from ..common.scene import AnyScene

CLICK_SLACK = 5  # layout units that the mouse may slip in a click


class Pointer:
    """Turns mouse events into clicks, slider drags, panning and strokes."""

    def __init__(self) -> None:
        self.at: Vector2 | None = None  # in pixels
        self.pixels_per_point = 1.0  # 2 on many high-density screens
        self.held: Hit | None = None
        self._button = 0
        self._pan_from, self._has_panned = Vector2(), False

    def hit(self, pen: Pen) -> Hit | None:
        """Return the topmost clickable place under the mouse."""
        if self.at is None:
            return None
        point = self.at / pen.scale
        return next((hit for hit in reversed(pen.hits) if hit.rect.collidepoint(point)), None)

    def handle(self, event: pygame.Event, pen: Pen, scene: AnyScene) -> Action | None:
        """Carry out a drag, or return the action of a click. `pen` drew the frame that the player sees."""
        if event.type == pygame.WINDOWLEAVE and not self.held:
            self.at = None
        elif event.type == pygame.MOUSEWHEEL and self.at is not None:
            if (hit := self.hit(pen)) and isinstance(hit.action, OnBoard):
                scene.board.zoom(1.2 ** max(-5, min(5, event.y)), (self.at.x, self.at.y))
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
            case OnBoard(side) if side < len(scene.views):
                if scene.tool and is_left:
                    scene.tool.stroke(scene.views[side], (at.x, at.y))
                elif pressed and is_left:  # on the press, as a critter will not wait
                    scene.board.click(scene.views[side], (at.x, at.y), pen.scale)
                elif self._has_panned or at.distance_to(self._pan_from) > CLICK_SLACK * pen.scale:
                    scene.board.pan((at.x - self._pan_from.x, at.y - self._pan_from.y))
                    self._pan_from, self._has_panned = at, True
                if released:
                    scene.end_drag()
            case Slide(move=move) if is_left:
                move(share_along(held.rect, at.x / pen.scale), released)
            case action if pressed and is_left:
                return action
        return None


Footer = tuple[Sequence[bars.Hint], str, Sequence[Button]]  # the hints, and a tip with its buttons


class Screen:
    def __init__(self, popups: Popups, pointer: Pointer) -> None:
        self.popups, self.pointer, self.cache = popups, pointer, PanelCache()
        self.pen = self.cache.pen  # the one that drew the last frame

    def draw(self, surface: pygame.Surface, scale: float, scene: AnyScene, footer: Callable[[], Footer]) -> None:
        """Draw the scene between its two bars, and then whatever has popped up over them."""
        at, top, dialog = self.pointer.at, self.pointer.held or self.pointer.hit(self.pen), self.popups.dialog
        mouse = None if at is None else (at.x / scale, at.y / scale)
        is_covered = dialog or (top and top.action is NoAction.COVER)
        pen = Pen(surface, scale, None if is_covered else mouse)
        if not self.popups.covers_all:
            self._draw_scene(pen, scene, footer)
        pen.mouse = None if dialog else mouse
        if notice := self.popups.notice:
            notices.draw_notice(pen, scene.board.area, notice, Call(self.popups.close_notice))
        if dialog:
            pen.hits, pen.written, pen.cards, pen.mouse = [], [], [], mouse
            if not dialog.COVERS_ALL:
                surface.fill((110, 110, 110), special_flags=pygame.BLEND_RGB_MULT)
            dialog.draw(pen)
            if dialog.COVERS_ALL and (toast := self.popups.toast):
                bars.draw_message(pen, FRect(0, pen.area.h - bars.HINT_BAR - 4, pen.area.w, bars.HINT_BAR), toast)
                self.popups.is_toast_seen = True
        self.pen = pen
        if (hit := self.pointer.hit(pen)) and hit.tip and not self.pointer.held:
            notices.draw_tip(Pen(surface, scale, mouse), hit.tip, hit.room)

    def _draw_scene(self, pen: Pen, scene: AnyScene, footer: Callable[[], Footer]) -> None:
        area, cache, bar = pen.area, self.cache, scene.top_bar()
        top = FRect(0, 0, area.w, bars.top_bar_height(pen, bar) if bar else 0)
        bottom = FRect(0, area.h - bars.HINT_BAR, area.w, bars.HINT_BAR)
        margin, above = (14, top.h + 12) if bar else (bottom.h, bottom.h)
        self._draw_body(pen, scene, FRect(margin, above, area.w - 2 * margin, bottom.y - above))
        if bar:
            cache.panel("top", top, Draw(bars.draw_top_bar, bar), bar._replace(read_out=("", "")), bar.read_out)
        hints, message, buttons = footer() if bar else ((), "", ())  # after the body, as it shows which panels fit
        if self.popups.toast:
            message, buttons, self.popups.is_toast_seen = self.popups.toast, (), True
        draw_footer = Draw(bars.draw_footer, hints, message, buttons)
        cache.panel("footer", bottom, draw_footer, draw_footer, None)
        cache.show()
        scene.draw_over(pen)

    def _draw_body(self, pen: Pen, scene: AnyScene, body: FRect) -> None:
        board, (placed, room) = scene.board, scene.lay_out(pen, body)
        board.area = room.copy()
        if self.popups.notice:  # the board makes room for it
            cut(room, notices.notice_place(pen, room, self.popups.notice).h)
        layout = scene, len(scene.session.runs), tuple(room), [(panel.name, tuple(rect)) for panel, rect in placed]
        self.cache.begin(pen, layout, board.redraw_delay)
        for panel, rect in placed:
            look = panel.draw if panel.look is None else panel.look
            self.cache.panel(panel.name, rect, panel.draw, look, board.moment if panel.follows_run else None)
        board.draw(self.cache, room)
