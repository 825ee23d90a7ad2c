"""Changes to packs from the page: made one at a time, and then published."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flask import request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from companion.engine.command_queue import CommandQueue
from companion.errors import BadInput
from companion.packs.problems import BrokenPack
from companion.packs.store import PackStore
from companion.text.translation import gettext


class PackChanges:
    def __init__(self, store: PackStore, queue: CommandQueue) -> None:
        self._store = store
        self._queue = queue
        self._one_at_a_time = threading.Lock()

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self._one_at_a_time:
            try:
                yield
            except OSError as error:
                raise BadInput(
                    gettext("The pack could not be saved: %(cause)s.", cause=error.strerror)
                ) from None
            chosen = self._store.read(self._store.chosen)
            self._queue.call(lambda table: table.use_pack(chosen.pack))


def or_faults(
    attempt: Callable[[], ResponseReturnValue], page: Callable[[list[str]], str]
) -> ResponseReturnValue:
    """A form that a browser posts by itself is answered with its page, not with JSON."""
    try:
        return attempt()
    except BrokenPack as broken:
        return page(list(map(str, broken.faults))), 400
    except BadInput as error:
        return page([str(error)]), 400
    except RequestEntityTooLarge:
        return page(
            [
                gettext(
                    "That is too large: the limit is %(megabytes)s MB.",
                    megabytes=(request.max_content_length or 0) // 10**6,
                )
            ]
        ), 400
