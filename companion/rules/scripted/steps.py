"""An encounter's script: named parts, each a list of steps."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from companion.rules.party import ITEMS, Item
from companion.rules.scripted.box_steps import Each, Effect, If
from companion.rules.scripted.chance_steps import Lot, Reveal, Secret
from companion.rules.scripted.step import Step
from companion.rules.scripted.table_steps import Ask, Card, Clock, Poll, Say
from companion.rules.written import Word

KINDS: dict[str, type[Step]] = {
    "say": Say, "clock": Clock, "poll": Poll, "ask": Ask,
    "card": Card, "if": If, "effect": Effect, "each": Each,
    "lot": Lot, "secret": Secret, "reveal": Reveal,
}  # fmt: skip


def kind_of(step: object) -> str | None:
    """A step is known by the one key that it starts with."""
    if isinstance(step, dict):
        return next((key for key in step if key in KINDS), None)
    return next((name for name, kind in KINDS.items() if isinstance(step, kind)), None)


AnyStep = Annotated[
    Annotated[Say, Tag("say")]
    | Annotated[Clock, Tag("clock")]
    | Annotated[Poll, Tag("poll")]
    | Annotated[Ask, Tag("ask")]
    | Annotated[Card, Tag("card")]
    | Annotated[If, Tag("if")]
    | Annotated[Effect, Tag("effect")]
    | Annotated[Each, Tag("each")]
    | Annotated[Lot, Tag("lot")]
    | Annotated[Secret, Tag("secret")]
    | Annotated[Reveal, Tag("reveal")],
    Discriminator(kind_of),
]
Part = Annotated[list[AnyStep], Field(min_length=1, max_length=50)]
Parts = Annotated[dict[Word, Part], Field(max_length=50)]
"""An encounter's steps, in named runs. Play begins at the part called `start`."""

START = "start"


def key_of(encounter: str, part: str, index: int) -> str:
    """Where a step's text is among the pack's words."""
    return f"encounter.{encounter}.steps.{part}.{index + 1}"


def marks_read_by(parts: Parts) -> set[Literal["suit", "number"]]:
    """What the table must be able to read on a turned card to follow this encounter."""
    steps = [step for part in parts.values() for step in part]
    tests = [step for step in steps if isinstance(step, If)]
    tested = [
        str(name) for test in tests for name in (test.name, test.same_as, test.at_least, test.more_than)
    ]
    marks = set[Literal["suit", "number"]]()
    for card in (step.keep for step in steps if isinstance(step, Card)):
        if f"{card}_suit" in tested:
            marks.add("suit")
        if any(name.startswith((f"{card}_number", f"{card}_odd")) for name in tested):
            marks.add("number")
    return marks


def items_used_by(parts: Parts) -> set[Item]:
    steps = [step for part in parts.values() for step in part]
    named = {step.item for step in steps if isinstance(step, Clock | Poll)}
    tested = {name for step in steps if isinstance(step, If) for name in (step.name, step.carries)}
    return {item for item in ITEMS if item in named or item in tested}


def items_that_need_a_blessing(parts: Parts) -> frozenset[Item]:
    """Those whose holder is tested for one."""
    steps = (step for part in parts.values() for step in part)
    tested = {step.name for step in steps if isinstance(step, If) and step.holds == "blessing"}
    return frozenset(item for item in ITEMS if item in tested)


def tallied(parts: Parts, first: str) -> set[str]:
    """Every answer that an `each` over this part adds up."""
    reached = [first]
    for part in reached:
        reached += {to for step in parts[part] for to in step.jumps() if to in parts} - {*reached}
    return {name for part in reached for step in parts[part] if (name := step.tallied_answer)}
