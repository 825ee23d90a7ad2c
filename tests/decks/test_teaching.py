from dataclasses import replace

import cv2
import numpy as np
import pypdfium2
import pytest

from companion.decks import printing, teaching
from companion.decks.art.faces import caption_of, face_picture
from companion.decks.model import Card
from companion.decks.spirits import SPIRITS
from companion.decks.store import DeckStore
from companion.decks.teaching import TeachingWarning
from companion.errors import BadInput
from companion.text.catalogues import language_called
from companion.text.translation import use_language
from companion.vision.detection import FACE_DOWN
from companion.vision.taught.cutting import cut_out
from tests.made_up_decks import TABLES, corners_at, illustrated, in_two_rows, ordinary, photo


@pytest.fixture
def store(tmp_path):
    return DeckStore(tmp_path)


def teach(store, faces):
    cards = [teaching.from_face(Card(id=card, name=card), face) for card, face in faces.items()]
    return teaching.teach(store, "ours", cards)


def named(reader, picture):
    return sorted(str(detection.card) for detection in reader.read(picture))


def test_cards_taught_from_the_tray_are_read_on_another_table(store, tmp_path):
    faces = [illustrated(number) for number in range(4)]
    assert teach(store, dict(zip("abcd", cut_out(photo(in_two_rows(faces))), strict=True))) == []
    reader = teaching.reader_for("ours", tmp_path)
    assert named(reader, photo(in_two_rows(faces[1:], seed=5), "oak", seed=5)) == ["b", "c", "d"]


def test_the_back_is_seen_but_is_no_card_of_the_deck(store, tmp_path):
    teach(store, {"a": illustrated(1), FACE_DOWN: illustrated(2)})
    assert named(teaching.reader_for("ours", tmp_path), photo(in_two_rows([illustrated(2)]))) == [FACE_DOWN]
    assert [card.id for card in teaching.deck_named("ours", tmp_path).cards] == ["a"]


def test_a_card_taught_again_is_read_by_its_new_face_alone(store, tmp_path):
    teach(store, {"a": illustrated(1)})
    teach(store, {"a": illustrated(2)})
    detections = teaching.reader_for("ours", tmp_path).read(
        photo(in_two_rows([illustrated(1), illustrated(2)]))
    )
    assert [detection.corners[0][0] > 340 for detection in detections if detection.card] == [True]


@pytest.mark.parametrize("cache", [None, b"study 0\n"])
def test_a_missing_or_old_cache_is_made_again_from_the_picture(store, tmp_path, cache):
    fresh = teaching.from_face(Card(id="a", name="a"), illustrated(1))
    store.put("ours", [replace(fresh, cache=cache)])
    assert named(teaching.reader_for("ours", tmp_path), photo(in_two_rows([illustrated(1)]))) == ["a"]
    assert store.taught("ours", "a").cache == fresh.cache


def test_blurred_and_blank_cards_are_warned_of(store):
    faces = {"sharp": illustrated(1), "soft": cv2.GaussianBlur(illustrated(2), (0, 0), 5)}
    faces["bare"] = np.full((350, 250, 3), 230, np.uint8)
    assert teach(store, faces) == [TeachingWarning("soft", "blurred"), TeachingWarning("bare", "blank")]


def test_a_card_taught_twice_is_warned_of_but_its_near_twins_are_not(store):
    assert teach(store, {card: ordinary(card) for card in ("6S", "6C", "6H", "7S")}) == []
    (again,) = cut_out(photo([(ordinary("6C"), corners_at(600, 300, 160, 300))]))
    assert teach(store, {"again": again}) == [TeachingWarning("again", "alike", "6C")]


def test_a_photo_in_which_no_outline_shows_is_kept_and_warned_of(store):
    picture = cv2.copyMakeBorder(ordinary("5S")[9:-9, 9:-9], 234, 234, 184, 184, cv2.BORDER_REPLICATE)
    card = teaching.from_photo(Card(id="5S", name="5S"), picture)
    assert teaching.teach(store, "ours", [card]) == [TeachingWarning("5S", "uncut")]


def test_an_unknown_deck_is_refused_with_the_known_ones(store, tmp_path):
    teach(store, {"a": illustrated(1)})
    with pytest.raises(BadInput, match="standard, standard-32, spirits, ours"):
        teaching.reader_for("theirs", tmp_path)


def test_a_deck_with_no_cards_has_no_reader(store, tmp_path):
    store.create("ours")
    with pytest.raises(BadInput, match="no cards yet"):
        teaching.reader_for("ours", tmp_path)


@pytest.fixture(scope="module")
def cut_from_the_pdf():
    """Every spirit and one back, cut from the real pages as with scissors."""
    pixels_a_mm = 5
    size = np.array([printing.CARD_WIDTH, printing.CARD_HEIGHT]) * pixels_a_mm
    with pypdfium2.PdfDocument(printing.deck_pdf()) as pdf:
        pages = [
            pdf[n].render(pixels_a_mm * 25.4 / 72).to_numpy()[..., :3].copy() for n in (0, 2, 4, 6, 8, 10, 1)
        ]

    def cut(page, place):
        left, top = (
            np.array(page.shape[1::-1]) / 2 + (np.array(divmod(place, 3)[::-1]) - 1.5) * size
        ).astype(int)
        return page[top : top + int(size[1]), left : left + int(size[0])]

    return {card: cut(pages[n // 9], n % 9) for n, card in enumerate(SPIRITS)} | {
        FACE_DOWN: cut(pages[-1], 0)
    }


def laser_printed(face):
    """Grey by a rule that is not the reader's, with the mid tones too dark and the black not quite black."""
    grey = 30 + 220 * (face.mean(axis=2, keepdims=True) / 255) ** 1.5
    return np.repeat(grey.astype(np.uint8), 3, axis=2)


@pytest.mark.parametrize("printer", [np.copy, laser_printed])
def test_the_printed_spirits_are_read_with_no_teaching(cut_from_the_pdf, tmp_path, printer):
    reader, cards = teaching.reader_for("spirits", tmp_path), list(cut_from_the_pdf)
    for seed, first in enumerate(range(0, len(cards), 8)):
        hand = cards[first : first + 8]
        laid = in_two_rows([printer(cut_from_the_pdf[card]) for card in hand], seed)
        assert named(reader, photo(laid, list(TABLES)[seed % 4], seed=seed, slant=0.05)) == sorted(hand)


def test_so_are_those_printed_in_another_language(tmp_path):
    use_language(language_called("de"))
    reader, cards = teaching.reader_for("spirits", tmp_path), list(SPIRITS)
    for seed, first in enumerate(range(0, len(cards), 8)):
        hand = cards[first : first + 8]
        faces = [np.asarray(face_picture(card, 400, caption_of(card)))[..., ::-1].copy() for card in hand]
        assert named(reader, photo(in_two_rows(faces, seed), list(TABLES)[seed % 4], seed=seed)) == sorted(
            hand
        )
