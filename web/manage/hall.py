"""The table's side of the hall: its set-up page, and the call for help."""

from flask import Blueprint, Response, abort, jsonify, request

from companion.cli.running_box import Box
from companion.storage.broker_settings import Membership, require_paho
from companion.storage.settings import change_settings
from web.play.screens import Screens


def routes(box: Box, screens: Screens) -> Blueprint:
    hall = Blueprint("hall", __name__, url_prefix="/hall")

    @hall.get("")
    def page() -> str:
        return screens.render("manage/hall/page.html")

    @hall.get("/standing")
    def standing() -> str:
        return screens.render("manage/hall/connection.html")

    @hall.post("")
    def join() -> Response:
        require_paho()
        membership = _with_the_kept_password(Membership.checked(request.get_json()), box.hall.membership)
        saved = membership.model_dump(exclude_none=True)
        if membership.password:
            saved["password"] = membership.password.get_secret_value()
        change_settings(box.data, hall=saved)
        box.hall.report_to(membership)
        return jsonify(go="/hall")

    @hall.post("/leave")
    def leave() -> Response:
        change_settings(box.data, hall=None)
        box.hall.report_to(None)
        return jsonify(go="/hall")

    @hall.post("/help")
    def call_for_help() -> Response:
        sent = request.get_json()
        if not (isinstance(sent, dict) and isinstance(sent.get("calling"), bool)):
            abort(400, 'The field "calling" must be true or false.')
        box.hall.call_for_help(sent["calling"])
        return jsonify()

    return hall


def _with_the_kept_password(new: Membership, old: Membership | None) -> Membership:
    """The page never holds the password, so a blank one means the same; but no other broker is sent it."""
    if old and not new.password and (new.broker, new.user) == (old.broker, old.user):
        return new.model_copy(update={"password": old.password})
    return new
