"""All that the box needs to know of a game. Nothing outside a game asks for more, or switches on its name."""

from abc import abstractmethod
from collections.abc import Callable, Collection
from enum import Enum, auto
from typing import Any, ClassVar, Self

from companion.rules.fields import CardId, Model, Seat
from companion.rules.lines import Blanks, Line
from companion.rules.moment import Audience, Moment, Place
from companion.rules.party import Item, Need, Party
from companion.rules.scene import Awaited, Countdown, Scene
from companion.rules.slot_fit import PracticeRound, SlotNeeds, SlotPlan
from companion.rules.versions import Versioned


class Viewer(Enum):
    PUBLIC = auto()
    """Every screen, the GM's panel too, since the host may be playing."""
    GM = auto()
    """A program with the GM's code, which is told a result before the table is."""


class GameView(Model):
    """What the whole table may know. Build it from named fields, never by deleting secrets."""

    name: str
    out: list[Seat]
    result: str | None


class SeatSecret(Model):
    """What one player alone may know."""

    card: CardId | None = None
    role: str
    title: str
    """The key of the role's name."""
    words: list[Line] = []
    """What else they are told. Every role's should take as long to read."""
    knows: list[Seat] = []
    found: dict[Seat, bool] = {}
    """The answer about each player whom they have inspected."""
    prompt: list[Line] = []
    """What they are being asked in secret just now."""


class Game(Versioned):
    """A game's whole state, secrets included. Its `@move` methods are its commands.

    A game must give `name`, `players`, `start` and `public`. Everything else has a default.
    """

    name: str
    """Given a default by each game: it is the `game` of `start`, and names its templates and words."""
    out: list[Seat] = []
    result: str | None = None

    start: ClassVar[Callable[..., Self]]
    """A class method `start(cls, scene, ...)`, whose signature is the rest of the `start` command."""
    players: ClassVar[range]
    list_order: ClassVar[int] = 100
    """Where it comes in lists of games, the lowest first."""
    has_role_card: ClassVar[bool] = False
    """A card of the deck stands for it, a card is dealt to each player, and every full Path holds it."""
    deals_unseen: ClassVar[bool] = False
    """The box never sees most of the cards that are dealt, so a slot counts them by number."""
    ends_with_the_flight: ClassVar[bool] = False
    """A party that has fled cannot play it."""
    needs_its_pack: ClassVar[bool] = False
    """The table keeps a copy of the pack while this is played."""
    failure_words: ClassVar[tuple[str, ...]] = ("failed",)
    """The keys of its words that an imported page's failure replaces."""
    slot_needs: ClassVar[SlotNeeds] = SlotNeeds()
    practice_round: ClassVar[PracticeRound | None] = None
    with_its_story: ClassVar[dict[str, object]] = {}
    """What `start` needs in order to tell the story and the rules before play begins."""
    minutes: ClassVar[int | None] = None
    """About how long it takes, for the lobby."""
    excludes: ClassVar[frozenset[Need]] = frozenset()
    """Whom it would leave out."""
    helpful_items: ClassVar[tuple[Item, ...]] = ()
    """The inn offers these before a Path that holds it."""
    setting: ClassVar[Place] = "hearth"
    """Its look and its sound, and its picture unless a spirit has its name."""

    role_names: ClassVar[tuple[str, str]] = "light", "dark"
    """As a seat's view gives them."""
    has_two_roles: ClassVar[bool] = True
    """So the lantern can tell them. Otherwise the tablet goes round."""

    @staticmethod
    def seat_moves(view: Any, seat: Seat, /) -> dict[str, str | None]:
        """The commands that this seat's phone may send, each with the field that must name the seat."""
        return {}

    @staticmethod
    def moment_of(view: Any, audience: Audience, /) -> Moment | None:
        """What the table is told, given the public view. With None, the display shows its stage.html."""
        return None

    @property
    def over(self) -> bool:
        return self.result is not None

    # What may be seen.

    @abstractmethod
    def public(self, party: Party) -> GameView: ...

    def view_for(self, party: Party, viewer: Viewer) -> GameView:
        """Override this where viewers are told different things."""
        return self.public(party)

    def secrets(self) -> Model | None:
        """What a referee sees while holding the control."""
        return None

    def lantern_roles(self) -> dict[Seat, bool]:
        """Whom the lantern goes round, and whether each has the dark role."""
        return {}

    def seat_secrets(self) -> dict[Seat, SeatSecret]:
        """Each for that seat's phone. Which seats have one must be no secret."""
        return {seat: self.secret_role(dark) for seat, dark in self.lantern_roles().items()}

    def secret_role(self, dark: bool, card: CardId | None = None) -> SeatSecret:
        title = f"{self.name}.roles.{'dark' if dark else 'light'}"
        return SeatSecret(card=card, role=self.role_names[dark], title=title)

    def at_the_tablet(self) -> Seat | None:
        """Who, with every other eye shut, is being called to the tablet."""
        return None

    def take_back_a_secret_move(self) -> None:
        """A game that has `secret` moves must undo the last of them here."""

    @property
    def holds_secret(self) -> bool:
        """While it does, the camera is not shown, and the round stays out of backups and the chronicle."""
        return not self.over

    def undo_warning(self, do: str) -> str | None:
        """A question to ask first, if taking back this command would show something. Mark it with `N_`."""
        return None

    # Clocks and cards.

    def countdown(self) -> Countdown | None:
        return None

    def stopwatch(self) -> Countdown | None:
        """One that only tells the GM how long it has been. It ends nothing, and lights nothing."""
        return None

    def awaited(self, party: Party) -> Awaited | None:
        return None

    @property
    def round_card(self) -> CardId | None:
        """The card that stands for this round."""
        return None

    def cards_in_play(self) -> Collection[CardId]:
        """Cards that are on the table, and so cannot be booked by hand."""
        return ()

    def demo_card(self, player: Seat) -> CardId | None:
        """A card that this player could plausibly show now, for the demo table."""
        return None

    # In a slot.

    @classmethod
    def start_in_slot(cls, scene: Scene, plan: SlotPlan) -> Self:
        return cls.start(scene)

    @property
    def setting_up(self) -> bool:
        """Play has not begun."""
        return False

    def shorten(self, seconds: int) -> None:
        """Called before each move in a slot, with the time that is left for this game."""

    # In the chronicle.

    @property
    def title_key(self) -> str:
        return f"{self.name}.title"

    @property
    def ledger_before_result(self) -> Party | None:
        """The party as it stood before this round's rewards, once they are booked."""
        return None

    def chronicle_lines(self) -> list[Line]:
        """By default the words NAME.RESULT, where {player} is whoever is out."""
        return [Line(key=f"{self.name}.{self.result}", blanks=Blanks(players={"player": self.out}))]
