"""A translator's template for some words, and what is wrong with a catalogue of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from babel.messages import Catalog

from companion.text.catalogues import forms_of, is_translated, wrong_blanks
from companion.text.translation import gettext, listed
from companion.text.words import unwrapped

SECRETS = {"betrayer": 0.1, "faithful": 0.1, "about": 0.25}
"""The endings of the keys of secret texts, and by what share those of a game may differ in length."""


def add_words(template: Catalog, texts: Iterable[tuple[str, str]]) -> Catalog:
    """A text's key is its context."""
    for key, text in texts:
        template.add(unwrapped(text), context=key).flags.discard("python-format")
    return template


def usable_words(catalogue: Catalog, texts: Mapping[str, str]) -> dict[str, str]:
    """The translation of each of these texts that has a sound one."""
    found = ((key, catalogue.get(unwrapped(text), key)) for key, text in texts.items())
    return {
        key: str(one.string) for key, one in found if one and is_translated(one) and not wrong_blanks(one)
    }


def problems_of(catalogue: Catalog, template: Catalog) -> Iterator[str]:
    def named(context: str | None, source: object) -> str:
        return context or repr(forms_of(source)[0][:70])

    changed = {one.context for one in catalogue if one.context and not template.get(one.id, one.context)}
    for wanted in (one for one in template if one.id):
        found, line = catalogue.get(wanted.id, wanted.context), named(wanted.context, wanted.id)
        if found is None and wanted.context in changed - {"card", "index"}:
            continue
        if found is None or not is_translated(found):
            yield gettext("Missing: %(line)s", line=line)
        elif blanks := wrong_blanks(found):
            yield gettext("Wrong blanks: %(line)s: %(blanks)s", line=line, blanks=", ".join(blanks))
    for stale in (one for one in catalogue if one.id and not template.get(one.id, one.context)):
        yield gettext(
            "Stale, since its original has changed or gone: %(line)s", line=named(stale.context, stale.id)
        )
    yield from unlike_secrets(
        {one.context: str(one.string) for one in catalogue if one.context and one.string}
    )


def unlike_secrets(texts: Mapping[str, str]) -> Iterator[str]:
    """A table could tell roles apart by how long each takes to read."""
    twins: dict[tuple[str, float], list[str]] = defaultdict(list)
    for key in texts:
        start, _, ending = key.rpartition(".")
        if ending in SECRETS:
            twins[start.partition(".roles.")[0], SECRETS[ending]].append(key)
    for (_, share), keys in twins.items():
        shortest, *_, longest = sorted([*keys, keys[0]], key=lambda key: len(texts[key]))
        if len(texts[longest]) - len(texts[shortest]) > share * len(texts[longest]):
            yield gettext("Secrets of unlike length: %(lines)s", lines=listed([shortest, longest]))
