"""An encounter that a host is writing on the tablet: its file, seen as the fields of a form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

import tomlkit

from companion.content import BUILTIN
from companion.packs.edits import Edit, multiline, name_for
from companion.packs.files import ABOUT, Files, builtin_files
from companion.packs.loader import read_pack
from companion.packs.problems import BrokenPack, Fault, step_place
from companion.packs.schema import Pack, Page
from companion.rules.party import NEEDS
from companion.rules.scripted.steps import KINDS, key_of, kind_of
from companion.text.toml_errors import parse_toml

PAGE_TEXTS = "title", "blurb", "story", "challenge", "help", "closing", "bargain"
STEP_TEXTS = "say", "clock", "poll", "ask", "card", "stop", "yes", "no"
STEP_NUMBERS = "seconds", "up_to", "at_least", "more_than", "count", "most"


class Field(NamedTuple):
    name: str
    """Its path in the file, with dots."""
    key: str
    value: str | int


class StepForm(NamedTuple):
    part: str
    place: str
    """As a fault names it."""
    fields: list[Field]
    rest: dict[str, object]
    """What can be changed only in the file's text."""


@cache
def starters() -> dict[str, "Draft"]:
    return {path.stem: Draft(path.read_text("utf-8")) for path in sorted(BUILTIN.glob("starters/*.toml"))}


def starter_texts() -> dict[str, str]:
    pages = {f"starter-{name}": Page.model_validate(draft.page) for name, draft in starters().items()}
    return dict(pair for name, page in pages.items() for pair in page.texts(name))


@dataclass(frozen=True)
class Draft:
    source: str
    name: str | None = None
    """Of the encounter that it changes."""

    @classmethod
    def of(cls, name: str, files: Files) -> Self | None:
        content = {**builtin_files(), **files}.get(f"encounters/{name}.toml")
        return None if content is None else cls(content.decode("utf-8-sig"), name)

    @property
    def page(self) -> dict[str, Any]:
        return parse_toml(self.source)

    def faults(self) -> list[Fault]:
        try:
            read_pack({ABOUT: b'format = 1\ntitle = "-"', "encounters/draft.toml": self.source.encode()})
        except BrokenPack as broken:
            return broken.faults
        return []

    def fields(self) -> list[Field]:
        return [Field(key, key, self.page.get(key, "").strip()) for key in PAGE_TEXTS]

    def steps(self) -> Iterator[StepForm]:
        for part, steps in self.page["steps"].items():
            for index, step in enumerate(steps):
                at = f"steps.{part}.{index}"
                fields = [
                    Field(f"{at}.{key}", key, value)
                    for key, value in step.items()
                    if key in STEP_TEXTS or (key in STEP_NUMBERS and isinstance(value, int))
                ]
                fields += (
                    Field(f"{at}.options.{one}", "options", text)
                    for one, text in step.get("options", {}).items()
                )
                rest = {key: value for key, value in step.items() if key not in (one.key for one in fields)}
                yield StepForm(part, step_place(part, index), fields, rest)

    def fits_a_form(self) -> bool:
        """Whether it is whole enough, mistakes or not."""
        try:
            return bool(self.fields() and [*self.steps()]) and all(
                kind_of(step) for steps in self.page["steps"].values() for step in steps
            )
        except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
            return False

    def filled(self, form: Mapping[str, str]) -> Self:
        """With what has been changed in the form. The rest of the file stays as it was written."""
        document = tomlkit.parse(self.source)
        for field in *self.fields(), *(field for step in self.steps() for field in step.fields):
            typed = "\n".join(form.get(field.name, str(field.value)).strip().splitlines())
            if typed == str(field.value).strip():
                continue
            *path, key = field.name.split(".")
            table: Any = document
            for piece in path:
                table = table[int(piece) if isinstance(table, list) else piece]
            if isinstance(field.value, int):
                table[key] = int(typed) if typed.isdecimal() and len(typed) < 10 else 0
            elif not (typed or path) and key not in ("title", "story", "challenge"):
                del table[key]
            else:
                table[key] = multiline(typed) if "\n" in typed else typed
        document["excludes"] = [need for need in NEEDS if f"excludes.{need}" in form]
        if [card := form.get("card", "")] != (self.page.get("cards") or [""])[:1]:
            document["cards"] = [card] * bool(card)
        return replace(self, source=tomlkit.dumps(document))

    def in_language(self, name: str, pack: Pack) -> Self:
        """With its texts as the table hears them, for a host who does not read the original."""
        return self._with_texts(
            {field: pack.in_language(_key_of(name, field), text) for field, text in self._texts().items()}
        )

    def as_written(self, original: "Draft", pack: Pack) -> Self:
        """With the original's words wherever their translation was left alone, so that none are lost."""
        written, shown = original._texts(), original.in_language(str(original.name), pack)._texts()
        return self._with_texts(
            {field: written[field] for field, text in self._texts().items() if shown.get(field) == text}
        )

    def _texts(self) -> dict[str, str]:
        if not self.fits_a_form():
            return {}
        fields = *self.fields(), *(field for step in self.steps() for field in step.fields)
        return {field.name: field.value.strip() for field in fields if isinstance(field.value, str)}

    def _with_texts(self, texts: dict[str, str]) -> Self:
        if texts.items() <= self._texts().items():
            return self
        needs = {f"excludes.{need}": "on" for need in self.page.get("excludes", ())}
        return self.filled(texts | needs | {"card": next(iter(self.page.get("cards", ())), "")})

    def edit(self, files: Files) -> Edit:
        """For a draft with no faults. A new one `replaces` any that has its title."""
        encounters = read_pack(files).encounters
        name = self.name if self.name in encounters else name_for(self.page["title"], encounters)
        return Edit(
            {f"encounters/{name}.toml": self.source.encode()}, name != self.name and name in encounters
        )


def _key_of(encounter: str, field: str) -> str:
    """The key of the text in a field of the form."""
    if not field.startswith("steps."):
        return f"encounter.{encounter}.{field}"
    _, part, index, ending = field.split(".", 3)
    return key_of(encounter, part, int(index)) + ("" if ending in KINDS else f".{ending}")
