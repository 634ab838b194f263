import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.errors import InputError
from game.levels.formats.wall_drawing import draw
from game.sim.maze.generate import generate
from tests import oracles
from tests.helpers import CS200, mazes, read


def walls(maze, row, column):
    """North, east, south, west."""
    return [int(not maze.exits[row, column] >> direction & 1) for direction in (3, 2, 1, 0)]


def drawing(maze, width=4, post="+", across="-", upright="|"):
    lines = []
    for row in range(maze.rows):
        top = side = ""
        for column in range(maze.columns):
            north, _, _, west = walls(maze, row, column)
            mark = "S" if (row, column) == maze.start else "G" if maze.goals[row, column] else " "
            top += post + (across if north else " ") * (width - 1)
            side += (upright if west else " ") + mark.center(width - 1)
        lines += [top + post, side + upright]
    return "\n".join([*lines, (post + across * (width - 1)) * maze.columns + post]) + "\n"


def blocks(maze, symbols):
    """The symbols are for wall, floor, start and goal."""
    return drawing(maze, 2, "#", "#", "#").translate(str.maketrans("# SG", symbols))


def wall_list(maze):
    cells = [(x, y) for x in range(maze.columns) for y in range(maze.rows)]
    return "".join(" ".join(map(str, [x, y, *walls(maze, maze.rows - 1 - y, x)])) + "\n" for x, y in cells)


def moving_ai(maze):
    return f"type octile\nheight {2 * maze.rows + 1}\nwidth {2 * maze.columns + 1}\nmap\n" + blocks(maze, "@...")


def pyamaze(maze, between=",", sides="EWNS"):
    lines = [between.join(["  cell  ", *sides])]
    for column in range(maze.columns):
        for row in range(maze.rows):
            is_wall = dict(zip("NESW", walls(maze, row, column), strict=True))
            lines.append(between.join([f'"({row + 1}, {column + 1})"', *(str(1 - is_wall[side]) for side in sides)]))
    return "\n".join(lines) + "\n"


def underscores(maze, post=" "):
    lines = [" " + post.join("_" * maze.columns)]
    for row in range(maze.rows):
        cells = [walls(maze, row, column) for column in range(maze.columns)]
        lines.append("|" + "".join(" _"[south] + (post + "|")[east] for _, east, south, _ in cells))
    return "\n".join(lines) + "\n"


def compact(maze, width=2):
    """Each post shows which walls meet there: add 1 for left, 2 for down, 4 for right and 8 for up."""
    page = [f" {line} " for line in drawing(maze, 2).splitlines()]
    page, text = [" " * len(page[0]), *page, " " * len(page[0])], ""
    for y in range(1, len(page), 2):
        for x in range(1, len(page[0]), 2):
            arms = [symbol != " " for symbol in (page[y][x - 1], page[y + 1][x], page[y][x + 1], page[y - 1][x])]
            text += " ╴╷┐╶─┌┬╵┘│┤└┴├┼"[np.dot(arms, (1, 2, 4, 8))] + " ─"[arms[2]] * (width - 1)
        text = text.rstrip(" ") + "\n"
    return text


DRAWINGS = [
    draw,
    drawing,
    lambda maze: drawing(maze, 3),
    lambda maze: drawing(maze, 6),
    lambda maze: drawing(maze, 4, "o"),
    lambda maze: drawing(maze, 2, "┼", "─", "│"),
]
GRIDS = ["# SG", "# AB", "#.^E", "% P.", "HFSG"]
FORMATS = [*DRAWINGS, wall_list, moving_ai, pyamaze, underscores, compact]
FORMATS += [lambda maze, symbols=symbols: blocks(maze, symbols) for symbols in GRIDS]
MANGLINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "indented": lambda text: "".join("    " + line for line in text.splitlines(keepends=True)),
    "tabbed": lambda text: "".join("\t" + line for line in text.splitlines(keepends=True)),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "no last line end": str.rstrip,
    "lower case": str.lower,
    "title and footer": lambda text: f"Café maze no. 3\n---------------\n\n{text}\nHave fun - it is short!\n",
    "a title like a setting": lambda text: f"seed = 42\n{text}",
    "a title of the maze's own letters": lambda text: f"# Test\n\n{text}....\n" if "octile" not in text else text,
    "first indent lost": lambda text: text.replace("\n", "\n   "),
    "fenced": lambda text: f"# My maze\n```\n{text}```\n",
}


@given(mazes, st.sampled_from(DRAWINGS))
def test_a_drawing_reads_back(maze, write):
    assert read(write(maze)).level.maze == maze


@given(mazes, st.sampled_from(GRIDS))
def test_a_block_grid_reads_back(maze, symbols):
    found = read(blocks(maze, symbols)).level.safe_maze
    np.testing.assert_array_equal(found.exits[1::2, 1::2], maze.exits)
    assert found.shortest == 2 * oracles.shortest_path(maze)


@given(mazes)
def test_a_wall_list_and_a_map_read_back(maze):
    np.testing.assert_array_equal(read(wall_list(maze)).level.maze.exits, maze.exits)
    np.testing.assert_array_equal(read(moving_ai(maze)).level.maze.exits[1::2, 1::2], maze.exits)


@given(mazes, st.sampled_from([",", ";", "\t"]), st.sampled_from(["EWNS", "NESW"]))
def test_pyamazes_csv_reads_back_from_the_bottom_right_to_the_top_left(maze, between, sides):
    wanted = maze.with_start((maze.rows - 1, maze.columns - 1)).with_goals([(0, 0)])
    assert read(pyamaze(maze, between, sides)).level.maze == wanted


@given(mazes, st.sampled_from(" _."))
def test_an_underscore_drawing_reads_back(maze, post):
    np.testing.assert_array_equal(read(underscores(maze, post)).level.maze.exits, maze.exits)


@given(st.integers(3, 9), st.integers(4, 9), st.integers(0, 999), st.integers(1, 4))
def test_a_compact_box_drawing_reads_back(rows, columns, seed, width):
    maze = generate(rows, columns, seed)
    np.testing.assert_array_equal(read(compact(maze, width)).level.maze.exits, maze.exits)


def test_check_reads_every_level_in_a_folder(cli, tmp_path):
    for name, text in {"10.maze": CS200, "9.txt": b"S.G", "bad.txt": b"Hello there", "README.txt": b"Hello"}.items():
        (tmp_path / name).write_bytes(text)
    outcome = cli("check", tmp_path, "cs200", "--json")
    found = [(Path(line["file"]).name, line.get("rows")) for line in map(json.loads, outcome.out.splitlines())]
    assert (outcome.status, found) == (2, [("9.txt", 1), ("10.maze", 5), ("bad.txt", None), ("cs200", 5)])
    (tmp_path / "empty").mkdir()
    assert cli("check", tmp_path / "empty").status == 2


@given(st.integers(0, 999), st.sampled_from([0, 0x10]))
def test_a_binary_maze_reads_back(seed, flags):
    maze = generate(16, 16, seed, 0.1)
    data = bytes(flags + int(np.dot(walls(maze, 15 - y, x), (1, 2, 4, 8))) for x in range(16) for y in range(16))
    assert read(data).level.maze == maze.with_goals([(7, 7), (7, 8), (8, 7), (8, 8)])


@pytest.mark.parametrize("mangling", MANGLINGS)
@pytest.mark.parametrize("write", FORMATS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, mangling):
    text = write(generate(4, 5, 3, 0.1))
    assert read(MANGLINGS[mangling](text)).level.maze == read(text).level.maze


@pytest.mark.parametrize(
    ("text", "start", "goals", "note"),
    [
        ("+-+-+\n    |\n+-+ +\n|    \n+-+-+", (0, 0), [[1, 1]], "gaps"),
        ("+-+-+\n     \n+-+-+", (0, 0), [[0, 1]], "gaps"),
        ("+-+-+\n\n+-+-+", (0, 0), [[0, 1]], "gaps"),
        ("+-+-+-+\n|     |\n+ + + +\n|     |\n+-+-+-+", (1, 0), [[0, 1], [1, 1]], "centre"),
        ("┌───┐\n│   ⇨\n├── │\n⇨   │\n└───┘", (1, 0), [[0, 1]], None),
        ("+-+ +\n|S  |\n+-+-+", (0, 0), [[0, 1]], "gaps"),
        ("# ###\n#   #\n### #", (0, 1), [[2, 3]], "gaps"),
        ("#####\n#   #\n#####", (1, 1), [[1, 3]], "far apart"),
        ("%%%%%\n%.PG.\n%%%%%", (1, 2), [[1, 1], [1, 4]], "any one dot"),
        ("+-+\n|@|\n+-+", (0, 0), [[0, 0]], None),
        ("   _ _\n| |_  |\n|_ _ _ ", (0, 0), [[1, 2]], "gaps"),
    ],
)
def test_unmarked_ends_are_assumed_aloud(text, start, goals, note):
    opened = read(text)
    assert (opened.level.maze.start, opened.level.maze.goal_cells.tolist()) == (start, goals)
    assert note in opened.notes[0] if note else not opened.notes


@given(st.integers(3, 7), st.integers(4, 7), st.integers(0, 999), st.sampled_from([2, 3, 4]), st.booleans())
def test_a_drawing_with_no_inner_posts_reads_back_or_says_what_it_assumed(rows, columns, seed, width, is_marked):
    maze = generate(rows, columns, seed)
    lines = drawing(maze, width).splitlines()
    text = "\n".join([lines[0], *(line.replace("+", " ").rstrip() for line in lines[1:-1]), lines[-1]])
    opened = read(text if is_marked else text.replace("S", " ").replace("G", " "))
    assert np.array_equal(opened.level.maze.exits, maze.exits) or "width is unclear" in opened.notes[0]


@pytest.mark.parametrize("symbols", GRIDS)
def test_a_grid_may_have_spaces_between_its_cells(symbols):
    text = blocks(generate(3, 4), symbols)
    assert read("\n".join(" ".join(line) for line in text.splitlines())).level.maze == read(text).level.maze


def test_a_wall_list_cut_short_is_remarked_on():
    assert "cut short" in read("\n".join(wall_list(generate(4, 4)).splitlines()[:8])).notes[0]


def test_ragged_rows_are_wall_and_trailing_spaces_floor():
    assert read("A# #B\n   # \n##   ").level.maze.shortest == 8
    assert read("A# #B\n   #\n##   ").level.maze.shortest is None


def test_start_and_goal_override_the_file():
    maze = read(CS200, start=(0, 0), goals=[(0, 2), (4, 4)]).level.maze
    assert (maze.start, maze.shortest, maze.goals.sum()) == ((0, 0), 2, 2)


@pytest.mark.parametrize(
    ("text", "choices", "complaint"),
    [
        ("", {}, "nothing in it"),
        ("Dear diary, today was dull.", {}, "no maze"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", {}, "picture is damaged"),
        (CS200.replace(b"G", b"*"), {}, "starts at 0,4 and 4,0"),
        (CS200.replace(b"G", b"?"), {}, "line 2: '\\?'"),
        (CS200.replace(b"|---- |   |\n", b""), {}, "alternate"),
        (CS200.replace(b"|     |  G|", b"|      |  G|"), {}, "line 2"),
        (CS200.replace(b"+---------+", b"+----x----+", 1), {}, "line"),
        (CS200, {"start": (5, 0)}, "outside the maze"),
        ("+ + + +\n|     |\n+-+-+-+", {}, "do not settle"),
        ("#####\n#S G#\n#####", {"start": (0, 0)}, "inside a wall"),
        ("###\n#S#\n###\n\n###\n#G#\n###", {}, "second maze"),
        ("##x##\n#S G#\n#####", {}, r"x  1 cell, at 0,2 \(line 1\)"),
        ("#####\n#S\tG#\n#####", {}, "line 2"),
        (wall_list(generate(3, 3)) + "0 0 1 1 1 1", {}, "listed 2 times"),
        (wall_list(generate(3, 3)) + "3 0 1 1 2 1", {}, "line 10 is not"),
        ("0 0 1 1 1 1\n99999 0 1 1 1 1", {}, "limit is 2,048"),
        (pyamaze(generate(3, 3)).replace("(2, 3)", "(2, 2)"), {}, r"\(2, 2\) is listed 2 times"),
        (pyamaze(generate(3, 3)).replace("(1, 1)", "(0, 1)"), {}, "counts from 1"),
        (pyamaze(generate(3, 3)).replace('(1, 2)",', '(1, 2)",x'), {}, "line 5 is not"),
        (pyamaze(generate(3, 3)).replace(",1", ",1.0"), {}, "line 2 is not"),
        (pyamaze(generate(3, 3)).replace("\n", ",note\n"), {}, "headed exactly"),
        ("cell,E,W,N,S\n", {}, "lists no cells"),
        ("x,y,N,E,S,W\n" + wall_list(generate(4, 4)).replace(" ", ","), {}, "line 1 .* list of cells"),
        (" _ _\n|S  |\n|_ G|", {}, "line 2: 'S'.* no marks"),
        (".__.__.\n|  |  |\n|__.__|", {}, "two characters to a cell"),
        ("+-+-+-+\n|a x b|\n+-+-+-+", {}, "a b x$"),
        ("#####\n#.#G#\n#####", {}, "1,3 is walled in"),
        ("height 3\nwidth 2\nmap\n..\n..", {}, "3 rows"),
        ("#" * 2049 + "\n#S G#", {}, "limit is 2,048"),
    ],
)
def test_a_bad_maze_is_named_for_what_it_is(text, choices, complaint):
    with pytest.raises(InputError, match=complaint):
        read(text, **choices)


@settings(max_examples=600)
@given(
    st.sampled_from(FORMATS),
    st.lists(
        st.tuples(st.integers(0), st.integers(0, 9), st.text("+-|# \n\tSG*o.%P09┼⇨=x@_─(,", max_size=3)), max_size=4
    ),
)
def test_a_damaged_maze_loads_soundly_or_is_refused(write, cuts):
    text = write(generate(3, 3))
    for place, length, insertion in cuts:
        place %= len(text) or 1
        text = text[:place] + insertion + text[place + length :]
    try:
        level = read(text).level
    except InputError:
        return
    assert level.maze.goals.any() or not level.is_plain
    assert level.safe_maze.shortest == oracles.shortest_path(level.safe_maze)
