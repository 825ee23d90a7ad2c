"""The box's settings: settings.toml in the data folder, which people may edit."""

import threading
import tomllib
from pathlib import Path
from typing import Literal

import tomlkit
from pydantic import BaseModel, ConfigDict, StrictBool, ValidationError, field_validator

from companion.errors import BadInput
from companion.files import write_whole
from companion.storage.broker_settings import Membership
from companion.text.toml_errors import place_and_cause
from companion.text.translation import gettext
from companion.text.validation import explain, problems_in
from companion.vision.crop import Crop
from hardware.wiring import Wiring

FILE_NAME = "settings.toml"
FORMAT = 1

_changing = threading.Lock()


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    pins: Wiring = Wiring()
    hall: Membership | None = None
    pack: str | None = None
    """A folder under packs/. With none, the built-in pack is played."""
    tray: list[list[float]] | None = None
    """Its four corners, as shares of the view's width and height. With none, the whole view is read."""
    lock_camera: StrictBool = False
    """Whether focus and exposure settle once, when the camera is opened, and are then held."""

    @field_validator("tray")
    @classmethod
    def _encloses_a_tray(cls, corners: list[list[float]] | None) -> list[list[float]] | None:
        try:
            Crop.around(corners)
        except BadInput:
            raise ValueError(
                gettext("it takes four corners [x, y], from 0 to 1, that enclose the tray")
            ) from None
        return corners


def load_settings(data: Path) -> Settings:
    return _parsed(_text_in(data / FILE_NAME), data / FILE_NAME)


def change_settings(data: Path, **changes: object) -> Settings:
    """Change settings.toml, keeping its comments and layout. A value of None removes its key."""
    with _changing:
        return _changed(data / FILE_NAME, changes)


def _changed(path: Path, changes: dict[str, object]) -> Settings:
    text = _text_in(path)
    _parsed(text, path)
    document = tomlkit.parse(text)
    for key, value in ({"format": FORMAT} | changes).items():
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    text = tomlkit.dumps(document)
    settings = _parsed(text, path)
    write_whole(path, text.encode(), mode=0o600)
    return settings


def _text_in(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError:
        raise BadInput(
            gettext("%(path)s is not UTF-8 text: save it again with that encoding.", path=path)
        ) from None


def _parsed(text: str, path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        place, cause = place_and_cause(error, text)
        raise BadInput(
            gettext(
                "%(path)s is not valid TOML at %(place)s: %(cause)s.", path=path, place=place, cause=cause
            )
        ) from None
    except ValidationError as error:
        raise BadInput(_sentence_for(error, path)) from None


def _sentence_for(error: ValidationError, path: Path) -> str:
    problem = problems_in(error)[0]
    if problem.field == "format":
        return gettext(
            "%(path)s is not in format 1, the one that this version reads: write format = 1, with no quotes.",
            path=path,
        )
    if problem.kind == "extra_forbidden":
        return gettext("%(path)s: there is no setting called %(name)s.", path=path, name=problem.field)
    return explain(error, str(path))
