"""The table card: one sheet, folded to stand, that gets a player's phone to the display. In millimetres."""

from dataclasses import dataclass
from io import BytesIO

import segno
from font_source_serif_pro import font_files_ttf
from fpdf import FPDF
from segno.helpers import make_wifi_data

from companion.decks.printing import EITHER_PAPER
from companion.text.translation import N_, gettext

CODE_SIDE, COLUMN = 58, 90

PRIVACY = N_("The camera looks only at the tray, and records nothing.")
STAY_CONNECTED = N_(
    "This Wi-Fi has no internet. If your phone asks, stay connected, and turn mobile data off."
)
SAME_NETWORK = N_("Your phone must be on the same network as the table.")


@dataclass(frozen=True)
class Step:
    heading: str
    encoded: str
    spelt_out: str


def table_card(display: str, hotspot: tuple[str, str] | None) -> bytes:
    """`hotspot` is its name and password. The GM's code is never on the card."""
    steps = [Step(gettext("Scan to watch"), display, display)]
    if hotspot:
        name, password = hotspot
        join = Step(
            gettext("1. Join the Wi-Fi"),
            make_wifi_data(name, password, "WPA"),
            gettext("%(name)s\npassword %(password)s", name=name, password=password),
        )
        steps = [join, Step(gettext("2. Open the table"), display, display)]
    pdf = FPDF(format=EITHER_PAPER)
    pdf.set_title(gettext("Table card"))
    pdf.add_font("book", "", font_files_ttf["SourceSerifPro"])
    pdf.add_page()
    for angle in 0, 180:  # so that both sides stand upright once it is folded
        with pdf.rotation(angle, pdf.w / 2, pdf.h / 2):
            _side(pdf, steps, gettext(STAY_CONNECTED if hotspot else SAME_NETWORK))
    pdf.set_dash_pattern(dash=1, gap=3)
    pdf.line(0, pdf.h / 2, pdf.w, pdf.h / 2)
    return bytes(pdf.output())


def _side(pdf: FPDF, steps: list[Step], advice: str) -> None:
    top = pdf.h / 2
    _centred(pdf, gettext("Follow the game on your phone"), 26, pdf.w / 2, top + 7)
    for place, step in enumerate(steps):
        middle = pdf.w / 2 + (place - (len(steps) - 1) / 2) * COLUMN
        picture = BytesIO()
        segno.make_qr(step.encoded, error="m").save(picture, kind="png", scale=12)
        _centred(pdf, step.heading, 16, middle, top + 24)
        pdf.image(picture, middle - CODE_SIDE / 2, top + 33, CODE_SIDE)
        _centred(pdf, step.spelt_out, 13, middle, top + 90)
    _centred(pdf, advice, 11, pdf.w / 2, top + 110)
    _centred(pdf, gettext(PRIVACY), 15, pdf.w / 2, top + 118)


def _centred(pdf: FPDF, text: str, points: int, middle: float, top: float) -> None:
    pdf.set_font("book", "", points)
    for row, line in enumerate(text.splitlines(), start=1):
        pdf.text(middle - pdf.get_string_width(line) / 2, top + row * points * 0.4, line)
