"""How far the player has got: the chapters, each level's tries, and the best solutions as files to hand in."""

import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ... import folders
from ...errors import InputError
from ...lab.campaign.solution import Solution
from ...lab.campaign.verdict import Verdict
from ...levels import catalogue
from ...levels.catalogue import Chapter, progress_key
from ...levels.files import blaming
from ...levels.writing import write_text
from ...sim.challenge import Challenge
from .profile import Profile, Try


def solutions_folder() -> Path:
    return folders.user_data() / "solutions"


class Progress:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile

    @cached_property
    def chapters(self) -> list[Chapter]:
        """The campaign's, and then those of the player's folders that are still there."""
        chapters = catalogue.campaign()
        for folder in self.profile.chapters:
            with suppress(InputError):
                chapters.append(catalogue.read_chapter(Path(folder)))
        return chapters

    def read_chapters_again(self) -> None:
        vars(self).pop("chapters", None)

    def add_chapter(self, folder: Path) -> Chapter:
        chapter = catalogue.read_chapter(folder)
        self.profile.remember_chapter(str(chapter.levels[0].parent))
        self.read_chapters_again()
        return chapter

    def forget_chapter(self, chapter: Chapter) -> None:
        """Its tries stay, for when the folder is opened again."""
        self.profile.forget_chapter(str(chapter.levels[0].parent))
        self.read_chapters_again()

    def number_of(self, path: Path) -> str:
        chapter = catalogue.chapter_with(path.resolve(), self.chapters)
        return chapter.number_of(path.resolve()) if chapter else ""

    def next_after(self, path: Path | None) -> Path | None:
        return path and catalogue.next_after(path.resolve(), self.chapters)

    def tries(self, path: Path) -> list[Try]:
        return self.profile.tries.get(progress_key(path), [])

    def stars(self, path: Path) -> int:
        """A level that was won before there were stars has one."""
        was_won = progress_key(path) in self.profile.won
        return max(int(was_won), *(each.stars for each in self.tries(path)), 0)

    def best(self, path: Path, challenge: Challenge) -> Try | None:
        """By its stars, and then by each measure in turn."""
        bounds = {bound.key: bound for bound in challenge.bounds + challenge.star_bounds}

        def merit(attempt: Try) -> list[float]:
            merits = [float(attempt.stars)]
            for key in challenge.measured:
                value, is_higher_better = attempt.measures.get(key), key in bounds and bounds[key].is_least
                merits.append(-float("inf") if value is None else value if is_higher_better else -value)
            return merits

        return max(self.tries(path), key=merit, default=None)

    def draft(self, path: Path) -> Solution:
        """The level as the player left it."""
        return self.profile.drafts.get(progress_key(path), Solution())

    def keep_draft(self, path: Path, solution: Solution) -> None:
        self.profile.keep_draft(progress_key(path), solution)

    def record(self, path: Path, challenge: Challenge, solution: Solution | None, verdict: Verdict) -> bool:
        """Returns whether it beats an earlier win. A try with the player's own learner has no `solution`."""
        attempt, before = Try(time.time(), verdict.stars, verdict.measures, solution), self.best(path, challenge)
        if any(each[1:] == attempt[1:] for each in self.tries(path)):
            return False
        self.profile.add_try(progress_key(path), attempt)
        is_best = self.best(path, challenge) == attempt
        if is_best and solution and verdict.won and self.profile.is_stored:
            self._write_solution(solution.but(level=catalogue.portable_name(path)))
        return is_best and before is not None and before.stars > 0

    def _write_solution(self, solution: Solution) -> None:
        file = solutions_folder() / f"{solution.level}.toml"
        try:
            with blaming(file.parent):
                file.parent.mkdir(parents=True, exist_ok=True)
            write_text(file, solution.as_text())
        except InputError as error:
            self.profile.trouble = f"Your solution has no file to hand in: {error}"
