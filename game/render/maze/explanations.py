"""Explains a run in words and numbers: its last update, a Bellman sum, a walk's moves, and a cell's tooltip."""

from collections.abc import Reversible, Sequence

import numpy as np
from pygame import FRect

from ...sim.level import MazeLevel
from ...sim.maze.cells import NOWHERE
from ...sim.maze.layout import DIRECTION_NAMES, Cell
from ...sim.maze.learner import NO_ACTION
from ...sim.maze.model import Transition, transitions
from ...sim.maze.run import MazeRun
from ...sim.maze.solver import Solver
from ..toolkit import theme
from ..toolkit.pen import Pen
from ..toolkit.widgets import amount, card, counted, cut_top, draw_equation, draw_formula, precise, reward_text
from .actors import Move, last_move
from .cell_types import reward_colour, type_of
from .marks import ANGLES

EQUATION_HEIGHT, ROW, MOVE_ROW = 44, 18, 24


def step_height(run: MazeRun) -> float:
    learner = run.learner
    if isinstance(learner, Solver):
        return 204 + (2 * ROW + 4 if run.now.settings.slip else 0)
    return 108 + EQUATION_HEIGHT * max(1, len(learner.EQUATIONS)) + (0 if learner.COUNTS_STEPS else 2 * ROW)


def draw_step(pen: Pen, rect: FRect, run: MazeRun, hovered: Cell | None = None, name: str = "") -> None:
    """Draw the learner's last update, or a solver's sum for the `hovered` cell. `name` is a race's side."""
    learner, path = run.learner, run.trail(2)
    if isinstance(learner, Solver):
        cell = hovered if hovered and run.now.can_stand[hovered] else run.cell
        aside = f"s = {cell}" if cell == hovered else f"s = {cell}; point at any cell"
        _draw_bellman_sum(pen, card(pen, rect, name or "The next sweep", aside), run, learner, cell)
        return
    title = f"This step: {name}" if name else "This step"
    if len(path) < 2 or learner.note.action == NO_ACTION:
        text = "Each step, the robot picks one of four moves, is paid a reward, and learns."
        if learner.COUNTS_STEPS:
            text = "Each step, the robot looks at its open neighbours, picks one, and learns."
        pen.paragraph(text, card(pen, rect, title), 13, theme.MUTED)
        return
    move = last_move(run)
    events = f": {', '.join(move.events)}" if move and move.events else ""
    there = "t" if learner.COUNTS_STEPS else "s′"
    inside = card(pen, rect, title, f"from s = {path[0]} to {there} = {path[1]}{events}")
    walls = [way for way in range(4) if learner.COUNTS_STEPS and not run.now.safe_maze.is_open(path[0], way)]
    _draw_options(pen, inside, learner.note.options, [learner.note.action], walls)

    for equation in (equations := learner.equations()):
        draw_equation(pen, cut_top(inside, EQUATION_HEIGHT), equation)
    text = " ".join([learner.reason(), *(equation.meaning for equation in equations)])
    pen.paragraph(text, inside.move(0, 5), 12.5, theme.MUTED)


def _draw_options(pen: Pen, inside: FRect, numbers: Sequence[float], chosen: list[int], walls: list[int]) -> None:
    """Draw a chip with a number for each of the four actions, and light the chosen ones. `inside` shrinks."""
    width, top = (inside.w - 18) / 4, cut_top(inside, 34).y
    for direction, name in enumerate(DIRECTION_NAMES):
        chip, is_chosen = FRect(inside.x + direction * (width + 6), top, width, 26), direction in chosen
        pen.box(chip, theme.ACCENT if is_chosen else theme.WELL, 6)
        label = pen.text(name, (chip.x + 7, chip.centery), 12, theme.INK if is_chosen else theme.MUTED)
        colour = theme.INK if is_chosen else theme.FAINT if direction in walls else theme.TEXT
        value = precise(numbers[direction], 2 if abs(numbers[direction]) < 100 else 0)
        room = width - label.w - 15
        size = min(12.5, room / (len(value) * 0.66))
        text = "wall" if direction in walls and not is_chosen else value
        pen.text(text, (chip.right - 6, chip.centery), size, colour, "midright", "mono")


def _draw_bellman_sum(pen: Pen, inside: FRect, run: MazeRun, solver: Solver, cell: Cell) -> None:
    """Draw each action's expected return, the terms of the best one, and the value that results."""
    state, gamma = run.maze.state_of(cell), run.now.settings.discount_rate
    outcomes = list(transitions(run.state.grid, state).values())

    def later(way: Transition) -> float:
        return 0.0 if way.done else float(solver.values(np.array(way.next_state)))

    sums = np.array([sum(way.chance * (way.reward + gamma * later(way)) for way in ways) for ways in outcomes])
    weights = solver.weights_of_actions(state, sums)
    counted, shown = np.flatnonzero(weights).tolist(), int(np.where(weights > 0, sums, -np.inf).argmax())
    _draw_options(pen, inside, sums.tolist(), counted, [])

    rows = [(line, theme.MUTED) for line in solver.EQUATIONS]
    name = DIRECTION_NAMES[shown]
    for number, way in enumerate(outcomes[shown]):
        start = f"{name} =" if number == 0 else "+".rjust(len(name) + 2)
        end = "the end" if way.done else f"to {run.maze.cell_of(way.next_state)}"
        term = f"{amount(way.chance)} × ({amount(way.reward)} + {amount(gamma)} × {precise(later(way), 3)})"
        rows.append((f"{start} {term}  {end}", theme.TEXT))
    value = precise(weights @ sums, 3)
    if len(counted) > 1:
        terms = [f"{amount(weights[way])} × {amount(sums[way])}" for way in counted]
        rows.append((f"V(s) = {' + '.join(terms[:2])}", theme.ACCENT))
        rows.append(("    " + "".join(f" + {term}" for term in terms[2:]) + f" = {value}", theme.ACCENT))
    else:
        rows.append((f"V(s) = {value}", theme.ACCENT))
    for line, colour in rows:
        draw_formula(pen, cut_top(inside, ROW + 2).move(0, 1), line, colour, 13.5)
    pen.paragraph(solver.reason(), inside.move(0, 8), 12.5, theme.MUTED)


def draw_moves(pen: Pen, rect: FRect, moves: Reversible[tuple[int, Move]]) -> None:
    """List the moves of a walk, newest first, each with its events and reward."""
    inside = card(pen, rect, "Your moves", "reward")
    shown = list(reversed(moves))[: int(inside.h // MOVE_ROW)]
    if not shown:
        pen.text("None yet.", (inside.x, inside.y + MOVE_ROW / 2), 13.5, theme.MUTED)
    for row, (step, move) in enumerate(shown):
        y, colour = inside.y + (row + 0.5) * MOVE_ROW, theme.MUTED if row else theme.TEXT
        pen.text(f"{step:,}", (inside.x + 40, y), 13, theme.FAINT, "midright")
        pen.icon("arrow", (inside.x + 60, y), 13, colour, ANGLES[move.aimed])
        pen.text(", ".join([DIRECTION_NAMES[move.aimed], *move.events]), (inside.x + 76, y), 13.5, colour)
        pen.text(reward_text(move.reward), (inside.right, y), 13.5, reward_colour(move.reward), "midright")


def describe(run: MazeRun, cell: Cell, is_solved: bool) -> str:
    """Return a cell's tooltip. It includes the exact value only if the level `is_solved`."""
    level, rules = run.now, _rules(run.now, cell)
    if not level.can_stand[cell]:
        return f"Cell {cell}: " + "\n".join(rules)
    window = slice(cell[0], cell[0] + 1), slice(cell[1], cell[1] + 1)
    if (value := run.value_at(cell)) is None:
        known = "nothing stored, so it predicts 0" if run.table else "not visited yet"
    else:
        known = f"predicts {precise(value)} steps" if run.learner.COUNTS_STEPS else f"value {precise(value, 3)}"
    lines = [f"Cell {cell}: {known}"]
    name_of_q = "Q in the last sweep" if isinstance(run.learner, Solver) else "Q"
    for name, numbers in ((name_of_q, run.q_values(window)), ("chances", run.chances(window))):
        if numbers is not None:
            moves = zip(DIRECTION_NAMES, numbers.ravel().tolist(), strict=True)
            lines.append(f"{name}: " + ", ".join(f"{move} {precise(number)}" for move, number in moves))
    visits = counted(run.visits()[cell], "visit")
    lines.append(f"{_exact_value(run, cell)}; {visits}" if is_solved else visits)
    return "\n".join(lines + rules)


def _exact_value(run: MazeRun, cell: Cell) -> str:
    if run.learner.COUNTS_STEPS:
        distance = run.now.safe_maze.distances[cell]
        return "no goal can be reached" if distance < 0 else f"true distance {distance:,}"
    value = run.answers.values[cell]
    return f"optimal value {precise(value, 3)}" if np.isfinite(value) else "its optimal value is unbounded"


def _rules(level: MazeLevel, cell: Cell) -> list[str]:
    """Return a sentence for each thing that is special about the cell."""
    maze, settings, lines = level.maze, level.settings, []
    word = maze.vocabulary[maze.words[cell]]
    if maze.goals[cell]:
        return [f"the goal. Entering it pays {reward_text(settings.reward('goal_reward'))}, and ends the trial."]
    if kind := level.kinds.get(word):
        then = ", and ends the trial" if kind.ends else ""
        if kind.destination != NOWHERE:
            then = f", and sends the robot to {maze.cell_of(kind.destination)}"
        when = "Leaving" if kind.on_leaving else "Entering"
        lines.append(f"{type_of(word, kind, maze).NAME}. {when} it pays {reward_text(kind.reward)}{then}.")
    if settings.wind and (wind := settings.wind[cell[1]]):
        lines.append(f"The wind here pushes the robot {abs(wind)} {'up' if wind > 0 else 'down'}.")
    return lines
