import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.api import load
from game.lab.timeline import Timeline
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.levels.validation import with_settings
from game.sim.start import start
from tests.helpers import EVERY_LEARNER, ROOT


def begin(level, settings):
    return start(open_level(level, Choices(settings)).level)


@pytest.mark.parametrize(("level", "settings"), EVERY_LEARNER)
def test_single_steps_equal_one_batch_and_a_fork_and_a_save(level, settings, tmp_path):
    singly, batched = begin(level, settings), begin(level, settings)
    digests = set()
    for _ in range(1000):
        singly.advance(1)
        digests.add(singly.digest())
    batched.advance(1000)
    assert singly.digest() == batched.digest()
    assert len(digests) == 1000

    broken = load(level, **settings)
    broken.advance(377)
    broken.save(tmp_path / "run")
    assert broken.fork().advance(623)["digest"] == load(tmp_path / "run").advance(623)["digest"] == batched.digest()


def test_the_seed_matters():
    assert load("safe", seed=1).advance(50)["digest"] != load("safe", seed=2).advance(50)["digest"]


@given(st.sampled_from(EVERY_LEARNER), st.sampled_from([3, 6, 1000]), st.data())
def test_rewinding_is_exact_across_changes_and_within_its_budget(case, snapshots, data):
    run = begin(*case)
    timeline, digests = Timeline(run, budget=snapshots * (run.size() + 100_000)), {0: run.digest()}
    for event in data.draw(st.lists(st.sampled_from(["go", "go", "checkpoint", "change", "seek"]), max_size=16)):
        if event == "go":
            for _ in range(7):
                timeline.advance(1)
                assert digests.setdefault(timeline.run.steps, timeline.run.digest()) == timeline.run.digest()
        elif event == "checkpoint":
            timeline.checkpoint()
        elif event == "change":
            rate = data.draw(st.sampled_from([0, 0.01, 0.03]))
            timeline.run.change(with_settings(timeline.run.level, {"learning_rate": rate}))
            timeline.note_change()
            digests = {step: digest for step, digest in digests.items() if step <= timeline.run.steps}
        else:
            timeline.seek(data.draw(st.integers(0, 60)))
        assert sum(snapshot.size for snapshot in timeline.snapshots) <= timeline.budget
    for step in range(timeline.end, timeline.start - 1, -5):
        timeline.seek(step)
        assert (timeline.run.steps, timeline.run.digest()) == (step, digests[step])


def test_a_fork_with_another_learner_keeps_the_world_and_a_network_that_fits():
    run = begin("safe", {})
    run.advance(300)
    for learner, keeps in (("replay", True), ("deep", False)):
        fork = run.fork()
        fork.change(with_settings(run.level, {"learner": learner}))
        assert (fork.world.grid == run.world.grid).all()
        assert (fork.state.brains[0].rng == run.state.brains[0].rng).all()
        assert (fork.weights(0)[-1].tolist() == run.weights(0)[-1].tolist()) == keeps
        fork.advance(50)
        assert fork.is_consistent()


def test_rewinding_counts_a_users_own_memory(tmp_path):
    source = (ROOT / "examples/my_brain.py").read_text().replace("self.age = 0", "self.age, self.bulk = 0, BULK")
    for bulk in ("np.zeros(250_000)", "[[float(n)] for n in range(20_000)]"):
        (path := tmp_path / "heavy.py").write_text("import numpy as np\n" + source.replace("BULK", bulk))
        timeline = Timeline(load("safe", learner=path, critters=2)._simulation, budget=20_000_000)
        for _ in range(8):
            timeline.advance(1)
            timeline.checkpoint()
        assert 2 <= len(timeline.snapshots) <= 5
