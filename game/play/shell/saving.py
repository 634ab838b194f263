"""Saving a run or an edited level, and the question asked before edits would be dropped."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from ... import folders
from ...errors import InputError
from ...levels.catalogue import SAVE_SUFFIX
from ...levels.files import blaming, new_file
from ...levels.saves import about_save, check_is_savable, save_run
from ..common.popups import Popups
from ..common.session import AnySession
from ..common.worker import Worker
from . import level_saving
from .save_dialog import SaveDialog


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
