"""The Infected's practice round: three open hands and three questions."""

from companion.rules.fields import CardId, Seat
from companion.rules.slot_fit import PracticeRound


class InfectedPractice(PracticeRound):
    """The first no swaps the first two cards, and the yes after it puts the third player out."""

    def cards(self, role: CardId, others: list[CardId]) -> list[CardId]:
        """Any card, the Infected, and the card that is asked for."""
        return [others[0], role, others[-1]]

    def hands(self, cards: list[CardId], answered: int) -> list[CardId]:
        return [cards[1], cards[0], cards[2]] if answered else cards

    def out(self, seats: list[Seat], answered: int) -> list[Seat]:
        return seats[2:3] if answered > 1 else []
