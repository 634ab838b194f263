import pytest

from game.lab.own_code.learners import OwnLearner
from game.levels.loading import open_level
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


@pytest.mark.slow
def test_a_compiled_file_has_a_slider_races_and_stays_out_of_a_saved_level(play, cli, monkeypatch, data_folder):
    apps = []
    monkeypatch.setattr("game.cli.launch.play", lambda _window, app, _frames: apps.append(app))
    cli("cliff", "--learner", ROOT / "examples/ucb.py", "--frames", 1)
    player = play("cliff", app=apps[0])
    assert "confidence" in player.texts and "epsilon" not in player.texts
    player.slide("confidence", 1)
    assert player.run.learner.confidence == 50

    player.press("x")
    player.choose_learner("q")
    player.click_on("Start the race")
    player.advance(500)
    assert [(run.learner.TITLE, run.steps) for run in player.session.runs] == [("UCB", 500), ("Q-learning", 500)]
    assert player.run.learner.tries.sum() == 500
    player.click_on("Keep UCB")

    player.press("e")
    player.click_on("Blocks")
    player.click(player.cell(1, 5))
    player.press("ctrl+s")
    assert not player.session.has_unsaved_edits
    player.press("e", "r")
    assert (player.run.learner.TITLE, player.run.learner.confidence) == ("UCB", 50)

    (saved,) = (data_folder / "levels").iterdir()
    assert "ucb" not in saved.read_text().lower() and "confidence" not in saved.read_text()
    assert open_level(saved).level.maze.solid[1, 5] and not open_level("cliff").level.maze.solid[1, 5]
    reopened = play(saved)
    reopened.advance(100)
    assert (reopened.run.learner.TITLE, reopened.run.steps) == ("Q-learning", 100)
