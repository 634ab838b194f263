"""The robot in its maze."""

from functools import partial

from pygame import FRect, Rect

from ...lab.k_study import KStudy
from ...lab.pacing import Pacer
from ...levels.opened import Opened
from ...render.maze import actors
from ...render.maze import panels as maze_panels
from ...render.maze.board import cell_at
from ...render.maze.overlays import SHADINGS, draw_knowledge
from ...render.maze.table_panel import draw_table
from ...render.toolkit import theme
from ...render.toolkit.actions import Board, Command, Commands, Overlay
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import brief, figure
from ...sim.maze.layout import Cell
from ...sim.maze.run import MazeRun
from ..common import race
from ..common.layout import Panel
from ..common.popups import Popups
from ..common.run_scene import RunScene
from ..common.session import LaunchOptions, LeftRun
from ..common.worker import Worker
from .editor import MazeEditor
from .session import MazeSession
from .walk import WalkScene


class MazeScene(RunScene[MazeRun]):
    NAME = "maze"
    FIRST_OVERLAYS = (
        Overlay.VALUES,
        Overlay.ARROWS,
        Overlay.TRAIL,
        Overlay.TABLE,
        Overlay.GRAPH,
        Overlay.SETTINGS,
        Overlay.EQUATION,
    )
    OVERLAYS = (*FIRST_OVERLAYS, Overlay.VISITS, Overlay.ERROR, Overlay.STUDY, Overlay.BRIEF)
    SLIDERS = ("learning_rate", "epsilon", "k", "capacity", "learner", "step_limit")
    LEGEND_HEIGHT = 26

    def __init__(
        self, opened: Opened, options: LaunchOptions, left: LeftRun | None, popups: Popups, worker: Worker
    ) -> None:
        session = MazeSession(opened, options, left)
        camera = Camera(session.run.maze.columns, session.run.maze.rows)
        super().__init__(session, popups, worker, camera, MazeEditor(session))
        self.study: KStudy | None = None
        self.hovered_cell: Cell | None = None
        self.hovered_key: int | None = None  # of the slot under the mouse
        self._study_pacer = Pacer()
        if session.challenge and {"k", "capacity"} & set(session.challenge.allow):
            self.bring_forward(Overlay.TABLE, Overlay.SETTINGS, Overlay.BRIEF)
        challenge = opened.level.settings.challenge
        if challenge and challenge.walk and not left:
            self._start_walk()

    def commands(self) -> Commands:
        return super().commands() | {Command.WALK: lambda: self.race.end_then(self.walk)}

    def walk(self) -> None:
        self.popups.notice, self.editor.is_open = None, False
        self.worker.do("Asking the robot", self._start_walk)

    def _start_walk(self) -> None:
        self.in_front = WalkScene(self.session, self.popups, self.camera, self._end_walk)

    def _end_walk(self) -> None:
        self.popups.notice = self.in_front = None

    def announce(self) -> None:
        super().announce()
        if self.editor.is_drawing:  # the maze is solved again only once the stroke is over
            return
        run, session = self.run, self.session
        if self.is_news("proof", run.proved) and not (session.challenge or session.rival):
            trial, length = run.proof.trial, run.proof.length
            self.popups.say(f"Proved in trial {trial:,}: no path is shorter than {length:,} steps.")
        doubt = None if run.table is None else run.why_no_proof()
        if self.is_news("doubt", doubt) and doubt and not (session.challenge or session.halt):
            self.popups.say(doubt)

    def warm_up(self) -> None:
        for run in self.session.runs:
            run.value_at((0, 0))
            run.why_no_proof()  # which solves the maze

    def toggle(self, overlay: Overlay) -> None:
        super().toggle(overlay)
        if overlay in SHADINGS:  # the floor has one colour at a time
            self.hide(*set(SHADINGS) - {overlay})

    def update(self, seconds: float, budget: float) -> None:
        if self.shows(Overlay.STUDY) and not self.editor.is_drawing:
            if self.study is None or self.study.maze is not self.run.now.safe_maze:
                self.study = KStudy(self.run.now.safe_maze)
                self.worker.do("Preparing the k study", self.study.run.warm_up)
                return
            if not self.study.is_done:
                budget /= 2
                self._study_pacer.spend(budget, self.study.advance)
        super().update(seconds, budget)

    def panels(self) -> list[Panel]:
        run, study = self.run, self.study
        return [
            Panel(Overlay.EQUATION, 152, 0, partial(maze_panels.draw_step, run=run)),
            Panel(Overlay.GRAPH, 150, 1.2, partial(maze_panels.draw_trials, racers=[("", theme.LINE, run)])),
            Panel(Overlay.STUDY, 190, 1, self._draw_study, (study, study and len(study.results), run.level.k), False),
            Panel(Overlay.TABLE, 168, 1, self._draw_table, self.hovered_cell),
        ]

    def _draw_study(self, pen: Pen, rect: FRect) -> None:
        maze_panels.draw_k_study(pen, rect, self.study or KStudy(self.run.now.safe_maze), self.run.level.k, self.try_k)

    def try_k(self, k: int) -> None:
        self.settings.set("k", k)

    def _draw_table(self, pen: Pen, rect: FRect) -> None:
        self.hovered_key = draw_table(pen, rect, self.run, self.hovered_cell or self.run.trail(2)[0])

    def graph_below(self, room: float) -> Panel | None:
        if not self.session.rival:
            return None
        racers = list(zip(self.race.names, race.COLOURS, self.session.runs, strict=True))
        return Panel("race", max(150, room * 0.28), 0, partial(maze_panels.draw_trials, racers=racers))

    def status(self, side: int) -> str:
        run = self.session.runs[side]
        if run.proved:
            when = f" by step {brief(run.proof.step)}" if self.session.rival else ""
            return f"trial {brief(run.trials + 1)}, proved{when}"
        return f"trial {run.trials + 1:,}"

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        draw_knowledge(pen, view, self.session.runs[side], self.overlays, legend)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        surface, scale, run = pen.surface, pen.scale, self.session.runs[side]
        point = pen.mouse and (pen.mouse[0] * scale, pen.mouse[1] * scale)
        hovered = cell_at(view, run.maze, point) if point and Rect(view.port).collidepoint(point) else None
        hovered = None if self.editor.is_open or (hovered and run.maze.solid[hovered]) else hovered
        if side == 0:
            self.hovered_cell = hovered
        path = run.trail()
        key = self.hovered_key if self.shows(Overlay.TABLE) else None
        if run.table is not None and (key or run.level.shares_keys):
            cells = actors.cells_with_key(
                run.maze, run.level.k, key or int(run.table.keys_of(run.maze.state_of(hovered or path[-1])))
            )
            actors.draw_ties(surface, view, cells, scale)
            if key and len(cells) == 1:
                actors.highlight(surface, view, cells[0], theme.ACCENT, scale)
        if hovered:
            actors.highlight(surface, view, hovered, theme.TEXT, scale)
            port = pen.units(view.port)
            pen.hot(port, Board(side), self._describe(run, hovered))
        actors.draw_flags(surface, view, run.maze, scale)
        actors.draw_robot(surface, view, path, self.session.clock.phase, Overlay.TRAIL in self.overlays, scale)

    def _describe(self, run: MazeRun, cell: Cell) -> str:
        pred, distance = run.value_at(cell), run.maze.distances[cell]
        truth = "no goal can be reached" if distance < 0 else f"true distance {distance:,}"
        knows = "nothing stored, so it predicts 0" if pred is None else f"predicts {figure(pred)} steps"
        return f"Cell {cell}: {knows}\n{truth}; {run.visits()[cell]:,} visits"
