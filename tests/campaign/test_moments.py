"""Every remark is checked against a second run, which is stepped and read by other means."""

import re

import pytest

from game.lab.campaign.moments import Scout
from game.lab.runs import Finish
from game.lab.starting import begin
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.sim.critters.things import PLANT


def start(name, **settings):
    return begin(open_level(name, Choices(settings)))


def moments_of(name, steps, **settings):
    scout = Scout(start(name, **settings), Finish(steps=steps))
    scout.work(1e9)
    assert [each.step for each in scout.moments] == sorted({each.step for each in scout.moments})
    return {moment.label: moment for moment in scout.moments}


def numbers_in(moment):
    return [
        float(each.replace("−", "-").replace(",", "")) for each in re.findall(r"[+−]?\d[\d,]*(?:\.\d+)?", moment.detail)
    ]


def walk(run, steps):
    """List the robot's cell, its total reward and its finished trials, at the start and after each step."""
    rows = []
    for _ in range(steps + 1):
        rows.append((run.cell, run.state.scoreboard.total_reward, run.trials - run.score.cut_trials))
        run.advance(1)
    return zip(*rows, strict=True)


@pytest.mark.parametrize("seed", range(3))
def test_the_first_fall_and_the_first_arrival_are_the_first(seed):
    found, (_, totals, arrivals) = moments_of("cliff", 2500, seed=seed), walk(start("cliff", seed=seed), 2500)
    fall = next(step for step in range(1, 2500) if totals[step] - totals[step - 1] == -100)
    assert (found["first fall"].step, numbers_in(found["first fall"])) == (fall, [-100])
    again = start("cliff", seed=seed)
    again.advance(arrivals.index(1))
    assert (found["first arrival"].step, numbers_in(found["first arrival"])) == (again.steps, [again.score.last_length])


@pytest.mark.parametrize("seed", range(3))
def test_a_robot_in_a_loop_repeats_itself_and_earns_what_it_says(seed):
    loop = moments_of("leak", 10_000, seed=seed)["loop that pays"]
    cells, totals, _ = walk(start("leak", seed=seed), loop.step)
    assert any(cells[-13:-period] == cells[period - 13 :] for period in range(1, 9))
    assert totals[-1] > totals[-13]
    assert numbers_in(loop) == [12, pytest.approx(totals[-1] - totals[-13])]


@pytest.mark.parametrize("seed", range(3))
def test_a_critters_remarks_are_true(seed):
    found, run, history = moments_of("sick", 600, seed=seed), start("sick", seed=seed), []
    for _ in range(601):
        history.append((run.world.bodies.copy(), run.sense()))
        run.advance(1)
    meal = next(step for step, (bodies, _) in enumerate(history) if bodies[0]["meals"])
    assert found["first meal"].step == meal
    assert numbers_in(found["first meal"]) == [pytest.approx(history[meal][0][0]["reward"])]

    loop = found["loop"]
    assert (
        len({tuple(bodies[loop.critter][["row", "column"]]) for bodies, _ in history[loop.step - 10 : loop.step + 2]})
        == 1
    )
    assert "plant in front" in loop.detail and history[loop.step][1][loop.critter, 0] == PLANT

    death = found["starved"]
    before, body = history[death.step - 1][0], history[death.step][0][death.critter]
    assert before["alive"].all() and not body["alive"] and body["energy"] <= 0
    assert numbers_in(death) == [death.step, body["meals"]]
