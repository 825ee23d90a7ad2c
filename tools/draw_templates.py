"""Draws docs/tray-and-lantern.pdf, to cut and fold: `python tools/draw_templates.py`. In millimetres."""

from datetime import UTC, datetime
from pathlib import Path

from font_source_serif_pro import font_files_ttf
from fpdf import FPDF, ViewerPreferences

from companion.decks.printing import EITHER_PAPER

OUT = Path(__file__).parents[1] / "docs" / "tray-and-lantern.pdf"

HALF_TRAY, TRAY_DEPTH, RIM = 185, 230, 10
TUBE_SIDE, TUBE_LENGTH, TAB = 32, 130, 12
OPENING, SHEET = 120, 150
LED, BUTTON, CABLE = 5, 7, 6

KEY = "Print at actual size. Cut on solid lines; score and fold on dashed ones."
TRAY = """\
1. Print this page twice. Tape each sheet to matt black card, and cut and score through it.

2. Fold the rims up, and glue the corner tabs behind them.

3. Butt the two open sides together, and tape them from below: tape on top would shine.

The tray is 370 × 230 mm, and holds ten cards in two rows."""
TUBE = """\
1. Tape this sheet to matt black card, and cut and score through it. Crease the folds.

2. Wire it before any gluing. Thread the cable through its hole, and knot it inside. Join one core \
through the 2.2 kΩ resistor to the LED’s long leg, one to the button, and the ground core to the short leg \
and the button’s other side. Tape each joint, and try both under Menu, Doctor.

3. Fit the button in its hole, and the LED in the floor, pointing up the tube. Glue the floor’s tabs just \
above the button as you fold the tube round it. Glue the long tab, and then the bottom end.

4. Try it in a dark room. Cover every glimmer with black tape, the back of the LED too: the light must show \
only to an eye at the open end."""
WINDOW = """\
1. Tape this sheet to matt black card, and cut out the middle square. That is the middle of the lid of a \
box of the same card, 220 mm square inside, and as deep as the manual gives for your camera.

2. Glue the clear sheet under the opening. Fix the camera on the floor, under the cross, and mask its \
board with black card.

3. Stick an LED strip along two opposite walls, 40 mm below the lid, behind tracing paper."""

Point = tuple[float, float]


def cut(pdf: FPDF, *points: Point) -> None:
    pdf.polyline(list(points))


def fold(pdf: FPDF, *points: Point) -> None:
    with pdf.local_context(dash_pattern={"dash": 2, "gap": 2}):
        pdf.polyline(list(points))


def hole(pdf: FPDF, x: float, y: float, width: float, name: str) -> None:
    pdf.circle(x, y, width / 2)
    pdf.set_font("book", "", 9)
    pdf.text(x - pdf.get_string_width(name) / 2, y + width / 2 + 4, name)


def words(pdf: FPDF, x: float, y: float, title: str, steps: str) -> None:
    """Above a line by which to check the printer's scale."""
    pdf.set_font("book", "", 20)
    pdf.text(x, y, title)
    pdf.set_font("book", "", 10.5)
    pdf.set_xy(x - 1, y + 4)
    pdf.multi_cell(165, 4.2, f"{KEY}\n\n{steps}", align="L")
    y = pdf.get_y() + 7
    cut(pdf, (x, y - 2), (x, y), (x + 100, y), (x + 100, y - 2))
    pdf.text(x + 103, y, "100 mm")


def half_tray(pdf: FPDF) -> None:
    left, top = (pdf.w - HALF_TRAY + RIM) / 2, (pdf.h - TRAY_DEPTH) / 2
    right, bottom = left + HALF_TRAY, top + TRAY_DEPTH
    pdf.rect(left - RIM, top - RIM, HALF_TRAY + RIM, TRAY_DEPTH + 2 * RIM)
    fold(pdf, (left, top - RIM), (left, bottom + RIM))
    for y in top, bottom:
        cut(pdf, (left - RIM, y), (left, y))
        fold(pdf, (left, y), (right, y))
    words(pdf, left + 12, top + 70, "Half of the tray", TRAY)


def tube(pdf: FPDF) -> None:
    """The floor parts the dark tube from a chamber below, which takes the LED's legs and the cable."""
    left, top = 12, 12
    right, bottom, end = left + 4 * TUBE_SIDE, top + TUBE_LENGTH, left + TUBE_SIDE
    long_tab = [(right, top), (right + TAB, top + 4), (right + TAB, bottom - 4), (right, bottom)]
    lid = bottom + TUBE_SIDE
    lid_with_tab = [(end, bottom), (end, lid), (end - 3, lid + TAB), (left + 3, lid + TAB), (left, lid)]
    cut(pdf, (left, top), *long_tab, *lid_with_tab, (left, top))
    for side in range(1, 5):
        fold(pdf, (left + side * TUBE_SIDE, top), (left + side * TUBE_SIDE, bottom))
    for y in bottom, lid:
        fold(pdf, (left, y), (end, y))
    pdf.set_font("book", "", 9)
    pdf.text(left + 3, top + 6, "the eye’s end")
    hole(pdf, left + 1.5 * TUBE_SIDE, bottom - 18, BUTTON, "button")
    hole(pdf, left + 3.5 * TUBE_SIDE, bottom - 12, CABLE, "cable")
    floor(pdf, right + TAB + 11, top + 30)
    words(pdf, left + 6, lid + TAB + 12, "The lantern", TUBE)


def floor(pdf: FPDF, left: float, top: float) -> None:
    side, tab = TUBE_SIDE - 1, 8  # a little under, to slide inside
    for quarter in range(4):
        with pdf.rotation(90 * quarter, left + side / 2, top + side / 2):
            cut(pdf, (left, top), (left + 2, top - tab), (left + side - 2, top - tab), (left + side, top))
            fold(pdf, (left, top), (left + side, top))
    hole(pdf, left + side / 2, top + side / 2, LED, "floor, with LED")


def window(pdf: FPDF) -> None:
    x, y = pdf.w / 2, 12 + SHEET / 2
    pdf.rect(x - OPENING / 2, y - OPENING / 2, OPENING, OPENING)
    with pdf.local_context(dash_pattern={"dash": 0.3, "gap": 1.5}):
        pdf.rect(x - SHEET / 2, y - SHEET / 2, SHEET, SHEET)
        cut(pdf, (x - 5, y), (x + 5, y))
        cut(pdf, (x, y - 5), (x, y + 5))
    pdf.set_font("book", "", 9)
    pdf.text(x - SHEET / 2 + 3, y - SHEET / 2 + 6, "the clear sheet goes underneath")
    words(pdf, 20, y + SHEET / 2 + 14, "The window", WINDOW)


def main() -> None:
    pdf = FPDF(format=EITHER_PAPER)
    pdf.set_title("Tray, lantern and window")
    pdf.set_creation_date(datetime.fromtimestamp(0, UTC))  # so that the same drawing is the same file
    pdf.viewer_preferences = ViewerPreferences(print_scaling="None")
    pdf.add_font("book", "", font_files_ttf["SourceSerifPro"])
    pdf.set_auto_page_break(False)
    for template in half_tray, tube, window:
        pdf.add_page()
        template(pdf)
    pdf.output(str(OUT))


if __name__ == "__main__":
    main()
