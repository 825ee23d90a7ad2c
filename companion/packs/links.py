"""What each card of a deck means under a pack: its encounters, its Bargain, its number and its suit."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from companion.decks.model import Card, Deck
from companion.decks.spirits import SPIRITS, Spirit
from companion.packs.problems import Fault
from companion.packs.schema import Link, Pack
from companion.rules.content import SUITS, CardFacts, Content
from companion.rules.games import ROLE_GAMES
from companion.rules.scripted.steps import marks_read_by
from companion.text.translation import gettext, listed

RANKS = 13


def plain(title: str) -> str:
    """Normalise a title, so that “The Widow’s Shears” and widows_shears are the same."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", unicodedata.normalize("NFKC", title).casefold()))
    return "-".join(words[1:] if words[:1] == ["the"] and words[1:] else words) or title


SPIRIT_TITLED = {plain(title): spirit for spirit in SPIRITS.values() for title in (spirit.id, spirit.name)}


class Links:
    """A link in cards.toml wins; then an encounter that shares the card's title or lists it, ours last."""

    def __init__(self, pack: Pack, deck: Deck) -> None:
        self.pack, self.deck = pack, deck
        self._made = {plain(card): link for card, link in pack.cards.items()}
        self._titled = {
            plain(title): game for game in ROLE_GAMES for title in (game, pack.title_of(game) or game)
        }
        self._claims: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for order, (name, page) in enumerate(pack.encounters.items()):
            self._titled.setdefault(plain(page.title), name)
            for card in page.title, *page.cards:
                self._claims[plain(card)].append((order, name))
        self._suits = list(dict.fromkeys(card.suit for card in deck.cards if card.suit))
        shown = {mark for mark in ("suit", "number") if _most_cards_show(mark, deck)}
        self.content = Content(
            edition=pack.edition,
            scripts={name: page.steps for name, page in pack.encounters.items()},
            terrains={name: page.terrains for name, page in pack.encounters.items()},
            cards={card.id: self._facts(card, place) for place, card in enumerate(deck.cards)},
            unsuited=frozenset(
                name for name, page in pack.encounters.items() if not marks_read_by(page.steps) <= shown
            ),
        )

    def made_for(self, card: Card) -> Link:
        return next((self._made[name] for name in _names_of(card) if name in self._made), Link())

    def encounters_of(self, card: Card) -> tuple[str, ...]:
        names = _names_of(card)
        games = (game for game in ROLE_GAMES if game in map(self._titled.get, names))
        claims = sorted(claim for name in names for claim in self._claims.get(name, ()))
        closest_first = self.made_for(card).encounter, card.role, *games, *(name for _, name in claims)
        return tuple(dict.fromkeys(filter(None, closest_first)))

    def bargain_of(self, card: Card) -> str | None:
        """An encounter's rule is for the card of that title, or one that was linked to it by hand."""
        made, spirit = self.made_for(card), _spirit_of(card)
        pages = made.encounter, *(self._titled.get(name) for name in _names_of(card))
        keys = [f"encounter.{page}.bargain" for page in pages] + ([f"bargains.{spirit.id}"] if spirit else [])
        return made.bargain or next(filter(None, map(self.pack.texts.get, keys)), None)

    def suit_names(self) -> dict[str, str]:
        """What this deck calls each of the four suits, where it has a name of its own."""
        names: dict[str, dict[str, None]] = defaultdict(dict)
        for card in self.deck.cards:
            if card.suit and card.suit not in SUITS:
                names[self.content.cards[card.id].suit][card.suit.capitalize()] = None
        return {f"suits.{suit}": listed(own, "or") for suit, own in names.items()}

    def _facts(self, card: Card, place: int) -> CardFacts:
        """A card that was taught with no number or suit takes one from its place in the deck."""
        if card.suit in SUITS:
            suit = card.suit
        else:
            suit = SUITS[(self._suits.index(card.suit) if card.suit else place) % len(SUITS)]
        number = place % RANKS + 1 if card.number is None else card.number
        namesake = next(filter(None, map(self._titled.get, _names_of(card))), None)
        return CardFacts(number, suit, self.encounters_of(card), namesake)


def stray_links(pack: Pack, decks: Iterable[Deck]) -> Iterator[Fault]:
    """The `cards` that none of these decks has. They are not mistakes, since a deck may yet be taught."""
    cards = [card for deck in decks for card in deck.cards]
    known = {name: name for card in cards for name in _names_of(card)} | {plain(c.id): c.id for c in cards}
    for name, page in pack.encounters.items():
        for card in (card for card in page.cards if plain(card) not in known):
            turned_round = plain(card)[1:] + plain(card)[:1]  # D3 for 3D
            close = [turned_round] if turned_round in known else get_close_matches(plain(card), known, n=1)
            fix = gettext('write "%(name)s"', name=known[close[0]]) if close else gettext("correct it")
            warning = gettext(
                'no card is known as "%(card)s": unless a taught deck has it, %(fix)s', card=card, fix=fix
            )
            yield Fault(f"encounters/{name}.toml", "cards", warning)


def _most_cards_show(mark: str, deck: Deck) -> bool:
    return 2 * sum(getattr(card, mark) is not None for card in deck.cards) > len(deck.cards)


def _spirit_of(card: Card) -> Spirit | None:
    return SPIRITS.get(card.spirit or "") or SPIRIT_TITLED.get(plain(card.name))


def _names_of(card: Card) -> list[str]:
    spirit = _spirit_of(card)
    return [plain(name) for name in (card.id, card.name, *((spirit.id, spirit.name) if spirit else ()))]
