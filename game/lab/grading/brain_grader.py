"""Test the whole of a brain's choice: show it one input all its life, with rewards that keep its odds in between.

A critter's own life shows too little. Its choices are near even at first, and near certain soon after.
The calls come in the same order as in a world, since a brain may count its age in either of them.
"""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from ...levels.validation import with_settings
from ...sim.critters.run import WorldRun
from ...sim.critters.teams import teams_of
from ...sim.critters.things import ACTION_NAMES, ACTIONS
from ...sim.engine.state import Array
from ...sim.level import Level, WorldLevel
from ...sim.settings import WorldSettings
from ..own_code.answers import as_action
from ..own_code.calls import Caller
from ..own_code.dice import put_dice_back
from ..own_code.learners import OwnLearner
from ..own_code.users_objects import UsersObjects
from .frequencies import Oddity, Tally
from .grades import Case, Difference, is_close
from .recording import Spy, users_objects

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
_SOFTMAX_MISTAKES: dict[str, Sharpness] = {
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
            fitting = [name for name, wrong in _SOFTMAX_MISTAKES.items() if explains_all(wrong)]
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


_LASTING = {"start_energy": 1e12, "max_energy": 1e12}  # so that the critter has enough to learn from
WEIGHED_AT_FIRST, WEIGHED_EVERY = 40, 50  # reading every weight is slow, so it is done for only some updates


class Lesson(NamedTuple):
    last_x: list[float]
    u: int
    reward: float
    x: list[float]
    last_q: list[float]
    q: list[float]
    last_q_after: list[float]
    weights: tuple[Array, Array] | None  # before and after, each (inputs, actions)


class Sum(NamedTuple):
    """What each weight changes by."""

    eta: float
    reward: float
    gamma: float
    best_q: float
    old_q: float

    @property
    def change(self) -> float:
        return self.eta * (self.reward + self.gamma * self.best_q - self.old_q)

    def __str__(self) -> str:
        return "{:g} × ({:.7g} + {:g} × {:.7g} − {:.7g}) = {:.7g}".format(*self, self.change)


Mistake = Callable[[Sum, Lesson], Sum]
_MISTAKES: dict[str, Mistake] = {
    "no discount: multiply max Q by γ": lambda right, _: right._replace(gamma=1),
    "no future: add γ × max Q to the reward": lambda right, _: right._replace(gamma=0),
    "the wrong state: max Q is over the new state": lambda right, lesson: right._replace(best_q=max(lesson.last_q)),
    "the wrong state: subtract Q of the last state": lambda right, lesson: right._replace(old_q=lesson.q[lesson.u]),
    "a missing − Q: the error is the target less the old Q": lambda right, _: right._replace(old_q=0),
    "the wrong sign: move towards the target": lambda right, _: right._replace(eta=-right.eta),
}


class BrainSpy(Spy[Lesson]):
    KIND = "Brain"

    def __init__(self, case: Case, user: UsersObjects) -> None:
        super().__init__(case, user)
        assert isinstance(case.level, WorldLevel)
        settings = teams_of(case.level.settings)[0].settings
        self.eta, self.gamma = settings.value("learning_rate"), settings.value("discount_rate")
        self.exploitation, self.choices = settings.value("exploitation_rate"), Tally()
        self._inputs = np.eye(settings.touch_cells * settings.textures).tolist()
        self.first_weights = self._weights()

    @classmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        alone = {"learner": "linear", "groups": None, "life": None, "critters": 1, "initial_weight": 0}

        def other(steps: int, **settings: float) -> Case:
            world = with_settings(
                WorldLevel(WorldSettings(seed=level.settings.seed)), settings | {"critters": 1} | _LASTING
            )
            return Case("a world with " + ", ".join(f"{key} {value}" for key, value in settings.items()), world, steps)

        return [
            Case("", with_settings(level, alone | _LASTING), steps + 1),  # the first step has nothing to learn from
            other(250, touch_cells=4, textures=3, learning_rate=0.11, discount_rate=0.45, exploitation_rate=0.04),
            other(120, touch_cells=9, textures=5, learning_rate=0.07, discount_rate=0.65, exploitation_rate=1000),
        ]

    def _weights(self) -> Array:
        return np.array([self.q_values(x) for x in self._inputs])

    def q_values(self, x: list[float]) -> list[float]:
        return self.file.floats(self.student.q_values, list(x), ACTIONS)

    def decide(self, x: list[float]) -> int:
        q = self.q_values(x)
        u, best = self.student.decide(x), q.index(max(q))
        chances = softmax(q, self.exploitation * len(self.entries))
        self.choices.add("the best action", chances[best], isinstance(u, int | np.integer) and bool(u == best))
        return u

    def learn(self, last_x: list[float], u: int, reward: float, x: list[float]) -> None:
        count = len(self.entries)
        before = self._weights() if count < WEIGHED_AT_FIRST or count % WEIGHED_EVERY == 0 else None
        last_q, q = self.q_values(last_x), self.q_values(x)
        self.student.learn(list(last_x), u, reward, list(x))
        weights = None if before is None else (before, self._weights())
        self.entries.append(Lesson(last_x, u, reward, x, last_q, q, self.q_values(last_x), weights))

    def check_start(self) -> Difference | None:
        if self.first_weights.any():
            got = "some Q-values are not 0 before any learning"
            return Difference("every weight starts at 0", got, "a mistake at the start", self.case)
        return None

    def _right_sum(self, lesson: Lesson) -> Sum:
        return Sum(self.eta, lesson.reward, self.gamma, max(lesson.q), lesson.last_q[lesson.u])

    def _follows(self, mistake: Mistake) -> bool:
        return all(_fits(mistake(self._right_sum(lesson), lesson), lesson) for lesson in self.entries)

    def check_updates(self, learner: str, spies: list[Self]) -> tuple[int, Difference | None]:
        for count, lesson in enumerate(self.entries):
            right = self._right_sum(lesson)
            found = _misplaced(lesson) or (None if _fits(right, lesson) else _diagnose(right, lesson, spies))
            if found:
                inputs, action = np.flatnonzero(lesson.last_x).tolist(), f"{lesson.u} ({ACTION_NAMES[lesson.u]})"
                expected = f"the weights from inputs {inputs} into action {action} each change by {right}"
                return count, Difference(expected, *found, self.case, count + 2)
        return len(self.entries), None

    @classmethod
    def check_choices(cls, learner: OwnLearner, spies: list[Self]) -> Difference | None:
        if difference := check_softmax(learner, spies[0].case.level.settings.seed):
            return difference
        for spy in spies:
            if oddity := spy.choices.oddity():
                return Difference(*oddity, SOFTMAX, spy.case)
        return None


def _change_in(lesson: Lesson) -> float:
    return (lesson.last_q_after[lesson.u] - lesson.last_q[lesson.u]) / sum(lesson.last_x)


def _scale(lesson: Lesson) -> float:
    """Weights that cancel out may be much larger than the Q that they add up to, so this is never tiny."""
    return max(1, abs(lesson.reward), *map(abs, lesson.last_q), *map(abs, lesson.q))


def _fits(calculation: Sum, lesson: Lesson) -> bool:
    return is_close(calculation.change, _change_in(lesson), _scale(lesson))


def _misplaced(lesson: Lesson) -> tuple[str, str | None] | None:
    """What changed, and the name of the mistake, if it was not just the right weights, and all by the same amount."""
    if lesson.weights is None:
        return None
    before, after = lesson.weights
    changes, rounding = after - before, 1e-5 * _scale(lesson)
    if np.allclose(changes, np.outer(lesson.last_x, np.arange(ACTIONS) == lesson.u) * _change_in(lesson), 0, rounding):
        return None
    inputs, actions = (np.flatnonzero((abs(changes) > rounding).any(axis=axis)).tolist() for axis in (1, 0))
    got = f"the weights from inputs {inputs} into actions {actions} change"
    if len(actions) > 1:
        return got, f"all outputs updated: the other {ACTIONS - 1} have error 0"
    if actions != [lesson.u]:
        return got, "the wrong action: learn about the last one, not the new one"
    if inputs == np.flatnonzero(lesson.last_x).tolist():
        return f"{got}, but not all by as much", "an error that is worked out again for each weight: do it once, first"
    return got, "the wrong state: change the weights from last_x" if inputs == np.flatnonzero(
        lesson.x
    ).tolist() else None


def _diagnose(right: Sum, lesson: Lesson, spies: Sequence[BrainSpy]) -> tuple[str, str | None]:
    change, mistakes = _change_in(lesson), dict(_MISTAKES)
    if error := right._replace(eta=1).change:
        eta = round(change / error, 3)
        mistakes[f"a hard-coded {eta:g}: use settings.learning_rate"] = lambda each, _: each._replace(eta=eta)
    if right.eta and right.best_q:
        gamma = round((change / right.eta - right.reward + right.old_q) / right.best_q, 2)
        mistakes[f"a hard-coded {gamma:g}: use settings.discount_rate"] = lambda each, _: each._replace(gamma=gamma)
    for name, mistake in mistakes.items() if change else ():
        if all(spy._follows(mistake) for spy in spies):
            return f"they change by {mistake(right, lesson)}", name
    return f"they change by {change:.7g}" if change else "no weight changes", None
