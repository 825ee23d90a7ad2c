"""The GM's page for backups: carrying one away, restoring one, and the offer after damage."""

import errno
import sqlite3
import threading
from collections.abc import Callable

from flask import Blueprint, Response, abort, jsonify, request

from companion.backup.archive import MAX_MEGABYTES, MAX_MEMBERS, MAX_UNPACKED_MEGABYTES
from companion.backup.download import backup_of
from companion.backup.restore import Report, recover, restore
from companion.backup.scheduler import KEPT, backups_in
from companion.cli.running_box import Box
from companion.packs.store import PackStore
from web.play.screens import Screens
from web.server.bodies import uploaded

LIMITS = {"megabytes": MAX_MEGABYTES, "unpacked": MAX_UNPACKED_MEGABYTES, "files": MAX_MEMBERS}


def routes(box: Box, screens: Screens) -> Blueprint:
    backups = Blueprint("backups", __name__, url_prefix="/backups")
    one_at_a_time = threading.Lock()

    def reported(work: Callable[[], Report]) -> Response:
        with one_at_a_time:
            report = work()
        return jsonify(
            added=report.added,
            already_here=report.already_here,
            notes=report.notes,
            html=screens.render("manage/backups/report.html", report=report),
        )

    @backups.get("")
    def page() -> str:
        packs = PackStore(box.data)
        return screens.render(
            "manage/backups/page.html",
            has_a_good_one=any(map(backups_in, box.backups.damaged)),
            unreadable_packs=sorted(set(packs.names()) - set(packs.readable())),
            kept=len(backups_in(box.data)),
            KEPT=KEPT,
            limits=LIMITS,
        )

    @backups.get("/download")
    def download() -> Response:
        with_secrets = request.args.get("secrets") == "yes"
        if box.table.handler.journal.cramped:
            abort(507, "The disk was full when the box started. Make a little room, and try again.")
        name = f"table-companion-backup{'-with-secrets' * with_secrets}.zip"
        attachment = {"Content-Disposition": f"attachment; filename={name}"}
        zipped = backup_of(box, with_secrets=with_secrets)
        return Response(zipped, mimetype="application/zip", headers=attachment)

    @backups.post("/restore")
    def restore_an_upload() -> Response:
        with uploaded(MAX_MEGABYTES, box.data) as file:
            return reported(lambda: restore(box, file))

    @backups.post("/recover")
    def take_up_the_offer() -> Response:
        if not box.backups.damaged:
            abort(409, "No damaged games are waiting to be brought back.")
        return reported(lambda: recover(box))

    @backups.post("/decline")
    def turn_it_down() -> Response:
        box.backups.settle()
        return jsonify(go="/")

    @backups.app_errorhandler(sqlite3.DatabaseError)
    def unreadable(error: sqlite3.DatabaseError) -> tuple[Response, int]:
        box.backups.suspect()
        return jsonify(error="The saved games cannot be read just now: see Menu, Backups."), 507

    @backups.app_errorhandler(OSError)
    def unwritable(error: OSError) -> tuple[Response, int]:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
            raise error
        return jsonify(error=f"That could not be saved: {error.strerror}. See Menu, Doctor."), 507

    return backups
