"""Nothing in a pack is overwritten without a word, and a link means one card."""

import io
from unicodedata import normalize

import pytest

from companion.decks.store import DeckStore
from companion.packs.files import builtin_files, zipped
from companion.packs.links import Links
from tests.packing import HEAD, PAGE, PASS, encounter, files_of, write_pack
from tests.taught_decks import shelve
from web.manage import packs

TROLL = {"title": "Troll", "story": "A story.", "challenge": "Sing."}
SAME_SITE = {"Origin": "http://localhost"}


@pytest.fixture
def host(start):
    with start() as host:
        yield host.seat()


def keep(host, **changes):
    return host.tablet.post("/packs/pages", json=TROLL | changes)


def upload(host, files, path="/packs/upload"):
    return host.tablet.post(path, data={"file": (io.BytesIO(zipped(files)), "pack.zip")}, headers=SAME_SITE)


def pack(host):
    return host.box.broadcast.latest.chosen_pack


def leads_to(host, card):
    deck = host.box.broadcast.latest.deck
    return Links(pack(host), deck).encounters_of(deck.card(card))


def link(host, card, **fields):
    assert host.tablet.post("/packs/card", json={"card": card, **fields}).status_code == 200


def test_a_changed_title_replaces_another_page_only_when_asked(host):
    keep(host)
    assert keep(host, story="Other.", warned_of="encounters/ogre.toml").status_code == 409
    assert pack(host).encounters["troll"].story.strip() == "A story."
    keep(host, story="Other.", replace=True)
    assert pack(host).encounters["troll"].story.strip() == "Other."


def test_a_page_never_takes_the_file_of_one_with_another_title(host):
    upload(host, files_of(troll=encounter(PASS)))
    keep(host)
    assert [page.title for page in pack(host).encounters.values()][:2] == ["Troll", "The Trial"]


def test_replacing_a_built_in_page_is_mentioned(host):
    text = PAGE.replace("The Tollkeeper\n", "The Low Door\n").replace("the Tollkeeper", "the Low Door")
    page = host.tablet.post(
        "/packs/import", data={"text": text}, content_type="multipart/form-data", headers=SAME_SITE
    )
    assert "in place of the built-in “The Low Door”" in page.text
    assert keep(host, title="The Low Door").status_code == 409


def test_what_is_booked_can_be_changed(host):
    keep(host, failed="You suffer a Curse.", failed_books=[])
    assert host.do("encounter", name="troll").do("next").do("answer", yes=False).view["curses"] == 0
    assert host.view["game"]["result"] == "failed"


def test_a_bargain_can_be_imported_into_the_exported_built_in_pack(host):
    upload(host, builtin_files())
    assert keep(host, title="The Infected", bargain="Cough once.", replace=True).status_code == 200
    assert pack(host).words["bargains.infected"] == "Cough once."


def test_a_pack_is_replaced_and_a_page_removed_with_its_links(host):
    upload(host, files_of(one=encounter(PASS)))
    assert upload(host, files_of(two="broken"), "/packs/pack?name=trial").status_code == 400
    assert "one" in pack(host).encounters
    upload(host, files_of(two=encounter(PASS)), "/packs/pack?name=trial")
    assert (host.box.packs.names(), {"one", "two"} & {*pack(host).encounters}) == (["trial"], {"two"})
    link(host, "2H", encounter="two")
    assert "encounters/two.toml" in host.page("/packs/pack?name=trial")
    for file, status in ("pack.toml", 400), ("encounters/two.toml", 200), ("encounters/two.toml", 400):
        assert (
            host.tablet.post("/packs/pages/remove", json={"name": "trial", "file": file}).status_code
            == status
        )
    assert "two" not in (*pack(host).encounters, *leads_to(host, "2H"))


def test_large_packs_are_checked_on_their_own_page(host, monkeypatch):
    monkeypatch.setattr(packs, "BYTES_CHECKED_IN_THE_LIST", 10)
    write_pack(host.box.data / "packs" / "big", one="broken")
    assert "Open it to have it checked" in host.page("/packs")
    assert "this is not TOML" in host.page("/packs/pack?name=big")


def test_a_renamed_card_leaves_its_first_name_s_encounter(host):
    shelve(host.box.data, "Mine", Troll=1)
    keep(host.do("deck", name="Mine"))
    assert leads_to(host, "Troll") == ("troll",)
    host.tablet.post("/decks/card?deck=Mine&card=Troll", json={"name": "Ogre"})
    assert leads_to(host, "Troll") == ()


def test_a_link_is_for_one_card_of_one_deck(host):
    for deck in "One", "Two":
        shelve(host.box.data, deck, **{"Red 2": 1, "Red +2": 2, "Red -2": 3, "Red: 2": 4})
    keep(host.do("deck", name="One"))
    link(host, "Red 2", encounter="troll")
    DeckStore(host.box.data).rename("One", "First")
    assert [leads_to(host, card) for card in ("Red 2", "Red +2", "Red -2", "Red: 2")] == [
        ("troll",),
        (),
        (),
        (),
    ]
    assert leads_to(host.do("deck", name="Two"), "Red 2") == ()


def test_a_title_keeps_its_signs(host):
    shelve(host.box.data, "Mine", **{"Red 2": 1, "Red +2": 2})
    keep(host.do("deck", name="Mine"), title="Red +2")
    assert (leads_to(host, "Red 2"), leads_to(host, "Red +2")) == ((), ("red-2",))


def test_a_link_from_a_spirit_can_be_cleared(host):
    keep(host.do("deck", name="spirits"))
    card = next(
        card for card in host.box.decks.all()[0].cards if not card.role and leads_to(host, card.spirit)
    )
    own = leads_to(host, card.spirit)
    link(host, card.spirit, encounter="troll")
    assert leads_to(host.do("deck", name="standard"), card.id)[0] == "troll"
    link(host, card.id)
    assert leads_to(host, card.id) == own
    link(host, card.id, encounter=False)
    assert leads_to(host, card.id) == ()


def test_a_misspelt_card_in_cards_toml_is_named(host):
    upload(host, {**files_of(), "cards.toml": b'[D3]\nbargain = "Sing."'})
    assert "cards.toml" in host.page("/packs")
    assert "write &#34;3D&#34;" in host.page("/packs")


def test_a_file_name_with_decomposed_accents_is_read_and_edited_in_place(host):
    folder = host.box.data / "packs" / "mac"
    write_pack(folder, **{normalize("NFD", "fée"): encounter(PASS, head=HEAD.replace("The Trial", "Fée"))})
    assert host.tablet.post("/packs/choose", json={"name": "mac"}).status_code == 200
    keep(host, title="Fée", replace=True)
    assert (len(list((folder / "encounters").iterdir())), pack(host).encounters["fée"].challenge.strip()) == (
        1,
        "Sing.",
    )


def test_zips_as_a_mac_makes_them_are_accepted(host, shared):
    inputs = shared / "inputs"
    for path, file in ("/packs/upload", "pack-from-a-mac.zip"), ("/decks/import", "deck-zipped-again.zip"):
        assert host.tablet.post(path, data=(inputs / file).read_bytes(), headers=SAME_SITE).status_code < 400
    assert (len(host.box.packs.names()), len(host.box.decks.taught)) == (1, 1)
