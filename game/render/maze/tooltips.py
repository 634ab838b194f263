"""What the tip over a cell says."""

import numpy as np

from ...sim.level import MazeLevel
from ...sim.maze.cells import NOWHERE
from ...sim.maze.layout import DIRECTION_NAMES, Cell
from ...sim.maze.run import MazeRun
from ...sim.maze.solver import Solver
from ..toolkit.widgets import counted, precise, reward_text
from .terrain import look_of


def describe(run: MazeRun, cell: Cell, is_solved: bool) -> str:
    """Unless `is_solved`, it leaves out the exact answer."""
    level, rules = run.now, _rules(run.now, cell)
    if not level.can_stand[cell]:
        return f"Cell {cell}: " + "\n".join(rules)
    window = slice(cell[0], cell[0] + 1), slice(cell[1], cell[1] + 1)
    lines = [f"Cell {cell}: {_knowledge(run, cell)}"]
    name_of_q = "Q in the last sweep" if isinstance(run.learner, Solver) else "Q"
    for name, numbers in ((name_of_q, run.q_values(window)), ("chances", run.chances(window))):
        if numbers is not None:
            moves = zip(DIRECTION_NAMES, numbers.ravel().tolist(), strict=True)
            lines.append(f"{name}: " + ", ".join(f"{move} {precise(number)}" for move, number in moves))
    visits = counted(run.visits()[cell], "visit")
    lines.append(f"{_truth(run, cell)}; {visits}" if is_solved else visits)
    return "\n".join(lines + rules)


def _knowledge(run: MazeRun, cell: Cell) -> str:
    value = run.value_at(cell)
    if value is None:
        return "nothing stored, so it predicts 0" if run.table else "not visited yet"
    return f"predicts {precise(value)} steps" if run.learner.COUNTS_STEPS else f"value {precise(value, 3)}"


def _truth(run: MazeRun, cell: Cell) -> str:
    if run.learner.COUNTS_STEPS:
        distance = run.now.safe_maze.distances[cell]
        return "no goal can be reached" if distance < 0 else f"true distance {distance:,}"
    value = run.answers.values[cell]
    return f"optimal value {precise(value, 3)}" if np.isfinite(value) else "its optimal value is unbounded"


def _rules(level: MazeLevel, cell: Cell) -> list[str]:
    """What is special about the cell."""
    maze, settings, lines = level.maze, level.settings, []
    word = maze.vocabulary[maze.words[cell]]
    if maze.goals[cell]:
        return [f"the goal. Entering it pays {reward_text(settings.reward('goal_reward'))}, and ends the trial."]
    if kind := level.kinds.get(word):
        then = ", and ends the trial" if kind.ends else ""
        if kind.destination != NOWHERE:
            then = f", and sends the robot to {maze.cell_of(kind.destination)}"
        when = "Leaving" if kind.on_leaving else "Entering"
        lines.append(f"{look_of(level, word).value}. {when} it pays {reward_text(kind.reward)}{then}.")
    if settings.wind and (wind := settings.wind[cell[1]]):
        lines.append(f"The wind here pushes the robot {abs(wind)} {'up' if wind > 0 else 'down'}.")
    return lines
