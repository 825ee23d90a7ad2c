"""A practice round: a few questions of yes or no, in the open, with nothing at stake."""

from companion.rules.dealing import Deal
from companion.rules.fields import CardId, Model, Seat
from companion.rules.refusal import require

ANSWERS = {"infected": (False, True, True), "assassin": (False, True), "cells": (False, True, True)}
"""The pack's words ask the questions, under `slot.practice`."""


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
    """The Infected's three open hands: any card, the Infected, and the card that is asked for."""
    answered: int = 0

    def answer(self, answer: bool) -> None:
        answers = ANSWERS[self.game]
        require(self.answered < len(answers), "slot.not_now")
        require(answer == answers[self.answered], "slot.look_again")
        self.answered += 1

    def public(self, seats: list[Seat]) -> PracticeView:
        """The first no swaps the first two cards, and the yes after it puts the third player out."""
        cards = self.cards[1::-1] + self.cards[2:] if self.answered else self.cards
        return PracticeView(
            game=self.game,
            answered=self.answered,
            questions=len(ANSWERS[self.game]),
            seats=(seats * 3)[:3],
            hands=dict(zip(seats, cards, strict=False)),
            out=seats[2:3] if cards and self.answered > 1 else [],
            cards=self.cards,
        )
