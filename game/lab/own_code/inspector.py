"""How the window and the API read the values of a user's `Agent` or `Robot`.

Even `q_values` may change a learner: it may add to a `defaultdict`, or draw a random number. So questions go to a
snapshot, which is made only when somebody looks. A run that nobody watches pays nothing.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy, deepcopy
from itertools import repeat
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np

from ...sim.engine.state import Array
from ...sim.learner import Equation, Term
from ...sim.maze.learner import GridSetup
from ...sim.maze.proxies import new_note
from .calls import LearnerError
from .copying import collector_off
from .global_state import restore_globals
from .users_objects import UsersObjects

QUICK_LOOK = 0.002  # seconds
LOOK_RARITY = 20  # in the window, a slower look is shown for so many times as long as it took


class Throttle(threading.local):
    """Lets the window show a large learner's old answers for a while, since copying and asking it take long."""

    is_on = False
    redraw_at: float | None = None  # by the clock, if the last picture had old answers

    @contextmanager
    def frame(self) -> Iterator[None]:
        self.is_on = True
        try:
            yield
        finally:
            self.is_on = False

    def is_redraw_due(self) -> bool:
        is_due = self.redraw_at is not None and perf_counter() >= self.redraw_at
        self.redraw_at = None if is_due else self.redraw_at
        return is_due


throttle = Throttle()


class Question(NamedTuple):
    """What is asked about each cell of a maze."""

    width: int  # the numbers in an answer
    ask: Callable[[Any, int, int, int], Any]  # is given the user's object, a state, its open ways, and the columns


class Snapshot:
    """A copy of the learner, and its answers so far to one question. Asking another might change the answers."""

    def __init__(self, user: UsersObjects, moment: int, question: Question, states: int) -> None:
        self.made_at, self.moment = perf_counter(), moment
        self.user, _ = user.copy()
        self.answers, self.is_answered = np.zeros((states, question.width)), np.zeros(states, np.bool_)
        self.seconds = perf_counter() - self.made_at  # spent on copying and asking


class Inspector:
    """Takes the place of a built-in learner's `note`. The proxy records each step, and the rest is asked for later."""

    def __init__(self, user: UsersObjects, setup: GridSetup) -> None:
        self.user, self.last, self.states, self.columns = user, new_note(), setup.states, setup.columns
        self.actions = setup.actions
        self.failure: str | None = None  # a picture cannot fail half way, so the run halts instead
        self._snapshots: dict[Question, list[Snapshot]] = {}  # the latest two

    @property
    def action(self) -> int:
        return int(self.last.action)

    @property
    def moment(self) -> int:
        """A count that goes up by one with each step, and by more with any other change."""
        return int(self.last.steps)

    def forget(self) -> None:
        """Note that the learner has changed without taking a step."""
        self.last.steps += 2

    def ask(self, question: Question, states: Array, ways: Array | None = None) -> Array:
        """Return the learner's answer for each state, along one more axis. It is NaN if the learner fails."""
        return self._ask(self._latest(question), question, states, ways)

    def ask_before(self, question: Question, states: Array) -> Array | None:
        """Return the answers from just before the last step, or None if no snapshot was made then."""
        self._latest(question)
        earlier = self._snapshots[question][0]
        return self._ask(earlier, question, states) if earlier.moment == self.moment - 1 else None

    def _latest(self, question: Question) -> Snapshot:
        for latest in self._snapshots.get(question, [])[-1:]:
            if latest.moment == self.moment:
                return latest
            good_until = latest.made_at + LOOK_RARITY * latest.seconds
            if throttle.is_on and latest.seconds > QUICK_LOOK and perf_counter() < good_until:
                throttle.redraw_at = good_until
                return latest
        snapshot = Snapshot(self.user, self.moment, question, self.states)
        self._snapshots[question] = [*self._snapshots.get(question, [])[-1:], snapshot]
        return snapshot

    @collector_off()
    def _ask(self, snapshot: Snapshot, question: Question, states: Array, ways: Array | None = None) -> Array:
        began, is_new, (instance,) = perf_counter(), ~snapshot.is_answered[states], snapshot.user.instances
        cells = zip(states[is_new].tolist(), repeat(0) if ways is None else ways[is_new].tolist(), strict=False)
        if is_new.any() and not self.failure:
            try:
                found = snapshot.user.file.call(lambda: [question.ask(instance, *cell, self.columns) for cell in cells])
                snapshot.answers[states[is_new]] = np.reshape(found, (-1, question.width))
                snapshot.is_answered[states] = True
            except LearnerError as error:
                self.failure = str(error)
            finally:
                restore_globals()
            snapshot.seconds += perf_counter() - began
        return np.where(snapshot.is_answered[states, None], snapshot.answers[states], np.nan)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy(self)
        twin.user, twin._snapshots = deepcopy(self.user, memo), {}
        twin.last = np.asarray(self.last).copy()[()]
        return twin


def side_by_side(numbers: dict[str, float]) -> list[Equation]:
    """Show named numbers in place of an equation, since the game does not know the user's rule."""
    terms = [term for name, number in numbers.items() for term in (Term("   "), Term(name, number))]
    return [Equation(terms[1:], "")]
