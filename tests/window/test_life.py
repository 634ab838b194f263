"""A living world, played through the window."""

import numpy as np
import pytest

from game.render.critters.hex_board import GENE_SHADES, centre_of, format_gene
from game.sim.critters.event_log import name_of
from game.sim.critters.things import EMPTY, PLANT, PREDATOR, ROCK


def where(player, row, column):
    return centre_of(player.scene.views[0], row, column)


def meet_the_youngest(player):
    world = player.run.world
    slot = int(np.argmax(world.log.identities["number"] * world.bodies["alive"]))
    player.click(where(player, world.bodies[slot].row, world.bodies[slot].column))
    return slot, int(world.log.identities[slot].number)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
def test_the_genes_and_the_feed_are_the_runs_own(play, size):
    player = play("generations", size)
    player.advance(9000)
    summary, world = player.run.summary(), player.run.world
    assert all(format_gene(gene, median) in player.texts for gene, median in summary["genes"].items())
    assert f"{summary['alive']} alive" in player.texts
    last = world.log.latest_deaths()[-1]
    assert any(text.startswith(name_of(last.number)) and f"after {last.meals} meal" in text for text in player.texts)
    assert " was born to " in player.screen


@pytest.mark.slow
def test_a_critter_keeps_its_story_when_its_slot_goes_to_another(play):
    player = play("generations")
    player.advance(9000)
    slot, number = meet_the_youngest(player)
    story = player.run.world.log.identities[[slot]][0]
    player.click_on("Life")
    assert f"Born to {name_of(story.parent)} at step {story.born_at:,}" in player.screen
    assert {name_of(number), name_of(story.parent), name_of(story.family)} <= set(player.texts)

    player.advance(3500)
    assert player.run.world.log.identities[slot].number != number
    assert name_of(number) in player.texts
    assert "died at step" in player.screen
    assert "Q = sum of lit rows" not in player.texts

    player.session.seek(int(story.born_at) - 1)
    player.frame()
    assert f"not born until step {story.born_at:,}" in player.texts


@pytest.mark.slow
def test_a_living_parent_can_be_clicked(play):
    player = play("generations")
    player.advance(1500)
    slot, _ = meet_the_youngest(player)
    parent = player.run.world.log.identities[slot].parent
    player.click_on("Life")
    player.click_on(name_of(parent))
    assert f"Critter {parent}" in player.texts


@pytest.mark.slow
def test_the_crowd_is_coloured_by_the_chosen_gene(play):
    player = play("generations")
    player.advance(9000)
    player.click_on("γ")
    alive, colours = player.run.world.bodies["alive"], player.board.colours(0)
    shades = colours.indices[alive][np.argsort(player.run.life.genes["discount_rate"][alive])]
    assert (np.diff(shades) >= 0).all()
    assert shades[0] < shades[-1] == len(GENE_SHADES) - 1


@pytest.mark.parametrize("level", ["safe", pytest.param("generations", marks=pytest.mark.slow)])
def test_dropping_changes_the_run_alone_and_can_be_rewound(play, level):
    player = play(level)
    player.advance(20)
    before = player.run.digest()
    player.advance(1)
    for label, thing in (("food", PLANT), ("rock", ROCK), ("predator", PREDATOR)):
        cell = tuple(np.argwhere(player.run.world.grid == EMPTY)[100])
        player.click_on(label)
        player.click(where(player, *cell))
        assert player.run.world.grid[cell] == thing
    assert "was let loose" in player.screen
    player.press("escape")
    player.click(where(player, *cell))
    assert "Predator" in player.screen
    assert not player.session.has_unsaved_edits
    player.press(",")
    player.frame()
    assert player.run.digest() == before


@pytest.mark.slow
def test_a_full_world_and_an_empty_one_say_so(play):
    player = play("generations", **{"life.max_critters": 60})
    player.advance(2500)
    assert "Full, at 60 critters: raise max_critters" in player.texts
    player = play("generations", plants=0)
    player.advance(2500)
    player.press("n", "escape")
    assert {"The last critter died", "none alive"} <= set(player.texts)


@pytest.mark.slow
def test_a_race_goes_on_with_births_on_both_sides(play):
    player = play("generations")
    player.advance(1000)
    player.scene.race.start({"learning_rate": 0.1})
    player.advance(2000)
    slow, quick = (run.summary()["genes"]["learning_rate"] for run in player.session.runs)
    assert quick > 3 * slow
    assert "η, learning" in player.texts


@pytest.mark.slow
def test_painting_keeps_the_number_of_plants_that_can_grow(play):
    player = play("generations")
    player.advance(4000)
    player.press("e")
    player.click(where(player, *np.argwhere(player.run.world.grid == EMPTY)[100]))
    assert np.count_nonzero(player.run.world.grid == PLANT) < 400
    player.press("r")
    assert np.count_nonzero(player.run.world.grid == PLANT) == 460
