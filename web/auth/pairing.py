"""The GM's code, and the rate limit on guessing it."""

import hashlib
import hmac
import logging
import secrets
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from companion.errors import BadInput
from companion.files import write_whole
from companion.storage.quarantine import quarantine
from companion.text.translation import gettext

log = logging.getLogger(__name__)

FILE_NAME = "pairing.json"
FORMAT = 1
LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is taken for another

MINUTE = 60
# One guesser is stopped well before they could use up everyone else's tries.
MAX_WRONG_PER_SENDER, MAX_WRONG_IN_ALL = 10, 19
PAIRING_WINDOW_MINUTES = 3


def _new_code() -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(6))


class Keys(BaseModel):
    format: Literal[1] = 1
    code: str = Field(default_factory=_new_code)
    secret: str = Field(default_factory=secrets.token_hex)
    board: str | None = None
    """The serial number of the Pi that made them."""
    ever_paired: bool = True
    """Until a tablet is, the Pi's own screen shows how to pair one."""


class DamagedKeys(BadInput):
    pass


def read_keys(path: Path) -> Keys:
    try:
        keys = Keys.model_validate_json(path.read_bytes())
        if {"code", "secret"} <= keys.model_fields_set and keys.code and keys.secret:
            return keys
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("format",) and isinstance(fault["input"], int) and fault["input"] > FORMAT:
            raise BadInput(
                gettext("%(path)s is from a newer Table Companion: upgrade this one.", path=path)
            ) from None
    raise DamagedKeys(gettext("%(path)s is damaged: start the table again to get a new code.", path=path))


def keys_in(data: Path, board: str | None = None) -> Keys:
    """Load or make the keys, which are stored so that tablets stay paired. A cloned SD card makes its own."""
    path, keys = data / FILE_NAME, None
    try:
        keys = read_keys(path) if path.exists() else None
    except DamagedKeys:
        folder = quarantine([path], data, prefix="pairing-")
        log.warning("%s was damaged, and is set aside in %s. Pair again with the new code.", path, folder)
    return (
        keys if keys and board in (None, keys.board) else _saved(Keys(board=board, ever_paired=False), data)
    )


def _saved(keys: Keys, data: Path) -> Keys:
    write_whole(data / FILE_NAME, keys.model_dump_json().encode(), mode=0o600)
    return keys


class TooManyGuesses(Exception):
    pass


class Pairing:
    def __init__(
        self, keys: Keys, now: Callable[[], float], given_code: str | None = None, data: Path | None = None
    ) -> None:
        self._stored, self._data = keys, data
        self._given = {"code": given_code} if given_code else {}
        self.keys = keys.model_copy(update=self._given)
        self.first_code = None if keys.ever_paired else _new_code()
        """For the Pi's own screen, which the whole room sees. It pairs one tablet, and opens nothing else."""
        self._window_ends = -inf
        self._now = now
        self._wrong: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    @property
    def token(self) -> str:
        """What a paired tablet holds. A new code or secret unpairs them all."""
        return hmac.new(self.keys.secret.encode(), self.keys.code.encode(), hashlib.sha256).hexdigest()

    def knows(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self.token.encode())

    def accepts(self, code: str, sender: str, to_pair: bool = False) -> bool:
        """Check a code. Over the rate limit even the right one is refused, or guessing could go on."""
        with self._lock:
            while self._wrong and self._wrong[0][0] <= self._now() - MINUTE:
                self._wrong.popleft()
            senders = [guesser for _, guesser in self._wrong]
            if len(senders) >= MAX_WRONG_IN_ALL or senders.count(sender) >= MAX_WRONG_PER_SENDER:
                raise TooManyGuesses
            good = filter(None, (self.keys.code, self.first_code if to_pair else None))
            right = any(hmac.compare_digest(_as_typed(code), _as_typed(one)) for one in good)
            if not right:
                self._wrong.append((self._now(), sender))
            return right

    def note_a_tablet(self) -> None:
        with self._lock:
            if self.first_code:
                self.first_code = None
                if self._data:
                    with suppress(OSError):  # a tablet pairs on a full disk too
                        _saved(self._stored.model_copy(update={"ever_paired": True}), self._data)

    @property
    def code_is_fixed(self) -> bool:
        return bool(self._given)

    def unpair_all(self, data: Path) -> None:
        """Make a new secret and a new code, so that nobody can pair again. One given with --code stays."""
        with self._lock:
            self._stored, self.first_code = _saved(Keys(board=self.keys.board), data), None
            self.keys = self._stored.model_copy(update=self._given)
            self._window_ends = -inf

    @property
    def pairing_window_open(self) -> bool:
        return self._now() < self._window_ends

    def open_pairing_window(self) -> None:
        """Lets the next tablet that asks pair without the code."""
        self._window_ends = self._now() + PAIRING_WINDOW_MINUTES * MINUTE

    def claim_pairing_window(self) -> bool:
        with self._lock:
            welcome, self._window_ends = self.pairing_window_open, -inf
            return welcome


def _as_typed(code: str) -> bytes:
    return code.strip().upper().encode()
