"""Whether the camera, the pins and the storage are well. Anyone may ask, so it gives no path or message."""

from importlib.metadata import version

from flask import Blueprint, Response, jsonify

from companion.backup.scheduler import BackupScheduler
from companion.camera.loop import CameraLoop
from companion.engine.broadcast import Broadcast
from hardware.panel import Panel


def routes(broadcast: Broadcast, camera: CameraLoop, panel: Panel, backups: BackupScheduler) -> Blueprint:
    health = Blueprint("health", __name__)
    our_version = version("table-companion")

    @health.get("/api/health")
    def report() -> Response:
        return jsonify(
            camera={"kind": camera.public_label, "ok": not camera.fault},
            pins={"kind": "mock" if panel.mocked else "gpio", "ok": not panel.fault},
            storage={"ok": not (broadcast.latest.storage_fault or backups.damaged or backups.disk_was_full)},
            version=our_version,
        )

    return health
