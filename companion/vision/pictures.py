"""Pictures from files and uploads, and back to JPEG."""

import io
import warnings
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from PIL import Image

from companion.errors import BadInput
from companion.text.translation import gettext
from companion.vision.detection import Picture

MAX_MEGABYTES = 100
MAX_MEGAPIXELS = 210
"""The largest phone cameras give 200."""

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP")
JPEG_QUALITY = 90

# Pillow's own limit is below a phone's largest photo; decode_picture checks ours.
Image.MAX_IMAGE_PIXELS = None


def load_picture(path: Path) -> Picture:
    """The picture in a file, the right way up."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * 10**6 + 1)
    except OSError as error:
        raise BadInput(
            gettext("%(path)s cannot be opened: %(cause)s.", path=path, cause=error.strerror)
        ) from error
    return decode_picture(data, str(path), MAX_MEGAPIXELS)


def decode_picture(data: bytes, name: str, megapixels: int = MAX_MEGAPIXELS) -> Picture:
    """The picture in `data`, turned as its EXIF tag says. `name` is what a refusal calls it."""
    if not data:
        raise BadInput(gettext("%(name)s is empty.", name=name))
    if len(data) > MAX_MEGABYTES * 10**6:
        raise BadInput(
            gettext("%(name)s is larger than %(megabytes)s MB.", name=name, megabytes=MAX_MEGABYTES)
        )
    _inspect(data, name, megapixels)
    try:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise BadInput(gettext("%(name)s is damaged or cut short.", name=name))
    return cast(Picture, picture)


def encode_jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _inspect(data: bytes, name: str, megapixels: int) -> None:
    try:
        # Pillow warns of odd EXIF tags, which many cameras write and which do no harm.
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            width, height = image.size
            if width * height > megapixels * 10**6:
                raise BadInput(
                    gettext(
                        "%(name)s is %(width)s by %(height)s pixels, more than %(megapixels)s megapixels.",
                        name=name,
                        width=width,
                        height=height,
                        megapixels=megapixels,
                    )
                )
            # OpenCV refuses a damaged JPEG quietly, but prints its own complaint about the other kinds.
            if image.format not in ("JPEG", "MPO"):
                image.load()
    except (OSError, SyntaxError, ValueError) as error:
        raise BadInput(
            gettext("%(name)s is not a readable JPEG, PNG, WebP, TIFF or BMP picture.", name=name)
        ) from error
