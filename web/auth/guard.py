"""Who is asking. The GM is a paired browser, or a program that sends the code; a seat sends its token."""

from contextlib import suppress
from itertools import takewhile

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from companion.rules.game import Viewer
from companion.text.translation import gettext
from web.auth.pairing import Pairing, TooManyGuesses
from web.server.bodies import wants_a_page
from web.server.limits import protect_connection

YEAR = 365 * 24 * 3600
SEAT_TOKEN = "seat."
"""How one begins. It is never taken for a guess at the code."""


class Guard:
    def __init__(self, pairing: Pairing) -> None:
        self.pairing = pairing

    @property
    def _cookie(self) -> str:
        """The cookie's name. Cookies ignore the port, and one computer may run several tables."""
        return f"companion-{self.pairing.token[:4]}"

    @property
    def seat_cookie(self) -> str:
        return f"companion-seat-{request.host.partition(':')[2]}"

    def seat_token(self) -> str:
        """Empty if none was sent."""
        token = _bearer() or request.cookies.get(self.seat_cookie, "")
        return token if token.startswith(SEAT_TOKEN) else ""

    def for_the_gm(self, routes: Blueprint) -> Blueprint:
        routes.before_request(self._require_gm_or_ask_to_pair)
        routes.after_request(self._ending_when_unpaired)
        return routes

    def require_gm(self) -> None:
        if self.is_paired():
            self.require_own_page()
        else:
            if (code := _bearer()) is None or code.startswith(SEAT_TOKEN):
                abort(401, gettext("This needs the GM's code."))
            self.require_code(code)
        protect_connection()

    def viewer(self) -> Viewer:
        """For a route that is open to all. A wrong code counts as a guess, and gets the public's view."""
        is_a_code = (code := _bearer()) is not None and not code.startswith(SEAT_TOKEN)
        with suppress(TooManyGuesses):
            if self.is_paired() or (
                is_a_code and self.pairing.accepts(code or "", request.remote_addr or "")
            ):
                return Viewer.GM
        return Viewer.PUBLIC

    def is_paired(self) -> bool:
        return self.pairing.knows(request.cookies.get(self._cookie, ""))

    def require_code(self, code: str, to_pair: bool = False) -> None:
        try:
            if not self.pairing.accepts(code, request.remote_addr or "", to_pair):
                abort(401, gettext("That is not the GM's code."))
        except TooManyGuesses:
            abort(429, gettext("Too many wrong codes. Wait a minute, then try again."))

    def require_own_page(self) -> None:
        """Refuse cross-site requests. Browsers send a POST's origin, and let no other site send JSON."""
        ours = request.origin.partition("://")[2] == request.host if request.origin else request.is_json
        if request.method not in {"GET", "HEAD"} and not ours:
            abort(403, gettext("That request came from another site."))

    def pair(self, response: Response) -> Response:
        self.pairing.note_a_tablet()
        response.set_cookie(self._cookie, self.pairing.token, max_age=YEAR, httponly=True, samesite="Lax")
        return response

    def _require_gm_or_ask_to_pair(self) -> Response | None:
        if wants_a_page() and not self.is_paired() and "Authorization" not in request.headers:
            return redirect(url_for("pair.form"))
        self.require_gm()
        return None

    def _ending_when_unpaired(self, response: Response) -> Response:
        if response.mimetype == "text/event-stream":
            token = self.pairing.token
            response.response = takewhile(lambda _: self.pairing.knows(token), response.iter_encoded())
        return response


def _bearer() -> str | None:
    scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
    return credentials if scheme.lower() == "bearer" else None
