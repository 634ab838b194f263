"""One table of commands drives the keys, the hint bar and the help. Each runs the method `on_<name>`."""

from typing import NamedTuple

MAZE, WORLD, WALK = "maze", "world", "walk"
LEARNING = (MAZE, WORLD)
ANYWHERE = (MAZE, WORLD, WALK)


class Command(NamedTuple):
    name: str
    keys: tuple[str, ...]  # as pygame names them; the first is the one shown
    help: str
    where: tuple[str, ...] = LEARNING
    hint: str = ""  # its label in the hint bar, if it has a place there
    is_overlay: bool = False
    repeats: bool = False  # while its key is held

    @property
    def cap(self) -> str:
        return _CAPS.get(self.keys[0]) or self.keys[0].title()


_CAPS = {"escape": "Esc", "page up": "PgUp", "page down": "PgDn", "-": "−"}


def _overlay(name: str, key: str, help: str, where: tuple[str, ...], hint: str | None = None) -> Command:
    return Command(name, (key,), help, where, name if hint is None else hint, is_overlay=True)


SECTIONS = {
    "Run": (
        Command("pause", ("space",), "Pause or play", hint="pause"),
        Command("step", (".", "[.]"), "Take one step", repeats=True),
        Command("back", (",",), "Go back one step", repeats=True),
        Command("slower", ("-", "[-]"), "Slower", repeats=True),
        Command("faster", ("+", "=", "[+]"), "Faster", hint="faster", repeats=True),
        Command("reset", ("r",), "Start again", ANYWHERE),
        Command("bring_back", ("z",), "Bring back the last run", ANYWHERE),
        Command("jump", ("j",), "Jump to the result"),
        _overlay("brief", "b", "The brief and the goal", LEARNING, ""),
    ),
    "See": (
        _overlay("values", "v", "Predicted steps to the goal", (MAZE,)),
        _overlay("arrows", "a", "The way it would go", (MAZE,)),
        _overlay("trail", "t", "Where it has just been", (MAZE,)),
        _overlay("graph", "g", "Steps per trial", (MAZE,)),
        _overlay("table", "h", "The hash table", (MAZE,), "hash table"),
        _overlay("equation", "s", "This step's update", (MAZE,), "this step"),
        _overlay("visits", "c", "Visit counts", (MAZE,)),
        _overlay("error", "d", "Error against true distance", (MAZE,)),
        _overlay("study", "k", "The k study", (MAZE,), "k study"),
        _overlay("network", "n", "A critter's network", (WORLD,)),
        _overlay("senses", "s", "The cells that it feels", (WORLD,)),
        _overlay("graphs", "g", "Graphs of the world", (WORLD,)),
        _overlay("follow", "f", "Follow the critter", (WORLD,)),
        _overlay("diagram", "d", "Network as a diagram", (WORLD,)),
        Command("previous", ("[",), "The previous critter", (WORLD,), repeats=True),
        Command("next", ("]",), "The next critter", (WORLD,), repeats=True),
        Command("print", ("p",), "Print its weights", (WORLD,)),
        _overlay("settings", "i", "The sliders", LEARNING, ""),
    ),
    "Try": (
        Command("edit", ("e",), "Edit the level as it runs", hint="edit"),
        Command("undo", ("ctrl+z",), "Undo an edit", repeats=True),
        Command("race", ("x",), "Race a changed copy", hint="race"),
        Command("walk", ("w",), "Walk the maze yourself", (MAZE, WALK), "walk"),
        Command("generate", ("m",), "Make a new maze", ANYWHERE),
        Command("levels", ("l",), "Levels and the campaign", ANYWHERE),
        Command("browse", ("o", "ctrl+o"), "Open a file", ANYWHERE),
        Command("save", ("ctrl+s",), "Save the run, or your edits"),
        Command("screenshot", ("f12",), "Save a screenshot", ANYWHERE),
    ),
    "View": (
        Command("zoom_in", ("page up",), "Zoom in, as the wheel does", ANYWHERE, repeats=True),
        Command("zoom_out", ("page down",), "Zoom out", ANYWHERE, repeats=True),
        Command("fit", ("0", "home"), "Show the whole level", ANYWHERE),
        *(Command(way, (way,), f"Move {way}", ANYWHERE, repeats=True) for way in ("left", "right", "up", "down")),
        Command("text_size", ("u",), "Larger text, for a projector", ANYWHERE),
        Command("full_screen", ("f11",), "Fill the screen", ANYWHERE),
        Command("close", ("escape",), "Close the top panel", ANYWHERE),
        Command("switch", ("tab",), "Maze or critters", ANYWHERE, "critters"),
        Command("help", ("f1", "?"), "This help", ANYWHERE, "help"),
    ),
}
COMMANDS = {command.name: command for section in SECTIONS.values() for command in section}


def command_for(key: str, where: str) -> Command | None:
    return next((each for each in COMMANDS.values() if key in each.keys and where in each.where), None)


def overlay_names(where: str) -> list[str]:
    return [each.name for each in COMMANDS.values() if each.is_overlay and where in each.where]
