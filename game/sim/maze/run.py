"""A robot learning a maze or a grid."""

from collections.abc import Callable

import numpy as np

from ..engine.state import Array
from ..level import MazeLevel
from ..simulation import Summary, edits_the_run
from .answers import GridAnswers, answers_for
from .grid import PAYS_ON_LEAVING, Grid
from .hash_table import HashTable
from .layout import Cell, Maze
from .learner import NO_ACTION, GridSetup, MazeLearner
from .model import Transition, transitions
from .new_grid import new_grid
from .robot import TableRobot
from .scoreboard import TRAIL
from .solver import Solver
from .trial_run import FOREVER, WHOLE, TrialRun, Window
from .trials import NEVER, Proof


class MazeRun(TrialRun[MazeLevel]):
    answers: GridAnswers

    def __init__(
        self, level: MazeLevel, own_learner: Callable[[GridSetup], MazeLearner] | None = None, room: int = 0
    ) -> None:
        super().__init__(level, new_grid(level.stages[0]), own_learner, room)
        self._check_learner()

    def _check_learner(self) -> None:
        if self.learner.COUNTS_STEPS:
            self.level.check_steps_can_be_counted("a Robot")

    def _new_proof(self, learner: MazeLearner) -> Proof:
        return Proof.create(is_possible=learner.COUNTS_STEPS and (learner.IS_USERS or not self.now.shares_keys))

    @property
    def now(self) -> MazeLevel:
        return self.level.stages[self.stage]

    @property
    def maze(self) -> Maze:
        return self.now.maze

    @property
    def grid(self) -> Grid:
        return self.state.grid  # type: ignore[return-value]

    @property
    def table(self) -> HashTable | None:
        return self.learner.table if isinstance(self.learner, TableRobot) else None

    @property
    def cell(self) -> Cell:
        return self.maze.cell_of(self.score.state)

    @property
    def halt(self) -> str | None:
        safe = self.now.safe_maze
        ways = safe.exits if self.learner.COUNTS_STEPS else self.maze.exits
        can_wait = self.next_change < FOREVER and not self.learner.COUNTS_STEPS  # by bumping, until a way opens
        if not (ways[safe.start] or safe.goals[safe.start] or self.now.has_detours or can_wait):
            return "The start, {},{}, is walled in. Open one of its walls, or move the start.".format(*safe.start)
        return super().halt

    def why_no_proof(self) -> str | None:
        level = self.now
        if not self.learner.COUNTS_STEPS:
            return super().why_no_proof()
        if self.next_change < FOREVER:
            return f"The maze will change at step {self.next_change:,}, so a proof would not last."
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

    @property
    def next_change(self) -> int:
        coming = self.level.settings.changes[self.stage :]
        return coming[0].step if coming else FOREVER

    def _advance_to(self, last_step: int, last_trial: int, until_proved: bool) -> None:
        needs_audit = bool(self.own_learner) and not self.proved
        super()._advance_to(last_step, last_trial, until_proved or needs_audit)
        if needs_audit and self.proved:
            predictions = np.nan_to_num(self.learner.values(self._states))
            self.state.proof.audit(predictions, self.now.safe_maze.distances, self.answers.shortest)

    def warm_up(self) -> None:
        super().warm_up()
        if (table := self.table) and table.grows and 2 * self.maze.exits.size > table.capacity:
            HashTable.empty(1, 1, 2, True).take_entries(HashTable.empty(1, 1, 1, True))

    @edits_the_run
    def change(self, level: MazeLevel) -> None:
        old, old_settings = self.now, self.level.settings
        self.level, self.stage = level, level.stage_at(self.steps)
        has_new_rules = not old.has_rules_of(self.now)
        if has_new_rules:
            self.use_grid_of_stage()
        self.state = self.state.replace(learner=self._learner_after(old_settings))
        self._check_learner()
        if has_new_rules and isinstance(self.learner, Solver):
            self.learner.model_changed(self.answers.model)
        if has_new_rules and old.safe_maze != self.now.safe_maze:
            self._edit(old.safe_maze, self.now.safe_maze)
        is_stuck = self.learner.COUNTS_STEPS and not self.now.safe_maze.exits[self.cell]
        if self.score.length and (is_stuck or not self.now.can_stand[self.cell]):
            self.state.scoreboard.abandon_trial(self.grid.start)
            self.learner.begin_trial()
            self.proof.is_clean_trial = True

    def use_grid_of_stage(self) -> None:
        """Make the grid again, for the level as it stands at this step."""
        self.stage, old = self.level.stage_at(self.steps), self.grid
        self.answers = answers_for(self.now)
        self.state = self.state.replace(grid=self.answers.grid.replace(rng=old.rng, note=old.note))

    def _edit(self, old: Maze, new: Maze) -> None:
        score, proof, learner = self.score, self.proof, self.learner
        if isinstance(learner, TableRobot):
            learner.maze_changed(np.flatnonzero(new.goals & ~old.goals))
            # New walls only lengthen paths, so predictions stay at or below the truth. Short cuts do not.
            is_shortened = (new.exits & ~old.exits).any() or (new.goals != old.goals).any()
            if (is_shortened and learner.table.used) or self.now.shares_keys:
                proof.is_possible = False
        if score.length == 0:
            score.state = self.grid.start
        proof.trial, proof.is_clean_trial = NEVER, score.length == 0

    # For the window and the API.

    def transitions(self, state: int) -> dict[int, list[Transition]]:
        return transitions(self.grid, state)

    def has_learned(self, window: Window = WHOLE) -> Array:
        return super().has_learned(window) & ~self.maze.solid[window]

    def values(self, window: Window = WHOLE) -> Array:
        """The learner's number for each cell: steps to the goal if it counts steps. NaN where it has learned none."""
        return self.learner.values(self._states[window]) if self.table else super().values(window)

    def _safe_ways(self, window: Window) -> Array:
        return self.now.safe_maze.exits[window]

    def greedy_route(self) -> tuple[list[Cell], bool]:
        """Follow the greedy policy from the start, with no slip. Return the cells entered, and whether it ends."""
        grid, policy, seen = self.grid, self.policy().ravel(), set[int]()
        state, route, done = grid.start, [grid.start], grid.starts_at_goal
        while not done and state not in seen and policy[state] != NO_ACTION:
            seen.add(state)
            action = int(policy[state])
            is_leaving = grid.cells[state] & PAYS_ON_LEAVING
            landing, (state, _, done) = grid.landing(state, action), grid.move(state, action)
            route += [state] if is_leaving or landing == state else [landing, state]
        return [self.maze.cell_of(state) for state in route], bool(done)

    def value_at(self, cell: Cell) -> float | None:
        row, column = cell
        value = float(self.values((slice(row, row + 1), slice(column, column + 1)))[0, 0])
        return None if np.isnan(value) else value

    def trail(self, most: int = TRAIL + 1) -> list[Cell]:
        """Return the cells of the latest trial, oldest first: as many as are remembered."""
        return [self.maze.cell_of(state) for state in self.state.scoreboard.latest_states(most)]

    def summary(self) -> Summary:
        table = self.table
        return (
            {"rows": self.maze.rows, "columns": self.maze.columns, "shortest": self.answers.shortest}
            | super().summary()
            | {
                "proved": self.proved,
                "table_used": table.used if table else None,
                "capacity": table.capacity if table else None,
                "extra_probes": int(table.counts.extra_probes) if table else None,
            }
        )

    def is_consistent(self) -> bool:
        if not super().is_consistent():
            return False
        has_a_way = self.now.safe_maze.exits[self.cell] != 0 or self.cell == self.maze.start
        return (
            (has_a_way or not self.learner.COUNTS_STEPS)
            and 0 <= self.grid.note.direction < 4
            and (not self.table or self.level.settings.capacity in (None, self.table.capacity))
        )
