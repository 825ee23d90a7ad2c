"""The Assassin: catch the Killer before their winks leave only two."""

from collections.abc import Collection
from typing import ClassVar, Self

from companion.rules.dealing import Deal, Dealing, require_sound
from companion.rules.encounter import Encounter, Result
from companion.rules.fields import CardId, Flag, Seat, Seconds
from companion.rules.games.assassin.views import (
    Accusation,
    AssassinView,
    Cause,
    Deed,
    Ending,
    Event,
    Offer,
    Phase,
)
from companion.rules.lines import Line
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Awaited, Countdown, Cue, Scene
from companion.rules.slot_fit import PracticeRound, SlotNeeds, SlotPlan
from companion.text.translation import N_

HUSH = 6


def time_limit(travellers: int) -> int:
    """Three minutes, and thirty seconds for each traveller above five."""
    return 180 + 30 * max(0, travellers - 5)


class Assassin(Encounter):
    list_order: ClassVar[int] = 2
    has_role_card: ClassVar[bool] = True
    deals_unseen: ClassVar[bool] = True
    failure_words: ClassVar[tuple[str, ...]] = ("failed", "out_of_time")
    slot_needs: ClassVar[SlotNeeds] = SlotNeeds(setting_up=90, minutes=4, shortest=60)
    practice_round: ClassVar[PracticeRound] = PracticeRound(answers=(False, True))

    name: str = "assassin"
    phase: Phase = "deal"
    limit: int
    hunted: int | None = None
    """How long the clock had run when the hush began."""
    cardless: bool = False
    roles_told: bool = False
    killer: Seat | None = None
    """Known from the deal or the box's own draw, or else once the Killer has been unveiled."""
    accusation: Accusation | None = None
    offer: Offer | None = None
    events: list[Event] = []
    cause: Cause = "table"
    winner: Seat | None = None
    curse: CardId | None = None

    @classmethod
    def start(
        cls,
        scene: Scene,
        role: CardId,
        deal: Deal | None = None,
        refereed: Flag = False,
        cardless: Flag = False,
        prologue: Flag = False,
        limit: Seconds | None = None,
    ) -> Self:
        """With `prologue`, as during a refereed deal, the clock waits for `dealt`."""
        require(not cardless or (deal is None and not refereed), "assassin.cards_or_none")
        seats = scene.party.seats
        game = cls(role=role, seats=seats, limit=limit or time_limit(len(seats)), cardless=cardless)
        if deal is None and not cardless:
            game.require_enough_cards(scene)
        if deal is not None:
            game._learn_the_deal(scene, deal)
        elif refereed:
            game.dealing = Dealing(seats=scene.party.from_reader)
        elif cardless:
            game.killer = scene.chance.shuffled("killer", seats)[0]
        if not (prologue or game.dealing):
            game.phase = "play"
            game.roles_told = scene.calls_for_lantern = cardless
        return game

    @classmethod
    def start_in_slot(cls, scene: Scene, plan: SlotPlan) -> Self:
        return cls.start(scene, plan.role, prologue=True, limit=plan.seconds)

    @move("deal", undo=N_("the last card dealt"))
    def deal_one(self, scene: Scene, player: Seat, card: CardId) -> None:
        dealing = self.deal_under_way()
        dealing.take(player, card)
        if dealing.is_sound(self.role, scene.party.held):
            self._learn_the_deal(scene, dealing.cards)

    @move("tell_roles", undo=N_("telling the roles"))
    def tell_roles(self, scene: Scene) -> None:
        require(self.lantern_roles() and not self.over, "lantern.no_roles")
        self.roles_told = scene.calls_for_lantern = True

    @move("dealt", undo=N_("the start of play"))
    def dealt(self, scene: Scene, deal: Deal | None = None) -> None:
        require(self.phase == "deal", "deal.not_dealing")
        if deal is not None:
            require(not self.cardless, "assassin.cards_or_none")
            self._learn_the_deal(scene, deal)
        self.phase, self.dealing = "play", None

    @move("fall", undo=N_("the death"))
    def fall(self, scene: Scene, player: Seat) -> None:
        self._play_on(scene)
        require(player in self.still_in, "assassin.not_in", player=player)
        require(player != self.killer, "deal.untrue")
        self._note(scene, "fell", player)
        self._put_out(scene, player)

    @move("accuse", undo=N_("the accusation"))
    def accuse(self, scene: Scene, player: Seat, target: Seat) -> None:
        self._play_on(scene)
        require(self.phase != "hush", "assassin.hush")
        require(player in self.still_in, "assassin.not_in", player=player)
        require(player in self._accusers(), "assassin.winked_at", player=player)
        require(target in self.still_in and target != player, "assassin.bad_target")
        self.accusation = Accusation(player=player, target=target)
        if self.killer is not None:
            self.verdict(scene, guilty=target == self.killer)

    @move("verdict", undo=N_("the answer to the accusation"))
    def verdict(self, scene: Scene, guilty: Flag) -> None:
        """The accused's answer: by their card, by a tap, or from the box if it knows."""
        if self.accusation is None:
            raise Refusal("assassin.no_accusation")
        accuser, accused = self.accusation.player, self.accusation.target
        self.accusation, scene.resumes_clock = None, True
        scene.unveil(guilty)
        self._note(scene, "caught" if guilty else "wronged", accuser, accused)
        if not guilty:
            self._put_out(scene, accuser)
            return
        self.killer, self.winner = accused, accuser
        if scene.party.holder_of("knife") == accused:
            self.offer = Offer(use="stab", player=accused)
        else:
            self._finish(scene, "caught")

    @move("knife", undo=N_("the choice about the KNIFE"))
    def knife(self, scene: Scene, use: Flag, target: Seat | None = None) -> None:
        if self.offer is None:
            raise Refusal("assassin.no_offer")
        offer, self.offer, scene.resumes_clock = self.offer, None, True
        match offer.use, use:
            case "stab", True:
                self._stab(scene, offer.player, target)
            case "stab", False:
                self._finish(scene, "caught")
            case "return", True:
                require(target is None, "assassin.no_stab")
                self.out.remove(offer.player)
                self._note(scene, "returned", offer.player)
            case "return", False:
                self._count_heads(scene)

    @move("show", undo=N_("showing a card"))
    def show(self, scene: Scene, player: Seat, card: CardId) -> None:
        answers = self.accusation is not None and player == self.accusation.target
        owns_up = card == self.role and player in self._may_own_up()
        was_accused = any(event.target == player for event in self.events)
        require(player in self.seats and (answers or owns_up or was_accused or self.over), "deal.face_down")
        require(answers or owns_up or (card == self.role) == (player == self.killer), "deal.untrue")
        if card != self.role and not self.over:
            scene.party.require_in_deck([card])
        self.turn_up(player, card)
        if answers:
            self.verdict(scene, guilty=card == self.role)
        elif owns_up:
            self._own_up(scene, player)

    @move("expire", undo=N_("the end of the clock"))
    def expire(self, scene: Scene) -> None:
        if self.phase == "play":
            scene.cue(Cue.TIME_UP)
            self.phase, self.hunted = "hush", int(scene.elapsed)
        else:
            self._finish(scene, "time")

    def _learn_the_deal(self, scene: Scene, deal: Deal) -> None:
        require_sound(deal, self.seats, self.role, scene.party.held)
        self.hands, self.dealing = dict(deal), None
        self.killer = next(seat for seat, card in deal.items() if card == self.role)

    def _play_on(self, scene: Scene) -> None:
        require(not self.over, "game.over")
        if self.offer:
            raise Refusal("assassin.knife_first", player=self.offer.player)
        if self.accusation:
            raise Refusal("deal.show_first", player=self.accusation.target)
        if self.phase == "deal":
            self.dealt(scene)

    def _note(self, scene: Scene, deed: Deed, player: Seat, target: Seat | None = None) -> None:
        hunted = self.limit if self.hunted is None else self.hunted
        seconds = int(scene.elapsed) + (hunted if self.phase == "hush" else 0)
        self.events.append(Event(deed=deed, player=player, target=target, seconds=seconds))

    def _who(self, deed: Deed) -> list[Seat]:
        return [event.player for event in self.events if event.deed == deed]

    def _accusers(self) -> list[Seat]:
        """Someone back from a wink knows the Killer, and may never accuse."""
        return [seat for seat in self.still_in if seat not in self._who("fell")]

    def _put_out(self, scene: Scene, player: Seat) -> None:
        self.out.append(player)
        if scene.party.holder_of("knife") == player and not self._who("returned"):
            self.offer = Offer(use="return", player=player)
        else:
            self._count_heads(scene)

    def _count_heads(self, scene: Scene) -> None:
        if self.killer is not None and self.killer in self.out:
            self._own_up(scene, self.killer)
        elif len(self.still_in) == 2:
            self._finish(scene, "two_left")

    def _stab(self, scene: Scene, killer: Seat, victim: Seat | None) -> None:
        if victim is None or victim == killer or victim not in self.still_in:
            raise Refusal("assassin.bad_stab")
        self.out.append(victim)
        self._note(scene, "stabbed", killer, victim)
        self._finish(scene, "two_left" if len(self.still_in) == 2 and len(self.seats) > 3 else "caught")

    def _suspects(self) -> list[Seat]:
        """Those whom the table has not seen cleared, by a wink or by an accusation."""
        cleared = {*self._who("fell"), *(event.target for event in self.events if event.deed == "wronged")}
        return [seat for seat in self.seats if seat not in cleared]

    def _may_own_up(self) -> list[Seat]:
        """While the box does not know the Killer: whoever is out by a bluff, and at the end the living."""
        if self.killer is not None or self.offer or self.accusation:
            return []
        unseen = [seat for seat in self._suspects() if seat not in self.shown]
        return unseen if self.over else [seat for seat in unseen if seat in self.out]

    def _own_up(self, scene: Scene, killer: Seat) -> None:
        self.killer = killer
        if not self.over:
            self._note(scene, "owned_up", killer)
            self._finish(scene, "owned_up")
        elif self.ended_by_hand:
            return
        elif killer in self.out:
            # The bluff had ended the round before heads were counted, so its Curse never fell.
            scene.party.curses = [curse for curse in scene.party.curses if curse != self.curse]
            self.result, self.cause = "passed", "owned_up"
        elif self.cause == "two_left":
            self.winner = killer
            scene.party.win(killer, "bargain", self.role)

    def _finish(self, scene: Scene, cause: Cause) -> None:
        self.cause = cause
        winner = {"caught": self.winner, "two_left": self.killer}.get(cause)
        self.end(scene, "passed" if cause in ("caught", "owned_up") else "failed", winner)

    def reward(self, scene: Scene, result: Result, winner: Seat | None, culprit: Seat | None) -> None:
        """The winner of a failed Challenge is the Killer, who keeps the card: a token marks the Curse."""
        self.phase, self.accusation, self.offer, self.winner = "over", None, None, winner
        if self.ended_by_hand:
            self.cause = "table"
            named = winner if culprit is None and result == "failed" else culprit
            if named is not None and not (self.hands or self.cardless):
                self.killer = named
        if winner is not None:
            scene.party.win(winner, "bargain", self.role)
        if result == "failed":
            scene.party.curse(
                scene, scene.party.token_for(self.role) if self.cause == "two_left" else self.role
            )
            self.curse = scene.party.curses[-1]

    @property
    def setting_up(self) -> bool:
        return self.phase == "deal"

    def shorten(self, seconds: int) -> None:
        if self.setting_up:
            self.limit = self.limit_within(self.limit, seconds)

    def chronicle_lines(self) -> list[Line]:
        return [Line(key="assassin.out_of_time")] if self.cause == "time" else super().chronicle_lines()

    def countdown(self) -> Countdown | None:
        held = bool(self.accusation or self.offer)
        if self.phase == "hush":
            return Countdown("hush", HUSH, warning_sounds=False, held=held)
        return (
            Countdown("hunt", self.limit, warning_sounds=False, held=held) if self.phase == "play" else None
        )

    def awaited(self, party: Party) -> Awaited | None:
        if self.dealing:
            return self.dealing.awaited()
        return Awaited(do="show", player=self.accusation.target) if self.accusation else None

    def lantern_roles(self) -> dict[Seat, bool]:
        return {seat: seat == self.killer for seat in self.seats} if self.hands or self.cardless else {}

    def cards_in_play(self) -> Collection[CardId]:
        return {*self.hands.values(), *self.shown.values()} - {self.role}

    def public(self, party: Party) -> AssassinView:
        return AssassinView(
            name=self.name,
            out=self.out,
            result=self.result,
            phase=self.phase,
            role=self.role,
            refereed=self.refereed,
            cardless=self.cardless,
            roles_told=self.roles_told,
            dealing=self.dealing.public() if self.dealing else None,
            still_in=self.still_in,
            accusers=self._accusers(),
            accusation=self.accusation,
            offer=self.offer,
            events=self.events,
            shown=self.shown,
            suspects=self._suspects(),
            may_own_up=self._may_own_up(),
            ending=Ending(cause=self.cause, winner=self.winner, killer=self.killer) if self.over else None,
        )
