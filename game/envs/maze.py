"""A maze or a grid as a Gymnasium environment. It takes FrozenLake's arguments too, so that its tutorials run."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.toy_text import frozen_lake

from ..errors import InputError, require_pygame_ce
from ..lab.own_code.loop_run import LoopRun
from ..levels.loading import InlineMap, open_level
from ..levels.opened import Choices
from ..levels.validation import with_settings
from ..sim.engine.rng import normal_from
from ..sim.engine.state import Array
from ..sim.level import MazeLevel
from ..sim.maze.controlled import pick_outcome
from ..sim.maze.layout import DIRECTION_NAMES, Cell, open_ways
from ..sim.maze.model import transitions
from ..sim.maze.new_grid import new_grid
from ..sim.settings import MazeSettings
from .common import METADATA, NO_LIMIT, checked_action, checked_render_mode, picture, step_limit_for, warn_of_idle

LAKE_STEP_LIMIT = 100
ACTION_MASKS = open_ways(np.arange(16, dtype=np.uint8)).astype(np.int8)  # for each set of exits
BRIEF = "Your own loop drives this run. Space pauses it, and + speeds it up."

Outcomes = dict[int, list[tuple[float, int, float, bool]]]  # for each action: probability, next state, reward, done


class MazeEnv(gymnasium.Env[int, int]):
    """The observation is row × columns + column, and the actions are left, down, right and up."""

    metadata = METADATA | {"render_modes": ["human", "rgb_array", "ansi"]}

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
        """Open the level. The arguments from `desc` to `reward_schedule` mean the same as in FrozenLake."""
        self.render_mode = checked_render_mode(render_mode, self.metadata["render_modes"])
        warn_of_idle(settings, lambda key: MazeSettings.is_rule(key.split(".")[0]) or key in ("seed", "step_limit"))
        self._first_seed, given_limit = settings.get("seed"), settings.get("step_limit")
        if level is not None and (desc is not None or map_name):
            raise InputError("give either level, or FrozenLake's desc or map_name, not both")
        if level is None and desc is None and (map_name or is_slippery is not None):
            desc = _lake_named(map_name or "4x4")
        if is_slippery is not None or success_rate is not None:
            slip = 2 / 3 if success_rate is None else 1 - success_rate
            settings.setdefault("slip", slip if is_slippery is None or is_slippery else 0)
        if reward_schedule is not None:
            goal_reward, hole_reward, step_reward = reward_schedule
            hole = {"H": {"reward": hole_reward, "then": "end"}}
            settings = {"goal_reward": goal_reward, "step_reward": step_reward, "cells": hole} | settings
        self.starts: list[int] = []  # the states of a lake's S cells
        if desc is not None:
            level = desc.splitlines() if isinstance(desc, str) else list(map(_row_text, desc))
            if set(letters := "".join(level)) <= set("SFHG"):
                settings = {"title": "Frozen lake", "step_limit": LAKE_STEP_LIMIT} | settings
                if start is None and letters.count("S") > 1:
                    self.starts = [state for state, letter in enumerate(letters) if letter == "S"]
                    start = next((row, line.index("S")) for row, line in enumerate(level) if "S" in line)
        choices = Choices(settings, start, [goal] if goal else (), legend or {})
        opened = open_level("cs200" if level is None else level, choices)
        if not isinstance(opened.level, MazeLevel):
            raise InputError(f"{level} is not a maze")
        self.level, self._title = opened.level, opened.title
        self.nrow, self.ncol = self.level.shape
        self.observation_space: Any = gymnasium.spaces.Discrete(self.nrow * self.ncol)
        self.action_space: Any = gymnasium.spaces.Discrete(4)
        self._step_limit = step_limit_for(given_limit, self.level.step_limit)
        self._changes_at = {change.step for change in self.level.settings.changes}
        self._total_steps = self._episode_steps = 0
        self._record: LoopRun | None = None  # the steps so far, for pictures
        self._window: Any = None
        self._enter_stage(0)
        self.s = self._grid.start  # the state, by FrozenLake's name for it
        self.lastaction: int | None = None

    def _enter_stage(self, stage: int) -> None:
        """Use the level's first grid, or the one after so many of its changes."""
        self._stage = self.level.stages[stage]
        self._grid, self._exits = new_grid(self._stage), self._stage.maze.exits.tobytes()
        self._known: dict[int, Outcomes] = {}
        if self.render_mode in ("human", "rgb_array"):
            # The level's own goal and story are about the game's learners.
            shown = {"title": self._title, "challenge": None, "brief": BRIEF, "step_limit": self._step_limit}
            if self._record:
                self._record.catch_up()
                self._record.change(with_settings(self._stage, shown))
            else:
                self._record = LoopRun(with_settings(self._stage, shown))

    def _outcomes(self, state: int) -> Outcomes:
        """Return what can follow each action in a state. They are worked out when first needed."""
        if state not in self._known:
            if self._stage.can_stand.flat[state]:
                found = transitions(self._grid, state)
                self._known[state] = {action: [each[:] for each in found[action]] for action in found}
            else:
                self._known[state] = {action: [(1.0, state, 0.0, True)] for action in range(4)}
        return self._known[state]

    @property
    def P(self) -> dict[int, Outcomes]:
        """P[state][action] lists (probability, next state, reward, done), as in Gymnasium's toy-text environments."""
        if len(self._known) < len(self._exits):
            self._known = {state: self._outcomes(state) for state in range(len(self._exits))}
        return self._known

    @P.setter
    def P(self, table: dict[int, Outcomes]) -> None:
        self._known = table

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        """Start an episode. `options` may give its `start`. A seed also undoes the level's changes."""
        seed, self._first_seed = self._first_seed if seed is None else seed, None
        super().reset(seed=seed)
        if seed is not None and self._changes_at:
            self._total_steps = 0
            self._enter_stage(0)
        self.s, self.lastaction, self._episode_steps = self._grid.start, None, 0
        if options:
            self.s = start_from(self._stage, options)
        elif self.starts:
            self.s = self.starts[int(self.np_random.random() * len(self.starts))]
        if self._record:
            self._record.keep(self.s)
        if self._record and self.render_mode == "human":
            require_pygame_ce()
            from ..play.loop_window import LoopWindow

            self._record.catch_up()
            self._window = self._window or LoopWindow(self._record)
        return self.s, {"action_mask": ACTION_MASKS[self._exits[self.s]].copy(), "prob": 1.0}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        move = self.lastaction = checked_action(action, 4)
        outcomes = self._outcomes(self.s)[move]
        picked = 0 if len(outcomes) == 1 else pick_outcome(self.np_random.random(), outcomes)
        chance, state, reward, done = outcomes[picked]
        if noise := self._grid.reward_noise:
            reward += noise * normal_from(self.np_random.random(), self.np_random.random())
        if self._record:
            self._record.keep(self.s, move, (state, reward, done))
            if self._window and self._window.wait_for_turn():
                self._record.catch_up()
        self._total_steps += 1
        self._episode_steps += 1
        if self._total_steps in self._changes_at:
            self._enter_stage(self.level.stage_at(self._total_steps))
            if not (done or self._stage.can_stand.flat[state]):
                state = self._grid.start
        self.s = state
        info = {"action_mask": ACTION_MASKS[self._exits[state]].copy(), "prob": chance}
        return state, reward, done, self._episode_steps >= self._step_limit and not done, info

    def show(self, q: Any) -> None:
        """Draw a table of Q or of V, and keep up with it as it changes. If it is replaced, call this again."""
        if self._record:
            self._record.show(q)

    def wait(self) -> None:
        """Keep the window alive until the player closes it."""
        if self._window:
            self._window.wait_until_closed()

    def render(self) -> Any:
        if self.render_mode == "ansi":
            rows = self.desc.astype(str).tolist()
            row, column = divmod(self.s, self.ncol)
            rows[row][column] = gymnasium.utils.colorize(rows[row][column], "red", highlight=True)
            heading = "" if self.lastaction is None else f"  ({DIRECTION_NAMES[self.lastaction].title()})"
            return "\n".join([heading, *map("".join, rows)]) + "\n"
        if self._record and self.render_mode == "rgb_array":
            self._record.catch_up()
            return picture(self._record, () if self._record.loop.table is None else ("values", "arrows", "trail"))
        return None

    def render_at(self, stage: int, state: int, last_action: int | None) -> Any:
        """Render the robot in any state, for a vector environment."""
        self._enter_stage(stage)
        self.s, self.lastaction = state, last_action
        if self._record:
            self._record.keep(state)
        return self.render()

    def close(self) -> None:
        if self._window:
            self._window.close()
        self._window = None

    @property
    def desc(self) -> Array:
        """The grid in FrozenLake's letters. A solid cell is #, and a wall between two cells cannot be shown."""
        level, letters = self._stage, np.full(self.level.shape, b"F", "c")
        letters[level.maze.solid] = b"#"
        letters[level.cells_where(lambda kind: kind.takes_robot_away and not kind.is_prize)] = b"H"
        letters.flat[self.starts or self._grid.start] = b"S"
        letters[level.safe_maze.goals] = b"G"
        return letters

    @property
    def initial_state_distrib(self) -> Array:
        is_start = np.isin(np.arange(len(self._exits)), self.starts or self._grid.start)
        return is_start / is_start.sum()


class LakeEnv(MazeEnv):
    """A maze with FrozenLake's defaults. Gymnasium adds its time limit, which `max_episode_steps` changes."""

    def __init__(self, desc: Iterable[Any] | None = None, map_name: str | None = "4x4", **options: Any) -> None:
        options.setdefault("step_limit", NO_LIMIT)
        super().__init__(desc=_lake_named(map_name) if desc is None else desc, **options)


def start_from(level: MazeLevel, options: dict[str, Any]) -> int:
    """Return the state that the options of `reset` ask for, as (row, column) or as a state."""
    if unknown := options.keys() - {"start"}:
        raise InputError(f"reset() has no option {min(map(str, unknown))!r}: it takes only 'start'")
    maze, start = level.maze, np.asarray(options["start"])
    if start.dtype.kind not in "iu" or start.shape not in ((), (2,)):
        raise InputError(f"start must be (row, column) or a state, not {options['start']!r}")
    row, column = start.tolist() if start.shape else maze.cell_of(int(start))
    if not (maze.contains((row, column)) and level.can_stand[row, column]):
        raise InputError(f"the robot cannot start at {row},{column}: that is outside, a wall, or an exit")
    return maze.state_of((row, column))


def _lake_named(name: str | None) -> list[str]:
    """Return one of FrozenLake's maps, or a random one if there is no name."""
    if name not in (None, *frozen_lake.MAPS):
        raise InputError(f"map_name must be {' or '.join(map(repr, frozen_lake.MAPS))}, not {name!r}")
    return frozen_lake.MAPS[name] if name else frozen_lake.generate_random_map()


def _row_text(row: Any) -> str:
    """Return a row of a map as text. FrozenLake's own `desc` is an array of single bytes."""
    if isinstance(row, bytes):
        return row.decode()
    return "".join(map(_row_text, row)) if isinstance(row, list | tuple | np.ndarray) else str(row)
