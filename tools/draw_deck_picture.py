"""Draws docs/pictures/deck.jpg, the README's picture of the deck: `python tools/draw_deck_picture.py`."""

from pathlib import Path

from PIL import Image

from companion.decks.art.faces import face_picture

OUT = Path(__file__).parents[1] / "docs" / "pictures" / "deck.jpg"
ROWS = (
    ("infected", "ash-moth", "grey-angler", "antlered-host", "last-candle"),
    ("night-judge", "late-ferry", "long-hunger", "cinder-fox", "assassin"),
)
CARD_WIDTH, CARD_HEIGHT, GAP = 250, 350, 18


def main() -> None:
    across, down = CARD_WIDTH + GAP, CARD_HEIGHT + GAP
    table = Image.new("RGB", (GAP + across * len(ROWS[0]), GAP + down * len(ROWS)), "#211b22")
    for row, spirits in enumerate(ROWS):
        for column, spirit in enumerate(spirits):
            table.paste(face_picture(spirit, CARD_HEIGHT), (GAP + across * column, GAP + down * row))
    OUT.parent.mkdir(exist_ok=True)
    table.save(OUT, quality=72, optimize=True)


if __name__ == "__main__":
    main()
