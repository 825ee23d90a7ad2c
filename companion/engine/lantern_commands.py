"""The commands that send the lantern round."""

from collections.abc import Callable
from dataclasses import replace

from companion.engine.lantern import Lantern, Window
from companion.engine.live import Live
from companion.rules.fields import Flag
from companion.rules.moves import move
from companion.rules.refusal import require
from companion.storage.journal import Journal
from companion.text.translation import N_


class LanternCommands:
    """Whether everyone has looked is stored, so that an interrupted round never passes for a finished one."""

    def __init__(self, journal: Journal, now: Callable[[], float]) -> None:
        self._journal = journal
        self._now = now

    @move("lantern", undo=N_("telling the roles again"))
    def take_up(self, live: Live) -> Live:
        game = live.position.state.unresolved_game
        roles, on_phones = game.lantern_roles() if game else {}, live.phones.seats.values()
        without_phones = {seat: dark for seat, dark in roles.items() if seat not in on_phones}
        if roles and not without_phones:
            return self.reset(self.mark_told(live))
        lantern = Lantern.taken_up(without_phones, by_tablet=not (game and game.has_two_roles))
        if self._left_to_look(live) is None:
            self._keep_left_to_look(live, len(lantern.roles))
        return replace(self.reset(live), lantern=lantern)

    @move("lantern_practise")
    def practise(self, live: Live, dark: Flag) -> Live:
        require(live.lantern.practising, "lantern.not_now")
        return replace(live, lantern=replace(live.lantern, window=Window(dark, self._now())))

    @move("lantern_pass", undo=N_("starting to tell the roles"))
    def pass_round(self, live: Live) -> Live:
        require(live.lantern.practising, "lantern.not_now")
        return replace(live, lantern=replace(live.lantern, practising=False, window=None))

    @move("lantern_away", undo=N_("no longer telling the roles"))
    def put_away(self, live: Live) -> Live:
        """With no round under way, it says that everyone knows their role all the same."""
        return self.reset(live) if live.lantern.roles or not live.roles_untold else self.mark_told(live)

    def reset(self, live: Live) -> Live:
        game = live.position.state.unresolved_game
        untold = bool(game and game.lantern_roles() and self._left_to_look(live))
        return replace(live, lantern=Lantern(), roles_untold=untold)

    def mark_told(self, live: Live) -> Live:
        self._keep_left_to_look(live, 0)
        return replace(live, roles_untold=False)

    def _left_to_look(self, live: Live) -> float | None:
        return self._journal.counter(live.position.table, _key(live))

    def _keep_left_to_look(self, live: Live, players: int) -> None:
        self._journal.keep_counter(live.position.table, _key(live), players)


def _key(live: Live) -> str:
    return f"{live.position.state.rounds} lantern"
