from companion.decks.model import Card, Deck
from companion.decks.spirits import SPIRITS
from companion.packs.links import Links
from tests.packing import HEAD, PASS, encounter, pack_of


def links_for(*cards, **texts):
    return Links(pack_of(**texts), Deck(name="mine", cards=cards))


def test_a_taught_card_finds_the_encounter_and_bargain_of_its_title():
    ours, theirs, game = (Card(id=name, name=name) for name in ("widows_shears", "TRIAL", "the infected"))
    links = links_for(ours, theirs, game, one=encounter(PASS, head=HEAD + 'bargain = "Hop."\n'))
    assert [links.encounters_of(card) for card in (ours, theirs, game)] == [
        ("widows-shears",),
        ("one",),
        ("infected",),
    ]
    assert (links.bargain_of(ours), links.bargain_of(theirs)) == (SPIRITS["widows-shears"].bargain, "Hop.")


def test_a_link_made_by_hand_comes_before_the_title():
    card = Card(id="IMG_7", name="The Windfall")
    links = links_for(card, cards='[IMG_7]\nencounter = "low-door"\nbargain = "Duck."')
    assert (links.encounters_of(card)[0], links.bargain_of(card)) == ("low-door", "Duck.")


def test_a_decks_own_suits_count_as_the_four_and_keep_their_names():
    suits = "cups", "coins", "swords", "staves", "trumps"
    links = links_for(*(Card(id=suit, name=suit, suit=suit, number=0) for suit in suits))
    assert links.suit_names()["suits.thorns"] == "Cups or Trumps"
    assert (links.content.cards["coins"].suit, links.content.cards["coins"].number) == ("embers", 0)
