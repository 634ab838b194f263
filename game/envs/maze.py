"""A maze or a grid, for Gymnasium. An episode is a trial."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from ..errors import InputError
from ..levels.files import blaming
from ..levels.loading import open_level, read_level
from ..levels.opened import Choices
from ..sim.level import MazeLevel
from ..sim.maze.layout import Cell, open_ways
from ..sim.maze.model import Transition, transitions
from ..sim.maze.new_grid import new_grid
from ..sim.maze.run import MazeRun
from ..sim.settings import MazeSettings
from .common import METADATA, check_render_mode, picture, warn_of_idle

_ACTION_MASKS = list(open_ways(np.arange(16, dtype=np.uint8)).astype(np.int8))  # for each set of exits


class MazeEnv(gymnasium.Env[int, int]):
    """Observes row × columns + column. Acts left, down, right or up, by the level's own rules."""

    metadata = METADATA

    def __init__(
        self,
        level: str | Path | None = None,
        render_mode: str | None = None,
        start: Cell | None = None,
        goal: Cell | None = None,
        desc: Iterable[Any] | None = None,
        **settings: Any,
    ) -> None:
        """`desc` is a map given row by row, as FrozenLake takes it."""
        check_render_mode(render_mode)
        self.level = _read(level, desc, Choices(settings, start, [goal] if goal else ()))
        warn_of_idle(settings, lambda key: MazeSettings.is_rule(key.split(".")[0]) or key in ("seed", "step_limit"))
        self.render_mode = render_mode
        self.observation_space: Any = gymnasium.spaces.Discrete(self.level.maze.exits.size)
        self.action_space: Any = gymnasium.spaces.Discrete(4)
        self._first_seed = settings.get("seed")
        self._step_limit, self._noise = self.level.step_limit, self.level.settings.reward_noise
        self._steps = self._trial_steps = 0
        self._enter_stage()
        self._state = self._grid.start

    def _enter_stage(self) -> None:
        """The level's changes go by the steps taken since the last seeded reset."""
        stage = self.level.stage_at(self._steps)
        coming = self.level.settings.changes[stage:]
        self._now, self._next_change = self.level.stages[stage], coming[0].step if coming else None
        self._grid, self._exits = new_grid(self._now), self._now.maze.exits.tobytes()
        self._known: dict[int, dict[int, list[Transition]]] = {}
        vars(self).pop("P", None)

    def _transitions(self, state: int) -> dict[int, list[Transition]]:
        """Worked out by the grid's own step, once for each state."""
        if self._now.can_stand.flat[state]:
            found = {action: transitions(self._grid, state, action) for action in range(4)}
        else:
            found = {action: [Transition(1.0, state, 0.0, True)] for action in range(4)}
        self._known[state] = found
        return found

    @cached_property
    def P(self) -> dict[int, dict[int, list[Transition]]]:
        """P[state][action] lists (probability, next state, reward, done), as in Gymnasium's toy-text environments."""
        return {state: self._known.get(state) or self._transitions(state) for state in range(len(self._exits))}

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        """`options` may give a `start` for this episode: (row, column), or a state."""
        seed, self._first_seed = self._first_seed if seed is None else seed, None
        super().reset(seed=seed)
        if seed is not None and self.level.later_mazes:
            self._steps = 0
            self._enter_stage()
        self._state, self._trial_steps = self._start_from(options) if options else self._grid.start, 0
        return self._state, {"action_mask": _ACTION_MASKS[self._exits[self._state]].copy(), "prob": 1.0}

    def _start_from(self, options: dict[str, Any]) -> int:
        if unknown := options.keys() - {"start"}:
            raise InputError(f"reset() has no option {min(map(str, unknown))!r}: it takes only 'start'")
        maze, start = self._now.maze, np.asarray(options["start"])
        if start.dtype.kind not in "iu" or start.shape not in ((), (2,)):
            raise InputError(f"start must be (row, column) or a state, not {options['start']!r}")
        row, column = start.tolist() if start.shape else maze.cell_of(int(start))
        if not (maze.contains((row, column)) and self._now.can_stand[row, column]):
            raise InputError(f"the robot cannot start at {row},{column}: that is outside, a wall, or an exit")
        return maze.state_of((row, column))

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        outcomes = (self._known.get(self._state) or self._transitions(self._state)).get(int(action))
        if outcomes is None:
            raise ValueError(f"an action is 0 to 3, for left, down, right and up, not {action!r}")
        chance, self._state, reward, done = outcomes[0] if len(outcomes) == 1 else self._draw_from(outcomes)
        if self._noise:
            reward += self.np_random.normal(0, self._noise)
        self._steps += 1
        self._trial_steps += 1
        if self._steps == self._next_change:
            self._enter_stage()
            if not (done or self._now.can_stand.flat[self._state]):
                self._state = self._grid.start
        info = {"action_mask": _ACTION_MASKS[self._exits[self._state]].copy(), "prob": chance}
        return self._state, reward, done, self._trial_steps >= self._step_limit and not done, info

    def _draw_from(self, outcomes: list[Transition]) -> Transition:
        roll = self.np_random.random()
        for outcome in outcomes:
            roll -= outcome.chance
            if roll < 0:
                break
        return outcome

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        run = MazeRun(self._now)
        run.score.state = self._state
        return picture(run)


def _read(name: str | Path | None, desc: Iterable[Any] | None, choices: Choices) -> MazeLevel:
    if desc is None:
        level = open_level(name or "cs200", choices).level
    elif name is None:
        with blaming("desc"):
            rows = desc.splitlines() if isinstance(desc, str) else map(_row_text, desc)
            level = read_level("\n".join(rows).encode(), choices).level
    else:
        raise InputError("give either level or desc, not both")
    if not isinstance(level, MazeLevel):
        raise InputError(f"{name} is not a maze")
    return level


def _row_text(row: Any) -> str:
    """FrozenLake's own `desc` is an array of single bytes."""
    if isinstance(row, bytes):
        return row.decode()
    return "".join(map(_row_text, row)) if isinstance(row, list | tuple | np.ndarray) else str(row)
