"""What a request carries: a form as JSON, or one file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, TypeVar

from flask import Request, abort, current_app, request
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import RequestEntityTooLarge

from companion.engine.command import Command
from companion.errors import BadInput
from companion.text.translation import gettext
from companion.text.validation import explain

Form = TypeVar("Form", bound=BaseModel)
FORM_BYTES = 10_000
"""Room for what a browser's form wraps around a file."""


class UploadRequest(Request):
    def _get_file_stream(self, *args: object, **kwargs: object) -> IO[bytes]:
        """Werkzeug's hook for where a form's file is put."""
        return _upload_file()


def wants_a_page() -> bool:
    """Whether a browser is opening this address, and not a script or a program asking."""
    return request.method == "GET" and "text/html" in request.accept_mimetypes.values()


def sent(form: type[Form]) -> Form:
    try:
        return form.model_validate_json(request.get_data())
    except ValidationError as error:
        raise BadInput(explain(error)) from None


def command_sent() -> Command:
    limit = request.max_content_length or 0
    with suppress(RequestEntityTooLarge):
        body = request.get_data()
        # A chunked body is cut at the limit, where one of a stated length is refused.
        if len(body) < limit:
            return Command.from_json(body)
    raise RequestEntityTooLarge(gettext("A command must be under %(kilobytes)s kB.", kilobytes=limit // 1000))


@contextmanager
def uploaded(megabytes: int) -> Iterator[IO[bytes]]:
    """A file to keep: the body itself, or a form's field `file`, which is empty if none was chosen.

    The limit is raised for this request alone, and one that is too large is refused unread.
    """
    is_form = request.mimetype == "multipart/form-data"
    _allow(megabytes, FORM_BYTES * is_form)
    try:
        if is_form:
            yield request.files["file"].stream if "file" in request.files else BytesIO()
            return
        with _upload_file() as file:
            copyfileobj(request.stream, file)
            file.seek(0)
            yield file
    except OSError as error:
        cause = error.strerror or error
        raise BadInput(gettext("The file could not be received: %(cause)s.", cause=cause)) from error


def in_memory(megabytes: int) -> bytes:
    """The body, whatever its content type, for what must never reach the disk."""
    _allow(megabytes)
    return request.get_data(cache=False)


def _allow(megabytes: int, wrapping: int = 0) -> None:
    request.max_content_length = limit = megabytes * 10**6 + wrapping
    if request.content_length is None:
        abort(411, gettext("An upload must state its length."))
    if request.content_length > limit:
        abort(413, gettext("That file is larger than %(megabytes)s MB.", megabytes=megabytes))


def _upload_file() -> IO[bytes]:
    """A nameless file in the data folder, since a Pi's /tmp may be its memory."""
    return TemporaryFile(dir=current_app.config["UPLOAD_FOLDER"])
