"""The update rules that a learner is compared with: the textbook's, and the usual mistakes in each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

from ...sim.registry import MAZE_LEARNERS

Table = dict[Any, list[float]]  # for each state, a value for each action. A robot has one value for each state


@dataclass(slots=True)
class Transition:
    """One call of the student's `learn`, with the part of its table that was read before and after the call."""

    state: Any
    action: int
    reward: float
    next_state: Any
    done: bool
    before: Table
    after: Table
    next_action: int | None = None  # the action that was really taken next, if any
    trial: list["Transition"] | None = None  # on a trial's last transition, all of its transitions

    @property
    def q(self) -> list[float]:
        return self.before[self.state]

    @property
    def next_q(self) -> list[float]:
        return self.before[self.next_state]

    @property
    def changed(self) -> set[tuple[Any, int]]:
        """The state and action of each value that the call changed."""
        rows = ((state, zip(row, self.after[state], strict=True)) for state, row in self.before.items())
        return {(state, action) for state, pairs in rows for action, (old, new) in enumerate(pairs) if old != new}


class Rates(NamedTuple):
    alpha: float
    gamma: float
    epsilon: float = 0


class Terms(NamedTuple):
    """The numbers that go into one update. A rule's formula uses these names."""

    old: float
    alpha: float
    reward: float
    gamma: float
    future: float  # the value of the next state, or Monte Carlo's return
    done: bool = False
    visits: int = 1  # how many times this value has been updated, including now


# For each state and action that should change, every set of terms that would be right.
Updates = dict[tuple[Any, int], list[Terms]]


@cache
def _as_function(formula: str) -> Callable[..., float]:
    """Compile one of this package's own formulas, so that the sum that is shown is the sum that is checked."""
    return eval(f"lambda {', '.join(Terms._fields)}: {formula}")


@dataclass(frozen=True)
class Rule:
    """A one-step update. By default it is Q-learning's."""

    formula: str = "old + alpha * (reward + gamma * future - old)"
    # The values that the next state may be given, from the transition and ε.
    futures: Callable[[Transition, float], list[float]] = lambda t, _: [max(t.next_q)]
    fixed: dict[str, float] = field(default_factory=dict)  # the rates that it uses in place of the settings

    def value(self, terms: Terms) -> float:
        return _as_function(self.formula)(*terms)

    def spell(self, terms: Terms) -> str:
        """Write the formula out with its numbers."""
        texts = {name: f"({each:.7g})" if each < 0 else f"{each:.7g}" for name, each in terms._asdict().items()}
        return re.sub("[a-z]+", lambda name: texts[name[0]], self.formula.replace("*", "×").replace("-", "−"))

    def count(self, transition: Transition) -> int:
        """Return how many values should be updated after this transition."""
        return 1

    def updates(self, t: Transition, table: Table, rates: Rates) -> Updates | None:
        """Return the updates that this transition calls for, or None if any would be right."""
        # The textbook does not test `done`. It reads the terminal state's values, which are never updated.
        futures = [0.0] * t.done + self.futures(t, rates.epsilon)
        terms = [Terms(t.q[t.action], rates.alpha, t.reward, rates.gamma, future, t.done) for future in futures]
        return {(t.state, t.action): terms}


@dataclass(frozen=True)
class MonteCarlo(Rule):
    formula: str = "old + alpha * (future - old)"
    visit: str = "first"  # which visit to a state and action it learns from: first, last or every

    def count(self, transition: Transition) -> int:
        return len({(each.state, each.action) for each in transition.trial or ()}) if transition.done else 0

    def updates(self, t: Transition, table: Table, rates: Rates) -> Updates | None:
        if t.trial and not t.done:  # the textbook does not say what to learn from a trial that is cut short
            return None
        updates: Updates = {}
        later_return = 0.0
        for each in reversed(t.trial or []):
            later_return = each.reward + rates.gamma * later_return
            key, old = (each.state, each.action), table[each.state][each.action]
            if key in updates and self.visit == "last":
                continue
            if key in updates and self.visit == "every":
                old = self.value(updates[key][0])
            updates[key] = [Terms(old, rates.alpha, each.reward, rates.gamma, later_return)]
        return updates


def _expected(q: list[float], best_chance: float, other_chance: float) -> list[float]:
    return [best_chance * max(q) + other_chance * (sum(q) - max(q))]


AGENT_RULES = {
    "q": Rule(),
    # Where a run stops, the next action is not known, so any action is accepted.
    "sarsa": Rule(futures=lambda t, _: t.next_q if t.next_action is None else [t.next_q[t.next_action]]),
    "expected_sarsa": Rule(futures=lambda t, epsilon: [epsilon * fmean(t.next_q) + (1 - epsilon) * max(t.next_q)]),
    "monte_carlo": MonteCarlo(),
}

_WRONG_FORMULAS = {
    "a lost last reward: when done, the target is the reward": (
        "old + alpha * ((1 - done) * reward + gamma * future - old)"
    ),
    "swapped α and 1 − α: α weighs the new estimate": "old + (1 - alpha) * (reward + gamma * future - old)",
    "a missing − Q(s,a): the error is the target less the old value": "old + alpha * (reward + gamma * future)",
    "= in place of +=: add the change to the old value": "alpha * (reward + gamma * future - old)",
    "misplaced brackets: γ multiplies only the next state's value": "old + alpha * (reward + gamma * (future - old))",
    "a discounted reward: γ multiplies only the next state's value": "old + alpha * (gamma * (reward + future) - old)",
    "the wrong sign: move towards the target": "old - alpha * (reward + gamma * future - old)",
}

_MISTAKES_BY_LEARNER: dict[str, dict[str, Rule]] = {
    "q": {
        "the wrong state: max Q is over the next state": Rule(futures=lambda t, _: [max(t.q)]),
        "a search for the best that starts from 0: Q may be negative": Rule(futures=lambda t, _: [max(0, *t.next_q)]),
        "argmax in place of max: use the value": Rule(futures=lambda t, _: [t.next_q.index(max(t.next_q))]),
        "min in place of max: a higher Q is better": Rule(futures=lambda t, _: [min(t.next_q)]),
    },
    "sarsa": {
        "the wrong action: the target uses next_action, not action": Rule(futures=lambda t, _: [t.next_q[t.action]]),
        "a next action that is not then taken: give learn() a next_action before done, and use that": Rule(
            futures=lambda t, _: t.next_q
        ),
    },
    "expected_sarsa": {
        "a plain mean: weigh each next action by its chance": Rule(futures=lambda t, _: [fmean(t.next_q)]),
        "chances that do not add up to 1: the best action has 1 − ε, plus its share of ε": Rule(
            futures=lambda t, epsilon: _expected(t.next_q, 1 - epsilon, epsilon / len(t.q))
        ),
        "ε shared among the other actions: exploring may take the best one too": Rule(
            futures=lambda t, epsilon: _expected(t.next_q, 1 - epsilon, epsilon / max(1, len(t.q) - 1))
        ),
    },
    "monte_carlo": {
        "every-visit Monte Carlo: learn from the first visit only": MonteCarlo(visit="every"),
        "last-visit Monte Carlo: going backwards, the first visit is met last": MonteCarlo(visit="last"),
    },
}


def agent_mistakes(learner: str) -> dict[str, Rule]:
    """Return the usual wrong versions of a built-in agent's rule, by name."""
    rule, title = AGENT_RULES[learner], MAZE_LEARNERS[learner].TITLE
    mistakes = {
        f"another algorithm: this is {MAZE_LEARNERS[name].TITLE}, not {title}": other
        for name, other in AGENT_RULES.items()
        if name != learner
    }
    if not isinstance(rule, MonteCarlo):
        mistakes |= {name: replace(rule, formula=formula) for name, formula in _WRONG_FORMULAS.items()}
    return mistakes | _MISTAKES_BY_LEARNER[learner]
