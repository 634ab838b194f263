"""Judge a level's challenge at exactly its deadline, whatever the speed."""

from typing import Any, NamedTuple

from ..levels.opened import Choices, Opened
from ..levels.validation import fold_key
from ..sim.challenge import Challenge
from ..sim.simulation import Simulation
from .runs import Finish


class Verdict(NamedTuple):
    won: bool
    reason: str
    step: int


def why_goal_is_off(opened: Opened, choices: Choices, own_learner: object = None, brains: object = None) -> str | None:
    """None if a run started in this way counts towards the level's goal."""
    challenge = opened.level.settings.challenge
    if not challenge:
        return "this level has no goal"
    if opened.saved_run:
        return "a goal counts only in a fresh run, and this is a save"
    if brains:
        return "a goal counts only for critters that start untrained"
    if choices.start or choices.goals:
        return "a goal counts only with the level's own start and flag"
    for key in map(fold_key, choices.settings):
        if key not in challenge.allow and not (own_learner and key == "learner"):
            allowed = ", ".join(challenge.allow) or "no changes"
            return f"this level's goal does not allow changing {key}: it allows {allowed}"
    return None


def deadline(challenge: Challenge) -> Finish:
    return Finish(challenge.trials, challenge.steps, challenge.prove)


def judge(challenge: Challenge, run: Simulation[Any]) -> Verdict | None:
    """None while the goal is still open."""
    if run.halt:
        return Verdict(False, run.halt, run.steps)
    if not deadline(challenge).is_reached(run):
        return None
    missed = challenge.shortfalls(run.summary())
    return Verdict(not missed, f"This run had {' and '.join(missed)}." if missed else "", run.steps)
