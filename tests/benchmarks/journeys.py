"""How journeys with the built-in pack end, at the odds stated in tests/journeying.py."""

from random import Random

from tests.journeying import next_command
from tests.playing import sitting


def journey(seed, travellers):
    """Its ending, the encounters met, and the fewest cards that the deck ever had to spare."""
    random, spare = Random(seed), []
    with sitting("ABCDEFGHIJ"[:travellers], secret=str(seed)) as table:
        table.do("journey")
        while not (view := table.view)["journey"]["ending"]:
            piles = [
                view["curse_cards"],
                *(one["blessings"] + one["bargains"] for one in view["players"].values()),
            ]
            held = sum(not card.startswith("token-") for pile in piles for card in pile)
            face_down = 9 - len(view["journey"]["path"])
            spare.append(len(table.table.deck.cards) - held - face_down - travellers)
            table.do(**next_command(view, random))
    return view["journey"]["ending"], [stop["encounter"] for stop in view["journey"]["path"]], min(spare)


if __name__ == "__main__":
    for travellers in 3, 5, 10:
        endings, _, spare = zip(*(journey(seed, travellers) for seed in range(300)), strict=True)
        reached = endings.count("heart") / len(endings)
        print(f"{travellers} travellers: {reached:.0%} reach the Heart; at least {min(spare)} cards to spare")
