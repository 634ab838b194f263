import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.sim.critters.hexes import touched_cells, within_reach
from game.sim.critters.things import CRITTER, EMPTY, MOVE, PLANT, POISON, PREDATOR, REST, ROCK
from game.sim.critters.tick import act
from tests import oracles
from tests.helpers import world_run

BARE = {"rows": 6, "columns": 7, "plants": 0, "rocks": 0, "critters": 1}


def place(run, *poses):
    """Clear the world, and stand each animal at a row, column and heading."""
    world = run.world
    world.grid[:] = EMPTY
    for animal, (body, (row, column, heading)) in enumerate(zip(world.bodies, poses, strict=True)):
        body.row, body.column, body.heading = row, column, heading
        world.grid[row, column] = body.kind
        if world.occupant.size:
            world.occupant[row, column] = animal
    return world


def do(world, *actions):
    world.bodies["action"] = actions
    act(world, None, (), 0)
    return world.bodies[0]


def test_senses_run_clockwise_from_the_front():
    right, down_right, down_left, left, up_left, up_right = (2, 4), (3, 3), (3, 2), (2, 2), (1, 2), (1, 3)
    assert touched_cells(2, 3, 0, 6, (6, 7)) == [right, down_right, down_left, left, up_left, up_right]
    assert touched_cells(5, 6, 1, 7, (6, 7)) == [(0, 0), (0, 6), (5, 5), (4, 6), (4, 0), (5, 0), (1, 0)]


@pytest.mark.parametrize("heading", range(6))
def test_every_sense_from_every_cell_across_the_seams(heading):
    run = world_run(**BARE, touch_cells=18)
    for row, column in np.ndindex(6, 7):
        for sense, cell in enumerate(oracles.felt_cells(row, column, heading, 6, 7)):
            place(run, (row, column, heading)).grid[cell] = ROCK
            assert np.flatnonzero(run.sense()[0]).tolist() == [sense]


@pytest.mark.parametrize(
    ("textures", "felt"), [(6, "012345"), (5, "012343"), (4, "012313"), (3, "012212"), (2, "011111")]
)
def test_fewer_textures_make_things_feel_alike(textures, felt):
    run = world_run(**BARE, textures=textures)
    grid = place(run, (2, 3, 0)).grid
    for cell, thing in zip(
        touched_cells(2, 3, 0, 6, (6, 7)), (EMPTY, PLANT, ROCK, CRITTER, POISON, PREDATOR), strict=True
    ):
        grid[cell] = thing
    assert "".join(map(str, run.sense()[0])) == felt


@pytest.mark.parametrize(
    ("ahead", "action", "reward", "pose"),
    [
        (EMPTY, MOVE, -1 - 2, (2, 0, 0)),
        (PLANT, MOVE, -1 - 2 + 16, (2, 0, 0)),
        (POISON, MOVE, -1 - 2 - 32, (2, 0, 0)),
        (ROCK, MOVE, -1 - 2 - 8, (2, 6, 0)),
        (CRITTER, MOVE, -1 - 2 - 8, (2, 6, 0)),
        (PLANT, REST, -1, (2, 6, 0)),
        *((PLANT, turn, -1 - 4, (2, 6, turn)) for turn in range(1, 6)),
    ],
)
def test_each_action(ahead, action, reward, pose):
    rewards = {"step_cost": -1, "move_cost": -2, "turn_cost": -4, "bump_cost": -8, "eat_good": 16, "eat_bad": -32}
    world = place(world_run(**BARE, **rewards, start_energy=70, max_energy=75), (2, 6, 0))
    world.grid[2, 0] = ahead
    body = do(world, action)
    assert (body.reward, body.energy, (body.row, body.column, body.heading)) == (reward, min(75, 70 + reward), pose)
    assert world.grid[pose[:2]] == CRITTER
    assert ahead in (EMPTY, CRITTER) or np.count_nonzero(world.grid == ahead) == 1, "what is eaten regrows"


def test_the_lower_index_acts_first():
    world = place(world_run(**BARE | {"critters": 2}), (2, 2, 0), (2, 4, 3))
    do(world, MOVE, MOVE)
    assert world.bodies["column"].tolist() == [3, 4]


def test_a_critter_dies_at_zero_and_leaves_its_cell():
    world = place(world_run(**BARE, start_energy=2, step_cost=-1), (2, 2, 0))
    assert do(world, REST).alive
    assert (do(world, REST).alive, world.bodies[0].died_at, world.grid.any()) == (False, 2, False)


@pytest.mark.parametrize(("bite", "energy", "hunter_column"), [(None, 0, 2), (-30, 39.9, 1), (-90, 0, 2)])
def test_a_predator_eats_or_bites(bite, energy, hunter_column):
    world = place(world_run(**BARE, predators={"count": 1, "bite": bite}), (2, 2, 0), (2, 1, 0))
    prey, hunter = do(world, REST, MOVE), world.bodies[1]
    assert (prey.energy, prey.alive) == (pytest.approx(energy), energy > 0)
    assert (hunter.reward, hunter.column) == (pytest.approx(19.8), hunter_column)


@pytest.mark.parametrize(("right", "left", "reward"), [(0, 0, -5.2), (1, 0, 4.8), (0, 1, 4.8), (1, 1, -5.2)])
def test_ripeness_is_an_exclusive_or(right, left, reward):
    world = place(world_run(**BARE, ripe_at_edges=True), (2, 3, 0))
    world.grid[2, 4], world.grid[3, 3], world.grid[1, 3] = PLANT, PLANT * right, PLANT * left
    assert do(world, MOVE).reward == pytest.approx(reward)


def test_plants_stay_on_fertile_ground():
    run = world_run(plants=12, fertile=[{"row": 0, "column": 0, "radius": 4}], fertile_share=1, eat_good=50)
    first = run.world.grid == PLANT
    run.advance(3000)
    assert len(run.world.soil) == 1 + 3 * 4 * 5
    assert set(np.flatnonzero(run.world.grid == PLANT)) <= set(run.world.soil.tolist())
    assert ((run.world.grid == PLANT) != first).any()


@pytest.mark.parametrize("row", [0, 5])
def test_a_patch_of_radius_two_is_two_rings(row):
    cells = {divmod(int(cell), 7) for cell in within_reach(row, 6, 2, (6, 7))}
    assert cells == {(row, 6), *oracles.felt_cells(row, 6, 0, 6, 7)}


@given(st.integers(1, 4), st.integers(2, 7), st.data())
def test_things_are_conserved_in_any_world_however_crowded(half_rows, columns, data):
    room, counts = 2 * half_rows * columns, {}
    for key in ("critters", "predators", "rocks", "poison", "plants"):
        counts[key] = data.draw(st.sampled_from([0, min(1, room), room // 3, room]))
        room -= counts[key]
    settings = counts | {"predators": {"count": counts["predators"]}, "touch_cells": data.draw(st.integers(1, 18))}
    run = world_run(rows=2 * half_rows, columns=columns, **settings)
    run.advance(800)
    found = np.bincount(run.world.grid.ravel(), minlength=6)
    assert [found[PLANT], found[POISON], found[ROCK]] == [counts["plants"], counts["poison"], counts["rocks"]]
    assert (run.steps, found[CRITTER]) == (800, run.summary()["alive"])
    assert run.is_consistent()
