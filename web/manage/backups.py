"""The GM's page for backups: downloading one, restoring one, and recovering from a corrupt journal."""

import errno
import sqlite3
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, request, url_for
from flask.typing import ResponseReturnValue

from companion.backup.archive import BACKUP_ZIP
from companion.backup.download import download_backup
from companion.backup.report import Report
from companion.backup.restore import Restorer
from companion.backup.scheduler import KEPT, BackupScheduler, backups_in
from companion.decks.catalogue import DeckCatalogue
from companion.packs.store import PackStore
from companion.text.translation import gettext
from web.app import error_reply
from web.pages import Pages
from web.server.bodies import uploaded


def routes(
    data: Path,
    decks: DeckCatalogue,
    packs: PackStore,
    scheduler: BackupScheduler,
    restorer: Restorer,
    pages: Pages,
) -> Blueprint:
    backups = Blueprint("backups", __name__, url_prefix="/backups")

    def reported(report: Report) -> Response:
        return jsonify(
            added=report.added,
            already_here=report.already_here,
            notes=report.notes,
            html=pages.render("manage/backups/report.html", report=report),
        )

    @backups.get("")
    def page() -> str:
        return pages.render(
            "manage/backups/page.html",
            has_a_good_one=any(map(backups_in, scheduler.damaged)),
            unreadable_packs=packs.unreadable(),
            kept=len(backups_in(data)),
            KEPT=KEPT,
            limits=BACKUP_ZIP,
            damaged=scheduler.damaged,
            deck_faults=decks.faults,
        )

    @backups.get("/download")
    def download() -> Response:
        with_secrets = request.args.get("secrets") == "yes"
        if scheduler.disk_was_full:
            abort(507, gettext("The disk was full when the box started. Make a little room, and try again."))
        name = f"table-companion-backup{'-with-secrets' * with_secrets}.zip"
        attachment = {"Content-Disposition": f"attachment; filename={name}"}
        zipped = download_backup(data, decks, packs, with_secrets=with_secrets)
        return Response(zipped, mimetype="application/zip", headers=attachment)

    @backups.post("/restore")
    def restore() -> Response:
        with uploaded(BACKUP_ZIP.megabytes) as file:
            return reported(restorer.restore(file))

    @backups.post("/recover")
    def recover() -> Response:
        if not scheduler.damaged:
            abort(409, gettext("No damaged games are waiting to be brought back."))
        return reported(restorer.recover())

    @backups.post("/decline")
    def decline() -> Response:
        scheduler.dismiss_damaged()
        return jsonify(go=url_for("gm.panel"))

    @backups.app_errorhandler(sqlite3.DatabaseError)
    def unreadable(error: sqlite3.DatabaseError) -> ResponseReturnValue:
        scheduler.request_check()
        return error_reply(gettext("The saved games cannot be read just now: see Menu, Backups."), 507)

    @backups.app_errorhandler(OSError)
    def unwritable(error: OSError) -> ResponseReturnValue:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
            raise error
        return error_reply(
            gettext("That could not be saved: %(cause)s. See Menu, Doctor.", cause=error.strerror), 507
        )

    return backups
