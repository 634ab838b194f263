"""The pieces that a level offers, and where they lie on either kind of board."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import FRect

from ...lab.campaign.level_settings import challenge_of
from ...sim.critters.terrain import SYMBOLS
from ...sim.critters.things import EMPTY, THING_NAMES
from ...sim.level import Level, MazeLevel
from ...sim.maze.layout import BLOCK, FLOOR, Cell
from ..critters import board as world_board
from ..maze import actors, marks
from ..toolkit import theme, widgets
from ..toolkit.actions import Call
from ..toolkit.camera import View
from ..toolkit.pen import Pen, Point
from ..toolkit.widgets import Button, reward_text

HEIGHT = 118


class Tray(NamedTuple):
    level: Level
    in_hand: str
    placed: int
    take: Callable[[str], object]


def pointed_cell(view: View, level: Level, point: Point) -> Cell | None:
    if isinstance(level, MazeLevel):
        return marks.cell_at(view, level.maze, point)
    return world_board.cell_at(view, level.shape, point)


def mark_cell(pen: Pen, view: View, level: Level, cell: Cell, colour: theme.Colour) -> None:
    if isinstance(level, MazeLevel):
        actors.highlight(pen.surface, view, cell, colour, pen.scale)
    else:
        world_board.outline_cell(pen.surface, view, cell, colour, 1.5 * pen.scale)


def _name_and_icon(level: Level, word: str) -> tuple[str, str]:
    if not isinstance(level, MazeLevel):
        thing, _ = SYMBOLS[word]
        return ("Fertile ground", "plant") if thing == EMPTY else (THING_NAMES[thing].title(), THING_NAMES[thing])
    if word in (BLOCK, FLOOR):
        return ("Block", "block") if word == BLOCK else ("Clear a reward", "restart")
    kind = level.settings.cells[word]
    reward = level.settings.step_reward if kind.reward is None else kind.reward
    if kind.then:
        name, icon = ("Pit", "pit") if kind.then.lower() == "end" else ("Jump", "jump")
    else:
        name, icon = ("Coin", "coin") if reward > 0 else ("Thorns", "thorns")
    return f"{name} {reward_text(reward)}", icon


def draw_tray(pen: Pen, rect: FRect, tray: Tray, buttons: list[Button]) -> None:
    challenge = challenge_of(tray.level)
    inside = widgets.card(pen, rect, "Pieces", f"{tray.placed} of {challenge.most_pieces} placed")
    width = min(170, (inside.w + 6) / len(challenge.pieces))
    for place, word in enumerate(challenge.pieces):
        box, (name, icon) = FRect(inside.x + place * width, inside.y, width - 6, 36), _name_and_icon(tray.level, word)
        is_hovered = pen.hot(box, Call(tray.take, word))
        pen.box(box, theme.CONTROL_LIT if is_hovered else theme.CONTROL)
        if word == tray.in_hand:
            pen.outline(box, theme.ACCENT, 8, 2)
        pen.icon(icon, (box.x + 20, box.centery), 22)
        pen.text(name, (box.x + 38, box.centery), 13, width=box.w - 42)
    y = inside.bottom - 12
    right = widgets.buttons(pen, (inside.right, y), buttons, 24, 12, leftwards=True)
    pen.text(
        "Click a cell to place one, and again to lift it.", (inside.x, y), 12.5, theme.MUTED, width=right - inside.x
    )
