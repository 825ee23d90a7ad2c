"""How runs of These Bloody Cells end at the box's prices. With `search`, it looks for better ones.

The tactics: ready-made vampires, no betrayer and no complication. Whoever has lost most Blood, 4 or more, and
has 4 left, bites the obstacle's person. Otherwise the one with most Blood acts, among those with an open way
if any has one. A split avoids death first and the alarm second; within that a biter pays all that they can
in Blood, and anyone else shares the roll in proportion to the party's Blood and the Plan.
"""

import sys
from itertools import combinations_with_replacement
from random import Random

from companion.packs.builtin_words import builtin_prison
from companion.rules.games.cells.obstacles import Course, Stretch
from companion.rules.games.cells.prices import PRICES, Prices
from companion.rules.games.cells.prison import Prison
from companion.rules.games.cells.vampire import Vampire

BOOK = builtin_prison()


def next_action(prison, stretch):
    inside = {seat: prison.vampires[seat] for seat in prison.inside}
    hunger = {seat: one.full_blood - one.blood for seat, one in inside.items() if one.blood >= 4}
    if "bite" in stretch.ways and max(hunger.values(), default=0) >= 4:
        return max(hunger, key=hunger.get), "bite"
    choices = [(seat, ability) for seat, one in inside.items() for ability in one.chosen]
    return max(choices, key=lambda choice: (choice[1] in stretch.ways, inside[choice[0]].blood))


def chosen_split(prison, attempt):
    blood = sum(prison.vampires[seat].blood for seat in prison.inside)
    fair = attempt.roll * (1 if "bite" in attempt.using else blood / (blood + prison.plan))
    return min(attempt.splits, key=lambda split: (split.kills, split.breaks_plan, abs(split.blood - fair)))


def play_through(prison, stretch, random):
    while prison.inside and not stretch.is_cleared:
        seat, means = next_action(prison, stretch)
        attempt, weakness = prison.attempt(seat, [means]), stretch.has_weakness_for([means])
        attempt = prison.rolled(attempt, weakness, random.randint(1, attempt.die_if(weakness)), None)
        prison.pay(attempt, chosen_split(prison, attempt).blood)
        stretch.pay([means])


def run(seed, size, prices):
    random, prison = Random(seed), Prison()
    for seat, persona in enumerate([*BOOK.vampires.values()][:size]):
        blood, stake = random.randint(1, 8) + 4, random.randint(1, 6)
        prison.vampires[seat] = Vampire(
            chosen=persona.abilities, earned=[], full_blood=blood, blood=blood, stake=stake
        )
    course = Course(ahead=random.sample(range(1, len(BOOK.obstacles) + 1), prices.obstacles))
    while course.ahead:
        course.meet(BOOK, prices)
        play_through(prison, course.stretch, random)
    if prison.alarm:
        play_through(prison, Stretch(price=prices.chase, chase="any"), random)
    return prison


def odds(size, prices, runs):
    """Of an escape and of the alarm; and the mean actions and escapees."""
    ends = [run(seed, size, prices) for seed in range(runs)]
    tallies = [(bool(end.inside), end.alarm, len(end.actions), len(end.inside)) for end in ends]
    return [sum(column) / runs for column in zip(*tallies, strict=True)]


def search(size):
    weights = [one for one in combinations_with_replacement(range(1, size + 1), 3) if one[2] - one[0] <= 2]
    courses = [Prices(length, one, 0) for one in weights for length in ([6] if size > 3 else range(1, 7))]
    near = sorted(courses, key=lambda one: abs(odds(size, one, 40)[1] - 0.5))[:6]
    best = min(near, key=lambda one: abs(odds(size, one, 400)[1] - 0.5) - 0.01 * one.obstacles)
    chases = (best._replace(chase=chase) for chase in range(1, 2 * size + 1))
    return min(chases, key=lambda one: abs(odds(size, one, 400)[0] - 0.75))


if __name__ == "__main__":
    for size in PRICES:
        prices = search(size) if "search" in sys.argv else PRICES[size]
        escape, alarm, actions, escapees = odds(size, prices, 2000)
        print(
            f"{size}: {prices}",
            f"escape {escape:.0%}, alarm {alarm:.0%}, {actions:.1f} actions, {escapees:.1f} out",
        )
