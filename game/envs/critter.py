"""One critter's life as a Gymnasium environment, and the controlled worlds that every critter environment runs on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from ..errors import InputError
from ..lab.runs import WORLD_STEPS
from ..lab.starting import has_effect
from ..levels.loading import open_level
from ..levels.opened import Choices
from ..levels.validation import with_settings
from ..sim.critters.controlled import ENERGY, Controlled, ControlledWorld, Controls, report, step_worlds
from ..sim.critters.run import WorldRun
from ..sim.critters.teams import teams_of
from ..sim.critters.things import ACTIONS, CRITTER
from ..sim.engine.batch import Batch
from ..sim.level import WorldLevel
from .common import METADATA, checked_action, checked_render_mode, picture, step_limit_for, warn_of_idle


class CritterEnv(gymnasium.Env[Any, int]):
    """The agent is one critter. The world's other critters learn as they do in the game."""

    metadata = METADATA

    def __init__(
        self, level: str | Path = "safe", render_mode: str | None = None, max_steps: int | None = None, **settings: Any
    ) -> None:
        self.render_mode, self.max_steps = checked_render_mode(render_mode), step_limit_for(max_steps, WORLD_STEPS)
        self._maker = WorldMaker(level, settings, controls_all=False)
        self._worlds, self._first_seed = Worlds([self._maker.sample]), settings.get("seed")
        self.observation_space, self.action_space = self._maker.new_spaces()

    @property
    def run(self) -> WorldRun:
        return self._worlds.runs[0]

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        """Start an episode in a new world. `options` are settings for this episode alone."""
        super().reset(seed=self._first_seed if seed is None else seed)
        self._worlds, self._first_seed = Worlds([self._maker.new_run(self.np_random, options)]), None
        return self._worlds.controls.inputs.flatten(), {"energy": self._worlds.controls.reports.item(ENERGY)}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take a step. An episode is truncated at `max_steps`, or if another critter's network diverges."""
        controls = self._worlds.controls
        controls.actions[0, 0] = checked_action(action, ACTIONS)
        self._worlds.step()
        reward, energy, alive = controls.reports.ravel().tolist()
        is_over = self.run.steps >= self.max_steps or controls.diverged.item()
        return controls.inputs.flatten(), reward, not alive, alive > 0 and is_over, {"energy": energy}

    def render(self) -> Any:
        return picture(self.run) if self.render_mode else None


class WorldMaker:
    """Makes a new world for each episode. Its first team, which is one critter or all of them, is controlled."""

    def __init__(self, name: str | Path, settings: Mapping[str, Any], controls_all: bool) -> None:
        opened = open_level(name, Choices({key: value for key, value in settings.items() if key != "seed"}))
        if not isinstance(opened.level, WorldLevel):
            raise InputError(f"{name} is not a world")
        if not opened.level.settings.critter_count:
            raise InputError(f"{name} has no critters")
        self.level, self.controls_all = opened.level, controls_all
        self._trained = opened.saved_run if isinstance(opened.saved_run, WorldRun) else None
        warn_of_idle(settings, self._reads)
        self.sample = self._start(self._with_controlled_team(self.level))  # the world before the first reset

    def _reads(self, key: str) -> bool:
        is_for_learners = key == "learner" or self.level.settings.is_for_learners(key)
        return has_effect(self.level, key) and not (self.controls_all and is_for_learners)

    def new_spaces(self) -> tuple[Any, Any]:
        """Return one critter's observation space and action space."""
        inputs = self.level.settings.touch_cells * self.level.settings.textures
        return gymnasium.spaces.Box(0, 1, (inputs,), np.int8), gymnasium.spaces.Discrete(ACTIONS)

    def new_run(self, rng: np.random.Generator, options: Mapping[str, Any] | None) -> WorldRun:
        """Return a newly scattered world. `options` are settings for this one alone."""
        seed, level = int(rng.integers(2**63)), self.sample.level
        if options:
            level = with_settings(self.level, options)
            fixed = ["touch_cells", "textures", *["critter_count"] * self.controls_all]
            if any(getattr(level.settings, key) != getattr(self.level.settings, key) for key in fixed):
                raise InputError("reset() cannot change the agents or their senses: make a new environment for that")
            level = self._with_controlled_team(level)
        return self._start(WorldLevel(level.settings.model_copy(update={"seed": seed})))

    def _start(self, level: WorldLevel) -> WorldRun:
        """Start a run. If the level is a save, the other animals get its trained networks."""
        run = WorldRun(level, Controlled.create)
        for team in reversed(range(1, len(run.teams))):
            if self._trained and run.teams[team].count:
                # The controlled team is an extra one in front, or replaces all the groups: so the lists end alike.
                run.adopt_team(team, self._trained, [team + len(self._trained.teams) - len(run.teams)])
        return run

    def _with_controlled_team(self, level: WorldLevel) -> WorldLevel:
        settings = level.settings
        if self.controls_all:
            as_one = {"groups": None, "critters": settings.critter_count}
            if settings.life and settings.groups:
                as_one["life.max_critters"] = sum(team.slots for team in teams_of(settings) if team.kind == CRITTER)
            return with_settings(level, as_one)
        others = [group.model_dump(exclude_unset=True) | {"critters": group.critters} for group in settings.groups]
        others = others or [{"critters": settings.critters}]
        if not (first := next((group for group in others if group["critters"]), None)):
            raise InputError("that leaves no critter to control")
        first["critters"] -= 1  # the agent takes one critter's place
        agent = {"name": "agent", "critters": 1, "max_critters": 1, "colour": "gold"}  # it has no children
        return with_settings(level, {"critters": None, "groups": [agent, *others]})


class Worlds:
    """Controlled worlds, which one compiled call steps. Fill in `controls.actions`, call `step`, and read the rest."""

    def __init__(self, runs: list[WorldRun]) -> None:
        count, slots, settings = len(runs), runs[0].teams[0].slots, runs[0].level.settings
        self.runs, self._batch = runs, Batch(map(_parts_of, runs))
        self.controls = Controls(
            skip=np.zeros(count, np.bool_),
            actions=np.zeros((count, slots), np.uint8),
            inputs=np.zeros((count, slots, settings.touch_cells * settings.textures), np.int8),
            reports=np.zeros((count, 3, slots)),
            diverged=np.zeros(count, np.bool_),
        )
        for number in range(count):
            report(self._batch, self.controls, number)

    def step(self) -> None:
        step_worlds(self._batch, self.controls)

    def put(self, number: int, run: WorldRun) -> None:
        """Replace one of the worlds."""
        if not self._batch.takes(parts := _parts_of(run)):
            raise InputError("reset() cannot change the kinds of learners in some worlds: give that to make_vec")
        self.runs[number], self._batch[number] = run, parts
        report(self._batch, self.controls, number)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the runs. The batch holds views of their arrays, which pickling would separate from them."""
        return Worlds, (self.runs,)


def _parts_of(run: WorldRun) -> ControlledWorld:
    return ControlledWorld(world=run.world, life=run.life, teams=run.teams_in_tick())
