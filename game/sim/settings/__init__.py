"""The settings of a level. Those that only one learner reads are declared in that learner's file."""

from game.sim.settings.common import Settings
from game.sim.settings.maze import CellKind, Change, MazeSettings
from game.sim.settings.world import Colour, Fertile, Group, Predators, WorldSettings

__all__ = [
    "CellKind", "Change", "Colour", "Fertile", "Group", "MazeSettings", "Predators", "Settings", "WorldSettings",
]  # fmt: skip
