import pytest

from game.lab.own_code.learners import OwnLearner
from tests.helpers import ROOT

AGENT = OwnLearner.read(ROOT / "examples/my_agent.py")


@pytest.mark.slow
def test_an_agent_races_a_copy_with_other_settings(play):
    session = play("cliff", own_learner=AGENT).app.scene.session
    session.timeline.advance(50)
    session.start_race({"epsilon": 1})
    for timeline in session.timelines:
        timeline.advance(3000)
    careful, wild = session.runs
    assert careful.trials > 5 * (wild.trials + 1)
