"""How a stored `State` is brought up to date, a version at a time. A game lists its own in its class."""

from companion.rules.versions import Migration, Stored


def _one_mode(state: Stored) -> None:
    """1 to 2: the fields `journey`, `slot` and `sought` become one `mode`."""
    journey, slot, sought = state.pop("journey"), state.pop("slot"), state.pop("sought")
    if slot:
        state["mode"] = {"kind": "slot", **slot}
    elif journey:
        state["mode"] = {"kind": "journey", **journey}
    else:
        state["mode"] = {"kind": "free", "sought": sought}


def _a_slot_keeps_its_scenes(state: Stored) -> None:
    """2 to 3: the prison has more scenes, which would change what a seated group draws."""
    if state["mode"]["kind"] == "slot":
        state["mode"]["new_scenes"] = False


STATE_MIGRATIONS: tuple[Migration, ...] = (_one_mode, _a_slot_keeps_its_scenes)
