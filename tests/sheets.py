"""Print-and-play PDFs, laid out in the ways that people publish them."""

from fpdf import FPDF
from PIL import Image

from tests.made_up_decks import illustrated

WIDTH, HEIGHT = 60, 84


def pdf_of(faces, gap=0, marks=False, heading=False):
    pdf = FPDF(format="A4")
    pdf.set_auto_page_break(False)
    pdf.set_font("helvetica")
    lefts = [105 + (column - 1.5) * WIDTH + (column - 1) * gap for column in range(3)]
    tops = [150 + (row - 1.5) * HEIGHT + (row - 1) * gap for row in range(3)]
    for place, face in enumerate(faces):
        if place % 9 == 0:
            pdf.add_page()
            if heading:
                pdf.text(40, 9, "Birds of the marsh, sheet 1: print at full size")
            for x in (left + across for left in lefts for across in (0, WIDTH) if marks):
                pdf.line(x, tops[0] - 7, x, tops[0] - 2)
                pdf.line(x, tops[-1] + HEIGHT + 2, x, tops[-1] + HEIGHT + 7)
            for y in (top + down for top in tops for down in (0, HEIGHT) if marks):
                pdf.line(lefts[0] - 7, y, lefts[0] - 2, y)
                pdf.line(lefts[-1] + WIDTH + 2, y, lefts[-1] + WIDTH + 7, y)
        pdf.image(Image.fromarray(face[..., ::-1]), lefts[place % 3], tops[place // 3 % 3], WIDTH, HEIGHT)
    return bytes(pdf.output())


def bordered(number):
    """Black to its edge, so that such cards run into one another on a sheet."""
    face = illustrated(number).copy()
    face[:12] = face[-12:] = face[:, :12] = face[:, -12:] = 15
    return face


def full_bleed(number):
    return illustrated(number)[24:190, 60:180]
