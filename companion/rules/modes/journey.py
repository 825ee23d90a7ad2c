"""The journey: an inn, a Path of cards through three terrains, and the Heart of the Wood or the flight."""

from typing import ClassVar, Literal, Self

from pydantic import StrictStr

from companion.rules.content import TERRAINS, Terrain
from companion.rules.fields import CardId, Model, Seat
from companion.rules.games import GAMES, ROLE_GAMES
from companion.rules.modes.encounters import open_encounter, require_enough_travellers, suits_everyone
from companion.rules.modes.journey_plan import Plan, freshest, plan_for
from companion.rules.modes.mode import Mode, TableScene
from companion.rules.moves import move
from companion.rules.party import MAX_TRAVELLERS, Item, Party
from companion.rules.refusal import require
from companion.rules.scene import Awaited, Cue, Scene
from companion.text.translation import N_

FULL_PATH, SHORT_PATH = 9, 3

Stage = Literal["inn", "path", "encounter", "heart", "flight", "epilogue"]
Ending = Literal["heart", "flight"]
Detour = Literal["unlinked", "met", "elsewhere", "owed", "excludes", "declined"]


class Stop(Model):
    """A card of the Path that has been turned."""

    card: CardId
    encounter: str
    terrain: Terrain
    result: str | None = None
    """Set when the party moves on."""
    own: str | None = None
    """The encounter that the card is linked to."""
    detour: Detour | None = None
    """Why it opened another."""


class Reckoning(Model):
    """The house rule's word on who dies. The table has the last one."""

    blessings: dict[Seat, int]
    doomed: list[Seat]
    tied: list[Seat]
    """Those between whom only the lots decided."""
    spared: list[Seat]
    """Those whom a short journey lets off, since only the lots could decide."""


class JourneyView(Model):
    stage: Stage
    length: int
    terrain: Terrain
    path: list[Stop]
    reckoning: Reckoning | None
    ending: Ending | None
    dead: list[Seat]
    briefing: bool
    """The party is being told what a journey is."""
    gentle: bool
    has_role_cards: bool
    """The Path is to be laid with the two games' cards in it."""
    epilogue: str | None
    """Which of the words under journey.epilogue."""
    plan: Plan
    chest: list[Item]
    variation: int
    """Which telling of the inn, the terrains and the end it gets."""


class Journey(Mode):
    needs_its_pack: ClassVar[bool] = True

    kind: Literal["journey"] = "journey"
    length: int
    plan: Plan = Plan()
    variation: int = 0
    briefing: bool = False
    departed: bool = False
    declined: list[str] = []
    path: list[Stop] = []
    lots: list[Seat] = []
    ending: Ending | None = None
    dead: list[Seat] = []

    @classmethod
    def set_out(cls, scene: Scene, short: bool) -> Self:
        require_enough_travellers(scene)
        length, cards = SHORT_PATH if short else FULL_PATH, len(scene.content.cards)
        # On a full Path the role games are sure to come, and they deal a card to everyone.
        wanted = length if short else length + len(scene.party.seats)
        require(cards >= wanted, "journey.small_deck", cards=cards, wanted=wanted)
        lots = scene.chance.shuffled("lots", scene.party.seats)
        party = scene.party
        journey = cls(length=length, lots=lots, briefing="journey" not in party.met, variation=party.journeys)
        journey._plan_ahead(scene)
        return journey

    def after_move(self, scene: TableScene) -> None:
        """Nobody joins a full party. At the inn the plan follows who is playing."""
        require(len(scene.party.seats) <= MAX_TRAVELLERS, "party.size", most=MAX_TRAVELLERS)
        if not self.departed and not all(suits_everyone(scene, one) for one in self.plan.encounters):
            self._plan_ahead(scene)

    def _plan_ahead(self, scene: Scene) -> None:
        self.plan = plan_for(scene, self.length, self._still_owed(scene.party))

    def stage(self, party: Party, in_game: bool = False) -> Stage:
        """It follows from the ledger, so that a Curse added or lifted by hand counts at once."""
        if self.ending:
            return "epilogue"
        if in_game:
            return "encounter"
        if party.fled:
            return "flight"
        if self.path and self.path[-1].result is None:
            return "encounter"
        if not self.departed:
            return "inn"
        return "heart" if len(self.path) == self.length else "path"

    @property
    def terrain(self) -> Terrain:
        passed = sum(stop.result is not None for stop in self.path)
        return TERRAINS[min(passed, self.length - 1) * len(TERRAINS) // self.length]

    @move("briefed", undo=N_("going on"))
    def end_the_briefing(self, scene: TableScene) -> None:
        require(self.briefing, "journey.not_now")
        self.briefing = False

    @move("share", undo=N_("sharing out the items"))
    def share_out_items(self, scene: TableScene) -> None:
        party = scene.party
        require(self.stage(party, bool(scene.game)) == "inn", "journey.not_now")
        self.briefing = False
        free = [item for item in self.plan.chest(party) if party.holder_of(item) is None]
        free = sorted(scene.chance.shuffled("items", free), key=lambda item: item not in self.plan.helpful)
        empty_handed = [seat for seat, one in party.travellers.items() if not one.items]
        for seat, item in zip(empty_handed, free, strict=False):
            party.give(seat, item)

    @move("depart", undo=N_("leaving the inn"))
    def depart(self, scene: TableScene) -> None:
        require(self.stage(scene.party, bool(scene.game)) == "inn", "journey.not_now")
        self.departed, self.briefing = True, False
        scene.party.meet("journey")
        scene.party.journeys += 1

    @move("path", undo=N_("turning the Path’s card"))
    def turn_a_card(self, scene: TableScene, card: CardId | None = None) -> None:
        require(not scene.game, "journey.not_now")
        require_enough_travellers(scene)
        if (encounter := self.turn(scene, card).encounter) not in ROLE_GAMES:  # those wait for `start`
            self.meet(scene, encounter)

    @move("encounter", undo=N_("opening the encounter"))
    def meet(self, scene: TableScene, name: StrictStr) -> None:
        """Begin the Path's encounter, again after a `void`."""
        open_encounter(self, scene, name, self.path[-1].card if self.path else None, self.terrain)

    def decline(self, scene: TableScene) -> None:
        waiting = not scene.game and self.stage(scene.party) == "encounter"
        require(scene.playing or waiting, "journey.not_now")
        stop, scene.game = self.path[-1], None
        self.declined.append(stop.encounter)
        stop.encounter, stop.detour = self._another(scene), "declined"
        self.meet(scene, stop.encounter)

    def open_round(self, scene: TableScene, name: str) -> None:
        waiting = not scene.game and self.stage(scene.party) == "encounter"
        scene.open_round()
        require(waiting and self.path[-1].encounter == name, "journey.other_encounter")

    def deck_changing(self) -> None:
        require(not self.path, "journey.deck_fixed")

    def awaited(self, party: Party) -> Awaited | None:
        return Awaited(do="path") if self.stage(party) == "path" else None

    def secret_lots(self, party: Party) -> list[Seat]:
        """The lots that break ties at the end, for as long as nobody may know them."""
        return self.lots if self.stage(party) in ("inn", "path", "encounter") else []

    def turn(self, scene: Scene, card: CardId | None) -> Stop:
        """Turn the Path's next card. With none, the box draws it."""
        require(self.stage(scene.party) == "path", "journey.not_now")
        card = card or self._draw(scene)
        require(card in scene.content.cards, "journey.not_of_the_deck", card=card)
        require(card not in (stop.card for stop in self.path), "journey.walked", card=card)
        encounter = self._encounter_for(scene, card)
        if encounter not in ROLE_GAMES:  # a role card is only lent
            scene.party.require_free_to_turn(card)
        own = next(iter(scene.content.cards[card].encounters), None)
        detour = None if encounter == own else self._why_not(scene, own)
        self.path.append(Stop(card=card, encounter=encounter, terrain=self.terrain, own=own, detour=detour))
        return self.path[-1]

    def game_closed(self, scene: Scene, result: str) -> None:
        self.path[-1].result = result
        self.lots = scene.chance.shuffled("lots", scene.party.seats)

    @move("fates", undo=N_("marking who died"))
    def mark_the_dead(self, scene: TableScene, dead: list[Seat] | None = None) -> None:
        party = scene.party
        stage = self.stage(party, bool(scene.game))
        require(stage in ("heart", "flight"), "journey.not_now")
        for seat in dead or []:
            party.traveller(seat)
        self.dead = [seat for seat in party.seats if seat in (dead or [])]
        scene.cues += [Cue.DEATH] * bool(self.dead)
        self.ending = "heart" if stage == "heart" else "flight"
        for traveller in party.travellers.values() if stage == "heart" else ():
            traveller.blessings, traveller.bargains = traveller.blessings + traveller.bargains, []

    def public(self, party: Party, in_game: bool) -> JourneyView:
        stage = self.stage(party, in_game)
        return JourneyView(
            stage=stage,
            length=self.length,
            terrain=self.terrain,
            path=self.path,
            reckoning=self._reckoning(party) if stage in ("heart", "flight") else None,
            ending=self.ending,
            dead=self.dead,
            briefing=self.briefing and stage == "inn",
            gentle="children" in party.needs,
            has_role_cards=len(self._still_owed(party)) == len(ROLE_GAMES),
            epilogue=self._epilogue(party) if self.ending else None,
            plan=self.plan,
            chest=self.plan.chest(party),
            variation=self.variation,
        )

    def _epilogue(self, party: Party) -> str:
        if self.dead:
            return "none_live" if {*party.seats} <= {*self.dead} else str(self.ending)
        return f"gentle_{self.ending}" if "children" in party.needs else "all_live"

    def _reckoning(self, party: Party) -> Reckoning:
        """1 + Curses die, fewest Blessings first, and one always lives; after a flight only one does.

        With children at the table, nobody dies. On a short Path, nobody dies by lot.
        """
        blessings = {
            seat: len(one.blessings) + (0 if party.fled else len(one.bargains))
            for seat, one in party.travellers.items()
        }
        by_lot = [seat for seat in dict.fromkeys(self.lots + party.seats) if seat in blessings]
        order = sorted(by_lot, key=blessings.__getitem__)
        deaths = len(order) - 1 if party.fled else min(1 + len(party.curses), len(order) - 1)
        deaths = 0 if "children" in party.needs else deaths
        doomed, just_spared = order[:deaths], blessings[order[deaths]]
        close = any(blessings[seat] == just_spared for seat in doomed)
        tied = [seat for seat in party.seats if close and blessings[seat] == just_spared]
        if self.length == SHORT_PATH:
            doomed = [seat for seat in doomed if seat not in tied]
            return Reckoning(blessings=blessings, doomed=doomed, tied=[], spared=tied)
        return Reckoning(blessings=blessings, doomed=doomed, tied=tied, spared=[])

    def _met(self) -> set[str]:
        return {*self.declined, *(stop.encounter for stop in self.path)}

    def _still_owed(self, party: Party) -> list[str]:
        games = [game for game in ROLE_GAMES if GAMES[game].excludes.isdisjoint(party.needs)]
        return [game for game in games if game not in self._met()] if self.length == FULL_PATH else []

    def _only_the_games_are_left(self, party: Party) -> bool:
        return len(self._still_owed(party)) >= self.length - len(self.path)

    def _why_not(self, scene: Scene, own: str | None) -> Detour:
        if self._only_the_games_are_left(scene.party):
            return "owed"
        if own is None:
            return "unlinked"
        if not suits_everyone(scene, own):
            return "excludes"
        return "met" if own in self._met() else "elsewhere"

    def _draw(self, scene: Scene) -> CardId:
        """As from a Path that was shuffled together from the role cards and the others of the plan."""
        turned, owed, place = {stop.card for stop in self.path}, self._still_owed(scene.party), len(self.path)
        deck = {card: facts for card, facts in scene.content.cards.items() if card not in turned}
        in_deck = [card for card in deck if card not in scene.party.held]
        roles = [card for card in deck if {*deck[card].encounters[:1]} & {*owed}]
        a_role_is_next = scene.chance.roll(f"role at {place}", self.length - place) <= len(owed)
        others = [card for card in in_deck if card not in roles]
        planned = {scene.content.card_for(one) for one in self.plan.encounters if one not in self._met()}
        cards = roles if roles and a_role_is_next else [card for card in others if card in planned] or others
        require(cards, "journey.deck_empty")
        return scene.chance.pick(f"path {place}", cards)

    def _encounter_for(self, scene: Scene, card: CardId) -> str:
        """The card's own; or if that has been met, another. No full Path ends without the two games."""
        own, owed = scene.content.cards[card].encounters, self._still_owed(scene.party)
        if self._only_the_games_are_left(scene.party):
            return next((one for one in own if one in owed), owed[0])
        for one in own:
            is_here = one in ROLE_GAMES or self.terrain in scene.content.terrains.get(one, ())
            if is_here and one not in self._met() and suits_everyone(scene, one):
                return one
        return self._another(scene)

    def _another(self, scene: Scene) -> str:
        """A written encounter. One is sooner met twice than one that leaves somebody out is met at all."""
        content = scene.content
        suited = [one for one in content.scripts if suits_everyone(scene, one)] or [*content.scripts]
        wanted = [one for one in suited if one not in self.declined] or suited
        fresh = [one for one in wanted if one not in self._met()] or wanted
        here = [one for one in fresh if self.terrain in content.terrains[one]] or fresh
        # One that was planned and has a card is left to that card, which may lie further on.
        planned = [one for one in here if one in self.plan.encounters and not content.card_for(one)]
        unplanned = [one for one in here if one not in self.plan.encounters] or here
        choices = planned or freshest(scene.party, content.best_of(unplanned))
        return scene.chance.pick(f"encounter {len(self.path)}", choices)
