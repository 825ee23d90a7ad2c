"""Nights and days, until a team has won."""

from collections import Counter
from collections.abc import Collection
from typing import ClassVar, Literal, Self

from pydantic import StrictStr

from companion.rules.fields import CardId, Flag, Seat, Seconds
from companion.rules.game import SeatSecret
from companion.rules.lines import Blanks, Line
from companion.rules.moderated.casting import Casting
from companion.rules.moderated.moments import moderated_moment
from companion.rules.moderated.night import Choice, Night
from companion.rules.moderated.secrets import secret_of
from companion.rules.moderated.views import NOBODY, Death, Ending, ModeratedView, Round
from companion.rules.moment import Place
from companion.rules.moves import move
from companion.rules.party import MAX_PLAYERS, Party
from companion.rules.refusal import require
from companion.rules.role_book import MIN_PLAYERS
from companion.rules.scene import Awaited, Countdown, Cue, Scene
from companion.rules.slot_fit import SlotNeeds
from companion.text.translation import N_

DUSK_SECONDS, REST_SECONDS = 20, 6
"""To hear how the day ended and shut every eye; and for one role to settle before the next wakes."""
DAYS_IN_A_SLOT = 6
"""A slot's time is shared as if among so many: three days, and their nights."""


class Moderated(Casting):
    players: ClassVar[range] = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    needs_its_pack: ClassVar[bool] = True
    slot_needs: ClassVar[SlotNeeds] = SlotNeeds(setting_up=150, minutes=14, shortest=480)
    setting: ClassVar[Place] = "night"
    has_two_roles: ClassVar[bool] = False
    moment_of: ClassVar = staticmethod(moderated_moment)
    seat_moves: ClassVar = staticmethod(ModeratedView.moves_of)

    name: str = "moderated"
    """That of the pack's file, once it is started."""
    day_seconds: int
    rounds: list[Round] = []
    choices: list[Choice] = []
    spent: list[Choice] = []
    beat: int = 0
    """Dusk is 0. Then each role has an odd one for its call, and an even one to settle."""
    callings: int = 0
    news: list[Death] = []
    news_is_of: Literal["night", "day"] | None = None
    nominees: list[Seat] = []
    votes: dict[Seat, Seat | None] = {}
    shooters: list[Seat] = []

    @classmethod
    def start(
        cls,
        scene: Scene,
        game: StrictStr,
        roles: dict[Seat, StrictStr] | None = None,
        reveal: Flag = True,
        day_seconds: Seconds | None = None,
    ) -> Self:
        """With `roles`, the first night begins at once."""
        book, seats = scene.content.role_books[game], scene.party.seats
        started = cls(
            name=game,
            ruleset=book.ruleset(),
            seats=seats,
            cast=book.cast_for(len(seats)),
            reveal=reveal,
            day_seconds=day_seconds or book.day_seconds,
        )
        if roles is not None:
            require(set(roles) == set(seats), "moderator.one_each")
            started.require_roles([*roles.values()])
            started.require_a_contest([*roles.values()])
            started.cast = Counter(role for role in roles.values() if role != book.the_rest)
            started.roles = {seat: roles[seat] for seat in seats}
            started._begin_the_night()
        return started

    # The night.

    @move("nightfall", undo=N_("the start of the night"))
    def nightfall(self, scene: Scene) -> None:
        self.require_phase("ready")
        self._begin_the_night()

    @move("choose", secret=True)
    def choose(
        self, scene: Scene, player: Seat, target: Seat | None = None, power: StrictStr | None = None
    ) -> None:
        self.require_phase("night")
        for seat in player, target:
            require(seat in (None, *self.living), "moderator.dead", player=seat)
        self.night.choose(player, target, power)

    def take_back_a_secret_move(self) -> None:
        self.choices.pop()

    @move("call_again", undo=N_("calling the night again"))
    def call_again(self, scene: Scene) -> None:
        """After an interruption. The choices stand."""
        self.require_phase("night")
        self.beat, self.callings = 0, self.callings + 1

    @move("expire", undo=N_("the end of the clock"))
    def expire(self, scene: Scene) -> None:
        if self.phase == "day":
            scene.cue(Cue.TIME_UP)
            self.phase = "vote"
        elif self.beat == 2 * len(self._calls):
            self.dawn(scene)
        else:
            self.beat += 1

    @move("dawn", undo=N_("the dawn"))
    def dawn(self, scene: Scene) -> None:
        self.require_phase("night")
        night = self.night
        self.rounds[-1].choices, dead = night.effective(), night.dead()
        self.spent += [one for one in night.effective() if (power := night.power_of(one)) and power.once]
        self.choices, self.news, self.news_is_of, self.votes = [], [], "night", {}
        for seat in dead:
            self._die(Death(player=seat, cause="night"))
        scene.cue(Cue.DEATH if dead else Cue.CHIRP)
        self._go_on()

    # The day.

    @move("nominate", undo=N_("the nomination"))
    def nominate(self, scene: Scene, target: Seat, on: Flag = True) -> None:
        self.require_phase("day")
        require(target in self.living, "moderator.dead", player=target)
        self.nominees = [seat for seat in self.seats if (on if seat == target else seat in self.nominees)]

    @move("call_vote", undo=N_("calling the vote"))
    def call_the_vote(self, scene: Scene) -> None:
        self.require_phase("day")
        self.phase = "vote"

    @move("vote_out", undo=N_("one player’s vote"))
    def vote(self, scene: Scene, player: Seat, target: Seat | None = None) -> None:
        """Nobody sees it until the last is in. A vote for nobody counts too, and a tie banishes nobody."""
        self.require_phase("vote")
        require(player in self.living, "moderator.dead", player=player)
        require(target in (None, *(self.nominees or self.living)), "tale.bad_vote")
        self.votes[player] = target
        if len(self.votes) == len(self.living):
            (leader, most), *others = Counter(self.votes.values()).most_common()
            needed = (
                len(self.living) // 2
                if self.ruleset.vote == "majority"
                else max((n for _, n in others), default=0)
            )
            self._banish(scene, leader if most > needed else None)

    @move("banish", undo=N_("the banishment"))
    def banish(self, scene: Scene, player: Seat | None = None) -> None:
        self.require_phase("day", "vote")
        require(player in (None, *self.living), "moderator.dead", player=player)
        self.votes = {}
        self._banish(scene, player)

    @move("shoot", undo=N_("the shot"))
    def shoot(self, scene: Scene, target: Seat) -> None:
        self.require_phase("shot")
        require(target in self.living, "moderator.dead", player=target)
        scene.cue(Cue.DEATH)
        self._die(Death(player=target, cause="shot", by=self.shooters.pop(0)))
        self._go_on()

    @move("result", undo=N_("the result"))
    def enter_result(self, scene: Scene, result: StrictStr) -> None:
        self.require_phase("night", "day", "vote", "shot")
        self._end_by_hand(result)

    @move("overrule", undo=N_("the corrected result"))
    def overrule(self, scene: Scene, result: StrictStr) -> None:
        require(self.over, "game.not_over")
        self._end_by_hand(result)

    def _end_by_hand(self, result: str) -> None:
        require(result in self.ruleset.teams, "moderator.unknown_team", teams=", ".join(self.ruleset.teams))
        self.phase, self.result = "over", result

    def _begin_the_night(self) -> None:
        self.phase, self.beat, self.nominees = "night", 0, []
        self.rounds.append(Round())

    def _banish(self, scene: Scene, player: Seat | None) -> None:
        self.news, self.news_is_of = [], "day"
        if player is not None:
            self._die(Death(player=player, cause="banished"))
            team = self.night.team_of(player)
            if self.reveal:
                scene.unveil(guilty=any(team in other.rivals for other in self.ruleset.teams.values()))
            else:
                scene.cue(Cue.DEATH)
            if self.ruleset.teams[team].wins == "banished":
                self.phase, self.result = "over", team
                return
        self._go_on()

    def _die(self, death: Death) -> None:
        self.out.append(death.player)
        self.news.append(death)
        self.rounds[-1].deaths.append(death)
        if self.ruleset.roles[self.roles[death.player]].on_death == "shoot":
            self.shooters.append(death.player)

    def _go_on(self) -> None:
        """A shot comes before anyone has won."""
        winner = self.ruleset.winner_among([self.night.team_of(seat) for seat in self.living])
        if self.shooters and self.living:
            self.phase = "shot"
        elif winner or not self.living:
            self.phase, self.result = "over", winner or NOBODY
        elif self.news_is_of == "night":
            self.phase = "day"
        else:
            self._begin_the_night()

    @property
    def living(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.out]

    @property
    def night(self) -> Night:
        return Night(self.ruleset, self.roles, self.living, self.spent, self.choices)

    @property
    def _calls(self) -> list[str]:
        """Every role of the cast, alive or dead."""
        return [role for role in self.ruleset.night if self.whole_cast()[role]]

    def _role_at(self, beat: int) -> str | None:
        return self._calls[beat // 2] if self.phase == "night" and beat > 0 and beat % 2 else None

    def at_the_tablet(self) -> Seat | None:
        called = [seat for seat in self.living if self.roles[seat] == self._role_at(self.beat)]
        return min(called, key=lambda seat: bool(self.night.known_to(seat)), default=None)

    # What the box asks of a game.

    @property
    def setting_up(self) -> bool:
        return self.phase in ("cast", "deal", "ready")

    def cards_in_play(self) -> Collection[CardId]:
        return [card for own in self.cards.values() for card in own]

    def shorten(self, seconds: int) -> None:
        if self.setting_up:
            self.day_seconds = max(45, min(self.day_seconds, seconds // DAYS_IN_A_SLOT))

    def undo_warning(self, do: str) -> str | None:
        warning = N_("Night choices made since then are lost, and a seer could ask again. Undo anyway?")
        return warning if self.phase == "night" else None

    def countdown(self) -> Countdown | None:
        if self.phase == "day":
            return Countdown(f"day {len(self.rounds)}", self.day_seconds)
        if self.phase != "night":
            return None
        seconds = self.ruleset.call_seconds if self.beat % 2 else REST_SECONDS if self.beat else DUSK_SECONDS
        return Countdown(self._beat_name, seconds, warning=0, warning_sounds=False, hidden=True)

    @property
    def _beat_name(self) -> str:
        return f"night {len(self.rounds)} {self.callings} {self.beat}"

    def awaited(self, party: Party) -> Awaited | None:
        awaited = self.dealing.awaited() if self.dealing else None
        return awaited and awaited.model_copy(update={"face_down": True})

    def lantern_roles(self) -> dict[Seat, bool]:
        return dict.fromkeys(self.living, False) if self.roles and self.phase != "night" else {}

    def seat_secrets(self) -> dict[Seat, SeatSecret]:
        hands = self.dealing.cards if self.dealing else self.hands
        night = self.night if self.roles else None
        past = [choice for one in self.rounds for choice in one.choices]
        return {
            seat: secret_of(
                self.name, seat, role, hands.get(seat), night, past, is_night=self.phase == "night"
            )
            for seat, role in (
                self.roles or {seat: self.role_of(card) for seat, card in hands.items()}
            ).items()
        }

    def chronicle_lines(self) -> list[Line]:
        parts = (
            Line(
                key="moderator.was",
                blanks=Blanks(players={"player": [seat]}, words={"role": f"{self.name}.roles.{role}.title"}),
            )
            for seat, role in self.roles.items()
        )
        return [Line(key=f"{self.name}.teams.{self.result}.ending"), *parts]

    def public(self, party: Party) -> ModeratedView:
        shown = self.roles if self.over else self.out if self.reveal else ()
        return ModeratedView(
            name=self.name,
            out=self.out,
            result=self.result,
            phase=self.phase,
            own_words=self.ruleset.own_words,
            cast=self.whole_cast(),
            cards=self.cards,
            the_rest=self.ruleset.the_rest,
            reveal=self.reveal,
            dealing=self.dealing.public() if self.dealing else None,
            living=self.living,
            shown={seat: self.roles[seat] for seat in shown},
            night=len(self.rounds),
            beat=self._beat_name,
            called=self._role_at(self.beat),
            resting=self._role_at(self.beat - 1),
            news=self.news,
            news_is_of=self.news_is_of,
            nominees=self.nominees,
            voted=[seat for seat in self.living if seat in self.votes] if self.phase == "vote" else [],
            votes={} if self.phase == "vote" else self.votes,
            shooter=self.shooters[0] if self.phase == "shot" else None,
            ending=Ending(winners=self._winners(), rounds=self.rounds) if self.over else None,
        )

    def _winners(self) -> list[Seat]:
        team = [seat for seat in self.roles if self.night.team_of(seat) == self.result]
        banished = [death.player for death in self.news if death.cause == "banished" and death.player in team]
        return banished if banished and self.ruleset.teams[str(self.result)].wins == "banished" else team
