"""The sandbox: a level with no goal, and with every panel, the sliders, the editor and races."""

from collections.abc import Callable

from pygame import FRect

from ...render.toolkit import bars, notices, theme
from ...render.toolkit.actions import BRIEF, Command, Commands, KeyAction
from ...render.toolkit.layout import GAP, Draw, Panel, Placed, cut, main_and_column
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from .board import HEADING_HEIGHT, AnyRunBoard
from .editor import Tool
from .race import Race
from .scene import REWIND_HEIGHT, AnyScene, Playback, Scene
from .settings_card import SettingsCard

NewWalk = Callable[[AnyRunBoard, Callable[[], None]], AnyScene]  # it is given the board, and a way to leave


class Sandbox(Scene[AnyRunBoard]):
    def __init__(self, board: AnyRunBoard, new_walk: NewWalk | None) -> None:
        super().__init__(board.session, board)
        self.popups, self.editor, self.new_walk = board.popups, board.editor, new_walk
        for_learners = self.session.level.settings.adjustable_for_learners()
        keys = tuple(dict.fromkeys([*board.SLIDERS, *for_learners, *board.LAST_SLIDERS]))
        self.playback = Playback(self.session, self.popups)
        self.race, self.settings = Race(board, keys), SettingsCard(board, keys)
        self.in_front: AnyScene | None = None  # a scene that is shown in its place, such as a walk
        self.offer: Button | None = None  # to bring back a kept run

    def commands(self) -> Commands:
        own: Commands = {
            Command.RESET: lambda: self.board.restart(self.session.tweaks()),
            Command.EDIT: lambda: self.race.end_then(self.editor.toggle),
            Command.UNDO: self.editor.undo,
            Command.RACE: self.race.toggle,
        }
        if new_walk := self.new_walk:
            own[Command.WALK] = lambda: self.race.end_then(lambda: self._walk(new_walk))
        return self.board.commands() | self.playback.commands() | own

    def _walk(self, new_walk: NewWalk) -> None:
        self.popups.notice, self.editor.is_open = None, False
        self.board.worker.do("Asking the robot", lambda: new_walk(self.board, self.show_in_front), self.show_in_front)

    def show_in_front(self, scene: AnyScene | None = None) -> None:
        self.popups.notice, self.in_front = None, scene

    @property
    def lit_keys(self) -> list[KeyAction]:
        modes = {Command.EDIT: self.board.is_editing, Command.RACE: self.session.rival}
        return [*filter(modes.get, modes), *filter(self.board.overlays.shows, self.board.overlays.on)]

    @property
    def tool(self) -> Tool | None:
        return self.editor if self.board.is_editing else None

    def end_drag(self) -> None:
        self.settings.pending = {}
        self.board.end_drag()

    def close_something(self) -> None:
        if self.session.rival:
            self.race.toggle()
        elif self.editor.is_open:
            self.editor.toggle()
        else:
            self.board.close_something()

    def top_bar(self) -> bars.TopBar:
        return self.playback.top_bar(self.board.status(0))

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        board, names, column = self.board, self.race.names, main_and_column(body)[1]
        about = notices.Notice("About this level", self.session.opened.brief, colour=theme.TEXT)
        height = min(notices.notice_height(pen, about, column.w), column.h - bars.SETTINGS_HEIGHT - GAP)
        brief = Panel(BRIEF, height, 0, Draw(notices.draw_notice_card, about, BRIEF))
        placed, main = board.place_panels(body, [*board.panels(names, self.settings.set), brief, self.settings.panel()])
        below = [self.playback.rewind_bar(self.offer), board.panel_below(main.h - REWIND_HEIGHT - GAP, names)]
        return placed + [(panel, cut(main, panel.least)) for panel in below if panel], main

    def draw_over(self, pen: Pen) -> None:
        self.board.draw_over(pen)
        for side, view in enumerate(self.views):
            port = pen.units(view.port)
            strip = FRect(port.x + 6, port.y - HEADING_HEIGHT - 2, port.w - 12, HEADING_HEIGHT - 4)
            if self.session.rival:
                self.race.draw_heading(pen, strip, side)
            elif self.editor.is_open:
                self.editor.draw(pen, strip, view)
