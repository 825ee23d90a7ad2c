"""A practice round under way: a few questions of yes or no, in the open, with nothing at stake."""

from companion.rules.dealing import Deal
from companion.rules.fields import CardId, Model, Seat
from companion.rules.games import GAMES
from companion.rules.refusal import require
from companion.rules.slot_fit import PracticeRound


class PracticeView(Model):
    game: str
    answered: int
    questions: int
    seats: list[Seat]
    hands: Deal
    out: list[Seat]
    cards: list[CardId]


class Practice(Model):
    game: str
    cards: list[CardId] = []
    answered: int = 0

    @property
    def round(self) -> PracticeRound:
        return GAMES[self.game].practice_round or PracticeRound(answers=())

    def answer(self, answer: bool) -> None:
        require(self.answered < len(self.round.answers), "slot.not_now")
        require(answer == self.round.answers[self.answered], "slot.look_again")
        self.answered += 1

    def public(self, seats: list[Seat]) -> PracticeView:
        return PracticeView(
            game=self.game,
            answered=self.answered,
            questions=len(self.round.answers),
            seats=(seats * 3)[:3],  # the words name three players, however few there are
            hands=dict(zip(seats, self.round.hands(self.cards, self.answered), strict=False)),
            out=self.round.out(seats, self.answered),
            cards=self.cards,
        )
