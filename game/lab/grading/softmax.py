"""Test the whole of a brain's choice: teach it a few values, then have it decide the same thing many times over.

A critter's own life shows too little. Its choices are near even at first, and near certain soon after.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTIONS
from ...sim.level import WorldLevel
from ...sim.settings import WorldSettings
from ..own_code.dice import put_dice_back
from ..own_code.learners import OwnLearner
from .marks import Difference
from .spying import users_objects
from .tally import Oddity, Tally

SOFTMAX = "a mistake in the choice: P(u) is in proportion to exp(E × age × Q), where age counts the updates"
DRAWS = 2000
# The age, E, and what the exponents are multiplied by. In the first, a right brain all but never strays from the best.
PROBES = (20, 3, 12), (0, 0.5, 1), (1, 2, 1), (12, 0.03, 1), (60, 0.4, 1)
# What each action is taught, as E × age × Q, in the order in which the brain first tries them.
EXPONENTS = 2.5, -1, 1.2, 0.4, -2, 1.8, 0


class Sample(NamedTuple):
    q: list[float]
    age: int
    rate: float
    chosen: Counter[int]


def softmax(q: list[float], sharpness: float) -> list[float]:
    best = max(q)
    odds = [math.exp(min(700, sharpness * (value - best))) for value in q]
    total = sum(odds)
    return [each / total for each in odds]


Sharpness = Callable[[Sample], float]
_MISTAKES: dict[str, Sharpness] = {
    "2 ** z in place of exp(z)": lambda sample: sample.rate * sample.age * math.log(2),
    "an age that starts at 1": lambda sample: sample.rate * (sample.age + 1),
    "no age in the exponent": lambda sample: sample.rate,
    "an exponent that stays at 0": lambda sample: 0,
    "the wrong sign in the exponent": lambda sample: -sample.rate * sample.age,
}


def probe(learner: OwnLearner, seed: int) -> Difference | None:
    samples = []
    for age, rate, spread in PROBES:
        try:
            sample = _sample(learner, seed, age, rate, spread)
        finally:
            put_dice_back()
        if isinstance(sample, Difference):
            return sample
        samples.append(sample)
    for sample in reversed(samples):
        if oddity := _oddity(sample, lambda sample: sample.rate * sample.age):
            fitting = [name for name, wrong in _MISTAKES.items() if not any(_oddity(each, wrong) for each in samples)]
            q = ", ".join(f"{value:.4g}" for value in sample.q)
            expected = f"with E = {sample.rate:g}, age {sample.age} and Q {q}, {oddity.expected}"
            return Difference(expected, oddity.got, f"{fitting[0]}, {SOFTMAX}" if fitting else SOFTMAX)
    return None


def _sample(learner: OwnLearner, seed: int, age: int, rate: float, spread: float) -> Sample | Difference:
    """With no discount, and η = 1 / touch_cells, one update sets a Q to its reward."""
    rates = {"learning_rate": 1 / 6, "discount_rate": 0, "exploitation_rate": rate}
    settings = WorldSettings.model_validate(rates | {"seed": seed, "critters": 2, "touch_cells": 6, "textures": 4})
    user = users_objects(WorldRun(WorldLevel(settings), replace(learner)))
    file, (brain, neighbour), x = user.file, user.instances[:2], [1.0, 0.0, 0.0, 0.0] * 6

    def decide() -> int:
        answer = file.call(brain.decide, list(x))
        if not (hasattr(answer, "__index__") and answer in range(ACTIONS)):
            raise file.bad_answer(brain.decide, "an action from 0 to 6", answer)
        return int(answer)

    untaught = file.floats(neighbour.q_values, list(x), ACTIONS)
    exponents: dict[int, float] = {}
    last_u = decide()
    for _ in range(age):
        if last_u not in exponents:
            exponents[last_u] = spread * EXPONENTS[len(exponents)]
        u = decide()
        file.call(brain.learn, list(x), last_u, exponents[last_u] / (rate * age), list(x))
        last_u = u
    if file.floats(neighbour.q_values, list(x), ACTIONS) != untaught:
        mistake = "weights that belong to the class or the file: make them in __init__"
        return Difference("each critter has its own weights", "teaching one changed another's Q", mistake)
    return Sample(file.floats(brain.q_values, list(x), ACTIONS), age, rate, Counter(decide() for _ in range(DRAWS)))


def _oddity(sample: Sample, sharpness: Sharpness) -> Oddity | None:
    tally = Tally()
    for action, chance in enumerate(softmax(sample.q, sharpness(sample))):
        tally.add(f"action {action}", chance, sample.chosen[action], DRAWS)
    return tally.oddity()
