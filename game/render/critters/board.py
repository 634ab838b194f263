"""The hex world: sprites close up, and a pixel or so to a cell from far out."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from pygame import Vector2

from ...sim.critters.hexes import touched_cells
from ...sim.critters.teams import Team
from ...sim.critters.things import ATE, BUMPED, CRITTER, EMPTY, PLANT, POISON, POISONED, PREDATOR, ROCK
from ...sim.critters.world import World
from ..toolkit import art, theme
from ..toolkit.camera import Camera, View, ease
from ..toolkit.widgets import signed

SPRITES = {PLANT: "plant", ROCK: "rock", POISON: "poison", CRITTER: "critter", PREDATOR: "predator"}
SMALLEST_SPRITE, ANIMATED, LABELLED = 13, 18, 26  # pixels to a cell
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
    """The living animal drawn nearest a point, if it is within a cell or `reach` pixels."""
    alive = np.flatnonzero(world.bodies["alive"])
    if not len(alive):
        return None
    x, y = _positions(view, world.bodies[alive], phase if view.cell_width >= ANIMATED else 1)
    distances = np.hypot(x - point[0], y - point[1])
    return int(alive[distances.argmin()]) if distances.min() <= max(reach, view.cell_width * 0.75) else None


def _positions(view: View, bodies: Any, phase: float) -> tuple[Any, Any]:
    x, y = grid_point(bodies["row"], bodies["column"])
    if phase < 1:
        # Backwards along its heading, which is right across the torus's seams too.
        left = (1 - ease(phase)) * ((bodies["row"] != bodies["from_row"]) | (bodies["column"] != bodies["from_column"]))
        back = left - 0.25 * math.sin(math.pi * phase) * (bodies["outcome"] == BUMPED)
        angle = bodies["heading"] * (math.pi / 3)
        x, y = x - back * np.cos(angle), y - back * np.sin(angle) * 2 / math.sqrt(3)
    return view.to_screen(x, y)


@lru_cache(maxsize=64)
def _hexagon(width: int, pitch: int, colour: theme.Colour, stroke: float = 0) -> pygame.Surface:
    height, inset = pitch * 4 / 3, stroke / 2 or width / 50 + 0.2
    corners = [(0, -1), (1, -0.5), (1, 0.5), (0, 1), (-1, 0.5), (-1, -0.5)]
    points = " ".join(
        f"{width / 2 + x * (width / 2 - inset)},{height / 2 + y * (height / 2 - inset)}" for x, y in corners
    )
    paint = f'fill="none" stroke="{art.css(colour)}" stroke-width="{stroke}"' if stroke else f'fill="{art.css(colour)}"'
    return art.vector(f'<polygon points="{points}" {paint}/>', width, math.ceil(height))


def _stamps(images: Any, x: Any, y: Any, size: tuple[int, int]) -> list[Any]:
    corners = np.stack([x - size[0] / 2, y - size[1] / 2], axis=1).round().astype(int).tolist()
    return list(zip(images, corners, strict=False))


def is_far(view: View) -> bool:
    return view.cell_width < SMALLEST_SPRITE


def draw_ground(surface: pygame.Surface, view: View, world: World, teams: list[Team]) -> None:
    """Close up, only what never changes. Far out, everything."""
    window = view.visible(world.grid.shape, 1)
    fertile = np.zeros(world.grid.shape, np.bool_)
    fertile.flat[world.soil] = True
    if is_far(view):
        _draw_far(surface, view, window, world, teams, fertile[window])
        return
    tiles = [_hexagon(int(view.cell_width), int(view.cell_height), shade) for shade in (*theme.GRASS, theme.SOIL)]
    rows, columns = (axis.ravel() for axis in np.mgrid[window])
    kinds = np.where(fertile[window].ravel(), 3, (rows * rows * 7 + columns * columns * 3 + rows * columns) % 11 % 3)
    images = [tiles[kind] for kind in kinds.tolist()]
    surface.fblits(_stamps(images, *view.to_screen(*grid_point(rows, columns)), tiles[0].get_size()))


def _draw_far(
    surface: pygame.Surface, view: View, window: tuple[slice, slice], world: World, teams: list[Team], fertile: Any
) -> None:
    dimmed = [theme.mix(theme.GRASS[0], colour, 0.4 if view.cell_width < 3 else 0.6) for colour in theme.THINGS]
    dimmed[CRITTER] = dimmed[PREDATOR] = dimmed[EMPTY]  # they are drawn on top
    things = world.grid[window]
    pixels = art.packed(dimmed).take(things)
    if len(world.soil):
        pixels[fertile & (things == 0)] = art.packed(theme.SOIL)
    area = view.area_of(*window).move(0, _TIP * view.cell_height)
    if view.cell_width >= 3:  # two pixels to a cell, so that odd rows can sit half a cell over
        doubled = np.full((len(pixels), 2 * pixels.shape[1] + 1), art.packed(theme.CARD))
        for parity in (0, 1):
            rows = slice((window[0].start + parity) % 2, None, 2)
            doubled[rows, parity : doubled.shape[1] - 1 + parity] = pixels[rows].repeat(2, axis=1)
        pixels, area.w = doubled, area.w + round(view.cell_width / 2)
    surface.blit(pygame.transform.scale(art.picture(pixels), area.size), area)

    # Animals are bright, and never smaller than a pixel.
    size, clip = max(1, round(view.cell_width) + (1 <= view.cell_width < 2)), surface.get_clip()
    for team, first in zip(teams, world.teams.tolist(), strict=False):
        bodies = world.bodies[first : first + team.count]
        x, y = (np.asarray(axis - size / 2 + 0.5, int) for axis in _positions(view, bodies, 1))
        seen = bodies["alive"] & (x >= clip.x) & (y >= clip.y) & (x <= clip.right - size) & (y <= clip.bottom - size)
        x, y, colour = x[seen], y[seen], theme.TEAMS[team.colour]
        if size > 3:
            dot = art.rounded(size, size, size / 2, colour)
            surface.fblits([(dot, corner) for corner in zip(x.tolist(), y.tolist(), strict=True)])
        else:
            canvas = pygame.surfarray.pixels2d(surface)
            for right, down in np.ndindex(size, size):
                canvas[x + right, y + down] = art.packed(colour)
            del canvas  # it locks the surface


def draw_life(
    surface: pygame.Surface, view: View, world: World, teams: list[Team], phase: float, ghost_steps: float
) -> None:
    """Plants, rocks and animals, `phase` of the way through the last step. Ghosts last `ghost_steps` steps."""
    if is_far(view):
        return
    rows, columns = window = view.visible(world.grid.shape, 1)
    size = round(view.cell_width * 0.92)
    for thing in (ROCK, PLANT, POISON):
        found = np.argwhere(world.grid[window] == thing) + np.array([rows.start, columns.start])
        x, y = view.to_screen(*grid_point(*found.T))
        surface.fblits(_stamps([art.sprite(SPRITES[thing], size)] * len(found), x, y, (size, size)))

    phase = phase if view.cell_width >= ANIMATED else 1
    for team, first in zip(teams, world.teams.tolist(), strict=False):
        bodies = world.bodies[first : first + team.count]
        row, column = bodies["row"], bodies["column"]
        bodies = bodies[(row >= rows.start) & (row < rows.stop) & (column >= columns.start) & (column < columns.stop)]
        most = world.rules.max_energy if team.kind == CRITTER else world.rules.predator_max_energy
        _animals(surface, view, bodies[bodies["alive"]], team, phase, most)
        since = (world.history.samples - bodies["died_at"] + phase) / ghost_steps
        for body, age in zip(bodies[(fresh := ~bodies["alive"] & (since < 1))], since[fresh].tolist(), strict=True):
            ghost = art.sprite("ghost", size, opacity=round(1 - age, 1))
            art.stamp(surface, ghost, centre_of(view, body.row, body.column) - (0, age * size * 0.7))


def _animals(surface: pygame.Surface, view: View, bodies: Any, team: Team, phase: float, most_energy: float) -> None:
    size, colour = round(view.cell_width * 0.92), theme.TEAMS[team.colour]
    x, y = _positions(view, bodies, phase)
    turned = (bodies["heading"].astype(int) - bodies["from_heading"] + 3) % 6 - 3
    angles = ((bodies["from_heading"] + turned * ease(phase)) * 6).round().astype(int) % 36 * 10
    meals = bodies[np.isin(bodies["outcome"], (ATE, POISONED))] if phase < 1 else bodies[:0]
    for body in meals:
        meal = CRITTER if team.kind == PREDATOR else PLANT if body.outcome == ATE else POISON
        morsel = art.sprite(SPRITES[meal], round(size * round(1 - phase * phase, 1)), theme.THINGS[meal])
        art.stamp(surface, morsel, centre_of(view, body.row, body.column))
    images = [art.sprite(SPRITES[team.kind], size, colour, angle) for angle in angles.tolist()]
    surface.fblits(_stamps(images, x, y, (size, size)))
    if view.cell_width < ANIMATED:
        return
    length, thickness, clip = round(size * 0.7), max(2, size // 12), surface.get_clip()
    for left, top, share in zip(x - length / 2, y + size * 0.5, bodies["energy"] / most_energy, strict=True):
        surface.fill(theme.INK, clip.clip(left, top, length, thickness))
        surface.fill(theme.GOOD if share > 0.15 else theme.ACCENT, clip.clip(left, top, 1 + length * share, thickness))
    for body in meals if view.cell_width >= LABELLED else ():
        colour = theme.GOOD if body.reward > 0 else theme.BAD
        label = art.lettering(signed(f"{body.reward:+.3g}"), "bold", round(size * 0.42), colour)
        art.stamp(surface, label, centre_of(view, body.row, body.column) - (0, size * (0.5 + phase / 2)))


def outline_cell(
    surface: pygame.Surface, view: View, cell: tuple[int, int], colour: theme.Colour, width: float
) -> None:
    image = _hexagon(max(6, int(view.cell_width)), max(5, int(view.cell_height)), colour, width)
    art.stamp(surface, image, centre_of(view, *cell))


def draw_chosen(
    surface: pygame.Surface, view: View, world: World, animal: int, phase: float, senses: bool, scale: float
) -> None:
    """A ring on the chosen animal, and the cells that it felt before its last action: the front one in white."""
    body = world.bodies[animal]
    if senses and not is_far(view):
        pose = int(body.from_row), int(body.from_column), int(body.from_heading)
        cells = touched_cells(*pose, world.felt.shape[1], world.grid.shape)
        for cell in cells[1:]:
            outline_cell(surface, view, cell, theme.ACCENT, 1.3 * scale)
        outline_cell(surface, view, cells[0], theme.TEXT, 2.4 * scale)
    size = round(max(view.cell_width * 1.12, 20 * scale))
    ring = art.rounded(size, size, size / 2, theme.ACCENT if body.alive else theme.FAINT, 2 * scale)
    art.stamp(surface, ring, position_of(view, world, animal, phase))


def position_of(view: View, world: World, animal: int, phase: float) -> tuple[float, float]:
    moves = world.bodies[animal].alive and view.cell_width >= ANIMATED
    x, y = _positions(view, world.bodies[animal : animal + 1], phase if moves else 1)
    return float(x[0]), float(y[0])
