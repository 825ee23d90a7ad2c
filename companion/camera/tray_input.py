"""Turns what lies in the tray into the command that the game is waiting for.

Only a card that was laid after the box asked counts. One that lay there before is offered, for one tap.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from companion.camera.tray import Tray
from companion.rules.fields import Model
from companion.rules.refusal import require
from companion.rules.scene import Awaited

CardFields = dict[str, object]


class TrayView(Model):
    activity: str = "resting"
    fault: str | None = None
    unnamed: int = 0
    needs_language: bool = False
    too_far: bool = False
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
        self._photos: list[Sequence[str]] = []

    def ask(self, question: object) -> None:
        """Note what the box is asking now. No card answers two questions."""
        if question != self._question:
            self._question = question
            self.forget_cards()

    def forget_cards(self) -> None:
        """Whatever lies in the tray now is a leftover."""
        self._laid, self._photos, self.objection = Counter(), [], None

    def cards_for(self, awaited: Awaited | None, tray: Tray, window: bool = False) -> CardFields | None:
        """The command's card fields, once the tray holds what is awaited."""
        before, self._tray = self._tray, tray
        if awaited is None or not tray.is_watched:
            return None
        if window and awaited.count and not awaited.quiet:
            return self._one_after_another(awaited, tray.placed)
        self._laid = (self._laid + Counter(tray.placed)) & Counter(tray.cards + tray.hidden)
        if not tray.placed and Counter(tray.cards) == Counter(before.cards):
            return None
        self._photos, self.objection = [], None
        if awaited.quiet:
            return _fields(awaited, awaited.wanted(self._laid_cards()))
        require(awaited.count or awaited.suggests or len(tray.placed) <= 1, "table.one_at_a_time")
        return _fields(awaited, self._laid_cards() if awaited.count else tray.placed)

    def _one_after_another(self, awaited: Awaited, placed: Sequence[str]) -> CardFields | None:
        """A window has room for one card, so they add up as photos do."""
        if not placed:
            return None
        self.objection = None
        cards = [*dict.fromkeys([*chain(*self._photos), *placed])]
        fields = _fields(awaited, cards)
        self._photos = [] if fields else [[card] for card in cards]
        return fields

    def cards_in_photo(self, awaited: Awaited, cards: Sequence[str]) -> CardFields | None:
        """The same for a photo. Towards several cards it adds to the rest, less any that shares a card."""
        require(cards := awaited.wanted(cards), "table.not_awaited")
        require(awaited.count or len(cards) == 1, "table.one_in_a_photo")
        if fields := _fields(awaited, cards):
            return fields
        others = [photo for photo in self._photos if awaited.count and {*photo}.isdisjoint(cards)]
        fields = _fields(awaited, [*chain(*others), *cards])
        # If the set is refused, there is no telling which of its cards will be changed.
        self._photos = [] if fields else [*others, cards]
        return fields

    def only_card(self) -> CardFields:
        """The GM has said that the card in the tray is the answer, whenever it was laid."""
        require(self._tray.is_watched and len(self._tray.cards) == 1, "table.not_one_card")
        return {"card": self._tray.cards[0]}

    def view(self, awaited: Awaited | None, window: bool = False) -> TrayView:
        tray = self._tray
        if awaited is None or awaited.quiet:
            return TrayView(fault=tray.fault)
        leftovers = len(tray.cards) - len(self._laid_cards())
        if window and awaited.count:
            leftovers = 0  # to rest it again is quicker than a tap
        view = TrayView(
            activity=tray.activity, fault=tray.fault, leftovers=leftovers, objection=self.objection
        )
        view.too_far = tray.too_far and not tray.cards
        if not awaited.secret and (awaited.suggests or not window):  # what lies face down is a secret
            view.cards, view.laid, view.unnamed = tray.cards, tuple(self._laid_cards()), tray.unnamed
            view.needs_language = tray.needs_language
        if self._photos:
            view.cards = view.laid = tuple(chain(*self._photos))
        return view

    def _laid_cards(self) -> list[str]:
        """From left to right."""
        return list((Counter(self._tray.cards) & self._laid).elements())


def _fields(awaited: Awaited, cards: Sequence[str]) -> CardFields | None:
    if awaited.suggests or len(cards) < (awaited.count or 1):
        return None
    return {"cards": list(cards)} if awaited.count else {"card": cards[0]}
