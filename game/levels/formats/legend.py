"""Legends give a grid's symbols their roles. Rules work out the usual symbols, and the user is asked about the rest."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy  # it loads each of its parts on first use

from ...errors import InputError
from ...sim.maze.cells import number_in
from ...sim.maze.layout import Cell
from .symbol_grid import DARK, LIGHT, MISSING, SPACE, Grid, SymbolGrid, border, fills_border, symbol_for

ROLES = WALL, FLOOR, START, GOAL, PIT, CLIFF = "wall", "floor", "start", "goal", "pit", "cliff"
EXIT = "exit"  # a number in a grid with rewards, which no legend can ask for
Legend = dict[str, str]
WALLS, FLOORS, STARTS, GOALS = ("#", "█"), (".", "_", SPACE), ("S", "A", "^"), ("G", "E", "B", "T", "F")
# Formats whose symbols are fixed.
PAC_MAN = {"%": WALL, "P": START, ".": GOAL} | dict.fromkeys([SPACE.upper(), *"OG1234"], FLOOR)
FROZEN_LAKE = {"S": START, "F": FLOOR, "H": PIT, "G": GOAL}
MOVING_AI = dict.fromkeys("@OTW", WALL) | dict.fromkeys(".GS", FLOOR)
_USUAL_ROLES = {"S": START, "G": GOAL, "E": GOAL, "W": WALL, "X": WALL, "O": FLOOR, "-": FLOOR, "SPACE": FLOOR}
_USUAL_ROLES |= {"C": CLIFF, "T": PIT, "H": PIT} | {role.upper(): role for role in ROLES}
_ENTRY = re.compile(r"(.[^=]*)=\s*(\w+)\s*(?:,|$)")


@dataclass
class Reading:
    """A grid, and the roles that its symbols were taken to have."""

    grid: SymbolGrid
    roles: Legend
    notes: list[str] = field(default_factory=list)
    is_lake: bool = False

    @property
    def unknown(self) -> list[str]:
        return [symbol for symbol in self.grid.symbols if symbol not in self.roles]

    def having(self, *roles: str) -> list[str]:
        """Return the symbols that have any of these roles."""
        return [symbol for symbol, role in self.roles.items() if role in roles and symbol != MISSING]

    def guesses(self) -> Legend:
        """Return a likely role for each unknown symbol, for the user to correct.

        The roles that were only assumed are included, so that a corrected legend leads to no second question.
        """
        guessed: Legend = {}
        for symbol in sorted(self.unknown, key=lambda each: (each.upper() not in _USUAL_ROLES, each)):
            taken = {*(self.roles[each] for each in self.having(*ROLES)), *guessed.values()}
            free_ends = [role for role in (START, GOAL) if role not in taken]
            if symbol.upper() in _USUAL_ROLES:
                guessed[symbol] = _USUAL_ROLES[symbol.upper()]
            elif self.grid.counts[symbol] == 1 and free_ends:
                guessed[symbol] = free_ends[0]
            else:
                guessed[symbol] = FLOOR if WALL in taken else WALL
        certain = (*WALLS, *FLOORS, DARK, LIGHT, "S", "G")
        return {symbol: self.roles[symbol] for symbol in self.having(*ROLES) if symbol not in certain} | guessed


class UnknownSymbols(InputError):
    """A grid needs a legend. The terminal prints this error, and the window turns it into a dialog."""

    def __init__(self, reading: Reading, is_guess_sensible: bool) -> None:
        grid, guesses = reading.grid, reading.guesses()
        lines = ["what do these symbols stand for?"]
        for symbol in sorted(guesses):
            (row, column), count = grid.first_place(symbol), grid.counts[symbol]
            place = f"{row},{column}" + (f" (line {grid.line_numbers[row]})" if grid.line_numbers else "")
            lines.append(f"  {symbol[:40]}  {'1 cell,' if count == 1 else f'{count:,} cells, first'} at {place}")
        advice = "Correct this guess, and add it to the command:"
        if not is_guess_sensible:
            advice = "No guess gave a sensible maze: this may be an unknown format. If it is a grid, fill in and add:"
            guesses = dict.fromkeys(guesses, "ROLE")
        lines += [f"Each can be {', '.join(ROLES[:-1])} or {ROLES[-1]}. {advice}", f"  {legend_option(guesses)}"]
        super().__init__("\n".join(lines))
        self.reading = reading


def parse(text: str) -> Legend:
    """Parse a legend written as X=wall,O=floor."""
    if not text or _ENTRY.sub("", text):
        raise InputError(f"{text!r} is not SYMBOL=ROLE, such as X=wall,O=floor")
    return check_legend(dict(_ENTRY.findall(text)))


def check_legend(legend: Mapping[Any, Any]) -> Legend:
    """Check a legend's roles, and standardise its symbols, so that 2, "2" and 2.0 are the same."""
    if not isinstance(legend, Mapping):
        raise InputError('a legend maps symbols to roles, such as {"X": "wall", 2: "start"}')
    for symbol, role in legend.items():
        if str(role).lower() not in ROLES:
            raise InputError(f"the legend calls {symbol} {role!r}, which is not a role: use {', '.join(ROLES)}")
    return {symbol_for(str(symbol)): str(role).lower() for symbol, role in legend.items()}


def legend_option(legend: Legend) -> str:
    """Write a legend as a command-line option, quoted so that it can be pasted into a shell."""
    text = ",".join(f"{symbol}={role}" for symbol, role in sorted(legend.items()))
    joiner = "=" if text.startswith("-") else " "  # or it would be taken for another option
    if shlex.quote(text) != text:  # Windows knows only double quotes
        text = shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
    return f"--legend{joiner}{text}"


def interpret(grid: SymbolGrid, legend: Legend, start: Cell | None, goals: Sequence[Cell]) -> Reading:
    """Give the grid's symbols their roles. Each rule acts only on symbols that have no role yet.

    `start` and `goals` are those that the user gave. A symbol that no rule settles is left without a role.
    """
    reading = Reading(grid, {MISSING: WALL})
    _follow_legend(reading, legend)
    _follow_fixed_format(reading)
    _find_exits(reading)
    _find_usual_symbols(reading)
    _find_border(reading)
    _find_ends(reading)
    _find_wall_digit(reading, start, goals)
    _find_last_floor(reading)
    return reading


def _assign_role(reading: Reading, symbols: Sequence[str], role: str) -> None:
    """Give a role to those of the symbols that are in the grid and have none yet."""
    reading.roles |= dict.fromkeys(sorted({*symbols} & {*reading.unknown}), role)


def _assign_roles(reading: Reading, legend: Legend) -> None:
    """Apply a legend. A letter also stands for its other case, unless that has a role of its own."""
    upper = {symbol.upper(): role for symbol, role in legend.items()}
    reading.roles |= {each: legend.get(each, upper[each.upper()]) for each in reading.unknown if each.upper() in upper}


def _follow_legend(reading: Reading, legend: Legend) -> None:
    """Apply the user's legend, and note which of its symbols the grid has."""
    _assign_roles(reading, legend)
    in_grid = {symbol.upper() for symbol in reading.grid.symbols}
    if used := {symbol: role for symbol, role in legend.items() if symbol.upper() in in_grid}:
        reading.notes.append(f"Read with {legend_option(used)}")
    if absent := [symbol for symbol in legend if symbol not in used]:
        reading.notes.append(f"The legend names {' and '.join(absent)}, which the grid does not have.")


def _follow_fixed_format(reading: Reading) -> None:
    """Apply the fixed symbols of a MovingAI, Pac-Man or FrozenLake map."""
    symbols = {symbol.upper() for symbol in reading.grid.symbols if symbol != MISSING}
    left = {symbol.upper() for symbol in reading.unknown}
    if reading.grid.is_moving_ai:
        _assign_roles(reading, MOVING_AI)
        reading.notes.append("A MovingAI map is walked in four directions here; its published lengths allow eight.")
    elif "%" in symbols and left <= PAC_MAN.keys():
        _assign_roles(reading, PAC_MAN)
        if "." in left:
            reading.notes.append("Read as a Pac-Man layout: any one dot ends the trial, and ghosts are floor.")
    elif symbols & {"F", "H"} and symbols <= FROZEN_LAKE.keys():
        _assign_roles(reading, FROZEN_LAKE)
        reading.is_lake = all(FROZEN_LAKE.get(symbol.upper(), WALL) == role for symbol, role in reading.roles.items())
        if reading.is_lake:
            reading.notes.append("Read as a FrozenLake map: the ice is slippery, H ends the trial, and only G pays.")


def _find_exits(reading: Reading) -> None:
    """Take signed numbers among floor symbols for exits. In a grid of numbers alone, −1 may be a wall."""
    numbers = [symbol for symbol in reading.unknown if number_in(symbol) is not None]
    has_floor = any(symbol in reading.grid.symbols for symbol in FLOORS)
    if has_floor and any(number[0] in "+-" for number in numbers):
        _assign_role(reading, numbers, EXIT)
        reading.notes.append("Read as a grid with rewards: each number is an exit that pays that much.")


def _find_usual_symbols(reading: Reading) -> None:
    """Find the usual symbols for wall and floor."""
    if LIGHT in reading.unknown and _encloses_a_maze(reading.grid.where([LIGHT])):
        return  # it may be drawn in white on black
    if DARK in reading.unknown:
        reading.notes.append("Dark pixels were taken for walls.")
    _assign_role(reading, [*WALLS, DARK], WALL)
    floors = [symbol for symbol in (*FLOORS, LIGHT) if symbol in reading.unknown]
    if {"0", "1"} <= {*reading.grid.symbols}:  # a blank among digits is a value that has been lost
        floors = [symbol for symbol in floors if symbol != SPACE]
    others = [symbol for symbol in reading.unknown if symbol not in floors and symbol.upper() not in STARTS + GOALS]
    if len(floors) == 1 or others or reading.having(WALL, EXIT):  # otherwise one of them may be the wall
        _assign_role(reading, floors, FLOOR)


def _find_border(reading: Reading) -> None:
    """Take a letter or sign that fills the border for wall, unless it may be the floor of an open field."""
    grid = reading.grid
    commonest = grid.symbols[int(np.bincount(border(grid.cells)).argmax())]
    if commonest not in reading.unknown or commonest in (*FLOORS, LIGHT) or number_in(commonest) is not None:
        return
    cells = grid.where([commonest, MISSING])
    if fills_border(cells) if reading.having(FLOOR) else not reading.having(WALL) and _encloses_a_maze(cells):
        reading.roles[commonest] = WALL
        reading.notes.append(f"{commonest} fills the border, so it was taken for wall.")


def _find_ends(reading: Reading) -> None:
    """Find the start and goal letters.

    A very common letter needs a legend. So do two kinds of goal letter, since T is a trap as often as a target.
    """
    for role, letters in ((START, STARTS), (GOAL, GOALS)):
        symbols = [symbol for symbol in reading.unknown if symbol.upper() in letters]
        kinds = {symbol.upper() for symbol in symbols}
        is_wanted = not reading.having(role) or kinds <= {"G", "E"}  # there can be several goals
        is_rare = reading.grid.where(symbols).sum() <= max(4, reading.grid.cells.size // 10)
        if len(kinds) == 1 and is_wanted and (is_rare or kinds <= {"S", "G"}):
            _assign_role(reading, symbols, role)
            if kinds <= {"T", "F"}:
                reading.notes.append(f"{symbols[0]} was taken for the goal.")


def _find_wall_digit(reading: Reading, start: Cell | None, goals: Sequence[Cell]) -> None:
    """Decide which of 0 and 1 is wall, and make the other floor."""
    digits = [digit for digit in "01" if digit in reading.unknown]
    known = [reading.roles.get(digit) for digit in "01"]
    if WALL in known:
        wall = None
    elif reading.having(WALL):  # 1 may be a second kind of wall, beside one that the legend names
        has_room = len(digits) == 2 and not reading.having(FLOOR) and not set(WALLS) & set(reading.roles)
        wall = "1" if has_room and reading.grid.counts["1"] > 4 else ""
    elif len(digits) == 2:
        wall = _wall_digit(reading, start, goals)
    else:
        wall = "".join(digits) if FLOOR in known or digits == ["1"] else ""
    if wall:
        reading.roles[wall] = WALL
        reading.notes.append(f"Took {wall} for wall" + (", and the other digit for floor." if digits[1:] else "."))
    if wall != "":
        _assign_role(reading, digits, FLOOR)


def _wall_digit(reading: Reading, start: Cell | None, goals: Sequence[Cell]) -> str:
    """Return "1", or "0" if the start and the goal make sense only with that as the wall, or "" if it is unclear."""
    grid = reading.grid
    starts = _marked(grid, [start]) if start else grid.where(reading.having(START))
    ends = _marked(grid, goals) if goals else grid.where(reading.having(GOAL))
    zeros, ones, marks = grid.where(["0"]), grid.where(["1"]), starts | ends
    is_fully_marked = starts.any() and ends.any()
    starts[0, 0] |= not starts.any()
    ends[-1, -1] |= not ends.any()

    def has_path(walls: Grid) -> bool:
        return bool(not walls[starts | ends].any() and _reached(~walls, starts)[ends].any())

    if fills_border(ones):
        is_zero = bool(is_fully_marked and ones[marks].all())
    elif zeros[2:-2, 2:-2].any() and not zeros[marks].any() and _encloses_a_maze(zeros):
        is_zero = not is_fully_marked or has_path(zeros)  # going round the outside of a maze is no way through it
    else:
        is_zero = not has_path(ones) and has_path(zeros)
    # With 1 as the wall, the only mark may be shut off from most of the floor, while 0 as the wall gives a path.
    is_shut_in = marks.any() and not is_fully_marked and _reached(~ones, marks)[~ones].mean() < 0.5
    return "0" if is_zero else "" if is_shut_in and has_path(zeros) else "1"


def _marked(grid: SymbolGrid, cells: Sequence[Cell]) -> Grid:
    marks = np.zeros(grid.cells.shape, np.bool_)
    for row, column in cells:
        marks[row : row + 1, column : column + 1] = True  # a cell outside the grid is refused later
    return marks


def _find_last_floor(reading: Reading) -> None:
    """If no symbol is floor yet, take the one common symbol that is left."""
    grid = reading.grid
    common = [symbol for symbol in reading.unknown if grid.counts[symbol] > max(1, grid.cells.size // 10)]
    if len(common) == 1 and not reading.having(FLOOR) and (reading.having(WALL) or common == ["0"]):
        reading.roles[common[0]] = FLOOR
        reading.notes.append(f"{common[0]} was taken for floor.")


def _reached(floor: Grid, sources: Grid) -> Grid:
    """Return the floor that can be reached from the sources."""
    regions = scipy.ndimage.label(floor)[0]
    return floor & np.isin(regions, regions[sources])


def _encloses_a_maze(walls: Grid) -> bool:
    """Return whether these cells fill the border, around one region of passages that reaches all four sides."""
    if not fills_border(walls) or walls.all():
        return False
    regions = scipy.ndimage.label(~walls)[0]  # each connected region gets a number from 1
    sizes = np.bincount(regions.ravel())[1:]
    inside = (regions == sizes.argmax() + 1)[1:-1, 1:-1]
    reaches_sides = inside.any(axis=0).all() and inside.any(axis=1).all()
    return bool(reaches_sides and sizes.max() >= max(3, 0.8 * sizes.sum()))
