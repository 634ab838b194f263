"""How far the player has got: the progress file, the chapters, each level's tries, and the solutions to hand in."""

import hashlib
import json
import math
import re
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ... import folders
from ...errors import InputError
from ...lab.campaign.level_settings import challenge_of
from ...lab.campaign.measures import Verdict
from ...lab.campaign.solution import Solution
from ...levels import catalogue
from ...levels.catalogue import Chapter, progress_key
from ...levels.files import new_file, prefix_errors, write_text
from ...sim.challenge import TEXTS, Challenge
from ...sim.level import Level, MazeLevel

TEXT_SIZES = (1.0, 1.15, 1.35, 1.6)
TRYING_AGAIN = "The game will try again when you quit."
# Settings that release 0.3.0 did not have. While unset, they must not change the edition of its stored tries.
UNSET_NEWER_SETTING = re.compile(r'"(tile_size|tilings|table_size|route_ends_at|route_avoids)":(null|""|\[\]),')


class Try(NamedTuple):
    when: float
    stars: Annotated[int, Field(ge=0, le=3)]
    measures: dict[str, float | None]
    solution: Solution | None
    edition: str  # of the level's rules, which its author may change later


class _Stored(BaseModel):
    """The progress file. Keys that a later version has added stay in the file."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False, defer_build=True)

    version: Any = 1
    won: list[str]
    hints_seen: list[str]
    text_size: Any = 1.0
    sound: dict[str, bool] = {}
    tries: dict[str, list[Try]] = {}
    drafts: dict[str, Solution] = {}
    chapters: list[str] = []


class Profile:
    """The player's progress and preferences. Losing the file never stops the game."""

    def __init__(self, stored: bool = True) -> None:
        """Read the progress file. A profile that is not `stored` starts empty, and is never written."""
        self.is_stored = stored
        self.path = folders.user_data() / "progress.json"
        self.won: set[str] = set()
        self.hints_seen: set[str] = set()
        self.tries: dict[str, list[Try]] = {}
        self.drafts: dict[str, Solution] = {}
        self.chapters: list[str] = []  # the folders that have been opened as chapters
        self.warning = ""  # a message for the player, to be shown once
        self.is_saved = True  # or else the file lacks something
        self.new_drafts: dict[str, Solution] = {}  # since the file was last written
        self.forgotten: set[str] = set()  # chapters that were taken off the list, but that the file may still have
        found = self._merge() if stored else None
        self.text_size: float = found.text_size if found and found.text_size in TEXT_SIZES else 1.0
        self.sound = {"levels": True, "sandboxes": False} | (found.sound if found else {})  # where it is switched on

    def _merge(self) -> _Stored | None:
        """Take in what is on the disk, where another copy of the game may have added to it."""
        try:
            stored = _Stored.model_validate(json.loads(self.path.read_bytes()))
        except OSError:
            return None
        except (ValueError, RecursionError):
            with suppress(OSError, InputError), new_file(self.path.parent, "progress-damaged", ".json") as kept:
                self.path.replace(kept)
                self.warning = f"Your progress file was damaged, so it starts afresh. The old one is {kept}."
            return None
        self.won.update(stored.won)
        self.hints_seen.update(stored.hints_seen)
        for level, tries in stored.tries.items():
            by_time = {each.when: each for each in [*tries, *self.tries.get(level, [])]}
            self.tries[level] = list(by_time.values())
        self.drafts |= stored.drafts | self.new_drafts
        self.chapters = [each for each in dict.fromkeys(stored.chapters + self.chapters) if each not in self.forgotten]
        return stored

    def save(self) -> None:
        if not self.is_stored:
            return
        earlier = self._merge() or _Stored(won=[], hints_seen=[])
        ours = {"won": sorted(self.won), "hints_seen": sorted(self.hints_seen), "text_size": self.text_size}
        ours |= {"tries": self.tries, "drafts": self.drafts, "chapters": self.chapters, "sound": self.sound}
        try:
            _write(self.path, json.dumps(earlier.model_copy(update=ours).model_dump(mode="json")))
            self.new_drafts, self.is_saved = {}, True
        except InputError as error:
            self.warning, self.is_saved = f"Your progress is not saved: {error}. {TRYING_AGAIN}", False


def _write(path: Path, text: str) -> None:
    with prefix_errors(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, text)


def solutions_folder() -> Path:
    return folders.user_data() / "solutions"


def _merit(challenge: Challenge, attempt: Try) -> list[float]:
    """Rank a try by its stars, and then by each measure in turn, signed so that higher is better."""
    wanted_high = {bound.key for bound in challenge.bounds + challenge.star_bounds if bound.is_least}
    known = {key: value for key, value in attempt.measures.items() if value is not None}
    signed = {key: value if key in wanted_high else -value for key, value in known.items()}
    return [attempt.stars, *(signed.get(key, -math.inf) for key in challenge.measured)]


def _edition_of(level: Level) -> str:
    """Hash a level's rules, but not its words."""
    rules = level.settings.model_dump_json(exclude={"title": True, "brief": True, "challenge": TEXTS})
    digest = hashlib.sha256(UNSET_NEWER_SETTING.sub("", rules).encode())
    for maze in (level.maze, *level.later_mazes) if isinstance(level, MazeLevel) else ():
        digest.update(repr((maze.start, maze.vocabulary)).encode())
        digest.update(maze.exits.tobytes() + maze.goals.tobytes() + maze.words.tobytes())
    return digest.hexdigest()[:12]


class Progress:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._unwritten: dict[str, Solution] = {}  # by level: solutions whose files could not be written
        self.read_chapters()

    def read_chapters(self) -> None:
        """List the campaign's chapters, and then those of the player's folders that are still there."""
        self.chapters = catalogue.campaign()
        for folder in self.profile.chapters:
            with suppress(InputError):
                self.chapters.append(catalogue.read_chapter(Path(folder)))

    def add_chapter(self, folder: Path) -> Chapter:
        chapter = catalogue.read_chapter(folder)
        self.profile.forgotten.discard(name := str(chapter.levels[0].parent))
        self.profile.chapters = list(dict.fromkeys([*self.profile.chapters, name]))
        self.profile.save()
        return chapter

    def forget_chapter(self, chapter: Chapter) -> None:
        """Take a chapter off the list. Its tries stay, for when the folder is opened again."""
        self.profile.forgotten.add(name := str(chapter.levels[0].parent))
        self.profile.chapters = [each for each in self.profile.chapters if each != name]
        self.profile.save()
        self.chapters.remove(chapter)

    def number_of(self, path: Path) -> str:
        chapter = catalogue.chapter_with(path.resolve(), self.chapters)
        return chapter.number_of(path.resolve()) if chapter else ""

    def tries(self, path: Path) -> list[Try]:
        return self.profile.tries.get(progress_key(path), [])

    def stars(self, path: Path) -> int:
        """Count a level's stars. A level that was won before there were stars has one."""
        return max([int(progress_key(path) in self.profile.won), *(each.stars for each in self.tries(path))])

    def best(self, path: Path, challenge: Challenge) -> Try | None:
        return max(self.tries(path), key=partial(_merit, challenge), default=None)

    def draft(self, path: Path) -> Solution:
        """Return the solution as the player left it."""
        return self.profile.drafts.get(progress_key(path), Solution())

    def keep_draft(self, path: Path, solution: Solution) -> None:
        """Remember a draft. It is written with the next save, since a drag makes many."""
        self.profile.drafts[progress_key(path)] = self.profile.new_drafts[progress_key(path)] = solution
        self.profile.is_saved = False

    def record(self, path: Path, level: Level, solution: Solution | None, verdict: Verdict) -> bool:
        """Keep a try, and say whether it beats an earlier win. With the player's own learner it has no `solution`."""
        challenge = challenge_of(level)
        attempt = Try(time.time(), verdict.stars, verdict.measures, solution, _edition_of(level))
        before, merit = self.best(path, challenge), partial(_merit, challenge)
        if not any(each[1:] == attempt[1:] for each in self.tries(path)):
            self.profile.tries.setdefault(progress_key(path), []).append(attempt)
            if attempt.stars:
                self.profile.won.add(progress_key(path))
            self.profile.save()
        can_be_replayed = [each for each in self.tries(path) if each.solution and each.edition == attempt.edition]
        best = max(can_be_replayed, key=merit, default=None)
        if best and best.solution and best.stars and self.profile.is_stored:
            name = catalogue.portable_name(path)
            self._unwritten[name] = best.solution.but(level=name)
            self._write_solutions()
        return before is not None and before.stars > 0 and merit(attempt) > merit(before)

    def _write_solutions(self) -> None:
        for level, solution in list(self._unwritten.items()):
            try:
                _write(solutions_folder() / f"{level}.toml", solution.as_text())
                del self._unwritten[level]
            except InputError as error:  # a warning that the stars are not saved matters more, so it stays
                warning = f"Your solution has no file to hand in: {error}. {TRYING_AGAIN}"
                self.profile.warning = self.profile.warning or warning

    def save_on_quitting(self) -> str:
        """Write the drafts, and whatever could not be written earlier. Return a message if that fails too."""
        self.profile.warning = ""
        if not self.profile.is_saved:
            self.profile.save()
        self._write_solutions()
        return self.profile.warning.removesuffix(f" {TRYING_AGAIN}")
