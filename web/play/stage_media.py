"""The stage's pictures and sounds, and the sentence that is being said."""

import threading

from flask import Blueprint, Response, abort, request

from companion.engine.broadcast import Broadcast
from companion.narrator.library import Library, version_of
from companion.narrator.speech import Speech
from companion.packs.media import Medium
from companion.sound.samples import as_wav
from web.server.caching import A_DAY


def routes(library: Library, speech: Speech, broadcast: Broadcast) -> Blueprint:
    media = Blueprint("stage_media", __name__)
    one_at_a_time = threading.Lock()  # twenty phones ask for a new picture at once

    def caching(medium: Medium, name: str) -> dict[str, str]:
        return (
            A_DAY if request.args.get("v") == version_of(medium, name, broadcast.latest.chosen_pack) else {}
        )

    @media.get("/art/<name>.jpg")
    def art(name: str) -> Response:
        with one_at_a_time:
            picture = library.picture(name, broadcast.latest.chosen_pack) or abort(404)
        return Response(picture, mimetype="image/jpeg", headers=caching("picture", name))

    @media.get("/sounds/<name>.wav")
    def sound(name: str) -> Response:
        with one_at_a_time:
            if (samples := library.sound(name, broadcast.latest.chosen_pack)) is None:
                abort(404)
            return Response(as_wav(samples), mimetype="audio/wav", headers=caching("sound", name))

    @media.get("/speech/<int:number>.wav")
    def sentence(number: int) -> Response:
        """Only the one that is being said, so that nobody can ask what else has been made."""
        latest = broadcast.latest
        said = latest.narration if number == latest.telling.number else None
        return Response((said and speech.wav_of(said.speech)) or abort(404), mimetype="audio/wav")

    return media
