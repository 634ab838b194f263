import subprocess
import sys
import time

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

from game.render.toolkit import export
from tests.helpers import GAME

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
SHORT = "--size", "640x400", "--seconds", "1"


@pytest.mark.parametrize("suffix", ["png", "gif", pytest.param("mp4", marks=pytest.mark.slow)])
def test_record(cli, tmp_path, suffix):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    path = tmp_path / f"out.{suffix}"
    assert cli("record", "safe", "--out", path, "--critter", 2, "--overlays", "senses,diagram", *SHORT).status == 0
    about, *pictures = ffmpeg.read_frames(path)
    assert about["size"] == (640, 400)
    assert len(set(pictures)) >= (1 if suffix == "png" else 15)
    assert len(set(pictures[0])) > 50
    assert cli("record", "safe", "--out", path, "--overlays", "values").status == 2


@pytest.mark.slow
@posix
@pytest.mark.parametrize("suffix", ["png", "gif", "mp4"])
def test_a_full_disk_keeps_the_old_file(cli, tmp_path, suffix):
    pytest.importorskip("imageio_ffmpeg")
    path = tmp_path / "films" / f"out.{suffix}"
    path.parent.mkdir()
    words = "record", "safe", "--out", str(path), *SHORT
    assert cli(*words).status == 0
    good = path.read_bytes()
    done = subprocess.run(["bash", "-c", 'ulimit -f 10; exec "$@"', "-", *GAME, *words], capture_output=True, text=True)
    assert done.returncode == 2
    assert f"cannot write {path}" in done.stderr
    assert "too large" in done.stderr
    assert "Wrote" not in done.stderr
    assert path.read_bytes() == good
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.slow
@posix
@pytest.mark.parametrize("script", ["exit 1", "exit 0", "cat >/dev/null; exit 3", "cat >/dev/null; echo No room >&2"])
def test_ffmpeg_failing_keeps_the_old_film(cli, tmp_path, monkeypatch, script):
    pytest.importorskip("imageio_ffmpeg")
    ffmpeg, film = tmp_path / "ffmpeg", tmp_path / "film.mp4"
    ffmpeg.write_text(f'#!/bin/sh\nfor last; do :; done\necho stump >"$last"\n{script}\n')
    ffmpeg.chmod(0o755)
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", str(ffmpeg))
    film.write_text("good")
    outcome = cli("record", "safe", "--out", film, *SHORT)
    assert (outcome.status, film.read_text()) == (2, "good")
    assert "ffmpeg failed" in outcome.err


@pytest.mark.slow
@posix
def test_a_stop_signal_leaves_no_draft(tmp_path):
    with subprocess.Popen([*GAME, "record", "safe", "--out", tmp_path / "film.gif", "--seconds", "600"]) as game:
        while not any(tmp_path.glob(".*.gif")):
            assert game.poll() is None
            time.sleep(0.05)
        game.terminate()
    assert list(tmp_path.glob("*.gif")) == []


def test_only_an_mp4_needs_ffmpeg(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    assert cli("record", "cs200", "--out", tmp_path / "film.gif", *SHORT).status == 0
    assert "pip install" in cli("record", "cs200", "--out", tmp_path / "film.mp4", *SHORT).err


def test_a_gif_plays_back_what_was_drawn(tmp_path):
    rng, surface, drawn = np.random.default_rng(0), pygame.Surface((61, 41), 0, 32), []

    def pictures():
        for number in range(30):
            if number % 5:  # some frames change nothing
                surface.fill(rng.integers(0, 256, 3).tolist(), rng.integers(0, 40, 4).tolist())
            drawn.append(pygame.image.tobytes(surface, "RGB"))
            yield surface

    export.write_gif(tmp_path / "film.gif", surface.size, pictures(), 20)
    with Image.open(tmp_path / "film.gif") as film:
        assert (film.info["loop"], film.info["duration"]) == (0, 50)
        assert [frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(film)] == drawn


def test_a_gif_is_written_as_it_is_drawn(tmp_path):
    rng, written = np.random.default_rng(0), []

    def pictures():
        for _ in range(40):
            written.append(sum(file.stat().st_size for file in tmp_path.iterdir()))
            yield pygame.surfarray.make_surface(rng.integers(0, 2, (200, 200, 3)) * 255)

    export.write_gif(tmp_path / "film.gif", (200, 200), pictures(), 20)
    assert written[-1] > 0.9 * (tmp_path / "film.gif").stat().st_size


@pytest.mark.slow
def test_an_mp4_can_have_odd_sides(tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    export.write_mp4(tmp_path / "film.mp4", (65, 41), [pygame.Surface((65, 41))] * 3, 30)
    about, *pictures = ffmpeg.read_frames(tmp_path / "film.mp4")
    assert (about["size"], len(pictures)) == ((66, 42), 3)
