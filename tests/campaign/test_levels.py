"""Each level of the campaign can be won with three stars, and cannot be won cheaply."""

from pathlib import Path

import pytest

from game.errors import InputError
from game.lab.campaign.level_settings import slider_keys, stops
from game.lab.campaign.referee import judge
from game.lab.campaign.solution import Solution, check_offers, read_solution
from game.levels.catalogue import campaign, sandboxes
from game.levels.loading import open_level

SOLUTIONS = Path(__file__).parent / "solutions"
NAMES = [path.stem for chapter in campaign() for path in chapter.levels]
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


def _marked(names):
    """Mark all but a few levels as slow, since the rest compile other learners or run long."""
    quick = {"blindfold", "ripples", "twins", "fool", "headwind"}
    return [pytest.param(name, marks=[] if name in quick else pytest.mark.slow) for name in names]


def test_the_campaign_is_long_and_varied_and_apart_from_the_sandboxes():
    challenges = [open_level(name).level.settings.challenge for name in NAMES]
    without_sliders = [
        each for each in challenges if each.walk or each.pieces or {"wiring", "felt_cells"} & {*each.allow}
    ]
    assert len(campaign()) == 4
    assert len(NAMES) >= 24
    assert len(without_sliders) >= 10
    assert {each.tag for each in challenges} == {"tune", "play", "wire", "diagnose", "build"}
    assert not any(open_level(path).level.settings.challenge for path in sandboxes())
    assert {path.stem for path in SOLUTIONS.iterdir()} == set(NAMES) >= set(RELEASED)


@pytest.mark.parametrize("name", _marked(NAMES))
def test_its_solution_earns_three_stars_and_can_be_set_on_the_screen(cli, name):
    level, path = open_level(name).level, SOLUTIONS / f"{name}.toml"
    challenge = level.settings.challenge
    check_offers(level)
    assert level.settings.brief and challenge.lesson and challenge.stars and len(challenge.hints) >= 2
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
