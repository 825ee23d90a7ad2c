"""Every check of a box, in the order in which they are reported."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from companion.doctor.camera import CameraCheck
from companion.doctor.computer import check_the_computer
from companion.doctor.finding import Finding
from companion.doctor.pins import PinsCheck
from companion.doctor.report import report_of
from companion.doctor.stores import check_the_stores
from companion.storage.settings import usable_settings
from companion.text.translation import gettext
from hardware.speaker import Speaker, sound_cards
from hardware.system.requests import Status
from hardware.wiring import Part


class Checkup(BaseModel):
    findings: list[Finding]
    to_try: list[Part]


@dataclass(frozen=True)
class Doctor:
    data: Path
    camera: CameraCheck
    pins: PinsCheck
    speaker: Speaker
    storage_fault: Callable[[], str | None]

    def examine(self, deck: str | None = None) -> Checkup:
        findings = [
            *self.camera.findings(deck),
            *self.pins.findings(),
            *self._speaker_findings(),
            *check_the_stores(self.data, self.storage_fault(), self.camera.decks.faults),
            *check_the_computer(self.data),
        ]
        return Checkup(findings=findings, to_try=self.pins.parts_to_try())

    def try_part(self, part: Part) -> Finding:
        return self.pins.try_part(part)

    def report(self, system: Status | None = None) -> str:
        findings, loop = self.examine().findings, self.camera.loop
        settings = usable_settings(self.data).settings
        facts: dict[str, object] = {
            "Camera": loop.public_label,
            "Camera's fault": loop.hardware_fault,
            "Camera's settings": settings.model_dump_json(
                include={"camera", "tray", "lock_camera", "indices"}
            ),
            "Pins": self.pins.panel.wiring.model_dump_json(),
            "Buzzer sounds on a low pin": self.pins.panel.buzzer_sounds_low,
        }
        if system:
            facts["Wi-Fi"] = system.model_dump_json(
                include={"country", "radio", "hotspot_allowed", "hotspot_in_use"}
            )
            facts["Known networks in use"] = [network.in_use for network in system.known]
            facts["Networks in reach"] = len(system.nearby)
            facts["The last change of Wi-Fi failed"] = bool(system.fault)
        return report_of(findings, facts)

    def _speaker_findings(self) -> Iterator[Finding]:
        if card := self.speaker.card:
            gone = gettext(
                "%(card)s is not there: plug it in, or choose another under Menu, Parts.", card=card
            )
            fault = self.speaker.fault if card in sound_cards() else gone
            yield Finding(gettext("Speaker"), "fault" if fault else "ok", fault or f"{card}.")
