"""The player walks a sandbox under the robot's own rules."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from ...lab.walker import Walker
from ...render.maze.explanations import draw_moves
from ...render.toolkit import bars, theme, widgets
from ...render.toolkit.actions import Action, Call, Command, Commands
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import Panel
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import LINE_SPACING, Pen, Point
from ...render.toolkit.widgets import Button, amount, counted, reward_text
from ...sim.maze.run import MazeRun
from ..common.popups import Popups
from ..common.scene import Scene
from ..common.session import Session
from .walk_board import WalkBoard


class WalkScene(Scene[MazeRun]):
    def __init__(
        self, session: Session[MazeRun], popups: Popups, camera: Camera, best: float | None, leave: Callable[[], None]
    ) -> None:
        """`best` is the best return that can be expected, if that is known."""
        super().__init__(session, popups, camera)
        self.level, self.best, self.leave = session.run.now, best, leave
        self.attempt = 1
        self.walk_board = WalkBoard(Walker(self.level, self.attempt), has_fog=self.level.is_plain)

    @property
    def walker(self) -> Walker:
        return self.walk_board.walker

    @property
    def is_working(self) -> bool:
        return False

    def commands(self) -> Commands:
        return super().commands() | {Command.RESET: self.reset, Command.WALK: self.leave}

    def is_on(self, action: Action) -> bool:
        return action is Command.WALK

    @property
    def moment(self) -> object:
        return self.walk_board.moment

    def announce(self) -> None:
        walker = self.walker
        if not self.is_news("arrival", walker.is_over and self.attempt):
            return
        if self.level.is_plain:
            text = f"You took {counted(walker.steps, 'step')}, and the robot's first trial {walker.robots_steps:,}. "
            text += f"The shortest path is {self.level.maze.shortest:,}. " if walker.has_ended else ""
        else:
            text = f"Your return is {amount(walker.earned)}, in {counted(walker.steps, 'step')}. "
            text += f"The robot's first trial earned {amount(walker.robots_reward)}, in {walker.robots_steps:,}. "
            text += "" if self.best is None else f"The best policy can expect {amount(self.best)}. "
        title = "You beat the robot" if walker.is_ahead else "The robot did no worse"
        self.popups.notice = Notice(title, text, (Button("Again", Command.RESET, True),))

    def reset(self) -> None:
        self.popups.close_notice()
        self.attempt += 1
        self.walk_board = WalkBoard(Walker(self.level, self.attempt), self.walk_board.has_fog)

    def toggle_fog(self) -> None:
        self.walk_board.has_fog = not self.walk_board.has_fog

    def arrow(self, right: int, down: int) -> None:
        self.walk_board.arrow(right, down)

    def click(self, view: View, point: Point, scale: float) -> None:
        self.walk_board.click(view, point)

    def update(self, seconds: float, budget: float) -> None:
        self.walk_board.update(seconds, self.camera, self.views)

    def top_bar(self) -> bars.TopBar:
        task = "Find the flag" if self.level.is_plain else "Earn all that you can,"
        return bars.TopBar(self.session.opened.title, f"{task} with the arrow keys.")

    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        story_height = len(pen.lines(self._story(), column.w - 2 * widgets.PAD, 14)) * 14 * LINE_SPACING
        moves = partial(draw_moves, moves=self.walk_board.latest_moves)
        return [Panel("score", 246 + story_height, 0, self._draw_score), Panel("moves", 100, 1, moves)]

    def wanted_panels(self) -> list[str]:
        return ["moves", "score"]

    def _draw_score(self, pen: Pen, rect: FRect) -> None:
        inside = widgets.card(pen, rect, "You against the robot")
        draw_race_with_robot(pen, inside, self.walker)
        height = pen.paragraph(self._story(), FRect(inside.x, inside.y + 140, inside.w, 140), 14, theme.MUTED)
        choices = [
            Button("Start again", Command.RESET),
            Button("Watch the robot", Command.WALK),
            Button("Fog", Call(self.toggle_fog), self.walk_board.has_fog, "See only where you have been"),
        ]
        widgets.buttons(pen, (inside.x, inside.y + 174 + height), choices)

    def _story(self) -> str:
        story = "Your moves follow the same rules as the robot's, and each one's reward shows above you."
        if self.walk_board.has_fog:
            story = "You see what the robot sees: each cell that you have stood in, and no flag until you are on it."
        return f"{story} Move with the arrow keys, or click the way you want to go."

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        self.walk_board.draw_ground(pen, view)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        self.walk_board.draw_actors(pen, view)


def draw_race_with_robot(pen: Pen, rect: FRect, walker: Walker) -> None:
    robot = "The robot's first trial" if walker.trials == 1 else f"The robot's first {walker.trials} trials"
    rows = (
        ("You", walker.steps, walker.earned, theme.ACCENT),
        (robot, walker.robots_steps, walker.robots_reward, theme.LINE),
    )
    for number, (name, steps, earned, colour) in enumerate(rows):
        y, score = rect.y + 20 + 62 * number, counted(steps, "step")
        score = score if walker.level.is_plain else f"{reward_text(earned)} in {score}"
        pen.text(name, (rect.x, y), 14, theme.MUTED)
        pen.text(score, (rect.right, y), 18, colour, "midright", "bold")
        pen.box(FRect(rect.x, y + 17, rect.w, 8), theme.WELL, 4)
        pen.box(FRect(rect.x, y + 17, rect.w * steps / max(1, walker.steps, walker.robots_steps), 8), colour, 4)
