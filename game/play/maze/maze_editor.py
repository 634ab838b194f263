"""The maze editor's tools: what a click or a drag with each of them paints."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from pygame import FRect, Rect

from ...levels.opened import Opened
from ...render.maze.actors import highlight
from ...render.maze.marks import cell_at, cell_rect, centre_of, dotted_arc
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call, Slide
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button, Slider
from ...sim.level import MazeLevel
from ...sim.maze.generate import generate
from ...sim.maze.layout import Cell, Maze
from ...sim.settings import MazeSettings
from ..common.editor import Editor, Undo
from ..common.popups import Dialog
from .maze_session import MazeSession
from .painting import Canvas, Edit, back_to, with_wind

# The tools that paint cells with a reward.
BRUSHES: dict[str, Callable[[Canvas, Cell, float], None]] = {
    "Exit": Canvas.exit,
    "Pit": Canvas.pit,
    "Cliff": Canvas.cliff,
    "Pays": Canvas.pays,
}


class MazeEditor(Editor):
    TOOLS: ClassVar[dict[str, str]] = {
        "Walls": "Click or drag along a line to build a wall, or along a wall to remove it.",
        "Blocks": "Click or drag to fill cells in, or over blocks to remove them.",
        "Erase": "Click or drag to make cells plain floor.",
        "Start": "Click to move the start.",
        "Goal": "Click to move the goal.",
        "More goals": "Click to add a goal, or to remove one.",
        "Exit": "An exit pays its reward, and ends the trial.",
        "Pit": "A fall into a pit ends the trial.",
        "Cliff": "A fall off a cliff sends the robot back to the start.",
        "Jump": "Drag from the jump to where it leads, or click one and then the other.",
        "Pays": "A paying cell pays each time that the robot enters it.",
        "Wind": "Click or drag over columns to set their wind, or again to calm it.",
    }
    session: MazeSession

    def __init__(self, session: MazeSession) -> None:
        super().__init__(session)
        self.amounts: dict[str, float] = {"Exit": 1, "Pit": -10, "Cliff": -100, "Jump": 0, "Pays": -5, "Wind": 1}
        self._jump_from: Cell | None = None
        self._cell: Cell | None = None  # where the stroke has got to
        self._adds = True  # or else the stroke removes
        self.remember()

    @property
    def maze(self) -> Maze:
        return self.session.run.maze

    def choose_tool(self, tool: str) -> None:
        self.tool, self._jump_from = tool, None

    def remember(self) -> None:
        """Note the level as it is, for undoing the edits that follow. They are all to the stage now in force."""
        self._before: MazeLevel = self.session.design
        self._stage, self._keys = self.session.run.stage, set[str]()

    def make(self, edit: Edit) -> None:
        self.session.edit(edit)
        self._keys |= edit.settings.keys()

    def _undo(self) -> Undo | None:
        is_changed = self.session.design != self._before
        return partial(self.session.edit, back_to(self._before, self._keys)) if is_changed else None

    def make_at_once(self, edit_of: Callable[[MazeLevel], Edit]) -> None:
        """An edit that is no stroke."""
        self.session.prepare_change()
        self.remember()
        self.make(edit_of(self.session.design))
        self.keep_undo(self._undo())

    def _edge(self, view: View, point: Point, reach: float = 0.5) -> tuple[Cell, int] | None:
        """The nearest side of the cell at `point`, if it is within reach and the point is clear of corners."""
        if (cell := cell_at(view, self.maze, point)) is None:
            return None
        x, y = (place % 1 for place in view.to_grid(point))
        (nearest, direction), (second, _), *_ = sorted(zip((x, 1 - y, 1 - x, y), range(4), strict=True))
        return (cell, direction) if reach == 0.5 or nearest < reach < second else None

    def begin(self, view: View, point: Point) -> None:
        self.remember()
        self._cell, self._adds = None, True
        if not (edge := self._edge(view, point)):
            return
        cell, canvas, wind = edge[0], Canvas(self.session.design, self._stage), self._before.settings.wind
        if self.tool == "Walls":
            self._adds = self.maze.is_open(*edge)
            canvas.wall(*edge, self._adds)
        elif self.tool == "Blocks":
            self._adds = not self.maze.solid[cell]
        elif self.tool == "More goals":
            self._adds = not self.maze.goals[cell]
        elif self.tool == "Wind":
            self._adds = not wind or wind[cell[1]] != self.amounts["Wind"]
        elif self.tool == "Jump":
            self._jump_from = self._jump_from or cell
        self.make(canvas.edit())

    def apply(self, view: View, points: list[Point]) -> None:
        cells = list(dict.fromkeys(cell for point in points if (cell := cell_at(view, self.maze, point))))
        if not cells:
            return
        self._cell, design = cells[-1], self.session.design
        if self.tool == "Wind":
            self.make(with_wind(design, {cell[1] for cell in cells}, int(self.amounts["Wind"]) if self._adds else 0))
            return
        # The start and the goal are dragged over the level as it was, so that they wipe nothing on their way.
        canvas = Canvas(self._before if self.tool in ("Start", "Goal") else design, self._stage)
        if self.tool == "Walls":
            for edge in filter(None, {self._edge(view, point, 0.3) for point in points}):
                canvas.wall(*edge, self._adds)
        elif self.tool == "Start":
            canvas.start(self._cell)
        elif self.tool == "Goal":
            canvas.goal(self._cell, is_the_only_one=True)
        else:
            for cell in cells:
                self._paint(canvas, cell)
        self.make(canvas.edit())

    def _paint(self, canvas: Canvas, cell: Cell) -> None:
        tool, maze = self.tool, canvas.maze
        if tool in BRUSHES:
            BRUSHES[tool](canvas, cell, self.amounts[tool])
        elif tool == "Blocks" and self._adds:
            canvas.block(cell)
        elif tool == "More goals" and self._adds:
            canvas.goal(cell, is_the_only_one=False)
        elif tool == "Erase" or (tool == "Blocks" and maze.solid[cell]) or (tool == "More goals" and maze.goals[cell]):
            canvas.clear(cell)

    def finish(self) -> Undo | None:
        if self._jump_from and self._cell and self._cell != self._jump_from:
            source, self._jump_from = self._jump_from, None
            canvas = Canvas(self.session.design, self._stage)
            canvas.jump(source, self._cell, self.amounts["Jump"])
            self.make(canvas.edit())
        return self._undo()

    def draw_choices(self, pen: Pen, strip: FRect) -> None:
        """The tools have a panel of their own, so the strip says how to use the chosen one."""
        widgets.line_or_two(pen, strip, self.TOOLS[self.tool], 13, theme.MUTED)

    def mark(self, pen: Pen, view: View, point: Point) -> None:
        if not (edge := self._edge(view, point)):
            return
        cell, direction = edge
        if self.tool == "Walls":
            box = cell_rect(view, cell)
            sides = (
                (box.x, box.y, 0, box.h),
                (*box.bottomleft, box.w, 0),
                (*box.topright, 0, box.h),
                (box.x, box.y, box.w, 0),
            )
            thickness = max(3, box.w // 10)
            pen.surface.fill(theme.ACCENT, Rect(sides[direction]).inflate(thickness, thickness).clip(view.port))
        elif self.tool == "Wind":
            column = view.area_of(slice(0, self.maze.rows), slice(cell[1], cell[1] + 1)).clip(view.port)
            pen.outline(pen.units(tuple(column)), theme.ACCENT, 4, 2)
        else:
            highlight(pen.surface, view, cell, theme.ACCENT, pen.scale)
        if self._jump_from:
            highlight(pen.surface, view, self._jump_from, theme.ACCENT, pen.scale)
            ends = centre_of(view, self._jump_from), centre_of(view, cell)
            dotted_arc(pen.surface, *ends, round(5 * pen.scale), theme.ACCENT, clear=view.cell_width * 0.2)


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
