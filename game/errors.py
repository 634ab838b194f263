"""The errors that users are meant to see."""

from importlib import import_module
from typing import Any


class InputError(Exception):
    """Bad input. The message names the cause and the fix, and is shown without a traceback."""


class BadValue(InputError):
    """A key that is no setting, or a value that its setting can never have, whatever the other settings are."""


def optional(module: str, extra: str) -> Any:
    """Import a library that only some features need."""
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f'this needs {module}: in Critter Lab\'s folder, run  python -m pip install ".[{extra}]"'
        ) from None


def require_pygame_ce() -> None:
    import_module(".render", __package__)  # this silences pygame's greeting
    if not getattr(import_module("pygame"), "IS_CE", False):
        raise InputError(
            "the game needs pygame-ce, but the older pygame is loaded, and the two clash. Run: "
            "python -m pip uninstall -y pygame pygame-ce && python -m pip install pygame-ce"
        )
