"""The numbers on the screen are the learner's own."""

import numpy as np
import pygame
import pytest

from game.api import load
from game.render.critters.hex_board import centre_of
from game.render.toolkit import theme
from game.render.toolkit.actions import Call
from tests import oracles


def number(value, decimals=2):
    return f"{value:.{decimals}f}".replace("-", "−")


def test_this_step_shows_the_update_that_was_made(play):
    player = play("cs200")
    player.advance(123)
    before, here = np.nan_to_num(player.run.values()), player.run.cell
    player.press(".")
    there, after = player.run.trail()[-1], player.run.values()
    equation = f"{after[here]:.2f} = 0.1 × (1 + {before[there]:.2f}) + 0.9 × {before[here]:.2f}"
    assert equation in " ".join(player.screen.split())
    assert all(number(before[cell]) in player.texts for cell in oracles.neighbours(player.run.maze, here))


def test_an_unvisited_cell_does_not_look_like_a_zero(play):
    player = play("cs200", learning_rate=0)
    player.advance(5)
    visited, unvisited = (player.surface.get_at(player.cell(*cell))[:3] for cell in ((4.3, 0.3), (4.3, 4.3)))
    assert (visited, unvisited) == (tuple(theme.STEPS_RAMP[0]), theme.WELL)


def test_a_cell_lights_its_slot_and_a_slot_its_cells(play):
    player = play("cs200", k=3, capacity=40)
    player.advance(500)
    player.hover(player.cell(1, 4))
    player.frame()
    assert "cells (1, 4) = (2, 1): key 8, slot 8, 1 probe" in player.texts
    title = next(written.rect for written in player.app.screen.pen.written if written.text == "Hash table")
    player.hover(player.pixels((title.x + 26 * 4.5, title.bottom + 22)))
    assert player.board.hovered_key == 4
    assert "cells (0, 3) = (1, 0): key 4, slot 4, 1 probe" in player.texts


def test_the_k_study_is_the_classic_table(play):
    player = play("wide")
    player.press("space", "k")
    while not (player.board.study and player.board.study.is_done):
        player.frame()
    for k in (5, 16):
        summary = load("wide", k=k).advance(trials=1000)
        assert player.board.study.results[k] == (summary["last_trial_steps"], summary["table_used"])
        assert str(summary["table_used"]) in player.texts


@pytest.mark.parametrize("size", [(1024, 640), (1440, 900), (2560, 1440)])
@pytest.mark.parametrize("wheel", [0, 3, 9])
def test_a_click_picks_the_critter_drawn_there(play, size, wheel):
    player = play("safe", size)
    player.advance(40)
    for critter in (0, 7, 15):
        body = player.run.world.bodies[critter]
        player.press("0")
        player.hover(centre_of(player.scene.views[0], body.row, body.column))
        for _ in range(wheel):
            player.post(pygame.MOUSEWHEEL, y=1, x=0)
        point = centre_of(player.scene.views[0], body.row, body.column)
        assert player.surface.get_at(point)[:3] != theme.CARD
        assert player.surface.get_at(point).r > 180, "a critter is drawn here"
        player.click(point)
        assert f"Critter {critter}" in player.texts


def test_the_network_panel(play, capsys):
    player = play("safe")
    player.advance(300)
    player.press("n")
    player.click_on("Weights")
    (weights,), felt = player.run.weights(0), player.run.sense()[0]
    reward = player.run.world.bodies[0].reward
    q = np.eye(4)[felt].ravel() @ weights
    assert all(number(value) in player.texts for value in q)
    assert f"target = {number(reward)} + 0.8 × {number(q.max())} = {number(reward + 0.8 * q.max())}" in player.texts

    (weights,) = player.run.weights(0)
    switch = player.place_of(Call(player.board.card.imagine, 0, 1))
    player.click(player.pixels((switch.right + 20, switch.centery)))
    player.hover((5, 5))
    assert f"weight from front: plant to move = {number(weights[1, 0], 4)}" in player.texts

    digest, felt[0] = player.run.digest(), 1
    player.click(player.pixels(switch.center))
    assert all(number(value) in player.texts for value in np.eye(4)[felt].ravel() @ weights)
    assert player.run.digest() == digest

    player.press("p")
    printed = [line.split()[-7:] for line in capsys.readouterr().out.splitlines()[2:]]
    np.testing.assert_allclose(np.array(printed, float), weights, atol=1e-5)


def test_a_dead_critter_leaves_its_network_on_view(play):
    player = play("safe", plants=0)
    player.press("]", "]", "[", "[")
    player.advance(2000)
    assert "Critter 15" in player.texts
    assert "died at step" in player.screen
    player.click_on("Weights")
    assert "Q = sum of lit rows" in player.texts
