"""Saves a run or an edited level, and asks before unsaved edits would be lost."""

import os
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame

from ... import folders
from ...errors import InputError
from ...levels import catalogue
from ...levels.catalogue import SAVE_SUFFIX
from ...levels.files import atomic_write, new_file, prefix_errors, read_limited, write_text
from ...levels.opened import Choices
from ...levels.saves import check_is_savable, save_run
from ...levels.validation import with_settings, without_added_learners
from ...levels.writing import Overwrite, is_bare_maze, level_text, with_edits
from ...render.dialogs import draw_save_dialog
from ...render.toolkit.actions import Call, Command
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.level import Level
from ..common.popups import Dialog, Popups
from ..common.session import AnySession
from ..common.worker import Worker
from .keyboard import after_typing, is_enter, is_for_a_field


def _write_run(session: AnySession, path: Path | None) -> Path:
    folder = folders.user_data() / "saves"
    with prefix_errors(f"cannot write in {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
    with nullcontext(path) if path else new_file(folder, session.opened.name, SAVE_SUFFIX) as file:
        save_run(session.run, file, overwrite=True)
    session.note_run_saved()
    return file


class Saving:
    def __init__(self, popups: Popups, worker: Worker) -> None:
        self.popups, self.worker = popups, worker

    def save_run(self, session: AnySession, path: Path | None = None) -> None:
        """Save the run at once: over `path`, or else under a new name."""
        self.popups.dialog = None
        self._save("run", partial(_write_run, session, path))

    def ask_for_name(self, session: AnySession) -> None:
        """Ask what to call the save. The run is paused, so that the step on the screen is the one saved."""
        check_is_savable(session.run)
        session.clock.paused, session.jumping_to = True, None
        title = session.level.settings.title or session.opened.name
        self.popups.dialog = SaveDialog(title, session.run.steps, partial(self.save_run, session))

    def _save(self, what: str, write: Callable[[], Path]) -> None:
        self.worker.do("Saving", write, lambda path: self.popups.say(f"Saved the {what} as {path}"))

    def save_level(self, session: AnySession) -> None:
        """Save a copy of the level or, if its own file can be overwritten, ask which to do."""
        copy = partial(self._save, "level", partial(save_copy, session))
        replace_file = partial(self._save, "level", partial(overwrite, session))
        text = f"Overwrite {session.opened.path}, or keep it and save a copy?"

        def choose(is_possible: bool) -> None:
            if is_possible:
                self.popups.ask("Save the level", text, {"Overwrite": replace_file, "Save a copy": copy}, "Save a copy")
            else:
                copy()

        self.worker.do("Saving", partial(can_overwrite, session), choose)

    def once_edits_are_safe(self, sessions: Sequence[AnySession], go_on: Callable[[], object]) -> None:
        """Call `go_on`, after asking about each session that has unsaved edits."""
        edited = [session for session in sessions if session.has_unsaved_edits]
        if not edited:
            go_on()
            return
        ask_about_the_rest = partial(self.once_edits_are_safe, edited[1:], go_on)

        def save_first() -> None:
            self.popups.say(f"Saved the level as {save_copy(edited[0])}")
            ask_about_the_rest()

        text = f"Your edits to {edited[0].opened.title} are not saved."
        answers: dict[str, Callable[[], None]] = {"Discard": ask_about_the_rest, "Save a copy": save_first}
        self.popups.ask("Keep your edits?", text, answers, advised="Save a copy")


LONGEST_NAME = 60
# Windows' rules hold everywhere, so that a save can be handed to anyone.
FORBIDDEN = r'[<>:"/\\|?*]'
RESERVED = r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?"


def why_not_a_name(name: str) -> str:
    """Return the reason why a file cannot have this name, or "" if it can."""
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
    """Asks what to call a save. The name is also its file's."""

    def __init__(self, title: str, steps: int, save: Callable[[Path], None]) -> None:
        self.about, self.save = f"{title}, at step {steps:,}.", save
        self.typed = re.sub(FORBIDDEN, "", f"{title} at step {steps}")[-LONGEST_NAME:].lstrip(". ")
        self.is_selected = True  # so typing replaces the suggestion

    @property
    def name(self) -> str:
        return self.typed.strip().removesuffix(SAVE_SUFFIX)

    @property
    def path(self) -> Path:
        return folders.user_data() / "saves" / f"{self.name}{SAVE_SUFFIX}"

    def handle(self, event: pygame.Event) -> bool:
        if not is_for_a_field(event):
            return False
        if (typed := after_typing("" if self.is_selected else self.typed, event)) is not None:
            self.typed, self.is_selected = typed[: 2 * LONGEST_NAME], False
        elif event.key in (pygame.K_RIGHT, pygame.K_END):
            self.is_selected = False
        elif is_enter(event):
            self.accept()
        return True

    def accept(self) -> None:
        """Save under the typed name. This never replaces a save, which takes a click of its own."""
        if not (why_not_a_name(self.name) or os.path.exists(self.path)):
            self.save(self.path)

    def draw(self, pen: Pen) -> None:
        problem = why_not_a_name(self.name)
        go = Button("Save", Call(self.accept), lit=not problem)
        if not problem and os.path.exists(self.path):
            problem, go = "A save already has that name.", Button("Replace it", Call(self.save, self.path))
        draw_save_dialog(pen, self.about, self.typed, self.is_selected, problem, [Button("Cancel", Command.CLOSE), go])


def can_overwrite(session: AnySession) -> bool:
    """Whether the level's own file can be written so that only the edits change in it."""
    path = session.opened.path
    return bool(path and not catalogue.is_bundled(path) and os.access(path, os.W_OK) and _edited_file(session))


def overwrite(session: AnySession) -> Path:
    """Write the level over its file. If the file has changed since `can_overwrite`, save a copy instead."""
    path, edited = session.opened.path, _edited_file(session)
    if not (path and edited):
        return save_copy(session)
    with atomic_write(path) as draft:
        draft.write_bytes(edited.data)
        shutil.copymode(path, draft)
    session.note_level_saved(path, edited.choices)
    return path


def save_copy(session: AnySession) -> Path:
    """Save the level in the player's folder, keeping the original file's comments where that is possible."""
    opened, level, folder = session.opened, _level_to_save(session), folders.user_data() / "levels"
    edited = _edited_file(session)
    if opened.path and edited and _adds_nothing(edited.choices):
        with new_file(folder, opened.name, opened.path.suffix) as path, atomic_write(path) as draft:
            draft.write_bytes(edited.data)
        session.note_level_saved(path, edited.choices)
    else:
        with new_file(folder, opened.name, ".maze" if is_bare_maze(level) else ".toml") as path:
            write_text(path, level_text(level, opened.toml))
        session.note_level_saved(path, Choices())
    return path


def _adds_nothing(choices: Choices) -> bool:
    """Whether the command line adds nothing that a file could hold. A user's own learner unsets `learner`."""
    return not (choices.start or choices.goals or choices.legend) and dict(choices.settings) in ({}, {"learner": None})


def _level_to_save(session: AnySession) -> Level:
    """Return the level with the sliders' values, unless those are the answer to its own challenge."""
    design = session.design
    return without_added_learners(design if design.settings.challenge else with_settings(design, session.tweaks()))


def _edited_file(session: AnySession) -> Overwrite | None:
    """Return the level's own file with the edits applied, or None if it cannot hold them."""
    opened = session.opened
    if not opened.path or opened.saved_run or not catalogue.version_of(opened.path):
        return None
    try:
        with prefix_errors(opened.path), opened.path.open("rb") as file:
            data = read_limited(file)
    except InputError:
        return None
    is_toml = opened.path.suffix.lower() == ".toml"
    choices, before = replace(session.options.choices, learners=()), without_added_learners(opened.level)
    return with_edits(data, is_toml, choices, before, _level_to_save(session))
