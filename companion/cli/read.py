"""`companion read`: names the cards in photos."""

import json
from collections.abc import Sequence
from pathlib import Path

import click
import cv2

from companion.cli.options import data_option
from companion.decks.teaching import reader_for
from companion.errors import BadInput
from companion.text.translation import gettext
from companion.vision.detection import FACE_DOWN, Detection, Picture
from companion.vision.drawing import outlined
from companion.vision.pictures import encode_jpeg, load_picture


@click.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@click.option("--deck", default="standard", show_default=True, metavar="NAME", help="The deck to look for.")
@data_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each photo.")
@click.option(
    "--outline",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each photo here, with its cards outlined and named.",
)
def read(photos: tuple[str, ...], deck: str, data: Path, as_json: bool, outline: Path | None) -> None:
    """Name the cards in each photo."""
    # The pieces of work are small: more threads cost more CPU than they save time.
    cv2.setNumThreads(1)
    reader = reader_for(deck, data)
    all_read = True
    for photo in photos:
        try:
            picture = load_picture(Path(photo))
        except BadInput as error:
            click.ClickException(str(error)).show()
            all_read = False
            continue
        detections = reader.read(picture)
        click.echo(_json_line(photo, detections) if as_json else _plain_line(photo, detections))
        if outline:
            _save(outlined(picture, detections), outline, Path(photo).stem)
    if not all_read:
        raise SystemExit(1)


def _json_line(photo: str, detections: Sequence[Detection]) -> str:
    cards = [
        {
            "card": None if detection.card == FACE_DOWN else detection.card,
            "confidence": round(float(detection.confidence), 3),
            "corners": [[round(x), round(y)] for x, y in detection.corners],
        }
        for detection in detections
    ]
    return json.dumps({"file": photo, "cards": cards})


def _plain_line(photo: str, detections: Sequence[Detection]) -> str:
    names = ", ".join(detection.card or gettext("unknown") for detection in detections)
    return f"{click.format_filename(photo)}: " + (names or gettext("no cards"))


def _save(picture: Picture, folder: Path, stem: str) -> None:
    """Save the outlined photo under a name that is free, so that no file is ever replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    path, number = folder / f"{stem}-outlined.jpg", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-outlined-{number}.jpg"
    path.write_bytes(encode_jpeg(picture))
