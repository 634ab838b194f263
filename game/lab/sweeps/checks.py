"""Refuse a sweep that cannot mean what was intended, before any of it runs."""

import itertools
import random
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...errors import BadValue, InputError
from ...levels.validation import fold_key, with_settings
from ...sim.level import Level, MazeLevel
from ..own_code.learners import OwnLearner
from ..starting import has_effect
from .plan import MAX_RUNS, Sweep

# A huge sweep is checked in part, so that it starts at once.
_VALUES_CHECKED = 100  # at each end of a list
_COMBINATIONS_CHECKED = 2000


def check(sweep: Sweep, fixed: Mapping[str, Any]) -> None:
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
