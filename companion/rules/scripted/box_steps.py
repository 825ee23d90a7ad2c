"""The steps that the box takes by itself: if, effect and each."""

from collections.abc import Iterator
from typing import Literal, Self, get_args

from pydantic import Field, StrictInt, model_validator

from companion.rules.party import ITEMS, Boon, Item, Party
from companion.rules.scene import Scene
from companion.rules.scripted.answers import Answers
from companion.rules.scripted.bookings import Booking
from companion.rules.scripted.known import Known, misuse_of
from companion.rules.scripted.step import Runner, Step
from companion.rules.written import Word
from companion.text.suggestions import instead_of
from companion.text.translation import gettext

COUNTABLE = ("players", "number", "yes or no")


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
            raise ValueError(gettext("an `if` takes one test: split it into two steps"))
        if not (self.then or self.else_):
            raise ValueError(gettext("an `if` leads nowhere without `then` or `else`: name a part"))
        return self

    def run(self, script: Runner, scene: Scene) -> None:
        script.leave((self.then if self.is_met(script.answers, scene.party) else self.else_) or self.goto)

    def is_met(self, answers: Answers, party: Party) -> bool:
        if self.carries:
            return any(seat in answers.players[self.carries] for seat in answers.players[self.name])
        if self.holds:
            return any(party.travellers[seat].pile(self.holds) for seat in answers.players[self.name])
        if self.same_as:
            return answers.value(self.name) == answers.value(self.same_as)
        if isinstance(self.is_, str):
            return answers.value(self.name) == self.is_
        number = answers.number(self.name)
        if self.is_ is not None:
            return number == self.is_
        if self.at_least is not None:
            return number >= answers.number(self.at_least)
        return number > answers.number(self.more_than or 0)

    def check(self, known: Known) -> Iterator[str]:
        name, kind = self.name, known.get(self.name)
        if kind in (None, "secret") or self.carries or self.holds:
            yield from misuse_of(name, known, "players")
        elif kind == "cards":
            yield gettext(
                "cards are tested by %(name)s_number, %(name)s_suit or %(name)s_odd: use one of those",
                name=name,
            )
        elif self.same_as:
            yield from misuse_of(self.same_as, known, kind)
        elif isinstance(self.is_, str):
            words = ("yes", "no") if kind == "yes or no" else kind if isinstance(kind, tuple) else ()
            if self.is_ not in words:
                fix = instead_of(self.is_, words)
                yield gettext(
                    '"%(name)s" can never be "%(word)s": %(fix)s', name=name, word=self.is_, fix=fix
                )
        elif isinstance(kind, tuple):
            values = {"name": name, "words": ", ".join(kind), "word": kind[0]}
            yield gettext('"%(name)s" is one of %(words)s: test it with, say, is = "%(word)s"', **values)
        elif isinstance(other := self.at_least or self.more_than, str):
            yield from misuse_of(other, known, *COUNTABLE)

    def jumps(self) -> list[str]:
        return [part for part in (self.goto, self.then, self.else_) if part]

    @property
    def ends_its_part(self) -> bool:
        return bool(self.goto or (self.then and self.else_))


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
            raise ValueError(gettext("a Curse is the party's: remove `what` and `who`"))
        if self.does != "curse" and not (self.what and self.who):
            raise ValueError(gettext('effect = "%(does)s" needs both `what` and `who`', does=self.does))
        if self.does == "convert" and self.what in ITEMS:
            raise ValueError(gettext('only what = "blessing" or "bargain" can be converted'))
        if self.to and self.does != "take":
            raise ValueError(gettext('`to` goes with effect = "take": use `who` here'))
        if self.using and (self.does != "give" or self.what not in get_args(Boon)):
            raise ValueError(gettext("`using` goes with giving a Blessing or a Bargain: remove it"))
        return self

    def run(self, script: Runner, scene: Scene) -> None:
        answers = script.answers
        card = answers.cards[self.using][0] if self.using else script.role
        to = next(iter(answers.players[self.to]), None) if self.to else None
        players = answers.among(self.who, self.but) if self.who else [None]
        script.deeds += [
            Booking(does=self.does, card=card, what=self.what, player=one, to=to) for one in players
        ]
        script.leave(self.goto)

    def check(self, known: Known) -> Iterator[str]:
        for name in self.who, self.but, self.to:
            yield from misuse_of(name, known, "players")
        yield from misuse_of(self.using, known, "cards")


class Each(Step):
    """Runs a part once for each traveller, from the Reader."""

    part: Word = Field(alias="each")
    who: Word = "everyone"
    but: Word | None = None

    def run(self, script: Runner, scene: Scene) -> None:
        script.repeat(scene, self.part, script.answers.among(self.who, self.but))

    def check(self, known: Known) -> Iterator[str]:
        for name in self.who, self.but:
            yield from misuse_of(name, known, "players")
