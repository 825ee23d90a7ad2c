"""What the hall is told of this table: counts and kinds, from a snapshot that holds no secret."""

from math import ceil

from companion.convention.hall.messages import Part, TableStatus
from companion.engine.snapshot import Snapshot
from companion.rules.party import MAX_TRAVELLERS


def status_of(
    snapshot: Snapshot, now: float, camera_fault: str | None, pins_fault: str | None
) -> TableStatus:
    view = snapshot.public
    faults: dict[Part, str | None] = {
        "camera": camera_fault,
        "pins": pins_fault,
        "storage": snapshot.storage_fault,
    }
    clock = snapshot.slot_clock if view.slot else snapshot.clock
    seconds_left = ceil(clock.left(now)) if clock and not clock.countdown.hidden else None
    if view.slot and view.slot.stage in ("ending", "count"):
        seconds_left = 0  # the group has finished, whatever its clock says
    return TableStatus(
        state="slot" if snapshot.slot_clock else "seated" if view.players else "free",
        game=view.game.name if view.game else "journey" if view.journey else None,
        seconds_left=seconds_left,
        running=bool(clock and clock.running),
        players=len(view.players),
        seats_free=max(0, (view.slot.setup.most if view.slot else MAX_TRAVELLERS) - len(view.players)),
        faults=tuple(part for part, fault in faults.items() if fault),
    )
