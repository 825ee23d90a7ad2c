"""Turns what lies in the tray into the command that the game is waiting for.

Only a card that was laid after the box asked counts. One that lay there before is offered, for one tap.
"""

from collections import Counter

from companion.camera.tray import Tray
from companion.rules.fields import Model
from companion.rules.refusal import require
from companion.rules.scene import Awaited

CardFields = dict[str, object]


class TrayView(Model):
    activity: str = "resting"
    fault: str | None = None
    unnamed: int = 0
    cards: tuple[str, ...] = ()
    laid: tuple[str, ...] = ()
    """Those of the cards that were laid after the box asked."""
    leftovers: int = 0
    """How many lay there before. It is all that is told of a secret card."""
    objection: str | None = None
    """Why the cards were not taken."""

    @property
    def found(self) -> int:
        return len(self.laid)


class TrayInput:
    def __init__(self) -> None:
        self.objection: str | None = None
        self._tray = Tray("resting")
        self._question: object = None
        self._laid: Counter[str] = Counter()

    def ask(self, question: object) -> None:
        """Note what the box is asking now. No card answers two questions."""
        if question != self._question:
            self._question = question
            self.forget_cards()

    def forget_cards(self) -> None:
        """Whatever lies in the tray now is a leftover."""
        self._laid, self.objection = Counter(), None

    def cards_for(self, awaited: Awaited | None, tray: Tray) -> CardFields | None:
        """The command's card fields, once the tray holds what is awaited."""
        self._tray = tray
        if awaited is None or tray.activity != "settled":
            return None
        self._laid, self.objection = (self._laid + Counter(tray.placed)) & Counter(tray.cards), None
        if awaited.suggests:
            return None
        if awaited.count is not None:
            return {"cards": self._laid_cards()} if self._laid.total() >= awaited.count else None
        require(len(tray.placed) <= 1, "table.one_at_a_time")
        return {"card": tray.placed[0]} if tray.placed else None

    def only_card(self) -> CardFields:
        """The GM has said that the card in the tray is the answer, whenever it was laid."""
        require(self._tray.activity == "settled" and len(self._tray.cards) == 1, "table.not_one_card")
        return {"card": self._tray.cards[0]}

    def view(self, awaited: Awaited | None) -> TrayView:
        tray = self._tray
        if awaited is None:
            return TrayView(fault=tray.fault)
        leftovers = len(tray.cards) - self._laid.total() if tray.activity == "settled" else 0
        view = TrayView(
            activity=tray.activity, fault=tray.fault, leftovers=leftovers, objection=self.objection
        )
        if not awaited.secret:
            view.cards, view.laid, view.unnamed = tray.cards, tuple(self._laid_cards()), tray.unnamed
        return view

    def _laid_cards(self) -> list[str]:
        """From left to right."""
        return list((Counter(self._tray.cards) & self._laid).elements())
