"""The checks, the step limit and the picture that all the environments share."""

import inspect
import traceback
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import gymnasium

from ..errors import InputError, require_pygame_ce
from ..levels.validation import fold_key
from ..sim.simulation import Simulation

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 8}
PICTURE_SIZE = 512, 448
NO_LIMIT = 10**12
_ACTIONS_MEAN = {4: "0 to 3, for left, down, right and up", 7: "0 to move, 1 to 5 to turn, or 6 to rest"}


def checked_render_mode(render_mode: str | None, modes: Sequence[str] = ("rgb_array",)) -> str | None:
    if render_mode not in (None, *modes):
        raise InputError(f"render_mode must be {', '.join(map(repr, modes))} or None, not {render_mode!r}")
    return render_mode


def checked_action(action: Any, count: int) -> int:
    """Return the action as an int, if it is one of a robot's 4 or a critter's 7."""
    if not 0 <= (move := int(action)) < count:
        raise ValueError(f"an action is {_ACTIONS_MEAN[count]}, not {action!r}")
    return move


def warn_of_idle(keys: Iterable[str], has_effect: Callable[[str], bool]) -> None:
    for key in map(fold_key, keys):
        if not has_effect(key):
            warnings.warn(f"{key} has no effect here: nothing in this environment reads it.", stacklevel=3)


def step_limit_for(given: int | None, default: int, max_episode_steps: int | None = None) -> int:
    """Return the step limit that the user gave, or else the default, which gives way to `max_episode_steps`.

    `gymnasium.make` keeps that argument from the environment, so it has to be read from the call itself.
    """
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        if frame.f_code is gymnasium.make.__code__:
            call = frame.f_locals  # its `id` may be a whole EnvSpec
            max_episode_steps = call["max_episode_steps"] or getattr(call["id"], "max_episode_steps", None)
            break
    return given if given is not None else default if max_episode_steps is None else NO_LIMIT


def picture(run: Simulation[Any], overlays: Sequence[str] = ()) -> Any:
    require_pygame_ce()
    from ..render.still import still  # only a picture needs pygame

    return still(run, PICTURE_SIZE, overlays)
