"""The campaign, played with the mouse and the keys."""

import errno
import json
import os
import shutil

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.lab.campaign.level_settings import stops
from game.lab.campaign.solution import read_solution
from game.lab.own_code.learners import OwnLearner
from game.levels.loading import bundled, open_level
from game.play.campaign import judged_run, manual_level
from game.play.campaign.progress import Profile
from game.render.critters.hex_board import centre_of
from game.render.toolkit.actions import Call
from game.sim.critters.hexes import CELL_NAMES
from game.sim.level import MazeLevel
from tests.campaign.test_levels import EXERCISES, MAIN_PATH, NAMES, SOLUTIONS
from tests.helpers import CS200, ROOT
from tests.window.conftest import rewrite, slow_except
from tests.window.test_legibility import SMALL, faults_at_each_size

WITH_A_TOOL_OR_KEYS = [name for name in NAMES if name != "tournament"]  # that one is a match: see test_arena.py
LESSON = """\
title = "{title}"
maze = '''
S..
.#G
'''
[challenge]
prove = true
trials = 5
allow = ["learning_rate"]
"""


def set_slider(player, key, value):
    answer_any_question(player)
    values = stops(player.scene.draft.built, player.scene.draft.level, key)
    player.slide(key, to=values.index(value) / (len(values) - 1))


def click_action(player, action):
    player.click(player.pixels(player.place_of(action).center))


def skip(player):
    player.press("j")
    for _ in range(12):
        player.frame(0.2)


def open_map(player):
    player.press("l")
    for _ in range(40):
        player.frame()


def draw_wire(player, place, texture, action):
    wiring = player.scene.wiring
    if Call(wiring.pick, place, texture) not in [hit.action for hit in player.app.screen.pen.hits]:
        (shown,) = (
            hit for hit in player.app.screen.pen.hits if hit.action in [Call(wiring.pick, place, t) for t in range(6)]
        )
        player.click(player.pixels(shown.rect.center))
    ends = Call(wiring.pick, place, texture), Call(wiring.connect, action)
    player.drag(*(player.pixels(player.place_of(end).center) for end in ends))


def answer_any_question(player):
    if player.scene.exercise.is_locked:
        skip(player)
        player.press("return")
        player.click_on(player.scene.card.message.answers[0].label)
        player.click_on("Undo all")


def set_up(player, solution):
    """Build a solution with the mouse, as a player would."""
    answer_any_question(player)
    scene = player.scene
    answer_any_question(player)
    for key, value in sorted(solution.settings.items(), key=lambda item: item[0] != "learner"):
        if key == "felt_cells":
            felt = set(scene.draft.built.settings.felt)
            wanted = {number - 1 for number in value}
            for cell in [*wanted - felt, *felt - wanted]:
                (hit,) = (hit for hit in player.app.screen.pen.hits if hit.tip.startswith(f"{CELL_NAMES[cell]}:"))
                player.click(player.pixels(hit.rect.center))
        elif key == "wiring":
            settings = scene.draft.built.settings
            wanted = type(settings).model_validate(settings.model_dump(exclude_unset=True) | {"wiring": value})
            changes = (wanted.wired_weights - settings.wired_weights).astype(int)
            for wire in np.argwhere(changes).tolist():
                draw_wire(player, *wire)
                player.slide("weight", to=0.5 + wanted.wired_weights[tuple(wire)] / 18)
        else:
            set_slider(player, key, value)
    for row, column, word in solution.pieces:
        click_action(player, Call(scene.pieces.take, word))
        is_maze = isinstance(scene.draft.level, MazeLevel)
        player.click(player.cell(row, column) if is_maze else centre_of(scene.views[0], row, column))


def play_by_hand(player, moves):
    player.press("escape")
    for move in map(int, moves):
        if isinstance(player.scene.card.level, MazeLevel):
            player.press(["left", "down", "right", "up"][move])
            if player.board.is_working:
                player.frame(1)
        else:
            click_action(player, Call(player.board.act, move))
    for _ in range(3):
        player.frame(1)


@pytest.mark.parametrize(
    "name", slow_except(["blindfold", "twins", "fool", "leak", "be_a_critter", "wired", "numb"], WITH_A_TOOL_OR_KEYS)
)
def test_each_level_is_won_on_the_screen_and_all_of_it_can_be_read(play, name, data_folder, cli, monkeypatch):
    solution = read_solution(SOLUTIONS / f"{name}.toml")
    monkeypatch.setattr(manual_level.secrets, "randbelow", lambda _: solution.seed)
    player = play(name, SMALL)
    assert faults_at_each_size(player) == []
    if solution.moves:
        play_by_hand(player, solution.moves)
    else:
        skip(player)
        assert "Not this time" in player.texts
        assert faults_at_each_size(player) == []
        player.resize(SMALL)
        player.press("r")
        player.frame(5)
        set_up(player, solution)
        assert faults_at_each_size(player) == []
        player.press("space")
        for _ in range(8):
            player.frame(1)
        assert faults_at_each_size(player) == []
        player.press("n")
        assert faults_at_each_size(player) == []
        skip(player)
    assert "Perfect" in player.screen
    assert faults_at_each_size(player) == []
    player.press("escape")
    assert faults_at_each_size(player) == []
    handed_in = cli("run", "--challenge", "--json", "--solution", data_folder / f"solutions/{name}.toml").json
    assert handed_in["measures"] == Profile().tries[name][-1].measures


@pytest.mark.parametrize("name", ["ripples", "leak", "numb"])
def test_watching_takes_twenty_to_forty_seconds_and_speeds_up(play, name):
    player, steps = play(name, SMALL), [0]
    player.press("space")
    while not player.scene.card.result:
        player.app.update(1 / 20, 5)
        steps.append(player.run.steps)
    assert 20 <= len(steps) / 20 <= 45
    assert steps[40] <= 30
    assert steps[-10] - steps[-30] > 5 * steps[20]


@given(st.integers(40, 10**9))
def test_any_length_of_run_is_shown_in_the_same_time(total):
    shown = seconds = 0
    while shown < total:
        shown, seconds = shown + judged_run.speed_at(int(shown), total) / 60, seconds + 1 / 60
    assert 18 <= seconds <= 22


def test_hints_come_only_after_losses_and_tries_are_kept_once_each(play):
    hints = open_level("twins").level.settings.challenge.hints
    player = play("twins")
    assert "Hint" not in player.screen
    for number, k in enumerate([1, 3]):
        set_slider(player, "k", k)
        skip(player)
        assert f"Hint: {hints[number]}" in player.screen
        skip(player)
    set_slider(player, "k", 12)
    skip(player)
    set_slider(player, "k", 9)
    player.quit()

    player = play("twins")
    assert ([each.stars for each in Profile().tries["twins"]], player.run.level.k) == ([0, 0, 0, 1], 9)
    click_action(player, Call(player.scene.restore_try, 4))
    assert player.run.level.k == 12
    player.click_on("Go on")
    player.press("return")
    assert "A crowded table" in player.texts


def test_the_lesson_waits_for_three_stars_or_for_going_on(play):
    lesson = open_level("twins").level.settings.challenge.lesson
    player = play("twins", k=12)
    skip(player)
    assert lesson not in player.screen
    player.click_on("Go on")
    assert lesson in player.screen
    set_up(player, read_solution(SOLUTIONS / "twins.toml"))
    skip(player)
    assert lesson in player.screen


def test_every_stars_limit_is_shown_from_the_start(play):
    assert {"Steps in all: at most 1,650", "Step limit: at most 40"} <= set(play("ripples").texts)


@pytest.mark.slow
def test_the_card_of_a_level_with_births_goes_on_to_a_living_critter(play):
    player = play("born_knowing")
    skip(player)
    player.press("escape", "n")
    assert "Senses" in player.texts


def test_a_worse_try_does_not_replace_the_solution_to_hand_in(play, data_folder):
    player = play("twins")
    best = read_solution(SOLUTIONS / "twins.toml")
    for k in (12, best.settings["k"], 13):
        set_slider(player, "k", k)
        skip(player)
    assert read_solution(data_folder / "solutions/twins.toml") == best


def test_each_blind_try_has_a_new_maze_and_the_robots_is_none_of_them(play):
    player = play("blindfold")
    mazes = [player.run.maze]
    for _ in range(4):
        mazes.append(player.board.walker.level.maze)
        player.press("r")
    assert len({maze.exits.tobytes() for maze in mazes}) == 5
    assert len({maze.shortest for maze in mazes}) == 1


def test_each_of_five_seeds_can_be_watched(play, cli):
    player = play("numb")
    skip(player)
    player.press("escape")
    click_action(player, Call(player.scene.attempt.show_seed, 3))
    player.frame()
    level = open_level("numb").level.settings
    alone = cli("run", "numb", "--json", "--seed", level.seed + 3, "--steps", level.challenge.steps).json
    assert (player.run.digest(), player.scene.card.result) == (alone["digest"], None)


def test_a_divergence_is_explained_once_and_the_camera_goes_to_the_critter_that_it_blames(play):
    player = play("blowup", SMALL)
    skip(player)
    assert player.screen.count("diverged") == 1
    assert player.board.card.focus.animal == player.run.diverged_animal


def test_a_piece_cannot_wall_the_flag_in_and_a_second_click_lifts_it(play):
    player = play("fool")
    player.press("return")
    maze = player.run.maze
    row, column = maze.start
    beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    beside = [cell for cell in beside if maze.contains(cell) and not maze.solid[cell]]
    for cell in beside:
        player.click(player.cell(*cell))
    assert "no way to the flag" in player.screen
    assert len(player.scene.draft.solution.pieces) == len(beside) - 1
    for cell in beside[:-1]:
        player.click(player.cell(*cell))
    assert player.run.maze == maze


def test_nothing_in_a_sandbox_counts(play):
    player = play("twins", learning_rate=1, k=12)
    assert "does not allow changing learning_rate" in player.screen
    player.press("j")
    assert player.run.proved
    player = play("twins", k=12)
    player.press("e")
    player.press("j")
    assert (player.run.proved, player.run.level.k, Profile().won) == (True, 12, set())


def test_released_progress_keeps_its_wins(play, data_folder):
    released = {"version": 1, "won": ["be_a_critter", "numb"], "hints_seen": ["levels"], "text_size": 1.15, "later": 3}
    data_folder.mkdir()
    (data_folder / "progress.json").write_text(json.dumps(released))
    player = play("cs200")
    open_map(player)
    player.click_on("Exercises")
    assert f"1 of {3 * len(EXERCISES)}" in player.texts
    player.click_on("Campaign")
    assert f"1 of {3 * len(MAIN_PATH)}" in player.texts
    player.click_on("Hand in")
    assert str(data_folder / "solutions") in player.screen
    player.press("return")
    assert "1.2  Wire a brain" in player.texts
    skip(player)
    assert json.loads((data_folder / "progress.json").read_text()).items() >= released.items()


@pytest.mark.parametrize("tab", ["Campaign", "Exercises", "Sandboxes"])
def test_the_map_and_the_sandboxes_can_be_read(play, tab):
    player = play("cs200", SMALL)
    open_map(player)
    player.click_on(tab)
    for size in [(1920, 1080), (1440, 900), SMALL]:
        player.resize(size)
        for _ in range(20):
            player.frame()
    for _ in {"Campaign": MAIN_PATH, "Exercises": EXERCISES}.get(tab, [0]):
        assert faults_at_each_size(player) == []
        player.press("right")


def test_a_folder_is_a_chapter_in_order_and_its_solutions_can_be_checked(play, tmp_path, data_folder, cli):
    (folder := tmp_path / "Week 3").mkdir()
    for name, title in [("10 last", "Last"), ("2 Second", "Second"), ("1 first", "First")]:
        (folder / f"{name}.toml").write_text(LESSON.format(title=title))
    (folder / "11 extra.maze").write_bytes(CS200)
    (folder / "README.txt").write_text("Do these by Friday.")
    player = play("cs200")
    player.post(pygame.DROPFILE, file=str(folder))
    for _ in range(5):
        player.frame()
    assert [text for text in player.texts if text in ("First", "Second", "Last")] == ["First", "Second", "Last"]
    assert "0 of 9" in player.texts
    player.press("return")
    set_slider(player, "learning_rate", 1)
    skip(player)
    player.click_on("Next level")
    assert "2  Second" in player.texts
    rewrite(folder / "2 Second.toml", LESSON.format(title="Changed"))
    player.frame(1)
    assert "2  Changed" in player.texts

    teachers = shutil.move(folder, tmp_path / "Week")
    (row,) = map(
        json.loads, cli("solutions", data_folder / "solutions", "--chapter", teachers, "--json").out.splitlines()
    )
    assert (row["level"], row["stars"]) == ("Week/1 first", 3)
    other = shutil.copytree(teachers, tmp_path / "Week 4")
    assert cli("solutions", data_folder / "solutions", "--chapter", other).status == 1
    player = play("cs200")
    open_map(player)
    assert "Chapters" not in player.texts


@pytest.mark.slow
def test_the_players_own_learner_is_judged_but_leaves_no_solution(play, data_folder):
    player = play(bundled()["ripples"], own_learner=OwnLearner.read(ROOT / "examples/my_robot.py"), step_limit=100)
    skip(player)
    assert (Profile().won, (data_folder / "solutions").exists()) == ({"ripples"}, False)


@pytest.mark.slow
def test_a_corrected_learner_is_judged_afresh(play, tmp_path):
    source, path = (ROOT / "examples/my_robot.py").read_text(), tmp_path / "robot.py"
    path.write_text(source.replace("self.settings.learning_rate", "0.01"))
    player = play("twins", own_learner=OwnLearner.read(path), k=12)
    skip(player)
    rewrite(path, source)
    player.press("r")
    skip(player)
    assert [each.stars for each in Profile().tries["twins"]] == [0, 1]


def test_the_file_to_hand_in_follows_the_levels_rules_and_comes_back_if_it_is_lost(play, tmp_path, data_folder, cli):
    (path := tmp_path / "mine.toml").write_text(LESSON.format(title="Mine").replace("trials = 5", "trials = 50"))
    player, file = play(path, learning_rate=1), data_folder / f"solutions/{tmp_path.name}/mine.toml"
    skip(player)
    file.unlink()
    skip(player)
    assert read_solution(file).settings == {"learning_rate": 1}
    rewrite(path, path.read_text() + "choices.learning_rate = [0.3, 0.5]")
    player = play(path)
    set_slider(player, "learning_rate", 0.5)
    skip(player)
    assert cli("run", path, "--challenge", "--json", "--solution", file).json["stars"] == 3


def test_a_walk_is_kept_the_moment_that_it_ends(play):
    player = play("headwind")
    for move in read_solution(SOLUTIONS / "headwind.toml").moves:
        player.press(["left", "down", "right", "up"][int(move)])
    assert Profile().won == {"headwind"}


def test_a_slider_can_be_set_to_what_another_learner_has_by_default(play, tmp_path):
    goal = LESSON.format(title="Mine").replace('["learning_rate"]', '["learner", "learning_rate"]')
    (path := tmp_path / "mine.toml").write_text(goal)
    player = play(path)
    set_slider(player, "learner", "q")
    set_slider(player, "learning_rate", 0.1)
    assert player.run.level.settings.value("learning_rate") == 0.1


@pytest.fixture
def full_disk(monkeypatch):
    """No file can be written until `undo` is called."""

    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        yield patch


def test_a_star_won_on_a_full_disk_is_saved_on_quitting(play, full_disk, data_folder):
    player = play("twins", k=12)
    skip(player)
    assert Profile().won == set()
    full_disk.undo()
    assert player.quit() == []
    assert [each.stars for each in Profile().tries["twins"]] == [1]
    assert read_solution(data_folder / "solutions/twins.toml").settings == {"k": 12}


def test_a_full_disk_warns_that_the_progress_is_not_saved(play, full_disk):
    player = play("twins", k=12)
    skip(player)
    warning = player.app.popups.toast
    assert warning.startswith("Your progress is not saved") and "No space left on device" in warning
    assert warning.endswith("The game will try again when you quit.")
    (remark,) = player.quit()
    assert remark.startswith("Your progress is not saved") and "try again" not in remark


def test_a_piece_is_named_by_its_type_of_cell_even_if_the_grid_has_none_yet(play, tmp_path):
    (path := tmp_path / "pieces.toml").write_text(
        """
        grid = "S . . . G"
        cells.a = { reward = -7, then = "end" }
        cells.b = { reward = -50, then = "S" }
        cells.c = { reward = 2 }
        challenge = { steps = 100, at_least = { finished = 1 }, pieces = ["a", "b", "c"], most_pieces = 2 }
        """
    )
    assert {"Pit −7", "Cliff −50", "Pays +2"} <= set(play(path).texts)
