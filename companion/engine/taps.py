"""Taps that are no journalled move, such as a pause or a rename, and how the page's Undo takes them back."""

from dataclasses import replace

from companion.engine.clock import Clock
from companion.engine.live import Live, Tap
from companion.engine.position import Position
from companion.storage.journal import Journal

MAX_TAPS = 50


def with_tap(label: str, before: Live, after: Live, now: float) -> Live:
    """Note a tap, unless it changed nothing."""
    tap = Tap(label, replace(before, taps=()), replace(after, taps=()), now)
    changed = _shape(before, now) != _shape(after, now)
    return replace(after, taps=(*before.taps, tap)[-MAX_TAPS:]) if changed else after


def take_back(tap: Tap, live: Live, journal: Journal, now: float) -> Live:
    """Reverse what the tap changed, and leave alone whatever has happened since, such as time passing."""
    before, after, position = tap.before, tap.after, live.position
    live = replace(live, taps=tuple(other for other in live.taps if other is not tap))
    if before.position.table != after.position.table:
        journal.open_table(before.position.table)
        return replace(live, position=Position.saved(journal, before.position.table))
    if before.position.names != after.position.names:
        names = replace(before.position.names, by_seat=position.names.by_seat | before.position.names.by_seat)
        journal.keep_names(position.table, names)
        return replace(live, position=replace(position, names=names))
    if before.lantern != after.lantern:
        return replace(live, lantern=replace(before.lantern, window=None), roles_untold=before.roles_untold)
    return replace(
        live,
        clock=_reversed(live.clock, before.clock, after.clock, tap.at, now),
        slot_clock=_reversed(live.slot_clock, before.slot_clock, after.slot_clock, tap.at, now),
    )


def _reversed(
    clock: Clock | None, before: Clock | None, after: Clock | None, then: float, now: float
) -> Clock | None:
    if not (clock and before and after):
        return clock
    if before.paused != after.paused:
        return replace(clock.at(now), paused=before.paused, brought_back=before.brought_back)
    return clock.adjusted(now, before.left(then) - after.left(then), at_least=1)


def _shape(live: Live, now: float) -> object:
    clocks = [(clock.paused, round(clock.left(now), 1)) for clock in live.clocks]
    return live.position.table, live.position.names, live.lantern, clocks
