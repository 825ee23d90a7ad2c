"""The print-and-play PDF of our own deck. Lengths are in millimetres."""

from collections.abc import Mapping

from font_source_serif_pro import font_files_ttf
from fpdf import FPDF, ViewerPreferences
from fpdf.enums import Duplex

from companion.decks.art.faces import Caption, back_plate, caption_of, face_plate
from companion.decks.spirits import BY_STAND_IN, SPIRITS
from companion.decks.standard import RANKS, SUITS
from companion.errors import BadInput
from companion.rules.role_book import RoleBook
from companion.text.translation import N_, gettext, in_context
from companion.text.words import Words, translated

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
EITHER_PAPER = (210, 279.4)
"""As narrow as A4 and as short as Letter, so that it lies within both."""

CARD_WIDTH, CARD_HEIGHT = 63.5, 88.9
COLUMNS = ROWS = 3
PLATE_HEIGHT = 2100  # pixels: 600 to the inch

INSTRUCTIONS = (
    N_(
        "**Print** pages 1 to 12 on both sides, flipped on the long edge, "
        "centred and at actual size (100%%, not “fit to page”). Black and white will do. "
        "Try pages 1 and 2 first: a card should measure 63.5 × 88.9 mm (2½ × 3½ in)."
    ),
    N_(
        "**Keep the secrets.** A face must not show through its back, "
        "so use matt card of 250 g/m² or more. With plain paper, print only the odd pages, "
        "and slip each spirit into an opaque sleeve with a spare card."
    ),
    N_(
        "**Cut** from the face side, along the lines between the marks. The camera knows these cards already."
    ),
    N_("**An ordinary deck** can stand in for this one, card for card:"),
)


def deck_pdf(paper: str | None = None) -> bytes:
    """Sheets of faces, each followed by its backs, then a page of instructions."""
    pdf = _sheets(gettext("Spirits of the Wood"), {key: caption_of(key) for key in SPIRITS}, paper)
    _instructions(pdf)
    return bytes(pdf.output())


def role_cards_pdf(game: str, book: RoleBook, words: Words, paper: str | None = None) -> bytes:
    """Each is the card of a spirit that stands for the role, under the role's name."""
    roles = {
        spirit: (words.say(f"{game}.roles.{name}.title"), words.say(f"{game}.roles.{name}.about"))
        for name, role in book.roles.items()
        for spirit in role.cards
    }
    if not roles:
        raise BadInput(gettext("The roles of this game name no cards."))
    return bytes(_sheets(book.title, roles, paper).output())


def _sheets(title: str, roles: Mapping[str, Caption], paper: str | None) -> FPDF:
    pdf = FPDF(format=PAPERS[paper] if paper else EITHER_PAPER)
    pdf.set_title(title)
    pdf.viewer_preferences = ViewerPreferences(print_scaling="None", duplex=Duplex.DUPLEX_FLIP_LONG_EDGE)
    spirits, back = list(roles), back_plate(PLATE_HEIGHT)
    for first in range(0, len(spirits), COLUMNS * ROWS):
        sheet = spirits[first : first + COLUMNS * ROWS]
        places = [_corner(pdf, place % COLUMNS, place // COLUMNS) for place in range(len(sheet))]
        pdf.add_page()
        _cut_marks(pdf)
        for spirit, (x, y) in zip(sheet, places, strict=True):
            pdf.image(face_plate(spirit, PLATE_HEIGHT, roles[spirit]), x, y, CARD_WIDTH, CARD_HEIGHT)
        pdf.add_page()
        for x, y in places:
            pdf.image(back, pdf.w - x - CARD_WIDTH, y, CARD_WIDTH, CARD_HEIGHT)  # left is right overleaf
    return pdf


def _corner(pdf: FPDF, column: int, row: int) -> tuple[float, float]:
    """The grid is centred, so that both sides of a sheet agree."""
    return pdf.w / 2 + (column - COLUMNS / 2) * CARD_WIDTH, pdf.h / 2 + (row - ROWS / 2) * CARD_HEIGHT


def _cut_marks(pdf: FPDF) -> None:
    """Lines right across the sheet, which the cards then cover."""
    pdf.set_line_width(0.15)
    for column in range(COLUMNS + 1):
        x, _ = _corner(pdf, column, 0)
        pdf.line(x, 0, x, pdf.h)
    for row in range(ROWS + 1):
        _, y = _corner(pdf, 0, row)
        pdf.line(0, y, pdf.w, y)


def _instructions(pdf: FPDF) -> None:
    pdf.add_font("book", "", font_files_ttf["SourceSerifPro"])
    pdf.add_font("book", "B", font_files_ttf["SourceSerifProBold"])
    pdf.set_margins(18, 20)
    pdf.add_page()
    pdf.set_font("book", "B", 26)
    pdf.cell(text=gettext("Spirits of the Wood"), h=18, new_x="LMARGIN", new_y="NEXT")
    pdf.set_font("book", "", 11.5)
    text = "\n\n".join(map(gettext, INSTRUCTIONS))
    pdf.multi_cell(0, 5.6, text, align="L", markdown=True, new_x="LMARGIN", new_y="NEXT")
    pdf.ln(5)
    pdf.set_font("book", "", 10)
    with pdf.table(
        col_widths=(2, 5, 5, 5, 5), line_height=8, text_align="LEFT", borders_layout="HORIZONTAL_LINES"
    ) as table:
        for row in _stand_ins():
            table.row(row)


def _stand_ins() -> list[list[str]]:
    """A column for each suit and a row for each rank, under a row of headings."""
    headings = [f"{_own_suit(letter)} ({gettext(suit)})" for letter, suit in SUITS.items()]
    rows = [
        [
            f"{number} ({in_context('index', rank)})" if rank.isalpha() else rank,
            *(BY_STAND_IN[rank + letter].label for letter in SUITS),
        ]
        for number, rank in enumerate(RANKS, start=1)
    ]
    return [["", *headings], *rows]


def _own_suit(letter: str) -> str:
    suit = BY_STAND_IN["A" + letter].suit
    return translated(f"suits.{suit}", suit.capitalize())
