from contextlib import closing

import cv2
import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner
from fpdf import FPDF
from PIL import Image

from companion.cli.main import main
from companion.decks import teaching
from companion.decks.printing import deck_pdf
from companion.decks.sheets import faces_in_pdf, faces_in_picture
from companion.errors import BadInput
from companion.vision.taught.reader import TaughtReader
from tests.made_up_decks import illustrated, in_two_rows, numbered, ordinary, photo
from tests.sheets import bordered, full_bleed, pdf_of


def pips(number):
    return ordinary(f"{number % 9 + 2}{'SH'[number // 9]}")


def assert_cut_in_order(cuts, faces):
    """Each is then read on a table as the card at its place on the sheet."""
    assert len(cuts) == len(faces)
    reader = TaughtReader.from_faces(dict(enumerate(cuts, start=1)))
    seen = reader.read(photo(in_two_rows(faces[-4:])))
    assert [each.card for each in sorted(seen, key=lambda each: each.corners[0][0])] == list(
        range(len(faces) - 3, len(faces) + 1)
    )


@pytest.mark.parametrize(
    ("draw", "layout"),
    [
        (bordered, {}),
        (bordered, {"heading": True}),
        (bordered, {"gap": 4, "heading": True}),
        (full_bleed, {}),
        (full_bleed, {"gap": 3, "marks": True}),
        (illustrated, {}),
        (pips, {"marks": True, "heading": True}),
    ],
)
def test_a_pdf_is_cut_into_its_cards(draw, layout):
    faces = [draw(number) for number in range(14)]
    assert_cut_in_order(list(faces_in_pdf(pdf_of(faces, **layout), "pdf")), faces)


def test_a_pdf_with_a_page_for_each_card_is_not_cut():
    pdf, faces = FPDF(format=(63, 88)), [illustrated(number) for number in range(5)]
    for face in faces:
        pdf.add_page()
        pdf.image(Image.fromarray(face[..., ::-1]), 0, 0, 63, 88)
    assert_cut_in_order(list(faces_in_pdf(bytes(pdf.output()), "pdf")), faces)


def test_copies_are_taken_once_and_near_twins_are_all_kept():
    faces = [numbered(13), numbered(18), numbered(13), bordered(1), bordered(1), numbered(18)]
    assert len(list(faces_in_pdf(pdf_of(faces, marks=True), "pdf"))) == 3


def test_our_own_pdf_gives_its_52_spirits_and_one_back():
    assert len(list(faces_in_pdf(deck_pdf("a4"), "pdf"))) == 53


@pytest.mark.parametrize("layout", [{}, {"gap": 4}, {"marks": True}])
def test_a_sheet_that_lay_askew_on_the_scanner_is_cut(layout):
    faces = [bordered(number) for number in range(9)]
    with closing(pypdfium2.PdfDocument(pdf_of(faces, **layout))) as document:
        page = document[0].render(scale=2).to_numpy()[..., :3] * 0.94
    askew = cv2.warpAffine(
        page, cv2.getRotationMatrix2D((600, 840), 1.3, 1), page.shape[1::-1], borderValue=(240,) * 3
    )
    assert_cut_in_order(faces_in_picture(cv2.GaussianBlur(askew, (0, 0), 0.8).astype("uint8")), faces)


def test_a_damaged_pdf_is_refused_by_name():
    with pytest.raises(BadInput, match=r"^birds\.pdf is a damaged PDF"):
        list(faces_in_pdf(b"%PDF-1.4 and no more", "birds.pdf"))


def test_the_command_adds_the_cards_of_each_pdf_and_replaces_none(tmp_path):
    for numbers in range(3), range(3, 6):
        (tmp_path / "birds.pdf").write_bytes(pdf_of([bordered(number) for number in numbers]))
        words = ["deck", "teach", "Birds", str(tmp_path / "birds.pdf"), "--data", str(tmp_path)]
        assert CliRunner().invoke(main, words).output == "Taught 3 cards to Birds.\n"
    seen = teaching.reader_for("Birds", tmp_path).read(photo(in_two_rows([bordered(0), bordered(5)])))
    assert {each.card for each in seen} == {"Card 1", "Card 6"}


def test_a_picture_of_touching_cards_with_no_margin_is_cut_and_its_black_places_are_left():
    faces = [bordered(number) for number in range(17)]
    places = faces + [np.full_like(faces[0], 15)] * 3
    assert_cut_in_order(faces_in_picture(np.vstack([np.hstack(places[:10]), np.hstack(places[10:])])), faces)
