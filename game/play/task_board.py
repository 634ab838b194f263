"""The board and the panels of a task. One view serves them all."""

from collections.abc import Callable

from pygame import FRect

from ..errors import InputError
from ..render.maze.actors import mark_side
from ..render.maze.overlays import EQUATION, GRAPH
from ..render.maze.update_panel import draw_bellman_sum, draw_first_step, draw_update, step_height
from ..render.task.board import draw_task
from ..render.toolkit.actions import BRIEF, SETTINGS
from ..render.toolkit.camera import Camera, View
from ..render.toolkit.layout import Panel
from ..render.toolkit.pen import Pen, Point
from ..render.toolkit.widgets import Button
from ..sim.challenge import Challenge
from ..sim.maze.learner import NO_ACTION
from ..sim.maze.solver import Solver
from ..sim.tasks.run import TaskRun
from .common.board import mouse_on
from .common.editor import Editor
from .common.popups import Popups
from .common.worker import Worker
from .maze.trial_board import TrialBoard
from .maze.trial_session import TrialSession


class NoEditor(Editor):
    TOOLS = {"none": ""}

    def toggle(self) -> None:
        raise InputError("A task is edited in its file. The game reloads the file whenever you save it.")

    def begin(self, view: View, point: Point) -> None: ...
    def apply(self, view: View, points: list[Point]) -> None: ...
    def finish(self) -> None: ...
    def mark(self, pen: Pen, view: View, point: Point) -> None: ...


class TaskBoard(TrialBoard[TaskRun]):
    NAME, RUNS = "task", "agents"
    OVERLAYS = (GRAPH, EQUATION, BRIEF, SETTINGS)
    FIRST_OVERLAYS = (SETTINGS, GRAPH, EQUATION)
    SLIDERS = ("learning_rate", "epsilon", "learner")
    LAST_SLIDERS = ("discount_rate", "step_limit")
    LEGEND_HEIGHT = 0

    def __init__(self, session: TrialSession[TaskRun], popups: Popups, worker: Worker) -> None:
        width = 5 if len(session.run.level.action_names) > 6 else 3  # a race stacks two wide tables
        super().__init__(session, popups, worker, Camera(width, 2), NoEditor(session))
        self.hovered_state: int | None = None
        self._rows: dict[int, dict[int, FRect]] = {}  # for each side, the place of each state in its table
        self._scrolled, self._scrolled_at = 0, 0  # rows of the table, and the step at which they were scrolled

    def warm_up(self) -> None:
        super().warm_up()
        self.run.picture()  # the first one loads the environment's images

    @property
    def scrolled(self) -> int:
        return self._scrolled if self._scrolled_at == self.run.steps else 0

    def arrow(self, right: int, down: int) -> None:
        """Scroll the table. The next step brings the present state back into view."""
        most = len(self.run.level.task.states)
        self._scrolled, self._scrolled_at = max(-most, min(self.scrolled + down, most)), self.run.steps

    def zoom(self, factor: float, point: Point | None = None) -> None:
        self.arrow(0, -5 if factor > 1 else 5)

    def panels(self, side_names: list[str], change_setting: Callable[[str, object], object]) -> list[Panel]:
        return [self._step_panel(side_names[self.side] if self.session.rival else ""), self.graph.panel(side_names)]

    def level_panels(self, challenge: Challenge, second_graph: Panel | None) -> tuple[list[Panel], Panel]:
        return [self._step_panel("")], self.graph.panel([""])

    def _step_panel(self, name: str) -> Panel:
        run, hovered = self.inspected, self.hovered_state

        def draw(pen: Pen, rect: FRect) -> None:
            last, states = run.last_step, run.level.task.states
            if isinstance(run.learner, Solver):
                state, advice = (int(run.score.state), "point at any row") if hovered is None else (hovered, "")
                draw_bellman_sum(pen, rect, run, run.learner, state, name, advice)
            elif run.learner.note.action == NO_ACTION:
                draw_first_step(pen, rect, run, name)
            else:
                ending = ", which ends the trial" if last.done else ""
                draw_update(
                    pen, rect, run, name, f"from s = {states[last.state]} to s′ = {states[last.next_state]}{ending}"
                )

        return Panel(EQUATION, step_height(run), 0, draw, (run, name, hovered), True, Button("This step", EQUATION))

    def ground_state(self, view: View) -> tuple[object, object]:
        return (self.session.revision, self.scrolled), self.session.steps

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        self._rows[side] = draw_task(pen, pen.units(view.port), self.session.runs[side], self.scrolled)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        if self.session.runs[side] is self.inspected:
            rows = self._rows.get(side, {}) if mouse_on(pen, view) else {}
            self.hovered_state = next((state for state, row in rows.items() if pen.is_over(row)), None)

    def draw_over(self, pen: Pen) -> None:
        super().draw_over(pen)
        if self.session.rival:
            mark_side(pen, self.views[self.side], self.side)
