"""Overwrite changes what was edited, and not a byte more."""

import random
import re
import tomllib

import numpy as np
import pytest

from game.levels.formats.wall_drawing import draw
from game.levels.loading import open_level, read_level
from game.levels.opened import Choices
from game.levels.overwriting import with_edits
from game.render.critters.board import centre_of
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("name", "form"), [("a.toml", TOML), ("a.txt", "Café maze\n\n{}\nDrawn in week 3  \n")])
def test_notes_encoding_and_line_ends_stay(play, tmp_path, encoding, end, name, form):
    def stored(drawing):
        mark = "\ufeff" if encoding == "utf-16-be" else ""
        return (mark + form.format(drawing)).replace("\n", end).encode(encoding)

    (path := tmp_path / name).write_bytes(stored(PLAIN))
    path.chmod(0o640)
    mode, player = path.stat().st_mode, play(path, (1024, 640))
    build_a_wall_and_save(player)
    player.click_on("Overwrite")
    assert (path.read_bytes(), path.stat().st_mode) == (stored(WALLED), mode)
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
    ("before", "after"),
    [
        (
            "  o---o---o\n  | s     |\n  o   o   o\n  |     E |\n  o---o---o",
            "  o---o---o\n  | s |   |\n  o   o   o\n  |     E |\n  o---o---o",
        ),
        ("┌─────┐\n│S    │\n│     │\n│  │ G│\n└──┴──┘\n", "┌──┬──┐\n│S │  │\n│  │  │\n│  │ G│\n└──┴──┘\n"),
    ],
)
def test_the_drawing_keeps_its_style(play, tmp_path, before, after):
    (path := tmp_path / "a.maze").write_text(before, encoding="utf-8")
    player = play(path)
    build_a_wall_and_save(player)
    player.click_on("Overwrite")
    assert path.read_text(encoding="utf-8") == after


def test_a_grid_takes_a_moved_goal_and_a_thin_wall_goes_in_a_copy(play, tmp_path, data_folder):
    text = "My level\n\n#####\n#A..#\n#..B#\n#####\n\nDue on Friday\n"
    (path := tmp_path / "a.maze").write_text(text)
    player = play(path)
    player.press("e")
    player.click_on("Goal")
    player.click(player.cell(1, 3))
    player.press("ctrl+s")
    player.click_on("Overwrite")
    text = text.replace("#A..#\n#..B#", "#A.B#\n#...#")
    assert path.read_text() == text
    player.click_on("Walls")
    player.click(player.cell(1, 1.45))
    player.press("ctrl+s")
    assert path.read_text() == text
    assert open_level(data_folder / "levels/a-1.maze").level.maze.shortest == 4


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


def test_painted_terrain_keeps_its_spacing(play, tmp_path):
    text = "critters = 0 # none yet\nplants = 0\nrocks = 0\nterrain = '''\n..,.\n  .#..\n'''\n"
    (path := tmp_path / "a.toml").write_text(text)
    player = play(path, seed=5)
    player.press("e")
    player.click(centre_of(player.scene.views[0], 0, 1))
    player.press("ctrl+s")
    player.click_on("Overwrite")
    assert path.read_text() == text.replace("..,.", ".#,.")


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
    dice = random.Random(seed)
    before = after = generate(dice.randint(2, 7), dice.randint(2, 7), seed)

    def anywhere():
        return dice.randrange(before.rows), dice.randrange(before.columns)

    for _ in range(dice.randint(1, 9)):
        after = after.with_wall(anywhere(), dice.randrange(4), dice.random() < 0.5)
    after = dice.choice([after, after.with_start(anywhere()), after.with_goals([anywhere(), anywhere()])])
    level = read_level(data := draw(before).encode(), Choices()).level
    assert with_edits(data, False, Choices(), level, MazeLevel(level.settings, after)).data == draw(after).encode()


def test_a_grid_that_needs_a_legend_is_overwritten_in_its_own_symbols():
    data, choices = b"QQQQQ\nQSwwQ\nQwwGQ\nQQQQQ\n", Choices(legend={"Q": "wall", "w": "floor"})
    before = read_level(data, choices).level
    after = before.with_maze(before.maze.with_goals([(1, 3)]))
    assert with_edits(data, False, choices, before, after).data == b"QQQQQ\nQSwGQ\nQwwwQ\nQQQQQ\n"
