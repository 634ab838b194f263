"""The robot in its maze."""

from collections.abc import Callable
from functools import partial

from pygame import FRect, Rect

from game.lab.k_study import KStudy
from game.lab.pacing import Pacer
from game.play.common.layout import Panel
from game.play.common.scene import RACE_COLOURS, Scene
from game.play.common.session import Session
from game.play.common.worker import Stage
from game.play.maze.editor import MazeEditor
from game.play.shell.shortcuts import MAZE
from game.render.maze import actors
from game.render.maze import panels as maze_panels
from game.render.maze.board import cell_at
from game.render.maze.overlays import SHADINGS, draw_knowledge
from game.render.maze.table_panel import draw_table
from game.render.toolkit import theme
from game.render.toolkit.camera import Camera, View
from game.render.toolkit.pen import Pen
from game.render.toolkit.widgets import brief, figure
from game.sim.maze.layout import Cell
from game.sim.maze.run import MazeRun


class MazeScene(Scene):
    KIND = MAZE
    OVERLAYS = ("values", "arrows", "trail", "table", "graph", "settings", "equation")
    SLIDERS = ("learning_rate", "epsilon", "k", "capacity", "learner", "step_limit")
    LEGEND_HEIGHT = 26

    def __init__(self, session: Session, stage: Stage) -> None:
        super().__init__(session, stage, Camera(session.run.maze.columns, session.run.maze.rows), MazeEditor(session))
        self.study: KStudy | None = None
        self.hovered_cell: Cell | None = None
        self.hovered_key: int | None = None  # of the slot under the mouse
        self._study_pacer = Pacer()
        if session.challenge and {"k", "capacity"} & set(session.challenge.allow):
            self.bring_forward("table", "settings", "brief")

    def warm_up(self) -> None:
        for run in self.session.runs:
            run.prediction_at((0, 0))
            run.why_no_proof()  # which solves the maze

    def toggle(self, overlay: str) -> None:
        super().toggle(overlay)
        if overlay in SHADINGS:  # the floor has one colour at a time
            self.hide(*set(SHADINGS) - {overlay})

    def update(self, seconds: float, budget: float) -> None:
        if self.shows("study") and not self.editor.is_drawing:
            if self.study is None or self.study.maze is not self.run.maze:
                self.study = KStudy(self.run.maze)
                self.stage.work("Preparing the k study", self.study.run.warm_up)
                return
            if not self.study.is_done:
                self._study_pacer.spend(budget := budget / 2, self.study.advance)
        super().update(seconds, budget)

    def panels(self) -> list[Panel]:
        run, study = self.run, self.study
        return [
            Panel("equation", 152, 0, partial(maze_panels.draw_step, run=run)),
            Panel("graph", 150, 1.2, partial(maze_panels.draw_trials, racers=[("", theme.LINE, run)])),
            Panel("study", 190, 1, self._draw_study, (id(study), study and len(study.results), run.level.k), False),
            Panel("table", 168, 1, self._draw_table, self.hovered_cell),
        ]

    def _draw_study(self, pen: Pen, rect: FRect) -> None:
        maze_panels.draw_k_study(pen, rect, self.study or KStudy(self.run.maze), self.run.level.k)

    def _draw_table(self, pen: Pen, rect: FRect) -> None:
        self.hovered_key = draw_table(pen, rect, self.run, self.hovered_cell or self.run.trail(2)[0])

    def graph_below(self, room: float) -> tuple[float, Callable[[Pen, FRect], object]] | None:
        if not self.session.rival:
            return None
        racers = list(zip(self.race_names, RACE_COLOURS, self.session.runs, strict=True))
        return max(150, room * 0.28), partial(maze_panels.draw_trials, racers=racers)

    def status(self, run: MazeRun) -> str:
        if run.proved:
            when = f" by step {brief(run.score.proved_step)}" if self.session.rival else ""
            return f"trial {brief(run.trials + 1)}, proved{when}"
        return f"trial {run.trials + 1:,}"

    def draw_ground(self, pen: Pen, view: View, run: MazeRun, legend: FRect) -> None:
        draw_knowledge(pen, view, run, self.overlays, legend)

    def draw_actors(self, pen: Pen, view: View, run: MazeRun) -> None:
        surface, scale, is_first = pen.surface, pen.scale, run is self.run
        point = pen.mouse and (pen.mouse[0] * scale, pen.mouse[1] * scale)
        hovered = cell_at(view, run.maze, point) if point and Rect(view.port).collidepoint(point) else None
        hovered = None if self.editor.is_open or (hovered and run.maze.solid[hovered]) else hovered
        if is_first:
            self.hovered_cell = hovered
        path = run.trail()
        key = self.hovered_key if self.shows("table") else None
        if key or (run.level.shares_keys and not run.own_learner):
            cells = actors.cells_with_key(run.maze, run.level.k, key or int(run.table.keys_of(*(hovered or path[-1]))))
            actors.draw_ties(surface, view, cells, scale)
            if key and len(cells) == 1:
                actors.highlight(surface, view, cells[0], theme.ACCENT, scale)
        if hovered:
            actors.highlight(surface, view, hovered, theme.TEXT, scale)
            port = pen.units(view.port)
            pen.hot(port, ("board", int(not is_first)), self._describe(run, hovered))
        actors.draw_flags(surface, view, run.maze, scale)
        actors.draw_robot(surface, view, path, self.session.clock.phase, "trail" in self.overlays, scale)

    def _describe(self, run: MazeRun, cell: Cell) -> str:
        pred, distance = run.prediction_at(cell), run.maze.distances[cell]
        truth = "no goal can be reached" if distance < 0 else f"true distance {distance:,}"
        knows = "nothing stored, so it predicts 0" if pred is None else f"predicts {figure(pred)} steps"
        return f"Cell {cell}: {knows}\n{truth}; {run.state.course.visits[cell]:,} visits"
