"""The player's progress and preferences. Losing the file never stops the game."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from ... import folders
from ...errors import InputError
from ...levels.catalogue import progress_key
from ...levels.files import blaming, new_file, replacing

TEXT_SIZES = (1.0, 1.15, 1.35, 1.6)


class Profile:
    def __init__(self, stored: bool = True) -> None:
        """One that is not `stored` starts empty."""
        self.path = folders.user_data() / "progress.json"
        self.won: set[str] = set()
        self.hints_seen: set[str] = set()
        self.trouble = ""  # for the player to be told once
        self.text_size: float = self._merge().get("text_size", 1.0) if stored else 1.0

    def _merge(self) -> dict[str, Any]:
        """Take in what is on the disk, where another copy of the game may have added to it."""
        try:
            stored = json.loads(self.path.read_bytes())
            lists = stored["won"], stored["hints_seen"]
            if not all(isinstance(names, list) and all(isinstance(name, str) for name in names) for names in lists):
                raise TypeError
        except OSError:
            return {}
        except (ValueError, TypeError, KeyError, RecursionError):
            with suppress(OSError, InputError), new_file(self.path.parent, "progress-damaged", ".json") as kept:
                self.path.replace(kept)
                self.trouble = f"Your progress file was damaged, so it starts afresh. The old one is {kept}."
            return {}
        self.won.update(lists[0])
        self.hints_seen.update(lists[1])
        return stored if stored.get("text_size") in TEXT_SIZES else stored | {"text_size": 1.0}

    def record_win(self, level: Path) -> None:
        self.won.add(progress_key(level))
        self.save()

    def save(self) -> None:
        stored = {"version": 1} | self._merge()  # keys from a later version stay
        stored |= {"won": sorted(self.won), "hints_seen": sorted(self.hints_seen), "text_size": self.text_size}
        try:
            with blaming(self.path.parent):
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as draft:
                draft.write_text(json.dumps(stored, indent=2), encoding="utf-8")
        except InputError as error:
            self.trouble = f"Your progress is kept only until you quit: {error}"
