"""The definition of a sweep: a level, the settings to vary, the runs that follow from them, and checks on all that."""

import hashlib
import itertools
import math
import random
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from ... import version
from ...errors import BadValue, InputError
from ...levels.validation import fold_key, with_settings
from ...levels.writing import level_text
from ...sim.level import Level, MazeLevel, WorldLevel
from ...sim.simulation import Simulation
from ..own_code.learners import OwnLearner, names_a_file
from ..starting import has_effect

MAX_RUNS = 1_000_000
Case = tuple[str, ...]  # one run: a value for each varied setting, as it was typed, and then the seed


def parse_vary(text: str) -> tuple[str, list[str]]:
    """Parse `KEY=A,B,C` into the key and its distinct values. An item may be a range of whole numbers, `A..B`."""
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
            raise InputError(f"--vary {text}: write up to {MAX_RUNS:,} whole numbers as 5..20, and others as 0.1,0.2")
    distinct: dict[str, str] = {}
    for value in values:
        distinct.setdefault(_standard_spelling(value), value)
    return fold_key(key), list(distinct.values())


def _standard_spelling(value: str) -> str:
    """Return one spelling for equal values, such as 0.10 and 1e-1, or TRUE and true."""
    if names_a_file(value):
        return value
    try:
        return str(Decimal(value).normalize())
    except ArithmeticError:
        return fold_key(value)


def short_hash(letter: str, value: object, digits: int = 10) -> str:
    """Hash a value. The hash starts with `letter`, so that a spreadsheet never reads it as a number."""
    return letter + hashlib.sha256(repr(value).encode()).hexdigest()[:digits]


@dataclass(frozen=True)
class Sweep:
    """An experiment: a level, the values to try for some of its settings, and the number and length of the runs."""

    level: Level
    vary: dict[str, list[str]]
    seeds: int = 1
    trials: int | None = None
    steps: int | None = None
    own_learner: OwnLearner | None = None
    curves: bool = False
    varied_learners: dict[str, OwnLearner] = field(default_factory=dict)  # users' own, among the values of `learner`
    measure: str | None = None  # the one that was asked for

    def __post_init__(self) -> None:
        if (runs := self.seeds * self.combinations) > MAX_RUNS:
            raise InputError(f"that is {runs:,} runs, and the limit is {MAX_RUNS:,}")
        if "seed" in self.vary:
            raise InputError("use --seeds N, with --seed for the first, in place of --vary seed")
        if self.trials is not None and isinstance(self.level, WorldLevel):
            raise InputError("a world has no trials: use --steps")

    @property
    def has_own_learner(self) -> bool:
        return bool(self.own_learner or self.varied_learners)

    def level_and_learner(self, chosen: dict[str, str]) -> tuple[Level, OwnLearner | None]:
        """Return the level and the user's learner, if any, for a run with the chosen values."""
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

    def curves_of(self, run: Simulation[Any]) -> dict[str, str]:
        """Return the curves to record. That of value_error takes a second run, so it must be asked for."""
        return {name: axis for name, axis in run.CURVES.items() if name != "value_error" or name == self.measure}

    def cases(self) -> list[Case]:
        first = self.level.settings.seed
        seeds = [str(seed) for seed in range(first, first + self.seeds)]
        return list(itertools.product(*self.vary.values(), seeds))

    def case_id(self, case: Case) -> str:
        """Return a hash that identifies a run in the CSV, even after a spreadsheet has rounded its settings."""
        return short_hash("c", sorted(zip(self.keys, map(_standard_spelling, case), strict=True)), 16)

    def shared_inputs(self) -> tuple[object, ...]:
        """Return what all the runs share: the level, the length and the text of the user's learner."""
        level = level_text(with_settings(self.level, {"seed": None}))
        return level, self.trials, self.steps, self.own_learner.source if self.own_learner else None

    def setup(self) -> str:
        """Return a hash that identifies the experiment. Adding seeds or values does not change it."""
        return short_hash("s", (self.shared_inputs(), sorted(self.vary)))

    def version(self) -> str:
        """Return a hash of the code that the runs depend on: the game's, and that of the learner files in `vary`."""
        sources = [learner.source for _, learner in sorted(self.varied_learners.items())]
        return short_hash("v", (version.code_version(), sources))


# A huge sweep is checked in part, so that it starts at once.
_VALUES_CHECKED = 100  # at each end of a list
_COMBINATIONS_CHECKED = 2000


def check_settings(sweep: Sweep, fixed: Mapping[str, Any]) -> None:
    """Refuse a value that can never be valid, or a setting that no run would read.

    `fixed` holds the settings that the user gave for every run. A bad combination of values only makes a failed row.
    """
    for key, values in sweep.vary.items():
        for value in dict.fromkeys(values[:_VALUES_CHECKED] + values[-_VALUES_CHECKED:]):
            try:
                if not (key == "learner" and value in sweep.varied_learners):
                    with_settings(sweep.level, {key: value})
            except BadValue as error:
                raise InputError(f"--vary {key}: {error}") from None
            except InputError:
                pass  # it may fit the other varied settings

    fixed_keys = [fold_key(key) for key, value in fixed.items() if value is not None]
    for key in fixed_keys:
        if key in sweep.vary:
            raise InputError(f"{key} is both set and varied, so setting it would have no effect: keep only --vary")
    keys = [*sweep.vary, *fixed_keys]
    if sweep.varied_learners and not sweep.own_learner:
        keys.remove("learner")
    unread: list[str] = []  # it stays empty if no combination can run
    for chosen in _combinations_to_check(sweep) if keys else ():
        with suppress(InputError):
            level, own_learner = sweep.level_and_learner(dict(zip(sweep.vary, chosen, strict=True)))
            keys = unread = [key for key in keys if not has_effect(level, key, own_learner is not None)]
        if not keys:
            return
    if unread:
        raise InputError(f"{unread[0]} would have no effect: nothing in any run of this sweep reads it")


def _combinations_to_check(sweep: Sweep) -> Iterable[Iterable[str]]:
    if sweep.combinations <= _COMBINATIONS_CHECKED:
        return itertools.product(*sweep.vary.values())
    rng = random.Random(0)
    return ([rng.choice(values) for values in sweep.vary.values()] for _ in range(_COMBINATIONS_CHECKED))
