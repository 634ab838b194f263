"""One frame: the scene between its two bars, and whatever has popped up over them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import pygame
from pygame import FRect

from ...errors import InputError
from ...render.toolkit import bars, notices
from ...render.toolkit.actions import Call, NoAction, Overlay
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..common.popups import Popups
from ..common.scene import AnyScene
from .pointer import Pointer


class Footer(NamedTuple):
    """The hints along the bottom. A first visit's tip takes the place of most of them."""

    hints: Sequence[bars.Hint]
    tip: str = ""
    tip_buttons: Sequence[Button] = ()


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
            self._draw_scene(pen, scene, footer)
        except InputError as error:  # a user's own learner failed while it was being looked at
            scene.session.failure, scene.overlays = str(error), [Overlay.SETTINGS]
            self.cache = PanelCache()
            self._draw_scene(pen, scene, footer)
        pen.mouse = None if dialog else mouse
        self._draw_messages(pen, scene.board)
        if dialog:
            pen.hits, pen.written, pen.mouse = [], [], mouse
            surface.fill((110, 110, 110), special_flags=pygame.BLEND_RGB_MULT)
            dialog.draw(pen)
        self.pen = pen
        if (hit := self.pointer.hit(pen)) and hit.tip and not self.pointer.held:
            notices.draw_tip(Pen(surface, scale, mouse), hit.tip)

    def _draw_scene(self, pen: Pen, scene: AnyScene, footer: Callable[[], Footer]) -> None:
        area, cache = pen.area, self.cache
        scene.draw(cache, pen, FRect(14, bars.TOP_BAR + 12, area.w - 28, area.h - bars.TOP_BAR - bars.HINT_BAR - 12))
        bar, foot = scene.top_bar(), footer()
        top, bottom = FRect(0, 0, area.w, bars.TOP_BAR), FRect(0, area.h - bars.HINT_BAR, area.w, bars.HINT_BAR)
        look = bar.title, bar.subtitle, bar.controls
        cache.panel("top", top, partial(bars.draw_top_bar, bar=bar), look, bar.read_out)
        cache.panel("footer", bottom, partial(_draw_footer, footer=foot, board=scene.board), foot)
        cache.show()
        scene.draw_over(pen)

    def _draw_messages(self, pen: Pen, board: FRect) -> None:
        popups = self.popups
        if popups.notice:
            notices.draw_notice(pen, board, popups.notice, at_bottom=True, close=Call(popups.close_notice))
        if popups.toast:
            notices.draw_toast(pen, board, popups.toast, at_top=bool(popups.notice))
            popups.is_toast_seen = True


def _draw_footer(pen: Pen, rect: FRect, footer: Footer, board: FRect) -> None:
    if footer.tip:
        banner = FRect(board.x + 1, rect.y + 5, min(board.w, rect.w - 240), rect.h - 10)
        notices.draw_banner(pen, banner, footer.tip, footer.tip_buttons)
        rect = FRect(banner.right, rect.y, rect.right - banner.right, rect.h)
    bars.draw_hint_bar(pen, rect, footer.hints)
