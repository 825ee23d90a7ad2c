"""What the camera's loop reports of the tray."""

from dataclasses import dataclass, field
from typing import Literal

Activity = Literal[
    "resting", "set-up", "learning", "waiting", "hand", "reading", "settled", "fault", "absent"
]


@dataclass(frozen=True)
class Tray:
    activity: Activity
    cards: tuple[str, ...] = ()
    """The named cards in view, from left to right."""
    unnamed: int = 0
    placed: tuple[str, ...] = ()
    """The cards that have been laid since the last report, and since the box asked."""
    hidden: tuple[str, ...] = ()
    """Cards that were counted, and that something seems to cover."""
    needs_language: bool = False
    """A card is unnamed only because the language of its letter is not known."""
    too_far: bool = False
    """A card is held above the window."""
    fault: str | None = None
    reader: object = field(default=None, compare=False)
    """The card reader that named the cards."""

    @property
    def is_watched(self) -> bool:
        return self.activity in ("hand", "reading", "settled")
