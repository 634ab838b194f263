"""The real window on a virtual screen. Keys go by their place on the keyboard, as a finger presses them."""

import os
import shutil
import subprocess
import time

import pygame
import pytest

from game.api import load
from tests.helpers import GAME, ROOT

HAS_TOOLS = all(map(shutil.which, ("Xvfb", "xdotool", "setxkbmap")))
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not HAS_TOOLS, reason="needs Xvfb, xdotool and setxkbmap")]

# X11's keycodes, named for what a US keyboard has there. xdotool takes a number above 9 for a keycode.
KEYS = {
    **dict(zip("1234567890-=", range(10, 22), strict=True)),
    **dict(zip("qwertyuiop[]", range(24, 36), strict=True)),
    **dict(zip("asdfghjkl;", range(38, 48), strict=True)),
    **dict(zip("zxcvbnm,./", range(52, 62), strict=True)),
    "esc": "Escape",
    "enter": 36,
    "ctrl": 37,
    "shift": 50,
    "space": 65,
    "f12": 96,
    "altgr": 108,
}


class RealGame:
    def __init__(self, env, process, data_folder):
        self.env, self.process, self.data_folder = env, process, data_folder
        self.eventually(lambda: self.xdotool("search", "--onlyvisible", "--class", "main.py", "windowfocus", "--sync"))
        self.xdotool("mousemove", 1020, 636)
        self.picture()  # which waits until the game is ready

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, capture_output=True).returncode == 0

    def eventually(self, condition):
        for _ in range(2400):
            assert self.process.poll() is None, self.process.stderr.read()
            if answer := condition():
                return answer
            time.sleep(0.05)
        pygame.image.save(self.screen(), path := self.data_folder.parent / "stuck.png")
        pytest.fail(f"the game did not answer. Its screen is in {path}")

    def press(self, *chords):
        for chord in chords:
            codes = [KEYS[name] for name in chord.split(" ")]
            downs = [word for code in codes for word in ("keydown", code)]
            self.xdotool(*downs, *(word for code in reversed(codes) for word in ("keyup", code)))

    def _new_file(self, folder, chord):
        def whole():
            return {path for path in self.data_folder.glob(f"{folder}/[!.]*") if path.stat().st_size}

        before = whole()
        self.press(chord)
        (path,) = self.eventually(lambda: whole() - before)
        return path

    def picture(self):
        return pygame.image.load(self._new_file("screenshots", "f12"))

    def screen(self):
        """Read the screen from the server's memory, as pressing F12 would end another key's repeating."""
        pixels = (self.data_folder.parent / "Xvfb_screen0").read_bytes()[-1024 * 640 * 4 :]
        rgb = pygame.image.tobytes(pygame.image.frombytes(pixels, (1024, 640), "BGRA"), "RGB")
        return pygame.image.frombytes(rgb, (1024, 640), "RGB")

    def screen_bytes(self, *rect):
        return pygame.image.tobytes(self.screen().subsurface(rect), "RGB")

    def saved(self):
        return load(self._new_file("saves", "ctrl s")).advance(0)


@pytest.fixture
def start(data_folder):
    # Without -noreset, the server forgets the layout as soon as setxkbmap has gone.
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1024x640x24", "-fbdir", data_folder.parent]
    server, games = subprocess.Popen(command, stdout=subprocess.PIPE), []
    # On a desktop, importing pygame has set the windows' class to "pytest", and the game's is found by its class.
    ours_only = ("SDL_VIDEODRIVER", "WAYLAND_DISPLAY", "SDL_VIDEO_X11_WMCLASS")
    env = {key: value for key, value in os.environ.items() if key not in ours_only}
    env["DISPLAY"] = ":" + server.stdout.readline().decode().strip()

    def start(layout, *words):
        subprocess.run(["setxkbmap", layout], env=env, check=True)
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        games.append(subprocess.Popen([*GAME, *words, "--size", "1024x640"], env=env, cwd=ROOT, **pipes))
        return RealGame(env, games[-1], data_folder)

    yield start
    for process in (*games, server):
        process.terminate()
        process.communicate()


@pytest.fixture
def places(play):
    """Map each control of the top bar to its place, in pixels."""
    pen = play("safe", (1024, 640)).app.screen.pen
    return {
        hit.action.name.lower(): pen.pixels(hit.rect)
        for hit in pen.hits
        if hasattr(hit.action, "name") and hit.rect.y < 56
    }


def test_play_with_real_keys_and_a_real_mouse(start, places):
    game = start("us", "safe")
    game.press("space", "r", ".", ".", ".")
    assert game.picture().get_size() == (1024, 640)
    game.xdotool("mousemove", *places["step"].center, "click", 1)
    assert game.saved()["digest"] == load("safe").advance(4)["digest"]


# How each layout types . , - [ ] ?
@pytest.mark.parametrize(
    ("layout", "step", "back", "slower", "previous", "following", "question"),
    [
        ("us", ".", ",", "-", "[", "]", "shift /"),
        ("fr", "shift ,", "m", "6", "altgr 5", "altgr -", "shift m"),
        ("de", ".", ",", "/", "altgr 8", "altgr 9", "shift -"),
        ("ru", "/", "shift /", "-", "[", "]", "shift 7"),
    ],
)
def test_the_keys_on_a_layout(start, places, layout, step, back, slower, previous, following, question):
    game = start(layout, "safe")
    game.press("space", "r", step, step, step, back)
    assert game.saved()["steps"] == 2

    game.press(following, following, following, previous, "p")
    game.picture()
    assert game.process.stdout.readline() == "Critter 1 at step 2\n"

    def speed_and_brightness():
        picture = game.picture()
        return pygame.image.tobytes(picture.subsurface(places["speed"]), "RGB"), sum(picture.get_at((2, 2))[:3])

    speed, brightness = speed_and_brightness()
    game.press(slower)
    assert speed_and_brightness()[0] != speed
    game.press(question)
    assert speed_and_brightness()[1] < brightness, "the help dims the screen"


def test_a_path_typed_on_a_french_keyboard_opens(start):
    game = start("fr", "cs200")
    # On AZERTY, these keys spell worlds/saf.
    game.press("o", *"zorlds", "shift .", *"sqf", "enter")
    assert "alive" in game.saved()


def test_after_the_file_picker_a_held_space_pauses_once_and_a_held_step_repeats(start, places):
    game = start("us", "cs200", "--speed", "1000")
    game.press("o")
    game.press("a", "ctrl v", "esc", "space", "r")
    game.xdotool("keydown", KEYS["."], "sleep", 2, "keyup", KEYS["."])
    steps = game.saved()["steps"]
    time.sleep(0.5)
    assert 3 < steps == game.saved()["steps"] < 60

    # Space plays, and stays down: the Play button turns to Pause and stays so.
    game.xdotool("keydown", KEYS["space"], "sleep", 1)
    looks = set()
    for _ in range(12):
        looks.add(game.screen_bytes(*places["pause"]))
        time.sleep(0.03)
    game.xdotool("keyup", KEYS["space"])
    assert len(looks) == 1
    assert game.saved()["steps"] > steps + 100
