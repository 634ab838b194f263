"""The screen of a scored level: its layout, moments, keyboard, exercises and sounds."""

import numpy as np
import pygame
import pytest

from game.play.campaign.own_critter import name_own_critter
from game.play.campaign.progress import Profile
from game.play.shell import sound
from game.render.toolkit import theme
from game.render.toolkit.actions import Call, OnBoard, Slide
from tests.window.test_campaign import LESSON, click_action, draw_wire, skip

PREDICTION = """
[challenge.predict]
question = "What will a learning rate of 1 do?"
answers = ["Nothing", "Bring the proof sooner"]
correct = 1
change = { learning_rate = 1 }
explanation = "Each update then copies its target."
"""


def tab_to(player, is_wanted):
    for _ in range(80):
        player.press("tab")
        if is_wanted(player.app.pointer.chosen):
            return
    pytest.fail("Tab does not reach it")


@pytest.mark.parametrize("size", [(1280, 720), (1440, 900), (1920, 1080)])
@pytest.mark.parametrize("name", ["wired", "leak"])
def test_the_board_has_three_fifths_of_the_window(play, name, size):
    player = play(name, size)
    player.press("return")
    assert player.board.area.w * player.board.area.h * player.app.screen.pen.scale**2 >= 0.6 * size[0] * size[1]


def test_equations_are_a_key_away_and_the_tries_come_with_the_second(play):
    player = play("leak")
    player.press("escape", ".")
    assert "This step" not in player.texts
    player.press("n")
    assert "This step" in player.texts
    skip(player)
    assert "Your tries" not in player.texts
    player.press("return")
    assert "Your tries" in player.texts


def test_the_run_waits_at_a_moment_and_a_click_replays_it(play):
    name_own_critter("Biscuit")
    player = play("sick")
    assert "Biscuit's brain" in player.texts
    player.press("space")
    seen = []
    while player.run.steps < 200:
        player.app.update(0.1, 1)
        seen.append(player.run.steps)
    loop = next(each for each in player.scene.attempt.moments if each.label == "loop")
    assert seen.count(loop.step) > 20
    skip(player)
    player.press("escape")
    click_action(player, Call(player.scene.attempt.replay, loop))
    for _ in range(30):
        player.frame(0.15)
    assert player.run.steps == loop.step and loop.remark in player.texts
    assert player.board.card.focus.animal == loop.critter
    speaker = pygame.Vector2(player.board.character_at(player.scene.views[0]))
    assert speaker.distance_to(player.board.area.center) < 30


def test_a_wire_is_drawn_by_a_drag_or_by_the_keyboard(play):
    player = play("wired")
    player.press("return")
    draw_wire(player, 0, 1, 0)
    wiring = player.scene.wiring
    tab_to(player, lambda action: action == Call(wiring.pick, 0, 2))
    player.press("return")
    tab_to(player, lambda action: action == Call(wiring.connect, 0))
    player.press("return")
    tab_to(player, lambda action: isinstance(action, Slide) and action.name == "weight")
    player.press("left", "left", "w", *["x"] * 4)
    (weights,) = player.run.weights(0)
    assert (weights[1, 0], weights[2, 0], np.count_nonzero(weights)) == (3, -2, 2)


def test_a_piece_is_placed_by_the_keyboard(play):
    player = play("incentives")
    player.press("return")
    tab_to(player, lambda action: isinstance(action, OnBoard))
    row, column = player.board.cell_at(player.scene.views[0], player.app.pointer.at)
    player.press("up", "left", "return")
    assert player.scene.draft.solution.pieces == ((row - 1, column - 1, "coin"),)


def test_a_sandboxs_slider_is_moved_by_the_keyboard(play):
    player = play("cs200")
    player.press("f6")
    tab_to(player, lambda action: isinstance(action, Slide) and action.name == "learning_rate")
    player.press("right")
    assert player.run.level.settings.value("learning_rate") > 0.1


def test_enter_presses_the_highlighted_button(play):
    player = play("twins", k=12)
    skip(player)
    assert player.scene.card.result.stars == 1
    player.press("return")
    assert (player.session.opened.name, player.run.steps, player.scene.card.result) == ("twins", 0, None)


@pytest.mark.parametrize(
    ("answer", "title"), [("Nothing", "Not what you predicted"), ("Bring the proof sooner", "You predicted it")]
)
def test_an_exercise_goes_wrong_then_asks_then_shows_the_change(play, tmp_path, answer, title):
    (path := tmp_path / "mine.toml").write_text(LESSON.format(title="Mine") + PREDICTION)
    player = play(path)
    assert not any(isinstance(hit.action, Slide) and hit.action.name != "rewind" for hit in player.app.screen.pen.hits)
    skip(player)
    assert "Not this time" in player.texts
    player.press("return")
    assert "What will a learning rate of 1 do?" in player.texts
    player.click_on(answer)
    skip(player)
    assert title in player.texts and "copies its target" in player.screen
    player.press("return")
    assert "Perfect" in player.screen
    player.slide("learning_rate", 0.5)
    assert player.run.level.settings.value("learning_rate") < 1


def test_a_chapters_ending_follows_its_last_level(play, tmp_path):
    (path := tmp_path / "mine.toml").write_text(LESSON.format(title="Mine"))
    player = play(path, learning_rate=1)
    chapters = player.app.progress.chapters
    chapters.append(chapters[0]._replace(levels=(path.resolve(),), ending="That was all."))
    skip(player)
    player.press("return")
    assert "That was all." in player.texts


def test_a_route_that_never_ends_says_why_it_has_no_value(play, tmp_path):
    goal = "trials = 1\nat_least = { trials = 1 }\nstars.at_least = { greedy_value = -16, mean_return = -9 }"
    (path := tmp_path / "mine.toml").write_text(
        f'grid = "S . . . . G"\nlearner = "q"\ndiscount_rate = 1\nlearning_rate = 0\n[challenge]\n{goal}'
    )
    player = play(path)
    skip(player)
    assert "There is no value while a route never ends" in player.screen


def test_sound_is_on_in_levels_off_in_sandboxes_and_muting_is_remembered(play, monkeypatch):
    heard = []
    monkeypatch.setattr(sound.Speaker, "play", lambda _, name, cause: heard.append(name))
    play("cliff").advance(300)
    assert not heard
    player = play("twins", k=12)
    skip(player)
    assert "win" in heard
    player.press("q")
    heard.clear()
    skip(play("twins", k=12))
    assert (heard, Profile().sound["levels"]) == ([], False)


@pytest.mark.parametrize(("driver", "is_heard"), [("dummy", True), ("no such driver", False)])
def test_a_sound_plays_on_a_device_and_is_silent_without_one(monkeypatch, driver, is_heard):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    sound.Speaker().play("win", 1)
    assert bool(pygame.mixer.get_init() and pygame.mixer.get_busy()) == is_heard
    pygame.mixer.quit()


def test_a_sound_has_its_pitch_and_is_soft():
    samples = sound.synthesise("bump")
    pitch = np.fft.rfftfreq(len(samples), 1 / sound.RATE)[abs(np.fft.rfft(samples)).argmax()]
    assert pitch == pytest.approx(146.8, abs=3)  # the D below middle C
    assert all(abs(sound.synthesise(name)).max() < 2**15 / 4 for name in sound.TUNES)


@pytest.mark.slow
def test_a_player_with_stars_is_not_invited_to_the_campaign(play):
    skip(play("twins", k=12))
    player = play("safe")
    player.press("space", "]")
    player.frame(60)
    assert "Your turn" not in player.screen


@pytest.mark.slow
def test_a_table_fills_up_and_says_never_only_of_what_is_new(play):
    player, felt, said = play("safe", learner="table", table_size=12, start_energy=200), set(), set()
    player.press("space", "]")
    for _ in range(150):
        now, is_full = tuple(player.run.sense()[0]), "12 of 12 entries" in player.screen
        assert ("never felt this before" in player.screen) == (now not in felt and not is_full)
        assert ("The table is full" in player.screen) == is_full
        felt.add(now)
        said.add(is_full)
        player.press(".")
    assert said == {False, True}
    player.click_on("Senses")
    player.press("d", "p")


def test_a_rival_has_its_own_colour_in_the_senses_view(play):
    player = play("wired")
    player.press("escape", "e", "space", "]")
    player.click_on("Senses")
    bodies, grid = player.run.world.bodies, player.run.world.grid
    bodies[0].row, bodies[0].column, bodies[0].heading, bodies[12].row, bodies[12].column = 0, 0, 0, 0, 1
    grid[0, 1] = 3
    player.app.screen.forget()
    player.frame()
    (cell,) = (hit.rect for hit in player.app.screen.pen.hits if hit.tip.startswith("front:"))
    pixels = pygame.surfarray.array3d(player.surface.subsurface(cell))
    assert (pixels == theme.TEAMS["sky"]).all(axis=2).any() and not (pixels == theme.TEAMS["coral"]).all(axis=2).any()
