"""The figures are the published output of Colorado State's CS-200 exercise (1998)."""

import subprocess

import pytest

from tests.helpers import CS200, GAME, ROOT

TABLE = """\
    2.0    2.3    2.1    1.0    0.0
    5.0    4.0    3.0    2.0    1.0
    6.0    3.1    2.8    2.4    1.8
    7.0    2.8    2.8    2.8    2.7
    8.0    2.7    2.7    2.7    2.7
"""
PUBLISHED = """
50 8 10 16 40 8 10 16 10 10 8 8 44 16 10 8 10 8 10 20 38 8 10 8 8 10 8 10 20 48 8 8 10 8 10 8 8 10 8 44 8 8 22
10 8 10 8 8 10 8 8 10 8 8 10 8 8 8 52 8 8 8 8 8 8 10 8 8 8 8 10 8 8 8 8 8 10 8 8 8 8 8 8 8 8 8 10 8 8 8 8 8 8
8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 10 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8
8 8 8
"""
TRIAL_LENGTHS = [int(length) for length in PUBLISHED.split()]


def test_the_published_table_for_every_k(cli):
    expected = "".join(f"k = {k} steps last trial = 8 Table spaces used = 24\n{TABLE}" for k in range(5, 21))
    assert cli("classic", stdin=CS200) == (0, expected, "")


def test_all_151_published_trial_lengths(cli):
    lines = cli("classic", "2", stdin=CS200).out.splitlines()
    assert (len(TRIAL_LENGTHS), len(lines)) == (151, 1000)
    assert lines[:151] == [f"{trial:3}{' ' * (4 * steps - 1)}*" for trial, steps in enumerate(TRIAL_LENGTHS)]


@pytest.mark.parametrize("start", ["*", "S"])
def test_frames_follow_the_robot(cli, start):
    lines = cli("classic", "1", stdin=CS200.replace(b"*", start.encode())).out.splitlines()
    frames = [lines[first : first + 11] for first in range(0, len(lines), 11)]
    places = [next((y // 2, line.index("*") // 2) for y, line in enumerate(frame) if "*" in line) for frame in frames]
    assert frames[0] == CS200.decode().splitlines()
    assert places[:5] == [(4, 0), (3, 0), (2, 0), (1, 0), (1, 1)]
    assert places[TRIAL_LENGTHS[0] : TRIAL_LENGTHS[0] + 2] == [(0, 4), (4, 0)]
    assert places.count((0, 4)) == 1000


def test_small_k_hurts_in_the_wide_maze(cli):
    wide = (ROOT / "mazes/wide.maze").read_bytes()
    narrow, enough = (int(cli("classic", "--k", k, stdin=wide).out.split()[7]) for k in (5, 16))
    assert enough == 50
    assert narrow > 5 * enough
    assert max(map(len, cli("classic", "2", stdin=wide).out.splitlines())) <= 240


def test_a_full_table_is_an_error(cli):
    status, _, err = cli(
        "classic", "--k", 20, stdin=cli("generate", "--rows", 20, "--columns", 20, "--loops").out.encode()
    )
    assert status == 2
    assert "full" in err


@pytest.mark.slow
def test_a_closed_pipe_ends_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*GAME, "classic", "1"], **pipes) as process:
        process.stdin.write(CS200)
        process.stdin.close()
        assert process.stdout.readline().strip() == b"+---------+"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_frozen_lakes_holes_are_walls(cli):
    lake, walled = (cli("classic", "--k", 5, stdin=text) for text in (b"SFFF\nFHFH\nHFFG", b"S...\n.#.#\n#..G"))
    assert (lake.status, lake.out) == (0, walled.out)
    assert "plain maze" in lake.err
