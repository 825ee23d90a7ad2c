"""The commands for the language, the narrator and the sound. They are the box's, and outlast a table."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from pydantic import StrictStr

from companion.engine.live import Live
from companion.rules.fields import Flag
from companion.rules.moves import move
from companion.rules.refusal import Malformed, require
from companion.storage.hosting_settings import Output, Volume
from companion.text.catalogues import language_names
from companion.text.translation import gettext


class HostingCommands:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now

    @move("narrator")
    def switch_the_narrator(self, live: Live, on: Flag) -> Live:
        """It begins with the present moment, from its start."""
        if on == live.hosting.narrator:
            return live
        telling = replace(live.telling, paused=False)
        return replace(
            live,
            hosting=live.hosting.model_copy(update={"narrator": on}),
            telling=replace(telling, current=None).repeated(self._now()) if on else telling,
        )

    @move("language")
    def choose_the_language(self, live: Live, name: StrictStr) -> Live:
        if name not in language_names():
            raise Malformed(
                gettext('The field "name" must be one of: %(names)s.', names=", ".join(language_names()))
            )
        return replace(live, hosting=live.hosting.model_copy(update={"language": name}))

    @move("narration")
    def steer(self, live: Live, action: Literal["skip", "repeat", "pause", "resume"]) -> Live:
        require(live.hosting.narrator, "table.no_narrator")
        telling, now = live.telling, self._now()
        if action in ("pause", "resume"):
            return replace(live, telling=telling.with_pause(action == "pause", now))
        return replace(live, telling=telling.skipped(now) if action == "skip" else telling.repeated(now))

    @move("sound")
    def set_the_sound(
        self,
        live: Live,
        on: Flag | None = None,
        volume: Volume | None = None,
        output: Output | None = None,
        flash: Flag | None = None,
    ) -> Live:
        """What is not given stays as it is."""
        given = {"sound": on, "volume": volume, "output": output, "flash": flash}
        changes = {name: value for name, value in given.items() if value is not None}
        return replace(live, hosting=live.hosting.model_copy(update=changes))
