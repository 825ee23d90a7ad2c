"""What a seated phone may see and do. Each function runs on the table's own thread."""

from companion.engine.command import Command
from companion.engine.snapshot import Snapshot
from companion.engine.table import Table
from companion.engine.views import Json
from companion.errors import Refused
from companion.rules.fields import Seat
from companion.rules.game import SeatSecret
from companion.rules.scene import Cue
from companion.rules.state import KINDS, kind_of
from companion.text.translation import gettext

PAGE_TURNS = "next", "stop", "close", "briefed", "depart", "start", "dealt", "nightfall"
"""The next steps that the Reader's phone may take."""


class NotSeated(Exception):
    pass


class NotYours(Exception):
    pass


def seat_of(snapshot: Snapshot, key: str) -> Seat:
    if (seat := snapshot.phones.seats.get(key)) is None:
        raise NotSeated(gettext("This phone has no seat at the table."))
    return seat


def moves_of(snapshot: Snapshot, seat: Seat) -> dict[str, str | None]:
    """As `Game.seat_moves`, and `turn_page`. They follow from what everyone can see."""
    view, step = snapshot.public, snapshot.script.step
    if snapshot.unveiling or view.lantern or view.practice:
        return {}
    moves = KINDS[kind_of(view.game.name)].seat_moves(view.game, seat) if view.game else {}
    is_reading = seat == view.reader and step is not None and step.command["do"] in PAGE_TURNS
    return moves | {"turn_page": None} if is_reading else moves


def secret_of(table: Table, key: str) -> SeatSecret | None:
    game = table.position.state.game
    return (game.seat_secrets() if game else {}).get(seat_of(table.snapshot, key))


def private_view(table: Table, key: str) -> Json:
    snapshot, secret = table.snapshot, secret_of(table, key)
    seat = seat_of(snapshot, key)
    return {
        "player": snapshot.names.shown(seat),
        "card": secret and secret.card,
        "role": secret and secret.role,
        **(secret.model_dump(include={"knows", "found"}, context=snapshot.names) if secret else {}),
        **snapshot.public.players[seat].model_dump(),
        "moves": list(moves_of(snapshot, seat)),
    }


def make_move(table: Table, key: str, command: Command) -> None:
    """It is never stale for what other seats have done meanwhile."""
    snapshot, fields = table.snapshot, dict(command.model_extra or {})
    seat, receipt = seat_of(snapshot, key), None if command.id is None else f"{key[:16]} {command.id}"[:200]
    moves, own_name = moves_of(snapshot, seat), snapshot.names.shown(seat)
    if receipt and table.journal.has_receipt(receipt):
        return
    if command.do == "turn_page" and fields.get("page") not in (None, page_of(snapshot)):
        return  # the narrator or the GM has turned it
    if command.do not in moves:
        raise Refused(gettext("That is not yours to do just now."))
    if command.do == "turn_page" and (step := snapshot.script.step):
        table.execute(Command(**step.command, id=receipt))
        return
    if (own_field := moves[command.do]) and fields.setdefault(own_field, own_name) != own_name:
        raise NotYours(gettext("A seat can make only its own moves."))
    table.execute(Command(do=command.do, id=receipt, **fields))


def page_of(snapshot: Snapshot) -> str:
    return f"{snapshot.table} {snapshot.rounds} {snapshot.script.moment.name}"


def take_own_card(table: Table, key: str, card: str, rounds: int) -> None:
    """`rounds` is as it was when the photo came, so that a slow one cannot land in the next deal."""
    snapshot = table.snapshot
    player = snapshot.names.shown(seat_of(snapshot, key))
    if rounds != snapshot.rounds:
        raise Refused(gettext("The table is not waiting for a card."))
    table.execute(
        Command.model_validate({"do": "own_card", "player": player, "card": card}), cues=[Cue.CARD_READ]
    )
