"""What the table's app and the hall's board share: templates, fonts, headers and error replies."""

from functools import partial
from pathlib import Path
from typing import Any

from babel.dates import format_date
from flask import Flask, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import BadHost, BadRequestKeyError, HTTPException

from companion.engine.seats import NotSeated, NotYours
from companion.errors import BadInput, Refused
from companion.rules.games import GAMES
from companion.rules.refusal import Malformed
from companion.storage.journal import NotSaved
from companion.text.catalogues import language_names
from companion.text.translation import N_, gettext, in_context, language, listed, number
from web import fonts
from web.server.bodies import UploadRequest, wants_a_page

MAX_REQUEST_BYTES = 64_000
OLDEST_BROWSERS = {"Safari": "15.4", "Chrome": "108", "Firefox": "126"}
"""`make test-compatibility` holds scripts and styles to these. static/too_old.js notices older ones."""

STATUS_OF: dict[type[Exception], int] = {
    Malformed: 400,
    BadInput: 400,
    NotSeated: 401,
    NotYours: 403,
    Refused: 409,
    NotSaved: 507,
}

PLAIN: dict[int | None, str] = {
    400: N_("The box cannot use that request."),
    404: N_("There is nothing at that address. The link may be out of date."),
    413: N_("That is more than the box can take at once."),
    415: N_("Send the form as JSON, with the type application/json."),
    500: N_("Something went wrong in the box. The game is saved, and the log has the details."),
}

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def new_app(uploads: Path | None = None) -> Flask:
    """`uploads` is the folder in which uploaded files wait."""
    app = Flask("web")
    app.request_class = UploadRequest
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES, UPLOAD_FOLDER=uploads)
    app.json.sort_keys = False  # type: ignore[attr-defined]  # players are listed clockwise
    _set_up_templates(app)
    app.register_blueprint(fonts.routes())
    for kind in *STATUS_OF, HTTPException:
        app.register_error_handler(kind, _reply_to)
    app.after_request(_with_headers)
    return app


def error_reply(message: str, status: int) -> ResponseReturnValue:
    """A page for a person who followed a link, and JSON for a script or a program."""
    has_host = not isinstance(request.routing_exception, BadHost)  # without one, no link can be made
    return render_template("error.html", message=message) if wants_a_page() and has_host else jsonify(
        error=message
    ), status


def _set_up_templates(app: Flask) -> None:
    app.jinja_options = {
        "extensions": ["jinja2.ext.i18n"],
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    templates: Any = app.jinja_env  # its extension adds methods
    templates.install_gettext_callables(
        lambda message: language().catalogue.gettext(message),
        lambda singular, plural, count: language().catalogue.ngettext(singular, plural, count),
        newstyle=True,
    )
    templates.policies |= {"json.dumps_kwargs": {"sort_keys": False}, "ext.i18n.trimmed": True}
    templates.filters |= {
        "listed": listed,
        "number": number,
        "long_date": lambda day: format_date(day, "long", language().locale),
        "index_letter": partial(in_context, "index"),
    }
    templates.globals |= {
        "GAMES": GAMES,
        "OLDEST_BROWSERS": OLDEST_BROWSERS,
        "language": language,
        "language_names": language_names,
    }


def _reply_to(error: Exception) -> ResponseReturnValue:
    if isinstance(error, BadRequestKeyError):
        return error_reply(gettext("That address is not complete. Go back, and try the link again."), 400)
    if (
        isinstance(error, HTTPException) and error.description == type(error).description
    ):  # Werkzeug's own words
        return error_reply(gettext(PLAIN.get(error.code, PLAIN[400])), error.code or 500)
    if isinstance(error, HTTPException):
        return error_reply(error.description or "", error.code or 500)
    return error_reply(
        str(error), next(status for kind, status in STATUS_OF.items() if isinstance(error, kind))
    )


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
