"""Draws the cards with which the player builds a solution: pieces, sliders, senses and wiring."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from pygame import FRect, Vector2

from ...lab.campaign.level_settings import challenge_of
from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.terrain import SYMBOLS
from ...sim.critters.things import CRITTER, EMPTY, THING_NAMES, texture_names
from ...sim.level import Level, MazeLevel
from ...sim.maze.cells import kinds_in
from ...sim.maze.layout import BLOCK, FLOOR
from ..critters.senses_tab import draw_hexagon, layout_of
from ..critters.wires import ACTIONS, Wires, draw_wires
from ..maze.cell_types import type_of
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, Slide
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, reward_text

PIECE_HEIGHT, MOST_WEIGHT = 48, 9


def _name_and_icon(level: Level, word: str) -> tuple[str, str]:
    if not isinstance(level, MazeLevel):
        thing, _ = SYMBOLS[word]
        return ("Fertile ground", "plant") if thing == EMPTY else (THING_NAMES[thing].title(), THING_NAMES[thing])
    if word in (BLOCK, FLOOR):
        return ("Block", "block") if word == BLOCK else ("Clear a reward", "restart")
    maze = replace(level.maze, vocabulary=(*level.maze.vocabulary, word))  # the grid may not use the word yet
    cell = type_of(word, kinds_in(maze, level.settings)[word], maze)
    return f"{cell.TOOL} {reward_text(cell.rule.reward)}", cell.ICON


def _tool_card(pen: Pen, rect: FRect, title: str, advice: str) -> FRect:
    inside = widgets.card(pen, rect)
    pen.text(title, widgets.cut_top(inside, 28).midleft, 17, face="bold", width=inside.w)
    widgets.line_or_two(pen, widgets.cut_top(inside, 32).move(0, -3), advice, 13, theme.MUTED)
    return inside


def draw_tray(pen: Pen, rect: FRect, level: Level, selected: str, placed: int, take: Callable[[str], object]) -> None:
    """Draw the pieces that a level offers. A click on one calls `take`."""
    challenge = challenge_of(level)
    title = f"Pieces: {placed} of {challenge.most_pieces} used"
    inside = _tool_card(pen, rect, title, "Click a cell to use one, or to take it back.")
    for word in challenge.pieces:
        box, (name, icon) = widgets.cut_top(inside, PIECE_HEIGHT).inflate(0, -6), _name_and_icon(level, word)
        pen.box(box, theme.CONTROL_LIT if pen.hot(box, Call(take, word)) else theme.CONTROL)
        if word == selected:
            pen.outline(box, theme.ACCENT, 8, 2)
        pen.icon(icon, (box.x + 26, box.centery), 30)
        pen.text(name, (box.x + 50, box.centery), 15, width=box.w - 54)


def draw_sliders(pen: Pen, rect: FRect, row: list[widgets.Slider]) -> None:
    """Draw a level's sliders, above the meaning of the one under the mouse."""
    inside = widgets.card(pen, rect, "Settings")
    hovered = widgets.sliders(pen, inside, row, across=1)
    meaning = (hovered or row[0]).meaning if hovered or len(row) == 1 else "Point at a slider to see what it means."
    widgets.cut_top(inside, 48 * len(row))
    pen.paragraph(meaning, inside, 12.5, theme.MUTED)


def draw_felt_cells(pen: Pen, rect: FRect, name: str, felt: Collection[int], toggle: Callable[[int], object]) -> None:
    room = _tool_card(pen, rect, f"What {name} can feel", "Click a cell to switch it on or off.")
    radius, centres = layout_of(room, range(len(CELL_NAMES)))
    for cell, centre in enumerate(centres):
        place = FRect(0, 0, 1.5 * radius, 1.7 * radius).move_to(center=centre)
        is_hovered = pen.hot(place, Call(toggle, cell), f"{CELL_NAMES[cell]}: {'felt' if cell in felt else 'not felt'}")
        draw_hexagon(
            pen, centre, radius, theme.CONTROL_LIT if is_hovered else theme.GRASS[1] if cell in felt else theme.WELL
        )
        if cell in felt:
            pen.icon("tick", centre, radius * 0.8, theme.ACCENT)
    pen.icon("critter", Vector2(room.center), radius * 1.4, theme.THINGS[CRITTER], 270)


class WiringActions(NamedTuple):
    pick: Callable[[int, int], object]
    connect: Callable[..., object]
    set_weight: Callable[[float], object]  # of the selected wire
    slide: Slide


def draw_wiring(pen: Pen, rect: FRect, name: str, wires: Wires, weight: float, actions: WiringActions) -> None:
    """Draw the wires, and under them a slider for the `weight` of the selected one."""
    how = "A weight above 0 says “do this”, and one below 0 says “do not”. W and X change it."
    room = _tool_card(pen, rect, f"{name}'s brain", how if wires.selected else "Drag from what it feels to an action.")
    foot = widgets.cut_bottom(room, 56)
    draw_wires(pen, room.inflate(0, -6), wires, actions.pick, actions.connect)
    if not wires.selected:
        advice = "It does what its strongest wires say."
        if wires.weights.any():
            advice = "Click something that it feels to see its weights. Click a weight to change it."
        widgets.two_lines(pen, foot, "Now choose an action." if wires.picked else advice, 13, theme.MUTED)
        return
    place, texture, action = wires.selected
    what = f"{texture_names(wires.weights.shape[1])[texture]}, {CELL_NAMES[wires.felt[place]]}: {ACTIONS[action]}"
    pen.box(foot, theme.WELL)
    number = pen.text(reward_text(weight), (foot.right - 10, foot.y + 16), 14, theme.TEXT, "midright", "bold")
    pen.text(what, (foot.x + 10, foot.y + 16), 12.5, width=number.x - foot.x - 14)
    cut = Button("Cut", Call(actions.set_weight, 0), tip="Remove this wire")
    rail = FRect(foot.x + 4, foot.y + 28, foot.w - 58, 24)
    share = min(1, max(0, 0.5 + weight / MOST_WEIGHT / 2))
    widgets.track(pen, rail, share, actions.slide, stops=2 * MOST_WEIGHT + 1)
    widgets.buttons(pen, (foot.right - 8, rail.centery), [cut], 22, 12, leftwards=True)
