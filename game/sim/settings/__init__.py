"""The settings of a level. Those that only one learner reads are declared in that learner's file."""

from .common import Settings
from .maze import CellKind, Change, MazeSettings
from .task import TaskSettings
from .world import Colour, Fertile, Group, LifeSettings, Predators, WorldSettings

__all__ = [
    "CellKind", "Change", "Colour", "Fertile", "Group", "LifeSettings", "MazeSettings", "Predators", "Settings",
    "TaskSettings", "WorldSettings",
]  # fmt: skip
