"""A record of the steps of a user's own Gymnasium loop, in the form of a run, so that the game can draw it."""

from collections import deque
from collections.abc import Mapping
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from ...errors import InputError
from ...sim.engine.kernels import PlainPython
from ...sim.engine.state import Array
from ...sim.learner import Equation
from ...sim.level import MazeLevel
from ...sim.maze.environment import Outcome
from ...sim.maze.grid import Grid
from ...sim.maze.learner import NO_ACTION, GridSetup, MazeLearner
from ...sim.maze.run import MazeRun
from ...sim.maze.scoreboard import TRAIL
from .inspector import side_by_side

ACTIONS = 4
MOST_KEPT = 2 * TRAIL  # steps and resets. A picture shows no older ones


class Loop:
    """What is known of the loop: its table, which it goes on changing, and its latest step."""

    def __init__(self) -> None:
        self.table: Any = None
        self.columns = 0  # if the table goes by row and column, and not by state
        self.is_array_of_v = False
        self.state, self.action = 0, NO_ACTION
        self.outcome: Outcome = 0, 0.0, False

    @property
    def has_q(self) -> bool:
        """Whether the table has a value for each action. A dict may start empty, so its first entry decides."""
        if not isinstance(self.table, Mapping):
            return self.table is not None and not self.is_array_of_v
        return all(
            isinstance(key, tuple) or not isinstance(value, Real) for key, value in islice(self.table.items(), 1)
        )

    def row(self, state: int) -> Any:
        if isinstance(self.table, Mapping):
            return _row_of_dict(self.table, state) if self.has_q else self.table.get(state, 0)
        if self.columns:
            return self.table[state // self.columns][state % self.columns]
        return self.table[state]

    def rows(self, states: Array) -> Array:
        """Return the table's numbers for each state, along one more axis."""
        rows = np.array([self.row(state) for state in states.ravel().tolist()], float)
        return np.where(np.isfinite(rows), rows, np.nan).reshape(*states.shape, ACTIONS if self.has_q else 1)


def _row_of_dict(table: Mapping[Any, Any], state: int) -> Any:
    """Read a state's Q-values from q[state], q[state][action] or q[state, action], adding no keys."""
    row = table.get(state)
    if row is None:
        return [table.get((state, action), 0) for action in range(ACTIONS)]
    return [row.get(action, 0) for action in range(ACTIONS)] if isinstance(row, Mapping) else row


def _holds_v(table: Mapping[Any, Any], states: int) -> bool:
    return all(key in range(states) and isinstance(value, Real) for key, value in table.items())


def _is_entry(key: Any, value: Any, states: int) -> bool:
    if isinstance(key, tuple):
        state, action = key
        return state in range(states) and action in range(ACTIONS) and np.asarray(value, float).shape == ()
    if isinstance(value, Mapping):
        return key in range(states) and all(_is_entry((key, action), q, states) for action, q in value.items())
    return key in range(states) and np.asarray(value, float).shape == (ACTIONS,)


class LoopLearner(MazeLearner, PlainPython):
    TITLE = "Your loop"
    SUMMARY = "Your own Gymnasium loop."
    IS_USERS = True

    loop: Loop

    def take_step(self, grid: Grid, state: int) -> Outcome:
        """Record the step that the environment has already taken."""
        loop = self.loop
        self.note.action = loop.action
        if loop.has_q:
            self.note.options = loop.row(state)
        ways = (loop.action, (loop.action + 1) % 4, (loop.action + 3) % 4)
        grid.note.direction = next((way for way in ways if grid.move(state, way)[0] == loop.outcome[0]), loop.action)
        return loop.outcome

    def q_values(self, states: Array) -> Array | None:
        return self.loop.rows(states) if self.loop.has_q else None

    def values(self, states: Array) -> Array:
        return np.full(states.shape, np.nan) if self.loop.table is None else self.loop.rows(states).max(axis=-1)

    def policy(self, states: Array, ways: Array) -> Array:
        q = self.q_values(states)
        return np.full(states.shape, NO_ACTION) if q is None else q.argmax(axis=-1)

    def equations(self) -> list[Equation]:
        loop, numbers = self.loop, {"r": self.loop.outcome[1]}
        if loop.has_q and loop.action != NO_ACTION:
            now = np.nan_to_num(loop.rows(np.array(loop.state)))
            numbers |= {"Q(s,a) was": self.note.options[loop.action], "Q(s,a) is now": now[loop.action]}
        return side_by_side(numbers)

    def reason(self) -> str:
        if self.loop.table is None:
            return "Your loop chose this move. To see its values, call env.unwrapped.show(q)."
        if not self.loop.has_q:
            return "Your loop chose this move. The board shows your table of V."
        is_best = self.note.options[self.note.action] == self.note.options.max()
        return f"Your loop chose a move {'with' if is_best else 'that does not have'} its highest Q."


def _new_learner(setup: GridSetup) -> LoopLearner:
    return LoopLearner(**LoopLearner.new_memory(setup), loop=Loop())


class LoopRun(MazeRun):
    def __init__(self, level: MazeLevel) -> None:
        super().__init__(level, _new_learner)
        assert isinstance(self.learner, LoopLearner)
        self.loop = self.learner.loop
        self._kept: deque[tuple[int, int, Outcome | None]] = deque(maxlen=MOST_KEPT)
        self._visited: set[int] = set()

    def advance(self, steps: int, last_trial: int | None = None, until_proved: bool = False) -> None:
        """Do nothing, since only the user's loop takes steps."""

    def show(self, table: Any) -> None:
        """Show a table of Q or of V. It is not copied, so that the picture follows it."""
        (rows, columns), states, by_cell = self.level.shape, self.maze.exits.size, False
        wanted = f"show() needs 1 or 4 numbers for each of the {states:,} states, in an array, a list or a dict"
        try:
            if isinstance(table, Mapping):
                wanted += ", as v[state], q[state][action] or q[state, action], with actions from 0 to 3"
                fits = all(_is_entry(key, value, states) for key, value in table.items()) or _holds_v(table, states)
                has_q = True
            else:
                shape = np.asarray(table, float).shape
                wanted += f", not a shape of {shape}"
                has_q = shape in ((states, ACTIONS), (rows, columns, ACTIONS))
                fits, by_cell = has_q or shape in ((states,), (rows, columns)), len(shape) == 2 + has_q
        except (TypeError, ValueError, RuntimeError):
            fits = False
        if not fits:
            raise InputError(wanted)
        self.loop.table, self.loop.is_array_of_v, self.loop.columns = table, not has_q, columns if by_cell else 0

    def keep(self, state: int, action: int = NO_ACTION, outcome: Outcome | None = None) -> None:
        """Keep a step, or with no outcome a reset, for `catch_up`. Most are never drawn, and recording one is slow."""
        self._kept.append((state, action, outcome))
        if outcome:
            self._visited.add(state)

    def catch_up(self) -> None:
        """Record the steps and resets that have been kept."""
        if len(self._kept) == MOST_KEPT:  # some have been dropped
            self._record_reset(self._kept[0][0])
            self.state.scoreboard.visits[list(self._visited)] += 1
        for state, action, outcome in self._kept:
            if outcome:
                self.loop.state, self.loop.action, self.loop.outcome = state, action, outcome
                self.score.state = state
                super().advance(1)
            else:
                self._record_reset(state)
        self._kept.clear()
        self._visited.clear()

    def _record_reset(self, state: int) -> None:
        """Record a reset. A trial that had not ended counts as cut short."""
        scoreboard = self.state.scoreboard
        if self.score.length:
            scoreboard.end_trial(False)
            scoreboard.return_to_start(state)
        self.score.state = state
