"""The board and the panels of the critters in their world, and the chosen critter's card."""

from collections.abc import Callable, Sequence
from copy import copy
from enum import StrEnum
from functools import partial
from typing import Any

import numpy as np
from pygame import FRect

from ...lab.runs import random_baseline
from ...render.critters import hex_board, world_overlays, world_panels
from ...render.critters.biography import Biography, SkillWatcher, draw_biography, draw_feed, draw_heading
from ...render.critters.inspection import Focus, Network, network_of, things_shown, think
from ...render.critters.senses_tab import draw_senses
from ...render.critters.weights_tab import draw_network
from ...render.critters.wires import Wires, draw_table, draw_wires
from ...render.critters.world_overlays import DIAGRAM, FOLLOW, GRAPHS, NETWORK, SENSES
from ...render.toolkit import theme, widgets
from ...render.toolkit.actions import SETTINGS, Call, Command, Commands, Overlay
from ...render.toolkit.bars import SIDE_COLOURS
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Draw, Panel
from ...render.toolkit.notices import draw_notice_card
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import brief
from ...sim.challenge import Challenge
from ...sim.critters.event_log import NOBODY, name_of
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ATE, BUMPED, EMPTY, POISONED, TEXTURE_OF
from ...sim.engine.background import is_compiling
from ...sim.learners.table import Table
from ..common.board import RunBoard, Tip, mouse_on
from ..common.popups import Popups
from ..common.session import SMOOTH_UP_TO
from ..common.worker import Worker
from .world_session import WorldEditor, WorldSession

LOG_LENGTH, FOLLOWING_CELL_PIXELS, HALT_HEIGHT, CARD_HEIGHT = 256, 46, 176, 330
KEPT_IN_STEP_UP_TO = 30  # steps a second. Up to there the card is never a frame behind the board
WRAPPED_FROM = 1.1  # the zoom from which a following camera also shows what is beyond the world's edges
FULL_STEPS = 100  # for which the world is called full after a birth has had to wait
CLICK_TIP = "Click a critter to see what it feels, and what it has learned."
LEVELS_TIP = "Your turn: each level of the campaign is a puzzle for you to solve."


def sound_of(body: Any, step: int) -> str:
    if not body.alive:
        return "fall" if body.died_at == step else ""
    return {ATE: "meal", BUMPED: "bump", POISONED: "fall"}.get(int(body.outcome), "")


class WorldBoard(RunBoard[WorldRun]):
    session: WorldSession
    NAME, RUNS, GOES_UNDER_CARDS = "world", "meadows", True
    OVERLAYS = world_overlays.WORLD_OVERLAYS
    FIRST_OVERLAYS = (SENSES, GRAPHS, SETTINGS)
    SLIDERS = ("learning_rate", "discount_rate", "exploitation_rate", "learner", "touch_cells", "textures", "seed")
    tips = (
        Tip("click", 2, CLICK_TIP, "Pick one", (Command.NEXT_CRITTER,)),
        Tip("levels", 25, LEVELS_TIP, "Show me", (Command.LEVELS,)),
    )

    def __init__(self, session: WorldSession, popups: Popups, worker: Worker) -> None:
        super().__init__(session, popups, worker, hex_board.world_camera(*session.level.shape), WorldEditor(session))
        self.tools, self.card = world_overlays.ToolStrip(self.run), CritterCard(session, worker, self.open_critter)

    def warm_up(self) -> None:
        self.baseline = None if self.session.finish else random_baseline(self.run.level)
        self.energy_log: list[tuple[int, float, float]] = []  # the chosen critter's step, energy and total reward
        self.skills = SkillWatcher()
        self.card.choose(self.card.focus.animal if self.card.focus else None)

    def commands(self) -> Commands:
        return super().commands() | {
            Command.NEXT_CRITTER: partial(self._choose_neighbour, 1),
            Command.PREVIOUS_CRITTER: partial(self._choose_neighbour, -1),
            Command.PRINT_WEIGHTS: self.print_weights,
        }

    def update(self, seconds: float, budget: float) -> None:
        self.session.update(seconds, budget)
        self.skills.watch(self.run)
        if not (self.baseline or self.session.finish or is_compiling()):
            self.baseline = random_baseline(self.run.level)
        if not (focus := self.card.chosen):
            return
        self.card.who = Biography.of(self.run, focus.animal)
        body = self.card.who.body
        step = self.run.steps if body.alive else int(body.died_at)
        self.energy_log = [entry for entry in self.energy_log if entry[0] < step] + [(step, body.energy, body.earned)]
        if len(self.energy_log) > LOG_LENGTH:
            self.energy_log = self.energy_log[::2]
        if FOLLOW in self.overlays.on and self.views:
            position = hex_board.position_of(self.views[0], self.run.world, focus.animal, self.session.clock.phase)
            self.camera.centre = self.views[0].to_grid(position)

    def status(self, side: int) -> str:
        run = self.session.runs[side]
        alive = brief(world_panels.critters_alive(run))
        if not run.life:
            return f"{alive} of {brief(run.level.settings.critter_count)} alive"
        is_full = run.life.counts.full_at and run.steps - run.life.counts.full_at < FULL_STEPS
        return f"{alive} alive, full" if is_full else f"{alive} alive"

    @property
    def needless_tips(self) -> Sequence[str]:
        return ("critters", "click") if self.card.focus else ("critters",)

    def explain_halt(self) -> None:
        """Open the critter whose network diverged. The reason goes under the board, where it hides nothing."""
        if self.session.blamed is None:
            super().explain_halt()
        else:
            self.card.show(Tab.WEIGHTS)
            self.open_critter(self.session.blamed)

    # Input.

    def toggle(self, overlay: Overlay) -> None:
        if overlay is DIAGRAM:  # it opens the card on one tab
            self.card.show(Tab.BRAIN)
            self.overlays.hide(overlay := NETWORK)
        if overlay not in (NETWORK, FOLLOW) or self.overlays.shows(overlay):
            super().toggle(overlay)
        elif self.card.focus or self._choose_neighbour(1):
            if overlay is FOLLOW and self.views:
                self.camera.zoom *= max(1, FOLLOWING_CELL_PIXELS / self.views[0].cell_width)
            self.overlays.bring_forward(overlay)

    @property
    def can_drop(self) -> bool:
        return not (self.session.rival or self.session.finish or self.is_editing)

    def click(self, view: View, point: Point, scale: float) -> None:
        if not self.can_drop or self.tools.selected is None:
            view = next((each for each in self._copies(view) if self.cell_at(each, point)), view)
            animal = hex_board.animal_at(view, self.run.world, point, self.session.clock.phase, 14 * scale)
            if animal is not None and not self.session.rival:
                self.open_critter(animal)
        elif (cell := self.cell_at(view, point)) and self.run.world.grid[cell] == EMPTY:
            self.worker.do("Dropping it in", partial(self.session.drop, cell, self.tools.selected))
        elif cell:
            self.popups.say("That cell is taken: click an empty one.")

    def pan(self, pixels: Point) -> None:
        self.overlays.hide(FOLLOW)
        super().pan(pixels)

    def close_something(self) -> None:
        if self.tools.selected is not None:
            self.tools.selected = None
        elif (focus := self.card.focus) and (focus.imagined or focus.selected is not None):
            focus.stop_imagining()
        elif not self.session.finish:  # a scored level's card stays open
            self.overlays.hide(NETWORK, FOLLOW)

    # The chosen critter.

    def follow(self, number: int | None = None) -> None:
        alive = self.run.world.bodies["alive"][: self.run.teams[0].slots]
        if self.card.has_lived(number) if number is not None else alive.any():
            self.open_critter(int(alive.argmax()) if number is None else number)

    @property
    def is_character_alive(self) -> bool:
        return bool((focus := self.card.chosen) and self.run.world.bodies[focus.animal].alive)

    def character_at(self, view: View) -> Point | None:
        if not (focus := self.card.chosen):
            return None
        return hex_board.position_of(view, self.run.world, focus.animal, self.session.clock.phase)

    @property
    def sound(self) -> str:
        if not (focus := self.card.chosen) or self.session.clock.speed > SMOOTH_UP_TO or not self.run.steps:
            return ""
        return sound_of(self.run.world.bodies[focus.animal], self.run.steps)

    def open_critter(self, number: int) -> None:
        if not self.card.has_lived(number):
            super().open_critter(number)
        self.card.choose(number)
        self.energy_log = []
        self.overlays.bring_forward(NETWORK)
        self.session.revision += 1

    def _choose_neighbour(self, way: int) -> bool:
        """Open the next living animal, or a dead one if none is left. Return False if there are no animals."""
        alive, has_lived = self.run.world.bodies["alive"], self.run.world.log.identities["number"] != NOBODY
        if not has_lived.any():
            self.popups.say("There are no critters in this world.")
            return False
        first = self.card.focus.animal + way if self.card.focus else min(way, 0)
        order = (first + way * np.arange(len(alive))) % len(alive)
        self.open_critter(int(order[(alive if alive.any() else has_lived)[order].argmax()]))
        return True

    def print_weights(self) -> None:
        if not self.card.chosen:
            self._choose_neighbour(1)
        if self.card.focus and self.card.who:
            print(f"Critter {self.card.who.identity.number} at step {self.run.steps:,}")
            print(network_of(self.run, self.card.focus).as_text(), flush=True)
            self.popups.say(f"{name_of(self.card.who.identity.number)}'s weights are printed in the terminal.")

    # Panels.

    def wanted_panels(self) -> Sequence[str]:
        has_card = self.card.focus and NETWORK in self.overlays.on
        return self.overlays.on if has_card else ["feed", "crowd", *self.overlays.on]

    def panels(self, side_names: list[str], change_setting: Callable[[str, object], object]) -> list[Panel]:
        crowd = Panel("crowd", 200, 5, Draw(world_panels.draw_roster, self.run, self.open_critter), None, True)
        if self.run.life:
            crowd = Panel("crowd", 240, 5, Draw(world_panels.draw_genes, self.run), None, True)
        return [crowd, self._feed(), *([self.card.panel(can_close=True)] if self.card.focus else [])]

    def level_panels(self, challenge: Challenge, second_graph: Panel | None) -> tuple[list[Panel], Panel]:
        return [self.card.panel(can_close=False)], second_graph or self._feed()

    def _feed(self) -> Panel:
        return Panel("feed", 110, 1, Draw(draw_feed, self.run, tuple(self.skills.news)), None, True)

    def panel_below(self, height: float, side_names: list[str]) -> Panel | None:
        if self.session.blamed is not None:
            return Panel("halt", HALT_HEIGHT, 0, Draw(draw_notice_card, self.halt_notice()))
        if self.session.rival:
            sides = zip(side_names, SIDE_COLOURS, self.session.runs, strict=True)
            lines: list[world_panels.Line] = [(name, colour, run, None) for name, colour, run in sides]
            gene = self.tools.colour_by.value if self.tools.colour_by in hex_board.SYMBOLS else None
            draw = Draw(world_panels.draw_graphs, lines, self.baseline, None, gene)
            return Panel("race", max(150, height * 0.26), 0, draw, None, True)
        name = name_of(self.card.who.identity.number) if self.card.who and self.overlays.shows(NETWORK) else ""
        log = (name, self.energy_log) if name and self.energy_log else None
        lines = [(team.name, theme.TEAMS[team.colour], self.run, t) for t, team in enumerate(self.run.teams)]
        draw = Draw(world_panels.draw_graphs, lines, self.baseline, log, None)
        return Panel(GRAPHS, max(136, height * 0.21), 0, draw, name, True) if GRAPHS in self.overlays.on else None

    # The picture.

    def cell_at(self, view: View, point: Point) -> tuple[int, int] | None:
        return hex_board.cell_at(view, self.run.level.shape, point)

    def mark_cell(self, pen: Pen, view: View, cell: tuple[int, int], colour: theme.Colour) -> None:
        hex_board.outline_cell(pen.surface, view, cell, colour, 1.5 * pen.scale)

    def colours(self, side: int) -> hex_board.Colours:
        return hex_board.colours_of(self.session.runs[side], self.tools.colour_by, self._gene_range)

    def draw(self, cache: PanelCache, room: FRect, sides: int = 1, heading: float = 0) -> None:
        self._gene_range = hex_board.range_of(self.tools.colour_by, self.session.runs)  # a race's sides share it
        super().draw(cache, room, sides, heading)

    def ground_state(self, view: View) -> tuple[object, object]:
        """From far away, the animals are part of the ground."""
        moment = self.session.steps if hex_board.is_far(view, self.run.world) else None
        return (self.tools.colour_by, self.session.revision, len(self._copies(view))), moment

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
        for each in self._copies(view):
            world_overlays.draw_meadow(pen, each, self.session.runs[side], self.colours(side))

    def _copies(self, view: View) -> list[View]:
        is_close_up = self.is_in_level and not self.camera.is_steered and self.camera.zoom > WRAPPED_FROM
        return hex_board.wrapped_views(view, self.run.level.shape) if is_close_up else [view]

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        run, clock, focus, chosen = self.session.runs[side], self.session.clock, self.card.chosen, None
        is_wanted = self.is_in_level or self.overlays.shows(NETWORK) or FOLLOW in self.overlays.on
        if focus and is_wanted and (side == 0 or not run.life):  # in a rival with births, the slot is another's
            chosen = focus.animal
        linger = min(max(6, 1.5 * clock.speed), 1000)
        colours = None if hex_board.is_far(view, run.world) else self.colours(side)
        for each in self._copies(view):
            hex_board.draw_life(pen.surface, each, run.world, run.teams, clock.phase, linger, colours, chosen)
        for each in self._copies(view):
            world_overlays.draw_overlays(pen, each, run, self.overlays.on, chosen, clock.phase, self.card.name)
        if self.can_drop and (point := mouse_on(pen, view)):
            self.tools.draw_cursor(pen, view, run, point)

    def draw_over(self, pen: Pen) -> None:
        super().draw_over(pen)
        for run, view in zip(self.session.runs, self.views, strict=True):
            port = pen.units(view.port)
            strip = FRect(port.x + 4, port.bottom + 4, port.w - 8, self.LEGEND_HEIGHT)
            if not self.is_in_level:
                self.tools.draw(pen, strip, run, self._gene_range, self.can_drop)
            elif run.world.rules.ripe_at_edges or run.world.rules.flip_every:
                pen.box(strip := FRect(0, 0, 330, 30).move_to(bottomright=self.area.bottomright), theme.CARD)
                world_overlays.draw_food_key(pen, strip.inflate(-20, 0), strip.x, run)


class Tab(StrEnum):
    BRAIN = "Brain"
    SENSES = "Senses"
    WEIGHTS = "Weights"
    LIFE = "Life"


TAB_TIPS = {
    Tab.BRAIN: "From what it feels to what it does",
    Tab.SENSES: "What it feels, what it wants to do, and why",
    Tab.WEIGHTS: "Its network, and what it learns next",
    Tab.LIFE: "Its genes, ancestors and children",
}


class CritterCard:
    """The chosen critter's card: who that is, which tab is open, and what the player imagines for it."""

    def __init__(self, session: WorldSession, worker: Worker, open_critter: Callable[[int], object]) -> None:
        self.session, self.worker, self.open_critter = session, worker, open_critter
        self.focus: Focus | None = None
        self.who: Biography | None = None  # the chosen critter, as it last was while it had its slot
        self.tab = Tab.BRAIN
        self.own_name = ""  # the player's name for the first critter

    @property
    def name(self) -> str:
        number = self.who.identity.number if self.who else 0
        return self.own_name if self.own_name and number == 0 else name_of(number)

    def has_lived(self, slot: int) -> bool:
        identities = self.session.run.world.log.identities
        return slot < len(identities) and bool(identities[slot].number != NOBODY)

    @property
    def chosen(self) -> Focus | None:
        """The focus, unless its critter's slot is now another's, or the run has gone back to before its birth."""
        if not (self.focus and self.who and self.has_lived(self.focus.animal)):
            return None
        is_same = self.session.run.world.log.identities[self.focus.animal].number == self.who.identity.number
        return self.focus if is_same else None

    def choose(self, slot: int | None) -> None:
        if slot is None or not self.has_lived(slot):
            self.focus = self.who = None
        else:
            self.focus = Focus(slot, self.focus.layer if self.focus else 0)
            self.who = Biography.of(self.session.run, slot)

    def panel(self, can_close: bool) -> Panel:
        is_slow = self.session.clock.speed <= KEPT_IN_STEP_UP_TO and not self.session.jumping_to
        # The card's buttons act on one Focus object, so an equal new one needs a new picture too.
        look = id(self.chosen), copy(self.focus), self.tab, is_slow and self.session.steps
        return Panel(NETWORK, CARD_HEIGHT, 1, Draw(self._draw, can_close), look, True)

    def _draw(self, pen: Pen, rect: FRect, can_close: bool) -> None:
        """Draw the open tab. Once another critter has taken the slot, only the life story is left to show."""
        run, focus, inside = self.session.run, self.chosen, widgets.card(pen, rect)
        who = Biography.of(run, focus.animal) if focus else self.who
        if not who:
            pen.text("Click a critter to see what it feels.", inside.center, 13.5, theme.MUTED, "center")
            return
        left_out = {Tab.LIFE: not run.life, Tab.WEIGHTS: self.has_table}
        offered = [tab for tab in Tab if focus and not left_out.get(tab)]
        shown = self.tab if self.tab in offered else Tab.BRAIN
        tabs = [widgets.Button(tab, Call(self.show, tab), tab == shown, TAB_TIPS[tab]) for tab in offered]
        if can_close:
            tabs.append(widgets.Button("×", NETWORK, tip="Close"))
        room = draw_heading(pen, inside, run, who, self.name, tabs)
        if not focus or shown == Tab.LIFE:
            draw_biography(pen, room, run, who, self.open_critter)
        elif shown == Tab.SENSES:
            draw_senses(pen, room, run, focus, partial(self._click_cell, focus))
        elif shown == Tab.WEIGHTS:
            draw_network(pen, room, run, focus, self.imagine, is_diagram=False)
        elif self.has_table:
            self.draw_table(pen, room)
        elif (network := network_of(run, focus)).is_sum:
            _draw_brain(pen, room, network, focus, self.imagine)
        else:
            draw_network(pen, room, run, focus, self.imagine, is_diagram=True)

    @property
    def has_table(self) -> bool:
        return self.chosen is not None and isinstance(self.session.run.locate(self.chosen.animal)[1], Table)

    def draw_table(self, pen: Pen, room: FRect) -> None:
        if focus := self.chosen:
            _, brains, critter = self.session.run.locate(focus.animal)
            assert isinstance(brains, Table)
            draw_table(pen, room, brains, critter, network_of(self.session.run, focus).forward.x)

    def show(self, tab: Tab) -> None:
        self.tab = tab
        if self.focus:
            self.focus.selected = None

    def _click_cell(self, focus: Focus, cell: int) -> None:
        """Imagine the selected texture in a cell. With none, imagine the next texture."""
        felt, textures = self.session.run.level.settings.felt, self.session.run.level.settings.textures
        if cell in felt:
            following = TEXTURE_OF[textures][things_shown(self.session.run, focus)[cell]] + 1
            self.imagine(felt.index(cell), (following if focus.selected is None else focus.selected) % textures)

    def imagine(self, place: int, texture: int) -> None:
        """Show what the critter would do if a felt cell had this texture. A texture has the number of its thing."""
        if focus := self.chosen:
            things = list(things_shown(self.session.run, focus))
            things[self.session.run.level.settings.felt[place]] = texture
            ask = partial(think, self.session.run, focus.animal, tuple(things))  # which may run a user's code
            self.worker.do("Asking the network", ask, lambda _: setattr(focus, "imagined", tuple(things)))


def _draw_brain(pen: Pen, room: FRect, network: Network, focus: Focus, imagine: Callable[[int, int], object]) -> None:
    """Draw a network with one layer as wires. A click on a sensation imagines it."""
    foot, weights = widgets.cut_bottom(room, 24), network.layers[0].reshape(len(network.felt), network.textures, -1)
    draw_wires(pen, room, Wires(network.felt, weights, network.forward.x.tolist()), imagine, None)
    if focus.imagined:
        widgets.buttons(pen, foot.midleft, [widgets.Button("Back to live", Call(focus.stop_imagining), True)], 22, 12)
    else:
        pen.text("A solid wire is for an action, and a dashed one is against it.", foot.midleft, 12.5, theme.MUTED)
