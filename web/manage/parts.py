"""The Parts pages, which walk an owner through what they built."""

from dataclasses import asdict

from flask import Blueprint, jsonify, redirect, request, url_for
from werkzeug import Response

from companion.doctor.parts import PartAnswer, Parts, Step
from companion.doctor.pins import PRESS_SECONDS
from web.pages import Pages
from web.server.bodies import sent

STEP = "<any(buzzer, beacon, lantern, button, table_button, camera, speaker):step>"


def routes(parts: Parts, pages: Pages) -> Blueprint:
    wizard = Blueprint("parts", __name__, url_prefix="/parts")

    @wizard.get("")
    def page() -> str:
        fitted = {step: parts.is_fitted(step) for step in parts.steps()}
        return pages.render("manage/parts/all.html", fitted=fitted, wiring=parts.pins.panel.wiring)

    @wizard.get(f"/{STEP}")
    def question(step: Step) -> str | Response:
        steps, panel = parts.steps(), parts.pins.panel
        if step not in steps:
            return redirect(url_for(".page"))
        return pages.render(
            f"manage/parts/{step}.html",
            step=step,
            steps=steps,
            onward="onward" in request.args,
            pin=None if step == "camera" or step == "speaker" else parts.pin_for(step),
            buzzer_kind=panel.wiring.buzzer_kind,
            sounds_low=panel.buzzer_sounds_low,
            cards=parts.sound_cards(),
            card=parts.speaker.card,
            PRESS_SECONDS=PRESS_SECONDS,
        )

    @wizard.post(f"/{STEP}/try")
    def try_out(step: Step) -> Response:
        return jsonify(asdict(parts.try_out(step, sent(PartAnswer))))

    @wizard.post(f"/{STEP}")
    def answer(step: Step) -> Response:
        """With `again` the same question comes back, and with `onward` the next."""
        parts.answer(step, sent(PartAnswer))
        steps, onward = parts.steps(), "" if "onward" in request.args else None
        rest = steps[steps.index(step) + 1 :]
        if "again" in request.args:
            return jsonify(go=url_for(".question", step=step, onward=onward))
        if rest and (onward is not None or rest[0] == "button"):
            return jsonify(go=url_for(".question", step=rest[0], onward=onward))
        if onward is not None:
            parts.finish()
        return jsonify(go=url_for(".page"))

    return wizard
