"""The GM's page for convention slots, and the day's report."""

from io import BytesIO
from pathlib import Path

from flask import Blueprint, Response, abort, request, send_file

from companion.convention.slot_report import as_csv, groups_by_day
from companion.engine.broadcast import Broadcast
from companion.rules.modes.slot.programme import MAX_ACTS
from companion.storage.journal_reader import read_journal
from companion.text.names import slug
from companion.text.translation import gettext
from web.pages import Pages


def routes(data: Path, broadcast: Broadcast, pages: Pages) -> Blueprint:
    slots = Blueprint("slots", __name__, url_prefix="/slots")

    @slots.get("")
    def page() -> str:
        with read_journal(data) as journal:
            boxes = {box: groups_by_day(journal, box) for box in sorted({0, *journal.other_boxes().values()})}
        return pages.render("manage/slots.html", days=boxes[0], boxes=boxes, MAX_ACTS=MAX_ACTS)

    @slots.get("/day-<int:day>.csv")
    def report(day: int) -> Response:
        other_box = request.args.get("box", 0, type=int)
        with read_journal(data) as journal:
            groups = groups_by_day(journal, other_box).get(day)
        if not groups:
            abort(404, gettext("No group has played on that day."))
        # The first group's uid tells the files of two boxes apart, even where neither has a name.
        table = slug(broadcast.latest.box.hall.name or "") if not other_box else ""
        name = f"{table or 'slots'}-day-{day}-{groups[0].uid[:4]}.csv"
        return send_file(BytesIO(as_csv(groups)), "text/csv", as_attachment=True, download_name=name)

    return slots
