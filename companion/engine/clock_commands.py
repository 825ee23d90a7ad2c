"""Keeps the clocks that the game and the slot ask for, and answers the commands that work them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Annotated

from pydantic import Field, StrictInt

from companion.engine.clock import Clock
from companion.engine.live import Live
from companion.rules.moves import move
from companion.rules.refusal import Refusal
from companion.rules.scene import Countdown
from companion.storage.journal import Journal
from companion.storage.journal_reader import JournalReader
from companion.text.translation import N_

SLOT_CLOCK = "slot"

Adjustment = Annotated[StrictInt, Field(ge=-3600, le=3600)]


def seconds_used(journal: JournalReader, table: int, key: str) -> float | None:
    return journal.counter(table, f"{key} used")


class ClockCommands:
    """The clock commands. Time is stored outside the journal's entries, so an undo never changes it."""

    def __init__(self, journal: Journal, now: Callable[[], float]) -> None:
        self._journal = journal
        self._now = now

    def follow(self, live: Live, *, going_back: bool, resume: bool = False) -> Live:
        """Start and drop clocks as the position asks. One met by an undo or a restart is paused."""
        clock, slot_clock = self._game_clock(live, going_back, resume), self._slot_clock(live)
        if clock and clock.running and slot_clock and slot_clock.paused:  # a game cannot run in a paused slot
            if slot_clock.brought_back:
                slot_clock = slot_clock.with_pause(self._now(), False)
            else:
                clock = clock.with_pause(self._now(), True)
        return replace(live, clock=clock, slot_clock=slot_clock, stopwatch=self._stopwatch(live))

    def save(self, clocks: Iterable[Clock]) -> None:
        now = self._now()
        for clock in clocks:
            self._journal.keep_counter(clock.table, clock.key, clock.left(now))
            self._journal.keep_counter(clock.table, f"{clock.key} used", clock.used(now))

    @move("pause", undo=N_("the pause"))
    def pause(self, live: Live) -> Live:
        return replace(live, clock=_required(live.clock).with_pause(self._now(), True))

    @move("slot_pause", undo=N_("pausing the slot"))
    def pause_the_slot(self, live: Live) -> Live:
        """The game's clock stops too, or it would run on into a Curse."""
        slot_clock = _required(live.slot_clock).with_pause(self._now(), True)
        return replace(
            live, slot_clock=slot_clock, clock=live.clock and live.clock.with_pause(self._now(), True)
        )

    @move("resume", undo=N_("resuming the clock"))
    def resume(self, live: Live) -> Live:
        _required(live.clock)
        return self._resume_both(live)

    @move("slot_resume", undo=N_("resuming the slot"))
    def resume_the_slot(self, live: Live) -> Live:
        _required(live.slot_clock)
        return self._resume_both(live)

    @move("adjust", undo=N_("the change of time"))
    def adjust(self, live: Live, seconds: Adjustment) -> Live:
        """Add to what the clock shows. At least a second is left, so that this never ends the round."""
        clock = _required(live.clock)
        more_left = -seconds if clock.countdown.counts_up else seconds
        return replace(live, clock=clock.adjusted(self._now(), more_left, at_least=1))

    @move("slot_adjust", undo=N_("the change of the slot’s time"))
    def adjust_the_slot(self, live: Live, seconds: Adjustment) -> Live:
        return replace(live, slot_clock=_required(live.slot_clock).adjusted(self._now(), seconds))

    def _resume_both(self, live: Live) -> Live:
        """Resume the game's clock and the slot's: a game cannot run while its slot is paused."""
        clock, slot_clock = (
            one and one.with_pause(self._now(), False) for one in (live.clock, live.slot_clock)
        )
        return replace(live, clock=clock, slot_clock=slot_clock)

    def _game_clock(self, live: Live, going_back: bool, resume: bool) -> Clock | None:
        table, state, now = live.position.table, live.position.state, self._now()
        if (countdown := state.countdown()) is None:
            return None
        key = f"{state.rounds}:{countdown.name}"
        if live.clock and (live.clock.table, live.clock.key) == (table, key):
            clock = replace(live.clock.at(now), countdown=countdown)
            return clock.with_pause(now, False) if resume else clock
        if going_back and (stored := self._stored(table, key, countdown)):
            return replace(stored, seconds_left=max(stored.seconds_left, 1))  # so that it can be given more
        return Clock(
            table, key, countdown, countdown.seconds, 0, now, paused=going_back, brought_back=going_back
        )

    def _slot_clock(self, live: Live) -> Clock | None:
        table, slot = live.position.table, live.position.state.slot
        if (countdown := slot.countdown() if slot else None) is None:
            return None
        if live.slot_clock and live.slot_clock.table == table:
            return live.slot_clock
        fresh = Clock(table, SLOT_CLOCK, countdown, countdown.seconds, 0, self._now())
        return self._stored(table, SLOT_CLOCK, countdown) or fresh

    def _stopwatch(self, live: Live) -> Clock | None:
        """It is never paused, but does not count the time for which the box was off."""
        table, state, now = live.position.table, live.position.state, self._now()
        if (countdown := state.game.stopwatch() if state.game and not state.slot else None) is None:
            return None
        key = f"{state.rounds}:{countdown.name}"
        if live.stopwatch and (live.stopwatch.table, live.stopwatch.key) == (table, key):
            return live.stopwatch
        stored = self._stored(table, key, countdown)
        return (
            stored.with_pause(now, False)
            if stored
            else Clock(table, key, countdown, countdown.seconds, 0, now)
        )

    def _stored(self, table: int, key: str, countdown: Countdown) -> Clock | None:
        if (left := self._journal.counter(table, key)) is None:
            return None
        used = seconds_used(self._journal, table, key)
        used = max(0, countdown.seconds - left) if used is None else used  # format 1 kept only a slot's
        return Clock(table, key, countdown, left, used, self._now(), paused=True, brought_back=True)


def _required(clock: Clock | None) -> Clock:
    if clock is None:
        raise Refusal("clock.none")
    return clock
