"""Runs the game: events become actions, time becomes steps, and state becomes a frame."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter

import pygame

from ... import folders
from ...errors import InputError
from ...levels.files import new_file
from ...levels.opened import Opened
from ...render.dialogs import draw_help, draw_waiting
from ...render.toolkit import actions
from ...render.toolkit.actions import Action, Call, Command, Commands, KeyAction
from ...render.toolkit.layout import scale_for
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..campaign.progress import TEXT_SIZES, Profile, Progress
from ..common.board import AnyRunBoard, Tip
from ..common.popups import Dialog, FixedDialog, Popups
from ..common.scene import AnyScene
from ..common.session import LaunchOptions
from ..common.worker import Worker
from ..maze.maze_editor import NewMaze
from .browser import Browser
from .file_opening import FilePicker
from .first_visit import Tips, WelcomeScene
from .keyboard import ARROWS, KeyRepeat, is_enter, key_names
from .screen import Footer, Pointer, Screen
from .sound import Speaker
from .workspace import Workspace

REPEATED_IN_DIALOGS = (pygame.K_UP, pygame.K_DOWN, pygame.K_PAGEUP, pygame.K_PAGEDOWN, pygame.K_BACKSPACE)
UNANNOUNCED_WAIT = 0.5  # seconds. A card that only flashes up is worse than none


class Help(FixedDialog):
    """The list of keys that do something in the present scene."""


class App:
    def __init__(self, opened: Opened, options: LaunchOptions, speed: float | None = None, live: bool = True) -> None:
        """Open a level, which may compile. A game that is not `live` is a recording, and leaves the player's files."""
        self.live, self.popups, self.worker = live, Popups(), Worker(threaded=live)
        self.profile = Profile(stored=live)
        self.progress = Progress(self.profile)
        self.workspace = Workspace(self.popups, self.worker, self.progress, opened, options)
        self.tips = Tips(self.profile)
        self.pointer, self.key_repeat, self.speaker = Pointer(), KeyRepeat(), Speaker()
        self.screen = Screen(self.popups, self.pointer)
        self.is_over = self.wants_full_screen = False
        self._picker: FilePicker | None = None  # the last one, whose folder the next starts in
        self._put_off: list[pygame.Event] = []
        self._last_frame: pygame.Surface | None = None  # it stays behind the card while a job is waited for
        if speed:
            self.scene.session.clock.speed = speed
        if live:
            self.workspace.kept.refresh()

    @property
    def scene(self) -> AnyScene:
        return self.workspace.scene.in_front or self.workspace.scene

    @property
    def _sandbox_board(self) -> AnyRunBoard | None:
        """The sandbox's board, unless another scene is in front."""
        return None if self.workspace.scene.in_front else self.workspace.scene.board

    @property
    def is_working(self) -> bool:
        """Whether the game needs every frame, even with no input."""
        is_playing = self.scene.is_working and not self.popups.covers_all
        return self.worker.job is not None or self.key_repeat.is_holding or is_playing

    @property
    def look(self) -> object:
        """All that can change on the screen while the game has no work and no input."""
        scene, popups, tip = self.scene, self.popups, self.tips.due(self._sandbox_board)
        return scene, scene.session.revision, popups.toast, popups.notice, popups.dialog, tip

    def welcome_if_new(self) -> None:
        sandbox = self.workspace.scene

        def open_campaign() -> None:
            sandbox.show_in_front(None)
            self.perform(Command.LEVELS)

        if self.tips.claim_welcome():
            sandbox.in_front = WelcomeScene(sandbox.session.opened, sandbox.show_in_front, open_campaign)

    # Actions.

    def _window_commands(self) -> Commands:
        """Return the commands whose keys work even while a dialog is open."""
        return {
            Command.CLOSE: self.close_something,
            Command.HELP: partial(self._toggle_dialog, Help, self._new_help),
            Command.LEVELS: partial(self._toggle_dialog, Browser, self._new_browser),
            Command.NEW_MAZE: partial(self._toggle_dialog, NewMaze, lambda: NewMaze(self.workspace.load)),
            Command.OPEN_FILE: self.open_picker,
            Command.SCREENSHOT: self.save_screenshot,
            Command.TEXT_SIZE: self.enlarge_text,
            Command.FULL_SCREEN: self.toggle_full_screen,
            Command.NEXT_CONTROL: lambda: self.pointer.go_to_control(self.screen.pen, self.scene, 1),
            Command.MUTE: self.toggle_sound,
        }

    def commands(self) -> Commands:
        workspace = self.workspace
        commands: Commands = {Command.BRING_BACK: workspace.bring_back_last}
        if action := self.scene.default_action:
            commands[Command.CONFIRM] = partial(self.perform, action)
        if not self.scene.IS_SCORED:
            commands[Command.SWITCH] = workspace.switch
        if self.scene is workspace.scene:
            commands |= {Command.SAVE: workspace.save, Command.SAVE_AS: partial(workspace.save, asks_for_name=True)}
        return commands | self._window_commands() | self.scene.commands()

    def perform(self, action: Action) -> None:
        """Carry out an action. A command or an overlay that the scene does not have raises a KeyError."""
        if isinstance(action, Call):
            action.run()
        elif not isinstance(
            action, actions.Slide | actions.OnBoard | actions.NoAction
        ):  # the pointer carries out drags
            self.commands()[action]()

    @contextmanager
    def _responding(self) -> Iterator[None]:
        """Show any error in a notice. If the scene or the dialog is replaced, ignore clicks until the next frame."""
        before = self.scene, self.popups.dialog
        try:
            yield
        except InputError as error:
            self.popups.show_error(error)
            self._end_drag()  # the board is about to move, to make room for the notice
        if (self.scene, self.popups.dialog) != before:
            self.screen.pen.hits, self.pointer.held = [], None
            self.pointer.stop_keying()

    # Events and time.

    def handle(self, event: pygame.Event) -> None:
        if not self.worker.job:
            self.key_repeat.notice(event)
            with self._responding():
                self._handle(event)
        elif event.type == pygame.QUIT:  # the job may be a user's endless loop
            self.is_over = True
        elif event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL):
            self._put_off.append(event)  # keys and the ends of drags wait for the job, so that none is lost

    def _handle(self, event: pygame.Event) -> None:
        if event.type == pygame.QUIT:
            self._end_drag()
            self.workspace.saving.once_edits_are_safe(self.workspace.sessions, self.end)
        elif event.type == pygame.DROPFILE:
            self.open(Path(event.file))
        elif event.type == pygame.KEYDOWN and self._steer_pointer(event):
            return
        elif self.popups.dialog and self.popups.dialog.handle(event):
            if event.type == pygame.KEYDOWN and event.key in REPEATED_IN_DIALOGS:
                self.key_repeat.hold(event)
        elif event.type == pygame.KEYDOWN:
            self._press(event)
        elif action := self.pointer.handle(event, self.screen.pen, self.scene):
            self.perform(action)

    def _steer_pointer(self, event: pygame.Event) -> bool:
        """Use a key to choose or work a control. Return False if the key is for something else."""
        pointer, pen, scene = self.pointer, self.screen.pen, self.scene
        is_back = bool(event.mod & pygame.KMOD_SHIFT)
        has_tab = pointer.chosen or is_back or scene.IS_SCORED or self.popups.dialog  # or else it switches levels
        if "tab" in key_names(event) and has_tab:
            pointer.go_to_control(pen, scene, -1 if is_back else 1)
            self.key_repeat.hold(event)
        elif not pointer.chosen:
            return False
        elif event.key in ARROWS:
            pointer.arrow(pen, scene, *ARROWS[event.key])
            self.key_repeat.hold(event)
        elif event.key == pygame.K_ESCAPE:
            pointer.stop_keying()
        elif not is_enter(event):
            if event.key == pygame.K_SPACE:  # a try begins, and its result will want Enter
                pointer.stop_keying()
            return False
        elif action := pointer.click(pen, scene):
            if action == scene.default_action:
                pointer.stop_keying()
            self.perform(action)
        return True

    def _press(self, event: pygame.Event) -> None:
        possible = self._window_commands() if self.popups.dialog else self.commands()
        if action := actions.action_for(key_names(event), possible):
            if action.shortcut.repeats:
                self.key_repeat.hold(event)
            self._end_drag()
            self.perform(action)

    def _end_drag(self) -> None:
        self.pointer.held = None
        self.scene.end_drag()

    def update(self, seconds: float, budget: float) -> None:
        """Move on by `seconds`, and spend at most `budget` seconds on simulating."""
        self.popups.update(seconds)
        with self._responding():
            self.worker.collect()
        while self._put_off and not self.worker.job:
            self.handle(self._put_off.pop(0))
        with self._responding():
            if not self.worker.job and (press := self.key_repeat.due(seconds)):
                self._handle(press)
            if not (self.worker.job or self.popups.covers_all):
                self.scene.update(seconds, budget)
            if self.live and not self.worker.job:
                self._inform_player(seconds)

    def _inform_player(self, seconds: float) -> None:
        if board := self._sandbox_board:
            board.announce()
        self.tips.update(board, seconds)
        self.workspace.update(seconds)
        if self.profile.sound[self._sound_setting]:
            self.speaker.play(*self.scene.sound)

    # Drawing.

    def draw(self, surface: pygame.Surface) -> None:
        scale = scale_for(surface.get_size(), self.profile.text_size)
        if not self.worker.job:
            try:
                self.screen.draw(surface, scale, self.scene, self._footer)
            except InputError as error:  # a user's own learner failed while it was being inspected
                self.scene.session.failure, self.workspace.scene.board.overlays.on = str(error), [actions.SETTINGS]
                self.scene.board.shows_numbers = not self.scene.IS_SCORED
                self.screen.forget()
                self.screen.draw(surface, scale, self.scene, self._footer)
            self._last_frame = None
        elif (waited := perf_counter() - self.worker.began) > UNANNOUNCED_WAIT:
            self._last_frame = self._last_frame or surface.copy()
            draw_waiting(Pen(surface, scale), self.worker.label, waited, self._last_frame)

    def _footer(self) -> Footer:
        scene, hints, lit = self.scene, [], self.scene.lit_keys
        hidden_by_race = self.workspace.scene.board.overlays.crowded_out if scene.session.rival else ()
        for action in actions.in_help_order(self.commands()):
            label = self.workspace.hidden_kind.hint if action is Command.SWITCH else action.shortcut.hint
            if label and action not in hidden_by_race:
                hints.append((action, label, action in lit))
        if not (tip := self.tips.due(self._sandbox_board)):
            return hints, "", ()
        follow, close = Call(self.follow_tip, tip), Call(self.tips.mark_seen, tip.name)
        return hints, tip.text, (Button(tip.button, follow, True), Button("×", close))

    # The window's own commands.

    def close_something(self) -> None:
        if self.popups.dialog:
            self.popups.dialog = None
        elif self.popups.notice:
            self.popups.close_notice()
        else:
            self.scene.close_something()

    def follow_tip(self, tip: Tip) -> None:
        self.tips.mark_seen(tip.name)
        for command in tip.commands:
            self.perform(command)

    def choose_from_help(self, action: KeyAction) -> None:
        self.popups.dialog = None
        if action not in (Command.HELP, Command.CLOSE):
            self.perform(action)

    def _toggle_dialog(self, kind: type[Dialog], create: Callable[[], Dialog]) -> None:
        if isinstance(self.popups.dialog, kind):
            self.popups.dialog = None
        else:
            self.worker.do("Getting ready", create, self.popups.show)

    def _new_help(self) -> Help:
        return Help(partial(draw_help, actions=actions.in_help_order(self.commands()), choose=self.choose_from_help))

    def _new_browser(self, chosen: Path | None = None) -> Browser:
        workspace = self.workspace
        workspace.kept.refresh()
        chosen, kept = chosen or workspace.scene.session.opened.path, workspace.kept.newest_first()
        return Browser(self.progress, chosen, kept, workspace.open, workspace.bring_back, self.popups.say)

    def open(self, path: Path) -> None:
        """Open a level, a save, or a folder of levels, which becomes a chapter."""
        if os.path.isdir(path):
            levels = self.progress.add_chapter(path).levels
            chosen = next((level for level in levels if not self.progress.stars(level)), levels[0])
            self.worker.do("Reading the levels", partial(self._new_browser, chosen), self.popups.show)
        else:
            self.workspace.open(path)

    def open_picker(self) -> None:
        try:
            folder = self._picker.folder if self._picker else os.getcwd()
        except OSError:  # the working folder has been deleted
            folder = os.path.expanduser("~")
        self.popups.dialog = self._picker = FilePicker(folder, self.worker, self.open)

    def save_screenshot(self) -> None:
        from ...render.toolkit.export import write_png  # Pillow is slow to import

        picture = pygame.Surface(self.screen.pen.surface.get_size(), 0, 32)
        self.popups.toast = ""
        self.draw(picture)
        with new_file(folders.user_data() / "screenshots", self.scene.session.opened.name, ".png") as path:
            write_png(path, picture)
        self.popups.say(f"Saved a screenshot as {path}")

    def enlarge_text(self) -> None:
        """Choose the next text size. After the largest that fits comes the smallest."""
        size = self.screen.pen.surface.get_size()
        larger = [each for each in TEXT_SIZES if scale_for(size, each) > scale_for(size, self.profile.text_size)]
        self.profile.text_size = min(larger, default=TEXT_SIZES[0])
        self.profile.save()

    @property
    def _sound_setting(self) -> str:
        return "levels" if self.scene.IS_SCORED else "sandboxes"

    def toggle_sound(self) -> None:
        self.profile.sound[self._sound_setting] ^= True
        self.popups.say(
            f"Sound is {'on' if self.profile.sound[self._sound_setting] else 'off'} in {self._sound_setting}."
        )
        self.profile.save()

    def toggle_full_screen(self) -> None:
        self.wants_full_screen = not self.wants_full_screen

    def end(self) -> None:
        """End the game, once the player has been asked about any unsaved edits."""
        self.is_over = self.workspace.may_drop_edits = True
