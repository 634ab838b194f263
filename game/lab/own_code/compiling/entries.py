"""Where the loop comes in: the functions of steps.py, with compiled forms of their checks."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ....sim.maze.layout import COLUMN_STEP, ROW_STEP
from ....sim.maze.proxies import place_of, unpack_place
from .. import answers, steps
from . import kinds
from .boxing import python_function
from .growing import appended, no_items
from .kinds import BOOL, FLOAT, INT, Kind, is_anything, is_number, is_row, is_whole
from .plans import routine
from .stand_ins import instead_of

# What each is given after the user's object, as sim/engine/callback_code.py passes it.
ARGUMENTS: dict[Callable[..., Any], tuple[Kind, ...]] = {
    steps.choose: (INT,),
    steps.learn: (INT, INT, FLOAT, INT, BOOL),
    steps.learn_with_next_action: (INT, INT, FLOAT, INT, INT, BOOL),
    steps.begin_trial: (),
    steps.walk: (INT,),
    steps.predict: (INT, INT),
    steps.think: (FLOAT[:, ::1], FLOAT[::1], INT, FLOAT),
}

# An answer that is not plainly right goes to Python's check, which has the last word and the message.
_action_in_python = python_function(answers.as_action, INT)
_number_in_python = python_function(answers.as_number, FLOAT)
_numbers_in_python = python_function(lambda *given: np.array(answers.as_numbers(*given)), FLOAT[:])


def _direction_of(answer: Any, place: int) -> int:
    _, neighbours, directions = answers.surroundings(place)
    return directions[answers.as_neighbour(answer, neighbours)]


_move_in_python = python_function(_direction_of, INT)


@instead_of(answers.as_action, given=(is_whole, is_anything, is_anything))
def _as_action(answer: int, actions: int, method: str) -> Any:
    return answer + 0 if 0 <= answer < actions else _action_in_python(answer, actions, method)


@instead_of(answers.as_number, given=(is_number, is_anything))
def _as_number(answer: float, method: str) -> Any:
    return float(answer) if math.isfinite(float(answer)) else _number_in_python(answer, method)


@instead_of(answers.as_numbers, given=(is_row, is_anything, is_anything))
def _as_numbers(answer: Any, count: int, method: str) -> Any:
    total = 0.0
    for number in answer:
        total += number
    if len(answer) != count or not math.isfinite(total):
        _numbers_in_python(answer, count, method)
    return answer


instead_of(answers.as_action, given=(is_anything,) * 3)(_action_in_python)
instead_of(answers.as_number, given=(is_anything,) * 2)(_number_in_python)
instead_of(answers.as_numbers, given=(is_anything,) * 3)(_numbers_in_python)
instead_of(place_of, given=(is_whole,) * 3)(routine(place_of))
_unpacked = routine(unpack_place)
instead_of(unpack_place, given=(is_whole,))(_unpacked)


def beside(place: int, direction: int) -> Any:
    row, column, _ = _unpacked(place)
    return row + ROW_STEP[direction], column + COLUMN_STEP[direction]


_beside = routine(beside)


def neighbours(place: int) -> Any:
    cells = no_items()
    for direction in range(4):
        if place >> direction & 1:
            cells = appended(cells, _beside(place, direction))
    return cells


def direction_to(answer: Any, place: int) -> Any:
    for direction in range(4):
        if place >> direction & 1 and answer == _beside(place, direction):
            return direction
    return _move_in_python(answer, place)


instead_of(beside, given=(is_whole, is_whole))(_beside)
instead_of(neighbours, given=(is_whole,))(neighbours)
instead_of(direction_to, given=(kinds.is_tuple, is_whole))(direction_to)
instead_of(direction_to, given=(is_anything, is_whole))(_move_in_python)


def walk(robot: Any, place: int) -> Any:
    """`steps.walk` keeps what it can from one call to the next. Machine code is quicker to work it out again."""
    row, column, _ = unpack_place(place)
    direction = direction_to(robot.choose((row, column), neighbours(place)), place)
    robot.learn((row, column), beside(place, direction))
    return direction


# An onlooker's questions, for many states at once.


def all_q_values(agent: Any, states: Any, ways: Any, columns: int, found: Any) -> None:
    for row, state in enumerate(states):
        found[row] = answers.as_numbers(agent.q_values(state), 4, "q_values")


def all_predictions(robot: Any, states: Any, ways: Any, columns: int, found: Any) -> None:
    for row, state in enumerate(states):
        found[row, 0] = answers.as_number(robot.prediction(divmod(state, columns)), "prediction")


def all_choices(robot: Any, states: Any, ways: Any, columns: int, found: Any) -> None:
    for row, state in enumerate(states):
        if ways[row]:
            place = place_of(state, ways[row], columns)
            found[row, 0] = direction_to(robot.choose(divmod(state, columns), neighbours(place)), place)


SURVEYS = {"q_values": all_q_values, "prediction": all_predictions, "choose": all_choices}
SURVEY_ARGUMENTS = INT[::1], INT[::1], INT, FLOAT[:, ::1]
