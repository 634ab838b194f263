"""The dialog that makes a new maze."""

import random
from collections.abc import Callable, Sequence
from functools import partial

from ...levels.opened import Opened
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call, Slide
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, Slider
from ...sim.level import MazeLevel
from ...sim.maze.generate import generate
from ...sim.settings import MazeSettings
from ..common.popups import Dialog

SIDES = (2, 3, 5, 8, 10, 12, 16, 20, 24, 32, 48, 64, 128, 256, 512)
STOPS: dict[str, Sequence[float]] = {
    "rows": SIDES,
    "columns": SIDES,
    "loops": (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1),
    "seed": range(100),
}


class NewMaze(Dialog):
    def __init__(self, load: Callable[[str, Callable[[], Opened]], None]) -> None:
        self.load = load
        self.values = {"rows": 12, "columns": 12, "loops": 0.05, "seed": random.randrange(100)}

    def draw(self, pen: Pen) -> None:
        inside = notices.dialog_frame(pen, (480, 256), "A new maze")
        sliders = []
        for key, value in self.values.items():
            share = STOPS[key].index(value) / (len(STOPS[key]) - 1)
            sliders.append(Slider(key, f"{value:g}", share, Slide(key, partial(self.drag, key))))
        widgets.sliders(pen, inside, sliders, across=2)
        pen.text("With no loops, there is exactly one way through.", (inside.x, inside.y + 110), 13, theme.MUTED)
        go = Button("Generate", Call(self.load, "Digging a maze", self.level), True)
        widgets.buttons(pen, (inside.right, inside.bottom - 16), [go], leftwards=True)

    def drag(self, key: str, share: float, _released: bool) -> None:
        self.values[key] = STOPS[key][round(share * (len(STOPS[key]) - 1))]

    def level(self) -> Opened:
        rows, columns, seed = (int(self.values[key]) for key in ("rows", "columns", "seed"))
        maze = generate(rows=rows, columns=columns, seed=seed, loops=self.values["loops"])
        return Opened(MazeLevel(MazeSettings(title=f"Maze {rows} × {columns}, seed {seed}"), maze))
