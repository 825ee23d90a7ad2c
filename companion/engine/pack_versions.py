"""Which pack a table plays by: its stored copy while a journey or an encounter lasts, else the chosen one."""

from dataclasses import dataclass

from companion.decks.model import Deck
from companion.packs.links import Links
from companion.packs.loader import builtin_pack
from companion.packs.schema import Pack
from companion.rules.state import State
from companion.rules.versions import CannotOpen
from companion.storage.journal import Journal
from companion.text.words import Words


@dataclass(frozen=True)
class PackVersion:
    """A pack as it reads with one deck."""

    links: Links
    words: Words


class PackVersions:
    def __init__(self, journal: Journal, base: Words) -> None:
        """`base` has the words that were added to the box after a copy was stored."""
        self.chosen = builtin_pack()
        self.chosen_is_broken = False
        self._journal = journal
        self._base = base
        self._last: PackVersion | None = None

    def choose(self, pack: Pack | None) -> None:
        self.chosen, self.chosen_is_broken = pack or builtin_pack(), pack is None

    def of(self, state: State, deck: Deck) -> PackVersion:
        wanted, last = state.edition or self.chosen.edition, self._last
        if last and last.links.pack.edition == wanted and last.links.deck == deck:
            return last
        is_chosen = wanted == self.chosen.edition
        links = Links(self.chosen if is_chosen else self._stored(wanted), deck)
        self._last = PackVersion(links, Words({**self._base.texts, **links.pack.texts, **links.suit_names()}))
        return self._last

    def _stored(self, edition: str) -> Pack:
        try:
            return Pack.restored(self._journal.pack(edition))
        except ValueError:
            raise CannotOpen("its copy of the pack is missing, or does not fit this version") from None

    def keep(self, state: State) -> None:
        if state.edition == self.chosen.edition:
            self._journal.keep_pack(state.edition, self.chosen.stored)
