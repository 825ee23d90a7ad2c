"""How many actions an obstacle takes. It is a house rule, which advises and refuses nothing.

`make bench NAME=prison` plays these prices, and can search for others.
"""

from typing import NamedTuple


class Prices(NamedTuple):
    obstacles: int
    """How many suit a party of this size."""
    by_weight: tuple[int, int, int]
    chase: int


PRICES = {
    1: Prices(2, (1, 1, 1), 1),
    2: Prices(6, (1, 1, 1), 2),
    3: Prices(4, (2, 2, 3), 4),
    4: Prices(6, (1, 2, 3), 7),
    5: Prices(6, (2, 3, 3), 9),
    6: Prices(6, (2, 4, 4), 10),
    7: Prices(6, (3, 4, 5), 10),
    8: Prices(6, (3, 5, 5), 12),
}
"""By the number of vampires."""
