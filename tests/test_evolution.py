"""What natural selection finds in the bundled worlds, on a seed that they were not tuned on.

`python -m benchmarks --only life` does the same over more seeds.
"""

from functools import cache

import pytest

from benchmarks.life import OTHER_FOUNDERS
from game.api import load
from game.levels.loading import open_level
from game.levels.validation import with_settings
from game.sim.start import start

SEED, STEPS = 1000, 120_000


@cache
def evolved(level, steps=STEPS, **settings):
    return load(level, seed=SEED, **settings).advance(steps)


@pytest.mark.slow
def test_different_founders_end_with_the_same_genes():
    one, other = evolved("generations"), evolved("generations", **OTHER_FOUNDERS)
    assert min(one["generation"], other["generation"]) >= 50
    assert 0.5 <= one["genes"]["learning_rate"] / other["genes"]["learning_rate"] <= 2
    assert abs(one["genes"]["discount_rate"] - other["genes"]["discount_rate"]) <= 0.1


def test_without_mutation_no_gene_moves():
    summary = evolved("generations", 20_000, **{"life.mutation": 0})
    assert summary["generation"] > 5
    assert summary["genes"] == {"learning_rate": 0.02, "discount_rate": 0.5, "exploitation_rate": 0.01}


def test_evolved_critters_out_eat_their_founders():
    groups = [{"critters": 75, **evolved("generations")["genes"]}, {"critters": 75}]
    settings = {"seed": SEED, "critters": None, "groups": groups, "life.max_critters": 75}
    run = start(with_settings(open_level("generations").level, settings))
    run.change(with_settings(run.level, {"max_energy": 1e9, "life.birth_energy": 1e9}))  # so that none gives birth
    run.advance(1000)
    theirs, founders = run.world.bodies["meals"].reshape(2, -1).mean(axis=1)
    assert theirs > 1.2 * founders


def test_instinct_appears_only_where_it_is_inherited():
    assert evolved("instinct")["newborn_appetite"] > 0.35 > 0.2 > evolved("generations")["newborn_appetite"]


def test_learning_stays_worth_having_where_the_food_flips():
    flipping, steady = evolved("seasons", 60_000), evolved("seasons", 60_000, flip_every=None)
    assert flipping["genes"]["learning_rate"] > 2 * steady["genes"]["learning_rate"]


def test_predators_and_prey_both_last():
    assert all(team["alive"] and team["born"] > 100 for team in evolved("food_chain", 100_000)["teams"])
