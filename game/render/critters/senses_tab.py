"""Draws the Senses tab: a critter among the cells that it feels, each action's Q and probability, and why."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import FRect, Vector2

from ...sim.critters.brains import Thought
from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.run import WorldRun
from ...sim.critters.things import (
    ACTION_NAMES,
    ACTIONS,
    CRITTER,
    EMPTY,
    PREDATOR,
    REST,
    TEXTURE_OF,
    THING_NAMES,
    texture_names,
)
from ..toolkit import art, theme, widgets
from ..toolkit.actions import Call, NoAction
from ..toolkit.pen import LINE_SPACING, Pen
from ..toolkit.widgets import Button
from .hex_board import SPRITES, is_ripe_for_eater, plant_sprite
from .inspection import ALL_CELLS, RING_ONE, Focus, Reason, best_action, reason_for, short, things_shown, think

FOOT_HEIGHT, CHIP = 26, 24
WIDE = 480  # from this width on, the type is larger


class SensesControls(NamedTuple):
    """Says what clicks in the Senses tab do."""

    click_cell: Callable[[int], object]
    take: Callable[[int], object]  # a texture, to imagine in the cells that are clicked next
    in_hand: int | None
    stop_imagining: Callable[[], object]
    cells_offered: int  # that the player may choose among, or 0 where the senses are fixed


def draw_senses(pen: Pen, rect: FRect, run: WorldRun, focus: Focus, controls: SensesControls) -> None:
    team, brains, _ = run.locate(focus.animal)
    things, felt = things_shown(run, focus), run.level.settings.felt
    thought, is_alive = think(run, focus.animal, things), run.world.bodies[focus.animal].alive
    reason = reason_for(run, focus)

    size, table_width = (14.5, 166) if rect.w >= WIDE else (13, 146)
    why_height = 2 * size * LINE_SPACING
    top = FRect(rect.x, rect.y + 2, rect.w, rect.h - FOOT_HEIGHT - why_height - 8)
    shown = ALL_CELLS if max(*felt, controls.cells_offered - 1) >= RING_ONE else RING_ONE
    has_ripeness = run.world.rules.ripe_at_edges and team.kind == CRITTER and is_alive
    plants = [cell for cell in range(RING_ONE) if has_ripeness and cell in felt and things[cell] == run.world.food()]
    draw_surroundings(
        pen,
        FRect(top.topleft, (top.w - table_width - 8, top.h)),
        {cell: things[cell] if cell in felt else None for cell in range(shown)},
        brains.textures,
        sprite=SPRITES[team.kind] if is_alive else "ghost",
        colour=theme.TEAMS[team.colour],
        arrows=_arrow_sizes(thought),
        best=best_action(thought),
        marked=reason.cell,
        edge=theme.LINE if focus.imagined else theme.ACCENT,
        ripe={cell: is_ripe_for_eater(things, cell) for cell in plants},
        on_cell=controls.click_cell,
    )
    _draw_table(pen, FRect(top.right - table_width, top.y, table_width, top.h), thought, size - 1)
    _draw_reason(pen, FRect(rect.x, top.bottom + 4, rect.w, why_height), reason, size)
    _draw_foot(pen, FRect(rect.x, rect.bottom - CHIP, rect.w, CHIP), focus, brains.textures, controls)


def _draw_reason(pen: Pen, rect: FRect, reason: Reason, size: float) -> None:
    """Write the choice on one line and its cause on the next, or as one paragraph if either is too long."""
    if pen.measure(reason.cause, size) <= rect.w and pen.measure(reason.choice, size, "bold") <= rect.w:
        pen.text(reason.choice, (rect.x, rect.y + rect.h / 4), size, face="bold")
        pen.text(reason.cause, (rect.x, rect.bottom - rect.h / 4), size)
        return
    text = f"{reason.choice} {reason.cause}"
    pen.paragraph(text, rect, size if len(pen.lines(text, rect.w, size)) <= 2 else 11)


def _arrow_sizes(thought: Thought) -> list[float]:
    """Size each arrow by its action's probability. A user's learner gives none, so only its best shows."""
    if thought.chances.any():
        return [float(chance) for chance in thought.chances]
    return [0.5 if u == best_action(thought) else 0 for u in range(ACTIONS)]


def _draw_table(pen: Pen, room: FRect, thought: Thought, size: float) -> None:
    pitch, best, has_chances = min(36, room.h / (ACTIONS + 0.8)), best_action(thought), thought.chances.any()
    top = room.centery - pitch * (ACTIONS - 0.8) / 2
    q_at, chance_at = room.x + room.w * (0.64 if has_chances else 0.9), room.right - 7
    pen.text("Q", (q_at, top - pitch * 0.4), 12, theme.MUTED, "midright")
    if has_chances:
        pen.text("chance", (chance_at + 3, top - pitch * 0.4), 12, theme.MUTED, "midright")
    for u, (q, chance) in enumerate(zip(thought.q.tolist(), thought.chances.tolist(), strict=True)):
        row = FRect(room.x, top + u * pitch + 1, room.w, pitch - 2)
        colour = theme.ACCENT if u == best else theme.TEXT
        if u == best:
            pen.box(row, theme.WELL, 6)
        pen.text(ACTION_NAMES[u], (row.x + 7, row.centery), size + 0.5, colour)
        pen.text(short(q), (q_at, row.centery), size, colour, "midright", "mono")
        if has_chances:
            shade = colour if chance >= 0.005 else theme.FAINT
            pen.text(f"{chance:.0%}", (chance_at, row.centery), size, shade, "midright", "mono")


def _draw_foot(pen: Pen, rect: FRect, focus: Focus, textures: int, controls: SensesControls) -> None:
    """Draw a chip for each texture that can be imagined in a cell, and say what a click on a cell does."""
    names, left = texture_names(textures), rect.right - textures * (CHIP + 2) + 2
    for texture, name in enumerate(names):
        chip = FRect(left + texture * (CHIP + 2), rect.y, CHIP, CHIP)
        is_hovered = pen.hot(chip, Call(controls.take, texture), f"What if a cell felt {name}? Click here, then on it")
        pen.box(chip, theme.GRASS[1] if not is_hovered else theme.CONTROL_LIT, 6)
        if texture == EMPTY:
            pen.dot(chip.center, 5.5, theme.FAINT, 1.2)
        else:
            pen.icon(SPRITES[texture], chip.center, CHIP - 5, theme.THINGS[texture])
        if texture == controls.in_hand:
            pen.outline(chip, theme.LINE, 6, 2)
    colour = theme.LINE if focus.imagined else theme.MUTED
    left = pen.text("What if", (left - 6, rect.centery), 12, colour, "midright").x
    if focus.imagined:
        tip = "The run is not disturbed by what you imagine"
        back = Button("Back to live", Call(controls.stop_imagining), True, tip)
        widgets.buttons(pen, rect.midleft, [back], CHIP, 12.5)
        return
    hint = "Click a cell to change it."
    if controls.in_hand is not None:
        hint = "Now click a cell that it feels."
    elif controls.cells_offered:
        hint = "Click a cell to feel it or not."
    pen.text(hint, rect.midleft, 12.5, theme.MUTED, width=left - rect.x - 8)


Click = Callable[[int], object]

_SPACING = math.sqrt(3)  # between the centres of neighbours, in radii
_NEAR = [Vector2(0, -_SPACING).rotate(60 * side) for side in range(6)]
_FAR = [place for side in range(6) for place in (2 * _NEAR[side], _NEAR[side] + _NEAR[(side + 1) % 6])]
_CENTRES = _NEAR + _FAR
_EVERY_SIDE = 0b111111
MOST_RADIUS, LEAST_CAPTIONED = 72, 33


def draw_surroundings(
    pen: Pen,
    rect: FRect,
    cells: Mapping[int, int | None],
    textures: int,
    *,
    sprite: str = SPRITES[CRITTER],
    colour: theme.Colour = theme.THINGS[CRITTER],
    arrows: Sequence[float] = (),
    best: int | None = None,
    marked: int | None = None,
    edge: theme.Colour = theme.ACCENT,
    ripe: Mapping[int, bool] | None = None,
    on_cell: Click | None = None,
    on_arrow: Click | None = None,
) -> None:
    """Draw a critter, facing up, among its cells. `cells` maps 0 to 17 to the thing there, or None if it is not felt.

    `arrows` has a size from 0 to 1 for each action, and the `best` one is lit. Resting is a ring round the critter.
    The `marked` cell stands out. `ripe` is for those cells whose plant is known to be ripe or unripe.
    `on_cell` and `on_arrow` are called with the number of the cell or the action that is clicked.
    """
    radius, centres = layout_of(rect, cells)
    pixels = round(radius * pen.scale)
    pen.stamp(_hexagon(pixels, theme.GRASS[2]), rect.center)
    for cell, thing in cells.items():
        centre, is_ripe = centres[cell], (ripe or {}).get(cell)
        place = FRect(0, 0, 1.5 * radius, _SPACING * radius).move_to(center=centre)  # these tile the plane too
        caption, description = _describe(thing, textures, is_ripe)
        action = Call(on_cell, cell) if on_cell else NoAction.TIP
        is_hovered = pen.hot(place, action, f"{CELL_NAMES[cell]}: {description}") and on_cell is not None
        if thing is None:
            pen.stamp(_hexagon(pixels, theme.CONTROL if is_hovered else theme.WELL), centre)
            _draw_not_felt(pen, centre, radius)
            continue
        ground = theme.mix(theme.GRASS[1], theme.TEXT, 0.12 if is_hovered else 0)
        rim = edge if marked in (None, cell) else theme.mix(theme.CARD, edge, 0.6)
        pen.stamp(_hexagon(pixels, ground, rim, (3 if cell == marked else 1.4) * pen.scale), centre)
        if thing != EMPTY:
            side = -1 if _CENTRES[cell].y < 0 else 1  # a caption keeps clear of the arrows
            _draw_thing(pen, centre, radius, thing, caption if radius >= LEAST_CAPTIONED else "", side, is_ripe)
    pen.icon(sprite, rect.center, radius * 0.98, colour, 0 if sprite == "ghost" else 270)
    for number, size in enumerate(arrows):
        _draw_arrow(pen, Vector2(rect.center), radius, number, size, number == best, on_arrow)


def layout_of(rect: FRect, cells: Iterable[int]) -> tuple[float, list[Vector2]]:
    """Return the radius of a hexagon, and the centre of each of the 18."""
    rings = 2 if max(cells, default=0) >= len(_NEAR) else 1
    radius = min(rect.w / (3 * rings + 2), rect.h / (_SPACING * (2 * rings + 1)), MOST_RADIUS)
    return radius, [rect.center + centre * radius for centre in _CENTRES]


@lru_cache(maxsize=64)
def _hexagon(radius: int, fill: theme.Colour, edge: theme.Colour | None = None, stroke: float = 0) -> pygame.Surface:
    """Render a hexagon with a flat top, so that one cell is straight ahead."""
    reach = radius * 0.965 - stroke / 2
    corners = [Vector2(radius) + Vector2(reach, 0).rotate(60 * corner) for corner in range(6)]
    points = " ".join(f"{corner.x},{corner.y}" for corner in corners)
    rim = f'stroke="{art.css(edge)}" stroke-width="{stroke}" stroke-linejoin="round"' if edge else ""
    return art.vector(f'<polygon points="{points}" fill="{art.css(fill)}" {rim}/>', 2 * radius, 2 * radius)


def _draw_not_felt(pen: Pen, centre: Vector2, radius: float) -> None:
    lines = [("not felt", 0.0, 12)] if radius >= LEAST_CAPTIONED else [("not", -6.5, 11), ("felt", 6.5, 11)]
    for text, down, size in lines:
        pen.text(text, (centre.x, centre.y + down), size, theme.FAINT, "center")


def _draw_thing(
    pen: Pen, centre: Vector2, radius: float, thing: int, caption: str, side: int, is_ripe: bool | None
) -> None:
    """Draw a thing in its cell, with the caption above it if `side` is -1, and below it if `side` is 1."""
    size, at = (radius * 0.85, centre - (0, 3 * side)) if caption else (radius * 1.05, centre)
    if is_ripe is None:
        pen.icon(SPRITES[thing], at, size, theme.THINGS[thing], 270 if thing in (CRITTER, PREDATOR) else 0)
    else:
        pen.stamp(plant_sprite(SPRITES[thing], round(size * pen.scale), _EVERY_SIDE if is_ripe else 0), at)
    pen.text(caption, (centre.x, centre.y + side * (size / 2 + 3)), 11, theme.MUTED, "center")


def _describe(thing: int | None, textures: int, is_ripe: bool | None) -> tuple[str, str]:
    """Return a short caption for the thing in a cell, and a description for its tooltip."""
    if thing is None:
        return "", "not felt"
    caption, description = "", THING_NAMES[thing]
    if (texture := texture_names(textures)[TEXTURE_OF[textures][thing]]) != description:
        caption, description = f"as {texture}", f"{description}, felt as {texture}"
    if is_ripe is not None:
        caption = "ripe" if is_ripe else "unripe"
        description += f", {caption} from here"
    return caption, description


def _draw_arrow(
    pen: Pen, middle: Vector2, radius: float, action: int, size: float, is_best: bool, on_arrow: Click | None
) -> None:
    """Draw an arrow towards the cell that the action would enter, or turn to face."""
    # Its area follows the probability. Sizes are rounded, so that few images are made and cached.
    size = round(math.sqrt(round(size, 2)) * 12) / 12
    centre = middle if action == REST else middle + _NEAR[action].normalize() * radius * (0.72 + 0.2 * size)
    is_hovered = False
    if on_arrow:
        reach = radius * (0.8 if action == REST else 0.55 + 0.2 * size)
        is_hovered = pen.hot(
            FRect(0, 0, reach, reach).move_to(center=centre), Call(on_arrow, action), ACTION_NAMES[action]
        )
    colour = theme.TEXT if is_hovered else theme.ACCENT if is_best else theme.MUTED
    if action != REST:
        pen.stamp(_arrow(round(radius * pen.scale), action, size, colour), centre)
    elif size or is_hovered:
        width = max(1, radius * 0.11 * size)
        pen.dot(centre, radius * 0.47 + width, colour, width)


@lru_cache(maxsize=256)
def _arrow(radius: int, side: int, size: float, colour: theme.Colour) -> pygame.Surface:
    half_length, head = radius * (0.14 + 0.22 * size), radius * (0.1 + 0.15 * size)
    shaft, neck = head * 0.4, -half_length + head * 1.4
    right = [(head, neck), (shaft, neck), (shaft, half_length)]
    outline = [(0, -half_length), *right, *((-x, y) for x, y in reversed(right))]
    points = " ".join(f"{x},{y}" for x, y in outline)
    place = f"translate({radius / 2} {radius / 2}) rotate({60 * side})"
    return art.vector(f'<polygon points="{points}" fill="{art.css(colour)}" transform="{place}"/>', radius, radius)
