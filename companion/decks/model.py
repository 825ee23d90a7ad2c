"""A deck as the games see it: which cards there are, and what each one means."""

from pydantic import BaseModel, ConfigDict, Field

from companion.text.translation import in_context


class Card(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    name: str
    suit: str | None = None
    number: int | None = None
    role: str | None = None
    """The name of the game whose role card this is."""
    spirit: str | None = None
    """The id of the spirit that this card is or stands in for, which gives it a Bargain and an encounter."""

    @property
    def label(self) -> str:
        """Its name in the box's language, if it is one of ours."""
        return in_context("card", self.name) if self.spirit else self.name


class Deck(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    id: str = Field(default_factory=lambda fields: fields["name"])
    """What saved games and a pack's links know it by. It is its first name, and outlasts a new one."""
    cards: tuple[Card, ...]
    gone: bool = False
    """It has been deleted or damaged, and these are its cards as a table last knew them."""

    @property
    def is_ordinary(self) -> bool:
        """Whether it is read by its indices, with nothing taught."""
        return self.id in ("standard", "standard-32")

    def card(self, card_id: str) -> Card | None:
        return next((card for card in self.cards if card.id == card_id), None)

    def name_of(self, card_id: str) -> str:
        """A card from outside the deck goes by its id, since commands may name any card."""
        card = self.card(card_id)
        return card.label if card else card_id

    def standing_for(self, role: str) -> Card | None:
        return next((card for card in self.cards if card.role == role), None)
