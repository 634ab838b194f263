"""The editor's panel: its tools, the reward that they paint, the level's rules, and its scripted changes."""

from functools import partial

from pygame import FRect

from ...lab.campaign.level_settings import value_of
from ...lab.runs import Finish
from ...render.maze.terrain import JUMP_COLOURS
from ...render.toolkit import theme, widgets
from ...render.toolkit.actions import Call, Slide
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, Slider
from ..common import sliders
from .maze_editor import MazeEditor
from .painting import Edit, mazes_of, with_change_at, without_change_in_force

HEIGHT, ACROSS, TOOL_HEIGHT = 306, 3, 30
RULES = ("step_reward", "slip", "reward_noise", "discount_rate")
COSTS, GAINS = (-100, -50, -20, -10, -5, -2, -1), (1, 2, 5, 10, 20, 50, 100)
REWARDS = (*COSTS, -0.5, 0, 0.5, *GAINS)
STOPS = {"Pit": (*COSTS, 0), "Cliff": COSTS, "Wind": (-3, -2, -1, 1, 2, 3)}
ICONS = {
    "Walls": ("walls", theme.WALL),
    "Blocks": ("block", theme.MUTED),
    "Erase": ("change", theme.MUTED),
    "Start": ("robot", theme.TEXT),
    "Goal": ("flag", theme.TEXT),
    "More goals": ("flag", theme.TEXT),
    "Exit": ("exit", theme.GOOD),
    "Pit": ("pit", theme.TEXT),
    "Cliff": ("cliff", theme.TEXT),
    "Jump": ("jump", JUMP_COLOURS[0]),
    "Pays": ("coin", theme.TEXT),
    "Wind": ("wind", theme.WIND),
}


class Palette:
    def __init__(self, editor: MazeEditor) -> None:
        self.editor, self.session = editor, editor.session
        self.pending: dict[str, float] = {}  # a rule is changed when its slider is let go, so that is one undo

    @property
    def look(self) -> object:
        return self.editor.tool, dict(self.editor.amounts), dict(self.pending)

    def draw(self, pen: Pen, rect: FRect) -> None:
        inside = widgets.card(pen, rect, "Edit the level")
        width = (inside.w + 6) / ACROSS
        for number, tool in enumerate(self.editor.TOOLS):
            row, column = divmod(number, ACROSS)
            self._draw_tool(
                pen, FRect(inside.x + column * width, inside.y + row * TOOL_HEIGHT, width - 6, TOOL_HEIGHT - 4), tool
            )
        rails = inside.move(0, 4 * TOOL_HEIGHT)
        row_of_sliders = [*map(self._rule_slider, RULES), *self._amount_slider()]
        if hovered := widgets.sliders(pen, rails, row_of_sliders):
            pen.paragraph(hovered.meaning, FRect(inside.x, inside.bottom - 48, inside.w, 48), 12.5, theme.MUTED)
        else:
            self._draw_changes(pen, FRect(inside.x, inside.bottom - 48, inside.w, 48))

    def _draw_tool(self, pen: Pen, rect: FRect, tool: str) -> None:
        is_chosen, (icon, colour) = tool == self.editor.tool, ICONS[tool]
        is_hovered = pen.hot(rect, Call(self.editor.choose_tool, tool))
        pen.box(rect, theme.CONTROL_LIT if is_hovered else theme.CONTROL if is_chosen else theme.WELL, 7)
        if is_chosen:
            pen.outline(rect, theme.ACCENT, 7)
        pen.icon(icon, (rect.x + 18, rect.centery), 21, colour)
        pen.text(tool, (rect.x + 36, rect.centery), 13, theme.ACCENT if is_chosen else theme.TEXT)

    def _amount_slider(self) -> list[Slider]:
        tool = self.editor.tool
        if tool not in self.editor.amounts:
            return []
        stops, value = STOPS.get(tool, REWARDS), self.editor.amounts[tool]
        label, meaning = "reward to paint", "What the cells that you paint next will pay."
        if tool == "Wind":
            label, meaning = "wind to paint", "The cells that it pushes the robot upwards. Below 0, it blows down."
        share = stops.index(value) / (len(stops) - 1)
        return [
            Slider(label, widgets.reward_text(value), share, Slide("amount", self.drag_amount), meaning, False, True)
        ]

    def drag_amount(self, share: float, _released: bool) -> None:
        stops = STOPS.get(self.editor.tool, REWARDS)
        self.editor.amounts[self.editor.tool] = stops[round(share * (len(stops) - 1))]

    def _rule_slider(self, key: str) -> Slider:
        level = self.session.level
        value = self.pending.get(key, value_of(level, key))
        return sliders.slider(level, self.session.opened.level, key, value, self.drag_rule)

    def drag_rule(self, key: str, share: float, released: bool) -> None:
        value = sliders.value_at(self.session.level, self.session.opened.level, key, share)
        self.pending = {} if released else {key: value}
        if released and value != value_of(self.session.level, key):
            self.editor.make_at_once(lambda level: Edit(mazes_of(level), {key: value}))

    def _draw_changes(self, pen: Pen, rect: FRect) -> None:
        run = self.session.run
        steps, stage = [0, *(change.step for change in run.level.settings.changes)], run.stage
        story = "The grid never changes in mid-run."
        if len(steps) > 1:
            until = f"to {steps[stage + 1]:,}" if stage + 1 < len(steps) else "on"
            story = f"You are editing grid {stage + 1} of {len(steps)}, from step {steps[stage]:,} {until}."
        pen.text(story, (rect.x, rect.y + 8), 12.5, theme.MUTED, width=rect.w)
        row = [
            Button("Add a change now", Call(self.add_change), tip="From this step on, a new grid holds. Edit it next.")
        ]
        if stage:
            row.append(Button("Remove it", Call(self.remove_change), tip="The grid before it then goes on"))
        if stage + 1 < len(steps):
            row.append(Button("Go to the next", Call(self.go_to, steps[stage + 1]), tip="Run to that step, and pause"))
        widgets.buttons(pen, (rect.x, rect.bottom - 15), row, 26, 12.5)

    def add_change(self) -> None:
        self.editor.make_at_once(partial(with_change_at, step=self.session.run.steps))

    def remove_change(self) -> None:
        self.editor.make_at_once(partial(without_change_in_force, step=self.session.run.steps))

    def go_to(self, step: int) -> None:
        self.session.clock.paused, self.session.jumping_to = True, Finish(steps=step)
