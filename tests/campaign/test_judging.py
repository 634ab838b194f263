"""Verdicts, against runs made one at a time; and solutions, as students hand them in."""

import csv
import json
import shutil
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.api import load
from game.lab.campaign.referee import Referee, judge
from game.lab.campaign.solution import Solution, read_solution
from game.levels.loading import open_level
from tests import oracles
from tests.campaign.test_levels import SOLUTIONS

WORLD = """\
seed = 7
[challenge]
steps = 300
seeds = 3
at_least = {{ mean_reward = {goal} }}
allow = ["felt_cells", "learning_rate"]
choices.learning_rate = [0.01, 0.2]
stars = {{ at_least = {{ alive = {alive} }}, at_most = {{ weights = {weights} }} }}
"""


@pytest.mark.parametrize(
    ("goal", "alive", "weights", "stars"), [(5, 0, 99, 0), (-9, 17, 55, 1), (-9, 17, 56, 2), (-9, 0, 56, 3)]
)
def test_seeds_are_judged_by_their_mean_and_each_bound_adds_a_star(cli, tmp_path, goal, alive, weights, stars):
    (path := tmp_path / "mine.toml").write_text(WORLD.format(goal=goal, alive=alive, weights=weights))
    alone = [load(path, seed=seed, felt_cells=[1, 6]).advance(300) for seed in (7, 8, 9)]
    outcome = cli("run", path, "--challenge", "--json", "--set", "felt_cells=1,6")
    assert outcome.json["measures"] == {
        "alive": pytest.approx(mean(each["alive"] for each in alone)),
        "weights": 2 * 4 * 7,
        "mean_reward": pytest.approx(mean(each["reward_per_starter"] for each in alone)),
    }
    assert (outcome.json["stars"], outcome.json["won"], outcome.status) == (stars, stars > 0, 0 if stars else 1)


@pytest.mark.slow
@given(st.sampled_from(["ripples", "edge", "leak"]), st.integers(2, 40))
def test_measuring_on_the_way_does_not_change_the_verdict(name, samples):
    level, solution = open_level(name).level, read_solution(SOLUTIONS / f"{name}.toml")
    assert Referee(level, solution, samples=samples).finish() == judge(level, solution)


def test_blocks_are_judged_as_the_plain_rule_would_learn_them(cli):
    path = SOLUTIONS / "fool.toml"
    summary, level = cli("run", "--challenge", "--solution", path, "--json").json, open_level("fool").level
    blocks = level.maze.solid.copy()
    for row, column, _ in read_solution(path).pieces:
        blocks[row, column] = True
    maze = type(level.maze).from_floor(~blocks, level.maze.start, level.maze.goals)
    rate = level.settings.value("learning_rate")
    assert summary["steps"] == sum(oracles.td(maze, level.k, rate, summary["trials"], level.step_limit)[1])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('level = "twins"\n[settings]\nlearning_rate = 1', "does not allow changing learning_rate"),
        ('level = "twins"\n[settings]\nchallenge.trials = 1', "does not allow changing challenge.trials"),
        ('level = "twins"\n[settings]\nk = "many"', "k must be a whole number"),
        ('level = "twins"\npieces = [[1, 1, "#"]]', "allows no pieces"),
        ('level = "twins"\nmoves = "0123"', "has no moves"),
        ('level = "twins"\nk = 6', "has no 'k'"),
        ('level = "planning"\n[settings]\nplanning_steps = 101', "from 0 to 100"),
        ('level = "twins"\n[settings]\nk = 500', "from 1 to 20"),
        ('level = "planning"\n[settings]\nlearner = "sarsa"', "q, dyna, planner"),
        ('level = "leak"\npieces = [[0, 0, "."]]', "cannot go at 0,0"),
        ('level = "leak"\npieces = [[-1, 1, "."]]', "cannot go at -1,1"),
        ('level = "leak"\npieces = [[0, 1, "#"]]', "no piece '#'"),
        ('level = "leak"\npieces = [[0, 1, "."], [0, 1, "."]]', "one cell"),
        ('level = "headwind"\nmoves = "25"', "move 2 of the solution"),
        ('level = "headwind"\nmoves = "up"', "each move is a digit"),
        ('level = "../../mazes/twins"', "not bundled"),
        ("", "names no level"),
        ("level = twins", "not valid TOML"),
    ],
)
def test_a_bad_solution_is_refused_with_its_cause(cli, tmp_path, text, cause):
    (path := tmp_path / "answer.toml").write_text(text)
    outcome = cli("run", "--challenge", "--solution", path)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err


def test_a_solution_is_for_one_level_and_a_walk_must_be_finished(cli):
    assert "is a solution to twins" in cli("run", "ripples", "--challenge", "--solution", SOLUTIONS / "twins.toml").err
    walk = read_solution(SOLUTIONS / "blindfold.toml")
    assert judge(open_level("blindfold").level, walk.but(moves=walk.moves[:-1])).stars == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_solution_may_be_typed_on_any_computer(tmp_path, encoding):
    (path := tmp_path / "answer.toml").write_bytes(
        '\r\nLevel = "Twins"\r\n\r\n[Settings]\r\nK = 6\r\n'.encode(encoding)
    )
    assert read_solution(path) == Solution(level="Twins", settings={"k": 6})


def test_solutions_in_one_folder_under_different_names_keep_their_rows(cli, tmp_path):
    for name in ("al", "al (1)", "bo"):
        shutil.copy(SOLUTIONS / "twins.toml", tmp_path / f"{name}.toml")
    assert cli("solutions", tmp_path, "--out", tmp_path / "stars.csv").status == 0
    assert len((tmp_path / "stars.csv").read_text("utf-8-sig").splitlines()) == 1 + 2


def test_a_class_is_checked_with_one_command_whatever_is_in_it(cli, tmp_path):
    for student, names in {"first": ["twins", "headwind"], "=second": ["twins"]}.items():
        (folder := tmp_path / "class" / student / "solutions").mkdir(parents=True)
        for name in names:
            shutil.copy(SOLUTIONS / f"{name}.toml", folder)
    (folder / "ripples.toml").write_text("")
    (folder / "broken.toml").write_bytes(b"\0\xff")
    (folder / "._twins.toml").write_bytes(b"\0")
    (folder / "twins (1).toml").write_text('level = "twins"')
    (tmp_path / "class/Zoë").mkdir()
    outcome = cli("solutions", tmp_path / "class", tmp_path / "class/first", "--out", tmp_path / "stars.csv")
    assert (tmp_path / "stars.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    rows = list(csv.DictReader((tmp_path / "stars.csv").read_text("utf-8-sig").splitlines()))
    assert sorted((row["student"], row["level"], row["stars"]) for row in rows) == [
        ("'=second", "broken", "0"),
        ("'=second", "ripples", "0"),
        ("'=second", "twins", "3"),
        ("Zoë", "", "0"),
        ("first", "headwind", "3"),
        ("first", "twins", "3"),
    ]
    assert outcome.status == 1
    assert "first: levels won 2, stars 6" in outcome.out
    good = cli("solutions", tmp_path / "class/first", "--json")
    assert (good.status, [json.loads(line)["stars"] for line in good.out.splitlines()]) == (0, [3, 3])
    assert {json.loads(line)["student"] for line in good.out.splitlines()} == {"first"}
    assert cli("solutions", tmp_path / "class", "--out", tmp_path / "missing/stars.csv")[:2] == (2, "")
    (tmp_path / "names.csv").write_text("a class list")
    assert cli("solutions", tmp_path / "class", "--out", tmp_path / "names.csv").status == 2


@pytest.mark.parametrize(
    ("goal", "stars"),
    [
        ("prove = true", 3),
        ("at_most = { table_used = 9 }", 3),
        ("allow = ['k']", 3),
        ("steps = 2", 3),
        ("steps = 1", 0),
    ],
)
def test_a_released_walk_opens_whatever_else_its_goal_names(tmp_path, goal, stars):
    (path := tmp_path / "walk.toml").write_text(f"maze = '''\n..S.G\n'''\n[challenge]\nwalk = true\n{goal}")
    level = open_level(path).level
    assert judge(level, Solution(moves="22"[: level.settings.challenge.steps])).stars == stars
