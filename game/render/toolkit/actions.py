"""What a click or a key can ask of the game. Drawing attaches an action to a place, and `App.perform` does it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import partial
from typing import ParamSpec

P = ParamSpec("P")


class Command(Enum):
    """Something that any part of the screen may ask for, without knowing who does it."""

    PAUSE = auto()
    STEP = auto()
    BACK = auto()
    SLOWER = auto()
    FASTER = auto()
    RESET = auto()
    BRING_BACK = auto()
    JUMP = auto()
    PREVIOUS_CRITTER = auto()
    NEXT_CRITTER = auto()
    PRINT_WEIGHTS = auto()
    EDIT = auto()
    UNDO = auto()
    RACE = auto()
    WALK = auto()
    NEW_MAZE = auto()
    LEVELS = auto()
    NEXT_LEVEL = auto()
    SANDBOX = auto()
    OPEN_FILE = auto()
    SAVE = auto()
    SAVE_AS = auto()
    SCREENSHOT = auto()
    ZOOM_IN = auto()
    ZOOM_OUT = auto()
    SHOW_ALL = auto()
    LEFT = auto()
    RIGHT = auto()
    UP = auto()
    DOWN = auto()
    TEXT_SIZE = auto()
    FULL_SCREEN = auto()
    CLOSE = auto()
    SWITCH = auto()
    HELP = auto()


class Overlay(StrEnum):
    """Something that can be shown or hidden; as an action, it toggles. The values are the names for --overlays."""

    BRIEF = auto()
    SETTINGS = auto()
    VALUES = auto()
    ARROWS = auto()
    TRAIL = auto()
    GRAPH = auto()
    TABLE = auto()
    EQUATION = auto()
    VISITS = auto()
    ERROR = auto()
    STUDY = auto()
    NETWORK = auto()
    SENSES = auto()
    GRAPHS = auto()
    FOLLOW = auto()
    DIAGRAM = auto()


class Call:
    """A function and its arguments, which mypy checks. Equal calls compare equal, so their panel is not redrawn."""

    def __init__(self, function: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        self.run: Callable[[], object] = partial(function, *args, **kwargs)
        self._parts: object = function, args, kwargs

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self._parts == other._parts


@dataclass(frozen=True)
class Slide:
    """A slider's rail. `move` is told how far along the mouse is, from 0 to 1, and whether it has been let go."""

    name: str
    move: Callable[[float, bool], object]


@dataclass(frozen=True)
class Board:
    """A maze or a world, which can be clicked, dragged and zoomed. A race has two."""

    side: int


class NoAction(Enum):
    TIP = auto()  # a place that has only a tip
    COVER = auto()  # a card that hides what is under it from the mouse


Action = Command | Overlay | Call | Slide | Board | NoAction
Commands = dict[Command, Callable[[], object]]
