"""The start of an exercise: the player watches a run go wrong, predicts what a change will do, and then sees it."""

from enum import Enum, auto

from ...lab.campaign.measures import Verdict
from ...lab.campaign.solution import Solution
from ...render.campaign.level_screen import Message
from ...render.toolkit.actions import Call
from ...render.toolkit.widgets import Button
from .draft import Draft
from .scorecard import Scorecard


class Stage(Enum):
    WATCH = auto()
    PREDICT = auto()
    CHECK = auto()
    FREE = auto()  # the player changes what they like, as in any other level


class Exercise:
    def __init__(self, card: Scorecard, draft: Draft) -> None:
        """A level with no question, or one that has been changed before, is free at once."""
        self.card, self.draft, self.answer = card, draft, 0
        is_new = all(each == Solution() for each in (draft.solution, *(attempt.solution for attempt in card.tries)))
        self.stage = (
            Stage.WATCH if card.challenge.predict and is_new and not card.session.has_own_learner else Stage.FREE
        )

    @property
    def is_locked(self) -> bool:
        return self.stage in (Stage.WATCH, Stage.PREDICT)

    def after(self, result: Message, verdict: Verdict) -> Message:
        """Move on at the end of a try, and return the message to show in place of its result."""
        predict = self.card.challenge.predict
        if predict and self.is_locked:
            self.stage = Stage.PREDICT
            return result._replace(text=verdict.reason, buttons=(Button("What would help?", Call(self.ask), True),))
        if not (predict and self.stage is Stage.CHECK):
            return result
        self.stage = Stage.FREE
        if self.draft.solution != self._changed:  # the player has tried something else instead
            return result
        title = "You predicted it" if self.answer == predict.correct else "Not what you predicted"
        text = f"The answer: {predict.answers[predict.correct]}\n\n{predict.explanation}"
        return Message(title, text, (Button("See my stars", Call(self.card.show, result), True),))

    def ask(self) -> None:
        if predict := self.card.challenge.predict:
            answers = tuple(Button(text, Call(self.choose, number)) for number, text in enumerate(predict.answers))
            self.card.show(Message("Make a prediction", predict.question, (), answers=answers))

    def choose(self, answer: int) -> None:
        """Note the answer, and make the change that the question is about."""
        predict = self.card.challenge.predict
        assert predict
        self.answer, self.stage, self._changed = answer, Stage.CHECK, Solution(settings=predict.change)
        self.draft.change(self._changed, may_compile=True)
