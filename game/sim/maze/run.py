"""A robot learning a maze or a grid."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..engine.state import Array, Record, Role, copy_matching
from ..level import MazeLevel
from ..settings import MazeSettings
from ..simulation import Simulation, Summary, edits_the_run
from .answers import answers_for
from .hash_table import HashTable
from .layout import Cell, Maze
from .learner import NO_ACTION, GridSetup, MazeLearner
from .new_grid import new_grid
from .robot import TableRobot
from .scoreboard import CUT, LENGTH, RETURN, TRAIL, ReturnsLog, Scoreboard
from .solver import Solver
from .trials import NEVER, MazeState, Proof, run_trials

FOREVER = 2**62
Window = tuple[slice, slice]  # some rows and columns
WHOLE = slice(None), slice(None)


class MazeRun(Simulation[MazeLevel]):
    CURVES = {"last_trial_steps": "trial", "mean_return": "trial", "trials": "step", "total_reward": "step"}
    state: MazeState

    def __init__(
        self, level: MazeLevel, own_learner: Callable[[GridSetup], MazeLearner] | None = None, room: int = 0
    ) -> None:
        """Start a run. `room` is the size of the learner's memory, which may have grown before it was saved."""
        self.level, self.first_level, self.own_learner = level, level, own_learner
        self.stage = 0  # how many of the level's changes have happened
        self.returns_log: ReturnsLog | None = None
        self.answers = answers_for(self.now)
        grid, learner = new_grid(self.now), self._new_learner(room)
        scoreboard = Scoreboard.create(len(grid.cells), grid.start)
        self.state = MazeState(grid=grid, learner=learner, scoreboard=scoreboard, proof=self._new_proof(learner))

    def _setup(self) -> GridSetup:
        settings, maze = self.level.settings, self.level.maze
        return GridSetup(settings, np.random.default_rng(settings.seed), maze.exits.size, maze.columns)

    def _new_learner(self, room: int = 0) -> MazeLearner:
        create = self.own_learner or self.level.settings.learner_class.create
        learner = create(replace(self._setup(), room=room))
        if learner.COUNTS_STEPS:
            self.level.check_steps_can_be_counted("a Robot")
        return learner

    def _new_proof(self, learner: MazeLearner) -> Proof:
        return Proof.create(is_possible=learner.COUNTS_STEPS and (learner.IS_USERS or not self.now.shares_keys))

    @property
    def now(self) -> MazeLevel:
        """The level as it stands, after the changes that have happened so far."""
        return self.level.stages[self.stage]

    @property
    def maze(self) -> Maze:
        return self.now.maze

    @property
    def learner(self) -> MazeLearner:
        return self.state.learner

    @property
    def table(self) -> HashTable | None:
        return self.learner.table if isinstance(self.learner, TableRobot) else None

    @property
    def score(self) -> Record:
        return self.state.scoreboard.score

    @property
    def proof(self) -> Record:
        return self.state.proof.facts

    @property
    def steps(self) -> int:
        return int(self.score["steps"])

    @property
    def trials(self) -> int:
        return int(self.score["trials"])

    @property
    def proved(self) -> bool:
        return bool(self.proof["trial"] != NEVER)

    @property
    def cell(self) -> Cell:
        return self.maze.cell_of(self.score.state)

    @property
    def is_sweeping(self) -> bool:
        """Whether the next step is a sweep of dynamic programming, in which the robot stands still."""
        return isinstance(self.learner, Solver) and not self.learner.progress.is_finished

    @property
    def halt(self) -> str | None:
        safe = self.now.safe_maze
        ways = safe.exits if self.learner.COUNTS_STEPS else self.maze.exits
        can_wait = self._next_change and not self.learner.COUNTS_STEPS  # by bumping, until a way opens
        if not (ways[safe.start] or safe.goals[safe.start] or self.now.has_detours or can_wait):
            return "The start, {},{}, is walled in. Open one of its walls, or move the start.".format(*safe.start)
        return (self.answers.why_unbounded if self.is_sweeping else None) or self.learner.why_halted()

    @property
    def has_nowhere_to_go(self) -> bool:
        """Whether the start is a goal, and a trial of no steps has shown that."""
        score = self.score
        return bool(self.state.grid.starts_at_goal and score.trials and not (score.length or score.last_length))

    def why_no_proof(self) -> str | None:
        """Return what rules out a proof of the shortest path, or None if nothing does."""
        level = self.now
        if not self.learner.COUNTS_STEPS:
            return "This learner cannot prove a path: its values may exceed the true distance."
        if self._next_change:
            return f"The maze will change at step {self._next_change:,}, so a proof would not last."
        shortest = self.answers.shortest
        if shortest is None:
            return "No goal can be reached from the start: open a wall, or move the start or the goal."
        if self.own_learner and not self.proof.is_possible and not (self.table and level.shares_keys):
            return "Your robot has predicted more steps than the true distance, so it can prove nothing until a reset."
        if self.table and level.shares_keys:
            return f"k = {level.k} is below the maze's width, {self.maze.columns}, so cells share keys."
        if not self.proof.is_possible:
            return "An edit may have left predictions too high, so there is no proof until a reset."
        if level.step_limit < shortest:
            return f"step_limit is {level.step_limit:,}, but the shortest path takes {shortest:,} steps."
        if shortest and level.settings.uses("learning_rate") and not level.settings.value("learning_rate"):
            return "With learning_rate = 0, the robot learns nothing."
        return None

    # Going on.

    def advance(self, steps: int, last_trial: int | None = None, until_proved: bool = False) -> None:
        """Take so many steps, but stop at the end of `last_trial`, or at the proof if asked to."""
        last_step = min(self.steps + steps, FOREVER)
        # Where the start is a goal, a trial takes no steps. One of those is enough, unless more are asked for.
        most_trials = min(self.trials + steps + 1, FOREVER if last_trial is None else last_trial)
        while self.steps < last_step and self.trials < most_trials and not self.halt:
            if (until_proved and self.proved) or (last_trial is None and self.has_nowhere_to_go):
                return
            one_trial = last_trial is None and self.state.grid.starts_at_goal
            next_change = self._next_change or FOREVER
            self._advance_to(min(last_step, next_change), self.trials + 1 if one_trial else most_trials, until_proved)
            if self.steps == next_change:
                self.change(self.level)

    @property
    def _next_change(self) -> int | None:
        """The step at which the level's next grid takes over."""
        coming = self.level.settings.changes[self.stage :]
        return coming[0].step if coming else None

    def _advance_to(self, last_step: int, last_trial: int, until_proved: bool) -> None:
        state, learner = self.state, self.learner
        if isinstance(learner, Solver) and self.is_sweeping and self.steps < last_step:
            learner.sweep(self.answers.bounded_model)
            self.score.steps += 1
            return
        if self.returns_log:
            last_trial = self.returns_log.next_stop(last_trial)
        needs_audit = bool(self.own_learner) and not self.proved
        limits = self.level.step_limit, last_step, last_trial, until_proved or needs_audit
        run_trials(state.grid, learner, state.scoreboard, state.proof, *limits)
        if needs_audit and self.proved:
            predictions = np.nan_to_num(learner.values(self._states))
            state.proof.audit(predictions, self.now.safe_maze.distances, self.answers.shortest)
        if self.returns_log:
            self.returns_log.catch_up(state.scoreboard)
        if learner.needs_room():
            self.state = state.replace(learner=learner.with_more_room(self._setup()))

    def warm_up(self) -> None:
        self._advance_to(self.steps, self.trials, False)
        if (table := self.table) and table.grows and 2 * self.maze.exits.size > table.capacity:
            HashTable.empty(1, 1, 2, True).take_entries(HashTable.empty(1, 1, 1, True))
        if isinstance(self.learner, Solver):
            self.learner.warm_up()
        if not self.halt and self.is_sweeping:
            _ = self.answers.bounded_model

    @edits_the_run
    def change(self, level: MazeLevel) -> None:
        old, old_settings = self.now, self.level.settings
        self.level, self.stage = level, level.stage_at(self.steps)
        has_new_rules = not old.has_rules_of(self.now)
        if has_new_rules:
            self.use_grid_of_stage()
        self.state = self.state.replace(learner=self._learner_after(old_settings))
        if has_new_rules and isinstance(self.learner, Solver):
            self.learner.model_changed(self.answers.model)
        if has_new_rules and old.safe_maze != self.now.safe_maze:
            self._edit(old.safe_maze, self.now.safe_maze)
        is_stuck = self.learner.COUNTS_STEPS and not self.now.safe_maze.exits[self.cell]
        if self.score.length and (is_stuck or not self.now.can_stand[self.cell]):
            self.state.scoreboard.abandon_trial(self.state.grid.start)
            self.learner.begin_trial()
            self.proof.is_clean_trial = True

    def use_grid_of_stage(self) -> None:
        """Make the grid again, for the level as it stands at this step."""
        self.stage, old = self.level.stage_at(self.steps), self.state.grid
        self.answers = answers_for(self.now)
        self.state = self.state.replace(grid=self.answers.grid.replace(rng=old.rng, note=old.note))

    def _learner_after(self, old: MazeSettings) -> MazeLearner:
        """Return the learner for the new settings. Another kind starts with what it can use, such as the Q table."""
        new = self.level.settings
        sizes = [
            key for key in ("k", "capacity", "initial_value") if not self.learner.IS_USERS or self.learner.reads(key)
        ]
        is_resized = any(getattr(old, key) != getattr(new, key) for key in sizes)
        if not is_resized and old.learner == new.learner:
            if self.learner.COUNTS_STEPS:
                self.level.check_steps_can_be_counted("a Robot")
            return self.learner.tuned(new)
        learner = self._new_learner()
        if not is_resized:
            learner.take_over_from(self.learner)
        if learner.COUNTS_STEPS != self.learner.COUNTS_STEPS:  # nothing carries over, so no cell is known
            self.state.scoreboard.visits[:] = 0
        copy_matching(self._new_proof(learner), self.state.proof, [Role.STATE])
        return learner

    def _edit(self, old: Maze, new: Maze) -> None:
        score, proof, learner = self.score, self.proof, self.learner
        if isinstance(learner, TableRobot):
            learner.maze_changed(np.flatnonzero(new.goals & ~old.goals))
            # New walls only lengthen paths, so predictions stay at or below the truth. Short cuts do not.
            is_shortened = (new.exits & ~old.exits).any() or (new.goals != old.goals).any()
            if (is_shortened and learner.table.used) or self.now.shares_keys:
                proof.is_possible = False
        if score.length == 0:
            score.state = self.state.grid.start
        proof.trial, proof.is_clean_trial = NEVER, score.length == 0

    # For the window and the API. Each array has a row and a column for each of those in the `window`.

    @cached_property
    def _states(self) -> Array:
        return np.arange(self.maze.exits.size, dtype=np.int64).reshape(self.maze.exits.shape)

    def visits(self, window: Window = WHOLE) -> Array:
        return self.state.scoreboard.visits.reshape(self.maze.exits.shape)[window]

    def has_learned(self, window: Window = WHOLE) -> Array:
        """Return the cells for which the learner has more than its initial values."""
        stands = self.now.can_stand[window]
        if self.learner.IS_USERS:  # it may start from anything, or learn about cells where it has never been
            q = self.q_values(window)
            is_not_zero = self.learner.values(self._states[window]) != 0 if q is None else (q != 0).any(axis=-1)
            return ~self.maze.solid[window] & (is_not_zero | (self.visits(window) > 0))
        return stands if isinstance(self.learner, Solver) else stands & (self.visits(window) > 0)

    def values(self, window: Window = WHOLE) -> Array:
        """The learner's number for each cell: steps to the goal if it counts steps. NaN where it has learned none."""
        values = self.learner.values(self._states[window])
        return values if self.table else np.where(self.has_learned(window), values, np.nan)

    def q_values(self, window: Window = WHOLE) -> Array | None:
        return self.learner.q_values(self._states[window])

    def chances(self, window: Window = WHOLE) -> Array | None:
        return self.learner.chances(self._states[window])

    def highlight(self, window: Window = WHOLE) -> Array | None:
        return self.learner.highlight(self._states[window])

    def policy(self, window: Window = WHOLE) -> Array:
        """Return the learner's greedy action in each cell, or NO_ACTION where the robot never stands."""
        actions = self.learner.policy(self._states[window], self.now.safe_maze.exits[window])
        return np.where(self.now.can_stand[window], actions, NO_ACTION)

    def value_at(self, cell: Cell) -> float | None:
        row, column = cell
        value = float(self.values((slice(row, row + 1), slice(column, column + 1)))[0, 0])
        return None if np.isnan(value) else value

    def trail(self, most: int = TRAIL + 1) -> list[Cell]:
        """Return the cells of the latest trial, oldest first: as many as are remembered."""
        return [self.maze.cell_of(state) for state in self.state.scoreboard.latest_states(most)]

    def summary(self) -> Summary:
        score, table = self.score, self.table
        return {
            "rows": self.maze.rows,
            "columns": self.maze.columns,
            "shortest": self.answers.shortest,
            "trials": self.trials,
            "steps": self.steps,
            "last_trial_steps": int(score.last_length) if self.trials else None,
            "reached": bool(score.reached) if self.trials else None,
            "cut_trials": int(score.cut_trials),
            "mean_return": self.state.scoreboard.sum_of_returns / self.trials if self.trials else None,
            "total_reward": self.state.scoreboard.total_reward,
            "greedy_value": self.answers.value_of(self.policy()),
            "best_value": self.answers.best_value,
            "proved": self.proved,
            "table_used": table.used if table else None,
            "capacity": table.capacity if table else None,
            "extra_probes": int(table.counts.extra_probes) if table else None,
        }

    def learning_curve(self, measure: str | None = None) -> tuple[Array, Array]:
        history = self.state.scoreboard.history
        if self.CURVES.get(measure or "") == "step":  # running totals: at the start, after each trial, and now
            lengths = history.series(LENGTH)
            outside_trials = self.steps - self.score.length - lengths.sum()  # such as a solver's sweeps
            steps = np.array([0, *(outside_trials + lengths.cumsum()), self.steps], int)
            if measure == "trials":
                return steps, np.append(history.edges(), self.trials).astype(float)
            return steps, np.array([0, *history.series(RETURN).cumsum(), self.state.scoreboard.total_reward])
        if measure == "mean_return":
            return history.means(history.series(RETURN))
        return history.means(np.where(history.series(CUT) > 0, np.nan, history.series(LENGTH)))

    def is_consistent(self) -> bool:
        if not (self.state.scoreboard.is_consistent() and self.learner.is_consistent()):
            return False
        has_a_way = self.now.safe_maze.exits[self.cell] != 0 or self.cell == self.maze.start
        return (
            (has_a_way or not self.learner.COUNTS_STEPS)
            and 0 <= self.state.grid.note.direction < 4
            and (not self.table or self.level.settings.capacity in (None, self.table.capacity))
        )
