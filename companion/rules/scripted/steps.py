"""The eight steps that an encounter is written in. A pack's files are parsed into these.

To the rules a step's text is opaque: views name it by key. Names such as `who` and `keep` refer to answers.
"""

from typing import Annotated, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    StrictInt,
    StringConstraints,
    Tag,
    model_validator,
)

from companion.rules.encounter import Result
from companion.rules.fields import Flag, Seconds
from companion.rules.party import ITEMS, Boon, Item

Text = Annotated[str, StringConstraints(strict=True, pattern=r"\S", max_length=20_000)]
Word = Annotated[str, StringConstraints(strict=True, pattern=r"^\w+$", max_length=40)]
Options = Annotated[dict[Word, Text], Field(min_length=2, max_length=12)]


class Written(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)


class Step(Written):
    goto: Word | None = None
    """The part that follows this step, in place of the next step."""


class Say(Step):
    text: Text = Field(alias="say")
    result: Result | None = None
    """Makes this the outcome, which ends the encounter."""


class Clock(Step):
    """A countdown keeps whether it was beaten, a stopwatch its seconds, and turns whoever ran out of time."""

    text: Text = Field(alias="clock")
    kind: Literal["countdown", "stopwatch", "turns"] = "countdown"
    seconds: Seconds
    who: Word = "everyone"
    laps: Annotated[StrictInt, Field(ge=1, le=20)] = 1
    item: Item | None = None
    extra: Annotated[StrictInt, Field(ge=-600, le=600)] = 5
    """The seconds that the item adds, if one of `who` carries it."""
    stop: Text | None = None
    """The label of the button that stops it."""
    hidden: Flag = False
    keep: Word | None = None


class Poll(Step):
    """A vote among the options, or with none, for one of the players `among`."""

    text: Text = Field(alias="poll")
    options: Options | None = None
    among: Word = "everyone"
    but: Word | None = None
    item: Item | None = None
    extra: Annotated[StrictInt, Field(ge=1, le=10)] = 1
    keep: Word


class Ask(Step):
    text: Text = Field(alias="ask")
    for_: Literal["yes or no", "number", "player", "players", "option", "suit"] = Field(
        "yes or no", alias="for"
    )
    options: Options | None = None
    yes: Text | None = None
    no: Text | None = None
    among: Word = "everyone"
    but: Word | None = None
    most: Annotated[StrictInt, Field(ge=1, le=1000)] = 10
    keep: Word

    @model_validator(mode="after")
    def _options_when_asked_for(self) -> Self:
        if (self.for_ == "option") != (self.options is not None):
            raise ValueError('`options` and for = "option" go together: give both or neither')
        return self


class Card(Step):
    text: Text = Field(alias="card")
    count: Annotated[StrictInt, Field(ge=1, le=5)] = 1
    draw: Flag = True
    """Whether the box may draw it. Not so for a card that somebody already holds."""
    keep: Word


class If(Step):
    """With no test, it holds for a yes, a number above nought, or any player."""

    name: Word = Field(alias="if")
    is_: Word | StrictInt | None = Field(None, alias="is")
    same_as: Word | None = None
    at_least: Word | StrictInt | None = None
    more_than: Word | StrictInt | None = None
    carries: Item | None = None
    holds: Boon | None = None
    then: Word | None = None
    else_: Word | None = Field(None, alias="else")

    @model_validator(mode="after")
    def _one_test_and_a_way_on(self) -> Self:
        tests = self.is_, self.same_as, self.at_least, self.more_than, self.carries, self.holds
        if sum(test is not None for test in tests) > 1:
            raise ValueError("an `if` takes one test: split it into two steps")
        if not (self.then or self.else_):
            raise ValueError("an `if` leads nowhere without `then` or `else`: name a part")
        return self


class Effect(Step):
    """`convert` turns a Bargain into a Blessing, or a Blessing into a Bargain."""

    does: Literal["give", "take", "convert", "curse"] = Field(alias="effect")
    what: Literal[Boon, Item] | None = None
    who: Word | None = None
    but: Word | None = None
    using: Word | None = None
    """The turned card to give, in place of the encounter's own."""
    to: Word | None = None
    """Who gets what is taken. Otherwise it goes back."""

    @model_validator(mode="after")
    def _has_its_objects(self) -> Self:
        if self.does == "curse" and (self.what or self.who):
            raise ValueError("a Curse is the party's: remove `what` and `who`")
        if self.does != "curse" and not (self.what and self.who):
            raise ValueError(f'effect = "{self.does}" needs both `what` and `who`')
        if self.does == "convert" and self.what in ITEMS:
            raise ValueError('only what = "blessing" or "bargain" can be converted')
        if self.to and self.does != "take":
            raise ValueError('`to` goes with effect = "take": use `who` here')
        if self.using and (self.does != "give" or self.what not in get_args(Boon)):
            raise ValueError("`using` goes with giving a Blessing or a Bargain: remove it")
        return self


class Each(Step):
    """Runs a part once for each traveller, from the Reader."""

    part: Word = Field(alias="each")
    who: Word = "everyone"
    but: Word | None = None


KINDS: dict[str, type[Step]] = {
    "say": Say, "clock": Clock, "poll": Poll, "ask": Ask,
    "card": Card, "if": If, "effect": Effect, "each": Each,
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
    | Annotated[Each, Tag("each")],
    Discriminator(kind_of),
]
Part = Annotated[list[AnyStep], Field(min_length=1, max_length=50)]
Parts = Annotated[dict[Word, Part], Field(max_length=50)]
"""An encounter's steps, in named runs. Play begins at the part called `start`."""

START = "start"


def key_of(encounter: str, part: str, index: int) -> str:
    """Where a step's text is among the pack's words."""
    return f"encounter.{encounter}.steps.{part}.{index + 1}"


def jumps_of(step: Step) -> list[str]:
    return [part for part in (step.goto, *((step.then, step.else_) if isinstance(step, If) else ())) if part]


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


def tally_name(step: Step) -> str | None:
    """The answer that an `each` adds up from this step: a number, or a yes or no."""
    match step:
        case Card():
            return f"{step.keep}_number"
        case Ask(for_="yes or no" | "number") | Clock(kind="countdown" | "stopwatch"):
            return step.keep
    return None


def tallied(parts: Parts, first: str) -> set[str]:
    """Every answer that an `each` over this part adds up."""
    reached = [first]
    for part in reached:
        reached += {to for step in parts[part] for to in jumps_of(step) if to in parts} - {*reached}
    return {name for part in reached for step in parts[part] if (name := tally_name(step))}
