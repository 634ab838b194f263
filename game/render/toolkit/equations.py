"""A learner's own equations, in symbols and in the numbers of its last step."""

from pygame import FRect

from ...sim.learner import Equation, Term
from . import theme
from .pen import Pen
from .widgets import figure, precise, signed

_SETTINGS = ("α", "β", "γ", "η", "ε", "λ", "κ", "(1−α)")  # shown as they were set
_CHARACTER_WIDTH = 0.625  # of the size of the fixed-width font


def number_of(term: Term) -> str:
    if term.value is None:
        return term.text
    if term.text in _SETTINGS:
        return signed(f"{term.value:.3g}")
    return figure(term.value, 3 if term.text == "change" else 2)


def _shown(term: Term, before: str) -> str:
    """A small number keeps its digits, and a negative one that is taken away gets brackets."""
    if term.value is None or term.text in _SETTINGS:
        return number_of(term)
    number = precise(term.value)
    return f"({number})" if term.value < 0 and before.endswith("− ") else number


def draw_equation(pen: Pen, rect: FRect, equation: Equation) -> None:
    """Each number stands under its symbol."""
    symbols = [term.text for term in equation.terms]
    numbers = [_shown(term, before) for term, before in zip(equation.terms, ["", *symbols], strict=False)]
    widths = [max(len(symbol), len(number)) for symbol, number in zip(symbols, numbers, strict=True)]
    for row, (texts, colour) in enumerate(((symbols, theme.MUTED), (numbers, theme.ACCENT))):
        line = "".join(text.rjust(width) for text, width in zip(texts, widths, strict=True))
        draw_formula(pen, FRect(rect.x, rect.y + row * rect.h / 2, rect.w, rect.h / 2), line, colour)


def draw_formula(pen: Pen, rect: FRect, line: str, colour: theme.Colour, size: float = 14.5) -> None:
    """One line in the fixed-width font, smaller if it must be. That font has no prime, so it gets an apostrophe."""
    size = min(size, rect.w / (len(line) * _CHARACTER_WIDTH))
    pen.text(line.replace("′", "'"), rect.midleft, size, colour, face="mono")
