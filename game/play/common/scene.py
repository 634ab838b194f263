"""A scene is one screen of the game. It combines a board with panels, and says which keys work."""

from abc import ABC, abstractmethod
from collections.abc import Container
from typing import Any, ClassVar, Generic, TypeVar

from pygame import FRect

from ...lab.runs import Finish
from ...render.toolkit import bars, widgets
from ...render.toolkit.actions import Action, Command, Commands, KeyAction, Slide
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Draw, Panel, Placed
from ...render.toolkit.pen import Pen
from ...sim.simulation import Simulation
from .board import Board
from .editor import Tool
from .popups import Popups
from .session import SPEEDS, AnySession

REWIND_HEIGHT, MOST_MARKS = 32, 200
BoardType = TypeVar("BoardType", bound=Board, covariant=True)


class Scene(ABC, Generic[BoardType]):
    IS_SCORED: ClassVar[bool] = False  # then it has no bars, and its cards lie over its board

    def __init__(self, session: AnySession, board: BoardType) -> None:
        self.session, self.board = session, board

    @abstractmethod
    def commands(self) -> Commands:
        """Map each command and overlay that works here to its function. The hint bar and the help list these."""

    def top_bar(self) -> bars.TopBar | None:
        """Describe the top bar. A scene that has none gets no hints along the bottom either."""
        return None

    @abstractmethod
    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        """Return the panels with their places, and the board's place."""

    def update(self, seconds: float, budget: float) -> None:
        """Move on by `seconds`, and spend at most `budget` seconds on simulating."""
        self.board.update(seconds, budget)

    def draw_over(self, pen: Pen) -> None:
        """Draw what changes in every frame, on top of the cached panels."""
        self.board.draw_over(pen)

    def close_something(self) -> None:
        """Answer Esc, once there is no dialog or notice left to close."""

    def end_drag(self) -> None:
        """Finish a drag, because the mouse was released or a key cut the drag short."""

    @property
    def is_working(self) -> bool:
        return self.board.is_working

    @property
    def default_action(self) -> Action | None:
        """What Enter does."""
        return None

    @property
    def sound(self) -> tuple[str, object]:
        """The name of a sound, and its cause. It is played once for each cause."""
        return self.board.sound, self.run.steps

    @property
    def lit_keys(self) -> Container[KeyAction]:
        """The actions that are lit in the hint bar."""
        return ()

    @property
    def tool(self) -> Tool | None:
        """What a drag over the board paints with. With none, a drag pans."""
        return None

    @property
    def run(self) -> Simulation[Any]:
        return self.session.run

    @property
    def views(self) -> list[View]:
        return self.board.views


class Playback:
    """The controls of a session's time: pausing, stepping, the speed and rewinding."""

    def __init__(self, session: AnySession, popups: Popups) -> None:
        self.session, self.popups, self.clock = session, popups, session.clock

    def commands(self) -> Commands:
        return {
            Command.PAUSE: self.session.toggle_pause,
            Command.STEP: self.session.step,
            Command.BACK: self.back,
            Command.SLOWER: lambda: self.clock.set_notch(self.clock.notch - 1),
            Command.FASTER: lambda: self.clock.set_notch(self.clock.notch + 1),
            Command.JUMP: self.jump,
        }

    def back(self) -> None:
        steps, timeline = self.session.run.steps, self.session.timeline
        if steps and not timeline.snapshots:
            self.popups.say(f"This run cannot be rewound: {timeline.why_no_snapshots}.")
        elif 0 < steps <= self.session.span()[0]:
            self.popups.say("This is as far back as the run is remembered.")
        self.session.seek(steps - 1)

    def jump(self) -> None:
        """Jump as far as the `run` command would go."""
        self.session.jumping_to = Finish.after(self.session.run)
        self.popups.close_notice()

    def drag_rewind(self, share: float, _released: bool) -> None:
        first, last = self.session.span()
        self.session.seek(first + round(share * (last - first)))

    def drag_speed(self, share: float, _released: bool) -> None:
        self.clock.set_notch(round(share * (len(SPEEDS) - 1)))

    def top_bar(self, status: str) -> bars.TopBar:
        opened, clock = self.session.opened, self.clock
        slider = widgets.Slider("speed", "", clock.notch / (len(SPEEDS) - 1), Slide("speed", self.drag_speed))
        read_out = widgets.speed_text(clock.rate if clock.is_behind and clock.rate else clock.speed), status
        return bars.TopBar(opened.title, opened.brief, slider, clock.paused, read_out, self.session.has_unsaved_edits)

    def rewind_bar(self, offer: widgets.Button | None = None) -> Panel:
        """Make the rewind bar. `offer` is a button at its end."""
        span, snapshots = self.session.span(), self.session.timeline.snapshots
        changes = [snapshot.step for snapshot in snapshots if snapshot.pinned and span[0] < snapshot.step <= span[1]]
        slide = Slide("rewind", self.drag_rewind)
        draw = Draw(bars.draw_rewind_bar, span, self.session.run.steps, changes[-MOST_MARKS:], slide, offer)
        return Panel("rewind", REWIND_HEIGHT, 0, draw, [offer], follows_run=True)


AnyScene = Scene[Board]
