"""The player's own critter: its name, which is kept in their data folder, and its brain."""

import re
from pathlib import Path

from ... import folders
from ...errors import InputError
from ...lab.campaign.level_settings import challenge_of
from ...lab.campaign.solution import Solution, built
from ...levels.critter_file import SUFFIX, Critter, best_critter, tidy_name, write_critter
from ...levels.files import new_file, prefix_errors, write_text
from ...levels.loading import bundled, open_level
from ...sim.engine.background import machine_code_only
from ...sim.start import start
from .progress import Progress

NAME_FILE = "critter-name.txt"
NURSERY, TOURNAMENT = "raise_one", "tournament"  # the levels in which it is raised, and meets the rivals


def own_critter_name() -> str:
    """Return the name that the player gave their critter, or "" until they have given one."""
    try:
        return tidy_name((folders.user_data() / NAME_FILE).read_text("utf-8-sig", "replace"))
    except OSError:
        return ""


def name_own_critter(name: str) -> None:
    with prefix_errors(folders.user_data()):
        folders.user_data().mkdir(parents=True, exist_ok=True)
    write_text(folders.user_data() / NAME_FILE, tidy_name(name))


def best_upbringing(progress: Progress) -> Solution | None:
    """Return the solution to raise_one that earned the most points. The critter follows from it exactly."""
    tries = [each for each in progress.tries(bundled()[NURSERY]) if each.solution and each.measures.get("points")]
    return max(tries, key=lambda each: each.measures["points"] or 0).solution if tries else None


def raise_critter(solution: Solution) -> Critter:
    """Raise the player's critter again, which may compile."""
    level = built(open_level(bundled()[NURSERY]).level, solution)
    with machine_code_only():
        (run := start(level)).advance(challenge_of(level).length)
    if run.halt:
        raise InputError(run.halt)
    critter = best_critter(run)
    return critter.model_copy(update={"name": own_critter_name() or critter.name})


def save_for_a_friend(solution: Solution) -> Path:
    critter = raise_critter(solution)
    with new_file(folders.user_data() / "critters", re.sub(r"\W", "_", critter.name), SUFFIX) as path:
        write_critter(critter, path)
    return path
