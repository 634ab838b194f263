"""Works out what a critter's card shows: its surroundings, its network's answer, its next update, and why it acts.

All of it comes from the same moment between two steps, so the tabs agree with each other and with the board.
"""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...sim.critters.brains import NONE, ForwardPass
from ...sim.critters.hexes import CELL_NAMES, touched_cells
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, EMPTY, MOVE, REST, TEXTURE_OF, THING_NAMES, texture_names
from ...sim.engine.state import Array, Role
from ...sim.learner import Equation
from ...sim.learners.linear import Linear
from ...sim.learners.table import Table
from ..toolkit import theme
from ..toolkit.widgets import figure, signed

# ("unit", layer, number) or ("weight", layer, from, to). The inputs are layer 0.
Part = tuple[Any, ...]
RING_ONE, ALL_CELLS = 6, len(CELL_NAMES)


def best_action(forward: ForwardPass) -> int | None:
    """Return the action with the highest Q, or None if several share it."""
    best = np.flatnonzero(forward.q == forward.q.max())
    return int(best[0]) if len(best) == 1 else None


def short(value: float) -> str:
    """Format a weight or a Q in at most five characters."""
    for size, letter in ((1, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")):
        for decimals in (2, 1, 0):
            if len(text := figure(value / size, decimals) + letter) <= 5:
                return text
    return signed(f"{value:.0e}".replace("+", ""))


class Network(NamedTuple):
    """Holds one critter's weights, and what they give for one input."""

    layers: list[Any]  # as Brains.layers gives them
    forward: ForwardPass
    felt: tuple[int, ...]  # the number of the cell behind each of `thought.x`
    textures: int

    @property
    def inputs(self) -> int:
        return len(self.felt) * self.textures

    @property
    def lit(self) -> Any:
        """The indices of the inputs that are 1."""
        return np.arange(len(self.felt)) * self.textures + self.forward.x

    @property
    def best(self) -> int | None:
        return best_action(self.forward)

    @property
    def is_sum(self) -> bool:
        """Whether Q is the sum of the lit rows. With a hidden layer it is not, and a user's own learner may differ."""
        return len(self.layers) == 1 and np.allclose(self.layers[0][self.lit].sum(axis=0), self.forward.q)

    @property
    def activities(self) -> list[Any]:
        inputs = np.eye(self.textures)[self.forward.x].ravel()  # one-hot
        return [layer for layer in (inputs, self.forward.hidden, self.forward.q) if layer is not None]

    def largest(self, layer: int) -> float:
        """Return the size of weight that gets the strongest colour."""
        return max(float(abs(self.layers[layer]).max()), 0.5)

    def shades(self, weights: Any, layer: int) -> Any:
        """Colour positive weights orange and negative ones blue. The power of 0.6 lets small weights show."""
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
        """Return a sentence with a part's present value, or "" if this network has no such part."""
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
            chance = f", chance {self.forward.chances[unit]:.2%}" if self.forward.chances.any() else ""
            return f"Q({ACTION_NAMES[unit]}) = {figure(units[layer][unit], 4)}{chance}"
        name, activity = self.name(layer, unit), units[layer][unit]
        return f"{name} = {figure(activity, 4)}" if layer else f"input {name} = {activity:.0f}"

    def as_text(self) -> str:
        """Format every weight, as a table for each layer."""
        lines = []
        for layer, weights in enumerate(self.layers):
            lines.append(" " * 26 + "".join(f"{self.name(layer + 1, to):>11}" for to in range(weights.shape[1])))
            for unit, row in enumerate(weights.tolist()):
                lines.append(f"{self.name(layer, unit):<26}" + "".join(f" {weight:10.5f}" for weight in row))
        return "\n".join(lines)


@dataclass
class Focus:
    """Says which critter's card is open, and how the player is viewing it."""

    animal: int
    layer: int = 0  # the one to show, where there is room for only one
    unfolded: int = 0  # the input cell whose every row shows, where there is no room for them all
    pinned: Part | None = None
    imagined: tuple[int, ...] | None = None  # what the player has put in place of the things around it
    selected: int | None = None  # a texture, to imagine in the cells that are clicked

    def show_layer(self, layer: int) -> None:
        self.layer = layer

    def pin(self, part: Part) -> None:
        self.pinned = None if part == self.pinned else part

    def select(self, texture: int) -> None:
        self.selected = None if texture == self.selected else texture

    def stop_imagining(self) -> None:
        self.imagined = self.selected = None


class Update(NamedTuple):
    """Describes the update that a critter makes from its last action."""

    action: int
    inputs: Array  # those that were lit when it acted
    equations: list[Equation]
    is_coming: bool  # it is made in the next step. Otherwise it was made in the last
    follows_replays: bool = False  # which come first, and shift its numbers a little


def things_shown(run: WorldRun, focus: Focus) -> tuple[int, ...]:
    """Return the thing in each cell of both rings: as imagined, as it is, or as a dead critter last felt it."""
    if focus.imagined:
        return focus.imagined
    body, grid = run.world.bodies[focus.animal], run.world.grid
    if body.alive:
        cells = touched_cells(int(body.row), int(body.column), int(body.heading), ALL_CELLS, grid.shape)
        return tuple(int(grid[cell]) for cell in cells)
    _, brains, critter = run.locate(focus.animal)
    last = dict(zip(run.level.settings.felt, brains.last_x[critter].tolist(), strict=True))
    return tuple(last.get(cell, EMPTY) for cell in range(ALL_CELLS))


def think(run: WorldRun, animal: int, things: tuple[int, ...]) -> ForwardPass:
    """Evaluate the critter's network on these surroundings, without changing the run."""
    _, brains, critter = run.locate(animal)
    x = [TEXTURE_OF[brains.textures][things[cell]] for cell in run.level.settings.felt]
    return brains.forward_pass(critter, np.array(x, np.uint8))


def network_of(run: WorldRun, focus: Focus) -> Network:
    _, brains, critter = run.locate(focus.animal)
    forward = think(run, focus.animal, things_shown(run, focus))
    return Network(
        brains.layers(critter) if brains.HAS_NETWORK else [], forward, run.level.settings.felt, brains.textures
    )


def update_of(run: WorldRun, animal: int, forward: ForwardPass) -> Update | None:
    """Work out a linear learner's next update, on a copy. For any other learner, return its last update."""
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
    fields = {name: getattr(brains, name) for name, role in brains.ROLES.items() if role != Role.SCRATCH}
    rows = {name: field[critter : critter + 1] for name, field in fields.items() if isinstance(field, np.ndarray)}
    twin = deepcopy(brains.replace(**rows))
    twin.learn(0, last_x, last_u, body.reward, forward.q.max())
    return Update(last_u, first_inputs + last_x, twin.equations(0), True, getattr(brains, "replays", 0) > 0)


_VERBS = ("move", "turn right", "turn sharp right", "turn round", "turn sharp left", "turn left", "rest")
_GERUNDS = ("moving", *(verb.replace("turn", "turning") for verb in _VERBS[1:-1]), "resting")
_PLACES = (
    *("ahead", "to its right", "behind to its right", "behind it", "behind to its left", "to its left"),
    *(f"far off at {hour}:00" for hour in (12, *range(1, 12))),
)
SURE = 0.5  # with a lower chance than this for its best action, it is said to be exploring


class Reason(NamedTuple):
    choice: str  # what it wants to do
    cause: str = ""
    cell: int | None = None  # the one that it speaks of


def reason_for(run: WorldRun, focus: Focus, forward: ForwardPass) -> Reason:
    """Explain in two sentences what a critter wants to do, and why.

    It asks the network what it would give if each cell were empty. So the answer is as true of a hidden layer, or of
    a user's own code, as of a sum of weights.
    """
    things, (_, brains, critter) = things_shown(run, focus), run.locate(focus.animal)
    if not (run.world.bodies[focus.animal].alive or focus.imagined):
        return Reason("It has died.", "This is the last that it felt, and what it had learned by then.")
    if not brains.network() and forward.chances.any():
        return Reason("It picks at random.", "It has no network, so what it feels makes no difference.")
    if isinstance(brains, Table) and not brains.has_felt(critter, forward.x):
        return Reason("It picks at random.", describe_lookup(brains, critter, forward.x))
    if (best := best_action(forward)) is None:
        return Reason(_describe_tie(forward))
    choice = _describe_choice(forward, best)
    if not (filled := [cell for cell in run.level.settings.felt if things[cell] != EMPTY]):
        return Reason(choice, f"It feels only bare ground, where {_GERUNDS[best]} has the highest Q.")

    effects = []
    for cell in filled:
        q, without = forward.q, think(run, focus.animal, (*things[:cell], EMPTY, *things[cell + 1 :])).q
        rival = max((action for action in range(len(q)) if action != best), key=without.__getitem__)
        lift, drop = q[best] - without[best], without[rival] - q[rival]
        action = best if lift >= drop else rival
        if lift + drop > 0 and short(without[action]) != short(q[action]):
            # A cell that decides the choice ranks first, and then one that widens the best action's lead most.
            effects.append((without[rival] >= without[best], lift + drop, cell, action, without[action]))
    if not effects:
        if best_action(think(run, focus.animal, (EMPTY,) * len(things))) == best:
            return Reason(choice, "It would want that with nothing around it, too.")
        return Reason(choice, "No one thing that it feels decides that.")

    _, _, cell, action, q_without = max(effects)
    place = "there" if cell == best and MOVE < best < REST else _PLACES[cell]
    change = "lifts that Q" if action == best else f"lowers the Q of {_GERUNDS[action]}"
    numbers = f"from {short(q_without)} to {short(forward.q[action])}"
    return Reason(choice, f"The {THING_NAMES[things[cell]]} {place} {change} {numbers}.", cell)


def _describe_choice(forward: ForwardPass, best: int) -> str:
    chances = forward.chances
    if not chances.any():
        return f"It rates {_GERUNDS[best]} highest."
    if np.ptp(chances) == 0:
        return f"It picks at random, but rates {_GERUNDS[best]} highest."
    if chances[best] < SURE:
        return f"It leans to {_GERUNDS[best]}."
    return f"It wants to {_VERBS[best]}."


def _describe_tie(forward: ForwardPass) -> str:
    tied = np.flatnonzero(forward.q == forward.q.max()).tolist()
    if len(tied) == len(forward.q):
        return "Every Q is the same, so it picks at random." if forward.chances.any() else "Every Q is the same."
    which = " and ".join(_GERUNDS[u] for u in tied) if len(tied) == 2 else f"{len(tied)} actions"
    return f"It has no favourite: {which} share the highest Q."


def describe_lookup(brains: Table, critter: int, x: Array) -> str:
    """Say whether a table has an entry for the sensation `x`. An entry is made one step after it was first felt."""
    if brains.has_felt(critter, x):
        return "It has felt exactly this before, so it looks up what it learned."
    was_just_felt = brains.last_u[critter] != NONE and np.array_equal(x, brains.last_x[critter])
    if was_just_felt or brains.entries[critter, 0] == brains.table_size:
        return "Its table has no entry for this, so all actions look alike."
    return "It has never felt this before, so all actions look alike."
