"""What the maze and the world have in common on screen: a board, panels and a timeline."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from pygame import FRect, Rect, Vector2

from game.play.common.clock import SPEEDS
from game.play.common.editor import Editor
from game.play.common.goal_card import goal_card
from game.play.common.layout import GAP, Panel, cut, stack
from game.play.common.session import Session
from game.play.common.settings_card import SettingsCard
from game.play.common.worker import Stage
from game.play.shell.help import Question
from game.play.shell.shortcuts import WALK
from game.render.toolkit import bars, theme, widgets
from game.render.toolkit.camera import Camera, View
from game.render.toolkit.panel_cache import Page
from game.render.toolkit.pen import Action, Pen, Point

TIMELINE_HEIGHT, STRIP = 32, 34
RACE_COLOURS = theme.LINE, theme.ACCENT
PAN_PIXELS = 60


class Scene(ABC):
    KIND: ClassVar[str]
    OVERLAYS: ClassVar[tuple[str, ...]]  # at first. The last are the last to give way in a small window
    SLIDERS: ClassVar[tuple[str, ...]]
    LEGEND_HEIGHT: ClassVar[float] = 0

    def __init__(self, session: Session, stage: Stage, camera: Camera, editor: Editor) -> None:
        self.session, self.stage, self.camera, self.editor = session, stage, camera, editor
        challenge = session.opened.level.settings.challenge
        self.overlays = [*self.OVERLAYS, *["brief"] * bool(challenge and not challenge.walk)]
        self.crowded_out: set[str] = set()
        self.settings = SettingsCard(session, self.SLIDERS)
        self.views: list[View] = []  # one for each board, as last drawn
        self.board = FRect()
        self.race_names = "", ""
        self.offer: widgets.Button | None = None  # to bring back a kept run
        self._moment: object = None

    @abstractmethod
    def panels(self) -> list[Panel]:
        """Those that the side column can show, top to bottom."""

    @abstractmethod
    def graph_below(self, room: float) -> tuple[float, Callable[[Pen, FRect], object]] | None:
        """The height of a graph under the board, and how to draw it."""

    @abstractmethod
    def draw_ground(self, pen: Pen, view: View, run: Any, legend: FRect) -> None:
        """The part of a board that is kept between frames."""

    @abstractmethod
    def draw_actors(self, pen: Pen, view: View, run: Any) -> None: ...

    @abstractmethod
    def status(self, run: Any) -> str: ...

    def ground_moment(self, view: View) -> object:
        return self.moment

    def ground_look(self) -> object:
        return tuple(self.overlays)

    def wishes(self) -> list[str]:
        """The panels that the player wants, the keenest wish last."""
        return self.overlays

    def warm_up(self) -> None:  # noqa: B027
        """Compile what drawing needs, away from the window's thread."""

    def update(self, seconds: float, budget: float) -> None:
        self.session.update(seconds, budget)

    def click(self, view: View, point: Point, scale: float) -> None:  # noqa: B027
        """On the board, in pixels."""

    @property
    def run(self) -> Any:
        return self.session.run

    @property
    def moment(self) -> object:
        return self.session.revision, *(run.steps for run in self.session.runs)

    @property
    def patience(self) -> float:
        """Panels give way to a simulation that wants all the time it can get."""
        session = self.session
        return 60 if session.rushing_to or session.clock.is_behind else 0 if session.clock.paused else 6

    def shows(self, overlay: str) -> bool:
        return overlay in self.overlays and overlay not in self.crowded_out

    def hide(self, *overlays: str) -> None:
        self.overlays = [name for name in self.overlays if name not in overlays]

    def bring_forward(self, *overlays: str) -> None:
        self.hide(*overlays)
        self.overlays += overlays

    def toggle(self, overlay: str) -> None:
        (self.hide if self.shows(overlay) else self.bring_forward)(overlay)

    def top_bar(self) -> bars.TopBar:
        session, clock = self.session, self.session.clock
        goal = session.challenge and f"Goal: {session.challenge.describe()}"
        pace = clock.rate if clock.is_behind and clock.rate else clock.speed
        speed = "top speed" if pace == math.inf else f"{widgets.brief(pace)} steps/s"
        title = session.opened.title + " (edited)" * session.has_unsaved_edits
        subtitle = goal or session.opened.brief
        return bars.TopBar(
            title, subtitle, clock.paused, clock.notch / (len(SPEEDS) - 1), (speed, self.status(self.run))
        )

    def draw(self, page: Page, pen: Pen, body: FRect) -> None:
        session, panels, main = self.session, self.panels(), body.copy()
        if not self.editor.is_drawing:  # a large maze is too slow to solve again for every wall of a stroke
            self._moment = self.moment
        panels.append(Panel("settings", bars.SETTINGS_HEIGHT, 0, self.settings.draw, self.settings.look, False))
        side = min(580, max(430, body.w * 0.385))
        card = goal_card(session)
        draw_card = partial(bars.draw_notice_card, notice=card, close=("command", "brief"))
        height = min(bars.notice_height(pen, card, side), body.h - bars.SETTINGS_HEIGHT - GAP)
        panels.insert(-1, Panel("brief", height, 0, draw_card, card, False))
        placed = [] if session.rival else stack(FRect(body.right - side, body.y, side, body.h), panels, self.wishes())
        self.crowded_out = {panel.name for panel in panels} - {panel.name for panel, _ in placed}
        main.w -= (side + GAP) * bool(placed)
        if self.KIND != WALK:
            placed.append((Panel("timeline", 0, 0, self._draw_timeline, self.offer), cut(main, TIMELINE_HEIGHT)))
        if below := self.graph_below(main.h):
            placed.append((Panel("below", 0, 0, below[1]), cut(main, below[0])))
        self.board = main

        page.begin(pen, (self, bool(session.rival), [(p.name, tuple(r)) for p, r in placed]), self.patience)
        for panel, rect in placed:
            page.panel(panel.name, rect, panel.draw, panel.look, self._moment if panel.follows_run else None)
        self._lay_out_boards(page, pen, main)

    def _lay_out_boards(self, page: Page, pen: Pen, room: FRect) -> None:
        timelines, self.views = self.session.timelines, []
        width = (room.w - GAP * (len(timelines) - 1)) / len(timelines)
        strip = STRIP * (self.editor.is_open or len(timelines) > 1)
        for side, timeline in enumerate(timelines):
            card = FRect(room.x + side * (width + GAP), room.y, width, room.h)
            port = FRect(card.x + 10, card.y + 10 + strip, card.w - 20, card.h - 20 - strip - self.LEGEND_HEIGHT)
            self.views.append(view := self.camera.view(pen.pixels(port)))
            look = view, self.ground_look(), self.session.revision
            draw = partial(self._draw_card, view=view, run=timeline.run)
            page.panel(f"board {side}", card, draw, look, self.ground_moment(view), hovers=False)
            pen.hot(port, ("board", side))

    def _draw_card(self, pen: Pen, card: FRect, view: View, run: Any) -> None:
        widgets.card(pen, card)
        legend = FRect(card.x + 12, card.bottom - self.LEGEND_HEIGHT - 6, card.w - 24, self.LEGEND_HEIGHT)
        self.draw_ground(pen, view, run, legend)

    def draw_over(self, pen: Pen) -> None:
        """What moves, on top of the page."""
        for side, (view, timeline) in enumerate(zip(self.views, self.session.timelines, strict=False)):
            port = pen.units(view.port)
            with pen.clipped(port):
                self.draw_actors(pen, view, timeline.run)
                self.editor.draw_cursor(pen, view)
            strip = FRect(port.x + 6, port.y - STRIP - 2, port.w - 12, STRIP - 4)
            if self.session.rival:
                keep = widgets.Button("Keep", ("keep_side", side, None), tip="End the race, and go on with this side")
                right = widgets.buttons(pen, strip.midright, [keep], 26, 12.5, leftwards=True) - 10
                status = pen.text(self.status(timeline.run), (right, strip.centery), 13, theme.MUTED, "midright")
                room = status.x - strip.x - 12
                pen.text(self.race_names[side], strip.midleft, 15, RACE_COLOURS[side], face="bold", width=room)
            elif self.editor.is_open:
                self.editor.draw_tools(pen, strip)
            if self.camera.zoom > 1:
                whole = [widgets.Button("Show all", ("command", "fit"), tip="0")]
                widgets.buttons(pen, (port.right - 6, port.bottom - 18), whole, 24, 12.5, leftwards=True)

    def _draw_timeline(self, pen: Pen, rect: FRect) -> None:
        span, snapshots = self.session.span(), self.session.timeline.snapshots
        changes = [snapshot.step for snapshot in snapshots if snapshot.pinned and span[0] < snapshot.step <= span[1]]
        bars.draw_timeline(pen, rect, span, self.run.steps, changes[-200:], self.offer)

    def ask_which_side(self, then: Action | None) -> None:
        left, right = self.race_names
        text = f"Left: {left}.\nRight: {right}.\nThe other side is put by, and Z brings it back."
        buttons = (
            widgets.Button("Cancel", ("command", "close")),
            widgets.Button("Keep the left", ("keep_side", 0, then)),
            widgets.Button("Keep the right", ("keep_side", 1, then)),
        )
        self.stage.dialog = Question(bars.Notice("Which side goes on?", text, buttons))

    def close_something(self) -> Action | None:
        """For Esc, once there is no dialog or notice left to close."""
        return ("edit",) if self.editor.is_open else ("race",) if self.session.rival else None

    def zoom(self, factor: float, point: Point | None = None) -> None:
        for view in self.views[: None if point else 1]:
            if point is None or Rect(view.port).collidepoint(point):
                self.camera.zoom_at(view, point or Rect(view.port).center, factor)

    def pan(self, pixels: Point) -> None:
        if self.views:
            self.camera.pan(self.views[0], pixels)

    def arrow(self, right: int, down: int) -> None:
        x, y = Vector2(right, down) * -PAN_PIXELS
        self.pan((x, y))
