"""What the graders of a `Robot`, an `Agent` and a `Brain` share: recording a run, and checking it."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ...sim.critters.run import WorldRun
from ...sim.level import Level, MazeLevel
from ...sim.start import start
from ..own_code.calls import LearnerError
from ..own_code.global_state import restore_globals
from ..own_code.learners import OwnLearner
from ..own_code.users_objects import UsersObjects
from .grades import Case, Difference
from .update_rules import Rates, Rule, Table, Terms, Transition, Updates

MOST_STATES = 5000  # that are read at the start and at the end of a run
_OWN_ALPHA = "a learning rate of its own, such as one that decays: use settings.learning_rate for every update"
_SHARED_ENTRY = "one entry serving two states: keys that collide, a size hard-coded, or one list used for every row"


class Mismatch(NamedTuple):
    """A value of the student's that a rule does not give."""

    place: int  # of the transition in the recording
    state: Any
    action: int
    was: float
    got: float
    terms: list[Terms]  # each right update. Empty if the value should not have changed


def is_close(one: float, other: float, scale: float = 0) -> bool:
    """Compare two numbers loosely enough for float32. `scale` is the size of the numbers that went into them."""
    return abs(one - other) <= 1e-5 * max(abs(one), abs(other), scale) + 1e-12


def users_objects(run: Any) -> UsersObjects:
    learner: Any = run.state.brains[0] if isinstance(run, WorldRun) else run.learner
    return learner.user


class Grader(ABC):
    """A grader takes the place of the student's object for one case. It passes each call on, and records it."""

    KIND: ClassVar[str]  # the class that it grades: Robot, Agent or Brain
    RULES: ClassVar[dict[str, Rule]]  # by the name of the built-in learner
    VERB, FIRST_UPDATE_STEP = "=", 1
    rates: Rates
    first_table: Table
    initial_value = 0.0

    def __init__(self, case: Case, user: UsersObjects) -> None:
        self.case, self.file, self.student = case, user.file, user.instances[0]
        self.transitions: list[Transition] = []
        self.error: str | None = None  # what cut the case short

    @classmethod
    def record(cls, learner: OwnLearner, case: Case) -> Self:
        """Play a case. The file is loaded again, so that a global table does not carry over from another case."""
        run = start(case.level, replace(learner))
        user = users_objects(run)
        user.has_plain_loop = True
        grader = user.instances[0] = cls(case, user)
        try:
            run.advance(case.steps)
            grader.finish()
        except LearnerError as error:
            grader.error = str(error)
        finally:
            restore_globals()
        return grader

    def finish(self) -> None:  # noqa: B027
        """Record anything that is needed from the end of the run."""

    @classmethod
    @abstractmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        """Return the runs to grade. The assignment's own level comes first."""

    @classmethod
    def easier_cases(cls, asked: Case) -> Iterable[Case]:
        """Return easier versions of a case, for when it calls for no update."""
        return ()

    @classmethod
    @abstractmethod
    def check_choices(cls, learner: OwnLearner, graders: list[Self]) -> Difference | None: ...

    @abstractmethod
    def entry_name(self, state: Any, action: int) -> str: ...

    @abstractmethod
    def mistakes(self, learner: str) -> dict[str, Rule]:
        """Return the usual wrong rules, by name."""

    @abstractmethod
    def mismatches(self, rule: Rule) -> Iterator[Mismatch]:
        """Yield each recorded value that a rule does not give, in order."""

    def replay(self, rule: Rule) -> Iterator[tuple[Transition, Table, Updates | None]]:
        """Yield each transition, the table as it was last seen before it, and the updates that a rule calls for."""
        table, rates, visits = dict(self.first_table), self.rates._replace(**rule.fixed), Counter[Any]()
        for transition in self.transitions:
            known = {state: table.get(state, row) for state, row in (transition.after | transition.before).items()}
            table |= transition.before
            updates = rule.updates(transition, table, rates)
            for key, each in updates.items() if updates and "visits" in rule.formula else ():
                visits[key] += 1
                each[:] = [terms._replace(visits=visits[key]) for terms in each]
            yield transition, known, updates
            table |= transition.after

    def misplaced_change(self, mismatch: Mismatch, graders: list[Self]) -> str | None:
        """Name a mistake in where the update is stored, if the recordings show one."""
        return None

    def options(self, transition: Transition) -> Iterable[float]:
        """Return the values that the learner chose between."""
        return transition.q

    def has_learned(self) -> bool:
        return any(each.changed for each in self.transitions)

    def check_start(self) -> Difference | None:
        start = self.initial_value
        for state, row in self.first_table.items():
            for action, value in enumerate(row):
                if not is_close(value, start):
                    got = f"{self.entry_name(state, action)} is {value:.7g} before any learning"
                    mistake = "a mistake at the start" + (": use settings.initial_value" if start else "")
                    return Difference(f"every value starts at {start:g}", got, mistake, self.case)
        return None

    def check_updates(self, learner: str, graders: list[Self]) -> tuple[int, Difference | None]:
        """Return how many updates agree with the built-in learner's, and the first that does not."""
        rule = self.RULES[learner]
        first = next(self.mismatches(rule), None)
        if first is None:
            return sum(map(rule.count, self.transitions)), None
        name = self.entry_name(first.state, first.action)
        expected = f"stays at {first.was:.7g}"
        if first.terms:
            expected = f"{self.VERB} {rule.spell(first.terms[0])} = {rule.value(first.terms[0]):.7g}"
        mistake, calculation = self._diagnose(learner, first, graders)
        got = f"{name} {self.VERB} {calculation}{first.got:.7g}"
        difference = Difference(f"{name} {expected}", got, mistake, self.case, first.place + self.FIRST_UPDATE_STEP)
        return sum(map(rule.count, self.transitions[: max(0, first.place)])), difference

    def _diagnose(self, learner: str, first: Mismatch, graders: list[Self]) -> tuple[str | None, str]:
        """Return the mistake that explains every case, if there is one, and how it gives the student's number."""
        rule = self.RULES[learner]
        for name, wrong in [*self.mistakes(learner).items(), *_wrong_rates(rule, first, graders[0].rates)]:
            if not any(any(grader.mismatches(wrong)) for grader in graders):
                *_, updates = next(islice(self.replay(wrong), first.place, None))
                terms = (updates or {}).get((first.state, first.action), [])
                closest = min(terms, key=lambda each: abs(wrong.value(each) - first.got), default=None)
                return name, f"{wrong.spell(closest)} = " if closest else ""
        mistake = self.misplaced_change(first, graders)
        if not mistake and all(_is_towards_target(rule, each) for g in graders for each in g.mismatches(rule)):
            mistake = _OWN_ALPHA if self.has_learned() else None
        return mistake, ""


def _wrong_rates(rule: Rule, first: Mismatch, levels_own: Rates) -> Iterator[tuple[str, Rule]]:
    """Yield the rule with each α and γ that the student may be using in place of the settings."""

    def hard_coded(rate: str, setting: str, *usual: float) -> dict[str, dict[str, float]]:
        guesses = [float(f"{_implied(rate, rule, each, first.got):.3g}") for each in first.terms] + [*usual]
        return {f"a hard-coded {n:g}: use settings.{setting}": {rate: n} for n in guesses if 0 < n < 1}

    alphas = {"": {}, "no learning rate: move only settings.learning_rate of the way to the target": {"alpha": 1.0}}
    alphas |= hard_coded("alpha", "learning_rate", 0.01, 0.05, 0.1, 0.2, 0.5, levels_own.alpha)
    gammas = {"": {}, "no discount: multiply the next state's value by settings.discount_rate": {"gamma": 1.0}}
    gammas["no future: add γ × the next state's value to the reward"] = {"gamma": 0}
    gammas |= hard_coded("gamma", "discount_rate", 0.8, 0.9, 0.95, 0.99, levels_own.gamma)
    rules = {name: replace(rule, fixed=fixed) for name, fixed in alphas.items()}
    average = "sample averages, with a step of 1/n: use the constant settings.learning_rate"
    rules[average] = replace(rule, formula=rule.formula.replace("alpha", "(1 / visits)"))
    for (gamma, fixed), (alpha, wrong) in product(gammas.items(), rules.items()):
        yield "; and ".join(filter(None, (alpha, gamma))), replace(wrong, fixed=wrong.fixed | fixed)


def _implied(rate: str, rule: Rule, terms: Terms, got: float) -> float:
    """Solve the rule for the α or γ that gives the student's number. Return −1 if that rate has no effect."""
    at_0, at_1 = (rule.value(Terms._make((terms._asdict() | {rate: end}).values())) for end in (0, 1))
    return (got - at_0) / (at_1 - at_0) if at_0 != at_1 else -1


def _is_towards_target(rule: Rule, mismatch: Mismatch) -> bool:
    return any(0 <= _implied("alpha", rule, terms, mismatch.got) < 1.05 for terms in mismatch.terms)


class TableGrader(Grader):
    """The grader of a learner that keeps a table: a robot's predictions, or an agent's Q."""

    def __init__(self, case: Case, user: UsersObjects) -> None:
        super().__init__(case, user)
        level = case.level
        self.rates = Rates(*map(level.settings.value, ("learning_rate", "discount_rate", "epsilon")))
        is_solid = level.maze.solid.ravel() if isinstance(level, MazeLevel) else np.zeros(level.shape, np.bool_)
        self.first_table = self.read(map(self.key_of, np.flatnonzero(~is_solid[:MOST_STATES]).tolist()))
        self.last_table = Table()

    def key_of(self, state: int) -> Any:
        """Return a state in the form that the student's methods take."""
        return state

    @abstractmethod
    def read(self, states: Iterable[Any]) -> Table: ...

    def finish(self) -> None:
        self.last_table = self.read(self.first_table)

    def mismatches(self, rule: Rule) -> Iterator[Mismatch]:
        table = dict(self.first_table)
        for place, (transition, known, updates) in enumerate(self.replay(rule)):
            yield from _stray_changes(place, known, transition.before, {})
            known |= transition.before
            if transition.done and not any(transition.after[transition.next_state]):
                known[transition.next_state] = transition.after[transition.next_state]  # it may zero a terminal state
            for (state, action), each in (updates or {}).items():
                got = transition.after[state][action]
                if not any(is_close(rule.value(t), got, abs(t.old) + abs(t.reward) + abs(t.future)) for t in each):
                    yield Mismatch(place, state, action, known[state][action], got, each)
            if updates is not None:
                yield from _stray_changes(place, known, transition.after, updates)
            table |= transition.after
        yield from _stray_changes(len(self.transitions) - 1, table, self.last_table, {})

    def misplaced_change(self, mismatch: Mismatch, graders: list[Self]) -> str | None:
        if not self.transitions:
            return None
        changes = [(each, changed) for each in self.transitions if (changed := each.changed)]
        has_moved = any(each.state != each.next_state for each, _ in changes)
        if has_moved and all(state == each.next_state for each, changed in changes for state, _ in changed):
            return "the wrong state: update the one that the robot leaves, and only that one"
        elsewhere = sum(changed != {(each.state, each.action)} for each, changed in changes)
        if elsewhere > len(changes) / 2 and all(s == each.state for each, changed in changes for s, _ in changed):
            return "the wrong action: update the one that was taken, and only that one"
        last = self.transitions[mismatch.place]
        is_blank = all(value == self.initial_value for row in last.after.values() for value in row)
        if is_blank and any(each.changed for each in last.trial or ()):
            return "a table that is wiped after each trial: make it once, in __init__"
        if not mismatch.terms:
            earlier = self.transitions[: mismatch.place + 1]
            rows = (row for each in earlier for state, row in each.after.items() if state != mismatch.state)
            is_anothers = mismatch.got != self.initial_value and any(mismatch.got in row for row in rows)
            return _SHARED_ENTRY if is_anothers else None
        rows = (row for grader in graders for each in grader.transitions for row in each.after.values())
        if not any(grader.has_learned() for grader in graders):
            return "an update that is never stored: learn() changed nothing"
        if all(n.is_integer() for row in rows for n in row):
            return "a table of whole numbers: start it with 0.0, and not with 0"
        return None


def _stray_changes(place: int, known: Table, seen: Table, updates: Updates) -> Iterator[Mismatch]:
    """Yield each value in `seen` that differs from the `known` one, though no update called for it."""
    for state, row in seen.items():
        if known[state] != row:
            for action, (was, got) in enumerate(zip(known[state], row, strict=True)):
                if (state, action) not in updates and not is_close(was, got):
                    yield Mismatch(place, state, action, was, got, [])


# A right learner strays past the margin less than once in e²⁰ ≈ 500 million counts (Freedman's inequality).
RARITY = 20


class Frequencies:
    """A statistical test of random choices: did each event happen about as often as it should?"""

    def __init__(self) -> None:
        self.chances: dict[str, list[float]] = defaultdict(list)
        self.happened: Counter[str] = Counter()

    def add(self, event: str, chance: float, happened: bool) -> None:
        self.chances[event].append(chance)
        self.happened[event] += happened

    def outlier(self, allow_more: bool = False) -> tuple[str, str] | None:
        """Describe the first count that is too far out to be luck: what was expected, and what happened."""
        for event, chances in self.chances.items():
            expected, count = sum(chances), self.happened[event]
            variance = sum(max(0, chance * (1 - chance)) for chance in chances)
            margin = math.sqrt(2 * RARITY * variance) + 2 * RARITY / 3
            if count < expected - margin or (count > expected + margin and not allow_more):
                times = f"{expected:,.0f} times{' or more' * allow_more} in {len(chances):,}"
                return f"takes {event} about {times}", f"took it {count:,} times"
        return None
