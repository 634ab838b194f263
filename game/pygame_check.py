"""The check that the installed pygame is pygame-ce. Every way to a picture or a window makes it first."""

from importlib import import_module

from .errors import InputError


def require_pygame_ce() -> None:
    import_module(".render", __package__)  # this silences pygame's greeting
    if not getattr(import_module("pygame"), "IS_CE", False):
        raise InputError(
            "the game needs pygame-ce, but the older pygame is loaded, and the two clash. Run: "
            "python -m pip uninstall -y pygame pygame-ce && python -m pip install pygame-ce"
        )
