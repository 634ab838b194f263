"""Critter Lab from Python, for notebooks and scripts. It opens no window."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from .errors import InputError, require_pygame_ce
from .lab.grading import batch
from .lab.grading.assignment import STEPS, Assignment
from .lab.grading.grades import Grade
from .lab.own_code.calls import LearnerError
from .lab.own_code.global_state import restore_globals
from .lab.own_code.learners import OwnLearner, additions_for, is_users
from .lab.runs import Finish, play_out
from .lab.starting import begin, idle_settings
from .lab.sweeps.in_memory import SweepResult, run_sweep
from .levels.loading import InlineMap, open_level
from .levels.opened import Choices, Opened
from .levels.saves import OtherSave, save_run
from .levels.validation import with_live_settings
from .sim.critters.run import WorldRun
from .sim.engine.state import Array
from .sim.maze.scoreboard import ReturnsLog
from .sim.maze.trial_run import AnyTrialRun, TrialRun
from .sim.simulation import Simulation

if TYPE_CHECKING:
    from .render.still import Animation

__all__ = ["Grade", "InputError", "Run", "SweepResult", "grade", "grade_files", "load", "sweep"]

LevelName = str | Path | InlineMap | Any  # a file, a bundled level, gym:ID, the map itself, or an environment
Learner = type | str | Path  # a class, a .py file, or the name of a built-in one
Answer = TypeVar("Answer")


def load(
    level: LevelName, *, learner: Learner | None = None, brains: str | Path | None = None, **settings: Any
) -> "Run":
    """Start a level, or resume a save. Any setting can be given by name, and so can start, goal and legend."""
    own_learner = _own_learner(learner, settings)
    if own_learner and own_learner.is_compiled:
        settings["learner"] = None
    opened = _open(level, settings, [own_learner])
    simulation = begin(opened, own_learner, brains)
    _warn_of_idle(simulation, settings)
    return Run(simulation, opened.path if opened.saved_run else None)


def sweep(
    level: LevelName,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    seeds: int = 1,
    trials: int | None = None,
    steps: int | None = None,
    measure: str | None = None,
    learner: Learner | None = None,
    **settings: Any,
) -> SweepResult:
    """Run every combination of the values in `vary`, as the command does. Those of `learner` may be classes."""
    own_learner = _own_learner(learner, settings)
    vary = {key: list(values) if isinstance(values, Iterator) else values for key, values in (vary or {}).items()}
    learners = vary["learner"] if isinstance(vary.get("learner"), Iterable) else ()
    opened = _open_afresh(level, settings, [own_learner, *learners])
    return run_sweep(opened, vary, seeds, trials, steps, measure, own_learner, settings)


def grade(
    learner: Learner, level: LevelName, against: str | None = None, *, steps: int = STEPS, **settings: Any
) -> Grade:
    """Compare a class or a file with the built-in learner `against`. It runs here, with no time limit."""
    return Assignment(_open_afresh(level, settings).level, against, steps).grade(OwnLearner.of(learner))


def grade_files(
    paths: str | Path | Iterable[str | Path],
    level: LevelName,
    against: str | None = None,
    *,
    steps: int = STEPS,
    timeout: float = batch.TIMEOUT,
    **settings: Any,
) -> list[Grade]:
    """Grade files and folders as the command does: each file in a process of its own, with a time limit."""
    assignment = Assignment(_open_afresh(level, settings).level, against, steps)
    files = batch.files_in([paths] if isinstance(paths, str | Path) else paths)
    return list(batch.grade_all(assignment, files, timeout))


def _own_learner(learner: Learner | None, settings: dict[str, Any]) -> OwnLearner | None:
    """Return the user's own learner. The name of a built-in one goes into `settings` instead."""
    if learner is not None and not is_users(learner):
        settings["learner"] = learner
    return OwnLearner.of(learner) if learner is not None and is_users(learner) else None


def _open(level: LevelName, settings: dict[str, Any], learners: Iterable[object] = ()) -> Opened:
    """Open a level or a save. This takes start, goal and legend out of `settings`."""
    start = None if isinstance(settings.get("start"), str) else settings.pop("start", None)  # a task's is a setting
    goal, legend = settings.pop("goal", None), settings.pop("legend", None)
    return open_level(level, Choices(settings, start, [goal] if goal else (), legend or {}, additions_for(learners)))


def _open_afresh(level: LevelName, settings: dict[str, Any], learners: Iterable[object] = ()) -> Opened:
    if (opened := _open(level, settings, learners)).saved_run:
        raise InputError(f"{level} is a save, and these runs start afresh: name a level")
    return opened


def _warn_of_idle(simulation: Simulation[Any], settings: dict[str, Any]) -> None:
    for sentence in idle_settings(simulation.level, settings, bool(simulation.own_learner)):
        warnings.warn(sentence, stacklevel=3)


def _drawing() -> Any:
    """Import the module that draws. Only a picture needs pygame."""
    require_pygame_ce()
    from .render import still

    return still


class Run:
    """A level in play, as `load` gives it. Every array that a method returns is a copy."""

    def __init__(self, simulation: Simulation[Any], resumed_from: Path | None = None) -> None:
        self._simulation = simulation
        self._own_saves = {resumed_from.resolve()} if resumed_from else set()
        if isinstance(simulation, TrialRun) and not simulation.returns_log:
            simulation.returns_log = ReturnsLog()
            simulation.returns_log.catch_up(simulation.state.scoreboard)

    def advance(self, steps: int | None = None, *, trials: int | None = None) -> dict[str, Any]:
        """Take more steps or trials; with neither, go as far as `run` does. Return the fields of `run --json`."""
        return self._answer(play_out(self._simulation, Finish.after(self._simulation, trials, steps)))

    def _answer(self, answer: Answer) -> Answer:
        """Return the answer, or raise the error that a user's learner made while it was worked out."""
        run = self._simulation
        restore_globals()
        if isinstance(run, TrialRun) and run.own_learner and (why_halted := run.learner.why_halted()):
            raise LearnerError(why_halted)
        return answer

    @property
    def halt(self) -> str | None:
        """Why the run cannot go on, or None if it can."""
        return self._simulation.halt

    def set(self, **settings: Any) -> None:
        """Change live settings in mid-run."""
        self._simulation.change(with_live_settings(self._simulation.level, settings))
        _warn_of_idle(self._simulation, settings)

    def fork(self) -> Self:
        """Return an independent copy, with the same future."""
        return type(self)(self._simulation.fork())

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Save the run. Without `overwrite`, it replaces only a shorter run of the same level, or its own save."""
        try:
            save_run(self._simulation, Path(path), overwrite, Path(path).resolve() in self._own_saves)
        except OtherSave as error:
            raise InputError(f"{error}: choose another name, or pass overwrite=True") from None
        self._own_saves.add(Path(path).resolve())

    def _trial_run(self, method: str) -> AnyTrialRun:
        if not isinstance(self._simulation, TrialRun):
            raise InputError(f"{method}() is for a maze or a task: for a world, use weights() or curve()")
        return self._simulation

    def values(self) -> Array:
        """Return the learner's value for each state: as (rows, columns) in a grid. It is NaN where nothing is learned.

        They are predicted steps to the goal in a plain maze, and for a robot that counts steps. In a grid with
        rewards, they are expected returns.
        """
        run = self._trial_run("values")
        return self._answer(0 - run.values() if run.now.is_plain and not run.learner.COUNTS_STEPS else run.values())

    def q_values(self) -> Array:
        """Return Q, as (states, actions) in a task, or (rows, columns, 4) for left, down, right and up."""
        q = self._trial_run("q_values").q_values()
        if q is None:
            raise InputError("this learner keeps no value for each action: use values() or policy()")
        return self._answer(q)

    def policy(self) -> Array:
        """Return the greedy action in each state. It is −1 where no step is ever taken."""
        return self._answer(self._trial_run("policy").policy())

    def returns(self) -> Array:
        """Return the sum of each trial's rewards, whether it ended or was cut short."""
        log = self._trial_run("returns").returns_log
        assert log is not None
        return log.all()

    def weights(self, critter: int = 0) -> list[Array]:
        """Return a critter's weight matrices, each (inputs, outputs). With hidden units, the last row is the bias."""
        run = self._simulation
        if not (isinstance(run, WorldRun) and 0 <= critter < len(run.world.bodies)):
            raise InputError(f"there is no critter {critter} in this level")
        return self._answer(run.weights(critter))

    def curve(self, measure: str | None = None) -> tuple[Array, Array]:
        """Return a learning curve's x and y. By default, y is the steps in a trial, or the critters alive.

        Past 1,024 points, neighbours are averaged. A point that holds a trial that was cut short is NaN.
        """
        if measure not in (None, *self._simulation.CURVES):
            raise InputError(f"there is no curve of {measure!r}: use {', '.join(self._simulation.CURVES)}")
        return self._simulation.learning_curve(measure)

    def picture(self, width: int = 640, height: int = 640) -> Array:
        """Return the board, as (height, width, 3) bytes of red, green and blue."""
        return self._answer(_drawing().still(self._simulation, (width, height)))

    def animation(self, steps: int = 60, frames: int = 60) -> "Animation":
        """Return a short film of the next steps, for a notebook. A copy takes them, so this run stays as it is."""
        return self._answer(_drawing().Animation.of(self._simulation.fork(), steps, frames))

    def _repr_png_(self) -> bytes:
        """Return the picture that a notebook shows for the run."""
        return self._answer(_drawing().png_of(self._simulation))

    def __repr__(self) -> str:
        run = self._simulation
        return f"<Run of {run.level.description}, after {run.steps:,} steps>"
