"""The critters in their world."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from pygame import FRect

from game.lab.baseline import random_baseline
from game.play.common.layout import Panel
from game.play.common.scene import RACE_COLOURS, Scene
from game.play.common.session import Session
from game.play.common.worker import Stage
from game.play.critters.editor import WorldEditor
from game.play.shell.shortcuts import WORLD
from game.render.critters import board as world_board
from game.render.critters import panels as world_panels
from game.render.critters.network_panel import Focus, draw_network, network_of
from game.render.critters.network_parts import Part
from game.render.toolkit.camera import View
from game.render.toolkit.pen import Action, Pen, Point
from game.render.toolkit.widgets import brief
from game.sim.critters.run import WorldRun

DIARY_LENGTH = 256
FOLLOWING_CELL_PIXELS = 46


class WorldScene(Scene):
    KIND = WORLD
    OVERLAYS = ("senses", "graphs", "settings")
    SLIDERS = (
        *("learning_rate", "discount_rate", "exploitation_rate", "learner", "touch_cells", "textures"),
        *("replays", "memory", "hidden_units", "initial_weight", "seed"),
    )

    def __init__(self, session: Session, stage: Stage) -> None:
        camera = world_board.world_camera(*session.run.world.grid.shape)
        super().__init__(session, stage, camera, WorldEditor(session))
        self.focus: Focus | None = None
        self.diary: list[tuple[int, float, float]] = []  # the chosen critter's step, energy and total reward
        self.baseline: WorldRun | None = None

    def warm_up(self) -> None:
        self.baseline = random_baseline(self.run.level)
        self.diary = []
        if self.focus:
            self.focus = Focus(self.focus.animal) if self.focus.animal < len(self.run.world.bodies) else None

    def update(self, seconds: float, budget: float) -> None:
        super().update(seconds, budget)
        if not self.focus:
            return
        body = self.run.world.bodies[self.focus.animal]
        step = self.run.steps if body.alive else int(body.died_at)
        self.diary = [entry for entry in self.diary if entry[0] < step] + [(step, body.energy, body.earned)]
        if len(self.diary) > DIARY_LENGTH:
            self.diary = self.diary[::2]
        if "follow" in self.overlays and self.views:
            view = self.views[0]
            self.camera.centre = view.to_grid(
                world_board.position_of(view, self.run.world, self.focus.animal, self.session.clock.phase)
            )

    def toggle(self, overlay: str) -> None:
        if overlay in ("network", "follow", "diagram") and not self.shows(overlay):
            if not (self.focus or self._choose_neighbour(1)):
                return
            if overlay == "follow" and self.views:
                self.camera.zoom *= max(1, FOLLOWING_CELL_PIXELS / self.views[0].cell_width)
            self.bring_forward(overlay, *["network"] * (overlay == "diagram"))
        else:
            super().toggle(overlay)

    def wishes(self) -> list[str]:
        if self.focus and "network" in self.overlays:
            return self.overlays
        return ["roster", *(name for name in self.overlays if name != "network")]

    def panels(self) -> list[Panel]:
        panels = [Panel("roster", 200, 1, partial(world_panels.draw_roster, run=self.run))]
        if self.focus:
            draw = partial(draw_network, run=self.run, focus=self.focus, overlays=self.overlays)
            panels.append(Panel("network", 400, 1, draw, (self.focus, "diagram" in self.overlays)))
        return panels

    def graph_below(self, room: float) -> tuple[float, Callable[[Pen, FRect], object]] | None:
        if self.session.rival:
            lines: list[Any] = [
                (*racer, None) for racer in zip(self.race_names, RACE_COLOURS, self.session.runs, strict=True)
            ]
            return max(150, room * 0.26), partial(world_panels.draw_graphs, lines=lines, baseline=self.baseline)
        if "graphs" not in self.overlays:
            return None
        return max(136, room * 0.21), self._draw_graphs

    def _draw_graphs(self, pen: Pen, rect: FRect) -> None:
        diary = (self.focus.animal, self.diary) if self.focus and self.diary and self.shows("network") else None
        world_panels.draw_graphs(pen, rect, world_panels.team_lines(self.run), self.baseline, diary)

    def status(self, run: WorldRun) -> str:
        alive = np.count_nonzero(run.world.bodies["alive"][: run.level.settings.critter_count])
        return f"{brief(int(alive))} of {brief(run.level.settings.critter_count)} alive"

    def ground_look(self) -> object:
        return None

    def ground_moment(self, view: View) -> object:
        return self.moment if world_board.is_far(view) else None

    def draw_ground(self, pen: Pen, view: View, run: WorldRun, legend: FRect) -> None:
        with pen.clipped(pen.units(view.port)):
            world_board.draw_ground(pen.surface, view, run.world, run.teams)

    def draw_actors(self, pen: Pen, view: View, run: WorldRun) -> None:
        clock = self.session.clock
        world_board.draw_life(
            pen.surface, view, run.world, run.teams, clock.phase, min(max(6, 1.5 * clock.speed), 1000)
        )
        if self.focus and (self.shows("network") or "follow" in self.overlays):
            senses = "senses" in self.overlays
            world_board.draw_chosen(pen.surface, view, run.world, self.focus.animal, clock.phase, senses, pen.scale)

    def click(self, view: View, point: Point, scale: float) -> None:
        animal = world_board.animal_at(view, self.run.world, point, self.session.clock.phase, 14 * scale)
        if animal is not None and not self.session.rival:
            self.on_choose(animal)

    def pan(self, pixels: Point) -> None:
        self.hide("follow")
        super().pan(pixels)

    def close_something(self) -> Action | None:
        if action := super().close_something():
            return action
        if self.focus and self.focus.imagined:
            return ("feel",)
        self.hide("network", "follow")
        return None

    def on_choose(self, animal: int) -> None:
        self.focus, self.diary = Focus(animal), []
        self.bring_forward("network")
        self.session.revision += 1

    def _choose_neighbour(self, way: int) -> bool:
        """The next living animal, or the next of the dead if none is left. False if there are no animals."""
        alive = self.run.world.bodies["alive"]
        order = np.roll(np.arange(len(alive)), -self.focus.animal - (way > 0) if self.focus else 0)[::way]
        if not len(order):
            self.stage.say("There are no critters in this world.")
            return False
        self.on_choose(int(order[alive[order].argmax()]))
        return True

    def on_next(self) -> None:
        self._choose_neighbour(1)

    def on_previous(self) -> None:
        self._choose_neighbour(-1)

    def on_pin(self, part: Part) -> None:
        if self.focus:
            self.focus = replace(self.focus, pinned=None if part == self.focus.pinned else part)

    def on_feel(self, cell: int | None = None, texture: int = 0) -> None:
        """What if it felt this there? With no cell, back to what it really feels."""
        if not self.focus:
            return
        if cell is None:
            self.focus = replace(self.focus, imagined=None)
            return
        x = network_of(self.run, self.focus).thought.x.clip(0).tolist()
        x[cell] = texture
        focus = replace(self.focus, imagined=tuple(x))
        self.stage.work(
            "Asking the network", lambda: network_of(self.run, focus), lambda _: setattr(self, "focus", focus)
        )

    def on_print(self) -> None:
        if self.focus or self._choose_neighbour(1):
            assert self.focus
            print(f"Critter {self.focus.animal} at step {self.run.steps:,}")
            print(network_of(self.run, self.focus).as_text(), flush=True)
            self.stage.say(f"Critter {self.focus.animal}'s weights are printed in the terminal.")
