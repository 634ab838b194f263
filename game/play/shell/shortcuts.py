"""One table drives the keys, the hint bar and the help. Each shows only what the present scene can do."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from ...render.toolkit.actions import Command, Overlay

_CAPS = {"escape": "Esc", "return": "Enter", "page up": "PgUp", "page down": "PgDn", "-": "−"}


class Shortcut(NamedTuple):
    action: Command | Overlay
    keys: tuple[str, ...]  # as pygame names them; the first is the one shown
    help: str
    hint: str = ""  # its label in the hint bar, if it has a place there
    repeats: bool = False  # while its key is held

    @property
    def cap(self) -> str:
        return _CAPS.get(self.keys[0]) or self.keys[0].title()


SECTIONS = {
    "Run": (
        Shortcut(Command.PAUSE, ("space",), "Pause or play", "play/pause"),
        Shortcut(Command.STEP, (".", "[.]"), "Take one step", repeats=True),
        Shortcut(Command.BACK, (",",), "Go back one step", repeats=True),
        Shortcut(Command.SLOWER, ("-", "[-]"), "Slower", repeats=True),
        Shortcut(Command.FASTER, ("+", "=", "[+]"), "Faster", "faster", repeats=True),
        Shortcut(Command.RESET, ("r",), "Start again"),
        Shortcut(Command.NEXT_LEVEL, ("return", "enter"), "The next level", "next level"),
        Shortcut(Command.BRING_BACK, ("z",), "Bring back the last run"),
        Shortcut(Command.JUMP, ("j",), "Jump to the result"),
        Shortcut(Overlay.BRIEF, ("b",), "What this level is about", "brief"),
    ),
    "See": (
        Shortcut(Overlay.VALUES, ("v",), "The learner's values", "values"),
        Shortcut(Overlay.ARROWS, ("a",), "The way it would go", "arrows"),
        Shortcut(Overlay.TRAIL, ("t",), "Where it has just been", "trail"),
        Shortcut(Overlay.GRAPH, ("g",), "Steps or return per trial", "graph"),
        Shortcut(Overlay.TABLE, ("h",), "The hash table", "hash table"),
        Shortcut(Overlay.EQUATION, ("s",), "This step's update", "this step"),
        Shortcut(Overlay.VISITS, ("c",), "Visit counts", "visits"),
        Shortcut(Overlay.ERROR, ("d",), "Error against the exact values", "error"),
        Shortcut(Overlay.STUDY, ("k",), "The k study", "k study"),
        Shortcut(Overlay.NETWORK, ("n",), "A critter's network", "network"),
        Shortcut(Overlay.SENSES, ("s",), "The cells that it feels", "senses"),
        Shortcut(Overlay.GRAPHS, ("g",), "Graphs of the world", "graphs"),
        Shortcut(Overlay.FOLLOW, ("f",), "Follow the critter", "follow"),
        Shortcut(Overlay.DIAGRAM, ("d",), "Network as a diagram", "diagram"),
        Shortcut(Command.PREVIOUS_CRITTER, ("[",), "The previous critter", repeats=True),
        Shortcut(Command.NEXT_CRITTER, ("]",), "The next critter", repeats=True),
        Shortcut(Command.PRINT_WEIGHTS, ("p",), "Print its weights"),
        Shortcut(Overlay.SETTINGS, ("i",), "The sliders"),
    ),
    "Try": (
        Shortcut(Command.EDIT, ("e",), "Edit the level as it runs", "edit"),
        Shortcut(Command.SANDBOX, ("e",), "Open it as a sandbox", "sandbox"),
        Shortcut(Command.UNDO, ("ctrl+z",), "Undo an edit", repeats=True),
        Shortcut(Command.RACE, ("x",), "Race a changed copy", "race"),
        Shortcut(Command.WALK, ("w",), "Walk the level yourself", "walk"),
        Shortcut(Command.NEW_MAZE, ("m",), "Make a new maze"),
        Shortcut(Command.LEVELS, ("l",), "Levels and the campaign"),
        Shortcut(Command.OPEN_FILE, ("o", "ctrl+o"), "Open a file"),
        Shortcut(Command.SAVE, ("ctrl+s",), "Save the run, or your edits"),
        Shortcut(Command.SAVE_AS, ("ctrl+shift+s",), "Save under a name"),
        Shortcut(Command.SCREENSHOT, ("f12",), "Save a screenshot"),
    ),
    "View": (
        Shortcut(Command.ZOOM_IN, ("page up",), "Zoom in, as the wheel does", repeats=True),
        Shortcut(Command.ZOOM_OUT, ("page down",), "Zoom out", repeats=True),
        Shortcut(Command.SHOW_ALL, ("0", "home"), "Show the whole level"),
        Shortcut(Command.LEFT, ("left",), "Move left", repeats=True),
        Shortcut(Command.RIGHT, ("right",), "Move right", repeats=True),
        Shortcut(Command.UP, ("up",), "Move up", repeats=True),
        Shortcut(Command.DOWN, ("down",), "Move down", repeats=True),
        Shortcut(Command.TEXT_SIZE, ("u",), "Larger text, for a projector"),
        Shortcut(Command.FULL_SCREEN, ("f11",), "Fill the screen"),
        Shortcut(Command.CLOSE, ("escape",), "Close the top panel"),
        Shortcut(Command.SWITCH, ("tab",), "Maze or critters", "switch"),
        Shortcut(Command.HELP, ("f1", "?"), "This help", "help"),
    ),
}
SHORTCUTS = [shortcut for section in SECTIONS.values() for shortcut in section]


def shortcut_for(key_names: Sequence[str], possible: Container[Command | Overlay]) -> Shortcut | None:
    """That of the first name that has one."""
    for name in key_names:
        for shortcut in SHORTCUTS:
            if name in shortcut.keys and shortcut.action in possible:
                return shortcut
    return None
