"""The player walks a maze under the robot's own rules. A plain maze is walked in fog, as the robot walks it."""

from collections import deque
from collections.abc import Callable

import numpy as np
from pygame import FRect

from ...lab.walker import Walker
from ...render.maze.actors import Move, draw_walker
from ...render.maze.graph import Measure
from ...render.maze.marks import cell_at
from ...render.maze.maze_panels import draw_moves, draw_walk_score
from ...render.maze.overlays import draw_walked_maze
from ...render.toolkit.actions import Call, Command, Commands
from ...render.toolkit.bars import TopBar
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import Draw, Panel, Placed, main_and_column, stack
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import LINE_SPACING, Pen, Point
from ...render.toolkit.widgets import PAD, Button, amount, counted
from ...sim.level import MazeLevel
from ...sim.maze.layout import COLUMN_STEP, ROW_STEP
from ..common.board import AnyRunBoard, Board
from ..common.scene import Scene
from .graph_card import best_possible

BETWEEN_TRIALS_SECONDS, LEAST_CELL_PIXELS, MOVES_KEPT = 0.9, 30, 30


def sound_of(move: Move | None, has_ended: bool) -> str:
    if not move or "fell" in move.events:
        return "fall" if move else ""
    if has_ended:
        return "flag"
    return "" if not move.paid_by else "meal" if move.reward > 0 else "bump"


class WalkBoard(Board):
    """A board on which the arrow keys and clicks move the robot. Call `start` before drawing it."""

    def __init__(self, level: MazeLevel, camera: Camera) -> None:
        super().__init__(camera)
        self.level, self.has_fog = level, level.is_plain

    def start(self, walker: Walker, step: Callable[[int], bool]) -> None:
        """Begin a walk. `step` takes an action, and returns whether it was allowed."""
        self.walker, self._step = walker, step
        self.move: Move | None = None  # the last
        self._seconds = 0.0  # since then
        self.latest_moves: deque[tuple[int, Move]] = deque(maxlen=MOVES_KEPT)  # each with its step

    @property
    def moment(self) -> object:
        return self.walker, self.walker.steps, len(self.walker.path), self.has_fog

    @property
    def is_working(self) -> bool:
        """Whether the next trial is about to begin."""
        return self.walker.is_between_trials and not self.walker.is_over

    @property
    def sound(self) -> str:
        return sound_of(self.move, self.walker.has_ended)

    def arrow(self, right: int, down: int) -> None:
        walker, here = self.walker, self.walker.path[-1]
        action = list(zip(COLUMN_STEP, ROW_STEP, strict=True)).index((right, down))
        if not walker.is_between_trials and self._step(action):
            self.move = Move.of(walker.level, walker.grid, here, action)._replace(reward=walker.last_reward)
            self._seconds = 0
            self.latest_moves.append((walker.steps, self.move))

    def click(self, view: View, point: Point, scale: float) -> None:
        """Take one step towards the click."""
        here = self.walker.path[-1]
        if (cell := cell_at(view, self.level.maze, point)) and cell != here:
            down, right = np.subtract(cell, here).tolist()
            way = (right, 0) if abs(right) >= abs(down) else (0, down)
            self.arrow(*np.sign(way).tolist())

    def update(self, seconds: float, budget: float) -> None:
        self._seconds += seconds
        if self.is_working and self._seconds > BETWEEN_TRIALS_SECONDS:
            self.walker.begin_next_trial()
            self.move = None
        if self.views and self.views[0].cell_width < LEAST_CELL_PIXELS:
            self.camera.zoom *= 1.2
        row, column = self.walker.path[-1]
        self.camera.centre = column + 0.5, row + 0.5

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        draw_walked_maze(pen, view, self.walker, self.has_fog and not self.walker.is_over)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        is_hidden = self.has_fog and not self.walker.is_over
        draw_walker(pen, view, self.walker, is_hidden, self.move, self._seconds)


class WalkScene(Scene[WalkBoard]):
    """A walk through a sandbox's maze, against the robot's first trial."""

    def __init__(self, behind: AnyRunBoard, leave: Callable[[], None]) -> None:
        super().__init__(behind.session, WalkBoard(behind.run.now, behind.camera))
        self.level, self.popups, self.leave, self.attempt = behind.run.now, behind.popups, leave, 0
        self.best = best_possible(behind.run, Measure.RETURN)
        self.reset()

    def reset(self) -> None:
        self.attempt, self.popups.notice, self._has_announced = self.attempt + 1, None, False
        self.walker = Walker(self.level, self.attempt)
        self.board.start(self.walker, self.walker.step)

    def commands(self) -> Commands:
        return self.board.commands() | {Command.RESET: self.reset, Command.WALK: self.leave}

    @property
    def lit_keys(self) -> list[Command]:
        return [Command.WALK]

    def update(self, seconds: float, budget: float) -> None:
        self.board.update(seconds, budget)
        if self.walker.is_over and not self._has_announced:
            self.popups.notice, self._has_announced = self._result(self.walker), True

    def _result(self, walker: Walker) -> Notice:
        if self.level.is_plain:
            text = f"You took {counted(walker.steps, 'step')}, and the robot's first trial {walker.robots_steps:,}. "
            text += f"The shortest path is {self.level.maze.shortest:,}. " if walker.has_ended else ""
        else:
            text = f"Your return is {amount(walker.earned)}, in {counted(walker.steps, 'step')}. "
            text += f"The robot's first trial earned {amount(walker.robots_reward)}, in {walker.robots_steps:,}. "
            text += "" if self.best is None else f"The best policy can expect {amount(self.best)}. "
        title = "You beat the robot" if walker.is_ahead else "The robot did no worse"
        return Notice(title, text, (Button("Again", Command.RESET, True),))

    def top_bar(self) -> TopBar:
        task = "Find the flag" if self.level.is_plain else "Earn all that you can,"
        return TopBar(self.session.opened.title, f"{task} with the arrow keys.")

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        board, (main, column) = self.board, main_and_column(body)
        text = "Your moves follow the same rules as the robot's, and each one's reward shows above you."
        if board.has_fog:
            text = "You see what the robot sees: each cell that you have stood in, and no flag until you are on it."
        text += " Move with the arrow keys, or click the way you want to go."
        toggle_fog = Call(setattr, board, "has_fog", not board.has_fog)
        choices = [
            Button("Start again", Command.RESET),
            Button("Watch the robot", Command.WALK),
            Button("Fog", toggle_fog, board.has_fog, "See only where you have been"),
        ]
        height = 246 + len(pen.lines(text, column.w - 2 * PAD, 14)) * 14 * LINE_SPACING
        score = Panel("score", height, 0, Draw(draw_walk_score, self.walker, text, choices), None, True)
        moves = Panel("moves", 100, 1, Draw(draw_moves, board.latest_moves), None, True)
        return stack(column, [score, moves], ["moves", "score"]), main
