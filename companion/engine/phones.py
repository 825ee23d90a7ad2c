"""Which seats have a phone. A phone is known by its key: a hash of the token that only it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from companion.rules.fields import Seat


def key_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


class Request(NamedTuple):
    seat: Seat
    key: str
    sender: str

    @property
    def mark(self) -> int:
        """Shown on the phone and on the panel, so that the GM lets the right one in."""
        return 10 + int(self.key, 16) % 90


@dataclass(frozen=True)
class Phones:
    seats: Mapping[str, Seat] = field(default_factory=dict)
    """By key."""
    given: Mapping[Seat, int] = field(default_factory=dict)
    """The table's revision when each seat was last given to a phone."""
    moved: Mapping[Seat, int] = field(default_factory=dict)
    """The seats that were given to a phone while roles were dealt, each with that round."""
    requests: tuple[Request, ...] = ()
    freed: frozenset[Seat] = frozenset()
    """The GM will hear requests for these even though roles are dealt."""
    turned_away: Mapping[str, float] = field(default_factory=dict)
    """When each sender last was."""

    @property
    def stored(self) -> tuple[Mapping[str, Seat], Mapping[Seat, int], Mapping[Seat, int]]:
        return self.seats, self.given, self.moved

    def request_of(self, key: str) -> Request | None:
        return next((request for request in self.requests if request.key == key), None)
