"""Grade one learner, in this process."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from ...errors import InputError
from ...levels.validation import fold_key
from ...sim.level import Level, MazeLevel
from ..own_code.calls import LearnerError
from ..own_code.learners import OwnLearner
from .agent_grader import AgentSpy
from .brain_grader import BrainSpy
from .grades import CHOICE, ELSEWHERE, POINTS, START, UPDATE, Case, Difference, Grade
from .recording import Spy
from .robot_grader import RobotSpy
from .update_rules import RULES

STEPS, MOST_STEPS = 2000, 1_000_000
MOST_EASIER_CASES = 4
_MAZE_SPIES: dict[str, type[Spy[Any]]] = {"td": RobotSpy, **dict.fromkeys(RULES, AgentSpy)}
_WORLD_SPIES: dict[str, type[Spy[Any]]] = {"linear": BrainSpy}


@dataclass(frozen=True)
class Assignment:
    level: Level
    learner: str | None = None  # the built-in one to compare with. None goes by the level and by each file
    steps: int = STEPS

    def __post_init__(self) -> None:
        if self.learner is not None:
            object.__setattr__(self, "learner", fold_key(self.learner))
        if self.learner not in (None, *self._spies):
            raise InputError(f"grade cannot compare with {self.learner} on this level: use {', '.join(self._spies)}")
        if not 1 <= self.steps <= MOST_STEPS:
            raise InputError(f"grade takes from 1 to {MOST_STEPS:,} steps")
        if isinstance(self.level, MazeLevel):
            maze = self.level.maze
            if self.learner == "td":
                self.level.check_steps_can_be_counted("td")
            if maze.goals[maze.start] or not (maze.exits[maze.start] or self.level.has_detours):
                raise InputError("the robot takes no step on this level, so there is nothing to grade")

    @property
    def _spies(self) -> dict[str, type[Spy[Any]]]:
        return _MAZE_SPIES if isinstance(self.level, MazeLevel) else _WORLD_SPIES

    def _learner_for(self, file: OwnLearner) -> str:
        if not isinstance(self.level, MazeLevel):
            return "linear"
        learner = self.learner or self.level.settings.learner
        kind = file.kind_in_place_of(learner)
        if learner in _MAZE_SPIES and kind == _MAZE_SPIES[learner].KIND:
            return learner
        if self.learner:
            raise LearnerError(f"{file.path}: {learner} needs a class {_MAZE_SPIES[learner].KIND}, not {kind}")
        return "td" if kind == "Robot" else "q"

    def grade(self, file: OwnLearner) -> Grade:
        """Whatever is wrong with the file is in the grade, and is not raised."""
        learner = self.learner
        try:
            learner = self._learner_for(file)
            level = file.fit(self.level, learner)
            return _grade(file, learner, self._spies[learner], level, self.steps)
        except InputError as error:
            return Grade.failed(file.path, str(error), learner)


def _watch_level(file: OwnLearner, learner: str, kind: type[Spy[Any]], asked: Case) -> list[Spy[Any]]:
    """The runs of the level that was asked for. The one that its updates are judged by comes first."""

    def shows_something(spy: Spy[Any]) -> bool:
        updates, difference = spy.check_updates(learner, [spy])
        return bool(spy.error or updates or difference)

    first = kind.watch(file, asked)
    if not shows_something(first):
        for case in islice(kind.easier_cases(asked), MOST_EASIER_CASES):
            spy = kind.watch(file, case)
            if shows_something(spy):
                return [spy, first]
    return [first]


def _grade(file: OwnLearner, learner: str, kind: type[Spy[Any]], level: Level, steps: int) -> Grade:
    asked, *others = kind.cases(level, steps)
    spies = _watch_level(file, learner, kind, asked)
    error = spies[0].error
    for case in others:
        if error:
            break
        try:
            spies.append(kind.watch(file, case))
            error = spies[-1].error
        except LearnerError as failure:
            error = str(failure)
        error = f"It fails on {case.name}.\n{error}" if error and not case.may_fail else None

    found: dict[str, Difference | str | None] = {}
    updates, found[UPDATE] = spies[0].check_updates(learner, spies)
    if spies[0].error and not found[UPDATE]:
        return Grade(file.path, learner, dict.fromkeys(POINTS, spies[0].error), None, updates)
    elsewhere = (spy.check_updates(learner, spies)[1] for spy in spies[1:])
    found[START] = next(filter(None, (spy.check_start() for spy in spies)), None)
    found[ELSEWHERE] = found[UPDATE] or next(filter(None, elsewhere), error)
    if not spies[0].has_learned():  # doing nothing was right on that level, so it shows nothing
        found[UPDATE] = found[ELSEWHERE]
    try:
        found[CHOICE] = spies[0].error or kind.check_choices(file, spies)
    except LearnerError as failure:
        found[CHOICE] = str(failure)

    faults = {part: fault for part in POINTS if (fault := found[part])}
    differences = [fault for fault in faults.values() if isinstance(fault, Difference)]
    cases = [id(spy.case) for spy in spies]
    at_a_step = [each for each in differences if each.step]
    first = min(at_a_step, key=lambda each: (cases.index(id(each.case)), each.step), default=None)
    texts = {part: fault if isinstance(fault, str) else fault.describe() for part, fault in faults.items()}
    return Grade(file.path, learner, texts, first or next(iter(differences), None), updates)
