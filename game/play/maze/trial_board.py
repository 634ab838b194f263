"""What the boards of a grid and of a task share: the graph, the status, and solving in the background."""

from collections.abc import Sequence
from functools import partial

from ...render.maze.overlays import ERROR, GRAPH
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.pen import Point
from ...render.toolkit.widgets import brief
from ...sim.maze.answers import QUICKLY_SOLVED
from ...sim.maze.solver import Solver
from ...sim.maze.trial_run import AnyTrialRun
from ..common.board import RunBoard
from ..common.editor import Editor
from ..common.popups import Popups
from ..common.worker import Worker
from .graph_card import GraphCard
from .trial_session import SomeTrialRun, TrialSession, is_solved, is_waiting, solve


class TrialBoard(RunBoard[SomeTrialRun]):
    HAS_PANELS_IN_A_RACE = MAY_STACK = True

    def __init__(
        self, session: TrialSession[SomeTrialRun], popups: Popups, worker: Worker, camera: Camera, editor: Editor
    ) -> None:
        super().__init__(session, popups, worker, camera, editor)
        self.graph, self._solver = GraphCard(session, worker), Worker(worker.threaded, wait=0.004)
        self._warm_learners: set[type] = set()

    def warm_up(self) -> None:
        for run in self.session.runs:
            run.warm_up()
            corner = (slice(1),) * len(run.level.shape)
            run.values(corner), run.chances(corner)
            if run.now.is_plain or run.is_sweeping or run.now.can_stand.size <= QUICKLY_SOLVED:
                solve(run.answers)
            self._warm_learners.add(type(run.learner))
        if self.run.is_sweeping and not (self.run.steps or self.session.rival):
            self.session.clock.paused = True  # the player steps it sweep by sweep

    def update(self, seconds: float, budget: float) -> None:
        is_drawing = self.editor.is_drawing
        if any(type(run.learner) not in self._warm_learners for run in self.session.runs):
            if not is_drawing:
                self.worker.do("Getting the learner ready", self.warm_up)
            return
        if not is_drawing:
            self._solve_in_background()
            budget = self.graph.update(budget) if self.overlays.shows(GRAPH) else budget
        self.session.update(seconds, budget)

    def _solve_in_background(self) -> None:
        """Solve one level at a time, so that dragging a slider does not pile up work."""
        self._solver.threaded = self.worker.threaded
        self._solver.collect()
        seed_run = self.graph.study and self.graph.study.run
        runs: list[AnyTrialRun] = [*self.session.runs]
        for run in runs + ([seed_run] if seed_run and is_waiting(seed_run) else []):
            if self._needs_solving(run) and not self._solver.job:
                self._solver.do("Solving", partial(solve, run.answers))

    def _needs_solving(self, run: AnyTrialRun) -> bool:
        """A large level takes seconds and gigabytes, so it is solved only for a solver or for the error overlay."""
        return not is_solved(run) and (run.answers.is_quick or run.is_sweeping or self.overlays.shows(ERROR))

    @property
    def is_calculating(self) -> bool:
        has_seeds_to_run = self.overlays.shows(GRAPH) and self.graph.study is not None and not self.graph.study.is_done
        return has_seeds_to_run or any(map(self._needs_solving, self.session.runs))

    @property
    def _is_solved(self) -> bool:
        return all(map(is_solved, self.session.runs))

    def announce(self) -> None:
        super().announce()
        if self.is_news("first sweep", self.run.is_sweeping and not self.run.steps and self.session.clock.paused):
            self.popups.say("Press . or Step for one sweep, and point at a state to see its sum.")

    def status(self, side: int) -> str:
        run = self.session.runs[side]
        if isinstance(run.learner, Solver) and run.is_sweeping:
            return f"sweep {run.learner.progress.sweeps:,}" if is_solved(run) else "solving…"
        return f"trial {brief(run.trials + 1)}, proved" if run.proved else f"trial {run.trials + 1:,}"

    def click(self, view: View, point: Point, scale: float) -> None:
        self.side = self.views.index(view)

    def wanted_panels(self) -> Sequence[str]:
        if self.is_editing:
            return [*self.overlays.on, "editor"]
        if self.session.rival:  # the graph has the result
            return sorted(self.overlays.on, key=lambda overlay: overlay is GRAPH)
        return self.overlays.on
