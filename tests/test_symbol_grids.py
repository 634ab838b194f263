"""Grids of symbols, in every form that people keep them in."""

import io
import json
import pickle
import re
import shlex
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from game.errors import InputError
from game.levels.formats.legend import UnknownSymbols
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.levels.writing import with_edits
from game.sim.level import MazeLevel
from game.sim.maze.answers import GridAnswers
from game.sim.maze.generate import generate
from game.sim.maze.layout import DOWN, RIGHT
from tests import oracles
from tests.helpers import read
from tests.test_maze_files import MANGLINGS

WALL, FLOOR, START, GOAL = range(4)
TRAP = "#######\n#S.T.E#\n#.###.#\n#.....#\n#######\n"


def bordered(rows, columns, seed):
    """Kinds of cell: a generated maze with a block for each wall."""
    maze = generate(rows, columns, seed, 0.1)
    kinds = np.full((2 * rows + 1, 2 * columns + 1), WALL)
    kinds[1::2, 1::2] = FLOOR
    kinds[1::2, 2::2][maze.open_towards(RIGHT)] = kinds[2::2, 1::2][maze.open_towards(DOWN)] = FLOOR
    kinds[1, 1], kinds[-2, -2] = START, GOAL
    return kinds


def scattered(rows, columns, seed):
    """Obstacles in an open field, with a way along the top and down the right."""
    kinds = np.where(np.random.default_rng(seed).random((rows, columns)) < 0.35, WALL, FLOOR)
    kinds[0], kinds[:, -1], kinds[-1, 0], kinds[1, 1] = FLOOR, FLOOR, WALL, WALL
    kinds[0, 0], kinds[-1, -1] = START, GOAL
    return kinds


def spelled(kinds, symbols):
    return [[symbols[kind] for kind in row] for row in kinds.tolist()]


def joined(symbols, between="", row="{}", above="", below=""):
    return lambda kinds: (
        above + "".join(row.format(between.join(map(str, each))) + "\n" for each in spelled(kinds, symbols)) + below
    )


def saved(array, save=np.save, **options):
    save(file := io.BytesIO(), array, **options)
    return file.getvalue()


def painted(pixels, kind="PNG", side=1, mode="RGB"):
    image = Image.fromarray(np.array(pixels, np.uint8).repeat(side, 0).repeat(side, 1))
    image.convert(mode, dither=Image.Dither.NONE).save(file := io.BytesIO(), kind)
    return file.getvalue()


def numbered(kinds):
    rows = [["", *range(kinds.shape[1])], *([number, *row] for number, row in enumerate(spelled(kinds, "10SG")))]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


DIGITS, MARKS = (1, 0, 2, 3), {"2": "start", "3": "goal"}
COLOURS, PAINTS = [(0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0)], {"#ff0000": "start", "#00ff00": "goal"}
LINES = {
    "packed": joined("#.SG"),
    "packed digits": joined("10SG"),
    "spaces": joined("10AB", " "),
    "wide spaces": joined("#_SE", "   "),
    "tabs": joined("10SG", "\t"),
    "commas": joined("10SG", ","),
    "commas and spaces": joined("#.SG", ", "),
    "commas at the ends": joined("10SG", ",", "{},"),
    "semicolons": joined("10SF", ";"),
    "bars": joined("10SG", "|"),
    "quoted": joined(['"#"', '"."', '"S"', '"G"'], ","),
    "sizes above": lambda kinds: joined("10SG", " ", above="{} {}\n1 1\n0 1\n".format(*kinds.shape))(kinds),
    "size above packed digits": lambda kinds: joined("10SG", above=f"{len(kinds)}\n")(kinds),
    "comments": joined("10SG", " ", "{}  # one row", above="# my maze\n// by hand\n"),
    "strings": joined("# SG", row='    "{}",', above="rows = [\n", below="]\n"),
    "Java": joined(["'#'", "' '", "'S'", "'G'"], ", ", "  {{{}}},", "char[][] m = {\n", "};\n"),
}
FORMS = {name: (write, {}) for name, write in LINES.items()} | {
    "spreadsheet": (
        lambda kinds: joined("10SG", ",", ",{},,", "My maze" + "," * (kinds.shape[1] + 2) + "\n")(kinds),
        {},
    ),
    "numbered": (numbered, {}),
    "words": (
        joined(["wall", "floor", "start", "goal"], ","),
        {role: role for role in ("wall", "floor", "start", "goal")},
    ),
    "letters": (joined("xoSG"), {"X": "wall", "O": "floor"}),
    "zero is wall": (joined("01SG", " "), {0: "wall"}),
    "Python": (lambda kinds: f"maze = {spelled(kinds, DIGITS)}", MARKS),
    "NumPy": (
        joined(DIGITS, ", ", "  [{}],  # [a row]", "import numpy as np\nmaze = np.array([\n", "], dtype=int)"),
        MARKS,
    ),
    "printed": (lambda kinds: str(np.array(spelled(kinds, DIGITS), float)), MARKS),
    "MATLAB": (lambda kinds: "m = [" + joined(DIGITS, " ", "{};")(kinds)[:-2] + "];", MARKS),
    "savetxt": (lambda kinds: saved(spelled(kinds, DIGITS), np.savetxt), MARKS),
    "JSON": (
        lambda kinds: json.dumps({"name": "mine", "size": kinds.shape, "maze": spelled(kinds, DIGITS)}, indent=2),
        MARKS,
    ),
    "JSON with a route": (
        lambda kinds: json.dumps(
            {"name": "mine", "route": np.argwhere(kinds >= 0).tolist(), "maze": spelled(kinds, DIGITS)}
        ),
        MARKS,
    ),
    "JSON strings": (lambda kinds: json.dumps(joined("# SG")(kinds).splitlines()), {}),
    "triple quotes": (lambda kinds: 'LEVEL = """' + joined("#.SG")(kinds).rstrip() + '"""', {}),
    "npy": (lambda kinds: saved(np.asfortranarray(spelled(kinds, DIGITS), ">f4")), MARKS),
    "npy letters": (lambda kinds: saved(spelled(kinds, "#.SG")), {}),
    "PNG": (lambda kinds: painted(spelled(kinds, COLOURS)), PAINTS),
    "BMP": (lambda kinds: painted(spelled(kinds, COLOURS), "BMP", 3), PAINTS),
    "GIF": (lambda kinds: painted(spelled(kinds, COLOURS), "GIF", 8), PAINTS),
}
grids = st.builds(bordered, st.integers(2, 7), st.integers(2, 7), st.integers(0, 999)) | st.builds(
    scattered, st.integers(4, 9), st.integers(4, 9), st.integers(0, 999)
)


def assert_is(level, kinds):
    maze, floor = level.maze, kinds != WALL
    assert maze.exits.shape == kinds.shape
    np.testing.assert_array_equal(maze.open_towards(RIGHT)[:, :-1], floor[:, :-1] & floor[:, 1:])
    np.testing.assert_array_equal(maze.open_towards(DOWN)[:-1], floor[:-1] & floor[1:])
    np.testing.assert_array_equal(maze.goals, kinds == GOAL)
    assert kinds[maze.start] == START


@pytest.mark.parametrize("form", FORMS)
@given(grids)
def test_every_form_reads_back(form, kinds):
    write, legend = FORMS[form]
    assert_is(read(write(kinds), legend=legend).level, kinds)


@pytest.mark.parametrize("form", LINES)
def test_a_grid_as_people_save_it_reads_like_a_clean_one(form):
    for kinds in (bordered(3, 4, 1), scattered(5, 7, 1)):
        for mangle in MANGLINGS.values():
            assert_is(read(mangle(LINES[form](kinds))).level, kinds)


@given(grids, st.sampled_from([list, np.array, lambda rows: np.array(rows, "c"), lambda rows: [*map("".join, rows)]]))
def test_a_map_can_stand_in_for_a_name(kinds, convert):
    assert_is(open_level(convert(spelled(kinds, "# SG"))).level, kinds)
    assert_is(open_level(np.array(spelled(kinds, DIGITS)), Choices(legend={2: "start", 3: "Goal"})).level, kinds)
    assert_is(open_level(joined("#.SG")(kinds)).level, kinds)


@given(
    st.integers(2, 7), st.integers(2, 7), st.integers(0, 999), st.sampled_from(["XOAB", "w-sg", "+ SE", "01SG", "B.SG"])
)
def test_what_fills_the_border_is_wall(rows, columns, seed, symbols):
    opened = read(joined(symbols)(kinds := bordered(rows, columns, seed)))
    assert_is(opened.level, kinds)
    assert any(symbols[0] in note and "wall" in note for note in opened.notes)


@pytest.mark.parametrize(
    ("text", "ends", "shortest", "note"),
    [
        ("0 0 1\n1 0 1\n1 0 0", {}, 4, "1 for wall"),
        ("1 0 0 0\n1 1 0 1\n0 1 0 0\n0 1 1 1", {}, 6, "0 for wall"),
        ("0 0 0 0\n0 1 1 0\n0 0 0 0", {}, 5, "top left and the bottom right"),
        ("0 0 0 0\n0 1 1 0\n0 0 0 0", {"start": (1, 1), "goals": [(1, 2)]}, 1, "0 for wall"),
        ("00000\n01110\n01110\n01110\n00000", {}, 8, "1 for wall"),
        ("11111\n1S1G1\n11111", {}, None, "1 for wall"),
        ("10111\n10001\n11101", {}, 4, "gaps"),
        ("0 0 1 0 0 0\n0 1 0 0 1 0\n0 0 0 1 1 0", {}, 11, "1 for wall"),
        ("S 0 0 0 0 G\n0 0 1 1 1 1", {}, 5, "1 for wall"),
        ("%%%%%\n%P .%\n%%%%%", {}, 2, "any one dot"),
        ("height 2\nwidth 2\nmap\n..\n@.", {}, 2, "four directions"),
        ("start = (0, 0)\ngoal = (1, 2)\nmaze = [[0, 0, 0], [1, 1, 0]]", {}, 3, "skipped the rest"),
        ("(1, 1)\n(1, 3)\n#####\n#S.G#\n#####", {}, 2, "lines 3 to 5"),
    ],
)
def test_what_was_assumed_is_said(text, ends, shortest, note):
    opened = read(text, **ends)
    assert opened.level.maze.shortest == shortest
    assert note in " ".join(opened.notes)


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        (TRAP, "ET"),
        ("S.A\n..G", "AS"),
        ("S.*\n..G", "*"),
        ('[["n/a", 0, 0], [0, 1, 0], [0, 0, 0]]', ["n/a"]),
        ("......\n......\nSCCCCG", "C"),
        ("########\n#S.....#\n##EXIT##", "EITX"),
        ("0 0 -1\n1 0 0", ["-1"]),
        ("SOOOO\nOOXOO\nOOOOG", "OX"),
        (".....\n.S G.\n.....", [".", "space"]),
        ("S,0,1\n0,,1\n1,0,G", ["space"]),
        ("#######\n#STTTT#\n#T...T#\n#######", "T"),
        ("#####\n#S1G#\n#...#\n#####", "1"),
    ],
)
def test_an_unclear_symbol_is_asked_about(text, unknown):
    with pytest.raises(UnknownSymbols) as question:
        read(text)
    assert sorted(question.value.reading.unknown) == list(unknown)


@pytest.mark.parametrize("text", [TRAP, "S.*\n..G", "0 0 -1\n1 0 0", ".S=.\n.,.G\n....", "S.'\n$.G", "2,0\n0,3"])
def test_the_offered_legend_can_be_pasted(cli, tmp_path, text):
    (path := tmp_path / "a.txt").write_text(text)
    asked = cli("check", path)
    assert asked.status == 2
    assert cli("check", path, *shlex.split(asked.err.splitlines()[-1])).status == 0


@pytest.mark.parametrize(
    "text",
    [
        "S.#?\n..#G",
        "9 5 3 11\n10 13 4 2\n8 3 9 6",
        "4 4 0 0\n0 1 0 0\n0 1 0 1\n0 0 0 0",
        "#######\n#S?G#.#\n#####.#\n#.....#",
    ],
    ids=["no path", "wall bits", "a header", "most floor cut off"],
)
def test_no_legend_is_offered_unless_it_gives_a_sensible_maze(text):
    with pytest.raises(UnknownSymbols, match="unknown format") as question:
        read(text)
    assert set(re.findall(r"=(\w+)", str(question.value))) == {"ROLE"}


def test_one_question_covers_every_symbol_that_an_answer_could_put_in_doubt():
    text = "111111\n100141\n111111\n140011\n111107"
    with pytest.raises(UnknownSymbols) as first:
        read(text)
    assert re.findall(r"(\d)=", str(first.value)) == ["0", "1", "4", "7"]
    with pytest.raises(UnknownSymbols, match="0=wall,1=floor"):
        read(text, legend={4: "pit", 7: "goal"})
    assert read(text, legend={0: "wall", 4: "pit", 7: "goal"}, start=(0, 0)).level.safe_maze.shortest == 9


@pytest.mark.parametrize("between", ["", " ", ",", "\t"])
@pytest.mark.parametrize("header", ["ABCDEF", "012345", "123456", "uvwxiz", "ijabcd"])
def test_a_header_is_not_taken_for_a_row(header, between):
    kinds = scattered(4, 6, 1)
    assert_is(read(joined("10SG", between, above=between.join(header) + "\n")(kinds)).level, kinds)


@pytest.mark.parametrize("between", [",", ", ", ";"])
def test_a_first_row_with_only_a_start_and_blanks_is_not_taken_for_a_title(between):
    kinds = scattered(4, 6, 1)
    assert_is(read(joined("% P.", between)(kinds)).level, kinds)


@pytest.mark.parametrize("title", ["Corridor", "Level 3", "Maze (easy)", "Find the way from S to G.\nWalls are #."])
@pytest.mark.parametrize("form", ["words", "packed", "spaces", "JSON strings"])
@given(kinds=grids)
def test_a_title_is_not_taken_for_a_row(title, form, kinds):
    write, legend = FORMS[form]
    assert_is(read(f"{title}\n{write(kinds)}", legend=legend).level, kinds)


def test_rows_of_only_spaces_are_floor_if_they_are_as_long_as_the_others():
    assert read("S #\n   \n   \n# G").level.shape == (4, 3)


def test_a_sparse_row_of_ones_is_not_taken_for_sizes():
    assert read("S,,,,\n1,1,,1,1\n,,,,G\n1,,,1,").level.shape == (4, 5)


def test_a_list_with_a_broken_string_does_not_open_in_part():
    with pytest.raises(InputError):
        read('["#####", "#S  #", "### #", "#   #", "# # #",  # #", "#  G#", "#####"]')


def test_row_numbers_between_spaces_are_not_taken_for_cells():
    kinds = scattered(5, 6, 1)
    rows = (f"{number} {row}" for number, row in enumerate(joined("#.SG", " ")(kinds).splitlines()))
    assert_is(read("  0 1 2 3 4 5\n" + "\n".join(rows)).level, kinds)


def test_the_terminal_lists_each_symbol_and_always_names_the_ends(cli, tmp_path):
    (path := tmp_path / "a.txt").write_text("A title\n" + TRAP.replace("#.....#", "#...TT#"))
    assert "  E  1 cell, at 1,5 (line 3)\n  T  3 cells, first at 1,3 (line 3)" in cli("check", path).err
    assert "path 4, start at 1,1, goal at 1,5" in cli("check", path, "--legend", "T=floor").out
    assert "Start at 1,1, goal at 1,5." in cli("run", path, "--legend", "T=floor", "--legend", "E=goal").out
    assert cli("run", path, "--legend", "T=floor", "--json").json["goals"] == [[1, 5]]
    assert "no effect" in cli("check", "cs200", "--legend", "T=floor").err


@pytest.mark.parametrize("role", ["pit", "cliff"])
def test_the_best_policy_keeps_out_of_a_hazard_however_long_the_way(role):
    assert read(TRAP, legend={"T": role}).level.safe_maze.shortest == 8
    assert GridAnswers(read("TS" + "." * 150 + "G", legend={"T": role}).level).best_value == -151


def test_signed_numbers_make_the_grid_that_a_level_file_would():
    words = "_ _ _ +1\n_ # _ -1\nS _ _ _\n"
    listed = "[[' ', ' ', ' ', +1], [' ', '#', ' ', -1], ['S', ' ', ' ', ' ']]"
    assert read(words).level == read(listed).level == read(f"grid = '''\n{words}'''").level


def test_a_legend_names_the_marks_in_a_drawing_of_walls():
    assert read("+-+-+-+\n|a x b|\n+-+-+-+", legend={"a": "start", "b": "goal", "x": "floor"}).level.maze.shortest == 2


def test_a_legend_cannot_open_the_walls_of_a_challenge():
    level = "maze = '''\nS#G\n...\n'''\n[challenge]\ntrials = 5\nat_most = { last_trial_steps = 4 }"
    assert read(level).level.settings.challenge
    with pytest.raises(InputError, match="a legend cannot change"):
        read(level, legend={"#": "floor"})


def test_a_margin_is_not_a_way_round():
    shades = np.where(bordered(3, 4, 2) == WALL, 0, 255)
    shades[0, 1] = shades[-1, -2] = 255
    framed = np.pad(shades.repeat(4, 0).repeat(4, 1), 7, constant_values=255)
    assert read(painted(framed, mode="1")).level == read(painted(shades)).level
    assert read(painted(shades)).level.maze.start == (0, 1)


def as_png(image, **options):
    image.save(file := io.BytesIO(), "PNG", **options)
    return file.getvalue()


def test_a_picture_opens_as_it_looks():
    is_wall = scattered(6, 9, 3) == WALL
    plain = np.where(is_wall, 0, 255).astype(np.uint8)
    hidden_colours = np.random.default_rng(0).integers(0, 256, (*plain.shape, 4), np.uint8)
    hidden_colours[..., 3], hidden_colours[is_wall] = 0, (0, 0, 0, 255)
    (turned := Image.Exif())[0x0112] = 6  # show it turned a quarter clockwise
    pictures = {
        "16 bits": as_png(Image.fromarray(np.where(is_wall, 5000, 60000).astype(np.uint16))),
        "16 bits, transparent": as_png(Image.fromarray(np.where(is_wall, 0, 7).astype(np.uint16)), transparency=7),
        "colours under transparency": as_png(Image.fromarray(hidden_colours)),
        "a transparent grey": as_png(Image.fromarray(plain // 255), transparency=1),
        "EXIF": as_png(Image.fromarray(np.rot90(plain)), exif=turned),
    }
    for name, picture in pictures.items():
        assert read(picture).level == read(painted(plain)).level, name


def png_header(width, height):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
        + chunk(b"IDAT", b"")
    )


def npy_header(shape, kind="<i8"):
    return saved({"descr": kind, "fortran_order": False, "shape": shape}, np.lib.format.write_array_header_1_0)


SHADES = np.where(bordered(4, 4, 1) == WALL, 0, 255)
NOISE = np.random.default_rng(0).integers(0, 256, (40, 40, 3))
REFUSALS = [
    (painted(NOISE), "photograph"),
    (painted(SHADES, "JPEG", 8), "JPEG"),
    (painted(SHADES.repeat([2, 14] * 4 + [2], 0).repeat([2, 14] * 4 + [2], 1)), "uneven: some are 2 pixels"),
    (painted(SHADES.repeat([7, 8, 7] * 3, 0).repeat([7, 8, 7] * 3, 1)), "uneven"),
    (painted(SHADES, side=9)[:-40], "damaged"),
    (painted(np.tile([0, 255], (2, 1025))), "2,050 columns"),
    (png_header(6000, 6000), "25,000,000 pixels"),
    (png_header(10**6, 10**6), "25,000,000 pixels"),
    (saved(np.zeros((3000, 3))), "3,000 rows"),
    (npy_header((10**9, 10**9)), "damaged"),
    (npy_header((9, 9), "<U99999999"), "cut short"),
    (saved(np.array([[{}, 1]], object)), "Python objects"),
    (saved(np.zeros((3, 3, 3))), "two dimensions"),
    (pickle.dumps([[0, 1], [0, 0]]), "not a text file"),
    ("maze = np.array([\n[0, 1, 0],\n[0, 0],\n])", "row 1 on line 3 has 2 cells"),
    ("[[0] * 3, [0, 1, 0], [0, 0, 0]]", "has 3 cells, but row 0"),
    ("0,1\n" * 2049, "2,049 rows"),
    ("maze = np.array([\n", "no rows follow"),
    ("level=[...]", "no rows follow"),
    ("slip = 0.2\nmaze = ['S.#', '..G']", "must be text between"),
    (saved([["S", "G"]])[:-1] + b"\x7f", "damaged .npy"),
    ("0,1,0,0,1\n0,0,0,1\n0,0,0,0,0", "line 2 has 4 cells"),
    ("0 1 0 0 1\n0 0 0 0 0\n0 0 0 1", "line 3 has 4 cells"),
    ("a = [[0, 1, 0], [0, 0, 0]]\nb = [[0, 0, 0], [1, 1, 0]]", "line 1 and another at line 2"),
    ("[[0, 1, 0],\n[0, 0, 0],\n[1, 0, 0,\n[0, 1, 0]]", "line 1 is broken"),
    ('{"size": 3, "route": [[0, 0], [0, 1], [1, 1]]}', "pairs of coordinates"),
    ("S..\n...\nThe next one\n...\n..G", "line 3 is text"),
    (str(np.zeros((40, 40), int)), "NumPy left cells out"),
    ("\n".join(",".join(map(str, row)) for row in NOISE[..., 0].tolist()), "different symbols"),
    ("+-+-+\n|S G|\n|   |", "border is missing"),
]


@pytest.mark.parametrize(("content", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_a_refusal_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("level", [None, 5, {}, [], [[]], [1, 0], [[0, 1], [0]], np.zeros((2, 2, 2)), [[[0]]], [""]])
def test_a_bad_map_is_an_input_error(level):
    with pytest.raises(InputError, match="the map: "):
        open_level(level)


def test_the_largest_array_in_numpys_default_type_opens(tmp_path):
    np.save(tmp_path / "a.npy", np.zeros((2048, 2048), np.int64))
    assert open_level(tmp_path / "a.npy").level.shape == (2048, 2048)


@pytest.mark.parametrize("form", [*LINES, "spreadsheet", "numbered", "JSON strings", "triple quotes"])
def test_a_grid_is_never_overwritten(form):
    data = FORMS[form][0](bordered(3, 4, 1)).encode()
    level = read(data).level
    assert with_edits(data, False, Choices(), level, MazeLevel(level.settings, level.maze.with_start((1, 3)))) is None


@settings(max_examples=800)
@given(
    st.sampled_from(sorted(FORMS)),
    st.lists(
        st.tuples(
            st.integers(0), st.integers(0, 9), st.binary(max_size=2) | st.text("01,;[]\"'# \n\tSG-=.", max_size=3)
        ),
        max_size=4,
    ),
)
def test_a_damaged_grid_loads_soundly_or_is_refused(form, cuts):
    write, legend = FORMS[form]
    data = write(bordered(2, 3, 1))
    data = data if isinstance(data, bytes) else data.encode()
    for place, length, insertion in cuts:
        place %= len(data) or 1
        data = (
            data[:place] + (insertion if isinstance(insertion, bytes) else insertion.encode()) + data[place + length :]
        )
    try:
        level = read(data, legend=legend).level
    except InputError:
        return
    if isinstance(level, MazeLevel):
        assert level.safe_maze.shortest == oracles.shortest_path(level.safe_maze)
