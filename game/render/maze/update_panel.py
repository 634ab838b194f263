"""Draws the panel that explains one step in a grid or a task: the learner's update, or a solver's Bellman sum."""

from collections.abc import Sequence

import numpy as np
from pygame import FRect

from ...sim.maze.model import Transition
from ...sim.maze.solver import Solver
from ...sim.maze.trial_run import AnyTrialRun
from ..toolkit import theme
from ..toolkit.pen import Pen
from ..toolkit.widgets import amount, card, cut_top, draw_equation, draw_formula, precise

EQUATION_HEIGHT, ROW, CHIP_ROW = 42, 20, 30
MOST_CHIPS, MOST_TERMS = 10, 3


def _chip_rows(run: AnyTrialRun) -> int:
    return 1 if len(run.level.action_names) <= 4 else 2


def step_height(run: AnyTrialRun) -> float:
    learner, chips = run.learner, CHIP_ROW * _chip_rows(run)
    if isinstance(learner, Solver):
        return 174 + chips + (2 * ROW if run.now.has_chance else 0)
    return 74 + chips + EQUATION_HEIGHT * max(1, len(learner.EQUATIONS)) + (0 if learner.COUNTS_STEPS else 2 * ROW)


def _title(name: str) -> str:
    return f"This step: {name}" if name else "This step"


def draw_first_step(pen: Pen, rect: FRect, run: AnyTrialRun, name: str) -> None:
    text = "In each step, the agent takes an action, gets a reward, and learns."
    if run.learner.COUNTS_STEPS:
        text = "In each step, the robot looks at its open neighbours, picks one, and learns."
    pen.paragraph(text, card(pen, rect, _title(name)), 13, theme.MUTED)


def draw_update(pen: Pen, rect: FRect, run: AnyTrialRun, name: str, aside: str, walls: Sequence[int] = ()) -> None:
    """Draw the choice that the learner made, its equation with the numbers, and the result."""
    inside, learner = card(pen, rect, _title(name), aside), run.learner
    _draw_options(pen, inside, run, learner.note.options, [int(learner.note.action)], walls)
    for equation in (equations := learner.equations()):
        draw_equation(pen, cut_top(inside, EQUATION_HEIGHT), equation)
    if update := learner.last_update():
        error = "error" if "G" in learner.symbols() else "TD error"
        result = (
            f"target {precise(update.target)}   {error} {precise(update.error)}   new Q {precise(update.new_value)}"
        )
        draw_formula(pen, cut_top(inside, ROW), result, theme.TEXT)
    text = " ".join([learner.reason(), *(equation.meaning for equation in equations)])
    pen.paragraph(text, inside.move(0, 4), 12.5, theme.MUTED)


def _draw_options(
    pen: Pen, inside: FRect, run: AnyTrialRun, numbers: Sequence[float], chosen: list[int], walls: Sequence[int] = ()
) -> None:
    """Draw a chip with a number for each action, and light the chosen ones. Of many, it draws those near the first."""
    names, rows = run.level.action_names, _chip_rows(run)
    shown = range(len(names))[chosen[0] // MOST_CHIPS * MOST_CHIPS :][:MOST_CHIPS]
    across, room = -(-len(shown) // rows), cut_top(inside, CHIP_ROW * rows + 2)
    width = (room.w + 6) / across - 6
    for place, action in enumerate(shown):
        chip = FRect(room.x + place % across * (width + 6), room.y + place // across * CHIP_ROW, width, 26)
        is_chosen, value = action in chosen, precise(numbers[action], 2 if abs(numbers[action]) < 100 else 0)
        pen.box(chip, theme.ACCENT if is_chosen else theme.WELL, 6)
        at, colour = (chip.x + 7, chip.centery), theme.INK if is_chosen else theme.MUTED
        label = pen.text(names[action], at, 12, colour, width=width / 2)
        colour = theme.INK if is_chosen else theme.FAINT if action in walls else theme.TEXT
        size = min(12.5, (width - label.w - 15) / (len(value) * 0.66))
        text = "wall" if action in walls and not is_chosen else value
        pen.text(text, (chip.right - 6, chip.centery), size, colour, "midright", "mono")


def draw_bellman_sum(
    pen: Pen, rect: FRect, run: AnyTrialRun, solver: Solver, state: int, name: str, advice: str
) -> None:
    """Draw each action's expected return, the terms of the best one, and the value that results."""
    level, gamma = run.now, run.now.settings.discount_rate
    inside = card(pen, rect, name or "The next sweep", "; ".join(filter(None, [f"s = {level.name_of(state)}", advice])))
    outcomes = list(run.transitions(state).values())

    def later(way: Transition) -> float:
        return 0.0 if way.done else float(solver.values(np.array(way.next_state)))

    sums = np.array([sum(way.chance * (way.reward + gamma * later(way)) for way in ways) for ways in outcomes])
    weights = solver.weights_of_actions(state, sums)
    counted, shown = np.flatnonzero(weights).tolist(), int(np.where(weights > 0, sums, -np.inf).argmax())
    _draw_options(pen, inside, run, sums.tolist(), counted)
    rows, action = [(line, theme.MUTED) for line in solver.EQUATIONS], level.action_names[shown]
    for number, way in enumerate(outcomes[shown][:MOST_TERMS]):
        start = f"{action} =" if number == 0 else "+".rjust(len(action) + 2)
        end = "the end" if way.done else f"to {level.name_of(way.next_state)}"
        term = f"{amount(way.chance)} × ({amount(way.reward)} + {amount(gamma)} × {precise(later(way), 3)})"
        more = " + …" if number == MOST_TERMS - 1 < len(outcomes[shown]) - 1 else ""
        rows.append((f"{start} {term}  {end}{more}", theme.TEXT))
    value = precise(weights @ sums, 3)
    if len(counted) > 1:
        terms = [f"{amount(weights[each])} × {amount(sums[each])}" for each in counted[:4]] + ["…"] * (len(counted) > 4)
        rows.append((f"V(s) = {' + '.join(terms[:2])}", theme.ACCENT))
        rows.append(("    " + "".join(f" + {term}" for term in terms[2:]) + f" = {value}", theme.ACCENT))
    else:
        rows.append((f"V(s) = {value}", theme.ACCENT))
    for line, colour in rows:
        draw_formula(pen, cut_top(inside, ROW).move(0, 1), line, colour, 13.5)
    pen.paragraph(solver.reason(), inside.move(0, 8), 12.5, theme.MUTED)
