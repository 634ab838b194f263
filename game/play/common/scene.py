"""What fills the window between its bars: one or two boards, with panels beside and under them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Generic

from pygame import FRect, Rect

from ...render.toolkit import bars, notices, widgets
from ...render.toolkit.actions import Action, Board, Command, Commands, Overlay
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import GAP, Panel, column_width, cut, split, stack
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen, Point
from ...sim.simulation import Simulation
from .popups import Popups
from .session import RunType, Session

HEADING_HEIGHT, TABS_HEIGHT = 38, 26
PAN_PIXELS = 60


class Scene(ABC, Generic[RunType]):
    OVERLAYS: tuple[Overlay, ...] = ()  # all that it has, which may depend on its learner
    LEGEND_HEIGHT: ClassVar[float] = 0
    HAS_PANELS_IN_A_RACE: ClassVar[bool] = False
    MAY_STACK: ClassVar[bool] = False  # a race's boards, where that makes them larger

    def __init__(self, session: Session[RunType], popups: Popups, camera: Camera) -> None:
        self.session, self.popups, self.camera = session, popups, camera
        self.overlays: list[Overlay] = []  # those switched on. The last are the last to give way in a small window
        self.crowded_out: set[str] = set()
        self.views: list[View] = []  # one for each board, as last drawn
        self.board = FRect()
        self.is_stacked = False  # a race's boards are one above the other
        self._announced: dict[str, object] = {}

    @property
    def run(self) -> RunType:
        return self.session.run

    # What each kind of scene says for itself.

    @property
    @abstractmethod
    def moment(self) -> object:
        """It changes whenever panels that follow the run must be drawn again."""

    @abstractmethod
    def update(self, seconds: float, budget: float) -> None:
        """`budget` is the most time to spend simulating."""

    @abstractmethod
    def top_bar(self) -> bars.TopBar | None:
        """A scene that has none gets no hints along the bottom either."""

    @abstractmethod
    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        """Those that the side column can show, top to bottom."""

    @abstractmethod
    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        """The part of a board that is kept between frames."""

    @abstractmethod
    def draw_actors(self, pen: Pen, view: View, side: int) -> None: ...

    # What a kind of scene may add to.

    def commands(self) -> Commands:
        """The keys, the hint bar and the help offer just these."""
        return {
            Command.ZOOM_IN: partial(self.zoom, 1.25),
            Command.ZOOM_OUT: partial(self.zoom, 0.8),
            Command.SHOW_ALL: self.show_all,
            Command.LEFT: partial(self.arrow, -1, 0),
            Command.RIGHT: partial(self.arrow, 1, 0),
            Command.UP: partial(self.arrow, 0, -1),
            Command.DOWN: partial(self.arrow, 0, 1),
        }

    def announce(self) -> None:
        """Tell the player what has just happened. A recording is told nothing."""

    @property
    def is_working(self) -> bool:
        """Whether `update` has work to do. If not, the window rests as soon as the picture is still."""
        session = self.session
        return session.jumping_to is not None or not (session.clock.paused or session.halt)

    def is_on(self, action: Action) -> bool:
        """Whether its key is lit in the hint bar."""
        return isinstance(action, Overlay) and self.shows(action)

    def wanted_panels(self) -> Sequence[str]:
        """The most wanted is last."""
        return self.overlays

    def panels_below(self, room: FRect) -> list[Panel]:
        """Those under the board, from the bottom up."""
        return []

    def ground_moment(self, view: View) -> object:
        return self.moment

    def ground_look(self) -> object:
        return tuple(self.overlays)

    @property
    def redraw_delay(self) -> float:
        """See `PanelCache.begin`."""
        return 0

    @property
    def is_editing(self) -> bool:
        """Whether a drag over the board draws on it."""
        return False

    def draw_heading(self, pen: Pen, strip: FRect, side: int) -> None:
        """Above a board, while editing or racing."""

    def click(self, view: View, point: Point, scale: float) -> None:
        """On the board, in pixels."""

    def stroke(self, view: View, point: Point) -> None:
        """A drag has reached this point, while editing."""

    def end_drag(self) -> None:
        """The mouse has been let go, or a key has cut its drag short."""

    def close_something(self) -> None:
        """For Esc, once there is no dialog or notice left to close."""

    def is_news(self, topic: str, value: object) -> bool:
        """True once, each time that a topic's value becomes something new and true."""
        has_changed = self._announced.get(topic) != value
        self._announced[topic] = value
        return has_changed and bool(value)

    # Overlays.

    def shows(self, overlay: Overlay) -> bool:
        return overlay in self.overlays and overlay not in self.crowded_out

    def hide(self, *overlays: Overlay) -> None:
        self.overlays = [name for name in self.overlays if name not in overlays]

    def bring_forward(self, *overlays: Overlay) -> None:
        self.hide(*overlays)
        self.overlays += overlays

    def toggle(self, overlay: Overlay) -> None:
        if self.shows(overlay):
            self.hide(overlay)
        else:
            self.bring_forward(overlay)

    # Drawing.

    def draw(self, cache: PanelCache, pen: Pen, body: FRect) -> None:
        width = column_width(body)
        column, main = FRect(body.right - width, body.y, width, body.h), body.copy()
        panels = self.side_panels(pen, column)
        has_column = self.HAS_PANELS_IN_A_RACE or not self.session.rival
        placed = self._fill_column(column, panels) if has_column else []
        self.crowded_out = {panel.name for panel in panels} - {panel.name for panel, _ in placed}
        if placed:
            main.w -= width + GAP
        for panel in self.panels_below(main):
            placed.append((panel, cut(main, panel.least)))
        self.draw_laid_out(cache, pen, placed, main)

    def draw_laid_out(self, cache: PanelCache, pen: Pen, placed: list[tuple[Panel, FRect]], main: FRect) -> None:
        """The panels in their places, and the boards in `main`."""
        self.board = main.copy()
        if self.popups.notice:  # the boards make room for it
            cut(main, notices.notice_place(pen, main, self.popups.notice).h)

        layout = self, len(self.session.runs), tuple(main), [(panel.name, tuple(rect)) for panel, rect in placed]
        cache.begin(pen, layout, self.redraw_delay)
        for panel, rect in placed:
            cache.panel(panel.name, rect, panel.draw, panel.look, self.moment if panel.follows_run else None)
        self.draw_boards(cache, pen, main)

    def _fill_column(self, column: FRect, panels: list[Panel]) -> list[tuple[Panel, FRect]]:
        """Wanted panels that find no room get a row of tabs, unless the editor has pushed them out."""
        wanted = self.wanted_panels()

        def tabs_beside(placed: list[tuple[Panel, FRect]]) -> list[widgets.Button]:
            missing = set(wanted) - {panel.name for panel, _ in placed}
            left_out = [panel for panel in panels if panel.title and panel.name in missing]
            return [widgets.Button(panel.title, Overlay(panel.name)) for panel in left_out]

        placed = stack(column, panels, wanted)
        if self.is_editing or not tabs_beside(placed):
            return placed
        strip = cut(column, TABS_HEIGHT)
        placed = stack(column, panels, wanted)
        tabs = tabs_beside(placed)
        return [*placed, (Panel("tabs", TABS_HEIGHT, 0, partial(bars.draw_tabs, tabs=tabs), tabs, False), strip)]

    def draw_boards(self, cache: PanelCache, pen: Pen, room: FRect) -> None:
        count, self.views = len(self.session.runs), []
        heading = HEADING_HEIGHT if self.is_editing or count > 1 else 0

        def port_of(card: FRect) -> FRect:
            return FRect(card.x + 10, card.y + 10 + heading, card.w - 20, card.h - 20 - heading - self.LEGEND_HEIGHT)

        def cell_size(cards: list[FRect]) -> float:
            port, camera = port_of(cards[0]), self.camera
            return min(port.w / camera.width, port.h / (camera.height * camera.aspect))

        beside, stacked = split(room, count, is_stacked=False), split(room, count, is_stacked=True)
        self.is_stacked = self.MAY_STACK and cell_size(stacked) > 0.85 * cell_size(beside)  # headings need width too
        for side, card in enumerate(stacked if self.is_stacked else beside):
            port = port_of(card)
            view = self.camera.view(pen.pixels(port))
            self.views.append(view)
            look = view, self.ground_look(), self.session.revision
            draw = partial(self._draw_card, view=view, side=side)
            cache.panel(f"board {side}", card, draw, look, self.ground_moment(view), hovers=False)
            pen.hot(port, Board(side))

    def _draw_card(self, pen: Pen, card: FRect, view: View, side: int) -> None:
        widgets.card(pen, card)
        legend = FRect(card.x + 12, card.bottom - self.LEGEND_HEIGHT - 6, card.w - 24, self.LEGEND_HEIGHT)
        self.draw_ground(pen, view, side, legend)

    def draw_over(self, pen: Pen) -> None:
        """What moves, on top of the cached panels."""
        for side, view in enumerate(self.views):
            port = pen.units(view.port)
            with pen.clipped(port):
                self.draw_actors(pen, view, side)
            self.draw_heading(
                pen, FRect(port.x + 6, port.y - HEADING_HEIGHT - 2, port.w - 12, HEADING_HEIGHT - 4), side
            )
            if self.camera.zoom > 1:
                whole = [widgets.Button("Show all", Command.SHOW_ALL, tip="0")]
                widgets.buttons(pen, (port.right - 6, port.bottom - 18), whole, 24, 12.5, leftwards=True)

    # The camera.

    def zoom(self, factor: float, point: Point | None = None) -> None:
        """About a point, or else about the middle."""
        for view in self.views:
            if point is None or Rect(view.port).collidepoint(point):
                self.camera.zoom_at(view, point or Rect(view.port).center, factor)
                return

    def show_all(self) -> None:
        self.camera.zoom = 1

    def pan(self, pixels: Point) -> None:
        if self.views:
            self.camera.pan(self.views[0], pixels)

    def arrow(self, right: int, down: int) -> None:
        self.pan((-right * PAN_PIXELS, -down * PAN_PIXELS))


AnyScene = Scene[Simulation[Any]]
