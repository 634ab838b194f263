"""Choose the hint that fits a player's last try."""

from ...sim.level import Level
from .level_settings import challenge_of, value_of
from .measures import MOST_STARS, Verdict
from .solution import Solution


def hint_for(level: Level, solution: Solution | None, verdict: Verdict, failures: int) -> str:
    """Return a hint on what the last try lacked, or "" if it lacked nothing.

    `failures` counts the tries with fewer than three stars, including this one. Later hints give more away.
    """
    challenge = challenge_of(level)
    if challenge.predict:  # An exercise's first run is only watched, and a hint would give the prediction away.
        failures -= 1
    if verdict.stars == MOST_STARS or failures < 1:
        return ""
    lacking = _lacking(level, solution or Solution(), verdict)
    hints = next((hints for key, hints in challenge.hints_on.items() if key in lacking and hints), None)
    if not hints:  # The first plain hint is about the goal, so a win skips it.
        hints = challenge.hints[1:] if verdict.won and len(challenge.hints) > 1 else challenge.hints
    return hints[min(failures, len(hints)) - 1] if hints else ""


def _lacking(level: Level, solution: Solution, verdict: Verdict) -> set[str]:
    """Return the measures that kept a try from its next star, and the settings that it left unchanged."""
    challenge = challenge_of(level)
    bounds = challenge.star_bounds if verdict.won else challenge.bounds
    missed = {bound.key for bound in bounds if not bound.is_met_by(verdict.measures.get(bound.key))}
    changed = {key for key, value in solution.settings.items() if value != value_of(level, key)}
    return missed | (set(challenge.allow) - changed - set(challenge.measured))
