"""Each level of the campaign can be won with three stars, and cannot be won cheaply."""

import json
from pathlib import Path

import numpy as np
import pytest

from game.errors import InputError
from game.lab.campaign.level_settings import slider_keys, stops
from game.lab.campaign.referee import judge
from game.lab.campaign.solution import Solution, check_offers, read_solution
from game.levels.catalogue import campaign, ending_after, next_after, sandboxes
from game.levels.loading import open_level
from game.play.campaign.progress import _edition_of
from tests.campaign.random_tries import random_verdict

SOLUTIONS = Path(__file__).parent / "solutions"
EDITIONS = json.loads((Path(__file__).parents[1] / "fixtures/editions-0.3.0.json").read_text())
MAIN_PATH = [path.stem for chapter in campaign() if not chapter.is_exercises for path in chapter.levels]
EXERCISES = [path.stem for chapter in campaign() if chapter.is_exercises for path in chapter.levels]
NAMES = MAIN_PATH + EXERCISES
CLOSE_TO_THE_LIMIT = {"sick": 200, "leak": 500, "fool": 200, "rails": 200, "too_much": 60}  # these need more tries
CLOSE_TO_THE_LIMIT |= {"raise_one": 60, "tournament": 60}
# What the manual of 0.1.0 and 0.2.0, or the level's own lesson, gave as the answer.
RELEASED = {
    "ripples": "step_limit=100",
    "optimist": "epsilon=0",
    "twins": "k=12",
    "crowded": "k=10",
    "patience": "learning_rate=1",
    "planning": "learner=planner",
    "hasty": "exploitation_rate=0.01",
    "farsighted": "discount_rate=0.9",
    "numb": "touch_cells=3",
    "toadstools": "textures=5",
    "hunted": "touch_cells=18",
    "blowup": "learning_rate=0.1",
    "replay": "learner=replay",
    "hidden": "learner=deep",
}


def _challenge(name):
    return open_level(name).level.settings.challenge


def _marked(names):
    """Mark all but a few levels as slow, since the rest compile other learners or run long."""
    quick = {"blindfold", "ripples", "twins", "fool", "headwind"}
    return [pytest.param(name, marks=[] if name in quick else pytest.mark.slow) for name in names]


def test_the_main_path_is_varied_and_apart_from_the_exercises_and_sandboxes():
    chapters = campaign()
    assert MAIN_PATH[:2] == ["be_a_critter", "first_wires"]
    assert {_challenge(name).tag for name in MAIN_PATH} >= {"play", "wire", "diagnose", "build"}
    assert [name for name in NAMES if _challenge(name).predict] == EXERCISES
    assert not any(_challenge(path) for path in sandboxes())
    assert {path.stem for path in SOLUTIONS.iterdir()} == set(NAMES) >= set(EDITIONS) >= set(RELEASED)
    for chapter in chapters:
        *earlier, last = chapter.levels
        assert ending_after(last, chapters) and not any(ending_after(path, chapters) for path in earlier)
    following = [next_after(path, chapters) for chapter in chapters for path in chapter.levels]
    assert [path and path.stem for path in following] == [*MAIN_PATH[1:], None, *EXERCISES[1:], None]


def test_a_released_level_keeps_its_rules_and_goal_and_so_its_stored_tries():
    """The fixture holds what release 0.3.0 stored with a try: a hash of the level without its texts."""
    assert {name: _edition_of(open_level(name).level) for name in EDITIONS} == EDITIONS


@pytest.mark.slow
@pytest.mark.parametrize("name", MAIN_PATH)
def test_random_tries_seldom_win_on_the_main_path(name):
    level, rng = open_level(name).level, np.random.default_rng(0)
    tries = CLOSE_TO_THE_LIMIT.get(name, 20)
    wins = sum(random_verdict(level, rng).won for _ in range(tries))
    # Random wires cure `sick` in 12% of tries, and a released goal cannot be raised.
    assert wins / tries <= (0.14 if name == "sick" else 0.1)


@pytest.mark.parametrize("name", _marked(NAMES))
def test_its_solution_earns_three_stars_and_can_be_set_on_the_screen(cli, name):
    level, path = open_level(name).level, SOLUTIONS / f"{name}.toml"
    challenge = level.settings.challenge
    check_offers(level)
    assert level.settings.brief and challenge.goal and challenge.lesson and len(challenge.hints) >= 2
    for key, value in read_solution(path).settings.items():
        assert key in ("wiring", "felt_cells") or (key in slider_keys(level) and value in stops(level, level, key))
    outcome = cli("run", "--challenge", "--solution", path, "--json")
    assert (outcome.status, outcome.json["won"], outcome.json["stars"]) == (0, True, 3)


@pytest.mark.parametrize("name", _marked(NAMES))
def test_doing_nothing_loses_and_no_slider_at_an_end_earns_three_stars(name):
    level = open_level(name).level
    assert not judge(level, Solution()).won
    for key in slider_keys(level):
        values = stops(level, level, key)
        for end in (values[0], values[-1]):
            try:
                assert judge(level, Solution(settings={key: end})).stars < 3, (key, end)
            except InputError as error:
                pytest.fail(f"the slider for {key} stops at {end}, which is refused: {error}")


@pytest.mark.parametrize("name", _marked(RELEASED))
def test_a_released_answer_still_wins(cli, name):
    assert cli("run", name, "--challenge", "--json", "--set", RELEASED[name]).json["won"]
