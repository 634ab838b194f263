"""The very first screen, and the buttons that a new player needs."""

import json
import os
import shutil
from datetime import datetime

import pygame
import pytest

from game.api import load
from game.play.shell.browser import describe_save, preview_of
from tests.helpers import ROOT
from tests.window.conftest import EVERY_KEY
from tests.window.legibility import text_faults


def start(play, size=(1440, 900)):
    player = play("cs200", size)
    player.app.welcome_if_new()
    player.frame()
    return player


def is_welcome(player):
    return "Play the campaign" in player.texts


@pytest.mark.parametrize("size", [(800, 500), (1024, 640), (1440, 900), (1920, 1080)])
def test_the_first_screen_is_plain_and_the_robot_learns_within_half_a_minute(play, size):
    player = start(play, size)
    assert {"Play the campaign", "Explore", "Steps to the flag, in each trial"} <= set(player.texts)
    assert not {"This step", "Hash table", "Rewind", "play/pause", "learning rate"} & set(player.texts)
    assert text_faults(player.app) == []
    player.frame(1)
    assert player.run.steps == 5, "slow enough to follow"
    for _ in range(29 * 4):
        player.app.update(0.25, 1)
    player.frame()
    assert f"Learned in {load('cs200').advance()['trials']} trials" in player.texts
    assert text_faults(player.app) == []


def test_exploring_starts_afresh_with_every_panel_and_the_welcome_is_not_shown_again(play, data_folder):
    player = start(play)
    for _ in range(40):
        player.app.update(1, 1)
    player.click_on("Explore")
    assert {"This step", "Hash table", "Rewind"} <= set(player.texts)
    assert player.run.steps == 0
    player.quit()
    assert not (data_folder / "kept").exists()
    assert not is_welcome(start(play))


def test_the_other_button_opens_the_campaign(play):
    player = start(play)
    player.click_on("Play the campaign")
    assert {"Campaign", "Sandboxes", "1.1"} <= set(player.texts)


def test_no_key_breaks_the_welcome(play, data_folder):
    for key in dict.fromkeys(EVERY_KEY):
        shutil.rmtree(data_folder, ignore_errors=True)
        player = start(play, (1024, 640))
        player.press(key)
        assert player.app.popups.notice is None


@pytest.mark.parametrize("progress", [{"version": 1, "won": [], "hints_seen": [], "text_size": 1.15}, "damaged"])
def test_a_player_with_a_progress_file_is_not_new(play, data_folder, progress):
    data_folder.mkdir()
    (data_folder / "progress.json").write_text(json.dumps(progress))
    assert not is_welcome(start(play))


@pytest.mark.parametrize(
    ("words", "is_welcomed"),
    [("", True), ("--size 1024x640", True), ("cs200", False), ("--speed 30", False), ("--set k=3", False)],
)
def test_only_a_plain_start_is_welcomed(cli, data_folder, words, is_welcomed):
    assert cli(*words.split(), "--frames", 1, "--json").status == 0
    progress = data_folder / "progress.json"
    assert (progress.exists() and "welcome" in progress.read_text()) == is_welcomed


def test_a_button_makes_the_text_larger(play):
    player = play("cs200")
    player.click_on("Aa")
    assert player.app.screen.pen.scale == play("safe").app.screen.pen.scale == 1.15


def save_as(player, name):
    player.click_on("Save")
    player.post(pygame.TEXTINPUT, text=name)
    player.press("return")


def test_a_save_is_named_and_shows_its_date(play, data_folder):
    player = play("cliff")
    player.frame(3)
    began = datetime.now()
    save_as(player, "Zoë's try 2.5")
    (path,) = (data_folder / "saves").iterdir()
    assert load(path).advance(0)["digest"] == load("cliff").advance(24)["digest"]
    os.utime(path, (0, 0))  # as copying may
    title, line, *_ = preview_of(path)
    what, when = line.split(". Saved on ")
    assert (title, what) == ("Zoë's try 2.5", "Cliff walk, at step 24")
    assert abs((datetime.strptime(when, "%d %B %Y at %H:%M.") - began).total_seconds()) < 180

    player.press("o")
    player.post(pygame.TEXTINPUT, text=f"{path.parent}{os.sep}")
    assert when.removesuffix(".") in player.texts


def test_enter_takes_the_suggested_name_and_only_a_click_replaces_a_save(play, data_folder):
    player = play("cliff")
    player.press("ctrl+shift+s", "return")
    (path,) = (data_folder / "saves").iterdir()
    player.advance(50)
    save_as(player, "Cliff walk at step 0")
    assert "A save already has that name." in player.texts
    assert load(path).advance(0)["steps"] == 0
    player.click_on("Replace it")
    assert load(path).advance(0)["steps"] == 50


@pytest.mark.parametrize(
    ("name", "reason"),
    [("../up", "cannot have /"), ("a:b", "cannot have :"), (" ", "Type a name"), (".hidden", "would hide"),
     ("NUL", "Windows keeps"), ("long" * 40, "at most 60")],
)  # fmt: skip
def test_a_bad_name_is_refused_with_the_reason(play, data_folder, name, reason):
    player = play("cs200")
    save_as(player, name)
    assert reason in player.screen
    assert not list(data_folder.rglob("*.critterlab"))


def test_released_and_damaged_saves_are_described(tmp_path):
    assert ". Saved on " in describe_save(ROOT / "tests/fixtures/v1-hunted.critterlab")
    (path := tmp_path / "broken.critterlab").write_bytes(b"PK")
    assert "damaged" in describe_save(path)
