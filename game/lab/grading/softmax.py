"""Test the whole of a brain's choice: show it one input all its life, with rewards that keep its odds in between.

A critter's own life shows too little. Its choices are near even at first, and near certain soon after.
The calls come in the same order as in a world, since a brain may count its age in either of them.
"""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTIONS
from ...sim.level import WorldLevel
from ...sim.settings import WorldSettings
from ..own_code.answers import as_action
from ..own_code.calls import Caller
from ..own_code.dice import put_dice_back
from ..own_code.learners import OwnLearner
from .marks import Difference
from .spying import users_objects
from .tally import Oddity, Tally

SOFTMAX = "a mistake in the choice: P(u) is in proportion to exp(E × age × Q), where age counts the updates"
# What each action is taught, as E × age × Q, in the order in which the brain first tries them.
# None is negative, or it would sink as the age grows, and never be tried again.
EXPONENTS = 2.5, 0.2, 1.2, 0.6, 0, 4, 0.9
X = [1.0, 0.0, 0.0, 0.0] * 6
DIVERGED = 1e6  # no reward here comes near it, so a Q this large is the update's fault, and not the choice's


class Probe(NamedTuple):
    brains: int
    steps: int  # for each
    rate: float  # E
    spread: float = 1  # what the exponents are multiplied by


PROBES = (
    Probe(brains=1, steps=4000, rate=3, spread=12),  # a right brain all but never strays from the best
    Probe(brains=600, steps=3, rate=2),  # only the very young show an age that is out by one
    Probe(brains=1, steps=6000, rate=0.03),
)


class Decision(NamedTuple):
    q: list[float]
    age: int
    u: int


def softmax(q: list[float], sharpness: float) -> list[float]:
    best = max(q)
    odds = [math.exp(min(700, sharpness * (value - best))) for value in q]
    total = sum(odds)
    return [each / total for each in odds]


Sharpness = Callable[[float, int], float]  # from E and the age
_MISTAKES: dict[str, Sharpness] = {
    "2 ** z in place of exp(z)": lambda rate, age: rate * age * math.log(2),
    "an age that starts at 1": lambda rate, age: rate * (age + 1),
    "no age in the exponent": lambda rate, age: rate,
    "an exponent that stays at 0": lambda rate, age: 0,
    "the wrong sign in the exponent": lambda rate, age: -rate * age,
}


def check_softmax(learner: OwnLearner, seed: int) -> Difference | None:
    samples: dict[Probe, list[Decision]] = {}
    for probe in PROBES:
        try:
            sample = _sample(learner, seed, probe)
        finally:
            put_dice_back()
        if isinstance(sample, Difference):
            return sample
        samples[probe] = sample

    def explains_all(wrong: Sharpness) -> bool:
        return not any(_oddity(probe, sample, wrong) for probe, sample in samples.items())

    for probe, sample in samples.items():
        if oddity := _oddity(probe, sample, lambda rate, age: rate * age):
            fitting = [name for name, wrong in _MISTAKES.items() if explains_all(wrong)]
            expected = f"with E = {probe.rate:g}, up to age {sample[-1].age:,}, {oddity.expected}"
            return Difference(expected, oddity.got, f"{fitting[0]}, {SOFTMAX}" if fitting else SOFTMAX)
    return None


def _sample(learner: OwnLearner, seed: int, probe: Probe) -> list[Decision] | Difference:
    """With no discount, and η = 1 / touch_cells, one update sets a Q to its reward."""
    rates = {"learning_rate": 1 / 6, "discount_rate": 0, "exploitation_rate": probe.rate}
    settings = WorldSettings.model_validate(rates | {"seed": seed, "critters": 1, "touch_cells": 6, "textures": 4})
    user = users_objects(WorldRun(WorldLevel(settings), replace(learner)))
    file, neighbour = user.file, user.instances[0]
    brains = [file.call(type(neighbour), copy(user.settings[0])) for _ in range(probe.brains)]

    untaught = file.floats(neighbour.q_values, list(X), ACTIONS)
    lives = [_live(file, brain, probe) for brain in brains]
    if file.floats(neighbour.q_values, list(X), ACTIONS) != untaught:
        mistake = "weights that belong to the class or the file: make them in __init__"
        return Difference("each critter has its own weights", "teaching one changed another's Q", mistake)
    if all(life == lives[0] for life in lives):  # each seeds its own dice alike, so they are one sample, not many
        return lives[0]
    return [decision for life in lives for decision in life]


def _live(file: Caller, brain: Any, probe: Probe) -> list[Decision]:
    life: list[Decision] = []
    exponents: dict[int, float] = {}
    age = 0
    for _ in range(probe.steps):
        q = file.floats(brain.q_values, list(X), ACTIONS)
        if life and max(map(abs, q)) > DIVERGED:
            break
        life.append(Decision(q, age, file.call(as_action, file.call(brain.decide, list(X)), ACTIONS, "decide")))
        if len(life) > 1:
            last_u = life[-2].u
            if last_u not in exponents:
                exponents[last_u] = probe.spread * EXPONENTS[len(exponents)]
            age += 1
            file.call(brain.learn, list(X), last_u, exponents[last_u] / (probe.rate * age), list(X))
    return life


def _oddity(probe: Probe, sample: list[Decision], sharpness: Sharpness) -> Oddity | None:
    tally = Tally()
    for q, age, u in sample:
        chances = softmax(q, sharpness(probe.rate, age))
        if min(q) < max(q):
            best, worst = q.index(max(q)), q.index(min(q))
            tally.add("the best action", chances[best], u == best)
            tally.add("the worst action", chances[worst], u == worst)
        for action, chance in enumerate(chances):
            tally.add(f"action {action}", chance, u == action)
    return tally.oddity()
