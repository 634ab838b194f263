"""Turns clicks, drags and the sliders of its panel into edits of a grid, and asks for the size of a new maze."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from pygame import FRect

from ...lab.campaign.level_settings import value_of
from ...lab.runs import Finish
from ...levels.opened import Opened
from ...render.maze.cell_types import CELL_TYPES, Jump
from ...render.maze.editor_panel import PANEL_HEIGHT, TOOLS, draw_cursor, draw_new_maze, draw_rules, draw_tools
from ...render.maze.marks import cell_at
from ...render.toolkit import theme, widgets
from ...render.toolkit.actions import Call
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button, Slider
from ...sim.level import MazeLevel
from ...sim.maze.generate import generate
from ...sim.maze.layout import Cell
from ...sim.settings import MazeSettings
from ..common import sliders
from ..common.editor import Editor, Undo
from ..common.popups import Dialog
from .maze_session import MazeSession
from .painting import Canvas, Edit, back_to, mazes_of, with_change_at, with_wind, without_change_in_force

BRUSHES = {each.TOOL: each for each in CELL_TYPES if each is not Jump}  # the tools that paint one cell at a time
RULES = ("step_reward", "slip", "reward_noise", "discount_rate")


class MazeEditor(Editor):
    TOOLS: ClassVar[dict[str, str]] = {name: tool.help for name, tool in TOOLS.items()}
    session: MazeSession

    def __init__(self, session: MazeSession) -> None:
        super().__init__(session)
        self.amounts = {name: tool.amount for name, tool in TOOLS.items()}
        self._jump_from: Cell | None = None
        self._cell: Cell | None = None  # where the stroke has got to
        self._adds = True  # or else the stroke removes
        self._dragged: dict[str, float] = {}  # a rule is changed when its slider is let go, so that is one undo
        self.remember()

    def end_stroke(self) -> None:
        self._dragged = {}
        super().end_stroke()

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

    def _edit_now(self, edit_at: Callable[[MazeLevel, int], Edit]) -> None:
        """Make an edit that is not part of a stroke, as one step for undo. `edit_at` gets the level and the step."""
        self.session.prepare_change()
        self.remember()
        self.make(edit_at(self.session.design, self.session.run.steps))
        self.keep_undo(self._undo())

    def _edge(self, view: View, point: Point, reach: float = 0.5) -> tuple[Cell, int] | None:
        """Return the cell at `point` and its nearest side. A `reach` under 0.5 ignores the middle and corners."""
        if (cell := cell_at(view, self.session.run.maze, point)) is None:
            return None
        x, y = (place % 1 for place in view.to_grid(point))
        (nearest, direction), (second, _), *_ = sorted(zip((x, 1 - y, 1 - x, y), range(4), strict=True))
        return (cell, direction) if reach == 0.5 or nearest < reach < second else None

    def begin(self, view: View, point: Point) -> None:
        self.remember()
        self._cell, self._adds = None, True
        if not (edge := self._edge(view, point)):
            return
        cell, canvas = edge[0], Canvas(self._before, self._stage)
        maze, wind = self.session.run.maze, self._before.settings.wind
        is_there = {"Walls": not maze.is_open(*edge), "Blocks": maze.solid[cell], "More goals": maze.goals[cell]}
        is_there["Wind"] = bool(wind) and wind[cell[1]] == self.amounts["Wind"]
        self._adds = not is_there.get(self.tool)
        if self.tool == "Walls":
            canvas.wall(*edge, self._adds)
        elif self.tool == Jump.TOOL:
            self._jump_from = self._jump_from or cell
        self.make(canvas.edit())

    def apply(self, view: View, points: list[Point]) -> None:
        cells = list(dict.fromkeys(cell for point in points if (cell := cell_at(view, self.session.run.maze, point))))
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
            canvas.paint(cell, BRUSHES[tool], self.amounts[tool])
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
            canvas.jump(source, self._cell, self.amounts[Jump.TOOL])
            self.make(canvas.edit())
        return self._undo()

    def draw_choices(self, pen: Pen, strip: FRect) -> None:
        """Say how to use the chosen tool. The tools themselves have a panel of their own."""
        widgets.line_or_two(pen, strip, TOOLS[self.tool].help, 13, theme.MUTED)

    def mark(self, pen: Pen, view: View, point: Point) -> None:
        if edge := self._edge(view, point):
            draw_cursor(pen, view, self.tool, *edge, self.session.run.maze.rows, self._jump_from)

    # The panel.

    def panel(self) -> Panel:
        look = self.tool, dict(self.amounts), dict(self._dragged)
        return Panel("editor", PANEL_HEIGHT, 0, self._draw_panel, look, True)

    def _draw_panel(self, pen: Pen, rect: FRect) -> None:
        level, original = self.session.level, self.session.opened.level
        values = {key: value_of(level, key) for key in RULES} | self._dragged
        row = [sliders.slider(level, original, key, value, self._drag_rule) for key, value in values.items()]
        room = draw_tools(pen, rect, self.tool, self.choose_tool)
        draw_rules(pen, room, row + self._amount_slider(), *self._changes())

    def _amount_slider(self) -> list[Slider]:
        tool, amounts = self.tool, self.amounts
        if not TOOLS[tool].stops:
            return []
        label, meaning = "reward to paint", "What the cells that you paint next will pay."
        if tool == "Wind":
            label, meaning = "wind to paint", "The cells that it pushes the robot upwards. Below 0, it blows down."
        slider = widgets.stepped_slider(tool, TOOLS[tool].stops, amounts)
        return [slider._replace(label=label, value=widgets.reward_text(amounts[tool]), meaning=meaning, changed=True)]

    def _drag_rule(self, key: str, share: float, released: bool) -> None:
        value = sliders.value_at(self.session.level, self.session.opened.level, key, share)
        self._dragged = {} if released else {key: value}
        if released and value != value_of(self.session.level, key):
            self._edit_now(lambda level, _: Edit(mazes_of(level), {key: value}))

    def _changes(self) -> tuple[str, list[Button]]:
        """Return a sentence on which grid is being edited, and buttons for the level's [[changes]]."""
        run = self.session.run
        steps, stage = [0, *(change.step for change in run.level.settings.changes)], run.stage
        note = "The grid never changes in mid-run."
        if len(steps) > 1:
            until = f"to {steps[stage + 1]:,}" if stage + 1 < len(steps) else "on"
            note = f"You are editing grid {stage + 1} of {len(steps)}, from step {steps[stage]:,} {until}."
        add, remove = (Call(self._edit_now, edit) for edit in (with_change_at, without_change_in_force))
        row = [Button("Add a change now", add, tip="From this step on, a new grid holds. Edit it next.")]
        if stage:
            row.append(Button("Remove it", remove, tip="The grid before it then goes on"))
        if stage + 1 < len(steps):
            row.append(Button("Go to the next", Call(self.go_to, steps[stage + 1]), tip="Run to that step, and pause"))
        return note, row

    def go_to(self, step: int) -> None:
        self.session.clock.paused, self.session.jumping_to = True, Finish(steps=step)


SIDES = (2, 3, 5, 8, 10, 12, 16, 20, 24, 32, 48, 64, 128, 256, 512)
LOOPS = (0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1)
STOPS: dict[str, Sequence[float]] = {"rows": SIDES, "columns": SIDES, "loops": LOOPS, "seed": range(100)}


class NewMaze(Dialog):
    def __init__(self, load: Callable[[str, Callable[[], Opened]], None]) -> None:
        self.load = load
        self.values = {"rows": 12, "columns": 12, "loops": 0.05, "seed": random.randrange(100)}

    def draw(self, pen: Pen) -> None:
        row = [widgets.stepped_slider(key, stops, self.values) for key, stops in STOPS.items()]
        draw_new_maze(pen, row, Call(self.load, "Digging a maze", self.level))

    def level(self) -> Opened:
        rows, columns, seed = (int(self.values[key]) for key in ("rows", "columns", "seed"))
        maze = generate(rows=rows, columns=columns, seed=seed, loops=self.values["loops"])
        return Opened(MazeLevel(MazeSettings(title=f"Maze {rows} × {columns}, seed {seed}"), maze))
