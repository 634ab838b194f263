"""The panel that tries each hash k on the maze."""

from collections.abc import Callable

import numpy as np
from pygame import FRect

from ...lab.k_study import KStudy
from ...sim.maze.exercise import KS
from ..toolkit import theme
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from ..toolkit.widgets import brief, card


def draw_k_study(pen: Pen, rect: FRect, study: KStudy, present_k: int, try_k: Callable[[int], object]) -> None:
    inside = card(pen, rect, "k study", "the classic robot, 1,000 trials each" if study.is_done else "running…")
    width, height = inside.w / len(KS), (inside.h - 18) / 2
    for row, (label, colour) in enumerate(
        (("steps in the last trial (log scale)", theme.LINE), ("slots used", theme.GOOD))
    ):
        top = inside.y + row * height
        pen.text(label, (inside.x, top + 5), 11.5, colour)
        most = max((result[row] for result in study.results.values()), default=1) or 1
        for place, result in enumerate(study.results.values()):
            share = np.log1p(result[row]) / np.log1p(most) if row == 0 else result[row] / most
            bar = FRect(inside.x + place * width + 2, 0, width - 4, max(1, (height - 34) * share))
            bar.bottom = top + height - 5
            pen.box(bar, theme.SHARED if KS[place] < study.maze.columns else colour, 2)
            text = brief(result[row]) if result[row] < 1000 or result[row] >= 1e4 else f"{result[row] / 1000:.0f}k"
            pen.text(text, (bar.centerx, bar.top - 7), min(10, width / 2.2), theme.MUTED, "center")
    for place, k in enumerate(KS):
        column = FRect(inside.x + place * width, inside.y, width, inside.h)
        tip = "k = {}: {:,} steps in the last trial, {:,} slots used".format(k, *study.results.get(k, (0, 0)))
        if k < study.maze.columns:
            tip += "\nBelow the maze's width: cells share keys."
        tip += "\nClick to try it."
        is_lit = pen.hot(column, Call(try_k, k), tip if k in study.results else "") or k == present_k
        pen.text(str(k), (column.centerx, inside.bottom - 7), 11.5, theme.ACCENT if is_lit else theme.MUTED, "center")
