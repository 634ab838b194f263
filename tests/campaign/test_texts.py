"""What the levels say: the order of their terms, their predictions and their hints."""

import re

import pytest

from game.errors import InputError
from game.lab.campaign import measures
from game.lab.campaign.hints import hint_for
from game.lab.campaign.referee import Referee, judge
from game.lab.campaign.solution import Solution
from game.levels.catalogue import campaign, ending_after
from game.levels.loading import open_level
from game.levels.validation import with_settings
from tests.campaign.test_levels import EXERCISES, NAMES

# Each level, and the terms that it explains, as regular expressions.
TERMS = {
    "be_a_critter": ["reward", "explor", "learner"],
    "first_wires": ["wire", "policy"],
    "wired": ["weight", "network"],
    "blindfold": ["robot", "trial", "exploit(?!ation)"],
    "headwind": ["return"],
    "incentives": ["reward hacking"],
    "fool": ["value", "prove|proof", "temporal"],
    "thin_ice": ["expected"],
    "rails": ["Q-learning"],
    "too_much": ["table", "sensation", "generalis"],
    "picky": ["linear"],
    "born_knowing": ["instinct"],
    "raise_one": ["learning rate", "exploitation", "replay", "deep"],
    "ripples": ["step limit"],
    "twins": ["hash", "slot", r"k\b"],
    "crowded": ["capacity", "probe", "collision"],
    "optimist": ["Q(?!-learning)", "ε|epsilon", "initial value", "greedy"],
    "edge": ["SARSA", "o(n|ff)-policy"],
    "planning": ["Dyna", "planning", "update", "model"],
    "two_exits": ["discount"],
    "numb": ["texture"],
    "farsighted": ["γ|gamma"],
    "hidden": ["hidden unit"],
    "mutants": ["mutation", "appetite"],
}
NEVER_EXPLAINED = ["η", "α", "λ", "δ", r"TD\b", r"E\b", "softmax", "episode", "reinforcement"]


def _texts():
    """Yield each level's name and texts in the order in which a player reads them, and whether they may explain."""
    chapters = campaign()
    for path in (path for chapter in chapters for path in chapter.levels):
        settings = open_level(path).level.settings
        challenge, predict = settings.challenge, settings.challenge.predict
        during = [challenge.goal, *challenge.hints, *(hint for hints in challenge.hints_on.values() for hint in hints)]
        during += [predict.question, *predict.answers, predict.explanation] if predict else []
        yield path.stem, f"{settings.title}. {settings.brief}", True
        yield path.stem, " ".join(during), False
        yield path.stem, challenge.lesson, True
        yield path.stem, ending_after(path, chapters), False


def test_a_term_first_appears_in_the_brief_or_lesson_that_explains_it():
    texts = list(_texts())

    def first_use(term):
        return next(((name, may) for name, text, may in texts if re.search(rf"\b(?:{term})", text, re.I)), None)

    expected = {term: (name, True) for name, terms in TERMS.items() for term in terms} | dict.fromkeys(NEVER_EXPLAINED)
    assert {term: first_use(term) for term in expected} == expected


@pytest.mark.parametrize("name", NAMES)
def test_a_goal_is_one_short_sentence_with_the_real_numbers(name):
    challenge = open_level(name).level.settings.challenge
    assert len(challenge.sentence) <= 80 and ". " not in challenge.sentence
    numbers = {float(each.replace(",", "")) for each in re.findall(r"\d[\d,.]*\d|\d", challenge.sentence)}
    assert {abs(bound.value) for bound in challenge.bounds} <= numbers


def _measures(level, settings):
    referee = Referee(level, Solution(settings=settings))
    verdict = referee.finish()
    each = [{k: v for k, v in measures.of_run(run).items() if not isinstance(v, list | dict)} for run in referee.runs]
    return measures.together(each) | {"won": verdict.won}


def _band(value, *limits):
    return sum(value > limit for limit in limits)


def _first(*cases):
    return cases.index(True)


# Which answer is true, given the measures before (a) and after (b) the change.
OUTCOMES = {
    "ripples": lambda a, b: _first(b["proved"], b["finished"] > 0, True),
    "twins": lambda a, b: (b["steps"] > a["steps"]) + (b["table_used"] > a["table_used"]),
    "crowded": lambda a, b: _band(b["steps"] - a["steps"], -1, 0),
    "patience": lambda a, b: 2 if b["steps"] > a["steps"] else int(b["last_trial_steps"] < 30),
    "optimist": lambda a, b: _first(b["greedy_value"] > 22, b["greedy_value"] > 10, b["greedy_value"] > 0),
    "edge": lambda a, b: 2 if b["mean_return"] < a["mean_return"] else int(b["greedy_value"] >= a["greedy_value"]),
    "planning": lambda a, b: _band(a["steps"] / b["steps"], 1.5, 3),
    "two_exits": lambda a, b: _first(not b["route_ends"], b["route_avoids"], True),
    "numb": lambda a, b: _band(b["mean_reward"] / a["mean_reward"], 1, 1.5),
    "farsighted": lambda a, b: _first(a["mean_reward"] <= b["mean_reward"] < 0, b["won"], True),
    "toadstools": lambda a, b: _band(b["alive"], 2, 15),
    "hasty": lambda a, b: 2 - _band(b["alive"], 2, 15),
    "blowup": lambda a, b: _first(b["diverged"], not b["won"], True),
    "replay": lambda a, b: _band(b["alive"] / a["alive"], 0.8, 2),
    "hidden": lambda a, b: _first(b["mean_reward"] < 0, not b["won"], True),
    "hunted": lambda a, b: _band(b["mean_reward"] / a["mean_reward"], 0.9, 1.8),
    "mutants": lambda a, b: _first(b["won"], b["alive"] == 0, True),
    "boom_and_bust": lambda a, b: _first(b["alive"] > 70 and not b["predators"], b["predators"] > 0, True),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_the_right_prediction_is_what_really_happens(name):
    level = open_level(name).level
    predict = level.settings.challenge.predict
    assert OUTCOMES[name](_measures(level, {}), _measures(level, predict.change)) == predict.correct


@pytest.mark.parametrize(
    ("name", "settings", "failures", "words"),
    [
        ("twins", {}, 2, "Watch where"),
        ("twins", {"k": 1}, 3, "its own key"),
        ("twins", {"k": 1}, 10, "half of the maze's width"),
        ("twins", {"k": 12}, 2, "too many slots"),
        ("fool", {}, 1, "One block"),
        ("ripples", {"step_limit": 1000}, 2, "less room"),
        ("ripples", {"step_limit": 26}, 2, "extra steps"),
        pytest.param("planning", {}, 2, "Choose Dyna-Q", marks=pytest.mark.slow),
        pytest.param("planning", {"learner": "dyna"}, 2, "raise its planning steps", marks=pytest.mark.slow),
    ],
)
def test_a_hint_is_about_what_the_try_lacked(name, settings, failures, words):
    level, solution = open_level(name).level, Solution(settings=settings)
    assert words in hint_for(level, solution, judge(level, solution), failures)


def test_there_is_no_hint_after_three_stars_or_before_a_prediction_or_in_a_level_without_any():
    level, best = open_level("twins").level, Solution(settings={"k": 6})
    assert hint_for(level, best, judge(level, best), 2) == ""
    assert hint_for(level, Solution(), judge(level, Solution()), 1) == ""
    bare = with_settings(level, {"challenge.hints": [], "challenge.hints_on": {}, "challenge.goal": ""})
    assert hint_for(bare, None, judge(bare, Solution()), 2) == ""
    assert bare.settings.challenge.sentence == "After 100 trials, at most 3,000 steps in all."


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"challenge.predict.correct": 3}, "the correct one"),
        ({"challenge.predict.change": {"slip": 0.1}}, "add that to allow"),
        ({"challenge.hints_on": {"speed": ["Hurry."]}}, "neither measures nor allows"),
    ],
)
def test_a_mistake_in_a_prediction_or_a_hint_is_named(change, cause):
    with pytest.raises(InputError, match=cause):
        with_settings(open_level("twins").level, change)
