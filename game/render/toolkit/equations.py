"""A learner's own equations, in symbols and in the numbers of its last step."""

from pygame import FRect

from ...sim.learner import Equation, Term
from . import theme
from .pen import Pen
from .widgets import figure, signed

_SETTINGS = ("α", "β", "γ", "η", "ε", "λ", "κ", "(1−α)")  # shown as they were set
_CHARACTER_WIDTH = 0.625  # of the size of the fixed-width font


def number_of(term: Term) -> str:
    if term.value is None:
        return term.text
    if term.text in _SETTINGS:
        return signed(f"{term.value:.3g}")
    return figure(term.value, 3 if term.text == "change" else 2)


def draw_equation(pen: Pen, rect: FRect, equation: Equation) -> None:
    """Each number stands under its symbol."""
    rows = [term.text for term in equation.terms], [number_of(term) for term in equation.terms]
    widths = [max(len(symbol), len(number)) for symbol, number in zip(*rows, strict=True)]
    size = min(14.5, rect.w / (sum(widths) * _CHARACTER_WIDTH))
    for row, colour in enumerate((theme.MUTED, theme.ACCENT)):
        line = "".join(text.rjust(width) for text, width in zip(rows[row], widths, strict=True))
        pen.text(line, (rect.x, rect.y + rect.h * (0.25 + row / 2)), size, colour, face="mono")
