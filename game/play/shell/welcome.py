"""The very first screen: the robot learning, one sentence about it, and two ways on."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from ...levels.opened import Opened
from ...render import welcome
from ...render.maze import actors
from ...render.maze.overlays import draw_knowledge
from ...render.toolkit.actions import Call, Command, Commands, Overlay
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen
from ...sim.maze.run import MazeRun
from ..common.popups import Popups
from ..common.scene import Scene
from ..common.session import LaunchOptions
from ..maze.maze_session import MazeSession

WALKING_SPEED, TOP_SPEED = 5, 90  # steps a second
QUICKENING = 1 / 6  # the speed that each step adds
TRIALS_AFTER_PROOF = 15  # still taken quickly, so that the graph is seen to stay down


class WelcomeScene(Scene[MazeRun]):
    LEGEND_HEIGHT = 26

    def __init__(
        self, opened: Opened, popups: Popups, explore: Callable[[], None], open_campaign: Callable[[], None]
    ) -> None:
        """It has a run of its own, so that the level behind it is still untouched afterwards."""
        session = MazeSession(opened, LaunchOptions())
        super().__init__(session, popups, Camera(session.run.maze.columns, session.run.maze.rows))
        self.explore, self.open_campaign = explore, open_campaign
        self.overlays = [Overlay.VALUES, Overlay.TRAIL]

    def commands(self) -> Commands:
        return {Command.LEVELS: self.open_campaign, Command.PAUSE: self.pause}

    def pause(self) -> None:
        self.session.clock.paused = not self.session.clock.paused

    def close_something(self) -> None:
        self.explore()

    @property
    def moment(self) -> object:
        return self.run.steps

    def update(self, seconds: float, budget: float) -> None:
        """Slow enough to follow at first, then ever quicker, and slow again once there is no more to learn."""
        run = self.run
        has_learned = run.proved and run.trials >= run.proof.trial + TRIALS_AFTER_PROOF
        quickened = min(TOP_SPEED, WALKING_SPEED + QUICKENING * run.steps)
        self.session.clock.speed = WALKING_SPEED if has_learned else quickened
        self.session.update(seconds, budget)

    def top_bar(self) -> None:
        return None

    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        graph = partial(welcome.draw_progress, run=self.run)
        choices = partial(welcome.draw_choices, explore=Call(self.explore))
        return [
            Panel("greeting", welcome.greeting_height(pen, column.w), 0, welcome.draw_greeting, follows_run=False),
            Panel("progress", 150, 1, graph),
            Panel("choices", welcome.CHOICES_HEIGHT, 0, choices, follows_run=False),
        ]

    def wanted_panels(self) -> Sequence[str]:
        return ["progress", "greeting", "choices"]

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        draw_knowledge(pen, view, self.run, self.overlays, legend)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        actors.draw_run(pen, view, self.run, self.overlays, self.session.clock.phase)
