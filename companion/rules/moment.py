"""What the table is told just now, and what it does next: for the narrator, the display and the panel alike.

A moment is made from a public view alone, so nothing that is said or shown can depend on a secret.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from companion.rules.fields import CardId, Seat
from companion.rules.lines import Blanks
from companion.rules.party import Item, Party

Place = Literal[
    "hearth", "inn", "thicket", "mire", "gorge", "heart", "flight", "ferry", "feast", "prison",
    "village", "night",
]  # fmt: skip
"""Each has a look, a picture and a bed of sound."""

Kind = Literal["verdict", "story", "rule", "news", "ask", "aside"]
"""What is asked stays on the display. An aside is said and captioned, but is not on the panel."""


# A blank is filled with a number, or with one of these.


@dataclass(frozen=True)
class Players:
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Cards:
    ids: tuple[CardId, ...]


@dataclass(frozen=True)
class Keyed:
    """Words of the pack's. Several are joined with "or"."""

    keys: tuple[str, ...]


@dataclass(frozen=True)
class NameOf:
    what: Literal["item", "encounter", "bargain"]
    """A Bargain's name is its rule."""
    id: str


@dataclass(frozen=True)
class Typed:
    """Words that the table has typed in."""

    text: str


Value = int | Players | Cards | Keyed | NameOf | Typed


def who(*seats: Seat | None) -> Players:
    return Players(tuple(seat for seat in seats if seat is not None))


def cards(*ids: CardId) -> Cards:
    return Cards(ids)


def keyed(*keys: str) -> Keyed:
    return Keyed(keys)


def values_of(blanks: Blanks) -> dict[str, Value]:
    return {
        **blanks.numbers,
        **{name: keyed(key) for name, key in blanks.words.items()},
        **{name: who(*seats) for name, seats in blanks.players.items()},
        **{name: cards(*ids) for name, ids in blanks.cards.items()},
    }


@dataclass(frozen=True)
class Ring:
    """The seats round the table, as the display draws them."""

    out: Sequence[Seat] = ()
    turn: Seat | None = None
    arrow: tuple[Seat, Seat] | None = None
    """Who asks or accuses whom."""
    marked: Seat | None = None
    """Who holds the dark role, once everyone may know."""
    accused: Sequence[Seat] = ()
    face_up: Sequence[CardId] = ()


@dataclass(frozen=True)
class Scales:
    seat: Seat
    blessings: int
    fate: Literal["lives", "dies", "level"] | None = None


@dataclass(frozen=True)
class Route:
    """A map of the way out."""

    pictures: Sequence[str]
    """Of each stop that has been reached."""
    to_come: int
    is_chased: bool


Figure = Ring | Scales | Route


@dataclass(frozen=True)
class Passage:
    """One of the pack's texts. One that the pack does without is left out."""

    kind: Kind
    key: str
    values: Mapping[str, Value] = field(default_factory=dict)
    figure: Figure | None = None
    """What the display shows from this passage on."""
    spoken: bool = True
    number: int = 0
    """Within one moment, the same words are told again only under another number."""
    variation: int = 0
    """Picks between the words KEY, KEY_2, KEY_3 and so on, going round."""

    def varied(self, variation: int) -> Self:
        return replace(self, variation=variation)

    def showing(self, figure: Figure) -> Self:
        return replace(self, figure=figure)

    def numbered(self, number: int) -> Self:
        return replace(self, number=number)

    def unspoken(self) -> Self:
        return replace(self, spoken=False)


def verdict(key: str, /, **values: Value) -> Passage:
    return Passage("verdict", key, values)


def story(key: str, /, **values: Value) -> Passage:
    return Passage("story", key, values)


def rule(key: str, /, **values: Value) -> Passage:
    return Passage("rule", key, values)


def news(key: str, /, **values: Value) -> Passage:
    return Passage("news", key, values)


def ask(key: str, /, **values: Value) -> Passage:
    return Passage("ask", key, values)


def aside(key: str, /, **values: Value) -> Passage:
    return Passage("aside", key, values)


@dataclass(frozen=True)
class NextStep:
    """The one obvious thing to do: the panel's main button, and what the table button does."""

    label: str | Passage
    """Marked with `N_`, or else in the pack's words."""
    do: str
    fields: Mapping[str, object] = field(default_factory=dict)
    """A `Players` becomes a name, and a list of them a list of names."""
    after: float | None = None
    """Nothing needs deciding, so the narrator takes it this many seconds after the last word."""


@dataclass(frozen=True)
class Moment:
    name: str
    """While it stays the same, no passage is told twice."""
    place: Place
    passages: Sequence[Passage] = ()
    step: NextStep | None = None
    figure: Figure | None = None
    art: str | None = None
    """The game or encounter whose picture is shown, in place of the place's."""
    card: CardId | None = None
    """The real card that stands for it."""


@dataclass(frozen=True)
class Audience:
    """What a moment may know besides a public view."""

    party: Party
    has_camera: bool = False
    has_window: bool = False
    phones: Sequence[Seat] = ()
    has_button: bool = False
    has_lantern: bool = False
    has_more: bool = False
    """A journey or a slot goes on after this game."""
    in_slot: bool = False
    has_spare_cards: bool = False
    """In a slot, enough cards are on the table already to deal another game."""
    helpful: Mapping[str, Collection[Item]] = field(default_factory=dict)
    """The items that help in each encounter."""
    need_a_blessing: Mapping[str, Collection[Item]] = field(default_factory=dict)
    on_arrival: Sequence[Passage] = ()
    """Why this encounter comes now."""

    def knows(self, game: str) -> bool:
        return game in self.party.met
