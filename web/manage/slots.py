"""The GM's page for convention slots, and the day's figures."""

from flask import Blueprint, Response, abort

from companion.cli.running_box import Box
from companion.convention.slot_report import Group, as_csv, groups_by_day
from companion.rules.modes.slot.programme import MAX_ACTS
from web.play.screens import Screens


def routes(box: Box, screens: Screens) -> Blueprint:
    slots = Blueprint("slots", __name__, url_prefix="/slots")

    def days() -> dict[int, list[Group]]:
        return box.queue.call(lambda table: groups_by_day(table.handler.journal))

    @slots.get("")
    def page() -> str:
        pack = box.table.handler.pack_versions.chosen
        return screens.render("manage/slots.html", pack=pack, days=days(), MAX_ACTS=MAX_ACTS)

    @slots.get("/day-<int:day>.csv")
    def figures(day: int) -> Response:
        groups = days().get(day) or abort(404, "No group has played on that day.")
        return Response(as_csv(groups), mimetype="text/csv", headers={"Content-Disposition": "attachment"})

    return slots
