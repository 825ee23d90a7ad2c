"""Where a saved table stands, and the journalled steps from one position to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

from companion.engine.views import as_json, view_of
from companion.rules.content import Content
from companion.rules.fields import Names
from companion.rules.game import Viewer
from companion.rules.refusal import Refusal, require
from companion.rules.scene import Scene, SlotTime
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.deltas import StateText
from companion.storage.journal import Journal
from companion.storage.journal_reader import Entry, JournalReader
from companion.text.translation import gettext


def require_viewable(state: State, names: Names) -> None:
    """Raises CannotOpen for a stored state that loads, but of which no screen could be drawn."""
    try:
        as_json(view_of(state, Viewer.GM), names)
    except (LookupError, ArithmeticError, TypeError, ValueError):
        raise CannotOpen(gettext("its players or its game do not fit this version")) from None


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
        return cls(
            table=0, secret="", names=Names(), entry=Entry(0, {}, State(), None, StateText("{}")), revision=0
        )

    @classmethod
    def saved(cls, journal: JournalReader, table: int) -> Self:
        secret = journal.secret_of(table)
        if secret is None:
            raise Refusal("table.unknown")
        (revision, entry), names = journal.head(table), journal.names_at(table)
        require_viewable(entry.state, names)
        return cls(table, secret, names, entry, revision)

    @classmethod
    def new(
        cls, journal: Journal, command: Mapping[str, object], state: State, names: Names, secret: str
    ) -> Self:
        """The first position of a new table."""
        table = journal.new_table(secret)
        journal.keep_names(table, names)
        journal.append(table, command, {}, state)
        return cls.saved(journal, table)

    @property
    def state(self) -> State:
        return self.entry.state

    @property
    def undoable(self) -> str | None:
        """The command that an undo would take back."""
        return None if self.entry.follows is None else str(self.entry.command["do"])

    @property
    def is_new_group(self) -> bool:
        """A slot's group has been seated, and has made no move."""
        return self.entry.command.get("do") == "group"

    def after(
        self,
        journal: Journal,
        do: str,
        fields: Mapping[str, object],
        elapsed: float,
        content: Content,
        slot_time: SlotTime,
        has_window: bool,
    ) -> tuple[Self, Scene]:
        """Play a move on a copy of the state, and journal it."""
        state, names = self.state.model_copy(deep=True), self.names.copy()
        scene = state.scene(self.secret, elapsed, content, slot_time, has_window)
        command = {"do": do, **state.play(scene, do, fields, names)}
        if self.state.is_secret(do):
            return replace(self, entry=journal.amend(self.entry, state)), scene
        if names != self.names:
            journal.keep_names(self.table, names)
        entry = journal.append(self.table, command, scene.chance.draws, state, follows=self.entry)
        return replace(self, names=names, entry=entry, revision=entry.id), scene

    def undone(self, journal: Journal) -> Self:
        """Load the earlier state. No rule runs, so a later ruling cannot change a stored game."""
        if self.entry.follows is None:
            raise Refusal("table.nothing_to_undo")
        earlier = journal.entry(self.entry.follows)
        require_viewable(earlier.state, self.names)
        revision = journal.append_undo(self.table, restores=earlier.id)
        return replace(self, entry=earlier, revision=revision)

    def without_the_last_secret_move(self, journal: Journal) -> Self:
        state = self.state.model_copy(deep=True)
        state.take_back_a_secret_move()
        return replace(self, entry=journal.amend(self.entry, state))

    def differs_only_in_secret_from(self, before: "Position") -> bool:
        return self.entry is not before.entry and (self.table, self.revision) == (
            before.table,
            before.revision,
        )

    def renamed(self, journal: Journal, seat: int, name: str) -> Self:
        """A leaver's name may be taken. They are then known by a number too, for an undo or the chronicle."""
        names = Names(self.names.by_seat | {seat: name})
        for other in (other for other in names.namesakes(name) if other != seat):
            require(other not in self.state.party.seats, "party.same_name")
            numbered = (f"{names.by_seat[other][:34]} ({number})" for number in count(1))
            names.by_seat[other] = next(one for one in numbered if not names.namesakes(one))
        journal.keep_names(self.table, names)
        return replace(self, names=names)

    def nicknamed(self, nicknames: Mapping[int, str] = {}) -> Self:
        """With these nicknames added, and without those of anyone who has left. None is ever stored."""
        wanted, seats = {**self.names.nicknames, **nicknames}, self.state.party.seats
        kept = {seat: name for seat, name in wanted.items() if name and seat in seats}
        return replace(self, names=replace(self.names, nicknames=kept))
