"""The maze itself: its floor and walls, with all that lies on them. The further out the view, the less is drawn."""

from enum import Enum
from typing import Any

import numpy as np
import pygame
from pygame import Rect, Vector2

from ...sim.level import MazeLevel
from ...sim.maze.cells import NOWHERE, Kind, number_in
from ...sim.maze.layout import DOWN, LEFT, RIGHT, UP, Maze
from ...sim.maze.run import Window
from ..toolkit import art, theme
from ..toolkit.camera import CRISP, View
from ..toolkit.widgets import reward_text
from .marks import centre_of, dotted_arc, tag
from .readings import Readings, draw_readings, draw_wedges

# The least size of a cell, in pixels, at which each is drawn.
WALLS, SMOOTH_WALLS = 2.5, 15


def draw_board(
    surface: pygame.Surface, view: View, level: MazeLevel, readings: Readings | None = None, scale: float = 1
) -> None:
    maze, readings = level.maze, readings or Readings()
    window, size = view.visible(level.shape), view.cell_width
    pixels = _floor(level, window, readings, is_far=size < SMOOTH_WALLS)
    area = view.area_of(*window)
    if size >= SMOOTH_WALLS:
        surface.blit(pygame.transform.scale(art.picture(pixels), area.size), area)
    elif size >= WALLS:
        surface.blit(art.picture(_with_thin_walls(pixels, maze.exits[window], area)), area)
    else:
        # Too far out for walls: those below and to the right of a cell only darken it, for texture.
        closed = maze.exits[window] & (1 << DOWN) == 0
        pixels = np.where(closed, pixels - (pixels >> 2 & 0x3F3F3F), pixels)
        surface.blit(pygame.transform.scale(art.picture(pixels), area.size), area)
    if size < SMOOTH_WALLS:
        _draw_landmarks(surface, view, level, scale)
        return

    if _is_open_ground(maze, window):
        _rule_cells(surface, area, int(size))
    draw_wedges(surface, area, int(size), readings)
    draw_weather(surface, view, level, window)
    draw_cells(surface, view, level, window, scale)
    surface.fblits(_walls(maze, window, view))
    _draw_landmarks(surface, view, level, scale)
    draw_readings(surface, view, area, readings, pixels, scale)


def _draw_landmarks(surface: pygame.Surface, view: View, level: MazeLevel, scale: float) -> None:
    """The jumps and the start, which show however far out the view is."""
    draw_jumps(surface, view, level)
    size = round(max(view.cell_width * 0.44, 12 * scale))
    ring = art.rounded(size, size, size / 2, theme.TEXT, max(1.5, size / 24))
    art.stamp(surface, ring, centre_of(view, level.maze.start))


def _floor(level: MazeLevel, window: Window, readings: Readings, is_far: bool) -> Any:
    maze, shading, bare = level.maze, readings.shading, floor_colour(level)
    if shading is None:
        pixels = np.full(maze.exits[window].shape, art.packed(bare))
    else:
        palette = art.packed([*shading.ramp, bare])
        pixels = palette.take(np.fmin(np.clip(shading.shares, 0, 1) * 255, 256).astype(np.int16))
    if readings.glow is not None:
        lit = readings.glow > 0
        colours = pixels[lit, None] >> np.array([16, 8, 0], np.uint32) & 255
        pixels[lit] = art.packed(colours + (240.0 - colours) * readings.glow[lit, None] / 2)
    colour_cells(pixels, level, window, is_far)
    pixels[maze.solid[window]] = art.packed(theme.BLOCK)
    return pixels


def _is_open_ground(maze: Maze, window: Window) -> bool:
    """Whether no thin walls show where one cell ends and the next begins."""
    floor = ~maze.solid[window]
    return not (floor[:, :-1] & floor[:, 1:] & (maze.exits[window][:, :-1] & (1 << RIGHT) == 0)).any()


def _rule_cells(surface: pygame.Surface, area: Rect, size: int) -> None:
    for x in range(area.left + size, area.right, size):
        pygame.draw.line(surface, theme.CARD, (x, area.top), (x, area.bottom - 1))
    for y in range(area.top + size, area.bottom, size):
        pygame.draw.line(surface, theme.CARD, (area.left, y), (area.right - 1, y))


def _with_thin_walls(pixels: Any, exits: Any, area: Rect) -> Any:
    """Each cell's first row and column of pixels are its walls."""
    rows, columns = exits.shape
    dim = theme.mix(theme.WELL, theme.WALL, min(1, 0.3 + area.w / columns / 20))
    doubled = np.full((2 * rows + 1, 2 * columns + 1), art.packed(dim))
    doubled[1::2, 1::2] = pixels
    np.copyto(doubled[1::2, :-1:2], pixels, where=exits & (1 << LEFT) != 0)
    np.copyto(doubled[:-1:2, 1::2], pixels, where=exits & (1 << UP) != 0)

    def spread(cells: int, length: int) -> Any:
        cell = np.arange(length) * cells // length
        return np.append(2 * cell + (np.diff(cell, prepend=-1) == 0), 2 * cells)

    return doubled.take(spread(columns, area.w), axis=1).take(spread(rows, area.h), axis=0)


def _walls(maze: Maze, window: Window, view: View) -> list[Any]:
    """A round-ended stroke for each wall, except between two solid cells."""
    size = int(view.cell_width)
    thickness = max(2, round(size * (0.03 if _is_open_ground(maze, window) else 0.075)))
    exits, solid, blits = maze.exits[window], np.pad(maze.solid[window], 1, mode="edge"), []
    level = np.vstack([exits & (1 << UP) == 0, exits[-1:] & (1 << DOWN) == 0]) & ~(solid[:-1] & solid[1:])[:, 1:-1]
    upright = np.hstack([exits & (1 << LEFT) == 0, exits[:, -1:] & (1 << RIGHT) == 0])
    upright &= ~(solid[:, :-1] & solid[:, 1:])[1:-1]
    corner = np.array(view.area_of(*window).topleft) - thickness // 2
    for walls, shape in ((level, (size + thickness, thickness)), (upright, (thickness, size + thickness))):
        stroke = art.rounded(*shape, thickness / 2, theme.WALL)
        blits += [(stroke, place) for place in (np.argwhere(walls)[:, ::-1] * size + corner).tolist()]
    return blits


JUMP_COLOURS = ((196, 160, 255), (110, 224, 236), (255, 150, 208), (255, 214, 130))
LABELS = 26  # the least size of a cell, in pixels, that shows its reward
MOST_ARCS, MOST_GUSTS = 60, 3


class Look(Enum):
    """The values are the names that players read."""

    EXIT = "an exit"
    PIT = "a pit"
    CLIFF = "a cliff"
    JUMP = "a jump"
    PAYS = "a paying cell"


def look_of(level: MazeLevel, word: str) -> Look:
    kind = level.kinds[word]
    if kind.ends:
        return Look.EXIT if kind.is_prize or number_in(word) is not None else Look.PIT
    if kind.destination == NOWHERE:
        return Look.PAYS
    is_sent_back = kind.destination == level.maze.state_of(level.maze.start)
    return Look.CLIFF if is_sent_back and kind.reward < 0 and not kind.on_leaving else Look.JUMP


def colour_of(reward: float) -> theme.Colour:
    if reward == 0:
        return theme.MUTED
    return theme.GOOD if reward > 0 else theme.BAD


def floor_colour(level: MazeLevel) -> theme.Colour:
    """Of a cell with no value to show. The more it slips, the icier."""
    slip = level.settings.slip
    return theme.mix(theme.WELL, theme.ICE, min(1, 0.25 + slip)) if slip else theme.WELL


def colour_cells(pixels: Any, level: MazeLevel, window: Window, is_far: bool) -> None:
    """Colour the cells where the robot never stands. Far out, a colour is all that any special cell gets."""
    if not level.kinds:
        return
    colours = [
        _ground(level, word, is_far) if word in level.kinds else floor_colour(level) for word in level.maze.vocabulary
    ]
    special = level.cells_where(lambda kind: is_far or not _is_stood_on(kind))[window]
    pixels[special] = art.packed(colours)[level.maze.words[window][special]]


def _is_stood_on(kind: Kind) -> bool:
    return kind.on_leaving or not kind.takes_robot_away


def _ground(level: MazeLevel, word: str, is_far: bool) -> theme.Colour:
    look, colour = look_of(level, word), colour_of(level.kinds[word].reward)
    if look is Look.CLIFF or (look is Look.PIT and is_far):
        return theme.CHASM
    if is_far:
        return _jump_colour(level, word) if look is Look.JUMP else colour
    return theme.mix(theme.CARD, colour, 0.22) if look is Look.EXIT else floor_colour(level)


def _jump_colour(level: MazeLevel, word: str) -> theme.Colour:
    return JUMP_COLOURS[level.maze.vocabulary.index(word) % len(JUMP_COLOURS)]


def _corners(view: View, window: Window, cells: Any) -> list[list[int]]:
    """The top left pixel of each of the window's cells that is marked."""
    corners = np.argwhere(cells)[:, ::-1] * int(view.cell_width) + view.area_of(*window).topleft
    return list(corners.tolist())


def _tile(surface: pygame.Surface, image: pygame.Surface, corners: list[list[int]], offset: Any = (0, 0)) -> None:
    surface.fblits([(image, (x + offset[0], y + offset[1])) for x, y in corners])


def draw_weather(surface: pygame.Surface, view: View, level: MazeLevel, window: Window) -> None:
    """Glints on ice, and in a windy column a gust for each cell that it pushes."""
    size, stands = int(view.cell_width), level.can_stand[window]
    if slip := level.settings.slip:
        glints = art.sprite("ice", size, opacity=round(min(0.8, 0.3 + slip * 0.6), 1))
        _tile(surface, glints, _corners(view, window, stands))
    if not level.settings.wind:
        return
    wind, side = np.array(level.settings.wind)[window[1]], round(size * 0.4)
    for strength in set(wind.tolist()) - {0}:
        corners = _corners(view, window, (wind == strength) & ~level.maze.solid[window])
        _tile(surface, art.wash(size, theme.WIND, min(0.24, 0.09 * abs(strength))), corners)
        gust = art.sprite("wind", side, theme.WIND, 0 if strength > 0 else 180, 0.9)
        for number in range(min(abs(strength), MOST_GUSTS)):
            _tile(surface, gust, corners, (round(size * (0.67 - 0.15 * number)), round(size * 0.04)))


def draw_cells(surface: pygame.Surface, view: View, level: MazeLevel, window: Window, scale: float) -> None:
    maze, size = level.maze, int(view.cell_width)
    words = np.where(maze.goals[window], 0, maze.words[window])
    for place in np.unique(words).tolist():
        word = maze.vocabulary[place]
        if word not in level.kinds:
            continue
        kind, look, cells = level.kinds[word], look_of(level, word), words == place
        corners = _corners(view, window, cells)
        if look is Look.CLIFF:
            _draw_brinks(surface, view, window, cells, maze.where(word))
        elif look is Look.PAYS:
            side = round(size * 0.36)
            image = art.sprite("coin" if kind.reward > 0 else "thorns", side)
            _tile(surface, image, corners, (round(size * 0.05), size - side - round(size * 0.04)))
        else:
            colour = _jump_colour(level, word) if look is Look.JUMP else colour_of(kind.reward)
            _tile(surface, art.sprite(look.name.lower(), size, colour), corners)
        if size >= LABELS * scale and (kind.reward or look is Look.EXIT):
            _draw_rewards(surface, corners, size, kind, look)


def _draw_brinks(surface: pygame.Surface, view: View, window: Window, cells: Any, chasm: Any) -> None:
    """Broken rock, on each side that has ground beyond it."""
    around = np.pad(chasm, 1, constant_values=True)
    sides = {90: around[1:-1, 2:], 270: around[1:-1, :-2], 180: around[2:, 1:-1], 0: around[:-2, 1:-1]}
    for angle, is_chasm in sides.items():
        brink = art.sprite("cliff", int(view.cell_width), angle=angle)
        _tile(surface, brink, _corners(view, window, cells & ~is_chasm[window]))


def _draw_rewards(surface: pygame.Surface, corners: list[list[int]], size: int, kind: Kind, look: Look) -> None:
    """In the middle; or on a tag at the foot, where the middle is for the cell's value."""
    text, colour = reward_text(kind.reward), colour_of(kind.reward)
    if _is_stood_on(kind):
        image, middle = tag(text, round(5 + size * 0.08), colour), Vector2(0.78, 0.86)
    else:
        largest, width = (0.3, 1.05) if look is Look.EXIT else (0.22, 0.85)
        image = art.lettering(text, "bold", round(size * min(largest, width / len(text))), colour)
        middle = Vector2(0.5, 0.6 if look in (Look.CLIFF, Look.PIT) else 0.5)
    _tile(surface, image, corners, middle * size - Vector2(image.get_size()) / 2)


def draw_jumps(surface: pygame.Surface, view: View, level: MazeLevel) -> None:
    """An arc from each jump to where it leads."""
    maze, size = level.maze, max(8, int(view.cell_width))
    jumps = [word for word in level.kinds if look_of(level, word) is Look.JUMP][:MOST_ARCS]
    for word in jumps:
        colour, end = _jump_colour(level, word), centre_of(view, maze.cell_of(level.kinds[word].destination))
        art.stamp(surface, art.sprite("landing", size, colour), end)
        for cell in np.argwhere(maze.where(word))[: MOST_ARCS // len(jumps)].tolist():
            dotted_arc(surface, centre_of(view, cell), end, max(3, size // 18), colour, clear=size * 0.3)


def draw_coming_change(surface: pygame.Surface, view: View, now: Maze, later: Maze) -> None:
    """A dashed frame round each cell that is going to change."""
    if view.cell_width < CRISP:
        return
    window = view.visible(now.exits.shape)
    words = [np.array(maze.vocabulary)[maze.words[window]] for maze in (now, later)]
    differs = (now.solid != later.solid)[window] | (now.goals != later.goals)[window] | (words[0] != words[1])
    _tile(surface, art.sprite("change", int(view.cell_width), theme.CHANGE), _corners(view, window, differs))
