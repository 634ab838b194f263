"""Check the solutions that a class has handed in."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import InputError
from ...levels.catalogue import Chapter, named_level, portable_name
from ...levels.loading import open_level
from .building import check_could_be_played
from .referee import judge
from .solution import read_solution
from .verdict import Verdict


def find_solutions(paths: Sequence[Path], leave_out: Sequence[Path] = ()) -> list[tuple[str, Path]]:
    """Each file once, with whose it is: the folder that it is in, directly under the one that was named."""
    found: dict[Path, tuple[str, Path]] = {}
    left_out = {folder.resolve() for folder in leave_out}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder")
        if not path.is_dir():
            found[path.resolve()] = path.resolve().parent.name, path
        for file in sorted(path.rglob("*")):
            parts = file.relative_to(path).parts
            is_hidden = any(part.startswith(".") or part == "__MACOSX" for part in parts)
            if file.suffix.lower() == ".toml" and file.is_file() and not is_hidden:
                found[file.resolve()] = parts[0] if len(parts) > 1 else path.resolve().name, file
    return [each for file, each in found.items() if file.parent not in left_out]


class Checker:
    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self.chapters = chapters
        self._verdicts: dict[tuple[Path, str], Verdict] = {}  # many students find the same answer

    def check(self, path: Path) -> tuple[str, Verdict]:
        """The level's name, and the verdict. A file that cannot be replayed earns no stars, and the reason says why."""
        name = ""
        try:
            solution = read_solution(path)
            name = solution.level or path.stem
            try:
                level = named_level(name, self.chapters)
            except InputError as error:
                raise InputError(f"{error}: give the folder of your own levels with --chapter") from None
            name, key = portable_name(level), (level, solution.model_dump_json())
            if key not in self._verdicts:
                opened = open_level(level)
                check_could_be_played(opened.level, solution)
                self._verdicts[key] = judge(opened.level, solution)
        except InputError as error:
            return name, Verdict(0, f"It cannot be replayed: {str(error).removeprefix(f'{path}: ')}", {})
        return name, self._verdicts[key]
