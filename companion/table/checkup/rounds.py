"""Every check of a box, in the order in which they are told."""

from pydantic import BaseModel

from companion.table.box import Box
from companion.table.checkup import Finding, Part
from companion.table.checkup.camera import check_the_camera
from companion.table.checkup.computer import check_the_computer
from companion.table.checkup.pins import check_the_pins, parts_to_try
from companion.table.checkup.stores import check_the_stores


class Checkup(BaseModel):
    findings: list[Finding]
    to_try: list[Part]


def examine(box: Box) -> Checkup:
    checks = check_the_camera(box), check_the_pins(box), check_the_stores(box), check_the_computer(box.data)
    return Checkup(findings=[finding for check in checks for finding in check], to_try=parts_to_try(box))
