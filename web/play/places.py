"""A limited number of places for live screens, shared fairly between addresses."""

import threading
from collections import Counter
from dataclasses import dataclass


@dataclass(eq=False)
class Place:
    address: str
    taken_away: bool = False


class Places:
    def __init__(self, most: int) -> None:
        self._most = most
        self._held: list[Place] = []
        self._lock = threading.Lock()

    def take(self, address: str) -> Place | None:
        """When all are held, the address with the most gives up its newest to one that has fewer."""
        with self._lock:
            if len(self._held) >= self._most:
                counts = Counter(place.address for place in self._held)
                greediest, count = counts.most_common(1)[0]
                if count <= counts[address] + 1:
                    return None
                newest = next(place for place in self._held[::-1] if place.address == greediest)
                newest.taken_away = True
                self._held.remove(newest)
            self._held.append(Place(address))
            return self._held[-1]

    def give_back(self, place: Place) -> None:
        with self._lock:
            if place in self._held:
                self._held.remove(place)
