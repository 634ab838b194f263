"""`tiles` and `table`: the two steps between the robot's table and the critters' networks."""

from collections import defaultdict

import numpy as np
import pytest

from game import InputError, load, sweep


def test_one_tile_for_each_cell_is_q_learning():
    tiles, q = load("cliff", learner="tiles", tile_size=1, tilings=1), load("cliff", learner="q")
    assert tiles.advance(5000)["total_reward"] == q.advance(5000)["total_reward"]
    assert np.array_equal(tiles.q_values(), q.q_values())


def test_an_update_spreads_to_the_cells_that_share_a_tile(tmp_path):
    run = load("field", start=(15, 15))
    run.advance(1)
    change = run.q_values().sum(axis=-1)
    rows, columns = np.nonzero(change)
    assert change[15, 15] == change.min() == -0.5
    assert len(rows) > 16
    assert max(abs(rows - 15).max(), abs(columns - 15).max()) <= 3
    assert np.allclose(run._simulation.highlight(), change / -0.5)
    assert np.array_equal(np.isnan(run.values()), change == 0)
    run.save(tmp_path / "a.critterlab")
    assert load(tmp_path / "a.critterlab").advance(999)["digest"] == run.advance(999)["digest"]


def test_tiles_help_in_a_field_and_harm_between_thin_walls():
    def cost_over_q(level):
        q, tiles = (
            each["mean"]
            for each in sweep(level, {"learner": ["q", "tiles"]}, seeds=3, trials=200, measure="mean_return").means
        )
        return tiles / q

    assert cost_over_q("field") < 0.3
    assert cost_over_q("thin_wall") > 2


@pytest.mark.slow
@pytest.mark.parametrize(("cells", "size"), [(6, 1000), (18, 40)])
def test_the_table_critter_is_tabular_q_learning_until_it_is_full(cells, size, tmp_path):
    rich = {"start_energy": 1e6, "max_energy": 1e6}
    run = load("safe", learner="table", critters=1, touch_cells=cells, table_size=size, **rich)
    world, brains = run._simulation.world, run._simulation.state.brains[0]
    q, last = defaultdict(lambda: np.zeros(7)), None
    for _ in range(400):
        reward = float(world.bodies[0].reward)
        run._simulation.advance(1)
        x = tuple(brains.last_x[0].tolist())
        if last and (last[0] in q or len(q) < size):
            target = reward + 0.8 * q.get(x, np.zeros(7)).max()
            q[last[0]][last[1]] += 0.3 * (target - q[last[0]][last[1]])
        last = x, int(brains.last_u[0])
    assert brains.entries[0, 0] == len(q) == len(run.weights()[0]) <= size
    assert (len(q) == size) == (cells == 18)
    for x, row in q.items():
        assert brains.forward_pass(0, np.array(x, np.uint8)).q == pytest.approx(row)
    run.save(tmp_path / "a.critterlab")
    assert load(tmp_path / "a.critterlab").advance(500)["digest"] == run.advance(500)["digest"]


@pytest.mark.slow
def test_the_table_starves_with_18_cells_beside_a_network_that_lives():
    def alive(**settings):
        teams = [load("table_or_network", seed=seed, **settings).advance(5000)["teams"] for seed in range(1, 5)]
        return np.mean([[team["alive"] for team in each] for each in teams], axis=0)

    table, network = alive()
    assert table == 0
    assert network >= 6
    assert alive(touch_cells=6)[0] >= 6


@pytest.mark.slow
def test_a_child_can_inherit_a_table_but_not_mutate_one():
    run = load("generations", learner="table", table_size=100, **{"life.inherit": "learning"})
    assert run.advance(3000)["born"] > 0
    assert run._simulation.is_consistent()
    with pytest.raises(InputError, match="no weights to be born with"):
        load("instinct", learner="table")
