"""A scored level in which the player sets things up, and then watches the learners try."""

import math
from bisect import bisect_right
from functools import partial

from pygame import FRect

from ...errors import InputError
from ...lab.campaign import measures
from ...lab.campaign.referee import Referee, Sample, deadline, progress_of, with_seed
from ...lab.campaign.solution import Solution
from ...render.campaign.scores import Curve, Score, Seeds, draw_result_over
from ...render.toolkit.actions import BRIEF, Command, Commands, KeyAction
from ...render.toolkit.bars import TopBar
from ...render.toolkit.layout import Placed, cut
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.goal_measures import is_known_beforehand
from ..common.board import AnyRunBoard
from ..common.scene import REWIND_HEIGHT, Playback, Scene
from .draft import Draft, LevelSliders, Pieces, Wiring
from .scorecard import Scorecard

STEP = Button("Step", Command.STEP, tip="The full stop key; the comma goes back")
SKIP = Button("Skip to the end", Command.JUMP, tip="J")


class WatchedLevel(Scene[AnyRunBoard]):
    CAN_SWITCH = False

    def __init__(self, board: AnyRunBoard, card: Scorecard, solution: Solution) -> None:
        """Set the level up with this solution, which may compile."""
        super().__init__(board.session, board)
        self.card, self.playback = card, Playback(self.session, board.popups)
        self.draft = draft = Draft(card.level, solution, self._draft_changed)
        self.sliders = LevelSliders(draft, self.session.has_own_learner)
        self.pieces, self.wiring = Pieces(draft, board), Wiring(draft, board.popups)
        self.attempt, card.restore_try = JudgedRun(board, card, draft), self.restore_try
        board.start_level(self.wiring.toggle_cell if "felt_cells" in card.challenge.allow else None)

    def _draft_changed(self, may_compile: bool) -> None:
        self.attempt.abandon()
        self.card.progress.keep_draft(self.card.path, self.draft.solution)
        if may_compile:
            self.board.worker.do("Getting the learner ready", self.attempt.retry)
        else:
            self.attempt.retry()

    def restore_try(self, number: int) -> None:
        if solution := self.card.progress.tries(self.card.path)[number - 1].solution:
            self.draft.change(solution, may_compile=True)

    def watch_or_pause(self) -> None:
        if self.attempt.is_over:
            self.attempt.retry()
        if self.session.clock.paused and not self.run.steps:
            self.card.shows_task = False
        self.session.toggle_pause()

    def commands(self) -> Commands:
        left_out = [Command.PRINT_WEIGHTS, *(overlay for overlay in self.board.OVERLAYS if not overlay.in_campaign)]
        commands = {action: function for action, function in self.board.commands().items() if action not in left_out}
        own: Commands = {
            Command.PAUSE: self.watch_or_pause,
            Command.RESET: self.attempt.retry,
            Command.JUMP: self.attempt.skip,
            Command.FASTER: partial(self.attempt.change_pace, 2),
            Command.SLOWER: partial(self.attempt.change_pace, 0.5),
        }
        return commands | self.playback.commands() | self.card.commands(self.draft.built) | own

    def update(self, seconds: float, budget: float) -> None:
        self.card.result_seconds += seconds
        self.attempt.update(seconds, budget)

    @property
    def is_working(self) -> bool:
        return self.attempt.is_judging or self.board.is_working

    @property
    def lit_keys(self) -> list[KeyAction]:
        return [*self.board.overlays.on, *([BRIEF] if self.card.shows_task else [])]

    @property
    def tool(self) -> Pieces | None:
        return self.pieces if self.card.challenge.pieces and self.session.clock.paused else None

    def end_drag(self) -> None:
        self.pieces.last_point, self.sliders.pending = None, {}

    def close_something(self) -> None:
        if self.card.result:
            self.card.result = None
        else:
            self.board.close_something()

    def top_bar(self) -> TopBar:
        label = "Go on" if self.session.clock.paused else "Pause"
        if self.attempt.is_over or (self.session.clock.paused and not self.run.steps):
            label = "Watch again" if self.run.steps else "Watch"
        return self.card.top_bar(Button(label, Command.PAUSE, True, "Space"), STEP, SKIP)

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        challenge, (graph, *others) = self.card.challenge, self.card.graphs(*self.attempt.curve())
        side, beside = self.board.level_panels(challenge, others[0] if others else None)
        tools = [self.wiring.panel()] if "wiring" in challenge.allow else []
        tools += [self.pieces.panel()] if challenge.pieces else []
        tools += [self.sliders.panel()] if self.sliders.keys else []
        placed, room = self.card.lay_out(pen, body, self.attempt.score(), side, [graph, beside], tools)
        return [*placed, (self.playback.rewind_bar(), cut(room, REWIND_HEIGHT))], room

    def draw_over(self, pen: Pen) -> None:
        self.board.draw_over(pen)
        self.pieces.draw(pen, self.views[0], can_place=self.tool is not None)
        if self.card.result and self.session.blamed is not None:  # the side panels explain it, so it covers the board
            draw_result_over(pen, self.board.area, self.card.as_shown, self.card.result, self.card.result_seconds)


SAMPLES, GUESSED_STEPS, SHOW_SECONDS = 80, 5000, 24
FIRST_SPEED, LEAST_SPEED = 5, 1.5  # steps a second
TOP_SPEED = 2  # times the mean speed, so that the end is neither a blur nor more than the machine can do
COUNTS = {2: "Two", 3: "Three", 4: "Four", 5: "Five", 6: "Six", 7: "Seven", 8: "Eight", 9: "Nine"}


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
