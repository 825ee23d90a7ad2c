"""The GM's page for convention slots, and the day's report."""

from pathlib import Path

from flask import Blueprint, Response, abort

from companion.convention.slot_report import Group, as_csv, groups_by_day
from companion.rules.modes.slot.programme import MAX_ACTS
from companion.storage.journal_reader import read_journal
from companion.text.translation import gettext
from web.pages import Pages


def routes(data: Path, pages: Pages) -> Blueprint:
    slots = Blueprint("slots", __name__, url_prefix="/slots")

    def days() -> dict[int, list[Group]]:
        with read_journal(data) as journal:
            return groups_by_day(journal)

    @slots.get("")
    def page() -> str:
        return pages.render("manage/slots.html", days=days(), MAX_ACTS=MAX_ACTS)

    @slots.get("/day-<int:day>.csv")
    def report(day: int) -> Response:
        groups = days().get(day) or abort(404, gettext("No group has played on that day."))
        return Response(as_csv(groups), mimetype="text/csv", headers={"Content-Disposition": "attachment"})

    return slots
