"""The critters in their world."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from pygame import FRect

from ...lab.baseline import random_baseline
from ...levels.opened import Opened
from ...render.critters import board as world_board
from ...render.critters import panels as world_panels
from ...render.critters.biography import Biography, draw_biography
from ...render.critters.colouring import SYMBOLS
from ...render.critters.feed import draw_feed
from ...render.critters.gene_panel import draw_genes
from ...render.critters.network_panel import Focus, NetworkActions, draw_network, network_of
from ...render.critters.network_parts import Part
from ...render.toolkit.actions import Call, Command, Commands, Overlay
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button, brief
from ...sim.critters.chronicle import NOBODY
from ...sim.critters.names import name_of
from ...sim.critters.run import WorldRun
from ...sim.critters.things import CRITTER
from ..common import race
from ..common.layout import Panel
from ..common.popups import Popups
from ..common.run_scene import RunScene
from ..common.session import LaunchOptions, LeftRun
from ..common.worker import Worker
from .editor import WorldEditor
from .session import WorldSession
from .tools import WorldTools

LOG_LENGTH = 256
FULL_STEPS = 100  # for which the world is called full after a birth has had to wait
FOLLOWING_CELL_PIXELS = 46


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
        self.focus: Focus | None = None
        self.who: Biography | None = None  # the chosen critter, as it last was while it had its slot
        self.shows_life = False  # in place of its network
        self.energy_log: list[tuple[int, float, float]] = []  # the chosen critter's step, energy and total reward
        self.baseline: WorldRun | None = None

    def commands(self) -> Commands:
        return super().commands() | {
            Command.NEXT_CRITTER: partial(self._choose_neighbour, 1),
            Command.PREVIOUS_CRITTER: partial(self._choose_neighbour, -1),
            Command.PRINT_WEIGHTS: self.print_weights,
        }

    def warm_up(self) -> None:
        self.baseline = random_baseline(self.run.level)
        self.energy_log = []
        if self.focus and self._has_lived(self.focus.animal):
            self.focus, self.who = Focus(self.focus.animal), Biography.of(self.run, self.focus.animal)
        else:
            self.focus = self.who = None

    def _has_lived(self, slot: int) -> bool:
        stories = self.run.world.chronicle.stories
        return slot < len(stories) and bool(stories[slot].number != NOBODY)

    @property
    def chosen(self) -> Focus | None:
        """The focus, unless its critter's slot is now another's, or the run has gone back to before its birth."""
        if not (self.focus and self.who and self._has_lived(self.focus.animal)):
            return None
        return (
            self.focus if self.run.world.chronicle.stories[self.focus.animal].number == self.who.story.number else None
        )

    def update(self, seconds: float, budget: float) -> None:
        super().update(seconds, budget)
        if not (focus := self.chosen):
            return
        self.who = Biography.of(self.run, focus.animal)
        body = self.who.body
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
        if overlay == Overlay.DIAGRAM and self.shows_life:
            self.shows_life = False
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
            Panel("feed", 110, 1, partial(draw_feed, run=self.run)),
        ]
        if self.focus:
            look = self.focus, bool(self.chosen), self.shows_life, Overlay.DIAGRAM in self.overlays
            panels.append(Panel(Overlay.NETWORK, 400, 1, self._draw_critter, look))
        return panels

    def _draw_critter(self, pen: Pen, rect: FRect) -> None:
        """Once its slot is another's, there is no network left to show, but its life can still be told."""
        focus, is_diagram = self.chosen, Overlay.DIAGRAM in self.overlays
        tabs = []
        if focus:
            is_lit = is_diagram and not self.shows_life
            tabs.append(Button("diagram", Overlay.DIAGRAM, is_lit, "Units and connections, or the matrix"))
        if focus and self.run.life:
            tabs.append(Button("life", Call(self.toggle_life), self.shows_life, "Its genes, ancestors and children"))
        if focus and not self.shows_life:
            actions = NetworkActions(self.pin, self.imagine, self.stop_imagining)
            draw_network(pen, rect, self.run, focus, is_diagram, actions, tabs)
        elif who := Biography.of(self.run, focus.animal) if focus else self.who:
            draw_biography(pen, rect, self.run, who, tabs, self.open_critter)

    def toggle_life(self) -> None:
        self.shows_life = not self.shows_life

    def graph_below(self, room: float) -> Panel | None:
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
            (name_of(self.who.story.number), self.energy_log)
            if self.who and self.energy_log and self.shows(Overlay.NETWORK)
            else None
        )
        world_panels.draw_graphs(pen, rect, world_panels.team_lines(self.run), self.baseline, energy_log)

    def status(self, side: int) -> str:
        run = self.session.runs[side]
        alive = brief(sum(run.measures.alive(t) for t, team in enumerate(run.teams) if team.kind == CRITTER))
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
        if not world_board.is_far(view, run.world):
            linger = min(max(6, 1.5 * clock.speed), 1000)
            world_board.draw_life(
                pen.surface, view, run.world, run.teams, clock.phase, linger, self.tools.colours(side)
            )
        focus = self.chosen
        is_wanted = self.shows(Overlay.NETWORK) or Overlay.FOLLOW in self.overlays
        if focus and is_wanted and (side == 0 or not run.life):  # in a rival with births, the slot is another's
            senses = Overlay.SENSES in self.overlays
            world_board.draw_chosen(pen.surface, view, run.world, focus.animal, clock.phase, senses, pen.scale)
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
        return not (self.session.rival or self.is_editing)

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
        elif self.focus and self.focus.imagined:
            self.stop_imagining()
        else:
            self.hide(Overlay.NETWORK, Overlay.FOLLOW)

    def open_critter(self, number: int) -> None:
        if not self._has_lived(number):
            super().open_critter(number)
        self.focus, self.who, self.energy_log = Focus(number), Biography.of(self.run, number), []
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

    def pin(self, part: Part) -> None:
        if self.focus:
            self.focus = replace(self.focus, pinned=None if part == self.focus.pinned else part)

    def imagine(self, cell: int, texture: int) -> None:
        """What if it felt this there?"""
        if not (self.focus and self.chosen):
            return
        x = network_of(self.run, self.focus).thought.x.clip(0).tolist()
        x[cell] = texture
        focus = replace(self.focus, imagined=tuple(x))

        def show(_network: object) -> None:
            self.focus = focus

        self.worker.do("Asking the network", partial(network_of, self.run, focus), show)

    def stop_imagining(self) -> None:
        if self.focus:
            self.focus = replace(self.focus, imagined=None)

    def print_weights(self) -> None:
        if not self.chosen:
            self._choose_neighbour(1)
        if self.focus and self.who:
            print(f"Critter {self.who.story.number} at step {self.run.steps:,}")
            print(network_of(self.run, self.focus).as_text(), flush=True)
            self.popups.say(f"{name_of(self.who.story.number)}'s weights are printed in the terminal.")
