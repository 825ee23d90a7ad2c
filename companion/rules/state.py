"""Everything that the journal keeps of one table, and the way from a command to the rule for it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, ClassVar

from pydantic import BaseModel, BeforeValidator, Field, SerializeAsAny, StrictStr

from companion.rules.chance import Chance
from companion.rules.content import Content
from companion.rules.fields import Flag, Names
from companion.rules.game import Game
from companion.rules.games import GAMES
from companion.rules.migrations import STATE_MIGRATIONS
from companion.rules.moderated.game import Moderated
from companion.rules.modes.free_play import FreePlay
from companion.rules.modes.journey import Journey
from companion.rules.modes.mode import Mode, TableScene
from companion.rules.modes.slot.mode import Slot
from companion.rules.moves import Move, move, moves_of, parse, require_no_clash, rule_for
from companion.rules.party import TOKEN, Party
from companion.rules.refusal import Malformed, Refusal, require
from companion.rules.scene import Awaited, Countdown, SlotTime
from companion.rules.scripted.game import Tale
from companion.rules.versions import CannotOpen, Migration, Versioned
from companion.text.translation import N_, gettext

KINDS: dict[str, type[Game]] = {**GAMES, "tale": Tale, "moderated": Moderated}
"""Every kind of game that a state can hold."""
MODES: tuple[type[Mode], ...] = (FreePlay, Journey, Slot)
UNHURRIED = 1.5
"""How much longer clocks are for a party with any need."""


def kind_of(name: str) -> str:
    """A game's key in KINDS, which also names its templates. A moderated one is named after its file."""
    return name if name in KINDS else "moderated"


def _stored_game(stored: object) -> object:
    if not isinstance(stored, dict):
        return stored
    if (name := "moderated" if "ruleset" in stored else stored.get("name")) not in KINDS:
        raise CannotOpen(gettext('its game "%(name).40s" is not installed', name=name))
    return KINDS[name].load(stored)


class State(Versioned):
    migrations: ClassVar[tuple[Migration, ...]] = STATE_MIGRATIONS

    party: Party = Party()
    mode: Annotated[FreePlay | Journey | Slot, Field(discriminator="kind")] = FreePlay()
    game: Annotated[SerializeAsAny[Game] | None, BeforeValidator(_stored_game)] = None
    rounds: int = 0
    """Games started here, voided ones too. Each has clocks and draws of its own."""
    deck: str = "standard"
    """Its id."""
    edition: str | None = None
    """The hash of the stored copy of the pack, while the mode or the game needs one."""
    secret_moves: int = 0
    """How many have been made since the last that everyone saw."""

    @property
    def journey(self) -> Journey | None:
        return self.mode if isinstance(self.mode, Journey) else None

    @property
    def slot(self) -> Slot | None:
        return self.mode if isinstance(self.mode, Slot) else None

    @property
    def game_on(self) -> bool:
        """The one answer to "is a game on?": from its start until it has no secret left."""
        return self.game is not None and self.game.holds_secret

    @property
    def roles_dealt(self) -> bool:
        """The box knows a secret of somebody's."""
        return self.game is not None and self.game_on and bool(self.game.seat_secrets())

    @property
    def unresolved_game(self) -> Game | None:
        """The game, until it has a result."""
        return self.game if self.game and not self.game.over else None

    def countdown(self) -> Countdown | None:
        countdown = game.countdown() if (game := self.unresolved_game) else None
        if countdown and self.party.needs and not (countdown.counts_up or countdown.fixed):
            return replace(countdown, seconds=round(countdown.seconds * UNHURRIED))
        return countdown

    def awaited(self) -> Awaited | None:
        return None if self.mode.practice else (self.game or self.mode).awaited(self.party)

    def needs_new_table(self, do: str) -> bool:
        """Whether the command needs a new table: a journey never starts at one that has been played at."""
        if self.slot and not self.slot.winding_up:
            return False  # the slot refuses it
        return do == "journey" and bool(self.rounds or self.party.fled or not isinstance(self.mode, FreePlay))

    def is_secret(self, do: str) -> bool:
        return bool((declared := self._declared(do)) and declared.secret)

    def take_back_a_secret_move(self) -> None:
        if self.game and self.secret_moves:
            self.game.take_back_a_secret_move()
            self.secret_moves -= 1

    def undo_label(self, do: str) -> str:
        """What the command that led to this state is called. Pass it to `gettext`."""
        declared = self._declared(do)
        return (declared and declared.undo) or N_("the last move")

    def scene(
        self, secret: str, elapsed: float, content: Content, slot_time: SlotTime, has_window: bool
    ) -> TableScene:
        chance = Chance(secret, self.rounds)
        return TableScene(
            self.party, chance, elapsed, content, slot_time, has_window, game=self.game, rounds=self.rounds
        )

    def play(
        self, scene: TableScene, do: str, fields: Mapping[str, object], names: Names
    ) -> dict[str, object]:
        """Change this state by one command, and return its fields with seats in place of names.

        A refusal may leave the state half changed, so play on a copy.
        """
        if do in self.mode.forbids:
            raise Refusal(self.mode.forbids[do])
        self.mode.before_move(scene)
        owed = scene.party.owes
        command = self._start(scene, fields, names) if do == "start" else self._move(scene, do, fields, names)
        declared = self._declared(do)
        if declared and declared.corrects_ledger and scene.party.owes == owed:  # paying a debt is a reward
            self._correct_the_earlier_ledger(scene, declared, command)
        self.mode.after_move(scene)
        self.secret_moves = self.secret_moves + 1 if self.is_secret(do) else 0
        if do not in ("practice", "practise") and not self.slot:
            self.mode.practice = None
        if scene.game and scene.game.over:
            scene.party.meet(scene.game.name)
        self.party, self.game, self.rounds = scene.party, scene.game, scene.rounds
        keeps_pack = self.mode.needs_its_pack or (self.game and self.game.needs_its_pack)
        self.edition = scene.content.edition if keeps_pack else None
        named = {"game": fields["game"]} if do == "start" else {}
        return named | command.model_dump(mode="json", by_alias=True)

    def _move(self, scene: TableScene, do: str, fields: Mapping[str, object], names: Names) -> BaseModel:
        rule = rule_for(do, self) or rule_for(do, self.mode) or rule_for(do, self.game)
        if rule is None:
            raise _out_of_place(do, fields, names)
        command = parse(rule, fields, names)
        require(self.party.seats, "party.not_seated")
        if do == "expire":
            clock = self.countdown()
            require(clock and not clock.held, "clock.none")
        rule(scene, **dict(command))
        return command

    def _start(self, scene: TableScene, fields: Mapping[str, object], names: Names) -> BaseModel:
        name, games = fields.get("game"), [*GAMES, *scene.content.role_books]
        if not isinstance(name, str) or name not in games:
            raise Malformed(gettext('The field "game" must be one of: %(games)s.', games=", ".join(games)))
        options = {field: value for field, value in fields.items() if field != "game" or name not in GAMES}
        command = parse(KINDS[kind_of(name)].start, options, names)
        self.start(scene, name, command)
        return command

    def _declared(self, do: str) -> Move | None:
        owners: tuple[type, ...] = State, type(self.mode), type(self.game)
        return next(filter(None, (moves_of(owner).get(do) for owner in owners)), None)

    def _correct_the_earlier_ledger(self, scene: TableScene, declared: Move, command: BaseModel) -> None:
        """Apply a correction to the ledger from before the result too, so that overruling keeps it."""
        if scene.game and (before := scene.game.ledger_before_result):
            with suppress(Refusal):  # it corrected one of the rewards themselves
                getattr(self.mode, declared.method)(replace(scene, party=before, cues=[]), **dict(command))

    @move("start", undo=N_("starting the game"))
    def start(self, scene: TableScene, name: str, options: BaseModel) -> None:
        """The one move whose schema is not its own signature, but that of the game's `start`."""
        require(scene.party.seats, "party.not_seated")
        self.mode.open_round(scene, name)
        kind = KINDS[kind_of(name)]
        require(not (scene.party.fled and kind.ends_with_the_flight), "party.fled")
        players = scene.content.role_books.get(name, kind).players
        require(len(scene.party.seats) in players, "game.players", fewest=players[0], most=players[-1])
        scene.game = kind.start(scene, **dict(options))

    @move("journey", undo=N_("setting out"))
    def set_out(self, scene: TableScene, short: Flag = False) -> None:
        require(not self.needs_new_table("journey"), "journey.this_table")
        self.mode = Journey.set_out(scene, short)

    @move("deck", undo=N_("the change of deck"))
    def use_deck(self, scene: TableScene, name: StrictStr) -> None:
        """The ledger books one deck's cards, so the deck can change only while it holds none."""
        require(not scene.playing, "game.under_way")
        require(all(card.startswith(TOKEN) for card in scene.party.held), "party.deck_in_ledger")
        self.mode.deck_changing()
        self.deck, scene.game = name, None


def _out_of_place(do: str, fields: Mapping[str, object], names: Names) -> Exception:
    """A well-formed move of another game or mode is against the rules; anything else is malformed."""
    errors: list[Exception] = []
    for owner in (*KINDS.values(), *MODES):
        if rule := rule_for(do, owner):
            try:
                parse(rule, fields, names)
            except Malformed as error:
                errors.append(error)
            else:
                return Refusal("clock.none" if do == "expire" else getattr(owner, "not_now", "game.not_now"))
    return errors[0] if errors else Malformed(gettext('There is no command "%(name).40s".', name=do))


require_no_clash(KINDS.values(), shared=(State, *MODES))
