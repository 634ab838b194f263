"""Draws the maze's side panels: the last step, a walk, the hash table and the k study.

It also writes a cell's tooltip.
"""

import math
from collections.abc import Callable, Reversible

import numpy as np
from pygame import FRect

from ...lab.k_study import KS, KStudy
from ...lab.walker import Walker
from ...sim.level import MazeLevel
from ...sim.maze.cells import NOWHERE
from ...sim.maze.layout import DIRECTION_NAMES, Cell
from ...sim.maze.learner import NO_ACTION
from ...sim.maze.run import MazeRun
from ...sim.maze.solver import Solver
from ..toolkit import art, theme, widgets
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, card, counted, precise, reward_text
from .actors import Move, cells_with_key, last_move
from .cell_types import reward_colour, type_of
from .marks import ANGLES
from .overlays import value_range
from .update_panel import draw_bellman_sum, draw_first_step, draw_update

MOVE_ROW = 24


def draw_step(pen: Pen, rect: FRect, run: MazeRun, hovered: Cell | None = None, name: str = "") -> None:
    """Draw the learner's last update, or a solver's sum for the `hovered` cell. `name` is a race's side."""
    learner, path = run.learner, run.trail(2)
    if isinstance(learner, Solver):
        cell = hovered if hovered and run.now.can_stand[hovered] else run.cell
        draw_bellman_sum(
            pen, rect, run, learner, run.maze.state_of(cell), name, "" if cell == hovered else "point at any cell"
        )
    elif len(path) < 2 or learner.note.action == NO_ACTION:
        draw_first_step(pen, rect, run, name)
    else:
        move = last_move(run)
        events = f": {', '.join(move.events)}" if move and move.events else ""
        aside = f"from s = {path[0]} to {'t' if learner.COUNTS_STEPS else 's′'} = {path[1]}{events}"
        walls = [way for way in range(4) if learner.COUNTS_STEPS and not run.now.safe_maze.is_open(path[0], way)]
        draw_update(pen, rect, run, name, aside, walls)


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
    for name, numbers in (("Q", run.q_values(window)), ("probabilities", run.chances(window))):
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


def draw_walk_score(pen: Pen, place: FRect, walker: Walker, text: str, choices: list[Button]) -> None:
    """Compare the player's steps with the robot's, above some text. With no buttons, the card is more compact."""
    rect = card(pen, place, "You against an untrained robot")
    rows = ("You", walker.steps, walker.earned), ("Robot", walker.robots_steps, walker.robots_reward)
    for number, ((name, steps, earned), colour) in enumerate(zip(rows, (theme.ACCENT, theme.LINE), strict=True)):
        y, score = rect.y + 20 + 62 * number, counted(steps, "step")
        score = score if walker.level.is_plain else f"{score}, reward {reward_text(earned)}"
        pen.text(name, (rect.x, y), 14, theme.MUTED)
        pen.text(score, (rect.right, y), 16, colour, "midright", "bold")
        pen.box(FRect(rect.x, y + 17, rect.w, 8), theme.WELL, 4)
        pen.box(FRect(rect.x, y + 17, rect.w * steps / max(1, walker.steps, walker.robots_steps), 8), colour, 4)
    top, size = (140, 14) if choices else (128, 13.5)
    height = pen.paragraph(text, FRect(rect.x, rect.y + top, rect.w, rect.h - top), size, theme.MUTED)
    widgets.buttons(pen, (rect.x, rect.y + 174 + height), choices)


SMALLEST_SLOT, LARGEST_SLOT, MARKED_SLOT = 3, 26, 7


def draw_table(pen: Pen, rect: FRect, run: MazeRun, cell: Cell) -> int | None:
    """Draw the table and the search for `cell`. If the mouse is on a slot, show that one and return its key."""
    table, k = run.table, run.level.k
    assert table is not None
    load = f"{table.used:,} of {table.capacity:,} slots ({table.used / table.capacity:.0%})"
    aside = f"{load}    key = {k} × row + column + 1"
    if pen.measure(aside, 12.5) > rect.w - 130:
        aside = f"{load}    k = {k}"
    inside = widgets.card(pen, rect, "Hash table", aside)
    grid = FRect(inside.x, inside.y, inside.w, inside.h - 40)

    # A large table shows only one slot in every `stride`.
    stride = math.ceil(table.capacity / max(1, (grid.w // SMALLEST_SLOT) * (grid.h // SMALLEST_SLOT)))
    keys = table.keys[:-1:stride].astype(np.int64)
    across = max(int(grid.w // LARGEST_SLOT), int(math.sqrt(len(keys) * grid.w / grid.h)))
    while math.ceil(len(keys) / across) * grid.w / across > grid.h:
        across += 1
    pitch = grid.w / across

    def place(slot: int) -> FRect:
        row, column = divmod(slot // stride, across)
        return FRect(grid.x + column * pitch, grid.y + row * pitch, pitch, pitch)

    colours = theme.shades(table.values[:-1:stride] / value_range(run)[1], theme.STEPS_RAMP)
    colours[keys == 0] = theme.WELL
    displaced = (keys != 0) & (keys % table.capacity != np.arange(0, table.capacity, stride))
    shared = np.isin(keys, run.level.shared_keys)
    if pitch >= MARKED_SLOT:
        for slot, colour in enumerate((colours // 4 * 4).tolist()):
            box = place(slot).inflate(-pitch / 7, -pitch / 7)
            pen.box(box, tuple(colour), pitch / 5)
            _marks(pen, box, displaced[slot], shared[slot])
    else:
        colours[shared], colours[displaced] = theme.SHARED, theme.TEXT
        pixels = np.full(math.ceil(len(keys) / across) * across, art.packed(theme.CARD))
        pixels[: len(keys)] = art.packed(colours)
        area = pen.pixels(FRect(grid.topleft, (grid.w, len(pixels) // across * pitch)))
        art.paint_pixels(pen.surface, pixels.reshape(-1, across), area)

    hovered = None
    if pen.mouse and pen.is_over(grid):
        shown = int((pen.mouse[1] - grid.y) / pitch) * across + int((pen.mouse[0] - grid.x) / pitch)
        hovered = shown if shown < len(keys) else None
    key = int(table.keys_of(run.maze.state_of(cell))) if hovered is None else int(keys[hovered])
    if hovered is not None and not key:
        path, sentence = np.array([hovered * stride]), f"Slot {hovered * stride:,} is free."
    else:
        path = table.probe_path(key)
        sentence = _search_in_words(run, key, path, is_held=table.keys[path[-1]] == key)
    for slot in path[-300:-1].tolist():
        pen.outline(place(slot), theme.TEXT, pitch / 4, 1)
    pen.outline(place(int(path[-1])).inflate(2, 2), theme.ACCENT, pitch / 4, 2)

    pen.text(sentence, (inside.x, inside.bottom - 26), 12.5, width=inside.w)
    x, y = inside.x, inside.bottom - 6
    probes = f"collision ({widgets.brief(table.counts.extra_probes)} extra probes so far)"
    for label, marks in ((probes, (True, False)), ("shared key", (False, True))):
        pen.box(box := FRect(x, y - 6, 12, 12), theme.CONTROL_LIT, 3)
        _marks(pen, box, *marks)
        x = pen.text(label, (x + 17, y), 11.5, theme.MUTED).right + 14
    if stride > 1:
        pen.text(f"1 slot in {stride:,}", (inside.right, y), 11.5, theme.MUTED, "midright", width=inside.right - x)
    return key if hovered is not None else None


def _marks(pen: Pen, box: FRect, displaced: bool, shared: bool) -> None:
    """Mark a slot whose key collided with another, or is shared by several cells."""
    if shared:
        pen.fill(FRect(box.x, box.bottom - box.h * 0.3, box.w, box.h * 0.3), theme.SHARED)
    if displaced:
        pen.dot(box.center, box.w * 0.27, theme.INK)
        pen.dot(box.center, box.w * 0.18, theme.TEXT)


def _search_in_words(run: MazeRun, key: int, path: np.ndarray, is_held: bool) -> str:
    cells = cells_with_key(run, key)
    names = " = ".join(map(str, cells[:3])) + (" …" if len(cells) > 3 else "")
    owner = f"cells {names}" if len(cells) > 1 else f"cell {names}" if cells else "a wall"
    where = f"slot {path[-1]:,}" if is_held else "not stored"
    if len(path) == 1:
        return f"{owner}: key {key:,}, {where}, 1 probe"
    return f"{owner}: key {key:,}, home {path[0]:,} taken, {where}, {len(path):,} probes"


def draw_k_study(pen: Pen, rect: FRect, study: KStudy, present_k: int, try_k: Callable[[int], object]) -> None:
    """Draw two bar charts with a column for each k. A click on a column tries that k."""
    inside = widgets.card(pen, rect, "k study", "the classic robot, 1,000 trials each" if study.is_done else "running…")
    width, height = inside.w / len(KS), (inside.h - 18) / 2
    charts = ("steps in the last trial (log scale)", theme.LINE), ("slots used", theme.GOOD)
    for row, (label, colour) in enumerate(charts):
        top = inside.y + row * height
        pen.text(label, (inside.x, top + 5), 11.5, colour)
        counts = [result[row] for result in study.results.values()]
        sizes = np.log1p(counts) if row == 0 else np.array(counts)
        for place, (count, share) in enumerate(zip(counts, sizes / (sizes.max(initial=0) or 1), strict=True)):
            tall = max(1, (height - 34) * share)
            bar = FRect(inside.x + place * width + 2, top + height - 5 - tall, width - 4, tall)
            pen.box(bar, theme.SHARED if KS[place] < study.maze.columns else colour, 2)
            text = f"{count / 1000:.0f}k" if 1000 <= count < 1e4 else widgets.brief(count)
            pen.text(text, (bar.centerx, bar.top - 7), min(10, width / 2.2), theme.MUTED, "center")
    for place, k in enumerate(KS):
        column = FRect(inside.x + place * width, inside.y, width, inside.h)
        tip = "k = {}: {:,} steps in the last trial, {:,} slots used".format(k, *study.results.get(k, (0, 0)))
        if k < study.maze.columns:
            tip += "\nBelow the maze's width: cells share keys."
        tip += "\nClick to try it."
        is_lit = pen.hot(column, Call(try_k, k), tip if k in study.results else "") or k == present_k
        pen.text(str(k), (column.centerx, inside.bottom - 7), 11.5, theme.ACCENT if is_lit else theme.MUTED, "center")
