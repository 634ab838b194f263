"""A level in which the player sets things up, and then watches the learners try."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from ...errors import InputError
from ...lab.campaign.measures import Verdict
from ...lab.campaign.referee import Referee, deadline, with_seed
from ...lab.campaign.solution import Solution
from ...render.campaign.scores import Curve, Score, graphed
from ...render.toolkit.actions import Action, Command, Commands, Overlay
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Panel
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button
from ...sim.level import Level
from ..critters.world_board import WorldScene
from . import pace
from .dials import Dials
from .draft import Draft
from .level_scene import LevelScene, Stage
from .pieces import Pieces
from .score_so_far import ScoreSoFar, curve_of
from .senses import WiringCard, toggle_cell

SAMPLES, GUESSED_STEPS = 80, 5000
BOARD_OVERLAYS = (Overlay.VALUES, Overlay.ARROWS, Overlay.TRAIL, Overlay.VISITS, Overlay.FOLLOW, Overlay.DIAGRAM)
SANDBOX_COMMANDS = (Command.STEP, Command.BACK, Command.NEXT_CRITTER, Command.PREVIOUS_CRITTER)


class WatchedLevel(LevelScene):
    """The sandbox behind it plays the seed that is shown. A referee runs every seed, a little ahead."""

    def __init__(self, stage: Stage, solution: Solution) -> None:
        """It may compile."""
        super().__init__(stage)
        self.sandbox = sandbox = stage.sandbox
        self.OVERLAYS = (Overlay.BRIEF, *(overlay for overlay in BOARD_OVERLAYS if overlay in sandbox.OVERLAYS))
        self.draft = Draft(stage.level, solution, self._take_up_draft)
        self.dials = Dials(self.draft, bool(self.session.options.own_learner))
        self.pieces, self.wiring = Pieces(self.draft, self.popups), WiringCard(self.draft)
        self.referee: Referee | None = None  # from when the try begins
        self.seed_shown, self.hurry = 0, 1.0
        self._has_ended = False  # the show is at its end, and its result has been given
        self.session.finish = deadline(self.challenge)
        self._show()
        if isinstance(sandbox, WorldScene):
            sandbox.show_senses()
            if "felt_cells" in self.challenge.allow:
                sandbox.on_cell_click, sandbox.cells_offered = partial(toggle_cell, self.draft, self.popups), 18

    # Setting up.

    def _show(self) -> None:
        self.session.start_with(with_seed(self.draft.built, self.seed_shown))
        self.sandbox.warm_up()
        if self.session.options.own_learner:  # its file has just been read again, and may have been mended
            self.referee = None
        self.session.clock.paused, self._has_ended, self.result = True, False, None

    def _take_up_draft(self, may_compile: bool) -> None:
        """A change ends the try that was under way."""
        if self.referee and self.referee.verdict:
            self.last_curve = curve_of(self.referee.samples)
        self.referee = None
        self.bring_back_task()
        self.stage.progress.keep_draft(self.stage.path, self.draft.solution)
        if may_compile:
            self.sandbox.worker.do("Getting the learner ready", self._show)
        else:
            self._show()

    def try_restorer(self) -> Callable[[int], object]:
        return self._restore_try

    def _restore_try(self, number: int) -> None:
        if solution := self.stage.progress.tries(self.stage.path)[number - 1].solution:
            self.draft.change(solution, may_compile=True)

    def level_as_built(self) -> Level:
        return self.draft.built

    def retry(self) -> None:
        self._show()
        self.bring_back_task()

    # Watching.

    @property
    def is_over(self) -> bool:
        return bool(deadline(self.challenge).is_reached(self.run) or self.session.halt)

    def watch_or_pause(self) -> None:
        if self.is_over:
            self.retry()
        if self.session.clock.paused and not self.run.steps:
            self.overlays = []
        self.sandbox.controls.pause()

    def skip(self) -> None:
        self.overlays, self._has_ended = [], False
        self.session.jumping_to = deadline(self.challenge)

    def show_seed(self, number: int) -> None:
        """At the same point of its own run."""
        at, was_paused, had_ended = self._so_far.at, self.session.clock.paused, self._has_ended
        self.seed_shown = number
        self._show()
        self.session.jumping_to = deadline(self.challenge, None if had_ended else at)
        self.session.clock.paused, self._has_ended = was_paused, had_ended

    def _hasten(self, factor: float) -> None:
        self.hurry = min(max(self.hurry * factor, 1 / 64), 16)

    def commands(self) -> Commands:
        borrowed = {name: run for name, run in self.sandbox.commands().items() if name in SANDBOX_COMMANDS}
        own: Commands = {
            Command.PAUSE: self.watch_or_pause,
            Command.JUMP: self.skip,
            Command.FASTER: partial(self._hasten, 2),
            Command.SLOWER: partial(self._hasten, 0.5),
        }
        return super().commands() | borrowed | own

    def buttons(self) -> tuple[Button, ...]:
        label = "Go on" if self.session.clock.paused else "Pause"
        if self.is_over or (self.session.clock.paused and not self.run.steps):
            label = "Watch again" if self.run.steps else "Watch"
        return (
            Button(label, Command.PAUSE, True, "Space"),
            Button("Step", Command.STEP, tip="The full stop key; the comma goes back"),
            Button("Skip to the end", Command.JUMP, tip="J"),
            Button("Retry", Command.RESET, tip="R"),
        )

    @property
    def _is_judging(self) -> bool:
        return self.referee is not None and self.referee.verdict is None

    @property
    def is_working(self) -> bool:
        return self._is_judging or self.sandbox.is_working

    def update(self, seconds: float, budget: float) -> None:
        super().update(seconds, budget)
        session = self.session
        if self.referee is None and (self.run.steps or session.jumping_to or not session.clock.paused):
            self.referee = Referee(self.stage.level, self.draft.solution, session.options.own_learner, SAMPLES)
        if self.referee and self._is_judging:
            share = 1 if self.is_over else 0.6
            self._let_referee_work(self.referee, budget * share)
            budget *= 1 - share
        session.clock.speed = self.hurry * pace.speed_at(self.run.steps, self._total_steps)
        self.sandbox.update(seconds, budget)
        if isinstance(self.sandbox, WorldScene) and self.sandbox.run.life and not self.sandbox.card.chosen:
            self.sandbox.choose_the_youngest()
        if not (session.clock.paused or session.jumping_to) and self._has_died_out:
            self.skip()
        if not self.is_over:
            self._has_ended &= session.jumping_to is not None
        elif not self._has_ended and self.referee and self.referee.verdict:
            self._end_show(self.referee, self.referee.verdict)

    def _end_show(self, referee: Referee, verdict: Verdict) -> None:
        """If a run has broken down, the show ends on that one, and on the critter that it blames."""
        session, halted = self.session, [number for number, run in enumerate(referee.runs) if run.halt]
        if halted and self.seed_shown != halted[0] and not session.failure:
            self.show_seed(halted[0])
            self.skip()
            return
        session.clock.paused, session.jumping_to, self._has_ended = True, None, True
        if self.main_explains_result:
            self.sandbox.tell_halt()
        self.end_try(None if session.options.own_learner else self.draft.solution, verdict)

    def _let_referee_work(self, referee: Referee, seconds: float) -> None:
        try:
            referee.work(seconds)
        except InputError:  # the player's own learner has failed
            self.referee = None
            self.retry()
            raise

    @property
    def _has_died_out(self) -> bool:
        return isinstance(self.sandbox, WorldScene) and not self.sandbox.run.world.bodies["alive"].any()

    @property
    def _total_steps(self) -> int:
        if self.referee and self.referee.verdict:
            return self.referee.runs[self.seed_shown].steps
        return self.challenge.steps or GUESSED_STEPS

    # The score.

    @property
    def _so_far(self) -> ScoreSoFar:
        return ScoreSoFar(self.draft, self.referee, self.run, self.is_over)

    def curve(self) -> tuple[Curve, int]:
        now, length = curve_of(self._so_far.samples), self.challenge.length
        if self.challenge.prove:  # that may come long before the deadline
            furthest = max((at for at, _ in [*now, *self.last_curve]), default=0)
            length = min(length, max(10, round(1.25 * furthest)))
        return now, length

    def score(self) -> Score:
        so_far, pace_words = self._so_far, "" if self.session.clock.paused else "speeding up"
        if self.hurry != 1:
            pace_words = f"at {self.hurry:g} × the pace"
        seeds = so_far.seeds(self.seed_shown, self.show_seed)
        return Score(so_far.measured(), *so_far.progress(pace_words), self.best_stars, seeds)

    # Panels.

    def main_panels(self) -> list[Panel]:
        sandbox = self.sandbox
        if isinstance(sandbox, WorldScene):
            return [sandbox.critter_card()]
        has_table = bool({"k", "capacity"} & set(self.challenge.allow))
        panels = {panel.name: panel for panel in sandbox.panels()}
        wanted = [Overlay.TABLE, Overlay.EQUATION] if has_table else [Overlay.EQUATION]
        return [panels[name] for name in wanted if name in panels]

    @property
    def main_explains_result(self) -> bool:
        return isinstance(self.sandbox, WorldScene) and self.sandbox.blamed is not None

    def control_panels(self) -> list[Panel]:
        return [panel for panel in (self.wiring.panel(), self.pieces.panel(), self.dials.panel()) if panel]

    def panel_beside_graph(self) -> Panel | None:
        if isinstance(self.sandbox, WorldScene):
            keys = graphed(self.challenge)
            return self.score_graph(keys[1]) if len(keys) > 1 else self.sandbox.feed()
        return next(panel for panel in self.sandbox.panels() if panel.name == Overlay.GRAPH)

    def panels_below(self, room: FRect) -> list[Panel]:
        return [self.sandbox.rewind_panel()]

    # The board is the sandbox's.

    @property
    def moment(self) -> object:
        return self.sandbox.moment

    @property
    def redraw_delay(self) -> float:
        return self.sandbox.redraw_delay

    def toggle(self, overlay: Overlay) -> None:
        if overlay == Overlay.BRIEF:
            super().toggle(overlay)
        else:
            self.sandbox.toggle(overlay)

    def is_on(self, action: Action) -> bool:
        return super().is_on(action) if action is Overlay.BRIEF else self.sandbox.is_on(action)

    def close_something(self) -> None:
        if self.result:
            super().close_something()
        elif isinstance(self.sandbox, WorldScene):
            self.sandbox.card.stop_imagining()

    def draw_boards(self, cache: PanelCache, pen: Pen, room: FRect) -> None:
        self.sandbox.draw_boards(cache, pen, room)
        self.views = self.sandbox.views

    def draw_over_board(self, pen: Pen) -> None:
        self.sandbox.draw_over(pen)
        with pen.clipped(pen.units(self.views[0].port)):
            self.pieces.draw(pen, self.views[0], self.is_editing)

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        self.sandbox.draw_ground(pen, view, side, legend)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        self.sandbox.draw_actors(pen, view, side)

    @property
    def is_editing(self) -> bool:
        return bool(self.challenge.pieces) and self.session.clock.paused

    def click(self, view: View, point: Point, scale: float) -> None:
        self.sandbox.click(view, point, scale)

    def stroke(self, view: View, point: Point) -> None:
        self.pieces.stroke(view, point)

    def pan(self, pixels: Point) -> None:
        self.sandbox.pan(pixels)

    def end_drag(self) -> None:
        self.pieces.end_stroke()
        self.dials.pending = {}
