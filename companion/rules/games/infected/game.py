"""The Infected: name the plague's holder while the cards change hands."""

from collections.abc import Collection
from typing import ClassVar, Self

from companion.rules.dealing import Deal, Dealing, require_sound
from companion.rules.encounter import Result
from companion.rules.fields import CardId, Flag, Seat, Seconds
from companion.rules.games.infected.moments import infected_moment
from companion.rules.games.infected.practice import InfectedPractice
from companion.rules.games.infected.question_log import Question, QuestionLog
from companion.rules.games.infected.views import Asked, Ending, InfectedView, Phase, Unlogged
from companion.rules.moves import move
from companion.rules.party import Boon, Need, Party
from companion.rules.refusal import Refusal, require
from companion.rules.role_game import RoleGame
from companion.rules.scene import Awaited, Countdown, Cue, Scene
from companion.rules.slot_fit import PracticeRound, SlotNeeds, SlotPlan
from companion.text.translation import N_

STUDY = Countdown("study", seconds=10, warning=3)


class Infected(RoleGame):
    list_order: ClassVar[int] = 1
    role_names: ClassVar[tuple[str, str]] = "healthy", "infected"
    slot_needs: ClassVar[SlotNeeds] = SlotNeeds(setting_up=120, minutes=5, shortest=120)
    practice_round: ClassVar[PracticeRound] = InfectedPractice(answers=(False, True, True))
    helpful_items: ClassVar = ("mask",)
    minutes: ClassVar[int] = 7
    excludes: ClassVar[frozenset[Need]] = frozenset({"blind"})
    moment_of: ClassVar = staticmethod(infected_moment)

    name: str = "infected"
    phase: Phase = "lay"
    limit: int | None = None
    beginners: bool = False
    identities: list[CardId] = []
    asker: Seat | None = None
    wants_a_log: bool = False
    to_name: Unlogged | None = None
    questions: list[Question] = []
    must_show: Seat | None = None
    """Whose card will settle the last yes."""
    winner: Seat | None = None
    culprit: Seat | None = None
    survivor: Seat | None = None
    claimed: bool = False

    @classmethod
    def start(
        cls,
        scene: Scene,
        role: CardId,
        deal: Deal | None = None,
        refereed: Flag = False,
        limit: Seconds | None = None,
        beginners: Flag = False,
        secret: Flag | None = None,
    ) -> Self:
        """With a window, the deal is a secret one unless it is said otherwise."""
        game = cls(role=role, seats=scene.party.seats, limit=limit, beginners=beginners)
        if deal is not None:
            game._begin_play(scene, deal)
            return game
        game.require_enough_cards(scene)
        if refereed:
            game.dealing = Dealing(seats=scene.party.from_reader)
        elif scene.has_window if secret is None else secret:
            game.deal_in_secret(scene)
        return game

    @classmethod
    def start_in_slot(cls, scene: Scene, plan: SlotPlan) -> Self:
        return cls.start(scene, plan.role, limit=plan.seconds)

    @move("lay", undo=N_("laying the cards"))
    def lay(self, scene: Scene, cards: list[CardId]) -> None:
        require(self.phase == "lay", "infected.not_laying")
        require(len(cards) == len(self.seats), "infected.count", laid=len(cards), wanted=len(self.seats))
        for card in cards:
            require(cards.count(card) == 1, "infected.doubled", card=card)
        require(self.role in cards, "infected.role_missing", card=self.role)
        scene.party.require_in_deck(card for card in cards if card != self.role)
        self.identities = list(cards)
        self.phase = "study"

    @move("expire", undo=N_("the end of the clock"))
    def expire(self, scene: Scene) -> None:
        scene.cue(Cue.TIME_UP)
        if self.phase == "study":
            self.phase = "deal"
        else:
            self.end(scene, "failed")

    @move("deal", undo=N_("the last card dealt"))
    def deal_one(self, scene: Scene, player: Seat, card: CardId) -> None:
        require(self.phase == "deal", "deal.not_dealing")
        dealing = self.deal_under_way()
        dealing.take(player, card)
        if dealing.is_sound(self.role, scene.party.held, self.identities):
            self._begin_play(scene, dealing.cards)

    @move("dealt", undo=N_("the start of play"))
    def dealt(self, scene: Scene, deal: Deal | None = None) -> None:
        require(self.phase == "deal", "deal.not_dealing")
        self._begin_play(scene, deal)

    @move("ask", undo=N_("the question"))
    def ask(self, scene: Scene, target: Seat, answer: Flag, card: CardId | None = None) -> None:
        if self.phase == "deal":
            self.dealt(scene)
        question = self._legal_question(scene.party, target, card, answer)
        self.questions.append(question)
        self.to_name = self.winner = None
        if question.answer:
            self._yes(scene, question)
        elif question.names_infected:
            self._wrongly_named(scene, question)
        else:
            self._swap(question)

    @move("log", undo=N_("starting to log the questions"))
    def log_the_questions(self, scene: Scene) -> None:
        self._require_unlogged_play()
        self.wants_a_log = True

    @move("found", undo=N_("finding the Infected"))
    def found(self, scene: Scene, card: CardId | None = None) -> None:
        """Without a log: the Infected's card has been turned up."""
        self._require_unlogged_play()
        require(card in (None, self.role), "infected.not_the_infected")
        scene.turned_up(guilty=True)
        self.to_name = "finder"

    @move("one_left", undo=N_("the end of the questions"))
    def one_is_left(self, scene: Scene) -> None:
        self._require_unlogged_play()
        self.to_name = "survivor"

    @move("name", undo=N_("naming that player"))
    def name_a_player(self, scene: Scene, player: Seat | None = None) -> None:
        """Who found the Infected; who held it, if a Blessing is at stake; or who, if any, survived as it."""
        allowed = player in self._may_be_named() or (player is None and self.to_name == "survivor")
        require(allowed, "infected.not_naming")
        if self.to_name == "survivor":
            self.end(scene, "failed", winner=player)
        elif self.to_name == "carrier":
            self.end(scene, "passed", self.winner, culprit=player)
        elif any(scene.party.travellers[seat].blessings for seat in self.seats if seat != player):
            self.winner, self.to_name = player, "carrier"
        else:
            self.end(scene, "passed", player)

    @move("show", undo=N_("showing a card"))
    def show(self, scene: Scene, player: Seat, card: CardId) -> None:
        said_yes = {question.target: question for question in self.questions if question.answer}
        require(player in self.seats and (self.over or player in said_yes), "deal.face_down")
        require(card in self.identities, "infected.not_an_identity")
        self.turn_up(player, card)
        if self.over:
            return
        yes = said_yes[player]
        if player == self.must_show:
            require(yes.masked or card == self.role, "infected.must_be_role", player=player, card=self.role)
            self._settle(scene, yes)
        elif card == self.role and yes is self.questions[-1]:
            self._expose(scene, yes)

    @move("claim", undo=N_("the claimed card"))
    def claim(self, scene: Scene, card: CardId, as_: Boon) -> None:
        if self.survivor is None or not self._may_claim(scene.party):
            raise Refusal("infected.no_claim")
        scene.party.require_in_deck([card])
        scene.party.win(self.survivor, as_, card)
        self.claimed = True

    @property
    def logged(self) -> bool:
        return self.wants_a_log or self.refereed or bool(self.questions)

    def _require_unlogged_play(self) -> None:
        require(self.phase == "play" and not self.logged and not self.to_name, "infected.not_asking")

    def _may_be_named(self) -> list[Seat]:
        return [seat for seat in self.seats if seat != self.winner] if self.to_name else []

    def _begin_play(self, scene: Scene, deal: Deal | None) -> None:
        if deal is not None:
            require_sound(deal, self.seats, self.role, scene.party.held, self.identities)
            self.hands = dict(deal)
            self.identities = sorted(deal.values())  # in seat order they would be the deal itself
        self.dealing, self.secret = None, self.secret and bool(self.hands)
        self.phase = "play"
        self.asker = scene.party.reader

    def _legal_question(self, party: Party, target: Seat, card: CardId | None, answer: bool) -> Question:
        if self.phase != "play" or self.asker is None:
            raise Refusal("infected.not_asking")
        require(self.must_show is None, "deal.show_first", player=self.must_show)
        require(target in self.still_in and target != self.asker, "infected.bad_target")
        require(target in self._targets(), "infected.straight_back", player=target)
        require(card is None or card in self.identities, "infected.not_an_identity")
        masked = party.holder_of("mask") == target
        # On a panel that a player holds, a refusal would tell of a card that is not about to be shown.
        if self.hands and (not self.secret or (answer and card == self.role)):
            require(card, "infected.name_the_card")
            require(masked or answer == (self.hands[target] == card), "deal.untrue")
        return Question(
            asker=self.asker,
            target=target,
            card=card,
            names_infected=card == self.role,
            answer=answer,
            masked=masked,
        )

    def _targets(self) -> list[Seat]:
        """Nobody asks straight back after a no, unless that leaves nobody to ask."""
        others = [seat for seat in self.still_in if seat != self.asker]
        barred = [last.asker for last in self.questions[-1:] if last.swaps]
        return [seat for seat in others if seat not in barred] or others

    def _swap(self, no: Question) -> None:
        if self.hands:
            self.hands[no.asker], self.hands[no.target] = self.hands[no.target], self.hands[no.asker]
        self.asker = no.target

    def _wrongly_named(self, scene: Scene, no: Question) -> None:
        self.out.append(no.asker)
        self.asker = no.target
        self._fail_if_one_is_left(scene)

    def _yes(self, scene: Scene, yes: Question) -> None:
        is_plain = not (yes.names_infected or yes.masked)
        if self.hands and not (is_plain and self.secret):  # a wrong tap must not turn a card up
            self.shown[yes.target] = self.hands[yes.target]
        if is_plain:
            self.out.append(yes.target)
            self._fail_if_one_is_left(scene)
        elif self.hands:
            self._settle(scene, yes)
        else:
            self.must_show = yes.target
            scene.await_a_verdict()

    def _settle(self, scene: Scene, yes: Question) -> None:
        self.must_show = None
        self.out.append(yes.target)
        if self.shown[yes.target] == self.role:
            self._expose(scene, yes)
        else:
            self._make_known(scene, guilty=False)
            self._fail_if_one_is_left(scene)

    def _expose(self, scene: Scene, yes: Question) -> None:
        self._make_known(scene, guilty=True)
        self.end(scene, "passed", winner=yes.asker, culprit=yes.target)

    def _make_known(self, scene: Scene, guilty: bool) -> None:
        (scene.unveil if self.hands else scene.turned_up)(guilty)

    def _fail_if_one_is_left(self, scene: Scene) -> None:
        if len(self.still_in) == 1:
            self.end(scene, "failed")
            self.survivor = self.still_in[0]

    def reward(self, scene: Scene, result: Result, winner: Seat | None, culprit: Seat | None) -> None:
        """A winner of a failed Challenge is an Infected who, the table says, survived."""
        self.phase, self.must_show, self.to_name, self.claimed = "over", None, None, False
        self.shown |= self.hands
        if culprit is None:  # a corrected result keeps the Infected whom the table has seen
            culprit = self.log().carrier if self.role in self.shown.values() else self.culprit
        self.winner, self.culprit = winner, culprit
        self.survivor = winner if result == "failed" else None
        if result == "failed":
            scene.party.curse(scene, self.role)
            return
        if culprit is not None and culprit != winner:
            scene.party.charge_a_blessing(culprit)
        if winner is not None:
            scene.party.win(winner, "blessing", self.role)

    def log(self) -> QuestionLog:
        return QuestionLog(self.role, self.seats, self.identities, self.questions, self.shown)

    def _may_claim(self, party: Party) -> bool:
        is_infected = self.survivor in (self.winner, self.log().carrier)
        return self.survivor in party.seats and is_infected and not self.claimed

    def _unshown(self) -> list[Seat]:
        """The survivor first, and then whoever may hold the plague."""
        log = self.log()
        unknown = [seat for seat in self.seats if seat not in log.last_hands] if self.questions else []
        return sorted(unknown, key=lambda seat: (seat != self.survivor, seat not in log.suspects))

    @property
    def setting_up(self) -> bool:
        return self.phase in ("lay", "study", "deal")

    def shorten(self, seconds: int) -> None:
        if self.setting_up and self.limit:
            self.limit = self.limit_within(self.limit, seconds)

    def undo_warning(self, do: str) -> str | None:
        ended_the_study = do == "expire" and self.phase == "deal"
        return N_("This puts the identity cards back on every screen. Undo?") if ended_the_study else None

    def demo_card(self, player: Seat) -> CardId:
        return self.log().card_that_fits(player)

    def countdown(self) -> Countdown | None:
        if self.phase == "play" and self.limit:
            return Countdown("questions", self.limit, held=self.must_show is not None or bool(self.to_name))
        return STUDY if self.phase == "study" else None

    def awaited(self, party: Party) -> Awaited | None:
        if self.phase == "lay":
            return Awaited(do="lay", count=len(self.seats))
        if self.phase == "deal" and self.dealing:
            return self.next_card_of(self.dealing)
        if self.phase == "play" and not self.logged:
            return None if self.to_name else Awaited(do="found", quiet=True, only=self.role)
        if self.phase == "play" and self.hands:
            return None
        # Whoever said the last yes turns their card up first, even if that yes ended the game.
        if just_out := [
            last.target for last in self.questions[-1:] if last.answer and last.target not in self.shown
        ]:
            return Awaited(do="show", player=just_out[0])
        if self._may_claim(party):
            return Awaited(do="claim", suggests=True)
        unshown = self._unshown() if self.over else []
        return Awaited(do="show", player=unshown[0]) if unshown else None

    def cards_to_deal(self) -> Collection[CardId]:
        return self.identities

    def cards_in_play(self) -> Collection[CardId]:
        return set(self.identities) - {self.role}

    def public(self, party: Party) -> InfectedView:
        playing = self.phase == "play"
        return InfectedView(
            name=self.name,
            out=self.out,
            result=self.result,
            phase=self.phase,
            role=self.role,
            refereed=self.refereed,
            identities=self.identities if self.phase == "study" else None,
            crib=sorted(self.identities) if self.beginners and playing else [],
            dealing=self.dealing.public() if self.dealing and self.phase == "deal" else None,
            secret=self.secret,
            may_deal_in_secret=self.may_deal_in_secret,
            logged=self.logged,
            to_name=self.to_name,
            may_be_named=self._may_be_named(),
            asker=self.asker if playing else None,
            targets=self._targets() if playing else [],
            must_show=self.must_show,
            questions=[Asked.model_validate(asked, from_attributes=True) for asked in self.questions],
            last_swap={
                one: other
                for no in self.questions
                if no.swaps
                for one, other in ((no.asker, no.target), (no.target, no.asker))
            },
            shown=self.shown,
            ending=self._ending(party) if self.over else None,
        )

    def _ending(self, party: Party) -> Ending:
        log = self.log()
        return Ending(
            winner=self.winner,
            culprit=self.culprit,
            survivor=self.survivor,
            may_claim=self._may_claim(party),
            unshown=self._unshown(),
            fits=log.fits,
            story=log.true_story() if log.fits else None,
        )
