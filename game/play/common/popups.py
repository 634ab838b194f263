"""What appears over a scene: a passing message, a notice, or a dialog."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

import pygame

from ...render.toolkit import notices, theme
from ...render.toolkit.actions import Call, Command
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button

TOAST_SECONDS, LETTERS_READ_A_SECOND = 5, 25


class Dialog(ABC):
    """A dialog takes the mouse, and most keys, while it is open."""

    COVERS_ALL = False  # then the scene behind it waits, and is not drawn

    @abstractmethod
    def draw(self, pen: Pen) -> None: ...

    def handle(self, event: pygame.Event) -> bool:
        """Return whether the dialog has used the event, which then goes no further."""
        return False


class FixedDialog(Dialog):
    """A dialog with no state of its own, which one function draws."""

    def __init__(self, draw: Callable[[Pen], object]) -> None:
        self._draw = draw

    def draw(self, pen: Pen) -> None:
        self._draw(pen)


class Popups:
    def __init__(self) -> None:
        self.dialog: Dialog | None = None
        self.notice: Notice | None = None  # stays until it is closed, and the run goes on beneath it
        self.toast = ""
        self.is_toast_seen = True  # the screen sets it, once it has drawn the toast
        self._toast_seconds = 0.0  # left to show it for

    @property
    def covers_all(self) -> bool:
        return self.dialog is not None and self.dialog.COVERS_ALL

    def say(self, text: str) -> None:
        """Show a passing message. It replaces one that has been seen, and joins one that has not."""
        if self.is_toast_seen:
            self.toast = text
        elif text not in self.toast:
            self.toast = f"{self.toast} {text}".strip()
        self.is_toast_seen, self._toast_seconds = False, TOAST_SECONDS + len(self.toast) / LETTERS_READ_A_SECOND

    def update(self, seconds: float) -> None:
        self._toast_seconds -= seconds
        if self._toast_seconds <= 0:
            self.toast = ""

    def show(self, dialog: Dialog) -> None:
        self.dialog = dialog

    def show_error(self, error: Exception) -> None:
        self.dialog, self.notice = None, Notice("That did not work", str(error), colour=theme.BAD)

    def close_notice(self) -> None:
        self.notice = None

    def ask(self, title: str, text: str, answers: Mapping[str, Callable[[], object]], advised: str = "") -> None:
        """Ask a question, with a button for each answer and one to cancel."""
        buttons = [Button(label, Call(self.close_then, answer), label == advised) for label, answer in answers.items()]
        question = Notice(title, text, (Button("Cancel", Command.CLOSE), *buttons))
        self.dialog = FixedDialog(lambda pen: notices.draw_question(pen, question))

    def close_then(self, answer: Callable[[], object]) -> None:
        self.dialog = None
        answer()
