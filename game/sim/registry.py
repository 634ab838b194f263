"""The built-in learners, found by looking in `learners/`. A file's name is its learner's name."""

import pkgutil
from importlib import import_module
from typing import TypeVar

from . import learners
from .critters.brains import Brains
from .learner import Learner
from .maze.learner import MazeLearner

Kind = TypeVar("Kind", bound=Learner)


def _find(kind: type[Kind]) -> dict[str, type[Kind]]:
    found = {}
    for file in pkgutil.iter_modules(learners.__path__):
        module = import_module(f"{learners.__name__}.{file.name}")
        for value in vars(module).values():
            if isinstance(value, type) and issubclass(value, kind) and value.__module__ == module.__name__:
                found[file.name] = value
    return dict(sorted(found.items(), key=lambda item: item[1].RANK))


MAZE_LEARNERS = _find(MazeLearner)
CRITTER_LEARNERS = _find(Brains)
