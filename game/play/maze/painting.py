"""Applies the editor's tools to a level. Levels never change, so each tool produces an `Edit`."""

import itertools
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...levels.formats import word_grid
from ...levels.validation import validate
from ...render.maze.cell_types import CellType, Jump, type_of
from ...sim.level import MazeLevel
from ...sim.maze.cells import END, Kind
from ...sim.maze.layout import FLOOR, GOAL, LONE_FLOOR, START, Cell, Maze, neighbour
from ...sim.settings.maze import CellKind


class Edit(NamedTuple):
    """An edit holds a level's new mazes and its changed settings."""

    mazes: tuple[Maze, ...]  # one for each stage
    settings: dict[str, Any]  # those that change, as a file would give them. None unsets one

    def applied_to(self, level: MazeLevel) -> MazeLevel:
        settings = validate(type(level.settings), given_in(level), self.settings) if self.settings else level.settings
        return MazeLevel(settings, self.mazes[0], self.mazes[1:])


def given_in(level: MazeLevel) -> dict[str, Any]:
    return level.settings.model_dump(exclude_unset=True, mode="json")


def mazes_of(level: MazeLevel) -> tuple[Maze, ...]:
    return level.maze, *level.later_mazes


def back_to(level: MazeLevel, keys: Collection[str]) -> Edit:
    """Return the edit that restores a level's mazes, and these of its settings."""
    given = given_in(level) if keys else {}
    return Edit(mazes_of(level), {key: given.get(key) for key in keys})


class Canvas:
    """A canvas is one stage of a level while it is being painted."""

    def __init__(self, level: MazeLevel, stage: int) -> None:
        self.level, self.stage, self.maze = level, stage, mazes_of(level)[stage]
        self.kinds, self._words_in_use = dict(level.settings.cells), level.stages[stage].kinds

    def edit(self) -> Edit:
        if self.stage:
            _check_is_grid(self.maze)
        mazes = list(mazes_of(self.level))
        mazes[self.stage] = self.maze
        if self.kinds == self.level.settings.cells:
            return Edit(tuple(mazes), {})
        cells = {word: kind.model_dump(exclude_unset=True) for word, kind in self.kinds.items()}
        return Edit(tuple(mazes), {"cells": cells})

    def word_at(self, cell: Cell) -> str:
        return self.maze.vocabulary[self.maze.words[cell]]

    def wall(self, cell: Cell, direction: int, builds: bool) -> None:
        """Build or remove a wall. A cell that is then walled in on every side becomes a block."""
        self.maze = self.maze.with_wall(cell, direction, builds)
        self._mark_lone_floor(np.zeros(self.level.shape, np.bool_))

    def block(self, cell: Cell) -> None:
        if cell != self.maze.start and not self.maze.solid[cell]:
            self.clear(cell)
            floor, block = ~self.maze.solid, np.zeros(self.level.shape, np.bool_)
            floor[cell], block[cell] = False, True
            self._write(cell, FLOOR)
            self.maze = self.maze.without(block)
            self._mark_lone_floor(floor)

    def clear(self, cell: Cell) -> None:
        """Make the cell plain floor. A jump and the cell where it lands are removed together."""
        maze, word, floor = self.maze, self.word_at(cell), ~self.maze.solid
        if maze.solid[cell]:
            for direction in range(4):
                beyond = neighbour(cell, direction)
                if maze.contains(beyond) and floor[beyond]:
                    self.maze = self.maze.with_wall(cell, direction, False)
        if maze.goals[cell]:
            self._set_goal(cell, False)
        floor[cell] = True
        self._write(cell, FLOOR)
        self._tidy_jumps(word)
        self._mark_lone_floor(floor)

    def start(self, cell: Cell) -> None:
        if cell != self.maze.start:
            is_goal = bool(self.maze.goals[cell])
            self.clear(cell)
            floor, self.maze = ~self.maze.solid, self.maze.with_start(cell)
            self._set_goal(cell, is_goal)
            self._mark_lone_floor(floor)

    def goal(self, cell: Cell, is_the_only_one: bool) -> None:
        self.clear(cell)
        floor = ~self.maze.solid
        if is_the_only_one:
            self.maze = self.maze.with_goals([])
        self._set_goal(cell, True)
        self._mark_lone_floor(floor)

    def paint(self, cell: Cell, cell_type: type[CellType], reward: float) -> None:
        """Make the cell a special one, unless it is the start."""
        word = self._word_for(cell_type.WORD, reward, cell_type.THEN) if cell_type.WORD else f"{reward:+g}"
        if cell != self.maze.start and self.word_at(cell) != word:
            self.clear(cell)
            self._write(cell, word)

    def jump(self, cell: Cell, destination: Cell, reward: float) -> None:
        if cell == self.maze.start:
            raise InputError("The start cannot be a jump: move the start first.")
        self.clear(cell)
        landing = self.word_at(destination)
        if destination == self.maze.start:
            landing = START
        elif self.maze.solid[destination] or self.maze.goals[destination] or landing in self._words_in_use:
            raise InputError("A jump must lead to a floor cell, or to the start.")
        elif landing in (FLOOR, LONE_FLOOR):
            landing = self._new_word("a")
            self._write(destination, landing)
        self._write(cell, self._word_for(Jump.WORD, reward, landing))

    def _set_goal(self, cell: Cell, is_goal: bool) -> None:
        goals = self.maze.goals.copy()
        goals[cell] = is_goal
        self.maze = replace(self.maze, goals=goals)

    def _write(self, cells: Any, word: str) -> None:
        """Write a word in one cell, or in the cells of a mask."""
        maze = self.maze
        if maze.words[cells].any() or word != FLOOR:
            words = maze.words.copy()
            words[cells] = len(maze.vocabulary)
            self.maze = maze.with_words(words, [*maze.vocabulary, word])

    def _mark_lone_floor(self, floor: Any) -> None:
        """Give floor that has a wall on every side a word of its own, so that it is not read as a block."""
        maze = self.maze
        marked = maze.where(LONE_FLOOR)
        is_lone = (maze.exits == 0) & ~maze.goals & (marked | (floor & (maze.words == 0)))
        is_lone[maze.start] = False
        if (is_lone != marked).any():
            self._write(marked, FLOOR)
            self._write(is_lone, LONE_FLOOR)

    def _tidy_jumps(self, erased: str) -> None:
        """Remove the jumps that led to an erased cell, and a landing that nothing leads to any more."""
        for word in self.maze.vocabulary:
            then = self.kinds[word].then if word in self.kinds else None
            if then in (erased, GOAL) and then != END and not self.maze.where(then).any():
                self._write(self.maze.where(word), FLOOR)
        landing = self.kinds[erased].then if erased in self.kinds else None
        still_used = {self.kinds[word].then for word in self.maze.vocabulary if word in self.kinds}
        if landing in self.maze.vocabulary and landing not in (*still_used, *self._words_in_use):
            self._write(self.maze.where(landing), FLOOR)

    def _word_for(self, stem: str, reward: float, then: str | None) -> str:
        """Return the level's word for cells with this rule and of this type. If it has none, declare one."""
        declared = CellKind(reward=reward, then=then) if then else CellKind(reward=reward)
        rule = Kind(reward, ends=then == END)  # the words compared have one rule, so only their names can differ

        def is_same_type(word: str) -> bool:
            return type(type_of(word, rule, self.maze)) is type(type_of(stem, rule, self.maze))

        known = (word for word, each in self.kinds.items() if each == declared and is_same_type(word))
        word = next(known, None) or self._new_word(stem)
        self.kinds.setdefault(word, declared)
        return word

    def _new_word(self, stem: str) -> str:
        taken = {*self.kinds, *(kind.then for kind in self.kinds.values()), *self.maze.vocabulary}
        words = itertools.chain([stem], (f"{stem}{number}" for number in itertools.count(2)))
        return next(word for word in words if word not in taken)


def with_wind(level: MazeLevel, columns: Collection[int], strength: int) -> Edit:
    wind = list(level.settings.wind or [0] * level.maze.columns)
    for column in columns:
        wind[column] = strength
    return Edit(mazes_of(level), {"wind": wind if any(wind) else None})


def with_change_at(level: MazeLevel, step: int) -> Edit:
    """Add a stage from `step` on, which starts as a copy of the one in force."""
    steps = [change.step for change in level.settings.changes]
    if step == 0 or step in steps:
        raise InputError("A grid already begins at this step. Play or step on to where the change should come.")
    mazes, stage = mazes_of(level), level.stage_at(step)
    _check_is_grid(mazes[stage])
    changes = [{"step": each} for each in sorted([*steps, step])]
    return Edit(mazes[: stage + 1] + mazes[stage:], {"changes": changes})


def without_change_in_force(level: MazeLevel, step: int) -> Edit:
    """Remove the stage that is in force at `step`, so that the one before it lasts longer."""
    changes, mazes = [{"step": change.step} for change in level.settings.changes], list(mazes_of(level))
    if stage := level.stage_at(step):
        del changes[stage - 1], mazes[stage]
    return Edit(tuple(mazes), {"changes": changes or None})


def _check_is_grid(maze: Maze) -> None:
    if not word_grid.can_show(maze):
        reason = "A change is a grid of whole cells, so it cannot have thin walls, or its start on a goal."
        raise InputError(f"{reason} Use Blocks.")
