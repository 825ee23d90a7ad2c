"""The cards in one file: a print-and-play PDF, a scanned sheet, or a photo of several."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

import cv2
import numpy as np

from companion.errors import BadInput
from companion.text.translation import N_, gettext
from companion.vision.detection import Picture
from companion.vision.taught.cutting import cut_out
from companion.vision.taught.geometry import shrunk
from companion.vision.taught.sheets import cut_up, is_a_sheet

NO_CARD_FOUND = N_("No card was found. Lay the cards apart and wholly in view, on a ground of another shade.")

MAX_PAGES = 300
PAGE_PIXELS = 1800
LONGEST_CARD_PAGE = 420
"""In points, nearly 15 cm. A smaller page is one card."""
SAME_PRINT = 45
"""Two faces that nowhere differ by more than this are copies."""


def is_a_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def faces_in_picture(picture: Picture) -> list[Picture]:
    return (cut_up(picture) if is_a_sheet(picture) else []) or cut_out(picture)


def faces_in_pdf(data: bytes, name: str) -> Iterator[Picture]:
    """Each different card once, since the reader would name neither of two copies."""
    return _without_copies(_faces_on_pages(data, name))


def _faces_on_pages(data: bytes, name: str) -> Iterator[Picture]:
    import pypdfium2  # only teaching needs its memory

    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise BadInput(gettext("%(name)s has more than %(limit)s pages.", name=name, limit=MAX_PAGES))
            for number in range(len(document)):
                with closing(document[number]) as page:
                    points = max(page.get_size())
                    is_one_card = points < LONGEST_CARD_PAGE
                    with closing(
                        page.render(scale=PAGE_PIXELS / points / (3 if is_one_card else 1))
                    ) as bitmap:
                        picture = bitmap.to_numpy()[..., :3].copy()
                yield from [picture] if is_one_card else cut_up(picture)
    except pypdfium2.PdfiumError as error:
        raise BadInput(
            gettext("%(name)s is a damaged PDF, or is locked by a password.", name=name)
        ) from error


def _without_copies(faces: Iterable[Picture]) -> Iterator[Picture]:
    seen: list[_Print] = []
    for face in faces:
        fine = shrunk(cv2.blur(face, (3, 3)), (96, 128))[4:-4, 4:-4]
        if not any(map((new := _Print(len(face), shrunk(fine, (6, 8)), fine)).is_a_copy_of, seen)):
            seen.append(new)
            yield face


class _Print(NamedTuple):
    height: int
    rough: Picture
    fine: Picture

    def is_a_copy_of(self, other: "_Print") -> bool:
        """Neither has ink that the other lacks, within a pixel, or two if they were cut less alike."""
        reach = np.ones((3, 3) if abs(self.height - other.height) <= 2 else (5, 5))
        return cv2.norm(self.rough, other.rough, cv2.NORM_INF) < SAME_PRINT and all(
            cv2.subtract(cv2.erode(one.fine, reach), two.fine).max() < SAME_PRINT
            for one, two in ((self, other), (other, self))
        )
