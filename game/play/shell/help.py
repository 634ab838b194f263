"""Small dialogs: a question, the help, and a new maze."""

import random

from pygame import FRect

from game.play.shell.shortcuts import SECTIONS
from game.render.toolkit import bars, theme, widgets
from game.render.toolkit.pen import LINE_SPACING, Pen
from game.render.toolkit.widgets import Button, Slider


def frame(pen: Pen, size: tuple[float, float], title: str) -> FRect:
    """A titled card in the middle of the window. Returns the room inside."""
    rect = FRect(0, 0, min(size[0], pen.area.w - 32), min(size[1], pen.area.h - 32))
    rect.center = pen.area.center
    bars.cover(pen, rect)
    pen.text(title, (rect.x + 24, rect.y + 32), 19, face="bold")
    widgets.button(pen, FRect(rect.right - 50, rect.y + 18, 28, 28), Button("×", ("command", "close"), tip="Esc"))
    return FRect(rect.x + 24, rect.y + 60, rect.w - 48, rect.h - 80)


class Question:
    def __init__(self, notice: bars.Notice) -> None:
        self.notice = notice

    def draw(self, pen: Pen) -> None:
        bars.draw_notice(pen, pen.area, self.notice)


class Help:
    STORY = (
        "The robot keeps one number for each cell, its guess at the steps to the flag, and corrects it at every "
        "step. Each critter has a small neural network that turns what it feels into a value for each action. "
        "Hover over anything to read it. Drag to pan, and click a line below to do it."
    )

    def __init__(self, where: str) -> None:
        self.where = where

    def draw(self, pen: Pen) -> None:
        inside = frame(pen, (1120, 566), "Critter Lab")
        top = inside.y + pen.paragraph(self.STORY, FRect(inside.topleft, (inside.w, 64)), 14, theme.MUTED) + 22
        width = inside.w / len(SECTIONS)
        for column, (title, commands) in enumerate(SECTIONS.items()):
            x, shown = (inside.x + column * width, [command for command in commands if self.where in command.where])
            pen.text(title * bool(shown), (x, top), 14, theme.ACCENT, face="bold")
            caps = max((widgets.cap_width(pen, command.cap) for command in shown), default=0)
            for row, command in enumerate(shown, 1):
                y = top + row * 30
                hovered = pen.hot(FRect(x, y - 14, width - 8, 28), ("from_help", command.name))
                widgets.key_cap(pen, (x, y), command.cap, hovered=hovered)
                colour = theme.ACCENT if hovered else theme.TEXT
                room = width - caps - 14
                size, lines = (
                    (13, 1) if pen.measure(command.help, 13) <= room else (11, len(pen.lines(command.help, room, 11)))
                )
                height = lines * size * LINE_SPACING
                pen.paragraph(command.help, FRect(x + caps + 8, y - height / 2, room, height), size, colour)


class NewMaze:
    SIDES = (2, 3, 5, 8, 10, 12, 16, 20, 24, 32, 48, 64, 128, 256, 512)

    def __init__(self) -> None:
        self.stops = {
            "rows": self.SIDES,
            "columns": self.SIDES,
            "loops": (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1),
            "seed": range(100),
        }
        self.values = {"rows": 12, "columns": 12, "loops": 0.05, "seed": random.randrange(100)}

    def draw(self, pen: Pen) -> None:
        inside = frame(pen, (480, 256), "A new maze")
        sliders = [
            Slider(key, f"{value:g}", self.stops[key].index(value) / (len(self.stops[key]) - 1), ("pick", key))
            for key, value in self.values.items()
        ]
        widgets.sliders(pen, inside, sliders, across=2)
        pen.text("With no loops, there is exactly one way through.", (inside.x, inside.y + 110), 13, theme.MUTED)
        go = Button("Generate", ("new_maze", dict(self.values)), True)
        widgets.buttons(pen, (inside.right, inside.bottom - 16), [go], leftwards=True)

    def on_pick(self, key: str, share: float, _released: bool) -> None:
        self.values[key] = self.stops[key][round(share * (len(self.stops[key]) - 1))]
