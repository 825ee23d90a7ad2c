"""Every check of a box, in the order in which they are told."""

from pydantic import BaseModel

from companion.cli.running_box import Box
from companion.doctor.camera import check_the_camera
from companion.doctor.computer import check_the_computer
from companion.doctor.finding import Finding, Part
from companion.doctor.pins import check_the_pins, parts_to_try
from companion.doctor.stores import check_the_stores


class Checkup(BaseModel):
    findings: list[Finding]
    to_try: list[Part]


def examine(box: Box) -> Checkup:
    checks = check_the_camera(box), check_the_pins(box), check_the_stores(box), check_the_computer(box.data)
    return Checkup(findings=[finding for check in checks for finding in check], to_try=parts_to_try(box))
