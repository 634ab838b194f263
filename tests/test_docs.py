"""The docs' commands and examples run as they are written."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from game.render.critters.world_overlays import WORLD_OVERLAYS
from game.render.maze.overlays import MAZE_OVERLAYS
from tests.course.answers import fill_in
from tests.helpers import GAME, ROOT, read
from tests.installed import as_installed

PAGES = {path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a POSIX shell")
@pytest.mark.parametrize("page", [page for page in sorted(PAGES) if page != "README.md" and blocks(page, "sh")])
def test_commands(page, tmp_path):
    from game.cli import COMMANDS

    for folder in ("mazes", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    fill_in(tmp_path / "examples/course")  # a grade exits with 0 only for full marks
    for line in "".join(blocks(page, "sh")).splitlines():
        program, words = (GAME, line.removeprefix("python main.py")) if "main.py" in line else (GAME[:1], line[6:])
        opens_window = program == GAME and not set(words.split()[:1]) & set(COMMANDS)
        words = re.sub(r"--seeds \d+", "--seeds 2", words)
        command = shlex.join(program) + words + " --frames 3" * opens_window
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stderr}"


@pytest.mark.slow
@pytest.mark.parametrize("example", blocks("notebooks.md", "python") + blocks("gymnasium.md", "python"))
def test_python_examples(example, tmp_path):
    env = os.environ | {"PYTHONPATH": as_installed(tmp_path)}
    subprocess.run([sys.executable, "-c", example], cwd=tmp_path, env=env, check=True)


@pytest.mark.parametrize("example", blocks("levels.md", "toml") + blocks("tasks.md", "toml"))
def test_level_examples(example):
    opened = read(example)
    assert opened.level.settings.title
    assert not opened.notes


def test_the_settings_page_is_current(cli):
    assert cli("settings").out == PAGES["settings.md"]


def test_every_overlay_is_documented():
    assert all(f"`{name}`" in PAGES["playing.md"] for name in MAZE_OVERLAYS + WORLD_OVERLAYS)


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    for file, heading in re.findall(r"\]\((.*?)(?:#(.*?))?\)", PAGES[page]):
        assert (folder / file).exists(), file
        assert not heading or f"# {heading.replace('-', ' ')}\n" in PAGES[file or page].lower(), heading
