"""How the window and the API read the values of a user's `Agent` or `Robot`.

Even `q_values` may change a learner: it may add to a `defaultdict`, or draw a random number. So questions go to a
snapshot, which is made only when somebody looks. A run that nobody watches pays nothing.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy, deepcopy
from functools import partial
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

SECONDS_A_FRAME = 0.003
QUICK_COPY = 0.001  # seconds
COPY_RARITY = 20  # in the window, a slower snapshot is used for so many times as long as it took to make
AT_ONCE = 256  # states that are asked about between two checks of the clock
A_SCREENFUL = 5000  # cells that are large enough to be read
NEVER = -1


class FrameBudget:
    """Limits the time that a window spends on questions in each frame. The other cells keep their old answers."""

    def __init__(self) -> None:
        self.seconds_left = SECONDS_A_FRAME
        # Each job asks some more questions. It returns None until it is done, and then whether to draw again.
        self.jobs: dict[object, Callable[[], bool | None]] = {}

    @contextmanager
    def frame(self) -> Iterator[None]:
        _this_thread.budget, self.seconds_left = self, SECONDS_A_FRAME
        try:
            yield
        finally:
            _this_thread.budget = None

    def catch_up(self) -> bool:
        """Spend the rest of the frame's time on the jobs. Returns whether a still picture is now out of date."""
        results = {name: job() for name, job in self.jobs.items()}
        self.jobs = {name: job for name, job in self.jobs.items() if results[name] is None}
        return any(results.values())


class _ThisThread(threading.local):
    budget: FrameBudget | None = None


_this_thread = _ThisThread()


class Question(NamedTuple):
    """What is asked about each cell of a maze."""

    width: int  # the numbers in an answer
    ask: Callable[[Any, int, int, int], Any]  # is given the user's object, a state, its open ways, and the columns


class Snapshot(NamedTuple):
    user: UsersObjects
    moment: int
    good_until: float  # by the clock. Until then, the window does not make a newer one


class Answers:
    """The latest answers to one question. Each question has its own snapshots, since asking may change them."""

    def __init__(self, question: Question, states: int) -> None:
        self.question = question
        self.values = np.full((states, question.width), np.nan)
        self.asked_at = np.full(states, NEVER)  # the moment that each answer is from
        self.snapshot: Snapshot | None = None
        self.earlier: Snapshot | None = None
        self.backlog = np.zeros((2, 0), int)  # the cells that the window has yet to ask about


class Inspector:
    """Takes the place of a built-in learner's `note`. The proxy records each step, and the rest is asked for later."""

    def __init__(self, user: UsersObjects, setup: GridSetup) -> None:
        self.user, self.last, self.columns = user, new_note(), setup.columns
        self.left_at = np.zeros(setup.states, np.int64)
        self.failure: str | None = None  # a picture cannot fail half way, so the run halts instead
        self._answers: dict[Question, Answers] = {}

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
        """Return the learner's answer for each state, along one more axis. It is NaN where there is none yet."""
        answers, budget = self._answers_to(question), _this_thread.budget
        moment = self._snapshot(answers).moment

        def unanswered(cells: Array) -> Array:
            return cells.compress(answers.asked_at.take(cells[0]) != moment, axis=1)

        cells = unanswered(np.stack([states.ravel(), np.zeros(states.size, int) if ways is None else ways.ravel()]))
        if not budget or cells.shape[1] <= AT_ONCE:
            self._update(answers, cells)
        else:  # first the cells that the robot has left since they were asked about
            has_changed = self.left_at.take(cells[0]) > np.maximum(answers.asked_at.take(cells[0]), 0)
            self._update_in_time(answers, cells.compress(has_changed, axis=1), budget)
            if cells.shape[1] <= A_SCREENFUL:
                self._update_in_time(answers, unanswered(cells), budget)
        if budget and ((cells := unanswered(cells)).size or moment != self.moment):
            answers.backlog = answers.backlog if answers.backlog.size else cells
            budget.jobs[answers] = partial(self._catch_up, answers, self.moment, budget)
        return answers.values.take(states, axis=0)

    def ask_before(self, question: Question, states: Array) -> Array | None:
        """Return the answers from just before the last step, or None if no snapshot was made then."""
        answers = self._answers_to(question)
        self._snapshot(answers)
        if not (answers.earlier and answers.earlier.moment == self.moment - 1):
            return None
        found = self._put(question, answers.earlier, states.ravel(), np.zeros(states.size, int))
        return found.reshape(*states.shape, question.width)

    def _answers_to(self, question: Question) -> Answers:
        if question not in self._answers:
            self._answers[question] = Answers(question, len(self.left_at))
        return self._answers[question]

    def _snapshot(self, answers: Answers) -> Snapshot:
        latest, began = answers.snapshot, perf_counter()
        if latest and (latest.moment == self.moment or (_this_thread.budget and began < latest.good_until)):
            return latest
        user, _ = self.user.copy()
        seconds = perf_counter() - began
        good_until = began + COPY_RARITY * seconds if seconds > QUICK_COPY else 0
        answers.earlier, answers.snapshot = latest, Snapshot(user, self.moment, good_until)
        return answers.snapshot

    def _update(self, answers: Answers, cells: Array) -> None:
        """Ask about some cells. `cells` has a row of states, and a row of their open ways."""
        snapshot, states = self._snapshot(answers), cells[0]
        if len(states):
            answers.values[states] = self._put(answers.question, snapshot, *cells)
            answers.asked_at[states] = snapshot.moment

    def _update_in_time(self, answers: Answers, cells: Array, budget: FrameBudget) -> Array:
        """Ask about cells until the frame's time is up. Returns those that are left."""
        while cells.size and budget.seconds_left > 0:
            began = perf_counter()
            self._update(answers, cells[:, :AT_ONCE])
            cells = cells[:, AT_ONCE:]
            budget.seconds_left -= perf_counter() - began
        return cells

    def _catch_up(self, answers: Answers, drawn_at: int, budget: FrameBudget) -> bool | None:
        answers.backlog = self._update_in_time(answers, answers.backlog, budget)
        is_still = self.moment == drawn_at  # or else the picture will be drawn again anyway
        if answers.backlog.size or (is_still and self._snapshot(answers).moment != self.moment):
            return None
        return is_still

    @collector_off()
    def _put(self, question: Question, snapshot: Snapshot, states: Array, ways: Array) -> Array:
        (instance,), cells = snapshot.user.instances, zip(states.tolist(), ways.tolist(), strict=True)
        if not self.failure:
            try:
                found = snapshot.user.file.call(lambda: [question.ask(instance, *cell, self.columns) for cell in cells])
                return np.array(found, float).reshape(-1, question.width)
            except LearnerError as error:
                self.failure = str(error)
            finally:
                restore_globals()
        return np.full((len(states), question.width), np.nan)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy(self)
        twin.user, twin.left_at, twin._answers = deepcopy(self.user, memo), self.left_at.copy(), {}
        twin.last = np.asarray(self.last).copy()[()]
        return twin


def side_by_side(numbers: dict[str, float]) -> list[Equation]:
    """Show named numbers in place of an equation, since the game does not know the user's rule."""
    terms = [term for name, number in numbers.items() for term in (Term("   "), Term(name, number))]
    return [Equation(terms[1:], "")]
