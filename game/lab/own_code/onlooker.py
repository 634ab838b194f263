"""What the window and the API see of a user's maze learner.

Even `q_values` may change a learner: it may add to a `defaultdict`, or roll dice. So questions go to a copy, which
is made only when somebody looks. A run that nobody watches pays nothing.
"""

from collections.abc import Callable, Hashable
from copy import copy, deepcopy
from typing import Any, Self, TypeVar

from ...sim.learner import Equation, Term
from ...sim.maze.learner import NO_ACTION
from .calls import LearnerError
from .dice import put_dice_back
from .users_objects import UsersObjects

Answer = TypeVar("Answer")


class Likeness:
    """A copy of the learner as it was after so many steps, and the answers that it has given."""

    def __init__(self, user: UsersObjects, steps: int) -> None:
        self.steps, self.answers = steps, dict[Hashable, Any]()
        try:
            self.user = deepcopy(user)
        except LearnerError:  # it holds an open file, say. The learner itself must answer, with other global dice
            self.user = copy(user)
            self.user.file = deepcopy(user.file)

    def answer_all(self, question: Callable[[UsersObjects, Any], Any], keys: list[Any]) -> list[Any]:
        if new_keys := [key for key in keys if key not in self.answers]:
            (settings,) = self.user.settings
            dice = settings.random.getstate(), settings.rng.bit_generator.state
            try:
                self.answers |= {key: question(self.user, key) for key in new_keys}
            finally:
                settings.random.setstate(dice[0])
                settings.rng.bit_generator.state = dice[1]
                put_dice_back()
        return [self.answers[key] for key in keys]


class Onlooker:
    """Stands in for a built-in learner's `note`. The learner tells it of each step, and the rest is asked for later."""

    def __init__(self, user: UsersObjects) -> None:
        self.user = user
        self.steps, self.state, self.action = 0, 0, NO_ACTION
        self.failure: str | None = None  # a picture cannot fail half way, so the run halts instead
        self._now: dict[object, Likeness] = {}  # one for each question, since asking one may change other answers
        self._earlier: dict[object, Likeness] = {}

    def ask(self, question: Callable[[UsersObjects, Any], Answer], keys: list[Any], unknown: Answer) -> list[Answer]:
        """An answer for each key, from the learner as it is now."""
        return self._ask(self._likeness(question), question, keys, unknown)

    def ask_before(
        self, question: Callable[[UsersObjects, Any], Answer], keys: list[Any], unknown: Answer
    ) -> list[Answer] | None:
        """The same, from just before its last step. None if nobody was looking then."""
        self._likeness(question)
        earlier = self._earlier.get(question)
        return self._ask(earlier, question, keys, unknown) if earlier and earlier.steps == self.steps - 1 else None

    def forget(self) -> None:
        """The learner has changed without taking a step."""
        self._now = {question: each for question, each in self._now.items() if each.steps != self.steps}

    def _likeness(self, question: object) -> Likeness:
        latest = self._now.get(question)
        if latest is None or latest.steps != self.steps:
            if latest:
                self._earlier[question] = latest
            self._now[question] = Likeness(self.user, self.steps)
        return self._now[question]

    def _ask(self, likeness: Likeness, question: Any, keys: list[Any], unknown: Answer) -> list[Answer]:
        if not self.failure:
            try:
                return likeness.answer_all(question, keys)
            except LearnerError as error:
                self.failure = str(error)
        return [unknown] * len(keys)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = copy(self)
        twin.user, twin._now, twin._earlier = deepcopy(self.user, memo), {}, {}
        return twin


def side_by_side(numbers: dict[str, float]) -> list[Equation]:
    """We do not know the user's rule, so its numbers are shown with nothing between them."""
    terms = [term for name, number in numbers.items() for term in (Term("   "), Term(name, number))]
    return [Equation(terms[1:], "")]
