"""Every check of a box, in the order in which they are reported."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from companion.doctor.camera import CameraCheck
from companion.doctor.computer import check_the_computer
from companion.doctor.finding import Finding, Part
from companion.doctor.pins import PinsCheck
from companion.doctor.stores import check_the_stores


class Checkup(BaseModel):
    findings: list[Finding]
    to_try: list[Part]


@dataclass(frozen=True)
class Doctor:
    data: Path
    camera: CameraCheck
    pins: PinsCheck
    storage_fault: Callable[[], str | None]

    def examine(self, deck: str | None = None) -> Checkup:
        findings = [
            *self.camera.findings(deck),
            *self.pins.findings(),
            *check_the_stores(self.data, self.storage_fault(), self.camera.decks.faults),
            *check_the_computer(self.data),
        ]
        return Checkup(findings=findings, to_try=self.pins.parts_to_try())

    def try_part(self, part: Part) -> Finding:
        return self.pins.try_part(part)
