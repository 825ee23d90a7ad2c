"""Deals from a deck of near twins, of which the reader knows all or only half."""

from collections import Counter

import numpy as np

from companion.vision.taught.reader import TaughtReader
from tests.made_up_decks import TABLES, in_bad_light, in_two_rows, numbered, ordinary, photo, signed

PLAYING_CARDS = [rank + suit for rank in "A23456789JQK" for suit in "SHDC"]
FAMILIES = {
    "numbers": (numbered, range(10, 50)),
    "signs": (signed, range(32)),
    "pips": (ordinary, PLAYING_CARDS),
}


def trial(family, share_taught, photos):
    """Counts the cards that were `taught` and `untaught`, and the names that are `right` and `wrong`."""
    draw, cards = FAMILIES[family]
    faces, random = {str(card): draw(card) for card in cards}, np.random.default_rng(0)
    taught = random.permutation(list(faces))[: round(share_taught * len(faces))].tolist()
    reader, tally = TaughtReader.from_faces({card: faces[card] for card in taught}), Counter()
    for seed in range(photos):
        dealt = random.choice(list(faces), 8, replace=False).tolist()
        laid = in_two_rows([faces[card] for card in dealt], seed)
        picture = in_bad_light(photo(laid, random.choice(list(TABLES)), seed=seed), laid, seed)
        tally.update("taught" if card in taught else "untaught" for card in dealt)
        for detection in reader.read(picture):
            if detection.card:
                gaps = [np.linalg.norm((corners - detection.corners).mean(axis=0)) for _, corners in laid]
                tally["right" if detection.card == dealt[np.argmin(gaps)] else "wrong"] += 1
    return tally
