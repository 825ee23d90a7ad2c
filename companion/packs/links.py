"""What each card of a deck means under a pack: its encounters, its Bargain, its number and its suit."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache
from itertools import islice

from companion.decks.builtin import BUILTIN_DECKS
from companion.decks.model import Card, Deck
from companion.decks.spirits import SPIRITS, Spirit
from companion.packs.files import CARDS
from companion.packs.problems import Fault
from companion.packs.schema import Link, Pack, Page
from companion.rules.content import SUITS, CardFacts, Content
from companion.rules.games import ROLE_GAMES
from companion.rules.party import ITEMS, Item
from companion.rules.scripted.steps import items_that_need_a_blessing, items_used_by, marks_read_by
from companion.text.translation import gettext, in_context, listed

RANKS = 13
WORD = re.compile(r"(?:(?<!\S)[-−](?=\d))?[^\W_]+|[+×÷%$€£<=>\u2190-\u2bff\U0001f000-\U0001faff]")
"""Letters and digits, with the minus of a number; or a sign, an arrow, a suit or an emoji."""
MAX_STRAY_LINKS = 30


ARTICLES = "the"
"""Words that a title may begin with or not, between spaces. A catalogue adds its language's."""


def plain(title: str) -> str:
    """Normalise a title: “The Widow’s Shears” and widows_shears are the same, “Red 2” and “Red +2” not."""
    return _plain(title, f"{ARTICLES} {in_context('articles', ARTICLES)}")


@lru_cache(maxsize=8192)
def _plain(title: str, articles: str) -> str:
    words = WORD.findall(re.sub("['’]", "", unicodedata.normalize("NFKC", title).casefold()))
    return "-".join(words[1:] if words[1:] and words[0] in articles.split() else words) or title


SPIRIT_TITLED = {plain(title): spirit for spirit in SPIRITS.values() for title in (spirit.id, spirit.name)}


class Links:
    """A link in cards.toml wins; then an encounter that shares the card's title or lists it, ours last."""

    def __init__(self, pack: Pack, deck: Deck) -> None:
        self.pack, self.deck = pack, deck
        self._made = {
            plain(card): link for card, link in pack.cards.items() if not card.startswith(f"{deck.id}/")
        }
        self._listed: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._titled = {
            plain(title or game): game
            for game in ROLE_GAMES
            for title in (game, pack.title_of(game), pack.shown_title(game))
        }
        self._claims: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for order, (name, page) in enumerate(pack.encounters.items()):
            for title in {plain(page.title), plain(pack.shown_title(name))}:
                self._titled.setdefault(title, name)
                self._claims[title].append((order, name))
            for card in page.cards:
                self._listed[plain(card)].append((order, name))
        self._role_titles = {
            (game, name): (plain(role.title), plain(pack.in_language(f"{game}.roles.{name}.title")))
            for game, book in pack.role_books.items()
            for name, role in book.roles.items()
        }
        self._suits = list(dict.fromkeys(card.suit for card in deck.cards if card.suit))
        shown = {mark for mark in ("suit", "number") if _most_cards_show(mark, deck)}
        self.content = Content(
            edition=pack.edition,
            scripts={name: page.steps for name, page in pack.encounters.items()},
            role_books=pack.role_books,
            prison=pack.whole_prison,
            terrains={name: page.terrains for name, page in pack.encounters.items()},
            cards={card.id: self._facts(card, place) for place, card in enumerate(deck.cards)},
            excludes={name: frozenset(page.excludes) for name, page in pack.encounters.items()},
            helpful={name: _helpful_in(page, pack) for name, page in pack.encounters.items()},
            need_a_blessing={
                name: items_that_need_a_blessing(page.steps) for name, page in pack.encounters.items()
            },
            unsuited=frozenset(
                name for name, page in pack.encounters.items() if not marks_read_by(page.steps) <= shown
            ),
        )

    def made_for(self, card: Card) -> Link:
        own = self.pack.cards.get(link_key(self.deck, card))
        return self.shared_link(card) if own is None else own

    def shared_link(self, card: Card) -> Link:
        """The link that the card has from a key which is not its own, such as its spirit's."""
        own = plain(link_key(self.deck, card))
        names = (
            name
            for name in _known_as(card)
            if name != own or link_key(self.deck, card) not in self.pack.cards
        )
        return next((self._made[name] for name in names if name in self._made), Link())

    def encounters_of(self, card: Card) -> tuple[str, ...]:
        titles, made = _titles_of(card), self.made_for(card).encounter
        if made is False:
            return (card.role,) if card.role else ()
        games = (game for game in ROLE_GAMES if game in map(self._titled.get, titles))
        claims = [claim for title in titles for claim in self._claims.get(title, ())]
        claims += (claim for name in _known_as(card) for claim in self._listed.get(name, ()))
        closest_first = made, card.role, *games, *(name for _, name in sorted(claims))
        return tuple(dict.fromkeys(filter(None, closest_first)))

    def bargain_of(self, card: Card) -> str | None:
        """An encounter's rule is for the card of that title, or one that was linked to it by hand."""
        made, spirit = self.made_for(card), _spirit_of(card)
        pages = made.encounter, *(self._titled.get(name) for name in _titles_of(card))
        keys = [f"encounter.{page}.bargain" for page in pages] + ([f"bargains.{spirit.id}"] if spirit else [])
        return made.bargain or next(filter(None, map(self.pack.in_language, keys)), None)

    def spirit_for(self, encounter: str, card_id: str | None) -> str | None:
        """Whose picture stands for an encounter: its namesake's, or that of a card that leads to it."""
        page, card = self.pack.encounters.get(encounter), card_id and self.deck.card(card_id)
        book = self.pack.role_books.get(encounter)
        cards = page.cards if page else next(iter(book.roles.values())).cards if book else ()
        titles = (encounter, self.pack.title_of(encounter), *cards)
        spirits = (*(SPIRIT_TITLED.get(plain(title)) for title in titles), _spirit_of(card) if card else None)
        return next((spirit.id for spirit in spirits if spirit), None)

    def suit_names(self) -> dict[str, str]:
        """What this deck calls each of the four suits, where it has a name of its own."""
        names: dict[str, dict[str, None]] = defaultdict(dict)
        for card in self.deck.cards:
            if card.suit and card.suit not in SUITS:
                name = gettext(card.suit) if self.deck.is_ordinary else card.suit
                names[self.content.cards[card.id].suit][name.capitalize()] = None
        return {f"suits.{suit}": listed(own, "or") for suit, own in names.items()}

    def _facts(self, card: Card, place: int) -> CardFacts:
        """A card that was taught with no number or suit takes one from its place in the deck."""
        if card.suit in SUITS:
            suit = card.suit
        else:
            suit = SUITS[(self._suits.index(card.suit) if card.suit else place) % len(SUITS)]
        number = place % RANKS + 1 if card.number is None else card.number
        namesake = next(filter(None, map(self._titled.get, _titles_of(card))), None)
        spirit, name = _spirit_of(card), plain(card.name).rstrip("0123456789-")  # "Villager 2" is a villager
        roles = tuple(role for role, titles in self._role_titles.items() if name in titles)
        return CardFacts(
            number, suit, self.encounters_of(card), namesake, spirit.id if spirit else None, roles
        )


def link_key(deck: Deck, card: Card) -> str:
    """The key in cards.toml that means this card and no other."""
    return card.id if deck.id in BUILTIN_DECKS else f"{deck.id}/{card.id}"


def stray_links(pack: Pack, decks: Iterable[Deck]) -> Iterator[Fault]:
    """The cards that the pack names and none of these decks has. It is no mistake: one may yet be taught."""
    cards = [(deck, card) for deck in decks for card in deck.cards]
    known = {name: name for _, card in cards for name in _titles_of(card)}
    known |= {plain(card.id): card.id for _, card in cards}
    keys = {link_key(deck, card) for deck, card in cards}
    named = [
        (f"encounters/{name}.toml", "cards", card)
        for name, page in pack.encounters.items()
        for card in page.cards
    ]
    named += ((CARDS, f'["{card}"]', card) for card in pack.cards if card not in keys)
    for file, place, card in islice((one for one in named if plain(one[2]) not in known), MAX_STRAY_LINKS):
        turned_round = plain(card)[1:] + plain(card)[:1]  # D3 for 3D
        close = [turned_round] if turned_round in known else get_close_matches(plain(card), known, n=1)
        fix = gettext('write "%(name)s"', name=known[close[0]]) if close else gettext("correct it")
        warning = gettext(
            'no card is known as "%(card)s": unless a taught deck has it, %(fix)s', card=card, fix=fix
        )
        yield Fault(file, place, warning)


def untaught_titles(pack: Pack, deck: Deck) -> list[str]:
    """Of the games, and of the pack's pages that are no spirit's: a card that is given one leads there."""
    names = (name for name in pack.encounters if plain(pack.title_of(name)) not in SPIRIT_TITLED)
    taught = {plain(card.name) for card in deck.cards}
    return sorted(
        title for title in map(pack.shown_title, (*names, *ROLE_GAMES)) if plain(title) not in taught
    )


def _helpful_in(page: Page, pack: Pack) -> frozenset[Item]:
    """A page with no `items` is taken to name them in capitals, before any translation."""
    named = (item for item in ITEMS if pack.texts[f"items.{item}"].upper() in (page.help or ""))
    return frozenset({*(page.items or named), *items_used_by(page.steps)})


def _most_cards_show(mark: str, deck: Deck) -> bool:
    return 2 * sum(getattr(card, mark) is not None for card in deck.cards) > len(deck.cards)


def _spirit_of(card: Card) -> Spirit | None:
    return SPIRITS.get(card.spirit or "") or SPIRIT_TITLED.get(plain(card.name))


def _titles_of(card: Card) -> list[str]:
    """What it is called now. A taught card's id is only the name that it had first."""
    spirit = _spirit_of(card)
    return [plain(name) for name in (card.name, *((spirit.id, spirit.name) if spirit else ()))]


def _known_as(card: Card) -> list[str]:
    return [plain(card.id), *_titles_of(card)]
