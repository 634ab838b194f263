"""What the window and the API see of a user's maze learner.

Even `q_values` may change a learner: it may add to a `defaultdict`, or roll dice. So questions go to a copy, which
is made only when somebody looks. A run that nobody watches pays nothing.
"""

from collections.abc import Callable
from copy import copy, deepcopy
from itertools import repeat
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np

from ...sim.engine.state import Array
from ...sim.learner import Equation, Term
from ...sim.maze.proxies import new_note
from .calls import LearnerError
from .dice import put_dice_back
from .looking import look
from .users_objects import UsersObjects

QUICK_COPY = 0.001  # seconds
COPY_RARITY = 20  # in a hurry, a slower copy serves for so many times as long as it took to make
AT_ONCE = 256  # states that are asked about between looks at the clock. So few are asked about even in a hurry
NEVER = -1


class Question(NamedTuple):
    method: str  # the user's, which answers it
    width: int  # the numbers in an answer
    put: Callable[..., Any]  # is given the user's object, a state, and any more arguments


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

    def answers(self, question: Question, states: Array, more: list[Any]) -> Array:
        """Each of `more` is one argument for all, or an array with one for each state."""
        columns = [each.tolist() if isinstance(each, np.ndarray) else repeat(each) for each in (states, *more)]
        put, asked = question.put, zip(repeat(self.user.instance()), *columns)
        (settings,) = self.user.settings
        dice = settings.random.getstate(), settings.rng.bit_generator.state
        try:
            answers = self.user.file.call(lambda: [put(*arguments) for arguments in asked])
            return np.array(answers, float).reshape(-1, question.width)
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
        self.cursor = 0  # the state that asking in turn has come to


class Onlooker:
    """Stands in for a built-in learner's `note`. The proxy tells it of each step, and the rest is asked for later."""

    def __init__(self, user: UsersObjects, states: int) -> None:
        self.user, self.last = user, new_note()
        self.left_at = np.zeros(states, np.int64)
        self.failure: str | None = None  # a picture cannot fail half way, so the run halts instead
        self._surveys: dict[Question, Survey] = {}
        self._copy_seconds = 0.0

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

    def ask(self, question: Question, states: Array, *more: Any) -> Array:
        """An answer for each state, along one more axis, from the learner as it is now. NaN where there is none."""
        survey, flat, hurry = self._survey(question), states.ravel(), look.hurry
        likeness = self._likeness(question)
        places = np.flatnonzero(survey.asked_at.take(flat) != likeness.moment)
        if hurry and len(places) > AT_ONCE:
            places = self._most_urgent_first(survey, flat, places)
        size = AT_ONCE if hurry else max(1, len(places))
        for first in range(0, len(places), size):
            if hurry and first and hurry.seconds_left <= 0:
                hurry.is_behind = True
                break
            began, some = perf_counter(), places[first : first + size]
            arguments = [each.ravel()[some] if isinstance(each, np.ndarray) else each for each in more]
            survey.answers[flat[some]] = self._answers(likeness, question, flat[some], arguments)
            survey.asked_at[flat[some]] = likeness.moment
            if hurry:
                hurry.seconds_left -= perf_counter() - began
                survey.cursor = int(flat[some[-1]]) if first else survey.cursor
        return survey.answers.take(states, axis=0)

    def ask_before(self, question: Question, states: Array, *more: Any) -> Array | None:
        """The same, from just before its last step. None unless a copy was made then."""
        self._likeness(question)
        earlier = self._survey(question).earlier
        if not (earlier and earlier.is_copy and earlier.moment == self.moment - 1):
            return None
        return self._answers(earlier, question, states.ravel(), list(more)).reshape(*states.shape, question.width)

    def _survey(self, question: Question) -> Survey:
        if question not in self._surveys:
            self._surveys[question] = Survey(question, len(self.left_at))
        return self._surveys[question]

    def _most_urgent_first(self, survey: Survey, states: Array, places: Array) -> Array:
        """The states that the robot has left since they were asked about, and then the others in turn."""
        stale = states.take(places)
        has_changed = self.left_at.take(stale) > np.maximum(survey.asked_at.take(stale), 0)
        turn = np.searchsorted(stale, survey.cursor, side="right")
        return np.concatenate([places[has_changed], places[turn:], places[:turn]])

    def _likeness(self, question: Question) -> Likeness:
        survey, user = self._survey(question), self.user
        latest = survey.likeness
        is_slow, began = self._copy_seconds > QUICK_COPY, perf_counter()
        would_rather_not_copy = is_slow or look.is_measuring
        if latest and latest.moment == self.moment and (latest.is_copy or would_rather_not_copy):
            return latest
        is_too_soon = is_slow and began < survey.copied_at + COPY_RARITY * self._copy_seconds
        if would_rather_not_copy and user.can_be_asked_directly(question.method):
            likeness = Likeness(user, self.moment, is_copy=False)
        elif look.hurry and is_too_soon and latest and latest.is_copy:
            look.hurry.is_behind = True
            return latest
        else:
            likeness = Likeness(self.user, self.moment)
            survey.copied_at = perf_counter()
            self._copy_seconds = survey.copied_at - began
        if latest and latest.moment != self.moment:
            survey.earlier = latest
        survey.likeness = likeness
        return likeness

    def _answers(self, likeness: Likeness, question: Question, states: Array, more: list[Any]) -> Array:
        if not self.failure:
            try:
                return likeness.answers(question, states, more)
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
