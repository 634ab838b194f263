"""What the window and the API see of a user's maze learner.

Even `q_values` may change a learner: it may add to a `defaultdict`, or roll dice. So questions go to a copy, which
is made only when somebody looks. A run that nobody watches pays nothing.
"""

from copy import copy, deepcopy
from functools import partial
from time import perf_counter
from typing import Any, Self

import numpy as np

from ...sim.engine.state import Array
from ...sim.learner import Equation, Term
from ...sim.maze.learner import GridSetup
from ...sim.maze.proxies import new_note
from .calls import LearnerError
from .dice import put_dice_back
from .looking import look
from .users_objects import LARGE_MAZE, Question, UsersObjects

QUICK_COPY = 0.001  # seconds
COPY_RARITY = 20  # in a hurry, a slower copy serves for so many times as long as it took to make
AT_ONCE = 256  # states that are asked about between looks at the clock. So few are asked about even in a hurry
A_SCREENFUL = 5000  # cells that are large enough to be read
NEVER = -1


class Likeness:
    """The learner as it was at some moment: a copy, unless it is only to be read at once."""

    def __init__(self, user: UsersObjects, moment: int, is_copy: bool = True) -> None:
        self.moment, self.user, self.is_copy = moment, user, is_copy
        if is_copy:
            try:
                self.user = deepcopy(user)
            except LearnerError:  # it holds an open file, say. The learner itself must answer, with other global dice
                self.user = copy(user)
                self.user.file = deepcopy(user.file)

    def answers(self, question: Question, states: Array, ways: Array, columns: int) -> Array:
        (settings,) = self.user.settings
        dice = settings.random.getstate(), settings.rng.bit_generator.state
        try:
            return self.user.answers(question, states, ways, columns)
        finally:
            settings.random.setstate(dice[0])
            settings.rng.bit_generator.state = dice[1]
            if self.is_copy:
                put_dice_back()


class Survey:
    """The latest answers to one question. Each has its own copies, since asking one may change other answers."""

    def __init__(self, question: Question, states: int) -> None:
        self.answers = np.full((states, question.width), np.nan)
        self.asked_at = np.full(states, NEVER)  # the moment that each is from
        self.likeness: Likeness | None = None
        self.earlier: Likeness | None = None
        self.copied_at = 0.0  # by the clock
        self.backlog = np.zeros((2, 0), int)  # the cells that a live window has yet to ask about


class Onlooker:
    """Stands in for a built-in learner's `note`. The proxy tells it of each step, and the rest is asked for later."""

    def __init__(self, user: UsersObjects, setup: GridSetup) -> None:
        self.user, self.last, self.columns = user, new_note(), setup.columns
        self.left_at = np.zeros(setup.states, np.int64)
        self.failure: str | None = None  # a picture cannot fail half way, so the run halts instead
        self._surveys: dict[Question, Survey] = {}
        self._copy_seconds = 0.0 if setup.states < LARGE_MAZE else 2 * QUICK_COPY  # a guess, until one is made

    @property
    def action(self) -> int:
        return int(self.last.action)

    @property
    def moment(self) -> int:
        """It goes up by one with each step, and by more with any other change."""
        return int(self.last.steps)

    def forget(self) -> None:
        """The learner has changed without taking a step."""
        self.last.steps += 2

    def ask(self, question: Question, states: Array, ways: Array | None = None) -> Array:
        """An answer for each state, along one more axis, from the learner as it is now. NaN where there is none."""
        survey, likeness = self._survey(question), self._likeness(question)
        cells = np.stack([states.ravel(), np.zeros(states.size, int) if ways is None else ways.ravel()])
        cells = cells.compress(survey.asked_at.take(cells[0]) != likeness.moment, axis=1)
        if not look.hurry or cells.shape[1] <= AT_ONCE:
            self._note_answers(question, cells)
            cells = cells[:, :0]
        else:  # first those that the robot has left since they were asked about
            has_changed = self.left_at.take(cells[0]) > np.maximum(survey.asked_at.take(cells[0]), 0)
            self._ask_while_there_is_time(question, cells.compress(has_changed, axis=1))
            if cells.shape[1] <= A_SCREENFUL:
                cells = self._ask_while_there_is_time(
                    question, cells.compress(survey.asked_at.take(cells[0]) != likeness.moment, axis=1)
                )
        if look.hurry and (cells.size or likeness.moment != self.moment):
            survey.backlog = survey.backlog if survey.backlog.size else cells
            look.hurry.errands[survey] = partial(self._catch_up, question, self.moment)
        return survey.answers.take(states, axis=0)

    def ask_before(self, question: Question, states: Array) -> Array | None:
        """The same, from just before its last step. None unless a copy was made then."""
        self._likeness(question)
        earlier = self._survey(question).earlier
        if not (earlier and earlier.is_copy and earlier.moment == self.moment - 1):
            return None
        return self._answers(earlier, question, states.ravel(), np.zeros(states.size, int)).reshape(
            *states.shape, question.width
        )

    def _survey(self, question: Question) -> Survey:
        if question not in self._surveys:
            self._surveys[question] = Survey(question, len(self.left_at))
        return self._surveys[question]

    def _note_answers(self, question: Question, cells: Array) -> None:
        """`cells` has a row of states, and a row of their open ways."""
        survey, likeness, states = self._survey(question), self._likeness(question), cells[0]
        if len(states):
            survey.answers[states] = self._answers(likeness, question, *cells)
            survey.asked_at[states] = likeness.moment

    def _ask_while_there_is_time(self, question: Question, cells: Array) -> Array:
        """Returns those that are left."""
        while cells.size and look.hurry and look.hurry.seconds_left > 0:
            began = perf_counter()
            self._note_answers(question, cells[:, :AT_ONCE])
            cells = cells[:, AT_ONCE:]
            look.hurry.seconds_left -= perf_counter() - began
        return cells

    def _catch_up(self, question: Question, drawn_at: int) -> bool | None:
        survey = self._survey(question)
        survey.backlog = self._ask_while_there_is_time(question, survey.backlog)
        is_still = self.moment == drawn_at  # or else it will be drawn again anyway
        if survey.backlog.size or (is_still and self._likeness(question).moment != self.moment):
            return None
        return is_still

    def _likeness(self, question: Question) -> Likeness:
        survey, user = self._survey(question), self.user
        latest = survey.likeness
        is_slow, began = self._copy_seconds > QUICK_COPY, perf_counter()
        would_rather_not_copy = is_slow or look.is_measuring
        if latest and latest.moment == self.moment and (latest.is_copy or would_rather_not_copy):
            return latest
        is_too_soon = is_slow and began < survey.copied_at + COPY_RARITY * self._copy_seconds
        if would_rather_not_copy and user.can_be_asked_directly(question, len(self.left_at)):
            likeness = Likeness(user, self.moment, is_copy=False)
        elif look.hurry and is_too_soon and latest and latest.is_copy:
            return latest
        else:
            likeness = Likeness(self.user, self.moment)
            survey.copied_at = perf_counter()
            self._copy_seconds = survey.copied_at - began
        if latest and latest.moment != self.moment:
            survey.earlier = latest
        survey.likeness = likeness
        return likeness

    def _answers(self, likeness: Likeness, question: Question, states: Array, ways: Array) -> Array:
        if not self.failure:
            try:
                return likeness.answers(question, states, ways, self.columns)
            except LearnerError as error:
                self.failure = str(error)
        return np.full((len(states), question.width), np.nan)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy(self)
        twin.user, twin.left_at, twin._surveys = deepcopy(self.user, memo), self.left_at.copy(), {}
        twin.last = np.asarray(self.last).copy()[()]
        return twin


def side_by_side(numbers: dict[str, float]) -> list[Equation]:
    """We do not know the user's rule, so its numbers are shown with nothing between them."""
    terms = [term for name, number in numbers.items() for term in (Term("   "), Term(name, number))]
    return [Equation(terms[1:], "")]
