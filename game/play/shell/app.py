"""The game: events become actions, time becomes steps, and state becomes a frame."""

from functools import partial
from time import perf_counter
from typing import Any

import pygame
from pygame import FRect

from game import folders
from game.errors import InputError
from game.levels.files import new_file
from game.levels.loading import Opened
from game.play.campaign.profile import TEXT_SIZES, Profile
from game.play.campaign.tips import Coach
from game.play.common.controls import Controls
from game.play.common.scene import Scene
from game.play.common.session import Extras
from game.play.common.worker import Stage
from game.play.shell.browser import Browser
from game.play.shell.help import Help, NewMaze
from game.play.shell.keyboard import KeyRepeat, key_names
from game.play.shell.pointer import Pointer
from game.play.shell.shortcuts import COMMANDS, MAZE, WALK, command_for
from game.play.shell.waiting import draw_waiting, scale_for
from game.play.shell.workspace import Desk
from game.render.toolkit import bars
from game.render.toolkit.panel_cache import Page
from game.render.toolkit.pen import Action, Pen
from game.render.toolkit.widgets import Button

IN_DIALOGS = ("close", "screenshot", "text_size", "full_screen", "help", "levels", "generate", "browse")


class App:
    def __init__(
        self, opened: Opened, extras: Extras | None = None, speed: float | None = None, live: bool = True
    ) -> None:
        """It may compile. A game that is not `live` is being recorded: it reads and writes nothing of the player's."""
        self.stage = Stage(threaded=live)
        self.desk = Desk(self.stage, opened, extras or Extras(), speed)
        self.coach = Coach(self.desk, self.stage, Profile()) if live else None
        self.page, self.pointer, self.key_repeat = Page(), Pointer(), KeyRepeat()
        if live:
            self.desk.kept.refresh()
        self.pen = self.page.pen  # the one that drew the last frame
        self.is_over = self.wants_full_screen = False
        self._put_off: list[pygame.Event] = []

    @property
    def scene(self) -> Scene:
        return self.desk.scene

    def handle(self, event: pygame.Event) -> None:
        if self.stage.job and event.type == pygame.QUIT:  # the job may be a user's endless loop
            self.is_over = True
        elif self.stage.job:  # keys and the ends of drags wait for it, so that none is lost
            if event.type not in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL):
                self._put_off.append(event)
        else:
            try:
                self.perform(self._action_for(event))
            except InputError as error:
                self.stage.complain(error)

    def _action_for(self, event: pygame.Event, is_repeat: bool = False) -> Action | None:
        if not is_repeat:
            self.key_repeat.notice(event)
        if event.type == pygame.QUIT:
            return ("quit",)
        if event.type == pygame.DROPFILE:
            return "open", event.file
        is_escape = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
        if (picker := getattr(self.stage.dialog, "handle", None)) and not is_escape:
            return picker(event)
        if event.type != pygame.KEYDOWN:
            return self.pointer.handle(event, self.pen, self.scene)
        commands = (command_for(name, self.scene.KIND) for name in key_names(event))
        command = next(filter(None, commands), None)
        if not command or (self.stage.dialog and command.name not in IN_DIALOGS):
            return None
        if command.repeats and not is_repeat:
            self.key_repeat.start(event)
        return "key", command.name

    def perform(self, action: Action | None) -> None:
        """An action is done by the first part of the game with a method for it, which may ask for another."""
        while action:
            name, *arguments = action
            scene = self.scene
            parts = self.stage.dialog, self, scene, Controls(scene), scene.editor, scene.settings, self.desk, self.coach
            method = next(filter(None, (getattr(part, f"on_{name}", None) for part in parts)), None)
            try:
                action = method(*arguments) if method else None
            except InputError as error:
                action = None
                self.stage.complain(error)

    def update(self, seconds: float, budget: float) -> None:
        """`budget` is the most time to spend simulating."""
        self.stage.collect()
        while self._put_off and not self.stage.job:
            self.handle(self._put_off.pop(0))
        self.stage.toast_seconds -= seconds
        if not self.stage.job and (press := self.key_repeat.due(seconds)):
            self.perform(self._action_for(press, is_repeat=True))
        if not self.stage.job:
            self.scene.update(seconds, budget)
        if self.coach and not self.stage.job:
            self.coach.update(seconds)
            self.desk.keep_left_runs()
            self.scene.offer = self.desk.offer()
            self.desk.watch(seconds)

    def draw(self, surface: pygame.Surface) -> None:
        stage, scale = self.stage, scale_for(surface.get_size(), self.coach.profile.text_size if self.coach else 1)
        if stage.job:
            if perf_counter() - stage.job.began > 0.25:
                draw_waiting(Pen(surface, scale), stage.job.label, perf_counter() - stage.job.began, self.page.surface)
            return
        at, top = self.pointer.at, self.pointer.held or self.pointer.hit(self.pen)
        mouse = None if at is None else (at.x / scale, at.y / scale)
        is_covered = stage.dialog or (top and top.action == ("covered",))
        pen = Pen(surface, scale, None if is_covered else mouse)
        try:
            self._draw_scene(pen)
        except InputError as error:  # a user's own learner failed while it was being looked at
            self.scene.session.failure, self.scene.overlays = str(error), ["settings"]
            self.page = Page()
            self._draw_scene(pen)
        pen.mouse = None if stage.dialog else mouse
        self._draw_messages(pen)
        if stage.dialog:
            pen.hits, pen.written, pen.mouse = [], [], mouse
            surface.fill((110, 110, 110), special_flags=pygame.BLEND_RGB_MULT)
            stage.dialog.draw(pen)
        self.pen = pen
        if (hit := self.pointer.hit(pen)) and hit.tip and not self.pointer.held:
            bars.draw_tip(Pen(surface, scale, mouse), hit.tip)

    def _draw_scene(self, pen: Pen) -> None:
        area, scene = pen.area, self.scene
        scene.draw(
            self.page, pen, FRect(14, bars.TOP_BAR + 12, area.w - 28, area.h - bars.TOP_BAR - bars.HINT_BAR - 12)
        )
        bar, hints = scene.top_bar(), self._hints()
        self.page.panel("top", FRect(0, 0, area.w, bars.TOP_BAR), partial(bars.draw_top_bar, bar=bar), bar[:4], bar)
        low = FRect(0, area.h - bars.HINT_BAR, area.w, bars.HINT_BAR)
        self.page.panel("hints", low, partial(bars.draw_hint_bar, hints=hints), hints)
        self.page.show()
        scene.draw_over(pen)

    def _hints(self) -> list[bars.Hint]:
        scene, hints = self.scene, []
        lit = {"edit": scene.editor.is_open, "race": bool(scene.session.rival), "walk": scene.KIND == WALK}
        for name, command in COMMANDS.items():
            if (
                command.hint
                and scene.KIND in command.where
                and not (command.is_overlay and name in scene.crowded_out and lit["race"])
            ):
                label = "maze" if name == "switch" and self.desk.kind != MAZE else command.hint
                hints.append(
                    bars.Hint(command.cap, label, ("command", name), lit.get(name, scene.shows(name)), command.help)
                )
        return hints

    def _draw_messages(self, pen: Pen) -> None:
        stage, board = self.stage, self.scene.board
        hint = self.coach and self.coach.hint()
        if stage.notice:
            bars.draw_notice(pen, board, stage.notice, "midbottom", ("dismiss",))
        elif hint:  # over the timeline, which a newcomer does not need yet
            name, text, button = hint
            rect = FRect(board.x, pen.area.h - bars.HINT_BAR - 42, board.w, 42)
            bars.draw_banner(pen, rect, text, [button, Button("×", ("seen", name), tip="Esc")])
        if stage.toast_seconds > 0:
            bars.draw_toast(pen, board, stage.toast, at_top=bool(stage.notice))

    def on_key(self, name: str) -> Action:
        """A key ends any drag or stroke before its command is done."""
        self.pointer.held = None
        self.scene.editor.end_stroke()
        return "command", name

    def on_command(self, name: str) -> Action | None:
        command = COMMANDS[name]
        if self.scene.KIND not in command.where:
            return None
        if command.is_overlay:
            self.scene.toggle(name)
            return None
        return (name,)

    def on_from_help(self, name: str) -> Action | None:
        self.stage.dialog = None
        return None if name in ("help", "close") else ("command", name)

    def on_hinted(self, hint: str, *commands: str) -> None:
        for action in (("seen", hint), *(("command", name) for name in commands)):
            self.perform(action)

    def on_dismiss(self) -> None:
        self.stage.notice = None

    def on_close(self) -> Action | None:
        if self.stage.dialog:
            self.stage.dialog = None
        elif self.stage.notice:
            self.stage.notice = None
        elif self.coach and (hint := self.coach.hint()):
            return "seen", hint[0]
        else:
            return self.scene.close_something()
        return None

    def _toggle_dialog(self, kind: type, *arguments: Any) -> None:
        self.stage.dialog = None if isinstance(self.stage.dialog, kind) else kind(*arguments)

    def on_help(self) -> None:
        self._toggle_dialog(Help, self.scene.KIND)

    def on_levels(self) -> None:
        self.desk.kept.refresh()
        tab, won = "Mazes" if self.desk.kind == MAZE else "Worlds", self.coach.profile.won if self.coach else set()
        self._toggle_dialog(Browser, tab, won, self.desk.kept.newest_first())

    def on_generate(self) -> None:
        self._toggle_dialog(NewMaze)

    def on_browse(self) -> None:
        from game.play.shell.file_picker import FilePicker  # pygame_gui is slow to import

        self.stage.dialog = FilePicker(self.pen.area, self.pointer.pixels_per_point)

    def on_screenshot(self) -> None:
        from game.render.toolkit.export import write_png  # Pillow is slow to import

        picture = pygame.Surface(self.pen.surface.get_size(), 0, 32)
        self.stage.toast_seconds = 0
        self.draw(picture)
        with new_file(folders.user_data() / "screenshots", self.scene.session.opened.name, ".png") as path:
            write_png(path, picture)
        self.stage.say(f"Saved a screenshot as {path}")

    def on_text_size(self) -> None:
        if self.coach:
            profile, size = self.coach.profile, self.pen.surface.get_size()
            larger = [each for each in TEXT_SIZES if scale_for(size, each) > scale_for(size, profile.text_size)]
            profile.text_size = min(larger, default=TEXT_SIZES[0])
            profile.save()

    def on_full_screen(self) -> None:
        self.wants_full_screen = not self.wants_full_screen

    def on_quit(self) -> None:
        def end() -> None:
            self.is_over = self.desk.is_done_with_edits = True

        self.desk.once_edits_are_safe(list(self.desk.scenes), end)
