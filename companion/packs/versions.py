"""Which pack a table plays by: its stored copy while a journey or an encounter lasts, else the chosen one."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.decks.model import Deck
from companion.packs.builtin_words import builtin_words
from companion.packs.links import Links
from companion.packs.loader import builtin_pack
from companion.packs.schema import Pack
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.journal_reader import JournalReader
from companion.text.translation import Language, gettext, language
from companion.text.words import Words


@dataclass(frozen=True)
class PackVersion:
    """A pack as it reads with one deck."""

    links: Links
    words: Words
    language: Language


class PackVersions:
    def __init__(
        self, journal: JournalReader, decks: Callable[[str], Deck], chosen: Pack | None = None
    ) -> None:
        self.chosen = chosen or builtin_pack()
        self._journal = journal
        self._decks = decks
        self._last: PackVersion | None = None

    def of(self, state: State) -> PackVersion:
        wanted, deck, last = state.edition or self.chosen.edition, self._decks(state.deck), self._last
        if (
            last
            and last.links.pack.edition == wanted
            and last.links.deck == deck
            and last.language is language()
        ):
            return last
        links = Links(self.chosen if wanted == self.chosen.edition else self._stored(wanted), deck)
        # The built-in words come first: they have whatever was added after the copy was stored.
        texts = Words(links.pack.texts).over(builtin_words()).texts
        words = {key: links.pack.in_language(key, text) for key, text in texts.items()} | links.suit_names()
        self._last = PackVersion(links, Words(words), language())
        return self._last

    def _stored(self, edition: str) -> Pack:
        try:
            return Pack.restored(self._journal.pack(edition))
        except ValueError:
            raise CannotOpen(
                gettext("its copy of the pack is missing, or does not fit this version")
            ) from None
