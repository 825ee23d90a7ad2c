"""Runs a command through the rules and journals it, whole or not at all."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date

from companion.decks.model import Deck
from companion.engine.clock_commands import ClockCommands
from companion.engine.command import Command
from companion.engine.hosting_commands import HostingCommands
from companion.engine.lantern_commands import LanternCommands
from companion.engine.live import Live
from companion.engine.phone_commands import PhoneCommands
from companion.engine.position import Position
from companion.engine.slot_commands import SlotCommands
from companion.engine.table_commands import TableCommands, require_playable
from companion.engine.taps import with_tap
from companion.packs.versions import PackVersions
from companion.rules.moves import moves_of, parse, require_no_clash, rule_for
from companion.rules.refusal import Refusal, require
from companion.rules.state import KINDS
from companion.rules.versions import CannotOpen
from companion.storage.journal import Journal
from companion.storage.schema import SEATED_ON

require_no_clash(
    KINDS.values(),
    shared=(TableCommands, ClockCommands, LanternCommands, SlotCommands, HostingCommands, PhoneCommands),
)


class CommandHandler:
    """Executes commands. It holds no state: a `Live` goes in, and the next comes out once committed."""

    def __init__(
        self,
        journal: Journal,
        packs: PackVersions,
        deck_named: Callable[[str], Deck],
        now: Callable[[], float],
        new_secret: Callable[[], str],
        today: Callable[[], date | None],
        has_window: Callable[[], bool],
    ) -> None:
        self._journal = journal
        self._packs = packs
        self._deck_named = deck_named
        self._today = today
        self._now = now
        self._tables = TableCommands(journal, deck_named, now, new_secret)
        self._clocks = ClockCommands(journal, now)
        self._lantern = LanternCommands(journal, now)
        self._slots = SlotCommands(journal, packs, deck_named, new_secret)
        self._hosting = HostingCommands(now)
        self._phones = PhoneCommands(journal, now)
        self._has_window = has_window

    def resume(self) -> Live:
        """The table that was last in play, with its clocks paused. Raises CannotOpen."""
        for table in self._journal.tables(most=1):
            return self._phones.resume(self._arrive(Live(Position.saved(self._journal, table))))
        return Live()

    def execute(self, live: Live, command: Command) -> Live:
        """Raises Malformed, Refusal or NotSaved, and then nothing has been written."""
        live = replace(live, cues=())
        with self._journal.transaction():
            if command.id is not None:
                if self._journal.has_receipt(str(command.id)):
                    return live
                self._journal.keep_receipt(str(command.id))
            require(command.at in (None, live.position.revision), "table.stale")
            try:
                after = self._dispatch(live, command.do, command.model_extra or {})
            except CannotOpen as reason:
                raise Refusal("table.cannot_open", reason=str(reason)) from None
            after = self._phones.follow(live, after, command.do)
            self._keep(live, after)
            is_new_table = after.position.table != live.position.table and command.do not in ("open", "undo")
            if is_new_table and (today := self._today()):
                self._journal.keep_counter(after.position.table, SEATED_ON, today.toordinal())
            return after

    def save_clocks(self, live: Live) -> None:
        with self._journal.transaction():
            self._clocks.save(live.clocks)

    def roles_told(self, live: Live) -> Live:
        """The lantern has been all the way round."""
        with self._journal.transaction():
            return self._lantern.mark_told(live)

    def _dispatch(self, live: Live, do: str, fields: Mapping[str, object]) -> Live:
        for owner in self._tables, self._clocks, self._lantern, self._slots, self._hosting, self._phones:
            if rule := rule_for(do, owner):
                after: Live = rule(live, **dict(parse(rule, fields, live.position.names)))
                if after.position.entry is not live.position.entry:
                    after = self._arrive(after)
                label = moves_of(type(owner))[do].undo
                return with_tap(label, live, after, self._now()) if label and live.position.table else after
        if live.position.state.needs_new_table(do):
            live = self._arrive(self._tables.seat_again(live))
        return self._play(live, do, fields)

    def _arrive(self, live: Live) -> Live:
        """Set up the clocks and the lantern for a position that was loaded, and not reached by a move."""
        self._packs.of(live.position.state)  # it cannot be opened without its pack
        live = self._lantern.reset(replace(live, position=live.position.nicknamed()))
        return self._clocks.follow(live, going_back=True)

    def _play(self, live: Live, do: str, fields: Mapping[str, object]) -> Live:
        before, now = live.position.state, self._now()
        elapsed, content = live.clock.used(now) if live.clock else 0, self._packs.of(before).links.content
        name = fields.get("name")
        deck = self._deck_named(name) if do == "deck" and isinstance(name, str) else None
        position, scene = live.position.after(
            self._journal,
            do,
            {**fields, "name": deck.id} if deck else fields,
            elapsed,
            content,
            live.slot_time(now),
            self._has_window(),
        )
        if position.differs_only_in_secret_from(live.position):
            return replace(live, position=position)
        state = position.state
        if deck:
            require_playable(deck)
        live = replace(live, position=position.nicknamed(), cues=tuple(scene.cues))
        live = self._clocks.follow(live, going_back=False, resume=scene.resumes_clock)
        if scene.calls_for_lantern:
            return self._lantern.take_up(live)
        game_moved_on = state.rounds != before.rounds or not state.unresolved_game or rule_for(do, state.game)
        return self._lantern.reset(live) if game_moved_on else live

    def _keep(self, before: Live, after: Live) -> None:
        """Save what the journal holds beside its entries."""
        if before.clocks != after.clocks:
            self._clocks.save([*before.clocks, *after.clocks])
        edition, chosen = after.position.state.edition, self._packs.chosen
        if edition == chosen.edition and edition != before.position.state.edition:
            self._journal.keep_pack(chosen.edition, chosen.stored)
