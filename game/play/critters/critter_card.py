"""The chosen critter's card: who that is, which tab is open, and what the player imagines for it."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from functools import partial

from pygame import FRect

from ...render.critters.inspection import RING_ONE, Focus, Part, network_of, things_shown
from ...render.critters.life_stories import Biography, draw_biography, draw_heading
from ...render.critters.senses_tab import SensesControls, draw_senses
from ...render.critters.weights_tab import MatrixActions, NetworkControls, draw_network
from ...render.critters.world_overlays import NETWORK
from ...render.toolkit import theme, widgets
from ...render.toolkit.actions import Call
from ...render.toolkit.layout import Draw, Panel
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.critters.chronicle import NOBODY
from ...sim.critters.run import WorldRun
from ...sim.critters.things import TEXTURE_OF
from ..common.worker import Worker
from .world_session import WorldSession

LEAST_HEIGHT = 330
KEPT_IN_STEP_UP_TO = 30  # steps a second. Up to there the card is never a frame behind the board


class Tab(StrEnum):
    SENSES = "Senses"
    WEIGHTS = "Weights"
    LIFE = "Life"


_TIPS = {
    Tab.SENSES: "What it feels, what it wants to do, and why",
    Tab.WEIGHTS: "Its network, and what it learns next",
    Tab.LIFE: "Its genes, ancestors and children",
}


class CritterCard:
    def __init__(self, session: WorldSession, worker: Worker, open_critter: Callable[[int], object]) -> None:
        self.session, self.worker, self.open_critter = session, worker, open_critter
        self.focus: Focus | None = None
        self.who: Biography | None = None  # the chosen critter, as it last was while it had its slot
        self.tab = Tab.WEIGHTS
        self.layer = 0
        self.on_cell_click: Callable[[int], object] | None = None  # set where the player chooses the felt cells
        self.cells_offered = RING_ONE  # to choose them from: one ring, or all 18
        self.in_hand: int | None = None  # a texture, to imagine in the cells that are clicked

    @property
    def run(self) -> WorldRun:
        return self.session.run

    def has_lived(self, slot: int) -> bool:
        stories = self.run.world.chronicle.stories
        return slot < len(stories) and bool(stories[slot].number != NOBODY)

    @property
    def chosen(self) -> Focus | None:
        """The focus, unless its critter's slot is now another's, or the run has gone back to before its birth."""
        if not (self.focus and self.who and self.has_lived(self.focus.animal)):
            return None
        is_same = self.run.world.chronicle.stories[self.focus.animal].number == self.who.story.number
        return self.focus if is_same else None

    def choose(self, slot: int | None) -> None:
        self.in_hand = None
        if slot is None or not self.has_lived(slot):
            self.focus = self.who = None
        else:
            self.focus, self.who = Focus(slot), Biography.of(self.run, slot)

    def panel(self, is_diagram: bool, can_close: bool) -> Panel:
        offered = self.cells_offered if self.on_cell_click else 0
        senses = SensesControls(self._click_cell, self.take, self.in_hand, self.stop_imagining, offered)
        matrix = MatrixActions(self.imagine, self.unfold)
        network = NetworkControls(is_diagram, self.layer, self.show_layer, self.pin, matrix, self.stop_imagining)
        is_slow = self.session.clock.speed <= KEPT_IN_STEP_UP_TO and not self.session.jumping_to
        step = self.run.steps if is_slow else None
        draw = Draw(self._draw, senses, network, can_close)
        return Panel(NETWORK, LEAST_HEIGHT, 1, draw, (draw, self.focus, bool(self.chosen), self.tab, step), True)

    def _draw(self, pen: Pen, rect: FRect, senses: SensesControls, network: NetworkControls, can_close: bool) -> None:
        """Draw the open tab. Once another critter has taken the slot, only the life story is left to show."""
        focus, inside = self.chosen, widgets.card(pen, rect)
        who = Biography.of(self.run, focus.animal) if focus else self.who
        if not who:
            pen.text("Click a critter to see what it feels.", inside.center, 13.5, theme.MUTED, "center")
            return
        offered = [tab for tab in Tab if focus and (self.run.life or tab != Tab.LIFE)]
        tabs = [Button(tab, Call(self.show, tab), tab == self.tab, _TIPS[tab]) for tab in offered]
        if can_close:
            tabs.append(Button("×", NETWORK, tip="Close"))
        room = draw_heading(pen, inside, self.run, who, tabs)
        if not focus or self.tab == Tab.LIFE:
            draw_biography(pen, room, self.run, who, self.open_critter)
        elif self.tab == Tab.SENSES:
            draw_senses(pen, room, self.run, focus, senses)
        else:
            draw_network(pen, room, self.run, focus, network)

    def show(self, tab: Tab) -> None:
        self.tab, self.in_hand = tab, None

    def show_layer(self, layer: int) -> None:
        self.layer = layer

    def unfold(self, place: int) -> None:
        if self.focus:
            self.focus = replace(self.focus, unfolded=place)

    def pin(self, part: Part) -> None:
        if self.focus:
            self.focus = replace(self.focus, pinned=None if part == self.focus.pinned else part)

    def take(self, texture: int) -> None:
        """Pick up a texture to imagine, or put it down again."""
        self.in_hand = None if texture == self.in_hand else texture

    def _click_cell(self, cell: int) -> None:
        """Imagine the texture in hand in a cell. With none, call `on_cell_click`, or imagine the next texture."""
        felt, textures = self.run.level.settings.felt, self.run.level.settings.textures
        if self.on_cell_click and self.in_hand is None:
            self.on_cell_click(cell)
        elif (focus := self.chosen) and cell in felt:
            following = TEXTURE_OF[textures][things_shown(self.run, focus)[cell]] + 1
            self.imagine(felt.index(cell), (following if self.in_hand is None else self.in_hand) % textures)

    def imagine(self, place: int, texture: int) -> None:
        """Show what the critter would do if a felt cell had this texture. A texture has the number of its thing."""
        if not (focus := self.chosen):
            return
        things = list(things_shown(self.run, focus))
        things[self.run.level.settings.felt[place]] = texture
        imagining = replace(focus, imagined=tuple(things))

        def show(_network: object) -> None:
            self.focus = imagining

        self.worker.do("Asking the network", partial(network_of, self.run, imagining), show)

    @property
    def is_imagining(self) -> bool:
        return self.in_hand is not None or bool(self.focus and self.focus.imagined)

    def stop_imagining(self) -> None:
        self.in_hand = None
        if self.focus:
            self.focus = replace(self.focus, imagined=None)
