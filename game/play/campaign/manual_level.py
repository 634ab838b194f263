"""A scored level in which the player takes the learner's place: walking a maze, or steering a critter."""

import random
import secrets
from functools import partial

from pygame import FRect

from ...lab.campaign.manual_play import CritterLife, Walk
from ...lab.runs import Finish
from ...render.campaign.level_screen import Message, draw_remark
from ...render.campaign.scores import Score
from ...render.campaign.touch import draw_memories, draw_touch
from ...render.critters.world_overlays import SENSES, draw_animals, draw_meadow
from ...render.maze.maze_panels import draw_walk_score
from ...render.toolkit.actions import BRIEF, Action, Command, Commands
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import Draw, Panel, Placed
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, reward_text
from ...sim.critters.things import ATE, BUMPED, EMPTY, MOVE, POISONED, RESTED
from ...sim.level import WorldLevel
from ..common.board import Board
from ..common.scene import Scene
from ..critters.world_board import sound_of
from ..maze.walk import WalkBoard
from .own_critter import own_critter_name
from .scorecard import Scorecard

SECONDS_BEFORE_RESULT = 0.7  # to see the last move, and what was hidden
KEY_ACTIONS = {Command.UP: MOVE, Command.RIGHT: 1, Command.DOWN: 3, Command.LEFT: 5}  # a turn is in sixths of a circle
RETRY = Button("Try again", Command.RESET, True, "R")
REMARKS = {ATE: "Yum! That was food.", BUMPED: "Ouch! I cannot go there.", POISONED: "Ugh! That was bad for me."}


class WalkedBoard(WalkBoard):
    def begin(self, seed: int) -> Walk:
        walk = Walk(self.level, seed)
        self.start(walk.walker, walk.step)
        return walk

    def progress(self) -> tuple[str, float]:
        trials, done = self.walker.trials, len(self.walker.lengths)
        return f"Trial {done + (not self.walker.is_between_trials)} of {trials}", done / trials

    def panel(self) -> Panel:
        walker, text = self.walker, "Move with the arrow keys, or click the way that you want to go."
        if self.has_fog:
            text += " You see what the robot sees: only the cells that you have stood in."
        if walker.lengths and walker.trials > 1:
            lengths = ", ".join(f"{length:,}" for length in walker.lengths)
            text = f"Steps in each trial: {lengths}. {'' if walker.is_over else 'Now again, from the start.'}"
        return Panel("walk", 280, 0, Draw(draw_walk_score, walker, text, []), follows_run=True)


class SteeredBoard(Board):
    """Shows only what the player's critter touches. Its world is revealed once the try is over."""

    def __init__(self, level: WorldLevel, camera: Camera) -> None:
        super().__init__(camera)
        self.level, self.name = level, own_critter_name()

    def begin(self, seed: int) -> CritterLife:
        self.life = CritterLife(self.level, seed)
        # Which symbol stands for which texture is new in each try, so that only the rewards can tell.
        self.symbols = [EMPTY, *random.Random(seed).sample(range(1, 6), self.level.settings.textures - 1)]
        self.memories: dict[int, list[float]] = {}  # the rewards of moving into each texture
        self.last_reward: float | None = None
        return self.life

    def _sense(self) -> dict[int, int]:
        return dict(zip(self.level.settings.felt, self.life.run.sense()[0].tolist(), strict=True))

    def act(self, action: int) -> None:
        ahead = self._sense().get(0)
        if self.life.step(action):
            self.last_reward = float(self.life.body["reward"])
            if action == MOVE and ahead is not None:
                self.memories.setdefault(ahead, []).append(self.last_reward)

    def commands(self) -> Commands:
        return super().commands() | {key: partial(self.act, action) for key, action in KEY_ACTIONS.items()}

    @property
    def moment(self) -> object:
        return self.life, len(self.life.moves)

    @property
    def sound(self) -> str:
        return sound_of(self.life.body, len(self.life.moves)) if self.life.moves else ""

    def draw_over(self, pen: Pen) -> None:
        """Let the critter remark on the first time that each thing happens to it."""
        super().draw_over(pen)
        *earlier, last = self.life.outcomes or [RESTED]
        if last in REMARKS and last not in earlier and not self.life.is_over:
            detail = f"That step gave me {reward_text(self.last_reward or 0)}."
            draw_remark(pen, self.area, self.area.center, min(285, self.area.h / 2 - 90), REMARKS[last], detail)

    def progress(self) -> tuple[str, float]:
        steps, length = len(self.life.moves), self.life.challenge.length
        return f"Step {steps:,} of {length:,}", steps / length

    def panel(self) -> Panel:
        draw = Draw(draw_memories, self.symbols, self.memories, reveals=self.life.is_over)
        return Panel("memories", 90 + 36 * len(self.symbols), 0, draw, follows_run=True)

    def draw(self, cache: PanelCache, room: FRect, sides: int = 1, heading: float = 0) -> None:
        if self.life.is_over:
            super().draw(cache, room)
        else:
            self.views, symbols = [], {cell: self.symbols[texture] for cell, texture in self._sense().items()}
            cache.panel(
                "board 0",
                room,
                Draw(draw_touch, symbols, self.last_reward, self.progress()[0], self.act),
                self.moment,
                None,
            )

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        draw_meadow(pen, view, self.life.run)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        draw_animals(pen, view, self.life.run, [SENSES], chosen=0, name=self.name)


ManualBoard = WalkedBoard | SteeredBoard


class ManualLevel(Scene[ManualBoard]):
    """Each try has a new seed."""

    IS_SCORED = True

    def __init__(self, board: ManualBoard, card: Scorecard) -> None:
        """Start the first try, which may compile."""
        super().__init__(card.session, board)
        self.card, self.session.finish, self.session.clock.paused = card, Finish(steps=0), True
        board.is_in_level = True
        self._begin()

    def _begin(self) -> None:
        self.attempt = self.board.begin(secrets.randbelow(10**6))
        self._is_recorded, self._moves = False, 0
        self._coming: Message | None = None  # the result, which is recorded at once but shown after a moment

    def retry(self) -> None:
        self._record_if_over()
        self.card.message = None
        self._begin()

    def _record_if_over(self) -> None:
        if self.attempt.is_over and not self._is_recorded:
            self._coming, self._is_recorded = self.card.record(self.attempt.solution(), self.attempt.verdict()), True

    def update(self, seconds: float, budget: float) -> None:
        self.card.message_seconds += seconds
        if len(self.attempt.moves) > self._moves:  # a move closes the brief
            self._moves = len(self.attempt.moves)
            self.card.show(None)
        self._record_if_over()
        if self._coming and self.card.message_seconds > SECONDS_BEFORE_RESULT:
            self.card.show(self._coming)
            self._coming = None
        self.board.update(seconds, budget)

    @property
    def is_working(self) -> bool:
        return self.board.is_working or self._coming is not None or (self.attempt.is_over and not self._is_recorded)

    def commands(self) -> Commands:
        return self.board.commands() | self.card.commands(self.card.level) | {Command.RESET: self.retry}

    @property
    def default_action(self) -> Action | None:
        return self.card.default_action(RETRY) if self.card.message or self.attempt.is_over else None

    @property
    def sound(self) -> tuple[str, object]:
        return self.card.sound(self.board.sound, (self.attempt.seed, len(self.attempt.moves)))

    def close_something(self) -> None:
        self.card.message = None

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        has_won = self.attempt.verdict().won if self.attempt.is_over else None
        score = Score(self.attempt.measured(), *self.board.progress(), has_won=has_won)
        main = RETRY if self.attempt.is_over else Button("Start again", Command.RESET, tip="R")
        return self.card.lay_out(pen, body, score, [self.board.panel()], [Button("The story", BRIEF, tip="B"), main])
