import numpy as np
import pytest

from game.api import load
from tests.helpers import ROOT

ROBOT, BRAIN = ROOT / "examples/my_robot.py", ROOT / "examples/my_brain.py"
LEVELS = {ROBOT: "cs200", BRAIN: "safe"}


def mutated(tmp_path, example, old, new):
    source = example.read_text()
    assert old in source
    (path := tmp_path / "student.py").write_text(source.replace(old, new))
    return path


@pytest.mark.parametrize(
    ("example", "old", "new", "message"),
    [
        (ROBOT, "alpha = self.settings.learning_rate", "alpha = 1 / 0", "line 27: ZeroDivisionError"),
        (ROBOT, "best = cell", "best = = cell", "line 22: SyntaxError"),
        (ROBOT, "return best", "return 3", "choose() must return one of"),
        (ROBOT, "def learn", "def study", "but yours lacks learn"),
        (BRAIN, "return self.settings.random.choices(range(len(q)), odds)[0]", "return 7", "an action from 0 to 6"),
        (BRAIN, "in self.weights]", "in self.weights[1:]]", "7 finite numbers"),
    ],
)
def test_a_failure_points_at_the_students_own_code(cli, tmp_path, example, old, new, message):
    status, _, err = cli("run", LEVELS[example], "--learner", mutated(tmp_path, example, old, new))
    assert status == 2
    assert message in err


def test_the_example_robot_learns_what_td_does():
    mine, built_in = load("wide", learner_file=ROBOT), load("wide")
    assert mine.advance(trials=20)["steps"] == built_in.advance(trials=20)["steps"]
    np.testing.assert_array_equal(mine.values(), built_in.values())


def test_the_example_brain_learns_to_eat_beside_built_in_predators():
    run = load("safe", learner_file=BRAIN, critters=3, start_energy=200, plants=150, predators={"count": 1, "bite": -1})
    assert run.advance(700)["mean_reward"] > 0
    assert run.weights(0)[0][1, 0] > 1, "a plant in front makes moving worth while"
