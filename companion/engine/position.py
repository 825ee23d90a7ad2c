"""Where a saved table stands, and the journalled steps from one position to the next."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from companion.rules.chance import Chance
from companion.rules.content import Content
from companion.rules.fields import Names
from companion.rules.party import Party
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Scene, SlotTime
from companion.rules.state import State
from companion.storage.journal import Entry, Journal


@dataclass(frozen=True)
class Position:
    table: int
    secret: str
    names: Names
    entry: Entry
    revision: int
    """Grows with every entry, an undo too, so that a tap on an old screen can be refused."""

    @classmethod
    def nobody_seated(cls) -> Self:
        return cls(table=0, secret="", names=Names(), entry=Entry(0, {}, State(), None), revision=0)

    @classmethod
    def saved(cls, journal: Journal, table: int) -> Self:
        secret = journal.secret_of(table)
        if secret is None:
            raise Refusal("table.unknown")
        revision, entry = journal.head(table)
        return cls(table, secret, journal.names_at(table), entry, revision)

    @classmethod
    def seated(
        cls,
        journal: Journal,
        players: list[str],
        secret: str,
        deck: str,
        keepsakes: Iterable[dict[str, list[str]]] = (),
    ) -> Self:
        names = Names()
        state = State(party=Party.seated([names.admit(name) for name in players]), deck=deck)
        for traveller, kept in zip(state.party.travellers.values(), keepsakes, strict=False):
            traveller.keepsakes = kept
        table = journal.new_table(secret)
        journal.keep_names(table, names)
        journal.append(table, {"do": "seat", "players": state.party.seats}, {}, state)
        return cls.saved(journal, table)

    @property
    def state(self) -> State:
        return self.entry.state

    @property
    def undoable(self) -> str | None:
        """The command that an undo would take back."""
        return None if self.entry.follows is None else str(self.entry.command["do"])

    def after(
        self,
        journal: Journal,
        do: str,
        fields: Mapping[str, object],
        elapsed: float,
        content: Content,
        slot_time: SlotTime,
    ) -> tuple[Self, Scene]:
        state, names = self.state.model_copy(deep=True), self.names.copy()
        scene = Scene(state.party, Chance(self.secret, state.rounds), elapsed, content, slot_time)
        command = {"do": do, **state.play(scene, do, fields, names)}
        if names != self.names:
            journal.keep_names(self.table, names)
        revision = journal.append(self.table, command, scene.chance.draws, state, follows=self.entry.id)
        entry = Entry(revision, command, state, self.entry.id)
        return replace(self, names=names, entry=entry, revision=revision), scene

    def undone(self, journal: Journal) -> Self:
        """Loads the earlier state. No rule runs, so a later ruling cannot change a stored game."""
        if self.entry.follows is None:
            raise Refusal("table.nothing_to_undo")
        earlier = journal.entry(self.entry.follows)
        revision = journal.append(self.table, {"do": "undo"}, {}, earlier.state, restores=earlier.id)
        return replace(self, entry=earlier, revision=revision)

    def renamed(self, journal: Journal, seat: int, name: str) -> Self:
        names = Names(self.names.by_seat | {seat: name})
        require(list(names.by_seat.values()).count(name) == 1, "party.same_name")
        journal.keep_names(self.table, names)
        return replace(self, names=names)
