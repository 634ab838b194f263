"""The definition of a sweep: a level, the settings to vary, the runs that follow from them, and checks on all that."""

import hashlib
import itertools
import math
import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from ...errors import BadValue, InputError
from ...levels.validation import fold_key, with_settings
from ...levels.writing import level_text
from ...sim.level import Level, MazeLevel
from ..own_code.learners import OwnLearner, names_a_file
from ..starting import has_effect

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


# A huge sweep is checked in part, so that it starts at once.
_VALUES_CHECKED = 100  # at each end of a list
_COMBINATIONS_CHECKED = 2000


def check_sweep(sweep: Sweep, fixed: Mapping[str, Any]) -> None:
    """`fixed` holds the settings that the user gave for every run. A bad combination is only a failed row."""
    if (runs := sweep.seeds * sweep.combinations) > MAX_RUNS:
        raise InputError(f"that is {runs:,} runs, and the limit is {MAX_RUNS:,}")
    if "seed" in sweep.vary:
        raise InputError("use --seeds N, with --seed for the first, in place of --vary seed")
    if sweep.trials is not None and not isinstance(sweep.level, MazeLevel):
        raise InputError("a world has no trials: use --steps")
    for key, values in sweep.vary.items():
        for value in dict.fromkeys(values[:_VALUES_CHECKED] + values[-_VALUES_CHECKED:]):
            if not (key == "learner" and value in sweep.varied_learners):
                _check_value(sweep.level, key, value)

    fixed_keys = [fold_key(key) for key, value in fixed.items() if value is not None]
    for key in fixed_keys:
        if key in sweep.vary:
            raise InputError(f"{key} is both set and varied, so setting it would have no effect: keep only --vary")
    for key in _keys_without_effect(sweep, [*sweep.vary, *fixed_keys]):
        raise InputError(f"{key} would have no effect: nothing in any run of this sweep reads it")


def _check_value(level: Level, key: str, value: str) -> None:
    try:
        with_settings(level, {key: value})
    except BadValue as error:
        raise InputError(f"--vary {key}: {error}") from None
    except InputError:
        pass  # it may fit the other varied settings


def _keys_without_effect(sweep: Sweep, keys: list[str]) -> list[str]:
    can_run = False
    if sweep.varied_learners and not sweep.own_learner:
        keys = [key for key in keys if key != "learner"]
    if not keys:
        return []
    for level, own_learner in _possible_runs(sweep):
        can_run = True
        keys = [key for key in keys if not has_effect(level, key, own_learner is not None)]
        if not keys:
            break
    return keys if can_run else []


def _possible_runs(sweep: Sweep) -> Iterator[tuple[Level, OwnLearner | None]]:
    combinations: Iterable[Iterable[str]] = itertools.product(*sweep.vary.values())
    if sweep.combinations > _COMBINATIONS_CHECKED:
        rng = random.Random(0)
        combinations = ([rng.choice(values) for values in sweep.vary.values()] for _ in range(_COMBINATIONS_CHECKED))
    for values in combinations:
        with suppress(InputError):
            yield sweep.level_and_learner(dict(zip(sweep.vary, values, strict=True)))
