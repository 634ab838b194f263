"""The one view of every task."""

import pytest

from game.render.toolkit.widgets import precise


def test_the_table_and_the_update_show_the_learners_own_numbers(play):
    player = play("random_walk", learning_rate=0.5)
    player.advance(40)
    before = player.run.q_values().copy()
    player.press(".")
    last, q = player.run.last_step, player.run.q_values()
    target = last.reward + (0 if last.done else before[last.next_state, 0])
    error, new = target - before[last.state, 0], q[last.state, 0]
    assert f"target {precise(target)}   TD error {precise(error)}   new Q {precise(new)}" in player.texts
    assert {precise(value) for value in q[player.run.level.can_stand, 0]} <= set(player.texts)
    assert {"left", "right", "p 0.5, +1"} <= set(player.texts)  # the diagram


@pytest.mark.parametrize("level", ["gym:Taxi-v4", "gym:Blackjack-v1"])
def test_rewinding_and_racing_are_exact(play, level):
    player = play(level)
    player.advance(300)
    digest = player.run.digest()
    player.advance(200)
    player.session.seek(300)
    player.frame()
    assert player.run.digest() == digest
    player.press("x")
    player.click_on("Start the race")
    player.advance(400)
    assert len({(run.steps, run.digest()) for run in player.session.runs}) == 1
    assert player.run.steps == 700


def test_tab_comes_back_to_the_task_and_editing_explains_itself(play):
    player = play("bandit")
    player.press("tab", "tab", "e")
    assert player.session.opened.name == "bandit"
    assert "edited in its file" in player.screen


@pytest.mark.slow
def test_pointing_at_a_row_shows_its_bellman_sum(play):
    player = play("random_walk", learner="value_iteration")
    player.press(".", ".")
    player.frame(seconds=30)  # until the passing message has gone
    row = next(each.rect for each in reversed(player.app.screen.pen.written) if each.text == "D")
    player.hover(player.pixels(row.center))
    player.frame()
    assert "s = D" in player.texts
    assert "V(s) = 0.250" in player.texts
