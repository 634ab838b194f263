"""One frame of the window, and the mouse and keyboard that act on what the frame drew."""

from collections.abc import Callable, Sequence

import pygame
from pygame import FRect, Rect, Vector2

from ...render.toolkit import bars, notices, theme
from ...render.toolkit.actions import Action, Call, DropTarget, NoAction, OnBoard, Slide
from ...render.toolkit.layout import GAP, Draw, Placed, cut
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Hit, Pen
from ...render.toolkit.widgets import Button, share_along
from ..common.popups import Popups
from ..common.scene import AnyScene

TIP_HEIGHT = 38
CLICK_SLACK = 5  # layout units that the mouse may slip in a click


class Pointer:
    """Turns mouse events into clicks, slider drags, panning and strokes."""

    def __init__(self) -> None:
        self.at: Vector2 | None = None  # in pixels
        self.pixels_per_point = 1.0  # 2 on many high-density screens
        self.held: Hit | None = None
        self.chosen: Action | None = None  # that of the control on which the keyboard has put it
        self._button = 0
        self._pan_from, self._has_panned = Vector2(), False

    def hit(self, pen: Pen) -> Hit | None:
        """Return the topmost clickable place under the mouse."""
        return None if self.at is None else _hit_at(pen, self.at / pen.scale)

    def handle(self, event: pygame.Event, pen: Pen, scene: AnyScene) -> Action | None:
        """Carry out a drag, or return the action of a click. `pen` drew the frame that the player sees."""
        if event.type == pygame.WINDOWLEAVE and not self.held:
            self.at = None
        elif event.type == pygame.MOUSEWHEEL and self.at is not None:
            if (hit := self.hit(pen)) and isinstance(hit.action, OnBoard):
                scene.board.zoom(1.2 ** max(-5, min(5, event.y)), (self.at.x, self.at.y))
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.at, self.chosen = Vector2(event.pos) * self.pixels_per_point, None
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
            case Call() if released and (hit := self.hit(pen)) and hit.rect != held.rect:
                return hit.action if isinstance(hit.action, DropTarget) else None
        return None

    # The keyboard moves the same pointer, so every control and tooltip works without a mouse.

    def go_to_control(self, pen: Pen, scene: AnyScene, way: int) -> None:
        """Go to the next control that is not covered, or to the previous one if `way` is −1."""
        here, places = self.hit(pen) if self.chosen else None, []
        for hit in pen.hits:
            point = Vector2(hit.rect.center)
            if isinstance(hit.action, OnBoard) and hit.action.side < len(scene.views):
                view = scene.views[hit.action.side]  # this point is inside a cell in every row, square or hexagonal
                x, y = view.to_grid(Rect(view.port).center)
                point = Vector2(view.to_screen(int(x) + 0.75, int(y) + 0.6)) / pen.scale
            if not isinstance(hit.action, NoAction) and _hit_at(pen, point) is hit:
                places.append((hit, point))
        if places:
            now = next((n for n, (hit, _) in enumerate(places) if hit is here), -1 if way > 0 else 0)
            hit, point = places[(now + way) % len(places)]
            self.at, self.chosen = point * pen.scale, hit.action

    def stay_with_control(self, pen: Pen) -> None:
        """Follow the chosen control if it has moved, and let go if it is no longer there."""
        if self.chosen and not ((hit := self.hit(pen)) and _is_same(hit.action, self.chosen)):
            moved = (
                hit
                for hit in pen.hits
                if _is_same(hit.action, self.chosen) and _hit_at(pen, Vector2(hit.rect.center)) is hit
            )
            if hit := next(moved, None):
                self.at = Vector2(hit.rect.center) * pen.scale
            else:
                self.stop_keying()

    def arrow(self, pen: Pen, scene: AnyScene, right: int, down: int) -> None:
        """Move a slider by one stop, move by one cell of a board, or go to a neighbouring control."""
        match (hit := self.hit(pen)) and hit.action:
            case Slide(move=move, share=share, step=step) if right:
                move(min(1, max(0, share + right * step)), True)
            case OnBoard(side) if self.at is not None and side < len(scene.views):
                there = self.at + Vector2(right * scene.views[side].cell_width, down * scene.views[side].cell_height)
                if (target := _hit_at(pen, there / pen.scale)) and isinstance(target.action, OnBoard):
                    self.at = there
            case _:
                self.go_to_control(pen, scene, right + down)

    def click(self, pen: Pen, scene: AnyScene) -> Action | None:
        if self.at is None or not (hit := self.hit(pen)) or isinstance(hit.action, Slide):
            return None
        press, release = (pygame.Event(kind, button=1) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP))
        action = self._move_or_click(press, self.at, pen, scene)
        self._move_or_click(release, self.at, pen, scene)
        return action

    def stop_keying(self) -> None:
        if self.chosen:
            self.at = self.chosen = None


def _is_same(one: Action, other: Action | None) -> bool:
    return one.name == other.name if isinstance(one, Slide) and isinstance(other, Slide) else one == other


def _hit_at(pen: Pen, point: Vector2) -> Hit | None:
    return next((hit for hit in reversed(pen.hits) if hit.rect.collidepoint(point)), None)


Footer = tuple[Sequence[bars.Hint], str, Sequence[Button]]  # the hints, and a tip with its buttons


class Screen:
    def __init__(self, popups: Popups, pointer: Pointer) -> None:
        self.popups, self.pointer, self.cache = popups, pointer, PanelCache()
        self.front = PanelCache(is_clear=True)  # for the cards that lie over a board
        self._toast_room = FRect()  # the board, without its legend
        self.pen = self.cache.pen  # the one that drew the last frame

    def draw(self, surface: pygame.Surface, scale: float, scene: AnyScene, footer: Callable[[], Footer]) -> None:
        """Draw the scene between its two bars, and then whatever has popped up over them."""
        at, top, dialog = self.pointer.at, self.pointer.held or self.pointer.hit(self.pen), self.popups.dialog
        mouse = None if at is None else (at.x / scale, at.y / scale)
        is_covered = dialog or (top and top.action is NoAction.COVER)
        pen = Pen(surface, scale, None if is_covered else mouse)
        if scene.IS_SCORED and not self.popups.covers_all:
            self._draw_level(pen, scene)
        elif not self.popups.covers_all:
            self._draw_scene(pen, scene, footer)
        pen.mouse = None if dialog else mouse
        if notice := self.popups.notice:
            notices.draw_notice(pen, scene.board.area, notice, Call(self.popups.close_notice))
        if dialog:
            pen.hits, pen.written, pen.cards, pen.mouse = [], [], [], mouse
            if not dialog.COVERS_ALL:
                surface.fill((110, 110, 110), special_flags=pygame.BLEND_RGB_MULT)
            dialog.draw(pen)
        if self.popups.toast and (not dialog or dialog.COVERS_ALL):
            bars.draw_message(pen, pen.area.move(0, -GAP) if dialog else self._toast_room, self.popups.toast)
            pen.hits.pop()  # a passing message takes no clicks
            self.popups.is_toast_seen = True
        self.pen = pen
        self.pointer.stay_with_control(pen)
        if self.pointer.chosen and mouse and (hit := self.pointer.hit(pen)):
            place = FRect(0, 0, 12, 12).move_to(center=mouse) if isinstance(hit.action, OnBoard) else hit.rect
            pen.outline(place.inflate(6, 6), theme.LINE, 9, 2.5)
        if (hit := self.pointer.hit(pen)) and hit.tip and not self.pointer.held:
            notices.draw_tip(Pen(surface, scale, mouse), hit.tip, hit.room)

    def _draw_scene(self, pen: Pen, scene: AnyScene, footer: Callable[[], Footer]) -> None:
        area, cache, bar = pen.area, self.cache, scene.top_bar()
        top = FRect(0, 0, area.w, bars.top_bar_height(pen, bar) if bar else 0)
        bottom = FRect(0, area.h - bars.HINT_BAR, area.w, bars.HINT_BAR)
        margin, above = (14, top.h + 12) if bar else (bottom.h, bottom.h)
        body = FRect(margin, above, area.w - 2 * margin, bottom.y - above)
        tip_row = cut(body, TIP_HEIGHT) if bar and footer()[1] else None  # a tip stays, so it gets a row of its own
        placed, room = self._lay_out(pen, scene, body, cache)
        self._draw_panels(cache, scene, placed)
        scene.board.draw(cache, room)
        hints, tip, buttons = footer() if bar else ((), "", ())  # after the panels, as it shows which of them fit
        if bar:
            cache.panel("top", top, Draw(bars.draw_top_bar, bar), bar._replace(read_out=("", "")), bar.read_out)
            cache.panel("footer", bottom, Draw(bars.draw_hints, hints), hints, None)
        cache.show()
        scene.draw_over(pen)
        if tip_row:
            bars.draw_message(pen, tip_row, tip, buttons)

    def _draw_level(self, pen: Pen, scene: AnyScene) -> None:
        """Draw the board first, and the cards over it."""
        placed, room = self._lay_out(pen, scene, pen.area.inflate(-2 * GAP, -2 * GAP), self.cache, self.front)
        mouse = pen.mouse
        pen.mouse = None if any(pen.is_over(rect) for _, rect in placed) else mouse
        scene.board.draw(self.cache, room)
        self.cache.show()
        scene.draw_over(pen)
        pen.mouse, pen.cards = mouse, []
        for _, rect in placed:
            pen.hot(rect, NoAction.TIP)
            pen.written = [written for written in pen.written if not written.rect.colliderect(rect)]
        self._draw_panels(self.front, scene, placed)
        for _, rect in placed:
            self.front.show(rect)

    def _lay_out(self, pen: Pen, scene: AnyScene, body: FRect, *caches: PanelCache) -> tuple[Placed, FRect]:
        placed, room = scene.lay_out(pen, body)
        scene.board.area = room.copy()
        if self.popups.notice:  # the board makes room for it
            cut(room, notices.notice_place(pen, room, self.popups.notice).h)
        self._toast_room = room.move(0, -scene.board.LEGEND_HEIGHT - GAP)
        layout = scene, len(scene.session.runs), tuple(room), [(panel.name, tuple(rect)) for panel, rect in placed]
        for cache in caches:
            cache.begin(pen, layout, scene.board.redraw_delay)
        return placed, room

    def _draw_panels(self, cache: PanelCache, scene: AnyScene, placed: Placed) -> None:
        for panel, rect in placed:
            look = panel.draw if panel.look is None else panel.look
            cache.panel(panel.name, rect, panel.draw, look, scene.board.moment if panel.follows_run else None)

    def forget(self) -> None:
        """Draw every panel afresh in the next frame."""
        self.cache.forget()
        self.front.forget()
