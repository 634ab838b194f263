"""Feed a student's learner and the built-in one the same experience, and find where they first differ."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..levels.validation import with_settings
from ..sim.critters.run import WorldRun
from ..sim.critters.things import ACTION_NAMES, ACTIONS
from ..sim.level import Level, MazeLevel, WorldLevel
from ..sim.maze.layout import DIRECTION_NAMES, neighbour
from ..sim.maze.run import MazeRun
from .own_code.brains import OwnBrains
from .own_code.learners import OwnLearner
from .own_code.robot import OwnRobot


class Difference(NamedTuple):
    expected: str  # the built-in calculation
    got: str  # the student's
    mistake: str | None = None


class Grade(NamedTuple):
    updates: int  # how many agreed
    difference: Difference | None


def grade(file: OwnLearner, level: Level, steps: int) -> Grade:
    updates = 0
    for difference in _maze(file, level, steps) if isinstance(level, MazeLevel) else _world(file, level, steps):
        if difference:
            return Grade(updates, difference)
        updates += 1
    if not updates:
        raise InputError("nothing is learned on this level in so many steps, so there is nothing to grade")
    return Grade(updates, None)


def _close(one: Any, other: Any) -> bool:
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)


def _diagnose(got: float, mistakes: dict[str, tuple[float, str]]) -> tuple[str, str | None]:
    """The calculation that gives the student's number, and its name."""
    for mistake, (value, calculation) in mistakes.items():
        if _close(got, value):
            return f"{calculation} = {got:.10g}", mistake
    return f"{got:.10g}", None


def _maze(file: OwnLearner, level: MazeLevel, steps: int) -> Iterator[Difference | None]:
    level = with_settings(level, {"learner": "td", "k": None, "capacity": None})
    run, student = MazeRun(level), MazeRun(level, file).learner
    assert isinstance(student, OwnRobot)
    for _ in range(steps):
        cell, before = run.cell, run.steps
        ways = int(run.now.safe_maze.exits[cell])
        run.advance(1)
        if run.steps == before:
            return
        options, direction = run.learner.note.options, int(run.learner.note.action)
        if (chosen := student.choose(cell, ways)) != direction:
            seen = ", ".join(f"{DIRECTION_NAMES[d]} {options[d]:.10g}" for d in range(4) if ways >> d & 1)
            yield Difference(
                f"from {cell}, with {seen}: go {DIRECTION_NAMES[direction]}",
                f"go {DIRECTION_NAMES[chosen]}",
                "tie order: of left, down, right and up, the first lowest wins"
                if _close(options[chosen], options[direction])
                else "the choice: take the neighbour with the lowest prediction",
            )
        student.learn(cell, direction)
        there = neighbour(cell, direction)
        yield _maze_update(cell, there, run.learner.note.numbers, student.pred(cell), student.pred(there))


def _maze_update(cell: Any, there: Any, numbers: Any, got: float, got_there: float) -> Difference | None:
    after, alpha, ahead, _, old = numbers

    def blend(rate: float, target: float, spelled: str, previous: float = old) -> tuple[float, str]:
        return rate * target + (1 - rate) * previous, f"{rate:.10g} × {spelled} + {1 - rate:.10g} × {previous:.10g}"

    target = f"(1 + {ahead:.10g})"
    expected = f"Pred{cell} = {blend(alpha, 1 + ahead, target)[1]} = {after:.10g}"
    if not _close(got_there, ahead):
        mistake = "the wrong state: update the cell that the robot leaves, and only that one"
        return Difference(expected, f"Pred{there} went from {ahead:.10g} to {got_there:.10g}", mistake)
    if _close(got, after):
        return None
    calculation, named = _diagnose(
        got,
        {
            f"swapped {alpha:g} and {1 - alpha:g}: α weighs the new estimate": blend(1 - alpha, 1 + ahead, target),
            "a missing +1: the step itself counts": blend(alpha, ahead, f"{ahead:.10g}"),
            "the wrong state: the target uses the next cell": blend(alpha, 1 + old, f"(1 + {old:.10g})"),
            "the wrong state: blend with this cell's own prediction": blend(alpha, 1 + ahead, target, ahead),
        },
    )
    return Difference(expected, f"Pred{cell} = {calculation}", named)


def _world(file: OwnLearner, level: WorldLevel, steps: int) -> Iterator[Difference | None]:
    """The student shadows the first critter, which is kept alive so that it has enough to learn from."""
    plain = {"learner": "linear", "groups": None, "critters": max(1, level.settings.critter_count)}
    lasting = {"start_energy": 1e12, "max_energy": 1e12, "initial_weight": 0}
    run = WorldRun(with_settings(level, plain | lasting))
    brains, student = run.state.brains[0], WorldRun(run.level, file).state.brains[0]
    assert isinstance(student, OwnBrains)
    note = brains.notes[0]
    if student.layers(0)[0].any():
        yield Difference("every weight starts at 0", "some Q-values are not 0 before any learning", "the start")
    run.advance(1)
    chances, took_best = [], 0
    for _ in range(steps):
        before = brains.layers(0)[0].copy()
        run.advance(1)
        if run.halt or not run.world.bodies[0].alive:
            break
        last_x, x = brains.learned_x[0], brains.last_x[0]
        took_best += student.decide(0, x) == note.q.argmax()
        chances.append(note.odds[note.q.argmax()] / note.odds.sum())
        student.learn(0, last_x, note.learned_u, note.numbers[0], x)
        got = student.layers(0)[0]
        if np.allclose(got, brains.layers(0)[0], rtol=1e-9, atol=1e-9):
            yield None
        else:
            lit = [np.flatnonzero(student.spelled_out(state)) for state in (last_x, x)]
            yield _world_update(note, before, got - before, *lit)
    # Choices are random, so they are judged together: a right learner stays within six standard deviations.
    expected, spread = sum(chances), math.sqrt(sum(chance * (1 - chance) for chance in chances))
    if abs(took_best - expected) > 6 * spread + 5:
        yield Difference(
            f"every update agrees, and the best action is chosen about {expected:,.0f} times in {len(chances):,}",
            f"decide() chose it {took_best:,} times",
            "the choice: P(u) is in proportion to exp(E × age × Q), where age counts the updates",
        )


def _world_update(note: Any, before: Any, changes: Any, last_lit: Any, lit: Any) -> Difference:
    reward, gamma, best_q, _, old_q, _, eta, change = note.numbers
    u, last_q = int(note.learned_u), before[last_lit].sum(axis=0)

    def update(discount: float, best: float, predicted: float) -> tuple[float, str]:
        spelled = f"{eta:g} × ({reward:.10g} + {discount:g} × {best:.10g} − {predicted:.10g})"
        return eta * (reward + discount * best - predicted), spelled

    expected = (
        f"the weights from inputs {last_lit.tolist()} into action {u} ({ACTION_NAMES[u]}) each change by "
        f"{update(gamma, best_q, old_q)[1]} = {change:.10g}"
    )
    inputs, actions = (np.flatnonzero((abs(changes) > 1e-9).any(axis=axis)).tolist() for axis in (1, 0))
    where = f"the weights from inputs {inputs} into actions {actions} change"
    if not actions:
        return Difference(expected, "no weight changes")
    if len(actions) > 1:
        return Difference(expected, where, f"all outputs updated: the other {ACTIONS - 1} have error 0")
    if actions != [u]:
        return Difference(expected, where, "the wrong action: learn about the last one, not the new one")
    if inputs != last_lit.tolist():
        is_new_state = inputs == lit.tolist()
        return Difference(expected, where, "the wrong state: change the weights from last_x" if is_new_state else None)
    calculation, mistake = _diagnose(
        changes[last_lit[0], u],
        {
            "no discount: multiply max Q by γ": update(1, best_q, old_q),
            "no future: add γ × max Q to the reward": update(0, best_q, old_q),
            "the wrong state: max Q is over the new state": update(gamma, last_q.max(), old_q),
            "the wrong state: subtract Q of the last state": update(gamma, best_q, note.q[u]),
        },
    )
    return Difference(expected, f"they change by {calculation}", mistake)
