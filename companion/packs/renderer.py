"""Puts a view's keys and values into a pack's words."""

from collections.abc import Iterable

from companion.decks.model import Deck
from companion.engine.pack_versions import PackVersion
from companion.engine.table import card_name
from companion.engine.views import Json
from companion.rules.party import ITEMS, card_behind
from companion.text.words import to_html


class TextRenderer:
    def __init__(self, edition: PackVersion) -> None:
        self.words, self.links = edition.words, edition.links
        self.deck: Deck = edition.links.deck

    def title(self, encounter: str) -> str:
        return self.links.pack.title_of(encounter)

    def title_of(self, game: Json) -> str:
        return self.title(game.get("encounter") or game["name"])

    def say(self, key: str, game: Json | None = None) -> str:
        """Empty for a text that the encounter does without."""
        return self.words.say(key, **self._blanks(game)) if key in self.words.texts else ""

    def html(self, key: str, game: Json | None = None) -> str:
        return to_html(self.words.texts.get(key, ""), self._blanks(game))

    def listed(self, names: Iterable[str]) -> str:
        *first, last = list(names) or [self.say("tale.nobody")]
        return self.words.say("tale.and", first=", ".join(first), last=last) if first else last

    def card_name(self, entry: str) -> str:
        return card_name(self.deck, entry)

    def bargain_rule(self, entry: str) -> str:
        card = self.deck.card(card_behind(entry))
        return (card and self.links.bargain_of(card)) or self.say("tale.no_bargain")

    def change(self, change: Json) -> str:
        what, thing = change["what"], change["thing"]
        name = self.say(f"items.{thing}").upper() if what == "item" else self.card_name(thing)
        key = "curse" if what == "curse" else f"{'gained' if change['gained'] else 'lost'}_{what}"
        return self.words.say(f"tale.changes.{key}", player=change["player"], thing=name)

    def items_in(self, key: str) -> list[str]:
        """The items that a text names in capitals, as item help does."""
        text = self.words.texts.get(key, "")
        return [item for item in ITEMS if self.say(f"items.{item}").upper() in text]

    def deck_with_role(self, role: str, card_id: str) -> Deck:
        """On the Path, the card that was turned stands for the Infected or the Assassin."""
        cards = (
            card.model_copy(update={"role": role if card.id == card_id else None}) for card in self.deck.cards
        )
        return Deck(name=self.deck.name, cards=tuple(cards))

    def role_card(self, role: str) -> str | None:
        faces = self.links.content.faces
        return next((card for card, face in faces.items() if face.encounters[:1] == (role,)), None)

    def _blanks(self, game: Json | None) -> dict[str, object]:
        if not game or "answers" not in game:
            return {}
        answers = game["answers"]
        return {
            **answers["numbers"],
            **{name: self.say(key) for name, key in answers["words"].items()},
            **{name: self.listed(players) for name, players in answers["players"].items()},
            **{name: self.listed(map(self.card_name, cards)) for name, cards in answers["cards"].items()},
        }
