"""The critter's card and the ring on the board, read from the screen and held to sums made here."""

import itertools
import re

import numpy as np
import pygame
import pytest
from pygame import FRect

from game.lab.own_code.learners import OwnLearner
from game.play.critters.world_board import Tab
from game.render.critters import hex_board
from game.render.critters.biography import latest_news
from game.render.critters.hex_board import BERRY, ripe_sides
from game.render.toolkit import theme
from game.render.toolkit.actions import Call
from game.render.toolkit.pen import Pen
from game.sim.critters.event_log import name_of
from game.sim.critters.hexes import CELL_NAMES
from game.sim.critters.things import ACTION_NAMES, ATE, EMPTY, PLANT, POISONED, ROCK, TEXTURE_OF, THING_NAMES
from tests.helpers import ROOT
from tests.window.conftest import slow_except

SHORT, MIDDLING, TALL = (430, 330), (555, 450), (555, 660)
NUMBER = r"−?\d+(?:\.\d+)?(?:e−\d+)?"
DOINGS = ["moving", "turning right", "turning sharp right", "turning round", "turning sharp left", "turning left"]
DOINGS += ["resting"]
LINEAR = [("linear", 1), ("linear", 18)]


def value(text):
    return float(text.replace("−", "-"))


def card(player, size=MIDDLING, scale=1):
    """Draw the card alone, and return the pen."""
    pen = Pen(pygame.Surface((round(size[0] * scale), round(size[1] * scale)), 0, 32), scale)
    player.board.card.panel(can_close=False).draw(pen, FRect((0, 0), size))
    return pen


def words(pen):
    return " ".join(written.text for written in pen.written)


def numbers_beside(pen, label):
    level = [each for each in pen.written if abs(each.rect.centery - label.rect.centery) < 3]
    return [value(each.text) for each in level if re.fullmatch(NUMBER, each.text) and each.rect.x > label.rect.x]


def q_in_table(pen):
    return np.array([numbers_beside(pen, each)[0] for each in pen.written if each.text in ACTION_NAMES])


def q_of(layers, x, textures):
    inputs = np.eye(textures)[x].ravel()
    if len(layers) == 1:
        return inputs @ layers[0]
    hidden = np.append(inputs, 1) @ layers[0]
    return np.append(np.maximum(hidden, 0.1 * hidden), 1) @ layers[1]


def open_first(player, tab):
    player.board.follow()
    player.board.card.show(tab)
    player.frame()
    return player.board.card.focus.animal


def click_cell(player, cell):
    (hit,) = (hit for hit in player.app.screen.pen.hits if hit.tip.startswith(f"{CELL_NAMES[cell]}: "))
    player.click(player.pixels(hit.rect.center))


@pytest.mark.parametrize(("cells", "textures", "size"), [(6, 4, TALL), (6, 4, SHORT), (18, 6, SHORT), (13, 2, SHORT)])
def test_q_is_the_sum_of_the_lit_rows_on_screen(play, cells, textures, size):
    player = play("safe", touch_cells=cells, textures=textures, start_energy=200)
    player.advance(200)
    animal, run = open_first(player, Tab.WEIGHTS), player.run
    for step in range(40):
        run.advance(1)
        player.board.card.focus.unfolded = step % cells
        pen = card(player, size)
        labels = [each for each in pen.written if each.text in (*THING_NAMES, "full", "sum")]
        lit = [each for each in labels if pen.surface.get_at((154, int(each.rect.centery)))[:3] == theme.ACCENT]
        rows = np.array([numbers_beside(pen, each) for each in lit])
        (q,) = (numbers_beside(pen, each) for each in pen.written if each.text == "Q = sum of lit rows")
        np.testing.assert_allclose(q, rows.sum(axis=0), atol=0.0051 * (len(rows) + 1))
        np.testing.assert_allclose(q, q_of(run.weights(animal), run.sense()[animal], textures), atol=0.0051)


def test_the_update_on_screen_uses_the_q_on_screen_and_is_the_one_that_the_next_step_makes(play):
    player = play("safe", start_energy=200)
    player.advance(200)
    animal, run = open_first(player, Tab.WEIGHTS), player.run
    for _ in range(60):
        pen, (before,) = card(player, TALL), run.weights(animal)
        (q,) = (numbers_beside(pen, each) for each in pen.written if each.text == "Q = sum of lit rows")
        sums = " ".join(each.text for each in pen.written if re.match(r"(target|error|change) +=", each.text))
        reward, gamma, best, target, _, old_q, error, eta, _, change = map(value, re.findall(NUMBER, sums))
        assert best == max(q)
        assert target == pytest.approx(reward + gamma * best, abs=0.015)
        assert error == pytest.approx(target - old_q, abs=0.016)
        assert change == pytest.approx(eta * error, abs=0.001)
        run.advance(1)
        changes = run.weights(animal)[0] - before
        assert changes[changes != 0] == pytest.approx([change] * 6, abs=0.00051)
        assert old_q == pytest.approx(before[changes != 0].sum(), abs=0.0051)


@pytest.mark.parametrize(("learner", "cells"), slow_except(LINEAR, [*LINEAR, ("replay", 6), ("deep", 7)]))
def test_the_table_and_the_sentence_are_true(play, learner, cells):
    player = play("safe", learner=learner, touch_cells=cells, start_energy=1e4, max_energy=1e4, plants=120)
    player.advance(600)
    animal, run, causes = open_first(player, Tab.SENSES), player.run, 0
    for _ in range(80):
        run.advance(1)
        digest, pen, layers, x = run.digest(), card(player), run.weights(animal), run.sense()[animal]
        q, said = q_of(layers, x, 4), words(pen)
        np.testing.assert_allclose(q_in_table(pen), q, atol=0.0051)
        odds = np.exp(run.level.settings.value("exploitation_rate") * (run.steps - 1) * (q - q.max()))
        assert [int(each) for each in re.findall(r"(\d+)%", said)] == pytest.approx(100 * odds / odds.sum(), abs=0.51)
        (wish,) = re.findall(r"It (?:wants|leans) to (.*?)\.", said)
        assert wish.replace("ing", "").removesuffix("e") == DOINGS[q.argmax()].replace("ing", "")
        if found := re.search(
            rf"The (\w+) .* (?:lifts that Q|lowers the Q of (.*)) from ({NUMBER}) to ({NUMBER})", said
        ):
            action, causes = DOINGS.index(found[2]) if found[2] else q.argmax(), causes + 1
            suspects = np.flatnonzero(x == THING_NAMES.index(found[1]))
            without = [q_of(layers, np.where(np.arange(cells) == cell, EMPTY, x), 4)[action] for cell in suspects]
            assert min(abs(np.array(without) - value(found[3]))) < 0.0051
            assert value(found[4]) == pytest.approx(q[action], abs=0.0051)
            assert (value(found[3]) > value(found[4])) == bool(found[2])
        assert run.digest() == digest
    assert causes > 10


def test_the_ring_is_round_the_critter_and_holds_what_its_card_shows(play):
    player = play("safe", felt_cells=[1, 2, 4, 6, 7, 10], start_energy=1e4, max_energy=1e4, plants=120)
    animal, run = open_first(player, Tab.SENSES), player.run
    bearings = {0: (1, 0), 1: (1, 60), 3: (1, 180), 5: (1, 300), 6: (2, 0), 9: (3**0.5, 90)}  # cells away, and degrees
    view, checked = player.scene.views[0], 0
    for _ in range(60):
        run.advance(7)
        body, canvas = run.world.bodies[animal], pygame.Surface(player.surface.get_size(), 0, 32)
        hex_board.draw_chosen(Pen(canvas), view, run.world, animal, 1, run.level.settings.felt, "")
        tips = [hit.tip for hit in card(player).hits]
        for cell, (distance, degrees) in bearings.items():
            away = pygame.Vector2(distance * view.cell_width, 0).rotate(60 * int(body.heading) + degrees)
            centre = hex_board.centre_of(view, body.row, body.column) + away
            if place := hex_board.cell_at(view, run.world.grid.shape, centre):  # or else it is across the seam
                assert f"{CELL_NAMES[cell]}: {THING_NAMES[run.world.grid[place]]}" in tips
                for side in range(6):
                    rim = pygame.Vector2(view.cell_width / 2, 0).rotate(60 * side)
                    assert max(canvas.get_at(centre + rim * share).r for share in np.arange(0.8, 1.1, 0.04)) > 100
                checked += 1
    assert checked > 250


def test_what_if_in_the_senses_tab(play):
    player = play("safe")
    player.advance(600)
    animal, run = open_first(player, Tab.SENSES), player.run
    digest, x = run.digest(), run.sense()[animal]
    click_cell(player, 3)
    x[3] = (x[3] + 1) % 4
    player.click(player.pixels(player.place_of(Call(player.board.card.focus.select, ROCK)).center))
    click_cell(player, 0)
    x[0] = ROCK
    np.testing.assert_allclose(q_in_table(card(player)), q_of(run.weights(animal), x, 4), atol=0.0051)
    player.click_on("Back to live")
    live = q_of(run.weights(animal), run.sense()[animal], 4)
    np.testing.assert_allclose(q_in_table(card(player)), live, atol=0.0051)
    assert run.digest() == digest


@pytest.mark.slow
def test_learners_without_weights_or_chances_claim_neither(play, tmp_path):
    player = play("safe", learner="random")
    open_first(player, Tab.SENSES)
    assert "It has no network" in player.screen
    assert player.texts.count("14%") == 7

    source = (ROOT / "examples/my_brain.py").read_text()
    (tmp_path / "biased.py").write_text(f"{source}\nBrain.q_values = lambda self, x: [0, 0, 0, 0, 0, 0, 1 + x[1]]\n")
    player = play("safe", own_learner=OwnLearner.read(tmp_path / "biased.py"), critters=2)
    open_first(player, Tab.SENSES)
    assert "It rates resting highest." in player.texts
    assert "chance" not in player.texts
    player.click_on("Weights")
    assert "Q = sum of lit rows" not in player.texts


@pytest.mark.parametrize("learner", slow_except(["linear", "random"], ["linear", "deep", "random"]))
@pytest.mark.parametrize(("cells", "textures"), [(1, 2), (6, 4), (7, 5), (18, 6)])
def test_no_text_in_the_card_is_tiny_clipped_or_overlapped(play, learner, cells, textures):
    player = play("safe", learner=learner, touch_cells=cells, textures=textures, poison=30, plants=100)
    player.advance(250)
    open_first(player, Tab.SENSES)
    for change in (player.frame, lambda: player.click_on("Weights"), lambda: player.press("d")):
        change()
        for (size, scale), layer in itertools.product(((SHORT, 0.86), (MIDDLING, 1), (TALL, 1.2)), (0, 1)):
            player.board.card.focus.show_layer(layer)
            written = card(player, size, scale).written
            places = [each.rect.inflate(-1, -1.5) for each in written]
            for each, place in zip(written, places, strict=True):
                assert "…" not in each.text and FRect((0, 0), size).contains(place) and each.rect.h >= 10, each
                assert not each.text or len(place.collidelistall(places)) == 1, (each, size)


def test_berries_are_on_the_sides_from_which_a_plant_is_good(play):
    player, seen = play("hidden"), []
    run = player.run
    assert (pygame.surfarray.array3d(player.surface) == BERRY).all(axis=2).sum() > 500
    for _ in range(400):
        grid = run.world.grid.copy()
        run.advance(1)
        body = run.world.bodies[0]  # it acts first, so in the grid as it was
        if body.outcome in (ATE, POISONED):
            (sides,) = ripe_sides(grid, np.array([[body.row, body.column]], int))
            seen.append(bool(sides >> (int(body.heading) + 3) % 6 & 1))
            assert seen[-1] == (body.outcome == ATE)
    assert set(seen) == {True, False}


def test_a_divergence_is_explained_once_in_plain_words_with_its_critter_on_show(play):
    player = play("safe", (1024, 640), learning_rate=1)
    player.advance(1000)
    blamed = int(player.run.state.brains[0].divergence.critter)
    assert player.screen.count("diverged") == 1
    assert f"{name_of(blamed)}'s network diverged" in player.screen
    assert "_" not in player.screen and "…" not in " ".join(
        player.texts[player.texts.index("The run has stopped") :][:5]
    )
    assert {f"Critter {blamed}", "Q = sum of lit rows"} <= set(player.texts)
    player.click_on("Start again")
    assert "diverged" not in player.screen


def test_predators_are_counted_apart_and_every_action_has_its_colour_in_the_key(play):
    player = play("safe", **{"predators.count": 3})
    assert {"16 of 16 alive", "16 of 16 alive, and 3 predators"} <= set(player.texts)
    for name, colour in zip(ACTION_NAMES, theme.ACTIONS, strict=True):
        (swatch,) = (hit.rect for hit in player.app.screen.pen.hits if hit.tip == name)
        assert player.surface.get_at(player.pixels(swatch.center))[:3] == colour


def test_the_feed_tells_how_a_critter_starved(play):
    always_moves = {"1": {thing: [1000, 0, 0, 0, 0, 0, 0] for thing in THING_NAMES[:4]}}
    player = play("safe", critters=1, plants=0, rocks=150, learning_rate=0, wiring=always_moves)
    player.advance(500)
    assert f"{name_of(0)} starved, stuck at a rock, having never eaten" in player.texts


def test_the_feed_tells_only_of_skills_that_are_in_the_weights(play):
    player, found = play("safe", critters=4, start_energy=1e4, max_energy=1e4), set()
    run, skills = player.run, player.board.skills
    for _ in range(400):
        run.advance(5)
        skills.watch(run)
        for news in (news for news in skills.news if news.step == run.steps):
            name, skill = news.text.split(" has learned to ")
            layers = run.weights([name_of(number) for number in range(4)].index(name))
            thing, cell, action = {"eat": (PLANT, 0, 0), "turn to a plant": (PLANT, 5, 5)}.get(skill, (ROCK, 0, 0))
            best = q_of(layers, np.where(np.arange(6) == cell, TEXTURE_OF[4][thing], EMPTY), 4).argmax()
            assert (best == action) == (thing == PLANT)
            found.add(skill)
    assert found == {"eat", "turn to a plant", "keep off rocks"}
    assert any("has learned to" in news.text for news in latest_news(run, 4, skills.news))
    player.press("r")
    assert "has learned" not in player.screen


def test_a_divergence_in_a_race_is_explained_once(play):
    player = play("safe", learning_rate=1)
    player.session.start_race({"learning_rate": 0.05})
    player.advance(1000)
    assert player.screen.count("diverged") == 1
