"""Grids in the window: what is drawn and said is what the rules and the learner did."""

import itertools
import threading
from dataclasses import replace

import numpy as np
import pytest

from game.api import load
from game.lab.own_code.learners import OwnLearner
from game.play.maze import trial_board, trial_session
from game.render.maze import actors
from game.render.maze.actors import last_move, pose_at
from game.render.maze.marks import centre_of
from game.render.maze.maze_panels import describe
from game.render.maze.overlays import value_range
from game.render.still import still
from game.render.toolkit import fonts, theme
from game.sim.maze.scoreboard import RETURN
from game.sim.registry import MAZE_LEARNERS
from tests.helpers import ROOT
from tests.window.conftest import slow_except

GRIDS = ["four_by_three", "jumps", "corners", "windy", "cliff", "lake", "big_lake", "dyna", "blocking", "shortcut"]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def start_race(player, learner=None, **sliders):
    player.press("x")
    if learner:
        player.choose_learner(learner)
    for key, share in sliders.items():
        player.slide(key, to=share)
    player.click_on("Start the race")


def check_words(player):
    pen = player.app.screen.pen
    written = [each for each in pen.written if each.text.strip()]
    assert [each.text for each in written if not pen.area.contains(each.rect)] == []
    pairs = itertools.combinations(written, 2)
    assert [(a.text, b.text) for a, b in pairs if a.rect.inflate(-1, -2).colliderect(b.rect.inflate(-1, -2))] == []


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
@pytest.mark.parametrize("level", GRIDS)
def test_no_words_overlap_in_any_grid(play, level, size):
    player = play(level, size)
    for steps in (0, 700):
        player.advance(steps)
        for key in "dcveeww":
            player.press(key)
            check_words(player)
    player.press("x")
    player.choose_learner("dyna")
    player.slide("slip", to=0.3)
    check_words(player)
    player.click_on("Start the race")
    for steps in (0, 3000):
        player.advance(steps)
        for label in ("Steps", "Return"):
            player.click_on(label)
            check_words(player)


@pytest.mark.slow
@pytest.mark.parametrize("level", ["lake", "cs200"])
def test_no_words_overlap_with_the_largest_text(play, level):
    player = play(level, (1024, 768))
    player.press("u", "u", "e")
    check_words(player)
    player.press("e", "x")
    player.choose_learner("dyna")
    player.slide("slip", to=0.1)
    check_words(player)
    player.click_on("Start the race")
    player.advance(3000)
    check_words(player)


@pytest.mark.parametrize("name", slow_except(["td", "q"], MAZE_LEARNERS))
def test_each_learner_is_chosen_from_the_list_and_shows_its_own_equation(play, name):
    player, learner = play("cliff", (1024, 640)), MAZE_LEARNERS[name]
    player.click_on("Learner: Q-learning")
    check_words(player)
    assert learner.SUMMARY in player.screen
    player.choose_learner(name)
    player.advance(12_000)
    check_words(player)
    assert type(player.run.learner) is learner
    shown = player.screen
    player.resize((1440, 900))
    assert ("Hash table" in player.texts, "hash table" in player.texts) == (learner.COUNTS_STEPS,) * 2
    shown = "".join(shown.split())
    for line, meaning in learner.EQUATIONS.items():
        assert line.translate(str.maketrans("′", "'", "{} ")) in shown
        assert meaning in player.screen
        assert fonts._drawable(fonts._own_file("mono"), set(line)) >= set(line) - {"′"}


@pytest.mark.slow
def test_the_list_says_why_a_learner_cannot_play_and_does_not_take_it(play):
    player = play("windy")
    player.click_on("Learner: SARSA")
    assert "This level has wind" in player.screen
    player.choose_learner("td")
    assert player.run.level.settings.learner == "sarsa"


@pytest.mark.slow
def test_a_solver_waits_to_be_stepped_and_the_sum_under_the_mouse_is_the_next_sweeps(play):
    player = play("four_by_three", learner="value_iteration")
    player.frame(1)
    assert player.run.steps == 0
    player.press(".")
    player.hover(player.cell(0, 1))
    player.frame()
    # After one sweep, the cell on the right is worth 0.8 − 0.2 × 0.04, and the others −0.04.
    assert "right = 0.1 × (−0.04 + 1 × −0.040)  to (0, 1)" in player.texts
    assert "      + 0.8 × (−0.04 + 1 × 0.792)  to (0, 2)" in player.texts
    assert "V(s) = 0.586" in player.texts
    player.press(".")
    assert player.run.value_at((0, 1)) == pytest.approx(0.5856)


@pytest.mark.parametrize("level", [pytest.param("windy", marks=pytest.mark.slow), "lake", "cliff", "jumps"])
def test_the_robot_is_shown_doing_what_it_did(play, level):
    player = play(level, epsilon=1)
    run, view, seen = player.run, player.scene.views[0], set()
    for _ in range(400):
        here = run.cell
        run.advance(1)
        move, aimed = last_move(run), run.learner.note.action
        assert pose_at(view, move, 0).centre == centre_of(view, here)
        assert pose_at(view, move, 1).centre.distance_to(centre_of(view, run.trail()[-1])) < 0.01
        if not move.events:
            assert tuple(np.add(here, STEPS[aimed])) == run.trail()[-1]
        seen |= set(move.events)
    events = {"windy": {"blown"}, "lake": {"slipped", "fell"}, "cliff": {"fell"}, "jumps": {"jumped"}}
    assert seen == events[level] | {"bumped"}


def test_the_trail_joins_only_cells_that_were_walked_between(play, monkeypatch):
    player, strokes = play("jumps", epsilon=1), []
    monkeypatch.setattr(actors, "_stroke", lambda _, start, end, *style: strokes.append(start.distance_to(end)))
    for _ in range(10):
        player.advance(45)
    assert max(strokes) == pytest.approx(player.scene.views[0].cell_width)


def test_a_still_shows_the_cliff_and_the_ice(play):
    cliff, lake = (still(play(name).run, (600, 400)) for name in ("cliff", "lake"))
    assert (cliff == theme.CHASM).all(axis=2).mean() > 0.03
    assert lake[..., 2].mean() > cliff[..., 2].mean() + 20


def test_small_values_get_a_scale_and_digits_of_their_own(play):
    player = play("lake", goal_reward=0.001)
    player.advance(30_000)
    low, high = value_range(player.run)
    assert low == 0 and high / 2 < np.nanmax(player.run.answers.values) <= high
    assert f"value {player.run.value_at((3, 2)):.1e}".replace("e-0", "e−") in describe(player.run, (3, 2), True)


def test_unbounded_values_are_said_to_be(play):
    player = play("jumps", discount_rate=1)
    player.press("d")
    assert "can go round a loop that pays" in player.screen
    player.frame(20)
    assert "no error to show" in player.screen


@pytest.mark.slow
def test_a_grid_is_solved_off_the_windows_thread_and_never_during_a_stroke(play, monkeypatch):
    player, threads, solve = play("four_by_three", learner="value_iteration"), [], trial_board.solve
    monkeypatch.setattr(trial_board, "solve", lambda exact: (threads.append(threading.current_thread()), solve(exact)))
    player.app.worker.threaded = True
    player.press("d", "e")
    player.click_on("Pit")
    player.scene.tool.stroke(player.scene.views[0], player.cell(2, 2))
    player.session.clock.paused = False
    player.frame(20)
    assert "Working out the exact values…" in player.texts
    assert not threads and "values" not in vars(player.run.answers)
    player.scene.end_drag()
    while not trial_session.is_solved(player.run):
        player.frame()
    assert threads and threading.main_thread() not in threads


@pytest.mark.slow
def test_a_solver_jumps_through_a_scripted_change_as_it_does_with_no_window(play):
    player = play("blocking", learner="policy_iteration")
    player.press("j")
    while player.session.jumping_to:
        player.frame()
    assert player.run.digest() == load("blocking", learner="policy_iteration").advance(trials=1000)["digest"]


@pytest.mark.parametrize(
    ("level", "best"), [("cliff", "best possible: −13"), ("four_by_three", "best on average: 0.745"), ("lake", None)]
)
def test_the_graph_has_the_best_return_where_it_is_comparable(play, level, best):
    texts = play(level).texts
    assert "Return of each trial" in texts
    assert [text for text in texts if text.startswith("best ")] == ([best] if best else [])


def test_cut_trials_are_marked_and_count_in_the_line_of_returns(play):
    player = play("cliff", step_limit=30)
    player.advance(1200)
    curve = player.board.graph._curve(0, "")
    returns = player.run.state.scoreboard.latest_returns(50)
    assert len(curve.cut_trials) == player.run.score.cut_trials > 0
    assert np.array_equal(curve.line.y, returns)
    assert np.array_equal(curve.cut_values, returns[curve.cut_trials - 1])
    assert "cut short" in player.texts


@pytest.mark.slow
def test_a_race_names_every_difference_shares_its_scale_and_its_sliders_and_shows_either_side(play):
    player = play("cliff")
    start_race(player, "monte_carlo", epsilon=1)
    player.advance(3000)
    ours, theirs = player.session.runs
    assert player.board.is_stacked
    assert {"learning rate 0.5, epsilon 0.1", "learning rate 0.1, epsilon 1"} <= set(player.texts)
    assert value_range(ours, [theirs]) == value_range(theirs, [ours])
    player.click(player.scene.views[1].to_screen(0.5, 0.5))
    assert "This step: Monte Carlo" in player.texts
    player.slide("slip", to=0.5)
    player.advance(100)
    player.slide("rewind", to=0.5)
    assert [run.state.grid.slip for run in player.session.runs] == [0, 0]
    player.slide("rewind", to=1)
    assert [run.state.grid.slip for run in player.session.runs] == [0.2, 0.2]


@pytest.mark.slow
def test_a_race_of_proofs_names_its_winner(play):
    player = play("cs200")
    start_race(player, "planner")
    player.advance(20_000)
    assert f"Winner: Planner. It proved the shortest path by step {player.session.runs[1].proof.step}" in player.screen


@pytest.mark.slow
def test_a_side_that_is_stuck_does_not_keep_its_old_lead(play):
    player = play("blocking", planning_steps=10)
    start_race(player, bonus=0.45)
    player.advance(2500)
    assert player.run.score.length > 1000
    assert "Ahead: bonus 0.001," in player.screen


@pytest.mark.slow
def test_many_seeds_are_the_runs_that_those_seeds_give_and_name_the_result(play):
    player = play("cliff")
    start_race(player, "expected_sarsa")
    player.advance(2500)
    digests = [run.digest() for run in player.session.runs]
    player.click_on("Many seeds")
    study = player.board.graph.study
    while not study.is_done:
        player.frame()
    check_words(player)
    returns = []
    for seed in range(30):
        run = load("cliff", seed=seed, learner="expected_sarsa")
        run.advance(trials=study.trials)
        returns.append(run.returns())
    assert np.array_equal(study.results(1, RETURN), returns)
    line, last = player.board.graph._curve(1, "").line, np.mean(np.array(returns)[:, -study.trials // 50 :], axis=1)
    assert line.band[1][-1] == pytest.approx(last.mean() + 2.04523 * last.std(ddof=1) / 30**0.5)
    assert "Ahead: Expected SARSA" in player.screen
    assert digests == [run.digest() for run in player.session.runs]


@pytest.mark.slow
def test_walking_follows_the_grids_rules(play):
    player = play("cliff")
    player.press("w", "left", "right", "up", *["right"] * 11, "down")
    assert "Your return is −114, in 15 steps." in player.screen
    player = play("windy")
    player.press("w", *["right"] * 9, *["down"] * 4, "left", "left")
    assert "Your return is −15, in 15 steps." in player.screen
    player = play("jumps")
    player.press("w", *["left"] * 101)
    assert "Your return is −100, in 100 steps." in player.screen


@pytest.mark.slow
def test_a_users_agent_is_shown_as_it_is_and_raced(play):
    player = play("cliff", (1024, 640), own_learner=OwnLearner.read(ROOT / "examples/my_agent.py"))
    player.advance(400)
    player.press(".")
    check_words(player)
    assert f"left {player.run.q_values()[2, 0, 0]:.2f}".replace("-", "−") in describe(player.run, (2, 0), True)
    assert "Learner: " not in player.screen and "Many seeds" not in player.texts
    start_race(player, epsilon=1)
    player.advance(100)
    assert {"epsilon 0.1", "epsilon 1"} <= set(player.texts)


def test_a_race_has_no_winner_by_proof_if_an_edit_bars_one_side_from_proving(play):
    player = play("cs200")
    player.advance(200)
    maze = player.run.maze
    player.run.change(player.run.level.with_maze(replace(maze, goals=np.roll(maze.goals, -1, axis=1))))
    start_race(player, "planner")
    player.advance(5000)
    assert [run.proved for run in player.session.runs] == [False, True]
    assert "Winner" not in player.screen
