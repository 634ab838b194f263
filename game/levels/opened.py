"""A level as it was opened, and what the user asked for on top of its file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..sim.level import Level, MazeLevel, TaskLevel, WorldLevel
from ..sim.maze.layout import Cell
from ..sim.settings.common import Addition
from ..sim.simulation import Simulation
from .formats.legend import Reading
from .formats.symbol_grid import format_cells

GOALS_LISTED = 4


@dataclass(frozen=True)
class Choices:
    """What the user asked for on top of a level's file, as on the command line. Settings have dotted keys."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    start: Cell | None = None
    goals: Sequence[Cell] = ()
    legend: Mapping[Any, str] = field(default_factory=dict)  # from a grid's symbol, such as "X" or 2, to its role
    learners: Sequence[Addition] = ()  # users' files, whose own settings are then allowed


class UnclearFile(NamedTuple):
    """A maze file with symbols that need a legend."""

    path: Path
    reading: Reading


@dataclass
class Opened:
    """A level, with the details of the file that it came from."""

    level: Level
    path: Path | None = None
    notes: list[str] = field(default_factory=list)  # what was assumed
    toml: str = ""  # the file's text, so that saving can keep its comments
    drawing: list[str] | None = None
    saved_run: Simulation[Any] | None = None
    reading: Reading | None = None  # of a grid of symbols
    unclear_file: UnclearFile | None = None  # the window asks about that as soon as it is open

    @property
    def name(self) -> str:
        if self.path:
            return self.path.stem
        source = self.level.task.source if isinstance(self.level, TaskLevel) else None
        return re.sub(r"[^\w.-]", "-", source.name) if source else self.level.settings.KIND

    @property
    def title(self) -> str:
        return self.level.settings.title or self.name

    @property
    def brief(self) -> str:
        who = {MazeLevel: "A robot with no map learns", TaskLevel: "An agent learns", WorldLevel: "Critters learn in"}
        return self.level.settings.brief or f"{who[type(self.level)]} {self.level.description}."


def describe_ends(level: MazeLevel) -> str:
    """Describe the start and the goals, as in "start at 4,0, goal at 0,4"."""
    goals = level.safe_maze.goal_cells
    listed = format_cells([(row, column) for row, column in goals[:GOALS_LISTED].tolist()])
    if len(goals) > GOALS_LISTED:
        listed += f" and {len(goals) - GOALS_LISTED:,} more"
    ending = "no goal" if not len(goals) else f"goal at {listed}" if len(goals) == 1 else f"goals at {listed}"
    return f"start at {format_cells([level.maze.start])}, {ending}"


def ends_as_json(level: MazeLevel) -> dict[str, Any]:
    return {"start": level.maze.start, "goals": level.safe_maze.goal_cells.tolist()}
