"""A whole world, for PettingZoo. Every critter is an agent; predators learn by themselves."""

import warnings
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pettingzoo import ParallelEnv

from ..lab.runs import WORLD_STEPS
from ..levels.validation import fold_key
from ..sim.settings import WorldSettings
from .common import METADATA, picture
from .steering import SteeredWorld

ByAgent = dict[str, Any]


class CrittersEnv(ParallelEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = METADATA | {"name": "critterlab_v0"}

    def __init__(
        self, level: str | Path = "safe", render_mode: str | None = None, max_steps: int = WORLD_STEPS, **settings: Any
    ) -> None:
        self.world = world = SteeredWorld(level, render_mode, settings, steers_all=True)
        count = world.level.settings.critter_count
        self.render_mode, self.max_steps = render_mode, max_steps
        self._numbers = {f"critter_{number}": number for number in range(count)}
        self.possible_agents, self.agents = list(self._numbers), list[str]()
        self._spaces = {agent: world.spaces() for agent in self.possible_agents}
        self._generator = np.random.default_rng(world.level.settings.seed)

    def observation_space(self, agent: str) -> Any:
        return self._spaces[agent][0]

    def action_space(self, agent: str) -> Any:
        return self._spaces[agent][1]

    def _by_agent(self, values: Any) -> ByAgent:
        return {agent: values[self._numbers[agent]] for agent in self.agents}

    def _infos(self) -> ByAgent:
        return self._by_agent([{"energy": energy} for energy in self.world.bodies["energy"].tolist()])

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        """`options` are settings for this episode alone."""
        # PettingZoo's own test passes an option that means nothing, so that cannot be an error.
        known = {key: value for key, value in (options or {}).items() if _is_setting(key)}
        for key in (options or {}).keys() - known.keys():
            warnings.warn(f"reset() ignores the option {key!r}, which is not a world's setting.", stacklevel=2)
        if (seed := self.world.take_seed(seed)) is not None:
            self._generator = np.random.default_rng(seed)
        self.world.reset(int(self._generator.integers(2**63)), known)
        self.agents = list(self.possible_agents)
        return self._by_agent(self.world.observe()), self._infos()

    def step(self, actions: ByAgent) -> tuple[ByAgent, ...]:
        world = self.world
        world.step({self._numbers[agent]: actions[agent] for agent in self.agents})
        alive, is_over = world.bodies["alive"], bool(world.run.steps >= self.max_steps or world.run.halt)
        outcomes = world.observe(), world.bodies["reward"].tolist(), (~alive).tolist(), (alive & is_over).tolist()
        answer = *map(self._by_agent, outcomes), self._infos()
        self.agents = [agent for agent in self.agents if alive[self._numbers[agent]] and not is_over]
        return answer

    def render(self) -> Any:
        return picture(self.world.run) if self.render_mode else None


def _is_setting(key: str) -> bool:
    return fold_key(key).split(".")[0] in WorldSettings.model_fields
