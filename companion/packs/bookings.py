"""What an imported page's outcome seems to book. It is a guess, which the owner sees and can change."""

import re
from collections.abc import Iterator
from typing import Literal, get_args

from companion.text.translation import N_

Booking = Literal["take_blessing", "take_bargain", "give_blessing", "give_bargain", "curse"]
BOOKINGS: tuple[Booking, ...] = get_args(Booking)
"""Losses first, since it is the newest card that is taken."""
LABELS: dict[Booking, str] = {
    "take_blessing": N_("Blessings lost"),
    "take_bargain": N_("Bargains given up"),
    "give_blessing": N_("Blessings gained"),
    "give_bargain": N_("Bargains taken"),
    "curse": N_("a Curse"),
}

GAINING = r"gain|win|won|receiv|earn|claim|tak|get|keep|award|grant"
LOSING = r"los[eit]|discard|forfeit|surrender|g[ai]v\w+ (?:up|back)"
VERB = re.compile(rf"\b(?:{GAINING}|(?P<losing>{LOSING}))")
DENIAL = re.compile(
    r"n['’]t\b|\b(?:not|no|nobody|none|never|neither|nor|without|cannot"
    r"|avoids?|escapes?|lifts?|spared|instead of)\b"
)
LIFTED = re.compile(r"s? (?:is|are) (?:lifted|not)\b")
NEW_CLAUSE = re.compile(r"[,;:]|\b(?:but|and|who|that)\b")
RELATIVE_CLAUSE = re.compile(rf"\b(?:who|whoever|that)\b.*(?={VERB.pattern})")


def bookings_in(text: str, result: str) -> list[Booking]:
    usual = "blessing" if result == "passed" else "curse"
    found = set(_named_in(text.lower() or usual))
    return [one for one in BOOKINGS if one in found and (one != "curse" or result == "failed")]


def _named_in(text: str) -> Iterator[str]:
    """A boon is given or taken by the last verb before it in its sentence, or else by the first one after."""
    for sentence in re.split(r"[.!?\n]", text):
        for named in re.finditer("blessing|bargain|curse", sentence):
            before = sentence[max(0, named.start() - 200) : named.start()]
            # In "whoever did not run gains a Blessing", the denial is not of the gain.
            clause = NEW_CLAUSE.split(RELATIVE_CLAUSE.sub(",", before))[-1]
            if len(DENIAL.findall(clause)) % 2 or LIFTED.match(sentence, named.end()):
                continue
            verbs = [*VERB.finditer(before)][-1:] or [
                *VERB.finditer(sentence, named.end(), named.end() + 200)
            ]
            does = "take" if verbs and verbs[0]["losing"] else "give"
            yield "curse" if named[0] == "curse" else f"{does}_{named[0]}"
