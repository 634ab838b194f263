"""Holds the state of the editor's panel: the amount to paint, the level's rules, and its scripted changes."""

from collections.abc import Callable

from pygame import FRect

from ...lab.campaign.level_settings import value_of
from ...lab.runs import Finish
from ...render.maze.editor_panel import PANEL_HEIGHT, TOOLS, draw_editor_panel
from ...render.toolkit import widgets
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, Slider
from ...sim.level import MazeLevel
from ..common import sliders
from .maze_editor import MazeEditor
from .painting import Edit, mazes_of, with_change_at, without_change_in_force

HEIGHT = PANEL_HEIGHT
RULES = ("step_reward", "slip", "reward_noise", "discount_rate")


class Palette:
    def __init__(self, editor: MazeEditor) -> None:
        self.editor, self.session = editor, editor.session
        self.pending: dict[str, float] = {}  # a rule is changed when its slider is let go, so that is one undo

    @property
    def look(self) -> object:
        return self.editor.tool, dict(self.editor.amounts), dict(self.pending)

    def draw(self, pen: Pen, rect: FRect) -> None:
        row = [*map(self._rule_slider, RULES), *self._amount_slider()]
        draw_editor_panel(pen, rect, self.editor.tool, self.editor.choose_tool, row, *self._changes())

    def _amount_slider(self) -> list[Slider]:
        tool, amounts = self.editor.tool, self.editor.amounts
        if not TOOLS[tool].stops:
            return []
        label, meaning = "reward to paint", "What the cells that you paint next will pay."
        if tool == "Wind":
            label, meaning = "wind to paint", "The cells that it pushes the robot upwards. Below 0, it blows down."
        slider = widgets.stepped_slider(tool, TOOLS[tool].stops, amounts)
        return [slider._replace(label=label, value=widgets.reward_text(amounts[tool]), meaning=meaning, changed=True)]

    def _rule_slider(self, key: str) -> Slider:
        level = self.session.level
        value = self.pending.get(key, value_of(level, key))
        return sliders.slider(level, self.session.opened.level, key, value, self.drag_rule)

    def drag_rule(self, key: str, share: float, released: bool) -> None:
        value = sliders.value_at(self.session.level, self.session.opened.level, key, share)
        self.pending = {} if released else {key: value}
        if released and value != value_of(self.session.level, key):
            self.editor.make_at_once(lambda level: Edit(mazes_of(level), {key: value}))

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

    def _edit_now(self, edit: Callable[[MazeLevel, int], Edit]) -> None:
        self.editor.make_at_once(lambda level: edit(level, self.session.run.steps))

    def go_to(self, step: int) -> None:
        self.session.clock.paused, self.session.jumping_to = True, Finish(steps=step)
