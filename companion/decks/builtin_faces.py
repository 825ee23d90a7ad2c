"""The built-in decks' cards, as JPEGs."""

from functools import lru_cache

import numpy as np
from PIL import Image

from companion.decks.art.faces import Caption, caption_of, face_picture
from companion.decks.art.ordinary import ordinary_picture
from companion.decks.builtin import BUILTIN_DECKS
from companion.text.translation import in_context
from companion.vision.pictures import encode_jpeg

CARD_HEIGHT = 420


def builtin_face(deck: str, card_id: str, translated: bool = False) -> bytes:
    """Lettered in English, which every reader knows, or else in the box's language."""
    if BUILTIN_DECKS[deck].is_ordinary:
        return _ordinary(card_id, in_context("index", card_id[:-1]) if translated else card_id[:-1])
    return _spirit(card_id, caption_of(card_id) if translated else None)


@lru_cache(maxsize=64)
def _ordinary(card_id: str, index: str) -> bytes:
    return _as_jpeg(ordinary_picture(card_id, CARD_HEIGHT, index))


@lru_cache(maxsize=128)
def _spirit(card_id: str, caption: Caption | None) -> bytes:
    return _as_jpeg(face_picture(card_id, CARD_HEIGHT, caption))


def _as_jpeg(picture: Image.Image) -> bytes:
    return encode_jpeg(np.asarray(picture.convert("RGB"))[..., ::-1].copy())
