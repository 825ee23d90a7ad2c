"""A large state is stored as its difference from the one before, so a long game's journal grows evenly.

A delta is {"~": {key: change}, "-": [removed keys]}. A change is a delta in its turn; {"keep": N, "+": items}
for a list that begins as before; {"=": object} for a new object; or else the new value itself.
"""

from itertools import takewhile
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from companion.text.translation import gettext

Stored = dict[str, Any]

ALWAYS_WHOLE_BYTES = 4000


class StateText(NamedTuple):
    whole: str
    since_whole: int = 0
    """The length of the deltas that lead here from the last state that was stored whole."""

    def followed_by(self, whole: str) -> tuple[str, "StateText"]:
        """What to store for the next state. It is whole again once the deltas outweigh it."""
        if len(whole) > max(ALWAYS_WHOLE_BYTES, self.since_whole):
            delta = to_json(_change(from_json(self.whole), from_json(whole))).decode()
            return delta, StateText(whole, self.since_whole + len(delta))
        return whole, StateText(whole)


def is_delta(stored: Stored) -> bool:
    return "~" in stored


def applied(before: Any, change: Any) -> Any:
    """The value after a change. `before` is changed in place. Raises ValueError if they do not fit."""
    try:
        if not isinstance(change, dict):
            return change
        if "=" in change:
            return change["="]
        if "+" in change:
            before[change["keep"] :] = change["+"]
            return before
        for key in change.get("-", ()):
            del before[key]
        before.update({key: applied(before.get(key), inner) for key, inner in change["~"].items()})
    except (LookupError, TypeError, AttributeError):
        raise ValueError(gettext("a saved move is damaged")) from None
    return before


def _change(before: Any, after: Any) -> Any:
    if isinstance(after, dict):
        if not isinstance(before, dict) or not _keeps_order(before, after):
            return {"=": after}
        changed = {
            key: _change(before.get(key), one) for key, one in after.items() if _differs(key, before, one)
        }
        removed = [key for key in before if key not in after]
        return {"~": changed, "-": removed} if removed else {"~": changed}
    # Lists of plain numbers stay whole, so that a backup can find a journey's lots and hide them.
    if isinstance(after, list) and isinstance(before, list) and after and not isinstance(after[0], int):
        kept = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False)))
        if kept and to_json(before[:kept]) == to_json(after[:kept]):
            return {"keep": kept, "+": after[kept:]}
    return after


def _differs(key: str, before: Stored, value: object) -> bool:
    """By their JSON, since Python takes 1 for true, and ignores the order of keys, which is that of seats."""
    return key not in before or to_json(before[key]) != to_json(value)


def _keeps_order(before: Stored, after: Stored) -> bool:
    kept = [key for key in before if key in after]
    return kept == list(after)[: len(kept)]
