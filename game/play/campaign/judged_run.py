"""A try that is being watched: its pace, its moments, and its score so far."""

import math
from bisect import bisect_right

from ...errors import InputError
from ...lab import arena
from ...lab.campaign import measures
from ...lab.campaign.moments import Moment, Scout
from ...lab.campaign.referee import Referee, Sample, deadline, progress_of, with_seed
from ...lab.starting import begin
from ...levels.opened import Opened
from ...render.campaign import level_screen
from ...render.campaign.scores import Curve, Score, Seeds
from ...render.toolkit.actions import Slide
from ...sim.goal_measures import is_known_beforehand
from ..common.board import AnyRunBoard
from .draft import Draft
from .exercise import Exercise
from .scorecard import Scorecard

SAMPLES, GUESSED_STEPS, SHOW_SECONDS = 80, 5000, 20
REMARK_SECONDS, APPROACH_SPEED, BRAKING = 2.8, 4, 4  # before a moment, the speed is at most BRAKING × the steps left
FIRST_SPEED, LEAST_SPEED = 5, 1.5  # steps a second
TOP_SPEED = 2  # times the mean speed, so that the end is neither a blur nor more than the machine can do


def speed_at(step: int, total: int) -> float:
    """Return the speed at which to show a step: slow at first, and then quicker, so that any run takes about as long.

    The speed depends on the step alone, so pausing and rewinding do not upset it.
    """
    mean = total / SHOW_SECONDS
    if mean <= 1.5 * FIRST_SPEED:
        return max(mean, LEAST_SPEED)
    # The speed grows exponentially with time until it reaches the top. This gain makes the run end on time.
    top = TOP_SPEED * mean
    gain = (math.log(top / FIRST_SPEED) - 1 + FIRST_SPEED / top) / (SHOW_SECONDS - total / top)
    return min(FIRST_SPEED + gain * step, top)


def _curve_of(samples: list[Sample]) -> Curve:
    return [(sample.at, sample.together) for sample in samples]


class JudgedRun:
    """A try that is being watched. The screen plays one of its seeds, while a referee runs them all, a little ahead."""

    def __init__(self, board: AnyRunBoard, card: Scorecard, draft: Draft, exercise: Exercise) -> None:
        self.board, self.session, self.card, self.draft = board, board.session, card, draft
        self.challenge, self.session.finish = card.challenge, deadline(card.challenge)
        self.referee: Referee | None = None  # from when the try begins
        self.seed_shown, self.hurry, self.exercise = 0, 1.0, exercise
        self.restart()

    def restart(self) -> None:
        """Put the shown seed back at its start, paused. This may compile."""
        self.session.start_with(with_seed(self.draft.built, self.seed_shown))
        self.board.warm_up()
        arena.goal_measures(self.session.run)  # so that it is not compiled in the middle of the try
        if self.session.has_own_learner:  # its file has just been read again, and may have changed
            self.referee = None
        self.session.clock.paused, self._is_recorded, self.board.camera.is_steered = True, False, False
        self.scout: Scout | None = None
        self._leading_to: Moment | None = None
        self.board.follow()

    def retry(self) -> None:
        self.restart()
        self.card.message = None

    def abandon(self) -> None:
        """End the try, because the solution has changed. Its curve stays on the graph if it was complete."""
        if self.referee and self.referee.verdict:
            self.card.last_curve = _curve_of(self.referee.samples)
        self.referee = None

    def skip(self) -> None:
        self.card.message, self._is_recorded = None, False
        self.session.jumping_to = deadline(self.challenge)

    def show_seed(self, number: int) -> None:
        """Switch to another seed, at the same point of its own run."""
        at, was_paused, was_recorded = self._reached, self.session.clock.paused, self._is_recorded
        self.seed_shown = number
        self.retry()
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
        session = self.session
        if session.jumping_to or self.is_over:  # the player is waiting for the result, and not watching
            budget *= 2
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
        if referee and not (self.scout or session.has_own_learner):  # a user's learner may print, or be slow
            self.scout = Scout(begin(Opened(session.level)), deadline(self.challenge))
        if self.scout and not session.jumping_to:
            self.scout.work(budget / 3)
        session.clock.speed = self.hurry * self._speed()
        self.board.update(seconds, budget * 2 / 3)
        self._choose_character()
        if not (session.clock.paused or session.jumping_to or self.moment) and session.has_died_out:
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
        self.card.show(
            self.exercise.after(
                self.card.record(None if session.has_own_learner else self.draft.solution, verdict), verdict
            )
        )

    # The moments.

    @property
    def is_scouting(self) -> bool:
        return self.scout is not None and not self.scout.is_done

    @property
    def moments(self) -> list[Moment]:
        return self.scout.moments if self.scout else []

    @property
    def moment(self) -> Moment | None:
        """The moment that is on the screen."""
        return next((each for each in self.moments if each.step == self.session.run.steps), None)

    @property
    def total(self) -> int:
        """The steps that the shown run will take, or a guess until that is known."""
        if self.referee and self.referee.verdict:
            return self.referee.runs[self.seed_shown].steps
        return self.challenge.steps or GUESSED_STEPS

    def _speed(self) -> float:
        """Return the usual speed, unless a moment is near: then brake, and wait while the character speaks."""
        step = self.session.run.steps
        if self.moment:
            return 1 / REMARK_SECONDS
        limits = [APPROACH_SPEED + BRAKING * max(0, m.step - m.length - step) for m in self.moments if m.step > step]
        return min([speed_at(step, self.total), *limits])

    def _choose_character(self) -> None:
        """Follow the critter whose moment is near, and go back to the player's afterwards, or once one has died."""
        step = self.session.run.steps
        near = next((each for each in self.moments if each.step - each.length - 6 <= step <= each.step), None)
        has_died = not (near or self.session.clock.paused or self.board.is_character_alive)
        if near != self._leading_to or has_died:
            self._leading_to = near
            self.board.follow(near and near.critter)

    def replay(self, moment: Moment) -> None:
        self.session.seek(moment.step - moment.length - 3)
        self.session.clock.paused, self.card.message, self.board.camera.is_steered = False, None, False

    def drag_timeline(self, share: float, _released: bool) -> None:
        self.card.message = None
        self.session.seek(round(self.total * share**level_screen.STRETCH))

    def timeline(self, status: str) -> level_screen.Timeline:
        session, slide = self.session, Slide("rewind", self.drag_timeline)
        seen = [each for each in self.moments if each.step <= session.timeline.end]
        return level_screen.Timeline(
            session.run.steps, self.total, status, session.is_running, seen, slide, self.replay
        )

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
            measured = samples[-1].together if self.is_over else samples[-1].seeds[self.seed_shown]
            meet_goal = tuple(not measures.shortfalls(challenge, each) for each in samples[-1].seeds)
        else:
            at_start = self.draft.known | measures.of_network(self.session.run)
            measured = {
                key: at_start.get(key) for key in challenge.measured if is_known_beforehand(key) and key in at_start
            }
        seeds = None
        if challenge.seeds > 1:
            seeds = Seeds(
                f"{'Mean of ' * self.is_over}{challenge.seeds} {self.board.RUNS}",
                meet_goal,
                self.seed_shown,
                self.show_seed,
            )
        verdict = self.referee.verdict if self.referee and self.is_over else None
        return Score(measured, *self._progress(), seeds, verdict and verdict.won)

    def _progress(self) -> tuple[str, float]:
        """Say how far the try has got, in words and as a share."""
        words = f"{'Trial' if self.challenge.trials else 'Step'} {self._reached:,} of {self.challenge.length:,}"
        if self.is_over and self.referee and self.is_judging:
            return "Judging the others", round(self.referee.share_done, 2)
        if self.is_over:
            return f"{words}, proved" if self.session.is_proved else words, 1
        if self.hurry != 1:
            words += f", at {self.hurry:g} × the pace"
        return words, self._reached / self.challenge.length
