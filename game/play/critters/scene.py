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
from ...render.critters.network_panel import Focus, NetworkActions, draw_network, network_of
from ...render.critters.network_parts import Part
from ...render.toolkit.actions import Command, Commands, Overlay
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import brief
from ...sim.critters.run import WorldRun
from ..common import race
from ..common.layout import Panel
from ..common.popups import Popups
from ..common.run_scene import RunScene
from ..common.session import LaunchOptions, LeftRun
from ..common.worker import Worker
from .editor import WorldEditor
from .session import WorldSession

LOG_LENGTH = 256
FOLLOWING_CELL_PIXELS = 46


class WorldScene(RunScene[WorldRun]):
    NAME = "world"
    FIRST_OVERLAYS = (Overlay.SENSES, Overlay.GRAPHS, Overlay.SETTINGS)
    OVERLAYS = (*FIRST_OVERLAYS, Overlay.NETWORK, Overlay.FOLLOW, Overlay.DIAGRAM, Overlay.BRIEF)
    SLIDERS = ("learning_rate", "discount_rate", "exploitation_rate", "learner", "touch_cells", "textures", "seed")

    def __init__(
        self, opened: Opened, options: LaunchOptions, left: LeftRun | None, popups: Popups, worker: Worker
    ) -> None:
        session = WorldSession(opened, options, left)
        camera = world_board.world_camera(*session.run.world.grid.shape)
        super().__init__(session, popups, worker, camera, WorldEditor(session))
        self.focus: Focus | None = None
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
        if self.focus:
            self.focus = Focus(self.focus.animal) if self.focus.animal < len(self.run.world.bodies) else None

    def update(self, seconds: float, budget: float) -> None:
        super().update(seconds, budget)
        if not self.focus:
            return
        body = self.run.world.bodies[self.focus.animal]
        step = self.run.steps if body.alive else int(body.died_at)
        self.energy_log = [entry for entry in self.energy_log if entry[0] < step] + [(step, body.energy, body.earned)]
        if len(self.energy_log) > LOG_LENGTH:
            self.energy_log = self.energy_log[::2]
        if Overlay.FOLLOW in self.overlays and self.views:
            view = self.views[0]
            self.camera.centre = view.to_grid(
                world_board.position_of(view, self.run.world, self.focus.animal, self.session.clock.phase)
            )

    def toggle(self, overlay: Overlay) -> None:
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
        return ["roster", *(name for name in self.overlays if name != Overlay.NETWORK)]

    def panels(self) -> list[Panel]:
        panels = [Panel("roster", 200, 1, partial(world_panels.draw_roster, run=self.run, choose=self.open_critter))]
        if self.focus:
            is_diagram = Overlay.DIAGRAM in self.overlays
            actions = NetworkActions(self.pin, self.imagine, self.stop_imagining)
            draw = partial(draw_network, run=self.run, focus=self.focus, is_diagram=is_diagram, actions=actions)
            panels.append(Panel(Overlay.NETWORK, 400, 1, draw, (self.focus, is_diagram)))
        return panels

    def graph_below(self, room: float) -> Panel | None:
        if self.session.rival:
            sides = zip(self.race.names, race.COLOURS, self.session.runs, strict=True)
            lines: list[world_panels.Line] = [(name, colour, run, None) for name, colour, run in sides]
            draw = partial(world_panels.draw_graphs, lines=lines, baseline=self.baseline)
            return Panel("race", max(150, room * 0.26), 0, draw)
        if Overlay.GRAPHS not in self.overlays:
            return None
        look = self.focus and self.focus.animal, bool(self.energy_log)
        return Panel(Overlay.GRAPHS, max(136, room * 0.21), 0, self._draw_graphs, look)

    def _draw_graphs(self, pen: Pen, rect: FRect) -> None:
        energy_log = (
            (self.focus.animal, self.energy_log)
            if self.focus and self.energy_log and self.shows(Overlay.NETWORK)
            else None
        )
        world_panels.draw_graphs(pen, rect, world_panels.team_lines(self.run), self.baseline, energy_log)

    def status(self, side: int) -> str:
        run = self.session.runs[side]
        alive = np.count_nonzero(run.world.bodies["alive"][: run.level.settings.critter_count])
        return f"{brief(int(alive))} of {brief(run.level.settings.critter_count)} alive"

    def ground_look(self) -> object:
        return None

    def ground_moment(self, view: View) -> object:
        return super().ground_moment(view) if world_board.is_far(view) else None

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        run = self.session.runs[side]
        with pen.clipped(pen.units(view.port)):
            world_board.draw_ground(pen.surface, view, run.world, run.teams)

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        run, clock = self.session.runs[side], self.session.clock
        world_board.draw_life(
            pen.surface, view, run.world, run.teams, clock.phase, min(max(6, 1.5 * clock.speed), 1000)
        )
        if self.focus and (self.shows(Overlay.NETWORK) or Overlay.FOLLOW in self.overlays):
            senses = Overlay.SENSES in self.overlays
            world_board.draw_chosen(pen.surface, view, run.world, self.focus.animal, clock.phase, senses, pen.scale)

    def click(self, view: View, point: Point, scale: float) -> None:
        animal = world_board.animal_at(view, self.run.world, point, self.session.clock.phase, 14 * scale)
        if animal is not None and not self.session.rival:
            self.open_critter(animal)

    def pan(self, pixels: Point) -> None:
        self.hide(Overlay.FOLLOW)
        super().pan(pixels)

    def close_something(self) -> None:
        if self.is_editing or self.session.rival:
            super().close_something()
        elif self.focus and self.focus.imagined:
            self.stop_imagining()
        else:
            self.hide(Overlay.NETWORK, Overlay.FOLLOW)

    def open_critter(self, number: int) -> None:
        if number >= len(self.run.world.bodies):
            super().open_critter(number)
        self.focus, self.energy_log = Focus(number), []
        self.bring_forward(Overlay.NETWORK)
        self.session.revision += 1

    def _choose_neighbour(self, way: int) -> bool:
        """The next living animal, or the next of the dead if none is left. False if there are no animals."""
        alive = self.run.world.bodies["alive"]
        if not len(alive):
            self.popups.say("There are no critters in this world.")
            return False
        first = 0 if way > 0 else -1
        if self.focus:
            first = self.focus.animal + way
        order = (first + way * np.arange(len(alive))) % len(alive)
        self.open_critter(int(order[alive[order].argmax()]))
        return True

    def pin(self, part: Part) -> None:
        if self.focus:
            self.focus = replace(self.focus, pinned=None if part == self.focus.pinned else part)

    def imagine(self, cell: int, texture: int) -> None:
        """What if it felt this there?"""
        if not self.focus:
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
        if not self.focus:
            self._choose_neighbour(1)
        if self.focus:
            print(f"Critter {self.focus.animal} at step {self.run.steps:,}")
            print(network_of(self.run, self.focus).as_text(), flush=True)
            self.popups.say(f"Critter {self.focus.animal}'s weights are printed in the terminal.")
