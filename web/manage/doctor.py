"""The doctor on the GM's page, and for `companion doctor` while the table holds the camera and the pins."""

import hmac
from collections.abc import Callable
from dataclasses import asdict

from flask import Blueprint, Response, jsonify, request

from companion.doctor.checkup import Checkup, Doctor
from companion.doctor.pins import PRESS_SECONDS
from hardware.wiring import Part
from web.auth.guard import Guard
from web.manage.host_info import HostInfo
from web.pages import Pages

PASS_HEADER = "Doctors-Pass"
REPORT_FILE = "table-companion-report.txt"


def page(doctor: Doctor, on_fault: Callable[[], None], pages: Pages) -> Blueprint:
    routes = Blueprint("doctor", __name__)

    @routes.get("/doctor")
    def findings() -> str:
        checkup = _checkup_of(doctor, on_fault)
        return pages.render(
            "manage/doctor.html",
            findings=checkup.findings,
            tested=request.args.get("deck"),
            parts=checkup.to_try,
            PRESS_SECONDS=PRESS_SECONDS,
        )

    return routes


def api(doctor: Doctor, on_fault: Callable[[], None], guard: Guard, host: HostInfo) -> Blueprint:
    routes = Blueprint("doctor_api", __name__, url_prefix="/api/doctor")

    @routes.before_request
    def require_the_pass_or_the_gm() -> None:
        shown = request.headers.get(PASS_HEADER, "")
        if not (host.doctors_pass and hmac.compare_digest(shown.encode(), host.doctors_pass.encode())):
            guard.require_gm()

    @routes.get("")
    def findings() -> Response:
        return jsonify(_checkup_of(doctor, on_fault).model_dump())

    @routes.get("/report")
    def report() -> Response:
        text = doctor.report(host.status())
        if request.args.get("as") == "json":
            return jsonify(report=text)
        return Response(
            text,
            mimetype="text/plain",
            headers={"Content-Disposition": f"attachment; filename={REPORT_FILE}"},
        )

    @routes.post("/<any(beacon, lantern, buzzer, button, table_button):part>")
    def try_one(part: Part) -> Response:
        return jsonify(asdict(doctor.try_part(part)))

    return routes


def _checkup_of(doctor: Doctor, on_fault: Callable[[], None]) -> Checkup:
    checkup = doctor.examine(request.args.get("deck"))
    if any(finding.verdict == "fault" for finding in checkup.findings):
        on_fault()  # damage that the doctor has seen is set aside now, not at the next backup
    return checkup
