"""All that the reader needs of one taught card, worked out once from its face."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.sighting import Picture
from companion.vision.taught.features import FEATURE, features_of_face
from companion.vision.taught.geometry import UNIT, Array, Pyramid, area, frame, within
from companion.vision.taught.look import HEIGHT, SIZE, THUMB, THUMB_SOURCE, WIDTH, ink_of, thumbnail
from companion.vision.taught.outlines import find_outlines, firmness

VERSION = b"study 3\n"
"""Raise it with any change to what a Study holds, and every stored one is made again."""

FRAMING = np.dtype([("quad", "<f4", (4, 2)), ("thumbnail", "<f2", (THUMB[1] - 2, THUMB[0] - 2, 3))])
"""An outline to find the card by: its own edge, or a printed frame. `quad` is in the unit square."""
_HEAD = np.dtype([("aspect", "<f4"), ("framings", "<u4"), ("ink", "u1", (HEIGHT, WIDTH, 3))])


@dataclass(frozen=True)
class Study:
    aspect: float
    ink: Array
    framings: Array
    features: Array

    @classmethod
    def of(cls, face: Picture) -> "Study":
        height, width = face.shape[:2]
        pyramid, whole = Pyramid(face), frame(width, height)
        small = pyramid.cut(whole, (max(16, round(200 * width / height)), 200))
        framings = [
            (quad, thumbnail(pyramid.cut(within(whole, quad), THUMB_SOURCE)))
            for quad in (UNIT, *_printed_frames(small))
        ]
        ink = ink_of(pyramid.cut(whole, SIZE))
        return cls(width / height, ink, np.array(framings, FRAMING), features_of_face(small))

    def to_bytes(self) -> bytes:
        head = np.array([(self.aspect, len(self.framings), self.ink)], _HEAD)
        return VERSION + head.tobytes() + self.framings.tobytes() + self.features.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Study | None":
        """None for one that another version wrote."""
        if not data.startswith(VERSION):
            return None
        head = np.frombuffer(data, _HEAD, 1, len(VERSION))[0]
        start = len(VERSION) + _HEAD.itemsize
        framings = np.frombuffer(data, FRAMING, int(head["framings"]), start)
        features = np.frombuffer(data, FEATURE, offset=start + framings.nbytes)
        return cls(float(head["aspect"]), head["ink"], framings, features)


def _printed_frames(face: Array) -> list[Array]:
    """On a table of its own colour, a card shows only the frame inside its border."""
    size = np.array(face.shape[1::-1], np.float32)
    quads = [quad for quad in find_outlines(face).quads if 0.4 < area(quad) / size.prod() < 0.92]
    upright = [quad for quad in quads if cv2.norm((quad + 0.5) / size, UNIT, cv2.NORM_INF) < 0.25]
    firmest = sorted(upright, key=lambda quad: -firmness(face, quad))
    return [(quad + 0.5) / size for quad in firmest[:1]]
