"""A legend gives a grid's symbols their roles. Where the game cannot tell a symbol's role, it asks for one."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...errors import InputError
from .symbol_grid import MISSING, SymbolGrid, symbol_for

ROLES = WALL, FLOOR, START, GOAL, PIT, CLIFF = "wall", "floor", "start", "goal", "pit", "cliff"
EXIT = "exit"  # a number in a grid with rewards, which no legend can ask for
Legend = dict[str, str]
_USUAL_ROLES = {"S": START, "G": GOAL, "E": GOAL, "W": WALL, "X": WALL, "O": FLOOR, "-": FLOOR, "SPACE": FLOOR}
_USUAL_ROLES |= {"C": CLIFF} | {role.upper(): role for role in ROLES}
_ENTRY = re.compile(r"(.[^=]*)=\s*(\w+)\s*(?:,|$)")


@dataclass
class Reading:
    """What a grid's symbols were taken to mean."""

    grid: SymbolGrid
    roles: Legend
    notes: list[str] = field(default_factory=list)
    is_lake: bool = False

    @property
    def unknown(self) -> list[str]:
        return [symbol for symbol in self.grid.symbols if symbol not in self.roles]

    def having(self, *roles: str) -> list[str]:
        return [symbol for symbol, role in self.roles.items() if role in roles and symbol != MISSING]

    def guesses(self) -> Legend:
        """A likely role for each unknown symbol, for the user to correct."""
        guessed: Legend = {}
        for symbol in sorted(self.unknown, key=lambda each: (each.upper() not in _USUAL_ROLES, each)):
            taken = {*(self.roles[each] for each in self.having(*ROLES)), *guessed.values()}
            free_ends = [role for role in (START, GOAL) if role not in taken]
            if symbol.upper() in _USUAL_ROLES:
                guessed[symbol] = _USUAL_ROLES[symbol.upper()]
            elif self.grid.counts[symbol] == 1 and free_ends:
                guessed[symbol] = free_ends[0]
            elif symbol.upper() in ("T", "H"):
                guessed[symbol] = PIT
            else:
                guessed[symbol] = FLOOR if WALL in taken else WALL
        return guessed


class UnknownSymbols(InputError):
    """The terminal prints it, and the window turns it into a dialog."""

    def __init__(self, reading: Reading) -> None:
        grid, guesses = reading.grid, reading.guesses()
        lines = ["what do these symbols stand for?"]
        for symbol in sorted(guesses):
            (row, column), count = grid.first_place(symbol), grid.counts[symbol]
            place = f"{row},{column}" + (f" (line {grid.source.rows[row].number})" if grid.source else "")
            lines.append(
                f"  {symbol[:40]}  " + (f"1 cell, at {place}" if count == 1 else f"{count:,} cells, first at {place}")
            )
        lines.append(
            f"Each can be {', '.join(ROLES[:-1])} or {ROLES[-1]}. Correct this guess, and add it to the command:"
        )
        super().__init__("\n".join([*lines, f"  {as_option(guesses)}"]))
        self.reading = reading


def parse(text: str) -> Legend:
    """From X=wall,O=floor."""
    entries: Legend = {}
    position = 0
    while position < len(text) or not entries:
        if not (entry := _ENTRY.match(text, position)):
            raise InputError(f"{text!r} is not SYMBOL=ROLE, such as X=wall,O=floor")
        entries[entry[1]], position = entry[2], entry.end()
    return checked(entries)


def checked(legend: Mapping[Any, Any]) -> Legend:
    """With the symbols spelled as a grid spells them, so that 2, "2" and 2.0 are one."""
    if not isinstance(legend, Mapping):
        raise InputError('a legend maps symbols to roles, such as {"X": "wall", 2: "start"}')
    for symbol, role in legend.items():
        if str(role).lower() not in ROLES:
            raise InputError(f"the legend calls {symbol} {role!r}, which is not a role: use {', '.join(ROLES)}")
    return {symbol_for(str(symbol)): str(role).lower() for symbol, role in legend.items()}


def as_option(legend: Legend) -> str:
    """Ready to paste into a shell."""
    text = ",".join(f"{symbol}={role}" for symbol, role in sorted(legend.items()))
    joiner = "=" if text.startswith("-") else " "  # or it would be taken for another option
    if shlex.quote(text) != text:  # Windows knows only double quotes
        text = shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
    return f"--legend{joiner}{text}"
