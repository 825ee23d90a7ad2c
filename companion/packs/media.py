"""A pack's own pictures and sounds, in media/. Each is named after what it replaces."""

from io import BytesIO
from pathlib import PurePosixPath
from typing import Literal

from companion.text.translation import gettext

Medium = Literal["picture", "sound"]

FOLDER = "media"
MEDIA: dict[str, Medium] = {
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".webp"), "picture"),
    **dict.fromkeys((".wav", ".flac", ".ogg", ".mp3"), "sound"),
}
EFFECTS = "heartbeat", "death", "toll", "alarm"
"""The sounds, other than beds, that a pack may replace."""
MAX_MEGAPIXELS = 16
MAX_SECONDS = 120


def medium_of(file: str) -> Medium | None:
    path = PurePosixPath(file)
    return MEDIA.get(path.suffix.lower()) if str(path.parent) == FOLDER else None


def key_of(medium: Medium | None, name: str) -> str:
    """In `Pack.media`."""
    return f"{medium}:{name}"


def problem_with(medium: Medium, content: bytes) -> str | None:
    """Only its header is read."""
    import soundfile  # few packs have any, and `companion replay` should not wait for these
    from PIL import Image

    try:
        if medium == "picture":
            with Image.open(BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as picture:
                if picture.width * picture.height > MAX_MEGAPIXELS * 10**6:
                    return gettext("it is over %(limit)s megapixels: make it smaller", limit=MAX_MEGAPIXELS)
        elif (
            not 0
            < (sound := soundfile.info(BytesIO(content))).frames * sound.channels
            <= MAX_SECONDS * 96_000
        ):
            return gettext("it is empty, or over %(limit)s seconds long: shorten it", limit=MAX_SECONDS)
    except (OSError, RuntimeError, Image.DecompressionBombError):
        return gettext("it is damaged, or not what its name says: save it again")
    return None
