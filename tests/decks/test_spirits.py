import re
import subprocess
import sys
from itertools import product

from companion.decks.spirits import SPIRITS, SPIRITS_DECK
from companion.decks.standard import STANDARD


def test_there_are_four_suits_of_thirteen():
    cards = sorted((card.suit, card.number) for card in SPIRITS_DECK.cards)
    assert cards == list(product(["embers", "mists", "roots", "thorns"], range(1, 14)))


def test_each_spirit_has_its_own_slug_name_and_bargain():
    assert all(re.fullmatch(r"[a-z]+(-[a-z]+)*", spirit_id) for spirit_id in SPIRITS)
    assert len({spirit.name for spirit in SPIRITS.values()}) == 52
    assert len({spirit.bargain for spirit in SPIRITS.values()}) == 52


def test_ordinary_cards_stand_in_one_to_one_by_suit_and_number():
    assert sorted(card.spirit for card in STANDARD.cards) == sorted(SPIRITS)
    assert all(card.number == SPIRITS[card.spirit].number for card in STANDARD.cards)
    assert len({(card.suit, SPIRITS[card.spirit].suit) for card in STANDARD.cards}) == 4


def test_both_decks_have_one_infected_and_one_assassin():
    def roles(deck):
        return {card.id: card.role for card in deck.cards if card.role}

    assert roles(STANDARD) == {"QS": "infected", "AS": "assassin"}
    assert roles(SPIRITS_DECK) == {"infected": "infected", "assassin": "assassin"}


def test_knowing_the_spirits_does_not_load_pillow():
    script = "import sys, companion.decks.standard; sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
