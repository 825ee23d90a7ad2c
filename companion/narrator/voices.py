"""Piper's voices: fetched once, and kept in the data folder."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.errors import BadInput
from companion.files import sync_folder
from companion.text.catalogues import language_names
from companion.text.translation import ENGLISH, N_, Language, gettext

REPOSITORY = "rhasspy/piper-voices"
DEFAULT = "en_US-ljspeech-medium"
FOLDER = "voices"
NAME = re.compile(
    r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>x_low|low|medium|high)"
)
NO_PIPER = N_(
    "The box's own voice needs Piper: install Table Companion with the extra `voice`, or run `make voice`."
)


def require_piper() -> None:
    if not (find_spec("piper") and find_spec("huggingface_hub")):
        raise BadInput(gettext(NO_PIPER))


def default_voice(spoken: Language) -> str:
    return spoken.voice or DEFAULT


def voice_in(data: Path, code: str) -> Path | None:
    """That language's latest. A language that the box lacks counts as English."""

    def language_of(model: Path) -> str:
        return next(
            (one for one in language_names() if model.name.startswith((f"{one}_", f"{one}-"))), ENGLISH
        )

    models = (model for model in (data / FOLDER).glob("*.onnx") if language_of(model) == code)
    return max(models, key=lambda model: model.stat().st_mtime, default=None)


def install(name: str, data: Path) -> Path:
    """Fetch a voice, whole or not at all, and make it the one in use."""
    if not (parts := NAME.fullmatch(name)):
        raise BadInput(gettext("A voice has a name such as %(example)s.", example=DEFAULT))
    require_piper()
    model = data / FOLDER / f"{name}.onnx"
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    model.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=model.parent) as scratch:
        place = "{language}/{locale}/{speaker}/{quality}".format_map(parts.groupdict())
        for file in [_fetched(f"{place}/{model.name}{ending}", name, scratch) for ending in (".json", "")]:
            with file.open("rb") as whole:
                os.fsync(whole.fileno())
            file.replace(model.with_name(file.name))
    sync_folder(model.parent)
    return model


def _fetched(path: str, name: str, folder: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, path, local_dir=folder))
    except Exception as error:  # its own errors and those of its HTTP client have no narrower base
        raise BadInput(
            gettext(
                "The voice %(name)s could not be fetched (%(cause)s): check its name, and the internet.",
                name=name,
                cause=type(error).__name__,
            )
        ) from None
