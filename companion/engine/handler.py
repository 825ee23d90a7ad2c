"""Takes a command, and has it ruled on and journalled whole or not at all."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr, ValidationError

from companion.decks.model import Deck
from companion.engine.lantern import Lantern
from companion.engine.pack_versions import PackVersion, PackVersions
from companion.engine.position import Position
from companion.engine.slot_clock import SlotTimekeeper
from companion.engine.slot_commands import MAX_NICKNAME, SlotCommands
from companion.engine.timekeeper import Timekeeper
from companion.engine.views import saved_view
from companion.rules.fields import Name, Seat
from companion.rules.moves import move, parse, rule_for
from companion.rules.refusal import Malformed, Refusal, require
from companion.rules.scene import Cue
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.journal import Journal
from companion.text.words import Words


class Command(BaseModel):
    model_config = ConfigDict(extra="allow")

    do: StrictStr
    id: Annotated[StrictStr, Field(max_length=200)] | StrictInt | None = None
    """A command sent again with the same id counts once."""
    at: StrictInt | None = None
    """The revision that the sender was looking at."""

    @classmethod
    def from_json(cls, text: str | bytes) -> "Command":
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            if fault["loc"]:
                raise Malformed(f'The field "{fault["loc"][0]}" is wrong: {fault["msg"]}.') from None
            raise Malformed(f"A command is one JSON object: {fault['msg']}.") from None


class CommandHandler:
    """Answers the commands that no game owns, and hands the rest to the rules."""

    def __init__(
        self,
        journal: Journal,
        decks: Callable[[str], Deck],
        now: Callable[[], float],
        new_secret: Callable[[], str],
        lantern: Lantern,
        words: Words,
    ) -> None:
        self.journal = journal
        self.timekeeper = Timekeeper(journal, now)
        self.slot_timekeeper = SlotTimekeeper(journal, now)
        self.slot_commands = SlotCommands(self, decks, new_secret)
        self.lantern = lantern
        self.pack_versions = PackVersions(journal, words)
        self.position = Position.nobody_seated()
        self._decks = decks
        self._new_secret = new_secret
        self.not_resumed: str | None = None
        for table in journal.tables(most=1):
            try:
                self.go_back_to(Position.saved(journal, table))
            except CannotOpen as reason:
                self.not_resumed = str(reason)

    @property
    def deck(self) -> Deck:
        return self._decks(self.position.state.deck)

    @property
    def pack_version(self) -> PackVersion:
        return self.pack_version_for(self.position.state)

    def pack_version_for(self, state: State) -> PackVersion:
        return self.pack_versions.of(state, self._decks(state.deck))

    def execute(self, command: Command) -> list[Cue]:
        before = self.position, self.timekeeper.clock, self.slot_timekeeper.clock
        try:
            with self.journal.transaction():
                try:
                    return self._execute_once(command)
                except CannotOpen as reason:
                    raise Refusal("table.cannot_open", reason=str(reason)) from None
        except BaseException:
            self.position, self.timekeeper.clock, self.slot_timekeeper.clock = before
            raise

    def _execute_once(self, command: Command) -> list[Cue]:
        if command.id is not None:
            if self.journal.has_receipt(str(command.id)):
                return []
            self.journal.keep_receipt(str(command.id))
        require(command.at in (None, self.position.revision), "table.stale")
        fields = command.model_extra or {}
        for owner in self, self.timekeeper, self.lantern, self.slot_commands, self.slot_timekeeper:
            if rule := rule_for(command.do, owner):
                rule(**dict(parse(rule, fields, self.position.names)))
                return []
        if command.do == "journey" and not self.position.state.untouched:
            self.seat_again()
        pinned, elapsed, content = (
            self.position.state.edition,
            self.timekeeper.elapsed,
            self.pack_version.links.content,
        )
        rounds = self.position.state.rounds
        self.position, scene = self.position.after(
            self.journal, command.do, fields, elapsed, content, self.slot_timekeeper.time
        )
        if not pinned:
            self.pack_versions.keep(self.position.state)
        if command.do == "deck":
            require(self.deck.cards and not self.deck.gone, "table.unknown_deck", name=self.deck.name)
        self.timekeeper.follow(self.position, going_back=False, resume=scene.resumes_clock)
        self.slot_timekeeper.follow(self.position)
        self.slot_commands.forget_who_has_left()
        if self.position.state.rounds != rounds:
            self.lantern.put_down()  # its roles were those of a round that has been dealt again
        if scene.calls_for_lantern:
            self.take_up_lantern()
        elif not self.position.state.playing or rule_for(command.do, self.position.state.game):
            self.lantern.put_down()  # the game has gone on without it
        return scene.cues

    @move("seat")
    def seat(self, players: Annotated[list[Name], Field(max_length=100)]) -> None:
        self.go_back_to(Position.seated(self.journal, players, self._new_secret(), self.deck.name))

    @move("again")
    def seat_again(self, deck: StrictStr | None = None) -> None:
        """The same players at a new table. The old one stays saved, and what outlasts a game comes along."""
        cards = self._decks(deck) if deck else self.deck
        require(not deck or (cards.cards and not cards.gone), "table.unknown_deck", name=cards.name)
        travellers = self.position.state.party.travellers
        players = [self.position.names.by_seat[seat] for seat in travellers]
        kept = (traveller.keepsakes for traveller in travellers.values())
        self.go_back_to(Position.seated(self.journal, players, self._new_secret(), cards.name, kept))

    @move("open")
    def open_saved(self, table: Annotated[StrictInt, Field(ge=0, lt=2**63)]) -> None:
        self.go_back_to(Position.saved(self.journal, table))
        self.journal.open_table(table)

    @move("undo")
    def undo(self) -> None:
        self.go_back_to(self.position.undone(self.journal))

    @move("resume")
    def resume(self) -> None:
        """Play cannot go on in a slot that stands still, so either clock's Resume starts both."""
        self.timekeeper.resume()
        if self.slot_timekeeper.clock:
            self.slot_timekeeper.resume()

    @move("slot_resume")
    def resume_the_slot(self) -> None:
        self.slot_timekeeper.resume()
        if self.timekeeper.clock:
            self.timekeeper.resume()

    @move("rename")
    def rename(self, player: Seat, name: Name) -> None:
        if self.position.state.slot:
            self.slot_commands.nickname(player, name[:MAX_NICKNAME])
        else:
            self.position = self.position.renamed(self.journal, player, name)

    @move("lantern")
    def take_up_lantern(self) -> None:
        state = self.position.state
        roles = state.game.lantern_roles() if state.game and state.playing else {}
        require(roles, "lantern.no_roles")
        self.lantern.take_up(roles)

    def go_back_to(self, position: Position) -> None:
        saved_view(position)
        self.pack_version_for(position.state)
        self.position, self.not_resumed = position, None
        self.timekeeper.follow(position, going_back=True)
        self.slot_timekeeper.follow(position)
        self.slot_commands.forget_who_has_left()
        self.lantern.put_down()
