import numpy as np
import pytest

from game.api import load
from game.sim.critters.hexes import SYMMETRIES
from tests import oracles
from tests.helpers import IMMORTAL, world_run

SEEDS = range(1000, 1030)


@pytest.mark.parametrize(("touch_cells", "textures", "initial_weight"), [(6, 4, 0), (18, 6, 0.5), (1, 2, 0)])
def test_the_compiled_step_equals_the_dense_equations(touch_cells, textures, initial_weight):
    shape = {"touch_cells": touch_cells, "textures": textures, "initial_weight": initial_weight}
    run = world_run(critters=3, poison=10, **shape, **IMMORTAL)
    brains, bodies = run.state.brains[0], run.world.bodies
    dense = [oracles.DenseCritter(run.weights(i)[0], int(brains.rng[i]), 0.05, 0.8, 0.01) for i in range(3)]
    worst = 0
    for _ in range(3000):
        inputs, rewards = np.eye(textures)[run.sense()].reshape(3, -1), bodies["reward"].copy()
        run.advance(1)
        for i, critter in enumerate(dense):
            assert bodies[i].action == critter.step(inputs[i], rewards[i])
            forward = brains.last_forward_pass(i)
            pairs = (forward.q, critter.q), (forward.chances, critter.chances), (run.weights(i)[0].T, critter.weights)
            worst = max(worst, *(abs(ours - theirs).max() for ours, theirs in pairs))
    assert worst < 1e-9
    assert abs(dense[0].weights).max() > 0.5


def alive(steps, **settings):
    summaries = [load("safe", seed=seed, **settings).advance(steps) for seed in SEEDS]
    assert not any(summary["diverged"] for summary in summaries)
    return np.mean([summary["alive"] / 16 for summary in summaries])


def test_about_half_live_for_good_in_the_safe_world():
    early, late = alive(20_000), alive(100_000)
    assert 0.4 <= early <= 0.6
    assert early - late <= 0.05
    assert alive(20_000, learning_rate=0) == alive(2000, learner="random") == 0
    assert 6 <= load("safe").advance(20_000)["alive"] <= 10


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["replay", "deep"])
def test_the_stronger_learners_keep_nearly_all_alive(learner):
    assert alive(1000, learner=learner) >= 0.95


def late_reward(learner):
    run = load("safe", learner=learner, seed=SEEDS[0], **IMMORTAL)
    early, late = run.advance(15_000), run.advance(5000)
    return 4 * late["mean_reward"] - 3 * early["mean_reward"]


@pytest.mark.slow
def test_the_stronger_learners_earn_more_in_the_end():
    assert late_reward("deep") >= 1.05
    assert late_reward("replay") >= late_reward("linear")


def test_the_learning_rate_halves_by_the_settling_age():
    run = world_run(learner="replay", critters=1, learning_rate=0.1, settling_age=50, **IMMORTAL)
    run.advance(52)
    brains = run.state.brains[0]
    assert brains.notes[0].numbers[brains.symbols().index("η")] == 0.05


def test_deep_does_not_overshoot_however_large_the_rewards():
    run = world_run(learner="deep", critters=4, eat_good=500, **IMMORTAL)
    run.advance(2000)
    assert (run.halt, run.steps) == (None, 2000)


def test_a_group_has_its_own_value_of_a_learners_setting():
    run = world_run(learner="deep", hidden_units=3, groups=[{"critters": 1}, {"critters": 1, "hidden_units": 5}])
    assert [run.weights(critter)[0].shape[1] for critter in (0, 1)] == [3, 5]


def test_replay_with_no_replays_is_linear():
    rates = {"learning_rate": 0.05, "exploitation_rate": 0.01, "settling_age": 0}
    runs = [world_run(learner=learner, replays=0, **rates) for learner in ("linear", "replay")]
    for run in runs:
        run.advance(500)
    np.testing.assert_array_equal(*(run.state.brains[0].weights for run in runs))


@pytest.mark.parametrize("turn", range(6))
def test_the_symmetries_are_the_hexagons(turn):
    ahead, turned = (oracles.felt_cells(10, 10, heading, 20, 20) for heading in (0, turn))
    assert [ahead[cell] for cell in SYMMETRIES[0, turn]] == turned
    assert [ahead[cell] for cell in SYMMETRIES[1, turn]] == [
        (20 - row, column) for row, column in oracles.felt_cells(10, 10, -turn, 20, 20)
    ]


def test_deep_follows_the_numerical_gradient():
    one_update = {"replays": 0, "settling_age": 0, "learning_rate": 0.01}
    run = world_run(critters=1, learner="deep", hidden_units=5, initial_weight=0.5, **one_update, **IMMORTAL)
    brains = run.state.brains[0]

    def q(layers, textures):
        total = np.append(np.eye(4)[textures].ravel(), 1) @ layers[0]
        return np.append(np.where(total > 0, total, 0.1 * total), 1) @ layers[1]

    run.advance(1)
    for _ in range(12):
        before, reward = run.weights(0), run.world.bodies[0].reward
        run.advance(1)
        note, x = brains.notes[0], brains.learned_x[0]
        error = reward + 0.8 * q(before, brains.last_x[0]).max() - q(before, x)[note.learned_u]
        for layer, after in zip(before, run.weights(0), strict=True):
            for place in np.ndindex(layer.shape):
                weight, slope = layer[place], 0
                for nudge in (1e-6, -1e-6):
                    layer[place] = weight + nudge
                    slope += q(before, x)[note.learned_u] / (2 * nudge)
                layer[place] = weight
                assert after[place] - weight == pytest.approx(0.01 * error * slope, abs=1e-8)


def test_divergence_stops_the_run_while_critters_still_live():
    run = world_run(learning_rate=1)
    run.advance(10_000)
    assert "diverged" in run.halt
    assert run.steps < 100
    assert run.summary()["alive"] == 16


def test_large_honest_values_are_not_divergence():
    run = world_run(discount_rate=0.99, eat_good=1000, initial_weight=2)
    run.advance(5000)
    assert run.halt is None


@pytest.mark.parametrize("learner", ["linear", "replay", "deep", "random"])
def test_what_if_gives_the_next_steps_values_and_disturbs_nothing(learner):
    run = world_run(learner=learner, replays=0, **IMMORTAL)
    run.advance(200)
    digest, brains = run.digest(), run.state.brains[0]
    imagined = brains.forward_pass(3, run.sense()[3])
    assert run.digest() == digest
    run.advance(1)
    for ours, theirs in zip(imagined, brains.last_forward_pass(3), strict=True):
        assert ours is theirs is None or np.allclose(ours, theirs, rtol=0, atol=1e-12)


@pytest.mark.parametrize(("critters", "touch_cells"), [(1, 6), (120, 6), (1, 5)])
def test_replay_equals_the_dense_equations_on_remembered_steps(critters, touch_cells):
    own = {"replays": 5, "memory": 7, "settling_age": 20, "learning_rate": 0.05, "exploitation_rate": 0.01}
    run = world_run(learner="replay", critters=critters, touch_cells=touch_cells, **own, **IMMORTAL)
    last = critters - 1
    dense, steps = oracles.DenseCritter(run.weights(last)[0], int(run.state.brains[0].rng[last]), 0, 0.8, 0.01), []

    def roll(choices):
        dense.stream, number = oracles.splitmix(dense.stream)
        return int(number * choices)

    for step in range(60):
        x, reward = np.eye(4)[run.sense()[last]], run.world.bodies[last].reward
        dense.rates = eta, gamma, _ = 0.05 / (1 + dense.age / 20), 0.8, 0.01
        if dense.last:
            slot = (step - 1) % 7
            steps[slot : slot + 1] = [(dense.last[0].reshape(x.shape), dense.last[1], reward, x)]
            for _ in range(5):
                before, u, paid, after = steps[roll(len(steps))]
                if touch_cells == 6:
                    sign, turn = (1, -1)[roll(2)], roll(6 if u else 1)
                    cells = (sign * np.arange(6) + turn) % 6
                    before, after, u = before[cells], after[cells], (sign * u) % 6 if u < 6 else u
                error = paid + gamma * (dense.weights @ after.ravel()).max() - dense.weights[u] @ before.ravel()
                dense.weights[u] += eta * error * before.ravel()
        run.advance(1)
        assert run.world.bodies[last].action == dense.step(x.ravel(), reward)
    np.testing.assert_allclose(run.weights(last)[0].T, dense.weights, atol=1e-12)
