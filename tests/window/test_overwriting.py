"""Saving an edited level: the game's own formats are overwritten with their comments, and any other is copied."""

import random
import re
import tomllib

import numpy as np
import pytest

from game.levels.formats.wall_drawing import draw
from game.levels.loading import open_level, read_level
from game.levels.opened import Choices
from game.levels.writing import with_edits
from game.render.critters.hex_board import centre_of
from game.sim.critters.things import EMPTY, ROCK
from game.sim.level import MazeLevel
from game.sim.maze.generate import generate
from tests.helpers import ROOT
from tests.window.conftest import rewrite

PLAIN = "+-+-+-+\n|*    |\n+ + + +\n|    G|\n+-+-+-+\n"
WALLED = "+-+-+-+\n|*|   |\n+ + + +\n|    G|\n+-+-+-+\n"
TOML = "# Week 3\nTitle = 'Café'  # its name\nlearner = \"q\"\n\nmaze = '''\n{}'''\n# the end"


def build_a_wall_and_save(player):
    player.press("e")
    player.click(player.cell(0, 0.45))
    player.press("ctrl+s")


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r\n")])
@pytest.mark.parametrize(("name", "form"), [("a.toml", TOML), ("a.txt", "Café maze\n\n{}\nDrawn in week 3  \n")])
def test_notes_and_line_ends_stay(play, tmp_path, encoding, end, name, form):
    (path := tmp_path / name).write_text(form.format(PLAIN), encoding, newline=end)
    path.chmod(0o640)
    mode, player = path.stat().st_mode, play(path, (1024, 640))
    build_a_wall_and_save(player)
    player.click_on("Overwrite")
    assert (path.read_bytes(), path.stat().st_mode) == (form.format(WALLED).replace("\n", end).encode(), mode)
    assert not player.session.has_unsaved_edits


@pytest.mark.parametrize(
    "given", [{"seed": 7, "epsilon": 0.5}, {"learner": "td"}, {"learner": None}, {"start": (1, 0)}, {"title": "Other"}]
)
def test_nothing_from_the_command_line_is_written_in_or_taken_out(play, tmp_path, given):
    (path := tmp_path / "a.toml").write_text(TOML.format(PLAIN), encoding="utf-8")
    player = play(path, **given)
    level, run = player.run.level, player.run
    build_a_wall_and_save(player)
    player.click_on("Overwrite")
    player.frame(1)
    assert path.read_text(encoding="utf-8") == TOML.format(WALLED)
    assert (player.run, player.session.design.settings) == (run, level.settings)


def test_a_slider_changes_its_own_line(play, tmp_path):
    text = "Learning-Rate = 0.5 # fast\n" + TOML.format(PLAIN)
    (path := tmp_path / "a.toml").write_text(text, encoding="utf-8")
    player = play(path, learning_rate=0.2)
    player.slide("learning_rate", to=1)
    player.press("e", "ctrl+s")
    player.click_on("Overwrite")
    assert path.read_text(encoding="utf-8") == text.replace("0.5", "1.0")
    assert player.session.design.settings.learning_rate == 1


@pytest.mark.parametrize(
    "text",
    [
        "  o---o---o\n  | s     |\n  o   o   o\n  |     E |\n  o---o---o",
        "+--+--+\n|*    |\n+  +  +\n|    G|\n+--+--+\n",
        "┌─────┐\n│S    │\n│     │\n│  │ G│\n└──┴──┘\n",
        "My level\n\nA..\n.#.\n..B\n\nDue on Friday\n",
        "title = 'Mine'\nmaze = '''\nS..\n.#.\n..G\n'''\n",
    ],
)
def test_another_format_is_left_alone_and_a_copy_is_saved(play, tmp_path, data_folder, text):
    (path := tmp_path / "a.maze").write_text(text, encoding="utf-8")
    player = play(path)
    build_a_wall_and_save(player)
    (copy,) = (data_folder / "levels").iterdir()
    assert path.read_text(encoding="utf-8") == text
    assert copy.name in player.screen
    assert open_level(copy).level.maze == player.run.maze != open_level(path).level.maze


def test_a_file_is_not_overwritten_if_a_comment_would_go():
    text = "grid = 'S . G'\n[[changes]]\nstep = 5  # early\ngrid = 'S G .'\n"
    before = read_level(text.encode(), Choices()).level
    after = read_level(b"grid = 'S . G'", Choices()).level
    assert with_edits(text.encode(), True, Choices(), before, after) is None
    assert with_edits(text.replace("  # early", "").encode(), True, Choices(), before, after)


def test_a_bare_drawing_cannot_hold_a_slider(play, tmp_path, data_folder):
    (path := tmp_path / "a.maze").write_text(PLAIN)
    player = play(path)
    player.slide("learning_rate", to=1)
    build_a_wall_and_save(player)
    assert path.read_text() == PLAIN
    assert open_level(data_folder / "levels/a-1.toml").level.settings.learning_rate == 1


def test_notes_added_meanwhile_stay(play, tmp_path):
    (path := tmp_path / "a.maze").write_text(PLAIN)
    player = play(path)
    build_a_wall_and_save(player)
    rewrite(path, "A new note\n" + PLAIN)
    player.click_on("Overwrite")
    assert path.read_text() == "A new note\n" + WALLED


@pytest.mark.slow
@pytest.mark.parametrize("original", sorted((ROOT / "worlds").glob("*.toml")), ids=lambda path: path.stem)
def test_painting_any_world_changes_only_its_terrain_and_what_is_scattered(play, tmp_path, original):
    before = original.read_text(encoding="utf-8")
    (path := tmp_path / "a.toml").write_text(before, encoding="utf-8", newline="\r\n")
    player = play(path, seed=99)
    player.press("e")
    cell = tuple(np.argwhere(player.run.world.grid == EMPTY)[0])
    player.click(centre_of(player.scene.views[0], *cell))
    player.press("ctrl+s")
    player.click_on("Overwrite")
    after = path.read_bytes().decode()
    assert after.count("\n") == after.count("\r\n")
    assert re.findall("# [A-Za-z].*", before) == re.findall("# [A-Za-z][^\r]*", after)
    old, new = tomllib.loads(before), tomllib.loads(after)
    assert {key for key in old | new if old.get(key) != new.get(key)} <= {"terrain", "plants", "poison", "rocks"}
    assert play(path).run.world.grid[cell] == ROCK


def test_a_world_resized_on_the_command_line_goes_in_a_copy(play, tmp_path, data_folder):
    (path := tmp_path / "a.toml").write_bytes(text := (ROOT / "worlds/safe.toml").read_bytes())
    player = play(path, rows=8, critters=0, plants=0, rocks=0)
    player.press("e")
    player.click(centre_of(player.scene.views[0], 0, 1))
    player.press("ctrl+s")
    assert path.read_bytes() == text
    assert open_level(data_folder / "levels/a-1.toml").level.shape == (8, 24)


@pytest.mark.parametrize("seed", range(40))
def test_any_edit_of_a_drawing_gives_the_drawing_of_the_edit(seed):
    rng = random.Random(seed)
    before = after = generate(rng.randint(2, 7), rng.randint(2, 7), seed)

    def anywhere():
        return rng.randrange(before.rows), rng.randrange(before.columns)

    for _ in range(rng.randint(1, 9)):
        after = after.with_wall(anywhere(), rng.randrange(4), rng.random() < 0.5)
    after = rng.choice([after, after.with_start(anywhere()), after.with_goals([anywhere(), anywhere()])])
    level = read_level(data := draw(before).encode(), Choices()).level
    assert with_edits(data, False, Choices(), level, MazeLevel(level.settings, after)).data == draw(after).encode()
