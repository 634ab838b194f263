"""A level as it was opened, and what the user asked for on top of its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..sim.level import Level, MazeLevel
from ..sim.maze.layout import Cell
from ..sim.simulation import Simulation


@dataclass(frozen=True)
class Choices:
    """From the command line, say. Settings have dotted keys."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    start: Cell | None = None
    goals: Sequence[Cell] = ()
    legend: Mapping[Any, str] = field(default_factory=dict)  # from a grid's symbol, such as "X" or 2, to its role


@dataclass
class Opened:
    level: Level
    path: Path | None = None
    notes: list[str] = field(default_factory=list)  # what was assumed
    toml: str = ""  # the file's text, so that saving can keep its comments
    drawing: list[str] | None = None
    saved_run: Simulation[Any] | None = None

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "maze"

    @property
    def title(self) -> str:
        return self.level.settings.title or self.name

    @property
    def brief(self) -> str:
        rows, columns = self.level.shape
        who = "A robot with no map learns a maze" if isinstance(self.level, MazeLevel) else "Critters learn in a world"
        return self.level.settings.brief or f"{who} of {rows} × {columns} cells."
