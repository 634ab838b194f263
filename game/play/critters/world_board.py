"""The critters in their world."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from pygame import FRect

from ...lab.baseline import random_baseline
from ...levels.opened import Opened
from ...render.critters import board as world_board
from ...render.critters import panels as world_panels
from ...render.critters.board import SYMBOLS
from ...render.critters.inspection import RING_ONE, Focus, network_of
from ...render.critters.life_stories import Biography, draw_feed
from ...render.critters.panels import draw_genes
from ...render.toolkit.actions import Command, Commands, Overlay
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Panel
from ...render.toolkit.notices import draw_notice_card
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import brief
from ...sim.critters.chronicle import NOBODY
from ...sim.critters.names import name_of
from ...sim.critters.run import WorldRun
from ...sim.critters.things import CRITTER
from ..common import race
from ..common.popups import Popups
from ..common.run_scene import RunScene
from ..common.session import LaunchOptions, LeftRun
from ..common.worker import Worker
from .critter_card import CritterCard, Tab
from .skills import Lessons
from .world_session import WorldEditor, WorldSession, WorldTools

LOG_LENGTH = 256
FULL_STEPS = 100  # for which the world is called full after a birth has had to wait
FOLLOWING_CELL_PIXELS = 46
HALT_HEIGHT = 176


class WorldScene(RunScene[WorldRun]):
    NAME = "world"
    FIRST_OVERLAYS = (Overlay.SENSES, Overlay.GRAPHS, Overlay.SETTINGS)
    OVERLAYS = (*FIRST_OVERLAYS, Overlay.NETWORK, Overlay.FOLLOW, Overlay.DIAGRAM, Overlay.BRIEF)
    SLIDERS = ("learning_rate", "discount_rate", "exploitation_rate", "learner", "touch_cells", "textures", "seed")
    LEGEND_HEIGHT = 26

    def __init__(
        self, opened: Opened, options: LaunchOptions, left: LeftRun | None, popups: Popups, worker: Worker
    ) -> None:
        session = WorldSession(opened, options, left)
        camera = world_board.world_camera(*session.run.world.grid.shape)
        super().__init__(session, popups, worker, camera, WorldEditor(session))
        self.tools = WorldTools(session, popups, worker)
        self.card = CritterCard(session, worker, self.open_critter)
        self.on_cell_click: Callable[[int], object] | None = None  # set where the player chooses the felt cells
        self.cells_offered = RING_ONE  # to choose them from: one ring, or all 18
        self.energy_log: list[tuple[int, float, float]] = []  # the chosen critter's step, energy and total reward
        self.lessons = Lessons()
        self.baseline: WorldRun | None = None

    def commands(self) -> Commands:
        return super().commands() | {
            Command.NEXT_CRITTER: partial(self._choose_neighbour, 1),
            Command.PREVIOUS_CRITTER: partial(self._choose_neighbour, -1),
            Command.PRINT_WEIGHTS: self.print_weights,
        }

    def warm_up(self) -> None:
        self.baseline = None if self.session.finish else random_baseline(self.run.level)
        self.energy_log, self.lessons = [], Lessons()
        self.card.choose(self.focus.animal if self.focus else None)

    @property
    def focus(self) -> Focus | None:
        return self.card.focus

    def update(self, seconds: float, budget: float) -> None:
        super().update(seconds, budget)
        self.lessons.watch(self.run)
        if not (focus := self.card.chosen):
            return
        self.card.who = Biography.of(self.run, focus.animal)
        body = self.card.who.body
        step = self.run.steps if body.alive else int(body.died_at)
        self.energy_log = [entry for entry in self.energy_log if entry[0] < step] + [(step, body.energy, body.earned)]
        if len(self.energy_log) > LOG_LENGTH:
            self.energy_log = self.energy_log[::2]
        if Overlay.FOLLOW in self.overlays and self.views:
            view = self.views[0]
            self.camera.centre = view.to_grid(
                world_board.position_of(view, self.run.world, focus.animal, self.session.clock.phase)
            )

    def toggle(self, overlay: Overlay) -> None:
        if overlay == Overlay.DIAGRAM and self.card.tab != Tab.WEIGHTS:
            self.card.show(Tab.WEIGHTS)
            self.hide(overlay)
        if overlay in (Overlay.NETWORK, Overlay.FOLLOW, Overlay.DIAGRAM) and not self.shows(overlay):
            if not (self.focus or self._choose_neighbour(1)):
                return
            if overlay == Overlay.FOLLOW and self.views:
                self.camera.zoom *= max(1, FOLLOWING_CELL_PIXELS / self.views[0].cell_width)
            self.bring_forward(overlay)
            if overlay == Overlay.DIAGRAM:
                self.bring_forward(Overlay.NETWORK)
        else:
            super().toggle(overlay)

    @property
    def blamed(self) -> int | None:
        """The critter whose network has stopped the run. A race has no room to show it."""
        return None if self.session.rival else self.run.diverged_animal

    def tell_halt(self) -> None:
        """A divergence is told under the board, where it cannot hide the critter that it blames."""
        if self.blamed is None:
            super().tell_halt()
        else:
            self.card.show(Tab.WEIGHTS)
            self.open_critter(self.blamed)

    def wanted_panels(self) -> Sequence[str]:
        if self.focus and Overlay.NETWORK in self.overlays:
            return self.overlays
        return ["feed", "crowd", *(name for name in self.overlays if name != Overlay.NETWORK)]

    def panels(self) -> list[Panel]:
        roster = partial(world_panels.draw_roster, run=self.run, choose=self.open_critter)
        panels = [
            Panel("crowd", 240, 5, partial(draw_genes, run=self.run))
            if self.run.life
            else Panel("crowd", 200, 5, roster),
            self.feed(),
        ]
        if self.focus:
            panels.append(self.critter_card(can_close=True))
        return panels

    def feed(self) -> Panel:
        """The card "In the meadow"."""
        news = tuple(self.lessons.news)
        return Panel("feed", 110, 1, partial(draw_feed, run=self.run, lessons=news), news)

    def critter_card(self, can_close: bool = False) -> Panel:
        """The chosen critter's card, with its tabs."""
        return self.card.panel(Overlay.DIAGRAM in self.overlays, can_close, self.on_cell_click, self.cells_offered)

    def show_senses(self) -> None:
        """Open the card on its Senses tab, for the first living critter."""
        self.card.choose(None)
        self.card.show(Tab.SENSES)
        self._choose_neighbour(1)

    def choose_the_youngest(self) -> None:
        """Of the living critters, if there is one: it has the longest left to be watched."""
        world = self.run.world
        living = np.flatnonzero(world.bodies["alive"] & (world.bodies["kind"] == CRITTER))
        if len(living):
            self.open_critter(int(living[world.chronicle.stories["number"][living].argmax()]))

    def graph_below(self, room: float) -> Panel | None:
        if self.blamed is not None:
            return Panel("halt", HALT_HEIGHT, 0, partial(draw_notice_card, notice=self.halt_notice()))
        if self.session.rival:
            sides = zip(self.race.names, race.COLOURS, self.session.runs, strict=True)
            lines: list[world_panels.Line] = [(name, colour, run, None) for name, colour, run in sides]
            gene = self.tools.colour_by.value if self.tools.colour_by in SYMBOLS else None
            draw = partial(world_panels.draw_graphs, lines=lines, baseline=self.baseline, gene=gene)
            return Panel("race", max(150, room * 0.26), 0, draw, gene)
        if Overlay.GRAPHS not in self.overlays:
            return None
        look = self.focus and self.focus.animal, bool(self.energy_log)
        return Panel(Overlay.GRAPHS, max(136, room * 0.21), 0, self._draw_graphs, look)

    def _draw_graphs(self, pen: Pen, rect: FRect) -> None:
        energy_log = (
            (name_of(self.card.who.story.number), self.energy_log)
            if self.card.who and self.energy_log and self.shows(Overlay.NETWORK)
            else None
        )
        world_panels.draw_graphs(pen, rect, world_panels.team_lines(self.run), self.baseline, energy_log)

    def status(self, side: int) -> str:
        run = self.session.runs[side]
        alive = brief(world_panels.critters_alive(run))
        if not run.life:
            return f"{alive} of {brief(run.level.settings.critter_count)} alive"
        is_full = run.life.counts.full_at and run.steps - run.life.counts.full_at < FULL_STEPS
        return f"{alive} alive, full" if is_full else f"{alive} alive"

    def ground_look(self) -> object:
        return self.tools.colour_by

    def ground_moment(self, view: View) -> object:
        return super().ground_moment(view) if world_board.is_far(view, self.run.world) else None

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        run = self.session.runs[side]
        with pen.clipped(pen.units(view.port)):
            world_board.draw_ground(pen.surface, view, run.world, run.teams, self.tools.colours(side))

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        run, clock = self.session.runs[side], self.session.clock
        focus, chosen = self.card.chosen, None
        is_wanted = self.shows(Overlay.NETWORK) or Overlay.FOLLOW in self.overlays
        if focus and is_wanted and (side == 0 or not run.life):  # in a rival with births, the slot is another's
            chosen = focus.animal
        if not world_board.is_far(view, run.world):
            linger, colours = min(max(6, 1.5 * clock.speed), 1000), self.tools.colours(side)
            world_board.draw_life(pen.surface, view, run.world, run.teams, clock.phase, linger, colours, chosen)
        if chosen is not None:
            felt = run.level.settings.felt if Overlay.SENSES in self.overlays else ()
            world_board.draw_chosen(pen.surface, view, run.world, chosen, clock.phase, felt, pen.scale)
        if self.can_drop:
            self.tools.draw_in_hand(pen, view)

    def draw_over(self, pen: Pen) -> None:
        super().draw_over(pen)
        for side, view in enumerate(self.views):
            port = pen.units(view.port)
            strip = FRect(port.x + 4, port.bottom + 4, port.w - 8, self.LEGEND_HEIGHT)
            self.tools.draw_strip(pen, strip, side, self.can_drop)

    @property
    def can_drop(self) -> bool:
        return not (self.session.rival or self.session.finish or self.is_editing)

    def click(self, view: View, point: Point, scale: float) -> None:
        if self.can_drop and self.tools.in_hand is not None:
            self.tools.drop_at(view, point)
            return
        animal = world_board.animal_at(view, self.run.world, point, self.session.clock.phase, 14 * scale)
        if animal is not None and not self.session.rival:
            self.open_critter(animal)

    def pan(self, pixels: Point) -> None:
        self.hide(Overlay.FOLLOW)
        super().pan(pixels)

    def close_something(self) -> None:
        if self.is_editing or self.session.rival:
            super().close_something()
        elif self.tools.in_hand is not None:
            self.tools.in_hand = None
        elif self.card.is_imagining:
            self.card.stop_imagining()
        else:
            self.hide(Overlay.NETWORK, Overlay.FOLLOW)

    def open_critter(self, number: int) -> None:
        if not self.card.has_lived(number):
            super().open_critter(number)
        self.card.choose(number)
        self.energy_log = []
        self.bring_forward(Overlay.NETWORK)
        self.session.revision += 1

    def _choose_neighbour(self, way: int) -> bool:
        """The next living animal, or the next of the dead if none is left. False if there are no animals."""
        alive, has_lived = self.run.world.bodies["alive"], self.run.world.chronicle.stories["number"] != NOBODY
        if not has_lived.any():
            self.popups.say("There are no critters in this world.")
            return False
        first = 0 if way > 0 else -1
        if self.focus:
            first = self.focus.animal + way
        order = (first + way * np.arange(len(alive))) % len(alive)
        self.open_critter(int(order[(alive if alive.any() else has_lived)[order].argmax()]))
        return True

    def print_weights(self) -> None:
        if not self.card.chosen:
            self._choose_neighbour(1)
        if self.focus and self.card.who:
            print(f"Critter {self.card.who.story.number} at step {self.run.steps:,}")
            print(network_of(self.run, self.focus).as_text(), flush=True)
            self.popups.say(f"{name_of(self.card.who.story.number)}'s weights are printed in the terminal.")
