"""The solution that the player is putting together, and the tools that change it: sliders, pieces and wiring."""

from collections.abc import Callable
from typing import Any

from pygame import FRect

from ...errors import InputError
from ...lab.campaign import measures
from ...lab.campaign.level_settings import about, challenge_of, slider_keys, value_of
from ...lab.campaign.solution import Solution, built, places_for
from ...lab.starting import has_effect
from ...levels.validation import with_settings
from ...render.campaign import solution_cards as cards
from ...render.critters.inspection import things_shown
from ...render.critters.wires import Sensation, Wire, Wires
from ...render.toolkit import theme, widgets
from ...render.toolkit.actions import Slide
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Draw, Panel
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import counted
from ...sim.critters.things import ACTIONS, TEXTURE_OF, THING_NAMES, texture_names
from ...sim.level import Level, WorldLevel
from ...sim.maze.layout import FLOOR, Cell
from ...sim.settings import WorldSettings
from ..common import sliders
from ..common.board import AnyRunBoard, mouse_on
from ..common.editor import points_between
from ..common.session import SMOOTH_UP_TO
from ..critters.world_board import WorldBoard

FIRST_WEIGHT = 3  # of a new wire


class Draft:
    def __init__(self, level: Level, solution: Solution, on_change: Callable[[bool], object]) -> None:
        """`on_change` is called after each change, with whether the change may need compiling."""
        self.level, self.challenge, self.on_change = level, challenge_of(level), on_change
        self._build(solution)

    def _build(self, solution: Solution) -> None:
        self.built = built(self.level, solution)
        self.solution, self.known = solution, measures.of_solution(self.level, self.built, solution)

    def change(self, solution: Solution, may_compile: bool = False) -> None:
        """Replace the solution. One that the level refuses raises an InputError, and changes nothing."""
        if solution != self.solution:
            self._build(solution)
            self.on_change(may_compile)

    def set(self, key: str, value: Any) -> None:
        """Change a setting. The solution leaves out a value that is the default, which may depend on the learner."""
        settings = {name: each for name, each in self.solution.settings.items() if name != key}
        if value != value_of(with_settings(self.level, settings), key):
            settings[key] = value
        self.change(self.solution.but(settings=settings), may_compile=key == "learner")


class LevelSliders:
    def __init__(self, draft: Draft, has_own_learner: bool) -> None:
        self.draft, self.has_own_learner, self.keys = draft, has_own_learner, slider_keys(draft.level)
        self.pending: dict[str, Any] = {}  # a slider takes effect when it is released

    def panel(self) -> Panel:
        """Make the card. It has room for every slider, so that it stays still when another learner brings its own."""
        look = self.draft.solution, dict(self.pending)
        return Panel("sliders", 104 + 48 * len(self.keys), 0, self._draw, look)

    def _draw(self, pen: Pen, rect: FRect) -> None:
        level, row = self.draft.built, []
        for key in (key for key in self.keys if has_effect(level, key, self.has_own_learner)):
            value = self.pending.get(key, value_of(level, key))
            slider = sliders.slider(level, self.draft.level, key, value, self.drag)
            shown = level.settings.LEARNERS[value].TITLE if key == "learner" else slider.value
            row.append(slider._replace(value=shown, restarts=False, meaning=_meaning(level, key, value)))
        cards.draw_sliders(pen, rect, row)

    def drag(self, key: str, share: float, released: bool) -> None:
        value = sliders.value_at(self.draft.built, self.draft.level, key, share)
        self.pending = {} if released else {key: value}
        if released:
            self.draft.set(key, value)


def _meaning(level: Level, key: str, value: Any) -> str:
    """Explain a setting to a player, without what the reference says about files."""
    if key == "learner":
        return level.settings.LEARNERS[value].SUMMARY.partition(". ")[0].removesuffix(".") + "."
    if key == "textures":
        return f"It tells apart {', '.join(texture_names(value))}. All else feels like one of those."
    return about(level, key).meaning.partition(" Unset")[0].replace("`", "")


class Pieces:
    """The tool that places a level's pieces on its board."""

    def __init__(self, draft: Draft, board: AnyRunBoard) -> None:
        self.draft, self.board, self.popups = draft, board, board.popups
        self.selected = next(iter(draft.challenge.pieces), "")
        self._places = {word: places_for(draft.level, word) for word in draft.challenge.pieces}
        self.last_point: Point | None = None  # of the drag that is under way
        self._adds = True  # or else the drag takes pieces away

    @property
    def placed(self) -> dict[Cell, str]:
        return {(row, column): word for row, column, word in self.draft.solution.pieces}

    def panel(self) -> Panel:
        draw = Draw(cards.draw_tray, self.draft.level, self.selected, len(self.placed), self.take)
        return Panel("pieces", 80 + cards.PIECE_HEIGHT * len(self._places), 0, draw)

    def take(self, word: str) -> None:
        self.selected = word

    def stroke(self, view: View, point: Point) -> None:
        """Place pieces along a drag. A drag that begins on a piece like the one in hand takes pieces away."""
        placed, most = self.placed, self.draft.challenge.most_pieces
        if self.last_point is None:
            first = self.board.cell_at(view, point)
            self._adds = first is None or placed.get(first) != self.selected
            if first and self._adds and not self._places[self.selected][first]:
                self.popups.say(f"Choose a {'cell with a reward' if self.selected == FLOOR else 'plain cell'}.")
        points, self.last_point = points_between(view, self.last_point or point, point, 2), point
        for cell in filter(None, dict.fromkeys(self.board.cell_at(view, each) for each in points)):
            if not self._adds:
                placed.pop(cell, None)
            elif len(placed) == most and cell not in placed:
                self.popups.say(f"This level allows {counted(most, 'piece')} at most. Click one to lift it.")
            elif self._places[self.selected][cell]:
                placed[cell] = self.selected
        pieces = tuple(sorted((row, column, word) for (row, column), word in placed.items()))
        try:
            self.draft.change(self.draft.solution.but(pieces=pieces))
        except InputError as error:
            self.popups.say(f"Not there: {error}.")

    def draw(self, pen: Pen, view: View, can_place: bool) -> None:
        with pen.clipped(pen.units(view.port)):
            for cell in self.placed:
                self.board.mark_cell(pen, view, cell, theme.ACCENT)
            pointed = self.board.cell_at(view, point) if can_place and (point := mouse_on(pen, view)) else None
            if pointed and self._places[self.selected][pointed]:
                self.board.mark_cell(pen, view, pointed, theme.TEXT)


class Wiring:
    """Builds a critter by hand: which cells it feels, and the weights from them."""

    def __init__(self, draft: Draft, board: WorldBoard) -> None:
        self.draft, self.board, self.popups = draft, board, board.popups
        self.picked: Sensation | None = None
        self.selected: Wire | None = None
        self.pending: float | None = None  # the slider takes effect when it is released

    def panels(self) -> list[Panel]:
        allow, settings, card = self.draft.challenge.allow, _settings_of(self.draft.built), self.board.card
        panels, sensed = [], []
        if "felt_cells" in allow:
            panels.append(
                Panel("senses", 270, 1, Draw(cards.draw_felt_cells, card.name, settings.felt, self.toggle_cell))
            )
        if "wiring" in allow:
            if self.picked and (self.picked[0] >= len(settings.felt) or self.picked[1] >= settings.textures):
                self.picked = self.selected = None
            if (focus := card.chosen) and focus.animal < self.board.run.teams[0].slots:
                things = things_shown(self.board.run, focus)
                sensed = [TEXTURE_OF[settings.textures][things[cell]] for cell in settings.felt]
            wires = Wires(settings.felt, settings.wired_weights, sensed, self.picked, self.selected)
            weight = self._weight if self.pending is None else self.pending
            actions = cards.WiringActions(self.pick, self.connect, self.set_weight, Slide("weight", self.drag))
            is_slow = self.board.session.clock.speed <= SMOOTH_UP_TO  # then it is never a frame behind the board
            look = self.draft.solution, self.picked, self.selected, weight, card.name, is_slow and sensed
            panels.append(
                Panel("wiring", 350, 5, Draw(cards.draw_wiring, card.name, wires, weight, actions), look, True)
            )
        if card.has_table:
            panels.append(
                Panel("table", 280, 1, lambda pen, rect: card.draw_table(pen, widgets.card(pen, rect)), card.name, True)
            )
        return panels

    @property
    def _weight(self) -> float:
        return float(_settings_of(self.draft.built).wired_weights[self.selected]) if self.selected else 0

    def pick(self, place: int, texture: int) -> None:
        self.picked, self.selected = (place, texture), None

    def connect(self, action: int, sensation: Sensation | None = None) -> None:
        """Select the wire from the picked sensation to an action, and make it if there is none."""
        self.picked = sensation or self.picked
        if not self.picked:
            self.popups.say("Start from something that the critter feels, on the left.")
            return
        self.selected = (*self.picked, action)
        self.set_weight(self._weight or FIRST_WEIGHT)

    def drag(self, share: float, released: bool) -> None:
        weight = round((2 * share - 1) * cards.MOST_WEIGHT)
        self.pending = None if released else weight
        if released:
            self.set_weight(weight)

    def add_weight(self, change: int) -> None:
        if abs(weight := round(self._weight) + change) <= cards.MOST_WEIGHT:
            self.set_weight(weight)

    def set_weight(self, weight: float) -> None:
        if self.selected and weight != self._weight:
            (place, texture, action), settings = self.selected, _settings_of(self.draft.built)
            wiring = settings.model_dump(include={"wiring"}, mode="json")["wiring"]
            rows = wiring.setdefault(str(settings.felt[place] + 1), {})
            rows.setdefault(THING_NAMES[texture], [0.0] * ACTIONS)[action] = float(weight)
            self.draft.set("wiring", wiring)

    def toggle_cell(self, cell: int) -> None:
        solution, felt = self.draft.solution, set(_settings_of(self.draft.built).felt) ^ {cell}
        if not felt:
            self.popups.say("A critter must feel at least one cell.")
            return
        settings = {key: value for key, value in solution.settings.items() if key not in ("touch_cells", "felt_cells")}
        if felt != set(_settings_of(self.draft.level).felt):
            settings["felt_cells"] = [each + 1 for each in sorted(felt)]
        self.draft.change(solution.but(settings=settings))


def _settings_of(level: Level) -> WorldSettings:
    assert isinstance(level, WorldLevel)
    return level.settings
