"""The table in play: taps, cards, the button and time go in; snapshots come out.

Nothing here waits or starts a thread. `CommandQueue` makes every call from one.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from companion.camera.tray_input import TrayInput
from companion.decks.model import Deck
from companion.engine.handler import Command, CommandHandler
from companion.engine.lantern import Lantern
from companion.engine.views import Beacon, Json, Snapshot, public_view
from companion.packs.schema import Pack
from companion.rules.party import TOKEN, card_behind
from companion.rules.refusal import Refusal
from companion.rules.scene import Cue
from companion.storage.journal import Journal, NotSaved
from companion.text.words import Words

if TYPE_CHECKING:
    from companion.camera.loop import Tray

BUILD_UP = 2.0
SLOT_REDRAW = 5.0
UNVEILINGS = {Cue.UNVEIL_GUILTY, Cue.UNVEIL_INNOCENT}


class Refused(Exception):
    """A refusal in the pack's words, for its sender alone."""


def card_name(deck: Deck, entry: str) -> str:
    name = deck.name_of(card_behind(entry))
    return (f"{name} (token)" if name else "A token") if entry.startswith(TOKEN) else name


class Table:
    def __init__(
        self,
        journal: Journal,
        words: Words,
        decks: Callable[[str], Deck],
        now: Callable[[], float],
        new_secret: Callable[[], str],
        glow: Callable[[bool], None] = lambda on: None,
    ) -> None:
        self.now = now
        self.listeners: list[Callable[[Snapshot], None]] = []
        self._lantern = Lantern(now, glow)
        self.handler = CommandHandler(journal, decks, now, new_secret, self._lantern, words)
        self._tray_input = TrayInput()
        self._veil: tuple[Json, float] | None = None
        self._storage_fault: str | None = None
        self.snapshot = self._snapshot(cues=(), cue_number=0)

    @property
    def deck(self) -> Deck:
        return self.handler.deck

    @property
    def words(self) -> Words:
        return self.pack_version.words

    def use_pack(self, pack: Pack | None) -> None:
        """None is one that could not be read. A journey under way goes on with its own copy."""
        self.handler.pack_versions.choose(pack)
        self.publish()

    @property
    def restless(self) -> bool:
        """Whether `tick` should be called many times a second."""
        clock = self.handler.timekeeper.clock
        return bool(self._veil or self._lantern.shining or (clock and clock.running))

    def execute(self, command: Command, cues: Iterable[Cue] = ()) -> Snapshot:
        """Raises Malformed, Refused or NotSaved, and then nothing has changed and nobody is told."""
        before = self.handler.position
        try:
            cues = [*cues, *self.handler.execute(command)]
        except Refusal as refusal:
            raise Refused(self._explain(refusal)) from None
        except NotSaved as error:
            self._note_storage_fault(error)
            raise
        after = self.handler.position
        if (after.table, after.state.rounds) != (before.table, before.state.rounds):
            self._veil = None
        if after.revision != before.revision:
            self._storage_fault = None
            self._tray_input.move_on()
            if command.do == "undo":
                self._tray_input.wait_for_lift()
                self._veil = None
        if UNVEILINGS.intersection(cues):
            self._veil = self.snapshot.on_screen, self.now() + BUILD_UP
        return self.publish(cues)

    def see(self, tray: "Tray") -> None:
        awaited = None if self._veil else self.handler.position.state.awaited()
        try:
            cards = self._tray_input.cards_for(awaited, tray)
            if awaited and cards:
                fields = awaited.model_dump(
                    include={"do", "player"}, exclude_none=True, context=self.handler.position.names
                )
                self.execute(Command(**fields, **cards), cues=[Cue.CARD_READ])
                return
        except Refusal as refusal:
            self._tray_input.objection = self._explain(refusal)
        except (Refused, NotSaved) as error:
            self._tray_input.objection = str(error)
        self.publish()

    def wait_for_lift(self) -> None:
        """Cards that were laid to try or teach the camera are not moves."""
        self._tray_input.wait_for_lift()

    def button(self, held: bool) -> None:
        """It lights the lantern while that is going round, and otherwise stops and starts the clock."""
        self._lantern.button(held)
        clock = self.handler.timekeeper.clock
        if self._lantern.in_use:
            self.publish()
        elif held and clock:
            with suppress(NotSaved):
                self.execute(Command(do="resume" if clock.paused else "pause"))

    def look(self, player: str) -> bool:
        """The lantern's stand-in: open this player's window, and return whether theirs is the dark role."""
        try:
            dark = self._lantern.look(self.handler.position.names.seat_of(player))
        except Refusal as refusal:
            raise Refused(self._explain(refusal)) from None
        self.publish()
        return dark

    def secrets(self) -> Json | None:
        position = self.handler.position
        secrets = position.state.game.secrets() if position.state.game else None
        return secrets.model_dump(mode="json", context=position.names) if secrets else None

    def tick(self) -> None:
        if self._lantern.tick():
            self.publish([Cue.CHIRP])
        if self._veil and self.now() >= self._veil[1]:
            self._veil = None
            self.publish()
        self._keep_time()
        if self.handler.slot_timekeeper.save_is_due:
            self._keep_the_slots_time()

    def _keep_the_slots_time(self) -> None:
        """Publishes now and then, since what will still fit changes with the time left."""
        ran_out, shown = self.handler.slot_timekeeper.ran_out, self.snapshot.slot_clock
        try:
            with self.handler.journal.transaction():
                self.handler.slot_timekeeper.save()
        except NotSaved as error:
            self._storage_fault = str(error)
        if ran_out or not shown or self.now() >= shown.as_of + SLOT_REDRAW:
            self.publish([Cue.TIME_UP] if ran_out else [])

    def _keep_time(self) -> None:
        timekeeper = self.handler.timekeeper
        if not (clock := timekeeper.clock):
            return
        try:
            if timekeeper.ran_out:
                self.execute(Command(do="expire"))
            elif self._beacon() != self.snapshot.beacon:
                self.publish([Cue.WARNING] if clock.countdown.warning_sounds else [])
            elif timekeeper.save_is_due:
                with self.handler.journal.transaction():
                    timekeeper.save()
        except NotSaved as error:
            timekeeper.clock = clock.changed(self.now(), paused=True)
            self._note_storage_fault(error)

    def publish(self, cues: Iterable[Cue] = ()) -> Snapshot:
        last, cues = self.snapshot, tuple(cues)
        self.snapshot = self._snapshot(cues or last.cues, last.cue_number + bool(cues))
        for listener in self.listeners:
            listener(self.snapshot)
        return self.snapshot

    def _snapshot(self, cues: tuple[Cue, ...], cue_number: int) -> Snapshot:
        position = self.handler.position
        self.pack_version = (
            self.handler.pack_version
        )  # kept here for other threads, which must not reach the journal
        view = public_view(position, self._lantern.public(), self.handler.slot_timekeeper.time)
        return Snapshot(
            view=view,
            on_screen=self._veil[0] if self._veil else view,
            unveiling=self._veil is not None,
            revision=position.revision,
            undoable=position.undoable,
            clock=self.handler.timekeeper.clock,
            beacon=self._beacon(),
            tray=self._tray_input.view(None if self._veil else position.state.awaited()),
            cues=cues,
            cue_number=cue_number,
            storage_fault=self._storage_fault,
            slot_clock=self.handler.slot_timekeeper.clock,
            not_resumed=self.handler.not_resumed,
        )

    def _beacon(self) -> Beacon:
        clock = self.handler.timekeeper.clock
        if not clock or not clock.running:
            return "dark"
        return "blinking" if clock.warning(self.now()) else "steady"

    def _note_storage_fault(self, error: NotSaved) -> None:
        self._storage_fault = str(error)
        self.publish()

    def _explain(self, refusal: Refusal) -> str:
        values = dict(refusal.values)
        if isinstance(seat := values.get("player"), int):
            values["player"] = self.handler.position.names.by_seat[seat]
        if isinstance(card := values.get("card"), str):
            values["card"] = card_name(self.deck, card)
        return self.words.say(f"refused.{refusal.key}", **values)
