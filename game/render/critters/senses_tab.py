"""Draws the Senses tab: a critter among the cells that it feels, each action's Q and probability, and why."""

import math
from collections.abc import Callable, Collection

from pygame import FRect, Vector2

from ...sim.critters.hexes import CELL_NAMES, touched_cells
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, CRITTER, EMPTY, PREDATOR, REST, TEXTURE_OF, THING_NAMES, texture_names
from ..toolkit import art, theme, widgets
from ..toolkit.actions import Call
from ..toolkit.pen import LINE_SPACING, Pen
from ..toolkit.theme import INK, Colour
from .hex_board import SPRITES, is_ripe_for_eater, plant_sprite, polygon
from .inspection import ALL_CELLS, RING_ONE, Focus, Network, Reason, network_of, reason_for, short, things_shown

Click = Callable[[int], object]
FOOT_HEIGHT, CHIP = 26, 24
WIDE = 480  # from this width on, the type is larger
MOST_RADIUS, LEAST_CAPTIONED = 110, 33
_SPACING = math.sqrt(3)  # between the centres of neighbours, in radii
_NEAR = [Vector2(0, -_SPACING).rotate(60 * side) for side in range(6)]
_FAR = [place for side in range(6) for place in (2 * _NEAR[side], _NEAR[side] + _NEAR[(side + 1) % 6])]
_EVERY_SIDE = 0b111111


def draw_senses(pen: Pen, rect: FRect, run: WorldRun, focus: Focus, on_cell: Click) -> None:
    """Draw the tab. A click on a cell calls `on_cell`."""
    network, team = network_of(run, focus), run.locate(focus.animal)[0]
    reason, is_alive = reason_for(run, focus, network.forward), run.world.bodies[focus.animal].alive
    size, table_width = (14.5, 166) if rect.w >= WIDE else (13, 146)
    why_height = 2 * size * LINE_SPACING
    top = FRect(rect.x, rect.y + 2, rect.w, rect.h - FOOT_HEIGHT - why_height - 8)
    room = FRect(top.topleft, (top.w - table_width - 8, top.h))

    things, edge = things_shown(run, focus), theme.LINE if focus.imagined else theme.ACCENT
    shown = range(ALL_CELLS if max(network.felt) >= RING_ONE else RING_ONE)
    has_ripeness = run.world.rules.ripe_at_edges and team.kind == CRITTER and is_alive
    radius, centres = layout_of(room, shown)
    colours = _colours_around(run, focus, things)
    draw_hexagon(pen, Vector2(room.center), radius, theme.GRASS[2])
    for cell in shown:
        centre, thing = centres[cell], things[cell] if cell in network.felt else None
        can_ripen = has_ripeness and cell < RING_ONE and thing == run.world.food()
        is_ripe = is_ripe_for_eater(things, cell) if can_ripen else None
        caption, description = _describe(thing, network.textures, is_ripe)
        place = FRect(0, 0, 1.5 * radius, _SPACING * radius).move_to(center=centre)  # these tile the plane too
        is_hovered = pen.hot(place, Call(on_cell, cell), f"{CELL_NAMES[cell]}: {description}")
        if thing is None:
            draw_hexagon(pen, centre, radius, theme.CONTROL if is_hovered else theme.WELL)
            _draw_not_felt(pen, centre, radius)
            continue
        ground = theme.mix(theme.GRASS[1], theme.TEXT, 0.12 if is_hovered else 0)
        rim = edge if reason.cell in (None, cell) else theme.mix(theme.CARD, edge, 0.6)
        draw_hexagon(pen, centre, radius, ground, rim, 3 if cell == reason.cell else 1.4)
        if thing != EMPTY:
            side = -1 if (_NEAR + _FAR)[cell].y < 0 else 1  # a caption keeps clear of the arrows
            _draw_thing(
                pen, centre, radius, thing, colours[cell], caption if radius >= LEAST_CAPTIONED else "", side, is_ripe
            )
    sprite, angle = (SPRITES[team.kind], 270) if is_alive else ("ghost", 0)
    pen.icon(sprite, room.center, radius * 0.98, theme.TEAMS[team.colour], angle)
    _draw_arrows(pen, Vector2(room.center), radius, network)

    _draw_table(pen, FRect(top.right - table_width, top.y, table_width, top.h), network, size - 1)
    _draw_reason(pen, FRect(rect.x, top.bottom + 4, rect.w, why_height), reason, size)
    _draw_foot(pen, FRect(rect.x, rect.bottom - CHIP, rect.w, CHIP), focus, network.textures)


def _colours_around(run: WorldRun, focus: Focus, things: tuple[int, ...]) -> list[Colour]:
    """Return the colour of each thing around a critter. An animal that is really there has that of its group."""
    colours, bodies = [theme.THINGS[thing] for thing in things], run.world.bodies
    body = bodies[focus.animal]
    cells = touched_cells(int(body.row), int(body.column), int(body.heading), ALL_CELLS, run.world.grid.shape)
    for place, (row, column) in enumerate(cells):
        if things[place] == CRITTER == run.world.grid[row, column]:
            slot = int((bodies["alive"] & (bodies["row"] == row) & (bodies["column"] == column)).argmax())
            colours[place] = theme.TEAMS[run.locate(slot)[0].colour]
    return colours


def _draw_reason(pen: Pen, rect: FRect, reason: Reason, size: float) -> None:
    """Write the choice on one line and its cause on the next, or as one paragraph if either is too long."""
    if pen.measure(reason.cause, size) <= rect.w and pen.measure(reason.choice, size, "bold") <= rect.w:
        pen.text(reason.choice, (rect.x, rect.y + rect.h / 4), size, face="bold")
        pen.text(reason.cause, (rect.x, rect.bottom - rect.h / 4), size)
        return
    text = f"{reason.choice} {reason.cause}"
    pen.paragraph(text, rect, size if len(pen.lines(text, rect.w, size)) <= 2 else 11)


def _draw_table(pen: Pen, room: FRect, network: Network, size: float) -> None:
    forward, best, has_chances = network.forward, network.best, network.forward.chances.any()
    pitch = min(36, room.h / (len(forward.q) + 0.8))
    top = room.centery - pitch * (len(forward.q) - 0.8) / 2
    q_at, chance_at = room.x + room.w * (0.64 if has_chances else 0.9), room.right - 7
    pen.text("Q", (q_at, top - pitch * 0.4), 12, theme.MUTED, "midright")
    if has_chances:
        pen.text("chance", (chance_at + 3, top - pitch * 0.4), 12, theme.MUTED, "midright")
    for u, (q, chance) in enumerate(zip(forward.q.tolist(), forward.chances.tolist(), strict=True)):
        row = FRect(room.x, top + u * pitch + 1, room.w, pitch - 2)
        colour = theme.ACCENT if u == best else theme.TEXT
        if u == best:
            pen.box(row, theme.WELL, 6)
        pen.text(ACTION_NAMES[u], (row.x + 7, row.centery), size + 0.5, colour)
        pen.text(short(q), (q_at, row.centery), size, colour, "midright", "mono")
        if has_chances:
            shade = colour if chance >= 0.005 else theme.FAINT
            pen.text(f"{chance:.0%}", (chance_at, row.centery), size, shade, "midright", "mono")


def _draw_foot(pen: Pen, rect: FRect, focus: Focus, textures: int) -> None:
    """Draw a chip for each texture that can be imagined in a cell, and say what a click on a cell does."""
    names, left = texture_names(textures), rect.right - textures * (CHIP + 2) + 2
    for texture, name in enumerate(names):
        chip = FRect(left + texture * (CHIP + 2), rect.y, CHIP, CHIP)
        is_hovered = pen.hot(chip, Call(focus.select, texture), f"What if a cell felt {name}? Click here, then on it")
        pen.box(chip, theme.GRASS[1] if not is_hovered else theme.CONTROL_LIT, 6)
        if texture == EMPTY:
            pen.dot(chip.center, 5.5, theme.FAINT, 1.2)
        else:
            pen.icon(SPRITES[texture], chip.center, CHIP - 5, theme.THINGS[texture])
        if texture == focus.selected:
            pen.outline(chip, theme.LINE, 6, 2)
    colour = theme.LINE if focus.imagined else theme.MUTED
    left = pen.text("What if", (left - 6, rect.centery), 12, colour, "midright").x
    if focus.imagined:
        tip = "The run is not disturbed by what you imagine"
        back = widgets.Button("Back to live", Call(focus.stop_imagining), True, tip)
        widgets.buttons(pen, rect.midleft, [back], CHIP, 12.5)
        return
    hint = "Click a cell to change it." if focus.selected is None else "Now click a cell that it feels."
    pen.text(hint, rect.midleft, 12.5, theme.MUTED, width=left - rect.x - 8)


def draw_surroundings(pen: Pen, rect: FRect, cells: Collection[int]) -> None:
    """Draw a critter, facing up, among empty cells."""
    radius, centres = layout_of(rect, cells)
    draw_hexagon(pen, Vector2(rect.center), radius, theme.GRASS[2])
    for cell in cells:
        draw_hexagon(pen, centres[cell], radius, theme.GRASS[1], theme.ACCENT, 1.4)
    pen.icon(SPRITES[CRITTER], rect.center, radius * 1.3, theme.THINGS[CRITTER], 270)


def layout_of(rect: FRect, cells: Collection[int]) -> tuple[float, list[Vector2]]:
    """Return the radius of a hexagon, and the centre of each of the 18."""
    rings = 2 if max(cells, default=0) >= len(_NEAR) else 1
    radius = min(rect.w / (3 * rings + 2), rect.h / (_SPACING * (2 * rings + 1)), MOST_RADIUS)
    return radius, [rect.center + centre * radius for centre in _NEAR + _FAR]


def draw_hexagon(pen: Pen, at: Vector2, radius: float, fill: Colour, edge: Colour = INK, stroke: float = 0) -> None:
    """Draw a hexagon with a flat top, so that one cell is straight ahead."""
    pixels, stroke = round(radius * pen.scale), stroke * pen.scale
    corners = [Vector2(pixels) + Vector2(pixels * 0.965 - stroke / 2, 0).rotate(60 * corner) for corner in range(6)]
    rim = f'stroke="{art.css(edge)}" stroke-width="{stroke}" stroke-linejoin="round"'
    pen.stamp(polygon(corners, f'fill="{art.css(fill)}" {rim}', 2 * pixels, 2 * pixels), at)


def _draw_not_felt(pen: Pen, centre: Vector2, radius: float) -> None:
    lines = [("not felt", 0.0, 12)] if radius >= LEAST_CAPTIONED else [("not", -6.5, 11), ("felt", 6.5, 11)]
    for text, down, size in lines:
        pen.text(text, (centre.x, centre.y + down), size, theme.FAINT, "center")


def _draw_thing(
    pen: Pen, centre: Vector2, radius: float, thing: int, colour: Colour, caption: str, side: int, is_ripe: bool | None
) -> None:
    """Draw a thing in its cell, with the caption above it if `side` is -1, and below it if `side` is 1."""
    size, at = (radius * 0.85, centre - (0, 3 * side)) if caption else (radius * 1.05, centre)
    if is_ripe is None:
        pen.icon(SPRITES[thing], at, size, colour, 270 if thing in (CRITTER, PREDATOR) else 0)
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


def _draw_arrows(pen: Pen, middle: Vector2, radius: float, network: Network) -> None:
    """Draw an arrow towards the cell that each action would enter or face, and a ring for resting.

    An arrow's area follows its action's probability. A user's learner gives none, so only its best action is large.
    """
    chances, best, pixels = network.forward.chances, network.best, round(radius * pen.scale)
    for action, chance in enumerate(chances.tolist()):
        share = chance if chances.any() else 0.5 * (action == best)
        size = round(math.sqrt(round(share, 2)) * 12) / 12  # rounded, so that few images are made and cached
        colour = theme.ACCENT if action == best else theme.MUTED
        if action != REST:
            outline = [Vector2(pixels / 2) + corner.rotate(60 * action) * pixels for corner in _arrow(size)]
            centre = middle + _NEAR[action].normalize() * radius * (0.72 + 0.2 * size)
            pen.stamp(polygon(outline, f'fill="{art.css(colour)}"', pixels, pixels), centre)
        elif size:
            width = max(1, radius * 0.11 * size)
            pen.dot(middle, radius * 0.47 + width, colour, width)


def _arrow(size: float) -> list[Vector2]:
    """Return the corners of an arrow that points up, in radii."""
    half_length, head = 0.14 + 0.22 * size, 0.1 + 0.15 * size
    shaft, neck = head * 0.4, -half_length + head * 1.4
    right = [Vector2(head, neck), Vector2(shaft, neck), Vector2(shaft, half_length)]
    return [Vector2(0, -half_length), *right, *(Vector2(-x, y) for x, y in reversed(right))]
