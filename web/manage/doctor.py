"""The doctor on the GM's page, and for `companion doctor` while the table holds the camera and the pins."""

import hmac
from dataclasses import asdict

from flask import Blueprint, Response, jsonify, request

from companion.cli.running_box import Box
from companion.doctor.checkup import Checkup, examine
from companion.doctor.finding import Part
from companion.doctor.pins import PRESS_SECONDS, SIGNS, mend_for, try_part
from web.auth.guard import Guard
from web.play.screens import Screens

PASS_HEADER = "Doctors-Pass"


def page(box: Box, screens: Screens) -> Blueprint:
    doctor = Blueprint("doctor", __name__)

    @doctor.get("/doctor")
    def findings() -> str:
        checkup = _checkup_of(box)
        mends = {part: mend_for(part, box.panel) for part in checkup.to_try}
        return screens.render(
            "manage/doctor.html",
            findings=checkup.findings,
            mends=mends,
            SIGNS=SIGNS,
            PRESS_SECONDS=PRESS_SECONDS,
        )

    return doctor


def api(box: Box, guard: Guard, doctors_pass: str | None) -> Blueprint:
    doctor = Blueprint("doctor_api", __name__, url_prefix="/api/doctor")

    @doctor.before_request
    def require_the_pass_or_the_gm() -> None:
        shown = request.headers.get(PASS_HEADER, "")
        if not (doctors_pass and hmac.compare_digest(shown.encode(), doctors_pass.encode())):
            guard.require_gm()

    @doctor.get("")
    def findings() -> Response:
        return jsonify(_checkup_of(box).model_dump())

    @doctor.post("/<any(beacon, lantern, buzzer, button):part>")
    def try_one(part: Part) -> Response:
        return jsonify(asdict(try_part(box, part)))

    return doctor


def _checkup_of(box: Box) -> Checkup:
    checkup = examine(box)
    if any(finding.verdict == "fault" for finding in checkup.findings):
        box.backups.suspect()  # damage that the doctor has seen is set aside now, not at the next backup
    return checkup
