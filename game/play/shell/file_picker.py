"""The file picker. This is the only module that imports pygame_gui."""

import locale
import os
from contextlib import suppress
from pathlib import Path

import pygame
import pygame_gui
from pygame_gui.windows import UIFileDialog

from game.errors import InputError
from game.render.toolkit import art, theme
from game.render.toolkit.pen import Action, Pen

_COLOURS = {
    "dark_bg": theme.CARD,
    "normal_bg": theme.CONTROL,
    "hovered_bg": theme.CONTROL_LIT,
    "selected_bg": theme.ACCENT,
    "selected_text": theme.INK,
    "disabled_bg": theme.WELL,
    "normal_border": theme.CONTROL_LIT,
    "normal_text": theme.TEXT,
}


class FilePicker:
    """pygame_gui lays out in pixels, so it draws on a surface of layout units, which is then enlarged."""

    def __init__(self, area: pygame.FRect, pixels_per_point: float) -> None:
        self.canvas = pygame.Surface(area.size, pygame.SRCALPHA)
        style = {"defaults": {"colours": {name: art.css(colour) for name, colour in _COLOURS.items()}}}
        self.manager = pygame_gui.UIManager(self.canvas.get_size(), style)
        self.manager.calculate_scaled_mouse_position = self._to_canvas  # type: ignore[method-assign,assignment]
        self.pixels_per_point, self.scale = pixels_per_point, 1.0
        rect = pygame.Rect(0, 0, min(720, area.w - 40), min(520, area.h - 40))
        rect.center = self.canvas.get_rect().center
        try:
            self.window = UIFileDialog(
                rect, self.manager, "Open a level or a save", {""}, str(Path.cwd()), allow_existing_files_only=True
            )
        except (locale.Error, OSError) as error:
            raise InputError(f"The file picker cannot start ({error}). Drop the file on the window instead.") from None
        self.window.delete_button.hide()  # opening a level is no place to delete files
        self.window.refresh_button.hide()

    def _to_canvas(self, point: tuple[int, int]) -> tuple[int, int]:
        ratio = self.pixels_per_point / self.scale
        return int(point[0] * ratio), int(point[1] * ratio)

    def handle(self, event: pygame.Event) -> Action | None:
        with suppress(OSError):  # it takes a broken link for a folder, and fails to enter it
            self.manager.process_events(event)
        if event.type == pygame_gui.UI_FILE_DIALOG_PATH_PICKED:
            return "open", Path(event.text)
        is_enter = event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER)
        if is_enter or event.type == pygame_gui.UI_SELECTION_LIST_DOUBLE_CLICKED_SELECTION:
            chosen = self.window.file_path_text_line.get_text()
            if not os.path.isdir(chosen):
                return "open", Path(chosen)
        return ("command", "close") if event.type == pygame_gui.UI_WINDOW_CLOSE else None

    def draw(self, pen: Pen) -> None:
        self.scale = pen.scale
        self.manager.update(1 / 60)
        self.canvas.fill((0, 0, 0, 0))
        self.manager.draw_ui(self.canvas)
        enlarged = pygame.transform.smoothscale_by(self.canvas, pen.scale)
        pen.surface.blit(enlarged, (0, 0), special_flags=pygame.BLEND_PREMULTIPLIED)
