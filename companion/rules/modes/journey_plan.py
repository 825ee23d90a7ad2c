"""Chooses a Path's encounters ahead: those that the group has not met, with a use for everyone's item."""

from math import ceil

from companion.rules.fields import Model
from companion.rules.games import GAMES
from companion.rules.modes.encounters import suits_everyone
from companion.rules.party import ITEMS, Item, Party
from companion.rules.scene import Scene


class Plan(Model):
    """It is public, and has no order. Any other card may be laid all the same."""

    encounters: list[str] = []
    helpful: list[Item] = list(ITEMS)

    def chest(self, party: Party) -> list[Item]:
        """What the inn offers. An item that no encounter needs is there only if there are too few."""
        offered = [item for item in ITEMS if item in self.helpful or party.holder_of(item) is not None]
        free = sum(party.holder_of(item) is None for item in offered)
        lacking = sum(not traveller.items for traveller in party.travellers.values()) - free
        offered += [item for item in ITEMS if item not in offered][: max(0, lacking)]
        return sorted(offered, key=ITEMS.index)


def plan_for(scene: Scene, length: int, games: list[str]) -> Plan:
    content, wanted = scene.content, length - len(games)
    suited = content.best_of([one for one in content.scripts if suits_everyone(scene, one)])
    on_cards = [one for one in suited if content.card_for(one)]
    pool = freshest(scene.party, on_cards if len(on_cards) >= wanted else suited, at_least=wanted)
    pool = scene.chance.shuffled("plan", pool)
    chosen, helpful = list(games), {item for game in games for item in GAMES[game].helpful_items}
    for to_choose in range(min(wanted, len(pool)), 0, -1):
        share = ceil((len(scene.party.seats) - len(helpful)) / to_choose)
        chosen.append(max(pool, key=lambda one: min(share, len(content.helpful[one] - helpful))))
        pool.remove(chosen[-1])
        helpful |= content.helpful[chosen[-1]]
    return Plan(encounters=sorted(chosen), helpful=sorted(helpful, key=ITEMS.index))


def freshest(party: Party, encounters: list[str], at_least: int = 1) -> list[str]:
    """Those that the group has never met, made up with those that it met longest ago."""
    unmet = [one for one in encounters if one not in party.encountered]
    met = [one for one in party.encountered if one in encounters]
    return unmet + met[: max(0, at_least - len(unmet))]
