"""The GM's code, and the brake on guessing it."""

import hashlib
import hmac
import secrets
import threading
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from companion.errors import BadInput
from companion.files import write_whole

FILE_NAME = "pairing.json"
LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that is taken for another

MINUTE = 60
# One guesser is stopped well before they could use up everyone else's tries.
WRONG_FROM_ONE, WRONG_FROM_ALL = 10, 19


class Keys(BaseModel):
    format: Literal[1] = 1
    code: str = Field(default_factory=lambda: "".join(secrets.choice(LETTERS) for _ in range(6)))
    secret: str = Field(default_factory=secrets.token_hex)


def keys_in(data: Path) -> Keys:
    """Made at the first start and then kept, so that a tablet stays paired across a restart."""
    path = data / FILE_NAME
    if not path.exists():
        write_whole(path, Keys().model_dump_json().encode(), mode=0o600)
    try:
        return Keys.model_validate_json(path.read_bytes())
    except ValidationError:
        raise BadInput(f"{path} cannot be read: delete it to get a new code.") from None


class TooManyGuesses(Exception):
    pass


class Pairing:
    def __init__(self, keys: Keys, now: Callable[[], float]) -> None:
        self.keys = keys
        self._now = now
        self._wrong: deque[tuple[float, str]] = deque()
        self._lock = threading.Lock()

    @property
    def token(self) -> str:
        """What a paired tablet holds. A new code or secret unpairs them all."""
        return hmac.new(self.keys.secret.encode(), self.keys.code.encode(), hashlib.sha256).hexdigest()

    def knows(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self.token.encode())

    def accepts(self, code: str, sender: str) -> bool:
        """While the brake is on even the right code is turned away, or guessing could go on."""
        with self._lock:
            while self._wrong and self._wrong[0][0] <= self._now() - MINUTE:
                self._wrong.popleft()
            senders = [guesser for _, guesser in self._wrong]
            if len(senders) >= WRONG_FROM_ALL or senders.count(sender) >= WRONG_FROM_ONE:
                raise TooManyGuesses
            right = hmac.compare_digest(_as_typed(code), _as_typed(self.keys.code))
            if not right:
                self._wrong.append((self._now(), sender))
            return right


def _as_typed(code: str) -> bytes:
    return code.strip().upper().encode()
