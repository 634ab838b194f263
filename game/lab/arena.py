"""Rank brains by the points that they earn in heats. The result follows from their policies alone."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .. import folders
from ..errors import InputError
from ..levels.critter_file import Critter, best_animal, best_critter, read_critter
from ..sim.critters.match import SIDES, STEPS, Heat, policy_of, why_not_in_arena
from ..sim.critters.run import WorldRun
from ..sim.engine.background import machine_code_only
from ..sim.engine.state import Array
from ..sim.goal_measures import OF_THE_ARENA
from ..sim.simulation import Simulation

ROUNDS = 60  # each brain plays one heat in each
RIVALS = ("table", "linear", "deep")  # the bundled brains, in worlds/arena
Z_95 = 2.0  # so many standard errors hold 95% of the means of 60 samples


class Entrant(NamedTuple):
    name: str
    learner: str
    policy: Array

    @classmethod
    def of(cls, critter: Critter) -> "Entrant":
        if reason := why_not_in_arena(critter.felt_cells, critter.textures):
            raise InputError(reason)
        return cls(critter.name, critter.learner, policy_of(critter.brains()))


class Standing(NamedTuple):
    score: float  # the mean, over the heats, of the reward that one critter earned
    margin: float  # half the width of the score's 95% confidence interval
    rank: int

    def is_close_to(self, other: "Standing") -> bool:
        """Return whether chance could explain the difference between two scores."""
        return abs(self.score - other.score) <= math.hypot(self.margin, other.margin)


class Tournament:
    def __init__(self, entrants: Sequence[Entrant], rounds: int = ROUNDS) -> None:
        self.rounds = rounds
        # Policies are sorted, so that the entrants' order cannot matter. Equal ones play once, and so they tie.
        distinct = {each.policy.tobytes(): each.policy for each in entrants}
        places = {key: place for place, key in enumerate(sorted(distinct))}
        self._policies = [distinct[key] for key in places]
        self._places = [places[each.policy.tobytes()] for each in entrants]
        self._points = np.zeros((len(places), rounds))

    def play(self) -> Iterator[float]:
        """Play every heat, and yield the share of the rounds that is done after each."""
        for number in range(self.rounds if self._policies else 0):
            draw = np.random.default_rng(number).permutation(len(self._policies))
            for sides in np.array_split(draw, math.ceil(len(draw) / SIDES)):
                heat = Heat([self._policies[side] for side in sides], seed=number)
                heat.advance(STEPS)
                self._points[sides, number] = heat.points()
                yield number / self.rounds

    def standings(self) -> list[Standing]:
        """Return each entrant's result, in the order in which they were given. Call it after `play` has ended."""
        points = self._points[self._places]
        scores = points.mean(axis=1).round(2).tolist()
        margins = (Z_95 * points.std(axis=1, ddof=1) / math.sqrt(self.rounds)).round(2).tolist()
        ranks = [1 + sum(other > score for other in scores) for score in scores]
        return list(map(Standing, scores, margins, ranks))


def rank(entrants: Sequence[Entrant], rounds: int = ROUNDS) -> list[Standing]:
    tournament = Tournament(entrants, rounds)
    with machine_code_only():
        for _ in tournament.play():
            pass
    return tournament.standings()


@cache
def rivals() -> list[Entrant]:
    return [Entrant.of(read_critter(folders.WORLDS / "arena" / f"{name}.critter")) for name in RIVALS]


def goal_measures(run: Simulation[Any]) -> dict[str, float | None]:
    """Return `points` and `rivals_beaten` for a run's best critter, if its level's goal needs them. It may compile."""
    challenge = run.level.settings.challenge
    if not (challenge and OF_THE_ARENA.keys() & challenge.measured and isinstance(run, WorldRun)):
        return {}
    if run.halt or best_animal(run) is None:
        return dict.fromkeys(OF_THE_ARENA)
    rounds = ROUNDS if run.steps >= challenge.length else 2  # until then, an estimate is enough for the progress bar
    ours, *theirs = rank([Entrant.of(best_critter(run)), *rivals()], rounds)
    return {"points": ours.score, "rivals_beaten": sum(ours.score > rival.score for rival in theirs)}
