"""The calls that make up a step of each kind of learner."""

from typing import Any

from ...sim.critters.brains import NONE
from ...sim.critters.proxy import BEFORE, NOW
from ...sim.critters.things import ACTIONS as CRITTER_ACTIONS
from ...sim.engine.state import Array
from ...sim.maze.learner import ACTIONS
from .answers import as_action, as_neighbour, as_number, as_numbers, surroundings


def choose(agent: Any, state: int) -> int:
    return as_action(agent.choose(state), ACTIONS, "choose")


def learn(agent: Any, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
    agent.learn(state, action, reward, next_state, done)


def learn_with_next_action(
    agent: Any, state: int, action: int, reward: float, next_state: int, next_action: int, done: bool
) -> None:
    agent.learn(state, action, reward, next_state, next_action, done)


def begin_trial(agent: Any) -> None:
    agent.begin_trial()


def walk(robot: Any, place: int) -> int:
    here, neighbours, directions = surroundings(place)
    answer = robot.choose(here, [*neighbours])
    try:
        chosen = neighbours.index(answer)  # the usual case, which is worth doing without a call
    except ValueError:
        chosen = as_neighbour(answer, neighbours)
    robot.learn(here, neighbours[chosen])
    return directions[chosen]


def predict(robot: Any, state: int, columns: int) -> float:
    return as_number(robot.prediction(divmod(state, columns)), "prediction")


def think(brain: Any, inputs: Array, q: Array, last_u: int, reward: float) -> int:
    """Each call gets its own list, which it may keep or change."""
    x = inputs[NOW].tolist()
    q[:] = as_numbers(brain.q_values(x.copy()), CRITTER_ACTIONS, "q_values")
    u = as_action(brain.decide(x.copy()), CRITTER_ACTIONS, "decide")
    if last_u != NONE:
        brain.learn(inputs[BEFORE].tolist(), last_u, reward, x)
    return u
