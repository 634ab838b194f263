"""What a sweep reports, and what it refuses."""

import math

import numpy as np
import pytest

from game.lab.sweeps.outcomes import estimate
from game.lab.sweeps.results import cell_text
from game.sim.maze.run import MazeRun
from tests.sweeps.helpers import MIXED, lines_of, rows_of

CUT = "sweep", "wide", "--vary", "step_limit=20,10000"
HASTY = "sweep", "hasty", "--vary", "exploitation_rate=0.002,0.01", "--steps", 3000, "--measure", "mean_reward"


def test_every_combination_is_a_row_and_a_failure_is_marked(cli, tmp_path):
    assert cli(*MIXED, "--out", tmp_path / "a.csv", "--jobs", 1).status == 0
    cli(*MIXED, "--out", tmp_path / "b.csv", "--jobs", 3)
    rows = rows_of(tmp_path / "a.csv")
    assert rows == rows_of(tmp_path / "b.csv")
    assert [row["status"] for row in rows] == ["failed"] * 2 + ["ok"] * 2 + ["failed"] * 2 + ["diverged"] * 2
    assert rows[3]["digest"] == cli("run", "safe", "--seed", 2, "--steps", 300, "--json").json["digest"]


@pytest.mark.parametrize(
    "words",
    ["safe --vary rows=19,21", "safe --set learning_rate=1", "cs200 --set capacity=3", "wide --set step_limit=20"],
)
def test_a_sweep_with_no_good_run_exits_1(cli, words):
    outcome = cli("sweep", *words.split(), "--json")
    assert outcome.status == 1
    assert {line["mean"] for line in lines_of(outcome)} == {None}


@pytest.mark.parametrize("length", [[], ["--trials", 300], ["--steps", 30_000]])
@pytest.mark.parametrize("measure", [[], ["--measure", "steps"], ["--measure", "table_used"]])
def test_never_arriving_has_no_mean(cli, tmp_path, length, measure):
    cut, whole = lines_of(cli(*CUT, *length, *measure, "--json", "--out", tmp_path / "a.csv"))
    assert (cut["mean"], cut["why_no_mean"]) == (None, "1 of 1 did not arrive")
    assert whole["mean"] == cli("run", "wide", *length, "--json").json[whole["measure"]]
    assert [row["reached"] for row in rows_of(tmp_path / "a.csv")] == ["False", "True"]
    assert "1 of 1 did not arrive" in cli(*CUT, *length, *measure).out


@pytest.mark.parametrize(
    "total", [("--trials", 1000, "--measure", "steps"), ("--steps", 90_000, "--measure", "trials")]
)
def test_giving_up_early_trials_does_not_bias_a_total(cli, total):
    words = "sweep", "wide", "--vary", "step_limit=100,10000", "--json"
    assert [line["why_no_mean"] for line in lines_of(cli(*words, *total))] == ["1 of 1 gave up a trial", None]
    assert [line["mean"] for line in lines_of(cli(*words, *total[:2]))] == [50, 50]


def test_arrivals_can_be_measured(cli):
    assert [line["mean"] for line in lines_of(cli(*CUT, "--measure", "reached", "--json"))] == [0, 1]


@pytest.mark.parametrize("length", [[], ["--trials", 300]])
def test_never_arriving_is_not_plotted(cli, tmp_path, figures, length):
    cli(*CUT, *length, "--plot", tmp_path / "p.png")
    cli(*CUT, *length, "--plot", tmp_path / "p.png", "--curves")
    means, shares = figures[0].axes
    assert np.isnan(means.lines[0].get_ydata().astype(float)).tolist() == [True, False]
    assert [bar.get_height() for bar in shares.patches] == [100, 0]
    cut, whole = figures[1].axes[0].lines
    assert np.isnan(cut.get_ydata()).all()
    assert "did not arrive" in cut.get_label()
    assert whole.get_ydata().min() >= 50  # the shortest path


def test_steps_to_a_proof_are_not_compared_with_steps_to_none(cli):
    words = "sweep", "cs200", "--vary", "learner=td,q", "--json"
    assert [line["why_no_mean"] for line in lines_of(cli(*words))] == [None, "1 of 1 found no proof"]
    assert all(line["mean"] for line in lines_of(cli(*words, "--trials", 100)))
    assert cli("sweep", "cs200", "--learner", "q", "--json").json["mean"] > 8000


def test_the_runs_that_did_not_diverge_are_not_the_result(cli, tmp_path, figures):
    words = "sweep", "safe", "--set", "learning_rate=0.45", "--seeds", 8, "--steps", 300, "--plot", tmp_path / "p.png"
    found = cli(*words, "--json").json
    assert found["runs"] > 0 and found["failed"] > 0
    assert (found["mean"], found["margin"]) == (None, None)
    assert f"{found['failed']} of 8 diverged" in cli(*words, "--curves").out
    assert np.isnan(figures[0].axes[0].lines[0].get_ydata().astype(float)).all()
    assert len(figures[1].axes[0].lines[0].get_ydata()) == 0


def test_the_survivors_reward_comes_with_everyones(cli, tmp_path, figures):
    found = lines_of(cli(*HASTY, "--json", "--plot", tmp_path / "p.png"))[0]
    run = cli("run", "hasty", "--set", "exploitation_rate=0.002", "--steps", 3000, "--json").json
    assert found["alive"] == run["alive"] < run["started"]
    assert found["reward_per_starter"] == pytest.approx(run["mean_reward"] * run["critter_steps"] / (20 * 3000))
    labels = ["mean_reward while alive", "reward_per_starter", "alive"]
    assert [panel.get_ylabel() for panel in figures[0].axes] == labels
    assert "reward_per_starter" in cli(*HASTY).out


def test_curves_plot_the_measure_that_was_asked_for(cli, tmp_path, figures, asked):
    words = "sweep", "safe", "--steps", 48, "--curves", "--out", tmp_path / "a.csv", "--plot", tmp_path / "p.png"
    cli(*words)
    reward = cli(*words, "--measure", "mean_reward", "--json").json["mean"]
    assert figures[0].axes[0].lines[0].get_ydata().tolist() == [16] * 48
    assert figures[1].axes[0].lines[0].get_ydata().mean() == pytest.approx(reward, rel=1e-3)
    assert len(asked) == 1
    assert "no learning curve" in cli(*words, "--measure", "inputs").err


def test_a_new_field_of_the_summary_is_a_column_and_a_measure(cli, tmp_path, monkeypatch):
    summary = MazeRun.summary
    monkeypatch.setattr(MazeRun, "summary", lambda run: summary(run) | {"twice": 2 * run.trials, "genes": {"a": 1}})
    assert (
        cli("sweep", "cs200", "--trials", 4, "--measure", "twice", "--json", "--out", tmp_path / "a").json["mean"] == 8
    )
    assert rows_of(tmp_path / "a")[0]["genes.a"] == "1"


@pytest.mark.parametrize(
    "words",
    [
        *(f"safe --vary {vary}" for vary in ("lerning_rate=1", "textures=9", "learning_rate=0.1..0.2", "k", "rows=,")),
        *(f"safe --vary {vary}" for vary in ("learner=nobody", "groups.3.learner=deep", "rows=2..9000")),
    ],
)
def test_a_bad_vary_is_refused_before_anything_runs(cli, tmp_path, words):
    assert cli("sweep", *words.split(), "--out", tmp_path / "a.csv").status == 2
    assert not (tmp_path / "a.csv").exists()


@pytest.mark.parametrize(
    "words",
    [
        "rivals --learner deep",
        "cs200 --set epsilon=0.9",
        "cs200 --set epsilon=0.9 --vary learner=td,planner",
        "cs200 --set k=3 --vary k=4,5",
        "cs200 --learner q --vary learner=td,planner",
        "safe --vary replays=1,2",
        "safe --vary predators.bite=-1,-2",
        "hunted --set predators.count=0 --vary predators.bite=-1,-2",
        "cs200 --set epsilon=0.9 --vary k=1..900 --vary step_limit=1..900",
    ],
)
def test_a_setting_that_no_run_reads_is_refused(cli, words):
    outcome = cli("sweep", *words.split())
    assert outcome.status == 2
    assert "no effect" in outcome.err


@pytest.mark.parametrize(
    "words",
    [
        "cs200 --set epsilon=0.2 --vary learner=td,q",
        "safe --set flip_every=5 --vary eat_bad=-1,-2",
        "cs200 --vary epsilon=0.1,0.2 --vary learner=td,Q",
        "safe --vary predators.bite=-1,-2 --vary predators.count=0,1",
        "rivals --set hidden_units=4 --vary groups.0.learner=linear,deep",
    ],
)
@pytest.mark.slow
def test_a_setting_that_some_run_reads_is_accepted(cli, words):
    assert cli("sweep", *words.split(), "--steps", 300).status == 0


def test_one_value_spelt_twice_is_one_run(cli, asked):
    cli("sweep", "cs200", "--vary", "learning_rate=0.1,0.10,1e-1")
    assert asked == [("0.1", "0")]


def test_the_confidence_interval_is_students():
    assert estimate([1, 2, 3]) == pytest.approx((2, 4.302653 / math.sqrt(3)))
    assert estimate([0, 2] * 4).margin == pytest.approx(2.365 / math.sqrt(7), rel=1e-3)


@pytest.mark.parametrize(
    ("text", "cell"), [("=1+1", "'=1+1"), ("@x", "'@x"), ("-A1", "'-A1"), ("-0.5", "-0.5"), ("-1e-3", "-1e-3")]
)
def test_text_does_not_become_a_formula(text, cell):
    assert cell_text(text) == cell


def test_mean_return_counts_the_trials_that_were_cut_short(cli, tmp_path, monkeypatch):
    words = "sweep", "wide", "--vary", "step_limit=20,100", "--trials", 300, "--measure", "mean_return", "--json"
    found = lines_of(cli(*words, "--out", tmp_path / "a.csv"))
    rows = rows_of(tmp_path / "a.csv")
    assert all(int(row["cut_trials"]) for row in rows)
    assert [line["mean"] for line in found] == pytest.approx([-int(row["steps"]) / 300 for row in rows])

    monkeypatch.setattr("game.version.code_version", lambda: "another")  # an earlier one left those trials out
    old = lines_of(cli(*words, "--out", tmp_path / "a.csv", "--no-run"))
    assert [line["why_no_mean"] for line in old] == ["1 of 1 gave up a trial"] * 2
