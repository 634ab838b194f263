"""A whole world as a PettingZoo environment. Every critter is an agent, and predators learn by themselves."""

import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from ..lab.runs import WORLD_STEPS
from ..levels.validation import fold_key
from ..sim.critters.controlled import ALIVE
from ..sim.critters.event_log import NOBODY
from ..sim.critters.run import WorldRun
from ..sim.critters.things import ACTIONS
from ..sim.settings import WorldSettings
from .common import METADATA, checked_action, checked_render_mode, picture
from .critter import WorldMaker, Worlds

ByAgent = dict[str, Any]


class CrittersEnv(ParallelEnv):  # type: ignore[misc]
    metadata = METADATA | {"name": "critterlab_v0"}

    def __init__(
        self, level: str | Path = "safe", render_mode: str | None = None, max_steps: int = WORLD_STEPS, **settings: Any
    ) -> None:
        self.render_mode, self.max_steps = checked_render_mode(render_mode), max_steps
        self._maker = WorldMaker(level, settings, controls_all=True)
        self._worlds = Worlds([self._maker.sample])
        self._rng = np.random.default_rng(settings.get("seed", self._maker.level.settings.seed))
        self._spaces: ByAgent = defaultdict(self._maker.new_spaces)
        self._slots: dict[str, int] = {}  # each agent's place in the world's arrays
        self.agents: list[str] = []
        if not self.run.life:  # with births, there is no end to the agents that are possible
            self.possible_agents = list(self._living())

    @property
    def run(self) -> WorldRun:
        return self._worlds.runs[0]

    def observation_space(self, agent: str) -> Any:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Any:
        return self._spaces[agent][1]

    def _living(self) -> dict[str, int]:
        """Return each living critter's name and slot. A slot is used again after a death, but a name never is."""
        slots = np.flatnonzero(self._worlds.controls.reports[0, ALIVE])
        numbers = self.run.world.log.identities["number"][slots]
        return {f"critter_{number}": slot for number, slot in zip(numbers.tolist(), slots.tolist(), strict=True)}

    def _report(self, is_over: bool) -> tuple[ByAgent, ...]:
        """Return the five results of a step, and forget the agents whose episodes have ended."""
        observations, rewards, terminated, truncated, infos = results = tuple[ByAgent, ...]({} for _ in range(5))
        controls, has_life = self._worlds.controls, bool(self.run.life)
        inputs, reports = controls.inputs[0].copy(), controls.reports[0].T.tolist()
        parents = self.run.world.log.identities["parent"]
        for agent, slot in list(self._slots.items()):
            rewards[agent], energy, alive = reports[slot]
            observations[agent], infos[agent] = inputs[slot], {"energy": energy}
            terminated[agent], truncated[agent] = not alive, is_over and alive > 0
            if has_life:
                infos[agent]["parent"] = None if parents[slot] == NOBODY else f"critter_{parents[slot]}"
            if is_over or not alive:
                del self._slots[agent]
                if has_life:
                    self._spaces.pop(agent, None)
        self.agents = list(self._slots)
        return results

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        """Start an episode in a new world. `options` are settings for this episode alone."""
        settings = {}
        for key, value in (options or {}).items():
            if fold_key(key).split(".")[0] in WorldSettings.model_fields:
                settings[key] = value
            else:  # PettingZoo's own test passes an option that means nothing, so this cannot be an error
                warnings.warn(f"reset() ignores the option {key!r}, which is not a world's setting.", stacklevel=2)
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._worlds = Worlds([self._maker.new_run(self._rng, settings)])
        self._slots = self._living()
        observations, *_, infos = self._report(is_over=False)
        return observations, infos

    def step(self, actions: ByAgent) -> tuple[ByAgent, ...]:
        """Take a step. A child is in the results for the step of its birth, with no reward, and acts from the next."""
        if not self._slots:
            return {}, {}, {}, {}, {}
        controls, moves = self._worlds.controls, [checked_action(actions[agent], ACTIONS) for agent in self._slots]
        controls.actions.put(list(self._slots.values()), moves)
        self._worlds.step()
        if self.run.life:
            self._slots |= self._living()
        return self._report(is_over=self.run.steps >= self.max_steps or controls.diverged.item())

    def render(self) -> Any:
        return picture(self.run) if self.render_mode else None
