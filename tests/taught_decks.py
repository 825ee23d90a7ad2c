"""Taught decks and a folder camera, for tests of the pages that use them."""

import time
from functools import cache
from itertools import count

from companion.decks.model import Card
from companion.decks.store import DeckStore
from companion.decks.teaching import from_face
from companion.files import write_whole
from companion.vision.pictures import encode_jpeg
from tests.made_up_decks import corners_at, illustrated, photo

PLACES = [(x, y) for y in (190, 530) for x in (190, 490, 790, 1090)]
_frames = count()


@cache
def _studied(name, number):
    return from_face(Card(id=name, name=name), illustrated(number))


def shelve(data, deck, **numbers):
    """`shelve(data, "Birds", Owl=1)` teaches made-up card 1 as Owl, as `companion deck teach` would."""
    DeckStore(data).put(deck, [_studied(name, number) for name, number in numbers.items()])


def tray_of(*numbers):
    """Made-up cards, nearly upright and in reading order."""
    places = zip(numbers, PLACES, strict=False)
    return photo([(illustrated(n), corners_at(*place, n % 7 - 3, height=260)) for n, place in places])


def show(folder, picture):
    folder.mkdir(exist_ok=True)
    write_whole(folder / f"{next(_frames)}.jpg", encode_jpeg(picture))


def eventually(check, seconds=30):
    """For what the box's own threads bring about."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
