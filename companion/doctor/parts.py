"""What this box was built with. Its owner is asked part by part, and each answer counts at once."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from companion.camera.loop import CameraLoop
from companion.doctor.finding import Finding
from companion.doctor.pins import PinsCheck
from companion.errors import BadInput
from companion.sound.effects import effect
from companion.sound.samples import RATE
from companion.storage.settings import change_settings
from companion.text.translation import gettext
from companion.text.validation import problems_in
from hardware.speaker import Speaker, sound_cards
from hardware.wiring import HEADER_PINS, USUAL_PINS, BuzzerKind, Part, Wiring

Step = Part | Literal["camera", "speaker"]


class PartAnswer(BaseModel, extra="forbid"):
    fitted: bool = True
    pin: int | None = None
    card: str | None = None
    buzzer_kind: BuzzerKind | None = None
    buzzer_sounds_low: bool | None = None


@dataclass
class Parts:
    data: Path
    pins: PinsCheck
    camera: CameraLoop | None
    """None if the command line chose it."""
    speaker: Speaker
    first_start: bool
    listeners: list[Callable[[], object]] = field(default_factory=list)
    sound_cards: Callable[[], list[str]] = sound_cards
    _busy: threading.Lock = field(default_factory=threading.Lock)

    def steps(self) -> list[Step]:
        """The buzzer comes first, since it may be sounding."""
        panel, steps = self.pins.panel, list[Step]()
        if not panel.mocked:
            steps += ["buzzer", "beacon", "lantern"]
            steps += ["button", "table_button"] if panel.wiring.lantern else ["table_button"]
        if self.camera:
            steps.append("camera")
        return [*steps, "speaker"]

    def is_fitted(self, step: Step) -> bool:
        if step == "camera":
            return self.camera is not None and self.camera.has_camera
        return self.speaker.card is not None if step == "speaker" else step in self.pins.panel.wiring.pins

    def pin_for(self, part: Part) -> int:
        """Its own, or else the usual one, or else any that is free."""
        used = self.pins.panel.wiring.pins
        free = (pin for pin in (USUAL_PINS[part], *reversed(HEADER_PINS)) if pin not in used.values())
        return used.get(part) or next(free)

    def try_out(self, step: Step, answer: PartAnswer) -> Finding:
        """Drive a part as if the answer had been given, and save nothing."""
        self._require_free(step)
        if step == "camera":
            raise BadInput(gettext("The camera is tried by its picture."))
        if step == "speaker":
            fault = self.speaker.play(self._card_in(answer), [effect("death")], RATE)
            silent = gettext("If you heard nothing, check its power and its volume, or try another socket.")
            return Finding(gettext("Speaker"), "fault" if fault else "note", fault or silent)
        with self._busy:
            before = self.pins.panel.wiring
            self.pins.panel.rewire(self._wiring_with(step, answer))
            try:
                return self.pins.try_part(step)
            finally:
                self.pins.panel.rewire(before)

    def answer(self, step: Step, answer: PartAnswer) -> None:
        self._require_free(step)
        if step == "speaker":
            card = self._card_in(answer) if answer.fitted else None
            self.speaker.card, self.speaker.fault = change_settings(self.data, speaker=card).speaker, None
        elif step != "camera":
            with self._busy:
                self._rewire(self._wiring_with(step, answer))
        elif self.camera:
            self.camera.switch(change_settings(self.data, camera=answer.fitted).camera)
        self._tell_listeners()

    def finish(self) -> None:
        """What was never asked about stays as it has been."""
        wiring = self.pins.panel.wiring
        unchanged = {"pins": wiring.model_dump(exclude_none=True)} if self.first_start else {}
        change_settings(self.data, first_start=None, **unchanged)
        self.first_start = False
        self._tell_listeners()

    def _require_free(self, step: Step) -> None:
        self.pins.require_no_game()
        if step not in self.steps():
            raise BadInput(gettext("This box cannot have that part."))

    def _card_in(self, answer: PartAnswer) -> str:
        if answer.card not in self.sound_cards():
            raise BadInput(gettext("That speaker is not plugged in."))
        return answer.card

    def _wiring_with(self, part: Part, answer: PartAnswer) -> Wiring:
        changes = answer.model_dump(include={"buzzer_kind", "buzzer_sounds_low"}, exclude_none=True)
        changes[part] = answer.fitted and (self.pin_for(part) if answer.pin is None else answer.pin)
        if part == "lantern" and not answer.fitted:
            changes["button"] = False
        try:
            return Wiring.model_validate(self.pins.panel.wiring.model_dump() | changes)
        except ValidationError as error:
            raise BadInput(
                gettext("That cannot be: %(reason)s.", reason=problems_in(error)[0].reason)
            ) from None

    def _rewire(self, wiring: Wiring) -> None:
        panel, before = self.pins.panel, self.pins.panel.wiring
        panel.rewire(wiring)
        try:
            change_settings(self.data, pins=wiring.model_dump(exclude_none=True))
        except BadInput:
            panel.rewire(before)
            raise

    def _tell_listeners(self) -> None:
        for listener in self.listeners:
            listener()
