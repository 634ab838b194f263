"""What the network views show of one critter, and the words for each part of it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...sim.critters.brains import Thought
from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.things import ACTION_NAMES, texture_names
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
