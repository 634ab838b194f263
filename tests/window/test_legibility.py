"""Every word on the screen can be read, and nothing that pops up hides what the player is looking at."""

from types import SimpleNamespace

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import FRect

from game.levels.loading import bundled
from game.play.campaign.manual_level import ManualLevel
from game.play.campaign.watched_level import WatchedLevel
from game.render.maze.overlays import EQUATION, GRAPH, TABLE
from game.render.toolkit import widgets
from game.render.toolkit.actions import NoAction
from game.render.toolkit.charts import Axes
from game.render.toolkit.pen import Pen
from tests.window.conftest import slow_except
from tests.window.legibility import text_faults

SIZES = [(1024, 640), (1440, 900), (1920, 1080)]
SMALL = SIZES[0]
RACES = [("cs200", "q"), ("cs200", "planner"), ("cliff", "sarsa"), ("safe", "random")]


def faults_at_each_size(player):
    faults = []
    for size in SIZES:
        player.resize(size)
        faults += [f"{size}: {fault}" for fault in text_faults(player.app)]
    return faults


def blank_pen():
    return Pen(pygame.Surface((600, 300), 0, 32))


def test_each_kind_of_fault_is_found():
    pen = blank_pen()
    widgets.card(pen, FRect(0, 0, 200, 100))
    pen.text("sound", (10, 20))
    pen.text("too long for its place", (10, 40), width=50)
    pen.text("astride", (180, 60))
    pen.text("outside", (580, 150))
    pen.text("under", (10, 200))
    pen.text("over", (20, 205))
    faults = text_faults(SimpleNamespace(screen=SimpleNamespace(pen=pen)))
    assert faults[0].startswith("cut: 'too")
    assert faults[1:] == ["cut: 'outside'", "off its card: 'astride'", "overlap: 'under' and 'over'"]


def moments_of(player):
    """Play a level in the way that suits it, and yield a name for each moment to check."""
    yield "the start"
    if isinstance(player.scene, WatchedLevel):
        player.press("space")
        for _ in range(6):
            player.frame(1, budget=0.02)
        yield "while it is watched"
        player.press("j")
        while not player.scene.card.result:
            player.frame()
        player.frame(5)
        yield "the result"
        player.press("escape")
        yield "after the result"
    elif isinstance(player.scene, ManualLevel):
        player.press("up", "right", "left", "up")
        yield "after some moves"
    else:
        for steps in (7, 2000):
            player.advance(steps)
            yield f"after {steps} more steps"


@pytest.mark.parametrize(
    "level", slow_except(["cs200", "cliff", "lake", "safe", "ripples", "headwind", "sick"], bundled())
)
def test_no_text_of_a_bundled_level_is_cut_or_overlaps(play, level):
    player = play(level, SMALL)
    for moment in moments_of(player):
        assert faults_at_each_size(player) == [], moment


@pytest.mark.parametrize(
    ("level", "settings", "keys"),
    [
        ("wide", {"k": 7}, "k c d e e f1 escape l escape m escape ctrl+shift+s escape x"),
        ("cliff", {}, "b b d e e w w x"),
        pytest.param("four_by_three", {"learner": "value_iteration"}, "d e", marks=pytest.mark.slow),
        ("safe", {}, "i i n d e f1 escape e x"),
        ("safe", {"touch_cells": 18, "textures": 6}, "n d"),
        pytest.param("safe", {"learner": "deep"}, "n d", marks=pytest.mark.slow),
        pytest.param("generations", {}, "n d e", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize(("size", "text_size"), [(SMALL, 1), ((1024, 768), 1.35), ((1920, 1080), 1)])
def test_nor_that_of_the_other_panels_and_dialogs(play, level, settings, keys, size, text_size):
    player = play(level, size, **settings)
    player.app.profile.text_size = text_size
    player.advance(2000)
    for key in keys.split():
        player.press(key)
        assert text_faults(player.app) == [], key


@pytest.mark.parametrize(("level", "rival"), slow_except([("cs200", "q"), ("safe", "random")], RACES))
def test_nor_that_of_a_race(play, level, rival):
    player = play(level, SMALL)
    player.press("x")
    player.choose_learner(rival)
    player.click_on("Start the race")
    player.advance(3000)
    assert faults_at_each_size(player) == []


def test_a_long_description_is_shown_whole_and_a_long_title_covers_nothing(play):
    brief = "The robot has a great deal to learn here, and so has the reader. " * 4 + "The end."
    player = play("cs200", SMALL, brief=brief)
    assert brief in player.screen
    assert text_faults(player.app) == []
    faults = text_faults(play("cs200", SMALL, title="A very long title " * 9).app)
    assert [fault[:22] for fault in faults] == ["cut: 'A very long titl"]


@given(st.integers(0, 10**10), st.integers(0, 10**5), st.integers(120, 600))
def test_an_axis_reads_as_the_numbers_that_it_marks(first, length, width):
    pen = blank_pen()
    axes = Axes(pen, FRect(0, 0, width, 200), (first, first + length), (first, first + length))
    for written in pen.written:
        text = written.text.replace(",", "").replace("k", "e3").replace("M", "e6").replace("G", "e9")
        if written.rect.top > axes.plot.bottom:
            assert written.rect.centerx == pytest.approx(axes.x(float(text)), abs=1.5)
        else:
            assert written.rect.centery == pytest.approx(axes.y(float(text)), abs=1.5)


@pytest.mark.parametrize(
    ("speed", "text"), [(1, "1 step/s"), (1.3, "1 step/s"), (0.4, "0.4 steps/s"), (2, "2 steps/s")]
)
def test_a_measured_speed_is_good_english(speed, text):
    assert widgets.speed_text(speed) == text


def covers(player):
    return [hit.rect for hit in player.app.screen.pen.hits if hit.action is NoAction.COVER]


def test_tips_and_toasts_leave_the_key_hints_in_view(play):
    player = play("cs200", SMALL)
    player.press("space")
    player.frame(4)
    player.press("ctrl+s")
    assert "V hides and shows" in player.screen and "Saved the run" in player.screen
    assert {"play/pause", "faster", "values", "help"} <= set(player.texts)


def test_messages_in_one_frame_are_all_shown_and_a_later_one_replaces_them(play):
    player = play("cs200")
    player.app.popups.say("One.")
    player.app.update(0.1, 1)
    player.app.popups.say("Two.")
    player.frame()
    assert "One. Two." in player.texts
    player.app.popups.say("Three.")
    player.frame()
    assert "Three." in player.texts
    player.frame(6)
    assert "Three." not in player.texts


def test_the_board_makes_room_for_the_notice_at_the_end_of_a_walk(play):
    player = play("lake", SMALL, slip=0)
    player.press("w", "down", "right")
    (notice,) = covers(player)
    assert "Your return is" in player.screen
    assert player.cell(3.5, 0)[1] < player.pixels(notice.topleft).y


@pytest.mark.slow
def test_a_bellman_sum_takes_the_place_of_a_cells_tooltip(play):
    player = play("four_by_three", SMALL, learner="value_iteration")
    player.press(".")
    player.hover(player.cell(2, 3.3))
    player.frame()
    assert "s = (2, 3)" in player.screen
    assert not player.app.pointer.hit(player.app.screen.pen).tip


def test_a_panel_with_no_room_leaves_a_tab_and_the_sliders_stay(play):
    player = play("cs200", SMALL)
    player.press("k")
    assert not player.board.overlays.shows(TABLE)
    for tab, overlay in (("Hash table", TABLE), ("Graph", GRAPH), ("This step", EQUATION)):
        player.click_on(tab)
        assert player.board.overlays.shows(overlay)
        assert "learning rate" in player.texts


def test_the_panels_fill_their_column_and_spare_room_shows_more_sliders(play):
    player = play("cliff", SMALL)
    assert "discount" not in player.texts
    player.press("g")
    assert "discount" in player.texts
    assert max(card.bottom for card in player.app.screen.pen.cards) == pytest.approx(640 / 0.86 - 44)


def test_escape_puts_a_tool_down_while_a_tip_shows(play):
    player = play("safe")
    player.frame(3)
    assert "Pick one" in player.texts
    player.click_on("rock")
    player.press("escape")
    assert player.board.tools.selected is None


@pytest.mark.parametrize("size", SIZES)
def test_the_best_route_runs_beside_the_values(play, size):
    player = play("cliff", size)
    player.advance(30_000)
    player.press("t")
    assert "its greedy route" in player.texts

    def is_white_between(top, bottom):
        """In the gap between two values of the row above the cliff."""
        corner = pygame.Vector2(player.cell(2 + top, 5.3))
        gap = player.surface.subsurface(corner, player.cell(2 + bottom, 5.7) - corner)
        return (pygame.surfarray.array3d(gap).min(axis=2) > 225).any()

    assert not is_white_between(-0.2, 0.2)
    assert is_white_between(0.2, 0.4)


def test_a_walk_lists_its_moves_newest_first(play):
    player = play("cliff", SMALL)
    player.press("w", "left", "right", "up")
    listed = player.texts[player.texts.index("reward") + 1 :][:9]
    assert listed == ["3", "up", "−1", "2", "right, fell", "−100", "1", "left, bumped", "−1"]
