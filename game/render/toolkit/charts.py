"""Draws charts: axes, lines, bands around them, and a tooltip for the point under the mouse."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from pygame import FRect

from . import theme
from .actions import NoAction
from .pen import Pen
from .theme import Colour
from .widgets import brief, signed

MOST_TICKS = 7
Span = tuple[float, float]  # the lowest and the highest value


class Series(NamedTuple):
    name: str
    colour: Colour
    x: Any
    y: Any
    band: tuple[Any, Any] | None = None  # the lowest and highest sample behind each point


class Axes:
    """Creating the axes draws their grid and labels. Their methods then draw values on them."""

    def __init__(
        self, pen: Pen, rect: FRect, x_range: Span, y_range: Span, log: bool = False, least_span: float = 10
    ) -> None:
        """`least_span` is the shortest range of the x axis, which usually counts steps or trials."""
        self.pen, self.log = pen, log
        self.x_range = x_range[0], max(x_range[1], x_range[0] + least_span)
        ticks = _powers(*y_range, rect.h) if log else _round_steps(*y_range, min(max(2, rect.h / 36), MOST_TICKS))
        self.y_range = ticks[0], ticks[-1]
        labels = tick_labels(ticks)
        margin = max(pen.measure(label, 11) for label in labels) + 7
        self.plot = plot = FRect(rect.x + margin, rect.y + 6, rect.w - margin, rect.h - 24)
        for tick, label in zip(ticks, labels, strict=True):
            y = self.horizontal(tick, theme.WELL if tick else theme.CONTROL)
            pen.text(label, (plot.x - 6, y), 11, theme.MUTED, "midright")
        for tick, label in self._labels_along():
            x = float(self.x(tick))
            if x + pen.measure(label, 11) / 2 <= plot.right + 8:
                pen.text(label, (x, plot.bottom + 12), 11, theme.MUTED, "center")

    def _labels_along(self) -> list[tuple[float, str]]:
        """Return as many ticks and labels for the x axis as have room."""
        low, high = self.x_range
        for most in range(MOST_TICKS, 0, -1):
            ticks = [tick for tick in _round_steps(low, high, most, choices=1) if low <= tick <= high]
            labels = tick_labels(ticks)
            widest = max((self.pen.measure(label, 11) for label in labels), default=0)
            if len(ticks) < 2 or self.x(ticks[1]) - self.x(ticks[0]) >= max(36, widest + 14):
                break
        return list(zip(ticks, labels, strict=True))

    def x(self, values: Any) -> Any:
        low, high = self.x_range
        return self.plot.x + (np.asarray(values) - low) / (high - low) * self.plot.w

    def y(self, values: Any) -> Any:
        values, (low, high) = np.clip(values, *self.y_range), self.y_range
        share = np.log(values / low) / math.log(high / low) if self.log else (values - low) / (high - low)
        return self.plot.bottom - share * self.plot.h

    def horizontal(self, value: float, colour: Colour, dash: float = 0) -> float:
        """Draw a line across the plot, and return its y."""
        y = float(self.y(value))
        self.pen.rule((self.plot.x, y), (self.plot.right, y), colour, dash)
        return y

    def vertical(self, value: float, colour: Colour, dash: float = 0) -> float:
        """Draw a line down the plot, and return its x."""
        x = float(self.x(value))
        self.pen.rule((x, self.plot.y), (x, self.plot.bottom), colour, dash)
        return x

    def line(self, series: Series) -> None:
        x, y = self.x(series.x), self.y(series.y)
        if series.band:
            self.area(series.x, *series.band, theme.mix(theme.CARD, series.colour, 0.42))
        points, width = np.stack([x, y], axis=1), 1.6 if len(x) < self.plot.w / 2 else 1
        for stretch in np.ma.clump_unmasked(np.ma.masked_invalid(y)) if len(y) else ():  # NaN leaves a gap
            if len(points[stretch]) == 1:
                self.pen.dot(tuple(points[stretch][0]), 2.5, series.colour)
            self.pen.curve(points[stretch], series.colour, width)

    def area(self, x: Any, low: Any, high: Any, colour: Colour) -> None:
        """Fill between `low` and `high` with thin rectangles. A polygon with a thousand spikes is slower."""
        edges = (self.x(x) * self.pen.scale).astype(int).tolist()
        tops, bottoms = ((self.y(side) * self.pen.scale).round().tolist() for side in (high, low))
        for left, right, top, bottom in zip(edges[:1] + edges, edges, tops, bottoms, strict=False):
            if bottom > top and len(edges) > 1:
                self.pen.surface.fill(colour, (left, top, max(1, right - left), bottom - top))

    def level(
        self, value: float, colour: Colour, label: str, dash: float = 0, below: bool = True, has_ground: bool = False
    ) -> None:
        """Draw a labelled horizontal line. With `has_ground`, the label hides the lines behind it."""
        y, width = self.horizontal(value, colour, dash), self.pen.measure(label, 11.5)
        if below and y >= self.plot.bottom - 15:  # no room beneath, and above it a curve is calmest at its end
            x, y = self.plot.right - 5 - width, y - 9
        else:
            x, y = self.plot.x + 5, y + (9 if below or y < self.plot.y + 16 else -9)
        if has_ground:
            self.pen.box(FRect(x - 3, y - 7, width + 6, 14), theme.CARD, 4)
        self.pen.text(label, (x, y), 11.5, colour)

    def moment(self, value: float, colour: Colour, label: str, row: int = 0) -> None:
        """Draw a labelled vertical line."""
        x = self.vertical(value, colour, 3)
        on_left = x + self.pen.measure(label, 11.5) + 8 > self.plot.right
        at = x + (-5 if on_left else 5), self.plot.y + 9 + 15 * row
        self.pen.text(label, at, 11.5, colour, "midright" if on_left else "midleft")

    def hovered(self, series: Series) -> int | None:
        """Mark the point of the series that is nearest the mouse, and return its index."""
        if not len(series.x) or not self.pen.mouse or not self.pen.is_over(self.plot.inflate(10, 10)):
            return None
        nearest = int(np.argmin(abs(self.x(series.x) - self.pen.mouse[0])))
        x = self.vertical(series.x[nearest], theme.FAINT)
        if not np.isnan(series.y[nearest]):
            self.pen.dot((x, float(self.y(series.y[nearest]))), 3.5, theme.TEXT)
        return nearest

    def read_out(self, lines: Sequence[str]) -> None:
        """Show these lines as the chart's tooltip."""
        if lines:
            self.pen.hot(self.plot.inflate(10, 10), NoAction.TIP, "\n".join(lines))


def thinned(edges: Any, most: float, *totals: Any) -> tuple[Any, ...]:
    """Merge neighbouring buckets, down to `most`. Returns the new edges, then each of the totals."""
    starts = np.arange(0, len(edges) - 1, max(1, math.ceil((len(edges) - 1) / max(1, most))))
    merged = (np.add.reduceat(total, starts) if len(starts) else total for total in totals)
    return np.append(edges[starts], edges[-1]), *merged


def _round_steps(low: float, high: float, most: float, choices: int = 3) -> list[float]:
    """Return at most about `most` round numbers that cover the range as tightly as they can."""
    span = max(high - low, abs(high) * 1e-6) or 1.0
    power = 10.0 ** math.floor(math.log10(span / most))

    def ticks(step: float) -> list[float]:
        first = math.floor(low / step)
        return [n * step for n in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]

    sizes = (1, 2, 4, 5, 8, 10, 20) if choices > 1 else (1, 2, 5, 10, 20)
    options = [ticks(size * power) for size in sizes if span / (size * power) <= most]
    return min(options[:choices], key=lambda option: round((option[-1] - option[0]) / span, 1))


def _powers(low: float, high: float, height: float) -> list[float]:
    """Return ticks for a log scale: 1, 2, 5, 10 and so on, or fewer if there is less room."""
    most = max(2, (height - 24) // 19 + 1)
    for sizes in ((1, 2, 5), (1, 3), (1,)):
        ladder = [size * 10.0**power for power in range(16) for size in sizes]
        first = max(0, bisect_right(ladder, low * 0.85) - 1)
        last = max(first + 1, bisect_left(ladder, high))
        if last - first < most:
            break
    stride = math.ceil((last - first) / (most - 1))
    return ladder[first : last + stride : stride]


def tick_labels(ticks: Sequence[float]) -> list[str]:
    """Label the ticks. Short forms such as 19k are used only if all of them are exact."""
    in_full = [signed(f"{tick:,.12g}") for tick in ticks]
    if any(not math.isclose(float(f"{tick:.3g}"), tick) for tick in ticks if abs(tick) >= 1e4):
        return in_full
    return [brief(tick) if abs(tick) >= 1e4 else label for tick, label in zip(ticks, in_full, strict=True)]
