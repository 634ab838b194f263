"""A robot learning a maze."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from game.sim.compiled import Array, loop_for
from game.sim.history import HIGH
from game.sim.level import MazeLevel
from game.sim.maze.course import NEVER, TRAIL, Course, cells_of, walk
from game.sim.maze.hash_table import HashTable
from game.sim.maze.layout import COLUMN_STEP, ROW_STEP, Cell, Maze
from game.sim.maze.robot import Robot
from game.sim.simulation import LearnerFactory, Simulation, Summary, curve
from game.sim.state import within

FOREVER = 2**62


class MazeState(NamedTuple):
    course: Course
    robot: Robot


class MazeRun(Simulation[MazeLevel]):
    CURVES = ("last_trial_steps",)
    state: MazeState

    def __init__(self, level: MazeLevel, own_learner: LearnerFactory | None = None) -> None:
        self.level, self.own_learner = level, own_learner
        self.state = MazeState(Course.of(level.maze, level.step_limit), self._new_robot())
        self.score.optimistic = self._starts_optimistic()

    def _new_robot(self) -> Robot:
        settings = self.level.settings
        create = self.own_learner or settings.LEARNERS[settings.learner].load().create
        return create(settings, self.level.k)

    def _starts_optimistic(self) -> bool:
        return self.robot.is_optimist and not self.level.shares_keys

    @property
    def maze(self) -> Maze:
        return self.level.maze

    @property
    def robot(self) -> Robot:
        return self.state.robot

    @property
    def table(self) -> HashTable:
        return self.state.robot.table

    @property
    def score(self) -> Any:
        return self.state.course.score[0]

    @property
    def steps(self) -> int:
        return int(self.score.steps)

    @property
    def trials(self) -> int:
        return int(self.score.trials)

    @property
    def proved(self) -> bool:
        return bool(self.score.proved_trial != NEVER)

    @property
    def cell(self) -> Cell:
        return int(self.score.row), int(self.score.column)

    @property
    def halt(self) -> str | None:
        start = self.maze.start
        if self.table.counts[0].overflowed:
            return (
                f"The hash table is full: all {self.table.capacity:,} slots are in use, and the robot has "
                "met one more cell. Raise capacity, or leave it unset so that the table grows."
            )
        if not self.maze.exits[start] and not self.maze.goals[start]:
            return f"The start, {start[0]},{start[1]}, is walled in. Open one of its walls, or move the start."
        return None

    @property
    def has_nowhere_to_go(self) -> bool:
        """The start is a goal, and a trial of no steps has shown that."""
        return bool(
            self.maze.goals[self.maze.start] and self.trials and not (self.score.length or self.score.last_length)
        )

    def why_no_proof(self) -> str | None:
        """What rules out a proof of the shortest path, if anything does."""
        level, shortest = self.level, self.maze.shortest
        if shortest is None:
            return "No goal can be reached from the start: open a wall, or move the start or the goal."
        if not self.robot.is_optimist:
            return "This learner cannot prove a path: its predictions may exceed the true distance."
        if level.shares_keys:
            return f"k = {level.k} is below the maze's width, {self.maze.columns}, so cells share keys."
        if not self.score.optimistic:
            return "An edit may have left predictions too high, so there is no proof until a reset."
        if level.step_limit < shortest:
            return f"step_limit is {level.step_limit:,}, but the shortest path takes {shortest:,} steps."
        if shortest and level.settings.uses("learning_rate") and not level.settings.value("learning_rate"):
            return "With learning_rate = 0, the robot learns nothing."
        return None

    def advance(self, steps: int, last_trial: int | None = None, until_proved: bool = False) -> None:
        """It stops early at the end of `last_trial`, or at the proof if asked to."""
        last_step = min(self.steps + steps, FOREVER)
        if self.maze.goals[self.maze.start]:  # such trials take no steps, so one is enough unless more are asked for
            last_trial = min(
                self.trials + steps, self.trials + (not self.has_nowhere_to_go) if last_trial is None else last_trial
            )
        last_trial = FOREVER if last_trial is None else last_trial
        while not self.halt and not (until_proved and self.proved):
            loop_for(walk, self.robot)(*self.state, last_step, last_trial, until_proved)
            counts = self.table.counts[0]
            if counts.overflowed:
                self.table.values[-1] = 0  # the step that found no room wrote to the spare slot
            if counts.overflowed or not counts.cramped:
                return
            self.use_table(self.table.grown())

    def warm_up(self) -> None:
        self.advance(0)
        if self.table.grows and 2 * self.maze.exits.size > self.table.capacity:
            self.table.resized(1).grown()

    def use_table(self, table: HashTable) -> None:
        self.state = self.state._replace(robot=self.robot.with_table(table))

    def change(self, level: MazeLevel) -> None:
        old, self.level = self.level, level
        start_row, start_column = level.maze.start
        course = self.state.course._replace(start_row=start_row, start_column=start_column, step_limit=level.step_limit)
        if any(getattr(old.settings, key) != getattr(level.settings, key) for key in ("learner", "k", "capacity")):
            self.state = MazeState(course, self._new_robot())
            self.score.optimistic, self.score.proved_trial = self._starts_optimistic(), NEVER
        else:
            self.state = MazeState(course, self.robot.tuned(level.settings))
        if level.maze is not old.maze and level.maze != old.maze:
            self._edit(old.maze, level.maze)

    def _edit(self, old: Maze, new: Maze) -> None:
        score = self.score
        self.state.course.cells[:] = cells_of(new)
        self.table.values[self.table.slots_of(self.table.keys_of(*np.nonzero(new.goals & ~old.goals)))] = 0
        # New walls only lengthen paths, so predictions stay at or below the truth. Short cuts do not.
        shortened = (new.exits & ~old.exits).any() or (new.goals != old.goals).any()
        if (shortened and self.table.used) or self.level.shares_keys:
            score.optimistic = False
        score.proved_trial = NEVER
        if score.length == 0:
            score.row, score.column = new.start
        elif not new.exits[self.cell]:
            self.state.course.carry_back()
        score.clean_trial = score.length == 0
        self.robot.begin_trial()

    def predictions(self, rows: slice = slice(None), columns: slice = slice(None)) -> Array:
        """The predicted steps to the goal from each cell, or NaN where the robot remembers nothing."""
        return self.ask_robot("predictions", rows, columns)

    def ask_robot(self, question: str, rows: slice, columns: slice) -> Any:
        """What one of the robot's methods for onlookers says of these cells; None if it has no such method."""
        if not hasattr(self.robot, question):
            return None
        row_numbers, column_numbers = self._coordinates
        cells = row_numbers[rows], column_numbers[:, columns], self.maze.exits[rows, columns]
        return getattr(self.robot, question)(*cells)

    def prediction_at(self, cell: Cell) -> float | None:
        prediction = float(self.predictions(*(slice(place, place + 1) for place in cell))[0, 0])
        return None if np.isnan(prediction) else prediction

    def slot_predictions(self, stride: int) -> Array:
        """The prediction held in every so-manyth slot of the table."""
        rows, columns = np.divmod(self.table.keys[:-1:stride].astype(np.int64) - 1, self.level.k)
        exits = self.maze.exits[rows.clip(0, self.maze.rows - 1), columns.clip(0, self.maze.columns - 1)]
        return self.robot.predictions(rows, columns, exits)

    @property
    def has_note(self) -> bool:
        """Whether the present robot has taken a step, and noted what it worked out."""
        return bool(self.table.used or (self.own_learner and self.steps))

    @cached_property
    def _coordinates(self) -> tuple[Array, ...]:
        return np.indices(self.maze.exits.shape, sparse=True)

    def trail(self, most: int = TRAIL + 1) -> list[Cell]:
        """The cells of the latest trial, oldest first: as many as are remembered."""
        score = self.score
        if score.length or not score.end_length:
            (row, column), length = self.cell, score.length
        else:
            row, column, length = int(score.end_row), int(score.end_column), score.end_length
        cells = [(row, column)]
        steps = np.arange(self.steps - 1, self.steps - 1 - min(length, most - 1), -1)
        for direction in self.state.course.trail[steps % TRAIL].tolist():
            row, column = row - ROW_STEP[direction], column - COLUMN_STEP[direction]
            cells.append((row, column))
        return cells[::-1]

    @property
    def ended_at_goal(self) -> bool:
        return bool(self.maze.goals[self.score.end_row, self.score.end_column])

    @property
    def last_direction(self) -> int:
        return int(self.state.course.trail[(self.steps - 1) % TRAIL])

    def summary(self) -> Summary:
        return {
            "rows": self.maze.rows,
            "columns": self.maze.columns,
            "shortest": self.maze.shortest,
            "trials": self.trials,
            "steps": self.steps,
            "last_trial_steps": int(self.score.last_length) if self.trials else None,
            "reached": self.ended_at_goal if self.trials else None,
            "proved": self.proved,
            "table_used": None if self.own_learner else self.table.used,
            "capacity": self.table.capacity,
            "extra_probes": int(self.table.counts[0].extra_probes),
        }

    def learning_curve(self, measure: str | None = None) -> tuple[Array, Array]:
        lengths = self.state.course.lengths
        return curve(lengths, np.where(lengths.series(0, HIGH) < self.level.step_limit, lengths.series(0), np.nan))

    def is_consistent(self) -> bool:
        course, score, table = self.state.course, self.score, self.table
        return (
            np.array_equal(course.cells, cells_of(self.maze))
            and self.maze.contains(self.cell)
            and self.maze.contains((score.end_row, score.end_column))
            and (self.maze.exits[self.cell] != 0 or self.cell == self.maze.start)
            and within(np.array([score.steps, score.trials]), 0, FOREVER // 2)
            and within(np.array([score.length, score.last_length, score.end_length]), 0, score.steps)
            and within(course.trail, 0, 3)
            and all(self.maze.contains(cell) for cell in self.trail())
            and within(course.visits, 0, FOREVER)
            and course.lengths.is_consistent()
            and table.is_consistent()
            and self.robot.is_consistent()
            and self.level.settings.capacity in (None, table.capacity)
        )
