"""The JSON routes. The pages send their commands through the same one as any program."""

import re
from contextlib import suppress
from importlib.metadata import version

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import RequestEntityTooLarge

from companion.cli.running_box import Box
from companion.engine.handler import Command
from web.auth.guard import Guard
from web.play.streams import Streams


def routes(box: Box, guard: Guard, streams: Streams) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    our_version = version("table-companion")

    @api.get("/table")
    def table() -> Response:
        return jsonify(box.broadcast.latest.view_at(box.table.now()))

    @api.get("/events")
    def events() -> Response:
        return streams.open(lambda snapshot: snapshot.view_at(box.table.now()))

    @api.get("/health")
    def health() -> Response:
        fault = box.broadcast.latest.storage_fault or box.backups.damaged or box.table.handler.journal.cramped
        return jsonify(
            camera={"kind": _without_its_folder(box.camera_loop.label), "ok": not box.camera_loop.fault},
            pins={"kind": "mock" if box.panel.mocked else "gpio", "ok": not box.panel.fault},
            storage={"ok": not fault},
            version=our_version,
        )

    @api.post("/commands")
    def commands() -> Response:
        guard.require_gm()
        command = Command.from_json(_whole_body())
        snapshot = box.queue.call(lambda table: table.execute(command))
        response = jsonify(snapshot.view_at(box.table.now()))
        response.headers["Revision"] = str(snapshot.revision)
        return response

    return api


def _without_its_folder(label: str) -> str:
    return re.sub(r"(?s)the folder .*", "a folder", label)


def _whole_body() -> bytes:
    limit = request.max_content_length or 0
    with suppress(RequestEntityTooLarge):
        body = request.get_data()
        # A chunked body is cut at the limit, where one of a stated length is refused.
        if len(body) < limit:
            return body
    raise RequestEntityTooLarge(f"A command must be under {limit // 1000} kB.")
