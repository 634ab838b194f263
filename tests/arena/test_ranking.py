import csv
import json
import random
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.errors import InputError
from game.lab.arena import Entrant, rank
from game.levels.critter_file import MOST_BYTES, best_animal, best_critter, read_critter, write_critter
from game.levels.loading import open_level
from game.sim.critters.match import SENSATIONS, STEPS, Heat
from game.sim.critters.new_world import rules_of
from game.sim.registry import CRITTER_LEARNERS

from ..helpers import IMMORTAL, world_run


def trained(steps=1500, **settings):
    run = world_run(**IMMORTAL | settings)
    run.advance(steps)
    return run


def rows_of(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.fixture
def hand_in(tmp_path):
    def write(name, **settings):
        (path := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        write_critter(best_critter(trained(**settings)), path)
        return path

    return write


@pytest.mark.parametrize(
    "learner", [name if name == "linear" else pytest.param(name, marks=pytest.mark.slow) for name in CRITTER_LEARNERS]
)
def test_a_saved_brain_prefers_what_the_critter_preferred(learner, tmp_path):
    run = trained(learner=learner)
    write_critter(best_critter(run), tmp_path / "a.critter")
    policy = Entrant.of(read_critter(tmp_path / "a.critter")).policy
    animal = best_animal(run)
    assert run.world.bodies["earned"][animal] == run.world.bodies["earned"].max()
    for sensation in range(0, len(SENSATIONS), 13):
        q = np.asarray(run.state.brains[0].forward_pass(animal, SENSATIONS[sensation]).q)
        assert policy[sensation] / 255 == pytest.approx(np.exp(10 * (q - q.max())), abs=0.006)


def test_a_heat_has_the_rules_of_safe_and_its_critters_follow_their_own_policies():
    rests, turns = np.zeros((2, len(SENSATIONS), 7), np.uint8)
    rests[:, 6] = turns[:, 1] = 1
    heat, safe = Heat([rests, turns], seed=0), open_level("safe").level.settings
    assert heat.world.rules == rules_of(safe)
    for key in ("rows", "columns", "plants", "rocks", "felt", "textures", "start_energy"):
        assert getattr(heat.level.settings, key) == getattr(safe, key)
    heat.advance(STEPS)
    assert heat.points() == pytest.approx([-0.1 * STEPS, -70], abs=0.21)  # those that turn use up their energy


def test_the_ranking_ignores_order_and_names_and_copies_tie(cli, hand_in, tmp_path):
    files = [hand_in(f"{seed}.critter", seed=seed, steps=300 * seed) for seed in range(6)]
    first = {row["file"]: row for row in rows_of(cli("arena", *files, "--json"))}
    assert first[str(files[0])]["score"] < 0 < max(row["score"] for row in first.values())
    copies = {}
    for number, file in enumerate(random.Random(1).sample(files * 2, 12)):
        copies[str(copy := tmp_path / f"{number}.critter")] = str(file)
        edited = json.loads(file.read_text()) | {"name": f"N{number}", "age": 10**9, "exploitation_rate": 9}
        copy.write_text(json.dumps(edited, indent=1), encoding="utf-8-sig", newline="\r\n")
    for row in rows_of(cli("arena", *copies, "--json")):
        original = first[copies[row["file"]]]
        assert (row["score"], row["rank"]) == (original["score"], 2 * original["rank"] - 1)
        assert row["why"].startswith("Too close to call")


def test_only_brains_that_play_alike_are_too_close_to_call(cli, hand_in):
    good, _ = hand_in("good.critter", seed=2), hand_in("new.critter", steps=0)
    twin = json.loads(good.read_text())
    twin["learned"]["weights"][3][3][6] += 0.3  # it rests a little more often with a critter behind it
    good.with_name("twin.critter").write_text(json.dumps(twin))
    rows = rows_of(cli("arena", good.parent, "--json"))
    assert [row["why"] for row in rows] == [f"Too close to call against rank {n}." for n in (2, 1)] + [""]


def test_the_margin_covers_the_score_of_a_much_longer_tournament():
    entrants = [Entrant.of(best_critter(trained(seed=seed))) for seed in range(4)]
    usual = rank(entrants)
    for short, long in zip(usual, rank(entrants, rounds=600), strict=True):
        assert abs(short.score - long.score) < 1.5 * short.margin < 8 * long.margin


def test_a_file_that_cannot_play_gets_a_row_and_harms_no_other(cli, hand_in, tmp_path):
    good = hand_in("ada/brain.critter")
    hand_in("bo/brain.critter", seed=2)
    before = rows_of(cli("arena", tmp_path / "class", "--json"))
    fields = json.loads(good.read_text())
    bad = {
        "cut": (good.read_text()[:900], "damaged"),
        "empty": ("", "not a .critter file"),
        "huge": (" " * MOST_BYTES + good.read_text(), "larger than the limit"),
        "nested": ("[" * 100_000, "damaged"),
        "shape": (json.dumps(fields | {"textures": 5}), "does not fit"),
        "learner": (json.dumps(fields | {"learner": "mine.py"}), "mine.py"),
        "nan": (json.dumps(fields | {"learned": {"weights": np.full((6, 4, 7), np.nan).tolist()}}), "far too large"),
    }
    for name, (text, _) in bad.items():
        (tmp_path / "class" / f"{name}.critter").write_text(text)
    hand_in("senses.critter", touch_cells=3, steps=0)
    (tmp_path / "class" / "absent").mkdir()
    bad |= {"senses": ("", "senses of safe"), "absent": ("", "no .critter file")}
    outcome = cli("arena", tmp_path / "class", "--json", "--out", tmp_path / "ranks.csv")
    rows = rows_of(outcome)
    assert outcome.status == 1 and rows[:2] == before and len(rows) == 2 + len(bad)
    for row in rows[2:]:
        assert row["score"] is row["rank"] is None and bad[row["student"]][1] in row["why"]
    table = list(csv.DictReader((tmp_path / "ranks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["student"] for row in table] == [row["student"] for row in rows]


@given(st.data())
def test_any_edit_of_a_file_is_refused_or_leaves_a_brain_that_plays(tmp_path_factory, data):
    fields = best_critter(world_run(critters=1)).model_dump(mode="json")
    values = st.recursive(st.none() | st.integers() | st.floats() | st.text(max_size=5), st.lists, max_leaves=6)
    table = data.draw(st.sampled_from([fields, fields["learned"], fields["learned"]["weights"][0][0]]))
    table[data.draw(st.sampled_from(list(table) if isinstance(table, dict) else [0, 6]))] = data.draw(values)
    (path := tmp_path_factory.mktemp("edit") / "a.critter").write_text(json.dumps(fields))
    try:
        entrant = Entrant.of(read_critter(path))
    except InputError:
        return
    assert entrant.name.isprintable() and (entrant.policy.max(axis=1) > 1).all()


def test_save_brain_replaces_only_a_brain(cli, tmp_path):
    brain, notes = tmp_path / "a.critter", tmp_path / "notes.critter"
    for steps in (10, 20):
        assert cli("run", "safe", "--steps", steps, "--save-brain", brain).status == 0
    notes.write_text("my notes")
    assert "something other" in cli("run", "safe", "--save-brain", notes).err and notes.read_text() == "my notes"
    assert "must end in" in cli("run", "safe", "--save-brain", tmp_path / "a.py").err
    assert "only a world" in cli("run", "cs200", "--save-brain", brain).err
    shutil.copy(brain, notes)
    starved = cli("run", "safe", "--set", "plants=0", "--save-brain", brain)
    assert starved.status == 1 and "no brain was saved" in starved.err and brain.read_bytes() == notes.read_bytes()
