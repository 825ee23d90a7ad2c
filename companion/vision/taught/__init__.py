"""Reads any deck from one picture of each card."""

from companion.vision.taught.cutting import cut_out, is_uncut, the_card_in
from companion.vision.taught.quality import is_blank, is_blurred, lookalikes
from companion.vision.taught.reader import TaughtReader
from companion.vision.taught.study import CardTemplate

__all__ = [
    "CardTemplate",
    "TaughtReader",
    "cut_out",
    "is_blank",
    "is_blurred",
    "is_uncut",
    "lookalikes",
    "the_card_in",
]
