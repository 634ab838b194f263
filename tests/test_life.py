"""Births, deaths and genes, against books that the tests keep for themselves."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import parallel_api_test

from game.api import InputError, load
from game.envs import parallel_env
from game.envs.critter import CritterEnv
from game.lab.own_code.learners import OwnLearner
from game.lab.timeline import Timeline
from game.levels.validation import with_settings
from game.sim.critters.event_log import CAUSES, name_of
from game.sim.critters.life import GENES
from game.sim.critters.new_predator import drop_predator
from game.sim.critters.things import ATE, CRITTER, EMPTY, PLANT, POISON, POISONED, PREDATOR
from game.sim.engine.state import SAVED, Role, arrays_of
from game.sim.registry import CRITTER_LEARNERS
from game.sim.start import start
from tests import oracles
from tests.helpers import ROOT, TEEMING

MY_BRAIN = ROOT / "examples/my_brain.py"


def teeming(learner="linear", **changes):
    if isinstance(learner, Path):
        return start(teeming(**changes).level, OwnLearner.read(learner))
    return load("safe", learner=learner, **TEEMING | changes)._simulation


def living(run):
    """The slot of each living animal, by its number."""
    slots = np.flatnonzero(run.world.bodies["alive"])
    return dict(zip(run.world.log.identities["number"][slots].tolist(), slots.tolist(), strict=True))


def births(run, steps):
    """Advance, and give the slots of each child and its parent, and whether the child's had an owner before."""
    for _ in range(steps):
        before, owners = living(run), run.world.log.identities["number"].copy()
        run.advance(1)
        for number, child in living(run).items():
            if number not in before:
                yield child, before[run.world.log.identities[child].parent], owners[child] >= 0


def empty_cell(run):
    return tuple(np.argwhere(run.world.grid == EMPTY)[0].tolist())


@settings(max_examples=8)
@given(st.integers(0, 999), st.sampled_from([20, 120]))
def test_energy_is_accounted_for_at_every_step_and_birth(seed, room):
    run = teeming(seed=seed, **{"life.max_critters": room})
    bodies, identities, ever = run.world.bodies, run.world.log.identities, set(living(run))
    for _ in range(120):
        energy = {number: bodies[slot].energy for number, slot in living(run).items()}
        run.advance(1)
        now = living(run)
        children = {identities[slot].parent: number for number, slot in now.items() if number not in energy}
        for number in energy.keys() & now.keys():
            body = bodies[now[number]]
            held = min(energy[number] + body.reward, 200)
            if number in children:
                child = bodies[now[children[number]]]
                assert 74 <= held == 2 * body.energy == 2 * child.energy
                assert (child.row, child.column) in oracles.felt_cells(int(body.row), int(body.column), 0, 20, 24)[:6]
            else:
                assert body.energy == held
        assert children.keys() <= energy.keys() & now.keys()
        assert not ever & set(children.values())
        ever |= now.keys()
        assert len(now) == np.count_nonzero(run.world.grid == CRITTER) <= room
        assert len(now) == run.learning_curve("alive")[1][-1]
    summary = run.summary()
    assert summary["born"] == len(ever) - 16 > 0
    assert sum(summary["deaths"].values()) == len(ever) - summary["alive"]
    assert run.is_consistent()


@pytest.mark.slow
@pytest.mark.parametrize("learner", CRITTER_LEARNERS)
def test_a_child_has_nothing_of_its_slots_last_owner(learner):
    """Spoiling all that the dead leave behind changes nothing about the living."""
    inherit = "learning" if learner == "table" else "instincts"  # a table has no instincts
    chosen = {"life.inherit": inherit, "life.plant_growth": 10, "eat_good": 80}
    clean, spoiled = (teeming(learner, **chosen) for _ in range(2))
    reused = sum(had_owner for _, _, had_owner in births(clean, 150))

    def rows(run):
        brains = [array for array in arrays_of(run.state.brains[0], (*SAVED, Role.NOTE)).values() if array.ndim]
        return [
            *brains,
            *(each for each in run.state.instincts[0] if each.size),
            run.life.genes,
            run.life.ancestors,
            run.world.log.identities,
        ]

    for _ in range(150):
        dead = ~spoiled.world.bodies["alive"]
        for array in rows(spoiled):
            array.reshape(len(dead), -1).view("u1")[dead] = 0x43
        for name in set(spoiled.world.bodies.dtype.names) - {"alive", "kind", "died_at", "energy"}:
            spoiled.world.bodies[name][dead] = 3
        spoiled.advance(1)
    alive = clean.world.bodies["alive"]
    assert reused > 5
    assert clean.world.log.identities["generation"][alive].min() > 0
    for ours, theirs in zip([*rows(clean), clean.world.bodies], [*rows(spoiled), spoiled.world.bodies], strict=True):
        assert ours[alive].tobytes() == theirs[alive].tobytes()


@pytest.mark.parametrize("inherit", ["rates", "instincts", "learning"])
@pytest.mark.parametrize("learner", ["linear", MY_BRAIN], ids=["linear", "own"])
def test_what_a_child_inherits(inherit, learner):
    run = teeming(learner=learner, **{"life.inherit": inherit, "life.max_critters": 30})
    at_birth, nudges, factors, learned = dict.fromkeys(range(16), 0), [], [], 0
    for child, parent, _ in births(run, 130):
        (weights,), (parents,) = run.weights(child), run.weights(parent)
        _, brains, critter = run.locate(child)
        assert brains.age[critter] == 0
        learned += parents.any()
        if inherit == "instincts":
            nudges.append(weights - at_birth[parent])
            at_birth[child] = weights
        else:
            np.testing.assert_array_equal(weights, parents if inherit == "learning" else 0)
        (eta, gamma, e), (old_eta, old_gamma, old_e) = run.life.genes[[child, parent]].tolist()
        factors += [eta / old_eta, (1 - gamma) / (1 - old_gamma), e / old_e]
        if learner == MY_BRAIN:
            given = brains.user.instances[critter].settings
            assert (given.learning_rate, given.discount_rate, given.exploitation_rate) == (eta, gamma, e)
    assert learned > 15
    assert (np.log(factors).mean(), np.log(factors).std()) == pytest.approx((0, 0.2), abs=0.05)
    if nudges:
        assert (np.mean(nudges), np.std(nudges)) == pytest.approx((0, 0.2), abs=0.01)


def test_a_child_learns_and_chooses_by_its_own_genes():
    run = teeming(**{"life.mutation": 0.5})
    child, _, _ = next(births(run, 50))
    dense = oracles.DenseCritter(run.weights(child)[0], int(run.state.brains[0].rng[child]), *run.life.genes[child])
    for _ in range(40):
        x, reward = np.eye(4)[run.sense()[child]].ravel(), run.world.bodies[child].reward
        run.advance(1)
        assert run.world.bodies[child].action == dense.step(x, reward)
        np.testing.assert_allclose(run.locate(child)[1].last_forward_pass(child).chances, dense.chances)
    np.testing.assert_allclose(run.weights(child)[0].T, dense.weights, atol=1e-12)


def test_the_line_of_ancestors_outlasts_their_slots():
    run = teeming()
    identities, known = run.world.log.identities, dict.fromkeys(range(16), (None, 0.05))
    for child, _, _ in births(run, 600):
        known[identities[child].number] = identities[child].parent, run.life.genes[child].learning_rate
    for number, slot in living(run).items():
        line = []
        while (number := known[number][0]) is not None:
            line.append(number)
        kept = run.life.ancestors[slot][: len(line)]
        assert (identities[slot].generation, identities[slot].family) == (len(line), line[-1])
        assert kept["number"].tolist() == line[:16]
        assert kept["learning_rate"] == pytest.approx([known[each][1] for each in line[:16]])
    assert identities["generation"].max() > 16


def test_each_dies_of_age_after_exactly_its_lifespan():
    run = load("safe", **{"life.lifespan": 30})
    assert run.advance(29)["alive"] == 16
    summary = run.advance(1)
    assert (summary["alive"], summary["deaths"]["old_age"], summary["generation"]) == (0, 16, None)
    assert summary["genes"] == dict.fromkeys(GENES)
    assert run.advance(500)["critter_steps"] == 16 * 30


@pytest.mark.parametrize(
    ("cause", "chosen"),
    [
        ("starved", {"plants": 0}),
        ("poisoned", {"plants": 0, "poison": 300, "eat_bad": -100}),
        ("eaten", {"start_energy": 1e4, "max_energy": 1e4, "predators": {"count": 60, "start_energy": 400}}),
        ("diverged", {"learning_rate": 1, "start_energy": 1e4, "max_energy": 1e5, "life": {}}),
    ],
)
def test_the_cause_of_death(cause, chosen):
    run = load("safe", **chosen)._simulation
    run.advance(900)
    death_log = run.world.log.latest_deaths()
    death_log = death_log[death_log["kind"] == CRITTER]
    assert (len(death_log), {CAUSES[each] for each in death_log["cause"]}, run.halt) == (16, {cause}, None)
    assert ((death_log["killer"] >= 16) == (cause == "eaten")).all()


@pytest.mark.parametrize("rate", [0, 0.25, 3])
def test_plants_grow_at_their_rate_up_to_their_number(rate):
    run = load("safe", critters=0, poison=5, **{"life.plant_growth": rate})._simulation
    for cell in np.argwhere(np.isin(run.world.grid, (PLANT, POISON))):
        run.paint(tuple(cell), EMPTY)
    for step in range(1, 41):
        run.advance(1)
        grown = [np.count_nonzero(run.world.grid == kind) for kind in (PLANT, POISON)]
        assert grown == [min(60, int(rate * step)), min(5, int(rate * step))]


def test_the_food_flips_and_only_good_meals_count():
    run = load("safe", plants=300, flip_every=10, start_energy=200, learner="random")._simulation
    meals = 0
    for step in range(40):
        run.advance(1)
        outcomes = run.world.bodies["outcome"]
        assert (ATE if step // 10 % 2 else POISONED) not in outcomes
        meals += np.count_nonzero(outcomes == ATE)
    assert run.world.bodies["meals"].sum() == meals > 10


def test_a_full_world_says_so(cli):
    words = ["run", "generations", "--steps", 6000]
    assert "full" not in cli(*words).out
    assert "The world was full" in cli(*words, "--set", "life.max_critters=60").out


def test_an_early_death_counts_as_earning_nothing_for_the_rest_of_a_lifespan():
    run = teeming(bump_cost=-30)
    birthdays, earned = [0] * 16, 0
    for step in range(1, 201):
        before = living(run)
        run.advance(1)
        earned += run.world.bodies["reward"][list(before.values())].sum()
        birthdays += [step] * len(living(run).keys() - before.keys())
    summary = run.summary()
    assert summary["deaths"]["starved"] > 0
    assert summary["mean_reward"] == pytest.approx(earned / summary["critter_steps"])
    assert summary["reward_per_starter"] == pytest.approx(earned / sum(min(45, 200 - day) for day in birthdays))


def test_the_census_is_of_the_living_however_long_the_run():
    run, seen = load("generations", rows=20, columns=30, critters=30, plants=200, **{"life.plant_growth": 2}), {}
    for step in range(8192, 70_000, 8192):
        summary, simulation = run.advance(8192), run._simulation
        seen[step] = np.median(simulation.life.genes["discount_rate"][simulation.world.bodies["alive"]])
        assert summary["genes"]["discount_rate"] == pytest.approx(seen[step])
    curve = dict(zip(*run.curve("genes.discount_rate"), strict=True))
    assert {step: curve[step] for step in seen} == pytest.approx(seen)
    assert (curve[0], len(curve) <= 257) == (0.5, True)


@pytest.mark.parametrize("level", ["instinct", "food_chain"])
def test_saving_rewinding_and_splitting_the_steps_change_nothing(level, tmp_path):
    straight = load(level).advance(3000)
    run = load(level)
    run.advance(1777)
    run.save(tmp_path / "run")
    assert load(tmp_path / "run").advance(1223)["digest"] == straight["digest"]
    timeline = Timeline(run._simulation)
    timeline.advance(2000)
    timeline.seek(3000)
    assert (timeline.run.digest(), straight["born"] > 50) == (straight["digest"], True)


def test_a_changed_rate_becomes_everyones_gene_and_the_others_stay():
    run = teeming(**{"life.inherit": "instincts"})
    run.advance(100)
    before = run.summary()["genes"]
    run.change(with_settings(run.level, {"learning_rate": 0.011, "step_cost": -0.2}))
    assert run.summary()["genes"] == before | {"learning_rate": 0.011}
    run.change(with_settings(run.level, {"learner": "deep", "touch_cells": 3}))
    born = run.summary()["born"]
    run.advance(100)
    assert run.is_consistent()
    assert run.summary()["born"] > born


@pytest.mark.parametrize("level", ["safe", "hunted", "instinct", "food_chain"])
def test_dropped_predators_join_any_world_and_are_saved(level, tmp_path):
    played = load(level)
    played.advance(100)
    run = played._simulation
    before, weights = living(run), run.weights(0)
    for _ in range(10):
        drop_predator(run, cell := empty_cell(run))
        assert run.world.grid[cell] == PREDATOR
    assert (len(living(run)), living(run).items() >= before.items()) == (len(before) + 10, True)
    np.testing.assert_array_equal(run.weights(0), weights)
    played.save(tmp_path / "run")
    assert load(tmp_path / "run").advance(300)["digest"] == played.advance(300)["digest"]
    assert run.world.bodies["meals"][run.world.bodies["kind"] == PREDATOR].any()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:This environment does not have", "ignore:reset.. ignores")
def test_pettingzoo_agents_are_born_and_never_come_back():
    parallel_api_test(parallel_env("safe", **TEEMING), num_cycles=120)
    env, generator = parallel_env("safe", **TEEMING), np.random.default_rng(0)
    env.reset(seed=1)
    ever = set(env.agents)
    for _ in range(150):
        actors = set(env.agents)
        _, rewards, ended, _, infos = env.step({agent: generator.choice([0, 0, 0, 1]) for agent in env.agents})
        for child in rewards.keys() - actors:
            assert (child in ever, rewards[child], infos[child]["parent"] in actors) == (False, 0, True)
        assert set(env.agents) == {agent for agent in rewards if not ended[agent]}
        ever |= rewards.keys()
    assert len(ever) > len(env.run.world.bodies)


def test_the_gymnasium_critter_has_no_children_and_dies_of_age():
    env = CritterEnv("safe", **TEEMING | {"start_energy": 100})
    env.reset(seed=0)
    assert [env.step(6)[2] for _ in range(45)] == [False] * 44 + [True]
    assert [team["born"] > 0 for team in env.run.summary()["teams"]] == [False, True]


def test_a_brain_without_weights_cannot_pass_them_on(tmp_path):
    (path := tmp_path / "brain.py").write_text(MY_BRAIN.read_text().replace("self.weights", "self.table"))
    assert list(births(teeming(path), 30))
    with pytest.raises(InputError, match=r"self\.weights"):
        teeming(path, **{"life.inherit": "learning"})


def test_a_sweep_measures_a_gene(cli):
    words = "--vary", "life.mutation=0,0.3", "--seeds", 2, "--steps", 5000, "--measure", "genes.learning_rate"
    fixed, mutated = map(json.loads, cli("sweep", "generations", *words, "--json").out.splitlines())
    assert fixed["mean"] == 0.02 != mutated["mean"]


@pytest.mark.parametrize(
    ("chosen", "complaint"),
    [
        ({"life.birth_energy": 201}, "above max_energy"),
        ({"life.inherit": "money"}, "instincts"),
        ({"life.max_critters": 59}, "below the 60 who start"),
        ({"life.max_critters": 250_000, "learner": "replay"}, "lower life.max_critters"),
        ({"life.max_critters": 250_000, "predators.count": 1}, "the limit is 250,000"),
        ({"life": None, "predators.birth_energy": 300}, "add that table"),
        ({"life.lifespan": 0}, "from 1 to"),
        ({"life": None, "challenge": {"steps": 5, "at_least": {"born": 1}}}, r"only with \[life\]"),
    ],
)
def test_an_impossible_life_is_refused(chosen, complaint):
    with pytest.raises(InputError, match=complaint):
        load("generations", **chosen)


def test_no_two_share_a_name():
    assert len({name_of(number) for number in range(5000)}) == 5000
