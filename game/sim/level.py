"""A level: all that is needed to start a run."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .maze.cells import NOWHERE, GridError, Kind, kinds_in
from .maze.layout import DIRECTION_NAMES, Maze
from .settings import MazeSettings, TaskSettings, WorldSettings
from .tasks.task import Task


@dataclass(frozen=True)
class MazeLevel:
    """A maze is the simplest grid: every step pays −1, and nothing is left to chance."""

    settings: MazeSettings
    maze: Maze
    later_mazes: tuple[Maze, ...] = ()  # one for each of the settings' `changes`

    def __post_init__(self) -> None:
        self._check()
        if "learner" not in self.settings.model_fields_set:
            is_plain = all(stage.is_plain for stage in self.stages)
            settings = self.settings.model_copy(update={"learner": "td" if is_plain else "q"})
            settings.model_fields_set.remove("learner")  # so that it is chosen again when the level changes
            object.__setattr__(self, "settings", settings)
        if self.settings.learner_class.COUNTS_STEPS:
            self.check_steps_can_be_counted(self.settings.learner)

    def _check(self) -> None:
        wind, columns = self.settings.wind, self.maze.columns
        if wind and len(wind) != columns:
            problem = f"wind has {len(wind)} numbers, but the grid has {columns} columns: give one for each column"
            raise GridError(problem, ("wind",))
        if len(self.later_mazes) != len(self.settings.changes):
            raise GridError("each of the [[changes]] needs a step and a grid", ("changes",))
        if self.cells_where(lambda kind: kind.takes_robot_away and not kind.on_leaving)[self.maze.start]:
            row, column = self.maze.start
            raise GridError(f"the robot cannot stand at {row},{column}, so it cannot start there: move the start")
        if challenge := self.settings.challenge:
            for name in filter(None, (challenge.route_ends_at, *challenge.route_avoids)):
                if not self.cells_named(name).any():
                    raise GridError(f"the route names {name!r}, but the grid has no such word or cell", ("challenge",))
        for stage, maze in enumerate(self.later_mazes, 1):
            try:
                if maze.exits.shape != self.shape:
                    sizes = "{} × {}, but the first is {} × {}".format(*maze.exits.shape, *self.shape)
                    raise GridError(f"the grid of change {stage} is {sizes}: make them the same size", ("changes",))
                kinds_in(maze, self.settings)
            except GridError as error:
                error.stage = stage
                raise

    def check_steps_can_be_counted(self, learner: str) -> None:
        """Refuse slip, wind and jumps, for a robot that expects each move to lead to the next cell."""
        for stage in self.stages:
            if self.settings.slip or stage.has_detours:
                cause = "slip" if self.settings.slip else "wind" if any(self.settings.wind) else "jumps"
                raise GridError(
                    f"{learner} only counts steps, and trusts each move to go where it is aimed. This level has "
                    f"{cause}{', or cells that pay on leaving' if cause == 'jumps' else ''}: use q or sarsa, "
                    "which are TD learners that allow for that",
                    ("learner",),
                )

    @property
    def shape(self) -> tuple[int, int]:
        return self.maze.rows, self.maze.columns

    @property
    def description(self) -> str:
        return "a {} of {} × {} cells".format("maze" if self.is_plain else "grid", *self.shape)

    @property
    def action_names(self) -> tuple[str, ...]:
        return DIRECTION_NAMES

    def name_of(self, state: int) -> str:
        return str(self.maze.cell_of(state))

    @property
    def k(self) -> int:
        return self.settings.k or self.maze.columns

    @property
    def step_limit(self) -> int:
        return self.settings.step_limit or max(10_000, 4 * self.maze.exits.size)

    @property
    def stages(self) -> list["MazeLevel"]:
        """The level between one change and the next, as levels with no changes."""
        return self._stages if self.later_mazes else [self]

    @cached_property
    def _stages(self) -> list["MazeLevel"]:
        settings = self.settings.model_copy(update={"changes": (), "challenge": None})
        return [MazeLevel(settings, maze) for maze in (self.maze, *self.later_mazes)]

    def stage_at(self, step: int) -> int:
        return bisect_right([change.step for change in self.settings.changes], step)

    def with_maze(self, maze: Maze, stage: int = 0) -> "MazeLevel":
        mazes = [self.maze, *self.later_mazes]
        mazes[stage] = maze
        return replace(self, maze=mazes[0], later_mazes=tuple(mazes[1:]))

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return kinds_in(self.maze, self.settings)

    def cells_where(self, test: Callable[[Kind], bool]) -> NDArray[np.bool_]:
        """Return the cells of the kinds that pass a test. `G` is none of them."""
        passes = [word in self.kinds and test(self.kinds[word]) for word in self.maze.vocabulary]
        if not any(passes):
            return np.zeros(self.shape, np.bool_)
        return np.array(passes)[self.maze.words] & ~self.maze.goals

    def cells_named(self, name: str) -> NDArray[np.bool_]:
        """Return the cells that have a word, or the one at "row,column"."""
        place = re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", name)
        if not place:
            return self.maze.where(name)
        rows, columns = np.indices(self.shape, sparse=True)
        return (rows == int(place[1])) & (columns == int(place[2]))

    @property
    def is_plain(self) -> bool:
        """Whether the value of a cell is just minus its distance from a goal."""
        settings = self.settings
        rewards = settings.step_reward, settings.reward("goal_reward"), settings.reward("bump_reward")
        return (
            rewards == (-1, -1, -1)
            and settings.discount_rate == 1
            and not (self.has_chance or any(settings.wind) or self.kinds)
        )

    def has_rules_of(self, other: "MazeLevel") -> bool:
        """Return whether a step, and the best that can be done, are the same in both."""
        rules = (key for key in MazeSettings.model_fields if MazeSettings.is_rule(key))
        is_same_maze = self.maze is other.maze or self.maze == other.maze
        return is_same_maze and all(getattr(self.settings, key) == getattr(other.settings, key) for key in rules)

    @property
    def has_ends(self) -> bool:
        """Whether anything but `step_limit` can finish a trial."""
        return bool(self.maze.goals.any()) or any(kind.ends for kind in self.kinds.values())

    @property
    def has_model(self) -> bool:
        """Whether every transition is known, so that the level can be solved exactly. A grid's always are."""
        return True

    @property
    def has_other_ends(self) -> bool:
        """Whether a trial can end short of the goal, so that a short trial may be a bad one."""
        return any(kind.ends for kind in self.kinds.values())

    @property
    def has_chance(self) -> bool:
        return bool(self.settings.slip or self.settings.reward_noise)

    @property
    def has_detours(self) -> bool:
        """Whether, even with no slip, a step can end somewhere other than the next cell or the start."""
        start = self.maze.state_of(self.maze.start)
        jumps = (kind.on_leaving or kind.destination not in (NOWHERE, start) for kind in self.kinds.values())
        return any(self.settings.wind) or any(jumps)

    @cached_property
    def safe_maze(self) -> Maze:
        """The maze as a robot that counts steps feels it: a pit or a cliff is a wall, and an exit that pays a goal."""
        if len(self.maze.vocabulary) == 1:
            return self.maze
        hazards = self.cells_where(lambda kind: kind.takes_robot_away and not kind.is_prize)
        goals = self.maze.goals | self.cells_where(lambda kind: kind.is_prize)
        return Maze(self.maze.without(hazards).exits, self.maze.start, goals, np.zeros(self.shape, np.uint16))

    @cached_property
    def can_stand(self) -> NDArray[np.bool_]:
        """The cells from which the robot can take a step."""
        stands = ~(self.maze.solid | self.maze.goals)
        stands &= ~self.cells_where(lambda kind: kind.takes_robot_away and not kind.on_leaving)
        for kind in self.kinds.values():
            if kind.destination != NOWHERE:  # being sent to a cell does not count as entering it
                stands.flat[kind.destination] = True
        return stands

    @cached_property
    def shared_keys(self) -> NDArray[np.intp]:
        """The hash keys that more than one cell has."""
        if self.k >= self.maze.columns:
            return np.zeros(0, np.intp)
        rows, columns = np.nonzero(~self.maze.solid)
        return np.flatnonzero(np.bincount(self.k * rows + columns + 1) > 1)

    @property
    def shares_keys(self) -> bool:
        return self.settings.uses("k") and len(self.shared_keys) > 0


@dataclass(frozen=True)
class TaskLevel:
    settings: TaskSettings
    task: Task

    is_plain, has_other_ends = False, True  # see `MazeLevel`

    def __post_init__(self) -> None:
        settings, task = self.settings, self.task
        if settings.learner_class.NEEDS_GRID:
            raise InputError(f"{settings.learner} needs rows and columns, so it cannot learn a task")
        if settings.learner_class.NEEDS_MODEL and task.outcomes is None:
            raise InputError(
                f"{settings.learner} needs a table of transitions, P, and this task has none that is right"
            )
        if settings.start is not None and task.is_from_gymnasium:
            raise InputError("a Gymnasium environment chooses its own start")
        if settings.start is not None and settings.start not in task.states:
            raise InputError(f"start is {settings.start!r}, but the transitions have no such state: letter case counts")
        if not task.is_from_gymnasium and not task.is_not_terminal[self.start_chances.argmax()]:
            raise InputError(f"the start, {settings.start!r}, is terminal: it has no lines of its own")

    @property
    def has_model(self) -> bool:
        return self.task.outcomes is not None

    @property
    def shape(self) -> tuple[int]:
        return (len(self.task.states),)

    @property
    def description(self) -> str:
        states, actions = len(self.task.states), len(self.task.actions)
        return f"a task of {states:,} state{'s' * (states != 1)} and {actions} action{'s' * (actions != 1)}"

    @property
    def action_names(self) -> tuple[str, ...]:
        return self.task.actions

    def name_of(self, state: int) -> str:
        return self.task.states[state]

    @property
    def step_limit(self) -> int:
        return self.settings.step_limit or self.task.time_limit or 10_000

    @cached_property
    def start_chances(self) -> NDArray[np.float64]:
        """For each state, the probability that a trial begins there."""
        if self.task.start_chances is not None:
            return self.task.start_chances
        start = 0 if self.settings.start is None else self.task.states.index(self.settings.start)
        return (np.arange(len(self.task.states)) == start).astype(np.float64)

    @property
    def can_stand(self) -> NDArray[np.bool_]:
        return self.task.is_not_terminal

    @property
    def has_ends(self) -> bool:
        return self.task.outcomes is None or bool(self.task.outcomes["done"].any())

    @cached_property
    def has_chance(self) -> bool:
        rows = self.task.outcomes
        return rows is None or bool(self.start_chances.max() < 1 or (rows["chance"] < 1).any() or rows["noise"].any())

    def has_rules_of(self, other: "TaskLevel") -> bool:
        ours, theirs = ((each.settings.discount_rate, each.settings.start, each.task) for each in (self, other))
        return ours == theirs


@dataclass(frozen=True)
class WorldLevel:
    settings: WorldSettings

    @property
    def shape(self) -> tuple[int, int]:
        return self.settings.rows, self.settings.columns

    @property
    def description(self) -> str:
        return "a world of {} × {} cells".format(*self.shape)


TrialLevel = MazeLevel | TaskLevel  # a level that is played in trials
Level = MazeLevel | TaskLevel | WorldLevel
