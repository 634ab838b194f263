"""The player's progress and preferences. Losing the file never stops the game."""

import json
from contextlib import suppress
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ... import folders
from ...errors import InputError
from ...lab.campaign.solution import Solution
from ...levels.files import blaming, new_file, replacing

TEXT_SIZES = (1.0, 1.15, 1.35, 1.6)


class Try(NamedTuple):
    when: float
    stars: Annotated[int, Field(ge=0, le=3)]
    measures: dict[str, float | None]
    solution: Solution | None
    edition: str  # of the level's rules, which its author may change later


class _Stored(BaseModel):
    """Keys that a later version has added stay in the file."""

    model_config = ConfigDict(extra="allow", allow_inf_nan=False, defer_build=True)

    version: Any = 1
    won: list[str]
    hints_seen: list[str]
    text_size: Any = 1.0
    tries: dict[str, list[Try]] = {}
    drafts: dict[str, Solution] = {}
    chapters: list[str] = []


class Profile:
    def __init__(self, stored: bool = True) -> None:
        """One that is not `stored` starts empty, and is never written."""
        self.is_stored = stored
        self.path = folders.user_data() / "progress.json"
        self.won: set[str] = set()
        self.hints_seen: set[str] = set()
        self.tries: dict[str, list[Try]] = {}
        self.drafts: dict[str, Solution] = {}
        self.chapters: list[str] = []  # the folders that have been opened as chapters
        self.trouble = ""  # for the player to be told once
        self._new_drafts: dict[str, Solution] = {}  # since the file was last written
        self._forgotten: set[str] = set()
        found = self._merge() if stored else None
        self.text_size: float = found.text_size if found and found.text_size in TEXT_SIZES else 1.0

    def _merge(self) -> _Stored | None:
        """Take in what is on the disk, where another copy of the game may have added to it."""
        try:
            stored = _Stored.model_validate(json.loads(self.path.read_bytes()))
        except OSError:
            return None
        except (ValueError, RecursionError):
            with suppress(OSError, InputError), new_file(self.path.parent, "progress-damaged", ".json") as kept:
                self.path.replace(kept)
                self.trouble = f"Your progress file was damaged, so it starts afresh. The old one is {kept}."
            return None
        self.won.update(stored.won)
        self.hints_seen.update(stored.hints_seen)
        for level, tries in stored.tries.items():
            by_time = {each.when: each for each in [*tries, *self.tries.get(level, [])]}
            self.tries[level] = list(by_time.values())
        self.drafts |= stored.drafts | self._new_drafts
        self.chapters = [each for each in dict.fromkeys(stored.chapters + self.chapters) if each not in self._forgotten]
        return stored

    def add_try(self, level: str, attempt: Try) -> None:
        self.tries.setdefault(level, []).append(attempt)
        if attempt.stars:
            self.won.add(level)
        self.save()

    def keep_draft(self, level: str, solution: Solution) -> None:
        """It is written with the next save, since a drag makes many."""
        self.drafts[level] = self._new_drafts[level] = solution

    def remember_chapter(self, folder: str) -> None:
        self._forgotten.discard(folder)
        self.chapters = list(dict.fromkeys([*self.chapters, folder]))
        self.save()

    def forget_chapter(self, folder: str) -> None:
        self._forgotten.add(folder)
        self.chapters = [each for each in self.chapters if each != folder]
        self.save()

    def save_drafts(self) -> None:
        if self._new_drafts:
            self.save()

    def save(self) -> None:
        if not self.is_stored:
            return
        earlier = self._merge() or _Stored(won=[], hints_seen=[])
        ours = {"won": sorted(self.won), "hints_seen": sorted(self.hints_seen), "text_size": self.text_size}
        stored = earlier.model_copy(
            update=ours | {"tries": self.tries, "drafts": self.drafts, "chapters": self.chapters}
        )
        self._new_drafts = {}
        try:
            with blaming(self.path.parent):
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as draft:
                draft.write_text(json.dumps(stored.model_dump(mode="json")), encoding="utf-8")
        except InputError as error:
            self.trouble = f"Your progress is kept only until you quit: {error}"
