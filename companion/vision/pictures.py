"""Pictures from files and uploads, and back to JPEG."""

import io
import warnings
from math import inf
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from companion.errors import BadInput
from companion.text.translation import gettext
from companion.vision.detection import Picture

MAX_MEGABYTES = 100
MAX_MEGAPIXELS = 210
"""The largest phone cameras give 200."""

FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "TIFF", "BMP")
ENDINGS = frozenset((".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".webp", ".tif", ".tiff", ".bmp"))
REDUCED = {8: cv2.IMREAD_REDUCED_COLOR_8, 4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2}
JPEG_QUALITY = 90

# Pillow's own limit is below a phone's largest photo; decode_picture checks ours.
Image.MAX_IMAGE_PIXELS = None
register_heif_opener(decode_threads=1, thumbnails=False, depth_images=False, aux_images=False)


def load_picture(path: Path, enough: float = inf) -> Picture:
    """The picture in a file, the right way up."""
    return decode_picture(read_file(path), str(path), MAX_MEGAPIXELS, enough)


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise BadInput(
                gettext("%(name)s is larger than %(megabytes)s MB.", name=path, megabytes=MAX_MEGABYTES)
            )
        with path.open("rb") as file:
            return file.read(MAX_MEGABYTES * 10**6)
    except OSError as error:
        raise BadInput(
            gettext("%(path)s cannot be opened: %(cause)s.", path=path, cause=error.strerror)
        ) from error


def decode_picture(data: bytes, name: str, megapixels: int = MAX_MEGAPIXELS, enough: float = inf) -> Picture:
    """The picture in `data`, turned as its EXIF tag says, and on white if it is transparent.

    `name` is what a refusal calls it. To save memory, it is halved while it stays `enough` pixels long.
    """
    if not data:
        raise BadInput(gettext("%(name)s is empty.", name=name))
    try:
        # Pillow warns of odd EXIF tags, which many cameras write and which do no harm.
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            _check_size(image, name, megapixels)
            shrink = next((times for times in REDUCED if max(image.size) >= times * enough), 1)
            if image.format not in ("JPEG", "MPO"):
                return _flattened(image, shrink)
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise BadInput(
            gettext("%(name)s is not a readable JPEG, PNG, HEIC, WebP, TIFF or BMP picture.", name=name)
        ) from error
    # OpenCV gives a JPEG with fewer copies than Pillow does.
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), REDUCED.get(shrink, cv2.IMREAD_COLOR))
    if picture is None:
        raise BadInput(gettext("%(name)s is damaged or cut short.", name=name))
    return cast(Picture, picture)


def encode_jpeg(picture: Picture) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _check_size(image: Image.Image, name: str, megapixels: int) -> None:
    if image.width * image.height > megapixels * 10**6:
        raise BadInput(
            gettext(
                "%(name)s is %(width)s by %(height)s pixels, more than %(megapixels)s megapixels.",
                name=name,
                width=image.width,
                height=image.height,
                megapixels=megapixels,
            )
        )


def _flattened(image: Image.Image, shrink: int) -> Picture:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):  # Pillow would clip a scanner's sixteen bits of grey.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    coloured = image if image.mode == "RGB" else image.convert("RGB")
    return cast(
        Picture,
        cv2.cvtColor(np.asarray(coloured.reduce(shrink) if shrink > 1 else coloured), cv2.COLOR_RGB2BGR),
    )
