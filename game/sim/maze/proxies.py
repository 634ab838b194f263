"""What stands in the compiled loop for a user's `Agent` or `Robot`. See engine/callbacks.py."""

from typing import Any

from ..engine.callbacks import Method, Proxy, ask, ask_number, tell
from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.state import Scratch, record
from .agent import Agent, step_with_next_action
from .environment import Environment, Outcome
from .learner import NO_ACTION, MazeLearner
from .robot import Robot


def new_note() -> Any:
    """Make the record of the last step. Anything more is asked of the user's learner when somebody looks."""
    note = record(steps=int, state=int, action=int, reward=float, ways=int)
    note.action = NO_ACTION
    return note


class MazeProxy(MazeLearner, Proxy):
    @kernel
    def note_state(self, state: int) -> None:
        self.note.steps += 1
        self.note.state = state


class AgentProxy(MazeProxy):
    choose_method: Method
    learn_method: Method
    begin_trial_method: Method
    has_begin_trial: bool
    next_action: Scratch
    actions: int

    take_step = Agent.take_step

    @kernel
    def action_count(self) -> int:
        return self.actions

    @kernel
    def begin_trial(self) -> None:
        self.next_action[0] = NO_ACTION
        if self.has_begin_trial:
            tell(self.begin_trial_method)

    @kernel
    def choose(self, state: int) -> int:
        return index(ask(self.choose_method, state))

    @kernel
    def note_choice(self, state: int, action: int) -> None:
        self.note_state(state)
        self.note.action = action

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        self.note.reward = reward
        tell(self.learn_method, state, action, reward, next_state, done)


class NextActionProxy(AgentProxy):
    """For an agent whose `learn` is also told the next action."""

    @kernel
    def take_step(self, env: Environment, state: int) -> Outcome:
        return step_with_next_action(self, env, state)

    @kernel
    def learn(  # type: ignore[override]
        self, state: int, action: int, reward: float, next_state: int, next_action: int, done: bool
    ) -> None:
        self.note.reward = reward
        tell(self.learn_method, state, action, reward, next_state, next_action, done)


@kernel
def place_of(state: int, ways: int, columns: int) -> int:
    """Return a robot's row, column and open ways as one number, which is quicker to hand to Python than three."""
    return (state // columns) << 32 | (state % columns) << 4 | ways


def unpack_place(place: int) -> tuple[int, int, int]:
    return place >> 32, place >> 4 & 0xFFF_FFFF, place & 15


class RobotProxy(MazeProxy, Robot):
    stepper: Method
    predictor: Method
    columns: int

    @kernel
    def step(self, state: int, ways: int) -> int:
        """Let the user's robot choose and learn, unless no way is open."""
        direction = ask(self.stepper, place_of(state, ways, self.columns)) if ways else 0
        self.note_state(state)
        self.note.ways = ways
        return index(direction)

    @kernel
    def fewest_steps(self, state: int) -> float:
        """Return the user's prediction. The run checks it before it counts as a proof."""
        return ask_number(self.predictor, state, self.columns)
