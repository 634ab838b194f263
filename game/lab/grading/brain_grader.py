"""Grade a `Brain` against `linear`."""

import math
from collections.abc import Callable, Iterator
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
from ..own_code.calls import Caller
from ..own_code.global_state import restore_globals
from ..own_code.learners import OwnLearner
from ..own_code.steps import as_action
from ..own_code.users_objects import UsersObjects
from .grader import Frequencies, Grader, Mismatch, is_close, users_objects
from .grades import Case, Difference
from .update_rules import Rates, Rule, Terms, Transition, Updates

_ONE_IMMORTAL = {"critters": 1, "start_energy": 1e12, "max_energy": 1e12}
READ_AT_FIRST, READ_EVERY = 40, 50  # reading every weight is slow, so it is done for only some updates
_SOFTMAX = "a mistake in the choice: P(u) is in proportion to exp(E × age × Q), where age counts the updates"
_CHANGE = "alpha * (reward + gamma * future - old)"  # of each weight from an active input into the action


class _OldQOfNextState(Rule):
    def updates(self, t: Transition, table: Any, rates: Rates) -> Updates:
        return {(t.state, t.action): [Terms(t.next_q[t.action], rates.alpha, t.reward, rates.gamma, max(t.next_q))]}


class BrainGrader(Grader):
    """In its transitions, a state is the tuple of the inputs that are 1."""

    KIND, RULES = "Brain", {"linear": Rule(_CHANGE)}
    VERB, FIRST_UPDATE_STEP = "changes by", 2  # the first step has nothing to learn from

    def __init__(self, case: Case, user: UsersObjects) -> None:
        super().__init__(case, user)
        assert isinstance(case.level, WorldLevel)
        settings = teams_of(case.level.settings)[0].settings
        self.rates = Rates(settings.value("learning_rate"), settings.value("discount_rate"))
        self.exploitation, self.choices = settings.value("exploitation_rate"), Frequencies()
        self._inputs = np.eye(settings.touch_cells * settings.textures).tolist()
        self.first_table = {_active(x): self.q_values(x) for x in self._inputs}
        self._wrong_weights: tuple[int, Difference] | None = None  # the first update that changed any

    @classmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        plain = {"learner": "linear", "groups": None, "life": None, "initial_weight": 0}
        world = with_settings(WorldLevel(WorldSettings(seed=level.settings.seed)), _ONE_IMMORTAL)
        keys = "touch_cells", "textures", "learning_rate", "discount_rate", "exploitation_rate"
        return [
            Case("", with_settings(level, plain | _ONE_IMMORTAL), steps + 1),
            Case.with_settings("a world", world, dict(zip(keys, (4, 3, 0.11, 0.45, 0.04), strict=True)), 250),
            Case.with_settings("a world", world, dict(zip(keys, (9, 5, 0.07, 0.65, 1000), strict=True)), 120),
        ]

    def entry_name(self, state: tuple[int, ...], action: int) -> str:
        return f"each weight from inputs {list(state)} into action {action} ({ACTION_NAMES[action]})"

    def mistakes(self, learner: str) -> dict[str, Rule]:
        return {
            "the wrong state: max Q is over the new state": Rule(_CHANGE, lambda t, _: [max(t.q)]),
            "the wrong state: subtract Q of the last state": _OldQOfNextState(_CHANGE),
            "a missing − Q: the error is the target less the old Q": Rule("alpha * (reward + gamma * future)"),
            "the wrong sign: move towards the target": Rule(f"-{_CHANGE}"),
        }

    def q_values(self, x: list[float]) -> list[float]:
        return self.file.floats(self.student.q_values, list(x), ACTIONS)

    def decide(self, x: list[float]) -> int:
        q = self.q_values(x)
        u, best = self.student.decide(x), q.index(max(q))
        chances = _softmax(q, self.exploitation * len(self.transitions))
        self.choices.add("the best action", chances[best], isinstance(u, int | np.integer) and bool(u == best))
        return u

    def learn(self, last_x: list[float], u: int, reward: float, x: list[float]) -> None:
        count, inputs = len(self.transitions), {_active(last_x): last_x, _active(x): x}
        weights = self._weights() if count < READ_AT_FIRST or count % READ_EVERY == 0 else None
        before = {state: self.q_values(each) for state, each in inputs.items()}
        self.student.learn(list(last_x), u, reward, list(x))
        after = before | {_active(last_x): self.q_values(last_x)}
        self.transitions.append(Transition(_active(last_x), u, reward, _active(x), False, before, after))
        if weights is not None and not self._wrong_weights:
            self._check_weights(self.transitions[-1], self._weights() - weights)

    def _weights(self) -> Array:
        return np.array([self.q_values(x) for x in self._inputs])

    def _check_weights(self, t: Transition, changes: Array) -> None:
        """Check that only the right weights changed, and all by the same amount."""
        right, rounding = np.zeros_like(changes), 1e-5 * _scale(t)
        right[t.state, t.action] = _mean_change(t)
        if np.allclose(changes, right, 0, rounding):
            return
        inputs, actions = (np.flatnonzero((abs(changes) > rounding).any(axis=axis)).tolist() for axis in (1, 0))
        got, mistake = f"the weights from inputs {inputs} into actions {actions} change", None
        if len(actions) > 1:
            mistake = f"all outputs updated: the other {ACTIONS - 1} have error 0"
        elif actions != [t.action]:
            mistake = "the wrong action: learn about the last one, not the new one"
        elif tuple(inputs) == t.state:
            got, mistake = f"{got} unequally", "an error that is worked out again for each weight: do it once, first"
        elif tuple(inputs) == t.next_state:
            mistake = "the wrong state: change the weights from last_x"
        expected = f"{self.entry_name(t.state, t.action)} changes by the same amount, and no other weight changes"
        self._wrong_weights = (
            len(self.transitions) - 1,
            Difference(expected, got, mistake, self.case, len(self.transitions) + 1),
        )

    def mismatches(self, rule: Rule) -> Iterator[Mismatch]:
        for place, (t, _, updates) in enumerate(self.replay(rule)):
            terms = (updates or {})[t.state, t.action]
            if not is_close(rule.value(terms[0]), _mean_change(t), _scale(t)):
                yield Mismatch(place, t.state, t.action, 0, _mean_change(t), terms)

    def check_updates(self, learner: str, graders: list[Self]) -> tuple[int, Difference | None]:
        found = super().check_updates(learner, graders)
        return self._wrong_weights if self._wrong_weights and self._wrong_weights[0] <= found[0] else found

    @classmethod
    def check_choices(cls, learner: OwnLearner, graders: list[Self]) -> Difference | None:
        in_worlds = (Difference(*found, _SOFTMAX, each.case) for each in graders if (found := each.choices.outlier()))
        return _check_softmax(learner, graders[0].case.level.settings.seed) or next(in_worlds, None)


def _active(x: list[float]) -> tuple[int, ...]:
    return tuple(index for index, value in enumerate(x) if value)


def _mean_change(t: Transition) -> float:
    return (t.after[t.state][t.action] - t.q[t.action]) / len(t.state)


def _scale(t: Transition) -> float:
    """Return the size of an update's numbers. It is at least 1, since large weights may add up to a tiny Q."""
    return max(1, abs(t.reward), *map(abs, t.q), *map(abs, t.next_q))


# A critter's life shows little of its softmax: its choices are nearly even at first, and nearly certain soon after.
# So a probe shows a brain one input all its life, with rewards that keep the chances in between.


class Probe(NamedTuple):
    brains: int
    steps: int  # for each brain
    rate: float  # E
    spread: float = 1  # what the exponents are multiplied by


class Decision(NamedTuple):
    q: list[float]
    age: int
    u: int


PROBES = (
    Probe(brains=1, steps=4000, rate=3, spread=12),  # a right brain almost always takes the best action
    Probe(brains=600, steps=3, rate=2),  # only a very young brain shows an age that is out by one
    Probe(brains=1, steps=6000, rate=0.03),
)
# What each action is taught, as E × age × Q, in the order in which the brain first tries them.
# None is negative, or that action would sink as the age grows, and never be tried again.
EXPONENTS = 2.5, 0.2, 1.2, 0.6, 0, 4, 0.9
X = [1.0, 0.0, 0.0, 0.0] * 6
DIVERGED = 1e6  # no reward here comes near it, so a Q this large is the update's fault, and not the choice's

InverseTemperature = Callable[[float, int], float]  # from E and the age
_WRONG_EXPONENTS: dict[str, InverseTemperature] = {
    "2 ** z in place of exp(z)": lambda rate, age: rate * age * math.log(2),
    "an age that starts at 1": lambda rate, age: rate * (age + 1),
    "no age in the exponent": lambda rate, age: rate,
    "an exponent that stays at 0": lambda rate, age: 0,
    "the wrong sign in the exponent": lambda rate, age: -rate * age,
}


def _softmax(q: list[float], inverse_temperature: float) -> list[float]:
    best = max(q)
    odds = [math.exp(min(700, inverse_temperature * (value - best))) for value in q]
    total = sum(odds)
    return [each / total for each in odds]


def _check_softmax(learner: OwnLearner, seed: int) -> Difference | None:
    samples: dict[Probe, list[Decision]] = {}
    for probe in PROBES:
        # With no discount, and η = 1 / touch_cells, one update sets a Q to its reward.
        rates = {"learning_rate": 1 / 6, "discount_rate": 0, "exploitation_rate": probe.rate}
        settings = WorldSettings.model_validate(rates | {"seed": seed, "critters": 1, "touch_cells": 6, "textures": 4})
        try:
            user = users_objects(WorldRun(WorldLevel(settings), replace(learner)))
            file, other = user.file, user.instances[0]
            brains = [file.call(type(other), copy(user.settings[0])) for _ in range(probe.brains)]
            untrained = file.floats(other.q_values, list(X), ACTIONS)
            lives = [_run_probe(file, brain, probe) for brain in brains]
            if file.floats(other.q_values, list(X), ACTIONS) != untrained:
                mistake = "weights that belong to the class or the file: make them in __init__"
                return Difference("each critter has its own weights", "training one changed another's Q", mistake)
        finally:
            restore_globals()
        # Brains that all seed their own generators alike are one sample, not many.
        are_alike = all(life == lives[0] for life in lives)
        samples[probe] = lives[0] if are_alike else [decision for life in lives for decision in life]

    for probe, sample in samples.items():
        if outlier := _outlier(probe, sample, lambda rate, age: rate * age):
            fitting = (
                f"{name}, {_SOFTMAX}"
                for name, wrong in _WRONG_EXPONENTS.items()
                if not any(_outlier(*each, wrong) for each in samples.items())
            )
            expected = f"with E = {probe.rate:g}, up to age {sample[-1].age:,}, {outlier[0]}"
            return Difference(expected, outlier[1], next(fitting, _SOFTMAX))
    return None


def _run_probe(file: Caller, brain: Any, probe: Probe) -> list[Decision]:
    """Call a brain's methods in the same order as a world does, since it may count its age in either of them."""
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


def _outlier(probe: Probe, sample: list[Decision], exponent: InverseTemperature) -> tuple[str, str] | None:
    counts = Frequencies()
    for q, age, u in sample:
        chances = _softmax(q, exponent(probe.rate, age))
        if min(q) < max(q):
            best, worst = q.index(max(q)), q.index(min(q))
            counts.add("the best action", chances[best], u == best)
            counts.add("the worst action", chances[worst], u == worst)
        for action, chance in enumerate(chances):
            counts.add(f"action {action}", chance, u == action)
    return counts.outlier()
