"""A try that is being watched. The screen plays one of its seeds, while a referee runs them all, a little ahead."""

import math
from bisect import bisect_right
from functools import lru_cache

from ...errors import InputError
from ...lab.campaign import measures
from ...lab.campaign.referee import Referee, Sample, deadline, progress_of, with_seed
from ...render.campaign.scores import Curve, Score, Seeds
from ...sim.goal_measures import is_known_beforehand
from ..common.board import AnyRunBoard
from .draft import Draft
from .scorecard import Scorecard

SAMPLES, GUESSED_STEPS, SHOW_SECONDS = 80, 5000, 24
FIRST_SPEED, LEAST_SPEED = 5, 1.5  # steps a second
TOP_SPEED = 2  # times the mean speed, so that the end is neither a blur nor more than the machine can do
COUNTS = {2: "Two", 3: "Three", 4: "Four", 5: "Five", 6: "Six", 7: "Seven", 8: "Eight", 9: "Nine"}


def speed_at(step: int, total: int) -> float:
    """Return the speed at which to show a step: slow at first, and then quicker, so that any run takes about as long.

    The speed depends on the step alone, so pausing and rewinding do not upset it.
    """
    mean = total / SHOW_SECONDS
    if mean <= FIRST_SPEED:
        return max(mean, LEAST_SPEED)
    return min(FIRST_SPEED + _speed_gain(total) * step, TOP_SPEED * mean)


@lru_cache(maxsize=16)
def _speed_gain(total: int) -> float:
    """Find, by bisection, the speed that each step must add for the run to end on time."""
    low, high, top = 0.0, 10.0, TOP_SPEED * total / SHOW_SECONDS
    for _ in range(40):
        gain = (low + high) / 2
        climbing = min(total, (top - FIRST_SPEED) / gain)  # steps, in which the speed grows as exp(gain × seconds)
        seconds = math.log1p(gain * climbing / FIRST_SPEED) / gain + (total - climbing) / top
        low, high = (gain, high) if seconds > SHOW_SECONDS else (low, gain)
    return high


def _curve_of(samples: list[Sample]) -> Curve:
    return [(sample.at, sample.together) for sample in samples]


class JudgedRun:
    def __init__(self, board: AnyRunBoard, card: Scorecard, draft: Draft) -> None:
        self.board, self.session, self.card, self.draft = board, board.session, card, draft
        self.challenge, self.session.finish = card.challenge, deadline(card.challenge)
        self.referee: Referee | None = None  # from when the try begins
        self.seed_shown, self.hurry = 0, 1.0
        self.restart()

    def restart(self) -> None:
        """Put the shown seed back at its start, paused. This may compile."""
        self.session.start_with(with_seed(self.draft.built, self.seed_shown))
        self.board.warm_up()
        if self.session.has_own_learner:  # its file has just been read again, and may have changed
            self.referee = None
        self.session.clock.paused, self.card.result, self._is_recorded = True, None, False

    def retry(self) -> None:
        self.restart()
        self.card.show_task_again()

    def abandon(self) -> None:
        """End the try, because the solution has changed. Its curve stays on the graph if it was complete."""
        if self.referee and self.referee.verdict:
            self.card.last_curve = _curve_of(self.referee.samples)
        self.referee = None

    def skip(self) -> None:
        self.card.shows_task = self._is_recorded = False
        self.session.jumping_to = deadline(self.challenge)

    def show_seed(self, number: int) -> None:
        """Switch to another seed, at the same point of its own run."""
        at, was_paused, was_recorded = self._reached, self.session.clock.paused, self._is_recorded
        self.seed_shown = number
        self.restart()
        self.session.jumping_to = deadline(self.challenge, None if was_recorded else at)
        self.session.clock.paused, self._is_recorded = was_paused, was_recorded

    def change_pace(self, factor: float) -> None:
        self.hurry = min(max(self.hurry * factor, 1 / 64), 16)

    @property
    def is_over(self) -> bool:
        return bool(deadline(self.challenge).is_reached(self.session.run) or self.session.halt)

    @property
    def is_judging(self) -> bool:
        return self.referee is not None and self.referee.verdict is None

    def update(self, seconds: float, budget: float) -> None:
        session, total = self.session, self.challenge.steps or GUESSED_STEPS
        if self.referee is None and (session.run.steps or session.jumping_to or not session.clock.paused):
            self.referee = Referee(self.card.level, self.draft.solution, session.options.own_learner, SAMPLES)
        if (referee := self.referee) and not referee.verdict:
            share = 1 if self.is_over else 0.6
            try:
                referee.work(budget * share)
            except InputError:  # the player's own learner has failed
                self.referee = None
                self.retry()
                raise
            budget *= 1 - share
        if referee and referee.verdict:
            total = referee.runs[self.seed_shown].steps
        session.clock.speed = self.hurry * speed_at(session.run.steps, total)
        self.board.update(seconds, budget)
        if not (session.clock.paused or session.jumping_to) and session.has_died_out:
            self.skip()
        if not self.is_over:
            self._is_recorded &= session.jumping_to is not None
        elif not self._is_recorded and referee and referee.verdict:
            self._end(referee, referee.verdict)

    def _end(self, referee: Referee, verdict: measures.Verdict) -> None:
        """Record the try. If a seed's run has broken down, first switch to that one, to show what went wrong."""
        session, halted = self.session, [number for number, run in enumerate(referee.runs) if run.halt]
        if halted and self.seed_shown != halted[0] and not session.failure:
            self.show_seed(halted[0])
            self.skip()
            return
        session.clock.paused, session.jumping_to, self._is_recorded = True, None, True
        if session.blamed is not None:
            self.board.explain_halt()
        self.card.result = self.card.record(None if session.has_own_learner else self.draft.solution, verdict)

    # The score. It never gives away what the referee has measured beyond the point on the screen.

    @property
    def _reached(self) -> int:
        return progress_of(self.challenge, self.session.run)

    @property
    def _samples(self) -> list[Sample]:
        samples = self.referee.samples if self.referee else []
        return samples if self.is_over else samples[: bisect_right([each.at for each in samples], self._reached)]

    def curve(self) -> tuple[Curve, int]:
        """Return what has been measured so far, and how far its graph should reach."""
        now, length = _curve_of(self._samples), self.challenge.length
        if self.challenge.prove:  # a proof may come long before the deadline
            furthest = max((at for at, _ in [*now, *self.card.last_curve]), default=0)
            length = min(length, max(10, round(1.25 * furthest)))
        return now, length

    def score(self) -> Score:
        challenge, samples = self.challenge, self._samples
        meet_goal: tuple[bool | None, ...] = (None,) * challenge.seeds
        if len(samples) > 1:
            measured = samples[-1].together
            meet_goal = tuple(not measures.shortfalls(challenge, each) for each in samples[-1].seeds)
        else:
            at_start = self.draft.known | measures.of_network(self.session.run)
            measured = {key: at_start.get(key) for key in challenge.measured if is_known_beforehand(key)}
        seeds = None
        if challenge.seeds > 1:
            seeds = Seeds(f"{COUNTS[challenge.seeds]} {self.board.RUNS}", meet_goal, self.seed_shown, self.show_seed)
        return Score(measured, *self._progress(), self.is_over, seeds)

    def _progress(self) -> tuple[str, float]:
        """Say how far the try has got, in words and as a share."""
        words = f"{'Trial' if self.challenge.trials else 'Step'} {self._reached:,} of {self.challenge.length:,}"
        if self.is_over and self.referee and self.is_judging:
            return "Judging the others", round(self.referee.share_done, 2)
        if self.is_over:
            return f"{words}, proved" if self.session.is_proved else words, 1
        if self.hurry != 1:
            words += f", at {self.hurry:g} × the pace"
        elif not self.session.clock.paused:
            words += ", speeding up"
        return words, self._reached / self.challenge.length
