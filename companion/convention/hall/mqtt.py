"""What a link needs from either end, a table or the board. Every call comes from the link's thread."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Letter:
    """A retained message. An empty one takes back the last on its topic."""

    topic: str
    payload: bytes
    lasts: int | None = None
    """Seconds until the broker forgets it."""


class Talker(Protocol):
    listens_to: str
    will: Letter | None

    def hear(self, letter: Letter) -> None: ...

    def letters(self) -> Iterator[Letter]:
        """What is due to be sent. Asked several times a second while the broker keeps up."""

    def farewell(self) -> Letter | None: ...

    def link_changed(self) -> None: ...
