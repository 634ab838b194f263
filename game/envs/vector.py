"""Gymnasium's rules for a vector of environments: seeds, masks, time limits and automatic resets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..errors import InputError
from ..sim.engine.state import Array
from .common import METADATA

MAX_ENVS = 100_000
Infos = dict[str, Any]


class CompiledVectorEnv(VectorEnv[Any, Any, Any], ABC):
    """It gives what `SyncVectorEnv` would around the single environments, but takes all their steps in one call."""

    ACTIONS_MEAN: str

    def __init__(
        self,
        num_envs: int,
        spaces: tuple[Any, Any],
        first_seed: int | None,
        autoreset_mode: AutoresetMode | str,
        max_episode_steps: int | None,
    ) -> None:
        if not (isinstance(num_envs, int | np.integer) and 1 <= num_envs <= MAX_ENVS):
            raise InputError(f"num_envs must be a whole number from 1 to {MAX_ENVS:,}, not {num_envs!r}")
        self.num_envs, self.autoreset_mode = int(num_envs), AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space, self.action_space = (batch_space(space, self.num_envs) for space in spaces)
        self._action_count, self._first_seed = int(spaces[1].n), first_seed
        self._time_limit = None if max_episode_steps == -1 else max_episode_steps  # as `gymnasium.make` reads it
        self._episode_steps = np.zeros(num_envs, np.int64)
        self._has_ended = np.zeros(num_envs, np.bool_)
        self._everyone = np.ones(num_envs, np.bool_)
        self._has_begun = False
        self._seeds: list[int | None] = [None] * num_envs
        self._generators: dict[int, np.random.Generator] = {}

    @abstractmethod
    def _begin(self, envs: Array, seeded: Array, options: dict[str, Any]) -> None:
        """Start an episode in each of `envs`. Those in `seeded` have just been given a new generator."""

    @abstractmethod
    def _advance(self, actions: Array, resting: Array, rewards: Array, terminated: Array, truncated: Array) -> None:
        """Take a step in each environment that is not resting, and fill in its place in the last three arrays."""

    @abstractmethod
    def _observe(self) -> tuple[Array, dict[str, Array]]:
        """New arrays: the observations, and each field of the infos."""

    def _generator(self, env: int) -> np.random.Generator:
        """What a single environment has as its `np_random`. It is made when it is first needed."""
        if env not in self._generators:
            self._generators[env] = np.random.default_rng(self._seeds[env])
        return self._generators[env]

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: Any = None) -> tuple[Array, Infos]:
        """One seed counts up from environment to environment. The option `reset_mask` picks which to reset."""
        options = dict(options or {})
        chosen = self._checked_mask(options.pop("reset_mask", self._everyone))
        seeds = self._checked_seeds(self._first_seed if seed is None else seed)
        super().reset(seed=seeds[0])
        envs = np.flatnonzero(chosen)
        seeded = [env for env in envs.tolist() if seeds[env] is not None]
        for env in seeded:
            self._seeds[env] = seeds[env]
            self._generators.pop(env, None)
        self._begin(envs, np.array(seeded, int), options)
        self._episode_steps[envs], self._has_ended[envs] = 0, False
        self._first_seed, self._has_begun = None, True
        observations, fields = self._observe()
        return observations, _infos_of(fields, chosen)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Infos]:
        resting, count = self._has_ended, self.num_envs
        has_resting = np.count_nonzero(resting) > 0
        if not self._has_begun or (has_resting and self.autoreset_mode is AutoresetMode.DISABLED):
            raise gymnasium.error.ResetNeeded("call reset() first: at the start, and after an end if autoreset is off")
        rewards, terminated, truncated = np.zeros(count), np.zeros(count, np.bool_), np.zeros(count, np.bool_)
        self._advance(self._checked_actions(actions), resting, rewards, terminated, truncated)
        if self._time_limit is not None:
            self._episode_steps += 1
            truncated |= (self._episode_steps >= self._time_limit) & ~resting
        if has_resting:
            self._begin_again(resting)
        self._has_ended = terminated | truncated
        infos = self._reset_in_same_step() if self.autoreset_mode is AutoresetMode.SAME_STEP else {}
        observations, fields = self._observe()
        for name, values in fields.items():
            infos[name], infos["_" + name] = values, self._everyone.copy()
        return observations, rewards, terminated, truncated, infos

    def _begin_again(self, chosen: Array) -> None:
        envs = chosen.nonzero()[0]
        self._begin(envs, envs[:0], {})
        self._episode_steps[envs] = 0

    def _reset_in_same_step(self) -> Infos:
        """Returns what the environments that have ended saw last."""
        ended, self._has_ended = self._has_ended, np.zeros(self.num_envs, np.bool_)
        if not ended.any():
            return {}
        observations, fields = self._observe()
        final = np.full(self.num_envs, None, object)
        last_seen = observations[ended]
        final[ended] = np.fromiter(last_seen.tolist() if last_seen.ndim == 1 else last_seen, object)
        self._begin_again(ended)
        final_info = _infos_of(fields, ended)
        return {"final_obs": final, "_final_obs": ended, "final_info": final_info, "_final_info": ended.copy()}

    def _checked_actions(self, actions: Any) -> Array:
        checked = np.ascontiguousarray(actions, np.int64)
        if checked.shape != (self.num_envs,):
            raise ValueError(f"step() needs actions of shape ({self.num_envs},), not {checked.shape}")
        is_wrong = checked.view(np.uint64) >= self._action_count  # a negative number turns into a huge one
        if np.count_nonzero(is_wrong):
            raise ValueError(f"{self.ACTIONS_MEAN}, not {checked[is_wrong][0]}")
        return checked

    def _checked_seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        seeds = list(range(seed, seed + self.num_envs)) if isinstance(seed, int | np.integer) else seed
        is_a_list = np.shape(seeds) == (self.num_envs,)
        if not (
            is_a_list and all(each is None or (isinstance(each, int | np.integer) and each >= 0) for each in seeds)
        ):
            raise InputError(f"seed must be a whole number from 0 up, or a list of {self.num_envs:,} of them")
        return [None if each is None else int(each) for each in seeds]

    def _checked_mask(self, mask: Any) -> Array:
        chosen = np.asarray(mask)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InputError(f"reset_mask must be an array of {self.num_envs:,} booleans")
        if not (self._has_begun or chosen.all()):
            raise gymnasium.error.ResetNeeded("the first reset() must be of every environment")
        return chosen


def _infos_of(fields: dict[str, Array], chosen: Array) -> Infos:
    """Gymnasium's form: each field is 0 where it does not apply, and has a mask that says where it does."""
    infos = {}
    for name, values in fields.items():
        values[~chosen] = 0
        infos[name], infos["_" + name] = values, chosen.copy()
    return infos
