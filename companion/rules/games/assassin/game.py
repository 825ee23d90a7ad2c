"""The Assassin: catch the Killer before their winks leave only two."""

from collections.abc import Collection
from typing import Annotated, ClassVar, Self

from pydantic import Field

from companion.rules.dealing import Deal, Dealing, require_sound
from companion.rules.encounter import Result
from companion.rules.fields import CardId, Flag, Seat, Seconds
from companion.rules.games.assassin.moments import assassin_moment
from companion.rules.games.assassin.views import (
    Accusation,
    AssassinView,
    Cause,
    Deed,
    Ending,
    Event,
    Offer,
    Outcry,
    Phase,
)
from companion.rules.lines import Line
from companion.rules.moves import move
from companion.rules.party import Need, Party
from companion.rules.refusal import Refusal, require
from companion.rules.role_game import RoleGame
from companion.rules.scene import Awaited, Countdown, Cue, Scene
from companion.rules.slot_fit import PracticeRound, SlotNeeds, SlotPlan
from companion.text.translation import N_

HUSH = 6


def time_limit(travellers: int) -> int:
    """Three minutes, and thirty seconds for each traveller above five."""
    return 180 + 30 * max(0, travellers - 5)


class Assassin(RoleGame):
    list_order: ClassVar[int] = 2
    role_names: ClassVar[tuple[str, str]] = "innocent", "assassin"
    deals_unseen: ClassVar[bool] = True
    failure_words: ClassVar[tuple[str, ...]] = ("failed", "out_of_time")
    slot_needs: ClassVar[SlotNeeds] = SlotNeeds(setting_up=90, minutes=4, shortest=60)
    practice_round: ClassVar[PracticeRound] = PracticeRound(answers=(False, True))
    with_its_story: ClassVar[dict[str, object]] = {"prologue": True}
    helpful_items: ClassVar = ("knife",)
    minutes: ClassVar[int] = 5
    excludes: ClassVar[frozenset[Need]] = frozenset({"blind"})
    moment_of: ClassVar = staticmethod(assassin_moment)
    seat_moves: ClassVar = staticmethod(AssassinView.moves_of)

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
    outcry: Outcry | None = None
    laid_down: list[CardId] = []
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
        secret: Flag | None = None,
    ) -> Self:
        """With `prologue`, as during a deal, the clock waits for `dealt`.

        With that, a window makes the deal a secret one.
        """
        require(not cardless or (deal is None and not refereed and not secret), "assassin.cards_or_none")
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
        elif (scene.has_window and prologue) if secret is None else secret:
            game.deal_in_secret(scene)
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

    @property
    def may_deal_in_secret(self) -> bool:
        return super().may_deal_in_secret and not self.cardless

    def reopen_the_deal(self) -> None:
        if self.phase == "play" and not (self.events or self.hands or self.outcry or self.accusation):
            self.phase = "deal"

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
        self.phase, self.dealing, self.secret = "play", None, self.secret and bool(self.hands)

    @move("fall", undo=N_("the death"))
    def fall(self, scene: Scene, player: Seat) -> None:
        self._play_on(scene)
        require(player in self.still_in, "assassin.not_in", player=player)
        require(player != self.killer, "deal.untrue")
        scene.cue(Cue.DEATH)
        self._note(scene, "fell", player)
        self._put_out(scene, player)

    @move("lay_down", undo=N_("the death"))
    def lay_down(
        self, scene: Scene, cards: Annotated[list[CardId], Field(min_length=1, max_length=10)]
    ) -> None:
        """Those who are out lay their cards down. Unless the box knows the deal, it only counts them."""
        require(not self.cardless, "assassin.cards_or_none")
        for card in dict.fromkeys(cards):
            if self.hands:
                self._lay_down_known(scene, self._holder_of(card))
            else:
                self._count_out(scene, card)
            if self.over or self.offer:
                return

    @move("outcry", undo=N_("the accusation"))
    def cry_out(self, scene: Scene) -> None:
        """Somebody accuses, and the clock stops."""
        self._play_on(scene)
        self._require_room_to_accuse()
        self.outcry = Outcry()
        if self.killer is None:
            scene.await_a_verdict()

    @move("never_mind", undo=N_("going on"))
    def drop_the_outcry(self, scene: Scene) -> None:
        require(self.outcry and self.outcry.guilty is None, "assassin.no_accusation")
        self.outcry, scene.resumes_clock = None, True

    @move("accuser", undo=N_("naming the accuser"))
    def name_the_accuser(self, scene: Scene, player: Seat) -> None:
        if self.outcry is None:
            raise Refusal("assassin.no_accusation")
        self._require_an_accuser(player)
        if (guilty := self.outcry.guilty) is None:
            self.outcry.accuser = player
        else:
            require(player != self.outcry.accused, "assassin.bad_target")
            self._settle(scene, guilty, player, self.outcry.accused)

    @move("turn_up", undo=N_("the answer to the accusation"))
    def answer_the_outcry(self, scene: Scene, card: CardId) -> None:
        if self.outcry is None or self.outcry.guilty is not None:
            raise Refusal("assassin.no_accusation")
        if self.hands:
            self.outcry.accused = accused = self._holder_of(card)
            require(accused in self.still_in and accused != self.outcry.accuser, "assassin.bad_target")
        else:
            require(not self.cardless, "assassin.cards_or_none")
            scene.party.require_in_deck({card} - {self.role})
            require(card not in self.laid_down, "assassin.laid_down", card=card)
        self.outcry.card = card
        scene.turned_up(guilty=card == self.role)
        self._judge(scene, guilty=card == self.role)

    @move("accuse", undo=N_("the accusation"))
    def accuse(self, scene: Scene, player: Seat, target: Seat) -> None:
        self._play_on(scene)
        self._require_room_to_accuse()
        self._require_an_accuser(player)
        require(target in self.still_in and target != player, "assassin.bad_target")
        self.accusation = Accusation(player=player, target=target)
        if self.killer is not None:
            scene.unveil(guilty=target == self.killer)
            self._settle(scene, target == self.killer, player, target)
        else:
            scene.await_a_verdict()

    @move("verdict", undo=N_("the answer to the accusation"))
    def verdict(self, scene: Scene, guilty: Flag) -> None:
        """The accused's answer by a tap, so the table has seen it."""
        require(self.accusation or self.killer is None, "assassin.no_accusation")
        scene.cue(Cue.GUILTY if guilty else Cue.INNOCENT)
        self._judge(scene, guilty)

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
            scene.turned_up(guilty=card == self.role)
            self._judge(scene, guilty=card == self.role)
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
        require(not (self.outcry and self.outcry.guilty), "assassin.accuser_first")
        self.outcry = self.outcry if self._accuser_is_out else None
        if self.phase == "deal":
            self.dealt(scene)

    def _require_room_to_accuse(self) -> None:
        require(self.phase != "hush", "assassin.hush")
        require(not self._accuser_is_out, "assassin.wrong_accuser_first")

    def _require_an_accuser(self, player: Seat) -> None:
        require(player in self.still_in, "assassin.not_in", player=player)
        require(player in self._accusers(), "assassin.winked_at", player=player)

    def _judge(self, scene: Scene, guilty: bool) -> None:
        if self.accusation:
            self._settle(scene, guilty, self.accusation.player, self.accusation.target)
        elif self.outcry is None or self.outcry.guilty is not None:
            raise Refusal("assassin.no_accusation")
        elif self.outcry.accuser is not None:
            self._settle(scene, guilty, self.outcry.accuser, self.outcry.accused)
        else:
            self.outcry.guilty, scene.resumes_clock = guilty, True

    def _holder_of(self, card: CardId) -> Seat:
        if (holder := next((seat for seat, held in self.hands.items() if held == card), None)) is None:
            raise Refusal("deal.untrue")
        return holder

    def _lay_down_known(self, scene: Scene, holder: Seat) -> None:
        """After a wrong accusation it is the accuser's card."""
        if self.outcry and self._accuser_is_out:
            scene.cue(Cue.DEATH)
            self.name_the_accuser(scene, holder)
        else:
            self.fall(scene, holder)
            self.shown[holder] = self.hands[holder]

    def _settle(self, scene: Scene, guilty: bool, accuser: Seat, accused: Seat | None) -> None:
        """Where the accused is not known, the stab is offered in case the KNIFE's holder was the Killer."""
        self.accusation, self.outcry, scene.resumes_clock = None, None, True
        self._note(scene, "caught" if guilty else "wronged", accuser, accused)
        if not guilty:
            self._put_out(scene, accuser)
            return
        self.killer, self.winner = accused, accuser
        suspects = [accused] if accused is not None else {*self._suspects()} & {*self.still_in} - {accuser}
        if (holder := scene.party.holder_of("knife")) is not None and holder in suspects:
            self.offer = Offer(use="stab", player=holder)
        else:
            self._finish(scene, "caught")

    def _count_out(self, scene: Scene, card: CardId) -> None:
        """After a wrong accusation the card is the accuser's, and so may be a bluffing Killer's."""
        was_wrong = self._accuser_is_out
        self._play_on(scene)
        require(card not in self.laid_down, "assassin.laid_down", card=card)
        require(was_wrong or card != self.role, "deal.face_down")
        require(not (self.outcry and self.outcry.card == card), "assassin.bad_target")
        self.outcry = None
        if card == self.role:
            scene.turned_up(guilty=True)
            self._note(scene, "owned_up", None)
            self._finish(scene, "owned_up")
            return
        scene.party.require_in_deck([card])
        scene.cue(Cue.DEATH)
        self.laid_down.append(card)
        self._note(scene, "wronged" if was_wrong else "fell", None)
        self._count_heads(scene)

    @property
    def _accuser_is_out(self) -> bool:
        return self.outcry is not None and self.outcry.guilty is False

    @property
    def _heads(self) -> int:
        return len(self.still_in) - len(self.laid_down)

    def _note(self, scene: Scene, deed: Deed, player: Seat | None, target: Seat | None = None) -> None:
        hunted = self.limit if self.hunted is None else self.hunted
        seconds = int(scene.elapsed) + (hunted if self.phase == "hush" else 0)
        self.events.append(Event(deed=deed, player=player, target=target, seconds=seconds))

    def _who(self, deed: Deed) -> list[Seat | None]:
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
        elif self._heads <= 2:
            self._finish(scene, "two_left")

    def _stab(self, scene: Scene, killer: Seat, victim: Seat | None) -> None:
        if victim is None or victim == killer or victim not in self.still_in:
            raise Refusal("assassin.bad_stab")
        self.out.append(victim)
        self.killer = killer
        scene.cue(Cue.DEATH)
        self._note(scene, "stabbed", killer, victim)
        self._finish(scene, "two_left" if self._heads <= 2 and len(self.seats) > 3 else "caught")

    def _suspects(self) -> list[Seat]:
        """Those whom the table has not seen cleared, by a wink or by an accusation."""
        cleared = {*self._who("fell"), *(event.target for event in self.events if event.deed == "wronged")}
        return [seat for seat in self.seats if seat not in cleared]

    def _may_own_up(self) -> list[Seat]:
        """While the box does not know the Killer: whoever is out by a bluff, and at the end the living."""
        if self.killer is not None or self.offer or self.accusation:
            return []
        unseen = [seat for seat in self._suspects() if seat not in self.shown]
        if self.over and self.cause == "caught":  # by a card alone
            return [seat for seat in unseen if seat not in (*self.out, self.winner)]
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
        self.outcry = None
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
        held = bool(self.accusation or self.offer or (self.outcry and not self._accuser_is_out))
        if self.phase == "hush":
            return Countdown("hush", HUSH, warning_sounds=False, held=held)
        return (
            Countdown("hunt", self.limit, warning_sounds=False, held=held) if self.phase == "play" else None
        )

    def awaited(self, party: Party) -> Awaited | None:
        if self.dealing:
            return self.next_card_of(self.dealing)
        if self.accusation:
            return Awaited(do="show", player=self.accusation.target)
        if self.phase not in ("play", "hush") or self.offer or self.cardless:
            return None
        if self.outcry and not self._accuser_is_out:
            return Awaited(do="turn_up") if self.outcry.guilty is None else None
        seen = [*self.laid_down, *(card for seat, card in self.shown.items() if seat in self.out)]
        seen += [self.outcry.card] if self.outcry and self.outcry.card else []
        return Awaited(
            do="lay_down", count=1, quiet=True, but=seen + [self.role] * (not self._accuser_is_out)
        )

    def lantern_roles(self) -> dict[Seat, bool]:
        return {seat: seat == self.killer for seat in self.seats} if self.hands or self.cardless else {}

    def cards_in_play(self) -> Collection[CardId]:
        return {*self.hands.values(), *self.shown.values(), *self.laid_down} - {self.role}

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
            secret=self.secret,
            may_deal_in_secret=self.may_deal_in_secret,
            outcry=self.outcry,
            laid_down=self.laid_down,
            offer=self.offer,
            events=self.events,
            shown=self.shown,
            suspects=self._suspects(),
            may_own_up=self._may_own_up(),
            ending=Ending(cause=self.cause, winner=self.winner, killer=self.killer) if self.over else None,
        )
