"""What an encounter knows by name: how things stood when it began, and what the table has answered since."""

from typing import Self

from companion.rules.content import CardFacts, Terrain
from companion.rules.fields import CardId, Seat
from companion.rules.lines import Blanks
from companion.rules.party import ITEMS, Party

YES, NO = "tale.yes", "tale.no"


class Answers(Blanks):
    """All of it was said aloud at the table, so all of it is public."""

    @classmethod
    def at_the_start(cls, party: Party, terrain: Terrain) -> Self:
        seats = party.from_reader
        blessings = {seat: len(party.travellers[seat].blessings) for seat in seats}
        return cls(
            players={
                "everyone": seats,
                "reader": seats[:1],
                "poorest": [min(seats, key=blessings.__getitem__)],
                "richest": [max(reversed(seats), key=blessings.__getitem__)],
                **{item: [seat for seat in seats if party.holder_of(item) == seat] for item in ITEMS},
            },
            numbers={"curses": len(party.curses), "travellers": len(seats), "half": (len(seats) + 1) // 2},
            words={"terrain": f"journey.terrains.{terrain}"},
        )

    def among(self, who: str, *but: str | None) -> list[Seat]:
        left_out = {seat for name in but if name for seat in self.players[name]}
        return [seat for seat in self.players[who] if seat not in left_out]

    def forget(self, name: str) -> None:
        """A name may be kept again as another kind of answer."""
        for answers in self.players, self.numbers, self.cards, self.words:
            answers.pop(name, None)

    def keep_flag(self, name: str, yes: bool) -> None:
        self.words[name], self.numbers[name] = YES if yes else NO, int(yes)

    def keep_cards(self, name: str, cards: dict[CardId, CardFacts]) -> None:
        self.cards[name] = list(cards)
        self.numbers[f"{name}_number"] = total = sum(card.number for card in cards.values())
        self.words[f"{name}_suit"] = f"suits.{list(cards.values())[-1].suit}"
        self.keep_flag(f"{name}_odd", total % 2 == 1)

    def keep_tally(self, name: str, tally: dict[Seat, int]) -> None:
        """What each traveller answered in turn. A yes counts as one."""
        most, least = max(tally.values(), default=0), min(tally.values(), default=0)
        self.numbers[f"{name}_total"] = sum(tally.values())
        self.players |= {
            f"{name}_yes": [seat for seat, number in tally.items() if number],
            f"{name}_no": [seat for seat, number in tally.items() if not number],
            f"{name}_most": [seat for seat, number in tally.items() if number == most],
            f"{name}_least": [seat for seat, number in tally.items() if number == least],
        }

    def number(self, name: str | int) -> int:
        """Players count as how many they are."""
        if isinstance(name, int):
            return name
        return len(self.players[name]) if name in self.players else self.numbers[name]

    def value(self, name: str) -> object:
        """What `is` and `same_as` compare: of a word, the last piece of its key."""
        if name in self.words:
            return self.words[name].rpartition(".")[2]
        return set(self.players[name]) if name in self.players else self.numbers[name]
