"""The settings of a world."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, create_model, field_validator, model_validator

from ..critters.brains import Brains
from ..critters.terrain import drawn_rows, parse_terrain
from ..critters.things import ACTIONS, THING_NAMES
from ..goal_measures import OF_LIFE
from ..limits import MAX_CRITTERS, MAX_GROUPS, MAX_LIFESPAN, MAX_PATCHES, MAX_SIDE
from ..registry import CRITTER_LEARNERS
from ..schema import Table, setting
from .common import DISCOUNTS, HUGE, RATES, Settings, known_learner, numbers_in, with_settings_of

EXPLOITATIONS = (0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
Colour = Literal["coral", "sky", "gold", "orchid", "white", "teal"]
CellNumber = Annotated[int, Field(ge=1, le=18)]  # 1 is the cell in front
Texture = Literal["empty", "plant", "rock", "critter", "poison", "predator"]
Weight = Annotated[float, Field(ge=-1000, le=1000)]
Wiring = dict[CellNumber, dict[Texture, Annotated[tuple[Weight, ...], Field(min_length=ACTIONS, max_length=ACTIONS)]]]

if TYPE_CHECKING:
    LearnerSettings = Settings
    GroupLearnerSettings = Table
else:
    LearnerSettings = with_settings_of(CRITTER_LEARNERS.values())
    # A group can have its own value of each setting that a learner declares.
    _own = {key: field for key, field in LearnerSettings.model_fields.items() if key not in Settings.model_fields}
    GroupLearnerSettings = create_model(
        "GroupLearnerSettings", __base__=Table, **{key: (field.annotation, field) for key, field in _own.items()}
    )


class Group(GroupLearnerSettings):
    """Critters with a learner and a colour of their own. What is unset comes from the top level."""

    LEARNING: ClassVar[set[str]] = {
        "learner", "learning_rate", "discount_rate", "exploitation_rate", *GroupLearnerSettings.model_fields,
    }  # fmt: skip

    name: str = setting("", "The group's name on graphs. Unset: its learner's.")
    critters: int = setting(8, "How many critters start in the group.", 0, MAX_CRITTERS)
    max_critters: int | None = setting(None, "With `[life]`, the most of it alive at once.", 1, MAX_CRITTERS)
    colour: Colour | None = setting(None, "The colour of its critters.")
    learner: str | None = setting(None, "Its learner.")
    learning_rate: float | None = setting(None, "Its η.", 0, 2)
    discount_rate: float | None = setting(None, "Its γ.", 0, 1)
    exploitation_rate: float | None = setting(None, "Its E.", 0, 1e6)

    @field_validator("learner")
    @classmethod
    def _learner_is_known(cls, name: str | None) -> str | None:
        return None if name is None else known_learner(name, CRITTER_LEARNERS)


class Predators(Table):
    """`linear` learners that eat critters. They pay the same costs, and bump into plants."""

    count: int = setting(0, "How many predators start.", 0, MAX_CRITTERS)
    eat_critter: float = setting(20, "A predator's reinforcement for a catch.", -HUGE, HUGE)
    bite: float | None = setting(None, "A caught critter's reinforcement. Unset, it is eaten whole.", -HUGE, 0)
    start_energy: float = setting(200, "A predator's energy at the start.", 1e-9, HUGE)
    max_energy: float = setting(400, "The most energy that a predator holds.", 1e-9, HUGE)
    learning_rate: float | None = setting(None, "The predators' η.", 0, 2)
    discount_rate: float | None = setting(None, "The predators' γ.", 0, 1)
    exploitation_rate: float | None = setting(None, "The predators' E.", 0, 1e6)
    birth_energy: float | None = setting(
        None, "With `[life]`, a predator with this much splits it with a child. Unset, none is born.", 1e-9, HUGE
    )
    lifespan: int | None = setting(
        None, "The steps after which a predator dies of age, in a world with births.", 1, MAX_LIFESPAN
    )
    max_count: int | None = setting(
        None, "The most alive at once. Unset: as for `life.max_critters`, if they breed.", 1, MAX_CRITTERS
    )

    @property
    def have_slots(self) -> bool:
        """Whether there are any predators, or there is room for some."""
        return bool(self.count or self.max_count)


class LifeSettings(Table):
    """Critters are born, age and die. The level's three rates are the founders' genes."""

    birth_energy: float | None = setting(
        None, "A critter with this much splits it with a child. Unset: `max_energy`.", 1e-9, HUGE
    )
    lifespan: int | None = setting(None, "The steps after which it dies of age. Unset, it never does.", 1, MAX_LIFESPAN)
    plant_growth: float | None = setting(
        None, "New plants a step, up to `plants`, and as much poison. Unset, they regrow at once.", 0, MAX_SIDE**2
    )
    mutation: float = setting(0.2, "The spread of a child's rates, and instincts, around its parent's.", 0, 2)
    inherit: Literal["rates", "instincts", "learning"] = setting(
        "rates",
        "`rates`; `instincts`, also the weights that the parent was born with, mutated; "
        "or `learning`, also the weights that it has now.",
    )
    max_critters: int | None = setting(
        None,
        "The most alive at once, in each group. Unset: one for every four cells, or twice the founders.",
        1,
        MAX_CRITTERS,
    )


class Fertile(Table):
    """A round patch of fertile ground."""

    row: int = setting(..., "The row of its centre, from 0 at the top.", 0, MAX_SIDE - 1)
    column: int = setting(..., "The column of its centre, from 0.", 0, MAX_SIDE - 1)
    radius: int = setting(3, "Its reach, in cells.", 0, MAX_SIDE)


class WorldSettings(LearnerSettings):
    KIND = "world"
    FAMILY = Brains
    LEARNERS = CRITTER_LEARNERS

    learner: str = setting("linear", "Which built-in learner plays.")
    columns: int = setting(24, "The world's width, in cells.", 2, MAX_SIDE)
    rows: int = setting(20, "The world's height, in cells. Even, so that the edges join.", 2, MAX_SIDE)
    critters: int = setting(16, "How many critters start.", 0, MAX_CRITTERS, slider=(1, 2, 4, 8, 16, 32, 64))
    plants: int = setting(
        60, "How many plants are scattered.", 0, MAX_SIDE**2, slider=(0, 10, 20, 40, 60, 80, 120, 160)
    )
    poison: int = setting(0, "How many poison plants are scattered.", 0, MAX_SIDE**2)
    rocks: int = setting(24, "How many rocks are scattered.", 0, MAX_SIDE**2)
    touch_cells: int = setting(
        6, "How many cells a critter feels, clockwise from the front.", 1, 18, slider=tuple(range(1, 19))
    )
    felt_cells: tuple[CellNumber, ...] | None = setting(
        None, "Which cells it feels, in place of the first `touch_cells`. The one in front is 1."
    )
    textures: int = setting(4, "How many kinds of thing it can tell apart by touch.", 2, 6, slider=tuple(range(2, 7)))
    start_energy: float = setting(70, "A critter's energy at the start.", 1e-9, HUGE)
    max_energy: float = setting(200, "The most energy that a critter holds.", 1e-9, HUGE)
    step_cost: float = setting(-0.1, "The reinforcement for every step.", -HUGE, HUGE, live=True)
    move_cost: float = setting(-0.1, "Added for a move.", -HUGE, HUGE, live=True)
    turn_cost: float = setting(-0.1, "Added for a turn.", -HUGE, HUGE, live=True)
    bump_cost: float = setting(-1, "Added for a move into something solid.", -HUGE, HUGE, live=True)
    eat_good: float = setting(5, "Added for eating a plant.", -HUGE, HUGE, live=True)
    eat_bad: float = setting(-5, "Added for eating poison.", -HUGE, HUGE, live=True)
    learning_rate: float | None = setting(
        None, "η: how much of each error goes into the weights.", 0, 2, live=True, slider=RATES
    )
    discount_rate: float | None = setting(
        None, "γ: what a reward one step later is worth now.", 0, 1, live=True, slider=DISCOUNTS
    )
    exploitation_rate: float | None = setting(
        None, "E: how fast a critter stops exploring as it ages.", 0, 1e6, live=True, slider=EXPLOITATIONS
    )
    initial_weight: float = setting(
        0, "Weights start at random within ± this.", 0, 1000, slider=(0, 0.01, 0.1, 0.5, 1, 2)
    )
    wiring: Wiring = setting({}, "The first group's starting weights: for a cell and a texture, one to each action.")
    ripe_at_edges: bool = setting(
        False, "A plant is poison unless the eater has a plant on just one side of its front.", live=True
    )
    flip_every: int | None = setting(
        None, "Plants and poison swap their effects after every so many steps.", 1, 10**12, live=True
    )
    fertile_share: float = setting(
        0.9, "The share of plants that grow on fertile ground, if there is any.", 0, 1, live=True
    )
    terrain: str = setting("", "A drawing of things placed by hand, besides those that are scattered.")
    fertile: tuple[Fertile, ...] = setting((), "Patches of fertile ground.")
    groups: tuple[Group, ...] = setting((), "Groups of critters, in place of `critters`.")
    predators: Predators = setting(Predators(), "Hunters that learn too.")
    life: LifeSettings | None = setting(None, "Births, old age and genes.")

    @property
    def critter_count(self) -> int:
        return sum(group.critters for group in self.groups) if self.groups else self.critters

    @property
    def felt(self) -> tuple[int, ...]:
        """The cells that a critter feels, in order, with 0 for the one in front."""
        return tuple(number - 1 for number in self.felt_cells) if self.felt_cells else tuple(range(self.touch_cells))

    @property
    def wired_weights(self) -> NDArray[np.float64]:
        """`wiring` as one critter's weights. A row for something that it cannot feel is left out."""
        weights = np.zeros((self.touch_cells, self.textures, ACTIONS))
        for place, cell in enumerate(self.felt):
            for name, row in self.wiring.get(cell + 1, {}).items():
                if THING_NAMES.index(name) < self.textures:
                    weights[place, THING_NAMES.index(name)] = row
        return weights

    @property
    def largest_reinforcement(self) -> float:
        """The largest absolute reinforcement that one step can bring."""
        found, bites = [0, self.bump_cost, self.eat_good, self.eat_bad], 0.0
        if self.predators.have_slots:
            found.append(self.predators.eat_critter)
            bites = 6 * abs(self.predators.bite or 0)  # one from each side
        actions = (0, self.turn_cost, *(self.move_cost + reward for reward in found))
        return max(abs(self.step_cost + cost) for cost in actions) + bites

    @model_validator(mode="before")
    @classmethod
    def _felt_cells_are_counted(cls, given: Any) -> Any:
        if not (isinstance(given, dict) and (cells := given.get("felt_cells")) is not None):
            return given
        cells = numbers_in(cells)
        if not (isinstance(cells, list | tuple) and 1 <= len(cells) <= 18):
            raise ValueError("felt_cells must list from 1 to 18 cells, such as [1, 2, 6]")
        return given | {"felt_cells": cells, "touch_cells": len(cells)}

    @field_validator("felt_cells")
    @classmethod
    def _felt_cells_are_in_order(cls, cells: tuple[int, ...] | None) -> tuple[int, ...] | None:
        if cells and len(set(cells)) < len(cells):
            raise ValueError(f"felt_cells names cell {max(cells, key=cells.count)} twice")
        return cells and tuple(sorted(cells))

    @model_validator(mode="before")
    @classmethod
    def _terrain_sets_defaults(cls, given: Any) -> Any:
        """Take the world's size from its drawing. What is drawn is not also scattered, unless that is asked for."""
        if not (isinstance(given, dict) and isinstance(drawing := given.get("terrain"), str)):
            return given
        lines = drawn_rows(drawing)
        size = {"rows": len(lines), "columns": len(lines[0])} if lines else {}
        drawn = {key: 0 for key, symbols in (("rocks", "#"), ("plants", "*+")) if set(symbols) & set(drawing)}
        return size | drawn | given

    @model_validator(mode="after")
    def _world_is_possible(self) -> Self:
        if self.rows % 2:
            raise ValueError(f"rows must be even, so that the top edge joins the bottom: try {self.rows + 1}")
        for owner in (self, self.predators):
            if owner.start_energy > owner.max_energy:
                raise ValueError(
                    f"start_energy, {owner.start_energy:g}, is above max_energy, {owner.max_energy:g}: raise max_energy"
                )
        if len(self.groups) > MAX_GROUPS:
            raise ValueError(f"there are {len(self.groups)} groups, and the limit is {MAX_GROUPS}")
        if self.groups and "critters" in self.model_fields_set and self.critters != self.critter_count:
            raise ValueError("with [[groups]], set `critters` in each group, not at the top level")
        if (animals := self.critter_count + self.predators.count) > MAX_CRITTERS:
            raise ValueError(f"there are {animals:,} critters in all, and the limit is {MAX_CRITTERS:,}")
        drawn = np.count_nonzero(parse_terrain(self.terrain, self.rows, self.columns).things)
        things, cells = drawn + animals + self.plants + self.poison + self.rocks, self.rows * self.columns
        if things > cells:
            raise ValueError(
                f"{things:,} critters, plants and rocks do not fit in {cells:,} cells, one to a cell: "
                "use fewer, or more rows and columns"
            )
        if len(self.fertile) > MAX_PATCHES:
            raise ValueError(f"the limit is {MAX_PATCHES} fertile patches: draw more in terrain")
        for patch in self.fertile:
            if patch.row >= self.rows or patch.column >= self.columns:
                raise ValueError(f"the fertile patch at {patch.row},{patch.column} is outside the world")
        return self

    @model_validator(mode="after")
    def _life_is_possible(self) -> Self:
        life, predators = self.life, self.predators
        if predators.max_count and predators.max_count < predators.count:
            raise ValueError(f"predators.max_count is below their count, {predators.count:,}: raise it")
        goals = set(self.challenge.measured) if self.challenge else set()
        if life and "meals" in goals:
            raise ValueError("a challenge can measure meals only without [life]: use mean_reward")
        if not life:
            if predators.birth_energy or predators.lifespan:
                raise ValueError("predators breed and age only with [life]: add that table, even an empty one")
            if goals & OF_LIFE.keys():
                raise ValueError(f"a challenge can measure {min(goals & OF_LIFE.keys())} only with [life]")
            return self
        for table, needed, most in (
            ("life", life.birth_energy, self.max_energy),
            ("predators", predators.birth_energy, predators.max_energy),
        ):
            if needed and needed > most:
                raise ValueError(
                    f"{table}.birth_energy, {needed:g}, is above max_energy, {most:g}, so none could be born: "
                    "lower it, or raise max_energy"
                )
        for group in self.groups or (Group(critters=self.critters),):
            if life.inherit == "instincts" and not self.LEARNERS[group.learner or self.learner].HAS_NETWORK:
                raise ValueError('a table has no weights to be born with: use life.inherit = "rates" or "learning"')
            if (room := group.max_critters or life.max_critters) and room < group.critters:
                raise ValueError(f"max_critters, {room:,}, is below the {group.critters:,} who start: raise it")
        return self
