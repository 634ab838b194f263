"""A whole world, for PettingZoo. Every critter is an agent; predators learn by themselves."""

import warnings
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pettingzoo import ParallelEnv

from ..lab.runs import WORLD_STEPS
from ..levels.validation import fold_key
from ..sim.critters.chronicle import NOBODY
from ..sim.critters.run import WorldRun
from ..sim.critters.steered import ALIVE, step_worlds
from ..sim.critters.things import ACTIONS
from ..sim.settings import WorldSettings
from .common import METADATA, check_render_mode, picture
from .episodes import Episodes
from .steering import ACTIONS_MEAN, Steering

ByAgent = dict[str, Any]
_VALID = bytes(range(ACTIONS))


class CrittersEnv(ParallelEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = METADATA | {"name": "critterlab_v0"}

    def __init__(
        self, level: str | Path = "safe", render_mode: str | None = None, max_steps: int = WORLD_STEPS, **settings: Any
    ) -> None:
        check_render_mode(render_mode)
        self._episodes = Episodes(level, settings, steers_all=True)
        self._steering = Steering(self._episodes.sample)
        self.render_mode, self.max_steps = render_mode, max_steps
        self._list_agents({})
        self._spaces: ByAgent = {}
        if not self.run.life:  # with births, there is no end to the agents that are possible
            self.possible_agents = list(self._living())
        self._generator = np.random.default_rng(self._episodes.level.settings.seed)

    @property
    def run(self) -> WorldRun:
        return self._steering.runs[0]

    def observation_space(self, agent: str) -> Any:
        return self._spaces_of(agent)[0]

    def action_space(self, agent: str) -> Any:
        return self._spaces_of(agent)[1]

    def _spaces_of(self, agent: str) -> Any:
        if agent not in self._spaces:
            self._spaces[agent] = self._episodes.spaces()
        return self._spaces[agent]

    def _living(self) -> dict[str, int]:
        """A slot is used again after a death, but an agent's name never is."""
        slots = np.flatnonzero(self._steering.reports[0, ALIVE])
        numbers = self.run.world.chronicle.stories["number"][slots]
        return {f"critter_{number}": slot for number, slot in zip(numbers.tolist(), slots.tolist(), strict=True)}

    def _list_agents(self, slots: dict[str, int]) -> None:
        """What a step needs to know of them is worked out here, since they seldom change."""
        self.agents, self._names = list(slots), list(slots)
        self._slots = np.fromiter(slots.values(), np.intp, len(slots))
        self._all_false = dict.fromkeys(slots, False)

    def _slots_by_agent(self) -> dict[str, int]:
        return dict(zip(self._names, self._slots.tolist(), strict=True))

    def _outcome(self) -> tuple[ByAgent, ByAgent, ByAgent, list[float]]:
        """The agents' observations, rewards and infos; and 1 for each that is alive, or 0."""
        steering, names = self._steering, self._names
        observations, reward_of, infos = {}, {}, {}
        inputs = steering.inputs[0].take(self._slots, axis=0)
        rewards, energies, alive = steering.reports[0].take(self._slots, axis=1).tolist()
        for place, agent in enumerate(names):
            observations[agent] = inputs[place]
            reward_of[agent] = rewards[place]
            infos[agent] = {"energy": energies[place]}
        if self._has_life:
            parents = self.run.world.chronicle.stories["parent"][self._slots].tolist()
            for agent, parent in zip(names, parents, strict=True):
                infos[agent]["parent"] = None if parent == NOBODY else f"critter_{parent}"
        return observations, reward_of, infos, alive

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        """`options` are settings for this episode alone."""
        # PettingZoo's own test passes an option that means nothing, so that cannot be an error.
        known = {key: value for key, value in (options or {}).items() if _is_setting(key)}
        for key in (options or {}).keys() - known.keys():
            warnings.warn(f"reset() ignores the option {key!r}, which is not a world's setting.", stacklevel=2)
        if (seed := self._episodes.take_seed(seed)) is not None:
            self._generator = np.random.default_rng(seed)
        self._steering = Steering(self._episodes.new(self._generator, known))
        self._has_life = self.run.life is not None
        self._list_agents(self._living())
        observations, _, infos, _ = self._outcome()
        return observations, infos

    def step(self, actions: ByAgent) -> tuple[ByAgent, ...]:
        """A child is in the answer for the step of its birth, with a reward of 0, and acts from the next."""
        if not self._names:
            return {}, {}, {}, {}, {}
        steering = self._steering
        steering.actions.put(self._slots, _checked([actions[agent] for agent in self._names]))
        step_worlds(steering.worlds)
        if self._has_life:
            self._list_agents(self._slots_by_agent() | self._living())
        observations, rewards, infos, alive = self._outcome()
        ((steps, diverged),) = steering.progress.tolist()
        is_over = steps >= self.max_steps or diverged > 0
        terminated, truncated = self._all_false.copy(), self._all_false.copy()
        if is_over or not all(alive):
            for agent, is_alive in zip(self._names, alive, strict=True):
                terminated[agent], truncated[agent] = not is_alive, is_over and is_alive > 0
            self._drop([agent for agent in self._names if terminated[agent] or truncated[agent]])
        return observations, rewards, terminated, truncated, infos

    def _drop(self, agents: list[str]) -> None:
        slots = self._slots_by_agent()
        for agent in agents:
            del slots[agent]
            if self._has_life:
                self._spaces.pop(agent, None)
        self._list_agents(slots)

    def render(self) -> Any:
        return picture(self.run) if self.render_mode else None


def _checked(actions: list[Any]) -> bytearray:
    try:
        checked = bytearray(actions)
    except (TypeError, ValueError):  # not all are whole numbers from 0 to 255
        checked = bytearray(int(action) if 0 <= int(action) < ACTIONS else ACTIONS for action in actions)
    if wrong := checked.translate(None, _VALID):
        raise ValueError(f"{ACTIONS_MEAN}, not {actions[checked.index(wrong[0])]!r}")
    return checked


def _is_setting(key: str) -> bool:
    return fold_key(key).split(".")[0] in WorldSettings.model_fields
