"""Keeps the runs that the player has left, so that they can be brought back.

Each is kept in memory until the game is closed, and in a folder of its own for later. Its `about.json` is written last,
so a second open game never reads half of one.
"""

import json
import shutil
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ... import folders
from ...errors import InputError
from ...levels.catalogue import SAVE_SUFFIX
from ...levels.files import prefix_errors, write_text
from ...levels.loading import open_level
from ...levels.saves import save_run
from ...levels.validation import with_settings
from ..common.session import LaunchOptions, LeftRun

NEWEST, LONGEST = 8, 4  # so many of each are kept, so that quick tries cannot push out a long run
MOST_BYTES = 512 * 2**20  # on the disk, and again in memory
ABANDONED_SECONDS = 3600  # a folder that is still unfinished after this long was left by a crash


@dataclass(eq=False)
class KeptRun:
    title: str
    level: str  # its file, or "" if it had none
    learner: str
    steps: int
    seconds: float  # that it ran for
    when: float
    size: int
    file: Path | None = None
    left: LeftRun | None = None  # the run itself, while it is still in memory


class KeptRuns:
    def __init__(self) -> None:
        self.folder = folders.user_data() / "kept"
        self.warning = ""  # the window shows it once
        self._writer = ThreadPoolExecutor(1)
        self._runs: list[KeptRun] = []
        self._in_play: list[KeptRun] = []  # brought back. Their files stay until a later state replaces them

    def newest_first(self) -> list[KeptRun]:
        return sorted(self._runs, key=lambda kept: kept.when, reverse=True)

    def offer(self, level: Path | None) -> KeptRun | None:
        """Choose the run to offer: the newest in memory, or else this level's newest, or else the newest of all."""
        runs, name = self.newest_first(), _name_of(level)
        in_memory = [kept for kept in runs if kept.left]
        of_this_level = [kept for kept in runs if kept.level == name]
        return next(iter(in_memory + of_this_level + runs), None)

    def refresh(self) -> None:
        """Read the folder again, since other open games may have added or removed runs."""
        self.wait()
        ours = [kept for kept in self._runs if kept.left]
        known = {kept.file for kept in ours + self._in_play}
        self._runs = ours + [kept for kept in self._stored() if kept.file not in known]

    def keep(self, left: LeftRun) -> None:
        """Keep a run. It can be written in the background, because nothing changes a run that has been left."""
        run, opened = left.run, left.opened
        learner = "your own learner" if run.own_learner else run.level.settings.learner
        level = _name_of(opened.path)
        kept = KeptRun(opened.title, level, learner, run.steps, left.seconds, time.time(), run.size(), left=left)
        earlier = next((each for each in self._in_play if each is left.continues), None)
        ours = [each for each in self._runs if each.left]
        for surplus in _surplus([*ours, kept]):
            surplus.left = None
        self._runs = [each for each in self._runs if each.left or (each.file and each.file.exists())] + [kept]
        if earlier:
            self._in_play.remove(earlier)
        if not run.own_learner and run.is_consistent():
            self._writer.submit(self._write, kept, left, earlier)

    def take(self, kept: KeptRun) -> None:
        """Stop offering a run, because it is being played again."""
        self.wait()
        self._runs = [each for each in self._runs if each is not kept and not (kept.file and each.file == kept.file)]
        self._in_play.append(kept)
        kept.left = None

    def wait(self) -> None:
        """Wait until every kept run is on the disk."""
        self._writer.submit(lambda: None).result()

    def _write(self, kept: KeptRun, left: LeftRun, earlier: KeptRun | None) -> None:
        folder = None
        try:
            with prefix_errors(f"cannot write in {self.folder}"):
                self.folder.mkdir(parents=True, exist_ok=True)
                folder = Path(tempfile.mkdtemp(prefix="run-", dir=self.folder))
            file = folder / f"{left.opened.name}{SAVE_SUFFIX}"
            save_run(left.run, file)
            about = {key: getattr(kept, key) for key in ("title", "level", "learner", "steps", "seconds", "when")}
            write_text(folder / "about.json", json.dumps(about))
        except (InputError, MemoryError) as error:
            self.warning = f"The run is kept only until you quit: {error}"
            if folder:
                shutil.rmtree(folder, ignore_errors=True)
            return
        kept.file = file
        _delete(earlier)
        for surplus in _surplus(self._stored()):
            _delete(surplus)

    def _stored(self) -> list[KeptRun]:
        stored = []
        for folder in self.folder.glob("run-*"):
            try:
                stored.append(_read(folder))
            except (OSError, ValueError, TypeError, KeyError, OverflowError, RecursionError):
                with suppress(OSError):
                    if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                        shutil.rmtree(folder)
        return stored


def read_kept(kept: KeptRun) -> LeftRun:
    """Read a kept run from the disk. It rejoins its level's file, if the two differ only in slider values."""
    if not (kept.file and kept.file.exists()):
        raise InputError("That run is no longer kept: another game has gone on with it, or needed the room.")
    opened = open_level(kept.file)
    if not (run := opened.saved_run):
        raise InputError(f"{kept.file} is not a save")
    with suppress(InputError):
        original = open_level(kept.level)
        now, own = run.level.settings.model_dump(), original.level.settings.model_dump()
        sliders = {key: now[key] for key in run.level.settings.adjustable() if now[key] != own.get(key)}
        if with_settings(original.level, sliders) == run.level:
            opened = original
    return LeftRun(run, opened, LaunchOptions(), opened.level, kept.seconds)


def _read(folder: Path) -> KeptRun:
    about = json.loads((folder / "about.json").read_bytes())
    (file,) = folder.glob(f"*{SAVE_SUFFIX}")
    title, level, learner = (str(about[key]) for key in ("title", "level", "learner"))
    when = min(max(0.0, float(about["when"])), time.time())
    return KeptRun(title, level, learner, int(about["steps"]), int(about["seconds"]), when, file.stat().st_size, file)


def _name_of(level: Path | None) -> str:
    return str(level.resolve()) if level else ""


def _surplus(runs: list[KeptRun]) -> list[KeptRun]:
    """Return the runs for which there is no room. The newest always stays."""
    newest = sorted(runs, key=lambda kept: kept.when, reverse=True)
    longest = sorted(newest, key=lambda kept: (kept.seconds, kept.steps), reverse=True)
    staying, room = newest[:1], MOST_BYTES - sum(kept.size for kept in newest[:1])
    for kept in longest[:LONGEST] + newest[:NEWEST]:
        if kept not in staying and kept.size <= room:
            staying.append(kept)
            room -= kept.size
    return [kept for kept in runs if kept not in staying]


def _delete(kept: KeptRun | None) -> None:
    if kept and kept.file:
        shutil.rmtree(kept.file.parent, ignore_errors=True)
