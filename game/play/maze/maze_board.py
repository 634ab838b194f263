"""The board and the panels of a robot in its maze or grid."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from ...lab.k_study import KStudy
from ...lab.runs import Pacer
from ...render.maze import actors, marks, overlays
from ...render.maze.maze_panels import describe, draw_k_study, draw_step, draw_table
from ...render.maze.overlays import EQUATION, GRAPH, STUDY, TABLE, VALUES, draw_knowledge
from ...render.maze.update_panel import step_height
from ...render.toolkit import theme
from ...render.toolkit.actions import SETTINGS, Command, OnBoard, Overlay
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import Draw, Panel
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button, counted
from ...sim.challenge import Challenge
from ...sim.maze.layout import Cell
from ...sim.maze.run import MazeRun
from ...sim.maze.solver import Solver
from ..common.board import Tip, mouse_on
from ..common.popups import Popups
from ..common.session import SMOOTH_UP_TO
from ..common.worker import Worker
from .maze_editor import RULES, MazeEditor
from .maze_session import MazeSession
from .trial_board import TrialBoard
from .trial_session import is_solved
from .walk import sound_of

VALUES_TIP = "Each number is the robot's guess at the steps to the flag. V hides and shows them."
CRITTERS_TIP = "Tab shows critters that learn to eat, each with its own neural network."
TIPS = (
    Tip("values", 3, VALUES_TIP, "Speed it up", (Command.FASTER,) * 3),
    Tip("critters", 12, CRITTERS_TIP, "Show me", (Command.SWITCH,)),
)


class MazeBoard(TrialBoard[MazeRun]):
    editor: MazeEditor
    NAME, RUNS = "maze", "robots"
    OVERLAYS = overlays.MAZE_OVERLAYS
    FIRST_OVERLAYS = (VALUES, overlays.POLICY, overlays.TRAIL, TABLE, GRAPH, SETTINGS, EQUATION)
    SLIDERS = ("learning_rate", "epsilon", "k", "capacity", "learner")
    LAST_SLIDERS = ("discount_rate", "slip", "step_reward", "reward_noise", "step_limit")
    EDITOR_SLIDERS = RULES

    def __init__(self, session: MazeSession, popups: Popups, worker: Worker) -> None:
        rows, columns = session.run.level.shape
        super().__init__(session, popups, worker, Camera(columns, rows), MazeEditor(session))
        self.study: KStudy | None = None
        self.hovered_cell: Cell | None = None  # on the inspected side
        self.hovered_key: int | None = None  # of the hash table's slot under the mouse
        self._study_pacer = Pacer()
        self._announced["learner"] = type(self.run.learner)

    def update(self, seconds: float, budget: float) -> None:
        if self.overlays.shows(STUDY) and not self.editor.is_drawing:
            if self.study is None or self.study.maze is not self.run.now.safe_maze:
                self.study = KStudy(self.run.now.safe_maze)
                self.worker.do("Preparing the k study", self.study.run.warm_up)
                return
            if not self.study.is_done:
                budget /= 2
                self._study_pacer.spend(budget, self.study.advance)
        super().update(seconds, budget)

    @property
    def is_calculating(self) -> bool:
        return super().is_calculating or (self.overlays.shows(STUDY) and not (self.study and self.study.is_done))

    @property
    def tips(self) -> Sequence[Tip]:
        return TIPS if self.run.learner.COUNTS_STEPS else ()

    def announce(self) -> None:
        super().announce()
        run, session, newest = self.run, self.session, self.session.runs[-1]
        if self.editor.is_drawing:
            return
        if self.is_news("learner", type(newest.learner)) and "learner" not in newest.level.settings.model_fields_set:
            self.popups.say(f"{newest.learner.TITLE} takes over, as it suits the level's new rules.")
        if not is_solved(run):
            return
        if self.is_news("proof", run.proved) and not session.rival:
            trial, length = run.proof.trial, counted(run.proof.length, "step")
            self.popups.say(f"Proved in trial {trial:,}: no path is shorter than {length}.")
        doubt = None if run.now.is_plain else run.answers.why_unbounded
        if run.learner.COUNTS_STEPS:
            doubt = run.why_no_proof()
        if self.is_news("doubt", doubt) and doubt and not session.halt:
            self.popups.say(doubt)
        if self.is_news("stage", run.stage) and not self.is_editing:
            self.popups.say(f"At step {run.level.settings.changes[run.stage - 1].step:,}, the grid changed.")

    def toggle(self, overlay: Overlay) -> None:
        super().toggle(overlay)
        if overlay.shade:  # the floor has one colour at a time
            self.overlays.hide(*(other for other in self.overlays.on if other.shade and other is not overlay))
            if overlay is not VALUES and overlay not in self.overlays.on:
                self.overlays.bring_forward(VALUES)

    # Panels.

    def panels(self, side_names: list[str], change_setting: Callable[[str, object], object]) -> list[Panel]:
        draw_study = partial(self._draw_study, try_k=partial(change_setting, "k"))
        study_look = self.study, self.study and len(self.study.results), self.inspected.level.k
        panels = [
            self.editor.panel(),
            self._step_panel(side_names[self.side] if self.session.rival else ""),
            self.graph.panel(side_names),
            Panel(STUDY, 190, 1, draw_study, study_look, tab=Button("k study", STUDY)),
            self._table_panel(),
        ]
        return [panel for panel in panels if panel.name in ("editor", *self.overlays.available)]

    def level_panels(self, challenge: Challenge, second_graph: Panel | None) -> tuple[list[Panel], Panel]:
        has_table = {"k", "capacity"} & set(challenge.allow) and TABLE.applies(self.run)
        return [*([self._table_panel()] if has_table else []), self._step_panel("")], self.graph.panel([""])

    def _step_panel(self, name: str) -> Panel:
        draw = Draw(draw_step, self.inspected, self.hovered_cell, name)
        return Panel(EQUATION, step_height(self.inspected), 0, draw, None, True, Button("This step", EQUATION))

    def _table_panel(self) -> Panel:
        return Panel(TABLE, 168, 1, self._draw_table, (self.side, self.hovered_cell), True, Button("Hash table", TABLE))

    def _draw_table(self, pen: Pen, rect: FRect) -> None:
        self.hovered_key = draw_table(pen, rect, self.inspected, self.hovered_cell or self.inspected.trail(2)[0])

    def _draw_study(self, pen: Pen, rect: FRect, try_k: Callable[[int], object]) -> None:
        draw_k_study(pen, rect, self.study or KStudy(self.run.now.safe_maze), self.run.level.k, try_k)

    # The picture.

    def cell_at(self, view: View, point: Point) -> Cell | None:
        return marks.cell_at(view, self.run.maze, point)

    def mark_cell(self, pen: Pen, view: View, cell: Cell, colour: theme.Colour) -> None:
        actors.highlight(pen, view, cell, colour)

    def character_at(self, view: View) -> Point:
        x, y = marks.centre_of(view, self.run.trail(1)[-1])
        return x, y

    @property
    def sound(self) -> str:
        move = actors.last_move(self.run) if self.session.clock.speed <= SMOOTH_UP_TO else None
        return sound_of(move, self.run.score.reached and not self.run.score.length)

    def ground_state(self, view: View) -> tuple[object, object]:
        return (tuple(self.overlays.on), self._is_solved, self.session.revision, self.shows_numbers), self.session.steps

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        runs = self.session.runs
        shown = [overlay for overlay in self.overlays.on if overlay.applies(runs[side])]
        shown = [overlays.SOLVING if each is overlays.ERROR and not self._is_solved else each for each in shown]
        draw_knowledge(pen, view, runs[side], shown, legend, runs[:side] + runs[side + 1 :], self.shows_numbers)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        run, clock, point = self.session.runs[side], self.session.clock, mouse_on(pen, view)
        hovered = self.cell_at(view, point) if point and not self.editor.is_open else None
        hovered, is_inspected = None if hovered and run.maze.solid[hovered] else hovered, run is self.inspected
        if is_inspected:
            self.hovered_cell = hovered
        key = self.hovered_key if self.overlays.shows(TABLE) and is_inspected else None
        actors.draw_shared_keys(pen, view, run, key, hovered or run.trail(2)[-1])
        if hovered:
            self.mark_cell(pen, view, hovered, theme.TEXT)
        if hovered and self.shows_numbers:
            advice = "" if is_inspected else "\nClick to see this side's steps."
            # A solver's panel explains the cell, and a tooltip would cover the neighbours that are in its sum.
            has_sum = isinstance(run.learner, Solver) and is_inspected and self.overlays.shows(EQUATION)
            tip = "" if has_sum and run.now.can_stand[hovered] else describe(run, hovered, is_solved(run)) + advice
            pen.hot(pen.units(view.port), OnBoard(side), tip)
        shown = [each for each in self.overlays.on if self.shows_numbers or each is not VALUES]  # so it has no wedges
        actors.draw_run(pen, view, run, shown, clock.phase)
        if (clock.paused or clock.speed < SMOOTH_UP_TO / 2) and (move := actors.last_move(run)):  # slow enough to read
            actors.draw_caption(pen, view, move, run.now.settings.step_reward)
            if self.shows_numbers and self.overlays.shows(EQUATION) and self.overlays.shows(VALUES):
                actors.draw_new_value(pen, view, run, move)

    def draw_over(self, pen: Pen) -> None:
        super().draw_over(pen)
        if self.session.rival:
            actors.mark_side(pen, self.views[self.side], self.side)
