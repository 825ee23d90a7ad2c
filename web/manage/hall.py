"""The table's side of the hall: its set-up page, and the call for help."""

from pathlib import Path

from flask import Blueprint, Response, jsonify, request, url_for
from pydantic import BaseModel, StrictBool

from companion.convention.hall.reporter import Reporter
from companion.storage.broker_settings import Membership, require_paho
from companion.storage.settings import change_settings
from web.pages import Pages
from web.server.bodies import sent


class HelpCall(BaseModel):
    calling: StrictBool


def routes(data: Path, reporter: Reporter, pages: Pages) -> Blueprint:
    hall = Blueprint("hall", __name__, url_prefix="/hall")

    @hall.get("")
    def page() -> str:
        return pages.render("manage/hall/page.html", reporter=reporter)

    @hall.get("/standing")
    def connection() -> str:
        return pages.render("manage/hall/connection.html", reporter=reporter)

    @hall.post("")
    def join() -> Response:
        require_paho()
        membership = _with_the_kept_password(Membership.checked(request.get_json()), reporter.membership)
        saved = membership.model_dump(exclude_none=True)
        if membership.password:
            saved["password"] = membership.password.get_secret_value()
        change_settings(data, hall=saved)
        reporter.report_to(membership)
        return jsonify(go=url_for(".page"))

    @hall.post("/leave")
    def leave() -> Response:
        change_settings(data, hall=None)
        reporter.report_to(None)
        return jsonify(go=url_for(".page"))

    @hall.post("/help")
    def call_for_help() -> Response:
        reporter.call_for_help(sent(HelpCall).calling)
        return jsonify()

    return hall


def _with_the_kept_password(new: Membership, old: Membership | None) -> Membership:
    """Keep the old password if the new one is blank, but only for the same broker and user."""
    if old and not new.password and (new.broker, new.user) == (old.broker, old.user):
        return new.model_copy(update={"password": old.password})
    return new
