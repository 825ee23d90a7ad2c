"""A content pack once it has been read: words, encounters and links to cards, and never any code."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, ValidationError, ValidatorFunctionWrapHandler, field_validator

from companion.packs.builtin_words import builtin_prison
from companion.rules.content import TERRAINS, Terrain
from companion.rules.modes.slot.programme import Acts
from companion.rules.party import Item, Need
from companion.rules.prison_book import PrisonBook
from companion.rules.role_book import RoleBook
from companion.rules.scripted.steps import Parts, key_of
from companion.rules.written import Text, Written
from companion.text.translation import gettext, language
from companion.text.words import translated

FORMAT = 1
Title = Annotated[str, StringConstraints(strict=True, pattern=r"\S", max_length=255)]


class About(Written):
    """pack.toml."""

    format: Literal[1]
    title: Title
    credit: Text | None = None


class Page(Written):
    """One file of encounters/."""

    title: Title
    blurb: Text | None = None
    cards: tuple[Title, ...] = ()
    terrains: Annotated[tuple[Terrain, ...], Field(min_length=1)] = TERRAINS
    excludes: tuple[Need, ...] = ()
    """Whom it would leave out."""
    items: tuple[Item, ...] = ()
    """Those that help, besides any that the steps name."""
    story: Text
    challenge: Text
    help: Text | None = None
    closing: Text | None = None
    bargain: Text | None = None
    """The rule of the card that shares this title."""
    steps: Parts

    def texts(self, name: str) -> Iterator[tuple[str, str]]:
        for field in "title", "blurb", "story", "challenge", "help", "closing", "bargain":
            if text := getattr(self, field):
                yield f"encounter.{name}.{field}", text
        for part, steps in self.steps.items():
            for index, step in enumerate(steps):
                key = key_of(name, part, index)
                yield from ((key + ending, text) for ending, text in step.texts().items())


class Link(Written):
    """What cards.toml says of one card."""

    encounter: Title | Literal[False] | None = None
    """False for a card that leads to no encounter of its own, whatever its title or spirit."""
    bargain: Text | None = None

    @field_validator("encounter", mode="wrap")
    @classmethod
    def _is_a_name_or_false(cls, value: object, check: ValidatorFunctionWrapHandler) -> object:
        try:
            return check(value)
        except ValidationError:
            raise ValueError(gettext("it should be an encounter's name in double quotes, or false")) from None


class Programme(Written):
    """One table of programmes.toml: what a convention slot plays."""

    title: Title
    invitation: Text
    welcome: Text
    ending: Text
    play: Acts

    def texts(self, name: str) -> Iterator[tuple[str, str]]:
        return ((f"programme.{name}.{field}", text) for field, text in self if isinstance(text, str))


class Pack(Written):
    about: About
    words: dict[str, str] = {}
    encounters: dict[str, Page] = {}
    cards: dict[str, Link] = {}
    programmes: dict[str, Programme] = {}
    role_books: dict[str, RoleBook] = {}
    prison: PrisonBook = PrisonBook()
    """What it adds to the built-in one, or changes in it."""
    translations: dict[str, dict[str, str]] = {}
    """Of its own texts, by language and key."""
    media: dict[str, str] = {}
    """The name of each picture and sound, and a hash of it. They stay in the pack's folder."""

    @classmethod
    def restored(cls, stored: str) -> Self:
        pack = cls.model_validate_json(stored)
        vars(pack)["stored"] = stored  # so that it keeps its edition, however a later version would write it
        return pack

    def over(self, base: "Pack") -> "Pack":
        """This pack, with whatever it lacks taken from `base`."""
        return Pack(
            about=self.about,
            words=base.words | self.words,
            encounters=self.encounters | base.encounters | self.encounters,  # its own come first
            cards=base.cards | self.cards,
            programmes=base.programmes | self.programmes,
            role_books=base.role_books | self.role_books,
            prison=self.prison,
            translations=self.translations,
            media=self.media,
        )

    def in_language(self, key: str, text: str | None = None) -> str:
        """One of its texts, in the box's language if it or the box has a translation."""
        own = self.translations.get(language().code, {}).get(key)
        return own or translated(key, self.texts.get(key, "") if text is None else text)

    def shown_title(self, encounter: str) -> str:
        return self.in_language(f"{'encounter.' * (encounter in self.encounters)}{encounter}.title")

    def title_of(self, encounter: str) -> str:
        page = self.encounters.get(encounter)
        return page.title if page else self.texts.get(f"{encounter}.title", "")

    @cached_property
    def whole_prison(self) -> PrisonBook:
        return self.prison.over(builtin_prison())

    @cached_property
    def texts(self) -> dict[str, str]:
        pages: list[tuple[str, Page | Programme]] = [*self.encounters.items(), *self.programmes.items()]
        prison = dict(self.whole_prison.texts())
        games = dict(pair for name, book in self.role_books.items() for pair in book.texts(name))
        about = {f"pack.{field}": text for field, text in self.about if isinstance(text, str)}
        return (
            about
            | prison
            | games
            | self.words
            | dict(pair for name, page in pages for pair in page.texts(name))
        )

    @cached_property
    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @cached_property
    def edition(self) -> str:
        return hashlib.sha256(self.stored.encode()).hexdigest()[:20]
