"""The table's moves in a written encounter. The box asks, times and books; it never judges."""

from collections import Counter
from collections.abc import Collection
from typing import Annotated, ClassVar, Self

from pydantic import Field, StrictInt, StrictStr

from companion.rules.changes import changes_between
from companion.rules.content import Terrain
from companion.rules.encounter import Result
from companion.rules.fields import CardId, Flag, Seat
from companion.rules.game import Viewer
from companion.rules.lines import Line
from companion.rules.moves import move
from companion.rules.party import Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Awaited, Countdown, Cue, Scene
from companion.rules.scripted.answers import Answers
from companion.rules.scripted.ballots import Ballot, Choice, Tally
from companion.rules.scripted.bookings import Booking
from companion.rules.scripted.moments import tale_moment
from companion.rules.scripted.prompts import Prompt, TaleView, Wants
from companion.rules.scripted.script import Scripted
from companion.text.translation import N_

Count = Annotated[StrictInt, Field(ge=0, le=3600)]


class Tale(Scripted):
    needs_its_pack: ClassVar[bool] = True
    role_names: ClassVar[tuple[str, str]] = "unmarked", "marked"
    moment_of: ClassVar = staticmethod(tale_moment)
    seat_moves: ClassVar = staticmethod(TaleView.moves_of)

    name: str = "tale"
    turned: list[CardId] = []
    ballot: Ballot | None = None
    tallies: list[Tally] = []
    just_marked: bool = False

    @classmethod
    def opened(cls, scene: Scene, encounter: str, card: CardId, terrain: Terrain) -> Self:
        return cls(
            role=card,
            seats=scene.party.seats,
            encounter=encounter,
            answers=Answers.at_the_start(scene.party, terrain),
            prompt=Prompt(wants="opening", key=f"encounter.{encounter}.story"),
        )

    @move("next", undo=N_("going on"))
    def read_on(self, scene: Scene) -> None:
        """Begin, turn the page, or start the clock."""
        prompt = self._wanting("opening", "say", "ready")
        if prompt.wants == "opening":
            scene.party.remember(self.encounter)
            self.run(scene)
        elif prompt.wants == "ready":
            prompt.wants = "clock"
        else:
            self.go_on(scene)

    @move("stop", undo=N_("stopping the clock"))
    def stop(self, scene: Scene, seconds: Count | None = None) -> None:
        """`seconds` corrects a stopwatch."""
        prompt = self._wanting("clock")
        if prompt.clock == "turns" and len(prompt.players) > 1:
            prompt.players.pop(0)
            self.moves += 1
        else:
            self._clock_ends(scene, prompt, True, int(scene.elapsed) if seconds is None else seconds)

    @move("expire", undo=N_("the end of the clock"))
    def expire(self, scene: Scene) -> None:
        scene.cue(Cue.TIME_UP)
        self._clock_ends(scene, self._wanting("clock"), False, int(scene.elapsed))

    def _clock_ends(self, scene: Scene, prompt: Prompt, in_time: bool, seconds: int) -> None:
        if name := self._keep(scene):
            if prompt.clock == "stopwatch":
                self.answers.numbers[name] = max(0, seconds + prompt.extra)
            elif prompt.clock == "turns":
                self.answers.players[name] = [] if in_time else prompt.players[:1]
            else:
                self.answers.keep_flag(name, in_time)
        self.go_on(scene)

    @move("answer", undo=N_("the answer"))
    def answer(
        self,
        scene: Scene,
        yes: Flag | None = None,
        number: Count | None = None,
        option: StrictStr | None = None,
        players: list[Seat] | None = None,
    ) -> None:
        """Also names the winner of a poll that the table has counted for itself."""
        prompt = self._wanting("yes or no", "number", "option", "player", "players")
        name, named = self._keep(scene), [seat for seat in prompt.players if seat in (players or [])]
        if prompt.wants == "yes or no" and yes is not None:
            self.answers.keep_flag(name, yes)
        elif prompt.wants == "number" and number is not None and number <= prompt.most:
            self.answers.numbers[name] = number
        elif option in prompt.options:
            self.answers.words[name] = prompt.options[option]
        elif (
            prompt.players
            and len(named) == len(players or [])
            and (prompt.wants == "players" or len(named) == 1)
        ):
            self.answers.players[name] = named
        else:
            raise Refusal("tale.bad_answer")
        self.go_on(scene)

    @move("vote", undo=N_("the vote"))
    def vote(self, scene: Scene, votes: dict[Seat, StrictStr] | None = None) -> None:
        self._wanting("option")
        self._count(scene, {voter: Choice(option=option) for voter, option in (votes or {}).items()})

    @move("point", undo=N_("the vote"))
    def point(self, scene: Scene, votes: dict[Seat, Seat] | None = None) -> None:
        self._wanting("player")
        self._count(scene, {voter: Choice(player=player) for voter, player in (votes or {}).items()})

    @move("cast", undo=N_("one player’s vote"))
    def cast(
        self,
        scene: Scene,
        player: Seat,
        option: StrictStr | None = None,
        target: Seat | None = None,
        number: Count | None = None,
        ballot: StrictInt | None = None,
    ) -> None:
        """One vote, or one player's fingers. Nobody sees it until the last is in."""
        if not (self.ballot and self.prompt) or ballot not in (None, self.ballot.number):
            raise Refusal("game.not_now")
        require(player in self.ballot.voters, "tale.no_vote", player=player)
        vote, most = Choice(option=option, player=target, number=number), self.ballot.most
        allowed = (
            _choices_in(self.prompt) if most is None else [Choice(number=one) for one in range(most + 1)]
        )
        require(vote in allowed, "tale.bad_vote")
        self.ballot.votes[player] = vote
        if most is not None:
            self._show_fingers(scene)
        elif not self.ballot.waiting:
            self._count(scene, {})

    def _count(self, scene: Scene, given: dict[Seat, Choice]) -> None:
        """With those that have been cast. The Reader settles a tie, with an `answer`."""
        prompt = self._wanting("option", "player")
        require(prompt.poll and not prompt.tied, "game.not_now")
        cast, choices = self.ballot.votes if self.ballot else {}, _choices_in(prompt)
        votes = given | cast
        require(
            votes and all(voter in self.seats and votes[voter] in choices for voter in votes), "tale.bad_vote"
        )
        for voter in votes:
            require(voter not in prompt.barred, "tale.no_vote", player=voter)
        counts = Counter(choices.index(vote) for vote in votes.values())
        for holder in self.answers.players[prompt.item] if prompt.item else ():
            if holder in votes:
                counts[choices.index(votes[holder])] += prompt.extra
        leaders = [choice for place, choice in enumerate(choices) if counts[place] == max(counts.values())]
        tallies = Ballot(number=0, voters=self.seats, votes=votes).tallies(prompt.options) if cast else []
        prompt.options = {one.option: prompt.options[one.option] for one in leaders if one.option}
        prompt.players = [one.player for one in leaders if one.player is not None]
        prompt.tied, self.ballot = len(leaders) > 1, None
        if not prompt.tied:
            self.answer(scene, option=leaders[0].option, players=prompt.players)
        self.tallies = tallies

    def run(self, scene: Scene) -> None:
        """Each poll has a ballot. So has a show of fingers, from the step that calls for it."""
        had_a_secret = bool(self.marks)
        super().run(scene)
        self.just_marked = bool(self.marks) and not had_a_secret
        prompt, fingers, self.tallies = self.prompt, self.fingers_wanted(scene), []
        if prompt and prompt.poll:
            voters = [seat for seat in self.seats if seat not in prompt.barred]
            self.ballot = Ballot(number=self.moves, voters=voters)
        elif fingers is None:
            self.ballot = None
        elif self.round and self.ballot and self.ballot.most is not None:
            self.ballot.voters = fingers.voters
            self._show_fingers(scene)
        else:
            self.ballot = fingers

    def _show_fingers(self, scene: Scene) -> None:
        """Once all are in, they answer for each traveller in turn."""
        if (ballot := self.ballot) and self.round and not ballot.waiting:
            tallies = ballot.tallies({})
            self.answer(scene, number=ballot.votes[ballot.voters[0]].number)
            self.tallies = tallies

    @move("turn", undo=N_("turning a card"))
    def turn(self, scene: Scene, card: CardId | None = None) -> None:
        """With no card, the box draws one."""
        prompt = self._wanting("card")
        cards, on_table = scene.content.cards, [self.role, *self.turned]
        if card is None:
            require(prompt.draw, "tale.no_draw")
            in_deck = [one for one in cards if one not in scene.party.held]
            # A small deck is shuffled again, rather than leave the encounter with no way on.
            fresh = [one for one in in_deck if one not in on_table] or in_deck or list(cards)
            require(fresh, "journey.deck_empty")
            card = scene.chance.pick(f"card {len(self.turned)}", fresh)
            scene.party.drawn_by_the_box.append(card)
        else:
            require(card in cards, "journey.not_of_the_deck", card=card)
            # A card in somebody's hand may be the encounter's own, if only the box drew that.
            require(card not in (on_table if prompt.draw else self.turned), "tale.turned_already", card=card)
            scene.party.require_free_to_turn(card)
        self.turned.append(card)
        prompt.cards.append(card)
        if len(prompt.cards) == prompt.most:
            require(cards.keys() >= set(prompt.cards), "journey.not_of_the_deck", card=prompt.cards[0])
            self.answers.keep_cards(self._keep(scene), {one: cards[one] for one in prompt.cards})
            self.go_on(scene)

    def _wanting(self, *wanted: Wants) -> Prompt:
        if self.prompt is None or self.prompt.wants not in wanted:
            raise Refusal("game.not_now")
        return self.prompt

    def _keep(self, scene: Scene) -> str:
        """The name for the answer in hand, cleared of any earlier one."""
        self.answers.forget(name := getattr(self.step(scene), "keep", None) or "")
        return name

    def end(
        self, scene: Scene, result: Result, winner: Seat | None = None, culprit: Seat | None = None
    ) -> None:
        """A result that the table enters replaces the script's: a Blessing for the winner, or a Curse."""
        if self.over or self.outcome is None:
            self.outcome = f"tale.{result}"
            self.deeds = [Booking(does="curse", card=self.role)] if result == "failed" else []
            if winner is not None:
                self.deeds.append(Booking(does="give", card=self.role, what="blessing", player=winner))
        super().end(scene, result, winner, culprit)

    @property
    def title_key(self) -> str:
        return f"encounter.{self.encounter}.title"

    def chronicle_lines(self) -> list[Line]:
        return [Line(key=str(self.outcome), blanks=self.answers)]

    def lantern_roles(self) -> dict[Seat, bool]:
        return {} if self.over else self.marks

    def countdown(self) -> Countdown | None:
        return self.prompt.countdown(f"step {self.moves}", self.answers) if self.prompt else None

    def awaited(self, party: Party) -> Awaited | None:
        return Awaited(do="turn") if self.prompt and self.prompt.wants == "card" else None

    def cards_in_play(self) -> Collection[CardId]:
        return [self.role, *self.turned]

    def view_for(self, party: Party, viewer: Viewer) -> TaleView:
        """The table may not learn how long a hidden clock is set for."""
        view = self.public(party)
        if viewer is Viewer.PUBLIC and view.prompt and view.prompt.hidden:
            view.prompt = view.prompt.model_copy(update={"seconds": 0})
        return view

    def public(self, party: Party) -> TaleView:
        return TaleView(
            name=self.name,
            out=self.out,
            result=self.result,
            encounter=self.encounter,
            card=self.role,
            moves=self.moves,
            prompt=self.prompt,
            outcome=self.outcome,
            answers=self.answers,
            just_turned=self.just_turned,
            has_secret=bool(self.lantern_roles()),
            just_marked=self.just_marked,
            ballot=self.ballot.public() if self.ballot and self.prompt else None,
            tallies=self.tallies,
            changes=changes_between(self.party_before_rewards or party, party),
        )


def _choices_in(prompt: Prompt) -> list[Choice]:
    return [Choice(option=one) for one in prompt.options] + [Choice(player=one) for one in prompt.players]
