"""Ask what to call a save. Its name is its file's."""

import os
import re
from collections.abc import Callable
from pathlib import Path

import pygame
from pygame import FRect

from ...levels.catalogue import SAVE_SUFFIX
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call, Command
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..common.popups import Dialog
from .keyboard import after_typing, is_for_a_field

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
