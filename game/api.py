"""Critter Lab from Python, for notebooks and scripts. It opens no window."""

import warnings
from pathlib import Path
from typing import Any, Self

from .errors import InputError
from .lab.own_code.learners import OwnLearner
from .lab.runs import Finish, play_out
from .lab.starting import begin, idle_settings
from .levels.loading import open_level
from .levels.opened import Choices
from .levels.saves import OtherSave, save_run
from .levels.validation import with_live_settings
from .sim.critters.run import WorldRun
from .sim.engine.state import Array
from .sim.maze.layout import Cell
from .sim.maze.returns import ReturnsLog
from .sim.maze.run import MazeRun
from .sim.simulation import Simulation

__all__ = ["InputError", "Run", "load"]


def load(
    level: str | Path,
    *,
    start: Cell | None = None,
    goal: Cell | None = None,
    learner_file: str | Path | None = None,
    brains: str | Path | None = None,
    **settings: Any,
) -> "Run":
    """Start a level, or resume a save. Any setting can be given by name, as `--set` gives it."""
    opened = open_level(level, Choices(settings, start, [goal] if goal else ()))
    simulation = begin(opened, OwnLearner.read(learner_file) if learner_file else None, brains)
    _warn_of_idle(simulation, settings)
    return Run(simulation, opened.path if opened.saved_run else None)


def _warn_of_idle(simulation: Simulation[Any], settings: dict[str, Any]) -> None:
    for sentence in idle_settings(simulation.level, settings, bool(simulation.own_learner)):
        warnings.warn(sentence, stacklevel=3)


class Run:
    """Every array that it returns is a copy."""

    def __init__(self, simulation: Simulation[Any], resumed_from: Path | None = None) -> None:
        self._simulation = simulation
        self._own_saves = {resumed_from.resolve()} if resumed_from else set()
        if isinstance(simulation, MazeRun) and not simulation.returns_log:
            simulation.returns_log = ReturnsLog()
            simulation.returns_log.catch_up(simulation.state.scoreboard)

    def advance(self, steps: int | None = None, *, trials: int | None = None) -> dict[str, Any]:
        """So many more steps or trials; with neither, as far as `run` goes. Returns the fields of `run --json`."""
        return play_out(self._simulation, Finish.after(self._simulation, trials, steps))

    @property
    def halt(self) -> str | None:
        """Why it cannot go on, if it cannot."""
        return self._simulation.halt

    def set(self, **settings: Any) -> None:
        """Change live settings in mid-run."""
        self._simulation.change(with_live_settings(self._simulation.level, settings))
        _warn_of_idle(self._simulation, settings)

    def fork(self) -> Self:
        """An independent copy, with the same future."""
        return type(self)(self._simulation.fork())

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """It replaces this run's own save, or one of the same level and settings. Any other needs `overwrite`."""
        try:
            save_run(self._simulation, Path(path), overwrite or Path(path).resolve() in self._own_saves)
        except OtherSave as error:
            raise InputError(f"{error}: choose another name, or pass overwrite=True") from None
        self._own_saves.add(Path(path).resolve())

    def _maze_run(self, method: str) -> MazeRun:
        if not isinstance(self._simulation, MazeRun):
            raise InputError(f"{method}() is for a maze: for a world, use weights() or curve()")
        return self._simulation

    def values(self) -> Array:
        """(rows, columns): the learner's value for each cell; NaN where it has learned none.

        They are predicted steps to the goal in a plain maze, and for a robot that counts steps. In a grid with
        rewards, they are expected returns.
        """
        run = self._maze_run("values")
        return 0 - run.values() if run.now.is_plain and not run.learner.COUNTS_STEPS else run.values()

    def q_values(self) -> Array:
        """(rows, columns, 4): the return that the learner expects from going left, down, right and up."""
        q = self._maze_run("q_values").q_values()
        if q is None:
            raise InputError("this learner keeps no value for each action: use values() or policy()")
        return q

    def policy(self) -> Array:
        """(rows, columns): the learner's favourite action, 0 to 3; −1 where the robot never stands."""
        return self._maze_run("policy").policy()

    def returns(self) -> Array:
        """The sum of each trial's rewards, whether it ended or was cut short."""
        log = self._maze_run("returns").returns_log
        assert log is not None
        return log.all()

    def weights(self, critter: int = 0) -> list[Array]:
        """One critter's weight matrices, each (from units, to units). With a hidden layer, the last row is the bias."""
        run = self._simulation
        if not (isinstance(run, WorldRun) and 0 <= critter < len(run.world.bodies)):
            raise InputError(f"there is no critter {critter} in this level")
        return run.weights(critter)

    def curve(self, measure: str | None = None) -> tuple[Array, Array]:
        """Trials and their steps, or steps and the critters alive; or another measure.

        Past 1,024 points, neighbours are averaged. A point that holds a trial that was cut short is NaN.
        """
        if measure not in (None, *self._simulation.CURVES):
            raise InputError(f"there is no curve of {measure!r}: use {', '.join(self._simulation.CURVES)}")
        return self._simulation.learning_curve(measure)

    def picture(self, width: int = 640, height: int = 640) -> Array:
        """The board, as (height, width, 3) bytes of red, green and blue."""
        from .render.still import still  # only a picture needs pygame

        return still(self._simulation, (width, height))
