"""Ctrl+S, and the question asked before edits would be dropped."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ... import folders
from ...errors import InputError
from ...levels.catalogue import SAVE_SUFFIX
from ...levels.files import new_file
from ...levels.saves import about_save, save_run
from ..common.popups import Popups
from ..common.session import AnySession
from ..common.worker import Worker
from . import level_saving


def describe_save(path: Path) -> tuple[str, str]:
    """For a list of saves: its name, and what it holds and when it was made."""
    try:
        about = about_save(path)
    except InputError as error:
        return path.stem, f"It cannot be opened: {error}."
    what = about.title or "A run"
    if about.steps is not None:
        what += f", at step {about.steps:,}"
    return path.stem, f"{what}. Saved on {about.when.day} {about.when:%B %Y at %H:%M}."


class Saving:
    def __init__(self, popups: Popups, worker: Worker) -> None:
        self.popups, self.worker = popups, worker

    def save_run(self, session: AnySession) -> None:
        def write() -> Path:
            with new_file(folders.user_data() / "saves", session.opened.name, SAVE_SUFFIX) as path:
                save_run(session.run, path)
            session.note_run_saved()
            return path

        self.worker.do("Saving", write, lambda path: self.popups.say(f"Saved the run as {path}"))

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
