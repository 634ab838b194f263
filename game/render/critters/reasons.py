"""One sentence on why a critter wants to do what it does.

It asks the critter what it would make of each cell being empty, so it is as true of a hidden layer, or of a user's
own code, as of a sum of weights.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...sim.critters.brains import Thought
from ...sim.critters.things import EMPTY, MOVE, REST, THING_NAMES
from .network_parts import best_action, short

Think = Callable[[tuple[int, ...]], Thought]

_DEEDS = ("move", "turn right", "turn sharp right", "turn round", "turn sharp left", "turn left", "rest")
_DOINGS = (
    *("moving", "turning right", "turning sharp right", "turning round"),
    *("turning sharp left", "turning left", "resting"),
)
_PLACES = (
    *("ahead", "to its right", "behind to its right", "behind it", "behind to its left", "to its left"),
    *(f"far off at {hour}:00" for hour in (12, *range(1, 12))),
)
SURE = 0.5  # with a lower chance than this for its best action, it is said to be exploring


class Reason(NamedTuple):
    wish: str  # what it wants to do
    cause: str = ""
    cell: int | None = None  # the one that it speaks of


class _Effect(NamedTuple):
    """What the thing in one cell does to the choice."""

    decides: bool  # without it, another action would be best
    swing: float  # how much it widens the best action's lead over the one that would come closest
    cell: int
    action: int  # whichever of those two it moves more
    q_without: float


def reason_for(think: Think, things: tuple[int, ...], felt: Sequence[int]) -> Reason:
    thought = think(things)
    best = best_action(thought)
    if best is None:
        return Reason(_no_favourite(thought))
    wish, filled = _wish(thought, best), [cell for cell in felt if things[cell] != EMPTY]
    if not filled:
        return Reason(wish, f"It feels only bare ground, where {_DOINGS[best]} has the highest Q.")
    effects = [_effect(thought, best, cell, think((*things[:cell], EMPTY, *things[cell + 1 :]))) for cell in filled]
    telling = [each for each in effects if each.swing > 0 and short(each.q_without) != short(thought.q[each.action])]
    if not telling:
        if best_action(think((EMPTY,) * len(things))) == best:
            return Reason(wish, "It would want that with nothing around it, too.")
        return Reason(wish, "No one thing that it feels decides that.")

    _, _, cell, action, q_without = max(telling)
    place = "there" if cell == best and MOVE < best < REST else _PLACES[cell]
    change = "lifts that Q" if action == best else f"lowers the Q of {_DOINGS[action]}"
    numbers = f"from {short(q_without)} to {short(thought.q[action])}"
    return Reason(wish, f"The {THING_NAMES[things[cell]]} {place} {change} {numbers}.", cell)


def _effect(thought: Thought, best: int, cell: int, without: Thought) -> _Effect:
    rival = max((u for u in range(len(thought.q)) if u != best), key=lambda u: without.q[u])
    lift, drop = thought.q[best] - without.q[best], without.q[rival] - thought.q[rival]
    action = best if lift >= drop else rival
    return _Effect(bool(without.q[rival] >= without.q[best]), lift + drop, cell, action, without.q[action])


def _wish(thought: Thought, best: int) -> str:
    chances = thought.chances
    if not chances.any():
        return f"It rates {_DOINGS[best]} highest."
    if np.ptp(chances) == 0:
        return f"It picks at random, but rates {_DOINGS[best]} highest."
    if chances[best] < SURE:
        return f"It leans to {_DOINGS[best]}."
    return f"It wants to {_DEEDS[best]}."


def _no_favourite(thought: Thought) -> str:
    tied = np.flatnonzero(thought.q == thought.q.max()).tolist()
    if len(tied) == len(thought.q):
        return "Every Q is the same, so it picks at random." if thought.chances.any() else "Every Q is the same."
    which = " and ".join(_DOINGS[u] for u in tied) if len(tied) == 2 else f"{len(tied)} actions"
    return f"It has no favourite: {which} share the highest Q."
