"""What may be done to a taught deck while the table in play depends on it, by page or command line."""

from companion.decks.model import Deck
from companion.errors import Refused
from companion.rules.party import card_behind
from companion.rules.state import State
from companion.text.translation import gettext


def require_no_game_with(state: State, deck: Deck) -> None:
    if state.deck == deck.id and state.game_on:
        raise Refused(gettext("A game is being played with this deck. Finish or void the round first."))


def require_no_journey_with(state: State, deck: Deck) -> None:
    if state.deck == deck.id and state.journey and not state.journey.ending:
        raise Refused(gettext("A journey is under way with this deck: finish it, or seat a new table first."))


def require_not_chosen(state: State, deck: Deck) -> None:
    if state.deck == deck.id:
        raise Refused(gettext("The table is playing with this deck. Choose another deck first."))


def require_card_unused(state: State, deck: Deck, card_id: str) -> None:
    on_the_path = [stop.card for stop in state.journey.path] if state.journey else []
    if state.deck == deck.id and card_id in (*map(card_behind, state.party.held), *on_the_path):
        raise Refused(
            gettext("That card is in the ledger or on the Path of this table. Seat a new table first.")
        )
