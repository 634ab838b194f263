"""A scored level in which the player sets things up, and then watches the learners try."""

import math
from functools import partial

import pygame
from pygame import FRect

from ...lab.campaign.solution import Solution
from ...render.campaign import level_screen
from ...render.critters.world_overlays import FOLLOW
from ...render.toolkit.actions import NUMBERS, Action, Call, Command, Commands, NoAction
from ...render.toolkit.layout import Draw, Drawing, Panel, Placed
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..common.board import AnyRunBoard
from ..common.scene import Playback, Scene
from ..critters.world_board import WorldBoard
from .draft import Draft, LevelSliders, Pieces, Wiring
from .exercise import Exercise, Stage
from .judged_run import JudgedRun
from .own_critter import own_critter_name
from .scorecard import Scorecard

CLOSE_UP, MAZE_CLOSE_UP = 72, 36  # a cell's width, in layout units, while the camera follows
FOLLOWED_UP_TO = 25  # steps a second. A quicker run is shown whole


class WatchedLevel(Scene[AnyRunBoard]):
    IS_SCORED = True

    def __init__(self, board: AnyRunBoard, card: Scorecard, solution: Solution) -> None:
        """Set the level up with this solution, which may compile."""
        super().__init__(board.session, board)
        self.card, self.playback = card, Playback(self.session, board.popups)
        self.draft = draft = Draft(card.level, solution, self._draft_changed)
        self.sliders, self.pieces = LevelSliders(draft, self.session.has_own_learner), Pieces(draft, board)
        self.wiring = Wiring(draft, board) if isinstance(board, WorldBoard) else None
        if isinstance(board, WorldBoard):
            board.card.own_name, board.camera.may_leave_grid = own_critter_name(), True
        board.is_in_level, board.shows_numbers, card.restore_try = True, False, self.restore_try
        self.exercise = Exercise(card, draft)
        self.attempt = JudgedRun(board, card, draft, self.exercise)
        self._has_camera_settled = False

    def _draft_changed(self, may_compile: bool) -> None:
        self.attempt.abandon()
        self.card.progress.keep_draft(self.card.path, self.draft.solution)
        if may_compile:
            self.board.worker.do("Getting the learner ready", self.attempt.retry)
        else:
            self.attempt.retry()

    def restore_try(self, number: int) -> None:
        if solution := self.card.tries[number - 1].solution:
            self.draft.change(solution, may_compile=True)

    def watch_or_pause(self) -> None:
        if self.attempt.is_over:
            self.attempt.retry()
        self.card.message = None
        self.session.toggle_pause()

    def commands(self) -> Commands:
        left_out = [Command.PRINT_WEIGHTS, *(overlay for overlay in self.board.OVERLAYS if not overlay.in_campaign)]
        commands = {action: function for action, function in self.board.commands().items() if action not in left_out}
        own: Commands = {
            Command.PAUSE: self.watch_or_pause,
            Command.RESET: self.attempt.retry,
            Command.JUMP: self.attempt.skip,
            Command.FASTER: partial(self.attempt.change_pace, 2),
            Command.SLOWER: partial(self.attempt.change_pace, 0.5),
            NUMBERS: partial(setattr, self.board, "shows_numbers", not self.board.shows_numbers),
            FOLLOW: partial(setattr, self.board.camera, "is_steered", not self.board.camera.is_steered),
        }
        if self.wiring and "wiring" in self.card.challenge.allow:
            own[Command.RAISE_WEIGHT] = partial(self.wiring.add_weight, 1)
            own[Command.LOWER_WEIGHT] = partial(self.wiring.add_weight, -1)
        return commands | self.playback.commands() | self.card.commands(self.draft.built) | own

    def update(self, seconds: float, budget: float) -> None:
        self.card.message_seconds += seconds
        self.attempt.update(seconds, budget)
        if self.views and not self.board.camera.is_steered:
            self._move_camera(seconds)

    def _move_camera(self, seconds: float) -> None:
        """Follow the character closely. Show the whole board for placing pieces, and while the run is quick."""
        view, clock, camera = self.views[0], self.session.clock, self.board.camera
        if point := self.board.character_at(view):
            is_quick = clock.speed > FOLLOWED_UP_TO and (self.attempt.is_over or not clock.paused)
            is_whole = is_quick or (self.card.challenge.pieces and not self.run.steps)
            close_up = (CLOSE_UP if self.board.GOES_UNDER_CARDS else MAZE_CLOSE_UP) * self._scale
            width = view.cell_width / camera.zoom / 1.5 if is_whole else close_up
            target = (camera.width / 2, camera.height / 2) if is_whole else view.to_grid(point)
            if camera.may_leave_grid and not is_whole:  # where the critter has crossed an edge, so does the camera
                rows, columns = self.run.level.shape
                x, y = camera.centre
                camera.centre = x + columns * round((target[0] - x) / columns), y + rows * round((target[1] - y) / rows)
            camera.glide(view, target, width, seconds if self._has_camera_settled else math.inf)
            self._has_camera_settled = True

    @property
    def is_working(self) -> bool:
        return self.attempt.is_judging or self.attempt.is_scouting or self.board.is_working

    @property
    def default_action(self) -> Action | None:
        return self.card.default_action(self._main_button())

    @property
    def sound(self) -> tuple[str, object]:
        return self.card.sound("" if self.session.jumping_to else self.board.sound, self.run.steps)

    @property
    def tool(self) -> Pieces | None:
        return (
            self.pieces
            if self.card.challenge.pieces and self.session.clock.paused and not self.exercise.is_locked
            else None
        )

    def end_drag(self) -> None:
        self.pieces.last_point, self.sliders.pending = None, {}
        if self.wiring:
            self.wiring.pending = None

    def close_something(self) -> None:
        if self.card.message:
            self.card.message = None
        elif self.wiring and self.wiring.picked:
            self.wiring.picked = self.wiring.selected = None
        else:
            self.board.close_something()

    def _main_button(self) -> Button:
        if self.exercise.stage is Stage.PREDICT:
            return Button("Make a prediction", Call(self.exercise.ask), True)
        if self.attempt.is_over:
            return Button("Try again", Command.RESET, True, "R")
        label = "Pause" if not self.session.clock.paused else "Go on" if self.run.steps else "Start"
        if label == "Start" and self.exercise.stage is Stage.CHECK:
            label = "Test your prediction"
        return Button(label, Command.PAUSE, True, "Space")

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        challenge, attempt, numbers, self._scale = self.card.challenge, self.attempt, [], pen.scale
        tools = self.wiring.panels() if self.wiring else []
        tools += [self.pieces.panel()] if challenge.pieces else []
        tools += [self.sliders.panel()] if self.sliders.keys else []
        if self.exercise.is_locked:
            tools = [tool._replace(draw=Draw(_draw_locked, tool.draw), look=[tool.look]) for tool in tools]
        if self.board.shows_numbers:
            graph, *others = self.card.graphs(*attempt.curve())
            side, beside = self.board.level_panels(challenge, others[0] if others else None)
            numbers = [*side, graph, beside]
        buttons = [Button("Numbers", NUMBERS, tip="Values, equations and graphs: N")]
        if self.draft.solution != Solution():
            buttons.append(Button("Undo all", Call(self.draft.change, Solution(), True), tip="Your tries are kept"))
        score = attempt.score()
        timeline = Panel("timeline", 0, 0, Draw(level_screen.draw_timeline, attempt.timeline(score.status)))
        return self.card.lay_out(pen, body, score, tools, [*buttons, self._main_button()], timeline, numbers)

    def draw_over(self, pen: Pen) -> None:
        self.board.draw_over(pen)
        view, moment = self.views[0], self.attempt.moment
        self.pieces.draw(pen, view, can_place=self.tool is not None)
        if moment and not self.card.message and (point := self.board.character_at(view)):
            reach = 1.35 if self.wiring else 0.6  # in cells. A critter's bubble keeps clear of what it feels
            speaker, clearance = (point[0] / pen.scale, point[1] / pen.scale), view.cell_width * reach / pen.scale
            level_screen.draw_remark(pen, self.board.area, speaker, clearance, moment.remark, moment.detail)


def _draw_locked(pen: Pen, rect: FRect, draw: Drawing) -> None:
    """Draw a tool dimmed, and out of the mouse's reach."""
    pen.mouse = None
    draw(pen, rect)
    pen.surface.fill((150, 150, 150), pen.pixels(rect), pygame.BLEND_RGB_MULT)
    pen.hits = []
    pen.hot(rect, NoAction.TIP, "First watch what goes wrong, and make a prediction. Then you can change this.")
