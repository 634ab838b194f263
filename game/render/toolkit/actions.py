"""What a click or a key can ask of the game. Drawing attaches an action to a place, and `App.perform` does it.

Each command and overlay is declared once, with its keys. The keyboard, the hint bar and the help all read that.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple, ParamSpec, Self

P = ParamSpec("P")
SECTIONS = RUN, SEE, TRY, VIEW = "Run", "See", "Try", "View"  # the columns of the help
_CAPS = {"escape": "Esc", "return": "Enter", "page up": "PgUp", "page down": "PgDn", "-": "−"}


class Shortcut(NamedTuple):
    section: str
    keys: tuple[str, ...]  # as pygame names them; the first is the one shown
    help: str
    hint: str = ""  # its label in the hint bar, if it has a place there
    repeats: bool = False  # while its key is held

    @property
    def cap(self) -> str:
        return _CAPS.get(self.keys[0]) or self.keys[0].title()


class Command(Enum):
    """A request that any part of the screen can make, without knowing which object carries it out."""

    PAUSE = Shortcut(RUN, ("space",), "Pause or play", "play/pause")
    STEP = Shortcut(RUN, (".", "[.]"), "Take one step", repeats=True)
    BACK = Shortcut(RUN, (",",), "Go back one step", repeats=True)
    SLOWER = Shortcut(RUN, ("-", "[-]"), "Slower", repeats=True)
    FASTER = Shortcut(RUN, ("+", "=", "[+]"), "Faster", "faster", repeats=True)
    RESET = Shortcut(RUN, ("r",), "Start again")
    CONFIRM = Shortcut(RUN, ("return", "enter"), "Press the highlighted button")
    BRING_BACK = Shortcut(RUN, ("z",), "Bring back the last run")
    JUMP = Shortcut(RUN, ("j",), "Jump to the result")
    MUTE = Shortcut(RUN, ("q",), "Sound on or off")
    PREVIOUS_CRITTER = Shortcut(SEE, ("[",), "The previous critter", repeats=True)
    NEXT_CRITTER = Shortcut(SEE, ("]",), "The next critter", repeats=True)
    PRINT_WEIGHTS = Shortcut(SEE, ("p",), "Print its weights")
    EDIT = Shortcut(TRY, ("e",), "Edit the level as it runs", "edit")
    SANDBOX = Shortcut(TRY, ("e",), "Open it as a sandbox", "sandbox")
    UNDO = Shortcut(TRY, ("ctrl+z",), "Undo an edit", repeats=True)
    RACE = Shortcut(TRY, ("x",), "Race a changed copy", "race")
    WALK = Shortcut(TRY, ("w",), "Walk the level yourself", "walk")
    NEW_MAZE = Shortcut(TRY, ("m",), "Make a new maze")
    LEVELS = Shortcut(TRY, ("l",), "Levels and the campaign")
    OPEN_FILE = Shortcut(TRY, ("o", "ctrl+o"), "Open a file")
    SAVE = Shortcut(TRY, ("ctrl+s",), "Save the run, or your edits")
    SAVE_AS = Shortcut(TRY, ("ctrl+shift+s",), "Save under a name")
    SCREENSHOT = Shortcut(TRY, ("f12",), "Save a screenshot")
    NEXT_CONTROL = Shortcut(TRY, ("f6",), "Choose a control (Tab in a level)")
    RAISE_WEIGHT = Shortcut(TRY, ("w",), "Raise the wire's weight", repeats=True)
    LOWER_WEIGHT = Shortcut(TRY, ("x",), "Lower the wire's weight", repeats=True)
    ZOOM_IN = Shortcut(VIEW, ("page up",), "Zoom in, as the wheel does", repeats=True)
    ZOOM_OUT = Shortcut(VIEW, ("page down",), "Zoom out", repeats=True)
    SHOW_ALL = Shortcut(VIEW, ("0", "home"), "Show the whole level")
    LEFT = Shortcut(VIEW, ("left",), "Move left", repeats=True)
    RIGHT = Shortcut(VIEW, ("right",), "Move right", repeats=True)
    UP = Shortcut(VIEW, ("up",), "Move up", repeats=True)
    DOWN = Shortcut(VIEW, ("down",), "Move down", repeats=True)
    TEXT_SIZE = Shortcut(VIEW, ("u",), "Larger text, for a projector")
    FULL_SCREEN = Shortcut(VIEW, ("f11",), "Fill the screen")
    CLOSE = Shortcut(VIEW, ("escape",), "Close the top panel")
    SWITCH = Shortcut(VIEW, ("tab",), "Maze or critters", "switch")
    HELP = Shortcut(VIEW, ("f1", "?"), "This help", "help")

    @property
    def shortcut(self) -> Shortcut:
        return self.value


@dataclass(frozen=True, eq=False)
class Overlay(str):
    """Something that a key shows or hides. As an action, it toggles. As a string, it is its name for --overlays."""

    name: str
    key: str
    help: str
    hint: str = ""  # its label in the hint bar, if it has a place there
    applies: Callable[[Any], bool] = lambda run: True
    in_campaign: bool = False  # whether scored levels offer it too
    draw: Callable[..., object] | None = None  # draw(pen, view, run) paints it on the board
    shade: Callable[..., Any] | None = None  # shade(run, window, rivals) gives the colours of a maze's floor
    section: str = SEE

    def __new__(cls, name: str, *_fields: Any, **_named_fields: Any) -> Self:
        return super().__new__(cls, name)

    @property
    def shortcut(self) -> Shortcut:
        return Shortcut(self.section, (self.key,), self.help, self.hint)


# Every kind of level has these two. Each kind declares its own beside its drawing code.
BRIEF = Overlay("brief", "b", "What this level is about", "brief", section=RUN)
SETTINGS = Overlay("settings", "i", "The sliders")
NUMBERS = Overlay("numbers", "n", "Numbers, equations and graphs")  # in a scored level


class Call:
    """A function and its arguments, which mypy checks. Equal calls compare equal, so their panel is not redrawn."""

    def __init__(self, function: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        self.run: Callable[[], object] = partial(function, *args, **kwargs)
        self._parts: object = function, args, kwargs

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self._parts == other._parts


class DropTarget(Call):
    """A call that is made by a click, and also by a drag that ends on its place."""


class Slide(NamedTuple):
    """A slider's rail. `move` gets the mouse's place along it, from 0 to 1, and whether the button was released."""

    name: str
    move: Callable[[float, bool], object]
    share: float = 0  # where the knob is, and how far an arrow key moves it. Drawing the rail fills these in
    step: float = 0


class OnBoard(NamedTuple):
    """The area of a board, which can be clicked, dragged and zoomed. A race has two sides."""

    side: int


class NoAction(Enum):
    TIP = auto()  # a place that has only a tip
    COVER = auto()  # a card that hides what is under it from the mouse


KeyAction = Command | Overlay
Action = KeyAction | Call | Slide | OnBoard | NoAction
Commands = dict[KeyAction, Callable[[], object]]


def in_help_order(actions: Iterable[KeyAction]) -> list[KeyAction]:
    """Sort actions by section. In each, a level's own overlays come first, and the two common ones last."""
    ranks = {action: rank for rank, action in enumerate([*Command, BRIEF, SETTINGS], 1)}
    return sorted(actions, key=lambda action: (SECTIONS.index(action.shortcut.section), ranks.get(action, 0)))


def action_for(key_names: Iterable[str], possible: Commands) -> KeyAction | None:
    """Find the action of a key press, which may have several names. The first name that has an action wins."""
    return next((action for name in key_names for action in possible if name in action.shortcut.keys), None)
