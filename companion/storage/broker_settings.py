"""The broker's address and login. No message here repeats a value: it may hold the password."""

import ssl
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated, Self
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError, model_validator

from companion.errors import BadInput
from companion.text.one_line import one_line
from companion.text.translation import N_, gettext
from companion.text.validation import explain

MAX_TABLE_NAME = 40
PORTS = {"mqtt": 1883, "mqtts": 8883}
NO_PAHO = N_("The hall needs paho-mqtt: install it with `pip install 'table-companion[hall]'`.")


def require_paho() -> None:
    if find_spec("paho") is None:
        raise BadInput(gettext(NO_PAHO))


class Broker(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    broker: str
    """Its address. A user and a password in it are moved to their own fields."""
    user: str | None = Field(None, max_length=200)
    password: SecretStr | None = Field(None, max_length=200)
    certificate: str | None = None
    """Of the authority that signed the broker's own, in PEM. Without it the system's are trusted."""

    @classmethod
    def checked(cls, fields: object) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise BadInput(explain(error, gettext("The hall’s broker, login or table name"))) from None

    @model_validator(mode="before")
    @classmethod
    def _split_address(cls, fields: object) -> object:
        if isinstance(fields, dict) and isinstance(address := fields.get("broker"), str):
            return fields | _parts_of(address.strip())
        return fields

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.password and not self.user:
            raise ValueError(gettext("a password needs a user"))
        if self.certificate and not self.secure:
            raise ValueError(gettext("a certificate needs an address that begins with mqtts://"))
        if "PRIVATE KEY" in (self.certificate or ""):
            raise ValueError(
                gettext("that is a private key, which stays with the broker; give the certificate")
            )
        try:
            self.tls()
        except (ssl.SSLError, TypeError):
            raise ValueError(
                gettext("the certificate must be PEM text, from -----BEGIN CERTIFICATE----- on")
            ) from None
        return self

    @property
    def secure(self) -> bool:
        return self.broker.startswith("mqtts:")

    @property
    def place(self) -> tuple[str, int]:
        address = urlsplit(self.broker)
        return address.hostname or "", address.port or PORTS[address.scheme]

    def tls(self) -> ssl.SSLContext | None:
        return ssl.create_default_context(cadata=self.certificate) if self.secure else None


class Membership(Broker):
    """The [hall] table of settings.toml."""

    name: Annotated[str, AfterValidator(lambda text: one_line(text, MAX_TABLE_NAME))]


def _parts_of(typed: str) -> dict[str, str]:
    with suppress(ValueError):
        address = urlsplit(typed if "://" in typed else f"mqtt://{typed}")
        host, rest = address.hostname or "", address.path.strip("/") + address.query + address.fragment
        if (
            address.scheme in PORTS
            and host.encode("idna")
            and " " not in host
            and address.port != 0
            and not rest
        ):
            login = {"user": address.username, "password": address.password}
            parts = {field: unquote(value) for field, value in login.items() if value}
            return parts | {"broker": f"{address.scheme}://{address.netloc.rpartition('@')[2]}"}
    raise ValueError(
        gettext("the broker's address must look like mqtt://HOST:PORT, or mqtts://HOST:PORT for TLS")
    )
