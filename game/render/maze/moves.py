"""What happened in one step, and so where the robot is at each moment of it."""

import math
from typing import NamedTuple, Self

from pygame import Vector2

from ...sim.level import MazeLevel
from ...sim.maze.grid import PAYS_ON_LEAVING, Grid
from ...sim.maze.layout import Cell
from ...sim.maze.learner import NO_ACTION
from ...sim.maze.run import MazeRun
from ..toolkit.camera import View, ease
from .marks import ANGLES, along_arc, centre_of, towards
from .terrain import Look, look_of

ARRIVED, FALLEN = 0.45, 0.8  # how far through a step it reaches a pit, cliff or jump, and is out of sight
IN_A_PIT = 0.45  # of its size


class Move(NamedTuple):
    origin: Cell
    aimed: int
    went: int  # the direction that it really took
    unblown: Cell  # where it would have landed with no wind
    landing: Cell
    end: Cell  # after a cliff or a jump has sent it on
    reward: float  # its mean, where there is noise
    look: Look | None  # of the cell that paid

    @classmethod
    def of(cls, level: MazeLevel, grid: Grid, origin: Cell, aimed: int) -> Self:
        """The step that `grid` has just taken."""
        maze, went = level.maze, int(grid.note.direction)
        state = maze.state_of(origin)
        next_state, reward, _ = grid.move(state, went)
        is_leaving = bool(grid.cells[state] & PAYS_ON_LEAVING)
        if is_leaving:
            went, unblown, landing = aimed, origin, origin
        else:
            unblown, landing = maze.cell_of(grid.beside(state, went)), maze.cell_of(grid.landing(state, went))
        word, look = maze.vocabulary[maze.words[landing]], None
        if word in level.kinds and not maze.goals[landing]:
            has_paid = is_leaving or (landing != origin and not level.kinds[word].on_leaving)
            look = look_of(level, word) if has_paid else None
        return cls(origin, aimed, went, unblown, landing, maze.cell_of(next_state), float(reward), look)

    @property
    def has_slipped(self) -> bool:
        return self.went != self.aimed

    @property
    def is_blown(self) -> bool:
        return self.landing != self.unblown

    @property
    def has_bumped(self) -> bool:
        return self.landing == self.origin and self.look is None and not self.is_blown

    @property
    def has_fallen(self) -> bool:
        return self.look in (Look.PIT, Look.CLIFF)

    def events(self) -> list[str]:
        """Whatever made it more than a plain step."""
        happened = {
            "slipped": self.has_slipped,
            "blown": self.is_blown,
            "bumped": self.has_bumped,
            "fell": self.has_fallen,
            "jumped": self.look is Look.JUMP,
        }
        return [event for event, is_so in happened.items() if is_so]


def last_move(run: MazeRun) -> Move | None:
    """None before the first, and after a change to the grid under which it would have gone otherwise."""
    path, aimed = run.trail(2), int(run.learner.note.action)
    if len(path) < 2 or aimed == NO_ACTION or run.is_sweeping:
        return None
    move = Move.of(run.now, run.state.grid, path[0], aimed)
    return move if move.end == path[1] else None


class Pose(NamedTuple):
    centre: Vector2
    size: float = 1
    spin: float = 0  # degrees, on top of its heading


def pose_at(view: View, move: Move, phase: float) -> Pose:
    """`phase` runs from 0 to 1 through the step."""
    if not (move.has_fallen or move.look is Look.JUMP):
        return _travelling(view, move, phase)
    arrived = 0 if move.landing == move.origin else ARRIVED
    if phase < arrived:
        return _travelling(view, move, phase / arrived)
    landing, end = centre_of(view, move.landing), centre_of(view, move.end)
    share = (phase - arrived) / (1 - arrived)
    if move.look is Look.JUMP:
        return Pose(along_arc(landing, end, ease(share)), 1 + 0.35 * math.sin(math.pi * share))
    if move.look is Look.PIT:
        return Pose(landing, 1 - (1 - IN_A_PIT) * share, 200 * share)
    if phase < FALLEN:
        share = (phase - arrived) / (FALLEN - arrived)
        return Pose(landing, 1 - 0.85 * share, 270 * share)
    return Pose(end, 0.3 + 0.7 * (phase - FALLEN) / (1 - FALLEN))


def _travelling(view: View, move: Move, phase: float) -> Pose:
    origin, swing = centre_of(view, move.origin), math.sin(math.pi * phase)
    wobble = 28 * math.sin(2 * math.pi * phase) if move.has_slipped else 0
    if move.has_bumped:
        return Pose(origin + towards(move.went) * view.cell_width * 0.22 * swing, spin=wobble)
    # It sets off the way that it is going, and the wind bends its path.
    share, bend = (phase + ease(phase)) / 2, centre_of(view, move.unblown if move.is_blown else move.landing)
    centre = origin.lerp(bend, share) + (centre_of(view, move.landing) - bend) * share**2
    return Pose(centre, spin=wobble + (18 * swing if move.is_blown else 0))


def heading_at(move: Move, before: float | None, phase: float) -> float:
    """It turns from its heading before to where it aims, whichever way it then goes."""
    aim = ANGLES[move.aimed]
    if before is None:
        return aim
    return before + ((aim - before + 180) % 360 - 180) * ease(min(1, phase * 2.5))
