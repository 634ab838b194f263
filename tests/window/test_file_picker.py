import os

import pygame
import pytest

from tests.helpers import CS200


@pytest.fixture
def player(play, tmp_path, monkeypatch):
    home = tmp_path / "home"
    (home / "week 1").mkdir(parents=True)
    for name in ("b.maze", "A.TXT", ".hidden.maze", "photo.jpg", "odd.ending", "week 1/deep.maze"):
        (home / name).write_bytes(CS200)
    monkeypatch.chdir(home)
    player = play("wide", (1024, 640))
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_o, mod=0, unicode="o", scancode=0))
    player.post(pygame.TEXTINPUT, text="o")  # as a real key does
    player.post(pygame.KEYUP, key=pygame.K_o, scancode=0)
    return player


def listed(player):
    return [entry.name for entry in player.app.popups.dialog.shown.entries if entry.name in player.texts]


def opened(player):
    return player.session.opened.path.name


def test_it_lists_folders_then_levels_and_the_mouse_opens_one(player):
    assert listed(player) == ["week 1", "A.TXT", "b.maze"]
    assert "photo.jpg" not in player.texts
    player.click_on("week 1")
    player.click_on("deep.maze")
    assert (opened(player), player.app.popups.dialog) == ("deep.maze", None)
    player.press("o")
    assert listed(player) == ["deep.maze"]
    player.click_on("Up")
    assert "b.maze" in player.texts


def test_the_keyboard_alone_is_enough(player):
    player.press("down", "return", "left", "end", "up", "return")
    assert opened(player) == "A.TXT"


@pytest.mark.parametrize(
    ("typed", "name"), [("B.m", "b.maze"), ("odd.ending", "odd.ending"), ("week 1/de", "deep.maze")]
)
def test_typing_narrows_the_list_or_gives_a_path(player, typed, name):
    player.press("m", "l")  # which are letters here, and not shortcuts
    player.post(pygame.TEXTINPUT, text=typed + "x")
    player.press("backspace", "return")
    assert opened(player) == name


def test_a_pasted_path_may_be_in_quotes(player, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: f'"{os.path.abspath("week 1/deep.maze")}"\r\n')
    player.post(pygame.TEXTINPUT, text="left over")
    player.press("ctrl+v", "return")
    assert opened(player) == "deep.maze"


@pytest.mark.parametrize("typed", ["missing/", "b.maze/", "x" * 5000 + "/", "a\0/b", "~nobody-at-all/a"])
def test_a_path_that_leads_nowhere_says_so(player, typed):
    player.post(pygame.TEXTINPUT, text=typed)
    player.press("return")
    assert "There is no such file or folder." in player.texts
    player.press("escape")
    assert (opened(player), player.app.popups.dialog) == ("wide.maze", None)


def test_an_unreadable_folder_says_so_and_can_be_left(player, monkeypatch):
    def refuse(_folder):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", refuse)
        player.click_on("week 1")
    assert "This folder cannot be read: Permission denied." in player.texts
    player.click_on("Up")
    assert "b.maze" in player.texts


def test_a_large_folder_scrolls(player):
    for number in range(3000):
        open(f"week 1/{number:04}.maze", "w").close()
    player.click_on("week 1")
    assert len(player.texts) < 40
    player.post(pygame.MOUSEWHEEL, y=-10, x=0)
    assert listed(player)[0] == "0030.maze"
    player.press("end", "return")
    assert opened(player) == "deep.maze"
