"""Where the bundled files and the user's own files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data folders inside the package; a checkout keeps them beside it.
_BUNDLE = _PACKAGE if (_PACKAGE / "mazes").is_dir() else _PACKAGE.parent

ASSETS = _BUNDLE / "assets"
MAZES = _BUNDLE / "mazes"
WORLDS = _BUNDLE / "worlds"


def user_data() -> Path:
    """Progress, preferences, and the levels, saves and screenshots made in the game. May not exist yet."""
    return Path(os.environ.get("CRITTERLAB_DATA") or platformdirs.user_data_dir("critterlab", False))


def user_cache() -> Path:
    """Return the folder for compiled code, which is safe to delete."""
    return Path(os.environ.get("CRITTERLAB_CACHE") or platformdirs.user_cache_dir("critterlab", False))
