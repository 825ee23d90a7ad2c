"""What a request carries: a form as JSON, or one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, TypeVar

from flask import abort, request
from pydantic import BaseModel, ValidationError

from companion.errors import BadInput

Form = TypeVar("Form", bound=BaseModel)


def sent(form: type[Form]) -> Form:
    try:
        return form.model_validate_json(request.get_data())
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["loc"]:
            raise BadInput(f"That is not the form that was expected: {fault['msg']}.") from None
        raise BadInput(f'The field "{".".join(map(str, fault["loc"]))}" is wrong: {fault["msg"]}.') from None


@contextmanager
def uploaded(megabytes: int, folder: Path) -> Iterator[IO[bytes]]:
    """The body as a nameless file in `folder`, since a Pi's /tmp may be its memory.

    The limit is raised for this request alone, and one that is too large is refused unread.
    """
    if request.content_length is None:
        abort(411, "An upload must state its length.")
    if request.content_length > megabytes * 10**6:
        abort(413, f"That file is larger than {megabytes} MB.")
    request.max_content_length = megabytes * 10**6
    try:
        with TemporaryFile(dir=folder) as file:
            copyfileobj(request.stream, file)
            file.seek(0)
            yield file
    except OSError as error:
        raise BadInput(f"The file could not be received: {error.strerror or error}.") from error
