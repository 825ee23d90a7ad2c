"""The box's settings: settings.toml in the data folder, which people may edit."""

import threading
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError, field_validator

from companion.errors import BadInput
from companion.files import write_whole
from companion.storage.broker_settings import Membership
from companion.storage.hosting_settings import Hosting
from companion.storage.quarantine import quarantine
from companion.text.toml_errors import parse_toml, place_and_cause
from companion.text.translation import gettext
from companion.text.validation import explain, problems_in
from companion.vision.crop import Crop
from companion.vision.standard.letters import Indices
from hardware.cameras import Lock
from hardware.wiring import Wiring

FILE_NAME = "settings.toml"
FORMAT = 1

_changing = threading.Lock()


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    pins: Wiring = Wiring()
    hall: Membership | None = None
    hosting: Hosting = Hosting()
    pack: str | None = None
    """A folder under packs/. With none, the built-in pack is played."""
    tray: list[list[float]] | None = None
    """Its four corners, as shares of the view's width and height. With none, the whole view is read."""
    lock_camera: Lock | StrictBool = False
    """The focus and exposure that the GM locked. A bare true has none, and leaves them to the camera."""
    window: float | None = Field(default=None, gt=0, lt=1)
    """If the camera looks up through one: how large a card on it is, as `vision.window.size_of` gives."""
    camera: StrictBool = True
    """Whether `--camera auto` looks for one."""
    speaker: str | None = Field(default=None, pattern="^[A-Za-z0-9_-]{1,15}$")
    """The id of its sound card."""
    first_start: StrictBool = False
    """The owner of a new box has yet to say what they built."""
    indices: Indices = "auto"
    """The language of the letters on ordinary cards."""

    @property
    def indices_in_use(self) -> Indices:
        """Unless they are chosen, those of the box's language. In English, any."""
        own = (one for one in get_args(Indices) if one == self.hosting.language != "en")
        return self.indices if "indices" in self.model_fields_set else next(own, "auto")

    @property
    def wiring(self) -> Wiring:
        """A new box takes no lantern for granted: the tablet can tell roles, and a missing lantern cannot."""
        unasked = self.first_start and "lantern" not in self.pins.model_fields_set
        return self.pins.model_copy(update={"lantern": False}) if unasked else self.pins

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


class Usable(NamedTuple):
    settings: Settings
    faults: list[str]


def usable_settings(data: Path) -> Usable:
    """Whatever can be used, and why the rest cannot. It never raises: a box with no screen must start."""
    document, faults = _usable_document(data / FILE_NAME)
    settings = Settings.model_validate(document)
    if faults and "pins" not in document and _may_have_lost_pins(data / FILE_NAME):
        # On other wiring, the lantern's usual pin could flash a secret role on the beacon.
        settings = settings.model_copy(update={"pins": Wiring(lantern=False)})
        faults.append(
            gettext("Until this is put right, roles are told on the screen and not by the lantern.")
        )
    return Usable(settings, faults)


def keep_what_is_usable(data: Path) -> None:
    """Set the file aside in damaged/, and write a new one of the settings that can be used."""
    with _changing:
        document, faults = _usable_document(path := data / FILE_NAME)
        if faults:
            quarantine([path], data, prefix="settings-")
            write_whole(path, tomlkit.dumps({"format": FORMAT} | document).encode(), mode=0o600)


def change_settings(data: Path, **changes: object) -> Settings:
    """Change settings.toml, keeping its comments and layout. A value of None removes its key."""
    try:
        with _changing:
            return _changed(data / FILE_NAME, changes)
    except OSError as error:
        raise BadInput(gettext("The settings cannot be saved: %(cause)s.", cause=error.strerror)) from error


def _usable_document(path: Path) -> tuple[dict[str, object], list[str]]:
    try:
        document = _document(_text_in(path), path)
    except BadInput as error:
        return {}, [str(error)]
    except OSError as error:
        return {}, [gettext("%(path)s cannot be read: %(cause)s.", path=path, cause=error.strerror)]
    usable, faults = {}, []
    for key, value in document.items():
        try:
            Settings.model_validate({key: value})
            usable[key] = value
        except ValidationError as error:
            faults.append(_sentence_for(error, path))
    return usable, faults


def _may_have_lost_pins(path: Path) -> bool:
    """Unless the file is good TOML, and all its tables are other ones that the box knows."""
    try:
        document = _document(_text_in(path), path)
    except (BadInput, OSError):
        return True
    return any(
        key in Wiring.model_fields
        or (isinstance(one, dict) and key not in ("hall", "hosting", "lock_camera"))
        for key, one in document.items()
    )


def _changed(path: Path, changes: dict[str, object]) -> Settings:
    text = _text_in(path)
    _parsed(text, path)
    document = tomlkit.parse(text)
    for key, value in ({"format": FORMAT} | changes).items():
        if value is None:
            document.pop(key, None)
        elif isinstance(value, dict) and isinstance(table := document.get(key), dict):
            for gone in table.keys() - value.keys():
                del table[gone]
            table.update({name: one for name, one in value.items() if table.get(name) != one})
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
        return Settings.model_validate(_document(text, path))
    except ValidationError as error:
        raise BadInput(_sentence_for(error, path)) from None


def _document(text: str, path: Path) -> dict[str, object]:
    try:
        return parse_toml(text)
    except (ValueError, RecursionError) as error:
        place, cause = place_and_cause(error, text)
        raise BadInput(
            gettext(
                "%(path)s is not valid TOML at %(place)s: %(cause)s.", path=path, place=place, cause=cause
            )
        ) from None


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
