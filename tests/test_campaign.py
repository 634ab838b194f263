import pytest

from game.levels.catalogue import CAMPAIGN
from game.levels.loading import open_level
from game.play.common.sliders import stops

SOLUTIONS = {
    "ripples": {"step_limit": 100},
    "optimist": {"epsilon": 0},
    "twins": {"k": 12},
    "crowded": {"k": 10},
    "patience": {"learning_rate": 1},
    "planning": {"learner": "planner"},
    "hasty": {"exploitation_rate": 0.01},
    "farsighted": {"discount_rate": 0.9},
    "numb": {"touch_cells": 3},
    "toadstools": {"textures": 5},
    "hunted": {"touch_cells": 18},
    "blowup": {"learning_rate": 0.1},
    "replay": {"learner": "replay"},
    "hidden": {"learner": "deep"},
}


def test_every_challenge_has_a_recorded_solution():
    assert set(CAMPAIGN) - set(SOLUTIONS) == {"cs200", "safe", "blindfold"}  # the window's tests walk the last


@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_start_loses_and_a_solution_on_the_sliders_wins(cli, name):
    level = open_level(name).level
    for key, value in SOLUTIONS[name].items():
        assert key in level.settings.challenge.allow
        assert value in (level.settings.LEARNERS if key == "learner" else stops(level, level, key))
    assert level.settings.brief
    assert level.settings.challenge.lesson
    solution = [f"--set={key}={value}" for key, value in SOLUTIONS[name].items()]
    assert not cli("run", name, "--challenge", "--json").json["won"]
    assert cli("run", name, "--challenge", "--json", *solution).json["won"]
