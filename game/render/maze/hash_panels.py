"""Draws the robot's hash table, with the probes of one search, and the panel that tries each hash k."""

import math
from collections.abc import Callable

import numpy as np
from pygame import FRect

from ...lab.k_study import KS, KStudy
from ...sim.maze.layout import Cell
from ...sim.maze.run import MazeRun
from ..toolkit import art, theme, widgets
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from .actors import cells_with_key
from .overlays import value_range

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
