"""A tap in the night, on the tablet in the middle or on a phone. It runs on the table's own thread."""

from companion.engine.command import Command
from companion.engine.table import Table
from companion.engine.views import as_json
from companion.errors import Refused
from companion.packs.renderer import TextRenderer
from companion.rules.fields import Model, Seat


class NightTap(Model):
    """With neither, it only asks what there is to know."""

    target: str | None = None
    take_back: bool = False


def called_to_the_tablet(table: Table) -> Seat | None:
    """Nobody while eyes are open: in a pause, or when everyone has a phone."""
    game, clock = table.position.state.game, table.live.clock
    if not (game and clock and clock.running):
        return None
    living = {seat for seat in game.seat_secrets() if seat not in game.out}
    return None if living <= {*table.snapshot.on_phones} else game.at_the_tablet()


def answer_to(table: Table, seat: Seat | None, tap: NightTap) -> tuple[list[str], bool]:
    """What the player is told, as HTML; and whether the tap was refused."""
    game, names, text = table.position.state.game, table.position.names, TextRenderer(table.pack_version)
    if seat is None or game is None or not game.seat_secrets().get(seat):
        return [text.html("moderator.asleep")], False
    is_refused = False
    if tap.target or tap.take_back:
        try:
            table.execute(
                Command.model_validate({"do": "choose", "player": names.shown(seat), "target": tap.target})
            )
        except Refused:
            is_refused = True
    game = table.position.state.game or game
    return [text.line(as_json(line, names)) for line in game.seat_secrets()[seat].prompt], is_refused
