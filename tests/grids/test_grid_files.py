import pytest
from hypothesis import given

from game.errors import InputError
from game.levels.writing import level_text
from tests.helpers import CS200, grid_text, grids, read

CLIFF = "step_reward = -1\ngrid = '''\n. . . .\nS C C G\n'''\n\n[cells.C]\nreward = -100\nthen = \"S\"\n"
CHANGE = "\n[[changes]]\nstep = 5\ngrid = '''\n. . . .\nS C . G\n'''\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("S C C G", "S C G", "line 4 has 3 cells, but line 3 has 4: give every row as many"),
        ("S C C G", "S C X G", r"line 4: the grid has 'X', which is not defined: add a table \[cells.X\]"),
        ("S C C G", "S C c G", "line 4: .*letter case counts"),
        ("S C C G", "S S C G", "there are starts at 1,0 and 1,1"),
        ('then = "S"', 'then = "z"', "line 9: C sends the robot to 'z', but no cell .* exactly one cell"),
        ('then = "S"', 'then = "C"', "line 9: .*2 cells of the grid have"),
        ("step_reward = -1", "wind = [0, 1]", "line 1: wind has 2 numbers, but the grid has 4 columns: give one"),
        ("step_reward = -1", "slip = 2", "line 1: slip must be a number from 0 to 1"),
        ("step_reward = -1", "slip = 0.1\nlearner = 'td'", "line 2: td only counts steps"),
        ("reward = -100", "reward = 'much'", "line 8: cells.C.reward must be a number"),
        ("reward = -100", "rewerd = -100", "line 8: .*did you mean 'reward'"),
        ("[cells.C]", "[cells.G]", "line 7: G has its own meaning in a grid: set goal_reward"),
        ("S C . G", "S C Y G", "line 15: the grid has 'Y'"),
        (". . . .\nS C . G", "S C . G", "line 14: this grid has 1 × 4 cells, but the first has 2 × 4"),
        ("step = 5\n", "", "changes.0.step is missing"),
        ("[[changes]]", "[changes]", r"line 11: write \[\[changes\]\]"),
    ],
)
def test_a_mistake_gets_its_line_and_its_fix(old, new, message):
    with pytest.raises(InputError, match=message):
        read((CLIFF + CHANGE).replace(old, new))


def test_a_grid_as_people_type_it():
    typed = CLIFF.replace(". . . .\nS C C G", "\n  _\t.   . _ \n\n  s C C g").replace("grid", "Grid")
    assert read(b"\xef\xbb\xbf" + typed.replace("\n", "\r\n").encode()).level == read(CLIFF).level
    assert read("grid = 'S −1'").level == read("grid = 'S -1'").level


def test_the_default_learner_suits_the_level():
    assert [read(CS200, settings=more).level.settings.learner for more in ({}, {"slip": 0.1})] == ["td", "q"]
    assert read(CLIFF).level.settings.learner == "q"


def test_a_frozen_lake_means_what_it_does_in_gymnasium():
    level = read("SFFF\nFHFH\nFFFH\nHFFG").level
    assert (level.settings.slip, level.settings.discount_rate, level.kinds["H"].ends) == (2 / 3, 0.99, True)
    assert level.safe_maze.shortest == 6


@given(grids())
def test_a_grid_is_written_as_it_was_read(grid):
    level = read(grid_text(grid[0], **grid[1])).level
    assert read(level_text(level)).level == level


def test_changes_and_thin_walls_are_written_too():
    both = f"maze = '''\n+-+-+-+-+\n|   |   |\n+ + + + +\n|       |\n+-+-+-+-+\n'''\n{CLIFF}"
    for text in (CLIFF + CHANGE, both):
        assert (
            read(level_text(read(text).level)).level
            == read(level_text(read(text).level, text)).level
            == read(text).level
        )
    assert read(both).level.safe_maze.shortest is None
