"""From an opened level to a run, and which settings that run will read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..levels.files import prefix_errors
from ..levels.loading import open_level
from ..levels.opened import Opened
from ..levels.validation import fold_key
from ..sim.critters.teams import teams_of
from ..sim.learner import Learner
from ..sim.level import Level, MazeLevel, WorldLevel
from ..sim.settings import Group, Settings, WorldSettings
from ..sim.simulation import Simulation
from ..sim.start import start
from .own_code.brains import OwnBrains
from .own_code.global_state import restore_globals
from .own_code.learners import OwnLearner
from .own_code.maze_learners import OwnAgent, OwnRobot


def begin(opened: Opened, own_learner: OwnLearner | None = None, brains: str | Path | None = None) -> Simulation[Any]:
    """Start a level, or go on with a save. `brains` names a save whose trained networks the critters start with."""
    if opened.saved_run and (own_learner or brains):
        raise InputError(f"{opened.path} is a save, with learners of its own: name a level to give it others")
    run: Any = opened.saved_run or start(own_learner.fit(opened.level) if own_learner else opened.level, own_learner)
    restore_globals()
    if brains:
        donor = open_level(brains).saved_run
        with prefix_errors(brains):
            if own_learner or not (donor and isinstance(donor.level, WorldLevel) and isinstance(run.level, WorldLevel)):
                raise InputError("brains go from the save of a world to the built-in learners of another world")
            run.adopt(donor)
    return run


def has_effect(level: Level, key: str, has_own_learner: bool = False) -> bool:
    """Return whether anything in this level reads a setting. A table's key is written like `predators.bite`."""
    settings = level.settings
    has_own_learner &= not settings.has_added_learners()  # a copy of a built-in learner declares what it reads
    if isinstance(settings, WorldSettings):
        return _has_effect_in_world(settings, fold_key(key), has_own_learner)
    if isinstance(level, MazeLevel) and not any(_grid_has_use_for(stage, fold_key(key)) for stage in level.stages):
        return False
    if not has_own_learner:
        return settings.uses(fold_key(key))
    # Until `OwnLearner.fit` has named a learner, the user's may be of either kind, and an Agent reads the most.
    is_robot = "learner" in settings.model_fields_set and settings.learner_class.reads("k")
    return _is_read_by_own(OwnRobot if is_robot else OwnAgent, settings, fold_key(key))


def _grid_has_use_for(level: MazeLevel, key: str) -> bool:
    match key.split("."):
        case ["cells", word, *_]:
            return word in level.maze.vocabulary
        case ["goal_reward"]:
            return bool(level.maze.goals.any())
        case ["exits_pay"]:
            return bool(level.kinds.keys() - level.settings.cells.keys())
    return True


def _is_read_by_own(learner: type[Learner], settings: Settings, key: str) -> bool:
    return key != "learner" and (learner.reads(key) or key in settings.OWN or not settings.is_for_learners(key))


def _has_effect_in_world(settings: WorldSettings, key: str, has_own_learner: bool) -> bool:
    teams = teams_of(settings)

    def is_read_by(team: int, name: str) -> bool:
        if has_own_learner and team == 0:
            return _is_read_by_own(OwnBrains, settings, name)
        return teams[team].settings.uses(name)

    match key.split("."):
        case ["predators", name]:
            return name == "count" or settings.predators.count > 0
        case ["groups", number, name]:
            return is_read_by(int(number), name)
        case ["touch_cells"]:
            return settings.felt_cells is None
        case ["wiring", *_]:
            return is_read_by(0, "wiring")
        case ["fertile_share"]:
            return bool(settings.fertile) or any(symbol in settings.terrain for symbol in ",+?")
        case ["eat_bad"]:
            has_bad_food = settings.poison or settings.ripe_at_edges or settings.flip_every
            return bool(has_bad_food) or any(symbol in settings.terrain for symbol in "!?")
        case ["initial_weight"] if settings.predators.count:
            return True
    groups = settings.groups or (Group(),)
    overridden = [key != "critters" and getattr(group, key, None) is not None for group in groups]
    return any(is_read_by(team, key) for team in range(len(groups)) if not overridden[team])


def idle_settings(
    level: Level, given: Mapping[str, Any], has_own_learner: bool = False, with_learner: bool = True
) -> list[str]:
    """Return a warning for each given setting that will do nothing. Without a learner, that includes all of theirs."""
    idle = []
    for key in (fold_key(key) for key, value in given.items() if value is not None):
        is_for_learners = key == "learner" or level.settings.is_for_learners(key)
        if not has_effect(level, key, has_own_learner) or (is_for_learners and not with_learner):
            idle.append(f"{key} has no effect here: nothing in this level reads it.")
    return idle
