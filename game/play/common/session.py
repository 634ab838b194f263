"""One level being played: its clock, its run, the run's past, and its rival in a race."""

import math
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar, cast

from ...lab.own_code.calls import LearnerError
from ...lab.own_code.learners import OwnLearner
from ...lab.runs import Finish, Pacer
from ...lab.starting import begin
from ...lab.timeline import Timeline
from ...levels.catalogue import version_of
from ...levels.loading import open_level
from ...levels.opened import Choices, Opened
from ...levels.validation import with_settings
from ...sim.level import Level
from ...sim.simulation import Simulation

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 3000, 10_000, 100_000, 1_000_000, math.inf)
SMOOTH_UP_TO = 30  # steps a second
SINGLE_STEP_SECONDS, LONGEST_STEP_SECONDS = 0.25, 0.7


class Clock:
    """Turns the time of each frame into a number of steps, and tracks how far the picture is through the last."""

    def __init__(self) -> None:
        self.speed: float = SPEEDS[0]
        self.paused = False
        self.phase = 1.0  # from 0, as a step begins to show, to 1
        self.rate = 0.0  # steps a second, as measured
        self._owed = self._counted = self._counted_seconds = 0.0
        self._duration, self._fell_short = SINGLE_STEP_SECONDS, False

    @property
    def notch(self) -> int:
        return next(notch for notch, speed in enumerate(SPEEDS) if speed >= self.speed)

    @property
    def is_behind(self) -> bool:
        """Whether the machine, and not the chosen speed, is the limit."""
        return not self.paused and self._fell_short

    def set_notch(self, notch: int) -> None:
        self.speed = SPEEDS[min(max(notch, 0), len(SPEEDS) - 1)]

    def due(self, seconds: float) -> int:
        """Return the steps to take in this frame. Any that the machine cannot fit in are dropped, not saved up."""
        self.phase = min(1.0, self.phase + seconds / self._duration)
        if self.paused:
            return 0
        self._owed = min(self._owed + self.speed * max(seconds, 1e-9), 1e15)
        steps = int(self._owed + 1e-9)
        self._owed -= steps
        return steps

    def count(self, steps: int, due: int, seconds: float) -> None:
        self._fell_short = steps < due
        if steps and self.speed <= SMOOTH_UP_TO:
            self.phase, self._duration = 0.0, min(1 / self.speed, LONGEST_STEP_SECONDS)
        self._counted, self._counted_seconds = self._counted + steps, self._counted_seconds + seconds
        if self._counted_seconds > 0.5:
            self.rate = self._counted / self._counted_seconds
            self._counted = self._counted_seconds = 0.0

    def single_step(self) -> None:
        self.paused, self.phase, self._duration = True, 0.0, SINGLE_STEP_SECONDS


CHECKPOINT_SECONDS = 0.05  # of simulating: about the longest that a step back has to work
COPY_RARITY = 60  # copying a large run holds up a frame, so it is done that much less often
LONG_STEPS, LONG_SECONDS = 1000, 30  # a run that has reached either is kept when it is left


class LaunchOptions(NamedTuple):
    """What the command line adds to a level."""

    choices: Choices = Choices()
    own_learner: OwnLearner | None = None
    brains: str | None = None
    is_scored: bool = True  # if the level has a goal


class LeftRun(NamedTuple):
    """A run that is no longer being played, with all that is needed to go on with it."""

    run: Simulation[Any]
    opened: Opened
    options: LaunchOptions
    design: Level
    seconds: float
    continues: object = None  # the kept run of which this is a later state


RunType = TypeVar("RunType", bound=Simulation[Any], covariant=True)


class Session(ABC, Generic[RunType]):
    _continues: object

    def __init__(self, opened: Opened, options: LaunchOptions, left: LeftRun | None = None) -> None:
        """Start a run of the level, or continue `left` if that is given."""
        self.opened, self.options, self.clock = opened, options, Clock()
        self.file_version, self.file_level = version_of(opened.path), opened.level  # as the file last was
        self.design: Level = opened.level  # the level as edited, without what the sliders changed
        self.left_runs: list[LeftRun] = []  # for the workspace to take and keep
        self.revision = 0  # counts the changes to the run that are not just steps
        self.steps_taken = 0
        self.finish: Finish | None = None  # where a scored try ends. It is quickly shown again, so it is not kept
        self._adopt(left.run if left else begin(opened, options.own_learner, options.brains))
        if left:
            self.design, self.seconds, self._continues = left.design, left.seconds, left.continues
        elif opened.saved_run:
            self.note_run_saved()

    def _adopt(self, run: Simulation[Any]) -> None:
        run.warm_up()
        self.timeline = Timeline(run)
        self.rival: Timeline | None = None
        self.seconds = 0.0  # that the run has been running for
        self._continues = None
        self._saved_step: int | None = None
        self._learner_since = 0  # the step at which the present learner took over
        self.failure: str | None = None  # of a user's own learner
        self.jumping_to: Finish | None = None
        self.clock.phase, self.revision = 1.0, self.revision + 1
        self._pacer, self._since_checkpoint = Pacer(), 0.0

    @property
    def run(self) -> RunType:
        return cast(RunType, self.timeline.run)

    @property
    def level(self) -> Level:
        """The run's level, with what the sliders have changed."""
        return self.run.level

    @property
    def timelines(self) -> list[Timeline]:
        return [self.timeline, self.rival] if self.rival else [self.timeline]

    @property
    def runs(self) -> list[RunType]:
        return [cast(RunType, timeline.run) for timeline in self.timelines]

    @property
    def halt(self) -> str | None:
        return self.failure or next(filter(None, (run.halt for run in self.runs)), None)

    @property
    def steps(self) -> list[int]:
        return [run.steps for run in self.runs]

    @property
    def is_running(self) -> bool:
        return self.jumping_to is not None or not (self.clock.paused or self.halt)

    @property
    def has_own_learner(self) -> bool:
        return self.options.own_learner is not None

    @property
    def has_unsaved_edits(self) -> bool:
        return self.design is not self.opened.level and self.design != self.opened.level

    # What one kind of run can report, and the others never do.

    @property
    def is_proved(self) -> bool:
        return False

    @property
    def has_died_out(self) -> bool:
        return False

    @property
    def blamed(self) -> int | None:
        """The critter whose network has stopped the run. A race has no room to show one."""
        return None

    # Starting and leaving runs.

    def tweaks(self) -> dict[str, Any]:
        """Return the settings that the sliders have changed from the level's."""
        now, own = self.level.settings, self.design.settings
        return {key: getattr(now, key) for key in now.adjustable() if getattr(now, key) != getattr(own, key)}

    def restart(self, tweaks: dict[str, Any]) -> None:
        self.start_with(with_settings(self.design, tweaks))

    def start_with(self, level: Level) -> None:
        """Start a new run, which may compile. A user's own learner is read again, so that a fix takes effect."""
        own_learner = self.options.own_learner and self.options.own_learner.read_again()
        run = begin(Opened(level), own_learner, self.options.brains)
        run.warm_up()
        self.leave()
        self.options = self.options._replace(own_learner=own_learner)
        self._add_own_settings()
        self._adopt(run)

    def _add_own_settings(self) -> None:
        """Give the level the settings that a user's compiled file declares now."""
        if (file := self.options.own_learner) and file.is_compiled:
            self.opened, self.design = replace(self.opened, level=file.fit(self.opened.level)), file.fit(self.design)

    def note_run_saved(self) -> None:
        self._saved_step = self.run.steps

    def note_level_saved(self, path: Path, choices: Choices) -> None:
        """From now on the level is this file's, read with these choices."""
        self.opened, self.options = open_level(path, choices), self.options._replace(choices=choices)
        self.design = self.file_level = self.opened.level
        self._add_own_settings()
        self.file_version, self.revision = version_of(path), self.revision + 1

    def leave(self) -> None:
        """Put the long runs in `left_runs`, because they are about to be replaced or the game is ending."""
        end = self.timeline.end
        is_long = end >= LONG_STEPS or self.seconds >= LONG_SECONDS
        if self._continues or self.rival or (is_long and end != self._saved_step and not self.finish):
            self._leave(self.timeline)
        if self.rival:
            self._leave(self.rival)

    def _leave(self, timeline: Timeline) -> None:
        """Keep a run at the furthest step that it has reached, even if it has been rewound."""
        with suppress(LearnerError):
            timeline.seek(timeline.end)
        self._hand_over(timeline.run, self._continues if timeline is self.timeline else None)
        if timeline is self.timeline:
            self._continues = None

    def _hand_over(self, run: Simulation[Any], continues: object = None) -> None:
        self.left_runs.append(LeftRun(run, self.opened, self.options, self.design, self.seconds, continues))

    def _leave_future(self) -> None:
        """Keep the steps that have been rewound, if they were many or took long."""
        here, end = self.run.steps, self.timeline.end
        if end - here >= LONG_STEPS or (end - here) * self.seconds > end * LONG_SECONDS:
            self._leave(self.timeline)
            self.timeline.seek(here)  # from a snapshot, so the run that was left stays as it is
            self.note_change()

    # Changes in mid-run.

    def tweak(self, settings: dict[str, Any]) -> None:
        """Change live settings in mid-run. Both sides of a race take them at the same step, or neither does."""
        self.prepare_change()
        if self.rival:
            self.rival.seek(self.run.steps)
        levels = [self.checked(with_settings(run.level, settings)) for run in self.runs]
        self.change_run(levels[0])
        self.note_change()
        if self.rival:
            self.rival.run.change(levels[1])
            self.rival.note_change()

    def change_run(self, level: Level) -> None:
        """Change the run's level. If that replaces a learner that had learned for long, keep a copy of the run."""
        run = self.run
        if level.settings.learner != run.level.settings.learner and not run.own_learner:
            if run.steps - self._learner_since >= LONG_STEPS:
                self._hand_over(run.fork())
            self._learner_since = run.steps
        run.change(level)

    def checked(self, level: Level) -> Level:
        """Return the level, or raise an InputError if the run could not go on in it."""
        return level

    def prepare_change(self) -> None:
        """Get ready for a change by hand, which replaces any steps that have been rewound."""
        self._leave_future()
        self._restore_edits()

    @abstractmethod
    def _restore_edits(self) -> None:
        """Make now any edits that were made in steps that have been rewound."""

    def note_change(self) -> None:
        self.timeline.note_change()
        self.revision, self.jumping_to, self._saved_step = self.revision + 1, None, None

    def redesign(self, design: Level) -> None:
        self.design = design
        self.note_change()

    def start_race(self, settings: dict[str, Any]) -> None:
        """Copy the run as it is now, and give the copy these settings. This may compile."""
        self.prepare_change()
        rival = self.run.fork()
        rival.change(with_settings(rival.level, settings))
        rival.warm_up()
        self.note_change()
        self.rival = Timeline(rival)

    def end_race(self, keep_copy: bool) -> None:
        """Go on with one side, and put the other in `left_runs`."""
        if not self.rival:
            return
        self._leave(self.timeline if keep_copy else self.rival)
        if keep_copy:
            self.timeline = self.rival
        self.rival, self.revision, self.jumping_to = None, self.revision + 1, None

    # Time.

    def update(self, seconds: float, budget: float) -> None:
        """Take the steps that are due after `seconds`, in at most `budget` seconds."""
        if self._since_checkpoint > CHECKPOINT_SECONDS + COPY_RARITY * self.timeline.copy_seconds:
            self._since_checkpoint = 0
            for timeline in self.timelines:
                timeline.checkpoint()
        due, before, began = self.clock.due(seconds), self.steps_taken, perf_counter()
        if self.jumping_to:
            self._pacer.spend(budget, self._jump)
        elif due:
            self._pacer.spend(budget, partial(self._advance, finish=Finish(steps=self.run.steps + due)))
        taken = self.steps_taken - before
        if taken or not (self.clock.paused or self.halt):
            self.seconds += seconds
        self.clock.count(0 if self.clock.paused else taken, due, seconds)
        if taken:
            self._since_checkpoint += perf_counter() - began

    def toggle_pause(self) -> None:
        self.clock.paused, self.jumping_to = not self.clock.paused, None

    def step(self) -> None:
        self.jumping_to = None
        self.clock.single_step()
        self._advance(1, Finish())

    def span(self) -> tuple[int, int]:
        """Return the first and the last step that `seek` can reach."""
        return max(each.start for each in self.timelines), min(each.end for each in self.timelines)

    def seek(self, step: int) -> None:
        """Go to a step: back to a snapshot at once, and forward from there over the next frames."""
        first, last = self.span()
        step = min(max(step, first), last)
        self.clock.paused, self.clock.phase, self.failure = True, 1.0, None
        for timeline in self.timelines:
            timeline.approach(step)
        self.revision += 1
        self.jumping_to = Finish(steps=step)

    def _jump(self, steps: int) -> bool:
        if self.jumping_to and not self._advance(steps, self.jumping_to):
            self.jumping_to = None
        return self.jumping_to is not None

    def _advance(self, steps: int, finish: Finish) -> bool:
        """Take up to `steps` steps on each side. Return False once there is nothing more to do."""
        if self.failure:
            return False
        timeline, rival = self.timeline, self.rival
        try:
            if rival and rival.run.steps < self.run.steps:  # it is catching up after a seek
                rival.advance(min(steps, self.run.steps - rival.run.steps))
                return not rival.run.halt
            before, bound = self.run.steps, finish.or_sooner(self.finish or Finish())
            if not (bound.is_reached(self.run) or (self.halt and not self.jumping_to)):
                bound.advance(self.run, timeline.room(steps))
            self.steps_taken += self.run.steps - before
            timeline.moved_on_from(before)
            if rival:
                rival.advance(max(0, self.run.steps - rival.run.steps))
        except LearnerError as error:
            self.failure, self.clock.paused = str(error), True
            return False
        return self.run.steps > before and not bound.is_reached(self.run)


AnySession = Session[Simulation[Any]]
