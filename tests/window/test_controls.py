import array
import random

import pygame
import pytest

from game.api import load
from game.lab.own_code.learners import OwnLearner
from game.play.critters.world_board import WorldBoard
from game.play.maze.maze_board import MazeBoard
from game.render.critters.world_overlays import NETWORK, WORLD_OVERLAYS
from game.render.maze.overlays import MAZE_OVERLAYS
from game.render.toolkit.actions import NUMBERS, Call, Command, Overlay, action_for
from game.render.toolkit.panel_cache import PanelCache
from game.render.toolkit.pen import Pen
from game.sim.maze.run import MazeRun
from tests.helpers import EVERY_LEARNER, ROOT
from tests.window.conftest import EVERY_KEY, key_fields, slow_except

GRIDS = ["cliff", "jumps", "corners", "blocking", "lake", "windy"]
QUICK_LEARNERS = [("wide", {"learner": "td"}), ("wide", {"learner": "q"}), ("safe", {"learner": "linear"})]


def test_it_starts_running_and_obeys_pause_step_back_speed_and_reset(play):
    player = play("cs200")
    player.frame(1)
    assert player.run.steps == 8
    player.press("space")
    player.frame(1)
    player.press(".", ".", ",")
    assert player.run.steps == 9
    player.press("=", "[+]", "-")
    player.click_on("Play")
    player.frame(1)
    assert player.run.steps == 9 + 15
    player.slide("speed", to=0)
    assert "1 step/s" in player.texts
    player.press("r")
    assert player.run.steps == 0


def test_the_hidden_scene_waits_as_it_was(play):
    player = play("cs200")
    player.frame(1)
    player.press("tab")
    player.frame(2)
    assert ("Safe meadow" in player.texts, player.run.steps) == (True, 30)
    player.press("tab")
    assert player.run.steps == 8


def test_every_command_has_its_own_key_and_a_line_in_the_help(play):
    offered = set()
    for level in ("cs200", "safe", "blindfold", "wired"):
        player = play(level)
        if level == "blindfold":
            player.scene.card.best_stars = 1  # a level that has been won leads on
        player.press("f1")
        offered |= (possible := player.app.commands()).keys()
        for action in possible:
            assert all(action_for([key], possible) is action for key in action.shortcut.keys)
            assert player.place_of(Call(player.app.choose_from_help, action))
    assert offered == {*Command, NUMBERS, *MAZE_OVERLAYS, *WORLD_OVERLAYS}


@pytest.mark.parametrize("action", [Command.NEXT_CRITTER, NETWORK, ("pause",), "pause"])
def test_an_action_that_nothing_can_do_is_an_error(play, action):
    with pytest.raises((LookupError, AssertionError)):
        play("cs200").app.perform(action)


def test_saving_the_sliders_values_takes_away_the_button_that_puts_them_back(play):
    player = play("cs200")
    player.slide("learning_rate", to=1)
    player.hover((0, 0))
    player.press("e")
    assert "Level's values" in player.texts
    player.press("ctrl+s")
    assert "Level's values" not in player.texts


@pytest.mark.parametrize(("level", "settings"), slow_except(QUICK_LEARNERS, EVERY_LEARNER))
def test_overlays_panels_and_speed_never_change_the_run(play, level, settings):
    player = play(level, **settings)
    for overlay in player.board.overlays.available * 2:
        player.press(overlay.key)
        player.advance(random.Random(overlay.name).randrange(1, 40))
        player.hover((400, 300))
        player.hover((1200, 200))
    assert player.run.digest() == load(level, **settings).advance(player.run.steps)["digest"]


def test_sliders_are_live_or_restart_and_can_be_put_back(play):
    player = play("cs200")
    player.advance(100)
    player.slide("learning_rate", to=1)
    assert (player.run.steps, player.run.learner.learning_rate) == (100, 1)
    player.slide("k", to=0)
    assert (player.run.steps, player.run.table.k, player.run.learner.learning_rate) == (0, 1, 1)
    player.hover((0, 0))
    player.click_on("Level's values")
    assert (player.run.table.k, player.run.learner.learning_rate) == (5, 0.1)


def test_scrubbing_replays_a_slider_change_and_an_edit(play):
    player = play("cs200")
    player.advance(100)
    player.slide("learning_rate", to=1)
    player.advance(100)
    player.press("e")
    player.click(player.cell(1, 1.45))
    player.advance(200)
    digest = player.run.digest()
    player.slide("rewind", to=0.125)
    assert (player.run.steps, player.run.learner.learning_rate, player.run.maze.shortest) == (50, 0.1, 8)
    player.advance(350)
    assert (player.run.digest(), player.run.maze.shortest) == (digest, 10)


@pytest.mark.parametrize("level", slow_except(["safe"], ["wide", "safe"]))
def test_an_unchanged_fork_stays_identical_and_a_changed_one_does_not(play, level):
    player = play(level)
    player.advance(100)
    player.press("x")
    player.click_on("Start the race")
    player.advance(500)
    player.slide("rewind", to=0.5)
    ours, theirs = player.session.runs
    assert (ours.steps, ours.digest()) == (350, theirs.digest())
    player.click_on("Keep this run")
    player.press("x")
    player.choose_learner("planner" if isinstance(player.run, MazeRun) else "random")
    player.click_on("Start the race")
    player.advance(100)
    ours, theirs = player.session.runs
    assert (theirs.steps, theirs.level.settings.learner) == (450, {"wide": "planner", "safe": "random"}[level])
    assert ours.digest() == load(level).advance(450)["digest"] != theirs.digest()


@pytest.mark.slow
def test_a_students_exception_pauses_the_game_and_reset_reads_the_fix(play, tmp_path):
    source, path = (ROOT / "examples/my_robot.py").read_text(), tmp_path / "mine.py"
    path.write_text(source.replace("return best", "return best if len(self.pred) < 5 else oops"))
    player = play("cs200", own_learner=OwnLearner.read(path))
    player.frame(2)
    assert player.session.clock.paused
    assert "line 23: NameError" in player.screen
    path.write_text(source)
    player.click_on("Start again")
    player.advance(100)
    assert player.run.steps == 100


@pytest.mark.slow
def test_a_students_brain_has_the_network_view_and_rewinds(play):
    player = play("safe", own_learner=OwnLearner.read(ROOT / "examples/my_brain.py"), critters=3)
    player.advance(59)
    digest = player.run.digest()
    player.press("n", ".", ",")
    assert player.run.digest() == digest
    player.click_on("Weights")
    assert "Your learner learned from" in player.screen
    player.click(player.pixels(player.place_of(Call(player.board.card.imagine, 0, 1)).center))
    assert "Back to live" in player.texts


def test_divergence_is_explained(play):
    player = play("safe", learning_rate=1)
    player.advance(1000)
    assert "diverged" in player.screen


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "level"), list(enumerate(["cs200", "safe", "twins", "hunted", "blindfold", "oasis", *GRIDS]))
)
def test_random_keys_clicks_and_resizes_never_crash_it_or_leave_a_stale_panel(play, monkeypatch, seed, level):
    # A frame gets a fixed number of steps, so that a busy machine plays the same game.
    monkeypatch.setattr("game.lab.runs.Pacer.spend", lambda _pacer, _seconds, advance: advance(20))
    rng, player = random.Random(seed), play(level, (1024, 640))
    screens = set()
    random.seed(seed)  # the new-maze dialog's first suggestion

    def somewhere():
        hits = player.app.screen.pen.hits
        rect = rng.choice(hits).rect if hits and rng.random() < 0.7 else player.app.screen.pen.area
        return player.pixels((rect.x + rng.random() * rect.w, rect.y + rng.random() * rect.h))

    for _ in range(200):
        kind = rng.random()
        if kind < 0.45:
            key = "escape" if player.app.popups.dialog and kind < 0.3 else rng.choice(EVERY_KEY)
            for change in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.Event(change, **key_fields(key)))
        elif kind < 0.9:
            button, points = rng.choice([1, 1, 1, 1, 3]), [tuple(somewhere()) for _ in range(rng.choice([1, 1, 3]))]
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=points[0], button=button))
            for point in points[1:]:
                pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=point))
            pygame.event.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=points[-1], button=button))
        elif kind < 0.96:
            pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, y=rng.randint(-6, 6), x=0))
        else:
            player.surface = pygame.Surface((rng.randint(300, 1700), rng.randint(200, 1000)), 0, 32)
        player.frame(rng.random() / 10, budget=0.002)
        screens.add(player.screen)
        for _ in range(2):
            player.app.draw(player.surface)  # what the mouse is over comes a frame late
        cached, words = player.surface.get_buffer().raw, player.texts
        player.app.screen.cache = PanelCache()
        player.app.draw(player.surface)
        assert words == player.texts
        is_same = cached == player.surface.get_buffer().raw
        assert is_same
    assert len(screens) > 50
    assert all(scene.run.is_consistent() for scene in player.app.workspace.scenes.values())


@pytest.mark.parametrize(("level", "board"), [("cs200", MazeBoard), ("safe", WorldBoard)])
def test_one_declaration_gives_an_overlay_its_key_its_hint_its_help_and_its_picture(play, monkeypatch, level, board):
    def draw(pen, view, run):
        pen.text(f"drawn at step {run.steps}", pen.units(view.port).center)

    added = Overlay("added", "y", "A new overlay", "new", applies=lambda run: run.steps > 0, draw=draw)
    monkeypatch.setattr(board, "OVERLAYS", (added, *board.OVERLAYS))
    player = play(level)
    assert "new" not in player.texts
    player.advance(3)
    assert "new" in player.texts and "drawn at step 3" not in player.texts
    player.press("y")
    assert "drawn at step 3" in player.texts
    player.press("f1")
    player.click_on("A new overlay")
    assert "drawn at step 3" not in player.texts


def test_a_curve_of_two_points_looks_the_same_whatever_is_in_memory():
    rng, neighbours = random.Random(0), []
    for _ in range(30):
        points, pictures = [(rng.uniform(0, 40), rng.uniform(0, 40)) for _ in range(2)], set()
        for filling in (0.0, 1e9, 20.0) * 10:
            # Blocks as large as pygame's copy of the points, with gaps between them for that copy to fall in.
            neighbours.append([array.array("f", [filling] * 4) for _ in range(200)][::2])
            pen = Pen(pygame.Surface((40, 40), 0, 32))
            pen.curve(points, (255, 255, 255), 1)
            pictures.add(pen.surface.get_buffer().raw)
        assert len(pictures) == 1 and any(pictures.pop())
