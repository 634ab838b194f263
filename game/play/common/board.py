"""The board: the picture of a maze or a world that the player can zoom, pan and click.

`RunBoard` is the base for each kind of level. To show a new kind, subclass it, and list it in `workspace.KINDS`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple

from pygame import FRect, Rect

from ...errors import InputError
from ...render.toolkit import theme, widgets
from ...render.toolkit.actions import Command, Commands, OnBoard, Overlay
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import Draw, Panel, Placed, main_and_column, split, stack, stack_with_tabs
from ...render.toolkit.notices import Notice
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen, Point
from ...sim.challenge import Challenge
from .editor import Editor
from .popups import Popups
from .session import RunType, Session
from .worker import Worker

HEADING_HEIGHT, PAN_PIXELS = 38, 60
ARROWS = {Command.LEFT: (-1, 0), Command.RIGHT: (1, 0), Command.UP: (0, -1), Command.DOWN: (0, 1)}


def mouse_on(pen: Pen, view: View) -> Point | None:
    """Return the mouse's position in pixels, if it is over this view."""
    point = pen.mouse and (pen.mouse[0] * pen.scale, pen.mouse[1] * pen.scale)
    return point if point and Rect(view.port).collidepoint(point) else None


class Board(ABC):
    """A subclass draws the ground, which is kept between frames, and the actors that move over it."""

    LEGEND_HEIGHT: ClassVar[float] = 0
    MAY_STACK: ClassVar[bool] = False  # a race's two sides, where that makes them larger
    GOES_UNDER_CARDS: ClassVar[bool] = False  # in a scored level it fills the window, and the cards lie over it

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.views: list[View] = []  # one for each side, as last drawn
        self.area = FRect()
        self._free_port: tuple[int, int, int, int] | None = None  # between the cards, if it goes under them
        self.is_stacked = False  # a race's sides are one above the other
        self.is_in_level, self.shows_numbers = False, True

    @property
    @abstractmethod
    def moment(self) -> object:
        """A value that changes whenever the panels that follow the run must be drawn again."""

    @abstractmethod
    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None: ...

    @abstractmethod
    def draw_actors(self, pen: Pen, view: View, side: int) -> None: ...

    def ground_state(self, view: View) -> tuple[object, object]:
        """Return the ground's look and its moment. See `PanelCache.panel`."""
        return None, self.moment

    @property
    def redraw_delay(self) -> float:
        """See `PanelCache.begin`."""
        return 0

    @property
    def sound(self) -> str:
        """The name of the sound that the last step makes, if it makes one."""
        return ""

    def character_at(self, view: View) -> Point | None:
        """Return the pixel at which the robot or the chosen critter is drawn, for the camera and its remarks."""
        return None

    @property
    def is_working(self) -> bool:
        """Whether `update` has work to do. If not, the window rests as soon as the picture is still."""
        return False

    def update(self, seconds: float, budget: float) -> None:  # noqa: B027
        """Move on by `seconds`, and spend at most `budget` seconds on simulating."""

    def click(self, view: View, point: Point, scale: float) -> None:  # noqa: B027
        """Answer a click at a point, which is in pixels."""

    def commands(self) -> Commands:
        return {
            Command.ZOOM_IN: partial(self.zoom, 1.25),
            Command.ZOOM_OUT: partial(self.zoom, 0.8),
            Command.SHOW_ALL: partial(self.zoom, 0),
            **{command: partial(self.arrow, *way) for command, way in ARROWS.items()},
        }

    def zoom(self, factor: float, point: Point | None = None) -> None:
        """Zoom about a point, or else about the middle."""
        if view := next((view for view in self.views if not point or Rect(view.port).collidepoint(point)), None):
            view = view._replace(port=self._free_port) if self._free_port else view
            self.camera.zoom_at(view, point or Rect(view.port).center, factor)

    def pan(self, pixels: Point) -> None:
        if self.views:
            self.camera.pan(self.views[0], pixels)

    def arrow(self, right: int, down: int) -> None:
        self.pan((-right * PAN_PIXELS, -down * PAN_PIXELS))

    def draw(self, cache: PanelCache, room: FRect, sides: int = 1, heading: float = 0) -> None:
        """Draw a card for each side into the cache, leaving `heading` units free above its view."""
        pen, camera, self.views = cache.pen, self.camera, []
        if self.is_in_level and self.GOES_UNDER_CARDS:
            self._fill_window(cache, camera.view(pen.pixels(room)))
            return

        def port_of(card: FRect) -> FRect:
            return FRect(card.x + 10, card.y + 10 + heading, card.w - 20, card.h - 20 - heading - self.LEGEND_HEIGHT)

        def cell_size(cards: list[FRect]) -> float:
            return min(port_of(cards[0]).w / camera.width, port_of(cards[0]).h / (camera.height * camera.aspect))

        beside, stacked = split(room, sides, is_stacked=False), split(room, sides, is_stacked=True)
        self.is_stacked = self.MAY_STACK and cell_size(stacked) > 0.85 * cell_size(beside)  # headings need width too
        for side, card in enumerate(stacked if self.is_stacked else beside):
            self.views.append(view := camera.view(pen.pixels(port_of(card))))
            draw, (look, moment) = Draw(self._draw_card, view, side), self.ground_state(view)
            cache.panel(f"board {side}", card, draw, (draw, look), moment, hovers=False)
            pen.hot(port_of(card), OnBoard(side))

    def _fill_window(self, cache: PanelCache, view: View) -> None:
        self._free_port, view = view.port, view._replace(port=(0, 0, *cache.pen.surface.get_size()))
        self.views, (look, moment) = [view], self.ground_state(view)
        cache.panel(
            "board", cache.pen.area, lambda pen, _: self.draw_ground(pen, view, 0, FRect()), (view, look), moment, False
        )
        cache.pen.hot(cache.pen.area, OnBoard(0))

    def _draw_card(self, pen: Pen, card: FRect, view: View, side: int) -> None:
        widgets.card(pen, card)
        legend = FRect(card.x + 12, card.bottom - self.LEGEND_HEIGHT - 6, card.w - 24, self.LEGEND_HEIGHT)
        self.draw_ground(pen, view, side, legend)

    def draw_over(self, pen: Pen) -> None:
        """Draw what moves, on top of the cached cards."""
        for side, view in enumerate(self.views):
            with pen.clipped(port := pen.units(view.port)):
                self.draw_actors(pen, view, side)
            if self.camera.zoom > 1 and not self.is_in_level:
                show_all = widgets.Button("Show all", Command.SHOW_ALL, tip="0")
                widgets.buttons(pen, (port.right - 6, port.bottom - 18), [show_all], 24, 12.5, leftwards=True)


class Tip(NamedTuple):
    """A suggestion for a first visit, with a button that follows it."""

    name: str  # as the progress file stores it
    delay: float  # seconds after the last tip, or after the level opens
    text: str
    button: str
    commands: tuple[Command, ...]


class Overlays:
    """Which of a board's overlays are switched on."""

    def __init__(self, declared: Sequence[Overlay], first: Sequence[Overlay], run: Callable[[], object]) -> None:
        self.declared, self._run = declared, run
        self.on = list(first)  # in a small window, the first of these give way first
        self.crowded_out: set[str] = set()  # the panels that had no place in the last frame

    @property
    def available(self) -> list[Overlay]:
        return [overlay for overlay in self.declared if overlay.applies(self._run())]

    def shows(self, overlay: Overlay) -> bool:
        return overlay in self.on and overlay not in self.crowded_out and overlay.applies(self._run())

    def hide(self, *overlays: Overlay) -> None:
        self.on = [overlay for overlay in self.on if overlay not in overlays]

    def bring_forward(self, overlay: Overlay) -> None:
        self.hide(overlay)
        self.on.append(overlay)


class RunBoard(Board, Generic[RunType]):
    """A board that shows a session's runs, with the overlays and panels that explain them."""

    NAME: ClassVar[str]  # of its kind of level
    RUNS: ClassVar[str]  # what a scored level calls its seeds
    OVERLAYS: ClassVar[tuple[Overlay, ...]]
    FIRST_OVERLAYS: ClassVar[tuple[Overlay, ...]]
    SLIDERS: ClassVar[tuple[str, ...]]  # those that come first. The learners' own follow
    LAST_SLIDERS: ClassVar[tuple[str, ...]] = ()
    EDITOR_SLIDERS: ClassVar[tuple[str, ...]] = ()  # those that move to the editor's panel while it is open
    HAS_PANELS_IN_A_RACE: ClassVar[bool] = False
    LEGEND_HEIGHT = 26

    def __init__(self, session: Session[RunType], popups: Popups, worker: Worker, camera: Camera, editor: Editor):
        super().__init__(camera)
        self.session, self.popups, self.worker, self.editor = session, popups, worker, editor
        self.overlays = Overlays(self.OVERLAYS, self.FIRST_OVERLAYS, lambda: self.inspected)
        self.side = 0  # of a race: the one that the panels describe
        self._moment: object = None
        self._announced: dict[str, object] = {}

    # What each kind of level provides.

    @abstractmethod
    def warm_up(self) -> None:
        """Get ready to draw a new run. It may compile, so it is called away from the window's thread."""

    @abstractmethod
    def status(self, side: int) -> str:
        """Say how far a run has got, in a few words."""

    @abstractmethod
    def panels(self, side_names: list[str], change_setting: Callable[[str, object], object]) -> list[Panel]:
        """List a sandbox's side panels, from top to bottom."""

    @abstractmethod
    def wanted_panels(self) -> Sequence[str]:
        """Name the panels to show, with the most wanted last."""

    def panel_below(self, height: float, side_names: list[str]) -> Panel | None:
        """Give the panel under a sandbox's board. The two share `height`."""
        return None

    @abstractmethod
    def level_panels(self, challenge: Challenge, second_graph: Panel | None) -> tuple[list[Panel], Panel]:
        """Give a scored level its side panels, and one to go beside its graph, which may be `second_graph`."""

    def cell_at(self, view: View, point: Point) -> tuple[int, int] | None:
        return None

    def mark_cell(self, pen: Pen, view: View, cell: tuple[int, int], colour: theme.Colour) -> None:
        """Outline a cell, on a board that has cells."""

    def follow(self, number: int | None = None) -> None:
        """Choose the critter that a scored level follows: this one, or else the first of the player's that lives."""

    @property
    def is_character_alive(self) -> bool:
        return True

    def open_critter(self, number: int) -> None:
        raise InputError(f"there is no critter {number} in this level: they are numbered from 0")

    def close_something(self) -> None:
        """Answer Esc, once the scene has nothing left to close."""

    @property
    def tips(self) -> Sequence[Tip]:
        return ()

    @property
    def needless_tips(self) -> Sequence[str]:
        """The names of the tips about things that the player has found unaided."""
        return ()

    @property
    def is_calculating(self) -> bool:
        """Whether a panel is still working out what to show."""
        return False

    # The run.

    @property
    def run(self) -> RunType:
        return self.session.run

    @property
    def inspected(self) -> RunType:
        return self.session.runs[self.side if self.session.rival else 0]

    @property
    def is_editing(self) -> bool:
        return self.editor.is_open and not self.session.rival

    @property
    def is_working(self) -> bool:
        return self.session.is_running or self.is_calculating

    @property
    def moment(self) -> object:
        if not self.editor.is_drawing:  # a large maze is too slow to solve again for every wall of a stroke
            self._moment = self.session.revision, self.session.steps
        return self._moment

    @property
    def redraw_delay(self) -> float:
        """Panels are redrawn less often while the simulation wants all the time that it can get."""
        if self.session.jumping_to or self.session.clock.is_behind:
            return 60
        return 0 if self.session.clock.paused else 6

    def change_run(self, label: str, change: Callable[[], object]) -> None:
        """Make a change that may compile, such as a restart, away from the window's thread."""
        self.worker.do(label, lambda: (change(), self.warm_up()))

    def restart(self, tweaks: dict[str, Any]) -> None:
        self.popups.close_notice()
        self.change_run("Starting again", partial(self.session.restart, tweaks))

    def end_drag(self) -> None:
        self.editor.end_stroke()

    def announce(self) -> None:
        """Tell the player what has just happened in a sandbox."""
        if self.is_news("halt", self.session.halt):
            self.explain_halt()

    def is_news(self, topic: str, value: object) -> bool:
        """Return True once, each time that a topic's value becomes something new and true."""
        has_changed = self._announced.get(topic) != value
        self._announced[topic] = value
        return has_changed and bool(value)

    def halt_notice(self) -> Notice:
        again = widgets.Button("Start again", Command.RESET, True)
        return Notice("The run has stopped", self.session.halt or "", (again,), theme.BAD)

    def explain_halt(self) -> None:
        self.popups.notice = self.halt_notice()

    # Overlays and panels.

    def commands(self) -> Commands:
        return super().commands() | {overlay: partial(self.toggle, overlay) for overlay in self.overlays.available}

    def toggle(self, overlay: Overlay) -> None:
        if self.overlays.shows(overlay):
            self.overlays.hide(overlay)
        else:
            self.overlays.bring_forward(overlay)

    def place_panels(self, body: FRect, panels: list[Panel]) -> tuple[Placed, FRect]:
        """Fill the side column with the wanted panels. Return them, and the room that is left for the board."""
        (main, column), placed = main_and_column(body), []
        if self.HAS_PANELS_IN_A_RACE or not self.session.rival:
            placed = (stack if self.is_editing else stack_with_tabs)(column, panels, self.wanted_panels())
        self.overlays.crowded_out = {panel.name for panel in panels} - {panel.name for panel, _ in placed}
        return placed, main if placed else body.copy()

    def draw(self, cache: PanelCache, room: FRect, sides: int = 1, heading: float = 0) -> None:
        has_heading = self.is_editing or self.session.rival
        super().draw(cache, room, len(self.session.runs), HEADING_HEIGHT if has_heading else 0)


AnyRunBoard = RunBoard[Any]
