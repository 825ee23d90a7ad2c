"""Turns what lies in the tray into the command that the game is waiting for."""

from companion.camera.tray import Tray
from companion.rules.fields import Model
from companion.rules.refusal import require
from companion.rules.scene import Awaited


class TrayView(Model):
    activity: str = "resting"
    fault: str | None = None
    found: int = 0
    unnamed: int = 0
    cards: tuple[str, ...] = ()
    objection: str | None = None
    """Why the cards were not taken."""
    lift_first: bool = False


class TrayInput:
    def __init__(self) -> None:
        self.objection: str | None = None
        self._tray: Tray | None = None
        self._after_undo = False
        self._undone_cards: list[str] | None = None

    def wait_for_lift(self) -> None:
        """Ignore the cards in the tray until they change. After an undo they would repeat the move."""
        self._after_undo, self._undone_cards = True, None
        if self._tray and self._tray.activity == "settled":
            self._undone_cards = sorted(self._tray.cards)

    def move_on(self) -> None:
        self._after_undo, self.objection = False, None

    def cards_for(self, awaited: Awaited | None, tray: Tray) -> dict[str, object] | None:
        """The command's card fields, once the tray holds what is awaited."""
        self._tray = tray
        if awaited is None or tray.activity != "settled" or self._is_as_undone(tray):
            return None
        self.move_on()
        if awaited.suggests:
            return None
        if awaited.count is not None:
            return {"cards": list(tray.cards)} if len(tray.cards) >= awaited.count else None
        require(len(tray.placed) <= 1, "table.one_at_a_time")
        return {"card": tray.placed[0]} if tray.placed else None

    def _is_as_undone(self, tray: Tray) -> bool:
        if self._after_undo and self._undone_cards is None:
            self._undone_cards = sorted(tray.cards)
            return True
        return self._after_undo and self._undone_cards == sorted(tray.cards) and not tray.placed

    def view(self, awaited: Awaited | None) -> TrayView:
        if self._tray is None:
            return TrayView()
        if awaited is None:
            return TrayView(fault=self._tray.fault)
        if awaited.secret:
            return TrayView(activity=self._tray.activity, fault=self._tray.fault, objection=self.objection)
        return TrayView(
            activity=self._tray.activity,
            fault=self._tray.fault,
            found=len(self._tray.cards),
            unnamed=self._tray.unnamed,
            cards=self._tray.cards,
            objection=self.objection,
            lift_first=self._after_undo and bool(self._undone_cards),
        )
