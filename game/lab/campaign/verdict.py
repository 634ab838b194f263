"""From what was measured to a win or a loss, and stars."""

from typing import NamedTuple

from ...sim.challenge import Challenge
from ...sim.goal_measures import measure, rounded
from .measures import Measured

MOST_STARS = 3


class Verdict(NamedTuple):
    stars: int  # one for the goal, and then one for each of the stars' bounds
    reason: str  # why it lost
    measures: dict[str, float | None]

    @property
    def won(self) -> bool:
        return self.stars > 0


def shortfalls(challenge: Challenge, measured: Measured) -> list[str]:
    """Each way in which a run, as it stands, misses the goal."""
    missed = []
    if challenge.prove and not measured["proved"]:
        missed.append("no proof that its path is the shortest")
    # A robot that gives up early takes few steps and fills few slots, but has achieved nothing.
    must_arrive = challenge.at_most or "last_trial_steps" in challenge.at_least
    if must_arrive and not measured.get("reached", True):
        missed.append("no arrival at the flag in its last trial")
    for bound in challenge.bounds:
        value, named = measured[bound.key], measure(bound.key)
        if not bound.is_met_by(value):
            missed.append(f"no {named.noun}" if value is None else named.counting(rounded(value)))
    return missed


def verdict_on(challenge: Challenge, measured: Measured, failure: str = "") -> Verdict:
    """A `failure` loses, whatever was measured."""
    measures = {key: measured[key] for key in challenge.measured}
    if failure:
        return Verdict(0, failure, measures)
    if missed := shortfalls(challenge, measured):
        runs = "This run" if challenge.seeds == 1 or challenge.walk else f"The mean of the {challenge.seeds} runs"
        return Verdict(0, f"{runs} had {' and '.join(missed)}.", measures)
    unmet = [bound for bound in challenge.star_bounds if not bound.is_met_by(measured[bound.key])]
    return Verdict(MOST_STARS - len(unmet), "", measures)
