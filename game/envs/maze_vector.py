"""Many copies of a maze or a grid, for `gymnasium.make_vec`."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from ..sim.engine.batch import Batch
from ..sim.engine.state import Array
from ..sim.level import MazeLevel
from ..sim.maze.model import ways_of
from ..sim.maze.new_grid import new_grid
from ..sim.maze.steered import Robots, step_robots
from . import lake
from .common import check_render_mode
from .maze import ACTION_MASKS, ACTIONS_MEAN, LakeEnv, MazeEnv, start_from
from .vector import CompiledVectorEnv
from .viewer import Viewer

STEPS_ROLLED_AHEAD = 250
NEVER = -1


class MazeVectorEnv(CompiledVectorEnv):
    ACTIONS_MEAN = ACTIONS_MEAN
    SINGLE: type[MazeEnv] = MazeEnv

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        """`options` are those of the single environment."""
        check_render_mode(render_mode, ("rgb_array", "ansi"))
        single = self.SINGLE(**options)
        spaces = single.observation_space, single.action_space
        super().__init__(num_envs, spaces, options.get("seed"), autoreset_mode, max_episode_steps)
        self.metadata["render_modes"] = ["rgb_array", "ansi"]
        self.level, self.render_mode = single.level, render_mode
        self._grids = Batch(map(new_grid, self.level.stages))
        self._starts = np.array([stage.maze.state_of(stage.maze.start) for stage in self.level.stages])
        self._exits = np.stack([stage.maze.exits.ravel() for stage in self.level.stages])
        self._robots = _new_robots(self.level, self.num_envs)
        self._steps_rolled = 0  # how many more are sure to find their rolls ready
        self._last_actions = np.zeros(self.num_envs, np.int64)
        self._viewers: dict[int, Viewer] = {}  # by stage

    def _begin(self, envs: Array, seeded: Array, options: dict[str, Any]) -> None:
        robots = self._robots
        if len(seeded):
            robots.steps[seeded] = robots.stages[seeded] = 0
            robots.rolls_used[seeded], self._steps_rolled = robots.rolls.shape[1], 0
        stages, starts = robots.stages[envs], self._starts
        if options:
            starts = starts.copy()
            for stage in set(stages.tolist()):
                starts[stage] = start_from(self.level.stages[stage], options)
        robots.states[envs], robots.trial_steps[envs], robots.last_chances[envs] = starts[stages], 0, 1

    def _advance(self, actions: Array, resting: Array, rewards: Array, terminated: Array, truncated: Array) -> None:
        if self._steps_rolled == 0:
            self._roll_ahead()
        self._steps_rolled -= 1
        step_robots(self._grids, self._robots, actions, resting, rewards, terminated, truncated)
        if self.render_mode:
            self._last_actions[:] = actions

    def _roll_ahead(self) -> None:
        """Each robot's rolls come from its own generator, in the order in which a single environment draws them."""
        rolls, used = self._robots.rolls, self._robots.rolls_used
        for env in np.flatnonzero(used).tolist():
            row = rolls[env]
            left = len(row) - int(used[env])
            row[:left] = row[len(row) - left :]
            self._generator(env).random(out=row[left:])
        used[:], self._steps_rolled = 0, STEPS_ROLLED_AHEAD

    def _observe(self) -> tuple[Array, dict[str, Array]]:
        robots = self._robots
        if len(self._exits) == 1:
            exits = self._exits[0].take(robots.states)  # three times as quick
        else:
            exits = self._exits[robots.stages, robots.states]
        fields = {"action_mask": ACTION_MASKS.take(exits, axis=0), "prob": robots.last_chances.copy()}
        return robots.states.copy(), fields

    def render(self) -> Any:
        return tuple(map(self._frame, range(self.num_envs)))

    def _frame(self, env: int) -> Any:
        stage, state = int(self._robots.stages[env]), int(self._robots.states[env])
        if self.render_mode == "ansi":
            last_action = int(self._last_actions[env]) if self._robots.trial_steps[env] else None
            return lake.ansi_of(self.level.stages[stage], state, last_action)
        if self.render_mode is None:
            return None
        if stage not in self._viewers:
            self._viewers[stage] = Viewer(self.level.stages[stage], has_window=False)
        self._viewers[stage].reset(state)
        return self._viewers[stage].picture()


class LakeVectorEnv(MazeVectorEnv):
    SINGLE = LakeEnv


def _new_robots(level: MazeLevel, count: int) -> Robots:
    settings = level.settings
    ways = np.array(ways_of(settings.slip), [("chance", float), ("direction", np.int64)])
    rolls_a_step = (1 if ways.shape[1] > 1 else 0) + (2 if settings.reward_noise else 0)
    rolls = np.zeros((count, rolls_a_step * STEPS_ROLLED_AHEAD))
    return Robots(
        stands=np.stack([stage.can_stand.ravel() for stage in level.stages]),
        stage_ends=np.array([*(change.step for change in settings.changes), NEVER]),
        ways=ways,
        step_limit=level.step_limit,
        states=np.zeros(count, np.int64),
        stages=np.zeros(count, np.int64),
        steps=np.zeros(count, np.int64),
        trial_steps=np.zeros(count, np.int64),
        last_chances=np.ones(count),
        rolls=rolls,
        rolls_used=np.full(count, rolls.shape[1]),
    )
