"""The textbook's rules for an `Agent`, and the usual mistakes in each."""

from dataclasses import replace

from ...sim.registry import MAZE_LEARNERS
from .rules import Formula, Move, OneStep, Rates, Rule, WholeTrial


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
