"""Saving a run or an edited level, and the question asked before edits would be dropped."""

import os
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ... import folders
from ...errors import InputError
from ...levels.catalogue import SAVE_SUFFIX
from ...levels.files import blaming, new_file
from ...levels.saves import about_save, check_is_savable, save_run
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call, Command
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..common.popups import Dialog, Popups
from ..common.session import AnySession
from ..common.worker import Worker
from . import level_saving
from .keyboard import after_typing, is_for_a_field


def describe_save(path: Path) -> tuple[str, str]:
    """For a list of saves: its name, and what it holds and when it was made."""
    try:
        about = about_save(path)
    except InputError as error:
        return path.stem, f"It cannot be opened: {error}."
    what = about.title or "A run"
    if about.steps is not None:
        what += f", at step {about.steps:,}"
    return path.stem, f"{what}. Saved on {date_text(about.when)}."


def date_text(when: datetime) -> str:
    return f"{when.day} {when:%B %Y at %H:%M}"


class Saving:
    def __init__(self, popups: Popups, worker: Worker) -> None:
        self.popups, self.worker = popups, worker

    def save_run(self, session: AnySession) -> None:
        def write() -> Path:
            with new_file(folders.user_data() / "saves", session.opened.name, SAVE_SUFFIX) as path:
                save_run(session.run, path)
            session.note_run_saved()
            return path

        self.worker.do("Saving", write, self._tell_of_run)

    def ask_for_name(self, session: AnySession) -> None:
        """The run is paused, so that the step which the player chose is the one that is saved."""
        check_is_savable(session.run)
        session.clock.paused, session.jumping_to = True, None
        run, folder = session.run, folders.user_data() / "saves"
        title = run.level.settings.title or session.opened.name

        def write(path: Path) -> Path:
            with blaming(f"cannot write in {folder}"):
                folder.mkdir(parents=True, exist_ok=True)
            save_run(session.run, path, overwrite=True)
            session.note_run_saved()
            return path

        def save(path: Path) -> None:
            self.popups.dialog = None
            self.worker.do("Saving", partial(write, path), self._tell_of_run)

        about = f"{title}, at step {run.steps:,}."
        self.popups.dialog = SaveDialog(folder, f"{title} at step {run.steps}", about, save)

    def _tell_of_run(self, path: Path) -> None:
        self.popups.say(f"Saved the run as {path}")

    def save_level(self, session: AnySession) -> None:
        def write(how: Callable[[AnySession], Path]) -> None:
            self.worker.do("Saving", partial(how, session), self._tell)

        def choose(can_overwrite: bool) -> None:
            answers = {
                "Overwrite": partial(write, level_saving.overwrite),
                "Save a copy": partial(write, level_saving.save_copy),
            }
            if can_overwrite:
                text = f"Overwrite {session.opened.path}, or keep it and save a copy?"
                self.popups.ask("Save the level", text, answers, advised="Save a copy")
            else:
                write(level_saving.save_copy)

        self.worker.do("Saving", partial(level_saving.can_overwrite, session), choose)

    def once_edits_are_safe(self, sessions: Sequence[AnySession], go_on: Callable[[], object]) -> None:
        """Go on at once if none of these has unsaved edits. Otherwise, ask about each that has."""
        edited = [session for session in sessions if session.has_unsaved_edits]
        if not edited:
            go_on()
            return
        ask_about_the_rest = partial(self.once_edits_are_safe, edited[1:], go_on)

        def save_first() -> None:
            self._tell(level_saving.save_copy(edited[0]))
            ask_about_the_rest()

        text = f"Your edits to {edited[0].opened.title} are not saved."
        answers: dict[str, Callable[[], None]] = {"Discard": ask_about_the_rest, "Save a copy": save_first}
        self.popups.ask("Keep your edits?", text, answers, advised="Save a copy")

    def _tell(self, path: Path) -> None:
        self.popups.say(f"Saved the level as {path}")


LONGEST_NAME = 60
# Windows' rules hold everywhere, so that a save can be handed to anyone.
FORBIDDEN = r'[<>:"/\\|?*]'
RESERVED = r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?"


def why_not_a_name(name: str) -> str:
    """Empty if a file may be called that."""
    if not name:
        return "Type a name."
    if symbol := re.search(FORBIDDEN, name):
        return f"A file's name cannot have {symbol[0]} in it."
    if name.startswith("."):
        return "A name that starts with a dot would hide the file."
    if re.fullmatch(RESERVED, name, re.IGNORECASE):
        return f"Windows keeps the name {name} for itself."
    if len(name) > LONGEST_NAME:
        return f"A name can have at most {LONGEST_NAME} characters."
    return ""


class SaveDialog(Dialog):
    def __init__(self, folder: Path, suggestion: str, about: str, save: Callable[[Path], None]) -> None:
        self.folder, self.about, self.save = folder, about, save
        self.typed = re.sub(FORBIDDEN, "", suggestion)[-LONGEST_NAME:].lstrip(". ")
        self.is_selected = True  # so typing replaces the suggestion

    @property
    def name(self) -> str:
        return self.typed.strip().removesuffix(SAVE_SUFFIX)

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}{SAVE_SUFFIX}"

    def handle(self, event: pygame.Event) -> bool:
        if not is_for_a_field(event):
            return False
        if (typed := after_typing("" if self.is_selected else self.typed, event)) is not None:
            self.typed, self.is_selected = typed[: 2 * LONGEST_NAME], False
        elif event.key in (pygame.K_RIGHT, pygame.K_END):
            self.is_selected = False
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.accept()
        return True

    def accept(self) -> None:
        """It never replaces a save: that takes a click of its own."""
        if not (why_not_a_name(self.name) or os.path.exists(self.path)):
            self.save(self.path)

    def draw(self, pen: Pen) -> None:
        inside = notices.dialog_frame(pen, (600, 226), "Save this run")
        pen.text(self.about, (inside.x, inside.y + 8), 14, theme.MUTED, width=inside.w)
        widgets.text_field(pen, FRect(inside.x, inside.y + 30, inside.w, 36), self.typed, "A name", self.is_selected)
        problem, buttons = why_not_a_name(self.name), [Button("Cancel", Command.CLOSE)]
        if not problem and os.path.exists(self.path):
            problem = "A save already has that name."
            buttons.append(Button("Replace it", Call(self.save, self.path)))
        else:
            buttons.append(Button("Save", Call(self.accept), lit=not problem))
        advice = problem or "It will be listed with your levels, under Yours."
        pen.text(advice, (inside.x, inside.y + 84), 13, theme.BAD if problem else theme.MUTED, width=inside.w)
        widgets.buttons(pen, (inside.right, inside.bottom - 16), buttons, leftwards=True)
