"""A window that nobody is using draws nothing, and still answers. Its clock here is the test's own."""

import pygame
import pytest

from game.play.shell import window
from tests.window.conftest import key_fields, rewrite


class FakeWindow:
    """The real frame loop, around a window that counts its flips."""

    size = (1024, 640)

    def __init__(self, player, monkeypatch):
        self.player, self.flips, self.now = player, 0, 0.0
        monkeypatch.setattr(window, "perf_counter", lambda: self.now)
        self.loop = window.FrameLoop(self, player.app)

    def get_surface(self):
        return self.player.surface

    def flip(self):
        self.flips += 1

    def frames_drawn_in(self, seconds):
        before = self.flips
        for _ in range(round(seconds * 20)):
            self.now += 0.05
            self.loop.play_one()
        return self.flips - before

    def press(self, name, kinds=(pygame.KEYDOWN, pygame.KEYUP)):
        for kind in kinds:
            pygame.event.post(pygame.Event(kind, **key_fields(name)))


@pytest.fixture
def paused(play, monkeypatch):
    def paused(level, *keys):
        player = play(level, FakeWindow.size)
        player.press("space", *keys)
        fake = FakeWindow(player, monkeypatch)
        fake.frames_drawn_in(1.5)
        return fake

    return paused


@pytest.mark.parametrize(
    ("level", "keys"), [("cliff", ""), ("cliff", "w"), ("cliff", "f1"), ("safe", "n"), ("cliff", "l")]
)
def test_it_rests_while_paused_and_answers_a_key_in_the_next_frame(paused, level, keys):
    fake = paused(level, *keys.split())
    assert fake.frames_drawn_in(10) == 0
    fake.press("u")
    assert fake.frames_drawn_in(0.05) == 1
    assert fake.player.app.screen.pen.scale > 0.86


def test_a_scored_level_is_judged_to_its_end_and_then_the_window_rests(paused):
    fake = paused("ripples", "space")
    assert fake.frames_drawn_in(2) == 0
    fake.press("j")
    while not fake.player.scene.card.result:
        assert fake.frames_drawn_in(0.05) == 1
    fake.frames_drawn_in(6)
    assert fake.frames_drawn_in(2) == 0


def test_a_running_game_draws_every_frame_even_at_one_step_a_second(paused):
    fake = paused("cliff", "-", "-", "-", "space")
    assert fake.frames_drawn_in(3) == 60


def test_tips_come_and_toasts_go_while_it_rests(paused):
    fake = paused("cs200")
    assert "V hides" not in fake.player.screen
    fake.frames_drawn_in(3)
    assert "V hides" in fake.player.screen
    fake.press("ctrl+s")
    fake.frames_drawn_in(1.5)
    assert fake.frames_drawn_in(2) == 0
    assert "Saved the run" in fake.player.screen
    fake.frames_drawn_in(15)
    assert "Saved the run" not in fake.player.screen


def test_a_held_key_repeats(paused):
    fake = paused("cliff")
    fake.press(".", [pygame.KEYDOWN])
    fake.frames_drawn_in(3)
    assert fake.player.run.steps > 25


def test_a_study_goes_on_to_its_end_and_then_the_window_rests(paused):
    fake = paused("cs200")
    fake.press("k")
    fake.frames_drawn_in(0.05)
    while fake.player.app.is_working:
        assert fake.frames_drawn_in(0.05) == 1
    assert fake.player.board.study.is_done
    fake.frames_drawn_in(5)
    assert fake.frames_drawn_in(2) == 0


def test_a_changed_file_is_seen(paused, tmp_path):
    (path := tmp_path / "mine.maze").write_text("S.G\n")
    fake = paused(path)
    rewrite(path, "S...G\n")
    fake.frames_drawn_in(1)
    assert "1 × 5 cells" in fake.player.screen


def test_minimised_it_draws_nothing_and_the_run_keeps_its_speed(paused):
    fake = paused("cliff", "space")
    pygame.event.post(pygame.Event(pygame.WINDOWMINIMIZED))
    before = fake.player.run.steps
    assert fake.frames_drawn_in(10) == 0
    assert fake.player.run.steps - before == pytest.approx(80, abs=3)
    pygame.event.post(pygame.Event(pygame.WINDOWRESTORED))
    assert fake.frames_drawn_in(1) == 20
