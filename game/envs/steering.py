"""A world whose first team is moved from outside."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from ..errors import InputError
from ..lab.starting import has_effect
from ..levels.loading import open_level
from ..levels.opened import Choices
from ..levels.validation import with_settings
from ..sim.critters.run import WorldRun
from ..sim.critters.steered import Steered
from ..sim.critters.teams import teams_of
from ..sim.critters.things import ACTIONS, CRITTER
from ..sim.engine.state import Array
from ..sim.level import WorldLevel
from .common import check_render_mode, warn_of_idle


class SteeredWorld:
    """Each episode is scattered afresh. If the level is a save, the other animals start with its trained networks."""

    def __init__(
        self, name: str | Path, render_mode: str | None, settings: Mapping[str, Any], steers_all: bool
    ) -> None:
        check_render_mode(render_mode)
        self.first_seed = settings.get("seed")  # for the first reset, unless that is given its own
        opened = open_level(name, Choices({key: value for key, value in settings.items() if key != "seed"}))
        if not isinstance(opened.level, WorldLevel):
            raise InputError(f"{name} is not a world")
        if not opened.level.settings.critter_count:
            raise InputError(f"{name} has no critters")
        self.level, self.steers_all = opened.level, steers_all
        self._trained = opened.saved_run if isinstance(opened.saved_run, WorldRun) else None
        self._one_hot = np.eye(self.level.settings.textures, dtype=np.int8)
        warn_of_idle(settings, self._reads)
        self.reset(self.level.settings.seed, {})

    def _reads(self, key: str) -> bool:
        is_for_learners = key == "learner" or self.level.settings.is_for_learners(key)
        return has_effect(self.level, key) and not (self.steers_all and is_for_learners)

    def take_seed(self, seed: int | None) -> int | None:
        seed, self.first_seed = self.first_seed if seed is None else seed, None
        return seed

    def reset(self, seed: int, options: Mapping[str, Any]) -> None:
        """`options` are settings for this episode alone."""
        level = with_settings(self.level, {**options, "seed": seed})
        if _spaces_of(level) != _spaces_of(self.level) or (
            self.steers_all and level.settings.critter_count != self.level.settings.critter_count
        ):
            raise InputError("reset() cannot change the agents or their senses: make a new environment for that")
        self.run = WorldRun(self._with_steered_team(level), Steered.create)
        self.bodies = self.run.world.bodies
        if self._trained:
            # The steered team is an extra one in front, or stands for all of the groups: so count from the end.
            for back in range(1, len(self.run.teams)):
                team, donor = len(self.run.teams) - back, len(self._trained.teams) - back
                if self.run.teams[team].count:
                    self.run.adopt_team(team, self._trained, [donor])

    def _with_steered_team(self, level: WorldLevel) -> WorldLevel:
        settings = level.settings
        if self.steers_all:
            as_one = {"groups": None, "critters": settings.critter_count}
            if settings.life and settings.groups:
                as_one["life.max_critters"] = sum(team.slots for team in teams_of(settings) if team.kind == CRITTER)
            return with_settings(level, as_one)
        others = [group.model_dump(exclude_unset=True) | {"critters": group.critters} for group in settings.groups]
        others = others or [{"critters": settings.critters}]
        if not (first := next((group for group in others if group["critters"]), None)):
            raise InputError("that leaves no critter to steer")
        first["critters"] -= 1  # the agent takes one critter's place
        agent = {"name": "agent", "critters": 1, "max_critters": 1, "colour": "gold"}  # it has no children
        return with_settings(level, {"critters": None, "groups": [agent, *others]})

    def observe(self) -> Array:
        """(steered slots, inputs): the exercise's inputs, as the next step will find them."""
        felt = self.run.sense()[: self.run.teams[0].slots]
        return self._one_hot[felt].reshape(len(felt), -1)

    def step(self, actions: dict[int, Any]) -> None:
        steered = self.run.state.brains[0]
        assert isinstance(steered, Steered)
        for critter, action in actions.items():
            if not 0 <= int(action) < ACTIONS:
                raise ValueError(f"an action is 0 to move, 1 to 5 to turn, or 6 to rest, not {action!r}")
            steered.actions[critter] = action
        self.run.advance(1)

    def spaces(self) -> tuple[Any, Any]:
        """One critter's observations and actions."""
        touch_cells, textures = _spaces_of(self.level)
        return gymnasium.spaces.MultiBinary(touch_cells * textures), gymnasium.spaces.Discrete(ACTIONS)


def _spaces_of(level: WorldLevel) -> tuple[int, int]:
    return level.settings.touch_cells, level.settings.textures
