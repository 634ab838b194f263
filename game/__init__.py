"""Critter Lab: watch reinforcement learning happen, and see why it works.

`from critterlab import load` starts a level. In a checkout that is not installed, the package is called `game`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import Grade, InputError, Run, SweepResult, grade, grade_files, load, sweep

__all__ = ["Grade", "InputError", "Run", "SweepResult", "grade", "grade_files", "load", "sweep"]


def __getattr__(name: str) -> Any:
    """Import the API when it is first asked for, since most commands need only a part of it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".api", __name__), name)
