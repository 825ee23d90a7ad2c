"""The commands that send the lantern round."""

from collections.abc import Callable
from dataclasses import replace

from companion.engine.lantern import Lantern, Window
from companion.engine.live import Live
from companion.rules.fields import Flag
from companion.rules.moves import move
from companion.rules.refusal import require


class LanternCommands:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now

    @move("lantern")
    def take_up(self, live: Live) -> Live:
        game = live.position.state.unresolved_game
        return replace(live, lantern=Lantern.taken_up(game.lantern_roles() if game else {}))

    @move("lantern_practise")
    def practise(self, live: Live, dark: Flag) -> Live:
        require(live.lantern.practising, "lantern.not_now")
        return replace(live, lantern=replace(live.lantern, window=Window(dark, self._now())))

    @move("lantern_pass")
    def pass_round(self, live: Live) -> Live:
        require(live.lantern.practising, "lantern.not_now")
        return replace(live, lantern=replace(live.lantern, practising=False, window=None))

    @move("lantern_away")
    def put_away(self, live: Live) -> Live:
        return replace(live, lantern=Lantern())
