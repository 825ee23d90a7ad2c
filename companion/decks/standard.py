"""The ordinary deck of 52, and the short pack of 32."""

from companion.decks.model import Card, Deck
from companion.decks.spirits import BY_STAND_IN
from companion.text.translation import N_

SUITS = {"S": N_("spades"), "H": N_("hearts"), "D": N_("diamonds"), "C": N_("clubs")}
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_NAMES = {"A": "Ace", "J": "Jack", "Q": "Queen", "K": "King"}

STANDARD = Deck(
    name="standard",
    cards=tuple(
        Card(
            id=rank + letter,
            name=f"{RANK_NAMES.get(rank, rank)} of {suit}",
            suit=suit,
            number=number,
            role=BY_STAND_IN[rank + letter].role,
            spirit=BY_STAND_IN[rank + letter].id,
        )
        for letter, suit in SUITS.items()
        for number, rank in enumerate(RANKS, start=1)
    ),
)

STANDARD_32 = Deck(
    name="standard-32", cards=tuple(card for card in STANDARD.cards if card.id[:-1] not in RANKS[1:6])
)
"""Sevens to aces, as for Skat, Belote and Klaverjas."""
