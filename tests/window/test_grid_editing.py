"""Painting grids, undoing that, and saving it."""

import random

import numpy as np
import pytest

from game.errors import InputError
from game.levels.loading import open_level, read_level
from game.levels.opened import Choices
from game.levels.writing import is_bare_maze, level_text, with_edits
from game.play.maze import painting
from game.render.maze.cell_types import CELL_TYPES, Cliff, Exit, Pays, Pit
from game.render.maze.maze_panels import describe
from game.render.toolkit.widgets import reward_text
from game.sim.maze.model import transitions
from game.sim.maze.new_grid import new_grid

LEFT, DOWN, RIGHT, UP = range(4)
MINE = """\
# Week 4
Title = 'Mine'   # its name
learner = "q"

grid = '''
  .   _   .   g
  .   #   H   .
  s   .   .   .
'''

# the holes
[cells.H]
reward = -10   # ouch
then = "end"

[[changes]]
step = 50
grid = '''
. . . G
. . # .
S . . .
'''
"""


def paint(player, tool, *cells):
    player.click_on(tool)
    player.drag(*(player.cell(*cell) for cell in cells))


def outcome(level, cell, action):
    (way,) = transitions(new_grid(level), level.maze.state_of(cell))[action]
    return level.maze.cell_of(way.next_state), way.reward, way.done


def test_every_tool_paints_what_it_says_and_is_saved_and_undone(play, data_folder):
    player = play("dyna")
    original = player.session.design
    player.press("e")
    player.click_on("Exit")
    player.slide("Exit", to=1)
    paint(player, "Exit", (5, 0))
    paint(player, "Pit", (5, 2))
    paint(player, "Cliff", (5, 4), (5, 6))
    paint(player, "Pays", (0, 1))
    paint(player, "Wind", (0, 8))
    paint(player, "Blocks", (0, 4))
    paint(player, "Erase", (1, 2))
    paint(player, "Jump", (4, 1))
    player.click(player.cell(1, 5))
    player.slide("discount_rate", to=0)
    player.press("ctrl+s")

    level = open_level(data_folder / "levels/dyna-1.toml").level
    assert level == player.run.level
    assert outcome(level, (4, 0), DOWN) == ((5, 0), 100, True)
    assert outcome(level, (4, 2), DOWN) == ((5, 2), -10, True)
    assert outcome(level, (4, 4), DOWN) == outcome(level, (4, 6), DOWN) == ((2, 0), -100, False)
    assert outcome(level, (0, 0), RIGHT) == ((0, 1), -5, False)
    assert outcome(level, (4, 8), LEFT)[0] == (3, 7)
    assert outcome(level, (0, 3), RIGHT)[0] == (0, 3)
    assert outcome(level, (1, 1), RIGHT)[0] == (1, 2)
    assert outcome(level, (4, 0), RIGHT)[0] == (1, 5)
    assert level.settings.discount_rate == 0
    player.press(*["ctrl+z"] * 9)
    assert player.session.design == player.run.level == original


def test_floor_that_blocks_shut_in_stays_floor(play, data_folder):
    player = play("cliff")
    player.press("e")
    paint(player, "Blocks", (0, 1), (1, 1), (1, 0))
    player.press("ctrl+s")
    assert not open_level(data_folder / "levels/cliff-1.toml").level.maze.solid[0, 0]
    paint(player, "Blocks", (0, 1))
    assert player.run.maze.is_open((0, 0), RIGHT)


def test_a_change_is_added_edited_rewound_and_removed(play):
    player = play("blocking")
    first, second = player.run.level.maze, player.run.level.later_mazes[0]
    player.advance(400)
    player.press("e")
    player.click_on("Add a change now")
    paint(player, "Blocks", (1, 1))
    player.click_on("Go to the next")
    paint(player, "Pit", (4, 4))
    player.slide("slip", to=0.5)
    player.slide("rewind", to=0.1)
    assert (player.run.maze, player.run.level.settings.slip) == (first, 0)
    player.press("r")
    level = player.run.level
    assert ([change.step for change in level.settings.changes], level.settings.slip) == ([400, 1000], 0.2)
    assert level.maze == first
    assert np.argwhere(level.later_mazes[0].solid != first.solid).tolist() == [[1, 1]]
    assert np.array_equal(level.later_mazes[1].exits, second.exits) and level.later_mazes[1].where("H")[4, 4]
    player.advance(500)
    player.click_on("Remove it")
    assert (player.run.maze, len(player.session.design.later_mazes)) == (first, 1)


def test_an_edit_that_the_learner_cannot_play_is_refused(play):
    player = play("cs200", learner="td")
    player.press("e")
    paint(player, "Wind", (0, 0))
    assert "This level has wind" in player.screen
    assert not (player.session.has_unsaved_edits or player.scene.editor.is_drawing)


def test_a_maze_that_gains_rewards_gets_a_learner_that_suits_and_undo_brings_the_old_one_back(play):
    player = play("cs200")
    player.press("e")
    paint(player, "Wind", (0, 0))
    assert "Q-learning takes over" in player.screen
    player.press("ctrl+z")
    assert player.run.table is not None


def test_overwriting_a_grid_changes_only_what_was_edited(play, tmp_path):
    (path := tmp_path / "mine.toml").write_bytes(MINE.replace("\n", "\r\n").encode())
    player = play(path)
    player.press("e")
    paint(player, "Pit", (0, 0))
    paint(player, "Exit", (2, 2))
    player.click_on("Go to the next")
    paint(player, "Blocks", (0, 1))
    player.press("ctrl+s")
    player.click_on("Overwrite")
    wanted = MINE.replace("  .   _", "  H   _").replace("s   .   .   .", "s   .   +1  .").replace(". . . G", ". # . G")
    assert path.read_bytes() == wanted.replace("\n", "\r\n").encode()


def random_edit(rng, level):
    stage, kind = rng.randrange(len(level.stages)), rng.randrange(13)
    cell, other = ((rng.randrange(level.shape[0]), rng.randrange(level.shape[1])) for _ in range(2))
    if kind == 0:
        return painting.with_wind(level, [cell[1]], rng.choice([0, 1]))
    if kind < 3:
        return (painting.with_change_at, painting.without_change_in_force)[kind - 1](level, rng.randrange(1, 1500))
    canvas = painting.Canvas(level, stage)
    strokes = [
        lambda: canvas.block(cell),
        lambda: canvas.block(cell),
        lambda: canvas.clear(cell),
        lambda: canvas.start(cell),
        lambda: canvas.goal(cell, rng.random() < 0.5),
        lambda: canvas.paint(cell, Exit, rng.choice([-1, 0.5, 10])),
        lambda: canvas.paint(cell, rng.choice([Pit, Cliff]), -10),
        lambda: canvas.paint(cell, Pays, 2),
        lambda: cell != other and canvas.jump(cell, other, 5),
        lambda: canvas.wall(cell, rng.randrange(4), rng.random() < 0.5),
    ]
    strokes[kind - 3]()
    return canvas.edit()


@pytest.mark.parametrize("name", ["mine", "jumps", "blocking", "four_by_three", "cs200", "optimist"])
def test_any_edited_level_reads_back_from_a_copy_and_from_its_own_file(name):
    data = MINE.encode() if name == "mine" else open_level(name).path.read_bytes()
    is_toml, overwritten, tries = name != "cs200", 0, 25
    opened = read_level(data, Choices(), is_toml)
    for seed in range(tries):
        rng, level = random.Random(seed), opened.level
        for _ in range(rng.choice([2, 6, 30])):
            try:
                level = random_edit(rng, level).applied_to(level)
            except InputError as error:
                assert any(words in str(error) for words in ("whole cells", "jump must", "cannot be a jump", "already"))
        copy = level_text(level, opened.toml)
        assert read_level(copy.encode(), Choices(), not is_bare_maze(level)).level == level, copy
        if edited := with_edits(data, is_toml, Choices(), opened.level, level):
            overwritten += 1
            comments = [
                line for line in data.decode().splitlines() if line.startswith("# ") and len(line.split()[1]) > 2
            ]
            assert all(comment in edited.data.decode() for comment in comments)
    assert overwritten > tries / 3 or not is_toml


@pytest.mark.parametrize("cell_type", CELL_TYPES)
def test_each_type_of_cell_is_recognised_after_it_is_painted_and_saved(play, data_folder, cell_type):
    player = play("dyna")
    player.press("e")
    paint(player, "Pays", (0, 0))  # a new type may share this rule, and must still get a word of its own
    paint(player, cell_type.TOOL, (5, 1), (5, 2))
    player.press("ctrl+s")
    tooltip = describe(play(data_folder / "levels/dyna-1.toml").run, (5, 1), is_solved=False)
    assert f"{cell_type.NAME}. Entering it pays {reward_text(cell_type.REWARD)}" in tooltip
