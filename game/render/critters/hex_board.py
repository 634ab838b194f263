"""Draws the hex world, with sprites close up and a few pixels for each cell from far out, and colours its critters."""

import math
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import Color, Surface, Vector2

from ...sim.critters.event_log import name_of
from ...sim.critters.hexes import TOUCH_OFFSETS, touched_cells
from ...sim.critters.life import MOST_DISCOUNT
from ...sim.critters.measures import HIGH, LOW
from ...sim.critters.run import WorldRun
from ...sim.critters.teams import Team
from ...sim.critters.things import ATE, BUMPED, CRITTER, EMPTY, PLANT, POISON, POISONED, PREDATOR, ROCK
from ...sim.critters.world import World
from ..toolkit import art, theme
from ..toolkit.camera import Camera, View, ease
from ..toolkit.pen import Pen
from ..toolkit.widgets import signed


class ColourBy(StrEnum):
    GROUP = "group"
    LEARNING = "learning_rate"
    DISCOUNT = "discount_rate"
    EXPLOITATION = "exploitation_rate"
    FAMILY = "family"


SYMBOLS = {"learning_rate": "η", "discount_rate": "γ", "exploitation_rate": "E"}
_LOW, _MIDDLE, _HIGH = (74, 120, 240), (240, 124, 140), (255, 240, 150)
# Few enough shades that every sprite of each can be kept.
GENE_SHADES = [theme.mix(_LOW, _MIDDLE, n / 4) for n in range(4)] + [theme.mix(_MIDDLE, _HIGH, n / 4) for n in range(5)]
# Every hue but the plants' green, strong and pale in turn.
_HUES = [Color.from_hsva((172.8 + 21.6 * n) % 360, 40 if n % 2 else 72, 100, 100) for n in range(12)]
FAMILY_SHADES = [(colour.r, colour.g, colour.b) for colour in _HUES]
_SMALLEST_RATE = 1e-6


class Colours(NamedTuple):
    """Gives the colour of every animal, as an index into a small palette."""

    palette: list[theme.Colour]
    indices: Any  # for each slot, its place in the palette


def team_colours(teams: list[Team]) -> Colours:
    indices = np.repeat(np.arange(len(teams)), [team.slots for team in teams])
    return Colours([theme.TEAMS[team.colour] for team in teams], indices)


def _on_mutation_scale(gene: str, values: Any) -> Any:
    """Convert a gene's values to the scale on which all mutations are the same size."""
    if gene == "discount_rate":
        return -np.log10(1 - np.minimum(values, MOST_DISCOUNT))
    return np.log10(np.maximum(values, _SMALLEST_RATE))


def format_gene(gene: str, value: float) -> str:
    """Format a gene's value to two digits, or three for a discount near 1."""
    digits = 3 if gene == "discount_rate" and value > 0.9 else 2
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def range_of(gene: str, runs: Sequence[WorldRun]) -> tuple[float, float]:
    """Return the lowest and highest values of a gene that have been common in these runs."""
    if gene not in SYMBOLS:
        return 0, 0
    spreads = np.concatenate([run.measures.censuses()[str(gene)] for run in runs])
    spreads = spreads[~np.isnan(spreads[:, LOW])]
    return (float(spreads[:, LOW].min()), float(spreads[:, HIGH].max())) if len(spreads) else (0, 0)


def colours_of(run: WorldRun, by: ColourBy, gene_range: tuple[float, float]) -> Colours:
    """Colour the critters by group, by family or by a gene. Predators keep their own colour."""
    teams = team_colours(run.teams)
    if by == ColourBy.GROUP or not run.life:
        return teams
    if by == ColourBy.FAMILY:
        shades, indices = FAMILY_SHADES, run.world.log.identities["family"] % len(FAMILY_SHADES)
    else:
        low, high = _on_mutation_scale(by, np.array(gene_range))
        share = (_on_mutation_scale(by, run.life.genes[by.value]) - (low + high) / 2) / max(high - low, 1e-9) + 0.5
        shades, indices = GENE_SHADES, (share.clip(0, 1) * (len(GENE_SHADES) - 1)).round().astype(int)
    is_critter = run.world.bodies["kind"] == CRITTER
    return Colours(shades + teams.palette, np.where(is_critter, indices, len(shades) + teams.indices))


BERRY = (255, 214, 92)
_UNRIPE_TINT = (190, 140, 170)  # multiplied into the leaves, it leaves them dull


def is_ripe_for_eater(ring: Sequence[int], cell: int) -> bool:
    """Whether the plant in one of the six cells around an eater is ripe, once the eater has turned to it."""
    return (ring[(cell - 1) % 6] == PLANT) != (ring[(cell + 1) % 6] == PLANT)


def ripe_sides(grid: Any, cells: Any) -> Any:
    """Return a bit mask for the plant at each (row, column), of the sides from which it would be ripe."""
    around = (cells[:, None] + TOUCH_OFFSETS[cells[:, 0] % 2, 0, :6]) % grid.shape
    things = grid[around[..., 0], around[..., 1]]
    is_plant = things == PLANT
    is_ripe = np.roll(is_plant, 1, axis=1) != np.roll(is_plant, -1, axis=1)
    has_room = ~np.isin(things, (PLANT, POISON, ROCK))
    return (is_ripe & has_room) @ (1 << np.arange(6))


@lru_cache(maxsize=512)
def plant_sprite(name: str, size: int, sides: int) -> Surface:
    """Render a plant with a berry on each side from which it is ripe. With none, it is small and dull."""
    image = Surface((size, size), pygame.SRCALPHA)
    art.stamp(image, art.sprite(name, round(size * (0.9 if sides else 0.72))), (size / 2, size / 2))
    if not sides:
        image.fill(_UNRIPE_TINT, special_flags=pygame.BLEND_RGB_MULT)
    paint = f'r="{size * 0.105}" fill="{art.css(BERRY)}" stroke="{art.css(theme.INK)}" stroke-width="{size / 40}"'
    places = [Vector2(size / 2) + Vector2(size * 0.37, 0).rotate(60 * side) for side in range(6) if sides >> side & 1]
    image.blit(art.vector("".join(f'<circle cx="{x}" cy="{y}" {paint}/>' for x, y in places), size, size), (0, 0))
    return image


SPRITES = {PLANT: "plant", ROCK: "rock", POISON: "poison", CRITTER: "critter", PREDATOR: "predator"}
SMALLEST_SPRITE, ANIMATED, LABELLED = 13, 18, 26  # pixels to a cell
SMALL_WORLD, SMALLEST_SPRITE_THERE = 4000, 7  # with so few cells, even tiny sprites are quick to draw
GROWING_AGES, GROWING_SIZES = (100, 300), (0.55, 0.75, 1)  # a child's size before, between and after those ages
LONGEST_RING, MOST_GHOSTS = 60, 40  # so that they do not fill the world at a high speed
_CORNERS = (0, -1), (1, -0.5), (1, 0.5), (0, 1), (-1, 0.5), (-1, -0.5)
_TIP = 1 / 6  # how far a hexagon's point reaches past its row


def world_camera(rows: int, columns: int) -> Camera:
    return Camera(columns + 0.5, rows + 2 * _TIP, math.sqrt(3) / 2)


def grid_point(row: Any, column: Any) -> tuple[Any, Any]:
    return column + 0.5 + row % 2 / 2, row + 0.5 + _TIP


def centre_of(view: View, row: int, column: int) -> Vector2:
    return Vector2(view.to_screen(*grid_point(int(row), int(column))))


def cell_at(view: View, shape: tuple[int, ...], point: tuple[float, float]) -> tuple[int, int] | None:
    x, y = view.to_grid(point)
    near = [(row, math.floor(x - row % 2 / 2)) for row in range(math.floor(y) - 1, math.floor(y) + 1)]
    row, column = min(near, key=lambda cell: centre_of(view, *cell).distance_to(point))
    return (row, column) if 0 <= row < shape[0] and 0 <= column < shape[1] else None


def animal_at(view: View, world: World, point: tuple[float, float], phase: float, reach: float) -> int | None:
    """Return the living animal drawn nearest a point, if it is within a cell or `reach` pixels."""
    alive = np.flatnonzero(world.bodies["alive"])
    if not len(alive):
        return None
    x, y = _positions(view, world.bodies[alive], phase)
    distances = np.hypot(x - point[0], y - point[1])
    return int(alive[distances.argmin()]) if distances.min() <= max(reach, view.cell_width * 0.75) else None


def _positions(view: View, bodies: Any, phase: float) -> tuple[Any, Any]:
    x, y = grid_point(bodies["row"], bodies["column"])
    if phase < 1 and view.cell_width >= ANIMATED:
        # Backwards along its heading, which is right across the torus's seams too.
        left = (1 - ease(phase)) * ((bodies["row"] != bodies["from_row"]) | (bodies["column"] != bodies["from_column"]))
        back = left - 0.25 * math.sin(math.pi * phase) * (bodies["outcome"] == BUMPED)
        angle = bodies["heading"] * (math.pi / 3)
        x, y = x - back * np.cos(angle), y - back * np.sin(angle) * 2 / math.sqrt(3)
    return view.to_screen(x, y)


def polygon(corners: Sequence[Vector2], paint: str, width: int, height: int) -> Surface:
    """Render a polygon with smooth edges. `paint` holds its SVG attributes."""
    points = " ".join(f"{x},{y}" for x, y in corners)
    return art.vector(f'<polygon points="{points}" {paint}/>', width, height)


def _hexagon(view: View, colour: theme.Colour, stroke: float = 0) -> Surface:
    """Render a cell: filled, or only its outline if `stroke` is given."""
    size = Vector2(max(6, int(view.cell_width)), max(5, int(view.cell_height)) * 4 / 3)
    reach = size / 2 - Vector2(stroke / 2 or size.x / 50 + 0.2)
    corners = [size / 2 + Vector2(x * reach.x, y * reach.y) for x, y in _CORNERS]
    paint = f'fill="none" stroke="{art.css(colour)}" stroke-width="{stroke}"' if stroke else f'fill="{art.css(colour)}"'
    return polygon(corners, paint, int(size.x), math.ceil(size.y))


def _stamp_all(surface: Surface, images: Any, x: Any, y: Any, size: tuple[Any, Any]) -> None:
    """Draw each image, of this size, centred on its x and y."""
    corners = np.stack([x - size[0] / 2, y - size[1] / 2], axis=1).round().astype(int).tolist()
    surface.fblits(zip(images, corners, strict=True))


def is_far(view: View, world: World) -> bool:
    return view.cell_width < (SMALLEST_SPRITE_THERE if world.grid.size <= SMALL_WORLD else SMALLEST_SPRITE)


def draw_ground(surface: Surface, view: View, world: World, teams: list[Team], colours: Colours | None = None) -> None:
    """Draw what is kept between frames: the bare ground close up, and everything from far out."""
    window = view.visible(world.grid.shape, 1)
    fertile = np.zeros(world.grid.shape, np.bool_)
    fertile.flat[world.soil] = True
    if is_far(view, world):
        _draw_far(surface, view, window, world, colours or team_colours(teams), fertile[window])
        return
    tiles = [_hexagon(view, shade) for shade in (*theme.GRASS, theme.SOIL)]
    rows, columns = (axis.ravel() for axis in np.mgrid[window])
    kinds = np.where(fertile[window].ravel(), 3, (rows * rows * 7 + columns * columns * 3 + rows * columns) % 11 % 3)
    images = [tiles[kind] for kind in kinds.tolist()]
    _stamp_all(surface, images, *view.to_screen(*grid_point(rows, columns)), tiles[0].get_size())


def _draw_far(surface: Surface, view: View, window: Any, world: World, colours: Colours, fertile: Any) -> None:
    dimmed = [theme.mix(theme.GRASS[0], colour, 0.4 if view.cell_width < 3 else 0.6) for colour in theme.THINGS]
    dimmed[CRITTER] = dimmed[PREDATOR] = dimmed[EMPTY]  # they are drawn on top
    things = world.grid[window]
    pixels = art.packed(dimmed).take(things)
    pixels[fertile & (things == EMPTY)] = art.packed(theme.SOIL)
    area = view.area_of(*window).move(0, _TIP * view.cell_height)
    if view.cell_width >= 3:  # two pixels to a cell, so that odd rows can sit half a cell over
        doubled = np.full((len(pixels), 2 * pixels.shape[1] + 1), art.packed(theme.CARD))
        for parity in (0, 1):
            rows = slice((window[0].start + parity) % 2, None, 2)
            doubled[rows, parity : doubled.shape[1] - 1 + parity] = pixels[rows].repeat(2, axis=1)
        pixels, area.w = doubled, area.w + round(view.cell_width / 2)
    art.paint_pixels(surface, pixels, area)

    # Animals are bright, and never smaller than a pixel.
    size, clip = max(1, round(view.cell_width) + (1 <= view.cell_width < 2)), surface.get_clip()
    x, y = (np.asarray(axis - size / 2 + 0.5, int) for axis in _positions(view, world.bodies, 1))
    seen = world.bodies["alive"] & (x >= clip.x) & (y >= clip.y) & (x <= clip.right - size) & (y <= clip.bottom - size)
    x, y, shades, kinds = x[seen], y[seen], colours.indices[seen], world.bodies["kind"][seen].tolist()
    if size > 3:
        dots = [art.circle(size, colour) for colour in colours.palette]
        square = art.rounded(size + 1, size + 1, 0, theme.TEAMS["predator"])  # a predator differs in shape too
        images = [
            square if kind == PREDATOR else dots[shade] for shade, kind in zip(shades.tolist(), kinds, strict=True)
        ]
        _stamp_all(surface, images, x, y, (0, 0))
    else:  # there may be many thousands, and setting their pixels is much quicker than a blit for each
        for right, down in np.ndindex(size, size):
            pygame.surfarray.pixels2d(surface)[x + right, y + down] = art.packed(colours.palette)[shades]


def draw_life(
    surface: Surface,
    view: View,
    world: World,
    teams: list[Team],
    phase: float,
    linger_steps: float,
    colours: Colours | None = None,
    chosen: int | None = None,
) -> None:
    """Draw the plants, rocks and animals, `phase` of the way through the last step.

    A death leaves a ghost for `linger_steps` steps, and a birth leaves a ring.
    """
    if is_far(view, world):
        return
    rows, columns = window = view.visible(world.grid.shape, 1)
    size = round(view.cell_width * 0.92)
    for thing in (ROCK, PLANT, POISON):
        found = np.argwhere(world.grid[window] == thing) + np.array([rows.start, columns.start])
        x, y = view.to_screen(*grid_point(*found.T))
        images = [art.sprite(SPRITES[thing], size)] * len(found)
        if world.rules.ripe_at_edges and thing == world.food():
            images = [plant_sprite(SPRITES[thing], size, sides) for sides in ripe_sides(world.grid, found).tolist()]
        _stamp_all(surface, images, x, y, (size, size))

    def in_view(places: Any) -> Any:
        row, column = places["row"], places["column"]
        return (row >= rows.start) & (row < rows.stop) & (column >= columns.start) & (column < columns.stop)

    phase, now = phase if view.cell_width >= ANIMATED else 1, world.history.samples
    shown = np.flatnonzero(world.bodies["alive"] & in_view(world.bodies))
    colours = colours or team_colours(teams)
    _draw_animals(surface, view, world, shown[shown != chosen], colours, phase, phase)
    _draw_animals(surface, view, world, shown[shown == chosen], colours, phase, _hurried(phase))

    identities = world.log.identities[shown]
    since = (now - identities["born_at"] + phase) / min(linger_steps, LONGEST_RING)
    newborn = (identities["born_at"] > 0) & (since < 1)
    for x, y, age in zip(*_positions(view, world.bodies[shown[newborn]], phase), since[newborn].tolist(), strict=True):
        colour = theme.mix(theme.TEXT, theme.GRASS[0], round(age, 1) * 0.8)
        art.stamp(surface, art.circle(round(size * (0.9 + age)), colour, max(1, size // 12)), (x, y))

    death_log = world.log.latest_deaths()
    for death in death_log[in_view(death_log) & (now - death_log["step"] + phase < linger_steps)][-MOST_GHOSTS:]:
        age = float(now - death.step + phase) / linger_steps
        ghost = art.sprite("ghost", size, opacity=round(1 - age, 1))
        art.stamp(surface, ghost, centre_of(view, death.row, death.column) - (0, age * size * 0.7))


def _draw_animals(
    surface: Surface, view: View, world: World, slots: Any, colours: Colours, phase: float, moved: float
) -> None:
    """Draw some animals, `moved` of the way through their last move, and their meals `phase` of the way."""
    size, bodies, identities = round(view.cell_width * 0.92), world.bodies[slots], world.log.identities[slots]
    x, y = _positions(view, bodies, moved)
    turned = (bodies["heading"].astype(int) - bodies["from_heading"] + 3) % 6 - 3
    angles = ((bodies["from_heading"] + turned * ease(moved)) * 6).round().astype(int) % 36 * 10
    meals = bodies[np.isin(bodies["outcome"], (ATE, POISONED))] if phase < 1 else bodies[:0]
    every = world.rules.flip_every  # the meals on show are those of the step before the present one
    good, bad = (POISON, PLANT) if every and (world.history.samples - 1) // every % 2 else (PLANT, POISON)
    for body in meals:
        meal = CRITTER if body.kind == PREDATOR else good if body.outcome == ATE else bad
        morsel = art.sprite(SPRITES[meal], round(size * round(1 - moved * moved, 1)), theme.THINGS[meal])
        art.stamp(surface, morsel, centre_of(view, body.row, body.column))

    stage = np.searchsorted(GROWING_AGES, world.history.samples - identities["born_at"], side="right")
    grown = np.where(identities["generation"] > 0, np.take(GROWING_SIZES, stage), 1)
    # Further out they are drawn larger than their cells, to stand out from the plants.
    sizes = (grown * (size if view.cell_width >= ANIMATED else view.cell_width * 1.25)).round().astype(int)
    looks = zip(bodies["kind"].tolist(), sizes.tolist(), colours.indices[slots].tolist(), angles.tolist(), strict=True)
    images = [art.sprite(SPRITES[kind], width, colours.palette[shade], angle) for kind, width, shade, angle in looks]
    _stamp_all(surface, images, x, y, (sizes, sizes))
    if view.cell_width < ANIMATED:
        return

    length, thickness, clip = round(size * 0.7), max(2, size // 12), surface.get_clip()
    most = np.where(bodies["kind"] == CRITTER, world.rules.max_energy, world.rules.predator_max_energy)
    bars = (x - length / 2).tolist(), (y + size * 0.5).tolist(), (bodies["energy"] / most).tolist()
    for left, top, share in zip(*bars, strict=True):
        surface.fill(theme.INK, clip.clip(left, top, length, thickness))
        surface.fill(theme.GOOD if share > 0.15 else theme.ACCENT, clip.clip(left, top, 1 + length * share, thickness))
    for body in meals if view.cell_width >= LABELLED else ():
        colour = theme.GOOD if body.reward > 0 else theme.BAD
        label = art.lettering(signed(f"{body.reward:+.3g}"), "bold", round(size * 0.42), colour)
        art.stamp(surface, label, centre_of(view, body.row, body.column) - (0, size * (0.5 + phase / 2)))


def outline_cell(surface: Surface, view: View, cell: tuple[int, int], colour: theme.Colour, width: float) -> None:
    art.stamp(surface, _hexagon(view, colour, width), centre_of(view, *cell))


def draw_chosen(
    pen: Pen, view: View, world: World, animal: int, phase: float, felt: Sequence[int], called: str
) -> None:
    """Name the chosen animal, and outline the `felt` cells around it, or else draw a ring on it."""
    surface, scale = pen.surface, pen.scale
    body, at = world.bodies[animal], Vector2(position_of(view, world, animal, _hurried(phase)))
    reach = max(view.cell_width * 0.56, 10 * scale)
    if felt and body.alive and not is_far(view, world):
        row, column = int(body.row), int(body.column)
        cells = touched_cells(row, column, int(body.heading), max(felt) + 1, world.grid.shape)
        outline = _hexagon(view, theme.ACCENT, 1.6 * scale)
        for cell in felt:
            art.stamp(surface, outline, centre_of(view, *cells[cell]) + at - centre_of(view, row, column))
        reach = view.cell_width * (1.5 if max(felt) < 6 else 2.5)
    else:
        art.stamp(surface, art.circle(round(2 * reach), theme.ACCENT if body.alive else theme.FAINT, 2 * scale), at)

    name = art.lettering(
        art.plain(called or name_of(world.log.identities[animal].number)), "regular", round(12.5 * scale), theme.TEXT
    )
    tag = art.rounded(name.width + round(16 * scale), round(20 * scale), 10 * scale, theme.INK)
    away = reach + tag.width / 2 + 3 * scale
    if view.cell_width >= 5 * tag.height / 2:  # it is small beside a cell, so it hides little under the animal
        at.y += view.cell_width * 0.56 + tag.height / 2
    else:
        at.x += -away if at.x - away - tag.width / 2 > surface.get_clip().left else away
    art.stamp(surface, tag, at)
    art.stamp(surface, name, at)


def _hurried(phase: float) -> float:
    """Speed up the chosen animal's move, so that it spends most of a step among the things that its card shows."""
    return min(1, 4 * phase)


def position_of(view: View, world: World, animal: int, phase: float) -> tuple[float, float]:
    x, y = _positions(view, world.bodies[animal : animal + 1], phase if world.bodies[animal].alive else 1)
    return float(x[0]), float(y[0])


def wrapped_views(view: View, shape: tuple[int, ...]) -> list[View]:
    """List the copies of the world that can be seen if it is drawn again beyond its edges, as it wraps round."""
    width, height, port = round(shape[1] * view.cell_width), round(shape[0] * view.cell_height), pygame.Rect(view.port)
    corners = [(view.left + x * width, view.top + y * height) for x in (-1, 1, 0) for y in (-1, 1, 0)]
    port.inflate_ip(2 * view.cell_width, 2 * view.cell_width)
    return [view._replace(left=x, top=y) for x, y in corners if port.colliderect(x, y, width, height)]
