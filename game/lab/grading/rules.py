"""Rules for updating a table, right and wrong, in a form that can be checked against notes and spelled out."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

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
