"""All that the reader needs of one taught card, worked out once from its face."""

import io
import struct
import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.detection import Picture
from companion.vision.taught.checker import SIZE
from companion.vision.taught.features import FEATURE, features_of_face
from companion.vision.taught.geometry import UNIT, Array, Pyramid, area, frame, within
from companion.vision.taught.outlines import find_quads, firmness
from companion.vision.taught.thumbnails import THUMB, THUMB_SOURCE, thumbnail

VERSION = b"template 7\n"
"""Raise it with any change to what a CardTemplate holds, and every stored one is made again."""

FRAMING = np.dtype([("quad", "<f4", (4, 2)), ("thumbnail", "<f2", (THUMB[1] - 2, THUMB[0] - 2, 3))])
"""An outline to find the card by: its own edge, or a printed frame. `quad` is in the unit square."""
_HEAD = struct.Struct("<fII")
_NEARLY_LOSSLESS = [
    cv2.IMWRITE_JPEG_QUALITY,
    97,
    cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
    cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
]


@dataclass(frozen=True)
class CardTemplate:
    aspect: float
    packed_face: bytes
    """A JPEG, since a large deck must fit in little memory and few of its cards are in play at once."""
    framings: Array
    features: Array

    @classmethod
    def of(cls, face: Picture) -> "CardTemplate":
        face = np.ascontiguousarray(np.rot90(face)) if face.shape[1] > face.shape[0] else face
        height, width = face.shape[:2]
        pyramid, whole = Pyramid(face), frame(width, height)
        small = pyramid.cut(whole, (max(16, round(200 * width / height)), 200))
        framings = [
            (quad, thumbnail(pyramid.cut(within(whole, quad), THUMB_SOURCE)))
            for quad in (UNIT, *_printed_frames(small))
        ]
        packed = cv2.imencode(".jpg", pyramid.cut(whole, SIZE), _NEARLY_LOSSLESS)[1].tobytes()
        return cls(width / height, packed, np.array(framings, FRAMING), features_of_face(small))

    def face(self) -> Array:
        return np.asarray(cv2.imdecode(np.frombuffer(self.packed_face, np.uint8), cv2.IMREAD_COLOR))

    def to_bytes(self) -> bytes:
        head = _HEAD.pack(self.aspect, len(self.packed_face), len(self.framings))
        body = head + self.packed_face + self.framings.tobytes() + self.features.tobytes()
        return _seal_of(body) + body

    @classmethod
    def from_bytes(cls, data: bytes) -> "CardTemplate | None":
        """None for one that another version wrote, or that is damaged."""
        body = data[len(_seal_of(b"")) :]
        if not data.startswith(_seal_of(body)):
            return None
        stream = io.BytesIO(body)
        aspect, size, count = _HEAD.unpack(stream.read(_HEAD.size))
        packed = stream.read(size)
        framings = np.frombuffer(stream.read(count * FRAMING.itemsize), FRAMING)
        return cls(aspect, packed, framings, np.frombuffer(stream.read(), FEATURE))


def _seal_of(body: bytes) -> bytes:
    return VERSION + zlib.crc32(body).to_bytes(4)


def _printed_frames(face: Array) -> list[Array]:
    """On a table of its own colour, a card shows only the frame inside its border."""
    size = np.array(face.shape[1::-1], np.float32)
    quads = [quad for quad in find_quads(face, "quick", "full") if 0.4 < area(quad) / size.prod() < 0.92]
    upright = [quad for quad in quads if cv2.norm((quad + 0.5) / size, UNIT, cv2.NORM_INF) < 0.25]
    firmest = sorted(upright, key=lambda quad: -firmness(face, quad))
    return [(quad + 0.5) / size for quad in firmest[:1]]
