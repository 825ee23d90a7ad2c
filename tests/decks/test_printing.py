import numpy as np
import pypdfium2 as pdfium
import pytest

from companion.decks.art.faces import face_picture
from companion.decks.printing import deck_pdf
from companion.decks.spirits import SPIRITS

MM = 25.4 / 72
PAGES = {None: (210, 279.4), "a4": (210, 297), "letter": (215.9, 279.4)}


@pytest.fixture(scope="module", params=PAGES)
def paper(request):
    return request.param


@pytest.fixture(scope="module")
def pages(paper):
    data = deck_pdf(paper)
    assert len(data) < 4_000_000
    with pdfium.PdfDocument(data) as pdf:
        yield list(pdf)


def cards_on(page):
    """Left, bottom, right and top of each card, in millimetres."""
    images = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
    return np.array([image.get_bounds() for image in images]) * MM


def test_pages_fit_the_paper(paper, pages):
    assert np.allclose([np.multiply(page.get_size(), MM) for page in pages], PAGES[paper], atol=0.01)


def test_every_card_is_poker_size_and_clear_of_the_papers_edge(paper, pages):
    cards = np.concatenate([cards_on(page) for page in pages[:-1]])
    assert len(cards) == 2 * 52
    assert np.allclose(cards[:, 2:] - cards[:, :2], (63.5, 88.9), atol=0.01)
    assert (cards[:, :2] > 6).all()
    assert (PAGES[paper] - cards[:, 2:] > 6).all()


def test_each_back_lies_behind_a_face_when_the_sheet_is_turned_over(paper, pages):
    width, _ = PAGES[paper]
    for front, overleaf in zip(pages[:-1:2], pages[1::2], strict=True):
        faces, backs = cards_on(front), cards_on(overleaf)
        assert np.allclose(faces[:, 0], width - backs[:, 2], atol=0.02)
        assert np.allclose(faces[:, 1], backs[:, 1], atol=0.02)


def test_cut_marks_stand_in_the_margin_at_every_cards_edge(pages):
    dark = pages[0].render(scale=10 * MM, grayscale=True).to_numpy().squeeze() < 128
    cards = cards_on(pages[0])
    for margin, edges in (dark[40], cards[:, [0, 2]]), (dark[::-1, 40], cards[:, [1, 3]]):
        misses = np.abs(np.flatnonzero(margin)[:, None] / 10 - edges.ravel())
        assert misses.min(axis=0).max() < 0.25
        assert misses.min(axis=1).max() < 0.25


def test_the_printed_faces_are_the_spirits_in_order(pages):
    printed = []
    for page in pages[:-1:2]:
        sheet = page.render(scale=2 * MM).to_pil().convert("L")
        for left, bottom, right, top in 2 * cards_on(page):
            printed.append(sheet.crop((left, sheet.height - top, right, sheet.height - bottom)))
    for card, spirit in zip(printed, SPIRITS, strict=True):
        pair = [np.ravel(each.resize((20, 28))) for each in (card, face_picture(spirit, 56).convert("L"))]
        assert np.corrcoef(pair)[0, 1] > 0.95


def test_the_last_page_lists_the_stand_ins(pages):
    text = pages[-1].get_textpage().get_text_bounded()
    assert all(spirit.name in text for spirit in SPIRITS.values())
    assert "Thorns (spades)" in text
    assert "12 (Q) The Infected" in text
