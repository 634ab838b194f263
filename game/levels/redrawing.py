"""Change the characters of a user's own drawing that an edit touched, and no others.

Each function takes the file's lines as a list, which it changes, and the drawing's lines within them.
"""

from collections import Counter

from ..sim.critters.terrain import drawn_rows
from ..sim.maze.layout import DOWN, RIGHT, Maze
from .formats import wall_drawing
from .formats.grid_redrawing import redraw_grid
from .formats.parsed_maze import Sketch
from .formats.symbol_grid import Grid, Line, cells_where, dedent

ACROSS, UPRIGHT = "-=–—─━═", "|│┃║"
# A box-drawing corner shows which walls meet there. Its place here adds 1 for left, 2 down, 4 right and 8 up.
CORNERS = (" ╴╷┐╶─┌┬╵┘│┤└┴├┼", " ╸╻┓╺━┏┳╹┛┃┫┗┻┣╋", " ═║╗══╔╦║╝║╣╚╩╠╬")


class Drawing:
    """The drawing's characters by row and column, wherever it is in the file and however it is indented."""

    def __init__(self, file: list[str], lines: list[Line]) -> None:
        self.file, self.lines = file, dedent(lines)
        self.text = "".join(line.text for line in self.lines)
        indents = [len(line.text) - len(bare.text) for line, bare in zip(lines, self.lines, strict=True)]
        self.indents = [
            indent if line.text.strip() else indents[-1] for line, indent in zip(lines, indents, strict=True)
        ]
        self.width = max(len(line.text.rstrip()) for line in self.lines)

    def get(self, row: int, column: int, length: int = 1) -> str:
        if not 0 <= row < len(self.lines) or column < 0:
            return " " * length
        start = self.indents[row] + column
        return self.file[self.lines[row].number - 1][start : start + length].ljust(length)

    def put(self, row: int, column: int, symbols: str) -> None:
        index, start = self.lines[row].number - 1, self.indents[row] + column
        old = self.file[index]
        self.file[index] = old[:start].ljust(start) + symbols + old[start + len(symbols) :]

    def usual(self, symbols: str) -> str:
        """Whichever of these the author uses most, in either case; the first if none is used."""
        counts = Counter({symbol: self.text.count(symbol) for symbol in symbols + symbols.swapcase()})
        return counts.most_common(1)[0][0]


def redraw_maze(file: list[str], lines: list[Line], sketch: Sketch, maze: Maze, starts: Grid, goals: Grid) -> None:
    """`sketch` is what the lines say now. They are to show the walls of `maze`, and these marks."""
    if sketch.goals.shape != goals.shape:
        return
    if sketch.drawing:
        drawing = Drawing(file, wall_drawing.find(lines))
        step = (drawing.width - 1) // maze.columns
        _redraw_walls(drawing, step, sketch, maze)
        _redraw_marks(drawing, step, sketch, starts, goals)
    else:
        redraw_grid(file, lines[0].number - 1, sketch, maze, starts, goals)


def _redraw_walls(drawing: Drawing, step: int, sketch: Sketch, maze: Maze) -> None:
    across, upright = drawing.usual(ACROSS), drawing.usual(UPRIGHT)
    posts = set()
    for row, column in cells_where(sketch.across != maze.open_towards(RIGHT)[:, :-1]):
        drawing.put(2 * row + 1, step * (column + 1), " " if maze.is_open((row, column), RIGHT) else upright)
        posts |= {(2 * row, step * (column + 1)), (2 * row + 2, step * (column + 1))}
    for row, column in cells_where(sketch.down != maze.open_towards(DOWN)[:-1]):
        symbol = " " if maze.is_open((row, column), DOWN) else across
        drawing.put(2 * row + 2, step * column + 1, symbol * (step - 1))
        posts |= {(2 * row + 2, step * column), (2 * row + 2, step * (column + 1))}
    for corners in CORNERS:
        if corners[6] in drawing.text:  # the top left corner is in this style
            for row, column in posts:
                around = (row, column - 1), (row + 1, column), (row, column + 1), (row - 1, column)
                meeting = sum(2**side for side, place in enumerate(around) if drawing.get(*place) in ACROSS + UPRIGHT)
                drawing.put(row, column, corners[meeting])


def _redraw_marks(drawing: Drawing, step: int, sketch: Sketch, starts: Grid, goals: Grid) -> None:
    symbols = {(True, False): drawing.usual("*S"), (False, True): drawing.usual("GE"), (True, True): "@"}
    for row, column in cells_where((sketch.starts != starts) | (sketch.goals != goals)):
        symbol = symbols.get((bool(starts[row, column]), bool(goals[row, column])), " ")
        drawing.put(2 * row + 1, step * column + 1, symbol.center(step - 1))


def redraw_terrain(file: list[str], lines: list[Line], terrain: str) -> None:
    """The spaces between the cells stay as the author set them."""
    filled = [line for line in lines if line.text.strip()]
    for line, symbols in zip(filled, drawn_rows(terrain), strict=False):
        characters = list(file[line.number - 1])
        places = [place for place, character in enumerate(line.text) if not character.isspace()]
        for place, symbol in zip(places, symbols, strict=False):
            characters[place] = symbol
        file[line.number - 1] = "".join(characters)
