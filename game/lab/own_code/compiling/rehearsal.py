"""Find the kinds of a learner's attributes, by watching a spare one through some made-up steps.

What the rehearsal misses is found while compiling, which then starts again.
"""

import io
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import replace
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np

from ....sim.critters.brains import NONE
from ....sim.maze.layout import neighbour
from ....sim.maze.proxies import place_of
from .. import steps
from ..calls import Caller, LearnerError
from ..dice import put_dice_back
from ..learner_file import LearnerFile
from ..watchdog import stopping_loops
from .layout import FLAVOURS, Layout

STEPS, SIDE = 150, 3
REWARDS = -1.0, -1.0, 0.0, 0.5, 1.0, 10.0, -10.0


def rehearse(file: LearnerFile, name: str, settings: SimpleNamespace, used: list[Callable[..., Any]]) -> Layout:
    """The file is loaded afresh, with other dice, so that the real run is not disturbed."""
    layout, file = Layout(), replace(file)
    caller = Caller(file, seed=0)
    # An error or an endless loop only ends the rehearsal. If it is a real one, the run will meet it in its own time.
    with redirect_stdout(io.StringIO()), stopping_loops(), suppress(LearnerError):
        spare = caller.call(file.find_class(name), deepcopy(settings))
        layout.note_shared(type(spare))
        layout.kind_of(spare)
        layout.most_items = SIDE * SIDE
        for number, (step, *args) in enumerate(_SCRIPTS[name](random.Random(0), settings, used)):
            caller.call(_watch, layout, step, spare, *args)
            if number < STEPS // 3 or number % 8 == 0:
                layout.kind_of(spare)
    put_dice_back()
    layout.classes, layout.most_items = {}, None
    return layout


def _watch(layout: Layout, step: Callable[..., Any], *args: Any) -> None:
    """A list that starts as `[0] * 7` may end up with floats in it, so a function's variables are seen as it ends."""

    def note_variables(frame: FrameType, event: str, _: object) -> None:
        if event == "return":
            for name, value in frame.f_locals.items():
                if type(value) is list or type(value) in FLAVOURS:
                    layout.widen(layout.variables[frame.f_code.co_qualname], name, layout.kind_of(value))

    earlier = sys.getprofile()
    sys.setprofile(note_variables)
    try:
        step(*args)
    finally:
        sys.setprofile(earlier)


def _agent_script(dice: random.Random, settings: SimpleNamespace, used: list[Any]) -> Iterator[tuple[Any, ...]]:
    states, state, done = min(settings.states, SIDE * SIDE), 0, True
    for _ in range(STEPS):
        if done and steps.begin_trial in used:
            yield (steps.begin_trial,)
        yield steps.choose, state
        action, reward, next_state = dice.randrange(4), dice.choice(REWARDS), dice.randrange(states)
        done = dice.random() < 0.25
        if steps.learn in used:
            yield steps.learn, state, action, reward, next_state, done
        else:
            yield steps.learn_with_next_action, state, action, reward, next_state, dice.randrange(4), done
        state = next_state


def _robot_script(dice: random.Random, *_: Any) -> Iterator[tuple[Any, ...]]:
    for _step in range(STEPS):
        state = dice.randrange(SIDE * SIDE)
        beside = [neighbour(divmod(state, SIDE), way) for way in range(4)]
        ways = sum(1 << way for way, cell in enumerate(beside) if min(cell) >= 0 and max(cell) < SIDE)
        yield steps.walk, place_of(state, ways, SIDE)
        yield steps.predict, state, SIDE


def _brain_script(dice: random.Random, settings: SimpleNamespace, _: Any) -> Iterator[tuple[Any, ...]]:
    last_u = NONE
    for _step in range(STEPS // 3):
        inputs = np.zeros((2, settings.inputs))
        for x in inputs:
            x[dice.randrange(settings.inputs)] = 1.0
        yield steps.think, inputs, np.zeros(settings.actions), last_u, dice.choice(REWARDS)
        last_u = dice.randrange(settings.actions)


_SCRIPTS: dict[str, Callable[..., Iterator[tuple[Any, ...]]]] = {
    "Agent": _agent_script,
    "Robot": _robot_script,
    "Brain": _brain_script,
}
