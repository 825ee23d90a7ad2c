"""The public record of The Infected, and the true story that can be recovered from it.

Every swap is public, so the cards seen at the end can be followed backwards to the deal.
"""

from dataclasses import dataclass, replace

from companion.rules.dealing import Deal
from companion.rules.fields import CardId, Model, Record, Seat


class Question(Record):
    asker: Seat
    target: Seat
    card: CardId | None
    """None for a name other than the Infected's that was not logged."""
    names_infected: bool
    answer: bool
    masked: bool
    """The target had the MASK, and may have lied."""

    @property
    def swaps(self) -> bool:
        return not self.answer and not self.names_infected

    def was_a_lie(self, held: CardId | None, infected: bool) -> bool:
        """False unless what is known of the target's card proves it."""
        if self.names_infected:
            return self.answer != infected
        if infected:
            return self.answer
        return None not in (self.card, held) and self.answer != (self.card == held)


class Beat(Model):
    """One question, with hindsight."""

    asker: Seat
    target: Seat
    card: CardId | None
    names_infected: bool
    answer: bool
    lie: bool
    carrier: Seat
    """Who held the plague afterwards."""


class TrueStory(Model):
    deal: dict[Seat, CardId | None]
    way: list[Seat]
    """Each holder of the plague, in turn."""
    beats: list[Beat]


@dataclass(frozen=True)
class QuestionLog:
    role: CardId
    seats: list[Seat]
    identities: list[CardId]
    questions: list[Question]
    shown: Deal

    @property
    def honest_yeses(self) -> list[Question]:
        return [question for question in self.questions if question.answer and not question.masked]

    @property
    def suspects(self) -> list[Seat]:
        """Who may be holding the plague at the end. Never show this during play."""
        if seen := [seat for seat, card in self.shown.items() if card == self.role]:
            return seen
        cleared = {yes.target for yes in self.honest_yeses if not yes.names_infected}
        return [seat for seat in self.seats if seat not in self.shown and seat not in cleared]

    @property
    def carrier(self) -> Seat | None:
        return self.suspects[0] if len(self.suspects) == 1 else None

    @property
    def last_hands(self) -> Deal:
        """The cards shown, admitted to, or left over."""
        hands = {yes.target: yes.card for yes in self.honest_yeses if yes.card} | self.shown
        if self.carrier is not None:
            hands[self.carrier] = self.role
        seats = [seat for seat in self.seats if seat not in hands]
        cards = [card for card in self.identities if card not in hands.values()]
        return hands | ({seats[0]: cards[0]} if len(seats) == len(cards) == 1 else {})

    @property
    def fits(self) -> bool:
        """False when taps were missed: nobody can hold the plague, or someone lied without the MASK."""
        story = self.true_story()
        beats = zip(story.beats, self.questions, strict=True) if story else ()
        return bool(self.suspects) and not any(beat.lie and not asked.masked for beat, asked in beats)

    def card_that_fits(self, seat: Seat) -> CardId:
        """One that this seat could turn up, by all that has been said and shown. The plague, if it can be."""
        unseen = [card for card in self.identities if card not in self.shown.values()]
        named = [asked.card for asked in self.questions if asked.answer and asked.target == seat]
        said_another = bool(named) and named[-1] != self.role
        likeliest = sorted(unseen, key=lambda card: (card not in named, (card == self.role) == said_another))
        fitting = (card for card in likeliest if replace(self, shown=self.shown | {seat: card}).fits)
        return next(fitting, likeliest[0])

    def true_story(self) -> TrueStory | None:
        if self.carrier is None:
            return None
        last_hands = self.last_hands
        hands = {seat: last_hands.get(seat) for seat in self.seats}
        way, beats = [self.carrier], []
        for question in reversed(self.questions):
            asker, target, carrier = question.asker, question.target, way[-1]
            if question.swaps:
                hands[asker], hands[target] = hands[target], hands[asker]
                if carrier in (asker, target):
                    way.append(asker if carrier == target else target)
            lie = question.was_a_lie(hands[target], infected=way[-1] == target)
            beats.append(Beat(**question.model_dump(exclude={"masked"}), lie=lie, carrier=carrier))
        return TrueStory(deal=hands, way=way[::-1], beats=beats[::-1])
