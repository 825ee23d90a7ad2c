"""What an encounter did to the ledger, for its last page and for the chronicle."""

from typing import Literal

from companion.rules.fields import Model, Seat
from companion.rules.party import Party, Traveller


class Change(Model):
    what: Literal["blessing", "bargain", "item", "curse"]
    thing: str
    """A card, or an item."""
    player: Seat | None = None
    gained: bool = True


def changes_between(before: Party, after: Party) -> list[Change]:
    changes = []
    for seat in (seat for seat in after.seats if seat in before.travellers):
        old, new = _holdings(seat, before.travellers[seat]), _holdings(seat, after.travellers[seat])
        changes += [held.model_copy(update={"gained": False}) for held in old if held not in new]
        changes += [held for held in new if held not in old]
    return changes + [Change(what="curse", thing=card) for card in after.curses if card not in before.curses]


def _holdings(seat: Seat, traveller: Traveller) -> list[Change]:
    return [
        *(Change(what="blessing", thing=card, player=seat) for card in traveller.blessings),
        *(Change(what="bargain", thing=card, player=seat) for card in traveller.bargains),
        *(Change(what="item", thing=item, player=seat) for item in traveller.items),
    ]
