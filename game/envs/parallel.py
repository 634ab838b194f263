"""A whole world, for PettingZoo. Every critter is an agent; predators learn by themselves."""

import warnings
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pettingzoo import ParallelEnv

from ..lab.runs import WORLD_STEPS
from ..levels.validation import fold_key
from ..sim.critters.chronicle import NOBODY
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
        self.render_mode, self.max_steps = render_mode, max_steps
        self.agents: list[str] = []
        self._slots: dict[str, int] = {}  # of each agent
        self._spaces: ByAgent = {}
        if not world.level.settings.life:  # with births, there is no end to the agents that are possible
            self.possible_agents = list(self._living())
        self._generator = np.random.default_rng(world.level.settings.seed)

    def observation_space(self, agent: str) -> Any:
        return self._spaces_of(agent)[0]

    def action_space(self, agent: str) -> Any:
        return self._spaces_of(agent)[1]

    def _spaces_of(self, agent: str) -> Any:
        if agent not in self._spaces:
            self._spaces[agent] = self.world.spaces()
        return self._spaces[agent]

    def _living(self) -> dict[str, int]:
        """A slot is used again after a death, but an agent's name never is."""
        run = self.world.run
        slots = np.flatnonzero(self.world.bodies["alive"][: run.teams[0].slots])
        numbers = run.world.chronicle.stories["number"][slots]
        return {f"critter_{number}": slot for number, slot in zip(numbers.tolist(), slots.tolist(), strict=True)}

    def _by_agent(self, values: Any) -> ByAgent:
        return {agent: values[slot] for agent, slot in self._slots.items()}

    def _infos(self) -> ByAgent:
        infos = self._by_agent(self.world.bodies["energy"].tolist())
        infos = {agent: {"energy": energy} for agent, energy in infos.items()}
        if self.world.run.life:
            for agent, parent in self._by_agent(self.world.run.world.chronicle.stories["parent"].tolist()).items():
                infos[agent]["parent"] = None if parent == NOBODY else f"critter_{parent}"
        return infos

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        """`options` are settings for this episode alone."""
        # PettingZoo's own test passes an option that means nothing, so that cannot be an error.
        known = {key: value for key, value in (options or {}).items() if _is_setting(key)}
        for key in (options or {}).keys() - known.keys():
            warnings.warn(f"reset() ignores the option {key!r}, which is not a world's setting.", stacklevel=2)
        if (seed := self.world.take_seed(seed)) is not None:
            self._generator = np.random.default_rng(seed)
        self.world.reset(int(self._generator.integers(2**63)), known)
        self._slots = self._living()
        self.agents = list(self._slots)
        return self._by_agent(self.world.observe()), self._infos()

    def step(self, actions: ByAgent) -> tuple[ByAgent, ...]:
        """A child is in the answer for the step of its birth, with a reward of 0, and acts from the next."""
        world = self.world
        self._slots = {agent: self._slots[agent] for agent in self.agents}
        world.step({slot: actions[agent] for agent, slot in self._slots.items()})
        if world.run.life and self.agents:
            self._slots |= self._living()
        alive, is_over = world.bodies["alive"], bool(world.run.steps >= self.max_steps or world.run.halt)
        outcomes = world.observe(), world.bodies["reward"].tolist(), (~alive).tolist(), (alive & is_over).tolist()
        answer = *map(self._by_agent, outcomes), self._infos()
        self.agents = [agent for agent, slot in self._slots.items() if alive[slot] and not is_over]
        if world.run.life:
            for agent in self._slots.keys() - self.agents:
                self._spaces.pop(agent, None)
        return answer

    def render(self) -> Any:
        return picture(self.world.run) if self.render_mode else None


def _is_setting(key: str) -> bool:
    return fold_key(key).split(".")[0] in WorldSettings.model_fields
