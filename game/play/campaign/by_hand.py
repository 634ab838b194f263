"""A level in which the player takes the learner's place. Each try has new dice."""

import secrets
from abc import abstractmethod

from ...lab.campaign.manual_play import TryByHand
from ...lab.campaign.measures import Measured
from ...lab.runs import Finish
from ...render.campaign.result_card import Result
from ...render.campaign.scores import Curve
from ...render.toolkit.actions import Command
from ...render.toolkit.widgets import Button
from .level_scene import LevelScene, Stage

SECONDS_BEFORE_RESULT = 0.7  # to see the last move, and what was hidden


def new_seed() -> int:
    return secrets.randbelow(10**6)


class LevelByHand(LevelScene):
    attempt: TryByHand

    def __init__(self, stage: Stage) -> None:
        """It may compile."""
        super().__init__(stage)
        self.session.finish, self.session.clock.paused = Finish(steps=0), True
        self._curve: list[tuple[int, Measured]] = []
        self.retry()

    @abstractmethod
    def begin(self, seed: int) -> TryByHand: ...

    def retry(self) -> None:
        if self._curve and self.attempt.is_over:
            self._end_once()
            self.last_curve = self._curve
        self.attempt = self.begin(new_seed())
        self._curve, self.result = [(0, self.attempt.measured())], None
        self._has_ended = False
        self._coming: Result | None = None  # the result, which is kept at once but shown after a moment

    @property
    def is_over(self) -> bool:
        return self.attempt.is_over

    def buttons(self) -> tuple[Button, ...]:
        return (Button("Retry", Command.RESET, tip="R"),)

    def curve(self) -> tuple[Curve, int]:
        return self._curve, self.challenge.steps or max(at for at, _ in [self._curve[-1], *self.last_curve[-1:]])

    @property
    def is_working(self) -> bool:
        return self._coming is not None or (self.attempt.is_over and not self._has_ended)

    def update(self, seconds: float, budget: float) -> None:
        super().update(seconds, budget)
        if len(self.attempt.moves) > self._curve[-1][0]:
            self._curve.append((len(self.attempt.moves), self.attempt.measured()))
        if self.attempt.is_over:
            self._end_once()
        if self._coming and self.result_seconds > SECONDS_BEFORE_RESULT:
            self.result, self._coming, self.result_seconds = self._coming, None, 0

    def _end_once(self) -> None:
        if not self._has_ended:
            self.end_try(self.attempt.solution(), self.attempt.verdict())
            self._has_ended, self._coming, self.result = True, self.result, None
