"""The steps that wait for the table: say, clock, poll, ask and card."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt, model_validator

from companion.rules.content import SUITS
from companion.rules.encounter import Result
from companion.rules.fields import Flag, Seat, Seconds
from companion.rules.party import Item
from companion.rules.scene import Scene
from companion.rules.scripted.known import Known, misuse_of
from companion.rules.scripted.prompts import Prompt
from companion.rules.scripted.step import Runner, Step
from companion.rules.written import Text, Word
from companion.text.translation import gettext

Options = Annotated[dict[Word, Text], Field(min_length=2, max_length=12)]


class Say(Step):
    text: Text = Field(alias="say")
    result: Result | None = None
    """Makes this the outcome, which ends the encounter."""
    wait: Flag = False
    """The table has something to do, so the narrator waits for it."""

    def run(self, script: Runner, scene: Scene) -> None:
        if self.result:
            script.finish(scene, self.result)
        else:
            script.wait_for(Prompt(wants="say", key=script.key, wait=self.wait))

    def texts(self) -> dict[str, str]:
        return {"": self.text}

    @property
    def ends_its_part(self) -> bool:
        return bool(self.goto or self.result)


class Clock(Step):
    """A countdown keeps whether it was beaten, a stopwatch its seconds, and turns whoever ran out of time."""

    text: Text = Field(alias="clock")
    kind: Literal["countdown", "stopwatch", "turns"] = "countdown"
    seconds: Seconds
    up_to: Seconds | None = None
    """The box draws the time, from `seconds` to this, and hides it."""
    who: Word = "everyone"
    laps: Annotated[StrictInt, Field(ge=1, le=20)] = 1
    item: Item | None = None
    extra: Annotated[StrictInt, Field(ge=-600, le=600)] = 5
    """The seconds that the item adds, if one of `who` carries it."""
    stop: Text | None = None
    """The label of the button that stops it."""
    hidden: Flag = False
    fixed: Flag = False
    """It is not lengthened for a party with needs, since longer would be no easier."""
    wait: Flag = False
    """The table must get ready, so the narrator does not start it. Nor does it ever start a stopwatch."""
    keep: Word | None = None

    def run(self, script: Runner, scene: Scene) -> None:
        timed = script.answers.among(self.who)
        if self.kind == "turns" and not timed:
            _answer_unasked(script, self.keep, [], self.goto)
            return
        spread = max(0, (self.up_to or 0) - self.seconds)
        drawn = scene.chance.roll(f"clock {script.key} {timed}", spread + 1) - 1 if spread else 0
        helped = self.item and set(script.answers.players[self.item]) & set(timed)
        prompt = Prompt(
            wants="ready",
            key=script.key,
            players=timed * self.laps if self.kind == "turns" else [],
            item=self.item if helped else None,
            extra=self.extra if helped else 0,
            clock=self.kind,
            seconds=self.seconds + drawn,
            hidden=self.hidden or bool(spread),
            fixed=self.fixed,
            wait=self.wait or self.kind == "stopwatch",
        )
        script.wait_for(prompt)

    def check(self, known: Known) -> Iterator[str]:
        return misuse_of(self.who, known, "players")

    def texts(self) -> dict[str, str]:
        return {"": self.text} | ({".stop": self.stop} if self.stop else {})

    def keeps(self) -> Known:
        kinds: Known = {"countdown": "yes or no", "stopwatch": "number", "turns": "players"}
        return {self.keep: kinds[self.kind]} if self.keep else {}

    @property
    def tallied_answer(self) -> str | None:
        return None if self.kind == "turns" else self.keep


class Choice(Step):
    """What `poll` and `ask` share: one of the options is chosen, or with none, a player from `among`."""

    text: Text
    options: Options | None = None
    among: Word = "everyone"
    but: Word | Annotated[tuple[Word, ...], Field(max_length=10)] | None = None
    keep: Word

    @property
    def left_out(self) -> tuple[str, ...]:
        return (self.but,) if isinstance(self.but, str) else self.but or ()

    def offer(self, script: Runner, prompt: Prompt) -> None:
        """Fill in what there is to choose from, and ask."""
        if self.options:
            prompt.wants = "option"
            prompt.options = {one: f"{script.key}.options.{one}" for one in self.options}
        else:
            prompt.players = script.answers.among(self.among, *self.left_out)
        if prompt.options or len(prompt.players) > (prompt.wants == "player"):
            script.wait_for(prompt)
        else:
            _answer_unasked(script, self.keep, prompt.players, self.goto)

    def check(self, known: Known) -> Iterator[str]:
        for name in *self.left_out, self.among:
            yield from misuse_of(name, known, "players")

    def texts(self) -> dict[str, str]:
        return {"": self.text} | {f".options.{one}": label for one, label in (self.options or {}).items()}

    def keeps(self) -> Known:
        return {self.keep: tuple(self.options) if self.options else "players"}


class Poll(Choice):
    text: Text = Field(alias="poll")
    item: Item | None = None
    extra: Annotated[StrictInt, Field(ge=1, le=10)] = 1
    """The votes that the item adds."""
    barred: Word | None = None
    """Who has no vote."""

    def run(self, script: Runner, scene: Scene) -> None:
        barred = script.answers.players[self.barred] if self.barred else []
        carried = self.item if self.item and script.answers.among(self.item, self.barred) else None
        prompt = Prompt(
            wants="player", key=script.key, poll=True, barred=barred, item=carried, extra=self.extra
        )
        self.offer(script, prompt)

    def check(self, known: Known) -> Iterator[str]:
        yield from super().check(known)
        yield from misuse_of(self.barred, known, "players")


class Ask(Choice):
    text: Text = Field(alias="ask")
    for_: Literal["yes or no", "number", "player", "players", "option", "suit"] = Field(
        "yes or no", alias="for"
    )
    yes: Text | None = None
    no: Text | None = None
    most: Annotated[StrictInt, Field(ge=1, le=1000)] = 10

    @model_validator(mode="after")
    def _options_when_asked_for(self) -> Self:
        if (self.for_ == "option") != (self.options is not None):
            raise ValueError(gettext('`options` and for = "option" go together: give both or neither'))
        return self

    def run(self, script: Runner, scene: Scene) -> None:
        if self.for_ == "suit":
            suits = {suit: f"suits.{suit}" for suit in SUITS}
            script.wait_for(Prompt(wants="option", key=script.key, options=suits))
        elif self.for_ in ("yes or no", "number"):
            script.wait_for(Prompt(wants=self.for_, key=script.key, most=self.most))
        else:
            self.offer(script, Prompt(wants=self.for_, key=script.key))

    def texts(self) -> dict[str, str]:
        labels = {".yes": self.yes, ".no": self.no}
        return super().texts() | {ending: label for ending, label in labels.items() if label}

    def keeps(self) -> Known:
        if self.for_ == "yes or no" or self.for_ == "number":
            return {self.keep: self.for_}
        return {self.keep: SUITS} if self.for_ == "suit" else super().keeps()

    @property
    def tallied_answer(self) -> str | None:
        return self.keep if self.for_ in ("yes or no", "number") else None


class Card(Step):
    text: Text = Field(alias="card")
    count: Annotated[StrictInt, Field(ge=1, le=5)] = 1
    draw: Flag = True
    """Whether the box may draw it. Not so for a card that somebody already holds."""
    keep: Word

    def run(self, script: Runner, scene: Scene) -> None:
        script.wait_for(Prompt(wants="card", key=script.key, most=self.count, draw=self.draw))

    def texts(self) -> dict[str, str]:
        return {"": self.text}

    def keeps(self) -> Known:
        name = self.keep
        return {name: "cards", f"{name}_number": "number", f"{name}_suit": SUITS, f"{name}_odd": "yes or no"}

    @property
    def tallied_answer(self) -> str:
        return f"{self.keep}_number"


def _answer_unasked(script: Runner, keep: str | None, players: list[Seat], goto: str | None) -> None:
    """A question that has only one answer is skipped."""
    if keep:
        script.answers.forget(keep)
        script.answers.players[keep] = players
    script.leave(goto)
