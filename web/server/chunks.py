"""A chunked request body, read a piece at a time.

cheroot's reader holds a whole chunk, however large. Werkzeug's is for its development server: when a
sender hangs up in mid-chunk it reports bytes that it never read, and Python reads past its buffer.
"""

import io
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Chunks(io.RawIOBase):
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._left = 0
        self._ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if not self._left and not self._ended:
            self._left = int(self._stream.readline(100).partition(b";")[0], 16)
            self._ended = self._left <= 0
        if self._ended:
            return 0
        room = memoryview(buffer)
        piece = self._stream.read(min(len(room), self._left))
        if not piece:
            raise ConnectionError("The body was cut short.")
        room[: len(piece)] = piece
        self._left -= len(piece)
        if not self._left:
            self._stream.readline(2)
        return len(piece)
