"""Every picture and sound of the stage, by name: the chosen pack's own, or else ours."""

from contextlib import suppress
from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageOps

from companion.decks.art.faces import art_picture, has_art
from companion.packs.media import Medium, key_of
from companion.packs.schema import Pack
from companion.packs.store import PackStore
from companion.rules.scene import Cue
from companion.sound.beds import BEDS, bed
from companion.sound.effects import EFFECTS, effect
from companion.sound.samples import Samples, decoded

PICTURE_HEIGHT = 1000


def sound_of(cue: Cue) -> str:
    return cue.removeprefix("unveil ")


class Library:
    def __init__(self, packs: PackStore) -> None:
        self._packs = packs
        self._picture = lru_cache(maxsize=24)(self._make_picture)
        self._own_sound = lru_cache(maxsize=5)(self._decode)

    def picture(self, name: str, pack: Pack) -> bytes | None:
        """As a JPEG."""
        version = version_of("picture", name, pack)
        return self._picture(name, version) if version or has_art(name) else None

    def sound(self, name: str, pack: Pack) -> Samples | None:
        if (version := version_of("sound", name, pack)) and (
            own := self._own_sound(name, version)
        ) is not None:
            return own
        return bed(name) if name in BEDS else effect(name) if name in EFFECTS else None

    def _make_picture(self, name: str, version: str) -> bytes:
        picture = None
        if version and (content := self._packs.medium(key_of("picture", name))):
            with suppress(OSError), Image.open(BytesIO(content)) as own:
                upright = ImageOps.exif_transpose(own).convert("RGBA")
                upright.thumbnail((2 * PICTURE_HEIGHT, PICTURE_HEIGHT))
                picture = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert(
                    "RGB"
                )
        picture = picture or art_picture(name if has_art(name) else "hearth", PICTURE_HEIGHT)
        picture.save(file := BytesIO(), "JPEG", quality=85)
        return file.getvalue()

    def _decode(self, name: str, version: str) -> Samples | None:
        with suppress(RuntimeError):
            if (content := self._packs.medium(key_of("sound", name))) and len(samples := decoded(content)):
                return samples
        return None


def version_of(medium: Medium, name: str, pack: Pack) -> str:
    """Empty for one of ours."""
    return pack.media.get(key_of(medium, name), "")
