"""Building a critter by hand: which cells it feels, and the weights from them."""

from functools import partial

from ...lab.campaign.measures import given_weights
from ...render.campaign.wiring_table import MOST_WEIGHT, Wiring, draw_wiring, wiring_height
from ...render.toolkit.layout import Panel
from ...sim.critters.things import ACTIONS, THING_NAMES
from ...sim.level import Level, WorldLevel
from ...sim.settings import WorldSettings
from ..common.popups import Popups
from .draft import Draft


def _settings_of(level: Level) -> WorldSettings:
    assert isinstance(level, WorldLevel)
    return level.settings


def toggle_cell(draft: Draft, popups: Popups, cell: int) -> None:
    felt = set(_settings_of(draft.built).felt) ^ {cell}
    if not felt:
        popups.say("A critter must feel at least one cell.")
        return
    settings = {
        key: value for key, value in draft.solution.settings.items() if key not in ("touch_cells", "felt_cells")
    }
    if felt != set(_settings_of(draft.level).felt):
        settings["felt_cells"] = [each + 1 for each in sorted(felt)]
    draft.change(draft.solution.but(settings=settings))


class WiringCard:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.place = 0  # of the open cell, among the felt ones

    def panel(self) -> Panel | None:
        if "wiring" not in self.draft.challenge.allow:
            return None
        settings = _settings_of(self.draft.built)
        self.place = min(self.place, len(settings.felt) - 1)
        given = given_weights(_settings_of(self.draft.level), settings)
        wiring = Wiring(settings.felt, settings.wired_weights, given, self.place)
        buttons = self.draft.reset_buttons()
        draw = partial(draw_wiring, wiring=wiring, open_cell=self.open_cell, nudge=self.nudge, buttons=buttons)
        return Panel("wiring", wiring_height(settings.textures), 0, draw, (self.draft.solution, self.place), False)

    def open_cell(self, place: int) -> None:
        self.place = place

    def nudge(self, texture: int, action: int, by: int) -> None:
        settings = _settings_of(self.draft.built)
        wiring = settings.model_dump(include={"wiring"}, mode="json")["wiring"]
        rows = wiring.setdefault(str(settings.felt[self.place] + 1), {})
        row = rows.setdefault(THING_NAMES[texture], [0.0] * ACTIONS)
        if abs(row[action] + by) <= max(MOST_WEIGHT, abs(row[action])):
            row[action] += by
            self.draft.set("wiring", wiring)
