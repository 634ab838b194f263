"""What the network views show of one critter, and the words for each part of it."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...sim.critters.brains import NONE, Brains, Thought
from ...sim.critters.hexes import CELL_NAMES, touched_cells
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, EMPTY, MOVE, REST, TEXTURE_OF, THING_NAMES, texture_names
from ...sim.engine.state import Array, Role
from ...sim.learner import Equation
from ...sim.learners.linear import Linear
from ..toolkit import theme
from ..toolkit.widgets import figure, signed

# ("unit", layer, number) or ("weight", layer, from, to). The inputs are layer 0.
Part = tuple[Any, ...]
Imagine = Callable[[int, int], object]  # asks what the critter would do if one of its felt cells had this texture


def best_action(thought: Thought) -> int | None:
    """The one with the highest Q, unless several share it."""
    best = np.flatnonzero(thought.q == thought.q.max())
    return int(best[0]) if len(best) == 1 else None


def short(value: float) -> str:
    """A weight or a Q, in at most five characters."""
    for size, letter in ((1, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")):
        for decimals in (2, 1, 0):
            if len(text := figure(value / size, decimals) + letter) <= 5:
                return text
    return signed(f"{value:.0e}".replace("+", ""))


def percent(chance: float) -> str:
    return f"{chance:.0%}"


class Network(NamedTuple):
    layers: list[Any]  # as Brains.layers gives them
    thought: Thought
    felt: tuple[int, ...]  # the number of the cell behind each of `thought.x`
    textures: int

    @property
    def inputs(self) -> int:
        return len(self.felt) * self.textures

    @property
    def lit(self) -> Any:
        """The inputs that are 1."""
        return np.arange(len(self.felt)) * self.textures + self.thought.x

    @property
    def best(self) -> int | None:
        return best_action(self.thought)

    @property
    def is_sum(self) -> bool:
        """Whether Q is the sum of the lit rows. With a hidden layer it is not, and a user's own learner may differ."""
        return len(self.layers) == 1 and np.allclose(self.layers[0][self.lit].sum(axis=0), self.thought.q)

    @property
    def activities(self) -> list[Any]:
        inputs = np.zeros(self.inputs)
        inputs[self.lit] = 1
        return [layer for layer in (inputs, self.thought.hidden, self.thought.q) if layer is not None]

    def largest(self, layer: int) -> float:
        """The weight that gets the strongest colour."""
        return max(float(abs(self.layers[layer]).max()), 0.5)

    def shades(self, weights: Any, layer: int) -> Any:
        """Orange for positive and blue for negative. The root lets small weights show."""
        share = weights / self.largest(layer)
        return theme.shades(0.5 + np.sign(share) * abs(share) ** 0.6 / 2, theme.WEIGHT_RAMP)

    def name(self, layer: int, unit: int) -> str:
        units = self.activities
        if layer == len(units) - 1:
            return ACTION_NAMES[unit]
        if unit == len(units[layer]):
            return "bias"
        if layer:
            return f"hidden {unit}"
        cell, texture = divmod(unit, self.textures)
        return f"{CELL_NAMES[self.felt[cell]]}: {texture_names(self.textures)[texture]}"

    def describe(self, part: Part) -> str:
        """A part's live value, or nothing if this network has no such part."""
        kind, layer, unit, *target = part
        if kind == "weight":
            if layer >= len(self.layers) or np.any(np.array([unit, *target]) >= self.layers[layer].shape):
                return ""
            weight = figure(self.layers[layer][unit, target[0]], 4)
            return f"weight from {self.name(layer, unit)} to {self.name(layer + 1, target[0])} = {weight}"
        units = self.activities
        if layer >= len(units) or unit >= len(units[layer]):
            return ""
        if layer == len(units) - 1:
            chance = f", chance {self.thought.chances[unit]:.2%}" if self.thought.chances.any() else ""
            return f"Q({ACTION_NAMES[unit]}) = {figure(units[layer][unit], 4)}{chance}"
        if layer == 0:
            return f"input {self.name(layer, unit)} = {figure(units[layer][unit], 0)}"
        return f"{self.name(layer, unit)} = {figure(units[layer][unit], 4)}"

    def as_text(self) -> str:
        """Every weight, as tables."""
        lines = []
        for layer, weights in enumerate(self.layers):
            lines.append(" " * 26 + "".join(f"{self.name(layer + 1, to):>11}" for to in range(weights.shape[1])))
            for unit, row in enumerate(weights.tolist()):
                lines.append(f"{self.name(layer, unit):<26}" + "".join(f" {weight:10.5f}" for weight in row))
        return "\n".join(lines)


RING_ONE, ALL_CELLS = 6, len(CELL_NAMES)


@dataclass(frozen=True)
class Focus:
    """Which critter is open, and how it is being looked at."""

    animal: int
    imagined: tuple[int, ...] | None = None  # what the player has put in place of `things_around`
    pinned: Part | None = None
    unfolded: int = 0  # the input cell whose every row shows, where there is no room for them all


class Update(NamedTuple):
    """What a critter learns from its last action."""

    action: int
    inputs: Array  # those that were lit when it acted
    equations: list[Equation]
    is_coming: bool  # it is made in the next step. Otherwise it was made in the last
    follows_replays: bool = False  # which come first, and shift its numbers a little


def things_around(run: WorldRun, animal: int) -> tuple[int, ...]:
    """What is in each cell of both rings. Of the dead, only what they last felt is known."""
    body, grid = run.world.bodies[animal], run.world.grid
    if body.alive:
        cells = touched_cells(int(body.row), int(body.column), int(body.heading), ALL_CELLS, grid.shape)
        return tuple(int(grid[cell]) for cell in cells)
    _, brains, critter = run.locate(animal)
    last = dict(zip(run.level.settings.felt, brains.last_x[critter].tolist(), strict=True))
    return tuple(last.get(cell, EMPTY) for cell in range(ALL_CELLS))


def think(run: WorldRun, animal: int, things: tuple[int, ...]) -> Thought:
    """What the animal would make of these surroundings. The run is not disturbed."""
    _, brains, critter = run.locate(animal)
    x = [TEXTURE_OF[brains.textures][things[cell]] for cell in run.level.settings.felt]
    return brains.what_if(critter, np.array(x, np.uint8))


def things_shown(run: WorldRun, focus: Focus) -> tuple[int, ...]:
    return focus.imagined or things_around(run, focus.animal)


def network_of(run: WorldRun, focus: Focus) -> Network:
    _, brains, critter = run.locate(focus.animal)
    thought = think(run, focus.animal, things_shown(run, focus))
    return Network(brains.layers(critter), thought, run.level.settings.felt, brains.textures)


def update_of(run: WorldRun, animal: int, thought: Thought) -> Update | None:
    """The update that follows from `thought`, worked out on a copy. Of any other kind of learner, its last one."""
    _, brains, critter = run.locate(animal)
    body, last_x, last_u = run.world.bodies[animal], brains.last_x[critter], int(brains.last_u[critter])
    first_inputs = np.arange(len(last_x)) * brains.textures
    if not isinstance(brains, Linear):
        learned_u, equations = int(brains.notes[critter].learned_u), brains.equations(critter)
        if learned_u == NONE or not equations:
            return None
        return Update(learned_u, first_inputs + brains.learned_x[critter], equations, is_coming=False)
    if last_u == NONE or not body.alive:
        return None
    twin = deepcopy(brains.replace(**_rows_of(brains, critter)))
    twin.learn(0, last_x, last_u, body.reward, thought.q.max())
    return Update(last_u, first_inputs + last_x, twin.equations(0), True, getattr(brains, "replays", 0) > 0)


def _rows_of(brains: Brains, critter: int) -> dict[str, Array]:
    fields = {name: getattr(brains, name) for name, role in brains.ROLES.items() if role != Role.SCRATCH}
    return {name: field[critter : critter + 1] for name, field in fields.items() if isinstance(field, np.ndarray)}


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
