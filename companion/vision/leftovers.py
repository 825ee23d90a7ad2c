"""The cards that were in the tray already when the camera began to look. They were not laid in answer."""

from collections.abc import Sequence

from companion.vision.placements import NEARBY, Spot


class Leftovers:
    def __init__(self, first_reading: Sequence[Spot]) -> None:
        self._spots = list(first_reading)

    def not_among(self, placed: Sequence[str], settled: Sequence[Spot]) -> list[str]:
        """Those of the newly placed cards that are no leftovers.

        One that cannot be named yet is followed by its place, since a later reading may name it.
        """
        fresh, still_unnamed = list(placed), []
        for leftover in self._spots:
            now = min(
                (spot for spot in settled if _may_be(leftover, spot)), key=leftover.distance_to, default=None
            )
            if now and now.card is None:
                still_unnamed.append(Spot(leftover.card, now.outline))
            elif now and now.card in fresh:
                fresh.remove(now.card)
        self._spots = still_unnamed
        return fresh


def _may_be(leftover: Spot, spot: Spot) -> bool:
    if leftover.card and spot.card:
        return leftover.card == spot.card
    return leftover.distance_to(spot) < NEARBY
