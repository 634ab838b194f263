"""The environments that `gymnasium.make_vec` gives, which step all of their copies in one compiled call."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..errors import InputError
from ..lab.runs import WORLD_STEPS
from ..sim.critters.controlled import ALIVE, ENERGY, REWARD
from ..sim.engine.batch import Batch
from ..sim.engine.state import Array
from ..sim.limits import MAX_BRAIN_BYTES
from ..sim.maze.controlled import Robots, step_robots
from ..sim.maze.model import ways_of
from ..sim.maze.new_grid import new_grid
from .common import METADATA, NO_LIMIT, checked_action, checked_render_mode, picture, step_limit_for
from .critter import WorldMaker, Worlds
from .maze import ACTION_MASKS, LakeEnv, MazeEnv, start_from

MAX_ENVS = 100_000
SAMPLES_AHEAD, MOST_SAMPLES_A_STEP = 600, 4  # one sample for a slip, two for noise, and one for a start
Infos = dict[str, Any]


class CompiledVectorEnv(VectorEnv[Any, Any, Any], ABC):
    """Gymnasium's rules for seeds, limits and automatic resets. The results are the same as `SyncVectorEnv`'s."""

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        """Make `num_envs` copies of an environment. `options` are those of the single one."""
        if not (isinstance(num_envs, int | np.integer) and 1 <= num_envs <= MAX_ENVS):
            raise InputError(f"num_envs must be a whole number from 1 to {MAX_ENVS:,}, not {num_envs!r}")
        self.num_envs, self.autoreset_mode = int(num_envs), AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = checked_render_mode(render_mode, self.metadata["render_modes"])
        spaces, self._step_limit = self._create(max_episode_steps, **options)
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space, self.action_space = (batch_space(space, self.num_envs) for space in spaces)
        self._action_count, self._first_seed, self._has_begun = int(spaces[1].n), options.get("seed"), False
        self._time_limit = NO_LIMIT if max_episode_steps in (None, -1) else max_episode_steps
        self._episode_steps, self._has_ended = np.zeros(num_envs, np.int64), np.zeros(num_envs, np.bool_)
        self._all = np.ones(num_envs, np.bool_)
        self._rngs: list[Any] = [None] * num_envs  # each one's seed, until its generator is first needed

    @abstractmethod
    def _create(self, max_episode_steps: int | None, **options: Any) -> tuple[tuple[Any, Any], int]:
        """Make the copies. Return the observation and action spaces of one, and its step limit."""

    @abstractmethod
    def _begin(self, envs: Array, seeded: list[int], options: dict[str, Any]) -> None:
        """Start an episode in each of `envs`. Those in `seeded` have just been given a new seed."""

    @abstractmethod
    def _advance(self, actions: Array, skip: Array) -> tuple[Array, Array, Array]:
        """Step each environment that is not skipped. Return the rewards, which terminated, and which must stop."""

    @abstractmethod
    def _observe(self) -> tuple[Array, dict[str, Array]]:
        """Return new arrays: the observations, and each field of the infos."""

    def _rng(self, env: int) -> np.random.Generator:
        """Return the generator that a single environment would have as its `np_random`."""
        rng = self._rngs[env] = np.random.default_rng(self._rngs[env])
        return rng

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: Any = None) -> tuple[Array, Infos]:
        """Start new episodes. One seed counts up from copy to copy. The option `reset_mask` picks which to reset."""
        options, count = dict(options or {}), self.num_envs
        chosen = np.asarray(options.pop("reset_mask", self._all))
        if chosen.shape != (count,) or chosen.dtype != np.bool_:
            raise InputError(f"reset_mask must be an array of {count:,} booleans")
        if not (self._has_begun or chosen.all()):
            raise ResetNeeded("the first reset() must be of every environment")
        seeds = _seeds_from(self._first_seed if seed is None else seed, count)
        super().reset(seed=seeds[0])
        envs = np.flatnonzero(chosen)
        seeded = [env for env in envs.tolist() if seeds[env] is not None]
        for env in seeded:
            self._rngs[env] = seeds[env]
        self._begin(envs, seeded, options)
        self._episode_steps[envs], self._has_ended[envs] = 0, False
        self._first_seed, self._has_begun = None, True
        observations, fields = self._observe()
        return observations, _infos_of(fields, chosen)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Infos]:
        if not self._has_begun or (self.autoreset_mode is AutoresetMode.DISABLED and self._has_ended.any()):
            raise ResetNeeded("call reset() first: at the start, and after an end if autoreset is off")
        rewards, terminated, must_stop = self._advance(self._checked(actions), self._has_ended)
        self._episode_steps += 1
        self._reset_ended()
        # As in a single environment, only Gymnasium's time limit truncates an episode that has also terminated.
        must_stop |= self._episode_steps >= self._step_limit
        truncated = (must_stop & ~terminated) | (self._episode_steps >= self._time_limit)
        ended = self._has_ended = terminated | truncated
        infos: Infos = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            observations, fields = self._observe()
            final, last_seen = np.full(self.num_envs, None, object), observations[ended]
            final[ended] = np.fromiter(last_seen.tolist() if last_seen.ndim == 1 else last_seen, object)
            infos = {"final_obs": final, "final_info": _infos_of(fields, ended)}
            infos |= {"_final_obs": ended.copy(), "_final_info": ended.copy()}
            self._reset_ended()
        observations, fields = self._observe()
        for name, values in fields.items():
            infos[name], infos["_" + name] = values, self._all.copy()
        return observations, rewards, terminated, truncated, infos

    def _reset_ended(self) -> None:
        if len(envs := self._has_ended.nonzero()[0]):
            self._begin(envs, [], {})
            self._episode_steps[envs], self._has_ended[:] = 0, False

    def _checked(self, actions: Any) -> Array:
        """Return the actions as an array that is safe for compiled code."""
        checked = np.ascontiguousarray(actions, np.int64)
        if checked.shape != (self.num_envs,):
            raise ValueError(f"step() needs actions of shape ({self.num_envs},), not {checked.shape}")
        furthest = checked.view(np.uint64).argmax()  # as unsigned, a negative number is huge
        checked_action(checked.item(furthest), self._action_count)
        return checked


def _seeds_from(seed: Any, count: int) -> list[int | None]:
    """Return a seed, or None, for each of `count` environments."""
    if seed is None:
        return [None] * count
    seeds = range(seed, seed + count) if isinstance(seed, int | np.integer) else seed
    is_a_list = np.shape(seeds) == (count,)
    if not (is_a_list and all(each is None or (isinstance(each, int | np.integer) and each >= 0) for each in seeds)):
        raise InputError(f"seed must be a whole number from 0 up, or a list of {count:,} of them")
    return [None if each is None else int(each) for each in seeds]


def _infos_of(fields: dict[str, Array], chosen: Array) -> Infos:
    """Return infos in Gymnasium's form: a field is 0 where it does not apply, and has a mask for where it does."""
    for values in fields.values():
        values[~chosen] = 0
    return fields | {"_" + name: chosen.copy() for name in fields}


class MazeVectorEnv(CompiledVectorEnv):
    metadata = METADATA | {"render_modes": ["rgb_array", "ansi"]}
    SINGLE: type[MazeEnv] = MazeEnv

    def _create(self, max_episode_steps: int | None, **options: Any) -> tuple[tuple[Any, Any], int]:
        single = self._single = self.SINGLE(render_mode=self.render_mode, **options)
        self.level, settings, count = single.level, single.level.settings, self.num_envs
        self._grids = Batch(map(new_grid, self.level.stages))
        self._starts = np.array([stage.maze.state_of(stage.maze.start) for stage in self.level.stages])
        self._exits = np.stack([stage.maze.exits.ravel() for stage in self.level.stages])
        self._last_actions = np.zeros(count, np.int64)
        self._is_random = bool(settings.slip or settings.reward_noise or single.starts)
        self._robots = Robots(
            can_stand=np.stack([stage.can_stand.ravel() for stage in self.level.stages]),
            stage_ends=np.array([*(change.step for change in settings.changes), -1]),
            slips=np.array(ways_of(settings.slip), [("chance", float), ("direction", np.int64)]),
            states=np.zeros(count, np.int64),
            stages=np.zeros(count, np.int64),
            total_steps=np.zeros(count, np.int64),
            last_chances=np.ones(count),
            samples=np.zeros((count, SAMPLES_AHEAD * self._is_random)),
            samples_used=np.full(count, SAMPLES_AHEAD),
        )
        step_limit = step_limit_for(options.get("step_limit"), self.level.step_limit, max_episode_steps)
        return (single.observation_space, single.action_space), step_limit

    def _begin(self, envs: Array, seeded: list[int], options: dict[str, Any]) -> None:
        robots, lake_starts = self._robots, self._single.starts
        if seeded:
            robots.total_steps[seeded], robots.stages[seeded], robots.samples_used[seeded] = 0, 0, SAMPLES_AHEAD
        if options:
            robots.states[envs] = [start_from(self.level.stages[stage], options) for stage in robots.stages[envs]]
        elif lake_starts:
            self._draw_samples()
            robots.states[envs] = [lake_starts[int(robots.next_sample(env) * len(lake_starts))] for env in envs]
        else:
            robots.states[envs] = self._starts[robots.stages[envs]]
        robots.last_chances[envs] = 1

    def _advance(self, actions: Array, skip: Array) -> tuple[Array, Array, Array]:
        if self._is_random:
            self._draw_samples()
        rewards, terminated = np.zeros(self.num_envs), np.zeros(self.num_envs, np.bool_)
        step_robots(self._grids, self._robots, actions, skip, rewards, terminated)
        self._last_actions[:] = actions
        return rewards, terminated, np.zeros(self.num_envs, np.bool_)

    def _draw_samples(self) -> None:
        """Top up the random numbers of each robot that is running out, in the order that its generator gives them."""
        samples, used = self._robots.samples, self._robots.samples_used
        for env in (used > SAMPLES_AHEAD - MOST_SAMPLES_A_STEP).nonzero()[0].tolist():
            samples[env] = np.concatenate([samples[env, used[env] :], self._rng(env).random(used[env])])
            used[env] = 0

    def _observe(self) -> tuple[Array, dict[str, Array]]:
        robots = self._robots
        exits = self._exits.take(robots.stages * self._exits.shape[1] + robots.states)
        fields = {"action_mask": ACTION_MASKS.take(exits, axis=0), "prob": robots.last_chances.copy()}
        return robots.states.copy(), fields

    def render(self) -> Any:
        last_actions = np.where(self._episode_steps > 0, self._last_actions, None)  # type: ignore[call-overload]
        return tuple(map(self._single.render_at, self._robots.stages, self._robots.states.tolist(), last_actions))


class LakeVectorEnv(MazeVectorEnv):
    SINGLE = LakeEnv


class CritterVectorEnv(CompiledVectorEnv):
    metadata = METADATA

    def _create(
        self, max_episode_steps: int | None, level: str | Path = "safe", max_steps: int | None = None, **settings: Any
    ) -> tuple[tuple[Any, Any], int]:
        self._maker = WorldMaker(level, settings, controls_all=False)
        sample = self._maker.sample
        # A world's history is most of its size, and nobody reads it here. So all the worlds write over one.
        self._buckets = sample.world.history.buckets
        if (needed := self.num_envs * (sample.size() - self._buckets.nbytes)) > MAX_BRAIN_BYTES:
            raise InputError(
                f"{self.num_envs:,} of these worlds would take {needed / 2**30:.1f} GiB, and the limit is "
                f"{MAX_BRAIN_BYTES // 2**30} GiB: use fewer, or smaller ones"
            )
        self._worlds = Worlds([sample] * self.num_envs)
        return self._maker.new_spaces(), step_limit_for(max_steps, WORLD_STEPS, max_episode_steps)

    def _begin(self, envs: Array, seeded: list[int], options: dict[str, Any]) -> None:
        for env in envs.tolist():
            run = self._maker.new_run(self._rng(env), options)
            history = run.world.history
            if history.buckets.shape == self._buckets.shape:
                run.state = run.state.replace(world=run.world.replace(history=history.replace(buckets=self._buckets)))
            self._worlds.put(env, run)

    def _advance(self, actions: Array, skip: Array) -> tuple[Array, Array, Array]:
        controls = self._worlds.controls
        controls.actions[:, 0], controls.skip[:] = actions, skip
        self._worlds.step()
        rewards, alive = controls.reports[:, REWARD, 0], controls.reports[:, ALIVE, 0]
        return np.where(skip, 0, rewards), (alive == 0) & ~skip, controls.diverged & ~skip

    def _observe(self) -> tuple[Array, dict[str, Array]]:
        controls = self._worlds.controls
        return controls.inputs[:, 0].copy(), {"energy": controls.reports[:, ENERGY, 0].copy()}

    def render(self) -> Any:
        return tuple(picture(run) if self.render_mode else None for run in self._worlds.runs)
