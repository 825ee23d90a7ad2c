"""The way out of a damaged settings.toml on a box that has no keyboard."""

from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, url_for

from companion.engine.command_queue import CommandQueue
from companion.engine.table import Table
from companion.storage.settings import keep_what_is_usable
from companion.text.translation import gettext


def routes(data: Path, faults: list[str], queue: CommandQueue) -> Blueprint:
    """`faults` is the list that the panel shows."""
    settings_file = Blueprint("settings_file", __name__)

    @settings_file.post("/settings/repair")
    def repair() -> Response:
        if not faults:
            abort(409, gettext("Nothing is wrong with the settings."))
        keep_what_is_usable(data)
        faults.clear()
        queue.call(Table.publish)
        return jsonify(go=url_for("gm.panel"))

    return settings_file
