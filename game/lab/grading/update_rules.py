"""Rules for updating a table, right and wrong, in a form that can be checked against notes and spelled out."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ...sim.registry import MAZE_LEARNERS

Table = dict[Any, list[float]]  # for each state, a number for each action. A robot has just one


@dataclass(slots=True)
class Move:
    state: Any
    action: int
    reward: float
    next_state: Any
    done: bool
    before: Table  # the part of the student's table that was read just before the update
    after: Table
    next_action: int | None = None  # the one that was really taken next, if any
    trial: list["Move"] | None = None  # on a trial's last move, all of its moves


class Rates(NamedTuple):
    alpha: float
    gamma: float
    epsilon: float


class Numbers(NamedTuple):
    """Those that go into one update."""

    old: float
    alpha: float
    reward: float
    gamma: float
    ahead: float


class Formula(NamedTuple):
    text: str
    value: Callable[[Numbers], float]

    def spelled(self, numbers: Numbers) -> str:
        texts = {name: f"({each:.7g})" if each < 0 else f"{each:.7g}" for name, each in numbers._asdict().items()}
        return self.text.format(**texts, rest=f"{1 - numbers.alpha:.7g}")


TOWARDS_TARGET = Formula(
    "{old} + {alpha} × ({reward} + {gamma} × {ahead} − {old})",
    lambda n: n.old + n.alpha * (n.reward + n.gamma * n.ahead - n.old),
)
TOWARDS_RETURN = Formula("{old} + {alpha} × ({ahead} − {old})", lambda n: n.old + n.alpha * (n.ahead - n.old))
Updates = dict[tuple[Hashable, int], list[Numbers]]  # for each state and action that changes, every right way


@dataclass(frozen=True, kw_only=True)
class Rule:
    formula: Formula = TOWARDS_TARGET
    fixed: dict[str, float] = field(default_factory=dict)  # rates that it takes no notice of the settings for

    def updates(self, move: Move, table: Table, rates: Rates) -> Updates | None:
        """None if anything would be right."""
        raise NotImplementedError

    def count(self, move: Move) -> int:
        """How many updates it asks for after that move."""
        return 1


@dataclass(frozen=True, kw_only=True)
class OneStep(Rule):
    ahead: Callable[[Move, Rates], list[float]]  # what the next state may be taken to be worth
    heeds_done: bool = True
    heeds_last_reward: bool = True

    def updates(self, move: Move, table: Table, rates: Rates) -> Updates:
        old = move.before[move.state][move.action]
        aheads = [0.0] if move.done and self.heeds_done else self.ahead(move, rates)
        reward = 0 if move.done and not self.heeds_last_reward else move.reward
        return {(move.state, move.action): [Numbers(old, rates.alpha, reward, rates.gamma, a) for a in aheads]}


@dataclass(frozen=True, kw_only=True)
class WholeTrial(Rule):
    formula: Formula = TOWARDS_RETURN
    visit: str = "first"  # which of a move's visits it learns from: first, last or every

    def count(self, move: Move) -> int:
        if not (move.trial and move.done):
            return 0
        return len({(each.state, each.action) for each in move.trial})

    def updates(self, move: Move, table: Table, rates: Rates) -> Updates | None:
        if not move.trial:
            return {}
        if not move.done:  # the textbook does not say what to make of a trial that is cut short
            return None
        updates: Updates = {}
        later_return = 0.0
        for each in reversed(move.trial):
            later_return = each.reward + rates.gamma * later_return
            key, old = (each.state, each.action), table[each.state][each.action]
            if key in updates and self.visit == "last":
                continue
            if key in updates and self.visit == "every":
                old = self.formula.value(updates[key][0])
            updates[key] = [Numbers(old, rates.alpha, each.reward, rates.gamma, later_return)]
        return updates


def _next_q(move: Move) -> list[float]:
    return move.before[move.next_state]


def _taken_next(move: Move, _rates: Rates) -> list[float]:
    """If the run stops here, the next action is not known, and may have been any."""
    return _next_q(move) if move.next_action is None else [_next_q(move)[move.next_action]]


def _expected(move: Move, rates: Rates) -> list[float]:
    return [rates.epsilon * sum(_next_q(move)) / 4 + (1 - rates.epsilon) * max(_next_q(move))]


def _expected_with(move: Move, best_chance: float, other_chance: float) -> list[float]:
    best = max(_next_q(move))
    return [best_chance * best + other_chance * (sum(_next_q(move)) - best)]


RULES: dict[str, Rule] = {
    "q": OneStep(ahead=lambda move, _: [max(_next_q(move))]),
    "sarsa": OneStep(ahead=_taken_next),
    "expected_sarsa": OneStep(ahead=_expected),
    "monte_carlo": WholeTrial(),
}

_MISTAKEN_FORMULAS = {
    "swapped α and 1 − α: α weighs the new estimate": Formula(
        "{old} + {rest} × ({reward} + {gamma} × {ahead} − {old})",
        lambda n: n.old + (1 - n.alpha) * (n.reward + n.gamma * n.ahead - n.old),
    ),
    "a missing − Q(s,a): the error is the target less the old value": Formula(
        "{old} + {alpha} × ({reward} + {gamma} × {ahead})", lambda n: n.old + n.alpha * (n.reward + n.gamma * n.ahead)
    ),
    "= in place of +=: add the change to the old value": Formula(
        "{alpha} × ({reward} + {gamma} × {ahead} − {old})", lambda n: n.alpha * (n.reward + n.gamma * n.ahead - n.old)
    ),
    "misplaced brackets: γ multiplies only what lies ahead": Formula(
        "{old} + {alpha} × ({reward} + {gamma} × ({ahead} − {old}))",
        lambda n: n.old + n.alpha * (n.reward + n.gamma * (n.ahead - n.old)),
    ),
    "a discounted reward: γ multiplies only what lies ahead": Formula(
        "{old} + {alpha} × ({gamma} × ({reward} + {ahead}) − {old})",
        lambda n: n.old + n.alpha * (n.gamma * (n.reward + n.ahead) - n.old),
    ),
    "the wrong sign: move towards the target": Formula(
        "{old} − {alpha} × ({reward} + {gamma} × {ahead} − {old})",
        lambda n: n.old - n.alpha * (n.reward + n.gamma * n.ahead - n.old),
    ),
}

_OWN_MISTAKES: dict[str, dict[str, Rule]] = {
    "q": {
        "the wrong state: max Q is over the next state": OneStep(ahead=lambda move, _: [max(move.before[move.state])]),
        "a search for the best that starts from 0: Q may be negative": OneStep(
            ahead=lambda move, _: [max(0, *_next_q(move))]
        ),
        "argmax in place of max: use the value, not its action": OneStep(
            ahead=lambda move, _: [_next_q(move).index(max(_next_q(move)))]
        ),
        "min in place of max: a higher Q is better": OneStep(ahead=lambda move, _: [min(_next_q(move))]),
    },
    "sarsa": {
        "the wrong action: look ahead with next_action, not action": OneStep(
            ahead=lambda move, _: [_next_q(move)[move.action]]
        ),
        "a next action that is not then taken: give learn() a next_action before done, and use that": OneStep(
            ahead=lambda move, _: _next_q(move)
        ),
    },
    "expected_sarsa": {
        "a plain mean: weigh each next action by its chance": OneStep(ahead=lambda move, _: [sum(_next_q(move)) / 4]),
        "chances that do not add up to 1: the best action has 1 − ε + ε/4": OneStep(
            ahead=lambda move, rates: _expected_with(move, 1 - rates.epsilon, rates.epsilon / 4)
        ),
        "ε shared among three actions: exploring may take the best one too": OneStep(
            ahead=lambda move, rates: _expected_with(move, 1 - rates.epsilon, rates.epsilon / 3)
        ),
    },
    "monte_carlo": {
        "every-visit Monte Carlo: learn from a move's first visit only": WholeTrial(visit="every"),
        "last-visit Monte Carlo: going backwards, the first visit is met last": WholeTrial(visit="last"),
    },
}


def mistakes_in(learner: str) -> dict[str, Rule]:
    rule, title = RULES[learner], MAZE_LEARNERS[learner].TITLE
    mistakes = {
        f"another algorithm: this is {MAZE_LEARNERS[name].TITLE}, not {title}": other
        for name, other in RULES.items()
        if name != learner
    }
    mistakes["no discount: multiply what lies ahead by γ"] = replace(rule, fixed={"gamma": 1})
    mistakes["no future: add γ × what lies ahead to the reward"] = replace(rule, fixed={"gamma": 0})
    mistakes["no learning rate: move only α of the way to the target"] = replace(rule, fixed={"alpha": 1})
    if isinstance(rule, OneStep):
        mistakes["ignoring done: nothing lies ahead once a trial has ended"] = replace(rule, heeds_done=False)
        mistakes["a lost last reward: when done, the target is the reward"] = replace(rule, heeds_last_reward=False)
        mistakes |= {name: replace(rule, formula=formula) for name, formula in _MISTAKEN_FORMULAS.items()}
    return mistakes | _OWN_MISTAKES[learner]
