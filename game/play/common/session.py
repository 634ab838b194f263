"""One level being played: its run, its past, its rival in a race, and its challenge."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

from game.lab.learner_file import LearnerError
from game.lab.own_learner import OwnLearner
from game.lab.pacing import Pacer
from game.lab.referee import Verdict, deadline, judge, why_goal_is_off
from game.lab.runs import Finish
from game.lab.starting import begin
from game.lab.timeline import Timeline
from game.levels.catalogue import version_of
from game.levels.loading import Choices, Opened
from game.levels.validation import with_settings
from game.play.common.clock import Clock
from game.sim.challenge import Challenge
from game.sim.level import Level, MazeLevel
from game.sim.simulation import Simulation

CHECKPOINT_SECONDS = 0.05  # of simulating: about the longest that a step back has to work
COPY_PATIENCE = 60  # copying a large run holds up a frame, so it is done that much less often
EDITED = "a goal counts only in the level as it is saved, and this run has been edited"
COPIED = "a goal counts only in a fresh run, and this is the copy from a race"
LONG_STEPS, LONG_SECONDS = 1000, 30  # a run that has reached either is worth keeping


class Extras(NamedTuple):
    """What the command line adds to a level."""

    choices: Choices = Choices()
    own_learner: OwnLearner | None = None
    brains: str | None = None


class LeftRun(NamedTuple):
    """A run that is no longer being played, with all that is needed to go on with it."""

    run: Simulation[Any]
    opened: Opened
    extras: Extras
    design: Level
    seconds: float
    why_altered: str | None
    verdict: Verdict | None = None
    continues: object = None  # the kept run of which this is a later state


class Session:
    verdict: Verdict | None
    _why_altered: str | None  # what has put the goal off since the run began
    _continues: object

    def __init__(self, opened: Opened, extras: Extras, speed: float, left: LeftRun | None = None) -> None:
        """It goes on with `left`, if that is given."""
        self.opened, self.extras, self.clock = opened, extras, Clock(speed)
        self.file_version = version_of(opened.path)  # when the file was last looked at
        self.design: Level = opened.level  # the level as edited, without what the sliders changed
        self.left_runs: list[LeftRun] = []  # for the workspace to take and keep
        self.revision = 0  # counts the changes to the run that are not just steps
        self.steps_taken = 0
        self._take_up(left.run if left else begin(opened, extras.own_learner, extras.brains))
        if left:
            self.design, self.seconds, self.verdict = left.design, left.seconds, left.verdict
            self._why_altered, self._continues = left.why_altered, left.continues
        elif opened.saved_run:
            self.note_saved()

    def _take_up(self, run: Simulation[Any]) -> None:
        run.warm_up()
        self.timeline = Timeline(run)
        self.rival: Timeline | None = None
        self.seconds = 0.0  # that the run has been running for
        self.verdict, self._why_altered, self._continues = None, None, None
        self._saved_step: int | None = None
        self._paints: list[tuple[int, tuple[int, int], int]] = []  # step, cell, thing
        self.failure: str | None = None  # of a user's own learner
        self.rushing_to: Finish | None = None
        self.clock.phase, self.revision = 1.0, self.revision + 1
        self._pacer, self._unsaved_seconds = Pacer(), 0.0

    @property
    def run(self) -> Any:
        return self.timeline.run

    @property
    def timelines(self) -> list[Timeline]:
        return [self.timeline, self.rival] if self.rival else [self.timeline]

    @property
    def runs(self) -> list[Any]:
        return [timeline.run for timeline in self.timelines]

    @property
    def halt(self) -> str | None:
        return self.failure or next(filter(None, (run.halt for run in self.runs)), None)

    @property
    def has_unsaved_edits(self) -> bool:
        return self.design is not self.opened.level and self.design != self.opened.level

    @property
    def why_goal_is_off(self) -> str | None:
        return why_goal_is_off(self.opened, *self.extras) or self._why_altered

    @property
    def challenge(self) -> Challenge | None:
        """The goal that this run is judged by."""
        challenge = self.opened.level.settings.challenge
        return challenge if challenge and not self.why_goal_is_off and not challenge.walk else None

    @property
    def has_lost(self) -> bool:
        """Any change after that is a new attempt."""
        return self.verdict is not None and not self.verdict.won

    def tweaks(self) -> dict[str, Any]:
        """The settings that the sliders have changed from the level's."""
        now, level = self.run.level.settings, self.design.settings
        is_painted = getattr(now, "terrain", "") != getattr(level, "terrain", "")  # which draws all the plants
        keys = [key for key in now.adjustable() if not (key == "plants" and is_painted)]
        return {key: getattr(now, key) for key in keys if getattr(now, key) != getattr(level, key)}

    def restart(self, tweaks: dict[str, Any]) -> None:
        """It may compile. A user's own learner is read again, so that a fix to it takes effect."""
        own_learner = self.extras.own_learner and OwnLearner.read(self.extras.own_learner.path)
        run = begin(Opened(with_settings(self.design, tweaks)), own_learner, self.extras.brains)
        run.warm_up()
        self.leave()
        self._take_up(run)
        self._why_altered = EDITED if self.has_unsaved_edits else why_goal_is_off(self.opened, Choices(tweaks))

    def note_saved(self) -> None:
        self._saved_step = self.run.steps

    def leave(self) -> None:
        """Hand over what is worth keeping, because it is about to be replaced or the game is ending."""
        end = self.timeline.end
        is_long = end >= LONG_STEPS or self.seconds >= LONG_SECONDS
        if self._continues or self.rival or (is_long and end != self._saved_step):
            self._leave(self.timeline)
        if self.rival:
            self._leave(self.rival)

    def _leave(self, timeline: Timeline) -> None:
        """At the furthest step that it has reached, even if it has been rewound."""
        with suppress(LearnerError):
            timeline.seek(timeline.end)
        left = LeftRun(timeline.run, self.opened, self.extras, self.design, self.seconds, COPIED)
        if timeline is self.timeline:
            left = left._replace(why_altered=self._why_altered, verdict=self.verdict, continues=self._continues)
            self._continues = None
        self.left_runs.append(left)

    def _leave_future(self) -> None:
        """A change made after rewinding replaces the steps that were rewound."""
        here, end = self.run.steps, self.timeline.end
        if end - here >= LONG_STEPS or (end - here) * self.seconds > end * LONG_SECONDS:
            self._leave(self.timeline)
            self.timeline.seek(here)  # from a snapshot, so the run that was left stays as it is
            self.note_change()

    def tweak(self, settings: dict[str, Any]) -> None:
        """Change live settings in mid-run."""
        self.keep_edits()
        self.run.change(with_settings(self.run.level, settings))
        self.note_change()

    def keep_edits(self) -> None:
        """A change made after rewinding replaces the future, but not the edits in it: they take effect now."""
        self._leave_future()
        run, design = self.run, self.design
        if isinstance(design, MazeLevel) and run.maze is not design.maze and run.maze != design.maze:
            run.change(replace(run.level, maze=design.maze))
            self.note_change()
        if later := [(cell, thing) for step, cell, thing in self._paints if step > run.steps]:
            self._paints = [paint for paint in self._paints if paint[0] <= run.steps]
            self.paint(later)

    def paint(self, cells: list[tuple[tuple[int, int], int]]) -> None:
        for cell, thing in cells:
            self.run.paint(cell, thing)
            self._paints.append((self.run.steps, cell, thing))
        self._why_altered = EDITED
        self.note_change()

    def note_change(self) -> None:
        self.timeline.note_change()
        self.revision, self.rushing_to, self._saved_step = self.revision + 1, None, None
        if self.verdict and self.run.steps < self.verdict.step:
            self.verdict = None

    def redesign(self, design: Level) -> None:
        """Even an edit that is undone has changed what was learned, so the goal is off until a restart."""
        self.design, self._why_altered = design, EDITED
        self.note_change()

    def start_race(self, settings: dict[str, Any]) -> None:
        """Both futures begin from the present state. It may compile."""
        self.keep_edits()
        rival = self.run.fork()
        rival.change(with_settings(rival.level, settings))
        rival.warm_up()
        self.note_change()
        self.rival = Timeline(rival)

    def end_race(self, keep_copy: bool) -> None:
        """One side goes on, and the other is left."""
        if not self.rival:
            return
        self._leave(self.timeline if keep_copy else self.rival)
        if keep_copy:
            self.timeline, self.verdict, self._why_altered = self.rival, None, COPIED
        self.rival, self.revision, self.rushing_to = None, self.revision + 1, None

    def update(self, seconds: float, budget: float) -> None:
        """Take the steps that `seconds` are worth, in at most `budget` seconds."""
        due, before, began = self.clock.due(seconds), self.steps_taken, perf_counter()
        if self.rushing_to:
            self._pacer.spend(budget, self._rush)
        elif due:
            self._pacer.spend(budget, partial(self._advance, finish=Finish(steps=self.run.steps + due)))
        taken = self.steps_taken - before
        self.seconds += seconds if taken or not (self.clock.paused or self.halt) else 0
        self.clock.count(0 if self.clock.paused else taken, due, seconds)
        self._unsaved_seconds += (perf_counter() - began) * bool(taken)
        if self._unsaved_seconds > CHECKPOINT_SECONDS + COPY_PATIENCE * self.timeline.copy_seconds:
            self._unsaved_seconds = 0
            for timeline in self.timelines:
                timeline.checkpoint()

    def step(self) -> None:
        self.rushing_to = None
        self.clock.single_step()
        self._advance(1, Finish())

    def span(self) -> tuple[int, int]:
        """The steps that can be sought."""
        return max(each.start for each in self.timelines), min(each.end for each in self.timelines)

    def seek(self, step: int) -> None:
        """What a snapshot leaves to do is done over the next frames."""
        first, last = self.span()
        step = min(max(step, first), last)
        self.clock.paused, self.clock.phase, self.failure = True, 1.0, None
        for timeline in self.timelines:
            timeline.approach(step)
        self.revision += 1
        self.rushing_to = Finish(steps=step)

    def _rush(self, steps: int) -> bool:
        if self.rushing_to and not self._advance(steps, self.rushing_to):
            self.rushing_to = None
        return self.rushing_to is not None

    def _advance(self, steps: int, finish: Finish) -> bool:
        """False once there is nothing more to do."""
        if self.failure:
            return False
        timeline, rival, challenge = self.timeline, self.rival, None if self.verdict else self.challenge
        try:
            if rival and rival.run.steps < self.run.steps:  # it is catching up after a seek
                rival.advance(min(steps, self.run.steps - rival.run.steps))
                return not rival.run.halt
            before, bound = self.run.steps, finish
            if challenge:
                bound = bound.or_sooner(deadline(challenge))
            if not (bound.is_reached(self.run) or (self.halt and not self.rushing_to)):
                bound.advance(self.run, timeline.room(steps))
            self.steps_taken += self.run.steps - before
            timeline.moved_on_from(before)
            if rival:
                rival.advance(max(0, self.run.steps - rival.run.steps))
        except LearnerError as error:
            self.failure, self.clock.paused = str(error), True
            return False
        if challenge:
            self.verdict = judge(challenge, self.run)
            if self.verdict:
                return False
        return self.run.steps > before and not finish.is_reached(self.run)
