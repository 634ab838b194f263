import io
import json
import os
import shutil
import signal
import sys
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.api import InputError, load
from game.lab.runs import Pacer
from game.levels.saves import OtherSave, check_can_save, load_run, save_finished_run
from game.render.still import still
from game.sim.registry import CRITTER_LEARNERS, MAZE_LEARNERS
from game.sim.start import start
from tests.helpers import EVERY_LEARNER, ROOT
from tests.sweeps.helpers import lock

FIXTURES = ROOT / "tests/fixtures"
RECORDED = json.loads((FIXTURES / "saves.json").read_text())
QUICK = "v1-td.critterlab", "v1-q.critterlab", "v2-twins.critterlab"  # the others compile further learners


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def assert_is_as_recorded(run, recorded):
    summary, simulation = run.advance(0), run._simulation
    for key, value in recorded["summary"].items():
        assert summary[key] == (value if key == "teams" else pytest.approx(value)), key
    if "weights" in recorded:
        sizes = [sum(abs(layer).sum() for layer in run.weights(i)) for i in range(len(recorded["weights"]))]
        assert sizes == pytest.approx(recorded["weights"], abs=1e-5)
    else:
        assert np.nansum(run.values()) == pytest.approx(recorded["values"], abs=1e-5)
        assert " ".join(f"{row},{column}" for row, column in simulation.trail(12)) == recorded["trail"]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in RECORDED]
)
@pytest.mark.parametrize("defaults_have_changed", [False, True])
def test_a_released_save_opens_whole_and_goes_on_as_it_would_have(name, defaults_have_changed, monkeypatch, tmp_path):
    """What is recorded came from the version that wrote each save."""
    load(FIXTURES / name).save(tmp_path / "saved again")
    for learner in [*MAZE_LEARNERS.values(), *CRITTER_LEARNERS.values()] if defaults_have_changed else []:
        changed = {"learning_rate": 0.011, "memory": 7, "hidden_units": 3}
        monkeypatch.setattr(learner, "DEFAULTS", {key: changed.get(key, old) for key, old in learner.DEFAULTS.items()})
    for path in (FIXTURES / name, tmp_path / "saved again"):
        run = load(path)
        assert_is_as_recorded(run, RECORDED[name]["opened"])
        if "policy" in RECORDED[name]:  # `q` now bumps into walls, so only its policy is kept
            policy = np.where(np.isnan(run.values()), ".", run.policy().astype(str))
            assert ["".join(row) for row in policy] == RECORDED[name]["policy"]
            assert run.advance(trials=1000)["greedy_value"] == -50
        else:
            run.advance(3000)
            assert_is_as_recorded(run, RECORDED[name]["3000 steps later"])


@pytest.mark.slow
def test_a_save_goes_on_under_the_level_defaults_that_it_was_made_with(tmp_path):
    load("rivals").save(tmp_path / "run")

    def as_if_made_long_ago(name, data):
        return data.replace(b'"eat_good": 5', b'"eat_good": 9') if name == "critterlab.json" else data

    old = load(rewritten(tmp_path / "run", tmp_path / "old", as_if_made_long_ago))
    assert old.advance(200)["digest"] == load("rivals", eat_good=9).advance(200)["digest"]


def test_a_note_that_has_changed_does_not_stop_a_save_from_opening(tmp_path):
    run = load("cliff")
    digest = run.advance(100)["digest"]
    run.save(tmp_path / "run")
    other = rewritten(tmp_path / "run", tmp_path / "other", lambda name, data: as_npy([1]) if "note" in name else data)
    assert load(other).advance(0)["digest"] == digest
    assert load(tmp_path / "run")._simulation.learner.equations() == run._simulation.learner.equations()


@pytest.fixture(scope="module")
def saves(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saves")
    for number, (level, chosen) in enumerate(EVERY_LEARNER):
        run = load(level, **chosen)
        run.advance(450)
        run.save(folder / f"{number}.critterlab")
    return [*sorted(folder.iterdir()), *(FIXTURES / name for name in RECORDED)]


@pytest.mark.slow
@settings(max_examples=600)
@given(st.data())
def test_a_tampered_save_is_refused_or_safe_to_run(tmp_path, saves, data):
    path = data.draw(st.sampled_from(saves))
    victim = data.draw(st.sampled_from(zipfile.ZipFile(path).namelist()))

    def tamper(member, content):
        content = bytearray(content)
        for _ in range(data.draw(st.integers(1, 3)) * (member == victim)):
            content[-1 - data.draw(st.integers(0, min(len(content), 200) - 1))] = data.draw(
                st.sampled_from([0, 1, 7, 127, 255])
            )
        return bytes(content)

    try:
        run = load_run(rewritten(path, tmp_path / "tampered", tamper))
    except InputError:
        return
    before = run.steps
    still(run, (200, 200))
    run.advance(200)
    assert run.halt or run.steps == before + 200
    json.dumps(run.summary(), allow_nan=False)


@given(st.floats(0.001, 0.999))
def test_a_truncated_save_is_refused(tmp_path, share):
    whole = (FIXTURES / "v1-world.critterlab").read_bytes()
    (tmp_path / "cut").write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(InputError, match="cut short"):
        load(tmp_path / "cut")


def as_npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("member", "change", "complaint"),
    [
        ("critterlab.json", lambda data: data.replace(b'"version": 1', b'"version": 99'), "update the game"),
        ("critterlab.json", lambda data: data + b" " * 2**25, "limit"),
        ("critterlab.json", lambda data: b"[]", "damaged"),
        ("world.grid.npy", lambda data: as_npy(np.array([os.system], object)), "wrong shape or type"),
        ("world.grid.npy", lambda data: data + bytes(10**6), "too long"),
        ("world.grid.npy", lambda data: data[:-1] + b"\x09", "could not have come"),
    ],
)
def test_a_newer_oversized_or_pickled_save_is_refused(tmp_path, member, change, complaint):
    path = rewritten(
        FIXTURES / "v1-world.critterlab", tmp_path / "bad", lambda name, data: change(data) if name == member else data
    )
    with pytest.raises(InputError, match=complaint):
        load(path)


def test_a_full_disk_leaves_the_old_save_whole(tmp_path, monkeypatch):
    run, path = load("safe"), tmp_path / "saves/run.critterlab"
    path.parent.mkdir()
    run.save(path)
    old = path.read_bytes()

    def run_out_of_room(stream, *_, **__):
        stream.write(b"half of it")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np.lib.format, "write_array", run_out_of_room)
    with pytest.raises(InputError, match="No space left"):
        run.save(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (old, [path])


def test_a_save_never_overwrites_another_kind_of_file(tmp_path):
    (path := tmp_path / "essay.txt").write_text("my work")
    with pytest.raises(InputError, match="not a save"):
        load("safe").save(path)
    assert path.read_text() == "my work"


def test_the_save_of_another_level_is_replaced_only_when_asked(cli, tmp_path):
    path = tmp_path / "trained.critterlab"
    assert [cli("run", "safe", "--steps", 50, "--save", path).status for _ in range(2)] == [0, 0]
    trained = path.read_bytes()
    for other in (["cs200"], ["safe", "--seed", 9]):
        assert "--overwrite" in cli("run", *other, "--save", path).err
    with pytest.raises(InputError, match="overwrite=True"):
        load("cs200").save(path)
    assert path.read_bytes() == trained
    assert cli("run", path, "--set", "learning_rate=0.1", "--steps", 5, "--save", path).status == 0
    assert cli("run", "cs200", "--save", path, "--overwrite").status == 0
    resumed = load(path, learning_rate=1)
    resumed.save(path)
    assert resumed.advance(0)["proved"]


def simulation(level, steps, **settings):
    run = load(level, **settings)
    run.advance(steps)
    return run._simulation


def test_only_a_run_that_goes_further_replaces_a_save_unasked(cli, tmp_path):
    path = tmp_path / "t.critterlab"
    assert cli("run", "safe", "--steps", 500, "--save", path).status == 0
    trained, short = path.read_bytes(), load("safe")
    short.advance(10)
    refused = cli("run", "safe", "--steps", 10, "--save", path)
    assert (refused.status, list(tmp_path.glob("*.critterlab"))) == (2, [path])
    assert "--overwrite" in refused.err
    with pytest.raises(InputError, match=r"500 steps.*overwrite=True"):
        short.save(path)
    assert path.read_bytes() == trained
    assert cli("run", "safe", "--steps", 501, "--save", path).status == 0
    assert load_run(path).steps == 501
    short.save(path, overwrite=True)
    assert load_run(path).steps == 10


def test_a_run_whose_end_was_not_known_is_saved_beside_a_longer_one(cli, tmp_path):
    path = tmp_path / "t.critterlab"
    cli("run", "cs200", "--steps", 50_000, "--save", path)
    short = cli("run", "cs200", "--save", path, "--json")
    assert (short.status, "t-1.critterlab" in short.err) == (0, True)
    assert (load_run(path).steps, load_run(tmp_path / "t-1.critterlab").steps) == (50_000, short.json["steps"])


def test_a_run_does_not_replace_its_own_save_once_a_longer_run_is_there(tmp_path):
    short, long = load("safe"), load("safe")
    short.save(tmp_path / "t")
    long.advance(50)
    long.save(tmp_path / "t")
    with pytest.raises(InputError, match="goes no further"):
        short.save(tmp_path / "t")


def test_a_different_run_of_the_same_length_does_not_replace_a_save(tmp_path):
    trained = load("safe")
    trained.advance(100)
    trained.save(tmp_path / "trained")
    load("safe", brains=tmp_path / "trained").save(tmp_path / "t")
    with pytest.raises(InputError, match="goes no further"):
        load("safe").save(tmp_path / "t")


@pytest.mark.parametrize("end", [{"steps": 1}, {"trials": 1}])
def test_a_run_that_will_end_too_soon_is_refused_before_it_starts(tmp_path, end):
    path = shutil.copy(FIXTURES / "v1-long-td.critterlab", tmp_path / "old")  # its header has no steps
    fresh = start(load_run(path).level)
    check_can_save(fresh, path)
    check_can_save(fresh, path, steps=10**9, trials=10**9)
    with pytest.raises(OtherSave, match="goes no further"):
        check_can_save(fresh, path, **end)


@pytest.mark.parametrize(("steps", "is_locked"), [(10, False), (900, True)])
def test_a_finished_run_that_cannot_replace_the_save_goes_beside_it(tmp_path, monkeypatch, steps, is_locked):
    path = tmp_path / "t.critterlab"
    assert save_finished_run(simulation("safe", 500), path, False, False) == f"Saved to {path}."
    if is_locked:
        lock(path, monkeypatch)
    assert "t-1.critterlab" in save_finished_run(simulation("safe", steps), path, False, False)
    assert (load_run(path).steps, load_run(tmp_path / "t-1.critterlab").steps) == (500, steps)


def test_a_locked_save_is_refused_before_the_run(cli, tmp_path, monkeypatch):
    (path := tmp_path / "t.critterlab").touch()
    lock(path, monkeypatch)
    assert "open in another program" in cli("run", "safe", "--steps", 10**14, "--save", path).err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_stop_signal_keeps_the_save_and_leaves_no_draft(cli, tmp_path, monkeypatch, name):
    number, spend, write = getattr(signal, name), Pacer.spend, np.lib.format.write_array
    (folder := tmp_path / "saves").mkdir()
    before = signal.signal(number, signal.SIG_DFL)
    with monkeypatch.context() as patch:
        patch.setattr(Pacer, "spend", lambda *args: (spend(*args), signal.raise_signal(number)))
        patch.setattr(np.lib.format, "write_array", lambda *a, **k: (signal.raise_signal(number), write(*a, **k)))
        stopped = cli("run", "safe", "--steps", 10**14, "--save", folder / "s", "--json")
    signal.signal(number, before)
    assert (stopped.status, os.listdir(folder)) == (130, ["s"])
    assert cli("run", folder / "s", "--steps", 0, "--json").json["digest"] == stopped.json["digest"]


def test_only_live_settings_change_on_resuming():
    assert load(FIXTURES / "v1-td.critterlab", learning_rate=0.5).halt is None
    with pytest.raises(InputError, match="k cannot change"):
        load(FIXTURES / "v1-td.critterlab", k=30)


def test_trained_brains_thrive_in_another_world(tmp_path):
    trained = load("safe")
    trained.advance(10_000)
    trained.save(tmp_path / "trained")
    hungry = {"rows": 30, "plants": 90, "critters": 24, "start_energy": 30, "seed": 5}
    assert load("safe", **hungry).advance(2000)["alive"] < 8
    assert load("safe", brains=tmp_path / "trained", **hungry).advance(2000)["alive"] > 18
    with pytest.raises(InputError, match="textures = 5"):
        load("safe", brains=tmp_path / "trained", textures=5)
