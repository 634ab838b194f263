"""A critter, facing up, among the cells that it feels. It is drawn from plain data, and needs no run."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

import pygame
from pygame import FRect, Vector2

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.things import ACTION_NAMES, CRITTER, EMPTY, REST, TEXTURE_OF, THING_NAMES, texture_names
from ..toolkit import art, theme
from ..toolkit.actions import Call, NoAction
from ..toolkit.pen import Pen
from .board import SPRITES
from .ripeness import plant_sprite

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
    arrows: Sequence[float] | None = None,
    best: int | None = None,
    marked: int | None = None,
    edge: theme.Colour = theme.ACCENT,
    ripe: Mapping[int, bool] | None = None,
    on_cell: Click | None = None,
    on_arrow: Click | None = None,
) -> None:
    """`cells` has the thing in each cell to be drawn, by its number from 0 to 17, or None if it is not felt.

    `arrows` has a size from 0 to 1 for each action, and the `best` one is lit. Resting is a ring round the critter.
    The `marked` cell stands out. `ripe` is for those cells whose plant is known to be ripe or unripe.
    `on_cell` and `on_arrow` are called with the number of the cell or the action that is clicked.
    """
    (radius, centres), middle = layout_of(rect, cells), Vector2(rect.center)
    pen.stamp(_hexagon(round(radius * pen.scale), theme.GRASS[2]), rect.center)
    for cell, thing in cells.items():
        centre, is_ripe = centres[cell], (ripe or {}).get(cell)
        place = _square(centre, 1.5 * radius, _SPACING * radius)  # these tile the plane, as the hexagons do
        action = Call(on_cell, cell) if on_cell else NoAction.TIP
        is_hovered = pen.hot(place, action, _tip(cell, thing, textures, is_ripe)) and on_cell is not None
        if thing is None:
            _draw_unfelt(pen, centre, radius, is_hovered)
            continue
        ground = theme.mix(theme.GRASS[1], theme.TEXT, 0.12) if is_hovered else theme.GRASS[1]
        rim = edge if marked in (None, cell) else theme.mix(theme.CARD, edge, 0.6)
        stroke = (3 if cell == marked else 1.4) * pen.scale
        pen.stamp(_hexagon(round(radius * pen.scale), ground, rim, stroke), (centre.x, centre.y))
        if thing != EMPTY:
            side = -1 if _CENTRES[cell].y < 0 else 1  # a caption keeps clear of the arrows
            _draw_thing(pen, centre, radius, thing, _caption(thing, textures, is_ripe), side, is_ripe)
    pen.icon(sprite, rect.center, radius * 0.98, colour, 0 if sprite == "ghost" else 270)
    for action_number, size in enumerate(arrows or ()):
        _draw_arrow(pen, middle, radius, action_number, size, action_number == best, on_arrow)


def layout_of(rect: FRect, cells: Iterable[int]) -> tuple[float, list[Vector2]]:
    """The radius of a hexagon, and the centre of each of the 18."""
    rings = 2 if max(cells, default=0) >= len(_NEAR) else 1
    radius = min(rect.w / (3 * rings + 2), rect.h / (_SPACING * (2 * rings + 1)), MOST_RADIUS)
    return radius, [rect.center + centre * radius for centre in _CENTRES]


def _square(centre: Vector2, width: float, height: float) -> FRect:
    return FRect(centre.x - width / 2, centre.y - height / 2, width, height)


@lru_cache(maxsize=64)
def _hexagon(radius: int, fill: theme.Colour, edge: theme.Colour | None = None, stroke: float = 0) -> pygame.Surface:
    """With a flat top, so that one cell is straight ahead."""
    reach = radius * 0.965 - stroke / 2
    corners = [Vector2(radius) + Vector2(reach, 0).rotate(60 * corner) for corner in range(6)]
    points = " ".join(f"{corner.x},{corner.y}" for corner in corners)
    rim = f'stroke="{art.css(edge)}" stroke-width="{stroke}" stroke-linejoin="round"' if edge else ""
    return art.vector(f'<polygon points="{points}" fill="{art.css(fill)}" {rim}/>', 2 * radius, 2 * radius)


def _draw_unfelt(pen: Pen, centre: Vector2, radius: float, is_hovered: bool) -> None:
    pen.stamp(_hexagon(round(radius * pen.scale), theme.CONTROL if is_hovered else theme.WELL), (centre.x, centre.y))
    if radius >= LEAST_CAPTIONED:
        pen.text("not felt", (centre.x, centre.y), 12, theme.FAINT, "center")
    else:
        pen.text("not", (centre.x, centre.y - 6.5), 11, theme.FAINT, "center")
        pen.text("felt", (centre.x, centre.y + 6.5), 11, theme.FAINT, "center")


def _draw_thing(
    pen: Pen, centre: Vector2, radius: float, thing: int, caption: str, side: int, is_ripe: bool | None
) -> None:
    """The caption goes above it if `side` is -1, and below if it is 1."""
    has_caption = bool(caption) and radius >= LEAST_CAPTIONED
    size = radius * (0.85 if has_caption else 1.05)
    at = centre.x, centre.y - (3 * side if has_caption else 0)
    if is_ripe is None:
        pen.icon(SPRITES[thing], at, size, theme.THINGS[thing], 270 if SPRITES[thing] in ("critter", "predator") else 0)
    else:
        pen.stamp(plant_sprite(SPRITES[thing], round(size * pen.scale), _EVERY_SIDE if is_ripe else 0), at)
    if has_caption:
        pen.text(caption, (centre.x, centre.y + side * (size / 2 + 3)), 11, theme.MUTED, "center")


def _felt_as(thing: int, textures: int) -> str | None:
    """The name of its texture, where that is not its own name."""
    name = texture_names(textures)[TEXTURE_OF[textures][thing]]
    return None if name == THING_NAMES[thing] else name


def _caption(thing: int, textures: int, is_ripe: bool | None) -> str:
    if is_ripe is not None:
        return "ripe" if is_ripe else "unripe"
    felt_as = _felt_as(thing, textures)
    return f"as {felt_as}" if felt_as else ""


def _tip(cell: int, thing: int | None, textures: int, is_ripe: bool | None) -> str:
    if thing is None:
        return f"{CELL_NAMES[cell]}: not felt"
    tip = f"{CELL_NAMES[cell]}: {THING_NAMES[thing]}"
    if felt_as := _felt_as(thing, textures):
        tip += f", felt as {felt_as}"
    return tip if is_ripe is None else f"{tip}, {'ripe' if is_ripe else 'unripe'} from here"


def _draw_arrow(
    pen: Pen, middle: Vector2, radius: float, action: int, size: float, is_best: bool, on_arrow: Click | None
) -> None:
    """Towards the cell that it would enter, or turn to face."""
    size = (
        round(math.sqrt(round(size, 2)) * 12) / 12
    )  # so that its area follows its chance, in few enough steps to be kept
    centre = middle if action == REST else middle + _NEAR[action].normalize() * radius * (0.72 + 0.2 * size)
    is_hovered = False
    if on_arrow:
        reach = radius * (0.8 if action == REST else 0.55 + 0.2 * size)
        is_hovered = pen.hot(_square(centre, reach, reach), Call(on_arrow, action), ACTION_NAMES[action])
    colour = theme.TEXT if is_hovered else theme.ACCENT if is_best else theme.MUTED
    if action != REST:
        pen.stamp(_arrow(round(radius * pen.scale), action, size, colour), (centre.x, centre.y))
    elif size or is_hovered:
        width = max(1, radius * 0.11 * size)
        pen.dot((centre.x, centre.y), radius * 0.47 + width, colour, width)


@lru_cache(maxsize=256)
def _arrow(radius: int, side: int, size: float, colour: theme.Colour) -> pygame.Surface:
    half_length, head = radius * (0.14 + 0.22 * size), radius * (0.1 + 0.15 * size)
    shaft, neck = head * 0.4, -half_length + head * 1.4
    right = [(head, neck), (shaft, neck), (shaft, half_length)]
    outline = [(0, -half_length), *right, *((-x, y) for x, y in reversed(right))]
    points = " ".join(f"{x},{y}" for x, y in outline)
    place = f"translate({radius / 2} {radius / 2}) rotate({60 * side})"
    return art.vector(f'<polygon points="{points}" fill="{art.css(colour)}" transform="{place}"/>', radius, radius)
