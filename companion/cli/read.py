"""`companion read`: names the cards in photos and clips."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

import click
import cv2

from companion.cli.options import data_option
from companion.decks.teaching import reader_for
from companion.errors import BadInput
from companion.text.translation import gettext
from companion.vision.crop import Crop
from companion.vision.detection import FACE_DOWN, CardReader, Detection, Picture
from companion.vision.drawing import labelled
from companion.vision.pictures import encode_jpeg, load_picture
from companion.vision.standard.letters import Indices
from companion.vision.tracker import FRAME_SECONDS, Tracker
from hardware.cameras import CameraError, video


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--deck", default="standard", show_default=True, metavar="NAME", help="The deck to look for.")
@click.option(
    "--indices",
    type=click.Choice(get_args(Indices)),
    default="auto",
    show_default=True,
    help="The language of the letters on ordinary cards.",
)
@data_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each file.")
@click.option(
    "--outline",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write each photo here, with its cards outlined and named.",
)
def read(
    files: tuple[str, ...], deck: str, indices: Indices, data: Path, as_json: bool, outline: Path | None
) -> None:
    """Name the cards in each photo, or those that count as each video clip is played."""
    # The pieces of work are small: more threads cost more CPU than they save time.
    cv2.setNumThreads(1)
    reader = reader_for(deck, data, indices)
    all_read = True
    for file in files:
        try:
            if Path(file).suffix.lower() in video.ENDINGS:
                entries = list(_counted_in(Path(file), reader))
                names = [gettext("%(card)s at %(seconds)s s", **entry) for entry in entries]
            else:
                detections = _read_photo(Path(file), reader, outline)
                entries, names = list(map(_entry, detections)), list(map(_name, detections))
        except (BadInput, CameraError) as error:
            click.ClickException(str(error)).show()
            all_read = False
            continue
        click.echo(json.dumps({"file": file, "cards": entries}) if as_json else _plain_line(file, names))
    if not all_read:
        raise SystemExit(1)


def _read_photo(photo: Path, reader: CardReader, outline: Path | None) -> list[Detection]:
    picture = load_picture(photo)
    detections = reader.read(picture)
    if outline:
        _save(labelled(picture, detections), outline, photo.stem)
    return detections


def _counted_in(clip: Path, reader: CardReader) -> Iterator[dict[str, object]]:
    tracker = Tracker(reader, Crop())
    for seconds, frame in video.frames_of(clip, FRAME_SECONDS):
        for card in tracker.see(frame).placed:
            yield {"card": card, "seconds": round(seconds, 2)}


def _entry(detection: Detection) -> dict[str, object]:
    return {
        "card": None if detection.card == FACE_DOWN else detection.card,
        "confidence": round(float(detection.confidence), 3),
        "corners": [[round(x), round(y)] for x, y in detection.corners],
    }


def _name(detection: Detection) -> str:
    if detection.needs_language:
        return gettext("unknown (check --indices)")
    return detection.card or gettext("unknown")


def _plain_line(file: str, names: Sequence[str]) -> str:
    return f"{click.format_filename(file)}: " + (", ".join(names) or gettext("no cards"))


def _save(picture: Picture, folder: Path, stem: str) -> None:
    """Save the outlined photo under a name that is free, so that no file is ever replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    path, number = folder / f"{stem}-outlined.jpg", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-outlined-{number}.jpg"
    path.write_bytes(encode_jpeg(picture))
