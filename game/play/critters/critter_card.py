"""The chosen critter's card: who that is, which tab is open, and what the player imagines for it."""

from collections.abc import Callable
from copy import copy
from enum import StrEnum
from functools import partial

from pygame import FRect

from ...render.critters.inspection import Focus, things_shown, think
from ...render.critters.life_stories import Biography, draw_biography, draw_heading
from ...render.critters.senses_tab import draw_senses
from ...render.critters.weights_tab import draw_network
from ...render.critters.world_overlays import NETWORK
from ...render.toolkit import theme, widgets
from ...render.toolkit.actions import Call
from ...render.toolkit.layout import Draw, Panel
from ...render.toolkit.pen import Pen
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
        self.on_cell_click: Callable[[int], object] | None = None  # set where the player chooses the felt cells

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
        if slot is None or not self.has_lived(slot):
            self.focus = self.who = None
        else:
            self.focus, self.who = Focus(slot, self.focus.layer if self.focus else 0), Biography.of(self.run, slot)

    def panel(self, is_diagram: bool, can_close: bool) -> Panel:
        is_slow = self.session.clock.speed <= KEPT_IN_STEP_UP_TO and not self.session.jumping_to
        look = is_diagram, copy(self.focus), bool(self.chosen), self.tab, self.run.steps if is_slow else None
        return Panel(NETWORK, LEAST_HEIGHT, 1, Draw(self._draw, is_diagram, can_close), look, True)

    def _draw(self, pen: Pen, rect: FRect, is_diagram: bool, can_close: bool) -> None:
        """Draw the open tab. Once another critter has taken the slot, only the life story is left to show."""
        focus, inside = self.chosen, widgets.card(pen, rect)
        who = Biography.of(self.run, focus.animal) if focus else self.who
        if not who:
            pen.text("Click a critter to see what it feels.", inside.center, 13.5, theme.MUTED, "center")
            return
        offered = [tab for tab in Tab if focus and (self.run.life or tab != Tab.LIFE)]
        tabs = [widgets.Button(tab, Call(self.show, tab), tab == self.tab, _TIPS[tab]) for tab in offered]
        if can_close:
            tabs.append(widgets.Button("×", NETWORK, tip="Close"))
        room = draw_heading(pen, inside, self.run, who, tabs)
        if not focus or self.tab == Tab.LIFE:
            draw_biography(pen, room, self.run, who, self.open_critter)
        elif self.tab == Tab.SENSES:
            draw_senses(pen, room, self.run, focus, partial(self._click_cell, focus), bool(self.on_cell_click))
        else:
            draw_network(pen, room, self.run, focus, self.imagine, is_diagram)

    def show(self, tab: Tab) -> None:
        self.tab = tab
        if self.focus:
            self.focus.selected = None

    def _click_cell(self, focus: Focus, cell: int) -> None:
        """Imagine the selected texture in a cell. With none, call `on_cell_click`, or imagine the next texture."""
        felt, textures = self.run.level.settings.felt, self.run.level.settings.textures
        if self.on_cell_click and focus.selected is None:
            self.on_cell_click(cell)
        elif cell in felt:
            following = TEXTURE_OF[textures][things_shown(self.run, focus)[cell]] + 1
            self.imagine(felt.index(cell), (following if focus.selected is None else focus.selected) % textures)

    def imagine(self, place: int, texture: int) -> None:
        """Show what the critter would do if a felt cell had this texture. A texture has the number of its thing."""
        if focus := self.chosen:
            things = list(things_shown(self.run, focus))
            things[self.run.level.settings.felt[place]] = texture
            ask = partial(think, self.run, focus.animal, tuple(things))  # which may run a user's code
            self.worker.do("Asking the network", ask, lambda _: setattr(focus, "imagined", tuple(things)))
