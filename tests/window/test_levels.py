import json

import numpy as np
import pygame
import pytest

from game.levels.loading import open_level
from game.play.campaign.progress import Profile
from game.render.critters.hex_board import centre_of
from game.sim.critters.things import EMPTY, PLANT, POISON, ROCK
from tests import oracles
from tests.helpers import CS200
from tests.window.conftest import rewrite


@pytest.mark.parametrize("dawdles", [False, True])
def test_walking_the_maze_against_the_robot(play, dawdles):
    player = play("ripples")
    player.press("e", "w")
    maze = player.run.maze

    def walk_to(cell):
        here = player.scene.walker.path[-1]
        player.press(["left", "down", "right", "up"][oracles.MOVES.index((cell[0] - here[0], cell[1] - here[1]))])

    for _ in range(150 * dawdles):
        walk_to(oracles.neighbours(maze, maze.start)[0])
        walk_to(maze.start)
    for _ in range(maze.shortest):
        walk_to(min(oracles.neighbours(maze, player.scene.walker.path[-1]), key=lambda cell: maze.distances[cell]))
    assert player.scene.walker.robots_steps == oracles.td(maze, maze.columns, 0.1, 1, 10_000)[1][0]
    assert ("You beat the robot" in player.texts, Profile().won) == (not dawdles, set())


def test_a_dropped_file_opens_reloads_and_may_be_bad(play, tmp_path):
    player, path = play("cs200"), tmp_path / "mine.toml"
    path.write_text('title = "<b>Première</b>"', encoding="utf-8")
    player.post(pygame.DROPFILE, file=str(path))
    assert "<b>Première</b>" in player.texts
    rewrite(path, "critters = 3")
    player.frame(1)
    assert "3 of 3 alive" in player.texts
    run = player.run
    rewrite(path, "criters = 4")
    player.frame(1)
    player.frame(1)
    assert "did you mean 'critters'" in player.screen
    assert (player.run, run.steps) == (run, 30)


def test_maze_edits_undo_and_save(play, data_folder):
    player = play("cs200")
    player.press("j", "e")
    assert player.run.proved
    player.drag(player.cell(1, 1.5), player.cell(2, 1.5))
    assert (player.run.proved, player.run.maze.shortest) == (False, None)
    player.press("ctrl+z")
    assert (player.run.maze.shortest, player.session.has_unsaved_edits) == (8, False)
    player.click_on("Goal")
    player.click(player.cell(4, 4))
    player.click_on("Start")
    player.click(player.cell(4, 1))
    player.press("r", "ctrl+s")
    assert open_level(data_folder / "levels/cs200-1.maze").level.maze == player.run.maze
    assert player.run.maze.shortest == 3


def test_world_edits_undo_and_save_with_their_comments(play, data_folder):
    player = play("safe", critters=0, plants=0, rocks=0)
    player.press("e")
    view = player.scene.views[0]
    player.drag(centre_of(view, 4, 2), centre_of(view, 4, 6))
    player.click(centre_of(view, 9, 9))
    player.press("ctrl+z", "ctrl+s")
    saved = open_level(data_folder / "levels/safe-1.toml")
    assert "# One thing to a cell" in saved.toml
    grid = play(saved.path).run.world.grid
    assert (grid[4, 2:7].tolist(), grid.sum()) == ([ROCK] * 5, 5 * ROCK)


def test_painting_and_starting_again_keeps_the_number_of_plants(play):
    player = play("safe")
    player.press("e")
    player.click_on("Poison")
    for _ in range(2):
        player.click(centre_of(player.scene.views[0], *np.argwhere(player.run.world.grid == EMPTY)[0]))
        player.press("r")
    assert np.bincount(player.run.world.grid.ravel())[[PLANT, ROCK, POISON]].tolist() == [60, 24, 2]


def test_an_edit_survives_rewinding_past_it_and_editing_again(play):
    player = play("cs200")
    player.advance(100)
    player.press("e")
    player.click(player.cell(1, 1.45))
    player.press(",")
    assert player.run.maze.shortest == 8
    player.click(player.cell(4, 2.45))
    assert player.run.maze.shortest == player.session.design.maze.shortest == 10

    player = play("safe", critters=0, plants=0, rocks=0)
    player.advance(100)
    player.press("e")
    for column in (3, 5):
        player.click(centre_of(player.scene.views[0], 4, column))
        player.press(",")
    player.press("r")
    assert np.argwhere(player.run.world.grid).tolist() == [[4, 3], [4, 5]]


def test_edits_are_never_lost_or_overwritten_unasked(play, tmp_path, data_folder):
    (path := tmp_path / "mine.maze").write_bytes(CS200)
    player = play(path)
    player.press("e")
    player.click(player.cell(1, 1.45))
    for threat in ({"kind": pygame.QUIT}, {"kind": pygame.DROPFILE, "file": "wide"}):
        player.post(**threat)
        player.click_on("Cancel")
    player.press("ctrl+s")
    player.click_on("Cancel")
    rewrite(path, CS200.decode().replace("|*|   ", "|*| | "))
    player.frame(1)
    player.click_on("Cancel")
    assert (player.app.is_over, player.run.maze.shortest, open_level(path).level.maze.shortest) == (False, 10, 8)
    player.post(pygame.QUIT)
    player.click_on("Save a copy")
    assert player.app.is_over
    assert open_level(data_folder / "levels/mine-1.maze").level.maze.shortest == 10


def test_only_a_file_that_is_as_it_was_read_can_be_overwritten(play, tmp_path, data_folder):
    (path := tmp_path / "mine.maze").write_bytes(CS200)
    player = play(path)
    player.press("e")
    player.click(player.cell(1, 1.45))
    player.press("ctrl+s")
    player.click_on("Overwrite")
    assert open_level(path).level.maze.shortest == 10
    player.press("ctrl+z")
    rewrite(path, newer := path.read_text().replace("|*|   ", "|*| | "))
    player.press("ctrl+s")
    assert path.read_text() == newer
    assert open_level(data_folder / "levels/mine-1.maze").level.maze.shortest == 8


def test_a_file_changed_while_the_game_asks_is_not_overwritten(play, tmp_path, data_folder):
    (path := tmp_path / "mine.maze").write_bytes(CS200)
    player = play(path)
    player.press("e")
    player.click(player.cell(1, 1.45))
    player.press("ctrl+s")
    rewrite(path, newer := path.read_text().replace("|*|   ", "|*| | "))
    player.click_on("Overwrite")
    assert path.read_text() == newer
    assert open_level(data_folder / "levels/mine-1.maze").level.maze.shortest == 10


def test_a_stroke_that_leaves_no_room_for_the_critters_is_undone(play):
    player = play("safe", rows=2, columns=2, critters=4, plants=0, rocks=0, start_energy=0.01)
    player.advance(1)
    player.press("e")
    player.post(pygame.KEYDOWN, key=pygame.K_PERIOD, mod=0, unicode=".", scancode=0)  # its repeat ends the stroke
    player.hover(point := centre_of(player.scene.views[0], 0, 0))
    player.post(pygame.MOUSEBUTTONDOWN, pos=tuple(point), button=1)
    assert player.run.world.grid[0, 0] == ROCK
    player.frame(0.5)
    assert "do not fit" in player.screen
    assert not (player.run.world.grid.any() or player.session.has_unsaved_edits)


def test_a_run_saved_in_the_game_resumes(play, data_folder):
    player = play("safe")
    player.advance(50)
    player.press("ctrl+s", "ctrl+s", "f12")
    assert len(list((data_folder / "saves").iterdir())) == 2
    assert play(data_folder / "saves/safe-1.critterlab").run.digest() == player.run.digest()
    assert pygame.image.load(data_folder / "screenshots/safe-1.png").get_size() == (1440, 900)


def test_a_new_maze_in_the_game(play):
    player = play("safe")
    player.press("m")
    player.slide("rows", to=0)
    player.click_on("Generate")
    assert player.run.level.shape == (2, 12)


def test_hints_show_once(play):
    player = play("cs200")
    player.frame(4)
    assert "V hides and shows" in player.screen
    player.click_on("Speed it up")
    again = play("cs200")
    again.frame(4)
    assert "V hides and shows" not in again.screen


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"won": 3, "hints_seen": []}', "\0\0"])
def test_damaged_progress_is_set_aside(play, data_folder, damage):
    data_folder.mkdir()
    (data_folder / "progress.json").write_text(damage)
    assert "damaged" in play("cs200").screen
    assert (data_folder / "progress-damaged-1.json").read_text() == damage


def test_an_unwritable_data_folder_loses_no_edits_and_keeps_the_game_open(play, data_folder):
    data_folder.touch()
    player = play("cs200")
    player.press("u", "f12", "l", "escape", "escape", "e")
    player.click(player.cell(1, 1.45))
    player.post(pygame.QUIT)
    player.click_on("Save a copy")
    assert "cannot write" in player.screen
    assert (player.app.is_over, player.session.has_unsaved_edits) == (False, True)


def test_two_games_at_once_keep_each_others_progress(data_folder):
    first, second = Profile(), Profile()
    first.won.add("twins")
    second.won.add("numb")
    first.save()
    second.save()
    assert json.loads((data_folder / "progress.json").read_text())["won"] == ["numb", "twins"]
