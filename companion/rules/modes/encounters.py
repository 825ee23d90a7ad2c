"""Opening one of a pack's encounters, in any mode."""

from companion.rules.content import Terrain
from companion.rules.fields import CardId
from companion.rules.games import GAMES
from companion.rules.modes.mode import Mode, TableScene
from companion.rules.party import MAX_TRAVELLERS
from companion.rules.refusal import require
from companion.rules.scene import Scene
from companion.rules.scripted.game import Tale

MIN_TRAVELLERS = Tale.players[0]


def require_enough_travellers(scene: Scene) -> None:
    require(len(scene.party.seats) >= MIN_TRAVELLERS, "journey.few", fewest=MIN_TRAVELLERS)
    require(
        len(scene.party.seats) <= MAX_TRAVELLERS, "game.players", fewest=MIN_TRAVELLERS, most=MAX_TRAVELLERS
    )


def suits_everyone(scene: Scene, name: str) -> bool:
    excludes = GAMES[name].excludes if name in GAMES else scene.content.excludes.get(name, frozenset())
    return excludes.isdisjoint(scene.party.needs)


def open_encounter(
    mode: Mode, scene: TableScene, name: str, card: CardId | None = None, terrain: Terrain | None = None
) -> None:
    """The box chooses a card or a terrain that is not given."""
    require(name in scene.content.scripts, "journey.unknown_encounter", name=name[:80])
    require(not scene.party.fled, "party.fled")
    require_enough_travellers(scene)
    mode.open_round(scene, name)
    terrain = terrain or scene.chance.pick("terrain", scene.content.terrains[name])
    scene.game = Tale.opened(scene, name, card or _card_for(scene, name), terrain)


def _card_for(scene: Scene, encounter: str) -> CardId:
    """Its namesake or another that leads to it, from the deck if possible. With none, a token."""
    cards = scene.content.cards
    own = [card for card in cards if encounter in cards[card].encounters]
    own.sort(key=lambda card: cards[card].namesake != encounter)
    free = [card for card in own if card not in scene.party.held]
    return next(iter(free or own), scene.party.token_for())
