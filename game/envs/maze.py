"""A maze or a grid, for Gymnasium. An episode is a trial."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from ..errors import InputError
from ..levels.loading import InlineMap, open_level
from ..levels.opened import Choices
from ..levels.validation import with_settings
from ..sim.engine.rng import normal_from
from ..sim.engine.state import Array
from ..sim.level import MazeLevel
from ..sim.maze.layout import Cell, open_ways
from ..sim.maze.model import transitions
from ..sim.maze.new_grid import new_grid
from ..sim.maze.steered import way_for
from ..sim.settings import MazeSettings
from . import lake
from .common import METADATA, check_render_mode, warn_of_idle
from .viewer import Viewer

NO_LIMIT = 10**12
_RENDER_MODES = ["human", "rgb_array", "ansi"]
ACTIONS_MEAN = "an action is 0 to 3, for left, down, right and up"
ACTION_MASKS = open_ways(np.arange(16, dtype=np.uint8)).astype(np.int8)  # for each set of exits
_NEW_MASK = [mask.copy for mask in ACTION_MASKS]

Ways = dict[int, list[tuple[float, int, float, bool]]]  # plain tuples, which are quicker to unpack than named ones


class MazeEnv(gymnasium.Env[int, int]):
    """Observes row × columns + column. Acts left, down, right or up, by the level's own rules."""

    metadata = METADATA | {"render_modes": _RENDER_MODES}

    def __init__(
        self,
        level: str | Path | InlineMap | None = None,
        render_mode: str | None = None,
        start: Cell | None = None,
        goal: Cell | None = None,
        legend: Mapping[Any, str] | None = None,
        desc: Iterable[Any] | None = None,
        map_name: str | None = None,
        is_slippery: bool | None = None,
        success_rate: float | None = None,
        reward_schedule: tuple[float, float, float] | None = None,
        **settings: Any,
    ) -> None:
        """Those from `desc` to `reward_schedule` mean what they do to FrozenLake."""
        check_render_mode(render_mode, _RENDER_MODES)
        warn_of_idle(settings, lambda key: MazeSettings.is_rule(key.split(".")[0]) or key in ("seed", "step_limit"))
        if level is not None and (desc is not None or map_name):
            raise InputError("give either level, or FrozenLake's desc or map_name, not both")
        if level is None and desc is None and (map_name or is_slippery is not None):
            desc = lake.map_named(map_name or "4x4")
        if is_slippery is not None or success_rate is not None:
            slip = 2 / 3 if success_rate is None else 1 - success_rate
            settings.setdefault("slip", slip if is_slippery is None or is_slippery else 0)
        if reward_schedule is not None:
            goal_reward, hole_reward, step_reward = reward_schedule
            hole = {"H": {"reward": hole_reward, "then": "end"}}
            settings = {"goal_reward": goal_reward, "step_reward": step_reward, "cells": hole} | settings
        title = ""
        if desc is not None:
            level = lake.rows_of(desc)
            if set("".join(level)) <= set("SFHG"):
                title = "Frozen lake"
                settings.setdefault("step_limit", lake.TIME_LIMIT)
        choices = Choices(settings, start, [goal] if goal else (), legend or {})
        self.level, self.render_mode = _read("cs200" if level is None else level, choices, title), render_mode
        self.nrow, self.ncol = self.level.shape
        self.observation_space: Any = gymnasium.spaces.Discrete(self.level.maze.exits.size)
        self.action_space: Any = gymnasium.spaces.Discrete(4)
        self._first_seed = settings.get("seed")
        self._step_limit, self._noise = self.level.step_limit, self.level.settings.reward_noise
        self._steps, self._steps_left = 0, self._step_limit
        self._viewer: Viewer | None = None
        self._enter_stage()
        self.s = self._grid.start  # the state, by FrozenLake's name for it
        self._last_action: int | None = None
        if render_mode in ("human", "rgb_array"):
            self._viewer = Viewer(self._now, has_window=render_mode == "human")
        self._has_extras = bool(self._noise or self._viewer or self.level.later_mazes)

    def _enter_stage(self) -> None:
        """The level's changes go by the steps taken since the last seeded reset."""
        stage = self.level.stage_at(self._steps)
        coming = self.level.settings.changes[stage:]
        self._now, self._next_change = self.level.stages[stage], coming[0].step if coming else None
        self._grid, self._exits = new_grid(self._now), self._now.maze.exits.tobytes()
        self._known: dict[int, Ways] = {}
        self._is_all_known = False
        if self._viewer:
            self._viewer.use_level(self._now)

    def _transitions(self, state: int) -> Ways:
        """Worked out by the grid's own step, once for each state."""
        found: Ways
        if self._now.can_stand.flat[state]:
            found = {action: [way[:] for way in ways] for action, ways in transitions(self._grid, state).items()}
        else:
            found = {action: [(1.0, state, 0.0, True)] for action in range(4)}
        self._known[state] = found
        return found

    @property
    def P(self) -> dict[int, Ways]:
        """P[state][action] lists (probability, next state, reward, done), as in Gymnasium's toy-text environments."""
        if not self._is_all_known:
            states = range(len(self._exits))
            self._known = {state: self._known.get(state) or self._transitions(state) for state in states}
            self._is_all_known = True
        return self._known

    @P.setter
    def P(self, table: dict[int, Ways]) -> None:
        self._known, self._is_all_known = table, True

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        """`options` may give a `start` for this episode: (row, column), or a state."""
        seed, self._first_seed = self._first_seed if seed is None else seed, None
        super().reset(seed=seed)
        if seed is not None and self.level.later_mazes:
            self._steps = 0
            self._enter_stage()
        self.s = start_from(self._now, options) if options else self._grid.start
        self._last_action, self._steps_left = None, self._step_limit
        if self._viewer:
            self._viewer.reset(self.s)
        return self.s, {"action_mask": _NEW_MASK[self._exits[self.s]](), "prob": 1.0}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        move = int(action)
        try:
            outcomes = self._known[self.s][move]
        except KeyError:
            if not 0 <= move < 4:
                raise ValueError(f"{ACTIONS_MEAN}, not {action!r}") from None
            outcomes = self._transitions(self.s)[move]
        way = 0 if len(outcomes) == 1 else way_for(self.np_random.random(), outcomes)
        chance, state, reward, done = outcomes[way]
        self._last_action = move
        if self._has_extras:
            state, reward = self._with_extras(move, state, reward, done)
        self.s = state
        self._steps_left -= 1
        info = {"action_mask": _NEW_MASK[self._exits[state]](), "prob": chance}
        return state, reward, done, self._steps_left <= 0 and not done, info

    def _with_extras(self, action: int, state: int, reward: float, done: bool) -> tuple[int, float]:
        """The part of a step that most levels can skip: noise, the picture, and the level's changes."""
        if self._noise:
            reward += self._noise * normal_from(self.np_random.random(), self.np_random.random())
        if self._viewer:
            self._viewer.step(self.s, action, (state, reward, done))
        self._steps += 1
        if self._steps == self._next_change:
            self._enter_stage()
            if not (done or self._now.can_stand.flat[state]):
                state = self._grid.start
        return state, reward

    def show(self, q: Any) -> None:
        """Draw a table of (states, 4) values, and keep up with it as it changes. If it is replaced, call this again."""
        if self._viewer:
            self._viewer.run.show(q)

    def wait(self) -> None:
        """Keep the window alive until the player closes it."""
        if self._viewer and self.render_mode == "human":
            self._viewer.window.wait_until_closed()

    def render(self) -> Any:
        if self.render_mode == "ansi":
            return lake.ansi_of(self._now, self.s, self._last_action)
        return self._viewer.picture() if self._viewer and self.render_mode == "rgb_array" else None

    def close(self) -> None:
        if self._viewer:
            self._viewer.close()

    @property
    def desc(self) -> Array:
        return lake.letters_of(self._now)

    @property
    def initial_state_distrib(self) -> Array:
        return (np.arange(len(self._exits)) == self._grid.start).astype(float)


class LakeEnv(MazeEnv):
    """FrozenLake's arguments and defaults. Gymnasium adds its time limit, which `max_episode_steps` changes."""

    def __init__(self, desc: Iterable[Any] | None = None, map_name: str | None = "4x4", **options: Any) -> None:
        options.setdefault("step_limit", NO_LIMIT)
        super().__init__(desc=lake.map_named(map_name) if desc is None else desc, **options)


def start_from(level: MazeLevel, options: dict[str, Any]) -> int:
    """The state that the options of `reset` ask for."""
    if unknown := options.keys() - {"start"}:
        raise InputError(f"reset() has no option {min(map(str, unknown))!r}: it takes only 'start'")
    maze, start = level.maze, np.asarray(options["start"])
    if start.dtype.kind not in "iu" or start.shape not in ((), (2,)):
        raise InputError(f"start must be (row, column) or a state, not {options['start']!r}")
    row, column = start.tolist() if start.shape else maze.cell_of(int(start))
    if not (maze.contains((row, column)) and level.can_stand[row, column]):
        raise InputError(f"the robot cannot start at {row},{column}: that is outside, a wall, or an exit")
    return maze.state_of((row, column))


def _read(name: str | Path | InlineMap, choices: Choices, title: str) -> MazeLevel:
    opened = open_level(name, choices)
    if not isinstance(opened.level, MazeLevel):
        raise InputError(f"{name} is not a maze")
    return (
        opened.level if opened.level.settings.title else with_settings(opened.level, {"title": title or opened.title})
    )
