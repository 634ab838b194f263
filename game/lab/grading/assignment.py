"""An assignment is a level and a built-in learner to compare with. It grades one file, in this process."""

from dataclasses import dataclass
from itertools import chain, islice

from ...errors import InputError
from ...levels.validation import fold_key
from ...sim.level import Level, MazeLevel, WorldLevel
from ..own_code.calls import LearnerError
from ..own_code.learners import OwnLearner
from .agent_grader import AgentGrader
from .brain_grader import BrainGrader
from .grader import Grader
from .grades import CHOICE, ELSEWHERE, POINTS, SOLVERS, START, UPDATE, Case, Difference, Grade
from .robot_grader import RobotGrader
from .solver_grader import grade_solver, table_of

STEPS, MOST_STEPS = 2000, 1_000_000
MOST_EASIER_CASES = 4
FEWEST_CHOICES = 100  # between values that differ. Between equal values almost any choice is right
_GRADERS: dict[str, type[Grader]] = {
    learner: kind for kind in (RobotGrader, AgentGrader, BrainGrader) for learner in kind.RULES
}


@dataclass
class Assignment:
    level: Level
    learner: str | None = None  # None chooses one for each file, to suit the file and the level
    steps: int = STEPS

    def __post_init__(self) -> None:
        known = [name for name in (*_GRADERS, *SOLVERS) if name in self.level.settings.LEARNERS]
        self.learner = self.learner and fold_key(self.learner)
        if self.learner not in (None, *known):
            raise InputError(f"grade cannot compare with {self.learner} on this level: use {', '.join(known)}")
        if not 1 <= self.steps <= MOST_STEPS:
            raise InputError(f"grade takes from 1 to {MOST_STEPS:,} steps")
        if self.learner in SOLVERS:
            table_of(self.level)  # it refuses a level that cannot be graded
        elif isinstance(self.level, MazeLevel):
            maze = self.level.maze
            if self.learner == "td":
                self.level.check_steps_can_be_counted("td")
            if maze.goals[maze.start] or not (maze.exits[maze.start] or self.level.has_detours):
                raise InputError("the robot takes no step on this level, so there is nothing to grade")

    def _learner_for(self, file: OwnLearner) -> str:
        if file.is_compiled:
            raise LearnerError(f"{file.path}: grade needs a plain class, and this is a copy of a built-in learner")
        if isinstance(self.level, WorldLevel):
            return "linear"
        learner = self.learner or self.level.settings.learner
        kind = file.kind_in_place_of(learner)
        if learner in _GRADERS and kind == _GRADERS[learner].KIND:
            return learner
        if self.learner:
            raise LearnerError(f"{file.path}: {learner} needs a class {_GRADERS[learner].KIND}, not {kind}")
        return "td" if kind == "Robot" else "q"

    def grade(self, file: OwnLearner) -> Grade:
        """Grade a file. Whatever is wrong with the file is reported in the grade, and is not raised."""
        learner = self.learner
        try:
            if learner and learner in SOLVERS:
                return grade_solver(file, learner, self.level)
            learner = self._learner_for(file)
            return _grade(file, learner, _GRADERS[learner].cases(file.fit(self.level, learner), self.steps))
        except InputError as error:
            return Grade.failed(file.path, str(error), learner)


def _record_level(file: OwnLearner, learner: str, asked: Case) -> list[Grader]:
    """Play the assignment's level. If that calls for no update, put an easier version of it first."""
    kind, graders = _GRADERS[learner], list[Grader]()
    for case in chain([asked], islice(kind.easier_cases(asked), MOST_EASIER_CASES)):
        grader = kind.record(file, case)
        if grader.error or any(grader.check_updates(learner, [grader])):
            return [grader, *graders[:1]]
        graders.append(grader)
    return graders[:1]


def _grade(file: OwnLearner, learner: str, cases: list[Case]) -> Grade:
    graders = _record_level(file, learner, cases[0])
    main, error = graders[0], graders[0].error
    for case in cases[1:]:
        if error:
            break
        try:
            graders.append(main.record(file, case))
            error = graders[-1].error
        except LearnerError as failure:
            error = str(failure)
        error = f"It fails on {case.name}.\n{error}" if error and not case.may_fail else None

    found: dict[str, Difference | str | None] = {}
    updates, found[UPDATE] = main.check_updates(learner, graders)
    if main.error and not found[UPDATE]:
        return Grade(file.path, learner, dict.fromkeys(POINTS, main.error), None, updates)
    elsewhere = (each.check_updates(learner, graders)[1] for each in graders[1:])
    found[START] = next(filter(None, (each.check_start() for each in graders)), None)
    found[ELSEWHERE] = found[UPDATE] or next(filter(None, elsewhere), error)
    if not main.has_learned():  # changing nothing may be right on this level, but it proves nothing
        found[UPDATE] = found[ELSEWHERE]
    try:
        found[CHOICE] = main.error or main.check_choices(file, graders)
    except LearnerError as failure:
        found[CHOICE] = str(failure)
    if not found[CHOICE] and sum(len(set(g.options(t))) > 1 for g in graders for t in g.transitions) < FEWEST_CHOICES:
        found[CHOICE] = error or "Its choices earn no points yet, because the values that it chooses between are equal."

    faults = {part: fault for part in POINTS if (fault := found[part])}
    differences = [fault for fault in faults.values() if isinstance(fault, Difference)]
    order = [id(each.case) for each in graders]
    at_a_step = [each for each in differences if each.step]
    first = min(at_a_step, key=lambda each: (order.index(id(each.case)), each.step), default=None)
    texts = {part: fault if isinstance(fault, str) else fault.describe() for part, fault in faults.items()}
    return Grade(file.path, learner, texts, first or next(iter(differences), None), updates)
