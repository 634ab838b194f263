"""Asks the player, once, what their critter is called."""

import random
from collections.abc import Callable

import pygame
from pygame import FRect

from ...levels.critter_file import LONGEST_NAME, tidy_name
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from ..campaign.own_critter import name_own_critter
from ..common.popups import Dialog
from .keyboard import after_typing, is_enter, is_for_a_field

SUGGESTIONS = ("Momo", "Pip", "Biscuit", "Nibbles", "Sprout", "Tofu")


class NameDialog(Dialog):
    def __init__(self, then: Callable[[], object]) -> None:
        self.then, self.is_selected = then, True  # so typing replaces the suggestion
        self.typed = self.suggestion = random.choice(SUGGESTIONS)

    def handle(self, event: pygame.Event) -> bool:
        if not is_for_a_field(event):
            return False
        if (typed := after_typing("" if self.is_selected else self.typed, event)) is not None:
            self.typed, self.is_selected = typed[:LONGEST_NAME], False
        elif is_enter(event):
            self.accept()
        return True

    def accept(self) -> None:
        name_own_critter(tidy_name(self.typed) or self.suggestion)
        self.then()

    def draw(self, pen: Pen) -> None:
        inside = notices.dialog_frame(pen, (560, 236), "Name your critter")
        pen.icon("critter", (inside.x + 52, inside.centery - 10), 104, theme.TEAMS["coral"])
        x, width = inside.x + 126, inside.w - 126
        about = "It stays with you through the campaign. Type a name, or press Enter to keep this one."
        pen.paragraph(about, FRect(x, inside.y, width, 44), 14, theme.MUTED)
        widgets.text_field(pen, FRect(x, inside.y + 56, width, 36), self.typed, self.suggestion, self.is_selected)
        keep = widgets.Button("That's its name", Call(self.accept), True)
        widgets.buttons(pen, (inside.right, inside.bottom - 16), [keep], leftwards=True)
