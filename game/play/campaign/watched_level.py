"""A scored level in which the player sets things up, and then watches the learners try."""

from functools import partial

from pygame import FRect

from ...lab.campaign.solution import Solution
from ...render.campaign.task_cards import draw_result_over
from ...render.toolkit.actions import BRIEF, Command, Commands, KeyAction
from ...render.toolkit.bars import TopBar
from ...render.toolkit.layout import Placed
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ..common.board import AnyRunBoard
from ..common.scene import Playback, Scene
from .draft import Draft, LevelSliders, Pieces, Wiring
from .judged_run import JudgedRun
from .scorecard import Scorecard

STEP = Button("Step", Command.STEP, tip="The full stop key; the comma goes back")
SKIP = Button("Skip to the end", Command.JUMP, tip="J")


class WatchedLevel(Scene[AnyRunBoard]):
    CAN_SWITCH = False

    def __init__(self, board: AnyRunBoard, card: Scorecard, solution: Solution) -> None:
        """Set the level up with this solution, which may compile."""
        super().__init__(board.session, board)
        self.card, self.playback = card, Playback(self.session, board.popups)
        self.draft = draft = Draft(card.level, solution, self._draft_changed)
        self.sliders = LevelSliders(draft, self.session.has_own_learner)
        self.pieces, self.wiring = Pieces(draft, board), Wiring(draft, board.popups)
        self.attempt = JudgedRun(board, card, draft)
        board.start_level(self.wiring.toggle_cell if "felt_cells" in card.challenge.allow else None)

    def _draft_changed(self, may_compile: bool) -> None:
        self.attempt.abandon()
        self.card.progress.keep_draft(self.card.path, self.draft.solution)
        if may_compile:
            self.board.worker.do("Getting the learner ready", self.attempt.retry)
        else:
            self.attempt.retry()

    def restore_try(self, number: int) -> None:
        if solution := self.card.progress.tries(self.card.path)[number - 1].solution:
            self.draft.change(solution, may_compile=True)

    def watch_or_pause(self) -> None:
        if self.attempt.is_over:
            self.attempt.retry()
        if self.session.clock.paused and not self.run.steps:
            self.card.shows_task = False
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
        }
        return commands | self.playback.commands() | self.card.commands(self.draft.built) | own

    def update(self, seconds: float, budget: float) -> None:
        self.card.result_seconds += seconds
        self.attempt.update(seconds, budget)

    @property
    def is_working(self) -> bool:
        return self.attempt.is_judging or self.board.is_working

    @property
    def lit_keys(self) -> list[KeyAction]:
        return [*self.board.overlays.on, *([BRIEF] if self.card.shows_task else [])]

    @property
    def tool(self) -> Pieces | None:
        return self.pieces if self.card.challenge.pieces and self.session.clock.paused else None

    def end_drag(self) -> None:
        self.pieces.last_point, self.sliders.pending = None, {}

    def close_something(self) -> None:
        if self.card.result:
            self.card.result = None
        else:
            self.board.close_something()

    def top_bar(self) -> TopBar:
        label = "Go on" if self.session.clock.paused else "Pause"
        if self.attempt.is_over or (self.session.clock.paused and not self.run.steps):
            label = "Watch again" if self.run.steps else "Watch"
        return self.card.top_bar(Button(label, Command.PAUSE, True, "Space"), STEP, SKIP)

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        challenge, (graph, *others) = self.card.challenge, self.card.graphs(*self.attempt.curve())
        side, beside = self.board.level_panels(challenge, others[0] if others else None)
        tools = [self.wiring.panel()] if "wiring" in challenge.allow else []
        tools += [self.pieces.panel()] if challenge.pieces else []
        tools += [self.sliders.panel()] if self.sliders.keys else []
        score, below, keeps_side = self.attempt.score(), [self.playback.rewind_bar()], self.session.blamed is not None
        return self.card.lay_out(pen, body, score, side, (graph, beside), tools, below, self.restore_try, keeps_side)

    def draw_over(self, pen: Pen) -> None:
        self.board.draw_over(pen)
        self.pieces.draw(pen, self.views[0], can_place=self.tool is not None)
        if self.card.result and self.session.blamed is not None:  # the side panels explain it, so it covers the board
            draw_result_over(pen, self.board.area, self.card.as_shown, self.card.result, self.card.result_seconds)
