"""A first visit: the welcome screen, and the tips that come after it."""

import os
from collections.abc import Callable

from pygame import FRect

from ...levels.opened import Opened
from ...render import welcome
from ...render.maze.actors import draw_run
from ...render.maze.overlays import TRAIL, VALUES, draw_knowledge
from ...render.toolkit.actions import Call, Command, Commands
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import Draw, Panel, Placed, main_and_column, stack
from ...render.toolkit.pen import Pen
from ..campaign.progress import Profile
from ..common.board import AnyRunBoard, Board, Tip
from ..common.scene import Scene
from ..common.session import LaunchOptions
from ..maze.maze_session import MazeSession

WALKING_SPEED, TOP_SPEED = 5, 90  # steps a second
SPEED_GAIN = 1 / 6  # the speed that each step adds
TRIALS_AFTER_PROOF = 15  # still taken quickly, so that the graph is seen to stay down


class WelcomeBoard(Board):
    """Plays a run of its own, so that the level behind the welcome is still untouched afterwards."""

    LEGEND_HEIGHT = 26

    def __init__(self, opened: Opened) -> None:
        self.session = MazeSession(opened, LaunchOptions())
        super().__init__(Camera(self.session.run.maze.columns, self.session.run.maze.rows))

    @property
    def moment(self) -> object:
        return self.session.steps

    @property
    def is_working(self) -> bool:
        return self.session.is_running

    def update(self, seconds: float, budget: float) -> None:
        """Play slowly at first, then ever quicker, and slowly again once there is no more to learn."""
        run = self.session.run
        has_learned = run.proved and run.trials >= run.proof.trial + TRIALS_AFTER_PROOF
        quickened = min(TOP_SPEED, WALKING_SPEED + SPEED_GAIN * run.steps)
        self.session.clock.speed = WALKING_SPEED if has_learned else quickened
        self.session.update(seconds, budget)

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        draw_knowledge(pen, view, self.session.run, [VALUES], legend)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        draw_run(pen, view, self.session.run, [VALUES, TRAIL], self.session.clock.phase)


class WelcomeScene(Scene[WelcomeBoard]):
    """The very first screen: the robot learning, one sentence about it, and two ways on."""

    def __init__(self, opened: Opened, explore: Callable[[], None], open_campaign: Callable[[], None]) -> None:
        board = WelcomeBoard(opened)
        super().__init__(board.session, board)
        self.explore, self.open_campaign = explore, open_campaign

    def commands(self) -> Commands:
        return {Command.LEVELS: self.open_campaign, Command.PAUSE: self.session.toggle_pause}

    def close_something(self) -> None:
        self.explore()

    @property
    def default_action(self) -> Command:
        return Command.LEVELS

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        main, column = main_and_column(body)
        panels = [
            Panel("greeting", welcome.greeting_height(pen, column.w), 0, welcome.draw_greeting),
            Panel("progress", 150, 1, Draw(welcome.draw_progress, self.board.session.run), follows_run=True),
            Panel("choices", welcome.CHOICES_HEIGHT, 0, Draw(welcome.draw_choices, Call(self.explore))),
        ]
        return stack(column, panels, ["progress", "greeting", "choices"]), main


class Tips:
    """Shows each tip until it has been followed or closed, and then never again."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._has_played = os.path.exists(profile.path) or bool(profile.warning)  # a damaged file has been moved
        self._board: AnyRunBoard | None = None
        self._quiet_seconds = 0.0

    def claim_welcome(self) -> bool:
        """Return True once, and only for a player who has never had a progress file."""
        if self._has_played or "welcome" in self.profile.hints_seen:
            return False
        self.mark_seen("welcome")
        return True

    def update(self, board: AnyRunBoard | None, seconds: float) -> None:
        """Count the time spent on a sandbox's board. `board` is None while another scene is shown."""
        self._quiet_seconds = self._quiet_seconds + seconds if board is self._board else seconds
        self._board = board
        for name in board.needless_tips if board else ():
            self.mark_seen(name)
        if self.profile.won or self.profile.tries:  # the player has found the campaign
            self.mark_seen("levels")

    def due(self, board: AnyRunBoard | None) -> Tip | None:
        if not board or board is not self._board:
            return None
        if board.session.design.settings.challenge or board.is_editing or board.session.rival:
            return None
        tip = next((tip for tip in board.tips if tip.name not in self.profile.hints_seen), None)
        return tip if tip and self._quiet_seconds > tip.delay else None

    def mark_seen(self, name: str) -> None:
        if name not in self.profile.hints_seen:
            self._quiet_seconds = 0
            self.profile.hints_seen.add(name)
            self.profile.save()
