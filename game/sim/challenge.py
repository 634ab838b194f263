"""A level's goal and its stars, as its `[challenge]` table states them."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple, Self

from pydantic import field_validator, model_validator

from . import goal_measures
from .goal_measures import OF_THE_TABLE, measure
from .schema import Table, setting

MOST_SEEDS, MOST_PIECES, MOST_MOVES = 9, 1000, 100_000
BUILT_BY_HAND = ("felt_cells", "wiring")  # settings that are set by clicking, and have no slider
TEXTS = {"goal", "hints", "hints_on", "lesson", "predict"}  # the keys of a challenge that are not its rules


class Bound(NamedTuple):
    key: str
    value: float
    is_least: bool  # the measure must be this high, and not this low

    def is_met_by(self, measured: float | None) -> bool:
        if measured is None:
            return False
        return measured >= self.value if self.is_least else measured <= self.value

    def describe(self) -> str:
        if not (self.is_least or self.value or goal_measures.is_setting(self.key)):
            return f"no {measure(self.key).noun}"
        return f"at {'least' if self.is_least else 'most'} {measure(self.key).counting(self.value)}"


def flattened(table: Any) -> Any:
    """Turn tables inside a table into dotted keys, since TOML reads `life.mutation` as a table in a table."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}": item for name, item in flattened(value).items()}
        else:
            flat[key] = value
    return flat


class Bounds(Table):
    at_least: dict[str, float] = setting({}, "Measures that must be this high at the end.")
    at_most: dict[str, float] = setting({}, "Measures that must be this low.")

    _keys_may_have_dots = field_validator("at_least", "at_most", mode="before")(flattened)

    @property
    def bounds(self) -> list[Bound]:
        least = [Bound(key, value, is_least=True) for key, value in self.at_least.items()]
        return least + [Bound(key, value, is_least=False) for key, value in self.at_most.items()]


class Prediction(Table):
    """A question about what a change of settings will do, which the player answers before trying it."""

    question: str = setting("", "The question.")
    answers: tuple[str, ...] = setting((), "From 2 to 4 answers to choose from.")
    correct: int = setting(0, "The right answer's place in the list, counting from 0.", 0, 3)
    change: dict[str, int | float | str] = setting({}, "The allowed settings that the question is about.")
    explanation: str = setting("", "Shown once the player has seen the result.")

    _keys_may_have_dots = field_validator("change", mode="before")(flattened)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not (self.question and self.change and 2 <= len(self.answers) <= 4 and self.correct < len(self.answers)):
            raise ValueError("[challenge.predict] needs a question, a change, 2 to 4 answers, and the correct one")
        return self


class Challenge(Bounds):
    goal: str = setting("", "The goal in one plain sentence. Unset, a sentence is made from the bounds.")
    trials: int | None = setting(None, "The deadline, in trials.", 1, 10**12)
    steps: int | None = setting(None, "The deadline, in steps.", 1, 10**15)
    prove: bool = setting(False, "The robot must prove the shortest path. The goal is judged when it does.")
    route_ends_at: str = setting("", 'The word, or the "row,column", of the exit at which the greedy route must end.')
    route_avoids: tuple[str, ...] = setting((), 'The words, or the "row,column" of each cell, that it must not enter.')
    seeds: int = setting(1, "How many seeds are judged together, by their mean.", 1, MOST_SEEDS)
    stars: Bounds | None = setting(None, "Two more bounds, each worth a star. Unset, a win gets all three.")
    allow: tuple[str, ...] = setting((), "The settings that the player may change.")
    choices: dict[str, tuple[int | float | str, ...]] = setting(
        {}, "For an allowed setting, its slider's stops, and so its range."
    )
    pieces: tuple[str, ...] = setting((), "The words of the grid, or symbols of terrain, that the player may place.")
    most_pieces: int = setting(20, "How many may be placed.", 1, MOST_PIECES)
    walk: bool = setting(False, "The player takes the learner's place. With no bounds, to beat the robot's steps.")
    new_maze: bool = setting(False, "Each walk is of a new maze, as large as the drawn one, and about as long.")
    kind: Literal["tune", "play", "wire", "diagnose", "build"] | None = setting(
        None, "Its tag on the map: tune, play, wire, diagnose or build. Unset, it follows from the rest."
    )
    hints: tuple[str, ...] = setting((), "One more is shown after each try that falls short.")
    hints_on: dict[str, tuple[str, ...]] = setting(
        {}, "Hints for a try that misses a measure's bound, or leaves a setting unchanged. The first that fits is used."
    )
    lesson: str = setting("", "The explanation shown after winning.")
    predict: Prediction | None = setting(None, "A question to answer before the first change.")

    _choices_may_have_dots = field_validator("choices", "hints_on", mode="before")(flattened)

    @model_validator(mode="before")
    @classmethod
    def _a_walk_has_no_learner(cls, given: Any) -> Any:
        """Drop the keys that mean nothing in a level that is played by hand. A released file may have them."""
        if not (isinstance(given, dict) and given.get("walk") is True):
            return given
        kept = {key: value for key, value in given.items() if key not in ("prove", "allow", "choices")}
        for side in ("at_least", "at_most"):
            if isinstance(kept.get(side), dict):
                kept[side] = {key: value for key, value in kept[side].items() if key not in OF_THE_TABLE}
        return kept

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.stars and len({bound.key for bound in self.stars.bounds}) != 2:
            raise ValueError("[challenge.stars] needs two different measures, in at_least or at_most")
        if self.stars and len(self.stars.bounds) != 2:
            raise ValueError("[challenge.stars] needs just one bound for each of its two measures")
        if unknown := self.choices.keys() - set(self.allow):
            raise ValueError(f"a challenge has choices for {min(unknown)!r}, so add that to allow")
        if self.predict and (unknown := self.predict.change.keys() - set(self.allow)):
            raise ValueError(f"the prediction changes {min(unknown)!r}, so add that to allow")
        if unknown := self.hints_on.keys() - {*self.allow, *self.measured}:
            raise ValueError(f"hints_on has {min(unknown)!r}, which the challenge neither measures nor allows")
        if not all(self.choices.values()):
            raise ValueError("each of a challenge's choices needs at least one value")
        if not (self.walk or self.prove or self.bounds or self.has_route):
            raise ValueError("a challenge needs a goal: prove, at_least, at_most, route_ends_at or walk")
        if self.walk and (self.pieces or self.prove or self.has_route):
            raise ValueError("a challenge with walk = true cannot have pieces, a proof or a route")
        if self.new_maze and not self.walk:
            raise ValueError("new_maze is for a challenge with walk = true")
        return self

    def check_fits(self, kind: str, adjustable: Collection[str]) -> None:
        is_maze = kind != "world"
        if kind == "task" and (self.prove or self.walk or self.pieces or self.has_route):
            raise ValueError("a task's challenge cannot have prove, walk, pieces or a route: use at_least or at_most")
        if not is_maze and (self.prove or self.trials or self.new_maze or self.has_route):
            raise ValueError(
                "a world's challenge cannot have prove, trials, new_maze or a route: use steps and at_least"
            )
        if not (self.walk and is_maze) and (self.trials is None) == (self.steps is None):
            raise ValueError("a challenge needs one deadline: either trials or steps")
        if self.walk and not is_maze and not (self.bounds and (self.steps or 0) <= MOST_MOVES):
            raise ValueError(f"to walk a world, a challenge needs at_least or at_most, and up to {MOST_MOVES:,} steps")
        allowable = [*adjustable, *(() if is_maze else BUILT_BY_HAND)]
        if unknown := set(self.allow) - {*allowable, *self.choices}:
            raise ValueError(
                f"a challenge cannot allow {min(unknown)!r}: give its choices, or use {', '.join(allowable)}"
            )
        if self.walk:
            known = list(goal_measures.OF_WALKS if is_maze else goal_measures.OF_A_STEERED_CRITTER)
        else:
            numbers = [key for key in self.allow if key not in ("learner", "life.inherit", *BUILT_BY_HAND)]
            known = [*goal_measures.OF_KIND[kind], *numbers]
        if unknown := set(self.measured) - set(known):
            raise ValueError(f"a challenge cannot measure {min(unknown)!r} here: use {', '.join(known)}")

    @property
    def has_route(self) -> bool:
        return bool(self.route_ends_at or self.route_avoids)

    @property
    def length(self) -> int:
        """The deadline, in its own unit."""
        return self.trials or self.steps or 1

    @property
    def star_bounds(self) -> list[Bound]:
        return self.stars.bounds if self.stars else []

    @property
    def measured(self) -> list[str]:
        """The keys of the measures to report. The stars' come first, starting with one that the run decides."""
        starred = sorted((bound.key for bound in self.star_bounds), key=goal_measures.is_known_beforehand)
        return list(dict.fromkeys([*starred, *(bound.key for bound in self.bounds)])) or ["steps"]

    @property
    def tag(self) -> str:
        if self.kind:
            return self.kind
        if self.walk:
            return "play"
        if "wiring" in self.allow:
            return "wire"
        return "build" if self.pieces or "felt_cells" in self.allow else "tune"

    @property
    def sentence(self) -> str:
        """The goal as it is shown to the player."""
        described = self.describe()
        return self.goal or f"{described[0].upper()}{described[1:]}."

    def describe(self) -> str:
        route = [f"ends at {self.route_ends_at}"] * bool(self.route_ends_at)
        route += [f"avoids {', '.join(self.route_avoids)}"] * bool(self.route_avoids)
        parts = [f"a greedy route that {' and '.join(route)}"] * bool(route)
        bounds = " and ".join([*parts, *(bound.describe() for bound in self.bounds)])
        deadline = f"{self.trials:,} trials" if self.trials else f"{self.steps or 0:,} steps"
        if self.walk and not bounds:
            times = f" {self.trials:,} times" if (self.trials or 1) > 1 else ""
            within = f", and within {self.steps:,}" if self.steps else ""
            return f"reach the flag{times} in fewer steps than the robot takes{within}"
        if self.walk and not (self.trials or self.steps):
            return bounds
        if not self.prove:
            return f"after {deadline}, {bounds}"
        proof = f"prove the shortest path within {deadline}"
        return f"{proof}, with {bounds}" if bounds else proof
