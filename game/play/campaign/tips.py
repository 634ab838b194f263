"""Tips for a first visit. Each is shown until it has been followed or closed, and then never again."""

import os

from ..common.board import AnyRunBoard, Tip
from .progress import Profile


class Tips:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._has_played = os.path.exists(profile.path) or bool(profile.trouble)  # a damaged file has been moved
        self._board: AnyRunBoard | None = None
        self._quiet_seconds = 0.0

    def claim_welcome(self) -> bool:
        """Return True once, and only for a player who has never had a progress file."""
        if self._has_played or "welcome" in self.profile.hints_seen:
            return False
        self.mark_seen("welcome")
        return True

    def update(self, board: AnyRunBoard | None, seconds: float) -> None:
        """Count the time spent on a sandbox's board. `board` is None while another scene is shown."""
        self._quiet_seconds = self._quiet_seconds + seconds if board is self._board else seconds
        self._board = board
        for name in board.needless_tips if board else ():
            self.mark_seen(name)

    def due(self, board: AnyRunBoard | None) -> Tip | None:
        if not board or board is not self._board:
            return None
        if board.session.design.settings.challenge or board.is_editing or board.session.rival:
            return None
        tip = next((tip for tip in board.tips if tip.name not in self.profile.hints_seen), None)
        return tip if tip and self._quiet_seconds > tip.delay else None

    def mark_seen(self, name: str) -> None:
        if name not in self.profile.hints_seen:
            self._quiet_seconds = 0
            self.profile.hints_seen.add(name)
            self.profile.save()
