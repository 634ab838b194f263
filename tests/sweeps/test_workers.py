"""Processes and clusters: the same rows, and nothing left running."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from game.lab.sweeps import workers
from game.sim.critters import threads
from tests.helpers import GAME, ROOT
from tests.sweeps.helpers import BRAIN, GOOD, MIXED, rows_of, wait_until

pytestmark = pytest.mark.slow
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
ENDLESS = "sweep", "safe", "--seeds", 4, "--steps", 10**12
NOTES_ITS_THREADS = """
import os, pathlib
pathlib.Path(__file__).with_name("threads").write_text(os.environ.get("OMP_NUM_THREADS", "all"))
"""


@pytest.fixture
def launch():
    started = []

    def start(*words):
        started.append(subprocess.Popen([*GAME, *map(str, words)], stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "threads_per_worker": 2, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as started:
        yield started


def computing(cluster):
    """How many runs the workers' threads are inside."""
    with cluster.get_client() as client:
        return sum(client.run(lambda dask_worker: len(dask_worker.active_threads)).values())


def test_a_python_learner_sweeps_across_processes(cli, tmp_path):
    for jobs in (1, 2):
        options = "--learner", ROOT / "examples/my_brain.py", "--seeds", 2, "--steps", 20, "--jobs", jobs
        cli("sweep", "safe", *options, "--out", tmp_path / f"{jobs}.csv")
    assert rows_of(tmp_path / "1.csv") == rows_of(tmp_path / "2.csv")
    assert [row["critter_steps"] for row in rows_of(tmp_path / "2.csv")] == ["320", "320"]


def test_sweeps_on_one_csv_lose_no_rows(launch, tmp_path):
    path = tmp_path / "a.csv"
    sweeps = [launch("sweep", "safe", "--seed", first, "--seeds", 40, "--out", path) for first in (0, 30, 100)]
    assert [sweep.wait() for sweep in sweeps] == [0, 0, 0]
    assert sorted(int(row["seed"]) for row in rows_of(path)) == [*range(70), *range(100, 140)]
    assert list(tmp_path.iterdir()) == [path]


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_signal_leaves_no_workers_and_no_drafts(launch, tmp_path, name):
    psutil = pytest.importorskip("psutil")
    stuck, path = tmp_path / "stuck", tmp_path / "out" / "a.csv"
    path.parent.mkdir()
    loop = f"def forever(self, x):\n    open({str(stuck)!r}, 'w')\n    while True: pass\nBrain.decide = forever\n"
    (tmp_path / "mine.py").write_text(f"{BRAIN}\n{loop}")
    sweep = launch(*ENDLESS, "--learner", tmp_path / "mine.py", "--out", path, "--jobs", 1)
    wait_until(stuck.exists)
    children = psutil.Process(sweep.pid).children(recursive=True)
    sweep.send_signal(signal.Signals[name])
    assert "Traceback" not in sweep.communicate(timeout=120)[1]
    wait_until(lambda: all(not each.is_running() or each.status() == "zombie" for each in children))
    if name != "SIGKILL":
        assert (sweep.returncode, list(path.parent.iterdir())) == (130, [path])


def test_a_dask_cluster_gives_the_same_rows(cli, tmp_path, cluster):
    cli(*MIXED, "--out", tmp_path / "here.csv")
    assert cli(*MIXED, "--out", tmp_path / "there.csv", "--scheduler", cluster.scheduler_address).status == 0
    assert rows_of(tmp_path / "here.csv") == rows_of(tmp_path / "there.csv")


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopping_a_sweep_stops_the_cluster_computing(launch, cluster, name):
    sweep = launch(*ENDLESS, "--scheduler", cluster.scheduler_address)
    wait_until(lambda: computing(cluster) == 2)
    sweep.send_signal(signal.Signals[name])
    assert "Traceback" not in sweep.communicate(timeout=120)[1]
    wait_until(lambda: computing(cluster) == 0)


def test_a_sweep_whose_last_worker_has_gone_says_so(cli, cluster, monkeypatch):
    monkeypatch.setattr(workers, "WAIT_SECONDS", 1)

    def take_the_worker_away():
        wait_until(lambda: any(worker.processing for worker in cluster.scheduler.workers.values()))
        for nanny in cluster.workers.values():
            cluster.sync(nanny.close, timeout=1)

    (thread := threading.Thread(target=take_the_worker_away)).start()
    outcome = cli(*ENDLESS, "--scheduler", cluster.scheduler_address)
    thread.join()
    assert outcome.status == 2
    assert "The last worker has left" in outcome.err


def test_a_sweep_whose_scheduler_has_gone_says_so(launch, cluster):
    sweep = launch(*ENDLESS, "--scheduler", cluster.scheduler_address)
    wait_until(lambda: computing(cluster) == 2)
    cluster.close()
    message = sweep.communicate(timeout=120)[1]
    assert sweep.returncode == 2
    assert "has gone" in message
    assert "Traceback" not in message


def test_a_worker_with_another_version_is_refused(cli, tmp_path, cluster, monkeypatch):
    monkeypatch.setattr("game.version.code_version", lambda: "another")
    outcome = cli(*GOOD, "--out", tmp_path / "a.csv", "--scheduler", cluster.scheduler_address)
    assert (outcome.status, rows_of(tmp_path / "a.csv")) == (2, [])
    assert "another version" in outcome.err


def test_no_run_of_a_sweep_takes_more_than_one_thread(cli, tmp_path, monkeypatch):
    pools = []
    monkeypatch.setattr(threads, "ThreadPoolExecutor", pools.append)
    crowd = "--set", "rows=200", "--set", "columns=200", "--set", "critters=5000"
    assert cli("sweep", "safe", *crowd, "--seeds", 2, "--steps", 5).status == 0
    assert pools == []

    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    (brain := tmp_path / "brain.py").write_text(BRAIN + NOTES_ITS_THREADS, encoding="utf-8")
    cli("sweep", "safe", "--learner", brain, "--steps", 1)
    assert ((tmp_path / "threads").read_text(), os.environ.get("OMP_NUM_THREADS")) == ("1", None)
