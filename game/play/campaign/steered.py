"""The player is a critter, and knows only what it touches. Its world is shown once the try is over."""

import random
from functools import partial

from pygame import FRect

from ...lab.campaign.manual_play import CritterLife
from ...render.campaign.scores import Score
from ...render.campaign.touch import Memory, draw_memories, draw_touch
from ...render.critters import board as world_board
from ...render.toolkit.actions import Command, Commands
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Panel
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen
from ...sim.critters.things import EMPTY, MOVE
from ...sim.level import WorldLevel
from .by_hand import LevelByHand

TURN_RIGHT, TURN_ROUND, TURN_LEFT = 1, 3, 5


class SteeredLevel(LevelByHand):
    def begin(self, seed: int) -> CritterLife:
        level = self.stage.level
        assert isinstance(level, WorldLevel)
        self.life = CritterLife(level, seed)
        # Which symbol stands for which texture is new in each try, so that only the rewards can tell.
        self.symbols = [EMPTY, *random.Random(seed).sample(range(1, 6), level.settings.textures - 1)]
        self.memories: dict[int, Memory] = {}  # for each texture that has been moved into
        self.last_reward: float | None = None
        self._felt = self._sense()
        return self.life

    def _sense(self) -> dict[int, int]:
        return dict(zip(self.life.run.level.settings.felt, self.life.run.sense()[0].tolist(), strict=True))

    def act(self, action: int) -> None:
        ahead = self._felt.get(0)
        if not self.life.step(action):
            return
        self.last_reward = float(self.life.body["reward"])
        if action == MOVE and ahead is not None:
            times, total = self.memories.get(ahead, Memory(0, 0))
            self.memories[ahead] = Memory(times + 1, total + self.last_reward)
        self._felt = self._sense()

    def commands(self) -> Commands:
        keys = {Command.UP: MOVE, Command.RIGHT: TURN_RIGHT, Command.DOWN: TURN_ROUND, Command.LEFT: TURN_LEFT}
        return super().commands() | {key: partial(self.act, action) for key, action in keys.items()}

    @property
    def moment(self) -> object:
        return self.life, len(self.life.moves)

    def score(self) -> Score:
        steps, length = len(self.life.moves), self.challenge.length
        return Score(self.life.measured(), f"Step {steps:,} of {length:,}", steps / length, self.best_stars)

    def main_panels(self) -> list[Panel]:
        draw = partial(draw_memories, symbols=self.symbols, memories=self.memories, reveals=self.life.is_over)
        return [Panel("memories", 90 + 36 * len(self.symbols), 0.4, draw)]

    def draw_boards(self, cache: PanelCache, pen: Pen, room: FRect) -> None:
        if self.life.is_over:
            super().draw_boards(cache, pen, room)
            return
        self.views = []
        symbols = {cell: self.symbols[texture] for cell, texture in self._felt.items()}
        draw = partial(draw_touch, symbols=symbols, reward=self.last_reward, act=self.act)
        cache.panel("board 0", room, draw, self.moment)

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        with pen.clipped(pen.units(view.port)):
            world_board.draw_ground(pen.surface, view, self.life.run.world, self.life.run.teams)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        run = self.life.run
        world_board.draw_life(pen.surface, view, run.world, run.teams, 1, 1)
        world_board.draw_chosen(pen.surface, view, run.world, 0, 1, run.level.settings.felt, pen.scale)
