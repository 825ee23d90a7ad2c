"""These Bloody Cells: vampires break out of prison, and pay for every deed in Blood and Plan."""

from itertools import cycle
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, StrictInt

from companion.rules.fields import Flag, Seat
from companion.rules.game import Game, SeatSecret, Viewer
from companion.rules.games.cells.betrayal import Pouch, draw_betrayers
from companion.rules.games.cells.moments import cells_moment
from companion.rules.games.cells.obstacles import Course, Stretch, Tables
from companion.rules.games.cells.prices import PRICES, Prices
from companion.rules.games.cells.prison import Prison
from companion.rules.games.cells.vampire import (
    ABILITIES,
    D6,
    D8,
    Character,
    Making,
    Typed,
    Using,
    Vampire,
)
from companion.rules.games.cells.views import (
    Attempt,
    CellsSecrets,
    CellsView,
    Ending,
    Phase,
    Result,
    VampireView,
)
from companion.rules.lines import Blanks, Line
from companion.rules.moment import Place
from companion.rules.moves import move
from companion.rules.party import MAX_TRAVELLERS, Party, Traveller
from companion.rules.prison_book import Ability
from companion.rules.refusal import Malformed, Refusal, require
from companion.rules.scene import Countdown, Cue, Scene
from companion.rules.slot_fit import Betrayal, PracticeRound, SlotNeeds, SlotPlan
from companion.rules.versions import Migration, Stored
from companion.text.translation import N_, gettext

MAX_VAMPIRES = 8
OBSTACLE_SECONDS = 240
"""What a slot allows for each obstacle."""
MINUTES_AN_OBSTACLE = 8
THE_HOUR = Countdown("run", 10 * 3600, counts_up=True)


def _without_jobs(stored: Stored) -> None:
    """1 to 2: a run from before the secret jobs plays on without them."""
    stored["has_jobs"] = False


class Cells(Game):
    migrations: ClassVar[tuple[Migration, ...]] = (_without_jobs,)
    players: ClassVar[range] = range(1, MAX_TRAVELLERS + 1)  # not everyone seated need be a vampire
    list_order: ClassVar[int] = 3
    needs_its_pack: ClassVar[bool] = True
    slot_needs: ClassVar[SlotNeeds] = SlotNeeds(
        setting_up=150, minutes=12, shortest=OBSTACLE_SECONDS, players=range(1, MAX_VAMPIRES + 1)
    )
    practice_round: ClassVar[PracticeRound] = PracticeRound(answers=(False, True, True))
    with_its_story: ClassVar[dict[str, object]] = {"prologue": True}
    minutes: ClassVar[int] = 60
    setting: ClassVar[Place] = "prison"
    role_names: ClassVar[tuple[str, str]] = "faithful", "betrayer"
    moment_of: ClassVar = staticmethod(cells_moment)
    seat_moves: ClassVar = staticmethod(CellsView.moves_of)

    name: str = "cells"
    mode: Betrayal
    refereed: bool
    """The GM is not playing, and may see the secrets."""
    course: Course
    fits_the_party: bool = False
    """The course is cut to length once the vampires are known."""
    prison: Prison = Prison()
    plan_in_words: str = ""
    stock_plan: str | None = None
    begun: bool = False
    betrayers: list[Seat] = []
    has_jobs: bool = True
    jobs: dict[Seat, str] = {}
    attempt: Attempt | None = None
    escaped: list[Seat] = []
    freed_by_hand: list[Seat] = []
    """The escapees whom a result entered by hand let out."""
    winner: Seat | None = None
    unveiled: list[Seat] = []

    @classmethod
    def start(
        cls,
        scene: Scene,
        vampires: dict[Seat, Making] | None = None,
        betrayers: list[Seat] | None = None,
        mode: Betrayal | None = None,
        pouch: Pouch | None = None,
        obstacles: Annotated[StrictInt, Field(ge=0, le=6)] | Literal["auto"] = 6,
        tables: Tables = "first",
        refereed: Flag = False,
        prologue: Flag = False,
        plan: Typed = "",
    ) -> Self:
        """With `prologue` the vampires are made one by one, and the run waits for `begin`."""
        if prologue == (vampires is not None) or (prologue and (betrayers is not None or pouch)):
            raise Malformed(
                gettext('Give "vampires" with any "betrayers" or "pouch", or else "prologue" alone.')
            )
        game = cls(
            mode=mode or ("super_easy" if betrayers is None else "easy"),
            refereed=refereed or betrayers is not None,
            course=Course.rolled(
                scene.chance, scene.content.prison, tables, 6 if obstacles == "auto" else obstacles
            ),
            fits_the_party=obstacles == "auto",
        )
        if vampires is not None:
            for player, making in vampires.items():
                game._admit(scene, player, making)
            game.begin(scene, betrayers, pouch, plan)
        return game

    @classmethod
    def start_in_slot(cls, scene: Scene, plan: SlotPlan) -> Self:
        seats, obstacles = scene.party.seats, min(max(1, plan.seconds // OBSTACLE_SECONDS), 6)
        mode = plan.betrayal if len(seats) > 1 else "super_easy"  # a vampire alone has nobody to betray
        tables: Tables = "both" if plan.new_scenes else "first"
        game = cls.start(scene, mode=mode, obstacles=obstacles, tables=tables, prologue=True)
        game.fits_the_party, game.has_jobs = True, plan.new_scenes
        game.ready_made(scene, seats)
        return game

    @move("make", undo=N_("making a vampire"))
    def make(
        self,
        scene: Scene,
        player: Seat,
        abilities: list[Ability],
        d8: D8 | None = None,
        d6: D6 | None = None,
        earned: list[Ability] | None = None,
        anew: Flag = False,
        character: Character | None = None,
    ) -> None:
        """The box rolls a die that is left out."""
        d8, d6 = d8 or scene.chance.roll(f"blood {player}", 8), d6 or scene.chance.roll(f"plan {player}", 6)
        made = Making(abilities=abilities, d8=d8, d6=d6, earned=earned or [], anew=anew)
        self._admit(scene, player, made.model_copy(update={"character": character or Character()}))

    @move("ready_made", undo=N_("making the vampires"))
    def ready_made(self, scene: Scene, players: list[Seat], but: Seat | None = None) -> None:
        """`but` is a seated GM. Each gets two abilities besides any that they have earned."""
        for player in (player for player in players if player != but):
            persona, pair = next(iter(self._free_personas(scene, player).items()))
            earned = self._earned_by(scene.party.traveller(player))
            abilities = sorted(dict.fromkeys([*pair, *ABILITIES]), key=earned.__contains__)[:2]
            self.make(scene, player, abilities, character=Character(persona=persona))

    @move("begin", undo=N_("beginning the run"))
    def begin(
        self, scene: Scene, betrayers: list[Seat] | None = None, pouch: Pouch | None = None, plan: Typed = ""
    ) -> None:
        require(not self.begun, "cells.begun")
        require(self.prison.vampires, "cells.size", most=MAX_VAMPIRES)
        self.betrayers = draw_betrayers(scene.chance, self.prison.inside, self.mode, betrayers, pouch)
        book, self.begun, self.plan_in_words = scene.content.prison, True, plan
        self.stock_plan = [*book.plans][self.prison.full_plan % len(book.plans)]
        if self.has_jobs:
            self.jobs = dict(zip(self.lantern_roles(), cycle(scene.chance.shuffled("jobs", book.jobs))))
        if self.fits_the_party:
            del self.course.ahead[self._prices.obstacles :]
        scene.calls_for_lantern = self.mode != "super_easy"

    @move("attempt", undo=N_("the attempt"))
    def name_attempt(self, scene: Scene, player: Seat, using: Using) -> None:
        self._require_run()
        self.attempt = self.prison.attempt(player, using)
        self.attempt.advice = self.course.stretch.has_weakness_for(using) if self.course.stretch else None

    @move("roll", undo=N_("the roll"))
    def roll(
        self, scene: Scene, weakness: Flag = False, roll: StrictInt | None = None, victim: Seat | None = None
    ) -> None:
        """Without a `roll` the box throws the die. Only paying for an action brings a new throw."""
        if self.attempt is None:
            raise Refusal("cells.no_attempt")
        self.attempt.thrown = roll is None
        if roll is None:
            roll = scene.chance.roll(f"action {len(self.prison.actions)}", self.attempt.die_if(weakness))
        self.attempt = self.prison.rolled(self.attempt, weakness, roll, victim)

    @move("withdraw", undo=N_("the withdrawal"))
    def withdraw(self, scene: Scene) -> None:
        require(self.attempt, "cells.no_attempt")
        self.attempt = None

    @move("act", undo=N_("the action"))
    def act(
        self,
        scene: Scene,
        player: Seat,
        using: Using,
        roll: StrictInt,
        blood: StrictInt,
        weakness: Flag = False,
        victim: Seat | None = None,
    ) -> None:
        self._require_run()
        prison = self.prison
        prison.pay(prison.rolled(prison.attempt(player, using), weakness, roll, victim), blood)
        if prison.actions[-1].split.breaks_plan:
            scene.cue(Cue.ALARM)
        misted = [seat for seat in (player, victim) if seat is not None and seat not in prison.inside]
        scene.cues += [Cue.DEATH] * bool(misted)
        self.out += misted
        if stretch := self.course.stretch:
            stretch.is_new, stretch.last_way = False, None
        if stretch and victim is None:
            stretch.pay(using)
            if stretch.is_cleared and self.course.ahead and not self.course.foreshadowed:
                self.foreshadow(scene)
        self._go_on(scene)

    @move("split", undo=N_("the action"))
    def split(self, scene: Scene, blood: StrictInt) -> None:
        """Pays for the attempt as it was rolled."""
        if (attempt := self.attempt) is None or attempt.roll is None:
            raise Refusal("cells.no_attempt")
        self.act(scene, attempt.player, attempt.using, attempt.roll, blood, attempt.weakness, attempt.victim)

    @move("escape", undo=N_("the escape"))
    def escape(self, scene: Scene, player: Seat) -> None:
        self._require_run()
        self._let_out(player)
        self._go_on(scene)

    @move("break_out", undo=N_("the escape"))
    def break_out(self, scene: Scene) -> None:
        """Everyone who is still inside escapes."""
        self._require_run()
        for player in self.prison.inside:
            self._let_out(player)
        self._go_on(scene)

    @move("learn", undo=N_("the new ability"))
    def learn(self, scene: Scene, player: Seat, ability: Ability) -> None:
        require(player in self.escaped and not self.prison.vampires[player].learned, "cells.no_lesson")
        vampire = self.prison.vampires[player]
        require(ability in vampire.lacks, "cells.has_it", player=player, ability=ability)
        vampire.learned = ability
        if self.over:
            self._keep_abilities(scene.party, player)

    @move("foreshadow", undo=N_("the foreshadowing"))
    def foreshadow(self, scene: Scene) -> None:
        self._require_run()
        self.course.foreshadow(variation=len(self.prison.actions) + self.prison.full_plan)

    @move("meet", undo=N_("meeting the obstacle"))
    def meet(self, scene: Scene) -> None:
        self._require_run()
        self.course.meet(scene.content.prison, self._prices)

    @move("complicate", undo=N_("the complication"))
    def complicate(self, scene: Scene) -> None:
        self._require_run()
        self.course.complicate(scene.chance, scene.content.prison)

    @move("chase", undo=N_("starting the chase"))
    def chase(self, scene: Scene) -> None:
        self._require_run()
        require(self.prison.alarm and not self._chased, "cells.no_chase")
        self.course.stretch = Stretch(
            price=self._prices.chase, chase=scene.chance.pick("chase", [*scene.content.prison.chases])
        )

    @move("unveil", undo=N_("the unveiling"))
    def unveil(self, scene: Scene, player: Seat) -> None:
        require(self.phase == "unveiling" and player in self._veiled(), "cells.not_veiled")
        self.unveiled.append(player)
        scene.unveil(guilty=player in self.betrayers)

    @move("result", undo=N_("the result"))
    def enter_result(
        self, scene: Scene, result: Result, winner: Seat | None = None, escaped: list[Seat] | None = None
    ) -> None:
        self._require_run()
        self._end_by_hand(scene, result, winner, escaped)

    @move("overrule", undo=N_("the corrected result"))
    def overrule(
        self, scene: Scene, result: Result, winner: Seat | None = None, escaped: list[Seat] | None = None
    ) -> None:
        require(self.over, "game.not_over")
        may_be_out = {"escape": self.escaped, "betrayers": self.betrayers, "prison": []}[result]
        for player in [one for one in self.escaped if one in self.freed_by_hand or one not in may_be_out]:
            self.escaped.remove(player)
            vampire = self.prison.vampires[player]
            vampire.fate, vampire.learned = "inside", None
        self._end_by_hand(scene, result, winner, escaped)

    def _end_by_hand(
        self, scene: Scene, result: Result, winner: Seat | None, escaped: list[Seat] | None
    ) -> None:
        """In an escape, those named get out. If nobody is named and nobody is out, all still inside do."""
        inside = self.prison.inside if result == "escape" else []
        named = [seat for seat in inside if seat == winner or seat in (escaped or ())]
        self.freed_by_hand = named if named or self.escaped else inside
        for player in self.freed_by_hand:
            self._let_out(player)
        self.winner = winner
        self._end(scene, result)

    @property
    def phase(self) -> Phase:
        if not self.over:
            return "run" if self.begun else "making"
        return "unveiling" if self._veiled() else "over"

    @property
    def _prices(self) -> Prices:
        return PRICES[len(self.prison.vampires)]

    @property
    def _chased(self) -> bool:
        return bool(self.course.stretch and self.course.stretch.chase)

    def _require_run(self) -> None:
        require(not self.over, "game.over")
        require(self.begun, "cells.not_begun")

    def _admit(self, scene: Scene, player: Seat, making: Making) -> None:
        require(not self.begun, "cells.begun")
        require(len(making.abilities) == len(set(making.abilities)) == 2, "cells.two_abilities")
        party, blood, personas = scene.party, making.d8 + 4, self._free_personas(scene, player)
        traveller, character = party.traveller(player), making.character
        require(character.persona in (None, *personas), "cells.no_such_vampire")
        nearest = max(personas, key=lambda name: len({*personas[name]} & {*making.abilities}))
        earned = making.earned + ([] if making.anew else self._earned_by(traveller))
        made = Vampire(chosen=making.abilities, earned=earned, full_blood=blood, blood=blood, stake=making.d6)
        made.character = character.model_copy(update={"persona": character.persona or nearest})
        vampires = self.prison.vampires | {player: made}
        require(len(vampires) <= MAX_VAMPIRES, "cells.size", most=MAX_VAMPIRES)
        self.prison.vampires = {seat: vampires[seat] for seat in party.seats if seat in vampires}

    def _free_personas(self, scene: Scene, player: Seat) -> dict[str, tuple[Ability, Ability]]:
        """The ready-made vampires that nobody else plays, with their abilities."""
        taken = [one.character.persona for seat, one in self.prison.vampires.items() if seat != player]
        personas = {name: persona.abilities for name, persona in scene.content.prison.vampires.items()}
        return {name: pair for name, pair in personas.items() if name not in taken} or personas

    def _earned_by(self, traveller: Traveller) -> list[Ability]:
        return [ability for ability in ABILITIES if ability in traveller.keepsakes.get(self.name, ())]

    def _let_out(self, player: Seat) -> None:
        vampire = self.prison.prisoner(player)
        vampire.fate, vampire.ghouls = "escaped", 0
        self.escaped.append(player)

    def _retired(self) -> list[Seat]:
        """Betrayers who win are free for good, and their players make new vampires."""
        return self.betrayers if self.result == "betrayers" else []

    def _keep_abilities(self, party: Party, player: Seat) -> None:
        vampire = self.prison.vampires[player]
        gained = [*vampire.earned, vampire.learned if player in self.escaped else None]
        kept = [ability for ability in ABILITIES if ability in gained and player not in self._retired()]
        if player in party.travellers:
            party.traveller(player).keepsakes[self.name] = list(kept)

    def _go_on(self, scene: Scene) -> None:
        self.attempt = None
        if self.prison.inside:
            return
        if any(seat not in self.betrayers for seat in self.escaped):
            self._end(scene, "escape")
        else:
            self._end(scene, "betrayers" if self.escaped else "prison")

    def _end(self, scene: Scene, result: Result) -> None:
        """End the run. Abilities are kept only now, so that a voided run books nothing."""
        self.result, self.attempt = result, None
        for player in self.prison.vampires:
            self._keep_abilities(scene.party, player)

    def _veiled(self) -> list[Seat]:
        return [seat for seat in self.lantern_roles() if seat not in self.unveiled]

    @property
    def holds_secret(self) -> bool:
        return self.phase != "over"

    @property
    def setting_up(self) -> bool:
        return not self.begun

    def undo_warning(self, do: str) -> str | None:
        return N_("Everyone has seen that role. Undo?") if do == "unveil" else None

    def shorten(self, seconds: int) -> None:
        del self.course.ahead[max(1, round(seconds / OBSTACLE_SECONDS)) :]

    def chronicle_lines(self) -> list[Line]:
        who = {"escaped": self.escaped, "mist": self.out, "betrayers": self.betrayers}
        told = [
            Line(key=f"cells.chronicle.{key}", blanks=Blanks(players={"players": seats}))
            for key, seats in who.items()
            if seats
        ]
        return [Line(key=f"cells.endings.{self.result}"), *told]

    def lantern_roles(self) -> dict[Seat, bool]:
        has_roles = self.begun and self.mode != "super_easy"
        return {seat: seat in self.betrayers for seat in self.prison.vampires} if has_roles else {}

    def seat_secrets(self) -> dict[Seat, SeatSecret]:
        secrets = super().seat_secrets()
        for seat, secret in secrets.items():
            secret.words = [Line(key=key) for key in (f"cells.aims.{secret.role}", *self._job_of(seat))]
        return secrets

    def _job_of(self, seat: Seat) -> list[str]:
        role = self.role_names[seat in self.betrayers]
        return [f"cells.jobs.{self.jobs[seat]}.{role}"] if seat in self.jobs else []

    def stopwatch(self) -> Countdown | None:
        return THE_HOUR if self.phase == "run" else None

    def secrets(self) -> CellsSecrets | None:
        if not self.refereed or self.over:
            return None
        return CellsSecrets(betrayers=self.betrayers, obstacles=self.course.ahead)

    def public(self, party: Party) -> CellsView:
        prison, retired = self.prison, self._retired() if self.phase == "over" else []
        seats, stretch = [*prison.vampires], self.course.stretch
        is_through = bool(stretch and stretch.is_cleared and not self.course.ahead)
        return CellsView(
            name=self.name,
            out=self.out,
            result=self.result,
            phase=self.phase,
            mode=self.mode,
            refereed=self.refereed,
            blood={seat: vampire.blood for seat, vampire in prison.vampires.items()},
            plan=prison.plan,
            full_plan=prison.full_plan,
            plan_in_words=self.plan_in_words,
            stock_plan=self.stock_plan,
            alarm=prison.alarm,
            escaped=self.escaped,
            freed_by_hand=self.freed_by_hand,
            vampires={
                seat: VampireView.of(prison.vampires[seat], left, seat in retired)
                for seat, left in zip(seats, seats[1:] + seats[:1], strict=True)
            },
            earned={seat: self._earned_by(traveller) for seat, traveller in party.travellers.items()},
            obstacles=self.course.public(),
            attempt=self.attempt,
            actions=prison.actions,
            longest_idle=sorted(prison.inside, key=prison.actions_since, reverse=True),
            overdue=[seat for seat in prison.inside if prison.actions_since(seat) >= len(prison.inside)],
            minutes_due=MINUTES_AN_OBSTACLE * len(self.course.met),
            at_the_last_door=is_through and (self._chased or not prison.alarm),
            jobs={seat: job for seat in self.unveiled for job in self._job_of(seat)},
            unveiled={seat: seat in self.betrayers for seat in self.unveiled},
            retired=retired,
            ending=self._ending() if self.phase == "over" else None,
        )

    def view_for(self, party: Party, viewer: Viewer) -> CellsView:
        """The result tells whether the escapees betrayed, so the table gets it once all are unveiled."""
        view = self.public(party)
        if viewer is Viewer.PUBLIC and self.phase == "unveiling":
            view.result = None
            view.earned |= {seat: vampire.earned for seat, vampire in self.prison.vampires.items()}
        return view

    def _ending(self) -> Ending:
        loyal_and_free = [seat for seat in self.escaped if seat not in self.betrayers]
        winners = {"escape": loyal_and_free, "betrayers": self.betrayers}.get(self.result or "", [])
        return Ending(
            betrayers=self.betrayers,
            winners=winners if self.winner is None else [self.winner],
        )
