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
from ...render.toolkit import theme
from ...render.toolkit.actions import Call
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Draw, Panel
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button, counted
from ...sim.critters.things import ACTIONS, THING_NAMES, texture_names
from ...sim.level import Level, WorldLevel
from ...sim.maze.layout import Cell
from ...sim.settings import WorldSettings
from ..common import sliders
from ..common.board import AnyRunBoard, mouse_on
from ..common.editor import points_between
from ..common.popups import Popups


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

    def reset_buttons(self) -> list[Button]:
        reset = Button("Put all back", Call(self.change, Solution(), True), tip="As the level began. Tries are kept")
        return [] if self.solution == Solution() else [reset]


class LevelSliders:
    def __init__(self, draft: Draft, has_own_learner: bool) -> None:
        self.draft, self.has_own_learner, self.keys = draft, has_own_learner, slider_keys(draft.level)
        self.pending: dict[str, Any] = {}  # a slider takes effect when it is released

    def panel(self) -> Panel:
        """Make the card. It has room for every slider, so that it stays still when another learner brings its own."""
        look = self.draft.solution, dict(self.pending)
        return Panel("sliders", cards.sliders_height(len(self.keys)), 0, self._draw, look)

    def _draw(self, pen: Pen, rect: FRect) -> None:
        level, row = self.draft.built, []
        for key in (key for key in self.keys if has_effect(level, key, self.has_own_learner)):
            value = self.pending.get(key, value_of(level, key))
            slider = sliders.slider(level, self.draft.level, key, value, self.drag)
            shown = level.settings.LEARNERS[value].TITLE if key == "learner" else slider.value
            row.append(slider._replace(value=shown, restarts=False, meaning=_meaning(level, key, value)))
        cards.draw_sliders(pen, rect, row, len(self.keys), self.draft.reset_buttons())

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
        level, buttons = self.draft.level, self.draft.reset_buttons()
        draw = Draw(cards.draw_tray, level, self.selected, len(self.placed), self.take, buttons)
        return Panel("pieces", cards.TRAY_HEIGHT, 0, draw)

    def take(self, word: str) -> None:
        self.selected = word

    def stroke(self, view: View, point: Point) -> None:
        """Place pieces along a drag. A drag that begins on a piece like the one in hand takes pieces away."""
        placed, most = self.placed, self.draft.challenge.most_pieces
        if self.last_point is None:
            first = self.board.cell_at(view, point)
            self._adds = first is None or placed.get(first) != self.selected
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

    def __init__(self, draft: Draft, popups: Popups) -> None:
        self.draft, self.popups = draft, popups
        self.place = 0  # of the open cell, among the felt ones

    def panel(self) -> Panel:
        draft, settings = self.draft, _settings_of(self.draft.built)
        self.place = min(self.place, len(settings.felt) - 1)
        given = measures.given_weights(_settings_of(draft.level), settings)
        weights = cards.Wiring(settings.felt, settings.wired_weights, given, self.place, self.open_cell, self.nudge)
        draw = Draw(cards.draw_wiring, weights, draft.reset_buttons())
        return Panel("wiring", cards.wiring_height(settings.textures), 0, draw, (draft.solution, self.place))

    def open_cell(self, place: int) -> None:
        self.place = place

    def nudge(self, texture: int, action: int, by: int) -> None:
        settings = _settings_of(self.draft.built)
        wiring = settings.model_dump(include={"wiring"}, mode="json")["wiring"]
        rows = wiring.setdefault(str(settings.felt[self.place] + 1), {})
        row = rows.setdefault(THING_NAMES[texture], [0.0] * ACTIONS)
        if abs(row[action] + by) <= max(cards.MOST_WEIGHT, abs(row[action])):
            row[action] += by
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
