"""The loop in which a grid meets its learner, while the scoreboard and the proof watch."""

from ..engine.hints import index
from ..engine.kernels import compiled
from ..engine.state import Struct
from .grid import Grid
from .learner import MazeLearner
from .proof import NEVER, Proof
from .scoreboard import Scoreboard


class MazeState(Struct):
    grid: Grid
    learner: MazeLearner
    scoreboard: Scoreboard
    proof: Proof


@compiled
def run_trials(
    grid: Grid,
    learner: MazeLearner,
    scoreboard: Scoreboard,
    proof: Proof,
    step_limit: int,
    last_step: int,
    last_trial: int,
    until_proved: bool,
) -> None:
    """Go on until one of the bounds is met, or the learner's memory needs more room."""
    score = scoreboard.score
    while score.trials < last_trial and score.steps < last_step:
        state, length, earned = index(score.state), score.length, score.earned
        longest = min(step_limit, length + last_step - score.steps)
        done = grid.starts_at_goal and length == 0
        while not done and length < longest and not learner.needs_room():
            scoreboard.watch_step(index(state), length)
            state, reward, done = learner.take_step(grid, index(state))
            length += 1
            earned += reward
        score.steps += length - score.length
        score.state, score.length, score.earned = state, length, earned
        if not done and length < step_limit:
            return

        scoreboard.end_trial(done)
        proof.watch_trial(learner, grid.start, score)
        scoreboard.carry_back(grid.start)
        learner.begin_trial()
        if until_proved and proof.facts.trial != NEVER:
            return
