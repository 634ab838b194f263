"""From a level to a new world for each episode, whose first team is moved from outside."""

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
from ..sim.level import WorldLevel
from .common import warn_of_idle


class Episodes:
    """Each is scattered afresh. If the level is a save, the other animals start with its trained networks."""

    def __init__(self, name: str | Path, settings: Mapping[str, Any], steers_all: bool) -> None:
        self.first_seed = settings.get("seed")  # for the first reset, unless that is given its own
        opened = open_level(name, Choices({key: value for key, value in settings.items() if key != "seed"}))
        if not isinstance(opened.level, WorldLevel):
            raise InputError(f"{name} is not a world")
        if not opened.level.settings.critter_count:
            raise InputError(f"{name} has no critters")
        self.level, self.steers_all = opened.level, steers_all
        self._trained = opened.saved_run if isinstance(opened.saved_run, WorldRun) else None
        warn_of_idle(settings, self._reads)
        self._usual = self._with_steered_team(self.level)
        self.sample = self._start(self._usual)  # the world before the first reset

    def _reads(self, key: str) -> bool:
        is_for_learners = key == "learner" or self.level.settings.is_for_learners(key)
        return has_effect(self.level, key) and not (self.steers_all and is_for_learners)

    def take_seed(self, seed: int | None) -> int | None:
        seed, self.first_seed = self.first_seed if seed is None else seed, None
        return seed

    def new(self, generator: np.random.Generator, options: Mapping[str, Any]) -> WorldRun:
        """`options` are settings for this episode alone."""
        seed = int(generator.integers(2**63))
        level = self._with_options(options) if options else self._usual
        return self._start(WorldLevel(level.settings.model_copy(update={"seed": seed})))

    def _with_options(self, options: Mapping[str, Any]) -> WorldLevel:
        level = with_settings(self.level, options)
        if _spaces_of(level) != _spaces_of(self.level) or (
            self.steers_all and level.settings.critter_count != self.level.settings.critter_count
        ):
            raise InputError("reset() cannot change the agents or their senses: make a new environment for that")
        return self._with_steered_team(level)

    def _start(self, level: WorldLevel) -> WorldRun:
        run = WorldRun(level, Steered.create)
        if self._trained:
            # The steered team is an extra one in front, or stands for all of the groups: so count from the end.
            for back in range(1, len(run.teams)):
                team, donor = len(run.teams) - back, len(self._trained.teams) - back
                if run.teams[team].count:
                    run.adopt_team(team, self._trained, [donor])
        return run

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

    def spaces(self) -> tuple[Any, Any]:
        """One critter's observations and actions."""
        touch_cells, textures = _spaces_of(self.level)
        return gymnasium.spaces.MultiBinary(touch_cells * textures), gymnasium.spaces.Discrete(ACTIONS)


def _spaces_of(level: WorldLevel) -> tuple[int, int]:
    return level.settings.touch_cells, level.settings.textures
