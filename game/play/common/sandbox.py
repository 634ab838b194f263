"""The sandbox: a level with no goal, and with every panel, the sliders, the editor and races against a changed copy."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import FRect

from ...errors import InputError
from ...lab.campaign.level_settings import value_of
from ...lab.starting import has_effect
from ...levels.validation import with_settings
from ...render.dialogs import draw_race_dialog
from ...render.toolkit import bars, notices, theme
from ...render.toolkit.actions import BRIEF, Call, Command, Commands, KeyAction
from ...render.toolkit.layout import GAP, Draw, Panel, Placed, cut, main_and_column
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from . import sliders
from .board import HEADING_HEIGHT, AnyRunBoard
from .editor import Tool
from .popups import Dialog
from .scene import REWIND_HEIGHT, AnyScene, Playback, Scene
from .sliders import SettingsCard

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
        keys_used = Counter(key for action in {*self.commands(), *board.OVERLAYS} for key in action.shortcut.keys)
        assert max(keys_used.values()) == 1, f"two commands or overlays have the key {keys_used.most_common(1)[0][0]}"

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


NOT_IN_A_COPY = ("learner", "seed", "initial_weight")  # one has its own list, and the others act only at the start


class Race:
    """Races the run against a changed copy of itself: starts the copy, names the sides, and asks which goes on."""

    def __init__(self, board: AnyRunBoard, keys: tuple[str, ...]) -> None:
        self.board, self.session, self.popups = board, board.session, board.popups
        self.keys = [key for key in keys if key not in NOT_IN_A_COPY]

    @property
    def _differences(self) -> list[list[str]]:
        """For each side, all that sets it apart from the other."""
        (ours, theirs), is_own = (run.level for run in self.session.runs), self.session.has_own_learner
        left, right = sliders.differences(ours, theirs, is_own), sliders.differences(theirs, ours, is_own)
        return [left or ["this run"], right or ["the copy" if left else "an unchanged copy"]]

    @property
    def names(self) -> list[str]:
        """A short name for each side, for graphs and buttons. A run with no rival has an empty name."""
        return [parts[0] for parts in self._differences] if self.session.rival else [""]

    def toggle(self) -> None:
        if self.session.rival:
            self.end_then(lambda: None)
        else:
            self.popups.dialog = RaceDialog(self)

    def start(self, changes: dict[str, Any]) -> None:
        self.popups.dialog, self.session.clock.paused, self.board.editor.is_open = None, False, False
        self.board.change_run("Forking the run", partial(self.session.start_race, changes))

    def end_then(self, go_on: Callable[[], object]) -> None:
        """Call `go_on`. If there is a race, first ask which side to keep."""
        if not self.session.rival:
            go_on()
            return

        def keep(keep_copy: bool) -> None:
            self.session.end_race(keep_copy)
            go_on()

        places = ("top", "bottom") if self.board.is_stacked else ("left", "right")
        lines = [f"{place.title()}: {', '.join(self._differences[side])}." for side, place in enumerate(places)]
        answers = {f"Keep the {place}": partial(keep, side == 1) for side, place in enumerate(places)}
        self.popups.ask("Which side goes on?", "\n".join([*lines, "Z brings the other side back later."]), answers)

    def draw_heading(self, pen: Pen, strip: FRect, side: int) -> None:
        differences, learner = self._differences[side], sliders.learner_of(self.session.runs[side].level)
        summary = learner.SUMMARY if differences[0] == learner.TITLE else ""
        keep = Call(self.session.end_race, side == 1)
        bars.draw_race_heading(pen, strip, side, differences, summary, self.board.status(side), keep)


class RaceDialog(Dialog):
    """Asks what the copy should do differently."""

    def __init__(self, race: Race) -> None:
        self.race, self.session = race, race.session
        self.level = self.rival = self.session.level
        self.changes: dict[str, Any] = {}
        self.problem = ""
        can_choose = has_effect(self.level, "learner", self.session.has_own_learner)
        self.learners = sliders.learner_choices(self.level, partial(self._change, "learner")) if can_choose else []

    def draw(self, pen: Pen) -> None:
        keys = [key for key in self.race.keys if has_effect(self.rival, key, self.session.has_own_learner)]
        row = [sliders.slider(self.rival, self.level, key, value_of(self.rival, key), self.drag) for key in keys]
        row, start = [slider._replace(restarts=False) for slider in row], Call(self.race.start, dict(self.changes))
        draw_race_dialog(pen, self.learners, sliders.learner_of(self.rival).TITLE, row, start, self.problem)

    def drag(self, key: str, share: float, _released: bool) -> None:
        self._change(key, sliders.value_at(self.rival, self.level, key, share))

    def _change(self, key: str, value: object) -> None:
        changes = self.changes | {key: value}
        # Another learner has other defaults, so with one even an unchanged value must be passed on.
        if value == value_of(self.level, key) and "learner" not in changes:
            del changes[key]
        try:
            self.rival = self.session.checked(with_settings(self.level, changes))
            self.changes, self.problem = changes, ""
        except InputError as error:
            self.problem = str(error)
