"""The ordinary deck of 52."""

from companion.content.deck import Card, Deck, Role

SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_NAMES = {"A": "Ace", "J": "Jack", "Q": "Queen", "K": "King"}
ROLES: dict[str, Role] = {"QS": "infected", "AS": "assassin"}

STANDARD = Deck(
    name="standard",
    cards=tuple(
        Card(
            id=rank + letter,
            name=f"{RANK_NAMES.get(rank, rank)} of {suit}",
            suit=suit,
            number=number,
            role=ROLES.get(rank + letter),
        )
        for letter, suit in SUITS.items()
        for number, rank in enumerate(RANKS, start=1)
    ),
)
