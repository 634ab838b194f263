"""Turn a Gymnasium environment into a task. Its table `P` is used only if a sample of its real steps agrees with it."""

import copy
import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np

from ..errors import InputError, optional
from ..sim.engine.state import Array
from ..sim.settings.common import HUGE
from ..sim.tasks.task import OUTCOME, Task, check_size

PREFIX = "gym:"
RANDOM_STEPS, MOST_PLACED_STEPS, RESETS, COPIED_STEPS = 2000, 20_000, 300, 200
ACTION_NAMES = {
    "FrozenLakeEnv": "left down right up",
    "CliffWalkingEnv": "up right down left",
    "TaxiEnv": "south north east west pickup dropoff",
    "BlackjackEnv": "stick hit",
}
_PLAIN_WRAPPERS = {"TimeLimit", "OrderEnforcing", "PassiveEnvChecker"}


def is_gym_id(name: object) -> bool:
    return isinstance(name, str) and name[: len(PREFIX)].lower() == PREFIX and "\n" not in name


def is_environment(value: object) -> bool:
    return hasattr(value, "observation_space") and hasattr(value, "step")


@dataclass
class GymSource:
    """Makes copies of an environment: from its id, or from an object that is never stepped itself."""

    name: str
    original: Any = field(default=None, repr=False)

    @property
    def gym_id(self) -> str | None:
        return self.name if self.original is None else None

    def __reduce__(self) -> Any:
        return type(self), (self.name, self.original)

    def new_environment(self) -> Any:
        try:
            if self.original is None:
                with warnings.catch_warnings(action="ignore"):
                    environment = optional("gymnasium", "envs").make(
                        self.name, disable_env_checker=True, max_episode_steps=-1
                    )
            else:
                environment = copy.deepcopy(self.original)
        except InputError:
            raise
        except Exception as error:
            problem = "Gymnasium cannot make it" if self.original is None else "it cannot be copied"
            raise InputError(f"{problem}: {' '.join(str(error).split())}") from None
        environment.unwrapped.render_mode = None  # a window would slow every step down
        return environment

    @cached_property
    def _sample(self) -> Any:
        """An environment for questions about the spaces, and for pictures."""
        return self.new_environment()

    @cached_property
    def parts(self) -> list[range]:
        """The values that each part of an observation can have."""
        spaces, space = optional("gymnasium.spaces", "envs"), self._sample.observation_space
        parts = list(space) if isinstance(space, spaces.Tuple) else [space]
        for name, given, found in (
            ("observations", space, parts),
            ("actions", self._sample.action_space, [self._sample.action_space]),
        ):
            if not all(isinstance(each, spaces.Discrete) for each in found):
                raise InputError(
                    f"its {name} are a {type(given).__name__} space, but a task needs Discrete actions, "
                    "and observations that are Discrete or a Tuple of Discrete"
                )
        return [range(int(part.start), int(part.start + part.n)) for part in parts]

    @property
    def state_count(self) -> int:
        return math.prod(map(len, self.parts))

    def state_of(self, observation: Any) -> int:
        state = 0
        for part, value in zip(
            self.parts, observation if isinstance(observation, tuple | list) else [observation], strict=True
        ):
            if not part.start <= value < part.stop:
                raise ValueError(f"the observation {observation!r} is outside its space")
            state = state * len(part) + int(value) - part.start
        return state

    @cached_property
    def copies_exactly(self) -> bool:
        """Whether a copy that is made in mid-run takes the same steps as its original."""
        with suppress(Exception):
            original = self.new_environment()
            original.reset(seed=0)
            list(_random_steps(self, original, 3))
            twin = copy.deepcopy(original)
            return list(_random_steps(self, original, COPIED_STEPS)) == list(_random_steps(self, twin, COPIED_STEPS))
        return False

    def picture(self, state: int, action: int, environment: Any = None) -> Array | None:
        """Render a copy of a running environment, or else place the sample in a state. None if neither works."""
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            if environment is None:
                inner = self._sample.unwrapped
                if not hasattr(inner, "s"):
                    inner.reset(seed=0)
                type(inner.s)  # the state, in Gymnasium's toy-text environments. It fails in any other
                inner.s, inner.lastaction = state, None if action < 0 else action
            elif self.copies_exactly:
                inner = copy.deepcopy(environment.unwrapped)
            if "rgb_array" in inner.metadata["render_modes"]:
                inner.render_mode = "rgb_array"
                return np.asarray(inner.render(), np.uint8)[:, :, :3]
        return None


@cache
def task_named(gym_id: str) -> Task:
    source = GymSource(gym_id.strip())
    spec = source.new_environment().spec
    return _task_from(source, optional("gymnasium", "envs").spec(spec.id).max_episode_steps)


def task_of(environment: Any) -> Task:
    name = (
        environment.spec.id
        if getattr(environment, "spec", None)
        else type(getattr(environment, "unwrapped", environment)).__name__
    )
    source = GymSource(name, GymSource(name, environment).new_environment())
    limits = [each._max_episode_steps for each in _wrappers(environment) if type(each).__name__ == "TimeLimit"]
    return _task_from(source, min(limits, default=None))


def source_for_pictures(gym_id: str) -> GymSource | None:
    """Return the source that a save names, if it is one of Gymnasium's own. Any other might run a stranger's code."""
    with suppress(InputError, KeyError):
        if str(optional("gymnasium", "envs").registry[gym_id].entry_point).startswith("gymnasium.envs.toy_text"):
            return GymSource(gym_id)
    return None


def _wrappers(environment: Any) -> Iterator[Any]:
    while environment is not environment.unwrapped:
        yield environment
        environment = environment.env


def _task_from(source: GymSource, time_limit: int | None) -> Task:
    parts, environment = source.parts, source.new_environment()
    first_action, actions = int(environment.action_space.start), int(environment.action_space.n)
    check_size(source.state_count, actions)
    state_names = tuple(map(str, parts[0] if len(parts) == 1 else product(*parts)))
    names = ACTION_NAMES.get(type(environment.unwrapped).__name__, "").split()
    action_names = tuple(names if len(names) == actions else map(str, range(first_action, first_action + actions)))
    task = Task(state_names, action_names, None, time_limit=time_limit, source=source)
    with suppress(Exception):  # there is no P, or it has another form
        tabulated = replace(
            task, outcomes=_table_of(source, environment), start_chances=_start_chances(source, environment)
        )
        if _agrees(tabulated, source, environment):
            return replace(tabulated, outcomes=_without_terminal_states(tabulated))
    return task


def _table_of(source: GymSource, environment: Any) -> Array:
    table, space = environment.unwrapped.P, environment.action_space
    observations = source.parts[0] if len(source.parts) == 1 else product(*source.parts)
    rows = [
        (state, action, source.state_of(following), done, chance, reward, 0)
        for state, observation in enumerate(observations)
        for action in range(space.n)
        for chance, following, reward, done in table[observation][space.start + action]
        if chance > 0
    ]
    outcomes = np.array(rows, OUTCOME)
    if len(np.unique(outcomes["state"])) < source.state_count or not (abs(outcomes["reward"]) <= HUGE).all():
        raise ValueError("P is not complete")
    return outcomes


def _start_chances(source: GymSource, environment: Any) -> Array:
    """Return the start distribution: the one that the environment declares, or else the only start that it uses."""
    environment.reset(seed=0)
    starts = [source.state_of(environment.reset()[0]) for _ in range(RESETS)]
    only_the_first = np.arange(source.state_count) == starts[0]
    chances = np.array(getattr(environment.unwrapped, "initial_state_distrib", only_the_first), float)
    counts = np.bincount(starts, minlength=len(chances))
    if not (chances[starts].all() and math.isclose(chances.sum(), 1) and _is_likely(counts, chances * RESETS)):
        raise ValueError("the start distribution is not known")
    return chances


def _is_likely(counts: Array, expected: Array) -> bool:
    """Return whether no count is too far from its expected value to be luck."""
    return bool((abs(counts - expected) <= 6 * np.sqrt(expected) + 6).all())


Step = tuple[int, int, int, float, bool]  # state, action, next state, reward, done


def _random_steps(
    source: GymSource, environment: Any, count: int, state: int = 0, limit: int | None = None
) -> Iterator[Step]:
    """Take random actions from `state` on. With a `limit`, a trial that is truncated any sooner is an error."""
    space, length = environment.action_space, 0
    for action in np.random.default_rng(0).integers(space.n, size=count).tolist():
        observation, reward, done, truncated, _ = environment.step(int(space.start) + action)
        yield state, action, source.state_of(observation), float(reward), bool(done)
        state, length = source.state_of(observation), length + 1
        if truncated and limit is not None and length < limit:
            raise ValueError("the environment has a time limit of its own")
        if done or truncated:
            state, length = source.state_of(environment.reset()[0]), 0


def _placed_steps(task: Task, source: GymSource, environment: Any) -> Iterator[Step]:
    """Put the environment in each state, and try each action. Random steps alone would miss a rare reward."""
    rows, inner = task.table, environment.unwrapped
    tries = np.where(rows["chance"] < 1, 4, 1).astype(int)
    for row in np.random.default_rng(0).permutation(np.repeat(rows, tries))[:MOST_PLACED_STEPS]:
        state, action = int(row["state"]), int(row["action"])
        environment.reset()
        inner.s = source.parts[0][state]
        observation, reward, done, *_ = environment.step(int(environment.action_space.start) + action)
        yield state, action, source.state_of(observation), float(reward), bool(done)


def _agrees(task: Task, source: GymSource, environment: Any) -> bool:
    """Return whether each sampled step is in the table, and the outcomes come about as often as the table says."""
    start = source.state_of(environment.reset(seed=0)[0])
    can_be_placed = hasattr(environment.unwrapped, "s") and len(source.parts) == 1
    if not can_be_placed and {type(each).__name__ for each in _wrappers(environment)} - _PLAIN_WRAPPERS:
        return False  # a wrapper may change a step that the sample would never reach
    steps = list(_random_steps(source, environment, RANDOM_STEPS, start, task.time_limit or 2**62))
    steps += _placed_steps(task, source, environment) if can_be_placed else []
    # Outcomes are counted by their place in the list of an action's outcomes.
    counts, expected = np.zeros(task.most_ways), np.zeros(task.most_ways)
    transitions = cache(task.transitions)
    for state, action, *happened in steps:
        outcomes = transitions(state)[action]
        matches = [list(each[1:]) == happened for each in outcomes]
        chance = sum(each.chance for each, is_match in zip(outcomes, matches, strict=True) if is_match)
        if not chance:
            return False
        for place, each in enumerate(outcomes):
            counts[place] += matches[place] * each.chance / chance
            expected[place] += each.chance
    return _is_likely(counts, expected)


def _without_terminal_states(task: Task) -> Array:
    """Drop the rows of each state that only ends the trial, pays nothing, and is entered only at the end of one."""
    rows, starts = task.table, np.flatnonzero(task.start_chances)  # type: ignore[arg-type]
    is_idle = rows["done"] & (rows["next_state"] == rows["state"]) & (rows["reward"] == 0)
    used = np.concatenate([rows["state"][~is_idle], rows["next_state"][~rows["done"]], starts])
    return rows[np.isin(rows["state"], used)]
