"""What a sweep is: a level, the settings to vary, and the runs that follow from them."""

import hashlib
import itertools
import math
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

from ...errors import InputError
from ...levels.validation import fold_key, with_settings
from ...levels.writing import level_text
from ...sim.level import Level, MazeLevel
from ..own_code.learners import OwnLearner, names_a_file

MAX_RUNS = 1_000_000
Case = tuple[str, ...]  # one run: a value for each varied setting, as it was typed, and then the seed


def parse_vary(text: str) -> tuple[str, list[str]]:
    """`KEY=A,B,C`, where an item may be a range of whole numbers, `A..B`."""
    key, _, listed = text.partition("=")
    items = [item.strip() for item in listed.split(",") if item.strip()]
    if not (key.strip() and items):
        raise InputError(f"--vary {text}: write KEY=A,B,C or KEY=A..B")
    values: list[str] = []
    for item in items:
        first, dots, last = item.partition("..")
        if not dots or names_a_file(item):
            values.append(item)
        elif first.isdecimal() and last.isdecimal() and 0 <= int(last) - int(first) < MAX_RUNS - len(values):
            values += map(str, range(int(first), int(last) + 1))
        else:
            raise InputError(
                f"--vary {text}: a range goes up in whole numbers, like 5..20, and has at most {MAX_RUNS:,}. "
                "List others: 0.1,0.2"
            )
    distinct: dict[str, str] = {}
    for value in values:
        distinct.setdefault(_standard_spelling(value), value)
    return fold_key(key), list(distinct.values())


@lru_cache(maxsize=4096)
def _standard_spelling(value: str) -> str:
    """The same for 0.10 and 1e-1, and for TRUE and true."""
    if names_a_file(value):
        return value
    try:
        return str(Decimal(value).normalize())
    except ArithmeticError:
        return fold_key(value)


def short_hash(letter: str, value: object, digits: int = 10) -> str:
    """It starts with a letter, so that a spreadsheet never takes it for a number."""
    return letter + hashlib.sha256(repr(value).encode()).hexdigest()[:digits]


@dataclass(frozen=True)
class Sweep:
    level: Level
    vary: dict[str, list[str]]
    seeds: int = 1
    trials: int | None = None
    steps: int | None = None
    own_learner: OwnLearner | None = None
    curves: bool = False
    varied_learners: dict[str, OwnLearner] = field(default_factory=dict)  # users' own, among the values of `learner`

    @property
    def own_learners(self) -> list[OwnLearner]:
        return [self.own_learner] if self.own_learner else list(self.varied_learners.values())

    def level_and_learner(self, chosen: dict[str, str]) -> tuple[Level, OwnLearner | None]:
        """Those of a run with these values."""
        varied = self.varied_learners.get(chosen.get("learner", ""))
        level = with_settings(self.level, {**chosen, "learner": None} if varied else chosen)
        own_learner = varied or self.own_learner
        if own_learner is None:
            return level, None
        own_learner = replace(own_learner)  # loaded afresh, so that a global table does not carry over between runs
        return own_learner.fit(level), own_learner

    @property
    def keys(self) -> list[str]:
        """The name of each value in a case."""
        return [*self.vary, "seed"]

    @property
    def combinations(self) -> int:
        return math.prod(len(values) for values in self.vary.values())

    @property
    def runs_to_proof(self) -> bool:
        return isinstance(self.level, MazeLevel) and self.trials is None and self.steps is None

    def cases(self) -> list[Case]:
        first = self.level.settings.seed
        seeds = [str(seed) for seed in range(first, first + self.seeds)]
        return list(itertools.product(*self.vary.values(), seeds))

    def case_id(self, case: Case) -> str:
        """Names a run in the CSV, where a spreadsheet may have rounded or respelt its settings."""
        return short_hash("c", sorted(zip(self.keys, map(_standard_spelling, case), strict=True)), 16)

    def in_common(self) -> tuple[object, ...]:
        """What all the runs share."""
        level = level_text(with_settings(self.level, {"seed": None}))
        return level, self.trials, self.steps, self.own_learner.source if self.own_learner else None

    def setup(self) -> str:
        """Names the experiment. More seeds or values leave it the same."""
        return short_hash("s", (self.in_common(), sorted(self.vary)))
