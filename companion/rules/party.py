"""The travellers round the table, and the ledger of what they hold."""

from collections.abc import Iterable
from itertools import count
from typing import Literal, Protocol, Self, get_args

from companion.rules.fields import CardId, Model, Seat
from companion.rules.refusal import require

Item = Literal[
    "knife", "rope", "flute", "mask", "ring", "letter", "locket",
    "hammer", "flask", "lantern", "quill", "key", "dice",
]  # fmt: skip
ITEMS: tuple[Item, ...] = get_args(Item)
Boon = Literal["blessing", "bargain"]

Need = Literal["deaf", "blind", "children"]
NEEDS: tuple[Need, ...] = get_args(Need)

MAX_PLAYERS = 16
MAX_TRAVELLERS = 10
"""On a journey, and in a slot."""
CURSES_TO_FLEE = 3
TOKEN = "token-"


def card_behind(entry: str) -> str:
    """The card that a ledger entry is, or that a token such as "token-1:QS" stands for."""
    return entry.partition(":")[2] if entry.startswith(TOKEN) else entry


class Bell(Protocol):
    """The part of a `Scene` that a Curse needs."""

    def toll(self, times: int) -> None: ...


class Traveller(Model):
    items: list[Item] = []
    blessings: list[CardId] = []
    bargains: list[CardId] = []
    keepsakes: dict[str, list[str]] = {}
    """What a game keeps for this player from one round to the next, under the game's name."""

    def pile(self, boon: Boon) -> list[CardId]:
        return self.blessings if boon == "blessing" else self.bargains


class Party(Model):
    travellers: dict[Seat, Traveller] = {}
    """Clockwise."""
    reader: Seat | None = None
    curses: list[CardId] = []
    owes: Seat | None = None
    """Who must give up a Blessing before the party goes on."""
    drawn_by_the_box: list[CardId] = []
    leavers: dict[Seat, dict[str, list[str]]] = {}
    """The keepsakes of those who have left, for if they come back."""
    needs: list[Need] = []
    """Who is playing, so that no encounter leaves them out."""
    met: list[str] = []
    """The games that this group has had explained, and "journey"."""
    encountered: list[str] = []
    """The written encounters that it has played, on earlier evenings too. The latest is last."""
    journeys: int = 0
    """How often it has left the inn."""

    @classmethod
    def seated(cls, seats: list[Seat]) -> Self:
        require(1 <= len(seats) <= MAX_PLAYERS, "party.size", most=MAX_PLAYERS)
        require(len(set(seats)) == len(seats), "party.same_name")
        return cls(travellers={seat: Traveller() for seat in seats}, reader=seats[0])

    @property
    def seats(self) -> list[Seat]:
        return list(self.travellers)

    @property
    def from_reader(self) -> list[Seat]:
        first = self.seats.index(self.reader) if self.reader is not None else 0
        return self.seats[first:] + self.seats[:first]

    @property
    def fled(self) -> bool:
        return len(self.curses) >= CURSES_TO_FLEE

    @property
    def held(self) -> list[CardId]:
        """Every card and token that is out of the deck."""
        won = (card for one in self.travellers.values() for card in one.blessings + one.bargains)
        return [*won, *self.curses]

    def traveller(self, seat: Seat) -> Traveller:
        require(seat in self.travellers, "party.has_left", player=seat)
        return self.travellers[seat]

    def holder_of(self, item: Item) -> Seat | None:
        return next((seat for seat, one in self.travellers.items() if item in one.items), None)

    def require_in_deck(self, cards: Iterable[CardId]) -> None:
        for card in cards:
            require(card not in self.held, "party.card_held", card=card)

    def require_free_to_turn(self, card: CardId) -> None:
        """One that the box drew may lie face down in the real Path, whatever the ledger says."""
        if card not in self.drawn_by_the_box:
            self.require_in_deck([card])

    def token_for(self, card: CardId = "") -> CardId:
        tokens = (f"{TOKEN}{number}:{card_behind(card)}" for number in count(1))
        return next(token for token in tokens if token not in self.held)

    def win(self, seat: Seat, boon: Boon, card: CardId) -> None:
        """A card that was only lent stays its holder's, and a token is booked for it."""
        self.traveller(seat).pile(boon).append(self.token_for(card) if card in self.held else card)

    def curse(self, scene: Bell, card: CardId | None) -> None:
        self.curses.append(card if card and card not in self.held else self.token_for(card or ""))
        scene.toll(min(len(self.curses), CURSES_TO_FLEE))

    def charge_a_blessing(self, seat: Seat) -> None:
        if self.traveller(seat).blessings:
            self.owes = seat

    def meet(self, game: str) -> None:
        if game not in self.met:
            self.met.append(game)

    def remember(self, encounter: str) -> None:
        self.encountered = [one for one in self.encountered if one != encounter] + [encounter]

    def pay_a_debt_with_no_choice(self) -> None:
        if self.owes is not None and len(blessings := self.travellers[self.owes].blessings) == 1:
            self.discard(self.owes, blessings[0])

    def pass_the_reading(self) -> None:
        self.reader = self.from_reader[1 % len(self.seats)]

    def add_player(self, seat: Seat) -> None:
        require(seat not in self.travellers, "party.same_name")
        require(len(self.seats) < MAX_PLAYERS, "party.size", most=MAX_PLAYERS)
        self.travellers[seat] = Traveller(keepsakes=self.leavers.pop(seat, {}))

    def remove_player(self, seat: Seat) -> None:
        """What they held goes back, and what they owed is forgiven."""
        self.traveller(seat)
        require(len(self.seats) > 1, "party.size", most=MAX_PLAYERS)
        if self.reader == seat:
            self.pass_the_reading()
        if self.owes == seat:
            self.owes = None
        if keepsakes := self.travellers.pop(seat).keepsakes:
            self.leavers[seat] = keepsakes

    def rearrange(self, seats: list[Seat]) -> None:
        require(sorted(seats) == sorted(self.seats), "party.everyone_once")
        self.travellers = {seat: self.travellers[seat] for seat in seats}

    def give(self, player: Seat, item: Item) -> None:
        holder = self.holder_of(item)
        require(holder is None, "party.item_held", player=holder, item=item)
        self.traveller(player).items.append(item)

    def take(self, player: Seat, item: Item) -> None:
        require(self.holder_of(item) == player, "party.item_not_held", player=player, item=item)
        self.traveller(player).items.remove(item)

    def discard(self, player: Seat, card: CardId) -> None:
        traveller = self.traveller(player)
        held = traveller.blessings + traveller.bargains
        if card not in held:  # a token also goes by the card that it stands for
            card = next((token for token in held if card_behind(token) == card), card)
        if card in traveller.blessings:
            traveller.blessings.remove(card)
            if self.owes == player:
                self.owes = None
        else:
            require(card in traveller.bargains, "party.card_not_held", player=player, card=card)
            traveller.bargains.remove(card)

    def lift_curse(self, card: CardId) -> None:
        require(card in self.curses, "party.not_a_curse", card=card)
        self.curses.remove(card)

    def appoint_reader(self, player: Seat) -> None:
        self.traveller(player)
        self.reader = player
