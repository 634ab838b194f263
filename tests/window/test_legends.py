"""The window asks what a file's symbols stand for, remembers it, and says how it read the file."""

import json
from concurrent.futures import ThreadPoolExecutor

import pygame
import pytest

from game.levels.opened import Choices
from game.levels.remembered_legends import remember, with_remembered_legend
from game.play.shell.file_opening import LegendDialog
from game.render.toolkit.actions import Call
from tests.window.conftest import rewrite

TRAP = "#######\n#S.T.E#\n#.###.#\n#.....#\n#######\n"


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "trap.txt").write_text(TRAP)
    return path


def dropped(play, path, size=(1024, 640)):
    player = play("cs200", size)
    player.post(pygame.DROPFILE, file=str(path))
    return player


def choose(player, **roles):
    for symbol, role in roles.items():
        player.click(player.pixels(player.place_of(Call(player.app.popups.dialog.choose, symbol, role)).center))


def recalled(path):
    return with_remembered_legend(path, Choices()).legend


def test_it_asks_once_and_the_answer_can_be_changed(play, path):
    player = dropped(play, path)
    choose(player, E="goal")
    player.click_on("Open")
    assert "First choose a role for T." in player.screen
    choose(player, T="pit")
    player.press("return")
    assert player.run.level.safe_maze.shortest == 8
    assert "Start at 1,1, goal at 1,5" in player.screen

    player = dropped(play, path)
    assert (player.app.popups.dialog, player.run.level.safe_maze.shortest) == (None, 8)
    player.click_on("Change symbols…")
    choose(player, T="floor")
    player.click_on("Open")
    assert (player.run.maze.shortest, recalled(path)["T"]) == (4, "floor")


def test_a_legend_that_makes_no_maze_is_not_kept(play, path):
    player = dropped(play, path)
    choose(player, E="goal", T="start")
    player.click_on("Open")
    assert "there are starts at 1,1 and 1,3" in player.screen
    player.press("escape")
    assert (player.session.opened.name, recalled(path)) == ("cs200", {})


def test_a_reload_keeps_the_legend_and_asks_about_a_new_symbol(play, path):
    remember(path, {"T": "floor"})
    player = dropped(play, path)
    rewrite(path, TRAP.replace(".T.E", ".TE."))
    player.frame(1)
    assert player.run.maze.shortest == 3
    rewrite(path, TRAP.replace(".T.E", "?TE."))
    player.frame(1)
    assert player.app.popups.dialog.asked == ["?"]


def test_a_legend_that_no_longer_suits_the_file_is_passed_over(play, path):
    remember(path, {"S": "start", "T": "start"})
    assert dropped(play, path).app.popups.dialog.asked == ["E", "T"]


def test_one_click_swaps_the_ends_and_another_brings_all_the_goals_back(play, path):
    path.write_text("S...\n.#.G\n...G\n")
    player = dropped(play, path)
    before = player.run.maze
    player.click_on("Swap start and goal")
    assert (player.run.maze.start, player.run.maze.goal_cells.tolist()) == ((1, 3), [[0, 0]])
    assert "Start at 1,3, goal at 0,0" in player.screen
    player.click_on("Swap start and goal")
    assert player.run.maze == before


def test_a_bundled_level_opens_with_no_notice(play):
    assert play("cs200").app.popups.notice is None


def test_a_file_named_on_the_command_line_is_asked_about_in_the_window(cli, path, monkeypatch):
    apps = []
    monkeypatch.setattr("game.cli.launch.play", lambda _window, app, _frames: apps.append(app))
    cli(path, "--frames", 1)
    remember(path, {"T": "floor"})
    cli(path, "--frames", 1)
    assert isinstance(apps[0].popups.dialog, LegendDialog)
    assert apps[1].scene.session.run.maze.shortest == 4


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b"\xff\xfe\xfa", b'{"version": 1, "files": 3}', b"[" * 9999])
def test_a_damaged_store_is_set_aside(path, data_folder, damage):
    data_folder.mkdir()
    (data_folder / "legends.json").write_bytes(damage)
    assert recalled(path) == {}
    assert "damaged" in remember(path, {"T": "pit"})
    assert (recalled(path), (data_folder / "legends-damaged-1.json").read_bytes()) == ({"T": "pit"}, damage)


def test_a_bad_entry_is_ignored_and_a_newer_store_left_alone(path, data_folder):
    data_folder.mkdir()
    (store := data_folder / "legends.json").write_text(json.dumps({"version": 1, "files": {str(path): {"T": 3}}}))
    assert recalled(path) == {}
    store.write_text(newer := '{"version": 2}')
    assert "newer version" in remember(path, {"T": "pit"})
    assert (recalled(path), store.read_text()) == ({}, newer)


def test_games_that_remember_at_once_lose_nothing(tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(8)]
    with ThreadPoolExecutor(4) as games:
        assert set(games.map(remember, paths, [{"X": "wall"}] * 8)) == {""}
    assert all(recalled(path) == {"X": "wall"} for path in paths)
