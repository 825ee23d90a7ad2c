"""Puts a view's keys and values into a pack's words."""

from collections.abc import Iterable
from typing import Any

from companion.decks.model import Deck
from companion.packs.builtin_words import builtin_prison
from companion.packs.media import key_of
from companion.packs.versions import PackVersion
from companion.rules.fields import Names
from companion.rules.moment import Cards, Keyed, Moment, NameOf, Passage, Players, Typed, Value
from companion.rules.party import TOKEN, card_behind
from companion.rules.refusal import Refusal
from companion.text.translation import gettext
from companion.text.words import BLANK, fill, to_html

Json = dict[str, Any]
OBSTACLE_PICTURES = (*builtin_prison().obstacles, "chase")


class TextRenderer:
    def __init__(self, version: PackVersion) -> None:
        self.words, self.links = version.words, version.links
        self.deck: Deck = version.links.deck

    def title(self, encounter: str) -> str:
        return self.links.pack.shown_title(encounter)

    def result(self, game: str, result: str) -> str:
        """A result in a word or two: the game's own, if it has words under NAME.results."""
        own, general = self.say(f"{game}.results.{result}"), self.say(f"slot.results.{result}")
        return own or general or result.replace("_", " ").capitalize()

    def refusal(self, refusal: Refusal, names: Names) -> str:
        values = dict(refusal.values)
        if isinstance(seat := values.get("player"), int):
            values["player"] = names.by_seat[seat]
        if isinstance(card := values.get("card"), str):
            values["card"] = self.card_name(card)
        if item := values.get("item"):
            values["item"] = self.say(f"items.{item}").upper()
        if ability := values.get("ability"):
            values["ability"] = self.say(f"cells.ability_names.{ability}")
        return self.words.say(f"refused.{refusal.key}", **values)

    def line(self, line: Json) -> str:
        """A `Line` as HTML. It is empty if the pack has no such words, or they have a blank that it lacks."""
        text, values = self.words.texts.get(line["key"], ""), self._filled(line["blanks"])
        return to_html(text, values) if values.keys() >= set(BLANK.findall(text)) else ""

    def blanks_of(self, passage: Passage, names: Names) -> dict[str, str]:
        blanks = {name: self._in_words(value, names) for name, value in passage.values.items()}
        # An option's label may itself have blanks.
        keyed = (name for name, value in passage.values.items() if isinstance(value, Keyed))
        return blanks | {name: fill(blanks[name], blanks) for name in keyed}

    def text_of(self, passage: Passage) -> str:
        """With its blanks unfilled. It is empty if the pack does without it."""
        return self.words.texts.get(self.words.varied(passage.key, passage.variation), "")

    def picture_for(self, moment: Moment) -> str:
        """The name of one of the pack's own, or of a spirit's or a place's."""
        if moment.art and key_of("picture", moment.art) in self.links.pack.media:
            return moment.art
        if moment.place == "prison" and moment.art in OBSTACLE_PICTURES:
            return str(moment.art)
        spirit = moment.art and self.links.spirit_for(moment.art, card_behind(moment.card or ""))
        return spirit or moment.place

    def bed_for(self, moment: Moment) -> str:
        return (
            moment.art
            if moment.art and key_of("sound", moment.art) in self.links.pack.media
            else moment.place
        )

    def _in_words(self, value: Value, names: Names) -> str:
        match value:
            case Players(seats):
                return self.listed(map(names.shown, seats))
            case Cards(ids):
                return self.listed(map(self.card_name, ids))
            case Keyed((*first, last)):
                either = ", ".join(self.say(key) for key in first)
                return (
                    self.words.say("host.or", first=either, last=self.say(last)) if first else self.say(last)
                )
            case Typed(text):
                return text
            case NameOf("item", item):
                return self.say(f"items.{item}").upper()
            case NameOf("encounter", encounter):
                return self.title(encounter)
            case NameOf("bargain", card):
                return self.bargain_rule(card)
        return str(value)

    def say(self, key: str, game: Json | None = None) -> str:
        """Empty for a text that the encounter does without."""
        return self.words.say(key, **self._answers_in(game)) if key in self.words.texts else ""

    def html(self, key: str, game: Json | None = None) -> str:
        return to_html(self.words.texts.get(key, ""), self._answers_in(game))

    def listed(self, names: Iterable[str]) -> str:
        *first, last = list(names) or [self.say("tale.nobody")]
        return self.words.say("tale.and", first=", ".join(first), last=last) if first else last

    def card_name(self, entry: str) -> str:
        name = self.deck.name_of(card_behind(entry))
        if not entry.startswith(TOKEN):
            return name
        return gettext("%(card)s (token)", card=name) if name else gettext("A token")

    def bargain_rule(self, entry: str) -> str:
        card = self.deck.card(card_behind(entry))
        return (card and self.links.bargain_of(card)) or self.say("tale.no_bargain")

    def change(self, change: Json) -> str:
        what, thing = change["what"], change["thing"]
        name = self.say(f"items.{thing}").upper() if what == "item" else self.card_name(thing)
        key = "curse" if what == "curse" else f"{'gained' if change['gained'] else 'lost'}_{what}"
        return self.words.say(f"tale.changes.{key}", player=change["player"], thing=name)

    def deck_with_role(self, role: str, card_id: str) -> Deck:
        """On the Path, the card that was turned stands for the Infected or the Assassin."""
        cards = (
            card.model_copy(update={"role": role if card.id == card_id else None}) for card in self.deck.cards
        )
        return Deck(name=self.deck.name, cards=tuple(cards))

    def _answers_in(self, game: Json | None) -> dict[str, object]:
        """The values for a scripted encounter's blanks, which are its answers."""
        return self._filled(game["answers"]) if game else {}

    def _filled(self, answers: Json) -> dict[str, object]:
        return {
            **answers["numbers"],
            **{name: self.say(key) for name, key in answers["words"].items()},
            **{name: self.listed(players) for name, players in answers["players"].items()},
            **{name: self.listed(map(self.card_name, cards)) for name, cards in answers["cards"].items()},
        }
