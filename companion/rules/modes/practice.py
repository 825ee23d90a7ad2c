"""A practice round under way: a few questions of yes or no, in the open, with nothing at stake."""

from collections.abc import Iterator
from typing import Self

from companion.rules.content import Content
from companion.rules.dealing import Deal
from companion.rules.fields import CardId, Model, Seat
from companion.rules.games import GAMES, ROLE_GAMES
from companion.rules.moment import Passage, ask, cards, news, who
from companion.rules.refusal import require
from companion.rules.slot_fit import PracticeRound


def role_cards(content: Content) -> dict[str, CardId]:
    """By game. In a deck that has no card for a role, any will do: the page says which."""
    own = {
        facts.encounters[0]: card for card, facts in reversed([*content.cards.items()]) if facts.encounters
    }
    others = (card for card in content.cards if card not in map(own.get, ROLE_GAMES))
    return {game: own.get(game) or next(others, "") for game in ROLE_GAMES}


class PracticeView(Model):
    game: str
    answered: int
    questions: int
    seats: list[Seat]
    hands: Deal
    out: list[Seat]
    cards: list[CardId]

    def passages(self) -> Iterator[Passage]:
        key, (first, second, third) = f"slot.practice.{self.game}", map(who, self.seats)
        blanks = {"role": cards(*self.cards[1:2]), "card": cards(*self.cards[2:3])}
        yield news(f"{key}.after_{self.answered}", first=first, second=second, third=third, **blanks)
        if self.answered < self.questions:
            yield ask(f"{key}.ask_{self.answered + 1}", first=first, second=second, third=third, **blanks)


class Practice(Model):
    game: str
    cards: list[CardId] = []
    answered: int = 0

    @classmethod
    def of(cls, game: str, content: Content, role: CardId | None = None) -> Self:
        practice, roles = cls(game=game), role_cards(content)
        others = [card for card in content.cards if card not in (role, *roles.values())]
        practice.cards = practice.round.cards(role or roles.get(game, ""), others)
        return practice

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
