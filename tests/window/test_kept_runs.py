"""No long run, and neither side of a race, is dropped."""

import pygame
import pytest

from game.api import load
from game.lab.own_code.learners import OwnLearner
from game.play.shell import kept_runs
from game.sim.maze.run import MazeRun
from tests.helpers import CS200, ROOT
from tests.window.conftest import rewrite


def saves(data_folder):
    return list(data_folder.glob("kept/*/*.critterlab"))


def new_maze(player):
    player.press("m")
    player.click_on("Generate")


def rewind_and_slide(player):
    player.slide("rewind", to=0.1)
    player.slide("learning_rate", to=1)


WAYS_TO_LEAVE = {
    "reset": lambda player: player.press("r"),
    "rewind and reset": lambda player: (player.slide("rewind", to=0), player.press("r")),
    "rewind and slide": rewind_and_slide,
    "slider": lambda player: player.slide("k", to=0),
    "open": lambda player: player.post(pygame.DROPFILE, file="wide"),
    "new maze": new_maze,
}


@pytest.mark.parametrize("way", WAYS_TO_LEAVE)
@pytest.mark.parametrize("after_restart", [False, True])
def test_a_long_run_comes_back_and_goes_on_as_it_would_have(play, way, after_restart):
    player = play("wide")
    player.advance(5000)
    WAYS_TO_LEAVE[way](player)
    assert player.run.steps < 5000
    assert "Cancel" not in player.texts
    if after_restart:
        player.quit()
        player = play("wide")
    player.click_on(next(text for text in player.texts if text.startswith("Bring back")))
    player.advance(100)
    assert player.run.digest() == load("wide").advance(5100)["digest"]
    assert player.session.opened.path.name == "wide.maze"


def test_a_trained_robot_is_kept_when_ice_brings_in_another_learner(play):
    player = play("wide")
    player.advance(5000)
    player.press("e")
    player.slide("slip", to=0.5)
    assert player.run.learner.TITLE == "Q-learning"
    assert not player.run.has_learned().any()
    player.advance(10)
    player.slide("slip", to=0)
    assert any("Classic maze robot takes over" in text for text in player.texts)
    player.press("z")
    assert player.run.digest() == load("wide").advance(5000)["digest"]


def test_quitting_keeps_both_scenes_and_the_next_start_opens_on_the_robot_learning(play):
    player = play("cs200")
    player.advance(2000)
    player.press("tab")
    player.advance(1500)
    assert player.quit() == []
    player = play("cs200")
    player.frame(1)
    assert player.run.steps == 8
    assert "Bring back step 2,000" in player.texts
    player.press("l")
    player.click_on("Kept runs")
    player.click_on("Safe meadow")
    assert player.run.digest() == load("safe").advance(1500)["digest"]


def test_a_short_run_or_a_saved_one_is_not_kept_but_one_long_watched_is(play, data_folder):
    player = play("cs200")
    player.advance(50)
    player.press("r")
    player.advance(2000)
    player.press("ctrl+s", "r", "z")
    assert "No run has been left" in player.screen
    player.press("space")
    player.frame(40)
    player.press("r", "z")
    assert player.run.steps == 320


def test_going_on_with_a_kept_run_replaces_it(play, data_folder):
    player = play("cs200")
    for _ in range(3):
        player.advance(2000)
        player.quit()
        player = play("cs200")
        player.press("z")
    assert [load(path).advance(0)["steps"] for path in saves(data_folder)] == [6000]


def test_quick_tries_do_not_push_out_a_long_run_and_the_disk_is_bounded(play, data_folder, monkeypatch):
    player = play("cs200", (1024, 640))
    player.frame(600)
    for tries in range(20):
        player.press("r")
        player.advance(1000 + tries)
    player.quit()
    steps = sorted(load(path).advance(0)["steps"] for path in saves(data_folder))
    assert steps == [*range(1012, 1020), 4800]
    monkeypatch.setattr(kept_runs, "MOST_BYTES", most := 3 * saves(data_folder)[0].stat().st_size)
    player = play("cs200")
    player.advance(1000)
    player.quit()
    assert 0 < sum(path.stat().st_size for path in saves(data_folder)) <= most


def test_two_games_keep_each_others_runs(play, data_folder):
    first, second = play("cs200"), play("cs200")
    first.advance(1000)
    second.advance(2000)
    first.quit(), second.quit()
    first, second = play("cs200"), play("cs200")
    first.press("z")
    first.quit()
    second.press("z")
    assert sorted(load(path).advance(0)["steps"] for path in saves(data_folder)) == [1000, 2000]
    assert second.run.steps == 2000


def test_a_run_that_cannot_be_saved_comes_back_until_the_game_is_closed(play, data_folder):
    data_folder.touch()
    for player in (play("cs200"), play("cs200", own_learner=OwnLearner.read(ROOT / "examples/my_robot.py"))):
        player.advance(1000)
        digest = player.run.digest()
        player.press("r", "z")
        assert player.run.digest() == digest


@pytest.mark.parametrize("name", ["about.json", "cs200.critterlab"])
@pytest.mark.parametrize("damage", [b"", b"[]", b"PK\3\4", b'{"title": 1}'])
def test_a_damaged_kept_run_stops_nothing(play, data_folder, name, damage):
    player = play("cs200")
    player.advance(1000)
    player.quit()
    (saves(data_folder)[0].parent / name).write_bytes(damage)
    player = play("cs200")
    player.press("z")
    player.frame(1)
    assert player.run.steps == 8
    assert "Bring back" not in player.screen


def test_touching_the_file_or_its_notes_changes_nothing_and_a_real_change_keeps_the_run(play, tmp_path):
    (path := tmp_path / "mine.maze").write_bytes(CS200)
    player = play(path)
    player.advance(2000)
    run, screen = player.run, player.screen
    for text in (CS200.decode(), "A note\n" + CS200.decode()):
        rewrite(path, text)
        player.frame(1)
        assert (player.run, player.screen) == (run, screen)
    rewrite(path, changed := CS200.decode().replace("|*|   ", "|*| | "))
    player.frame(1)
    assert player.run.steps == 0
    player.press("z")
    rewrite(path, changed)
    player.frame(1)
    assert player.run is run


def race(play, level="wide"):
    player = play(level)
    player.press("x")
    player.choose_learner("planner" if isinstance(player.run, MazeRun) else "random")
    player.click_on("Start the race")
    player.advance(200)
    return player, [run.digest() for run in player.session.runs]


@pytest.mark.parametrize("key", ["x", "escape", "e", "w"])
@pytest.mark.parametrize("side", [0, 1])
def test_ending_a_race_keeps_either_side_and_the_other_comes_back(play, key, side):
    player, digests = race(play)
    player.press(key)
    player.click_on("Cancel")
    assert player.session.rival
    player.press(key)
    places = ["top", "bottom"] if player.board.is_stacked else ["left", "right"]
    player.click_on(f"Keep the {places[side]}")
    assert [run.digest() for run in player.session.runs] == [digests[side]]
    assert ("Save level" in player.texts, "You against an untrained robot" in player.texts) == (key == "e", key == "w")
    player.press("z")
    assert player.run.digest() == digests[1 - side]


@pytest.mark.parametrize("way", ["reset", "open", "new maze", "quit"])
def test_leaving_a_race_keeps_both_sides(play, data_folder, way):
    player, digests = race(play)
    WAYS_TO_LEAVE.get(way, lambda _: None)(player)
    player.quit()
    assert sorted(load(path).advance(0)["digest"] for path in saves(data_folder)) == sorted(digests)
