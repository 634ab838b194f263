"""The levels in play: one of each kind, of which the hidden ones wait. Opening one keeps the run it replaces."""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...lab.campaign.referee import solution_from
from ...lab.campaign.solution import Solution, check_could_be_played, check_offers
from ...levels import catalogue, critter_file
from ...levels.loading import bundled, open_level
from ...levels.opened import Opened
from ...levels.validation import with_settings
from ...render.critters.world_overlays import FOLLOW, NETWORK
from ...render.toolkit.actions import Command
from ...render.toolkit.widgets import Button, brief, counted
from ...sim.level import Level, MazeLevel, TaskLevel, WorldLevel
from ..campaign.manual_level import ManualBoard, ManualLevel, SteeredBoard, WalkedBoard
from ..campaign.match import FriendlyMatch, OwnCritterCard, TournamentLevel
from ..campaign.own_critter import NURSERY, TOURNAMENT, own_critter_name
from ..campaign.progress import Progress
from ..campaign.scorecard import Scorecard
from ..campaign.watched_level import WatchedLevel
from ..common.board import AnyRunBoard
from ..common.popups import Popups
from ..common.sandbox import NewWalk, Sandbox
from ..common.scene import AnyScene
from ..common.session import AnySession, LaunchOptions, LeftRun
from ..common.worker import Worker
from ..critters.world_board import WorldBoard
from ..critters.world_session import WorldSession
from ..maze.maze_board import MazeBoard
from ..maze.maze_session import MazeSession
from ..maze.trial_session import TrialSession
from ..maze.walk import WalkScene
from ..task_board import TaskBoard
from .file_opening import FileOpening
from .kept_runs import KeptRun, KeptRuns, read_kept
from .naming import NameDialog
from .saving import Saving, save_copy

WATCH_SECONDS = 0.5


class Kind(NamedTuple):
    """How the window plays one kind of level."""

    new_session: Callable[[Opened, LaunchOptions, LeftRun | None], AnySession]
    new_board: Callable[..., AnyRunBoard]  # from its session, the popups and the worker
    new_manual_board: Callable[..., ManualBoard]  # from the level and a camera
    new_walk: NewWalk | None
    first_level: str
    first_speed: float
    hint: str  # beside Tab, while the other kind is shown


KINDS: dict[type[Level], Kind] = {
    MazeLevel: Kind(MazeSession, MazeBoard, WalkedBoard, WalkScene, "cs200", 8, "maze"),
    TaskLevel: Kind(TrialSession, TaskBoard, WalkedBoard, None, "random_walk", 4, "task"),
    WorldLevel: Kind(WorldSession, WorldBoard, SteeredBoard, None, "safe", 15, "critters"),
}


def kind_of(opened: Opened) -> Kind:
    return KINDS[type(opened.level)]


class Workspace:
    def __init__(
        self, popups: Popups, worker: Worker, progress: Progress, opened: Opened, options: LaunchOptions
    ) -> None:
        self.popups, self.worker, self.progress = popups, worker, progress
        self.saving, self.kept = Saving(popups, worker), KeptRuns()
        self.opening = FileOpening(popups, worker, self._start)
        self.scenes: dict[Kind, Sandbox] = {}
        self.kind = kind_of(opened)  # the one on the screen
        self._since_watch = 0.0
        self.may_drop_edits = False  # the player has been asked about them
        question = opened.unclear_file  # then the options are for its file, not for the level behind the dialog
        self._show(self._build(opened, LaunchOptions() if question else options))
        if question:
            self.scene.session.clock.paused = True
            self.opening.ask(question.path, options, question.reading)

    @property
    def scene(self) -> Sandbox:
        return self.scenes[self.kind]

    @property
    def sessions(self) -> list[AnySession]:
        return [scene.session for scene in self.scenes.values()]

    @property
    def hidden_kind(self) -> Kind:
        """The kind that Tab shows: the critters, or else the maze or the task that was opened last."""
        world = KINDS[WorldLevel]
        others = [kind for kind in self.scenes if kind != world]
        return world if self.kind != world else others[-1] if others else KINDS[MazeLevel]

    def open(self, path: Path | str) -> None:
        self.popups.dialog = None
        self.opening.open(Path(path), LaunchOptions())

    def open_as_sandbox(self, level: Level) -> None:
        """Open what the player has built, with no goal. It is no file's level, so saving it makes a copy."""
        opened, options = self.scene.session.opened, self.scene.session.options._replace(is_scored=False)
        if level != opened.level:
            opened = Opened(with_settings(level, {"challenge": None}))
        self._start("Opening the sandbox", options, opened)
        self.popups.say("This is a sandbox, so nothing counts. Levels leads back to the goal.")

    def load(self, label: str, read: Callable[[], Opened]) -> None:
        self.popups.dialog = None
        self.worker.do(label, read, partial(self._start, label, LaunchOptions()))

    def switch(self) -> None:
        self.popups.close_notice()
        if self.hidden_kind in self.scenes:
            self.kind = self.hidden_kind
        else:
            self.open(bundled()[self.hidden_kind.first_level])

    def save(self, asks_for_name: bool = False) -> None:
        if self.scene.board.is_editing:
            self.saving.save_level(self.scene.session)
        elif asks_for_name:
            self.saving.ask_for_name(self.scene.session)
        else:
            self.saving.save_run(self.scene.session)

    def _replaced_by(self, opened: Opened) -> list[AnySession]:
        return [scene.session for kind, scene in self.scenes.items() if kind == kind_of(opened)]

    def _start(self, label: str, options: LaunchOptions, opened: Opened) -> None:
        build = partial(self.worker.do, label, partial(self._build, opened, options), self._show)
        self.saving.once_edits_are_safe(self._replaced_by(opened), build)

    def _build(self, opened: Opened, options: LaunchOptions, left: LeftRun | None = None) -> Sandbox:
        """Make a level's scenes, which may compile. A level that is read again keeps its speed and its overlays."""
        if self.scenes:  # earlier ones may hold large arrays, and the window seldom collects by itself
            gc.collect()
        kind = kind_of(opened)
        session, previous = kind.new_session(opened, options, left), self.scenes.get(kind)
        session.clock.speed, session.clock.paused = kind.first_speed, bool(left or opened.saved_run)
        board = kind.new_board(session, self.popups, self.worker)
        scene = Sandbox(board, kind.new_walk)
        if previous and not previous.in_front and opened.path and previous.session.opened.path == opened.path:
            session.clock.speed, board.overlays.on = previous.session.clock.speed, list(previous.board.overlays.on)
            board.overlays.hide(NETWORK, FOLLOW)
        if opened.level.settings.challenge and options.is_scored and not left:
            try:
                scene.in_front = self._scored_scene(board, opened, options)
            except InputError as error:
                self.popups.say(f"This is a sandbox, with no goal: {error}.")
        board.warm_up()
        return scene

    def _scored_scene(self, board: AnyRunBoard, opened: Opened, options: LaunchOptions) -> AnyScene:
        """Make the scene that plays for a level's goal. Raise an InputError, saying why, if this run cannot count."""
        if opened.path and opened.path.suffix.lower() == critter_file.SUFFIX:
            earlier = self.scene.in_front if self.scenes else None
            return FriendlyMatch(OwnCritterCard(board, opened.level, self.progress, self), earlier)
        solution = solution_from(opened, options.choices, options.own_learner is not None, options.brains)
        level = open_level(opened.path).level if opened.path and options.choices.settings else opened.level
        if options.own_learner:
            level = options.own_learner.fit(with_settings(level, {"learner": None}))
        check_offers(level)
        check_could_be_played(level, solution)
        card = Scorecard(board.session, level, self.progress, self)
        if catalogue.progress_key(card.path) == TOURNAMENT:
            return TournamentLevel(OwnCritterCard(board, level, self.progress, self), solution)
        if catalogue.progress_key(card.path) == NURSERY:
            card = OwnCritterCard(board, level, self.progress, self)
        if card.challenge.walk:
            return ManualLevel(kind_of(opened).new_manual_board(level, board.camera), card)
        if solution == Solution():
            with suppress(InputError):  # the level may have changed since the draft was made
                check_could_be_played(level, draft := self.progress.draft(card.path))
                solution = draft
        return WatchedLevel(board, card, solution)

    def _show(self, scene: Sandbox) -> None:
        opened = scene.session.opened
        for session in self._replaced_by(opened):
            session.leave()
        self._keep_left_runs()
        self.kind = kind_of(opened)
        self.scenes.pop(self.kind, None)  # so that the scenes stay in the order in which they were opened
        self.scenes[self.kind] = scene
        self.popups.dialog = None
        self.popups.notice = self.opening.notice(opened, scene.session.options)
        needs_name = self.progress.profile.is_stored and not own_critter_name()
        is_first = opened.path in (self.progress.chapters[0].levels[0], bundled()[NURSERY])
        if needs_name and is_first and isinstance(scene.in_front, ManualLevel | WatchedLevel):
            scene.in_front.card.message = None  # the brief comes afterwards, when the level opens again
            self.popups.dialog = NameDialog(partial(self._start, "Opening the level", scene.session.options, opened))

    def update(self, seconds: float) -> None:
        self._keep_left_runs()
        for store in (self.progress.profile, self.kept):
            if store.warning:
                self.popups.say(store.warning)
                store.warning = ""
        self.scene.offer = None if self.scene.in_front else self._offer()
        self._since_watch += seconds
        if self._since_watch >= WATCH_SECONDS and not self.popups.dialog:
            self._since_watch = 0
            self._reload_if_changed()

    def _reload_if_changed(self) -> None:
        """Start the level again if its file has changed. A file that was only touched changes nothing."""
        session, path = self.scene.session, self.scene.session.opened.path
        version = catalogue.version_of(path)
        if not (path and version) or version == session.file_version or session.opened.saved_run:
            return
        session.file_version, label = version, f"Reloading {path.name}"

        def start_if_changed(options: LaunchOptions, opened: Opened) -> None:
            last_read, session.file_level = session.file_level, opened.level
            if opened.level == session.opened.level:
                session.opened.toml = opened.toml
            elif opened.level != last_read:
                self.popups.say(f"{path.name} changed on the disk.")
                self._start(label, options, opened)

        self.opening.read(label, path, session.options, start_if_changed)

    def _keep_left_runs(self) -> None:
        for session in self.sessions:
            while session.left_runs:
                left = session.left_runs.pop(0)
                self.kept.keep(left)
                self.popups.say(f"The run that you left at step {left.run.steps:,} is kept. Z brings it back.")

    def _offer(self) -> Button | None:
        opened = self.scene.session.opened
        if not (kept := self.kept.offer(opened.path)):
            return None
        name = f"step {brief(kept.steps)}" if kept.title == opened.title else kept.title
        tip = f"Z: {kept.title}, after {counted(kept.steps, 'step')} with {kept.learner}"
        return Button(f"Bring back {name}", Command.BRING_BACK, tip=tip)

    def bring_back_last(self) -> None:
        self._keep_left_runs()
        self.kept.refresh()
        if kept := self.kept.offer(self.scene.session.opened.path):
            self.bring_back(kept)
        else:
            self.popups.say("No run has been left behind yet.")

    def bring_back(self, kept: KeptRun) -> None:
        def build() -> Sandbox:
            self.kept.wait()
            try:
                left = (kept.left or read_kept(kept))._replace(continues=kept)
            except InputError:
                self.kept.take(kept)  # so that it is not offered again
                raise
            return self._build(left.opened, left.options, left)

        def show(scene: Sandbox) -> None:
            for session in self._replaced_by(scene.session.opened):
                if session.opened.path == scene.session.opened.path:  # the file may have changed since it was left
                    scene.session.file_level = session.file_level
            self.kept.take(kept)
            self._show(scene)
            self.popups.close_notice()

        def ask(scene: Sandbox) -> None:
            at_risk = [each for each in self._replaced_by(scene.session.opened) if each.design != scene.session.design]
            self.saving.once_edits_are_safe(at_risk, partial(show, scene))

        self.popups.dialog = None
        self.worker.do(f"Bringing back {kept.title}", build, ask)

    def close(self) -> list[str]:
        """Keep the runs, and a copy of any edits that the player was not asked about. Return what to say."""
        remarks = [self.progress.save_on_quitting()]
        for session in self.sessions:
            try:
                if session.has_unsaved_edits and not self.may_drop_edits:
                    remarks.append(f"Your edits are saved as {save_copy(session)}.")
            except InputError as error:
                remarks.append(f"Your edits could not be saved: {error}")
            if not session.run.own_learner:  # it cannot be saved, and may be stuck in a loop
                session.leave()
            for left in session.left_runs:
                self.kept.keep(left)
        self.kept.wait()
        return list(filter(None, [*remarks, self.kept.warning]))
