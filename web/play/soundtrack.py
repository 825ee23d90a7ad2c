"""What a page is to play, for static/play/sound.js. Every screen is told the same."""

from flask import url_for

from companion.engine.snapshot import Snapshot
from companion.engine.views import Json
from companion.narrator.library import version_of
from companion.sound.effects import EFFECTS


def soundtrack(snapshot: Snapshot) -> Json:
    def address(name: str) -> str:
        return url_for("stage_media.sound", name=name, v=version_of("sound", name, snapshot.chosen_pack))

    return {
        "output": snapshot.output,
        "volume": snapshot.hosting.gain,
        "effect_urls": {name: address(name) for name in EFFECTS if snapshot.hosting.sound},
        "loops": [address(name) for name in snapshot.loops],
        "speech": _speech(snapshot),
    }


def _speech(snapshot: Snapshot) -> Json | None:
    """A recording; or with no voice in the box, words for the browser's. Nothing while one is being made."""
    sentence, number = snapshot.narration, snapshot.telling.number
    if sentence and snapshot.telling.seconds is not None:
        return {"number": number, "url": url_for("stage_media.sentence", number=number)}
    return {"number": number, "text": sentence.speech} if sentence and not snapshot.box.has_voice else None
