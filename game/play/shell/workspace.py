"""Opening, reloading and saving. Nothing that the player made is lost or overwritten without asking."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from game import folders
from game.errors import InputError
from game.levels import catalogue
from game.levels.files import new_file
from game.levels.loading import Opened, bundled, open_level
from game.levels.saves import save_run
from game.levels.validation import with_settings
from game.play.common.scene import Scene
from game.play.common.session import Extras, LeftRun, Session
from game.play.common.worker import Stage
from game.play.critters.scene import WorldScene
from game.play.maze.scene import MazeScene
from game.play.maze.walk import WalkScene
from game.play.shell import level_saving
from game.play.shell.help import Question
from game.play.shell.kept_runs import KeptRun, KeptRuns
from game.play.shell.shortcuts import MAZE, WORLD
from game.render.toolkit.bars import Notice
from game.render.toolkit.widgets import Button, brief
from game.sim.level import Level, MazeLevel
from game.sim.maze.generate import generate
from game.sim.settings import MazeSettings

FIRST_LEVELS, FIRST_SPEEDS = {MAZE: "cs200", WORLD: "safe"}, {MAZE: 8, WORLD: 15}
WATCH_SECONDS = 0.5


class Desk:
    """It holds a maze and a world. The hidden one waits as it was."""

    def __init__(self, stage: Stage, opened: Opened, extras: Extras, speed: float | None) -> None:
        self.stage = stage
        self.scenes: dict[str, Scene] = {}
        self.kind = _kind_of(opened)
        self.kept = KeptRuns()
        self._last_read: dict[Path, Level] = {}  # what each file held
        self._since_watch = 0.0
        self.is_done_with_edits = False  # the player has been asked about them, and has quit
        self._show(self._build(opened, extras, speed))

    @property
    def scene(self) -> Scene:
        return self.scenes[self.kind]

    def _build(self, opened: Opened, extras: Extras, speed: float | None = None, left: LeftRun | None = None) -> Scene:
        kind = _kind_of(opened)
        previous = self.scenes.get(kind)
        if previous and not (opened.path and previous.session.opened.path == opened.path):
            previous = None  # only a level that is read again keeps its speed and its overlays
        session = Session(
            opened, extras, speed or (previous.session.clock.speed if previous else FIRST_SPEEDS[kind]), left
        )
        scene = MazeScene(session, self.stage) if kind == MAZE else WorldScene(session, self.stage)
        if previous and kind == previous.KIND:
            scene.overlays = [name for name in previous.overlays if name not in ("network", "follow")]
        scene.warm_up()
        challenge = opened.level.settings.challenge
        return WalkScene(scene) if challenge and challenge.walk and isinstance(scene, MazeScene) else scene

    def _show(self, scene: Scene) -> None:
        opened = scene.session.opened
        self.kind = _kind_of(opened)
        if replaced := self.scenes.get(self.kind):
            replaced.session.leave()
            self.keep_left_runs()
        self.scenes[self.kind] = scene
        self.stage.dialog = self.stage.notice = None
        scene.session.clock.paused = bool(opened.saved_run or scene.session.challenge)
        if opened.notes:
            self.stage.notice = Notice(opened.title, "\n".join(opened.notes))

    def _load(self, label: str, read: Callable[[], Opened]) -> None:
        self.stage.dialog = None
        self.stage.work(label, read, partial(self._start, label, Extras()))

    def _start(self, label: str, extras: Extras, opened: Opened) -> None:
        build = partial(self.stage.work, label, lambda: self._build(opened, extras), self._show)
        self.once_edits_are_safe([_kind_of(opened)], build)

    def keep_left_runs(self) -> None:
        for scene in self.scenes.values():
            while scene.session.left_runs:
                left = scene.session.left_runs.pop(0)
                self.kept.keep(left)
                self.stage.say(f"The run that you left at step {left.run.steps:,} is kept. Z brings it back.")
        if self.kept.trouble:
            self.stage.say(self.kept.trouble)
            self.kept.trouble = ""

    def offer(self) -> Button | None:
        opened = self.scene.session.opened
        if not (kept := self.kept.offer(opened.path)):
            return None
        name = f"step {brief(kept.steps)}" if kept.title == opened.title else kept.title
        return Button(f"Bring back {name}", ("command", "bring_back"), tip=f"Z: {kept.title}, at step {kept.steps:,}")

    def on_bring_back(self, chosen: KeptRun | None = None) -> None:
        self.keep_left_runs()
        self.kept.refresh()
        if not (kept := chosen or self.kept.offer(self.scene.session.opened.path)):
            self.stage.say("No run has been left behind yet.")
            return

        def build() -> Scene:
            self.kept.wait()
            try:
                left = (kept.left or _read_kept(kept))._replace(continues=kept)
            except InputError:
                self.kept.take(kept)  # so that it is not offered again
                raise
            return self._build(left.opened, left.extras, left=left)

        def show(scene: Scene) -> None:
            self.kept.take(kept)
            self._show(scene)
            scene.session.clock.paused, self.stage.notice = True, None

        def ask(scene: Scene) -> None:
            kind = _kind_of(scene.session.opened)
            has_same_edits = kind in self.scenes and self.scenes[kind].session.design == scene.session.design
            self.once_edits_are_safe([] if has_same_edits else [kind], partial(show, scene))

        self.stage.dialog = None
        self.stage.work(f"Bringing back {kept.title}", build, ask)

    def on_open(self, path: Path | str) -> None:
        self._load(f"Opening {Path(path).name}", partial(open_level, path))

    def on_new_maze(self, recipe: dict[str, Any]) -> None:
        title = "Maze {rows} × {columns}, seed {seed}".format(**recipe)
        self._load("Digging a maze", lambda: Opened(MazeLevel(MazeSettings(title=title), generate(**recipe))))

    def on_switch(self) -> None:
        other = WORLD if self.kind == MAZE else MAZE
        self.stage.notice = None
        if other in self.scenes:
            self.kind = other
        else:
            self.on_open(bundled()[FIRST_LEVELS[other]])

    def on_walk(self) -> None:
        scene, self.stage.notice = self.scene, None
        if isinstance(scene, WalkScene):
            self.scenes[MAZE] = scene.behind
        elif scene.session.rival:
            scene.ask_which_side(("walk",))
        elif isinstance(scene, MazeScene):
            self.stage.work("Asking the robot", partial(WalkScene, scene), partial(self.scenes.__setitem__, MAZE))

    def watch(self, seconds: float) -> None:
        """Read the level again when its file changes."""
        self._since_watch += seconds
        if self._since_watch < WATCH_SECONDS or self.stage.dialog:
            return
        self._since_watch, session = 0, self.scene.session
        path = session.opened.path
        version = catalogue.version_of(path)
        if not (path and version) or version == session.file_version or session.opened.saved_run:
            return
        session.file_version, label = version, f"Reloading {path.name}"

        def start_if_changed(opened: Opened) -> None:
            known = session.opened.level, self._last_read.get(path)
            self._last_read[path] = opened.level
            if opened.level == session.opened.level:
                session.opened.toml = opened.toml
            if opened.level not in known:
                self.stage.say(f"{path.name} changed on the disk.")
                self._start(label, session.extras, opened)

        self.stage.work(label, partial(open_level, path, session.extras.choices), start_if_changed)

    def once_edits_are_safe(self, kinds: list[str], go_on: Callable[[], object]) -> None:
        """Go on at once if no edits would be lost. Otherwise, ask."""
        edited = [kind for kind in kinds if kind in self.scenes and self.scenes[kind].session.has_unsaved_edits]
        if not edited:
            go_on()
            return
        session, rest = self.scenes[edited[0]].session, partial(self.once_edits_are_safe, edited[1:], go_on)

        def save_first() -> None:
            self._tell_saved(level_saving.save_copy(session))
            rest()

        buttons = Button("Cancel", ("command", "close")), Button("Discard", ("answer", rest))
        text = f"Your edits to {session.opened.title} are not saved."
        self.stage.dialog = Question(
            Notice("Keep your edits?", text, (*buttons, Button("Save a copy", ("answer", save_first), True)))
        )

    def close(self) -> list[str]:
        """Keep the runs, and a copy of any edits that the player was not asked about. Returns what to say."""
        remarks = []
        for session in (scene.session for scene in self.scenes.values()):
            try:
                if session.has_unsaved_edits and not self.is_done_with_edits:
                    remarks.append(f"Your edits are saved as {level_saving.save_copy(session)}.")
            except InputError as error:
                remarks.append(f"Your edits could not be saved: {error}")
            if not session.run.own_learner:  # it cannot be saved, and may be stuck in a loop
                session.leave()
            for left in session.left_runs:
                self.kept.keep(left)
        self.kept.wait()
        return [*remarks, self.kept.trouble] if self.kept.trouble else remarks

    def on_answer(self, answer: Callable[[], object]) -> None:
        self.stage.dialog = None
        answer()

    def on_save(self) -> None:
        """While editing, the level. Otherwise the whole run."""
        session = self.scene.session
        if not self.scene.editor.is_open:
            self.stage.work(
                "Saving", partial(_save_run, session), lambda path: self.stage.say(f"Saved the run as {path}")
            )
            return
        self.stage.work("Saving", partial(level_saving.can_overwrite, session), self._ask_where_to_save)

    def _ask_where_to_save(self, can_overwrite: bool) -> None:
        session = self.scene.session
        copy = partial(self.stage.work, "Saving", partial(level_saving.save_copy, session), self._tell_saved)
        overwrite = partial(self.stage.work, "Saving", partial(level_saving.overwrite, session), self._tell_saved)
        if not can_overwrite:
            copy()
            return
        buttons = (
            Button("Cancel", ("command", "close")),
            Button("Overwrite", ("answer", overwrite)),
            Button("Save a copy", ("answer", copy), True),
        )
        text = f"Overwrite {session.opened.path}, or keep it and save a copy?"
        self.stage.dialog = Question(Notice("Save the level", text, buttons))

    def _tell_saved(self, path: Path) -> None:
        self._last_read.pop(path, None)
        self.stage.say(f"Saved the level as {path}")


def _read_kept(kept: KeptRun) -> LeftRun:
    """One from an earlier sitting. It goes back into its level, unless more than the sliders now differ."""
    if not (kept.file and kept.file.exists()):
        raise InputError("That run is no longer kept: another game has gone on with it, or needed the room.")
    opened = open_level(kept.file)
    if not (run := opened.saved_run):
        raise InputError(f"{kept.file} is not a save")
    with suppress(InputError):
        level = open_level(kept.level)
        sliders = {key: getattr(run.level.settings, key) for key in run.level.settings.adjustable()}
        if with_settings(level.level, sliders) == run.level:
            opened = level
    why = "a goal counts only in a fresh run, and this one is from an earlier sitting"
    return LeftRun(run, opened, Extras(), opened.level, kept.seconds, why)


def _kind_of(opened: Opened) -> str:
    return MAZE if isinstance(opened.level, MazeLevel) else WORLD


def _save_run(session: Session) -> Path:
    with new_file(folders.user_data() / "saves", session.opened.name, catalogue.SAVE_SUFFIX) as path:
        save_run(session.run, path)
    session.note_saved()
    return path
