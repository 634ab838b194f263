"""The robot in its maze or grid."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pygame import FRect, Rect

from ...lab.k_study import KStudy
from ...lab.pacing import Pacer
from ...levels.opened import Opened
from ...render.maze import actors
from ...render.maze.actors import last_move
from ...render.maze.explanations import describe, draw_step, step_height
from ...render.maze.graph import Measure
from ...render.maze.hash_panels import draw_k_study, draw_table
from ...render.maze.marks import cell_at
from ...render.maze.overlays import SHADINGS, draw_knowledge
from ...render.toolkit import theme
from ...render.toolkit.actions import Board, Command, Commands, Overlay
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import brief, counted
from ...sim.maze.layout import Cell
from ...sim.maze.run import MazeRun
from ...sim.maze.solver import Solver
from ..common import race
from ..common.popups import Popups
from ..common.run_scene import RunScene
from ..common.session import SMOOTH_UP_TO, LaunchOptions, LeftRun
from ..common.worker import Worker
from . import maze_session as exact
from . import palette
from .graph_card import GraphCard, best_possible
from .maze_editor import MazeEditor
from .maze_session import MazeSession
from .walk import WalkScene

QUICKLY_SOLVED = 10_000  # cells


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
    EVERY_OVERLAY = (*FIRST_OVERLAYS, Overlay.VISITS, Overlay.ERROR, Overlay.STUDY, Overlay.BRIEF)
    SLIDERS = ("learning_rate", "epsilon", "k", "capacity", "learner")
    LAST_SLIDERS = ("discount_rate", "slip", "step_reward", "reward_noise", "step_limit")
    LEGEND_HEIGHT = 26
    HAS_PANELS_IN_A_RACE = MAY_STACK = True
    session: MazeSession

    def __init__(
        self, opened: Opened, options: LaunchOptions, left: LeftRun | None, popups: Popups, worker: Worker
    ) -> None:
        session = MazeSession(opened, options, left)
        camera, editor = Camera(session.run.maze.columns, session.run.maze.rows), MazeEditor(session)
        super().__init__(session, popups, worker, camera, editor)
        self.palette, self.graph = palette.Palette(editor), GraphCard(session, self.race)
        self.study: KStudy | None = None
        self.hovered_cell: Cell | None = None  # on the inspected board
        self.hovered_key: int | None = None  # of the slot under the mouse
        self._side = 0
        self._study_pacer, self._solving = Pacer(), exact.Solving()
        self._warm_learners: set[type] = set()
        self._announced_learner = type(self.run.learner)
        self._fit_overlays()

    @property
    def side(self) -> int:
        """Of a race: the one that the panels are about."""
        return self._side if self.session.rival else 0

    @property
    def inspected(self) -> MazeRun:
        return self.session.runs[self.side]

    def click(self, view: View, point: Point, scale: float) -> None:
        self._side = self.views.index(view)

    def commands(self) -> Commands:
        return super().commands() | {Command.WALK: lambda: self.race.end_then(self.walk)}

    def walk(self) -> None:
        self.popups.notice, self.editor.is_open = None, False
        self.worker.do("Asking the robot", self._start_walk)

    def _start_walk(self) -> None:
        best = best_possible(self.run, Measure.REWARD)
        self.in_front = WalkScene(self.session, self.popups, self.camera, best, self._end_walk)

    def _end_walk(self) -> None:
        self.popups.notice = self.in_front = None

    def announce(self) -> None:
        super().announce()
        run, session = self.run, self.session
        newest = session.runs[-1]
        if type(newest.learner) is not self._announced_learner and not self.editor.is_drawing:
            if "learner" not in newest.level.settings.model_fields_set:
                self.popups.say(f"{newest.learner.TITLE} takes over, as it suits the level's new rules.")
            self._announced_learner = type(newest.learner)
        if self.editor.is_drawing or not exact.is_solved(run):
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
        if self.is_news("first sweep", run.is_sweeping and not run.steps and session.clock.paused):
            self.popups.say("Press . or Step for one sweep, and point at a cell to see its sum.")

    def warm_up(self) -> None:
        for run in self.session.runs:
            run.warm_up()
            run.value_at((0, 0))
            run.chances((slice(1), slice(1)))
            if run.now.is_plain or run.is_sweeping or run.maze.exits.size <= QUICKLY_SOLVED:
                exact.solve(run.answers)
            self._warm_learners.add(type(run.learner))
        if self.run.is_sweeping and not (self.run.steps or self.session.rival):
            self.session.clock.paused = True  # the player steps it sweep by sweep
        self._fit_overlays()

    def _fit_overlays(self) -> None:
        """Only a learner that keeps a hash table has one to show, and the k study is for those that count steps."""
        run = self.inspected
        lacks = {Overlay.TABLE: run.table is None, Overlay.STUDY: not run.learner.COUNTS_STEPS}
        self.OVERLAYS = tuple(overlay for overlay in self.EVERY_OVERLAY if not lacks.get(overlay))

    def shows(self, overlay: Overlay) -> bool:
        return overlay in self.OVERLAYS and super().shows(overlay)

    def toggle(self, overlay: Overlay) -> None:
        super().toggle(overlay)
        if overlay in SHADINGS:  # the floor has one colour at a time
            self.hide(*set(SHADINGS) - {overlay})
            if overlay is not Overlay.VALUES and overlay not in self.overlays:
                self.bring_forward(Overlay.VALUES)

    def update(self, seconds: float, budget: float) -> None:
        is_drawing = self.editor.is_drawing
        if any(type(run.learner) not in self._warm_learners for run in self.session.runs):
            if not is_drawing:
                self.worker.do("Getting the learner ready", self.warm_up)
            return
        if not is_drawing:
            seeds = self.graph.study.waiting_runs if self.graph.study else []
            self._solving.update(self.session.runs + seeds, self.worker.threaded)
        if self.shows(Overlay.GRAPH) and not is_drawing:
            budget = self.graph.update(budget)
        if self.shows(Overlay.STUDY) and not is_drawing:
            if self.study is None or self.study.maze is not self.run.now.safe_maze:
                self.study = KStudy(self.run.now.safe_maze)
                self.worker.do("Preparing the k study", self.study.run.warm_up)
                return
            if not self.study.is_done:
                # Compiled code lets go of Python's lock, so the study has a core of its own.
                with ThreadPoolExecutor(1) as beside:
                    studying = beside.submit(self._study_pacer.spend, budget, self.study.advance)
                    super().update(seconds, budget)
                studying.result()
                return
        super().update(seconds, budget)

    @property
    def is_working(self) -> bool:
        has_k_to_try = self.shows(Overlay.STUDY) and not (self.study and self.study.is_done)
        has_seeds_to_run = self.shows(Overlay.GRAPH) and self.graph.study is not None and not self.graph.study.is_done
        return super().is_working or has_k_to_try or has_seeds_to_run or not self._is_solved

    def end_drag(self) -> None:
        self.palette.pending = {}
        super().end_drag()

    # Panels.

    def wanted_panels(self) -> Sequence[str]:
        if self.is_editing:
            return [*self.overlays, "palette"]
        if self.session.rival and Overlay.GRAPH in self.overlays:  # it has the result
            return [*(name for name in self.overlays if name is not Overlay.GRAPH), Overlay.GRAPH]
        return self.overlays

    def panels(self) -> list[Panel]:
        run, study, is_race = self.inspected, self.study, self.session.rival is not None
        pointed = self.hovered_cell if isinstance(run.learner, Solver) else None
        name = self.race.names[self.side] if is_race else ""
        step = partial(draw_step, run=run, hovered=pointed, name=name)
        graph_height = 150 if self.graph.is_simple else 230 if is_race else 180
        study_look = study, study and len(study.results), run.level.k
        panels = [
            Panel("palette", palette.HEIGHT, 0, self.palette.draw, self.palette.look),
            Panel(Overlay.EQUATION, step_height(run), 0, step, (self.side, pointed), title="This step"),
            Panel(Overlay.GRAPH, graph_height, 1.2, self.graph.draw, self.graph.look, title="Graph"),
            Panel(Overlay.STUDY, 190, 1, self._draw_study, study_look, follows_run=False, title="k study"),
            Panel(Overlay.TABLE, 168, 1, self._draw_table, (self.side, self.hovered_cell), title="Hash table"),
        ]
        self._fit_overlays()
        self.settings.shown_elsewhere = palette.RULES if self.is_editing else ()
        return [panel for panel in panels if panel.name in ("palette", *self.OVERLAYS)]

    def _draw_study(self, pen: Pen, rect: FRect) -> None:
        draw_k_study(pen, rect, self.study or KStudy(self.run.now.safe_maze), self.run.level.k, self.try_k)

    def try_k(self, k: int) -> None:
        self.settings.set("k", k)

    def _draw_table(self, pen: Pen, rect: FRect) -> None:
        run = self.inspected
        self.hovered_key = draw_table(pen, rect, run, self.hovered_cell or run.trail(2)[0])

    def graph_below(self, room: float) -> Panel | None:
        return None

    def status(self, side: int) -> str:
        run = self.session.runs[side]
        if isinstance(run.learner, Solver) and run.is_sweeping:
            return f"sweep {run.learner.progress.sweeps:,}" if exact.is_solved(run) else "solving…"
        if run.proved:
            return f"trial {brief(run.trials + 1)}, proved"
        return f"trial {run.trials + 1:,}"

    # The board.

    @property
    def _is_solved(self) -> bool:
        return all(map(exact.is_solved, self.session.runs))

    def ground_look(self) -> object:
        return tuple(self.overlays), self._is_solved

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        runs = self.session.runs
        draw_knowledge(pen, view, runs[side], self.overlays, legend, runs[:side] + runs[side + 1 :], self._is_solved)

    def draw_heading(self, pen: Pen, strip: FRect, side: int) -> None:
        super().draw_heading(pen, strip, side)
        if self.session.rival and side == self.side:
            port = pen.units(self.views[side].port)
            pen.fill(
                FRect(port.x - 10, strip.y + 4, 3, port.bottom - strip.y + self.LEGEND_HEIGHT - 6), race.COLOURS[side]
            )

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        surface, scale, run, clock = pen.surface, pen.scale, self.session.runs[side], self.session.clock
        point = pen.mouse and (pen.mouse[0] * scale, pen.mouse[1] * scale)
        hovered = cell_at(view, run.maze, point) if point and Rect(view.port).collidepoint(point) else None
        hovered = None if self.editor.is_open or (hovered and run.maze.solid[hovered]) else hovered
        if side == self.side:
            self.hovered_cell = hovered
        self._draw_shared_keys(pen, view, side, hovered or run.trail(2)[-1])
        if hovered:
            actors.highlight(surface, view, hovered, theme.TEXT, scale)
            tip = describe(run, hovered, exact.is_solved(run))
            if side != self.side:
                tip += "\nClick to see this side's steps."
            pen.hot(pen.units(view.port), Board(side), tip)
        actors.draw_run(pen, view, run, self.overlays, clock.phase)
        is_readable = clock.paused or clock.speed < SMOOTH_UP_TO / 2
        if is_readable and (move := last_move(run)):
            actors.draw_caption(surface, view, move, run.now.settings.step_reward, scale)

    def _draw_shared_keys(self, pen: Pen, view: View, side: int, cell: Cell) -> None:
        """The cells of the slot under the mouse, or else those that share a key with `cell`."""
        run = self.session.runs[side]
        key = self.hovered_key if self.shows(Overlay.TABLE) and side == self.side else None
        if run.table is not None and (key or run.level.shares_keys):
            cells = actors.cells_with_key(run.maze, run.level.k, key or int(run.table.keys_of(run.maze.state_of(cell))))
            actors.draw_ties(pen.surface, view, cells, pen.scale)
            if key and len(cells) == 1:
                actors.highlight(pen.surface, view, cells[0], theme.ACCENT, pen.scale)
