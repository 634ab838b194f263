"""A maze or a grid that the player walks."""

from pygame import FRect

from ...lab.campaign.manual_play import Walk
from ...render.campaign.scores import Score
from ...render.toolkit import theme, widgets
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen, Point
from ...sim.level import MazeLevel
from ..maze.walk import draw_race_with_robot
from ..maze.walk_board import WalkBoard
from .by_hand import LevelByHand


class WalkedLevel(LevelByHand):
    def begin(self, seed: int) -> Walk:
        level = self.stage.level
        assert isinstance(level, MazeLevel)
        walk = Walk(level, seed)
        self.walk_board = WalkBoard(walk.walker, has_fog=level.is_plain)
        return walk

    @property
    def moment(self) -> object:
        return self.walk_board.moment

    @property
    def is_working(self) -> bool:
        return self.walk_board.is_between_trials or super().is_working

    def update(self, seconds: float, budget: float) -> None:
        super().update(seconds, budget)
        self.walk_board.update(seconds, self.camera, self.views)

    def score(self) -> Score:
        walker = self.walk_board.walker
        trial = len(walker.lengths) + (not walker.is_between_trials)
        status = f"Trial {trial} of {walker.trials}"
        return Score(self.attempt.measured(), status, len(walker.lengths) / walker.trials, self.best_stars)

    def main_panels(self) -> list[Panel]:
        return [Panel("walk", 250, 0.4, self._draw_race)]

    def _draw_race(self, pen: Pen, rect: FRect) -> None:
        walker = self.walk_board.walker
        inside = widgets.card(pen, rect, "You against the robot")
        draw_race_with_robot(pen, inside, walker)
        lengths = ", ".join(f"{length:,}" for length in walker.lengths)
        story = "Move with the arrow keys, or click the way that you want to go."
        if self.walk_board.has_fog:
            story += " You see what the robot sees: only the cells that you have stood in."
        if walker.lengths and walker.trials > 1:
            story = f"Steps in each trial: {lengths}. {'' if walker.is_over else 'Now again, from the start.'}"
        pen.paragraph(story, FRect(inside.x, inside.y + 128, inside.w, inside.h - 128), 13.5, theme.MUTED)

    def arrow(self, right: int, down: int) -> None:
        if not self.is_over:
            self.walk_board.arrow(right, down)

    def click(self, view: View, point: Point, scale: float) -> None:
        if not self.is_over:
            self.walk_board.click(view, point)

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        self.walk_board.draw_ground(pen, view)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        self.walk_board.draw_actors(pen, view)
