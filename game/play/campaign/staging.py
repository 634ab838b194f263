"""Which scene plays a level's challenge, and with which solution it starts."""

from contextlib import suppress

from ...errors import InputError
from ...lab.campaign.level_settings import challenge_of
from ...lab.campaign.referee import solution_from
from ...lab.campaign.solution import Solution, check_could_be_played, check_offers
from ...levels.loading import open_level
from ...levels.validation import with_settings
from ...sim.level import MazeLevel
from ..common.run_scene import AnyRunScene
from .level_scene import LevelOpener, LevelScene, Stage
from .progress import Progress
from .steered import SteeredLevel
from .walked import WalkedLevel
from .watched import WatchedLevel


def scored_scene(sandbox: AnyRunScene, progress: Progress, levels: LevelOpener) -> LevelScene:
    """It raises an InputError, saying why, if this run cannot count towards the goal. It may compile."""
    opened, (choices, own_learner, brains) = sandbox.session.opened, sandbox.session.options[:3]
    solution = solution_from(opened, choices, own_learner is not None, brains)
    assert opened.path
    level = open_level(opened.path).level if choices.settings else opened.level
    if own_learner:
        level = own_learner.fit(with_settings(level, {"learner": None}))
    check_offers(level)
    check_could_be_played(level, solution)
    stage = Stage(level, opened.path, sandbox, progress, levels)
    if challenge_of(level).walk:
        return WalkedLevel(stage) if isinstance(level, MazeLevel) else SteeredLevel(stage)
    if solution == Solution():
        with suppress(InputError):  # the level may have changed since
            check_could_be_played(level, progress.draft(opened.path))
            solution = progress.draft(opened.path)
    return WatchedLevel(stage, solution)
