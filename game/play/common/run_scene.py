"""A scene in which learners run: it adds the clock, rewinding, sliders, editing and races."""

from abc import abstractmethod
from functools import partial
from typing import Any, ClassVar

from pygame import FRect

from ...errors import InputError
from ...render.toolkit import bars, notices, theme, widgets
from ...render.toolkit.actions import Action, Command, Commands, Overlay, Slide
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import GAP, Panel
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button
from ...sim.simulation import Simulation
from .controls import Controls
from .editor import Editor
from .popups import Popups
from .race import Race
from .scene import AnyScene, Scene
from .session import SPEEDS, RunType, Session
from .settings_card import SettingsCard
from .worker import Worker

REWIND_HEIGHT, MOST_MARKS = 32, 200


class RunScene(Scene[RunType]):
    NAME: ClassVar[str]  # of its kind of level
    FIRST_OVERLAYS: ClassVar[tuple[Overlay, ...]]
    SLIDERS: ClassVar[tuple[str, ...]]  # those that come first. The learners' own follow
    LAST_SLIDERS: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self, session: Session[RunType], popups: Popups, worker: Worker, camera: Camera, editor: Editor
    ) -> None:
        super().__init__(session, popups, camera)
        self.worker, self.editor = worker, editor
        self.controls = Controls(session, popups, worker, self.warm_up)
        for_learners = session.run.level.settings.adjustable_for_learners()
        sliders = tuple(dict.fromkeys([*self.SLIDERS, *for_learners, *self.LAST_SLIDERS]))
        self.race = Race(self.controls, sliders, lambda: self.is_stacked)
        self.settings = SettingsCard(self.controls, sliders)
        self.in_front: AnyScene | None = None  # a scene in which the player takes the learner's place
        self.offer: Button | None = None  # to bring back a kept run
        self._moment: object = None
        self.overlays = list(self.FIRST_OVERLAYS)

    @abstractmethod
    def warm_up(self) -> None:
        """Get ready to draw a new run. It may compile, so it is called away from the window's thread."""

    @abstractmethod
    def panels(self) -> list[Panel]:
        """Its own side panels, top to bottom."""

    @abstractmethod
    def graph_below(self, room: float) -> Panel | None: ...

    @abstractmethod
    def status(self, side: int) -> str: ...

    def open_critter(self, number: int) -> None:
        raise InputError(f"there is no critter {number} in this level: they are numbered from 0")

    def commands(self) -> Commands:
        own: Commands = {
            Command.EDIT: lambda: self.race.end_then(self.editor.toggle),
            Command.UNDO: self.editor.undo,
            Command.RACE: self.race.toggle,
        }
        return super().commands() | self.controls.commands() | own

    def is_on(self, action: Action) -> bool:
        if action is Command.EDIT:
            return self.is_editing
        if action is Command.RACE:
            return self.session.rival is not None
        return super().is_on(action)

    def update(self, seconds: float, budget: float) -> None:
        if self.session.rival:
            self.editor.is_open = False
        self.session.update(seconds, budget)

    def halt_notice(self) -> Notice:
        again = Button("Start again", Command.RESET, True)
        return Notice("The run has stopped", self.session.halt or "", (again,), theme.BAD)

    def tell_halt(self) -> None:
        self.popups.notice = self.halt_notice()

    def announce(self) -> None:
        if self.is_news("halt", self.session.halt):
            self.tell_halt()

    @property
    def moment(self) -> object:
        if not self.editor.is_drawing:  # a large maze is too slow to solve again for every wall of a stroke
            self._moment = self.session.revision, [run.steps for run in self.session.runs]
        return self._moment

    def ground_moment(self, view: View) -> object:
        return [run.steps for run in self.session.runs]

    @property
    def redraw_delay(self) -> float:
        """Panels give way to a simulation that wants all the time it can get."""
        if self.session.jumping_to or self.session.clock.is_behind:
            return 60
        return 0 if self.session.clock.paused else 6

    def top_bar(self) -> bars.TopBar:
        session, clock = self.session, self.session.clock
        slide = Slide("speed", self.controls.drag_speed)
        controls = bars.RunControls(clock.paused, clock.notch / (len(SPEEDS) - 1), slide)
        read_out = widgets.speed_text(clock.rate if clock.is_behind and clock.rate else clock.speed), self.status(0)
        return bars.TopBar(session.opened.title, session.opened.brief, controls, read_out, session.has_unsaved_edits)

    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        card = Notice("About this level", self.session.opened.brief, colour=theme.TEXT)
        height = min(notices.notice_height(pen, card, column.w), column.h - bars.SETTINGS_HEIGHT - GAP)
        draw_card = partial(notices.draw_notice_card, notice=card, close=Overlay.BRIEF)
        return [
            *self.panels(),
            Panel(Overlay.BRIEF, height, 0, draw_card, card, follows_run=False),
            self.settings.panel(is_pinned=not (self.is_editing or self.session.rival)),
        ]

    def panels_below(self, room: FRect) -> list[Panel]:
        graph = self.graph_below(room.h - REWIND_HEIGHT - GAP)
        return [self.rewind_panel(), graph] if graph else [self.rewind_panel()]

    def rewind_panel(self) -> Panel:
        return Panel("rewind", REWIND_HEIGHT, 0, self._draw_rewind_bar, self.offer)

    def _draw_rewind_bar(self, pen: Pen, rect: FRect) -> None:
        span, snapshots = self.session.span(), self.session.timeline.snapshots
        changes = [snapshot.step for snapshot in snapshots if snapshot.pinned and span[0] < snapshot.step <= span[1]]
        slide = Slide("rewind", self.controls.drag_rewind)
        bars.draw_rewind_bar(pen, rect, span, self.run.steps, changes[-MOST_MARKS:], slide, self.offer)

    def draw_over(self, pen: Pen) -> None:
        super().draw_over(pen)
        if self.is_editing:
            with pen.clipped(pen.units(self.views[0].port)):
                self.editor.draw_cursor(pen, self.views[0])

    def draw_heading(self, pen: Pen, strip: FRect, side: int) -> None:
        if self.session.rival:
            self.race.draw_heading(pen, strip, side, self.status(side))
        elif self.is_editing:
            self.editor.draw_tools(pen, strip)

    @property
    def is_editing(self) -> bool:
        return self.editor.is_open and not self.session.rival

    def stroke(self, view: View, point: Point) -> None:
        self.editor.stroke(view, point)

    def end_drag(self) -> None:
        self.settings.pending = {}
        self.editor.end_stroke()

    def close_something(self) -> None:
        if self.session.rival:
            self.race.toggle()
        else:
            self.editor.is_open = False


AnyRunScene = RunScene[Simulation[Any]]
