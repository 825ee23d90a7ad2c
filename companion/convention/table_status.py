"""What the hall is told of this table: counts and kinds, from a snapshot that holds no secret."""

from math import ceil

from companion.convention.hall.messages import Part, TableStatus
from companion.engine.views import Snapshot
from companion.rules.party import MAX_TRAVELLERS


def status_of(
    snapshot: Snapshot, now: float, camera_fault: str | None, pins_fault: str | None
) -> TableStatus:
    view, clock = snapshot.on_screen, snapshot.clock
    players = len(view["players"])
    faults: dict[Part, str | None] = {
        "camera": camera_fault,
        "pins": pins_fault,
        "storage": snapshot.storage_fault,
    }
    table_status = TableStatus(
        state="seated" if players else "free",
        game=view["game"]["name"] if view["game"] else "journey" if view["journey"] else None,
        seconds_left=ceil(clock.left(now)) if clock else None,
        running=bool(clock and clock.running),
        players=players,
        seats_free=MAX_TRAVELLERS - players,
        faults=tuple(part for part, fault in faults.items() if fault),
    )
    if not view["slot"]:
        return table_status
    slot_clock = snapshot.slot_clock
    return table_status.model_copy(
        update={
            "state": "slot" if slot_clock else "free",
            "seconds_left": slot_clock and ceil(slot_clock.at(now).left),
            "running": bool(slot_clock and slot_clock.running),
            "seats_free": view["slot"]["setup"]["most"] - players,
        }
    )
