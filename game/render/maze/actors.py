"""Draws what moves over the grid: the robot and its animation, its trail, the flags, a walker and highlights."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import pygame
from pygame import FRect, Rect, Surface, Vector2

from ...lab.walker import Walker
from ...sim.level import MazeLevel
from ...sim.maze.cells import NOWHERE
from ...sim.maze.grid import PAYS_ON_LEAVING, Grid
from ...sim.maze.layout import UP, Cell, Maze
from ...sim.maze.learner import NO_ACTION
from ...sim.maze.run import MazeRun
from ..toolkit import art, theme
from ..toolkit.actions import Overlay
from ..toolkit.bars import SIDE_COLOURS
from ..toolkit.camera import View, ease
from ..toolkit.pen import Pen
from ..toolkit.widgets import precise, reward_text
from .cell_types import CellType, Pose, reward_colour, type_of
from .marks import ANGLES, cell_rect, centre_of, dotted_arc, tag, towards
from .overlays import shows_wedges
from .terrain import beside_wedge_numbers

ARRIVED = 0.45  # how far through a step the robot reaches a cell that has an event, such as a fall
GLIDE_SECONDS, EVENT_SECONDS = 0.11, 0.45  # that a walker's move is shown for
TRAIL_LENGTH, DOTTED_STEPS, MOST_FLAGS = 48, 12, 400


class Move(NamedTuple):
    """A move records what happened in one step."""

    origin: Cell
    aimed: int
    went: int  # the direction that the robot really took
    unblown: Cell  # where it would have landed with no wind
    landing: Cell
    end: Cell  # after a cliff or a jump has sent it on
    reward: float  # the mean, where there is noise
    paid_by: CellType | None
    events: list[str]  # whatever made this more than a plain step, such as "slipped"

    @classmethod
    def of(cls, level: MazeLevel, grid: Grid, origin: Cell, aimed: int) -> Self:
        """Describe the step that `grid` has just taken."""
        maze, went = level.maze, int(grid.note.direction)
        state = maze.state_of(origin)
        next_state, reward, _ = grid.move(state, went)
        is_leaving = bool(grid.cells[state] & PAYS_ON_LEAVING)
        if is_leaving:
            went, unblown, landing = aimed, origin, origin
        else:
            unblown, landing = maze.cell_of(grid.beside(state, went)), maze.cell_of(grid.landing(state, went))
        word, paid_by = maze.vocabulary[maze.words[landing]], None
        rule = None if maze.goals[landing] else level.kinds.get(word)
        if rule and (is_leaving or (landing != origin and not rule.on_leaving)):
            paid_by = type_of(word, rule, maze)
        has_bumped = landing == origin == unblown and paid_by is None
        happened = {"slipped": went != aimed, "blown": landing != unblown, "bumped": has_bumped}
        events = [event for event, is_so in happened.items() if is_so]
        if paid_by and paid_by.EVENT:
            events.append(paid_by.EVENT)
        return cls(origin, aimed, went, unblown, landing, maze.cell_of(next_state), float(reward), paid_by, events)


def last_move(run: MazeRun) -> Move | None:
    """Return the run's last step. There is none at the start, or if the grid has changed how that step would go."""
    path, aimed = run.trail(2), int(run.learner.note.action)
    if len(path) < 2 or aimed == NO_ACTION or run.is_sweeping:
        return None
    move = Move.of(run.now, run.grid, path[0], aimed)
    return move if move.end == path[1] else None


def pose_at(view: View, move: Move, phase: float) -> Pose:
    """Place the robot during a move. `phase` runs from 0 to 1."""
    if not (move.paid_by and move.paid_by.EVENT):
        return _travelling(view, move, phase)
    arrived = 0 if move.landing == move.origin else ARRIVED
    if phase < arrived:
        return _travelling(view, move, phase / arrived)
    share = (phase - arrived) / (1 - arrived)
    return move.paid_by.pose(centre_of(view, move.landing), centre_of(view, move.end), share)


def _travelling(view: View, move: Move, phase: float) -> Pose:
    origin, swing = centre_of(view, move.origin), math.sin(math.pi * phase)
    wobble = 28 * math.sin(2 * math.pi * phase) if "slipped" in move.events else 0
    if "bumped" in move.events:
        return Pose(origin + towards(move.went) * view.cell_width * 0.22 * swing, spin=wobble)
    # It sets off the way that it is going, and the wind bends its path.
    share, bend = (phase + ease(phase)) / 2, centre_of(view, move.unblown)
    centre = origin.lerp(bend, share) + (centre_of(view, move.landing) - bend) * share**2
    return Pose(centre, spin=wobble + (18 * swing if "blown" in move.events else 0))


def draw_flags(surface: Surface, view: View, maze: Maze, scale: float) -> None:
    size = round(max(view.cell_width * 0.72, 20 * scale))
    flag, goals = art.sprite("flag", size), maze.goal_cells
    for goal in goals[:: 1 + len(goals) // MOST_FLAGS].tolist():
        art.stamp(surface, flag, centre_of(view, goal))


def draw_robot(surface: Surface, view: View, path: list[Cell], move: Move | None, phase: float, scale: float) -> None:
    """Draw the robot `phase` of the way through `move`, which is the last step of `path`."""
    size = max(view.cell_width * 0.62, 18 * scale)
    pose, angle = Pose(centre_of(view, path[-1])), float(ANGLES[UP])
    if move:
        pose, angle = pose_at(view, move, phase), ANGLES[move.aimed]
        if len(path) > 2 and path[-3] != path[-2]:  # it turns from its last heading to where it aims
            before = Vector2(1, 0).angle_to(centre_of(view, path[-2]) - centre_of(view, path[-3]))
            angle = before + ((angle - before + 180) % 360 - 180) * ease(min(1, phase * 2.5))
        _draw_effects(surface, view, move, pose, phase)
    # Sizes and angles are rounded, so that few sprites are made and cached.
    robot = art.sprite("robot", round(size * round(pose.size, 1)), angle=round((angle + pose.spin) / 6) * 6 % 360)
    art.stamp(surface, robot, pose.centre)


def _draw_effects(surface: Surface, view: View, move: Move, pose: Pose, phase: float) -> None:
    """Draw skid marks and the intended direction for a slip, gusts for wind, and a spark for a bump."""
    size, origin = view.cell_width, centre_of(view, move.origin)
    if "slipped" in move.events:
        aim, end = towards(move.aimed) * size, pose.centre if move.end == move.landing else origin
        for side in (-0.17, 0.17):
            pygame.draw.line(surface, theme.WIND, origin + aim * side, end + aim * side, max(1, round(size / 28)))
        arrow = art.sprite("arrow", round(size * 0.26), theme.ACCENT, round(Vector2(1, 0).angle_to(aim)))
        art.stamp(surface, arrow, origin + aim * 0.46)
    if "blown" in move.events and move.end == move.landing:
        is_upwards = move.landing[0] < move.unblown[0]
        gust = art.sprite("wind", round(size * 0.5), theme.TEXT, 0 if is_upwards else 180)
        for side in (-0.17, 0, 0.17):
            art.stamp(surface, gust, pose.centre + Vector2(side, 0.52 if is_upwards else -0.52) * size)
    if "bumped" in move.events and phase > 0.35:
        art.stamp(surface, art.sprite("spark", round(size * 0.3)), origin + towards(move.went) * size * 0.42)


def draw_caption(pen: Pen, view: View, move: Move, usual_reward: float | None) -> None:
    """Label the robot with the move's events, and with its reward unless that is the usual one."""
    words, colour = move.events, theme.TEXT
    if move.reward != usual_reward:
        words, colour = [*words, reward_text(move.reward)], reward_colour(move.reward)
    if words:
        image = tag(", ".join(words), round(13 * pen.scale), colour)
        cell = move.landing if "fell" in words else move.end
        above = centre_of(view, cell) - (0, max(view.cell_width * 0.36, 12 * pen.scale))
        pen.surface.blit(image, image.get_rect(midbottom=above).clamp(Rect(view.port)))


def draw_new_value(pen: Pen, view: View, run: MazeRun, move: Move) -> None:
    """Write the Q-value that the move has just changed, at its wedge and clear of the robot."""
    q = run.q_values(tuple(slice(place, place + 1) for place in move.origin))
    if q is not None and run.learner.last_update() and "r" in run.learner.symbols() and view.cell_width >= 25:
        image = tag(precise(q[0, 0, move.aimed]), round(13 * pen.scale), theme.INK, "mono", theme.ACCENT)
        offset = towards(move.aimed) * view.cell_width * (0.33 if move.aimed % 2 else 0.2)
        if move.end == move.origin:
            offset = Vector2(0, view.cell_width * 0.34 + image.height / 2)
        pen.surface.blit(image, image.get_rect(center=centre_of(view, move.origin) + offset).clamp(Rect(view.port)))


def draw_run(pen: Pen, view: View, run: MazeRun, overlays: Sequence[Overlay], phase: float) -> None:
    """Draw the flags, the trail if it is among the overlays, and the robot."""
    move = last_move(run)
    draw_flags(pen.surface, view, run.maze, pen.scale)
    if "trail" in overlays:
        has_wedges = "values" in overlays and shows_wedges(run)
        x, y = -beside_wedge_numbers(view, pen.scale) if has_wedges else (0, 0)  # the route runs on the other side
        aside = view._replace(left=view.left + round(x), top=view.top + round(y))
        _draw_trail(pen.surface, aside, run, move, phase)
    draw_robot(pen.surface, view, run.trail(3), move, phase, pen.scale)


def _draw_trail(surface: Surface, view: View, run: MazeRun, move: Move | None, phase: float) -> None:
    """Draw a line where the robot walked, and dots where a jump or a cliff sent it on."""
    level, grid, path = run.now, run.grid, run.trail()[-TRAIL_LENGTH if view.cell_width > 8 else 0 :]
    width, longest = max(2, round(view.cell_width / 20)), max(TRAIL_LENGTH, len(path))
    destinations = {kind.destination for kind in level.kinds.values()} - {NOWHERE}
    places = [(level.maze.state_of(cell), centre_of(view, cell)) for cell in reversed(path)]
    drawn = set()  # a lost robot treads the same few cells over and over
    for age, ((next_state, end), (state, start)) in enumerate(itertools.pairwise(places)):
        if (state, next_state) in drawn:
            continue
        drawn.add((state, next_state))
        if next_state in destinations and not _can_walk(grid, state, next_state):
            if age < DOTTED_STEPS and (age or phase == 1):
                dotted_arc(surface, start, end, width, theme.mix(theme.ACCENT, theme.WELL, age / DOTTED_STEPS))
            continue
        if age == 0 and move and move.end == move.landing:
            end = pose_at(view, move, phase).centre
        _stroke(surface, start, end, width, round(225 * (1 - age / longest) ** 2))


def _can_walk(grid: Grid, state: int, next_state: int) -> bool:
    return not grid.cells[state] & PAYS_ON_LEAVING and any(grid.landing(state, way) == next_state for way in range(4))


def _stroke(surface: Surface, start: Vector2, end: Vector2, width: int, opacity: int) -> None:
    corner = Vector2(min(start.x, end.x), min(start.y, end.y)) - Vector2(width // 2)
    box = Rect(corner, (round(abs(start.x - end.x)) + width, round(abs(start.y - end.y)) + width))
    if not box.colliderect(surface.get_clip()):
        return
    if min(box.size) == width:
        stroke = Surface(box.size, pygame.SRCALPHA)
        stroke.fill((*theme.ACCENT, opacity))
        surface.blit(stroke, box)
    else:  # the wind blew it aslant
        pygame.draw.aaline(surface, theme.mix(theme.BLOCK, theme.ACCENT, opacity / 255), start, end, width)


def highlight(pen: Pen, view: View, cell: Cell, colour: theme.Colour) -> None:
    size = max(cell_rect(view, cell).w, round(9 * pen.scale))
    art.stamp(pen.surface, art.rounded(size, size, size / 8, colour, 2.5 * pen.scale), centre_of(view, cell))


def cells_with_key(run: MazeRun, key: int) -> list[Cell]:
    maze, k = run.maze, run.level.k
    cells = ((row, key - 1 - k * row) for row in range(maze.rows))
    return [cell for cell in cells if maze.contains(cell) and not maze.solid[cell]]


def draw_shared_keys(pen: Pen, view: View, run: MazeRun, key: int | None, cell: Cell) -> None:
    """Join the cells that have this hash key, and so one prediction. With no key, use that of `cell`."""
    if run.table is None or not (key or run.level.shares_keys):
        return
    cells = cells_with_key(run, key or int(run.table.keys_of(run.maze.state_of(cell))))
    for start, end in itertools.pairwise(centre_of(view, each) for each in cells):
        pygame.draw.aaline(pen.surface, theme.SHARED, start, end, max(1, round(2 * pen.scale)))
    for each in cells if key or len(cells) > 1 else ():
        highlight(pen, view, each, theme.SHARED if len(cells) > 1 else theme.ACCENT)


def draw_walker(pen: Pen, view: View, walker: Walker, has_fog: bool, move: Move | None, seconds: float) -> None:
    """Draw the flags and the player's robot, `seconds` after it made `move`."""
    if not has_fog or walker.finished:
        draw_flags(pen.surface, view, walker.level.maze, pen.scale)
    phase = min(1, seconds / (EVENT_SECONDS if move and move.events else GLIDE_SECONDS))
    draw_robot(pen.surface, view, walker.path[-3:], move, phase, pen.scale)
    if move and not walker.level.is_plain:
        draw_caption(pen, view, move, None)


def mark_side(pen: Pen, view: View, side: int) -> None:
    """Draw a line down the edge of the card whose run the panels describe, in a race."""
    port = pen.units(view.port)
    pen.fill(FRect(port.x - 10, port.y - 36, 3, port.h + 60), SIDE_COLOURS[side])
