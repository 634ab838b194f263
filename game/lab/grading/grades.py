"""The result of grading one file: the points for each part, and the first difference."""

import json
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...levels.files import write_text
from ...levels.validation import with_settings
from ...sim.level import Level

START, UPDATE, CHOICE, ELSEWHERE = "start", "update", "choice", "elsewhere"
DISCOUNT, PROBABILITIES, LEVEL, CONVERGENCE = "discount", "probabilities", "level", "convergence"
SOLVERS = ("value_iteration", "policy_iteration")
POINTS = {START: 10, UPDATE: 40, CHOICE: 30, ELSEWHERE: 20}
SOLVER_POINTS = {DISCOUNT: 15, PROBABILITIES: 15, LEVEL: 40, ELSEWHERE: 15, CONVERGENCE: 15}
TITLES = {
    START: "Its starting values",
    UPDATE: "Its updates on this level",
    CHOICE: "Its choices",
    ELSEWHERE: "Other settings and levels",
    DISCOUNT: "Its use of the discount rate",
    PROBABILITIES: "Its use of the probabilities",
    LEVEL: "Its answer for this level",
    CONVERGENCE: "Going on until the values settle",
}


def points_for(learner: str | None) -> dict[str, int]:
    """Return the parts of a grade, each with the most points that it can earn."""
    return SOLVER_POINTS if learner in SOLVERS else POINTS


class Case(NamedTuple):
    """One run that a learner is graded on."""

    name: str  # as it reads after "on"; empty for the level that was asked for
    level: Level
    steps: int
    may_fail: bool = False  # it is so large that an error is excused, though a wrong number is not

    @classmethod
    def with_settings(cls, name: str, level: Level, settings: dict[str, float], steps: int) -> "Case":
        listed = ", ".join(f"{key} {value}" for key, value in settings.items())
        return cls(f"{name} with {listed}", with_settings(level, settings), steps)


class Difference(NamedTuple):
    """A place where the student's learner differs from the built-in one."""

    expected: str  # the built-in calculation
    got: str  # the student's
    mistake: str | None = None
    case: Case | None = None
    step: int | None = None  # counted from 1. None if no one step shows it

    def describe(self) -> str:
        when = f" at step {self.step:,}" if self.step else ""
        where = f" on {self.case.name}" if self.case and self.case.name else ""
        lines = [
            f"It first differs{when}{where}." if when or where else "It differs from the built-in learner.",
            f"  built in: {self.expected}",
            f"  yours:    {self.got}",
        ]
        if self.mistake:
            lines.append(f"That looks like {self.mistake}.")
        return "\n".join(lines)


@dataclass(frozen=True)
class Grade:
    file: str
    learner: str | None = None  # the built-in one that it was compared with
    faults: dict[str, str] = field(default_factory=dict)  # for each part that earned no points, the reason
    difference: Difference | None = None  # the first
    updates: int = 0  # how many agreed, on the assignment's own level
    student: str = ""  # set when a class is graded

    @classmethod
    def failed(cls, file: object, why: str, learner: str | None = None) -> "Grade":
        return cls(str(file), learner, dict.fromkeys(points_for(learner), why))

    @property
    def agrees(self) -> bool:
        return not self.faults

    @property
    def points(self) -> dict[str, int]:
        return {part: 0 if part in self.faults else points for part, points in points_for(self.learner).items()}

    @property
    def score(self) -> float:
        return sum(self.points.values()) / sum(points_for(self.learner).values())

    @property
    def why(self) -> str:
        if not self.agrees:
            return "\n".join(dict.fromkeys(self.faults.values()))
        if self.learner in SOLVERS:
            return "It gives the optimal values on this level, and on every other MDP that was tried."
        if not self.updates:
            return f"It agrees with the built-in {self.learner} on other levels. This one called for no update."
        return f"It agrees with the built-in {self.learner} on all {self.updates:,} updates, and in every other check."

    @property
    def in_brief(self) -> str:
        """The reason on one line, for the listing of a whole class."""
        if self.difference:
            return self.difference.mistake or f"yours: {self.difference.got}; built in: {self.difference.expected}"
        return "agrees" if self.agrees else textwrap.shorten(self.why.removeprefix(self.file).lstrip(",: "), 200)

    def fields(self) -> dict[str, Any]:
        """Return the fields that `grade --json` prints."""
        fields = {"student": self.student, "file": self.file, "agrees": self.agrees, "score": self.score}
        fields |= {"why": self.why, "as": self.learner, "points": self.points, "updates": self.updates}
        if self.difference:
            expected, got, mistake, _, step = self.difference
            fields |= {"expected": expected, "got": got, "mistake": mistake, "step": step}
        return fields

    def __repr__(self) -> str:
        return f"{self.file} scores {self.score:.0%}. {self.why}"


def write_gradescope(path: Path, grades: list[Grade]) -> None:
    """Write Gradescope's results.json, with a test for each part of each file. All text is marked as plain text."""
    tests = [
        {
            "name": f"{Path(grade.file).name}: {TITLES[part]}",
            "score": grade.points[part],
            "max_score": points,
            "status": "failed" if part in grade.faults else "passed",
            "output": grade.faults.get(part, ""),
            "visibility": "visible",
        }
        for grade in grades
        for part, points in points_for(grade.learner).items()
    ]
    results = {
        "score": sum(sum(grade.points.values()) for grade in grades),
        "output": "\n".join(f"{grade.file} scores {grade.score:.0%}." for grade in grades),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }
    write_text(path, json.dumps(results, indent=2) + "\n")
