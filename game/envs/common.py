"""What the environments share."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..errors import InputError
from ..levels.validation import fold_key
from ..sim.simulation import Simulation

METADATA = {"render_modes": ["rgb_array"], "render_fps": 8}
PICTURE_SIZE = 512, 448


def check_render_mode(render_mode: str | None, modes: Sequence[str] = ("rgb_array",)) -> None:
    if render_mode not in (None, *modes):
        raise InputError(f"render_mode must be {', '.join(map(repr, modes))} or None, not {render_mode!r}")


def warn_of_idle(keys: Iterable[str], has_effect: Callable[[str], bool]) -> None:
    for key in map(fold_key, keys):
        if not has_effect(key):
            warnings.warn(f"{key} has no effect here: nothing in this environment reads it.", stacklevel=3)


def picture(run: Simulation[Any], overlays: Sequence[str] = ()) -> Any:
    from ..render.still import still  # only a picture needs pygame

    return still(run, PICTURE_SIZE, overlays)
